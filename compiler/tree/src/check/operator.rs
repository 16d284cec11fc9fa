//! The arithmetic operators, on numbers and on pointers.

use crate::constant::scalar::{Scalar, int_operation};
use crate::prelude::*;

/// The converted operands of an operator, and the type that it works in.
pub(super) type Operands = ([ExprId; 2], Type);

impl BinaryOp {
    pub(super) fn is_shift(self) -> bool {
        matches!(self, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    pub(super) fn needs_integers(self) -> bool {
        !matches!(self, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide)
    }
}

impl Checker<'_, '_> {
    /// `left op right`; the operator is `at`.
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, at: Span) -> ExprId {
        use {BinaryOp::*, Class::*};
        let (left, right) = (self.value(left), self.value(right));
        match (op, self.class(left), self.class(right)) {
            (Add | Subtract, Pointer, Integer) => self.pointer_offset(op, left, right, at),
            (Add, Integer, Pointer) => self.pointer_offset(op, right, left, at),
            (Subtract, Pointer, Pointer) => self.pointer_difference(left, right, at),
            _ => match self.operands(op, left, right, at) {
                Some((operands, Type::FLOAT)) if self.is_half_operation(left, right) => {
                    let result = self.combine(op, operands, Type::FLOAT);
                    self.rounded_later(result, Type::HALF)
                }
                Some((operands, ty)) => self.combine(op, operands, ty),
                None => self.error_expr(at),
            },
        }
    }

    fn is_half_operation(&mut self, left: ExprId, right: ExprId) -> bool {
        let ty = self.common_type(left, right);
        self.unit.types.is_half(ty)
    }

    /// Checks and converts the values that an operator works on, unless one is a pointer.
    pub(super) fn operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        at: Span,
    ) -> Option<Operands> {
        let (operands, ty) = match self.class(left).with(self.class(right)) {
            Class::Integer if op.is_shift() => {
                let left = self.promoted(left);
                let mut count = self.promoted(right);
                if self.unit.types.bit_int(self.ty(count)).is_some() {
                    count = self.convert(count, Type::INT);
                }
                ([left, count], self.promoted_type(left))
            }
            Class::Integer => self.balanced(left, right),
            Class::Float if !op.needs_integers() => self.balanced(left, right),
            Class::Complex if !op.needs_integers() => {
                let ty = self.common_type(left, right);
                ([left, right].map(|operand| self.complex_operand(operand, ty)), ty)
            }
            Class::Vector => {
                return self.vector_operands(op.spelling(), op.needs_integers(), [left, right], at);
            }
            _ => return self.invalid_operands(op.spelling(), [left, right], at),
        };
        if self.unevaluated == 0
            && let Some(constant) = self.unit.int_value(operands[1])
        {
            self.check_constant_operand(op, (operands[0], constant), ty, at);
        }
        Some((operands, ty))
    }

    /// Applies the usual arithmetic conversions.
    #[inline]
    pub(super) fn balanced(&mut self, left: ExprId, right: ExprId) -> Operands {
        let ty = self.common_type(left, right);
        let ty = self.working_type(ty);
        ([self.convert(left, ty), self.convert(right, ty)], ty)
    }

    /// A real operand stays real: an imaginary zero could change the sign of a zero in the result.
    fn complex_operand(&mut self, operand: ExprId, ty: Type) -> ExprId {
        let part = self.unit.types.element(ty).filter(|&part| self.class_of(part) == Class::Float);
        self.convert(operand, part.filter(|_| self.class(operand).is_real()).unwrap_or(ty))
    }

    #[cold]
    pub(super) fn invalid_operands(
        &mut self,
        op: &str,
        operands: [ExprId; 2],
        at: Span,
    ) -> Option<Operands> {
        if !operands.iter().any(|&operand| self.lacks_value(operand)) {
            let [left, right] = operands.map(|operand| self.value_type(operand));
            let (left, right) = (self.quote(left), self.quote(right));
            error!(self, at, "invalid operands to binary {op} (have {left} and {right})");
        }
        None
    }

    fn check_constant_operand(
        &mut self,
        op: BinaryOp,
        (left, right): (ExprId, i128),
        ty: Type,
        at: Span,
    ) {
        let Some(kind) = self.unit.types.int_kind(ty) else { return };
        let side = if op == BinaryOp::ShiftLeft { "left" } else { "right" };
        match op {
            BinaryOp::Divide | BinaryOp::Remainder if right == 0 => {
                warning!(self, DivByZero, at, "division by zero")
            }
            _ if op.is_shift() && right < 0 => {
                warning!(self, ShiftCountNegative, at, "{side} shift count is negative")
            }
            _ if op.is_shift() && right >= kind.bits().into() => {
                warning!(self, ShiftCountOverflow, at, "{side} shift count >= width of type");
            }
            BinaryOp::ShiftLeft
                if kind.is_signed()
                    && let Some(value) = self.unit.int_value(left) =>
            {
                self.lint_always(|lints| lints.warn_of_shifted_constant(value, right, ty, at))
            }
            _ if op.is_shift() || !kind.is_signed() => {}
            _ => {
                if let Some(exact) =
                    self.unit.int_value(left).and_then(|left| int_operation(op, kind, left, right))
                    && let wrapped = kind.wrap(exact)
                    && wrapped != exact
                {
                    let ty = self.quote(ty);
                    warning!(
                        self,
                        Overflow,
                        at,
                        "integer overflow in expression of type {ty} results in '{wrapped}'"
                    );
                }
            }
        }
    }

    /// Builds or folds an operator whose operands have been converted.
    pub fn combine(&mut self, op: BinaryOp, [left, right]: [ExprId; 2], ty: Type) -> ExprId {
        let span = self.spanning(left, right);
        if let Some(a) = self.literal(left)
            && let Some(b) = self.literal(right)
            && !self.is_reported(op, ty, [a, b])
            && let Some(result) = self.unit.types.operate_in(self.float_environment(), op, ty, a, b)
            && let Some(literal) = self.folded(result, ty, &[left, right], span)
        {
            return literal;
        }
        let result = self.node(ExprKind::Binary(op, left, right), ty, span);
        self.within_precision(result)
    }

    /// What a pointer points to, if arithmetic can step over that.
    pub(super) fn stepped_over(&mut self, pointer: ExprId, at: Span) -> Option<Type> {
        let element = self.unit.types.pointee(self.ty(pointer))?;
        let problem = match self.class_of(element) {
            Class::Void => "of type 'void *'",
            Class::Function => "to a function",
            _ if self.unit.types.size(element).is_some() => return Some(element),
            Class::Array => {
                error!(self, at, "invalid use of array with unspecified bounds");
                return None;
            }
            _ => {
                error!(self, at, "invalid use of undefined type {}", self.quote(element));
                return None;
            }
        };
        if self.extensions == 0 {
            pedwarn!(self, PointerArith, at, "pointer {problem} used in arithmetic");
        }
        Some(element)
    }

    fn pointer_offset(&mut self, op: BinaryOp, pointer: ExprId, index: ExprId, at: Span) -> ExprId {
        if self.stepped_over(pointer, at).is_none() {
            return self.error_expr(at);
        }
        let (ty, index) = (self.value_type(pointer), self.convert(index, Type::LONG));
        self.node(ExprKind::PointerOffset(op, pointer, index), ty, self.spanning(pointer, index))
    }

    fn pointer_difference(&mut self, left: ExprId, right: ExprId, at: Span) -> ExprId {
        let types = &self.unit.types;
        let [a, b] = [left, right].map(|it| types.pointee(self.ty(it)).unwrap_or(Type::ERROR));
        if !types.compatible_targets(a, b) {
            self.invalid_operands("-", [left, right], at);
            return self.error_expr(at);
        } else if types.size(a).is_none() || types.size(b).is_none() {
            return invalid!(self, at, "arithmetic on pointer to an incomplete type");
        } else if types.fixed_size(a) == Some(0) {
            return invalid!(self, at, "arithmetic on pointer to an empty aggregate");
        }
        self.stepped_over(left, at);
        let difference = self.node(
            ExprKind::PointerDifference(left, right),
            Type::LONG,
            self.spanning(left, right),
        );
        self.simplified(difference)
    }

    /// `-`, `~` or, if there is no `op`, `+`.
    pub fn unary(&mut self, op: Option<UnaryOp>, operand: ExprId, span: Span) -> ExprId {
        let value = self.promoted(operand);
        let ty = self.promoted_type(value);
        if self.unit.types.is_half(ty) && op == Some(UnaryOp::Negate) {
            let float = self.convert(value, Type::FLOAT);
            let negated = self.unary(op, float, span);
            return self.rounded_later(negated, ty);
        }
        let lanes = self.unit.types.element(ty).map(|lane| self.class_of(lane));
        let op = match (op, self.class(value)) {
            (Some(UnaryOp::Complement), Class::Complex) => UnaryOp::Conjugate,
            (Some(op @ UnaryOp::Complement), Class::Integer) => op,
            (Some(op @ UnaryOp::Complement), Class::Vector) if lanes == Some(Class::Integer) => op,
            (None | Some(UnaryOp::Negate), class)
                if class.is_arithmetic() || class == Class::Vector =>
            {
                match op {
                    Some(op) => op,
                    None => return self.rvalue(value),
                }
            }
            _ if self.lacks_value(value) => return self.error_expr(span),
            (None, _) => return invalid!(self, span, "wrong type argument to unary plus"),
            (Some(UnaryOp::Negate), _) => {
                return invalid!(self, span, "wrong type argument to unary minus");
            }
            _ => return invalid!(self, span, "wrong type argument to bit-complement"),
        };
        let is_reported = |it| {
            op == UnaryOp::Negate && self.is_reported(BinaryOp::Subtract, ty, [Scalar::Int(0), it])
        };
        let constant = self.literal(value).filter(|&it| !is_reported(it));
        let constant = constant.and_then(|it| self.unit.types.operate_unary(op, ty, it));
        constant.and_then(|it| self.folded(it, ty, &[value], span)).unwrap_or_else(|| {
            let result = self.node(ExprKind::Unary(op, value), ty, span);
            self.within_precision(result)
        })
    }
}
