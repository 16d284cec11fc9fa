//! Matches the arguments of a call with the directives of its format.

use gimlet_base::Fix;

use super::directives::{Directive, Wanted};
use crate::prelude::*;

impl Lints<'_, '_, '_> {
    /// `skipped` arguments of the call come before `values`. The literal is at `format`.
    pub(super) fn match_arguments(
        &self,
        directives: &[Directive],
        values: &[ExprId],
        skipped: usize,
        format: Span,
    ) {
        let (mut next, mut used, mut is_numbered) = (0.., 0, None);
        for directive in directives {
            for (place, (position, wanted)) in directive.needs().enumerate() {
                if *is_numbered.get_or_insert(position.is_some()) != position.is_some() {
                    return lint!(
                        self,
                        Format,
                        format,
                        "only some directives of the format have a '$' operand number"
                    );
                }
                let index = position.or_else(|| next.next()).unwrap_or(0);
                let Some(&value) = values.get(index) else {
                    return lint!(
                        self,
                        Format,
                        format,
                        "format '{directive}' expects a matching '{wanted}' argument"
                    );
                };
                used = used.max(index + 1);
                let is_mismatch =
                    self.match_argument(directive, wanted, value, skipped + index + 1);
                if is_mismatch && place + 1 == directive.needs().count() {
                    self.corrected(directive, value, format)
                        .into_iter()
                        .for_each(|fix| self.offer(fix));
                }
            }
        }
        if let Some(&extra) = values.get(used) {
            lint!(self, FormatExtraArgs, self.span(extra), "too many arguments for format");
        }
    }

    /// Gives whether it warned of the type of the argument, which has this `number`.
    fn match_argument(
        &self,
        directive: &Directive,
        wanted: Wanted,
        value: ExprId,
        number: usize,
    ) -> bool {
        let (types, ty, span) = (&self.unit.types, self.ty(value), self.span(value));
        let inner = (0..wanted.pointers).try_fold(ty, |ty, _| types.pointee(ty));
        let warning = match inner {
            _ if ty == Type::ERROR
                || wanted.pointers > 0 && types.class(ty) == Class::NullPointer =>
            {
                return false;
            }
            Some(inner) if self.suits(inner, wanted.base) => {
                if (directive.is_scan || directive.conversion == b'n')
                    && types.pointee(ty).is_some_and(Type::is_const)
                {
                    lint!(self, Format, span, "writing into constant object (argument {number})");
                }
                if !self.wants(Warning::FormatSignedness)
                    || !self.differs_in_sign(directive, wanted, value, inner)
                {
                    return false;
                }
                Warning::FormatSignedness
            }
            _ => Warning::Format,
        };
        let ty = self.quote(ty);
        self.warn(warning, span, format!("format '{directive}' expects argument of type '{wanted}', but argument {number} has type {ty}"));
        true
    }

    /// As in gcc, signedness does not matter, but `long` is not `long long`.
    fn suits(&self, ty: Type, wanted: TypeKind) -> bool {
        let types = &self.unit.types;
        match wanted {
            _ if ty == Type::ERROR || types.precision(ty) != 0 => true,
            TypeKind::Int(kind) => {
                types.int_kind(ty).is_some_and(|given| given.rank() == kind.rank())
            }
            TypeKind::Float(kind) => {
                types.float_kind(ty).is_some_and(|given| given.format() == kind.format())
            }
            _ => true,
        }
    }

    /// `ty` is that of the value, or of what it points to.
    fn differs_in_sign(
        &self,
        directive: &Directive,
        wanted: Wanted,
        value: ExprId,
        ty: Type,
    ) -> bool {
        let (types, written) = (&self.unit.types, self.as_written(value));
        let is_promoted = wanted.pointers == 0
            && self
                .unwidened(written)
                .is_some_and(|it| it.1.low == 0 && it.1.high <= i32::MAX.into());
        b"diouxX".contains(&directive.conversion)
            && matches!((types.kind(ty), wanted.base), (TypeKind::Int(a), TypeKind::Int(b)) if a.is_signed() != b.is_signed())
            && !is_promoted
            && self.enum_of(written).is_none()
    }

    /// Changes a directive to suit its value, if it stands plainly in the literal at `format`.
    fn corrected(&self, directive: &Directive, value: ExprId, format: Span) -> Option<Fix> {
        let source = self.pp.sources.text(format);
        let (start, _) =
            source.iter().enumerate().filter(|it| *it.1 == b'%').nth(directive.percents_before)?;
        let has_macro = (format.start..format.start + start as u32)
            .any(|start| self.is_from_macro(Span { start, ..format }));
        if has_macro
            || !source[start..].starts_with(directive.text)
            || b"[n".contains(&directive.conversion)
        {
            return None;
        }
        let ty = if directive.is_scan {
            self.unit.types.pointee(self.ty(value))?
        } else {
            self.ty(value)
        };
        let text = self.conversion_for(ty, directive)?;
        let end = format.start + (start + directive.text.len()) as u32;
        let old = Span { start: end - 1 - directive.length.len() as u32, end };
        Some(Fix::new(format!("use '%{text}'")).replace(old, text))
    }

    /// The length and the conversion for a type, as near to those of `old` as they can be.
    fn conversion_for(&self, ty: Type, old: &Directive) -> Option<String> {
        let types = &self.unit.types;
        let keep = |family: &str, usual| {
            if family.contains(old.conversion as char) { old.conversion as char } else { usual }
        };
        let (length, conversion) = match types.kind(ty) {
            TypeKind::Pointer(to)
                if !old.is_scan && types.int_kind(to).is_some_and(|it| it.rank() == 1) =>
            {
                ("", 's')
            }
            TypeKind::Pointer(_) => ("", 'p'),
            TypeKind::Float(FloatKind::Float) => ("", keep("aAeEFgG", 'f')),
            TypeKind::Float(FloatKind::Double) => {
                (if old.is_scan { "l" } else { "" }, keep("aAeEFgG", 'f'))
            }
            TypeKind::Float(FloatKind::LongDouble) => ("L", keep("aAeEFgG", 'f')),
            _ => {
                let kind = types.int_kind(ty)?;
                let length = match types.typedef(ty).map(|it| self.name(it.name)) {
                    Some("size_t" | "ssize_t") => "z",
                    Some("ptrdiff_t") => "t",
                    Some("intmax_t" | "uintmax_t") => "j",
                    _ => {
                        *["hh", "h", "", "l", "ll"].get(usize::from(kind.rank()).checked_sub(1)?)?
                    }
                };
                (length, if kind.is_signed() { keep("ioxX", 'd') } else { keep("oxX", 'u') })
            }
        };
        Some(format!("{length}{conversion}"))
    }
}
