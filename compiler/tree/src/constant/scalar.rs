//! C's operators on constant scalars.

use std::cmp::Ordering;

use gimlet_base::Float;
use gimlet_base::float::{Arithmetic, Rounded};
use gimlet_base::options::FloatEnvironment;

use crate::prelude::*;

#[derive(Clone, Copy)]
pub(crate) enum Scalar {
    /// Wrapped to its type: see [`IntKind::wrap`].
    Int(i128),
    Float(Float),
    /// What the linker can compute: `symbol + offset`, less another label's address if there is a `minus`.
    Address {
        symbol: SymbolId,
        offset: i64,
        minus: Option<SymbolId>,
    },
}

/// In a static initializer nothing runs, so nothing can tell how a value was computed.
pub(crate) const AT_TRANSLATION: FloatEnvironment = FloatEnvironment::UNOBSERVED;

/// The exact result as far as 128 bits hold it, or `None` where C defines none.
#[inline]
pub(crate) fn int_operation(op: BinaryOp, kind: IntKind, a: i128, b: i128) -> Option<i128> {
    let is_signed = kind.is_signed();
    Some(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => return None,
        BinaryOp::Divide if is_signed => a.wrapping_div(b),
        BinaryOp::Divide => (a as u128 / b as u128) as i128,
        BinaryOp::Remainder if is_signed => a.wrapping_rem(b),
        BinaryOp::Remainder => (a as u128 % b as u128) as i128,
        _ if b < 0 => return None,
        BinaryOp::ShiftRight if is_signed => a >> b.min(127),
        _ if b >= kind.bits().into() => 0,
        BinaryOp::ShiftLeft => a << b,
        BinaryOp::ShiftRight => (a as u128 >> b) as i128,
    })
}

impl CompareOp {
    /// Whether it holds of operands in this order; `None` is unordered.
    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        match (self, order) {
            (op, None) => matches!(op, CompareOp::NotEqual | CompareOp::Unordered),
            (CompareOp::Unordered, _) => false,
            (CompareOp::Equal, Some(order)) => order.is_eq(),
            (CompareOp::NotEqual | CompareOp::LessGreater, Some(order)) => order.is_ne(),
            (CompareOp::Less, Some(order)) => order.is_lt(),
            (CompareOp::LessEqual, Some(order)) => order.is_le(),
            (CompareOp::Greater, Some(order)) => order.is_gt(),
            (CompareOp::GreaterEqual, Some(order)) => order.is_ge(),
        }
    }
}

impl Types {
    /// The representation of an integer or a pointer.
    #[inline]
    pub(crate) fn machine_int(&self, ty: Type) -> Option<IntKind> {
        match self.kind(ty) {
            TypeKind::Pointer(_) | TypeKind::NullPointer => Some(IntKind::UnsignedLong),
            _ => self.int_kind(ty),
        }
    }

    /// An operator on two values of type `ty`.
    pub(crate) fn operate(&self, op: BinaryOp, ty: Type, a: Scalar, b: Scalar) -> Option<Scalar> {
        self.operate_in(AT_TRANSLATION, op, ty, a, b)
    }

    /// `None` too if code in this environment could tell that the operator did not run.
    pub(crate) fn operate_in(
        &self,
        environment: FloatEnvironment,
        op: BinaryOp,
        ty: Type,
        a: Scalar,
        b: Scalar,
    ) -> Option<Scalar> {
        use Scalar::*;
        Some(match (op, a, b) {
            (_, Int(a), Int(b)) => {
                let kind = self.machine_int(ty)?;
                Int(self.wrap(ty, int_operation(op, kind, a, b)?)?)
            }
            (_, Float(a), Float(b)) if self.decimal_kind(ty).is_some() => {
                Float(self.decimal_kind(ty)?.operate(op, a, b)?)
            }
            (_, Float(a), Float(b)) => {
                let op = match op {
                    BinaryOp::Add => Arithmetic::Add,
                    BinaryOp::Subtract => Arithmetic::Subtract,
                    BinaryOp::Multiply => Arithmetic::Multiply,
                    BinaryOp::Divide => Arithmetic::Divide,
                    _ => return None,
                };
                let Rounded { value, status } = a.apply(op, b);
                Float(environment.allows_folding(status).then_some(value)?)
            }
            (BinaryOp::Add, Int(_), Address { .. }) => return self.operate(op, ty, b, a),
            (BinaryOp::Add | BinaryOp::Subtract, Address { symbol, offset, minus }, Int(b)) => {
                Address {
                    symbol,
                    offset: int_operation(op, IntKind::Long, offset.into(), b)? as i64,
                    minus,
                }
            }
            (
                BinaryOp::Subtract,
                Address { symbol: a, offset: m, minus: None },
                Address { symbol: b, offset: n, minus: None },
            ) => {
                let offset = m.wrapping_sub(n);
                if a == b {
                    Int(self.machine_int(ty)?.wrap(offset.into()))
                } else {
                    Address { symbol: a, offset, minus: Some(b) }
                }
            }
            _ => return None,
        })
    }

    pub(crate) fn operate_unary(&self, op: UnaryOp, ty: Type, a: Scalar) -> Option<Scalar> {
        Some(match (op, a) {
            (UnaryOp::Negate, Scalar::Float(a)) => Scalar::Float(-a),
            (UnaryOp::Negate, Scalar::Int(a)) => Scalar::Int(self.wrap(ty, a.wrapping_neg())?),
            (UnaryOp::Complement, Scalar::Int(a)) => Scalar::Int(self.wrap(ty, !a)?),
            (UnaryOp::Not, Scalar::Int(a)) => Scalar::Int((a == 0).into()),
            _ => return None,
        })
    }

    pub(crate) fn compare(&self, op: CompareOp, ty: Type, a: Scalar, b: Scalar) -> Option<bool> {
        use Scalar::*;
        Some(op.holds(match (a, b) {
            (Int(a), Int(b)) if self.is_signed(ty) => Some(a.cmp(&b)),
            (Int(a), Int(b)) => Some((a as u128).cmp(&(b as u128))),
            (Float(a), Float(b)) => {
                self.decimal_kind(ty).map_or_else(|| a.compare(b), |it| it.compare(a, b))
            }
            (
                Address { symbol: a, offset: m, minus: None },
                Address { symbol: b, offset: n, minus: None },
            ) if a == b => Some(m.cmp(&n)),
            _ => return None,
        }))
    }

    /// A value of type `from` as one of the real or pointer type `to`. Like gcc's, it saturates.
    pub(crate) fn convert(&self, value: Scalar, from: Type, to: Type) -> Option<Scalar> {
        self.convert_in(AT_TRANSLATION, value, from, to)
    }

    pub(crate) fn convert_in(
        &self,
        environment: FloatEnvironment,
        value: Scalar,
        from: Type,
        to: Type,
    ) -> Option<Scalar> {
        use Scalar::*;
        if self.decimal_kind(from).or(self.decimal_kind(to)).is_some() {
            return self.convert_decimal(value, from, to);
        }
        let Some(kind) = self.machine_int(to) else {
            let format = self.float_kind(to)?.format();
            let Rounded { value, status } = match value {
                Int(value) => gimlet_base::Float::round_int(format, value, self.is_signed(from)),
                Float(value) => value.convert(format),
                Address { .. } => return None,
            };
            return environment.allows_folding_conversion(status).then_some(Float(value));
        };
        match value {
            Int(value) => self.wrap(to, value).map(Int),
            Float(value) if kind == IntKind::Bool => Some(Int((!value.is_zero()).into())),
            Float(value) => {
                let width = self.bit_int(to).map_or(kind.bits(), |it| it.width);
                Some(Int(value.to_int(width, kind.is_signed()).value))
            }
            Address { minus: Some(_), .. } => {
                (kind.size() <= 8 && kind != IntKind::Bool).then_some(value)
            }
            Address { .. } => (kind.size() == 8
                && self.bit_int(to).is_none_or(|it| it.width == 64))
            .then_some(value),
        }
    }
}
