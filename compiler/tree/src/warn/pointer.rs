//! Pointers that are not what they are taken for: never null, not aligned, or not writable.

use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `pointer`, as written, is tested for null at `at`. The test gives `result` if it is not.
    pub(super) fn warn_of_null_test(&self, pointer: ExprId, result: Option<bool>, at: Span) {
        let Some(what) = self.never_null(pointer).filter(|_| !self.is_from_macro(at)) else {
            return;
        };
        match result {
            None => lint!(self, Address, at, "{what} will always evaluate as 'true'"),
            Some(result) => lint!(
                self,
                Address,
                at,
                "the comparison will always evaluate as '{result}' for {what} will never be NULL"
            ),
        }
    }

    /// Describes an address that cannot be null.
    fn never_null(&self, pointer: ExprId) -> Option<String> {
        let is_past = |index| self.range(index).is_some_and(|it| it.low != 0 || it.high != 0);
        let sum = || format!("the sum '{}'", self.text(self.span(pointer)));
        let mut object = match self.unit[pointer].kind {
            ExprKind::AddressOf(object) | ExprKind::Decay(object) => object,
            ExprKind::PointerOffset(_, base, index) => {
                return (is_past(index)
                    && !self.is_literal(base)
                    && !self.pp.options.keep_null_checks)
                    .then(sum);
            }
            _ if matches!(self.class(pointer), Class::Array | Class::Function) => pointer,
            _ => return None,
        };
        while let ExprKind::Index(base, _) = self.unit[object].kind
            && let ExprKind::Decay(array) = self.unit[base].kind
        {
            object = array;
        }
        let whole = self.whole_object(object);
        let name = match self.unit[object].kind {
            _ if self.unit.named(whole).is_some_and(|decl| self.is_weak(decl)) => return None,
            // `offsetof`, written out.
            _ if matches!(self.unit[whole].kind, ExprKind::Deref(base) if self.is_literal(base)) => {
                return None;
            }
            ExprKind::Member(_, field) => self.unit[field].name?,
            _ => self.unit[self.unit.named(object)?].name?,
        };
        Some(format!("the address of '{}'", self.name(name)))
    }

    /// Whether `-Wwrite-strings` makes this a pointer to what is `const`.
    pub(super) fn is_constant_literal(&self, mut value: ExprId) -> bool {
        if let ExprKind::Decay(array) = self.unit[value].kind {
            value = array;
        }
        self.wants(Warning::WriteStrings)
            && matches!(self.unit[value].kind, ExprKind::String(_))
            && self.level(Warning::WriteStrings, self.span(value)) > 0
    }

    /// Whether converting `value` to the type `to` makes a string literal writable, against the
    /// wishes of `-Wwrite-strings`.
    pub fn exposes_literal(&self, value: ExprId, to: Type) -> bool {
        let is_literal = |value: ExprId| match self.unit[value].kind {
            ExprKind::Conditional(_, a, b) => {
                self.is_constant_literal(a) || self.is_constant_literal(b)
            }
            _ => self.is_constant_literal(value),
        };
        // gcc reports it under that name, so code for gcc silences it by that name.
        let is_wanted = || self.level(Warning::DiscardedQualifiers, self.span(value)) > 0;
        self.unit.types.pointee(to).is_some_and(|it| !it.is_const())
            && is_literal(value)
            && is_wanted()
    }

    /// `value` is about to be converted to the type `to`.
    pub fn warn_of_packed_address(&self, value: ExprId, to: Type) {
        let (types, value) = (&self.unit.types, self.unit.without_conversions(value));
        let Some(target) = types.pointee(to).filter(|&it| types.is_complete(it)) else { return };
        let (ExprKind::AddressOf(mut place) | ExprKind::Decay(mut place)) = self.unit[value].kind
        else {
            return;
        };
        let needed = types.align(target);
        loop {
            place = match self.unit[place].kind {
                ExprKind::Index(base, _) if let ExprKind::Decay(array) = self.unit[base].kind => {
                    array
                }
                ExprKind::Member(whole, field) => {
                    let (Field { is_packed, offset, ty, .. }, record) =
                        (self.unit[field], self.ty(whole));
                    if is_packed
                        && types.align(ty) > 1
                        && (needed > types.align(record) || offset % needed != 0)
                    {
                        let record = self.quote(record.bare());
                        return lint!(
                            self,
                            AddressOfPackedMember,
                            self.span(value),
                            "taking address of packed member of {record} may result in an unaligned pointer value"
                        );
                    }
                    whole
                }
                _ => return,
            }
        }
    }
}
