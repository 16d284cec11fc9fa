//! Tests against GNU `as`, which needs the crate's private view of the rows.

mod assembler;
mod patterns;
mod recognizer;

use std::process::Command;

use gimlet_base::Span;
use gimlet_base::options::Syntax;

use crate::assembler::assemble;

/// The `.text` that GNU `as` makes of `source`.
fn theirs(source: &str, syntax: Syntax) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let header = if syntax == Syntax::Intel { ".intel_syntax noprefix\n" } else { "" };
    std::fs::write(folder.path().join("a.s"), format!("{header}{source}\n")).unwrap();
    for command in ["as a.s -o a.o", "objcopy -O binary -j .text a.o a.bin"] {
        let mut words = command.split(' ');
        let output =
            Command::new(words.next().unwrap()).args(words).current_dir(&folder).output().unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        let quoted =
            complaints.lines().filter_map(|line| line.split(':').nth(1)?.parse::<usize>().ok());
        let lines: Vec<_> = header.lines().chain(source.lines()).collect();
        let quoted: Vec<_> = quoted.take(40).map(|number| lines[number - 1]).collect();
        assert!(output.status.success(), "{quoted:#?}\n{complaints:.3000}");
    }
    std::fs::read(folder.path().join("a.bin")).unwrap()
}

/// The `.text` that our assembler makes of `source`.
fn ours(source: &str, syntax: Syntax) -> Result<Vec<u8>, String> {
    let assembled =
        assemble(&[(source.into(), Span::NONE)], syntax).map_err(|error| error.message)?;
    Ok(assembled.sections.into_iter().next().unwrap().1.bytes)
}
