//! Variable arguments.

use super::invocation::Invocation;
use crate::prelude::*;

impl Parser<'_, '_> {
    fn is_va_list(&self, value: ExprId) -> bool {
        let types = &self.unit.types;
        types
            .pointee(self.ty(value))
            .is_some_and(|it| types.compatible_unqualified(it, self.va_list_tag))
    }

    fn is_in_variadic_function(&self) -> bool {
        self.body.signature.is_some_and(|signature| signature.is_variadic)
    }

    pub(super) fn va_start(&mut self, call: &Invocation) -> ExprId {
        let (list, last) = (call.arguments[0], call.arguments[1]);
        if self.class(list) != Class::Pointer {
            return self.bad_argument(call, 0, "a 'va_list'");
        } else if !self.is_in_variadic_function() {
            return invalid!(self, call.span, "'va_start' used in function with fixed arguments");
        }
        let expected = self.body.function.and_then(|id| self.unit[id].parameters.last().copied());
        if self.unit.named(last) != expected && self.unit.int_value(last) != Some(0) {
            warning!(
                self,
                Varargs,
                call.span,
                "second parameter of 'va_start' not last named argument"
            );
        }
        self.builtin(Builtin::VaStart, &[list], Type::VOID, call.span)
    }

    pub(super) fn va_arg(&mut self, start: Span) -> Parsed<ExprId> {
        let list = self.assignment_expression()?;
        let list = self.value(list);
        self.expect(T::Comma)?;
        let (sizes, at, ty) = (self.pending_sizes.len(), self.token.span, self.type_name()?);
        let (ty, span) = (self.unit.types.unqualified(ty), self.since(start));
        let passed = self.unit.types.promoted_argument(ty);
        if self.is_error(list) || ty == Type::ERROR {
            return Ok(self.error_expr(span));
        } else if !self.is_va_list(list) {
            return Ok(invalid!(self, start, "first argument to 'va_arg' not of type 'va_list'"));
        } else if self.class_of(ty) == Class::Function {
            return Ok(invalid!(
                self,
                at,
                "second argument to 'va_arg' is a function type {}",
                self.quote(ty)
            ));
        } else if !self.unit.types.is_complete(ty) {
            return Ok(invalid!(
                self,
                at,
                "second argument to 'va_arg' is of incomplete type {}",
                self.quote(ty)
            ));
        } else if passed != ty {
            warning!(
                self,
                Always,
                at,
                "{} is promoted to {} when passed through '...'",
                self.quote(ty),
                self.quote(passed)
            );
        }
        let argument = self.builtin(Builtin::VaArg, &[list], passed, span);
        let argument = self.convert(argument, ty);
        Ok(self.after_sizes(sizes, argument))
    }

    /// `__builtin_va_arg_pack` or its length, which mean something only once they are inlined.
    pub(super) fn argument_pack(&mut self, builtin: Builtin, call: &Invocation) -> ExprId {
        if !self.is_in_variadic_function() {
            return invalid!(self, call.span, "invalid use of '{} ()'", self.name(call.name));
        }
        self.builtin(builtin, &[], Type::INT, call.span)
    }
}
