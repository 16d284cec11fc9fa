//! `-mno-sse` and `-mno-80387`. What the compiler chooses for itself keeps off the units that a
//! function lacks. What the source asks for cannot, and is an error.

use gimlet_base::Diagnostic;
use gimlet_base::target::Unit;
use gimlet_x86::{RegClass, pat};

use super::Expander;
use crate::{Insn, Kind};

impl Expander<'_> {
    pub(super) fn check_units(&mut self) {
        if self.features == self.features.extensions() {
            return;
        }
        let mut insns = self.rtl.ordered_blocks().flat_map(|(_, block)| &block.insns);
        if let Some((span, unit)) =
            insns.find_map(|it| Some((it.location.span, self.lacked_by(it)?)))
        {
            let what =
                if unit == Unit::X87 { "'long double'" } else { "floating point or a vector" };
            let message = format!("{what} cannot be used with '-m{}'", unit.absence());
            self.errors.push(Diagnostic::error(
                if span.is_none() { self.gimple.span } else { span },
                message,
            ));
        }
    }

    /// The unit that an insn needs, if the function lacks that.
    fn lacked_by(&self, insn: &Insn) -> Option<Unit> {
        let mut uses_sse = false;
        insn.each_reg(|reg, _| uses_sse |= RegClass::of(self.rtl.mode_of(reg)) == RegClass::Sse);
        if let Kind::Call(call) | Kind::TailCall(call) = &insn.kind {
            uses_sse |= call.args.iter().any(|it| it.reg.class() == Some(RegClass::Sse));
        } else if let Kind::Return(results) = &insn.kind {
            uses_sse |= results.iter().any(|it| it.reg.class() == Some(RegClass::Sse));
        }
        let needed: &[Unit] = match &insn.kind {
            Kind::Machine(insn) if insn.pattern.uses_x87() => &[Unit::X87],
            // A parameter may come in any register, as long as nothing reads it.
            Kind::Entry(_) => &[],
            _ if !uses_sse => &[],
            Kind::Machine(insn) if insn.pattern == pat::MOV_VECTOR => &[Unit::Sse],
            _ => &[Unit::Sse, Unit::Sse2],
        };
        needed.iter().copied().find(|&unit| self.features.lacks(unit))
    }

    pub(super) fn check_x87_result(&mut self) {
        if self.options.machine.no_x87_results {
            self.error("'long double' cannot be returned with '-mno-fp-ret-in-387'");
        }
    }
}
