//! The `-M` flags: a rule for `make` that lists the files a unit read.

use gimlet_compiler::Dependency;

use crate::arguments::{Goal, Invocation, Words};
use crate::input::Source;
use crate::{Result, host};

const LINE_WIDTH: usize = 73;

#[derive(Default)]
pub struct DependencyFlags {
    is_wanted: bool,
    /// `-M`, `-MM`: the rule is the only output.
    pub replace_output: bool,
    /// `-MG`
    pub allow_missing: bool,
    omit_system: bool,
    /// `-MP`
    phony_targets: bool,
    file: Option<String>,
    targets: Vec<String>,
}

impl DependencyFlags {
    /// Returns whether the flag is one of these.
    pub fn flag(&mut self, word: &str, words: &mut Words) -> Result<bool> {
        match word {
            "-M" | "-MM" | "-MD" | "-MMD" => {
                self.is_wanted = true;
                self.replace_output |= !word.ends_with('D');
                self.omit_system = word.starts_with("-MM");
            }
            "-MG" => self.allow_missing = true,
            "-MP" => self.phony_targets = true,
            _ if let Some(file) = words.value_of("-MF", word)? => self.file = Some(file),
            _ if let Some(target) = words.value_of("-MT", word)? => self.targets.push(target),
            _ if let Some(target) = words.value_of("-MQ", word)? => {
                self.targets.push(escape(&target))
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Writes the rule, if one is wanted. Returns it instead if it is the main output.
pub fn deliver(invocation: &Invocation, source: &Source, read: &[Dependency]) -> Result<Vec<u8>> {
    let flags = &invocation.dependencies;
    if flags.is_wanted {
        let rule = rule(invocation, source, read).into_bytes();
        match &flags.file {
            Some(file) => host::write(file, &rule)?,
            None if flags.replace_output => return Ok(rule),
            None => host::write(&invocation.side_file(source, "d"), &rule)?,
        }
    }
    Ok(Vec::new())
}

fn rule(invocation: &Invocation, source: &Source, read: &[Dependency]) -> String {
    let flags = &invocation.dependencies;
    let mut text = match &invocation.output {
        _ if !flags.targets.is_empty() => flags.targets.join(" "),
        Some(output) if invocation.goal > Goal::Preprocessed => escape(output),
        _ => escape(&source.product("o")),
    } + ":";
    let listed = read.iter().filter(|file| !(file.is_system && flags.omit_system));
    let headers: Vec<String> = listed.map(|file| escape(&file.path)).collect();
    let main = (source.path != "-").then(|| escape(&source.path));
    let mut column = text.len();
    for path in main.iter().chain(&headers) {
        if column + path.len() > LINE_WIDTH {
            text += " \\\n";
            column = 0;
        }
        text.extend([" ", path]);
        column += path.len() + 1;
    }
    text.push('\n');
    if flags.phony_targets {
        text.extend(headers.iter().flat_map(|path| [path, ":\n"]));
    }
    text
}

/// A file's name as `make` reads it.
fn escape(path: &str) -> String {
    let path = path.strip_prefix("./").map_or(path, |rest| rest.trim_start_matches('/'));
    path.replace('$', "$$").replace('#', "\\#").replace(' ', "\\ ").replace('\t', "\\\t")
}
