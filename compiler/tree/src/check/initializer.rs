//! Which part of an object the next value of an initializer is for.

use crate::check::implicit::Purpose;
use crate::constant::contents::Contents;
use crate::prelude::*;

/// An object or a part of one.
#[derive(Clone, Copy)]
pub(crate) struct Subobject {
    pub ty: Type,
    pub offset: u64,
    pub bits: Option<BitField>,
    /// It is a member of a big-endian record, or an element of such a member.
    pub is_big_endian: bool,
}

/// One step of the path: which child of `object` is next. For a record, the child's number is its `FieldId`.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub object: Subobject,
    pub next: u64,
    pub end: u64,
}

pub(crate) type Path = SmallVec<[Step; 4]>;

/// An automatic object with at least this many constant parts is copied from read-only data.
const PARTS_WORTH_COPYING: usize = 12;

impl Checker<'_, '_> {
    pub fn constant_copy(&mut self, id: InitializerId, ty: Type, span: Span) -> Option<ExprId> {
        let count = self.unit[id].parts.len();
        if count < PARTS_WORTH_COPYING || self.unit.types.fixed_size(ty)? > 16 * count as u64 {
            return None;
        }
        let data = self.constant_parts(id)?;
        let ty = self.unit.types.unqualified(ty);
        let symbol = self.anonymous_object(ty, data, true, span);
        self.references.push(Reference { symbol, span, is_call: false });
        Some(self.node(ExprKind::Global(symbol, None), ty, span))
    }

    /// Stores a value in the next subobject or, where braces are left out, in the first part of it that fits.
    pub fn place_value(&mut self, contents: &mut Contents, path: &mut Path, value: ExprId) {
        loop {
            let child = self.next_child(contents, path, self.span(value), false);
            let fits = match self.class_of(child.ty) {
                _ if self.is_error(value) => true,
                Class::Array => self.is_whole_array(child.ty, value, contents),
                Class::Record => self.unit.types.compatible_unqualified(child.ty, self.ty(value)),
                Class::Vector => self.class(value) == Class::Vector,
                _ => true,
            };
            if fits {
                self.initialize(contents, child, value);
                return;
            }
            path.push(self.first_step(child));
        }
    }

    pub fn is_string_for(&self, ty: Type, value: ExprId) -> bool {
        let types = &self.unit.types;
        matches!(self.unit[value].kind, ExprKind::String(_))
            && matches!(types.kind(ty), TypeKind::Array { element, .. } if types.class(element) == Class::Integer && !types.is_bool(element))
    }

    /// Whether the value initializes all of an array: a string or, in GNU C, a static compound literal.
    pub fn is_whole_array(&self, ty: Type, value: ExprId, contents: &Contents) -> bool {
        let is_literal = matches!(
            self.unit[value].kind,
            ExprKind::Global(_, None) | ExprKind::CompoundLiteral(..)
        );
        self.is_string_for(ty, value)
            || is_literal
                && contents.is_static
                && self.unit.types.compatible_unqualified(ty, self.ty(value))
    }

    /// Converts and stores a value. For an array, gives the value's length.
    pub fn initialize(&mut self, contents: &mut Contents, object: Subobject, value: ExprId) -> u64 {
        if contents.is_constexpr {
            self.check_constexpr_value(value, object.ty, object.bits.map(|bits| bits.width));
        }
        let span = self.span(value);
        let (wanted, given) =
            (self.unit.types.kind(object.ty), self.unit.types.kind(self.ty(value)));
        let (
            TypeKind::Array { element, length },
            TypeKind::Array { element: unit, length: Length::Fixed(count) },
        ) = (wanted, given)
        else {
            let value = self.convert_to_store(
                Purpose::Initialization,
                value,
                (object.ty, object.bits),
                span,
            );
            self.store(contents, object, value);
            return 0;
        };
        let types = &self.unit.types;
        let are_bytes = types.fixed_size(element) == Some(1) && types.fixed_size(unit) == Some(1);
        if !are_bytes && !types.compatible_unqualified(element, unit) {
            let (element, unit) = (self.quote(element), self.quote(unit));
            error!(
                self,
                span,
                "cannot initialize array of {element} from a string literal with type array of {unit}"
            );
            return count;
        }
        if let Length::Fixed(room) = length
            && room < count
        {
            if room + 1 < count {
                pedwarn!(
                    self,
                    Always,
                    span,
                    "initializer-string for array of {} is too long",
                    self.quote(element)
                );
            }
            self.unit.exprs[value].ty = self.unit.types.array_of(unit, length);
        }
        contents.clear(object.offset, self.unit.types.fixed_size(object.ty).unwrap_or(0));
        self.store(contents, object, value);
        count
    }

    pub fn first_step(&self, object: Subobject) -> Step {
        let (next, end) = match self.unit.types.kind(object.ty) {
            TypeKind::Array { length: Length::Fixed(length), .. } => (0, length),
            TypeKind::Array { .. } | TypeKind::Error => (0, u64::MAX),
            TypeKind::Vector { lanes, .. } => (0, lanes.into()),
            TypeKind::Record(id) => {
                (self.unit.types[id].fields.start.into(), self.unit.types[id].fields.end.into())
            }
            _ => (0, 1),
        };
        self.past_padding(Step { object, next, end })
    }

    fn past_padding(&self, mut step: Step) -> Step {
        let is_padding = |field: &Field| field.name.is_none() && field.bits.is_some();
        while step.next < step.end
            && self.class_of(step.object.ty) == Class::Record
            && is_padding(&self.unit[FieldId::new(step.next as usize)])
        {
            step.next += 1;
        }
        step
    }

    pub fn step_on(&self, path: &mut Path) {
        let Some(step) = path.last_mut() else { return };
        let is_union = self.unit.types.record(step.object.ty).is_some_and(|record| record.is_union);
        *step = self
            .past_padding(Step { next: if is_union { step.end } else { step.next + 1 }, ..*step });
    }

    /// The subobject that the path leads to. Its type is `ERROR` if there is none, and the value is to be dropped.
    pub fn next_child(
        &mut self,
        contents: &mut Contents,
        path: &Path,
        span: Span,
        is_left_empty: bool,
    ) -> Subobject {
        let Step { object, next, end } = path[path.len() - 1];
        let kind = self.unit.types.kind(object.ty);
        let nothing = Subobject { ty: Type::ERROR, ..object };
        match kind {
            TypeKind::Array { length, .. } if end == 0 && length != Length::Fixed(0) => {
                error!(self, span, "excess elements in 'char' array initializer");
                nothing
            }
            _ if next >= end => {
                let what = match kind {
                    TypeKind::Array { .. } => "array",
                    TypeKind::Vector { .. } => "vector",
                    TypeKind::Record(_) => self.tag_keyword(object.ty),
                    _ => "scalar",
                };
                pedwarn!(self, Always, span, "excess elements in {what} initializer");
                nothing
            }
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                let size = self.unit.types.fixed_size(element).unwrap_or(0);
                Subobject {
                    ty: element,
                    offset: object.offset.saturating_add(next.saturating_mul(size)),
                    bits: None,
                    is_big_endian: object.is_big_endian && matches!(kind, TypeKind::Array { .. }),
                }
            }
            TypeKind::Record(record) => {
                let id = FieldId::new(next as usize);
                let Field { ty, offset, bits, .. } = self.unit[id];
                if self.unit.types[record].is_union {
                    contents.choose_member(
                        object.offset,
                        record,
                        id,
                        self.unit.types.fixed_size(object.ty).unwrap_or(0),
                    );
                }
                if self.unit.types.is_array_of_unknown_length(ty)
                    && !is_left_empty
                    && !self.allows_flexible(contents, object, span)
                {
                    return nothing;
                }
                let is_big_endian = self.unit.types[record].is_big_endian;
                Subobject { ty, offset: object.offset.saturating_add(offset), bits, is_big_endian }
            }
            _ => object,
        }
    }

    /// Whether nothing in a `whole` comes after the `part` that lies at `offset` in it.
    fn ends_with(&self, whole: Type, part: Type, offset: u64) -> bool {
        let types = &self.unit.types;
        let Some(record) = types.record(whole) else { return false };
        let mut last = record.fields().rev().take(if record.is_union { usize::MAX } else { 1 });
        types.kind(whole) == types.kind(part)
            || last.any(|id| {
                offset
                    .checked_sub(types[id].offset)
                    .is_some_and(|rest| self.ends_with(types[id].ty, part, rest))
            })
    }

    fn allows_flexible(&mut self, contents: &Contents, record: Subobject, span: Span) -> bool {
        if !contents.is_static {
            error!(self, span, "non-static initialization of a flexible array member");
        } else if !self.ends_with(contents.ty, record.ty, record.offset) {
            error!(self, span, "initialization of flexible array member in a nested context");
        } else {
            self.pedantic(span, "initialization of a flexible array member");
            return true;
        }
        false
    }
}
