//! Puts the frame's own registers in place of the virtual ones.
//!
//! Expand addresses the frame before it knows how large the outgoing arguments will be. Now that
//! is known, and two of the four virtual registers become `rsp`. The others become the soft `frame`
//! and `argp`, which wait for the allocator to say how many registers are saved.
//!
//! ```text
//! (mem:SI (plus:DI (reg:DI virtual-stack-vars) (const_int -4)))
//!   =>  (mem:SI (plus:DI (reg:DI frame) (const_int -4)))
//! ```

use gimlet_base::Diagnostic;
use gimlet_x86::{Mem, Operand, Reg};

use crate::{Context, Frame, Function, Kind, Note, Stage};

pub fn run(function: &mut Function, context: &mut Context) {
    function.remove_unreachable_blocks();
    let frame = &mut function.frame;
    if frame.size.saturating_add(frame.outgoing_size) > Frame::LIMIT {
        let message = format!("total size of local objects exceeds {} bytes", Frame::LIMIT);
        context.report.errors.push(Diagnostic::error(function.span, message));
        return;
    }
    frame.spill_area.end = -(frame.size as i32);
    frame.outgoing_size = frame.outgoing_size.next_multiple_of(16);
    let outgoing_size = frame.outgoing_size as i32;
    each_address(function, |mem| {
        let (base, offset) = match mem.base {
            Some(Reg::VIRTUAL_STACK_VARS) => (Reg::FRAME, 0),
            Some(Reg::VIRTUAL_INCOMING_ARGS) => (Reg::ARGP, 0),
            Some(Reg::VIRTUAL_OUTGOING_ARGS) => (Reg::RSP, 0),
            Some(Reg::VIRTUAL_STACK_DYNAMIC) => (Reg::RSP, outgoing_size),
            _ => return,
        };
        (mem.base, mem.disp) = (Some(base), mem.disp.wrapping_add(offset));
    });
    function.stage = Stage::Instantiated;
}

/// Visits every address in the function, those that only describe it too.
pub(crate) fn each_address(function: &mut Function, mut visit: impl FnMut(&mut Mem)) {
    function.variable_slots.iter_mut().for_each(|(_, mem)| visit(mem));
    let mut visit = |operand: &mut Operand| {
        if let Operand::Mem(mem) = operand {
            visit(mem);
        }
    };
    for param in &mut function.params {
        param.incoming.iter_mut().chain(&mut param.home).for_each(&mut visit);
    }
    for &id in &function.layout {
        let block = &mut function.blocks[id];
        for insn in &mut block.insns {
            match &mut insn.kind {
                Kind::Machine(insn) => insn.operands_mut().iter_mut().for_each(&mut visit),
                Kind::Bind(bind) => bind.operands.iter_mut().for_each(&mut visit),
                Kind::Note(Note::Defined(_, Some(place))) => visit(place),
                _ => insn.each_operand_mut(|operand, _| visit(operand)),
            }
        }
        block.succs.iter_mut().flat_map(|edge| &mut edge.args).for_each(&mut visit);
    }
}
