//! Struct and union specifiers, and tags.

use super::attribute::{Attributes, Holder, Marks};
use crate::check::declarator::DeclaratorContext;
use crate::check::hints::Subject;
use crate::check::specifiers::{Specifiers, Storage};
use crate::check::tag::Member;
use crate::prelude::*;

impl Parser<'_, '_> {
    /// `is_alone` says that no specifier came before it, so that `struct s;` would declare a new type.
    pub fn record_specifier(&mut self, is_alone: bool) -> Parsed<Type> {
        let keyword = if self.cursor.keyword() == Keyword::Union { "union" } else { "struct" };
        let mut attributes = Attributes::default();
        let (tag, span) = self.tag(&mut attributes)?;
        let declares = self.at(T::LeftBrace) || is_alone && self.at(T::Semicolon);
        let mut ty = self.checker.tagged_type(keyword, tag, span, declares);
        if !self.at(T::LeftBrace) {
            return Ok(ty);
        }
        if let Some(record) =
            self.checker.unit.types.record(ty).filter(|it| it.size.is_some() || it.is_being_defined)
        {
            let (nested, earlier) =
                (if record.is_being_defined { "nested " } else { "" }, record.span);
            error!(self.checker, span, "{nested}redefinition of {}", self.checker.quote(ty));
            self.checker.note(earlier, "originally defined here");
            ty = self.checker.unit.types.new_record(tag, span, keyword == "union");
        }
        let TypeKind::Record(id) = self.checker.unit.types.kind(ty) else { return Ok(ty) };
        self.checker.unit.types.records[id].span = span;
        self.checker.unit.types.records[id].is_being_defined = true;
        let mut members = self.member_list()?;
        self.attributes(&mut attributes)?;
        self.checker.define_record(id, &mut members, &attributes);
        self.checker.review_record(id, &members, &attributes);
        Ok(ty)
    }

    /// Parses `struct`, `union` or `enum`, any attributes, and the tag if there is one.
    pub fn tag(&mut self, attributes: &mut Attributes) -> Parsed<(Option<Name>, Span)> {
        let start = self.advance();
        self.attributes(attributes)?;
        match self.cursor.identifier() {
            Some(name) => Ok((Some(name), self.advance())),
            None if self.at(T::LeftBrace) || self.at(T::Colon) => Ok((None, start)),
            None => Err(self.expected("'{'")),
        }
    }

    fn member_list(&mut self) -> Parsed<Vec<Member>> {
        let mut members = Vec::with_capacity(16);
        self.advance();
        while !self.eat(T::RightBrace) {
            if self.at(T::Eof) {
                return Err(self.expected("specifier-qualifier-list"));
            }
            let checkpoint = self.checkpoint();
            let outcome = self.member_declaration(&mut members);
            self.recover(checkpoint, outcome);
        }
        Ok(members)
    }

    fn member_declaration(&mut self, members: &mut Vec<Member>) -> Parsed<()> {
        match (self.cursor.kind(), self.cursor.keyword()) {
            (T::Semicolon, _) => {
                let span = self.advance();
                self.checker.pedantic(span, "extra semicolon in struct or union specified");
                return Ok(());
            }
            (T::Pragma, _) => return self.pragma(),
            (_, Keyword::StaticAssert) => return self.static_assertion(),
            (_, Keyword::Extension) => {
                return self.extension(|parser| parser.member_declaration(members));
            }
            _ if self.at_type_name()
                || self.at_unknown_type_name()
                || self.at_standard_attributes() => {}
            _ => return Err(self.expected("specifier-qualifier-list")),
        }
        let specifiers = self.specifiers(Attributes::default())?;
        if specifiers.storage != Storage::None
            || specifiers.is_inline
            || specifiers.is_thread_local
            || specifiers.infers_type
        {
            error!(
                self.checker,
                specifiers.span, "storage class or function specifier in member declaration"
            );
        }
        if self.at(T::Semicolon) || self.at(T::RightBrace) {
            members.extend(self.checker.anonymous_member(&specifiers));
        } else {
            members.push(self.member(&specifiers)?);
            while self.eat(T::Comma) {
                members.push(self.member(&specifiers)?);
            }
        }
        if self.at(T::RightBrace) {
            pedwarn!(
                self.checker,
                Always,
                self.cursor.span(),
                "no semicolon at end of struct or union"
            );
        } else if !self.eat(T::Semicolon) {
            return Err(self.expected("':', ',', ';', '}' or '__attribute__'"));
        }
        Ok(())
    }

    fn member(&mut self, specifiers: &Specifiers) -> Parsed<Member> {
        let mut attributes = specifiers.attributes;
        self.attributes(&mut attributes)?;
        let (name, span, ty) = if self.at(T::Colon) {
            (None, self.cursor.span(), specifiers.ty)
        } else {
            let it = self.declarator(specifiers.ty, DeclaratorContext::Member, &mut attributes)?;
            self.checker.check_implicit_int(specifiers, &it);
            (it.name, it.span, it.ty)
        };
        let width = if self.eat(T::Colon) { Some(self.conditional_expression()?) } else { None };
        self.attributes(&mut attributes)?;
        let ty = self.checker.apply_type_attributes(ty, &attributes, span);
        self.checker.check_alignas(specifiers, ty, name, span);
        self.checker.hints.keep_promises(Subject::Place(span), &attributes);
        let (align, is_packed) =
            (specifiers.align.max(attributes.aligned), attributes.marks.has(Marks::PACKED));
        self.checker.written.attach(Holder::Member(span), &attributes);
        let mut member = Member { name, span, ty, width: None, align, is_packed };
        member.ty = self.checker.member_type(&member);
        if let Some(width) = width {
            member.ty = self.checker.bit_field_type(member.ty, specifiers);
            member.width = self.checker.bit_field_width(&member, width);
            if specifiers.align != 0 {
                error!(
                    self.checker,
                    span,
                    "alignment specified for bit-field '{}'",
                    self.checker.name_or_anonymous(name)
                );
            }
        }
        Ok(member)
    }
}
