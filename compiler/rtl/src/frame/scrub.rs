//! `-fzero-call-used-regs`: clears call-clobbered registers before each `ret`, so that they neither
//! leak values nor make the end of the function a useful gadget.

use gimlet_base::options::ZeroedRegisters;
use gimlet_base::target::Unit;
use gimlet_x86::{Mode, Reg, RegSet, insn, pat};

use crate::{Function, Insn, Kind};

/// `rax` is among them because it counts the vector arguments of a variadic call.
const GENERAL_ARGUMENTS: RegSet =
    RegSet::of(&[Reg::RDI, Reg::RSI, Reg::RDX, Reg::RCX, Reg::R8, Reg::R9, Reg::RAX]);
const SSE_ARGUMENTS: u32 = 8;
const X87_REGISTERS: usize = 8;

pub fn before_returns(function: &mut Function, choice: ZeroedRegisters) {
    if choice == ZeroedRegisters::Skip {
        return;
    }
    let (registers, clears_x87) = chosen(function, choice);
    for block in function.layout.clone() {
        let Insn { kind: Kind::Return(results), location, .. } =
            function.blocks[block].terminator()
        else {
            continue;
        };
        let free = results.iter().fold(registers, |free, result| free.without(result.reg));
        let clear = |reg: Reg| match RegSet::GENERAL.contains(reg) {
            true => insn!(pat::CLEAR, Mode::SI, reg),
            false => insn!(pat::CLEAR_SSE, Mode::V4SF, reg),
        };
        // The x87's registers are cleared by filling its stack with zeros, and emptying it again.
        let depth = if clears_x87 { X87_REGISTERS - function.frame.x87_results } else { 0 };
        let x87 =
            [pat::FLDZ, pat::X87_POP].map(|it| std::iter::repeat_n(insn!(it, Mode::XF), depth));
        let code =
            x87.into_iter().flatten().chain(free.iter().map(clear)).map(Kind::from).collect();
        let (location, end) = (*location, function.blocks[block].body().len());
        super::insert(function, block, end, code, location);
    }
}

/// The registers to clear, and whether the x87's are too.
fn chosen(function: &Function, choice: ZeroedRegisters) -> (RegSet, bool) {
    let mut registers = RegSet::CALL_CLOBBERED - function.frame.fixed;
    let mut clears_x87 = !choice.is_only_general()
        && !choice.is_only_arguments()
        && !function.features.lacks(Unit::X87);
    if choice.is_only_general() || function.features.lacks(Unit::Sse2) {
        registers = registers & RegSet::GENERAL;
    }
    if choice.is_only_arguments() {
        let arguments = (0..SSE_ARGUMENTS).map(Reg::xmm).fold(GENERAL_ARGUMENTS, RegSet::with);
        registers = registers & arguments;
    }
    if choice.is_only_used() {
        let (mut used, mut uses_x87) = (RegSet::EMPTY, false);
        for insn in function.ordered_blocks().flat_map(|(_, block)| &block.insns) {
            used |= mentioned(insn);
            uses_x87 |= insn.machine().is_some_and(|it| {
                it.mode == Mode::XF || matches!(it.pattern, pat::FLD | pat::FILD)
            });
        }
        (registers, clears_x87) = (registers & used, clears_x87 && uses_x87);
    }
    (registers, clears_x87)
}

/// The registers that an insn reads or writes itself. What a callee does is its own concern.
fn mentioned(insn: &Insn) -> RegSet {
    let mut registers = match &insn.kind {
        Kind::Bind(_) | Kind::Note(_) | Kind::Entry(_) => return RegSet::EMPTY,
        Kind::Machine(it) => it.pattern.implicit_uses() | it.pattern.implicit_defs(),
        Kind::Asm(asm) | Kind::AsmGoto(asm) => asm.clobbers,
        Kind::Call(call) | Kind::TailCall(call) => {
            call.args.iter().chain(&call.results).fold(RegSet::EMPTY, |all, it| all.with(it.reg))
        }
        _ => RegSet::EMPTY,
    };
    insn.each_reg(|reg, _| {
        if reg.class().is_some() && reg.is_hard() {
            registers.insert(reg);
        }
    });
    registers
}
