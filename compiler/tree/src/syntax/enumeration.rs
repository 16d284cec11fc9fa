//! Enum specifiers.

use super::attribute::Attributes;
use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn enum_specifier(&mut self) -> Parsed<Type> {
        let mut attributes = Attributes::default();
        let (tag, span) = self.tag(&mut attributes)?;
        let fixed = self.fixed_underlying_type()?;
        let mut ty =
            self.checker.tagged_type("enum", tag, span, self.at(T::LeftBrace) || fixed.is_some());
        let TypeKind::Enum(mut id) = self.checker.unit.types.kind(ty) else { return Ok(ty) };
        if self.at(T::LeftBrace) && !self.checker.unit.types[id].enumerators.is_empty() {
            error!(self.checker, span, "redeclaration of {}", self.checker.quote(ty));
            self.checker.note(self.checker.unit.types[id].span, "originally defined here");
            (id, ty) = (
                self.checker.unit.types.enums.next_idx(),
                self.checker.unit.types.new_enum(tag, span),
            );
        }
        if let Some(kind) = fixed {
            if self.checker.unit.types[id].is_complete
                && self.checker.unit.types[id].underlying != kind
            {
                error!(
                    self.checker,
                    span, "'enum' underlying type incompatible with previous declaration"
                );
            }
            let it = &mut self.checker.unit.types.enums[id];
            (it.underlying, it.is_complete) = (kind, true);
        }
        if self.eat(T::LeftBrace) {
            self.checker.unit.types.enums[id].span = span;
            let decls = self
                .enumerators(id, ty)
                .inspect_err(|_| self.skip_past(T::LeftBrace, T::RightBrace))?;
            if self.checker.is_thorough() {
                self.checker.hints.enums.extend(decls.iter().map(|&decl| (decl, ty)));
            }
            self.attributes(&mut attributes)?;
            if !self.checker.unit.types[id].is_complete {
                self.checker.choose_underlying_type(id, ty, &decls, &attributes);
            }
        } else if !self.checker.unit.types[id].is_complete {
            self.checker.pedantic(span, "ISO C forbids forward references to 'enum' types");
        }
        Ok(ty)
    }

    /// C23's `: type`. A colon before anything else belongs to a bit-field or to `_Generic`.
    fn fixed_underlying_type(&mut self) -> Parsed<Option<IntKind>> {
        let next = if self.at(T::Colon) { self.peek().identifier() } else { None };
        let meanings = next.map(|name| *self.checker.scopes.meet(name));
        if !meanings.is_some_and(|it| it.is_typedef || it.keyword.begins_type_name()) {
            return Ok(None);
        }
        self.advance();
        let specifiers = self.specifiers(Attributes::default())?;
        match self.checker.unit.types.kind(specifiers.ty) {
            TypeKind::Int(kind) => return Ok(Some(kind)),
            TypeKind::Error => {}
            _ => error!(self.checker, specifiers.span, "invalid 'enum' underlying type"),
        }
        Ok(Some(IntKind::Int))
    }

    fn enumerators(&mut self, id: EnumId, ty: Type) -> Parsed<Vec<DeclId>> {
        if self.at(T::RightBrace) {
            error!(self.checker, self.cursor.span(), "empty enum is invalid");
        }
        let fixed = self.checker.unit.types[id]
            .is_complete
            .then_some(self.checker.unit.types[id].underlying);
        let mut decls = Vec::new();
        let (mut next, mut kind) = (0, fixed.unwrap_or(IntKind::Int));
        while !self.eat(T::RightBrace) {
            let (name, span) = self.identifier()?;
            let mut attributes = Attributes::default();
            self.attributes(&mut attributes)?;
            if self.eat(T::Equal) {
                (next, kind) = self.enumerator_value(name, span, fixed)?;
            } else if kind.wrap(next) != next {
                error!(self.checker, span, "overflow in enumeration values");
            }
            let value = self.checker.unit.wide_ints.push(next);
            let decl = self.checker.new_decl(
                Some(name),
                span,
                fixed.map_or(Type::int(kind), |_| ty),
                DeclKind::Enumerator(value),
            );
            self.checker.bind_unlinked(name, decl);
            self.checker.record_remarks(decl, &attributes);
            self.checker.unit.types.enums[id].enumerators.push((name, next));
            decls.push(decl);
            next = next.wrapping_add(1);
            if self.at(T::RightBrace) {
                continue;
            } else if !self.eat(T::Comma) {
                return Err(self.expected("',' or '}'"));
            } else if self.at(T::RightBrace) {
                self.checker.pedantic_before(
                    Standard::C99,
                    self.cursor.previous(),
                    "comma at end of enumerator list",
                );
            }
        }
        Ok(decls)
    }

    /// The value, and the type that the enumerator has until the list ends.
    fn enumerator_value(
        &mut self,
        name: Name,
        span: Span,
        fixed: Option<IntKind>,
    ) -> Parsed<(i128, IntKind)> {
        let expr = self.conditional_expression()?;
        let expr = self.checker.value(expr);
        let value = self.checker.fold_integer(expr).unwrap_or_else(|| {
            if !self.checker.is_error(expr) {
                error!(
                    self.checker,
                    span,
                    "enumerator value for '{}' is not an integer constant",
                    self.checker.name(name)
                );
            }
            0
        });
        let kind = fixed.unwrap_or(IntKind::Int);
        if kind.wrap(value) == value {
            return Ok((value, kind));
        }
        match fixed {
            Some(_) => {
                error!(self.checker, span, "enumerator value outside the range of underlying type")
            }
            None => self.checker.pedantic_before(
                Standard::C23,
                span,
                "ISO C restricts enumerator values to range of 'int'",
            ),
        }
        Ok((value, self.checker.unit.types.int_kind(self.checker.ty(expr)).unwrap_or(kind)))
    }
}
