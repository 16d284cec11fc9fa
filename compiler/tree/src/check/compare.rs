//! Comparisons, and the operators that work on truth values.

use super::operator::Operands;
use crate::constant::scalar::Scalar;
use crate::prelude::*;

impl CompareOp {
    pub(crate) fn is_equality(self) -> bool {
        matches!(self, CompareOp::Equal | CompareOp::NotEqual)
    }
}

impl Checker<'_, '_> {
    /// `left op right`; the operator is `at`.
    pub fn comparison(&mut self, op: CompareOp, left: ExprId, right: ExprId, at: Span) -> ExprId {
        let (left, right) = (self.value(left), self.value(right));
        let operands = match self.class(left).with(self.class(right)) {
            Class::Integer | Class::Float => Some(self.balanced(left, right)),
            Class::Complex if op.is_equality() => Some(self.balanced(left, right)),
            Class::Pointer | Class::NullPointer => self.compared_pointers(op, left, right, at),
            Class::Vector => self.vector_operands(op.spelling(), false, [left, right], at),
            _ => self.invalid_operands(op.spelling(), [left, right], at),
        };
        match operands {
            Some(([left, right], ty)) if self.class_of(ty) == Class::Vector => {
                let mask = self.mask_type(ty);
                self.node(ExprKind::Compare(op, left, right), mask, self.spanning(left, right))
            }
            Some(([left, right], _)) => self.compare(op, left, right),
            None => self.error_expr(at),
        }
    }

    fn compared_pointers(
        &mut self,
        op: CompareOp,
        left: ExprId,
        right: ExprId,
        at: Span,
    ) -> Option<Operands> {
        let (pointer, other) =
            if self.class(left) == Class::Pointer { (left, right) } else { (right, left) };
        let types = &self.unit.types;
        let is_null = |it| self.class(it) == Class::NullPointer || self.is_null_pointer(it);
        match (types.pointee(self.ty(pointer)), types.pointee(self.ty(other)), self.class(other)) {
            (Some(a), Some(b), _) => {
                let is_generic = op.is_equality() && (types.is_void(a) || types.is_void(b));
                if !is_generic && !types.compatible_targets(a, b) {
                    pedwarn!(self, Always, at, "comparison of distinct pointer types lacks a cast");
                }
            }
            (Some(_), _, _) if op.is_equality() && is_null(other) => {
                if self.unit[other].flags.has(ExprFlags::CHARACTER) {
                    warning!(
                        self,
                        PointerCompare,
                        at,
                        "comparison between pointer and zero character constant"
                    );
                }
            }
            (Some(_), _, Class::Integer) if is_null(other) => {
                self.pedantic(at, "ordered comparison of pointer with integer zero");
            }
            (Some(_), _, Class::Integer) => {
                pedwarn!(self, Always, at, "comparison between pointer and integer")
            }
            (None, ..) if op.is_equality() && is_null(left) && is_null(right) => {}
            _ => return self.invalid_operands(op.spelling(), [left, right], at),
        }
        let ty = self.ty(pointer);
        Some(([left, right].map(|it| self.convert(it, ty)), ty))
    }

    /// Builds or folds a comparison of two scalars of one type.
    pub fn compare(&mut self, op: CompareOp, left: ExprId, right: ExprId) -> ExprId {
        let span = self.spanning(left, right);
        if self.unit.types.is_half(self.ty(left)) {
            let [left, right] = [left, right].map(|it| self.convert(it, Type::FLOAT));
            return self.compare(op, left, right);
        }
        if let Some(a) = self.literal(left)
            && let Some(b) = self.literal(right)
            && let Some(holds) = self.unit.types.compare(op, self.ty(left), a, b)
            && let Some(literal) =
                self.folded(Scalar::Int(holds.into()), Type::INT, &[left, right], span)
        {
            return literal;
        }
        self.node(ExprKind::Compare(op, left, right), Type::INT, span)
    }

    pub fn is_condition(&self, value: ExprId) -> bool {
        match self.unit[value].kind {
            ExprKind::Compare(..) => self.ty(value) == Type::INT,
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Unary(UnaryOp::Not, _) => true,
            _ => self.unit.types.is_bool(self.ty(value)),
        }
    }

    fn compare_with_zero(&mut self, op: CompareOp, value: ExprId) -> ExprId {
        let ty = self.value_type(value);
        let zero = self.zero(ty, self.span(value));
        self.compare(op, value, zero)
    }

    /// Whether the expression is true, as 0 or 1.
    pub fn condition(&mut self, expr: ExprId) -> ExprId {
        self.lint(|lints| lints.warn_of_condition(expr));
        let value = self.value(expr);
        if self.is_condition(value) {
            return value;
        } else if self.class(value).is_scalar() {
            return self.compare_with_zero(CompareOp::NotEqual, value);
        }
        let what = match self.class(value) {
            _ if self.lacks_value(value) => return self.error_expr(self.span(value)),
            Class::Vector => "vector type",
            _ if self.tag_keyword(self.ty(value)) == "union" => "union type value",
            _ => "struct type value",
        };
        invalid!(self, self.span(value), "used {what} where scalar is required")
    }

    /// `!operand`
    pub fn not(&mut self, operand: ExprId, span: Span) -> ExprId {
        let value = self.value(operand);
        if self.lacks_value(value) {
            self.error_expr(span)
        } else if !self.class(value).is_scalar() {
            invalid!(self, span, "wrong type argument to unary exclamation mark")
        } else if self.is_condition(value) && !self.is_literal(value) {
            self.node(ExprKind::Unary(UnaryOp::Not, value), Type::INT, span)
        } else {
            let is_zero = self.compare_with_zero(CompareOp::Equal, value);
            self.unit.exprs[is_zero].span = span;
            is_zero
        }
    }

    /// `&&` or `||`, of a condition and an expression.
    pub fn logical(&mut self, is_or: bool, left: ExprId, right: ExprId) -> ExprId {
        let (right, span) = (self.condition(right), self.spanning(left, right));
        if self.is_error(left) || self.is_error(right) {
            return self.error_expr(span);
        }
        let constant = match self.unit.int_value(left) {
            Some(decisive) if (decisive != 0) == is_or => Some(decisive),
            Some(_) => self.unit.int_value(right),
            None => None,
        };
        if let Some(literal) =
            constant.and_then(|it| self.folded(Scalar::Int(it), Type::INT, &[left, right], span))
        {
            return literal;
        }
        self.node(
            if is_or { ExprKind::Or(left, right) } else { ExprKind::And(left, right) },
            Type::INT,
            span,
        )
    }
}
