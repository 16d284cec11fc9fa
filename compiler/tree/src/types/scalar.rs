//! The arithmetic types of x86-64 Linux.

use gimlet_base::FloatFormat;

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntKind {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    /// Plain `char` under `-funsigned-char`.
    CharAsUnsigned,
}

use IntKind::*;

impl IntKind {
    pub(crate) const ALL: [IntKind; 15] = [
        Bool,
        Char,
        SignedChar,
        UnsignedChar,
        Short,
        UnsignedShort,
        Int,
        UnsignedInt,
        Long,
        UnsignedLong,
        LongLong,
        UnsignedLongLong,
        Int128,
        UnsignedInt128,
        CharAsUnsigned,
    ];

    /// The size in bytes, which is also the alignment.
    pub fn size(self) -> u64 {
        match self {
            Bool | Char | SignedChar | UnsignedChar | CharAsUnsigned => 1,
            Short | UnsignedShort => 2,
            Int | UnsignedInt => 4,
            Long | UnsignedLong | LongLong | UnsignedLongLong => 8,
            Int128 | UnsignedInt128 => 16,
        }
    }

    pub fn bits(self) -> u32 {
        self.size() as u32 * 8
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Char | SignedChar | Short | Int | Long | LongLong | Int128)
    }

    /// C's integer conversion rank.
    pub fn rank(self) -> u8 {
        match self {
            Bool => 0,
            Char | SignedChar | UnsignedChar | CharAsUnsigned => 1,
            Short | UnsignedShort => 2,
            Int | UnsignedInt => 3,
            Long | UnsignedLong => 4,
            LongLong | UnsignedLongLong => 5,
            Int128 | UnsignedInt128 => 6,
        }
    }

    pub fn to_unsigned(self) -> IntKind {
        match self {
            Char | SignedChar | CharAsUnsigned => UnsignedChar,
            Short => UnsignedShort,
            Int => UnsignedInt,
            Long => UnsignedLong,
            LongLong => UnsignedLongLong,
            Int128 => UnsignedInt128,
            _ => self,
        }
    }

    pub fn of_size(size: u64, signed: bool) -> Option<IntKind> {
        let kind =
            [SignedChar, Short, Int, Long, Int128].into_iter().find(|kind| kind.size() == size)?;
        Some(if signed { kind } else { kind.to_unsigned() })
    }

    /// The value that `value` has after conversion to this type. An `unsigned __int128` keeps its bits.
    pub fn wrap(self, value: i128) -> i128 {
        match self {
            Bool => i128::from(value != 0),
            Char | SignedChar => i128::from(value as i8),
            UnsignedChar | CharAsUnsigned => i128::from(value as u8),
            Short => i128::from(value as i16),
            UnsignedShort => i128::from(value as u16),
            Int => i128::from(value as i32),
            UnsignedInt => i128::from(value as u32),
            Long | LongLong => i128::from(value as i64),
            UnsignedLong | UnsignedLongLong => i128::from(value as u64),
            Int128 | UnsignedInt128 => value,
        }
    }

    /// The name as gcc spells it in diagnostics and debug information.
    pub fn name(self) -> &'static str {
        match self {
            Bool => "_Bool",
            Char | CharAsUnsigned => "char",
            SignedChar => "signed char",
            UnsignedChar => "unsigned char",
            Short => "short int",
            UnsignedShort => "short unsigned int",
            Int => "int",
            UnsignedInt => "unsigned int",
            Long => "long int",
            UnsignedLong => "long unsigned int",
            LongLong => "long long int",
            UnsignedLongLong => "long long unsigned int",
            Int128 => "__int128",
            UnsignedInt128 => "__int128 unsigned",
        }
    }
}

/// A real floating type, in the order in which the usual arithmetic conversions prefer them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatKind {
    Float16,
    Float,
    Float32,
    Float32x,
    Double,
    Float64,
    Float64x,
    LongDouble,
    Float128,
}

impl FloatKind {
    pub(crate) const ALL: [FloatKind; 9] = [
        Self::Float16,
        Self::Float,
        Self::Float32,
        Self::Float32x,
        Self::Double,
        Self::Float64,
        Self::Float64x,
        Self::LongDouble,
        Self::Float128,
    ];

    pub fn format(self) -> FloatFormat {
        match self {
            Self::Float16 => FloatFormat::Half,
            Self::Float | Self::Float32 => FloatFormat::Single,
            Self::Float32x | Self::Double | Self::Float64 => FloatFormat::Double,
            Self::Float64x | Self::LongDouble => FloatFormat::Extended,
            Self::Float128 => FloatFormat::Quad,
        }
    }

    /// The size in bytes, which is also the alignment.
    pub fn size(self) -> u64 {
        match self.format() {
            FloatFormat::Half => 2,
            FloatFormat::Single => 4,
            FloatFormat::Double => 8,
            FloatFormat::Extended | FloatFormat::Quad => 16,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Float16 => "_Float16",
            Self::Float => "float",
            Self::Float32 => "_Float32",
            Self::Float32x => "_Float32x",
            Self::Double => "double",
            Self::Float64 => "_Float64",
            Self::Float64x => "_Float64x",
            Self::LongDouble => "long double",
            Self::Float128 => "_Float128",
        }
    }
}
