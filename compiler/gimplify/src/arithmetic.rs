//! Operators and conversions on integers, floats and pointers.

use gimlet_base::options::Sanitizers;
use gimlet_gimple::{BinaryOp, Comparison, Ty, UnaryOp, ValueId};
use gimlet_tree::{self as tree, CompareOp, ExprId, IntKind, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue};

impl Gimplifier<'_> {
    pub fn unary(&mut self, op: tree::UnaryOp, ty: Type, operand: Rvalue) -> Rvalue {
        match (self.types.kind(ty), operand) {
            (TypeKind::Vector { .. }, _) => self.vector_unary(op, ty, operand),
            (TypeKind::BitInt(_), Rvalue::Memory(at)) => self.long_unary(op, ty, at),
            (_, Rvalue::Complex(real, imaginary)) => {
                let real = if op == tree::UnaryOp::Negate { self.negate(real) } else { real };
                Rvalue::Complex(real, self.negate(imaginary))
            }
            _ if op == tree::UnaryOp::Negate && self.traps_overflow(ty) => {
                let zero = self.zero_like(operand.scalar());
                Rvalue::Scalar(self.trapping(BinaryOp::Sub, ty, [zero, operand.scalar()]))
            }
            _ => {
                let result = self.scalar_unary(op, operand.scalar(), self.scalar_type(ty));
                if op == tree::UnaryOp::Negate {
                    self.assume_no_overflow(result, ty);
                }
                Rvalue::Scalar(result)
            }
        }
    }

    pub fn scalar_unary(&mut self, op: tree::UnaryOp, operand: ValueId, ty: Ty) -> ValueId {
        match op {
            tree::UnaryOp::Negate => self.negate(operand),
            tree::UnaryOp::Not => {
                let zero = self.zero_like(operand);
                self.emit().compare(Comparison::Eq, operand, zero, ty)
            }
            _ => self.emit().unary(UnaryOp::Not, operand, ty),
        }
    }

    pub fn negate(&mut self, value: ValueId) -> ValueId {
        let ty = self.function.ty(value);
        self.emit().unary(UnaryOp::Neg, value, ty)
    }

    /// `left op right` in type `ty`. For a pointer, `right` counts elements.
    pub fn binary(&mut self, op: tree::BinaryOp, ty: Type, left: Rvalue, right: Rvalue) -> Rvalue {
        use tree::BinaryOp::{Add, Multiply, Subtract};
        Rvalue::Scalar(match self.types.kind(ty) {
            TypeKind::Vector { .. } => return self.vector_binary(op, ty, left, right),
            TypeKind::Complex(_) => return self.complex_binary(op, ty, left, right),
            TypeKind::BitInt(it) if it.container().is_none() => {
                return self.long_binary(op, ty, left, right);
            }
            TypeKind::Decimal(kind) => {
                self.decimal_binary(op, kind, [left.scalar(), right.scalar()])
            }
            TypeKind::Pointer(element) => {
                let bytes = self.scaled(right.scalar(), element);
                let bytes = if op == Subtract { self.negate(bytes) } else { bytes };
                match self.function.as_int(bytes) {
                    Some(bytes) => self.emit().offset(left.scalar(), bytes as i64),
                    None => self.emit().binary(BinaryOp::PointerPlus, left.scalar(), bytes),
                }
            }
            _ if matches!(op, Add | Subtract | Multiply) && self.traps_overflow(ty) => {
                self.trapping(self.operator(op, ty), ty, [left.scalar(), right.scalar()])
            }
            _ => {
                let result = self.scalar_binary(op, ty, left.scalar(), right.scalar());
                if matches!(op, Add | Subtract | Multiply) {
                    self.assume_no_overflow(result, ty);
                }
                result
            }
        })
    }

    /// An operator on integers or floats of type `ty`, which wraps.
    pub fn scalar_binary(
        &mut self,
        op: tree::BinaryOp,
        ty: Type,
        a: ValueId,
        b: ValueId,
    ) -> ValueId {
        let op = self.operator(op, ty);
        let is_count = op.is_shift() && !self.function.ty(b).is_vector();
        let b = if is_count { self.emit().resize(b, Ty::I32, false) } else { b };
        self.emit().binary(op, a, b)
    }

    pub fn operator(&self, op: tree::BinaryOp, ty: Type) -> BinaryOp {
        use tree::BinaryOp as C;
        match (op, self.types.is_signed(ty)) {
            (C::Add, _) => BinaryOp::Add,
            (C::Subtract, _) => BinaryOp::Sub,
            (C::Multiply, _) => BinaryOp::Mul,
            (C::Divide, _) if self.types.float_kind(ty).is_some() => BinaryOp::FloatDiv,
            (C::Divide, true) => BinaryOp::SignedDiv,
            (C::Divide, false) => BinaryOp::UnsignedDiv,
            (C::Remainder, true) => BinaryOp::SignedRem,
            (C::Remainder, false) => BinaryOp::UnsignedRem,
            (C::ShiftLeft, _) => BinaryOp::ShiftLeft,
            (C::ShiftRight, true) => BinaryOp::ArithmeticShiftRight,
            (C::ShiftRight, false) => BinaryOp::LogicalShiftRight,
            (C::BitAnd, _) => BinaryOp::And,
            (C::BitOr, _) => BinaryOp::Or,
            (C::BitXor, _) => BinaryOp::Xor,
        }
    }

    /// Records C's promise that the signed operation which just made `result` does not overflow.
    fn assume_no_overflow(&mut self, result: ValueId, ty: Type) {
        if self.types.is_signed(ty)
            && !self.options.wrapv
            && !self.sanitizes(Sanitizers::SIGNED_OVERFLOW)
            && !self.function.ty(result).is_narrow()
            && let Some(statement) = self.function.definition(result)
        {
            self.function[statement].no_signed_wrap = true;
        }
    }

    /// A count of elements, in bytes.
    pub fn scaled(&mut self, count: ValueId, element: Type) -> ValueId {
        let size = self.size_of(element);
        let count = self.emit().resize(count, Ty::I64, true);
        if self.function.as_int(size) == Some(1) {
            return count;
        }
        self.emit().binary(BinaryOp::Mul, count, size)
    }

    pub fn pointer_difference(&mut self, left: ExprId, right: ExprId) -> ValueId {
        let element = self.types.pointee(self.unit[left].ty).unwrap_or(Type::VOID);
        let (ty, left, right) = (self.unit[left].ty, self.scalar(left), self.scalar(right));
        self.check_pointer_pair(None, ty, [left, right]);
        let bytes = self.emit().binary(BinaryOp::Sub, left, right);
        let Some(size @ 1..) = self.types.fixed_size(element) else {
            let size = self.size_of(element);
            return self.emit().binary(BinaryOp::SignedDiv, bytes, size);
        };
        // The division is exact, so multiplying by the odd factor's inverse modulo 2^64 does it.
        // Each step of Newton's method doubles the number of right bits.
        let (twos, odd) = (size.trailing_zeros(), size >> size.trailing_zeros());
        let step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x)));
        let inverse = (0..5).fold(odd, step);
        let shifted = self.emit().binary_int(BinaryOp::ArithmeticShiftRight, bytes, twos.into());
        self.emit().binary_int(BinaryOp::Mul, shifted, inverse.into())
    }

    pub fn compare(&mut self, op: CompareOp, [left, right]: [ExprId; 2], result: Type) -> Rvalue {
        let ty = self.unit[left].ty;
        let (a, b) = (self.value(left), self.value(right));
        Rvalue::Scalar(match self.types.kind(ty) {
            TypeKind::Vector { .. } => return self.vector_compare(op, ty, [a, b], result),
            TypeKind::BitInt(it) if it.container().is_none() => self.long_compare(op, ty, [a, b]),
            TypeKind::Decimal(kind) => self.decimal_compare(op, kind, [a.scalar(), b.scalar()]),
            _ if matches!(a, Rvalue::Complex(..)) || matches!(b, Rvalue::Complex(..)) => {
                self.complex_compare(op, a, b)
            }
            _ => {
                self.check_pointer_pair(Some(op), ty, [a.scalar(), b.scalar()]);
                let (comparison, result) = (self.comparison(op, ty), self.scalar_type(result));
                self.emit().compare(comparison, a.scalar(), b.scalar(), result)
            }
        })
    }

    pub fn comparison(&self, op: CompareOp, operands: Type) -> Comparison {
        let (signed, float) = match op {
            CompareOp::Equal => (Comparison::Eq, Comparison::FloatEq),
            CompareOp::NotEqual => (Comparison::Ne, Comparison::FloatNe),
            CompareOp::Less => (Comparison::Lt, Comparison::FloatLt),
            CompareOp::LessEqual => (Comparison::Le, Comparison::FloatLe),
            CompareOp::Greater => (Comparison::Gt, Comparison::FloatGt),
            CompareOp::GreaterEqual => (Comparison::Ge, Comparison::FloatGe),
            CompareOp::Unordered => return Comparison::Unordered,
            CompareOp::LessGreater => return Comparison::LessOrGreater,
        };
        match self.types.float_kind(operands) {
            Some(_) => float,
            None if self.types.is_signed(operands) => signed,
            None => signed.with_other_sign(),
        }
    }

    /// `!=` for values like this one.
    pub fn not_equal(&self, value: ValueId) -> Comparison {
        if self.function.ty(value).is_float() { Comparison::FloatNe } else { Comparison::Ne }
    }

    /// 0 or 1, as a `ty`.
    pub fn is_nonzero(&mut self, value: Rvalue, ty: Ty) -> ValueId {
        if let Rvalue::Complex(real, imaginary) = value {
            let [a, b] = [real, imaginary].map(|part| self.is_nonzero(Rvalue::Scalar(part), ty));
            return self.emit().binary(BinaryOp::Or, a, b);
        }
        let value = value.scalar();
        let (comparison, zero) = (self.not_equal(value), self.zero_like(value));
        self.emit().compare(comparison, value, zero, ty)
    }

    pub fn convert(&mut self, value: Rvalue, from: Type, to: Type) -> Rvalue {
        let is_bool = |ty| self.types.int_kind(ty) == Some(IntKind::Bool);
        let part = self.types.element(from).unwrap_or(from);
        match (value, self.types.kind(to)) {
            (_, TypeKind::Void) => Rvalue::Void,
            _ if self.is_half(from) && !self.is_half(to) => {
                let float = Rvalue::Scalar(self.widen_half(value.scalar()));
                self.convert(float, Type::FLOAT, to)
            }
            _ if self.is_half(to) && !self.is_half(from) => {
                Rvalue::Scalar(self.round_to_half(value, from))
            }
            _ if self.types.long_int(to).is_some() => self.lengthen(value, from, to),
            (Rvalue::Memory(at), _) if self.types.long_int(from).is_some() => {
                self.shorten(at, from, to)
            }
            (Rvalue::Memory(_) | Rvalue::Void, _) | (_, TypeKind::Vector { .. }) => value,
            _ if is_bool(to) && !is_bool(from) && !self.is_decimal(from) => {
                Rvalue::Scalar(self.is_nonzero(value, Ty::I8))
            }
            (_, TypeKind::Complex(to)) => {
                let (real, imaginary) = self.parts(value);
                let real = self.convert_scalar(real, part, to);
                Rvalue::Complex(real, self.convert_scalar(imaginary, part, to))
            }
            (Rvalue::Scalar(real) | Rvalue::Complex(real, _), _) => {
                if self.sanitizes(Sanitizers::FLOAT_CAST) {
                    self.check_conversion(real, part, to);
                }
                Rvalue::Scalar(self.convert_scalar(real, part, to))
            }
        }
    }

    /// Of a scalar, or of each lane of a vector.
    pub fn convert_scalar(&mut self, value: ValueId, from: Type, to: Type) -> ValueId {
        let whole = self.function.ty(value);
        let (source, target) = (whole.lane(), self.scalar_type(to));
        let like = |lane| whole.with_lane(lane).expect("the vector has been cut to size");
        // As in gcc, a pointer is sign-extended to a wider integer.
        let signed =
            self.types.is_signed(from) || (source.is_int() && self.types.pointee(from).is_some());
        match (source.format(), target.format()) {
            _ if self.is_decimal(from) || self.is_decimal(to) => {
                self.convert_decimal(value, from, to)
            }
            _ if source == target => value,
            (None, None) => self.emit().resize(value, like(target), signed),
            (Some(_), Some(_)) => self.emit().unary(UnaryOp::FloatResize, value, like(target)),
            (None, Some(_)) => {
                let widened = self.emit().resize(value, like(source.promoted()), signed);
                let fits_signed = signed || source.is_narrow();
                let op =
                    if fits_signed { UnaryOp::SignedToFloat } else { UnaryOp::UnsignedToFloat };
                self.emit().folded(op.into(), &[widened], like(target))
            }
            (Some(_), None) => {
                let fits_signed = self.types.is_signed(to) || target.is_narrow();
                let op =
                    if fits_signed { UnaryOp::FloatToSigned } else { UnaryOp::FloatToUnsigned };
                let wide = self.emit().unary(op, value, like(target.promoted()));
                self.emit().resize(wide, like(target), true)
            }
        }
    }
}
