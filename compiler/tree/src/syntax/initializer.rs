//! Initializers: braces, designators, and braces left out.
//!
//! Within one pair of braces the parser keeps a path from the object to the subobject that the next value is
//! for. A designator sets the path; a value that does not fit the subobject extends it; a full subobject is
//! popped from it. What is stored goes to [`Contents`].

use gimlet_base::symbol::Data;

use crate::check::implicit::Purpose;
use crate::check::initializer::{Path, Step, Subobject};
use crate::constant::contents::Contents;
use crate::prelude::*;
use crate::warn::Braces;

/// From `[low ... high]`: how often to repeat an element, and how far apart.
type Repeats = SmallVec<[(u64, u64); 1]>;

impl Parser<'_, '_> {
    /// Gives the completed type, the data, and the size, which a flexible array member may add to.
    pub fn static_initializer(
        &mut self,
        ty: Type,
        value: Option<ExprId>,
        is_constexpr: bool,
    ) -> Parsed<(Type, Data, u64)> {
        let (mut contents, references) = (Contents::new(ty, true), self.checker.references.len());
        contents.is_constexpr = is_constexpr;
        let ty = self.initializer(&mut contents, ty, value)?;
        self.checker.references.truncate(references);
        let size = self.checker.unit.types.fixed_size(ty).unwrap_or(0).max(contents.end);
        Ok((ty, contents.image.into_data(), size))
    }

    pub fn automatic_initializer(
        &mut self,
        ty: Type,
        value: Option<ExprId>,
    ) -> Parsed<(Type, Init)> {
        if self.checker.unit.types.has_variable_size(ty)
            && !(self.at(T::LeftBrace) && self.peek().kind == T::RightBrace)
        {
            error!(
                self.checker,
                self.cursor.span(),
                "variable-sized object may not be initialized"
            );
            return self.automatic_initializer(Type::ERROR, value);
        }
        if (value.is_some() || !self.at(T::LeftBrace)) && self.checker.class_of(ty) != Class::Array
        {
            let value = value.map_or_else(|| self.assignment_expression(), Ok)?;
            return Ok((
                ty,
                Init::Value(self.checker.convert_for(
                    Purpose::Initialization,
                    value,
                    ty,
                    self.checker.span(value),
                )),
            ));
        }
        let (start, mut contents) = (self.cursor.span(), Contents::new(ty, false));
        let ty = self.initializer(&mut contents, ty, value)?;
        let id = self.checker.finish_parts(contents, ty);
        Ok((
            ty,
            self.checker
                .constant_copy(id, ty, self.since(start))
                .map_or(Init::Parts(id), Init::Value),
        ))
    }

    /// Parses the braces of `(type){...}`. The type's sizes have been pending since `sizes`.
    pub fn compound_literal(&mut self, mut ty: Type, open: Span, sizes: usize) -> Parsed<ExprId> {
        self.checker.pedantic_before(Standard::C99, open, "ISO C90 forbids compound literals");
        let types = &self.checker.unit.types;
        if types.element(ty).into_iter().chain([ty]).any(|it| types.has_variable_size(it)) {
            error!(self.checker, open, "compound literal has variable size");
            ty = Type::ERROR;
        } else if types.class(ty) == Class::Function
            || !types.is_complete(ty) && !types.is_array_of_unknown_length(ty)
        {
            error!(
                self.checker,
                open,
                "compound literal has incomplete or function type {}",
                self.checker.quote(ty)
            );
            ty = Type::ERROR;
        }
        if self.checker.scopes.depth() == 0 {
            let (ty, data, _) = self.static_initializer(ty, None, false)?;
            let symbol = self.checker.anonymous_object(ty, data, false, open);
            return Ok(self.checker.node(ExprKind::Global(symbol, None), ty, self.since(open)));
        }
        let mut contents = Contents::new(ty, false);
        let ty = self.initializer(&mut contents, ty, None)?;
        let (parts, span) = (self.checker.finish_parts(contents, ty), self.since(open));
        let local = self.checker.temporary(ty, span);
        let literal = self.checker.node(ExprKind::CompoundLiteral(local, parts), ty, span);
        if self.checker.pending_sizes.len() == sizes {
            return Ok(literal);
        }
        let address = self.checker.address_of(literal, span);
        let address = self.checker.after_sizes(sizes, address);
        Ok(self.checker.dereference(address, span))
    }

    /// Parses a whole initializer, unless its `value` has been parsed. Gives the completed type.
    fn initializer(
        &mut self,
        contents: &mut Contents,
        ty: Type,
        value: Option<ExprId>,
    ) -> Parsed<Type> {
        let whole = Subobject { ty, offset: 0, bits: None, is_big_endian: false };
        let length = if value.is_none() && self.at(T::LeftBrace) {
            self.braces(contents, whole)?.0
        } else {
            let value = value.map_or_else(|| self.assignment_expression(), Ok)?;
            if self.checker.class_of(ty) == Class::Array
                && !self.checker.is_whole_array(ty, value, contents)
            {
                if !self.checker.is_error(value) {
                    error!(self.checker, self.checker.span(value), "invalid initializer");
                }
                return Ok(Type::ERROR);
            }
            self.checker.initialize(contents, whole, value)
        };
        let TypeKind::Array { element, length: Length::Unknown } = self.checker.unit.types.kind(ty)
        else {
            return Ok(ty);
        };
        Ok(self.checker.unit.types.array_of(element, Length::Fixed(length)))
    }

    /// Parses `{ ... }`. For an array, gives the number of elements that it asks for. Also gives
    /// whether it is like `{ 0 }`.
    fn braces(&mut self, contents: &mut Contents, object: Subobject) -> Parsed<(u64, bool)> {
        let (open, depth) = (self.advance(), self.depth);
        if self.at(T::RightBrace) {
            self.checker.pedantic_before(
                Standard::C23,
                open,
                "ISO C forbids empty initializer braces",
            );
        }
        let mut path = Path::new();
        path.push(self.checker.first_step(object));
        let mut seen = Braces::default();
        while !self.eat(T::RightBrace) {
            if let Some(count) = self.checker.pp.embedded_ahead() {
                _ = self.embedded_run(contents, &mut path, count);
            }
            let outcome = self
                .descend(NESTING_COST)
                .and_then(|()| self.element(contents, &mut path, &mut seen));
            self.depth = depth;
            let is_separated = |parser: &mut Self| parser.eat(T::Comma) || parser.at(T::RightBrace);
            let outcome = outcome
                .and_then(|()| if is_separated(self) { Ok(()) } else { Err(self.expected("'}'")) });
            outcome.inspect_err(|_| self.skip_past(T::LeftBrace, T::RightBrace))?;
        }
        let (outcome, span) = ((seen.length, seen.is_zero()), self.since(open));
        if self.checker.is_thorough() {
            let may = !contents.lacks_braces;
            contents.lacks_braces |=
                self.checker.lint_always(|lints| lints.warn_of_braces(seen, &path, span, may));
        }
        Ok(outcome)
    }

    /// At a byte of an `#embed` that `count` more and another follow: stores it and those at once,
    /// if they are for a static array of integers.
    #[cold]
    fn embedded_run(
        &mut self,
        contents: &mut Contents,
        path: &mut Path,
        count: usize,
    ) -> Option<()> {
        let (types, Step { object, next, end }) = (&self.checker.unit.types, *path.last()?);
        let int = types.int_kind(types.element(object.ty)?).filter(|&it| it != IntKind::Bool)?;
        let after = next.checked_add(count as u64 + 1).filter(|&it| it < end)?;
        let is_plain = contents.takes_raw_bytes(object.offset + after * int.size())
            && !object.is_big_endian
            && !self.cursor.has_peeked();
        let first: u8 = self.token_text().parse().ok().filter(|_| is_plain)?;
        let (file, run) = self.checker.pp.take_embedded(count);
        contents.store_bytes(object.offset + next * int.size(), int.size(), &[first]);
        contents.store_bytes(object.offset + (next + 1) * int.size(), int.size(), &file[run]);
        path.last_mut()?.next = after;
        self.advance();
        self.advance();
        Some(())
    }

    fn element(
        &mut self,
        contents: &mut Contents,
        path: &mut Path,
        seen: &mut Braces,
    ) -> Parsed<()> {
        let before = (
            self.checker.unit.exprs.len(),
            self.checker.unit.decls.len(),
            self.checker.unit.stmts.len(),
        );
        let (mut repeats, logged) = (Repeats::new(), contents.log.as_ref().map(Vec::len));
        let is_designated = self.designators(contents, path, &mut repeats)?;
        while !is_designated
            && path.len() > 1
            && path.last().is_some_and(|step| step.next >= step.end)
        {
            path.pop();
            self.checker.step_on(path);
        }
        seen.length = seen.length.max(path[0].next.saturating_add(1).min(path[0].end));
        let (start, led) = (self.cursor.span(), path.len());
        if !is_designated && self.checker.hints.has_record_checks {
            self.checker
                .lint_always(|lints| lints.warn_of_position(path[led - 1].object.ty, start));
        }
        if self.at(T::LeftBrace) {
            let is_empty = self.peek().kind == T::RightBrace;
            if let [.., Step { object, next, end }] = path[..]
                && next >= end
                && self.checker.class_of(object.ty) == Class::Record
            {
                error!(self.checker, self.cursor.span(), "extra brace group at end of initializer");
            }
            let child = self.checker.next_child(contents, path, self.cursor.span(), is_empty);
            self.checker.warn_of_overriding(contents, child, start);
            contents.clear(
                child.offset,
                self.checker
                    .unit
                    .types
                    .fixed_size(child.ty)
                    .filter(|_| child.bits.is_none())
                    .unwrap_or(0),
            );
            seen.has_value |= !self.braces(contents, child)?.1;
        } else {
            let value = self.assignment_expression()?;
            seen.has_value |= !matches!(self.checker.unit[value].kind, ExprKind::Int(0));
            let is_first = !is_designated && path.len() == 1 && path[0].next == 0;
            if is_first && self.checker.is_string_for(path[0].object.ty, value) {
                seen.length = self.checker.initialize(contents, path[0].object, value);
                path[0].end = 0;
            } else {
                self.checker.place_value(contents, path, value);
            }
        }
        (seen.count, seen.has_designator) = (seen.count + 1, seen.has_designator || is_designated);
        if self.checker.wants(Warning::MissingBraces) {
            seen.note_element(self.since(start), led - 1, path.len() - 1);
        }
        self.checker.step_on(path);
        if !repeats.is_empty() {
            self.checker.repeat(contents, logged, &repeats, self.cursor.previous());
        }
        // A constant that is now in the image has no more use for its nodes.
        if contents.is_static
            && contents.log.is_none()
            && (self.checker.unit.decls.len(), self.checker.unit.stmts.len())
                == (before.1, before.2)
        {
            self.checker.unit.exprs.truncate(before.0);
        }
        Ok(())
    }

    /// Parses any designators and their `=`, and gives whether there were some.
    fn designators(
        &mut self,
        contents: &mut Contents,
        path: &mut Path,
        repeats: &mut Repeats,
    ) -> Parsed<bool> {
        if self.cursor.identifier().is_some() && self.peek().kind == T::Colon {
            path.truncate(1);
            self.member_designator(contents, path)?;
            self.advance();
            return Ok(true);
        }
        let mut count = 0;
        while matches!(self.cursor.kind(), T::Dot | T::LeftBracket) {
            match count {
                0 => path.truncate(1),
                _ => self.enter_child(contents, path),
            }
            count += 1;
            if self.eat(T::Dot) {
                self.member_designator(contents, path)?;
            } else {
                self.index_designator(contents, path, repeats)?;
            }
        }
        // GNU C still takes the obsolete `[index] value`.
        if count > 0
            && !self.eat(T::Equal)
            && (count > 1 || self.checker.class_of(path[0].object.ty) == Class::Record)
        {
            return Err(self.expected("'='"));
        }
        Ok(count > 0)
    }

    fn enter_child(&mut self, contents: &mut Contents, path: &mut Path) {
        let child = self.checker.next_child(contents, path, self.cursor.span(), false);
        if let Some(size) = self
            .checker
            .unit
            .types
            .record(child.ty)
            .and(self.checker.unit.types.fixed_size(child.ty))
        {
            contents.forget_whole_value(child.offset, size);
        }
        path.push(self.checker.first_step(child));
    }

    fn member_designator(&mut self, contents: &mut Contents, path: &mut Path) -> Parsed<()> {
        let (name, span) = self.identifier()?;
        loop {
            let last = path.len() - 1;
            let ty = path[last].object.ty;
            let Some(field) = self.checker.find_member(ty, name) else {
                match self.checker.class_of(ty) {
                    Class::Error => return Ok(()),
                    Class::Record => error!(
                        self.checker,
                        span,
                        "{} has no member named '{}'",
                        self.checker.quote(ty),
                        self.checker.name(name)
                    ),
                    _ => {
                        error!(self.checker, span, "field name not in record or union initializer")
                    }
                }
                path.push(self.checker.first_step(Subobject {
                    ty: Type::ERROR,
                    offset: 0,
                    bits: None,
                    is_big_endian: false,
                }));
                return Ok(());
            };
            path[last].next = field.index() as u64;
            if self.checker.unit[field].name.is_some() {
                return Ok(());
            }
            self.enter_child(contents, path);
        }
    }

    fn index_designator(
        &mut self,
        contents: &mut Contents,
        path: &mut Path,
        repeats: &mut Repeats,
    ) -> Parsed<()> {
        let span = self.advance();
        let low = self.integer_constant("array index in initializer")?;
        let high = if self.eat(T::Ellipsis) {
            self.integer_constant("array index in initializer")?
        } else {
            low
        };
        self.expect(T::RightBracket)?;
        let last = path.len() - 1;
        let (Some(low), Some(high), ty) = (low, high, path[last].object.ty) else {
            return Err(Reported);
        };
        let stride = self
            .checker
            .unit
            .types
            .element(ty)
            .and_then(|element| self.checker.unit.types.fixed_size(element))
            .unwrap_or(0);
        let limit =
            self.checker.first_step(path[last].object).end.min(i64::MAX as u64 / stride.max(1));
        let problem = match self.checker.class_of(ty) {
            Class::Error => return Ok(()),
            Class::Array if low < 0 || high >= limit.into() => {
                "array index in initializer exceeds array bounds"
            }
            Class::Array if high < low => "empty index range in initializer",
            Class::Array => {
                (path[last].next, path[last].end) = (high as u64, limit);
                if low < high {
                    repeats.push(((high - low) as u64, stride));
                    contents.log.get_or_insert_default();
                }
                return Ok(());
            }
            _ => "array index in non-array initializer",
        };
        error!(self.checker, span, "{problem}");
        Err(Reported)
    }
}
