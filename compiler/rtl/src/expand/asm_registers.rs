//! The operands of an `asm` that are no single pseudo: global register variables, MMX registers, and
//! the pair `rdx:rax`.

use gimlet_gimple::Value;
use gimlet_x86::{Mode, Operand, Reg, RegClass, RegSet, Role};

use super::Expander;
use super::asm::{Collect, IMPOSSIBLE, Plan, Request};
use super::value::mode_of;
use crate::{Asm, AsmOperand, Kind};

impl Expander<'_> {
    /// The register of a variable that lives there for good, if nothing is to be moved to or from it.
    pub(super) fn register_in_place(&self, request: &Request, reg: Option<Reg>) -> Option<Reg> {
        let is_idle = match request.is_output {
            true => !self.is_wanted(request.value),
            false => *self.gimple.value(request.value) == Value::Undefined,
        };
        reg.filter(|&reg| is_idle && self.rtl.frame.fixed.with(Reg::RSP).contains(reg))
    }

    /// Nothing else uses the MMX registers, so an operand is moved to or from one of its own.
    pub(super) fn mmx_operand(
        &mut self,
        request: &Request,
        given: Option<Reg>,
        plan: &mut Plan,
    ) -> Result<(Reg, Mode), String> {
        let free = Some(plan.taken_mmx.trailing_ones()).filter(|&it| it < 8).map(Reg::mm);
        let ty = self.ty(request.value);
        let mmx = given.or(free).filter(|_| ty.size() <= 8).ok_or(IMPOSSIBLE)?;
        plan.take_mmx(mmx);
        let position = plan.collect.len();
        let (pseudo, _) = self.asm_register(request, RegClass::General, plan);
        match request.is_output {
            true => plan.collect.insert(position, Collect::Mmx(pseudo, mmx)),
            false => self.move_mmx(mmx, pseudo, Role::Use),
        }
        Ok((mmx, mode_of(ty)))
    }

    /// Into `pseudo` if that is its role, else out of it.
    pub(super) fn move_mmx(&mut self, mmx: Reg, pseudo: Reg, role: Role) {
        let mode = self.rtl.mode_of(pseudo).promoted();
        let (from, to) = if role.writes() { (1, 0) } else { (0, 1) };
        let mnemonic = if mode == Mode::DI { "movq" } else { "movd" };
        let template = format!("{mnemonic} {{%{from}, %{to}|%{to}, %{from}}}");
        let operand =
            |reg: Reg| AsmOperand { value: reg.into(), mode, role, fixed: None, tied_to: None };
        let operands = vec![operand(pseudo), AsmOperand { role: Role::Use, ..operand(mmx) }];
        self.emit(Kind::Asm(Box::new(Asm::fixed(&template, operands, RegSet::EMPTY))));
    }

    /// Gives the low half, and leaves the high one among the operands that the template cannot name.
    pub(super) fn pair_operand(
        &mut self,
        request: &Request,
        role: Role,
        plan: &mut Plan,
    ) -> AsmOperand {
        let [low, high] = match request.is_output {
            true => self.dest_pair(request.value),
            false => self.halves(request.value).map(|half| self.word_in_reg(half)),
        };
        let half = |pseudo: Reg, fixed| AsmOperand {
            value: Operand::Reg(pseudo),
            mode: Mode::DI,
            role,
            fixed: Some(fixed),
            tied_to: None,
        };
        plan.taken.insert(Reg::RDX);
        plan.unnumbered.push(half(high, Reg::RDX));
        half(low, Reg::RAX)
    }
}
