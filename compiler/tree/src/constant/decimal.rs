//! Constants of the decimal floating types, in IEEE 754's encoding with a binary integer coefficient.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use gimlet_base::{Float, FloatFormat};

use super::long::binary_parts;
use super::scalar::Scalar;
use crate::prelude::*;

const INFINITY: u128 = 0b11110;
const NAN: u128 = 0b11111;

/// `coefficient * 10^exponent`. Equal numbers may differ in their exponent, which arithmetic keeps track of.
pub(crate) struct Decimal {
    is_negative: bool,
    coefficient: UBig,
    exponent: i64,
}

fn power_of_ten(exponent: i64) -> UBig {
    UBig::from(10u8).pow(exponent as usize)
}

fn digits(value: &UBig) -> i64 {
    value.to_string().len() as i64
}

impl DecimalKind {
    fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    fn precision(self) -> i64 {
        [7, 16, 34][self as usize]
    }

    fn exponents(self) -> (i64, i64) {
        [(-101, 90), (-398, 369), (-6176, 6111)][self as usize]
    }

    /// A coefficient that needs more bits begins with `100`, which `11` before the exponent stands for.
    fn coefficient_bits(self) -> u32 {
        [23, 53, 113][self as usize]
    }

    /// The five bits after the sign, which mark an infinity or a NaN.
    fn mark(self, value: Float) -> u128 {
        value.bits >> (self.bits() - 6) & NAN
    }

    fn marked(self, mark: u128, is_negative: bool) -> Float {
        Float { format: self.carrier(), bits: mark << (self.bits() - 6) }.with_sign(is_negative)
    }

    pub(crate) fn is_infinite(self, value: Float) -> bool {
        self.mark(value) == INFINITY
    }

    pub(crate) fn smallest_normal(self) -> Float {
        Decimal::new(false, UBig::ONE, self.exponents().0 + self.precision() - 1).rounded(self)
    }

    /// `None` for an infinity or a NaN.
    fn finite(self, value: Float) -> Option<Decimal> {
        let (bits, width) = (value.abs().bits, self.coefficient_bits());
        let low = |bits: u128, count: u32| bits & ((1 << count) - 1);
        let (coefficient, biased) = match self.mark(value) {
            INFINITY | NAN => return None,
            ..0b11000 => (low(bits, width), bits >> width),
            _ => (1 << width | low(bits, width - 2), low(bits, self.bits() - 3) >> (width - 2)),
        };
        Some(Decimal::new(
            value.is_negative(),
            coefficient.into(),
            biased as i64 + self.exponents().0,
        ))
    }

    /// `None` unless the operands are finite and the divisor is not zero.
    pub(super) fn operate(self, op: BinaryOp, a: Float, b: Float) -> Option<Float> {
        let (a, b) = (self.finite(a)?, self.finite(if op == BinaryOp::Subtract { -b } else { b })?);
        let signs_differ = a.is_negative != b.is_negative;
        let exact = match op {
            BinaryOp::Add | BinaryOp::Subtract => {
                let exponent = a.exponent.min(b.exponent);
                let sum = a.in_units_of(exponent) + b.in_units_of(exponent);
                Decimal::new(
                    sum < IBig::ZERO || a.is_negative && b.is_negative,
                    sum.unsigned_abs(),
                    exponent,
                )
            }
            BinaryOp::Multiply => {
                Decimal::new(signs_differ, a.coefficient * b.coefficient, a.exponent + b.exponent)
            }
            BinaryOp::Divide if !b.coefficient.is_zero() => {
                // A last digit that is not zero stands for the remainder, so that it takes part in rounding.
                let (extra, preferred) = (2 * self.precision() + 1, a.exponent - b.exponent);
                let (quotient, remainder) =
                    (a.coefficient * power_of_ten(extra)).div_rem(b.coefficient);
                let coefficient = quotient * 10u8 + u8::from(!remainder.is_zero());
                Decimal::new(signs_differ, coefficient, preferred - extra - 1)
                    .without_zeros(preferred)
            }
            _ => return None,
        };
        Some(exact.rounded(self))
    }

    pub(super) fn compare(self, a: Float, b: Float) -> Option<Ordering> {
        if let Some((a, b)) = self.finite(a).zip(self.finite(b)) {
            let exponent = a.exponent.min(b.exponent);
            return Some(a.in_units_of(exponent).cmp(&b.in_units_of(exponent)));
        }
        let rank = |value: Float| match self.mark(value) {
            NAN => None,
            INFINITY => Some(if value.is_negative() { -1 } else { 1 }),
            _ => Some(0),
        };
        Some(rank(a)?.cmp(&rank(b)?))
    }

    fn as_binary(self, value: Float, format: FloatFormat) -> Option<Float> {
        let magnitude = match self.finite(value) {
            Some(it) => Float::parse(format, &format!("{}e{}", it.coefficient, it.exponent))?,
            None if self.is_infinite(value) => Float::infinity(format),
            None => Float::nan(format, 0, false),
        };
        Some(magnitude.with_sign(value.is_negative()))
    }

    pub(crate) fn nearest(self, binary: Float) -> Float {
        let is_negative = binary.is_negative();
        let exact = match binary_parts(binary) {
            None => {
                return self.marked(if binary.is_infinite() { INFINITY } else { NAN }, is_negative);
            }
            Some((significand, twos @ 0..)) => {
                Decimal::new(is_negative, significand << twos as usize, 0)
            }
            Some((significand, twos)) => {
                let fives = UBig::from(5u8).pow(twos.unsigned_abs() as usize);
                Decimal::new(is_negative, significand * fives, twos).without_zeros(0)
            }
        };
        exact.rounded(self)
    }
}

impl Decimal {
    fn new(is_negative: bool, coefficient: UBig, exponent: i64) -> Self {
        Decimal { is_negative, coefficient, exponent }
    }

    /// A floating constant without its suffix. `None` if it is hexadecimal.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let extreme = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
        let exponent = i64::from(exponent.parse().unwrap_or(extreme)) - fraction.len() as i64;
        Some(Decimal::new(false, format!("{whole}{fraction}").parse().ok()?, exponent))
    }

    /// How many times it holds `10^exponent`, rounded toward zero.
    fn in_units_of(&self, exponent: i64) -> IBig {
        let count = IBig::from(match self.exponent - exponent {
            places @ 0.. => &self.coefficient * power_of_ten(places),
            places => &self.coefficient / power_of_ten(-places),
        });
        if self.is_negative { -count } else { count }
    }

    /// The same number, with an exponent as near to `preferred` as it can rise.
    fn without_zeros(mut self, preferred: i64) -> Self {
        while self.exponent < preferred && &self.coefficient % 10u8 == 0 {
            (self.coefficient, self.exponent) = (self.coefficient / 10u8, self.exponent + 1);
        }
        self
    }

    /// To nearest, and ties to even.
    pub fn rounded(self, kind: DecimalKind) -> Float {
        let (Decimal { is_negative, mut coefficient, mut exponent }, (least, most)) =
            (self, kind.exponents());
        let (length, limit) = (digits(&coefficient), power_of_ten(kind.precision()));
        if let excess @ 1.. = (length - kind.precision()).max(least - exponent) {
            let unit = power_of_ten(excess.min(length + 1));
            let (kept, lost) = coefficient.div_rem(&unit);
            let goes_up = (lost * 2u8 + u8::from(kept.bit(0))) > unit;
            (coefficient, exponent) = (kept + u8::from(goes_up), exponent + excess);
        }
        if coefficient == limit {
            (coefficient, exponent) = (coefficient / 10u8, exponent + 1);
        }
        coefficient *= power_of_ten((exponent - most).clamp(0, kind.precision()));
        let Some(coefficient) = u128::try_from(&coefficient).ok().filter(|_| coefficient < limit)
        else {
            return kind.marked(INFINITY, is_negative);
        };
        let (biased, width) = ((exponent.min(most) - least) as u128, kind.coefficient_bits());
        let bits = match coefficient.checked_sub(1 << width) {
            None => biased << width | coefficient,
            Some(rest) => 0b11 << (kind.bits() - 3) | biased << (width - 2) | rest,
        };
        Float { format: kind.carrier(), bits }.with_sign(is_negative)
    }
}

impl Types {
    /// A conversion in which one or both of the types are decimal.
    pub(super) fn convert_decimal(&self, value: Scalar, from: Type, to: Type) -> Option<Scalar> {
        Some(match (value, self.decimal_kind(from), self.decimal_kind(to)) {
            (Scalar::Int(value), _, Some(to)) => {
                Scalar::Float(Decimal::new(value < 0, value.unsigned_abs().into(), 0).rounded(to))
            }
            (Scalar::Float(value), None, Some(to)) => Scalar::Float(to.nearest(value)),
            (Scalar::Float(value), Some(from), Some(to)) => {
                Scalar::Float(match from.finite(value) {
                    Some(it) => it.rounded(to),
                    None => to.marked(from.mark(value), value.is_negative()),
                })
            }
            (Scalar::Float(value), Some(from), None) => match self.float_kind(to) {
                Some(to) => Scalar::Float(from.as_binary(value, to.format())?),
                None if self.is_bool(to) => Scalar::Int(
                    from.finite(value).is_none_or(|it| !it.coefficient.is_zero()).into(),
                ),
                None => {
                    Scalar::Int(self.wrap(to, from.finite(value)?.in_units_of(0).try_into().ok()?)?)
                }
            },
            _ => return None,
        })
    }
}
