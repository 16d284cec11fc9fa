//! Completing a struct or union: checking its members, placing them, and indexing their names.

use super::array::MAX_SIZE;
use super::tag::Member;
use crate::prelude::*;
use crate::syntax::attribute::{Attributes, Holder, Marks};
use crate::types::layout::{Layout, Shape, choose_access_unit};

/// In a record with members of variable size, the run-time offset that later members count from.
#[derive(Clone, Copy)]
struct Base {
    local: DeclId,
    /// What the offset is known to be a multiple of.
    align: u64,
}

impl Checker<'_, '_> {
    pub fn define_record(&mut self, id: RecordId, members: &mut [Member], attributes: &Attributes) {
        let Record { is_union, span, .. } = self.unit.types[id];
        self.check_flexible_members(members, is_union);
        if members.is_empty() {
            self.pedantic(
                span,
                if is_union { "union has no members" } else { "struct has no members" },
            );
        }
        let mut layout = Layout {
            is_union,
            pack: self.pragmas.pack.or(self.pp.options.member_alignment),
            is_microsoft: attributes.microsoft_layout.unwrap_or(self.pp.options.ms_bit_fields),
            open_unit: None,
            end: 0,
            align: attributes.aligned.max(1).into(),
        };
        let mut base = None;
        let first = self.unit.types.fields.len();
        for member in members.iter_mut() {
            member.is_packed |=
                attributes.marks.has(Marks::PACKED) || self.pp.options.packs_records;
            let field = self.place_member(member, &mut layout, &mut base);
            let field = self.unit.types.fields.push(field);
            self.index_member(id, field, field);
        }
        self.written.attach(Holder::Record(id), attributes);
        let fixed_end = if base.is_some() { layout.end.div_ceil(8) } else { layout.size() } as u64;
        if members.iter().any(|member| member.width.is_some()) {
            self.choose_access_units(first, is_union, fixed_end);
        }
        let size = self.record_size(&layout, base, span);
        let types = &mut self.unit.types;
        let is_const = |ty: Type| {
            ty.is_const()
                || types.record(types.innermost_element(ty)).is_some_and(|it| it.has_const_member)
        };
        types.records[id] = Record {
            size: Some(size),
            align: layout.align,
            fields: first as u32..types.fields.len() as u32,
            is_being_defined: false,
            has_const_member: members.iter().any(|member| is_const(member.ty)),
            is_transparent: is_union && attributes.marks.has(Marks::TRANSPARENT_UNION),
            may_alias: attributes.marks.has(Marks::MAY_ALIAS),
            is_big_endian: attributes.marks.has(Marks::BIG_ENDIAN),
            ..types[id]
        };
        let is_unswappable = |member: &&Member| {
            let element = types.innermost_element(member.ty);
            let part = types.element(element).unwrap_or(element);
            types.float_kind(part).is_some() && types.fixed_size(part) == Some(16)
        };
        if types[id].is_big_endian
            && let Some(member) = members.iter().find(is_unswappable)
        {
            error!(self, member.span, "a big-endian member wider than 'double' is not supported");
        }
    }

    fn check_flexible_members(&mut self, members: &[Member], is_union: bool) {
        for (index, member) in members.iter().enumerate() {
            if !self.unit.types.is_array_of_unknown_length(member.ty) {
                continue;
            }
            self.pedantic_before(
                Standard::C99,
                member.span,
                "ISO C90 does not support flexible array members",
            );
            if is_union {
                error!(self, member.span, "flexible array member in union");
            } else if index + 1 < members.len() {
                error!(self, member.span, "flexible array member not at end of struct");
            } else if members[..index].iter().all(|it| it.name.is_none() && it.width.is_some()) {
                error!(
                    self,
                    member.span, "flexible array member in a struct with no named members"
                );
            }
        }
    }

    fn place_member(
        &mut self,
        member: &Member,
        layout: &mut Layout,
        base: &mut Option<Base>,
    ) -> Field {
        let Member { name, span, ty, width, .. } = *member;
        let size = self.unit.types.size(ty);
        let shape = Shape {
            size: self.unit.types.fixed_size(ty).unwrap_or(0),
            type_align: self.unit.types.align(ty),
            asked_align: member.align.into(),
            is_packed: member.is_packed,
            is_named: name.is_some(),
            width,
        };
        let align = layout.member_align(shape);
        if !layout.is_union && base.is_some_and(|base| base.align < align) {
            let end = self.offset_from(*base, std::mem::take(&mut layout.end).div_ceil(8), span);
            *base = Some(Base { local: self.rounded_up(end, align), align });
        }
        let start = layout.place(shape);
        let variable_offset = base.filter(|_| !layout.is_union).map(|base| base.local);
        if let Some(size @ Size::Variable(_)) = size {
            let size = self.size_expr(size, span);
            let end = match *base {
                Some(largest) if layout.is_union => self.larger(largest.local, size),
                _ if layout.is_union => size,
                _ => {
                    layout.end = 0;
                    let offset = self.offset_from(*base, start / 8, span);
                    self.arithmetic(BinaryOp::Add, offset, size)
                }
            };
            *base = Some(Base { local: self.size_local(end), align: align.min(shape.type_align) });
        }
        let shift = (start % 8) as u8;
        let bits =
            width.map(|width| BitField { unit_size: (shift + width).div_ceil(8), shift, width });
        Field {
            name,
            span,
            ty,
            offset: (start / 8) as u64,
            variable_offset,
            bits,
            align: align as u32,
            is_packed: member.is_packed,
        }
    }

    fn record_size(&mut self, layout: &Layout, base: Option<Base>, span: Span) -> Size {
        if layout.size() > MAX_SIZE {
            error!(self, span, "type is too large");
            return Size::Fixed(0);
        }
        let fixed = layout.end.div_ceil(8);
        let end = match base {
            None => return Size::Fixed(layout.size() as u64),
            Some(largest) if layout.is_union => {
                let fixed = self.offset_from(None, fixed, span);
                self.larger(largest.local, fixed)
            }
            Some(_) => self.offset_from(base, fixed, span),
        };
        Size::Variable(self.rounded_up(end, layout.align))
    }

    fn offset_from(&mut self, base: Option<Base>, bytes: u128, span: Span) -> ExprId {
        let bytes = self.int(bytes as i128, Type::SIZE, span);
        let Some(base) = base else { return bytes };
        let base = self.local(base.local, span);
        self.arithmetic(BinaryOp::Add, base, bytes)
    }

    fn rounded_up(&mut self, offset: ExprId, align: u64) -> DeclId {
        let sum = self.arithmetic_with(BinaryOp::Add, offset, i128::from(align) - 1);
        let rounded = self.arithmetic_with(BinaryOp::BitAnd, sum, -i128::from(align));
        self.size_local(rounded)
    }

    fn larger(&mut self, a: DeclId, b: ExprId) -> ExprId {
        let (span, b) = (self.span(b), self.size_local(b));
        let [left, right, a, b] = [a, b, a, b].map(|local| self.local(local, span));
        let condition =
            self.node(ExprKind::Compare(CompareOp::Greater, left, right), Type::INT, span);
        self.node(ExprKind::Conditional(condition, a, b), Type::SIZE, span)
    }

    /// Adjacent bit-fields are one memory location, so each may be accessed through the bytes of the others.
    fn choose_access_units(&mut self, first: usize, is_union: bool, end: u64) {
        let mut fields = self.unit.types.fields.raw.split_off(first);
        let has_bits = |field: &Field| field.bits.is_some_and(|bits| bits.width > 0);
        let together = |a: &Field, b: &Field| {
            has_bits(a) && has_bits(b) && a.variable_offset == b.variable_offset
        };
        let mut following: Option<Field> = None;
        for run in fields.chunk_by_mut(together).rev() {
            let (head, tail) = (run[0], run[run.len() - 1]);
            let limit = match following.replace(head) {
                Some(next) if next.variable_offset != head.variable_offset => {
                    tail.offset + tail.bits.map_or(0, |bits| bits.unit_size.into())
                }
                Some(next) if !is_union => next.offset,
                _ => end,
            };
            for field in run.iter_mut().filter(|field| has_bits(field)) {
                let type_size = self.unit.types.fixed_size(field.ty).unwrap_or(1);
                choose_access_unit(field, type_size, head.offset..limit);
                field.align = field.align.min(1 << field.offset.trailing_zeros().min(16));
            }
        }
        self.unit.types.fields.raw.append(&mut fields);
    }

    /// Makes the names in `inner` lead to `field`, which is `inner` or an anonymous member that holds it.
    fn index_member(&mut self, record: RecordId, field: FieldId, inner: FieldId) {
        let Field { name, span, ty, .. } = self.unit[inner];
        if let Some(name) = name {
            if self.members.insert((record, name), field).is_some() {
                error!(self, span, "duplicate member '{}'", self.name(name));
            }
        } else if let Some(anonymous) = self.unit.types.record(ty) {
            anonymous.fields().for_each(|inner| self.index_member(record, field, inner));
        }
    }

    /// The field of `ty` that has the name or, if the name is in an anonymous member, that member.
    #[inline]
    pub fn find_member(&self, ty: Type, name: Name) -> Option<FieldId> {
        let TypeKind::Record(id) = self.unit.types.kind(ty) else { return None };
        self.members.get(&(id, name)).copied()
    }

    /// Declares `__builtin_va_list` as the System V ABI lays it out.
    pub fn va_list_type(&mut self) -> Type {
        let tag = self.intern("__va_list_tag");
        self.va_list_tag = self.unit.types.new_record(Some(tag), Span::NONE, false);
        let members = [
            ("gp_offset", Type::UNSIGNED),
            ("fp_offset", Type::UNSIGNED),
            ("overflow_arg_area", Type::VOID_POINTER),
            ("reg_save_area", Type::VOID_POINTER),
        ];
        let mut members = members.map(|(name, ty)| Member {
            name: Some(self.intern(name)),
            span: Span::NONE,
            ty,
            width: None,
            align: 0,
            is_packed: false,
        });
        if let TypeKind::Record(id) = self.unit.types.kind(self.va_list_tag) {
            self.define_record(id, &mut members, &Attributes::default());
        }
        self.unit.types.array_of(self.va_list_tag, Length::Fixed(1))
    }
}
