//! What the flags hold, and where they are needed. They never outlive a block.

use gimlet_x86::{self as x86, Cond, FlagsEffect, Operand, pat};

use crate::{Insn, Kind};

#[inline]
pub fn are_live_before(insn: &Insn, are_live_after: bool) -> bool {
    insn.reads_flags() || (are_live_after && !insn.writes_flags())
}

/// For each insn, whether the flags are live after it.
pub fn liveness(insns: &[Insn], live_after: &mut Vec<bool>) {
    live_after.clear();
    live_after.resize(insns.len(), false);
    for position in (1..insns.len()).rev() {
        live_after[position - 1] = are_live_before(&insns[position], live_after[position]);
    }
}

/// Whether the insns `before` a comparison leave the flags as those `after` it need them.
pub fn is_repeated(comparison: &x86::Insn, before: &[Insn], after: &[Insn]) -> bool {
    if comparison.pattern.flags_effect() != FlagsEffect::Compared || comparison.loads() {
        return false;
    }
    let Some(setter) = before.iter().rfind(|it| it.writes_flags()).and_then(Insn::machine) else {
        return false;
    };
    let tests_result = comparison.pattern == pat::TEST_ZERO
        && setter.mode == comparison.mode
        && setter.operands().first() == Some(&comparison[0]);
    match setter.pattern.flags_effect() {
        FlagsEffect::Compared => setter == comparison,
        FlagsEffect::Logical => tests_result,
        FlagsEffect::Arithmetic => tests_result && asks_only_zero_and_sign(after),
        FlagsEffect::Kept | FlagsEffect::Clobbered => false,
    }
}

fn asks_only_zero_and_sign(insns: &[Insn]) -> bool {
    let readers = insns.iter().position(Insn::writes_flags).map_or(insns, |last| &insns[..=last]);
    readers.iter().filter(|insn| insn.reads_flags()).all(|insn| {
        let cond = match (&insn.kind, insn.machine().and_then(|it| it.operands().last())) {
            (Kind::Branch(test), _) => test.cond,
            (_, Some(&Operand::Cond(cond))) => cond,
            _ => return false,
        };
        matches!(cond, Cond::Equal | Cond::NotEqual | Cond::Sign | Cond::NoSign)
    })
}
