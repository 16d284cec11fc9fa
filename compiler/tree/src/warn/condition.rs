//! Values that are tested for truth, and the operators that work on truth values.

use gimlet_base::Fix;

use super::range::Range;
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `expr` is about to be tested for truth.
    pub fn warn_of_condition(&self, expr: ExprId) {
        let Expr { kind, span, flags, .. } = self.unit[expr];
        if let ExprKind::Assign(target, value) = kind
            && !flags.has(ExprFlags::PARENTHESIZED | ExprFlags::DELIBERATE)
        {
            lint!(
                self,
                Parentheses,
                span,
                "suggest parentheses around assignment used as truth value"
            );
            self.offer(Fix::parenthesize(span));
            let between = Span { start: self.span(target).end, end: self.span(value).start };
            if let Some(equals) = self.find_alone("=", between) {
                self.offer(Fix::new("compare with '=='").replace(equals, "=="));
            }
        }
        self.warn_of_truth_test(expr);
    }

    /// The span of `word`, if `span` holds nothing else but white space.
    pub(super) fn find_alone(&self, word: &str, span: Span) -> Option<Span> {
        let text = self.text(span);
        let start = span.start + text.find(word).filter(|_| text.trim() == word)? as u32;
        Some(Span { start, end: start + word.len() as u32 })
    }

    /// Like `warn_of_condition`, and also for the operand of `!`.
    pub fn warn_of_truth_test(&self, expr: ExprId) {
        let span = self.span(expr);
        match self.class(expr) {
            Class::Integer | Class::Float if self.wants(Warning::IntInBoolContext) => {
                self.warn_of_number_as_truth(expr)
            }
            Class::Pointer | Class::Array | Class::Function
                if self.wants(Warning::Address) && !self.is_in_macro() =>
            {
                self.warn_of_null_test(expr, None, span)
            }
            _ => {}
        }
        if self.class(expr) == Class::Float
            && !self.is_literal(expr)
            && !self.has_flag(expr, ExprFlags::DELIBERATE)
        {
            self.warn_of_float_equality(span);
        }
    }

    pub(super) fn warn_of_float_equality(&self, at: Span) {
        lint!(self, FloatEqual, at, "comparing floating-point with '==' or '!=' is unsafe");
    }

    fn warn_of_number_as_truth(&self, expr: ExprId) {
        let Expr { kind, ty, span, flags } = self.unit[expr];
        let message = match kind {
            _ if flags.has(ExprFlags::DELIBERATE) => return,
            ExprKind::Binary(BinaryOp::Multiply, ..) => {
                "'*' in boolean context, suggest '&&' instead"
            }
            ExprKind::Binary(BinaryOp::ShiftLeft, ..) if self.unit.types.is_signed(ty) => {
                "'<<' in boolean context, did you mean '<'?"
            }
            ExprKind::Conditional(_, a, b)
                if !self.pp.diagnostics.is_expansion(span) && !self.is_in_macro() =>
            {
                match [a, b].map(|arm| self.unit.int_value(arm)) {
                    [None | Some(0 | 1), None | Some(0 | 1)] => return,
                    [Some(a), Some(b)] if a != 0 && b != 0 => {
                        "'?:' using integer constants in boolean context, the expression will always evaluate to 'true'"
                    }
                    _ => "'?:' using integer constants in boolean context",
                }
            }
            _ => return,
        };
        lint!(self, IntInBoolContext, span, "{message}");
    }

    /// The prefix or postfix `operator` at `at` applies to `operand`.
    pub fn warn_of_unary(&self, operator: T, operand: ExprId, at: Span) {
        match operator {
            T::Bang => self.warn_of_truth_test(operand),
            T::Tilde if self.is_boolean(operand) => {
                lint!(self, BoolOperation, at, "'~' on a boolean expression");
                self.offer(Fix::new("use '!'").replace(at, "!"));
            }
            T::PlusPlus | T::MinusMinus if self.unit.types.is_bool(self.ty(operand)) => {
                let act = if operator == T::PlusPlus { "increment" } else { "decrement" };
                lint!(self, BoolOperation, at, "{act} of a boolean expression");
            }
            _ => {}
        }
    }

    /// `left && right` or `left || right`, as written.
    pub fn warn_of_logical(&self, is_or: bool, [left, right]: [ExprId; 2], at: Span) {
        if !self.wants(Warning::LogicalOp) || self.is_from_macro(at) || self.is_literal(left) {
            return;
        }
        let name = if is_or { "or" } else { "and" };
        if self.unit.int_value(right).is_some_and(|it| it != 0 && it != 1) {
            if self.class(left) == Class::Integer && !self.is_truth_value(left) {
                lint!(self, LogicalOp, at, "logical '{name}' applied to non-boolean constant");
            }
        } else if [left, right].iter().any(|&it| self.is_from_macro(self.span(it))) {
        } else if self.is_same(left, right) {
            lint!(self, LogicalOp, at, "logical '{name}' of equal expressions");
        } else if self.are_exclusive([left, right], !is_or) == Some(true) {
            let fault = if is_or {
                "collectively exhaustive tests is always true"
            } else {
                "mutually exclusive tests is always false"
            };
            lint!(self, LogicalOp, at, "logical '{name}' of {fault}");
        }
    }

    /// Whether no value of one integer makes two tests of it both give `outcome`.
    fn are_exclusive(&self, tests: [ExprId; 2], outcome: bool) -> Option<bool> {
        let [a, b] = tests.map(|test| match self.unit[test].kind {
            ExprKind::Compare(op, left, right) => self.against_constant(op, left, right),
            _ => None,
        });
        let (a, b) = (a?, b?);
        let range = self.unwidened(a.1).filter(|_| self.is_same(a.1, b.1))?.1;
        // Each test can change its answer only next to its constant.
        let values =
            [a.2, b.2].into_iter().flat_map(|it| [it.saturating_sub(1), it, it.saturating_add(1)]);
        let values = values.filter(|&it| range.holds(Range::only(it)));
        let passes =
            |test: (CompareOp, ExprId, i128), value| test.0.holds_of(value, test.2) == outcome;
        let is_possible = [a, b].into_iter().all(|test| values.clone().any(|it| passes(test, it)));
        Some(is_possible && !values.clone().any(|it| passes(a, it) && passes(b, it)))
    }

    /// A comparison of which one side is an integer constant, turned so that this comes second.
    pub(super) fn against_constant(
        &self,
        op: CompareOp,
        left: ExprId,
        right: ExprId,
    ) -> Option<(CompareOp, ExprId, i128)> {
        match (self.unit.int_value(left), self.unit.int_value(right)) {
            (None, Some(constant)) => Some((op, left, constant)),
            (Some(constant), None) => Some((op.mirrored(), right, constant)),
            _ => None,
        }
    }

    /// `choice` has just been made of the arms, which are as written. The colon is `at`.
    pub fn warn_of_choice(&self, [then, otherwise]: [ExprId; 2], choice: ExprId, at: Span) {
        let ExprKind::Conditional(..) = self.unit[choice].kind else { return };
        let ty = self.ty(choice);
        if self.wants(Warning::DuplicatedBranches)
            && self.is_same_text(self.span(then), self.span(otherwise))
        {
            lint!(self, DuplicatedBranches, at, "this condition has identical branches");
        }
        if !self.class(choice).is_arithmetic() {
            return;
        }
        self.warn_of_balancing([then, otherwise], ty, at);
        for (signed, unsigned) in [(then, otherwise), (otherwise, then)] {
            if self.wants(Warning::SignCompare)
                && self.unevaluated == 0
                && self.mixes_signs(CompareOp::Less, signed, unsigned)
                // The operands of the C library's `MIN` are the user's, but the mixing is not.
                && !self.pp.diagnostics.is_in_system_macro(at)
            {
                let (from, to) = (self.quote(self.ty(signed).bare()), self.quote(ty));
                lint!(
                    self,
                    SignCompare,
                    self.span(signed),
                    "operand of '?:' changes signedness from {from} to {to} due to unsignedness of other operand"
                );
            }
        }
    }

    /// `first ?: other`
    pub fn warn_of_omitted_operand(&self, first: ExprId, at: Span) {
        if self.is_boolean(first) && !self.is_literal(first) {
            lint!(
                self,
                Parentheses,
                at,
                "the omitted middle operand in '?:' will always be 'true', suggest explicit middle operand"
            );
        }
    }
}
