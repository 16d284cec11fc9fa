//! From the compiler's own data to the public JSON, a function at a time.

mod assembly;
mod callgraph;
mod debug;
mod flow;
mod gimple;
mod gimple_codes;
mod rtl;
mod tree;
mod tree_text;
mod variables;

use gimlet_base::diagnostic::{Edit, Fix, Renderer};
use gimlet_base::location::inline_chain;
use gimlet_base::{
    Diagnostic, Interner, Location, Scopes, Severity, SourceMap, Span, SymbolId, Symbols,
};

use crate::json;

/// The unit's frozen tables, which give meaning to the ids in every IR.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub sources: &'a SourceMap,
    pub names: &'a Interner,
    pub symbols: &'a Symbols,
}

impl Context<'_> {
    pub fn span(&self, span: Span) -> Option<json::Span> {
        json::Span::new(self.sources, span)
    }

    /// A location's span, with the calls that it was inlined through.
    pub fn location(&self, location: Location, scopes: &Scopes) -> Option<json::Span> {
        let mut span = self.span(location.span)?;
        let mut innermost = &mut span;
        for (callee, call) in inline_chain(scopes, location.scope) {
            let Some(call) = self.span(call) else { break };
            innermost.inlined_from = Some(self.name(callee));
            innermost = innermost.inlined_at.insert(Box::new(call));
        }
        Some(span)
    }

    /// What `pass` said about `function`, whose scopes these are.
    pub fn remark(
        &self,
        pass: &str,
        function: SymbolId,
        scopes: &Scopes,
        remark: &gimlet_base::pass::Remark,
    ) -> json::Remark {
        json::Remark {
            pass: pass.into(),
            kind: if remark.applied { "optimized" } else { "missed" }.into(),
            function: self.name(function),
            message: remark.message.clone(),
            span: self.location(remark.location, scopes),
        }
    }

    fn name(&self, symbol: SymbolId) -> String {
        self.symbols[symbol].name.clone()
    }
}

impl json::Span {
    /// `None` for code with no source.
    pub fn new(sources: &SourceMap, span: Span) -> Option<Self> {
        if span.is_none() {
            return None;
        }
        let start = sources.position(span.start)?;
        // A construct may end in another file, or on a line that `#line` has numbered lower.
        let end = sources
            .position(span.end)
            .filter(|end| end.file == start.file && end.line >= start.line)
            .unwrap_or(start);
        Some(Self {
            file: start.file.into(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            inlined_from: None,
            inlined_at: None,
        })
    }
}

impl json::Diagnostic {
    pub fn new(renderer: &Renderer, diagnostic: &Diagnostic) -> Self {
        let sources = renderer.sources;
        let note =
            |span, message| json::DiagnosticNote { message, span: json::Span::new(sources, span) };
        let expansion = diagnostic.expanded_from.map(|name| {
            let text = String::from_utf8_lossy(sources.text(name));
            note(name, format!("in expansion of macro '{text}'"))
        });
        let notes = diagnostic.notes.iter().map(|(span, message)| note(*span, message.clone()));
        let edit = |Edit { span, text }: &Edit| {
            Some(json::Edit { span: json::Span::new(sources, *span)?, text: text.clone() })
        };
        let fix = |Fix { title, edits }: &Fix| {
            let edits = edits.iter().map(edit).collect::<Option<_>>()?;
            Some(json::Fix { title: title.clone(), edits })
        };
        let severity = match diagnostic.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error | Severity::Fatal => "error",
        };
        Self {
            severity: severity.into(),
            message: diagnostic.message.clone(),
            span: json::Span::new(sources, diagnostic.span),
            // Clients know `-Wformat` by that name, which the text spells `-Wformat=` as gcc does.
            option: diagnostic.flag().map(|flag| flag.trim_end_matches('=').into()),
            notes: expansion.into_iter().chain(notes).collect(),
            fixes: diagnostic.fixes_in(sources).filter_map(fix).collect(),
            rendered: renderer.render(diagnostic),
        }
    }
}

fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

/// The values of one `case`, as C writes them.
fn case_range(low: i128, high: i128) -> String {
    if low == high { low.to_string() } else { format!("{low} ... {high}") }
}

/// `VaStart` as `va_start`: for the open-ended lists of built-in operations.
fn snake_case(variant: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
