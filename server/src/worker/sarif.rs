//! Diagnostics as a SARIF 2.1.0 log, which CI systems show beside the code.

use std::collections::HashMap;

use gimlet_base::FileSystem;
use gimlet_dump::{Diagnostic, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(diagnostics: &[Diagnostic], files: &dyn FileSystem) -> Value {
    let notes =
        diagnostics.iter().flat_map(|diagnostic| &diagnostic.notes).flat_map(|note| &note.span);
    let mut texts = HashMap::new();
    for span in diagnostics.iter().flat_map(|diagnostic| &diagnostic.span).chain(notes) {
        texts.entry(&*span.file).or_insert_with(|| files.read(&span.file).unwrap_or_default());
    }
    let lines: HashMap<_, _> = texts.iter().map(|(&name, text)| (name, lines_of(text))).collect();
    let location = |span: &Span| location(span, &lines[&*span.file]);

    let result = |diagnostic: &Diagnostic| {
        let notes = diagnostic.notes.iter().enumerate().map(|(id, note)| {
            let mut related = note.span.as_ref().map_or_else(|| json!({}), location);
            related["id"] = id.into();
            related["message"] = json!({ "text": note.message });
            related
        });
        json!({
            "ruleId": diagnostic.option.as_ref().unwrap_or(&diagnostic.severity),
            "level": diagnostic.severity,
            "message": { "text": diagnostic.message },
            "locations": diagnostic.span.iter().map(location).collect::<Vec<_>>(),
            "relatedLocations": notes.collect::<Vec<_>>(),
        })
    };
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "Gimlet", "version": env!("CARGO_PKG_VERSION") } },
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn lines_of(text: &[u8]) -> Vec<&[u8]> {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).split(|&byte| byte == b'\n').collect()
}

fn location(span: &Span, lines: &[&[u8]]) -> Value {
    // Spans count bytes, and SARIF counts characters.
    let column = |line: u32, column: u32| {
        let line = lines.get(line.saturating_sub(1) as usize);
        let before = line.and_then(|line| line.get(..column.saturating_sub(1) as usize));
        before.map_or(column as usize, |before| String::from_utf8_lossy(before).chars().count() + 1)
    };
    let scheme = if span.file.starts_with('/') { "file://" } else { "" };
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&span.file, ESCAPED_IN_URI)) },
        "region": {
            "startLine": span.line, "startColumn": column(span.line, span.column),
            "endLine": span.end_line, "endColumn": column(span.end_line, span.end_column),
        },
    }})
}
