//! The assembly as Compiler Explorer shows it: filtered, with labels linked to their definitions.

use std::collections::{BTreeMap, HashMap, HashSet};

use gimlet_dump::{AssemblyLine, Span};
use serde_json::{Value, json};

use super::{SOURCE_NAME, wish::Filters};

/// The lines that pass `filters`.
pub fn filter<'a>(lines: &'a [AssemblyLine], filters: &Filters) -> Vec<&'a AssemblyLine> {
    let owners = owners(lines);
    let own_functions: HashSet<_> = lines
        .iter()
        .filter(|line| line.span.as_ref().is_some_and(is_in_source))
        .map(|line| &line.function)
        .collect();
    let is_library =
        |line: &AssemblyLine| line.function.is_some() && !own_functions.contains(&line.function);
    let used = used_labels(lines, &owners);
    let is_kept = |&(line, owner): &(&AssemblyLine, &Option<&str>)| match &*line.kind {
        _ if filters.library_code && is_library(line) => false,
        _ if filters.binary_object => line.bytes.is_some() || is_function_label(line),
        _ if line.text.trim_start().starts_with('#') => !filters.comment_only,
        "label" => !filters.labels || owner.is_some_and(|label| used.contains(label)),
        "data" => !filters.directives || owner.is_some_and(|label| used.contains(label)),
        "directive" => !filters.directives,
        _ => true,
    };
    lines.iter().zip(&owners).filter(is_kept).map(|(line, _)| line).collect()
}

/// For each line, the last label before it in the same section.
fn owners(lines: &[AssemblyLine]) -> Vec<Option<&str>> {
    let mut owner = None;
    let mut owners = Vec::with_capacity(lines.len());
    for line in lines {
        if matches!(
            line.text.split_whitespace().next(),
            Some(".section" | ".text" | ".data" | ".bss")
        ) {
            owner = None;
        }
        owner = label_of(line).or(owner);
        owners.push(owner);
    }
    owners
}

/// Symbols, what instructions name, and what the data under any of those names, as a jump table does.
fn used_labels<'a>(lines: &'a [AssemblyLine], owners: &[Option<&'a str>]) -> HashSet<&'a str> {
    let mut named_by_data: HashMap<_, Vec<_>> = HashMap::new();
    let mut pending = Vec::new();
    for (line, owner) in lines.iter().zip(owners) {
        let names = names_in(&line.text).map(|(_, name)| name);
        match (&*line.kind, *owner) {
            ("instruction", _) => pending.extend(names),
            ("data", Some(owner)) => named_by_data.entry(owner).or_default().extend(names),
            ("label", Some(label)) if !label.starts_with(".L") => pending.push(label),
            _ => {}
        }
    }
    let mut used = HashSet::new();
    while let Some(label) = pending.pop() {
        used.insert(label);
        pending.extend(named_by_data.remove(label).unwrap_or_default());
    }
    used
}

/// The words of a line's operands that could be labels, each with its offset.
pub fn names_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let code = text.split(['"', '#']).next().unwrap_or_default();
    let words = code.split(|c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.' | '%')));
    words
        .filter(|word| !word.is_empty())
        .skip(1)
        .map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub fn label_of(line: &AssemblyLine) -> Option<&str> {
    line.text.trim().strip_suffix(':').filter(|_| line.kind == "label")
}

pub fn is_function_label(line: &AssemblyLine) -> bool {
    line.function.is_some() && label_of(line).is_some_and(|label| !label.starts_with('.'))
}

pub fn is_in_source(span: &Span) -> bool {
    span.file == SOURCE_NAME
}

/// A line with its tabs expanded, or under `trim` with its spacing collapsed.
pub fn text_of(line: &AssemblyLine, filters: &Filters) -> String {
    let mut text = String::with_capacity(line.text.len() + 16);
    for (index, part) in line.text.split('\t').enumerate() {
        let padding = match (index, filters.trim) {
            (0, _) => 0,
            (_, true) if text.is_empty() => 2,
            (_, true) => 1,
            (_, false) => 8 - text.len() % 8,
        };
        text.extend(std::iter::repeat_n(' ', padding));
        text.push_str(part);
    }
    text
}

/// The `asm` and `labelDefinitions` of an answer.
pub fn to_json(lines: &[&AssemblyLine], filters: &Filters, has_files: bool) -> (Vec<Value>, Value) {
    let definitions: BTreeMap<_, _> =
        lines.iter().zip(1..).filter_map(|(line, at)| Some((label_of(line)?, at))).collect();
    let to_json = |line: &&AssemblyLine| {
        let text = text_of(line, filters);
        let uses = names_in(&text).filter(|(_, name)| definitions.contains_key(name)).map(|(start, name)| {
            let column = |end: usize| text[..end].encode_utf16().count() + 1;
            json!({ "name": name, "range": { "startCol": column(start), "endCol": column(start + name.len()) } })
        });
        let span = line.span.as_ref().filter(|_| line.kind == "instruction");
        let source = span.map(|span| source_of(span, has_files));
        let mut value =
            json!({ "text": text, "source": source, "labels": uses.collect::<Vec<_>>() });
        if let Some(bytes) = line.bytes.as_ref().filter(|_| filters.binary_object) {
            value["address"] = line.offset.into();
            value["opcodes"] = (0..bytes.len() / 2).map(|index| &bytes[2 * index..][..2]).collect();
        }
        value
    };
    (lines.iter().map(to_json).collect(), json!(definitions))
}

fn source_of(span: &Span, has_files: bool) -> Value {
    let file = Some(&span.file).filter(|_| has_files || !is_in_source(span));
    json!({ "file": file, "line": span.line, "column": span.column, "mainsource": is_in_source(span) })
}
