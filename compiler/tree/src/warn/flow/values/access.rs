//! Reads and writes through a pointer that is null, out of its bounds, or past its object's life.

use gimlet_base::Level;

use super::facts::{Basis, Key, Object, Pointer, Value};
use super::{Pending, Rounds, Walker};
use crate::prelude::*;

/// Further from null than this, a pointer is more likely an address that was added to it.
const NULL_PAGE: i64 = 4096;

impl Walker<'_, '_, '_, '_> {
    /// Checks a read or a write of an lvalue, and gives its address.
    pub(super) fn access(&mut self, place: ExprId) -> Pointer {
        let (lints, Expr { kind, ty, span, .. }) = (self.lints, self.unit[place]);
        let pointer = self.place(place, true);
        if matches!(kind, ExprKind::Local(_) | ExprKind::Global(..))
            || lints.class_of(ty) == Class::Void
        {
            return pointer;
        }
        self.check_alive(pointer, place);
        let size = self
            .unit
            .types
            .fixed_size(ty)
            .filter(|_| lints.bit_field(place).is_none())
            .unwrap_or(1) as i64;
        // gcc makes nothing of an access that starts within a variable.
        let size = if let Object::Variable(_) = pointer.object { 1 } else { size };
        match (pointer.object, pointer.offset, pointer.size) {
            (Object::Null, Some(0..NULL_PAGE), _)
                if !ty.is_volatile() && self.is_sure(pointer.basis) =>
            {
                lint!(lints, NullDereference, span, "null pointer dereference")
            }
            (_, Some(offset), Some(room))
                if (offset < 0 || offset.saturating_add(size) > room)
                    && self.is_stray(pointer.basis, span) =>
            {
                let object = self.describe(pointer.object);
                lint!(
                    lints,
                    ArrayBounds,
                    span,
                    "access at offset {offset} is outside the bounds of {object}, which has {room} bytes"
                );
            }
            _ => {}
        }
        pointer
    }

    /// Checks a subscript against the array's own type. Gives whether it is outside.
    pub(super) fn is_outside(&mut self, array: ExprId, index: Value) -> bool {
        let (lints, Expr { kind, ty, span, .. }) = (self.lints, self.unit[array]);
        let (TypeKind::Array { length: Length::Fixed(length), .. }, Value::Number(index, basis)) =
            (self.unit.types.kind(ty), index)
        else {
            return false;
        };
        let has_bounds = match kind {
            ExprKind::Member(..) => !self.is_open_ended(array),
            ExprKind::Index(base, _) => matches!(self.unit[base].kind, ExprKind::Decay(_)),
            _ => self.unit.named(array).is_some_and(|decl| self.size_of(decl).is_some()),
        };
        if !has_bounds || (0..length.into()).contains(&index) {
            return false;
        }
        if self.is_stray(basis, span) {
            let (ty, side) = (lints.quote(ty), if index < 0 { "below" } else { "above" });
            match length {
                0 => lint!(
                    lints,
                    ZeroLengthBounds,
                    span,
                    "array subscript {index} is outside the bounds of an interior zero-length array {ty}"
                ),
                _ => lint!(
                    lints,
                    ArrayBounds,
                    span,
                    "array subscript {index} is {side} array bounds of {ty}"
                ),
            }
        }
        true
    }

    /// Whether to report now an access at `span` that is out of bounds.
    fn is_stray(&mut self, basis: Basis, span: Span) -> bool {
        if self.lints.pp.diagnostics.is_expansion(span)
            || !self.is_sure(Basis { is_last_round: false, ..basis })
        {
            return false;
        }
        if let Some(rounds) =
            self.rounds.as_mut().filter(|it| basis.is_last_round && it.branches == self.branches)
        {
            rounds.faults.push(span);
        }
        !basis.is_last_round
            && [Warning::ArrayBounds, Warning::ZeroLengthBounds]
                .iter()
                .any(|&it| self.lints.is_due(it, Level::O2))
    }

    /// A counted loop has run to its end.
    pub(super) fn report_rounds(&self, Rounds { last, faults, .. }: Rounds) {
        use Warning::{AggressiveLoopOptimizations, ArrayBounds};
        let is_for_bounds =
            self.lints.is_named(ArrayBounds) && !self.lints.is_named(AggressiveLoopOptimizations);
        let warning = if is_for_bounds { ArrayBounds } else { AggressiveLoopOptimizations };
        if let Some(&span) = faults.first().filter(|_| self.lints.is_due(warning, Level::O1)) {
            self.lints.warn(
                warning,
                span,
                format!("iteration {last} invokes undefined behavior: it goes outside the array"),
            );
        }
    }

    /// Whether a member ends its record, so that programs may use it to reach what follows.
    pub(super) fn is_open_ended(&self, mut member: ExprId) -> bool {
        while let ExprKind::Member(whole, field) = self.unit[member].kind {
            match self.unit.types.record(self.unit[whole].ty) {
                Some(record) if !record.is_union && record.fields().next_back() != Some(field) => {
                    return false;
                }
                _ => member = whole,
            }
        }
        true
    }

    /// The size of a variable, unless its definition may be larger than its type.
    pub(super) fn size_of(&self, decl: DeclId) -> Option<u64> {
        let (types, ty) = (&self.unit.types, self.unit[decl].ty);
        let is_elsewhere = self.unit.symbol(decl).is_some()
            && !self.unit[decl].flags.has(DeclFlags::DEFINED | DeclFlags::TENTATIVE);
        // A symbol of the linker's is often declared as one character.
        let is_marker = is_elsewhere
            && !matches!(types.kind(ty), TypeKind::Array { length: Length::Fixed(2..), .. });
        let has_size = types.is_complete(ty)
            && types.class(ty) != Class::Function
            && !types.has_flexible_array(ty);
        types.fixed_size(ty).filter(|&size| size > 0 && has_size && !is_marker)
    }

    pub(super) fn describe(&self, object: Object) -> String {
        match object {
            Object::Variable(decl) => format!("'{}'", self.lints.decl_name(decl)),
            Object::Literal(_) => "a string literal".into(),
            _ => "the allocated object".into(),
        }
    }

    /// The pointer is used by `user`, so its object must still be there.
    pub(super) fn check_alive(&mut self, pointer: Pointer, user: ExprId) {
        let (lints, span) = (self.lints, self.unit[user].span);
        match pointer.object {
            _ if !self.is_sure(Basis::PLAIN) => {}
            Object::Variable(decl) if self.ended.remove(&decl) => {
                let name = lints.decl_name(decl);
                lint!(lints, DanglingPointer, span, "using a dangling pointer to '{name}'");
                lints.annotate(self.unit[decl].span, format!("'{name}' declared here"));
            }
            object
                if let Some(Value::Freed(call, branches)) = self.facts.get(Key::Object(object))
                    && (self.branches <= branches
                        || lints.level(Warning::UseAfterFree, span) > 1) =>
            {
                lint!(lints, UseAfterFree, span, "pointer used after 'free'");
                lints.annotate(self.unit[call].span, "call to 'free' here");
                self.facts.set(Key::Object(object), Value::Unknown, false);
            }
            _ => {}
        }
    }

    /// The local of the current function that a value points into.
    fn local_target(&self, value: Value) -> Option<DeclId> {
        let Value::Pointer(Pointer { object: Object::Variable(decl), .. }) = value else {
            return None;
        };
        let own = &self.unit[self.lints.body.function?].decls;
        (self.unit.local(decl).is_some() && decl.index() >= own.start).then_some(decl)
    }

    /// The warning that is due if a store of `value` to `target`, at `place`, outlives the function.
    pub(super) fn escaping(&self, value: Value, place: Pointer, target: ExprId) -> Option<Pending> {
        let local =
            self.local_target(value).filter(|_| self.lints.wants(Warning::DanglingPointer))?;
        let outlives = match place.object {
            Object::Variable(decl) => self.unit.symbol(decl).is_some(),
            object => matches!(object, Object::Argument(_)),
        };
        let span = self.unit[target].span;
        let message = format!(
            "storing the address of local variable '{}' in '{}'",
            self.lints.decl_name(local),
            self.lints.text(span)
        );
        (outlives
            && !self.unit[target].ty.is_volatile()
            && !matches!(self.unit[target].kind, ExprKind::Index(..)))
        .then_some(Pending { warning: Warning::DanglingPointer, span, message })
    }

    pub(super) fn give_back(&mut self, result: ExprId) {
        let value = self.value(result);
        let Value::Pointer(pointer) = value else { return };
        // An address that is taken right here has been reported already.
        let is_plain = matches!(
            self.unit[self.unit.without_conversions(result)].kind,
            ExprKind::AddressOf(_) | ExprKind::Decay(_)
        );
        if self.local_target(value).is_none() && !matches!(pointer.object, Object::Stack(_)) {
            self.check_alive(pointer, result);
        } else if !is_plain
            && self.is_sure(pointer.basis)
            && self.lints.is_due(Warning::ReturnLocalAddr, Level::O2)
        {
            lint!(
                self.lints,
                ReturnLocalAddr,
                self.unit[result].span,
                "function returns address of local variable"
            );
        }
    }

    /// `test` compares the pointer with null.
    pub(super) fn check_null_test(&self, pointer: Pointer, test: ExprId) {
        let (lints, span) = (self.lints, self.unit[test].span);
        if let (Object::Argument(parameter), Some(0)) = (pointer.object, pointer.offset)
            && let Some(function) = lints.body.function.map(|id| &self.unit[id])
            && let Some(index) = function.parameters.iter().position(|&it| it == parameter)
            && lints.forbids_null(function.decl, index)
            && self.is_sure(Basis::PLAIN)
            && !lints.is_from_macro(span)
        {
            lint!(
                lints,
                NonnullCompare,
                span,
                "'nonnull' argument '{}' compared to NULL",
                lints.decl_name(parameter)
            );
        }
    }
}
