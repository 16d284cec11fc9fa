//! Diagnostics as text, in gcc's form.
//!
//! ```text
//! In file included from main.c:1:
//! util.h:2:9: warning: unused variable 'n' [-Wunused-variable]
//!     2 |     int n;
//!       |         ^
//! ```
//!
//! The first fix is shown under the mark: new text where it would go, and dashes for what would be
//! removed.

use super::{Diagnostic, Edit, Fix, Severity};
use crate::{SourceMap, Span};

/// How many bytes of a long line are shown on each side of the caret.
const CONTEXT: usize = 200;
const TAB_STOP: usize = 8;
const BOLD: &str = "01";
const GREEN: &str = "32";

pub struct Renderer<'a> {
    pub sources: &'a SourceMap,
    pub color: bool,
}

impl Renderer<'_> {
    /// The diagnostic and its notes, each line ended by a newline.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        let Diagnostic { severity, span, message, notes, .. } = diagnostic;
        let flag =
            diagnostic.flag().map(|flag| format!(" [{}]", self.paint(color(*severity), &flag)));
        let mut text = self.include_chain(*span);
        text += &self.message(
            *severity,
            *span,
            &format!("{}{}", visible(message), flag.unwrap_or_default()),
        );
        let fix = diagnostic.fixes_in(self.sources).next();
        let under_mark = fix.and_then(|fix| self.edits_under(*span, &fix.edits));
        text += under_mark.as_deref().unwrap_or_default();
        if let Some(definition) = diagnostic.expanded_from {
            let name = String::from_utf8_lossy(self.sources.text(definition));
            let note = format!("in expansion of macro '{}'", visible(&name));
            text += &self.message(Severity::Note, definition, &note);
        }
        for (span, note) in notes {
            text += &self.message(Severity::Note, *span, &visible(note));
        }
        if let (Some(fix), None) = (fix, under_mark) {
            text += &self.fix_apart(fix);
        }
        if *severity == Severity::Fatal {
            text += "compilation terminated.\n";
        }
        text
    }

    /// The edits of the first fix, as `-fdiagnostics-parseable-fixits` prints them.
    pub fn parseable_fix(&self, diagnostic: &Diagnostic) -> String {
        let line = |Edit { span, text }: &Edit| {
            let (start, end) =
                self.sources.position(span.start).zip(self.sources.position(span.end))?;
            let range = format!("{}:{}-{}:{}", start.line, start.column, end.line, end.column);
            Some(format!("fix-it:{}:{{{range}}}:{}\n", quoted(start.file), quoted(text)))
        };
        let fix = diagnostic.fixes_in(self.sources).next();
        fix.into_iter().flat_map(|fix| &fix.edits).filter_map(line).collect()
    }

    /// The line that shows edits under the excerpt of `span`, if they are all within it.
    fn edits_under(&self, span: Span, edits: &[Edit]) -> Option<String> {
        let place = self.sources.position(span.start)?;
        let line_start = span.start + 1 - place.column;
        let shown = line_start.max(span.start.saturating_sub(CONTEXT as u32));
        let mut line = String::new();
        for Edit { span: edited, text } in edits {
            let through = self.sources.text(Span { start: shown, end: edited.end });
            let is_shown = edited.start >= shown && edited.end <= span.start + CONTEXT as u32;
            if !is_shown || through.contains(&b'\n') || text.contains('\n') {
                return None;
            }
            let (mut source, parts) =
                (String::new(), through.split_at_checked((edited.start - shown) as usize)?);
            let [start, end] = [parts.0, parts.1].map(|part| append_columns(&mut source, part));
            line += &" ".repeat(start.saturating_sub(line.chars().count()));
            line += &if text.is_empty() { "-".repeat(end - start) } else { visible(text) };
        }
        let margin = format!("{:5}", place.line).len();
        Some(format!("{:margin$} | {}\n", "", self.paint(GREEN, &line)))
    }

    /// A fix on another line than its diagnostic, as a note.
    fn fix_apart(&self, Fix { title, edits }: &Fix) -> String {
        let Some(first @ Edit { span, text }) = edits.first() else { return String::new() };
        let shown = self
            .edits_under(*span, edits)
            .or_else(|| self.edits_under(*span, std::slice::from_ref(first)));
        let new_line = || {
            let mut line = String::new();
            append_columns(&mut line, text.trim_matches('\n').trim_end().as_bytes());
            format!("  +++ |+{}\n", self.paint(GREEN, &line))
        };
        self.message(Severity::Note, *span, &visible(title)) + &shown.unwrap_or_else(new_line)
    }

    fn include_chain(&self, span: Span) -> String {
        let includer = |&span: &Span| {
            let file = self.sources.file_at(span.start)?;
            Some(self.sources.files[file].included_at)
        };
        let places: Vec<String> = std::iter::successors(includer(&span), includer)
            .filter_map(|span| self.sources.position(span.start))
            .map(|place| self.paint(BOLD, &format!("{}:{}", visible(place.file), place.line)))
            .collect();
        match places.is_empty() {
            true => String::new(),
            false => {
                format!("In file included from {}:\n", places.join(",\n                 from "))
            }
        }
    }

    fn message(&self, severity: Severity, span: Span, message: &str) -> String {
        let label = match severity {
            Severity::Note => "note:",
            Severity::Warning => "warning:",
            Severity::Error => "error:",
            Severity::Fatal => "fatal error:",
        };
        self.entry(severity, label, span, message)
    }

    /// A message under another label than its severity's, such as `leak:`.
    pub fn labelled(&self, severity: Severity, label: &str, span: Span, message: &str) -> String {
        self.entry(severity, label, span, &visible(message))
    }

    fn entry(&self, severity: Severity, label: &str, span: Span, message: &str) -> String {
        let place = match self.sources.position(span.start) {
            Some(place) => format!("{}:{}:{}:", visible(place.file), place.line, place.column),
            None => "gimlet:".into(),
        };
        let (place, label) = (self.paint(BOLD, &place), self.paint(color(severity), label));
        format!("{place} {label} {message}\n{}", self.excerpt(span, severity).unwrap_or_default())
    }

    /// The source line, and under it a mark as long as the span.
    fn excerpt(&self, span: Span, severity: Severity) -> Option<String> {
        let file = &self.sources.files[self.sources.file_at(span.start)?];
        let place = self.sources.position(span.start)?;
        let (before, rest) = file.text.split_at_checked((span.start - file.start) as usize)?;
        let before = &before[before.len() - CONTEXT.min(place.column as usize - 1)..];
        let rest = rest[..rest.len().min(CONTEXT)].split(|&byte| byte == b'\n').next()?;
        if before.is_empty() && rest.is_empty() {
            return None;
        }
        let (marked, after) =
            rest.split_at(rest.len().min(span.end.saturating_sub(span.start) as usize));

        let mut line = String::new();
        let [start, end, _] = [before, marked, after].map(|part| append_columns(&mut line, part));
        let mark = format!("^{}", "~".repeat((end - start).saturating_sub(1)));
        let number = format!("{:5}", place.line);
        let (margin, mark) = (number.len(), self.paint(color(severity), &mark));
        Some(format!("{number} | {line}\n{:margin$} | {:start$}{mark}\n", "", ""))
    }

    fn paint(&self, color: &str, text: &str) -> String {
        if self.color { format!("\x1b[{color}m{text}\x1b[m") } else { text.into() }
    }
}

fn color(severity: Severity) -> &'static str {
    match severity {
        Severity::Note => "01;36",
        Severity::Warning => "01;35",
        Severity::Error | Severity::Fatal => "01;31",
    }
}

/// A string as C writes it.
fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'\\' | b'"' | b'\t' | b'\n' => byte.escape_ascii().to_string(),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// Keeps the user's text from steering a terminal.
fn visible(text: &str) -> String {
    text.replace(|character: char| character.is_control(), "\u{FFFD}")
}

/// Appends source text with its tabs expanded. Returns the line's new width.
fn append_columns(line: &mut String, source: &[u8]) -> usize {
    for (index, piece) in String::from_utf8_lossy(source).split('\t').enumerate() {
        if index > 0 {
            *line += &" ".repeat(TAB_STOP - line.chars().count() % TAB_STOP);
        }
        *line += &visible(piece);
    }
    line.chars().count()
}
