//! Casts that do more than they seem to.

use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `cast` has just been made of `operand`.
    pub fn warn_of_cast(&self, operand: ExprId, cast: ExprId) {
        let (types, Expr { kind, ty: to, span, .. }) = (&self.unit.types, self.unit[cast]);
        if self.wants(Warning::BadFunctionCast) {
            self.warn_of_cast_call(operand, to, span);
        }
        let from = self.ty(if let ExprKind::Convert(value) = kind { value } else { operand });
        let Some((source, target)) = types.pointee(from).zip(types.pointee(to)) else { return };
        if self.wants(Warning::CastQual) {
            self.warn_of_dropped_qualifiers(operand, from, to, span);
        }
        if self.wants(Warning::CastAlign)
            && self.level(Warning::CastAlign, span) > 1
            && types.is_complete(source)
            && types.is_complete(target)
            && self.class_of(source) != Class::Function
            && types.align(target) > types.align(source)
        {
            lint!(self, CastAlign, span, "cast increases required alignment of target type");
        }
        if self.wants(Warning::CastFunctionType)
            && let Some((before, after)) = types.signature(from).zip(types.signature(to))
            && !self.is_called_alike(before, after)
        {
            let (from, to) = (self.quote(from), self.quote(to));
            lint!(
                self,
                CastFunctionType,
                span,
                "cast between incompatible function types from {from} to {to}"
            );
        }
        if self.wants(Warning::StrictAliasing) && self.level(Warning::StrictAliasing, span) < 3 {
            self.warn_of_punning(cast);
        }
    }

    fn warn_of_cast_call(&self, operand: ExprId, to: Type, span: Span) {
        let (types, from) = (&self.unit.types, self.ty(operand));
        let kind = |ty| (std::mem::discriminant(&types.kind(ty)), types.is_bool(ty));
        if matches!(self.unit[operand].kind, ExprKind::Call(..))
            && !matches!(types.class(to), Class::Void | Class::Error)
            && kind(from) != kind(to)
        {
            let (from, to) = (self.quote(from), self.quote(to));
            lint!(
                self,
                BadFunctionCast,
                span,
                "cast from function call of type {from} to non-matching type {to}"
            );
        }
    }

    fn warn_of_dropped_qualifiers(&self, operand: ExprId, from: Type, to: Type, span: Span) {
        let types = &self.unit.types;
        let step = |&(from, to): &(Type, Type)| types.pointee(from).zip(types.pointee(to));
        let levels: SmallVec<[_; 4]> = std::iter::successors(step(&(from, to)), step).collect();
        let mut lost = Qualifiers::NONE;
        for (from, to) in &levels {
            lost |= from.qualifiers().without(to.qualifiers() | Qualifiers::ATOMIC);
        }
        if self.is_constant_literal(operand) && !levels[0].1.is_const() {
            lost |= Qualifiers::CONST;
        }
        if !lost.is_empty() {
            let lost = lost.words().collect::<Vec<_>>().join(" ");
            return lint!(
                self,
                CastQual,
                span,
                "cast discards '{lost}' qualifier from pointer target type"
            );
        }
        // Through a `const char **` that was a `char **`, a constant can become writable.
        let deepest_added =
            levels.iter().rposition(|it| !it.0.qualifiers().contains(it.1.qualifiers()));
        let (source, target) = levels[levels.len() - 1];
        if levels[..deepest_added.unwrap_or(0)].iter().any(|it| !it.1.is_const())
            && types.compatible_unqualified(source, target)
        {
            let (from, to) = (self.quote(from), self.quote(to));
            lint!(
                self,
                CastQual,
                span,
                "to be safe all intermediate pointers in cast from {from} to {to} must be 'const' qualified"
            );
        }
    }

    /// As in gcc, `void (*)(void)` stands for any function, and all pointers are alike.
    pub(super) fn is_called_alike(&self, a: Signature, b: Signature) -> bool {
        let types = &self.unit.types;
        let is_generic = |it: Signature| {
            types.is_void(it.result) && it.has_prototype && it.parameters.is_empty()
        };
        let is_alike = |a: Type, b: Type| match (types.int_kind(a), types.int_kind(b)) {
            (Some(a), Some(b)) => {
                a.size() == b.size() && (a.is_signed() == b.is_signed() || a.size() >= 4)
            }
            _ => {
                types.pointee(a).and(types.pointee(b)).is_some()
                    || types.compatible_unqualified(a, b)
            }
        };
        let has_fewer = |a: Signature, b: Signature| {
            a.has_prototype && !a.is_variadic && a.parameters.len() < b.parameters.len()
        };
        is_generic(a)
            || is_generic(b)
            || is_alike(a.result, b.result)
                && !has_fewer(a, b)
                && !has_fewer(b, a)
                && types[a.parameters]
                    .iter()
                    .zip(&types[b.parameters])
                    .all(|(&a, &b)| is_alike(a, b))
    }

    /// Looks at a pointer that may be the address of a variable under another type: `(int *) &real`.
    pub(super) fn warn_of_punning(&self, pointer: ExprId) {
        let (types, options) = (&self.unit.types, self.pp.options);
        if self.has_flag(pointer, ExprFlags::CAST)
            && options.level >= gimlet_base::Level::O2
            && !options.no_strict_aliasing
            && let ExprKind::Convert(address) = self.unit[pointer].kind
            && let ExprKind::AddressOf(object) | ExprKind::Decay(object) = self.unit[address].kind
            && matches!(
                self.unit[object].kind,
                ExprKind::Local(_) | ExprKind::Global(..) | ExprKind::Member(..)
            )
            && let Some(viewed) = types.pointee(self.ty(pointer))
            && !self.may_hold(viewed, self.ty(object), &mut 64)
            && !self.may_hold(self.ty(object), viewed, &mut 64)
        {
            let message = "dereferencing type-punned pointer will break strict-aliasing rules";
            lint!(self, StrictAliasing, self.span(pointer), "{message}");
        }
    }

    /// Whether an object of type `whole` may be, or have in it, something that `part` can access.
    fn may_hold(&self, whole: Type, part: Type, fuel: &mut u32) -> bool {
        use TypeKind::*;
        let types = &self.unit.types;
        let (whole, part) = (types.innermost_element(whole), types.innermost_element(part));
        *fuel = fuel.saturating_sub(1);
        let unsigned = |ty| types.int_kind(ty).map(IntKind::to_unsigned);
        match (types.kind(whole), types.kind(part)) {
            _ if *fuel == 0 || types.may_alias(whole) || !types.is_complete(whole) => true,
            _ if unsigned(whole) == Some(IntKind::UnsignedChar)
                || types.compatible_unqualified(whole, part) =>
            {
                true
            }
            (Record(id), _) => {
                types[id].fields().any(|field| self.may_hold(types[field].ty, part, fuel))
            }
            (Complex(element) | Vector { element, .. }, _) => self.may_hold(element, part, fuel),
            (Pointer(_), Pointer(_)) | (Function(_), _) => true,
            _ => unsigned(whole).is_some() && unsigned(whole) == unsigned(part),
        }
    }
}
