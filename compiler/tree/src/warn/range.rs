//! The values that an integer expression can have, as far as its own text tells: `x & 15` is from
//! 0 to 15.

use super::written::DEPTH;
use crate::prelude::*;

/// Both ends count. That of `unsigned __int128` is cut short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Range {
    pub low: i128,
    pub high: i128,
}

impl Range {
    pub const TRUTH: Range = Range { low: 0, high: 1 };

    pub fn of_bits(bits: u32, is_signed: bool) -> Range {
        let high = i128::MAX.checked_shr(127 - (bits - u32::from(is_signed)).min(127)).unwrap_or(0);
        Range { low: if is_signed { -high - 1 } else { 0 }, high }
    }

    pub fn only(value: i128) -> Range {
        Range { low: value, high: value }
    }

    pub fn holds(self, other: Range) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// What a comparison of any of these values with a constant gives, if it is always the same.
    pub fn decides(self, op: CompareOp, constant: i128) -> Option<bool> {
        let test = |value: i128| op.holds_of(value, constant);
        match op {
            CompareOp::Equal | CompareOp::NotEqual if self.holds(Range::only(constant)) => None,
            _ => (test(self.low) == test(self.high)).then(|| test(self.low)),
        }
    }

    fn around(values: [Option<i128>; 4]) -> Option<Range> {
        let [a, b, c, d] = values;
        let values = [a?, b?, c?, d?];
        Some(Range { low: values.into_iter().min()?, high: values.into_iter().max()? })
    }

    /// The range of an operator that is monotonic in each operand.
    fn corners(self, other: Range, apply: impl Fn(i128, i128) -> Option<i128>) -> Option<Range> {
        let (a, b) = (self, other);
        Range::around(
            [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .map(|it| apply(it.0, it.1)),
        )
    }

    fn apply(self, op: BinaryOp, other: Range) -> Option<Range> {
        use BinaryOp::*;
        let (a, b) = (self, other);
        let magnitude = |it: Range| it.high.max(!it.low);
        match op {
            Add => a.corners(b, i128::checked_add),
            Subtract => a.corners(b, i128::checked_sub),
            Multiply => a.corners(b, i128::checked_mul),
            Divide if b.low > 0 => a.corners(b, i128::checked_div),
            Divide | ShiftRight if a.low >= 0 && b.low >= 0 && b.low != b.high => {
                Some(Range { low: 0, ..a })
            }
            Remainder => {
                let most = b.high.max(b.low.saturating_neg()) - 1;
                Some(Range { low: a.low.max(-most).min(0), high: a.high.min(most).max(0) })
            }
            ShiftLeft if Range::of_bits(6, false).holds(b) => {
                a.corners(b, |a, b| a.checked_mul(1 << b))
            }
            ShiftRight if Range::of_bits(7, false).holds(b) => a.corners(b, |a, b| Some(a >> b)),
            ShiftRight => Some(Range { low: a.low.min(0), high: a.high.max(0) }),
            BitAnd
                if let Some(high) =
                    [a, b].iter().filter(|it| it.low >= 0).map(|it| it.high).min() =>
            {
                Some(Range { low: 0, high })
            }
            BitAnd | BitOr | BitXor => {
                let (bits, is_signed) =
                    (128 - magnitude(a).max(magnitude(b)).leading_zeros(), a.low.min(b.low) < 0);
                Some(Range::of_bits(bits + u32::from(is_signed), is_signed))
            }
            Divide | ShiftLeft => None,
        }
    }
}

impl CompareOp {
    pub(super) fn holds_of(self, a: i128, b: i128) -> bool {
        self.holds(Some(a.cmp(&b)))
    }

    /// The operator that says the same with its operands exchanged.
    pub(super) fn mirrored(self) -> CompareOp {
        match self {
            CompareOp::Less => CompareOp::Greater,
            CompareOp::LessEqual => CompareOp::GreaterEqual,
            CompareOp::Greater => CompareOp::Less,
            CompareOp::GreaterEqual => CompareOp::LessEqual,
            _ => self,
        }
    }
}

impl Lints<'_, '_, '_> {
    /// What an integer type holds, or a bit-field of it with that width.
    pub(super) fn range_of_type(&self, ty: Type, width: Option<u8>) -> Option<Range> {
        let kind = self.unit.types.int_kind(ty)?;
        let bits = width.map_or(kind.bits(), |width| width.max(1).into());
        Some(if kind == IntKind::Bool {
            Range::TRUTH
        } else {
            Range::of_bits(bits, kind.is_signed())
        })
    }

    /// The range of an expression's type, before any conversion that only widens it.
    pub(super) fn unwidened(&self, expr: ExprId) -> Option<(ExprId, Range)> {
        let range = self.range_of_type(self.ty(expr), self.bit_width(expr))?;
        let inner = match self.unit[expr].kind {
            ExprKind::Convert(inner) => self.unwidened(inner),
            _ => None,
        };
        inner.filter(|it| range.holds(it.1)).or(Some((expr, range)))
    }

    pub(super) fn range(&self, expr: ExprId) -> Option<Range> {
        self.range_within(DEPTH, expr)
    }

    /// The range of `left op right`, computed in `ty`.
    pub(super) fn range_of_operator(
        &self,
        op: BinaryOp,
        [left, right]: [ExprId; 2],
        ty: Type,
    ) -> Option<Range> {
        let whole = self.range_of_type(ty, None)?;
        let exact =
            || self.range(left).filter(|&it| whole.holds(it))?.apply(op, self.range(right)?);
        Some(exact().filter(|&it| whole.holds(it)).unwrap_or(whole))
    }

    fn range_within(&self, depth: u32, expr: ExprId) -> Option<Range> {
        use ExprKind::*;
        let Expr { kind, ty, .. } = self.unit[expr];
        let whole = self.range_of_type(ty, self.bit_width(expr))?;
        let of = |operand| self.range_within(depth.checked_sub(1)?, operand);
        let exact = || match kind {
            Int(_) | WideInt(_) => self.unit.int_value(expr).map(Range::only),
            Local(_) | Global(..) if ty.is_const() => self.known_integer(expr).map(Range::only),
            _ if self.is_condition(expr) => Some(Range::TRUTH),
            Convert(inner) | Comma(_, inner) | Statements(_, Some(inner)) => of(inner),
            Unary(UnaryOp::Negate, operand) => {
                Range::only(0).apply(BinaryOp::Subtract, of(operand)?)
            }
            Binary(op, a, b) => of(a)?.apply(op, of(b)?),
            Conditional(_, a, b) => {
                let (a, b) = (of(a)?, of(b)?);
                Some(Range { low: a.low.min(b.low), high: a.high.max(b.high) })
            }
            _ => None,
        };
        Some(exact().filter(|&it| whole.holds(it)).unwrap_or(whole))
    }
}
