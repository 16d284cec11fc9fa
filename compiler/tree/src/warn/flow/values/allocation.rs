//! Memory that is allocated in a wrong amount, or released in a wrong way.

use super::Walker;
use super::facts::{Basis, Key, Object, Pointer, Value};
use super::library::Call;
use crate::check::hints::{Promise, Subject};
use crate::prelude::*;

/// `PTRDIFF_MAX`
pub(super) const LARGEST_OBJECT: u64 = i64::MAX as u64;

fn is_standard_allocator(name: &str) -> bool {
    matches!(name, "malloc" | "calloc" | "realloc" | "aligned_alloc" | "strdup" | "strndup")
}

impl Walker<'_, '_, '_, '_> {
    fn limit(&self, warning: Warning, span: Span) -> Option<u64> {
        self.lints.wants(warning).then(|| self.lints.pp.diagnostics.setting(warning, span).limit)?
    }

    /// The names of the functions that may release what `callee` gives.
    fn deallocators(&self, callee: ExprId) -> impl Iterator<Item = &str> {
        let promises = self
            .unit
            .named(callee)
            .into_iter()
            .flat_map(|it| self.lints.hints.promises(Subject::Decl(it)));
        promises.filter_map(|promise| match promise {
            Promise::Deallocator(name) => {
                Some(self.lints.name(name).trim_start_matches("__builtin_"))
            }
            _ => None,
        })
    }

    /// The result of a call, if that allocates.
    pub(super) fn allocation(&self, call: &Call) -> Option<Value> {
        let (lints, name) = (self.lints, call.name);
        let factors = match name {
            "malloc" => Some((0, None)),
            "calloc" => Some((0, Some(1))),
            "realloc" | "aligned_alloc" => Some((1, None)),
            _ => lints.call_attributes(call.callee).allocated_size,
        };
        if factors.is_none()
            && !is_standard_allocator(name)
            && self.deallocators(call.callee).next().is_none()
        {
            return None;
        }
        let factor = |index: u8| self.number(call, index.into());
        let size =
            factors.and_then(|(a, b)| Some(factor(a)?.saturating_mul(b.map_or(Some(1), factor)?)));
        let limit = self.limit(Warning::AllocSizeLargerThan, call.span).unwrap_or(LARGEST_OBJECT);
        match size {
            Some(0) => lint!(lints, AllocZero, call.span, "allocation of zero bytes"),
            Some(size) if limit < u64::MAX && !(0..=limit.into()).contains(&size) => {
                lint!(
                    lints,
                    AllocSizeLargerThan,
                    call.span,
                    "allocation of {size} bytes exceeds maximum object size {limit}"
                )
            }
            _ => {}
        }
        Some(Value::Pointer(Pointer::to(
            Object::Heap(call.expr),
            size.and_then(|it| it.try_into().ok()),
        )))
    }

    /// Checks a call that may release its first argument.
    pub(super) fn release(&mut self, call: &Call) {
        let (lints, name, Some(pointer)) = (self.lints, call.name, call.pointer(0)) else { return };
        let is_standard = matches!(name, "free" | "realloc");
        match (pointer.object, pointer.offset) {
            _ if !self.is_sure(pointer.basis) => {}
            (object @ (Object::Variable(_) | Object::Literal(_) | Object::Stack(_)), _)
                if is_standard =>
            {
                let object = if let Object::Stack(_) = object {
                    "from 'alloca'".into()
                } else {
                    self.describe(object)
                };
                lint!(
                    lints,
                    FreeNonheapObject,
                    call.span,
                    "'{name}' called on unallocated object {object}"
                );
            }
            (Object::Heap(origin), offset)
                if let ExprKind::Call(allocator, _) = self.unit[origin].kind =>
            {
                let source = self.unit.named(allocator).map_or_else(
                    || lints.library_name(allocator).unwrap_or(""),
                    |it| lints.decl_name(it),
                );
                let mut partners = self.deallocators(allocator).peekable();
                // `realloc` and `free` stand for each other.
                let is_partner =
                    |it: &str| it == name || is_standard && matches!(it, "free" | "realloc");
                // A function that gives a pointer back may resize what others have allocated.
                let is_custom = !is_standard
                    && lints.hints.is_deallocator(call.callee_name)
                    && lints.class(call.expr) != Class::Pointer;
                let is_mismatch = match is_standard_allocator(source) {
                    true => is_custom,
                    false => {
                        partners.peek().is_some()
                            && (is_standard || is_custom)
                            && !partners.any(is_partner)
                    }
                };
                if is_mismatch {
                    lint!(
                        lints,
                        MismatchedDealloc,
                        call.span,
                        "'{name}' called on pointer returned from a mismatched allocation function"
                    );
                    lints.annotate(self.unit[origin].span, format!("returned from '{source}'"));
                } else if let Some(offset) =
                    offset.filter(|&it| it != 0 && is_standard && is_standard_allocator(source))
                {
                    lint!(
                        lints,
                        FreeNonheapObject,
                        call.span,
                        "'{name}' called on pointer with nonzero offset {offset}"
                    );
                }
            }
            _ => {}
        }
        if name == "free"
            && matches!(pointer.object, Object::Heap(_) | Object::Argument(_) | Object::Opaque(_))
            && pointer.offset == Some(0)
        {
            self.facts.set(
                Key::Object(pointer.object),
                Value::Freed(call.expr, self.branches),
                false,
            );
        }
    }

    pub(super) fn alloca(&mut self, expr: ExprId, size: ExprId) -> Value {
        let (value, span) = (self.value(size), self.unit[expr].span);
        self.check_stack_request(
            Warning::AllocaLargerThan,
            "'alloca'",
            (value, self.unit.named(self.unit.without_conversions(size))),
            span,
        );
        let size = match value {
            Value::Number(size, basis) if self.is_sure(basis) => size.try_into().ok(),
            _ => None,
        };
        Value::Pointer(Pointer::to(Object::Stack(expr), size))
    }

    pub(super) fn check_variable_length(&mut self, decl: DeclId) {
        let Decl { ty, span, kind: DeclKind::Local(_), .. } = self.unit[decl] else { return };
        if let (
            Some(Size::Variable(size)),
            TypeKind::Array { length: Length::Variable(length), .. },
        ) = (self.unit.types.size(ty), self.unit.types.kind(ty))
        {
            let value = match self.facts.get(Key::Variable(length)) {
                Some(Value::Outside) => Value::Outside,
                _ => self.facts.get(Key::Variable(size)).unwrap_or(Value::Unknown),
            };
            let source = self.lengths.get(&length).copied();
            self.check_stack_request(
                Warning::VlaLargerThan,
                "variable-length array",
                (value, source),
                span,
            );
        }
    }

    /// The size is a value, which may come straight from a variable.
    fn check_stack_request(
        &self,
        warning: Warning,
        what: &str,
        size: (Value, Option<DeclId>),
        span: Span,
    ) {
        let Some(limit) = self.limit(warning, span).filter(|&it| it < LARGEST_OBJECT) else {
            return;
        };
        let is_unbounded = |decl: DeclId| {
            let range = self.lints.range_of_type(self.unit[decl].ty, None);
            !self.tested.contains(&decl) && range.is_some_and(|it| it.high > limit.into())
        };
        match size {
            (Value::Number(size, basis), _) if size > limit.into() && self.is_sure(basis) => {
                self.lints.warn(
                    warning,
                    span,
                    format!("argument to {what} is too large: {size} bytes, of {limit} allowed"),
                )
            }
            (Value::Outside, Some(decl)) if is_unbounded(decl) && self.is_sure(Basis::PLAIN) => {
                self.lints.warn(warning, span, format!("unbounded use of {what}"))
            }
            _ => {}
        }
    }
}
