//! Declarators and type names.
//!
//! A declarator is read into a list of derivations, the one nearest to the name first, and the list is then
//! applied backwards to the base type: `*a[3]` is "array of 3, pointer".

use std::ops::Range;

use super::attribute::{Attributes, Marks};
use crate::check::declarator::{Brackets, Declarator, DeclaratorContext, Derivation, Parameters};
use crate::check::specifiers::{Specifiers, Storage};
use crate::prelude::*;

impl Parser<'_, '_> {
    /// Attributes within the declarator are added to those of the declaration.
    pub fn declarator(
        &mut self,
        base: Type,
        place: DeclaratorContext,
        attributes: &mut Attributes,
    ) -> Parsed<Declarator> {
        let first = self.checker.declarators.derivations.len();
        let span = self.cursor.span();
        let mut it = Declarator {
            context: place,
            name: None,
            span,
            ty: base,
            parameters: None,
            pointer_qualifiers: Qualifiers::NONE,
            is_microsoft: false,
            bound: None,
        };
        self.derivations(place, &mut it, attributes)?;
        while self.checker.declarators.derivations.len() > first
            && let Some(derivation) = self.checker.declarators.derivations.pop()
        {
            let is_outermost = self.checker.declarators.derivations.len() == first;
            self.checker.derive(
                &mut it,
                derivation,
                is_outermost && place == DeclaratorContext::Parameter,
            );
        }
        attributes.call.is_microsoft |= it.is_microsoft;
        Ok(it)
    }

    fn derivations(
        &mut self,
        place: DeclaratorContext,
        it: &mut Declarator,
        attributes: &mut Attributes,
    ) -> Parsed<()> {
        if self.eat(T::Star) {
            let (qualifiers, convention) =
                self.with_convention(attributes, Self::pointer_qualifiers)?;
            self.nested(|parser| parser.derivations(place, it, attributes))?;
            self.checker.declarators.derivations.extend(convention);
            self.checker.declarators.derivations.push(Derivation::Pointer(qualifiers));
            return Ok(());
        }
        let may_be_abstract =
            matches!(place, DeclaratorContext::Parameter | DeclaratorContext::TypeName);
        if let Some(name) =
            self.cursor.identifier().filter(|_| place != DeclaratorContext::TypeName)
        {
            (it.name, it.span) = (Some(name), self.advance());
        } else if self.eat(T::LeftParen) {
            let ((), convention) = self.with_convention(attributes, Self::attributes)?;
            if may_be_abstract
                && (self.at(T::RightParen) || self.at(T::Ellipsis) || self.at_specifiers())
            {
                self.function_suffix()?;
            } else {
                self.nested(|parser| parser.derivations(place, it, attributes))?;
                self.expect(T::RightParen)?;
                self.checker.declarators.derivations.extend(convention);
            }
        } else if !may_be_abstract {
            return Err(self.expected("identifier or '('"));
        }
        loop {
            if self.eat(T::LeftParen) {
                self.function_suffix()?;
            } else if self.at_standard_attributes() {
                self.attributes(attributes)?;
            } else if self.eat(T::LeftBracket) {
                self.array_suffix()?;
            } else {
                return Ok(());
            }
        }
    }

    /// Runs `read`, and takes any `ms_abi` that it meets out of the attributes.
    #[inline]
    fn with_convention<R>(
        &mut self,
        attributes: &mut Attributes,
        read: impl FnOnce(&mut Self, &mut Attributes) -> Parsed<R>,
    ) -> Parsed<(R, Option<Derivation>)> {
        let outer = std::mem::take(&mut attributes.call.is_microsoft);
        let result = read(self, attributes)?;
        let is_here = std::mem::replace(&mut attributes.call.is_microsoft, outer);
        Ok((result, is_here.then_some(Derivation::MicrosoftCalls)))
    }

    fn pointer_qualifiers(&mut self, attributes: &mut Attributes) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::NONE;
        loop {
            self.attributes(attributes)?;
            if !self.cursor.keyword().is_qualifier() {
                return Ok(qualifiers);
            }
            qualifiers |= self.qualifier();
        }
    }

    fn array_suffix(&mut self) -> Parsed<()> {
        self.descend(NESTING_COST)?;
        let ignored = &mut Attributes::default();
        let mut qualifiers = self.pointer_qualifiers(ignored)?;
        let is_static = self.eat_keyword(Keyword::Static);
        qualifiers |= self.pointer_qualifiers(ignored)?;
        let is_star = !is_static && self.at(T::Star) && self.peek().kind == T::RightBracket;
        if is_star {
            let span = self.advance();
            self.checker.declarators.has_star = true;
            if self.checker.declarators.open_lists == 0 {
                error!(
                    self.checker,
                    span, "'[*]' not allowed in other than function prototype scope"
                );
            }
        }
        let length = if self.at(T::RightBracket) && !is_static {
            None
        } else {
            Some(self.assignment_expression()?)
        };
        self.expect(T::RightBracket)?;
        self.checker.declarators.derivations.push(Derivation::Array(Brackets {
            length,
            is_star,
            is_static,
            qualifiers,
        }));
        Ok(())
    }

    /// Parses a parameter list after its `(`.
    fn function_suffix(&mut self) -> Parsed<()> {
        let (start, pending) = (self.cursor.previous(), self.checker.pending_sizes.len());
        let outer_star = std::mem::take(&mut self.checker.declarators.has_star);
        let mut decls = SmallVec::new();
        self.checker.scopes.open();
        self.checker.declarators.open_lists += 1;
        let outcome = self.nested(|parser| parser.parameter_list(&mut decls));
        self.checker.declarators.open_lists -= 1;
        let (has_prototype, is_variadic) = outcome?;
        // A definition is judged later, as it may follow a prototype.
        if !has_prototype && decls.is_empty() && !self.at(T::LeftBrace) {
            let close = self.cursor.previous();
            self.checker.lint(|lints| lints.warn_of_empty_parameters(start, close));
        }
        let saved = &mut self.checker.declarators;
        let parameters = Parameters {
            decls: append(&mut saved.parameters, decls),
            bindings: append(&mut saved.bindings, self.checker.scopes.innermost()),
            sizes: append(&mut saved.sizes, self.checker.pending_sizes.drain(pending..)),
            is_variadic,
            has_prototype,
            has_star: std::mem::replace(&mut saved.has_star, outer_star),
        };
        saved.derivations.push(Derivation::Function(parameters));
        self.checker.scopes.close();
        Ok(())
    }

    /// Gives whether the list is a prototype, and whether it is variadic.
    fn parameter_list(&mut self, decls: &mut SmallVec<[DeclId; 12]>) -> Parsed<(bool, bool)> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        if self.eat(T::RightParen) {
            return Ok((self.checker.standard() >= Standard::C23, false));
        }
        if self.cursor.identifier().is_some()
            && !self.at_specifiers()
            && matches!(self.peek().kind, T::Comma | T::RightParen)
        {
            self.identifier_list(decls)?;
            return Ok((false, false));
        }
        let is_variadic = loop {
            if self.eat(T::Ellipsis) {
                if decls.is_empty() && self.checker.standard() < Standard::C23 {
                    error!(
                        self.checker,
                        self.cursor.previous(),
                        "ISO C requires a named argument before '...'"
                    );
                }
                break true;
            }
            decls.push(self.parameter(std::mem::take(&mut attributes))?);
            if self.eat(T::Semicolon) {
                self.checker.forget_forward_parameters(decls);
            } else if !self.eat(T::Comma) {
                break false;
            }
        };
        if !self.eat(T::RightParen) {
            return Err(self.expected("';', ',' or ')'"));
        }
        self.checker.check_void_parameters(decls, is_variadic);
        Ok((true, is_variadic))
    }

    fn identifier_list(&mut self, decls: &mut SmallVec<[DeclId; 12]>) -> Parsed<()> {
        loop {
            if self.at_specifiers() {
                return Err(self.expected("identifier"));
            }
            let (name, span) = self.identifier()?;
            let decl = self.checker.declare_parameter(Some(name), span, Type::INT);
            self.checker.unit.decls[decl].flags |= DeclFlags::IMPLICIT;
            decls.push(decl);
            if !self.eat(T::Comma) {
                return self.expect(T::RightParen).map(drop);
            }
        }
    }

    fn parameter(&mut self, mut attributes: Attributes) -> Parsed<DeclId> {
        self.attributes(&mut attributes)?;
        if !self.at_specifiers() && !self.at_unknown_type_name() {
            if self.cursor.identifier().is_none() {
                return Err(self.expected("declaration specifiers or '...'"));
            }
            self.unknown_type_name();
            return Err(Reported);
        }
        let mut specifiers = self.specifiers(attributes)?;
        let (declarator, flags) = self.parameter_declarator(&mut specifiers)?;
        let span = if declarator.name.is_some() { declarator.span } else { specifiers.span };
        let decl = self.checker.declare_parameter(declarator.name, span, declarator.ty);
        self.checker.unit.decls[decl].flags |= flags;
        if let Some(bound) = declarator.bound.filter(|_| self.checker.is_thorough()) {
            self.checker.hints.bounds.insert(decl, bound);
        }
        Ok(decl)
    }

    /// Parses a parameter's declarator, and adjusts an array or function type to a pointer.
    pub fn parameter_declarator(
        &mut self,
        specifiers: &mut Specifiers,
    ) -> Parsed<(Declarator, DeclFlags)> {
        let mut it = self.declarator(
            specifiers.ty,
            DeclaratorContext::Parameter,
            &mut specifiers.attributes,
        )?;
        self.attributes(&mut specifiers.attributes)?;
        self.checker.check_parameter_specifiers(specifiers, &it);
        let mut flags = DeclFlags::NONE;
        flags.set_if(DeclFlags::REGISTER, specifiers.storage == Storage::Register);
        flags.set_if(DeclFlags::MAYBE_UNUSED, specifiers.attributes.marks.has(Marks::UNUSED));
        it.ty = self.checker.apply_type_attributes(it.ty, &specifiers.attributes, it.span);
        let types = &mut self.checker.unit.types;
        match types.kind(it.ty) {
            TypeKind::Array { element, .. } => {
                flags |= DeclFlags::ARRAY_PARAMETER;
                let pointer = types.pointer_to(element);
                it.ty = types.qualified(pointer, it.pointer_qualifiers);
            }
            TypeKind::Function(_) => it.ty = types.pointer_to(it.ty),
            _ => {}
        }
        Ok((it, flags))
    }

    /// Any sizes that the type needs are left in `pending_sizes`.
    pub fn type_name(&mut self) -> Parsed<Type> {
        if !self.at_type_name() {
            if self.cursor.identifier().is_none() {
                return Err(self.expected("specifier-qualifier-list"));
            }
            self.unknown_type_name();
            return Err(Reported);
        }
        let mut specifiers = self.specifiers(Attributes::default())?;
        if specifiers.storage != Storage::None || specifiers.is_inline || specifiers.infers_type {
            error!(
                self.checker,
                specifiers.span, "storage class or function specifier in type name"
            );
        }
        let it = self.declarator(
            specifiers.ty,
            DeclaratorContext::TypeName,
            &mut specifiers.attributes,
        )?;
        self.checker.check_implicit_int(&specifiers, &it);
        let attributes = &mut specifiers.attributes;
        if attributes.marks == Marks::NONE && specifiers.align == 0 {
            return Ok(it.ty);
        }
        attributes.aligned = attributes.aligned.max(specifiers.align);
        let is_compound_literal = self.at(T::RightParen) && self.peek().kind == T::LeftBrace;
        if specifiers.align != 0 && !is_compound_literal {
            error!(self.checker, specifiers.span, "alignment specified for type name");
        }
        self.checker.check_alignas(&specifiers, it.ty, None, specifiers.span);
        let ty = self.checker.apply_type_attributes(it.ty, &specifiers.attributes, specifiers.span);
        Ok(self.checker.apply_typedef_attributes(ty, &specifiers.attributes))
    }
}

fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}
