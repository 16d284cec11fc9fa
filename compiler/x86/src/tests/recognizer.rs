//! The optabs and the recogniser follow from the templates.

use crate::Mode::*;
use crate::rtx::{Node, Rtx};
use crate::*;

const A: Reg = Reg::pseudo(0);
const B: Reg = Reg::pseudo(1);
const C: Reg = Reg::pseudo(2);

/// Substitutes what `first` computes into `second`, as combine does.
fn combined(first: Insn, second: Insn, may_clobber_flags: bool) -> Option<Insn> {
    let mut rtx = Rtx::default();
    let ((defined, value), (dest, source)) = (rtx.single_set(&first)?, rtx.single_set(&second)?);
    let mut replace =
        |rtx: &mut Rtx, reg, mode| (rtx[defined] == Node::Reg(reg, mode)).then_some(value);
    let source = rtx.substitute(source, &mut replace);
    rtx.recognize(dest, source, may_clobber_flags)
}

#[test]
fn optabs_go_by_operation_and_mode() {
    assert_eq!(optab(Code::Plus, SI), Some(pat::ADD));
    assert_eq!(optab(Code::Plus, V4SF), Some(pat::FADD));
    assert_eq!(optab(Code::Mult, QI), None);
    assert_eq!(conversion_optab(Code::SignExtend, DI, SI), Some(pat::SIGN_EXTEND_SI));
    assert_eq!(conversion_optab(Code::Float, DF, QI), None);
}

#[test]
fn a_shift_and_a_sum_make_an_address() {
    let (shift, sum) = (insn!(pat::SHL, DI, A, B, 3), insn!(pat::ADD, DI, A, A, C));
    assert_eq!(combined(shift, sum, true), Some(insn!(pat::LEA, DI, A, Mem::indexed(C, B, 8, 0))));
    assert_eq!(combined(insn!(pat::SHL, DI, A, B, 4), sum, true), None);
}

#[test]
fn memory_is_changed_in_place_only_where_the_flags_are_free() {
    let slot = Mem::at(C, 8);
    let (sum, store) = (insn!(pat::ADD, SI, A, B, slot), Insn::mov(SI, slot, A));
    assert_eq!(combined(sum, store, true), Some(insn!(pat::ADD, SI, slot, slot, B)));
    assert_eq!(combined(sum, store, false), None);
    assert_eq!(combined(sum, Insn::mov(SI, Mem::at(C, 12), A), true), None);
}

#[test]
fn packed_arithmetic_takes_only_aligned_memory() {
    let sum = insn!(pat::PADD, V4SI, B, B, A);
    assert_eq!(combined(Insn::mov(V4SI, A, Mem::at(C, 0)), sum, true), None);
    assert!(combined(Insn::mov(V4SI, A, Mem::at(C, 0).aligned()), sum, true).is_some());
}
