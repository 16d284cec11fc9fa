//! Comparisons that go wrong: of mixed signs, with a string literal, after a `!`, or with a result
//! that never changes.

use gimlet_base::Fix;

use super::range::Range;
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `result` has just been made of the operands, which are as written.
    pub fn warn_of_comparison(
        &self,
        op: CompareOp,
        [left, right]: [ExprId; 2],
        result: ExprId,
        at: Span,
    ) {
        if self.wants(Warning::LogicalNotParentheses) {
            self.warn_of_negated_operand(left, right, at);
        }
        match self.class(left).with(self.class(right)) {
            Class::Integer => self.warn_of_compared_integers(op, left, right, at),
            Class::Float | Class::Complex if op.is_equality() => self.warn_of_float_equality(at),
            Class::Pointer | Class::NullPointer | Class::Array | Class::Function => {
                self.warn_of_compared_addresses(op, left, right, at)
            }
            _ => {}
        }
        let ExprKind::Compare(_, a, b) = self.unit[result].kind else { return };
        if self.class(a) == Class::Float {
            for operand in
                [left, right].into_iter().filter(|&it| self.is_promoted_float(it, self.ty(a)))
            {
                self.warn_of_balancing([operand, a], self.ty(a), at);
            }
        } else if self.unevaluated == 0 && self.class(a) != Class::Vector {
            if self.wants(Warning::TautologicalCompare) && self.class(a) != Class::Complex {
                self.warn_of_tautology(op, left, right, at);
            }
            if let Some((op, value, constant)) = self.against_constant(op, a, b) {
                self.warn_of_decided(op, value, constant, at);
            }
        }
    }

    fn warn_of_compared_integers(&self, op: CompareOp, left: ExprId, right: ExprId, at: Span) {
        if self.wants(Warning::SignCompare)
            && self.unevaluated == 0
            && (self.mixes_signs(op, left, right) || self.mixes_signs(op, right, left))
        {
            let (left, right) = (self.quote(self.ty(left)), self.quote(self.ty(right)));
            lint!(
                self,
                SignCompare,
                at,
                "comparison of integer expressions of different signedness: {left} and {right}"
            );
        }
        for (complement, other) in [(left, right), (right, left)] {
            let is_narrow =
                |expr| self.unwidened(expr).is_some_and(|it| Range::of_bits(16, false).holds(it.1));
            if let ExprKind::Unary(UnaryOp::Complement, operand) = self.unit[complement].kind
                && self.unevaluated == 0
                && is_narrow(operand)
                && !self.is_boolean(operand)
                && self
                    .unit
                    .int_value(other)
                    .map_or(is_narrow(other), |it| (0..=0xffff).contains(&it))
            {
                let other = if self.is_literal(other) { "constant" } else { "unsigned" };
                lint!(
                    self,
                    SignCompare,
                    at,
                    "comparison of promoted bitwise complement of an unsigned value with {other}"
                );
            }
        }
        if self.wants(Warning::EnumCompare)
            && let Some((a, b)) = self.enum_of(left).and_then(|a| Some((a, self.enum_of(right)?)))
            && a.0 != b.0
        {
            lint!(
                self,
                EnumCompare,
                at,
                "comparison between {} and {}",
                self.quote(a.1),
                self.quote(b.1)
            );
        }
    }

    fn warn_of_compared_addresses(&self, op: CompareOp, left: ExprId, right: ExprId, at: Span) {
        let is_array = |expr| {
            self.class(expr) == Class::Array && !matches!(self.unit[expr].kind, ExprKind::String(_))
        };
        if is_array(left) && is_array(right) {
            lint!(self, ArrayCompare, at, "comparison between two arrays");
        }
        if self.wants(Warning::Address) {
            self.warn_of_compared_literal(left, right, at);
            for (pointer, other) in [(left, right), (right, left)] {
                if op.is_equality() && self.unit.int_value(other) == Some(0) {
                    self.warn_of_null_test(pointer, Some(op == CompareOp::NotEqual), at);
                }
            }
        }
    }

    fn warn_of_tautology(&self, op: CompareOp, left: ExprId, right: ExprId, at: Span) {
        let is_plain =
            || ![at, self.span(left), self.span(right)].iter().any(|&it| self.is_from_macro(it));
        // `a[N] == a[M]` may compare two elements in another configuration.
        let is_spelt_alike = || {
            self.is_same_text(self.span(left), self.span(right))
                && !self.text(self.span(left)).contains('[')
        };
        if !self.is_literal(left)
            && self.is_same(left, right)
            && !self.has_flag(left, ExprFlags::CAST)
            && is_spelt_alike()
            && is_plain()
        {
            lint!(
                self,
                TautologicalCompare,
                at,
                "self-comparison always evaluates to {}",
                op.holds_of(0, 0)
            );
        } else if op.is_equality()
            && let Some((_, masked, constant @ 0..)) = self.against_constant(op, left, right)
            && let ExprKind::Binary(operator, a, b) = self.unit[masked].kind
            && let Some(mask @ 0..) = self.unit.int_value(b).or(self.unit.int_value(a))
            && (operator == BinaryOp::BitAnd && constant & !mask != 0
                || operator == BinaryOp::BitOr && mask & !constant != 0)
            && is_plain()
        {
            lint!(
                self,
                TautologicalCompare,
                at,
                "bitwise comparison always evaluates to {}",
                op.holds_of(0, 1)
            );
        }
    }

    /// `value op constant`, both converted, may not depend on the value.
    fn warn_of_decided(&self, op: CompareOp, value: ExprId, constant: i128, at: Span) {
        if !self.wants(Warning::TypeLimits) && !self.wants(Warning::BoolCompare) {
            return;
        }
        let (Some((narrow, range)), Some(whole)) =
            (self.unwidened(value), self.range_of_type(self.ty(value), None))
        else {
            return;
        };
        let is_enum = |expr| matches!(self.unit.types.kind(self.ty(expr)), TypeKind::Enum(_));
        if self.is_boolean(value) {
            if let Some(result) = Range::TRUTH.decides(op, constant) {
                lint!(
                    self,
                    BoolCompare,
                    at,
                    "comparison of constant '{constant}' with boolean expression is always {result}"
                );
            }
        } else if let Some(result) = range.decides(op, constant)
            && !is_enum(self.unit.without_conversions(value))
            && !self.is_truth_value(value)
            && self.bit_width(self.unit.without_conversions(value)).is_none()
            && self.unit.types.fixed_size(self.ty(narrow)) < Some(16)
        {
            let is_below_zero =
                constant == 0 && matches!(op, CompareOp::Less | CompareOp::GreaterEqual);
            if is_below_zero && whole.low == 0 {
                lint!(
                    self,
                    TypeLimits,
                    at,
                    "comparison of unsigned expression in '{} 0' is always {result}",
                    op.spelling()
                );
            } else if range != whole && !self.is_computed_in_macro(value) {
                lint!(
                    self,
                    TypeLimits,
                    at,
                    "comparison is always {result} due to limited range of data type"
                );
            }
        }
    }

    /// A macro that checks a range is written for wider operands too. gcc excuses all but a bare variable.
    fn is_computed_in_macro(&self, value: ExprId) -> bool {
        let value = self.as_written(value);
        !matches!(self.unit[value].kind, ExprKind::Local(_) | ExprKind::Global(..))
            && self.is_from_macro(self.span(value))
    }

    fn warn_of_compared_literal(&self, left: ExprId, right: ExprId, at: Span) {
        let is_literal = |expr: ExprId| matches!(self.unit[expr].kind, ExprKind::String(_));
        let is_slip = |literal, other| is_literal(literal) && self.unit.int_value(other).is_none();
        if (is_slip(left, right) || is_slip(right, left)) && !self.pp.diagnostics.is_expansion(at) {
            lint!(
                self,
                Address,
                at,
                "comparison with string literal results in unspecified behavior"
            );
        }
    }

    /// `!a == b`
    fn warn_of_negated_operand(&self, left: ExprId, right: ExprId, at: Span) {
        if !self.is_truth_value(left)
            || self.is_truth_value(right)
            || self.unit.int_value(right) == Some(0)
            || self.pp.sources.text(self.span(right)).starts_with(b"!")
        {
            return;
        }
        let text = self.pp.sources.text(self.span(left));
        if text.starts_with(b"!")
            && !text.starts_with(b"!!")
            && !matches!(self.unit[left].kind, ExprKind::Unary(UnaryOp::Not, it) if self.is_truth_value(it))
            && !self.unit[left].flags.has(ExprFlags::PARENTHESIZED)
        {
            lint!(
                self,
                LogicalNotParentheses,
                at,
                "logical not is only applied to the left hand side of comparison"
            );
            let operand = Span { start: self.span(left).start + 1, end: self.span(right).end };
            self.offer(Fix::new("negate the whole comparison").surround(operand, "(", ")"));
            self.offer(Fix::parenthesize(self.span(left)));
        }
    }

    /// Whether a negative `signed` would become large to be compared with `unsigned`.
    pub(super) fn mixes_signs(&self, op: CompareOp, signed: ExprId, unsigned: ExprId) -> bool {
        let kinds = [signed, unsigned].map(|expr| self.unit.types.kind(self.ty(expr)));
        let [TypeKind::Int(from), TypeKind::Int(to)] = kinds else { return false };
        if !from.is_signed()
            || to.is_signed()
            || to.size() < from.size().max(4)
            || self.bit_width(unsigned).is_some()
        {
            return false;
        }
        // A negative number equals no small one, whether or not it is converted.
        let is_small = match self.unit[unsigned].kind {
            _ if let Some(value) = self.known_integer(unsigned) => {
                (0..1 << (to.bits().min(64) - 1)).contains(&value)
            }
            ExprKind::Convert(inner) => {
                !self.may_be_negative(inner) && self.size_of_integer(inner) < to.size()
            }
            _ => false,
        };
        self.may_be_negative(signed)
            && !(is_small && matches!(op, CompareOp::Equal | CompareOp::NotEqual))
    }

    fn size_of_integer(&self, expr: ExprId) -> u64 {
        self.unit.types.int_kind(self.ty(expr)).map_or(u64::MAX, IntKind::size)
    }

    fn may_be_negative(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        match self.unit[expr].kind {
            _ if !self.unit.types.is_signed(self.ty(expr)) || self.is_truth_value(expr) => false,
            _ if let Some(value) = self.known_integer(expr) => value < 0,
            Global(..) => !self.ty(expr).is_const(),
            Convert(inner) | Comma(_, inner) | Assign(_, inner) => self.may_be_negative(inner),
            Binary(BinaryOp::Subtract | BinaryOp::Multiply, a, b)
                if self.unit.named(a).is_some_and(|it| Some(it) == self.unit.named(b)) =>
            {
                false
            }
            Binary(BinaryOp::Subtract, a, b) if self.unit.int_value(b) == Some(0) => {
                self.may_be_negative(a)
            }
            Binary(BinaryOp::Subtract, ..) => true,
            // It may spell out a maximum or an absolute value.
            Conditional(test, ..)
                if let Compare(op, ..) = self.unit[test].kind
                    && !matches!(op, CompareOp::Equal | CompareOp::NotEqual) =>
            {
                false
            }
            Binary(BinaryOp::BitAnd, a, b) => self.may_be_negative(a) && self.may_be_negative(b),
            Binary(BinaryOp::Remainder | BinaryOp::ShiftLeft | BinaryOp::ShiftRight, a, _) => {
                self.may_be_negative(a)
            }
            Binary(_, a, b) | Conditional(_, a, b) => {
                self.may_be_negative(a) || self.may_be_negative(b)
            }
            Builtin(..) | Statements(..) | WideInt(_) => false,
            _ => true,
        }
    }
}
