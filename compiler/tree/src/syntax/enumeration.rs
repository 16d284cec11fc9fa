//! Enum specifiers.

use super::attribute::{Attributes, Marks};
use crate::prelude::*;

impl Parser<'_, '_> {
    pub fn enum_specifier(&mut self) -> Parsed<Type> {
        let mut attributes = Attributes::default();
        let (tag, span) = self.tag(&mut attributes)?;
        let fixed = self.fixed_underlying_type()?;
        let mut ty = self.tagged_type("enum", tag, span, self.at(T::LeftBrace) || fixed.is_some());
        let TypeKind::Enum(mut id) = self.unit.types.kind(ty) else { return Ok(ty) };
        if self.at(T::LeftBrace) && !self.unit.types[id].enumerators.is_empty() {
            error!(self, span, "redeclaration of {}", self.quote(ty));
            self.note(self.unit.types[id].span, "originally defined here");
            (id, ty) = (self.unit.types.enums.next_idx(), self.unit.types.new_enum(tag, span));
        }
        if let Some(kind) = fixed {
            if self.unit.types[id].is_complete && self.unit.types[id].underlying != kind {
                error!(self, span, "'enum' underlying type incompatible with previous declaration");
            }
            let it = &mut self.unit.types.enums[id];
            (it.underlying, it.is_complete) = (kind, true);
        }
        if self.eat(T::LeftBrace) {
            self.unit.types.enums[id].span = span;
            let decls = self
                .enumerators(id, ty)
                .inspect_err(|_| self.skip_past(T::LeftBrace, T::RightBrace))?;
            self.attributes(&mut attributes)?;
            if !self.unit.types[id].is_complete {
                self.choose_underlying_type(id, ty, &decls, &attributes);
            }
        } else if !self.unit.types[id].is_complete {
            self.pedantic(span, "ISO C forbids forward references to 'enum' types");
        }
        Ok(ty)
    }

    /// C23's `: type`. A colon before anything else belongs to a bit-field or to `_Generic`.
    fn fixed_underlying_type(&mut self) -> Parsed<Option<IntKind>> {
        let next = if self.at(T::Colon) { self.peek().identifier() } else { None };
        let meanings = next.map(|name| *self.scopes.meet(name));
        if !meanings.is_some_and(|it| it.is_typedef || it.keyword.begins_type_name()) {
            return Ok(None);
        }
        self.advance();
        let specifiers = self.specifiers(Attributes::default())?;
        match self.unit.types.kind(specifiers.ty) {
            TypeKind::Int(kind) => return Ok(Some(kind)),
            TypeKind::Error => {}
            _ => error!(self, specifiers.span, "invalid 'enum' underlying type"),
        }
        Ok(Some(IntKind::Int))
    }

    fn enumerators(&mut self, id: EnumId, ty: Type) -> Parsed<Vec<DeclId>> {
        if self.at(T::RightBrace) {
            error!(self, self.token.span, "empty enum is invalid");
        }
        let fixed = self.unit.types[id].is_complete.then_some(self.unit.types[id].underlying);
        let mut decls = Vec::new();
        let (mut next, mut kind) = (0, fixed.unwrap_or(IntKind::Int));
        while !self.eat(T::RightBrace) {
            let (name, span) = self.identifier()?;
            let mut attributes = Attributes::default();
            self.attributes(&mut attributes)?;
            if self.eat(T::Equal) {
                (next, kind) = self.enumerator_value(name, span, fixed)?;
            } else if kind.wrap(next) != next {
                error!(self, span, "overflow in enumeration values");
            }
            let value = self.unit.wide_ints.push(next);
            let decl = self.new_decl(
                Some(name),
                span,
                fixed.map_or(Type::int(kind), |_| ty),
                DeclKind::Enumerator(value),
            );
            self.bind_unlinked(name, decl);
            self.record_remarks(decl, &attributes);
            self.unit.types.enums[id].enumerators.push((name, next));
            decls.push(decl);
            next = next.wrapping_add(1);
            if self.at(T::RightBrace) {
                continue;
            } else if !self.eat(T::Comma) {
                return Err(self.expected("',' or '}'"));
            } else if self.at(T::RightBrace) {
                self.pedantic_before(
                    Standard::C99,
                    self.previous,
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
        let expr = self.value(expr);
        let value = self.fold_integer(expr).unwrap_or_else(|| {
            if !self.is_error(expr) {
                error!(
                    self,
                    span,
                    "enumerator value for '{}' is not an integer constant",
                    self.name(name)
                );
            }
            0
        });
        let kind = fixed.unwrap_or(IntKind::Int);
        if kind.wrap(value) == value {
            return Ok((value, kind));
        }
        match fixed {
            Some(_) => error!(self, span, "enumerator value outside the range of underlying type"),
            None => self.pedantic_before(
                Standard::C23,
                span,
                "ISO C restricts enumerator values to range of 'int'",
            ),
        }
        Ok((value, self.unit.types.int_kind(self.ty(expr)).unwrap_or(kind)))
    }

    /// The first of `int` and the wider types that holds every value, unsigned if none is negative.
    fn choose_underlying_type(
        &mut self,
        id: EnumId,
        ty: Type,
        decls: &[DeclId],
        attributes: &Attributes,
    ) {
        let span = self.unit.types[id].span;
        let smallest = match attributes.mode.map(|mode| self.with_mode(Type::INT, mode, span)) {
            Some(ty) => self.unit.types.fixed_size(ty).unwrap_or(4),
            None if attributes.marks.has(Marks::PACKED) || self.pp.options.short_enums => 1,
            None => 4,
        };
        let it = &mut self.unit.types.enums[id];
        let values = || it.enumerators.iter().map(|&(_, value)| value);
        let is_signed = values().any(|value| value < 0);
        let mut kinds = (smallest..=16).filter_map(|size| IntKind::of_size(size, is_signed));
        let fitting = kinds.find(|kind| values().all(|value| kind.wrap(value) == value));
        (it.underlying, it.is_complete) = (fitting.unwrap_or(IntKind::Int128), true);
        if attributes.mode.is_some() && it.underlying.size() > smallest {
            error!(self, span, "specified mode too small for enumerated values");
        }
        for &decl in decls {
            if self.unit[decl].ty != Type::INT {
                self.unit.decls[decl].ty = ty;
            }
        }
    }
}
