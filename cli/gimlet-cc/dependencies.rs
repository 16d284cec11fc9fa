//! The `-M` flags: a rule for `make` that lists the files a unit read.

use gimlet_compiler::Dependency;
use gimlet_compiler::options::{
    DependencyFlags, Goal, Invocation, Source, escape_for_make as escape,
};

use crate::failure::Result;
use crate::host;

const LINE_WIDTH: usize = 73;

/// Where no flag asks for a rule, a variable may. Its value is a file, and perhaps a target.
pub fn read_environment(flags: &mut DependencyFlags) {
    for (variable, is_sun) in [("DEPENDENCIES_OUTPUT", false), ("SUNPRO_DEPENDENCIES", true)] {
        let Some(value) = host::variable(variable).filter(|_| !flags.is_wanted) else { continue };
        let mut words = value.splitn(2, ' ').map(String::from);
        let file = words.next();
        flags.file = flags.file.take().or(file);
        flags.targets.extend(words);
        (flags.is_wanted, flags.appends) = (true, true);
        (flags.omit_system, flags.omit_source) = (!is_sun, is_sun);
    }
}

/// Writes the rule, if one is wanted. Returns it instead if it is the main output.
pub fn deliver(invocation: &Invocation, source: &Source, read: &[Dependency]) -> Result<Vec<u8>> {
    let flags = &invocation.dependencies;
    if flags.is_wanted {
        let rule = rule(invocation, source, read).into_bytes();
        match &flags.file {
            Some(file) if flags.appends && file != "-" => host::append(file, &rule)?,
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
        Some(output) if invocation.goal > Goal::Preprocessed && !flags.appends => escape(output),
        _ => escape(&source.product("o")),
    } + ":";
    let listed = read.iter().filter(|file| !(file.is_system && flags.omit_system));
    let headers: Vec<String> = listed.map(|file| escape(&file.path)).collect();
    let main = (source.path != "-" && !flags.omit_source).then(|| escape(&source.path));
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
