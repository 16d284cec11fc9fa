//! A unit's diagnostics as they are printed: as text, or in the JSON of gcc's
//! `-fdiagnostics-format=json`.

use gimlet_compiler::options::Invocation;
use gimlet_dump::{Diagnostic, DiagnosticNote, Edit, Span};
use serde_json::{Value, json};

pub fn show(invocation: &Invocation, diagnostics: &[Diagnostic]) -> String {
    match invocation.diagnostics_as_json {
        true => format!("{}\n", diagnostics.iter().map(as_json).collect::<Value>()),
        false => diagnostics.iter().map(|diagnostic| &*diagnostic.rendered).collect(),
    }
}

fn as_json(diagnostic: &Diagnostic) -> Value {
    let note = |note: &DiagnosticNote| entry("note", &note.message, &note.span);
    let edit = |Edit { span, text }: &Edit| {
        let next = point(span, span.end_line, span.end_column);
        json!({ "start": point(span, span.line, span.column), "next": next, "string": text })
    };
    let mut result = entry(&diagnostic.severity, &diagnostic.message, &diagnostic.span);
    result["column-origin"] = 1.into();
    result["children"] = diagnostic.notes.iter().map(note).collect();
    if let Some(option) = &diagnostic.option {
        result["option"] = option.as_str().into();
    }
    if let Some(fix) = diagnostic.fixes.first() {
        result["fixits"] = fix.edits.iter().map(edit).collect();
    }
    result
}

fn entry(kind: &str, message: &str, span: &Option<Span>) -> Value {
    let location = |span: &Span| {
        let mut location = json!({ "caret": point(span, span.line, span.column) });
        // gcc names the last character, and only if it is not the first.
        let last = span.end_column.saturating_sub(1);
        if (span.end_line, last) > (span.line, span.column) {
            location["finish"] = point(span, span.end_line, last);
        }
        location
    };
    let locations: Value = span.iter().map(location).collect();
    json!({ "kind": kind, "message": message, "locations": locations })
}

fn point(span: &Span, line: u32, column: u32) -> Value {
    json!({ "file": span.file, "line": line, "column": column, "byte-column": column })
}
