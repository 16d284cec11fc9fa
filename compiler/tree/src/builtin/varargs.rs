//! Variable arguments.

use super::invocation::Invocation;
use crate::prelude::*;

impl Checker<'_, '_> {
    pub fn is_va_list(&self, value: ExprId) -> bool {
        let types = &self.unit.types;
        types
            .pointee(self.ty(value))
            .is_some_and(|it| types.compatible_unqualified(it, self.va_list_tag))
    }

    /// The address of the value, if it is a `__builtin_ms_va_list`.
    pub fn microsoft_list(&mut self, value: ExprId) -> Option<ExprId> {
        let pointee = self.unit.types.pointee(self.ty(value))?;
        let is_list = self.unit.types.compatible(pointee, self.char_type) && self.is_lvalue(value);
        is_list.then(|| self.address_of(value, self.span(value)))
    }

    pub(super) fn microsoft_va_start(&mut self, call: &Invocation) -> ExprId {
        match self.microsoft_list(call.arguments[0]) {
            Some(list) => self.start_list(list, true, call),
            None => self.bad_argument(call, 0, "a '__builtin_ms_va_list'"),
        }
    }

    pub(super) fn microsoft_va_copy(&mut self, call: &Invocation) -> ExprId {
        let copy = self.assignment(call.arguments[0], call.arguments[1], call.span);
        self.convert(copy, Type::VOID)
    }

    fn is_in_variadic_function(&self) -> bool {
        self.body.signature.is_some_and(|signature| signature.is_variadic)
    }

    pub(super) fn va_start(&mut self, call: &Invocation) -> ExprId {
        match self.class(call.arguments[0]) {
            Class::Pointer => self.start_list(call.arguments[0], false, call),
            _ => self.bad_argument(call, 0, "a 'va_list'"),
        }
    }

    fn start_list(&mut self, list: ExprId, is_microsoft: bool, call: &Invocation) -> ExprId {
        if !self.is_in_variadic_function() {
            return invalid!(self, call.span, "'va_start' used in function with fixed arguments");
        } else if self.body.signature.is_some_and(|it| it.attributes.is_microsoft != is_microsoft) {
            let name = self.name(call.name);
            return invalid!(
                self,
                call.span,
                "'{name}' used in a function of the other calling convention"
            );
        }
        let last = call.arguments[1];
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

    /// `__builtin_va_arg_pack` or its length, which mean something only once they are inlined.
    pub(super) fn argument_pack(&mut self, builtin: Builtin, call: &Invocation) -> ExprId {
        if !self.is_in_variadic_function() {
            return invalid!(self, call.span, "invalid use of '{} ()'", self.name(call.name));
        }
        self.builtin(builtin, &[], Type::INT, call.span)
    }
}
