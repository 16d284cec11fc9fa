//! Fix-it hints: changes to the source that would answer a diagnostic.

use crate::Span;

/// One way to mend a fault.
#[derive(Clone, Debug)]
pub struct Fix {
    /// What it does, as an order: "add parentheses".
    pub title: String,
    /// In the order of the source, and apart from each other.
    pub edits: Vec<Edit>,
}

/// New text for a span, which is empty for an insertion.
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Fix {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), edits: Vec::new() }
    }

    pub fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push(Edit { span, text: text.into() });
        self
    }

    pub fn insert(self, offset: u32, text: impl Into<String>) -> Self {
        self.replace(Span { start: offset, end: offset }, text)
    }

    pub fn surround(self, span: Span, open: &str, close: &str) -> Self {
        self.insert(span.start, open).insert(span.end, close)
    }

    pub fn parenthesize(span: Span) -> Self {
        Self::new("add parentheses").surround(span, "(", ")")
    }
}
