//! Diagnostics as a SARIF 2.1.0 log, which CI systems show beside the code.

use std::collections::HashMap;

use gimlet_base::FileSystem;
use gimlet_dump::{Diagnostic, Edit, Fix, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Code scanning views reject a result with no location, so one that has no place in a file, such as
/// a fault in `-D`, is put on the first line of `source`.
pub fn log(diagnostics: &[Diagnostic], source: &str, files: &dyn FileSystem) -> Value {
    let notes =
        diagnostics.iter().flat_map(|diagnostic| &diagnostic.notes).flat_map(|note| &note.span);
    let fixes = diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes);
    let edited = fixes.flat_map(|fix| &fix.edits).map(|edit| &edit.span);
    let mut texts = HashMap::new();
    for span in
        diagnostics.iter().flat_map(|diagnostic| &diagnostic.span).chain(notes).chain(edited)
    {
        texts.entry(&*span.file).or_insert_with(|| files.read(&span.file).unwrap_or_default());
    }
    let lines: HashMap<_, _> = texts.iter().map(|(&name, text)| (name, lines_of(text))).collect();
    let location = |span: &Option<Span>| match span {
        Some(span) if !span.file.starts_with('<') || span.file == source => {
            location(&span.file, region(span, &lines[&*span.file]))
        }
        _ => location(source, json!({ "startLine": 1 })),
    };

    let change = |edits: &[Edit]| {
        let replacements = edits.iter().map(|Edit { span, text }| {
            let deleted = region(span, &lines[&*span.file]);
            json!({ "deletedRegion": deleted, "insertedContent": { "text": text } })
        });
        let replacements: Vec<_> = replacements.collect();
        json!({ "artifactLocation": artifact(&edits[0].span.file), "replacements": replacements })
    };
    let fix = |Fix { title, edits }: &Fix| {
        let changes: Vec<_> =
            edits.chunk_by(|a, b| a.span.file == b.span.file).map(change).collect();
        json!({ "description": { "text": title }, "artifactChanges": changes })
    };
    let result = |diagnostic: &Diagnostic| {
        let notes = diagnostic.notes.iter().enumerate().map(|(id, note)| {
            let mut related = location(&note.span);
            related["id"] = id.into();
            related["message"] = json!({ "text": note.message });
            related
        });
        json!({
            "ruleId": diagnostic.option.as_ref().unwrap_or(&diagnostic.severity),
            "level": diagnostic.severity,
            "message": { "text": diagnostic.message },
            "locations": [location(&diagnostic.span)],
            "relatedLocations": notes.collect::<Vec<_>>(),
            "fixes": diagnostic.fixes.iter().map(fix).collect::<Vec<_>>(),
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

fn artifact(file: &str) -> Value {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    json!({ "uri": format!("{scheme}{}", utf8_percent_encode(file, ESCAPED_IN_URI)) })
}

fn location(file: &str, region: Value) -> Value {
    json!({ "physicalLocation": { "artifactLocation": artifact(file), "region": region } })
}

fn region(span: &Span, lines: &[&[u8]]) -> Value {
    // `#line` can make a line 0, or put a span's end before its start.
    if span.line == 0
        || span.column == 0
        || (span.end_line, span.end_column) < (span.line, span.column)
    {
        return json!({ "startLine": span.line.max(1) });
    }
    // Spans count bytes, and SARIF counts characters.
    let column = |line: u32, column: u32| {
        let line = lines.get(line.saturating_sub(1) as usize);
        let before = line.and_then(|line| line.get(..column.saturating_sub(1) as usize));
        before.map_or(column as usize, |before| String::from_utf8_lossy(before).chars().count() + 1)
    };
    json!({
        "startLine": span.line, "startColumn": column(span.line, span.column),
        "endLine": span.end_line, "endColumn": column(span.end_line, span.end_column),
    })
}
