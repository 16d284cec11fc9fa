//! Checks the arguments of `printf`, `scanf` and their kin against the format.

mod directives;

use directives::{Need, Wanted, needs};
use gimlet_base::symbol::Linkage;

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FormatStyle {
    Print,
    Scan,
}

/// What `__attribute__((format))` says. Positions count from 1.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub style: FormatStyle,
    pub string: u8,
    /// The first argument that the format consumes; 0 if they come in a `va_list`.
    pub first: u8,
}

/// The C library's headers leave these to the compiler.
fn library_format(name: &str) -> Option<Format> {
    let (style, string) = match name {
        "printf" => (FormatStyle::Print, 1),
        "fprintf" | "sprintf" => (FormatStyle::Print, 2),
        "snprintf" => (FormatStyle::Print, 3),
        "scanf" => (FormatStyle::Scan, 1),
        "fscanf" | "sscanf" => (FormatStyle::Scan, 2),
        _ => return None,
    };
    Some(Format { style, string, first: string + 1 })
}

impl Parser<'_, '_> {
    pub(super) fn warn_of_format(&mut self, callee: DeclId, arguments: &[ExprId], span: Span) {
        let is_external = |id: SymbolId| self.symbols[id].linkage != Linkage::Internal;
        let is_library =
            !self.pp.options.no_builtin && self.unit.symbol(callee).is_some_and(is_external);
        let known = || library_format(self.decl_name(callee)).filter(|_| is_library);
        let Some(format) = self.remarks_on(callee).format.or_else(known) else { return };
        let first = usize::from(format.first).wrapping_sub(1);
        let (Some(&string), Some(values)) =
            (arguments.get(usize::from(format.string) - 1), arguments.get(first..))
        else {
            return;
        };
        if values.last().is_some_and(|&it| {
            matches!(self.unit[it].kind, ExprKind::Builtin(Builtin::VaArgPack, _))
        }) {
            return;
        }
        match self.literal_text(string).map(|text| (text.is_empty(), needs(text, format.style))) {
            Some((true, _)) => {
                warning!(self, FormatZeroLength, self.span(string), "zero-length format string")
            }
            Some((_, Ok(Some(needs)))) => {
                self.match_arguments(&needs, values, first, self.span(string))
            }
            Some((_, Ok(None))) => {}
            Some((_, Err(fault))) => warning!(self, Format, self.span(string), "{fault}"),
            None if values.is_empty() && self.is_variable_text(string) => {
                warning!(
                    self,
                    FormatSecurity,
                    span,
                    "format not a string literal and no format arguments"
                );
            }
            None => {}
        }
    }

    /// Whether a string may hold anything. A call may be to `gettext`, and a constant is the author's.
    fn is_variable_text(&self, string: ExprId) -> bool {
        let Expr { kind, ty, .. } = self.unit[self.unit.without_conversions(string)];
        match kind {
            ExprKind::Decay(array) => {
                !self.ty(array).is_const() && !matches!(self.unit[array].kind, ExprKind::String(_))
            }
            ExprKind::Local(_)
            | ExprKind::Global(..)
            | ExprKind::Member(..)
            | ExprKind::Index(..)
            | ExprKind::Deref(_) => !ty.is_const(),
            _ => false,
        }
    }

    /// `skipped` arguments of the call come before `values`.
    fn match_arguments(&mut self, needs: &[Need], values: &[ExprId], skipped: usize, format: Span) {
        for (index, Need { directive, wanted }) in needs.iter().enumerate() {
            let Some(&value) = values.get(index) else {
                return warning!(
                    self,
                    Format,
                    format,
                    "format '{directive}' expects a matching '{wanted}' argument"
                );
            };
            if !self.suits(self.ty(value), *wanted) {
                let (position, ty) = (skipped + index + 1, self.quote(self.ty(value)));
                warning!(
                    self,
                    Format,
                    self.span(value),
                    "format '{directive}' expects argument of type '{wanted}', but argument {position} has type {ty}"
                );
            }
        }
        if let Some(&extra) = values.get(needs.len()) {
            warning!(self, FormatExtraArgs, self.span(extra), "too many arguments for format");
        }
    }

    /// As in gcc, signedness does not matter, but `long` is not `long long`.
    fn suits(&self, ty: Type, wanted: Wanted) -> bool {
        let types = &self.unit.types;
        let Some(ty) = (0..wanted.pointers).try_fold(ty, |ty, _| types.pointee(ty)) else {
            return ty == Type::ERROR || types.class(ty) == Class::NullPointer;
        };
        match wanted.base {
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
}
