//! Turns a function in SSA form into RTL.
//!
//! Each operation asks the optabs for a pattern in its mode, and falls back on a wider mode, a pair
//! of words or a library call.
//!
//! The walk goes backwards, so it meets every use of a name before its definition. A statement may
//! therefore look through the definitions of its operands and do their work in its own instruction.
//! A name gets a pseudo only when some insn asks for one, and a statement whose results have none
//! by the time the walk reaches it makes no code.
//!
//! ```text
//! _1 = i << 2;
//! _2 = p + _1;         (set (reg:CC flags)
//! _3 = MEM[_2];   =>        (compare:CC (mem:SI (plus:DI (mult:DI i 4) p)) (const_int 7)))
//! if (_3 > 7) ...      (set (pc) (if_then_else (gt flags 0) ...))
//! ```
//!
//! Only terminators make new blocks; every other expansion is free of branches.

/// Emits an insn: `emit!(self, pat::ADD, mode, sum, a, 1)`.
macro_rules! emit {
    ($expander:expr, $($insn:tt)*) => {{
        let insn = gimlet_x86::insn!($($insn)*);
        $expander.emit(insn)
    }};
}

/// Emits an insn whose first operand is a new pseudo, and gives that pseudo.
macro_rules! compute {
    ($expander:expr, $pattern:expr, $mode:expr $(, $input:expr)*) => {{
        let result = $expander.temporary($mode);
        emit!($expander, $pattern, $mode, result $(, $input)*);
        result
    }};
}

mod abi;
mod address;
mod asm;
mod asm_registers;
mod bits;
mod block_move;
mod call;
mod compare;
mod constant;
mod constraint;
mod control;
mod convert;
mod debug;
mod entry;
mod estimate;
mod far;
mod floating;
mod frame;
mod fused;
mod integer;
mod intrinsic;
mod machine;
mod memory;
mod multiply;
mod select;
mod sharing;
mod statement;
mod switch;
mod units;
mod value;
mod vector;
mod wide;
mod x87;

use std::ops::Range;

use gimlet_base::target::Features;
use gimlet_base::{Diagnostic, FxHashMap, Level, Location, Options, Symbols};
use gimlet_gimple::{self as gimple, StatementId};
use gimlet_x86::{Constant, ConstantId, Reg, RegSet};

use crate::{BlockId, Context, Function, Insn, InsnId, Kind, Note};
use constant::Invariants;
use entry::Incoming;
use estimate::Estimate;
use frame::Slots;
pub use vector::has_expansion;

pub fn run(gimple: &gimple::Function, context: &mut Context) -> Function {
    let estimate = match context.options.level {
        Level::O0 => Estimate::flat(gimple),
        _ => Estimate::new(gimple, context.symbols),
    };
    let mut expander = Expander::new(gimple, &estimate, context.options, context.symbols);
    let (frame, machine) = (&mut expander.rtl.frame, &context.options.machine);
    frame.fixed = RegSet(gimple.traits.fixed_registers | machine.fixed_registers).without(Reg::RSP);
    frame.has_word_boundary = machine.stack_boundary == 8;
    expander.create_blocks();
    expander.lay_out_frame();
    for &block in estimate.order.iter().rev().filter(|&&it| it != gimple::BlockId::EXIT) {
        expander.expand_block(block);
    }
    expander.order_blocks();
    expander.describe_variables();
    expander.note_vector_registers();
    expander.check_units();
    expander.errors.sort_by_key(|error| error.span.start);
    context.report.errors.append(&mut expander.errors);
    expander.rtl
}

struct Expander<'a> {
    gimple: &'a gimple::Function,
    estimate: &'a Estimate,
    options: &'a Options,
    symbols: &'a Symbols,
    features: Features,
    rtl: Function,
    errors: Vec<Diagnostic>,

    /// For each name, the pseudo that some insn has asked for; the first, if it takes a pair.
    pseudos: Vec<Option<Reg>>,
    /// For each GIMPLE block: its RTL block, and those that its terminator added.
    blocks: Vec<(BlockId, Range<usize>)>,
    /// Statements of one block with the same epoch have no write to memory between them.
    epochs: Vec<u32>,
    slots: Slots,
    incoming: Incoming,
    pool: FxHashMap<Constant, ConstantId>,
    invariants: Invariants,
    /// Divisions still to come that must also leave their other result in this pseudo.
    shared_divisions: Vec<(StatementId, Reg)>,
    /// The address of the global offset table, once the large model has asked for it.
    offset_table: Option<Reg>,

    block: gimple::BlockId,
    statement: Option<StatementId>,
    location: Location,
    /// The insns of the current block: one run for each statement, the last statement's first.
    buffer: Vec<Insn>,
    run_starts: Vec<usize>,
    /// The added block that a terminator is filling, and where its insns start in the buffer.
    added_block: Option<(BlockId, usize)>,
}

impl<'a> Expander<'a> {
    fn new(
        gimple: &'a gimple::Function,
        estimate: &'a Estimate,
        options: &'a Options,
        symbols: &'a Symbols,
    ) -> Self {
        Self {
            gimple,
            estimate,
            options,
            symbols,
            features: gimple.traits.features,
            rtl: Function::new(gimple.symbol, gimple.span, gimple.end),
            errors: Vec::new(),
            pseudos: vec![None; gimple.value_bound()],
            blocks: vec![(Function::ENTRY, 0..0); gimple.block_bound()],
            epochs: vec![0; gimple.statement_bound()],
            slots: Slots::default(),
            incoming: Incoming::new(gimple),
            pool: FxHashMap::default(),
            invariants: Invariants::default(),
            shared_divisions: Vec::new(),
            offset_table: None,
            block: gimple::BlockId::ENTRY,
            statement: None,
            location: Location::NONE,
            buffer: Vec::with_capacity(32),
            run_starts: Vec::with_capacity(32),
            added_block: None,
        }
    }

    /// The block that the entry leads to, if nothing else does. The two become one RTL block.
    fn first_block(&self) -> Option<gimple::BlockId> {
        let first = self.gimple[self.gimple.outgoing(gimple::BlockId::ENTRY)[0]].to();
        (self.gimple.incoming(first).len() == 1).then_some(first)
    }

    fn create_blocks(&mut self) {
        let first = self.first_block();
        self.rtl.blocks.reserve(self.estimate.order.len());
        for &block in &self.estimate.order {
            if block > gimple::BlockId::EXIT && Some(block) != first {
                self.blocks[block.index()].0 = self.rtl.new_block(self.estimate.frequency(block));
            }
        }
        self.place_labels();
    }

    fn expand_block(&mut self, block: gimple::BlockId) {
        let (gimple, first) = (self.gimple, self.first_block());
        let is_entry = block == gimple::BlockId::ENTRY;
        self.block = block;
        self.number_epochs();

        let mut cursor = gimple.last(block);
        if !is_entry || first.is_none() {
            let added_from = self.rtl.blocks.len();
            cursor = self.expand_terminator();
            self.blocks[block.index()].1 = added_from..self.rtl.blocks.len();
            self.emit_invariants();
        }
        self.share_constants();
        while let Some(statement) = cursor {
            if let gimple::Op::Call(_) = gimple[statement].op {
                self.share_constants();
            }
            self.start_run(Some(statement));
            self.expand_statement(statement);
            if self.incoming.last_homing == cursor {
                self.emit(Kind::Note(Note::PrologueEnd));
            }
            cursor = gimple.previous(statement);
        }
        self.settle_constants();
        if is_entry {
            self.expand_entry();
        }
        if Some(block) != first {
            self.define_block_parameters();
            self.flush();
        }
    }

    fn number_epochs(&mut self) {
        let mut epoch = 0;
        for statement in self.gimple.statements(self.block) {
            self.epochs[statement.index()] = epoch;
            epoch += u32::from(statement::has_effects(self.gimple[statement].op));
        }
    }

    /// Starts the insns that go before all those emitted so far.
    fn start_run(&mut self, statement: Option<StatementId>) {
        if self.run_starts.last() != Some(&self.buffer.len()) {
            self.run_starts.push(self.buffer.len());
        }
        self.statement = statement;
        self.location = statement.map_or(Location::NONE, |it| self.gimple[it].location);
    }

    #[inline]
    fn emit(&mut self, kind: impl Into<Kind>) {
        let mut insn = self.rtl.new_insn(kind, self.location, self.statement);
        if let Kind::Machine(insn) = &mut insn.kind {
            insn.adapt(self.features);
        }
        debug_assert!(insn.machine().is_none_or(|it| it.is_valid()), "invalid: {insn:?}");
        self.buffer.push(insn);
    }

    /// Moves the runs into the current block, in the order in which they execute.
    fn flush(&mut self) {
        let mut insns = Vec::with_capacity(self.buffer.len());
        for start in self.run_starts.drain(..).rev() {
            insns.extend(self.buffer.drain(start..));
        }
        self.rtl.blocks[self.blocks[self.block.index()].0].insns = insns;
    }

    /// Lays the blocks out, as in the source at `-O0`, and numbers the insns in that order.
    fn order_blocks(&mut self) {
        let mut order = self.estimate.order.clone();
        if self.options.level == Level::O0 {
            order.sort_by_key(|block| (self.blocks[block.index()].0 != Function::ENTRY, *block));
        }
        for block in order {
            let (head, added) = self.blocks[block.index()].clone();
            self.rtl.layout.extend((head != Function::ENTRY).then_some(head));
            self.rtl.layout.extend(added.map(BlockId::new));
        }
        let mut count = 0;
        for &block in &self.rtl.layout {
            for insn in &mut self.rtl.blocks[block].insns {
                insn.id = InsnId::new(count);
                count += 1;
            }
        }
    }

    fn note_vector_registers(&mut self) {
        /// With more wide pseudos than this some may be spilled, and a slot should not straddle cache lines.
        const FEW: usize = 24;
        self.rtl.features = self.features;
        // Packed instructions count on a spill slot's alignment.
        if self.rtl.frame.has_word_boundary && self.rtl.pseudos.iter().any(|it| it.size() >= 16) {
            self.rtl.frame.align = self.rtl.frame.align.max(16);
        }
        if self.gimple.has_vectors() {
            let wide = self.rtl.pseudos.iter().filter(|it| it.is_wide()).count();
            self.rtl.frame.has_wide_vectors = wide > 0;
            let realigns = wide > FEW && !self.gimple.traits.reentered;
            self.rtl.frame.align = self.rtl.frame.align.max(if realigns { 32 } else { 0 });
            if wide > 0 && !self.features.has(gimlet_base::target::Feature::Avx) {
                self.errors.push(Diagnostic::error(
                    self.gimple.span,
                    "a vector of 32 bytes cannot be in a register without '-mavx'",
                ));
            }
        }
    }

    fn error(&mut self, message: impl Into<String>) {
        self.errors.push(Diagnostic::error(self.location.span, message));
    }
}
