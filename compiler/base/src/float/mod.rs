//! Floating-point constants, computed as the target would, whatever the host.

mod status;

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert, Round, StatusAnd};

pub use status::{Rounded, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    /// `_Float16`. Only the front end computes in it.
    Half,
    Single,
    Double,
    /// The x87's 80 bits: `long double`.
    Extended,
    Quad,
}

impl FloatFormat {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::Extended => 80,
            Self::Quad => 128,
        }
    }

    /// The number of bits in the significand.
    pub fn precision(self) -> u32 {
        match self {
            Self::Half => 11,
            Self::Single => 24,
            Self::Double => 53,
            Self::Extended => 64,
            Self::Quad => 113,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A constant, as its bits in memory. `==` compares those bits; see [`Float::compare`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    pub format: FloatFormat,
    pub bits: u128,
}

/// Evaluates `$body` with `$soft` naming the software implementation of `$format`.
macro_rules! in_format {
    ($format:expr, $soft:ident => $body:expr) => {
        match $format {
            FloatFormat::Half => in_format!(@as Half, $soft, $body),
            FloatFormat::Single => in_format!(@as Single, $soft, $body),
            FloatFormat::Double => in_format!(@as Double, $soft, $body),
            FloatFormat::Extended => in_format!(@as X87DoubleExtended, $soft, $body),
            FloatFormat::Quad => in_format!(@as Quad, $soft, $body),
        }
    };
    (@as $implementation:ty, $soft:ident, $body:expr) => {{
        type $soft = $implementation;
        $body
    }};
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl std::ops::$trait for Float {
            type Output = Float;

            fn $method(self, other: Float) -> Float {
                self.apply(Arithmetic::$op, other).value
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

fn rounded(
    format: FloatFormat,
    result: StatusAnd<impl rustc_apfloat::Float>,
    operands: &[Float],
) -> Rounded {
    let value = Float { format, bits: result.value.to_bits() };
    Rounded { value, status: Status::of(result.status, operands) }
}

impl std::ops::Neg for Float {
    type Output = Float;

    fn neg(self) -> Float {
        Float { bits: self.bits ^ self.sign_bit(), ..self }
    }
}

impl Float {
    /// Rounds a decimal or hexadecimal literal without its suffix.
    pub fn parse(format: FloatFormat, text: &str) -> Option<Float> {
        Some(Float::round_text(format, text)?.value)
    }

    pub fn round_text(format: FloatFormat, text: &str) -> Option<Rounded> {
        in_format!(format, F => {
            Some(rounded(format, F::from_str_r(text, Round::NearestTiesToEven).ok()?, &[]))
        })
    }

    pub fn zero(format: FloatFormat) -> Float {
        Float { format, bits: 0 }
    }

    pub fn infinity(format: FloatFormat) -> Float {
        Float { format, bits: in_format!(format, F => F::INFINITY.to_bits()) }
    }

    pub fn smallest_normal(format: FloatFormat) -> Float {
        Float { format, bits: in_format!(format, F => F::smallest_normalized().to_bits()) }
    }

    pub fn nan(format: FloatFormat, payload: u128, signalling: bool) -> Float {
        let bits = in_format!(format, F => {
            if signalling { F::snan(Some(payload)) } else { F::qnan(Some(payload)) }.to_bits()
        });
        Float { format, bits }
    }

    /// With `signed` false, `value` is read as a `u128`.
    pub fn from_int(format: FloatFormat, value: i128, signed: bool) -> Float {
        Float::round_int(format, value, signed).value
    }

    pub fn round_int(format: FloatFormat, value: i128, signed: bool) -> Rounded {
        in_format!(format, F => {
            rounded(format, if signed { F::from_i128(value) } else { F::from_u128(value as u128) }, &[])
        })
    }

    /// Truncates to an integer of `width` bits. Out of range, it is invalid and gives the nearest.
    pub fn to_int(self, width: u32, signed: bool) -> Rounded<i128> {
        let result = in_format!(self.format, F => {
            let (value, width) = (F::from_bits(self.bits), width as usize);
            if signed { value.to_i128(width) } else { value.to_u128(width).map(|it| it as i128) }
        });
        Rounded { value: result.value, status: Status::of(result.status, &[self]) }
    }

    pub fn convert(self, format: FloatFormat) -> Rounded {
        if format == self.format {
            return Rounded::exact(self);
        }
        // Quad holds every other format exactly, so this rounds once.
        let wide: Quad =
            in_format!(self.format, F => F::from_bits(self.bits).convert(&mut false).value);
        in_format!(format, F => rounded(format, FloatConvert::<F>::convert(wide, &mut false), &[self]))
    }

    pub fn apply(self, op: Arithmetic, other: Float) -> Rounded {
        let Rounded { mut value, mut status } = in_format!(self.format, F => {
            let (a, b) = (F::from_bits(self.bits), F::from_bits(other.bits));
            let result = match op {
                Arithmetic::Add => a + b,
                Arithmetic::Subtract => a - b,
                Arithmetic::Multiply => a * b,
                Arithmetic::Divide => a / b,
            };
            rounded(self.format, result, &[self, other])
        });
        let signs_differ = self.is_negative() != other.is_negative();
        if matches!(op, Arithmetic::Add | Arithmetic::Subtract) {
            let cancels = value.is_zero() && signs_differ == (op == Arithmetic::Add);
            status = status | Status::CANCELLED.only_if(cancels);
        } else if status.intersects(Status::INVALID) {
            // As in gcc, `-0.0 / 0.0` is a negative NaN.
            value = value.with_sign(signs_differ);
        }
        Rounded { value, status }
    }

    /// Of a `Single` or a `Double`, for which IEEE 754 leaves the host no choice.
    pub fn square_root(self) -> Option<Rounded> {
        let bits = match self.format {
            FloatFormat::Single => f32::from_bits(self.bits as u32).sqrt().to_bits().into(),
            FloatFormat::Double => f64::from_bits(self.bits as u64).sqrt().to_bits().into(),
            _ => return None,
        };
        let value = Float { bits, ..self };
        let [root, square] = [value, self].map(|it| it.convert(FloatFormat::Quad).value);
        let status = match value.is_nan() {
            true if self.is_nan() => Status::SIGNALING_NAN.only_if(self.is_signaling()),
            true => Status::INVALID,
            false => {
                Status::INEXACT.only_if((root * root).compare(square) != Some(Ordering::Equal))
            }
        };
        Some(Rounded { value, status })
    }

    /// The least value that is greater.
    pub fn next_up(self) -> Float {
        let bits = in_format!(self.format, F => F::from_bits(self.bits).next_up().value.to_bits());
        Float { bits, ..self }
    }

    /// `None` if either is a NaN.
    pub fn compare(self, other: Float) -> Option<Ordering> {
        in_format!(self.format, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    pub fn abs(self) -> Float {
        Float { bits: self.bits & !self.sign_bit(), ..self }
    }

    pub fn with_sign(self, is_negative: bool) -> Float {
        if is_negative { -self.abs() } else { self.abs() }
    }

    pub fn is_zero(self) -> bool {
        self.abs().bits == 0
    }

    pub fn is_negative(self) -> bool {
        self.bits & self.sign_bit() != 0
    }

    pub fn is_nan(self) -> bool {
        self.compare(self).is_none()
    }

    pub fn is_signaling(self) -> bool {
        in_format!(self.format, F => F::from_bits(self.bits).is_signaling())
    }

    pub fn is_finite(self) -> bool {
        in_format!(self.format, F => F::from_bits(self.bits).is_finite())
    }

    pub fn is_infinite(self) -> bool {
        self.abs() == Float::infinity(self.format)
    }

    fn sign_bit(self) -> u128 {
        1 << (self.format.bits() - 1)
    }
}

/// Enough decimal digits to give the same bits back.
impl std::fmt::Display for Float {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.format {
            FloatFormat::Half => write!(out, "{:#}", Half::from_bits(self.bits)),
            FloatFormat::Single => write!(out, "{:?}", f32::from_bits(self.bits as u32)),
            FloatFormat::Double => write!(out, "{:?}", f64::from_bits(self.bits as u64)),
            FloatFormat::Extended => write!(out, "{:#}", X87DoubleExtended::from_bits(self.bits)),
            FloatFormat::Quad => write!(out, "{:#}", Quad::from_bits(self.bits)),
        }
    }
}
