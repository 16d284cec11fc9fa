//! Array types, and the hidden locals that hold variable sizes.
//!
//! `int a[n][m];` becomes
//!
//! ```text
//! length1 = m; size1 = length1 * 4; length2 = n; size2 = length2 * size1; declare a;
//! ```

use super::declarator::{Brackets, Declarator, DeclaratorContext};
use crate::prelude::*;
use gimlet_base::options::Sanitizers;

/// The size of the largest object.
pub(crate) const MAX_SIZE: u128 = i64::MAX as u128;

impl Checker<'_, '_> {
    /// An array of what the declarator has come to so far.
    pub fn array_type(&mut self, declarator: &Declarator, brackets: Brackets) -> Type {
        let &Declarator { ty: element, name, span, .. } = declarator;
        let Some(element_size) = self.element_size(element, name, span) else { return Type::ERROR };
        let length = match brackets.length {
            Some(length) => self.array_length(length, declarator),
            None if brackets.is_star => Some(Length::Variable(self.temporary(Type::SIZE, span))),
            None => Some(Length::Unknown),
        };
        let Some(length) = length else { return Type::ERROR };
        let count = match (length, element_size) {
            (Length::Fixed(length), Size::Fixed(size))
                if u128::from(length) * u128::from(size) > MAX_SIZE =>
            {
                error!(self, span, "size of {} is too large", self.array_named(name));
                return Type::ERROR;
            }
            (Length::Unknown, _) | (Length::Fixed(_), Size::Fixed(_)) => {
                return self.unit.types.array_of(element, length);
            }
            (Length::Fixed(length), _) => Size::Fixed(length),
            (Length::Variable(local), _) => Size::Variable(local),
        };
        let (count, element_size) =
            (self.size_expr(count, span), self.size_expr(element_size, span));
        let size = self.arithmetic(BinaryOp::Multiply, count, element_size);
        let size = self.size_local(size);
        self.unit.types.variable_array_of(element, length, size)
    }

    fn element_size(&mut self, element: Type, name: Option<Name>, span: Span) -> Option<Size> {
        match (self.class_of(element), self.unit.types.size(element)) {
            (Class::Error, _) => {}
            (class @ (Class::Void | Class::Function), _) => {
                let name =
                    name.map_or("type name".to_owned(), |name| format!("'{}'", self.name(name)));
                let what = if class == Class::Void { "voids" } else { "functions" };
                error!(self, span, "declaration of {name} as array of {what}");
            }
            (_, None) => {
                error!(self, span, "array type has incomplete element type {}", self.quote(element))
            }
            (_, Some(Size::Fixed(size)))
                if !size.is_multiple_of(self.unit.types.align(element)) =>
            {
                error!(self, span, "alignment of array elements is greater than element size");
            }
            (_, size) => return size,
        }
        None
    }

    fn array_length(&mut self, length: ExprId, declarator: &Declarator) -> Option<Length> {
        let &Declarator { context, name, span, .. } = declarator;
        let length = self.value(length);
        match self.class(length) {
            Class::Integer => {}
            Class::Error => return None,
            _ => {
                error!(self, span, "size of {} has non-integer type", self.array_named(name));
                return None;
            }
        }
        let folded = match self.body.function {
            Some(_) if !self.sanitizes(Sanitizers::ANY_UNDEFINED) => self.unit.int_value(length),
            _ => self.fold_integer(length),
        };
        match folded {
            None => {
                self.warn_of_variable_length(name, span);
                let length = self.convert(length, Type::SIZE);
                let holder = self.size_local(length);
                if let crate::DeclKind::Local(local) = &mut self.unit.decls[holder].kind {
                    local.is_length = true;
                    local.must_be_positive = context == DeclaratorContext::Declaration;
                }
                return Some(Length::Variable(holder));
            }
            Some(value) if value < 0 && self.unit.types.is_signed(self.ty(length)) => {
                error!(self, span, "size of {} is negative", self.array_named(name));
            }
            Some(value) if value as u128 > MAX_SIZE => {
                error!(self, span, "size of {} is too large", self.array_named(name))
            }
            Some(value) => {
                if value == 0 {
                    self.pedantic(span, "ISO C forbids zero-size array");
                }
                return Some(Length::Fixed(value as u64));
            }
        }
        None
    }

    fn warn_of_variable_length(&mut self, name: Option<Name>, span: Span) {
        if self.wants(Warning::Vla) {
            let message = format!(
                "ISO C90 forbids variable length {}",
                self.array_named(name).replace("unnamed ", "")
            );
            self.warn_of_c99(Warning::Vla, span, &message);
        }
    }

    fn array_named(&self, name: Option<Name>) -> String {
        name.map_or("unnamed array".to_owned(), |name| format!("array '{}'", self.name(name)))
    }

    pub fn size_expr(&mut self, size: Size, span: Span) -> ExprId {
        match size {
            Size::Fixed(size) => self.int(size.into(), Type::SIZE, span),
            Size::Variable(local) => self.local(local, span),
        }
    }

    /// A hidden local that gets `value` where the current declaration or type name is evaluated.
    pub fn size_local(&mut self, value: ExprId) -> DeclId {
        let (local, assignment) = self.save(value);
        self.pending_sizes.push(assignment);
        self.size_locals.push(local);
        local
    }

    /// Computes the sizes that have been pending since `mark`, as statements.
    #[inline]
    pub fn emit_sizes(&mut self, mark: usize) {
        if self.pending_sizes.len() > mark {
            for size in self.pending_sizes.split_off(mark) {
                self.emit(StmtKind::Expr(size), self.span(size));
            }
        }
    }

    /// Computes the sizes that have been pending since `mark`, then `value`.
    #[inline]
    pub fn after_sizes(&mut self, mark: usize, mut value: ExprId) -> ExprId {
        while self.pending_sizes.len() > mark
            && let Some(size) = self.pending_sizes.pop()
        {
            value = self.then(size, value);
        }
        value
    }

    /// The size of the operand of `sizeof` or `_Alignof`, which must have one.
    pub fn require_size(&mut self, operator: &str, ty: Type, span: Span) -> Option<Size> {
        let size = self.unit.types.size(ty);
        match self.class_of(ty) {
            Class::Error => return None,
            Class::Void if self.extensions == 0 => pedwarn!(
                self,
                PointerArith,
                span,
                "invalid application of '{operator}' to a void type"
            ),
            Class::Function if self.extensions == 0 => {
                pedwarn!(
                    self,
                    PointerArith,
                    span,
                    "invalid application of '{operator}' to a function type"
                );
            }
            _ if size.is_none() => error!(
                self,
                span,
                "invalid application of '{operator}' to incomplete type {}",
                self.quote(ty)
            ),
            _ => {}
        }
        size
    }
}
