//! Compiles each C file in this folder, and compares what is reported with what the file expects.
//!
//! A first line `// flags: ...` adds flags. A faulty line ends with a comment for each message:
//! `// error:COLUMN: start of the message`, or `warning:` or `note:`. No other error or warning
//! may be reported.

mod fixes;

use std::fs;
use std::path::Path;
use std::process::Command;

use gimlet_base::Warning;

#[derive(Debug)]
struct Message<'a> {
    line: usize,
    column: usize,
    severity: &'a str,
    text: &'a str,
}

impl<'a> Message<'a> {
    fn expected(line: usize, comment: &'a str) -> Option<Self> {
        let (severity, rest) = comment.split_once(':')?;
        let (column, text) = rest.split_once(": ")?;
        Some(Self { line, column: column.parse().ok()?, severity, text })
    }

    fn reported(file: &str, printed: &'a str) -> Option<Self> {
        let (line, rest) = printed.strip_prefix(file)?.strip_prefix(':')?.split_once(':')?;
        let (column, rest) = rest.split_once(": ")?;
        let (severity, text) = rest.split_once(": ")?;
        Some(Self { line: line.parse().ok()?, column: column.parse().ok()?, severity, text })
    }

    fn fulfils(&self, wanted: &Self) -> bool {
        (self.line, self.column, self.severity) == (wanted.line, wanted.column, wanted.severity)
            && self.text.starts_with(wanted.text)
    }
}

/// Adds the differences to `faults`, and returns what the compiler printed.
fn check(folder: &Path, file: &str, faults: &mut Vec<String>) -> String {
    let source = fs::read_to_string(folder.join(file)).unwrap();
    let flags = source.lines().next().and_then(|line| line.strip_prefix("// flags:"));
    // C90 has no such comments.
    let code = source.lines().map(|line| line.split_once("// ").map_or(line, |it| it.0));
    let scratch = tempfile::tempdir().unwrap();
    // Only in a file of some length does the parser get a thread of its own.
    let text = code.collect::<Vec<_>>().join("\n") + &"\n".repeat(2000);
    fs::write(scratch.path().join(file), text).unwrap();
    let mut compiler = Command::new(env!("CARGO_BIN_EXE_gimlet-cc"));
    compiler.current_dir(scratch.path()).env_remove("GIMLET_URL");
    compiler.args(["-c", "-o", "unit.o", "-fmax-errors=1000", file]);
    compiler.args(flags.unwrap_or_default().split_whitespace());
    let [alone, output] =
        ["1", "2"].map(|it| compiler.env("RAYON_NUM_THREADS", it).output().unwrap());
    if alone != output {
        faults.push(format!("{file}: the messages depend on the number of threads"));
    }
    let printed = String::from_utf8(output.stderr).unwrap();

    let mut reported: Vec<_> =
        printed.lines().filter_map(|line| Message::reported(file, line)).collect();
    let has_errors = reported.iter().any(|it| it.severity.ends_with("error"));
    if output.status.code() != Some(has_errors.into()) || printed.contains("internal compiler") {
        faults.push(format!("{file}: {}\n{printed}", output.status));
    }
    for (line, text) in (1..).zip(source.lines()) {
        for wanted in text.split(" // ").filter_map(|comment| Message::expected(line, comment)) {
            match reported.iter().position(|it| it.fulfils(&wanted)) {
                Some(index) => drop(reported.remove(index)),
                None => faults.push(format!("{file}: missing {wanted:?}")),
            }
        }
    }
    let unexpected = reported.iter().filter(|it| it.severity != "note");
    faults.extend(unexpected.map(|it| format!("{file}: unexpected {it:?}")));
    printed
}

#[test]
fn each_fault_has_its_message_and_place() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/diagnostics");
    let (mut faults, mut printed) = (Vec::new(), String::new());
    for entry in fs::read_dir(&folder).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if file.ends_with(".c") {
            printed += &check(&folder, &file, &mut faults);
        }
    }
    // The one that is left out has no place in a file. A test of the driver provokes it.
    let warnings =
        Warning::ALL.iter().filter(|it| !it.is_group() && **it != Warning::MissingIncludeDirs);
    let flags = warnings.map(|warning| warning.label()).filter(|name| !name.is_empty());
    let untested = flags.filter(|name| !printed.contains(&format!("[-W{name}]")));
    faults.extend(untested.map(|name| format!("no file provokes -W{name}")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
