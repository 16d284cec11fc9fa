//! Divides by a constant without dividing: multiplies by its reciprocal, scaled by a power of two
//! and rounded up. That is exact as long as the rounding error, times the dividend, stays below the
//! scale (Granlund and Montgomery, 1994).
//!
//! ```text
//!   q = n /u 10;     =>     q = (int) ((long, zext) n * 3435973837 >>u 35);
//! ```

use gimlet_gimple::BinaryOp::*;
use gimlet_gimple::{Builder, Comparison, Function, Op, StatementId, Ty, ValueId};

use crate::Context;
use crate::analysis::facts::Facts;

pub fn run(function: &mut Function, context: &mut Context) {
    let is_division =
        |&it: &StatementId| matches!(function[it].op, Op::Binary(op) if op.is_division());
    let divisions: Vec<_> =
        function.blocks().flat_map(|block| function.code(block)).filter(is_division).collect();
    if divisions.is_empty() {
        return;
    }
    let facts = Facts::new(function, context.unit);
    for division in divisions {
        let (Op::Binary(op), &[dividend, divisor]) =
            (function[division].op, function.operands(division))
        else {
            continue;
        };
        let (ty, is_signed) = (function.ty(dividend), matches!(op, SignedDiv | SignedRem));
        let Some(divisor) = function.as_int(divisor).filter(|_| matches!(ty, Ty::I32 | Ty::I64))
        else {
            continue;
        };
        let magnitude = if is_signed { divisor.unsigned_abs() } else { ty.unsigned(divisor) };
        if magnitude < 2 || (context.unit.options.optimize_size && !magnitude.is_power_of_two()) {
            continue;
        }
        let largest = facts.range(function, dividend).high;
        let builder = &mut Builder::before(function, division);
        let quotient = match is_signed {
            true => signed_quotient(builder, dividend, magnitude),
            false => unsigned_quotient(builder, dividend, magnitude, largest.into()),
        };
        let result = match op {
            SignedRem | UnsignedRem => {
                let multiple = builder.binary_int(Mul, quotient, magnitude as i128);
                builder.binary(Sub, dividend, multiple)
            }
            SignedDiv if divisor < 0 => builder.binary_int(Mul, quotient, -1),
            _ => quotient,
        };
        function.replace_statement(division, result);
    }
}

/// The least `(factor, scale)` from `scale` on for which `n * factor >> scale` is `n / divisor` for
/// every `n` up to `largest`. The divisor is below 2^63.
fn reciprocal(divisor: u128, largest: u128, scale: u32) -> (u128, u32) {
    let mut candidates = (scale..128).map(|scale| ((1 << scale) / divisor + 1, scale));
    let is_exact =
        |&(factor, scale): &(u128, u32)| (factor * divisor - (1 << scale)) * largest < 1 << scale;
    candidates.find(is_exact).expect("the divisor's bits and the dividend's together are enough")
}

fn unsigned_quotient(
    builder: &mut Builder,
    dividend: ValueId,
    divisor: u128,
    largest: u128,
) -> ValueId {
    let ty = builder.function.ty(dividend);
    if divisor.is_power_of_two() {
        return builder.binary_int(LogicalShiftRight, dividend, divisor.ilog2().into());
    } else if divisor >> (ty.bits() - 1) != 0 {
        let divisor = builder.int(ty, divisor as i128);
        return builder.compare(Comparison::AboveEq, dividend, divisor, ty);
    }
    let wide = builder.resize(dividend, Ty::I64, false);
    let (factor, scale) = reciprocal(divisor, largest, 0);
    if factor.checked_mul(largest).is_some_and(|product| product >> 64 == 0) && scale < 64 {
        let product = builder.binary_int(Mul, wide, factor as i128);
        let quotient = builder.binary_int(LogicalShiftRight, product, scale.into());
        return builder.resize(quotient, ty, false);
    }
    let (factor, scale) = reciprocal(divisor, largest, 64);
    let quotient = if factor >> 64 == 0 {
        let high = builder.binary_int(UnsignedMulHigh, wide, factor as i128);
        builder.binary_int(LogicalShiftRight, high, (scale - 64).into())
    } else if let zeros @ 1.. = divisor.trailing_zeros() {
        let shifted = builder.binary_int(LogicalShiftRight, wide, zeros.into());
        unsigned_quotient(builder, shifted, divisor >> zeros, largest >> zeros)
    } else {
        // The factor's 65th bit adds the dividend once more, and halving first avoids the carry.
        let high = builder.binary_int(UnsignedMulHigh, wide, factor as i128);
        let rest = builder.binary(Sub, wide, high);
        let half = builder.binary_int(LogicalShiftRight, rest, 1);
        let sum = builder.binary(Add, half, high);
        builder.binary_int(LogicalShiftRight, sum, (scale - 65).into())
    };
    builder.resize(quotient, ty, false)
}

fn signed_quotient(builder: &mut Builder, dividend: ValueId, divisor: u128) -> ValueId {
    let ty = builder.function.ty(dividend);
    let sign = builder.binary_int(ArithmeticShiftRight, dividend, (ty.bits() - 1).into());
    if divisor.is_power_of_two() {
        let bias =
            builder.binary_int(LogicalShiftRight, sign, (ty.bits() - divisor.ilog2()).into());
        let biased = builder.binary(Add, dividend, bias);
        return builder.binary_int(ArithmeticShiftRight, biased, divisor.ilog2().into());
    }
    let (factor, scale) = reciprocal(divisor, 1 << (ty.bits() - 1), ty.bits());
    let floor = if ty == Ty::I32 {
        let wide = builder.resize(dividend, Ty::I64, true);
        let product = builder.binary_int(Mul, wide, factor as i128);
        let shifted = builder.binary_int(ArithmeticShiftRight, product, scale.into());
        builder.resize(shifted, ty, true)
    } else {
        let high = builder.binary_int(SignedMulHigh, dividend, factor as i128);
        // The instruction took a factor with its top bit set for a negative one.
        let high = if factor >> 63 == 0 { high } else { builder.binary(Add, high, dividend) };
        builder.binary_int(ArithmeticShiftRight, high, (scale - 64).into())
    };
    builder.binary(Sub, floor, sign)
}

#[cfg(test)]
mod tests {
    use gimlet_base::{Location, Span, SymbolId};
    use gimlet_gimple::{BlockId, Position};

    use super::*;

    /// The builder folds constants, so building the sequence also runs it.
    #[test]
    fn every_sequence_gives_the_quotient() {
        let function = &mut Function::new(SymbolId::new(0), Span::NONE);
        let builder = &mut Builder::new(function, Position::Last(BlockId::ENTRY), Location::NONE);
        for ty in [Ty::I32, Ty::I64] {
            let top = 1i128 << (ty.bits() - 1);
            for divisor in (2..130).chain([641, 1_000_000_007, top / 3, top - 1, top]) {
                let last = top / divisor * divisor;
                for n in [0, 1, divisor - 1, divisor, last - 1, last, 2 * last - 1, top - 1, top]
                    .into_iter()
                    .flat_map(|n| [n, -n])
                {
                    let dividend = builder.int(ty, n);
                    let signed = signed_quotient(builder, dividend, divisor as u128);
                    assert_eq!(
                        builder.function.as_int(signed),
                        Some(ty.signed(n) / divisor),
                        "{n} / {divisor}"
                    );
                    for largest in [ty.unsigned(n), ty.unsigned(-1)] {
                        let unsigned =
                            unsigned_quotient(builder, dividend, divisor as u128, largest);
                        assert_eq!(
                            builder.function.as_int(unsigned),
                            Some(ty.unsigned(n) as i128 / divisor),
                            "{n} /u {divisor}"
                        );
                    }
                }
            }
        }
    }
}
