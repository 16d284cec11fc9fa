//! The body of an `if`, an `else` or a loop that has no braces, and looks longer than it is.

use crate::prelude::*;

const TAB_STOP: usize = 8;
/// Further into a line than this, its indentation is not looked for.
const LONGEST_LINE: usize = 1000;

/// The keyword that guards a body, the body's first token, and the token after the body.
#[derive(Clone, Copy)]
pub(crate) struct Guarded {
    pub keyword: &'static str,
    pub guard: Span,
    pub body: (T, Span),
    pub next: (T, Span),
}

fn width(indentation: &[u8]) -> usize {
    indentation.iter().fold(0, |column, &it| {
        if it == b'\t' { (column + 1).next_multiple_of(TAB_STOP) } else { column + 1 }
    })
}

fn leading_blanks(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|it| matches!(it, b' ' | b'\t')).count()]
}

impl Lints<'_, '_, '_> {
    /// The white space that starts the line of `span`, and whether `span` comes right after it.
    pub(super) fn indentation(&self, span: Span) -> Option<(&[u8], bool)> {
        let before = self.pp.sources.around(span.start).0;
        let line =
            before[before.len().saturating_sub(LONGEST_LINE)..].rsplit(|&it| it == b'\n').next()?;
        let blanks = leading_blanks(line);
        (line.len() < LONGEST_LINE).then_some((blanks, blanks.len() == line.len()))
    }

    /// The next token is no `else` and no label.
    pub fn warn_of_guarded(&self, it: Guarded) {
        let Guarded { keyword, guard, body: (_, body), next: (_, next) } = it;
        if it.body.0 == T::LeftBrace
            || matches!(it.next.0, T::RightBrace | T::Semicolon | T::Eof | T::Pragma)
        {
            return;
        }
        let diagnostics = &self.pp.diagnostics;
        // Only tokens that are in the same use of a macro can come out of order.
        if next.start < self.adjacent_tokens[0].end.max(body.end) || next == body {
            let used = diagnostics.macro_around(body.start);
            if used.is_some_and(|used| {
                guard.end <= used.start && diagnostics.macro_around(next.start) == Some(used)
            }) {
                lint!(self, MultistatementMacros, body, "macro expands to multiple statements");
                self.annotate(
                    guard,
                    format!(
                        "some parts of macro expansion are not guarded by this '{keyword}' clause"
                    ),
                );
            }
        } else if self.wants(Warning::MisleadingIndentation)
            && keyword != "switch"
            && self.looks_guarded(it) == Some(true)
            && ![guard, body, next].iter().any(|&span| self.pp.sources.is_renumbered(span.start))
            && !self.is_from_macro(guard)
        {
            lint!(self, MisleadingIndentation, guard, "this '{keyword}' clause does not guard...");
            let note = format!(
                "...this statement, but the latter is misleadingly indented as if it were guarded by the '{keyword}'"
            );
            self.annotate(next, note);
        }
    }

    fn looks_guarded(
        &self,
        Guarded { guard, body: (first, body), next: (following, next), .. }: Guarded,
    ) -> Option<bool> {
        let between = |from: Span, to: Span| {
            Some(self.pp.sources.text(Span { start: from.start, end: to.start }))
                .filter(|it| !it.is_empty())
        };
        let ((outer, starts_line), (inner, is_body_first), (after, is_next_first)) =
            (self.indentation(guard)?, self.indentation(body)?, self.indentation(next)?);
        let [outer, inner, after] = [outer, inner, after].map(width);
        let is_below_guard = between(guard, body)?.contains(&b'\n');
        let mut later_lines = between(body, next)?.split(|&it| it == b'\n').skip(1).peekable();
        if later_lines.peek().is_none() {
            // `if (a) b (); c ();`
            return Some(
                first != T::Semicolon && (is_body_first || starts_line && !is_below_guard),
            );
        }
        let looks_inside = match first {
            // `while (a);`, and then what looks like its body.
            T::Semicolon => {
                !is_below_guard
                    && starts_line
                    && (after > outer || after == outer && following == T::LeftBrace)
            }
            _ => is_body_first && after == inner && inner > outer,
        };
        // A directive or anything else that stands further left ends the run of lines.
        let breaks_run = |line: &[u8]| {
            line.trim_ascii().starts_with(b"#")
                || !line.trim_ascii().is_empty() && width(leading_blanks(line)) < after
        };
        Some(looks_inside && is_next_first && !later_lines.any(breaks_run))
    }
}
