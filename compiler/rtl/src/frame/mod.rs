//! `pro_and_epilogue`: builds the frame, now that its size and the registers to save are known.
//!
//! Addresses from the soft `frame` and `argp` become addresses from a real register, and each way
//! out of the function gets an epilogue. The rules for unwinding follow every step.
//!
//! ```text
//!                               pushq %rbx
//!                               subq  $16, %rsp
//! movl %edi, -4(frame)    =>    movl  %edi, 12(%rsp)
//! call f                        call  f
//!                               addq  $16, %rsp
//!                               popq  %rbx
//! ret                           ret
//! ```

pub mod landing_pad;
mod scrub;
mod sequence;
mod shape;
pub mod shrink_wrap;

use crate::ir::Frame;
use gimlet_base::{BitSet, Diagnostic, Location, ScopeId};
use gimlet_x86::{Cfi, Reg};

use crate::{BlockId, Context, Function, Insn, Kind, Stage, vregs};
use shape::Shape;

pub fn run(function: &mut Function, context: &mut Context) {
    let is_naked = context.symbols[function.symbol].attributes.naked;
    let Frame { size, outgoing_size, needs_pointer, .. } = function.frame;
    if is_naked && (size + outgoing_size > 0 || needs_pointer) {
        let message = "a 'naked' function cannot keep anything on the stack";
        return context.report.errors.push(Diagnostic::error(function.span, message));
    }
    let shape = Shape::of(function, context.options, is_naked);
    vregs::each_address(function, |mem| {
        let (base, offset) = match mem.base {
            Some(Reg::FRAME) => shape.slots,
            Some(Reg::ARGP) => shape.arguments,
            _ => return,
        };
        (mem.base, mem.disp) = (Some(base), mem.disp.wrapping_add(offset));
    });
    let (top, frame) = (shape.slots.1, &mut function.frame);
    frame.spill_area = top - frame.size as i32..top + frame.spill_area.end;
    function.frame.usage = shape.usage();
    function.frame.cfa_base = Some(shape.arguments);
    if let Some(cleanups) = &mut function.frame.cleanups {
        let saves = shape.saves().map(|(reg, offset)| Cfi::Offset(reg, offset));
        cleanups.rules = saves.chain([Cfi::DefCfa(shape.arguments.0, shape.arguments.1)]).collect();
    }
    if !shape.is_empty() {
        insert_sequences(function, &shape);
    }
    scrub::before_returns(function, context.options.zeroed_registers);
    function.stage = Stage::Framed;
}

fn insert_sequences(function: &mut Function, shape: &Shape) {
    let start = function.frame.prologue_block.unwrap_or(Function::ENTRY);
    let framed = framed_blocks(function);
    // The unwinder reads the rules in the order of the code, whatever the jumps do.
    let (mut has_frame, mut has_saves) = (false, false);
    for position in 0..function.layout.len() {
        let id = function.layout[position];
        if function.blocks[id].bypass.is_some() {
            continue;
        }
        let is_framed = framed.contains(id);
        let starts_framed = is_framed && id != start;
        let mut opening = Vec::new();
        if (has_frame, has_saves) != (starts_framed, starts_framed) {
            opening = sequence::restated_rules(shape, starts_framed, has_saves);
        }
        if id == start {
            opening.extend(sequence::prologue(shape));
        }
        (has_frame, has_saves) = (is_framed, is_framed);
        let location = match id {
            Function::ENTRY => Location { span: function.span, scope: ScopeId::FUNCTION },
            _ => first_location(function, id),
        };
        insert(function, id, usize::from(id == Function::ENTRY), opening, location);

        let Insn { kind, location, .. } = function.blocks[id].terminator();
        if is_framed && matches!(kind, Kind::Return(_) | Kind::TailCall(_)) {
            let (location, at) = (*location, function.blocks[id].body().len());
            insert(function, id, at, sequence::epilogue(shape), location);
            (has_frame, has_saves) = (false, shape.has_red_zone);
        }
    }
}

fn first_location(function: &Function, block: BlockId) -> Location {
    let mut code = function.blocks[block].insns.iter().filter(|insn| !insn.is_debug());
    code.next().map_or(Location::NONE, |insn| insn.location)
}

fn insert(
    function: &mut Function,
    block: BlockId,
    at: usize,
    kinds: Vec<Kind>,
    location: Location,
) {
    if !kinds.is_empty() {
        let insns = kinds.into_iter().map(|kind| function.new_insn(kind, location, None));
        let insns: Vec<Insn> = insns.collect();
        function.blocks[block].insns.splice(at..at, insns);
    }
}

/// The blocks that end inside the frame.
pub fn framed_blocks(function: &Function) -> BitSet<BlockId> {
    match function.frame.prologue_block {
        Some(start) => reachable_from(function, start, None),
        None => function.layout.iter().copied().collect(),
    }
}

fn reachable_from(
    function: &Function,
    start: BlockId,
    avoided: Option<BlockId>,
) -> BitSet<BlockId> {
    let mut reached = BitSet::new(function.blocks.len());
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && reached.insert(block) {
            pending.extend(function.blocks[block].succs.iter().map(|edge| edge.to));
        }
    }
    reached
}
