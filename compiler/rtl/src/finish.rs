//! `final`: turns the blocks, in their last order, into one list of instructions and labels.
//!
//! A jump to the next block goes, and a branch is turned so that it falls through if it can. An insn
//! with no source of its own, such as a spill or a jump, gets that of its neighbour in the block.
//!
//! ```text
//! if (lt) goto bb3; else goto bb4;          jge  .L4
//! bb3: ...                            =>    ...
//! ```

use gimlet_base::options::CodeModel;
use gimlet_base::target::Feature;
use gimlet_base::{BitSet, Level, Location, Options, Symbols};
use gimlet_x86::Mode::VOID;
use gimlet_x86::{
    self as x86, Anchor, Cfi, Cond, InlineAsm, Item, Label, Mem, Mode, Operand, Origin, Reg, Reloc,
    insn, pat,
};

use crate::{Asm, Block, BlockId, Call, Function, Insn, Kind, Note, Test};

const FUNCTION_ALIGNMENT: u32 = 16;
/// Longer padding costs more than the alignment gains.
const LONGEST_PADDING: u8 = 10;

pub fn run(function: &Function, options: &Options, symbols: &Symbols) -> x86::Function {
    let mut writer = Writer::new(function, options, symbols);
    writer.write_blocks();
    let mut out = writer.out;
    out.label_symbols = function
        .labels
        .iter()
        .map(|&(symbol, block)| (symbol, label_of(function, block)))
        .collect();
    out.constants = function.constants.clone();
    out.scopes = function.scopes.clone();
    if options.debug_info {
        crate::track::describe(function, &mut out, options.level);
    }
    crate::frame::landing_pad::append(function, &mut out, options);
    out
}

/// A block's label has the block's number.
fn label_of(function: &Function, block: BlockId) -> Label {
    Label::new(function.destination(block).index())
}

struct Writer<'a> {
    function: &'a Function,
    options: &'a Options,
    symbols: &'a Symbols,
    out: x86::Function,
    /// The block that is written next.
    next: Option<BlockId>,
    origin: Origin,
}

impl<'a> Writer<'a> {
    fn new(function: &'a Function, options: &'a Options, symbols: &'a Symbols) -> Self {
        let mut out = x86::Function::new(function.symbol);
        out.label_count = function.blocks.len();
        out.jump_tables = function.tables.iter().map(|_| Vec::new()).collect();
        // Each block has a label, and a branch may take two jumps.
        let items = |(_, it): (_, &Block)| it.insns.len() + 1 + usize::from(it.succs.len() > 1);
        out.items.reserve(function.ordered_blocks().map(items).sum());
        let is_for_speed = !options.optimize_size && !symbols[function.symbol].attributes.cold;
        out.alignment = match options.function_alignment {
            _ if !is_for_speed => 1,
            0 if options.level > Level::O0 => FUNCTION_ALIGNMENT,
            asked => asked.max(1),
        };
        let location = Location { span: function.span, ..Location::NONE };
        let origin = Origin { location, statement: None, insn: 0 };
        Self { function, options, symbols, out, next: None, origin }
    }

    fn write_blocks(&mut self) {
        let function = self.function;
        let landings = self.landings();
        let mut blocks = function.ordered_blocks().filter(|(_, it)| it.bypass.is_none()).peekable();
        while let Some((id, block)) = blocks.next() {
            self.next = blocks.peek().map(|&(next, _)| next);
            if block.align > 0 {
                self.out.alignment = self.out.alignment.max(1 << block.align);
                self.out.items.push(Item::Align { log2: block.align, max_skip: LONGEST_PADDING });
            }
            self.out.items.push(Item::Label(label_of(function, id)));
            if id != Function::ENTRY
                && let Some(first) = block.insns.iter().find(|it| has_source(it))
            {
                self.origin.location = first.location;
            }
            if landings.contains(id) {
                self.enter(block.insns.iter().find(|it| !it.is_debug()).expect("it ends"));
                self.machine(insn!(pat::ENDBR64, VOID));
            }
            if id == Function::ENTRY && self.options.counts_calls {
                self.count_call();
            }
            for insn in &block.insns {
                self.insn(insn, block);
            }
        }
    }

    /// `-pg`. `mcount` finds the caller through a frame pointer, so it gets a frame of its own, ahead
    /// of the function's. It keeps the arguments, but not the static chain.
    fn count_call(&mut self) {
        let attributes = &self.symbols[self.function.symbol].attributes;
        if attributes.no_instrument || attributes.naked {
            return;
        }
        self.machine(insn!(pat::PUSH, Mode::DI, Reg::RBP));
        self.out.items.extend([Cfi::DefCfaOffset(16), Cfi::Offset(Reg::RBP, -16)].map(Item::Cfi));
        self.machine(x86::Insn::mov(Mode::DI, Reg::RBP, Reg::RSP));
        self.out.items.push(Item::Cfi(Cfi::DefCfaRegister(Reg::RBP)));
        // Twice, which keeps the stack aligned.
        self.machine(insn!(pat::PUSH, Mode::DI, Reg::R10));
        self.machine(insn!(pat::PUSH, Mode::DI, Reg::R10));
        self.text("call mcount@PLT".into());
        for reg in [Reg::R10, Reg::R10, Reg::RBP] {
            self.machine(insn!(pat::POP, Mode::DI, reg));
        }
        self.out.items.extend([Cfi::DefCfa(Reg::RSP, 8), Cfi::Restore(Reg::RBP)].map(Item::Cfi));
    }

    /// Under `-fcf-protection`, the blocks that an indirect jump or call may reach.
    fn landings(&self) -> BitSet<BlockId> {
        let function = self.function;
        if !self.options.cf_protection.tracks_branches() {
            return BitSet::default();
        }
        let jumps = function.ordered_blocks().map(|(_, block)| block);
        let switches = jumps.filter(|it| matches!(it.terminator().kind, Kind::Switch(..)));
        let cases = switches.flat_map(|block| &block.succs).map(|edge| edge.to);
        let targets = cases.chain(function.labels.iter().map(|&(_, block)| block));
        let entry =
            (!self.symbols[function.symbol].attributes.untracked).then_some(Function::ENTRY);
        targets.map(|block| function.destination(block)).chain(entry).collect()
    }

    /// Makes the instructions that follow those of `insn`.
    #[inline]
    fn enter(&mut self, insn: &Insn) {
        let location = if has_source(insn) { insn.location } else { self.origin.location };
        let statement = insn.statement.map(|it| it.index() as u32);
        self.origin = Origin { location, statement, insn: insn.id.index() as u32 };
    }

    fn insn(&mut self, insn: &Insn, block: &Block) {
        self.enter(insn);
        let successor = |index: usize| self.function.destination(block.succs[index].to);
        match &insn.kind {
            Kind::Machine(machine) => self.machine(*machine),
            Kind::Call(call) | Kind::TailCall(call) => self.call(call),
            Kind::Asm(asm) => self.asm(asm, &[]),
            Kind::Note(Note::PrologueEnd) => self.out.items.push(Item::PrologueEnd),
            Kind::Note(Note::Statement) => self.out.items.push(Item::Statement(insn.location)),
            Kind::Note(Note::Cfi(rule)) => self.out.items.push(Item::Cfi(*rule)),
            Kind::Jump => self.jump(successor(0)),
            Kind::Branch(test) => self.branch(*test, successor(0), successor(1)),
            Kind::Switch(target, table) => {
                let label = |&edge: &u32| Label::new(successor(edge as usize).index());
                self.out.jump_tables[*table] =
                    self.function.tables[*table].iter().map(label).collect();
                self.transfer(insn!(pat::JMP, VOID, *target));
            }
            Kind::ComputedJump(target) => self.transfer(insn!(pat::JMP, VOID, *target)),
            Kind::AsmGoto(asm) => {
                let targets: Vec<BlockId> = (0..block.succs.len()).map(successor).collect();
                self.asm(asm, &targets[1..]);
                self.jump(targets[0]);
            }
            Kind::Return(_) if self.options.machine.return_thunks => {
                self.text("jmp __x86_return_thunk".into())
            }
            Kind::Return(_) => {
                self.machine(insn!(pat::RET, VOID));
                self.trap_if(self.options.machine.traps_after_returns);
            }
            Kind::Entry(_) | Kind::Bind(_) | Kind::Note(Note::Defined(..)) | Kind::Unreachable => {}
        }
    }

    #[inline]
    fn machine(&mut self, mut insn: x86::Insn) {
        insn.adapt(self.function.features);
        // A kernel takes addresses while it still runs elsewhere, and means those that it is linked for.
        if self.options.machine.code_model == CodeModel::Kernel
            && let (pat::LEA, &[dest, Operand::Mem(Mem { anchor, disp, base: Some(Reg::RIP), .. })]) =
                (insn.pattern, insn.operands())
            && let Anchor::Symbol(_, Reloc::Direct) = anchor
        {
            insn = insn!(pat::MOV, Mode::DI, dest, Operand::Address(anchor, disp));
        }
        self.out.items.push(Item::Insn(insn, self.origin));
    }

    fn call(&mut self, call: &Call) {
        let (mut insn, machine) = (call.insn, &self.options.machine);
        let is_indirect = matches!(insn.pattern, pat::CALL | pat::JMP)
            && !matches!(insn[0], Operand::Address(..));
        if is_indirect
            && insn[0].is_mem()
            && (machine.branch_thunks || machine.branches_by_register)
        {
            // It holds no argument, and the callee may clobber it.
            self.machine(x86::Insn::mov(Mode::DI, Reg::R11, insn[0]));
            insn[0] = Reg::R11.into();
        }
        if is_indirect && call.tracking.is_off && !machine.branch_thunks {
            self.machine(insn!(pat::NOTRACK, VOID));
        }
        if is_indirect {
            self.transfer(insn)
        } else {
            self.machine(insn)
        }
        if call.tracking.returns_indirectly {
            self.machine(insn!(pat::ENDBR64, VOID));
        }
    }

    /// An indirect call or jump. Under `-mindirect-branch`, a thunk of the program's own makes it.
    fn transfer(&mut self, insn: x86::Insn) {
        let machine = &self.options.machine;
        let is_call = insn.pattern == pat::CALL;
        match insn[0].reg().filter(|_| machine.branch_thunks) {
            Some(reg) => {
                let padding = if machine.pads_thunk_calls && reg >= Reg::R8 { "cs; " } else { "" };
                let mnemonic = if is_call { "call" } else { "jmp" };
                self.text(format!("{padding}{mnemonic} __x86_indirect_thunk_{reg}"));
            }
            None => self.machine(insn),
        }
        self.trap_if(machine.traps_after_jumps && !is_call);
    }

    fn trap_if(&mut self, is_wanted: bool) {
        if is_wanted {
            self.machine(insn!(pat::INT3, VOID));
        }
    }

    /// An instruction that names a symbol which the unit does not declare.
    fn text(&mut self, template: String) {
        let asm = InlineAsm { template, is_basic: true, has_avx: false, operands: Vec::new() };
        self.out.items.push(Item::Asm(Box::new(asm), self.origin));
    }

    fn jump(&mut self, target: BlockId) {
        if self.next != Some(target) {
            self.machine(insn!(pat::JMP, VOID, Label::new(target.index())));
        }
    }

    fn branch(&mut self, test: Test, yes: BlockId, no: BlockId) {
        if yes == no {
            return self.jump(yes);
        }
        // If neither follows, the busier one is reached by the first jump.
        let frequency = |block: BlockId| self.function.blocks[block].frequency;
        let turns =
            self.next == Some(yes) || (self.next != Some(no) && frequency(no) > frequency(yes));
        let (test, yes, no) = if turns { (test.invert(), no, yes) } else { (test, yes, no) };
        if let Some(passes) = test.if_unordered {
            let target = if passes { yes } else { no };
            self.machine(insn!(pat::JCC, VOID, Cond::Parity, Label::new(target.index())));
        }
        self.machine(insn!(pat::JCC, VOID, test.cond, Label::new(yes.index())));
        self.jump(no);
    }

    fn asm(&mut self, asm: &Asm, labels: &[BlockId]) {
        let numbered =
            asm.operands[..asm.first_label as usize].iter().map(|it| (it.value, it.mode));
        let labels = labels.iter().map(|block| (Label::new(block.index()).into(), Mode::DI));
        let operands = numbered.chain(labels).zip(0..).map(|((operand, mode), number)| {
            let name = asm.names.iter().find(|name| name.1 == number).map(|name| name.0.clone());
            x86::AsmOperand { operand, mode, name }
        });
        let (template, operands) = (asm.template.clone(), operands.collect());
        let has_avx = self.function.features.has(Feature::Avx);
        let asm = InlineAsm { template, is_basic: asm.is_basic, has_avx, operands };
        self.out.items.push(Item::Asm(Box::new(asm), self.origin));
    }
}

#[inline]
fn has_source(insn: &Insn) -> bool {
    !insn.location.span.is_none() && !insn.is_debug()
}
