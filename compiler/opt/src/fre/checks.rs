//! Removes the checks for undefined behaviour that cannot fail.

use gimlet_gimple::{Intrinsic, Op, StatementId, Trigger, ValueId};

use super::Walk;
use crate::analysis::alias::Base;
use crate::analysis::facts::Test;

impl Walk<'_, '_> {
    pub(super) fn check(&mut self, statement: StatementId, trigger: Trigger) {
        let (function, facts) = (&*self.s.function, &self.s.facts);
        let [a, b] = [0, 1].map(|index| function.operand(statement, index));
        let range = |value| facts.range(function, value);
        let is_safe = match trigger {
            Trigger::SharesBits => self.possible_bits(a) & range(b).bits == 0,
            Trigger::Overruns => function.as_int(b) == Some(-1) || range(a).max <= range(b).min,
            Trigger::Wraps if range(b).min < 0 => false,
            Trigger::Wraps => {
                self.s.function[statement].op = Op::Intrinsic(Intrinsic::Check(Trigger::Carries));
                return self.check(statement, Trigger::Carries);
            }
            // Every object lies in the lower half of memory.
            Trigger::Carries => range(b).max == 0 || self.object_alignment(a).is_some(),
            _ => trigger.comparison().is_some_and(|comparison| {
                facts.decide(function, Test { comparison, a, b }) == Some(false)
            }),
        };
        if is_safe {
            self.s.unit.discard(self.s.function, statement);
        }
    }

    /// For an address in a slot or at a symbol: the object's alignment, and the offset in it.
    fn object_alignment(&self, address: ValueId) -> Option<(u32, i64)> {
        match Base::of(self.s.function, address) {
            (Base::Slot(slot), offset) => Some((self.s.function.slots[slot].align, offset)),
            (Base::Symbol(symbol), offset) => Some((self.s.unit.symbols[symbol].align, offset)),
            (Base::Value(_), _) => None,
        }
    }

    fn possible_bits(&self, address: ValueId) -> u64 {
        match self.object_alignment(address) {
            Some((align, offset)) => u64::from(align.max(1)).wrapping_neg() | offset as u64,
            None => self.s.facts.range(self.s.function, address).bits,
        }
    }
}
