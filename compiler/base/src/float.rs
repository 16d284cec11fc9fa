//! Floating-point constants, computed as the target would, whatever the host.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatFormat {
    Single,
    Double,
    /// The x87's 80 bits: `long double`.
    Extended,
    Quad,
}

impl FloatFormat {
    pub fn bits(self) -> u32 {
        match self {
            Self::Single => 32,
            Self::Double => 64,
            Self::Extended => 80,
            Self::Quad => 128,
        }
    }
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

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        impl std::ops::$trait for Float {
            type Output = Float;

            fn $method(self, other: Float) -> Float {
                let bits = in_format!(self.format, F => {
                    F::from_bits(self.bits).$method(F::from_bits(other.bits)).value.to_bits()
                });
                Float { bits, ..self }
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl std::ops::Neg for Float {
    type Output = Float;

    fn neg(self) -> Float {
        Float { bits: self.bits ^ self.sign_bit(), ..self }
    }
}

impl Float {
    /// Rounds a decimal or hexadecimal literal without its suffix.
    pub fn parse(format: FloatFormat, text: &str) -> Option<Float> {
        let bits = in_format!(format, F => text.parse::<F>().ok()?.to_bits());
        Some(Float { format, bits })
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
        let bits = in_format!(format, F => {
            if signed { F::from_i128(value) } else { F::from_u128(value as u128) }.value.to_bits()
        });
        Float { format, bits }
    }

    /// Truncates to an integer of `width` bits. Out of range, the error holds the nearest one.
    pub fn to_int(self, width: u32, signed: bool) -> Result<i128, i128> {
        let result = in_format!(self.format, F => {
            let (value, width) = (F::from_bits(self.bits), width as usize);
            if signed { value.to_i128(width) } else { value.to_u128(width).map(|it| it as i128) }
        });
        if result.status.contains(Status::INVALID_OP) {
            Err(result.value)
        } else {
            Ok(result.value)
        }
    }

    pub fn convert(self, format: FloatFormat) -> Float {
        if format == self.format {
            return self;
        }
        // Quad holds every other format exactly, so this rounds once.
        let wide: Quad =
            in_format!(self.format, F => F::from_bits(self.bits).convert(&mut false).value);
        let bits = in_format!(format, F => {
            FloatConvert::<F>::convert(wide, &mut false).value.to_bits()
        });
        Float { format, bits }
    }

    /// `None` if either is a NaN.
    pub fn compare(self, other: Float) -> Option<Ordering> {
        in_format!(self.format, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    pub fn abs(self) -> Float {
        Float { bits: self.bits & !self.sign_bit(), ..self }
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
            FloatFormat::Single => write!(out, "{:?}", f32::from_bits(self.bits as u32)),
            FloatFormat::Double => write!(out, "{:?}", f64::from_bits(self.bits as u64)),
            FloatFormat::Extended => write!(out, "{:#}", X87DoubleExtended::from_bits(self.bits)),
            FloatFormat::Quad => write!(out, "{:#}", Quad::from_bits(self.bits)),
        }
    }
}
