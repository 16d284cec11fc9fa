//! Constants of a `_BitInt` of over 128 bits. The tree has no literal for them, and nothing is folded
//! while it is built; they are computed where a constant is required.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use gimlet_base::symbol::Data;
use gimlet_base::{Float, FloatFormat};

use super::evaluate::Evaluator;
use super::scalar::Scalar;
use crate::prelude::*;

fn low_bits(value: IBig, count: usize) -> UBig {
    (value & ((IBig::ONE << count) - IBig::ONE)).unsigned_abs()
}

pub(super) fn wrapped(value: IBig, ty: BitInt) -> IBig {
    let (width, low) = (ty.width as usize, low_bits(value, ty.width as usize));
    if ty.is_signed && low.bit(width - 1) {
        IBig::from(low) - (IBig::ONE << width)
    } else {
        low.into()
    }
}

pub(super) fn bytes_of(value: IBig, ty: BitInt) -> Vec<u8> {
    let mut bytes = low_bits(value, 8 * ty.size() as usize).to_le_bytes().into_vec();
    bytes.resize(ty.size() as usize, 0);
    bytes
}

/// The magnitude as `significand * 2^exponent`. `None` for an infinity or a NaN.
pub(super) fn binary_parts(value: Float) -> Option<(UBig, i64)> {
    const FRACTION_BITS: i64 = 112;
    let bits = value.is_finite().then(|| value.convert(FloatFormat::Quad).value.abs().bits)?;
    let biased = (bits >> FRACTION_BITS) as i64;
    let significand = bits & ((1 << FRACTION_BITS) - 1) | u128::from(biased != 0) << FRACTION_BITS;
    Some((significand.into(), biased.max(1) - 16383 - FRACTION_BITS))
}

/// Toward zero.
fn truncated(value: Float) -> Option<IBig> {
    let magnitude = IBig::from(match binary_parts(value)? {
        (significand, exponent @ 0..) => significand << exponent as usize,
        (significand, exponent) => significand >> exponent.unsigned_abs() as usize,
    });
    Some(if value.is_negative() { -magnitude } else { magnitude })
}

impl Checker<'_, '_> {
    /// A constant with the suffix `wb`, in the narrowest type that holds it.
    pub fn bit_precise_constant(&mut self, value: UBig, is_signed: bool, span: Span) -> ExprId {
        let width = value.bit_len().max(1) + usize::from(is_signed);
        if width > BitInt::WIDEST as usize {
            return invalid!(self, span, "integer constant is too large for '_BitInt'");
        }
        let it = BitInt { width: width as u32, is_signed };
        let ty = self.unit.types.intern(TypeKind::BitInt(it));
        if let Some(value) = it.container().and_then(|_| u128::try_from(&value).ok()) {
            return self.int(value as i128, ty, span);
        }
        let data = Data { bytes: bytes_of(value.into(), it), relocations: Vec::new() };
        let symbol = self.anonymous_object(ty, data, true, span);
        self.references.push(Reference { symbol, span, is_call: false });
        let object = self.node(ExprKind::Global(symbol, None), ty, span);
        self.rvalue(object)
    }
}

impl Evaluator<'_, '_, '_> {
    /// The value of a constant of any integer type.
    pub fn exact_integer(self, id: ExprId) -> Option<IBig> {
        use ExprKind::*;
        let (Expr { kind, ty, .. }, types) = (self.unit[id], &self.unit.types);
        let Some(long) = types.long_int(ty) else {
            let value = self.integer(id)?;
            return Some(if types.is_signed(ty) { value.into() } else { (value as u128).into() });
        };
        let value = match kind {
            Convert(operand) if types.class(self.unit[operand].ty) == Class::Float => {
                let Scalar::Float(value) = self.scalar(operand)? else { return None };
                truncated(value)?
            }
            Convert(operand) => self.exact_integer(operand)?,
            Unary(UnaryOp::Negate, operand) => -self.exact_integer(operand)?,
            Unary(_, operand) => !self.exact_integer(operand)?,
            Binary(op, a, b) => {
                operation(op, self.exact_integer(a)?, self.exact_integer(b)?, long)?
            }
            Conditional(..) => self.exact_integer(self.chosen_arm(id)?)?,
            Global(..) | Deref(_) | Index(..) | Member(..) | CompoundLiteral(..) => {
                UBig::from_le_bytes(&self.load_bytes(id)?).into()
            }
            _ => return None,
        };
        Some(wrapped(value, long))
    }

    /// A long constant as a value of a real type that is not long.
    pub fn shortened(self, operand: ExprId, to: Type) -> Option<Scalar> {
        let (value, types) = (self.exact_integer(operand)?, &self.unit.types);
        if let Some(kind) = types.float_kind(to) {
            let magnitude =
                Float::parse(kind.format(), &format!("0x{:x}p0", (&value).unsigned_abs()))?;
            return Some(Scalar::Float(magnitude.with_sign(value < IBig::ZERO)));
        }
        let low = match types.is_bool(to) {
            true => (!value.is_zero()).into(),
            false => u128::try_from(low_bits(value, 128)).ok()?,
        };
        types.wrap(to, low as i128).map(Scalar::Int)
    }
}

fn operation(op: BinaryOp, a: IBig, b: IBig, ty: BitInt) -> Option<IBig> {
    let count = || usize::try_from(&b).ok().map(|it| it.min(ty.width as usize));
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide | BinaryOp::Remainder if b.is_zero() => return None,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        BinaryOp::ShiftLeft => a << count()?,
        BinaryOp::ShiftRight => a >> count()?,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
    })
}
