//! `_Float16`, which GIMPLE holds as the 16 bits of an integer. The tree has made all arithmetic on it
//! that of `float`, so only conversions are left, and libgcc does those.

use gimlet_base::Runtime;
use gimlet_gimple::{BinaryOp, Ty, ValueId};
use gimlet_tree::{Builtin, Type};

use crate::gimplifier::{Gimplifier, Rvalue};

impl Gimplifier<'_> {
    #[inline]
    pub fn is_half(&self, ty: Type) -> bool {
        self.types.is_half(ty)
    }

    /// Gives a `float`.
    pub fn widen_half(&mut self, value: ValueId) -> ValueId {
        let bits = self.emit().resize(value, Ty::I32, false);
        let in_register = self.emit().bitcast(bits, Ty::F32);
        self.runtime_call(Runtime::__extendhfsf2, &[in_register], Type::FLOAT).scalar()
    }

    /// `Abs`, `CopySign` or `SignBit`, none of which changes any other bit.
    pub fn sign_of_half(&mut self, builtin: Builtin, operands: &[ValueId]) -> ValueId {
        let mut code = self.emit();
        if builtin == Builtin::SignBit {
            return code.binary_int(BinaryOp::LogicalShiftRight, operands[0], 15);
        }
        let magnitude = code.binary_int(BinaryOp::And, operands[0], i16::MAX.into());
        let Some(&sign) = operands.get(1) else { return magnitude };
        let sign = code.binary_int(BinaryOp::And, sign, i16::MIN.into());
        code.binary(BinaryOp::Or, magnitude, sign)
    }

    /// An integer that a `double` would round is too large anyway, so nothing is rounded twice.
    pub fn round_to_half(&mut self, value: Rvalue, from: Type) -> ValueId {
        let part = self.types.element(from).unwrap_or(from);
        let real = self.types.float_kind(part).map_or(Type::DOUBLE, Type::float);
        let value = self.convert(value, from, real).scalar();
        let function = match self.function.ty(value) {
            Ty::F32 => Runtime::__truncsfhf2,
            Ty::F64 => Runtime::__truncdfhf2,
            Ty::F80 => Runtime::__truncxfhf2,
            _ => Runtime::__trunctfhf2,
        };
        self.runtime_call(function, &[value], Type::HALF).scalar()
    }
}
