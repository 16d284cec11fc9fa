//! Tags, the members that a struct or union may have, and the type under an enum.

use super::specifiers::Specifiers;
use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Marks};

/// A member that has not been placed yet.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub name: Option<Name>,
    pub span: Span,
    pub ty: Type,
    pub width: Option<u8>,
    /// From `aligned` or `_Alignas`, or 0.
    pub align: u32,
    pub is_packed: bool,
}

impl Checker<'_, '_> {
    pub fn tag_keyword(&self, ty: Type) -> &'static str {
        self.unit
            .types
            .record(ty)
            .map_or("enum", |record| if record.is_union { "union" } else { "struct" })
    }

    /// Finds the type that has a tag, or starts one. If the specifier `declares` it, outer scopes do not count.
    pub fn tagged_type(
        &mut self,
        keyword: &str,
        tag: Option<Name>,
        span: Span,
        declares: bool,
    ) -> Type {
        match tag.and_then(|tag| {
            if declares { self.scopes.tag_here(tag) } else { self.scopes.get(tag).tag }
        }) {
            Some(ty) if self.tag_keyword(ty) == keyword => return ty,
            Some(_) => {
                error!(self, span, "'{}' defined as wrong kind of tag", self.name_or_anonymous(tag))
            }
            None => {}
        }
        let ty = match keyword {
            "enum" => self.unit.types.new_enum(tag, span),
            _ => self.unit.types.new_record(tag, span, keyword == "union"),
        };
        if let Some(tag) = tag {
            self.scopes.bind_tag(tag, ty);
            if self.declarators.open_lists > 0 {
                let ty = self.quote(ty);
                warning!(
                    self,
                    Always,
                    span,
                    "{ty} declared inside parameter list will not be visible outside of this definition or declaration"
                );
            }
        }
        ty
    }

    pub fn anonymous_member(&mut self, specifiers: &Specifiers) -> Option<Member> {
        let Specifiers { ty, span, attributes, .. } = *specifiers;
        let is_anonymous = |record: &Record| {
            specifiers.has_tag && record.tag.is_none() || self.pp.options.ms_extensions
        };
        if !self.unit.types.record(ty).is_some_and(is_anonymous) {
            pedwarn!(self, Always, span, "declaration does not declare anything");
            return None;
        }
        self.pedantic_before(Standard::C11, span, "ISO C99 doesn't support unnamed structs/unions");
        let (align, is_packed) =
            (specifiers.align.max(attributes.aligned), attributes.marks.has(Marks::PACKED));
        let member = Member { name: None, span, ty, width: None, align, is_packed };
        Some(Member { ty: self.member_type(&member), ..member })
    }

    pub fn member_type(&mut self, &Member { name, span, ty, .. }: &Member) -> Type {
        let (types, name) = (&self.unit.types, self.name_or_anonymous(name));
        match types.class(ty) {
            Class::Function => error!(self, span, "field '{name}' declared as a function"),
            Class::Void => error!(self, span, "variable or field '{name}' declared void"),
            _ if types.size(ty).is_none() && !types.is_array_of_unknown_length(ty) => {
                error!(self, span, "field '{name}' has incomplete type");
            }
            _ if self.scopes.depth() == 0 && types.is_variably_modified(ty) => {
                error!(self, span, "variably modified '{name}' at file scope");
            }
            _ => return ty,
        }
        Type::ERROR
    }

    /// Under `-funsigned-bitfields`, a bit-field is signed only if it says so.
    pub fn bit_field_type(&mut self, ty: Type, specifiers: &Specifiers) -> Type {
        let is_plain = self.pp.options.unsigned_bit_fields && !specifiers.says_signed;
        match self.unit.types.kind(ty) {
            TypeKind::Int(kind) if is_plain && kind.is_signed() => {
                self.unit.types.qualified(Type::int(kind.to_unsigned()), ty.qualifiers())
            }
            _ => ty,
        }
    }

    pub fn bit_field_width(&mut self, member: &Member, width: ExprId) -> Option<u8> {
        let width = self.value(width);
        if member.ty == Type::ERROR || self.is_error(width) {
            return None;
        }
        let (value, name, span) =
            (self.fold_integer(width), self.name_or_anonymous(member.name), member.span);
        let bits = self
            .unit
            .types
            .int_kind(member.ty)
            .map(|kind| if kind == IntKind::Bool { 1 } else { kind.bits() });
        let bits = bits.map(|bits| self.unit.types.bit_int(member.ty).map_or(bits, |it| it.width));
        match (value, bits) {
            _ if self.unit.types.long_int(member.ty).is_some() => {
                error!(self, span, "a bit-field of a '_BitInt' of over 128 bits is not supported")
            }
            (None, _) => error!(self, span, "bit-field '{name}' width not an integer constant"),
            (_, None) => error!(self, span, "bit-field '{name}' has invalid type"),
            _ if member.ty.is_atomic() => error!(self, span, "bit-field '{name}' has atomic type"),
            (Some(..0), _) => error!(self, span, "negative width in bit-field '{name}'"),
            (Some(0), _) if member.name.is_some() => {
                error!(self, span, "zero width for bit-field '{name}'")
            }
            (Some(value), Some(bits)) if value > bits.into() => {
                error!(self, span, "width of '{name}' exceeds its type")
            }
            (Some(value), _) => return Some(value as u8),
        }
        None
    }

    /// The first of `int` and the wider types that holds every value, unsigned if none is negative.
    pub fn choose_underlying_type(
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
