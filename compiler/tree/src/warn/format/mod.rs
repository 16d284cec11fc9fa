//! Checks the arguments of `printf`, `scanf` and their kin against the format.

mod arguments;
pub(super) mod directives;
mod origin;

use directives::directives;
use gimlet_base::Fix;
use origin::Origins;

use crate::prelude::*;

/// The C library's headers leave these to the compiler.
fn library_format(name: &str) -> Option<Format> {
    use FormatStyle::*;
    let checked = name.strip_prefix("__").and_then(|it| it.strip_suffix("_chk"));
    let name = checked.or(name.strip_suffix("_unlocked")).unwrap_or(name);
    let with_list = name.strip_prefix('v');
    let (style, string) = match (with_list.unwrap_or(name), checked.is_some()) {
        ("printf", false) => (Print, 0),
        ("fprintf" | "sprintf", false) | ("printf", true) => (Print, 1),
        ("snprintf", false) | ("fprintf", true) => (Print, 2),
        ("sprintf", true) => (Print, 3),
        ("snprintf", true) => (Print, 4),
        ("scanf", false) => (Scan, 0),
        ("fscanf" | "sscanf", false) => (Scan, 1),
        ("strftime", false) => return Some(Format { style: Time, string: 2, first: None }),
        _ => return None,
    };
    Some(Format { style, string, first: with_list.is_none().then_some(string + 1) })
}

impl Lints<'_, '_, '_> {
    /// Which argument of a function is its format, if any is.
    pub(super) fn format_of(&self, callee: ExprId) -> Option<Format> {
        self.call_attributes(callee).format.or_else(|| library_format(self.library_name(callee)?))
    }

    pub(super) fn warn_of_format(&self, callee: ExprId, arguments: &[ExprId], span: Span) {
        let Some(format) = self.format_of(callee) else { return };
        let Some(&string) = arguments.get(usize::from(format.string)) else { return };
        let is_pack =
            |&it: &ExprId| matches!(self.unit[it].kind, ExprKind::Builtin(Builtin::VaArgPack, _));
        let first =
            format.first.map(usize::from).filter(|_| !arguments.last().is_some_and(is_pack));
        let values = first.and_then(|first| Some((first, arguments.get(first..)?)));

        let Origins { literals, is_variable } = self.origins_of_format(string);
        match values {
            _ if !is_variable => {}
            Some((_, [])) if self.wants(Warning::FormatSecurity) => {
                let message = "format not a string literal and no format arguments";
                self.warn(Warning::FormatSecurity, span, message);
                if format.style == FormatStyle::Print {
                    self.offer(
                        Fix::new("print it with '%s'").insert(self.span(string).start, "\"%s\", "),
                    );
                }
            }
            None if format.style != FormatStyle::Time => {
                self.suggest_format_attribute(format, string, span)
            }
            _ => lint!(self, FormatNonliteral, span, "format not a string literal, so not checked"),
        }
        // Of several formats, one may well use fewer arguments than another.
        if let (&[literal], false) = (&literals[..], is_variable) {
            self.check_literal_format(literal, format.style, values);
        }
    }

    /// The current function passes `string` on as a format, with a `va_list`.
    fn suggest_format_attribute(&self, format: Format, string: ExprId, span: Span) {
        let parameter = self.unit.named(self.as_written(string)).and_then(|it| self.unit.local(it));
        let archetype = match format.style {
            FormatStyle::Print => "gnu_printf",
            FormatStyle::Scan => "gnu_scanf",
            _ => return,
        };
        let own = self
            .body
            .function
            .and_then(|id| self.unit.types.signature(self.unit[self.unit[id].decl].ty));
        if parameter.is_some_and(|it| it.is_parameter)
            && own.is_some_and(|it| it.attributes.format.is_none())
        {
            let name = self.enclosing_function_name();
            lint!(
                self,
                SuggestAttributeFormat,
                span,
                "function '{name}' might be a candidate for '{archetype}' format attribute"
            );
        }
    }

    /// `values` are the arguments that the format consumes, with the index of the first.
    fn check_literal_format(
        &self,
        literal: ExprId,
        style: FormatStyle,
        values: Option<(usize, &[ExprId])>,
    ) {
        let (span, Some(text)) = (self.span(literal), self.literal_text(literal)) else { return };
        let array = match self.unit[self.unit.without_conversions(literal)].kind {
            ExprKind::Decay(array) => self.unit.types.fixed_size(self.ty(array)),
            _ => None,
        };
        if array > Some(text.len() as u64 + 1) {
            lint!(self, FormatContainsNul, span, "embedded '\\0' in format");
        } else if text.is_empty() {
            lint!(self, FormatZeroLength, span, "zero-length format string");
        }
        let directives = match style {
            FormatStyle::Other => return,
            FormatStyle::Time => return self.check_time_format(text, span),
            _ => directives(text, style == FormatStyle::Scan),
        };
        match directives {
            Ok(Some(directives)) => {
                for fault in directives.iter().filter_map(|it| it.misused_flag()) {
                    lint!(self, Format, span, "{fault}");
                }
                if let Some((first, values)) = values {
                    self.match_arguments(&directives, values, first, span);
                }
            }
            Err(fault) => lint!(self, Format, span, "{fault}"),
            Ok(None) => {}
        }
    }

    fn check_time_format(&self, text: &[u8], span: Span) {
        let mut characters = text.iter().map(|&byte| byte as char);
        while characters.any(|it| it == '%') {
            let mut has_era = false;
            match characters
                .by_ref()
                .inspect(|&it| has_era |= it == 'E')
                .find(|it| !"_-^#+0123456789EO".contains(*it))
            {
                None => lint!(self, Format, span, "spurious trailing '%' in format"),
                Some(it) if !"aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%".contains(it) => {
                    lint!(self, Format, span, "unknown conversion '%{it}' in format")
                }
                Some(it @ ('y' | 'g' | 'D' | 'c' | 'x')) if !has_era => {
                    let when = if "cx".contains(it) { " in some locales" } else { "" };
                    lint!(self, FormatY2k, span, "'%{it}' yields only last 2 digits of year{when}");
                }
                Some(_) => {}
            }
        }
    }
}
