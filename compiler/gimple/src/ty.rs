//! The types of values.

use gimlet_base::FloatFormat;

/// A scalar or a 16-byte vector. Integers have no sign: operators do. Pointers are `I64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ty {
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    F80,
    F128,
    I8x16,
    I16x8,
    I32x4,
    I64x2,
    F32x4,
    F64x2,
}

use Ty::*;

impl Ty {
    pub const POINTER: Ty = I64;
    pub const VECTORS: [Ty; 6] = [I8x16, I16x8, I32x4, I64x2, F32x4, F64x2];
    pub const SCALARS: [Ty; 9] = [I8, I16, I32, I64, I128, F32, F64, F80, F128];

    /// The integer type of that many bytes.
    pub fn int_of_size(bytes: u64) -> Option<Ty> {
        [I8, I16, I32, I64, I128].into_iter().find(|ty| ty.size() == bytes)
    }

    pub fn of_format(format: FloatFormat) -> Ty {
        match format {
            FloatFormat::Single => F32,
            FloatFormat::Double => F64,
            FloatFormat::Extended => F80,
            FloatFormat::Quad => F128,
        }
    }

    pub fn vector_of(lane: Ty) -> Option<Ty> {
        Ty::VECTORS.into_iter().find(|vector| vector.lane() == lane)
    }

    /// Its size in memory, and its natural alignment. An `F80` uses only 10 of its 16 bytes.
    #[inline]
    pub fn size(self) -> u64 {
        match self {
            I8 => 1,
            I16 => 2,
            I32 | F32 => 4,
            I64 | F64 => 8,
            _ => 16,
        }
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.size() as u32 * 8
    }

    #[inline]
    pub fn is_int(self) -> bool {
        self <= I128
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, F32 | F64 | F80 | F128)
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self >= I8x16
    }

    pub fn format(self) -> Option<FloatFormat> {
        match self {
            F32 => Some(FloatFormat::Single),
            F64 => Some(FloatFormat::Double),
            F80 => Some(FloatFormat::Extended),
            F128 => Some(FloatFormat::Quad),
            _ => None,
        }
    }

    /// The type of a vector's elements; a scalar is its own lane.
    pub fn lane(self) -> Ty {
        match self {
            I8x16 => I8,
            I16x8 => I16,
            I32x4 => I32,
            I64x2 => I64,
            F32x4 => F32,
            F64x2 => F64,
            scalar => scalar,
        }
    }

    pub fn lanes(self) -> u64 {
        self.size() / self.lane().size()
    }

    /// The low bits of `value` that fit this type, read as signed: how constants are stored.
    #[inline]
    pub fn signed(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        value << unused >> unused
    }

    /// The low bits of `value` that fit this type, read as unsigned.
    #[inline]
    pub fn unsigned(self, value: i128) -> u128 {
        value as u128 & u128::MAX >> (128 - self.bits())
    }

    pub fn signed_min(self) -> i128 {
        i128::MIN >> (128 - self.bits())
    }

    pub fn signed_max(self) -> i128 {
        !self.signed_min()
    }
}
