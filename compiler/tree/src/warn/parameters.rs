//! Parameters that two declarations of a function write differently: `int a[2]` and `int a[4]` are
//! one type, but not one promise.

use crate::check::hints::Bound;
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// The brackets of a parameter in the function's first prototype.
    pub(super) fn bound_of(&self, function: DeclId, index: usize) -> Option<Bound> {
        self.hints.bounds.get(self.hints.prototypes.get(&function)?.get(index)?).copied()
    }

    pub fn warn_of_changed_bounds(&self, function: DeclId, parameters: &[DeclId]) {
        let Some(first) = self.hints.prototypes.get(&function) else { return };
        if self.unit[function].name.is_some_and(|name| self.is_library_name(name)) {
            return;
        }
        for (number, (&old, &new)) in (1..).zip(first.iter().zip(parameters)) {
            let [before, now] = [old, new].map(|decl| self.hints.bounds.get(&decl).copied());
            // The bound of a typedef like `va_list` is no choice of the declaration's.
            let is_hidden = |decl: DeclId, bound: Option<Bound>| {
                bound.is_none() && self.unit[decl].flags.has(DeclFlags::ARRAY_PARAMETER)
            };
            let length = |bound: Option<Bound>| bound.map_or(Length::Unknown, |it| it.length);
            let (span, shown) = (self.unit[new].span, |decl: DeclId, bound: Option<Bound>| {
                self.quote(bound.map_or(self.unit[decl].ty, |it| it.ty))
            });
            let least_level =
                if before.into_iter().chain(now).any(|it| it.is_static) { 1 } else { 2 };
            let (warning, fault) = match (length(before), length(now)) {
                _ if is_hidden(old, before) || is_hidden(new, now) => continue,
                (Length::Variable(_), Length::Variable(_)) => continue,
                (_, Length::Variable(_)) => {
                    (Warning::VlaParameter, "declared as a variable length array")
                }
                (Length::Variable(_), _) if now.is_none() => {
                    (Warning::VlaParameter, "declared as a pointer")
                }
                (Length::Variable(_), _) => {
                    (Warning::VlaParameter, "declared as an ordinary array")
                }
                (Length::Unknown | Length::Fixed(0), Length::Unknown | Length::Fixed(0)) => {
                    continue;
                }
                (a, b) if a == b || self.level(Warning::ArrayParameter, span) < least_level => {
                    continue;
                }
                _ if now.is_none() => (Warning::ArrayParameter, "declared as a pointer"),
                _ => (Warning::ArrayParameter, "with mismatched bound"),
            };
            self.warn(
                warning,
                span,
                format!("argument {number} of type {} {fault}", shown(new, now)),
            );
            self.annotate(
                self.unit[old].span,
                format!("previously declared as {}", shown(old, before)),
            );
        }
    }
}
