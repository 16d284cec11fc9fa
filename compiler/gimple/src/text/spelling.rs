//! How types and operators are written, in tables that serve both printing and parsing.

use crate::{AliasClass, BinaryOp, Comparison, Ty, UnaryOp};

pub trait Spelled: Copy + PartialEq + 'static {
    const SPELLINGS: &'static [(Self, &'static str)];

    fn spelling(self) -> &'static str {
        Self::SPELLINGS.iter().find(|row| row.0 == self).expect("the table is complete").1
    }

    fn from_spelling(text: &str) -> Option<Self> {
        Self::SPELLINGS.iter().find(|row| row.1 == text).map(|row| row.0)
    }
}

macro_rules! spell {
    ($type:ident { $($variant:ident $text:literal),* $(,)? }) => {
        impl Spelled for $type {
            const SPELLINGS: &'static [(Self, &'static str)] = &[$(($type::$variant, $text)),*];
        }
    };
}

spell!(Ty {
    I8 "char", I16 "short", I32 "int", I64 "long", I128 "__int128",
    F32 "float", F64 "double", F80 "__float80", F128 "__float128",
    I8x16 "v16qi", I16x8 "v8hi", I32x4 "v4si", I64x2 "v2di", F32x4 "v4sf", F64x2 "v2df",
});

// Conversions are written as casts, `(long) i` or `(long, zext) u`; the rest as `ABS_EXPR <a>`.
spell!(UnaryOp {
    Neg "-", Not "~", Abs "ABS_EXPR", Sqrt "SQRT", ByteSwap "BSWAP", PopCount "POPCOUNT",
    LeadingZeros "CLZ", TrailingZeros "CTZ",
    ZeroExtend "zext", SignExtend "sext", Truncate "trunc", FloatResize "resize",
    SignedToFloat "float", UnsignedToFloat "ufloat", FloatToSigned "fix", FloatToUnsigned "ufix",
    Bitcast "view", Splat "splat",
});

spell!(BinaryOp {
    Add "+", Sub "-", Mul "*", PointerPlus "p+", FloatDiv "/",
    SignedDiv "/", UnsignedDiv "/u", SignedRem "%", UnsignedRem "%u",
    SignedMulHigh "h*", UnsignedMulHigh "h*u", And "&", Or "|", Xor "^",
    ShiftLeft "<<", LogicalShiftRight ">>u", ArithmeticShiftRight ">>",
    RotateLeft "r<<", RotateRight "r>>",
});

spell!(Comparison {
    Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=",
    Below "<u", BelowEq "<=u", Above ">u", AboveEq ">=u",
    FloatEq "==", FloatNe "!=", FloatLt "<", FloatLe "<=", FloatGt ">", FloatGe ">=",
    LessOrGreater "<>", Ordered "ord", Unordered "unord", UnorderedOrEq "uneq",
    UnorderedOrLt "unlt", UnorderedOrLe "unle", UnorderedOrGt "ungt", UnorderedOrGe "unge",
});

spell!(AliasClass {
    Any "any", Short "short", Int "int", Long "long", Pointer "ptr", Float "float", Double "double",
});
