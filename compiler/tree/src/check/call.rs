//! Calls.

use super::implicit::Purpose;
use crate::prelude::*;

impl Checker<'_, '_> {
    /// What is about to be called: a named function as itself, anything else as a value.
    pub fn callee(&mut self, operand: ExprId) -> ExprId {
        let (ExprKind::Global(symbol, _), Class::Function) =
            (self.unit[operand].kind, self.class(operand))
        else {
            return self.value(operand);
        };
        self.body.calls_setjmp |= self.symbols[symbol].attributes.returns_twice;
        if self.open_coded_name(operand).is_some() {
            self.references.pop_if(|last| last.symbol == symbol);
        } else if let Some(last) = self.references.last_mut().filter(|last| last.symbol == symbol) {
            last.is_call = true;
        }
        operand
    }

    /// The name of the library function that `callee` is, if a built-in function does its work.
    fn open_coded_name(&self, callee: ExprId) -> Option<Name> {
        let Decl { name, flags, .. } = self.unit[self.unit.named(callee)?];
        name.filter(|_| flags.has(DeclFlags::FOLDABLE) && !flags.has(DeclFlags::DEFINED))
    }

    pub fn call(&mut self, callee: ExprId, arguments: &mut [ExprId], span: Span) -> ExprId {
        let decl = self.unit.named(callee);
        let name = match self.unit[callee].kind {
            ExprKind::Member(_, field) => self.unit[field].name,
            _ => decl.and_then(|decl| self.unit[decl].name),
        };
        let Some(signature) = self.unit.types.signature(self.ty(callee)) else {
            return self.not_callable(callee, name);
        };
        if let [argument] = *arguments {
            self.lint(|lints| lints.warn_of_absolute_value(callee, argument));
        }
        if let Some(name) = self.open_coded_name(callee) {
            return self.open_coded_call(name, arguments, span);
        } else if !self.pass_arguments(signature, name, arguments, span) {
            if let Some(decl) = decl {
                self.note(self.unit[decl].span, "declared here");
            }
            return self.error_expr(span);
        } else if self.unit.types.size(signature.result).is_none() {
            return invalid!(
                self,
                span,
                "invalid use of undefined type {}",
                self.quote(signature.result)
            );
        }
        self.lint(|lints| lints.warn_of_call(callee, signature, arguments, span));
        self.warn_of_vector_abi(decl.and_then(|it| self.unit.symbol(it)), signature, span);
        if let Some(value) = self.folded_call(callee, arguments, signature.result, span) {
            return value;
        } else if let Some(narrowed) = self.narrowed_rounding(callee, arguments, span) {
            return narrowed;
        }
        let arguments = self.unit.expr_lists.add(arguments);
        let call = self.node(ExprKind::Call(callee, arguments), signature.result, span);
        self.body.has_suspect_call |= self.lint_always(|lints| lints.is_suspect(callee, call));
        call
    }

    #[cold]
    fn not_callable(&mut self, callee: ExprId, name: Option<Name>) -> ExprId {
        if self.is_error(callee) {
            return callee;
        }
        let name = name.map_or(String::new(), |name| format!(" '{}'", self.name(name)));
        invalid!(
            self,
            self.span(callee),
            "called object{name} is not a function or function pointer"
        )
    }

    /// Converts the arguments in place. Gives whether there is a right number of them.
    pub fn pass_arguments(
        &mut self,
        signature: Signature,
        name: Option<Name>,
        arguments: &mut [ExprId],
        span: Span,
    ) -> bool {
        let wanted = signature.parameters.len();
        let takes_more = signature.is_variadic || !signature.has_prototype;
        if !self.check_argument_count(
            name,
            arguments.len(),
            wanted..=if takes_more { usize::MAX } else { wanted },
            span,
        ) {
            return false;
        }
        for (index, argument) in arguments.iter_mut().enumerate() {
            let span = self.span(*argument);
            *argument = match self.unit.types[signature.parameters].get(index).copied() {
                _ if self.class(*argument) == Class::Void => {
                    invalid!(self, span, "invalid use of void expression")
                }
                Some(ty) if !self.unit.types.is_complete(ty) => {
                    invalid!(self, span, "type of formal parameter {} is incomplete", index + 1)
                }
                Some(ty) => {
                    self.convert_for(Purpose::Argument(index + 1, name), *argument, ty, span)
                }
                None => {
                    let value = self.promoted(*argument);
                    self.convert(value, self.unit.types.promoted_argument(self.ty(value)))
                }
            };
        }
        true
    }

    #[inline]
    pub fn check_argument_count(
        &mut self,
        function: Option<Name>,
        count: usize,
        allowed: std::ops::RangeInclusive<usize>,
        span: Span,
    ) -> bool {
        if !allowed.contains(&count) {
            let amount = if count < *allowed.start() { "few" } else { "many" };
            let name = function.map_or(String::new(), |name| format!(" '{}'", self.name(name)));
            error!(self, span, "too {amount} arguments to function{name}");
        }
        allowed.contains(&count)
    }
}
