//! `?:` and the comma operator.

use crate::prelude::*;

impl Checker<'_, '_> {
    /// An expression that is evaluated only for its effects.
    pub fn discarded(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        self.lint_always(|lints| lints.warn_of_discarded(value));
        value
    }

    pub fn comma(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let (left, right) = (self.discarded(left), self.value(right));
        let ty = self.value_type(right);
        self.node(ExprKind::Comma(left, right), ty, self.spanning(left, right))
    }

    /// Splits the `a` of GNU's `a ?: b` into what to test and what to give, evaluating it once.
    pub fn reuse_condition(&mut self, first: ExprId, colon: Span) -> (ExprId, Option<ExprId>) {
        self.pedantic(colon, "ISO C forbids omitting the middle term of a '?:' expression");
        self.lint(|lints| lints.warn_of_omitted_operand(first, colon));
        let value = self.promoted(first);
        if !self.class(value).is_scalar() || self.fold_scalar(value).is_some() {
            return (value, Some(value));
        }
        let (local, assignment) = self.save(value);
        (self.flagged(assignment, ExprFlags::DELIBERATE), Some(self.local(local, self.span(value))))
    }

    /// `condition ? then : otherwise`; the colon is `at`.
    pub fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        at: Span,
    ) -> ExprId {
        let (then, otherwise) = (self.value(then), self.value(otherwise));
        let (ty, span) =
            (self.conditional_type(then, otherwise, at), self.spanning(condition, otherwise));
        if ty == Type::ERROR || self.is_error(condition) {
            return self.error_expr(span);
        }
        let [a, b] = [then, otherwise].map(|arm| self.convert(arm, ty));
        let Some(known) = self.unit.int_value(condition) else {
            return self.node(ExprKind::Conditional(condition, a, b), ty, span);
        };
        let chosen = if known != 0 { a } else { b };
        let literal =
            self.literal(chosen).and_then(|it| self.folded(it, ty, &[condition, a, b], span));
        let result = literal.unwrap_or_else(|| self.node(ExprKind::Convert(chosen), ty, span));
        self.flagged(result, ExprFlags::DELIBERATE)
    }

    fn conditional_type(&mut self, a: ExprId, b: ExprId, at: Span) -> Type {
        use Class::*;
        let (x, y) = (self.value_type(a), self.value_type(b));
        match (self.class(a), self.class(b)) {
            (Error, _) | (_, Error) => Type::ERROR,
            (m, n) if m.is_arithmetic() && n.is_arithmetic() => self.common_type(a, b),
            (Void, Void) => Type::VOID,
            (Void, _) | (_, Void) => {
                self.pedantic(at, "ISO C forbids conditional expr with only one void side");
                Type::VOID
            }
            (Pointer, Pointer) if self.is_null_pointer(b) => x,
            (Pointer, Pointer) if self.is_null_pointer(a) => y,
            (Pointer, Pointer) => self.common_pointer_type(x, y, at),
            (Pointer, NullPointer) => x,
            (NullPointer, Pointer) => y,
            (Pointer, Integer) | (Integer, Pointer) => {
                let (pointer, integer) = if self.class(a) == Pointer { (x, b) } else { (y, a) };
                if !self.is_null_pointer(integer) {
                    pedwarn!(
                        self,
                        Always,
                        at,
                        "pointer/integer type mismatch in conditional expression"
                    );
                }
                pointer
            }
            _ if self.unit.types.compatible(x, y) => x,
            _ => {
                error!(self, at, "type mismatch in conditional expression");
                Type::ERROR
            }
        }
    }

    fn common_pointer_type(&mut self, x: Type, y: Type, at: Span) -> Type {
        let types = &mut self.unit.types;
        let [a, b] = [x, y].map(|pointer| types.pointee(pointer).unwrap_or(Type::ERROR));
        let qualifiers = (a.qualifiers() | b.qualifiers()).without(Qualifiers::ATOMIC);
        let target = if a == b {
            return x;
        } else if types.compatible_targets(a, b) {
            types.composite(a, b)
        } else if types.is_void(a) || types.is_void(b) {
            Type::VOID
        } else {
            pedwarn!(self, Always, at, "pointer type mismatch in conditional expression");
            return Type::VOID_POINTER;
        };
        let target = types.qualified(target, qualifiers);
        types.pointer_to(target)
    }
}
