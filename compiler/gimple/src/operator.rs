//! Pure operators, and what they compute on integer constants.

use crate::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UnaryOp {
    // The result has the operand's type.
    Neg,
    Not,
    /// Of a signed integer or a float.
    Abs,
    /// Of an `F32` or `F64`. It does not set `errno`.
    Sqrt,
    /// Of an `I16`, `I32` or `I64`.
    ByteSwap,
    /// Of an `I32` or `I64`, like the next two.
    PopCount,
    /// Any value for 0.
    LeadingZeros,
    /// Any value for 0.
    TrailingZeros,

    // Conversions: the result's type says to what.
    ZeroExtend,
    SignExtend,
    Truncate,
    /// From one floating-point format to another.
    FloatResize,
    /// From an `I32` or wider; also from `I32x4` to `F32x4`.
    SignedToFloat,
    /// From an `I32` or wider.
    UnsignedToFloat,
    /// To an `I32` or wider; also from `F32x4` to `I32x4`.
    FloatToSigned,
    /// To an `I32` or wider.
    FloatToUnsigned,
    /// The same bits in another type of the same size. Never to or from `F80`.
    Bitcast,
    /// A vector with the operand in every lane.
    Splat,
}

impl UnaryOp {
    pub fn is_conversion(self) -> bool {
        self >= UnaryOp::ZeroExtend
    }

    /// The result for an integer constant of type `from`, as an integer of type `to`.
    pub fn evaluate(self, from: Ty, to: Ty, value: i128) -> Option<i128> {
        let (bits, unused) = (from.unsigned(value), 128 - from.bits());
        let result = match self {
            _ if !from.is_int() || !to.is_int() => return None,
            Self::Neg => value.wrapping_neg(),
            Self::Not => !value,
            Self::Abs => value.wrapping_abs(),
            Self::ByteSwap => (bits.swap_bytes() >> unused) as i128,
            Self::PopCount => bits.count_ones().into(),
            Self::LeadingZeros => (bits.leading_zeros() - unused).into(),
            Self::TrailingZeros => bits.trailing_zeros().min(from.bits()).into(),
            Self::ZeroExtend => bits as i128,
            Self::SignExtend | Self::Truncate | Self::Bitcast => value,
            _ => return None,
        };
        Some(to.signed(result))
    }
}

/// Both operands have the result's type, but that the count of a shift or rotate is an `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BinaryOp {
    /// Of integers, floats or vectors, like the next two.
    Add,
    Sub,
    Mul,
    /// An `Add` whose result points into the same object as its first operand.
    PointerPlus,
    FloatDiv,
    SignedDiv,
    UnsignedDiv,
    SignedRem,
    UnsignedRem,
    /// The high half of the double-width product of two `I64`s.
    SignedMulHigh,
    UnsignedMulHigh,
    And,
    Or,
    Xor,
    /// A count of the type's width or more gives any value.
    ShiftLeft,
    LogicalShiftRight,
    ArithmeticShiftRight,
    /// The count is taken modulo the width. Not of an `I128`.
    RotateLeft,
    RotateRight,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | SignedMulHigh | UnsignedMulHigh | And | Or | Xor)
    }

    /// Whether the second operand is a count of bits.
    pub fn is_shift(self) -> bool {
        self >= BinaryOp::ShiftLeft
    }

    /// Whether it is an integer division, which traps on some operands.
    pub fn is_division(self) -> bool {
        matches!(self, Self::SignedDiv | Self::UnsignedDiv | Self::SignedRem | Self::UnsignedRem)
    }

    /// Whether the operator exists for a vector type: these are the ones that SSE2 has.
    pub fn works_on_vector(self, ty: Ty) -> bool {
        match self {
            Self::Add | Self::Sub | Self::And | Self::Or | Self::Xor => true,
            Self::Mul => matches!(ty, Ty::I16x8 | Ty::I32x4 | Ty::F32x4 | Ty::F64x2),
            Self::FloatDiv => ty.lane().is_float(),
            Self::ShiftLeft | Self::LogicalShiftRight => {
                matches!(ty, Ty::I16x8 | Ty::I32x4 | Ty::I64x2)
            }
            Self::ArithmeticShiftRight => matches!(ty, Ty::I16x8 | Ty::I32x4),
            _ => false,
        }
    }

    /// The result for two integer constants; `None` for a division by zero.
    pub fn evaluate(self, ty: Ty, a: i128, b: i128) -> Option<i128> {
        let (unsigned_a, unsigned_b) = (ty.unsigned(a), ty.unsigned(b));
        let count = b as u32 % ty.bits();
        let rotate_left = |by: u32| unsigned_a << by | unsigned_a >> ((ty.bits() - by) % ty.bits());
        let result = match self {
            Self::FloatDiv => return None,
            _ if !ty.is_int() || (self.is_division() && b == 0) => return None,
            Self::Add | Self::PointerPlus => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::SignedDiv => a.wrapping_div(b),
            Self::UnsignedDiv => (unsigned_a / unsigned_b) as i128,
            Self::SignedRem => a.wrapping_rem(b),
            Self::UnsignedRem => (unsigned_a % unsigned_b) as i128,
            Self::SignedMulHigh => (a * b) >> ty.bits(),
            Self::UnsignedMulHigh => ((unsigned_a * unsigned_b) >> ty.bits()) as i128,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << count,
            Self::LogicalShiftRight => (unsigned_a >> count) as i128,
            Self::ArithmeticShiftRight => a >> count,
            Self::RotateLeft => rotate_left(count) as i128,
            Self::RotateRight => rotate_left((ty.bits() - count) % ty.bits()) as i128,
        };
        Some(ty.signed(result))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Comparison {
    // Of integers.
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Below,
    BelowEq,
    Above,
    AboveEq,

    // Of floats, and false if either is a NaN.
    FloatEq,
    FloatLt,
    FloatLe,
    FloatGt,
    FloatGe,
    LessOrGreater,
    Ordered,

    // Of floats, and true if either is a NaN.
    FloatNe,
    UnorderedOrLt,
    UnorderedOrLe,
    UnorderedOrGt,
    UnorderedOrGe,
    UnorderedOrEq,
    Unordered,
}

impl Comparison {
    /// The comparison that holds exactly when this one does not.
    pub fn inverted(self) -> Self {
        use Comparison::*;
        self.partner(&[
            (Eq, Ne),
            (Lt, Ge),
            (Le, Gt),
            (Below, AboveEq),
            (BelowEq, Above),
            (FloatEq, FloatNe),
            (FloatLt, UnorderedOrGe),
            (FloatLe, UnorderedOrGt),
            (FloatGt, UnorderedOrLe),
            (FloatGe, UnorderedOrLt),
            (LessOrGreater, UnorderedOrEq),
            (Ordered, Unordered),
        ])
    }

    /// The same comparison, with its operands exchanged.
    pub fn swapped(self) -> Self {
        use Comparison::*;
        self.partner(&[
            (Lt, Gt),
            (Le, Ge),
            (Below, Above),
            (BelowEq, AboveEq),
            (FloatLt, FloatGt),
            (FloatLe, FloatGe),
            (UnorderedOrLt, UnorderedOrGt),
            (UnorderedOrLe, UnorderedOrGe),
        ])
    }

    /// The unsigned counterpart of a signed comparison, and the reverse.
    pub fn with_other_sign(self) -> Self {
        use Comparison::*;
        self.partner(&[(Lt, Below), (Le, BelowEq), (Gt, Above), (Ge, AboveEq)])
    }

    #[inline]
    fn partner(self, pairs: &[(Self, Self)]) -> Self {
        let other =
            |&(a, b): &(Self, Self)| if self == a { Some(b) } else { (self == b).then_some(a) };
        pairs.iter().find_map(other).unwrap_or(self)
    }

    pub fn is_float(self) -> bool {
        self >= Self::FloatEq
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Below | Self::BelowEq | Self::Above | Self::AboveEq)
    }

    /// Whether it holds of operands that are so ordered; `None` stands for a NaN.
    pub fn holds(self, order: Option<std::cmp::Ordering>) -> bool {
        use Comparison::*;
        let Some(order) = order else { return self >= FloatNe };
        match self {
            Eq | FloatEq | UnorderedOrEq => order.is_eq(),
            Ne | FloatNe | LessOrGreater => order.is_ne(),
            Lt | Below | FloatLt | UnorderedOrLt => order.is_lt(),
            Le | BelowEq | FloatLe | UnorderedOrLe => order.is_le(),
            Gt | Above | FloatGt | UnorderedOrGt => order.is_gt(),
            Ge | AboveEq | FloatGe | UnorderedOrGe => order.is_ge(),
            Ordered => true,
            Unordered => false,
        }
    }

    /// The result for two integer constants of one type.
    pub fn evaluate(self, a: i128, b: i128) -> bool {
        // Sign extension keeps the unsigned order, so the type does not matter.
        self.holds(Some(if self.is_unsigned() { (a as u128).cmp(&(b as u128)) } else { a.cmp(&b) }))
    }
}
