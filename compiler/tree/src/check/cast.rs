//! Casts.

use super::initializer::Subobject;
use crate::constant::contents::Contents;
use crate::prelude::*;

impl Checker<'_, '_> {
    pub fn cast(&mut self, operand: ExprId, ty: Type, span: Span) -> ExprId {
        use Class::*;
        let (value, to) = (self.value(operand), self.unit.types.unqualified(ty));
        let from = self.ty(value);
        let problem = match (self.class_of(from), self.class_of(to)) {
            (Error, _) | (_, Error) => return self.error_expr(span),
            (_, Void) => return self.conversion(value, to, span),
            (_, Array) => "cast specifies array type",
            (_, Function) => "cast specifies function type",
            (Void, _) => "invalid use of void expression",
            (Record, Record) if self.unit.types.compatible_unqualified(from, to) => {
                self.pedantic(span, "ISO C forbids casting nonscalar to the same type");
                return self.conversion(value, to, span);
            }
            (_, Record) if self.tag_keyword(to) == "union" => {
                return self.cast_to_union(value, to, span);
            }
            (_, Record) => "conversion to non-scalar type requested",
            (_, Integer) if self.unit.types.size(to).is_none() => "conversion to incomplete type",
            (Vector, _) | (_, Vector) => return self.cast_vector(value, to, span),
            (Record, Integer) => "aggregate value used where an integer was expected",
            (Record, Float) => "aggregate value used where a floating-point was expected",
            (Record, Complex) => "aggregate value used where a complex was expected",
            (Record | Float | Complex, Pointer) => "cannot convert to a pointer type",
            (Pointer | NullPointer, Float) => {
                "pointer value used where a floating-point was expected"
            }
            (Pointer | NullPointer, Complex) => "pointer value used where a complex was expected",
            (NullPointer, Integer) if !self.unit.types.is_bool(to) => {
                "conversion from 'nullptr_t' to an integer type"
            }
            (class, NullPointer) if class != NullPointer && !self.is_null_pointer(value) => {
                "only 'nullptr_t' or a null pointer constant can be converted to 'nullptr_t'"
            }
            (Pointer, Integer) => return self.cast_to_integer(value, to, span),
            (Integer, Pointer) => return self.cast_to_pointer(value, to, span),
            _ => return self.conversion(value, to, span),
        };
        invalid!(self, span, "{problem}")
    }

    fn cast_to_integer(&mut self, pointer: ExprId, to: Type, span: Span) -> ExprId {
        if self.is_plain_integer(to)
            && self.unit.types.fixed_size(to) != Some(8)
            && !self.is_literal(pointer)
        {
            warning!(
                self,
                PointerToIntCast,
                span,
                "cast from pointer to integer of different size"
            );
        }
        // `(size_t) &((T *) 0)->member` serves as an integer constant.
        let integer = self.node(ExprKind::Convert(pointer), to, span);
        self.simplified(integer)
    }

    fn cast_to_pointer(&mut self, integer: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.value_type(integer);
        if self.is_plain_integer(from)
            && self.unit.types.fixed_size(from) != Some(8)
            && !self.is_literal(integer)
        {
            warning!(
                self,
                IntToPointerCast,
                span,
                "cast to pointer from integer of different size"
            );
        }
        let (pointer, types) = (self.conversion(integer, to, span), &self.unit.types);
        let is_generic =
            types.pointee(to).is_some_and(|it| types.is_void(it) && it.qualifiers().is_empty());
        match is_generic && self.is_null_pointer(integer) {
            true => self.flagged(pointer, ExprFlags::NULL_POINTER),
            false => pointer,
        }
    }

    fn cast_vector(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let (types, from) = (&self.unit.types, self.ty(value));
        if ![from, to].iter().all(|&ty| {
            matches!(types.class(ty), Class::Vector | Class::Integer) && !types.is_bool(ty)
        }) {
            invalid!(
                self,
                span,
                "cannot convert a value of type {} to type {}",
                self.quote(from),
                self.quote(to)
            )
        } else if types.fixed_size(from) != types.fixed_size(to) {
            let (from, to) = (self.quote(from), self.quote(to));
            invalid!(
                self,
                span,
                "cannot convert a value of type {from} to type {to} which has different size"
            )
        } else {
            self.node(ExprKind::BitCast(value), to, span)
        }
    }

    fn cast_to_union(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        self.pedantic(span, "ISO C forbids casts to union type");
        let types = &self.unit.types;
        let mut members = types.record(to).into_iter().flat_map(Record::fields);
        match members.find(|&id| types.compatible_unqualified(types[id].ty, self.ty(value))) {
            Some(member) => self.union_of(to, member, value, span),
            None => invalid!(self, span, "cast to union type from type not present in union"),
        }
    }

    /// The value of `(union_type){ .member = value }`.
    pub(super) fn union_of(
        &mut self,
        union: Type,
        member: FieldId,
        value: ExprId,
        span: Span,
    ) -> ExprId {
        if self.unit.types.has_variable_size(union) {
            return invalid!(self, span, "conversion to a union of variable size is not supported");
        }
        let Field { ty, offset, bits, .. } = self.unit[member];
        let (mut contents, value) = (Contents::new(union, false), self.convert(value, ty));
        let is_big_endian = self.unit.types.record(contents.ty).is_some_and(|it| it.is_big_endian);
        self.store(&mut contents, Subobject { ty, offset, bits, is_big_endian }, value);
        let (local, parts) = (self.temporary(union, span), self.finish_parts(contents, union));
        let literal = self.node(ExprKind::CompoundLiteral(local, parts), union, span);
        self.rvalue(literal)
    }
}
