//! Binds and notes as S-expressions.

use gimlet_gimple::text::Spelled;
use gimlet_gimple::{DebugOp, Ty};
use gimlet_x86::{Cfi, Mode};

use super::{Printer, Sexp};
use crate::{Bind, Note};

impl Printer<'_> {
    pub(super) fn bind(&self, Bind { bind, operands, .. }: &Bind) -> Sexp {
        let mode = |ty: Ty| Mode::integer(ty.size() as u32).unwrap_or(Mode::VOID);
        let mut stack = Vec::new();
        for &step in &bind.expression {
            let (code, mode, arity) = match step {
                DebugOp::Operand(index) => {
                    let operand = &operands[usize::from(index)];
                    let mode = operand.reg().map_or(Mode::DI, |reg| self.function.mode_of(reg));
                    stack.push(self.value(operand, mode));
                    continue;
                }
                DebugOp::Unary { op, to, .. } => (op.spelling(), mode(to), 1),
                DebugOp::Binary(op, ty) => (op.spelling(), mode(ty), 2),
                DebugOp::Compare(comparison, _) => (comparison.spelling(), Mode::VOID, 2),
            };
            let operands = stack.split_off(stack.len().saturating_sub(arity));
            stack.push(Sexp::new(rtx_name(code, arity), mode, operands));
        }
        let lost = || Sexp::modeless("clobber", [Sexp::int(0)]);
        let piece = bind.piece.map(|it| format!("${}_{}", it.offset, it.size)).unwrap_or_default();
        Sexp::modeless("var_location", [stack.pop().unwrap_or_else(lost)])
            .with_name(format!("{}{piece}", self.variable(bind.variable)))
    }

    pub(super) fn note(&self, note: &Note) -> Sexp {
        match *note {
            Note::PrologueEnd => Sexp::modeless("prologue_end", []),
            Note::Statement => Sexp::modeless("debug_marker", []),
            Note::Defined(pseudo, place) => {
                let mode = self.function.mode_of(pseudo);
                let place = place.map(|place| self.operand(&place, mode));
                Sexp::modeless("defined", [self.reg(pseudo, mode)].into_iter().chain(place))
            }
            Note::Cfi(cfi) => self.cfi(cfi),
        }
    }

    fn cfi(&self, cfi: Cfi) -> Sexp {
        let (code, reg, offset) = match cfi {
            Cfi::DefCfa(reg, offset) => ("cfi_def_cfa", Some(reg), Some(offset)),
            Cfi::DefCfaRegister(reg) => ("cfi_def_cfa_register", Some(reg), None),
            Cfi::DefCfaOffset(offset) => ("cfi_def_cfa_offset", None, Some(offset)),
            Cfi::Offset(reg, offset) => ("cfi_offset", Some(reg), Some(offset)),
            Cfi::Restore(reg) => ("cfi_restore", Some(reg), None),
            Cfi::AdjustCfaOffset(offset) => ("cfi_adjust_cfa_offset", None, Some(offset)),
            Cfi::RelOffset(reg, offset) => ("cfi_rel_offset", Some(reg), Some(offset)),
            Cfi::Undefined(reg) => ("cfi_undefined", Some(reg), None),
            Cfi::RememberState => ("cfi_remember_state", None, None),
            Cfi::RestoreState => ("cfi_restore_state", None, None),
        };
        let reg = reg.map(|reg| self.reg(reg, Mode::DI));
        Sexp::modeless(code, reg.into_iter().chain(offset.map(|it| Sexp::int(it.into()))))
    }
}

/// RTL's name for the operator that GIMPLE spells so.
fn rtx_name(spelling: &'static str, arity: usize) -> &'static str {
    match spelling {
        "-" if arity == 1 => "neg",
        "~" => "not",
        "+" | "p+" => "plus",
        "-" => "minus",
        "*" => "mult",
        "/" => "div",
        "/u" => "udiv",
        "%" => "mod",
        "%u" => "umod",
        "&" => "and",
        "|" => "ior",
        "^" => "xor",
        "<<" => "ashift",
        ">>" => "ashiftrt",
        ">>u" => "lshiftrt",
        "==" => "eq",
        "!=" => "ne",
        "<" => "lt",
        "<=" => "le",
        ">" => "gt",
        ">=" => "ge",
        "<u" => "ltu",
        "<=u" => "leu",
        ">u" => "gtu",
        ">=u" => "geu",
        named => named,
    }
}
