//! What the compiler tells about its work: dumps, remarks, stack usage and times.

use gimlet_compiler::options::{DumpFlag, Invocation, Source};
use gimlet_compiler::{Compilation, Wanted, pass_family, pass_names};
use gimlet_dump::{Dump, Remark, StackUsage, time_report};

use crate::failure::{Failure, Result};
use crate::host;

/// The first pass over RTL.
const EXPAND: &str = "expand";

/// Whether a flag asks for the pass at `index` in `passes`.
fn selects(flag: &DumpFlag, passes: &[String], index: usize) -> bool {
    let names = |name: &str| {
        flag.pass
            .strip_prefix(name)
            .is_some_and(|details| details.is_empty() || details.starts_with('-'))
    };
    let name = &passes[index];
    names(name)
        || names(pass_family(name))
        || names("all") && flag.is_rtl == passes[..=index].iter().any(|it| it == EXPAND)
}

pub fn wanted(invocation: &Invocation) -> Result<Wanted> {
    let Invocation { reports: flags, options, .. } = invocation;
    let mut dumps = Vec::new();
    for flag in &flags.dumps {
        let passes = pass_names(options);
        let selected = (0..passes.len()).filter(|&index| selects(flag, &passes, index));
        let before = dumps.len();
        dumps.extend(selected.map(|index| passes[index].clone()));
        if dumps.len() == before {
            return Err(Failure::new(format_args!(
                "'{}' names no pass that runs at this level; -fdump-passes lists them",
                flag.word
            )));
        }
    }
    let (remarks, stack_usage) = (flags.remarks.is_some(), flags.stack_usage);
    Ok(Wanted { dumps, remarks, stack_usage, pass_times: flags.times, ..Wanted::default() })
}

pub fn deliver(invocation: &Invocation, source: &Source, compilation: &Compilation) -> Result<()> {
    let flags = &invocation.reports;
    for (depth, path) in &compilation.inclusions {
        host::say(&format!("{} {path}\n", ".".repeat(*depth)));
    }
    for line in &compilation.bisect_log {
        host::say(&format!("{line}\n"));
    }
    for (pass, dump) in &compilation.dumps {
        write_dump(invocation, source, pass, dump)?;
    }
    if let Some(flag) = &flags.remarks {
        let selected = compilation.remarks.iter().filter(|remark| flag.selects(remark));
        send(&flag.file, &selected.map(Remark::text).collect::<String>())?;
    }
    if flags.stack_usage && compilation.ok {
        let lines: String = compilation.stack_usage.iter().map(StackUsage::text).collect();
        send(&invocation.side_file(source, "su"), &lines)?;
    }
    if let Some(notes) = &compilation.coverage_notes {
        host::write(&invocation.intermediate_file(source, "gcno"), notes)?;
    }
    if flags.times {
        host::say(&time_report(&compilation.timings, &compilation.passes));
    }
    Ok(())
}

/// As in gcc, the file is like `a.c.005t.ssa`: numbered so that a listing is in the passes' order.
fn write_dump(invocation: &Invocation, source: &Source, pass: &str, dump: &Dump) -> Result<()> {
    let passes = pass_names(&invocation.options);
    let Some(index) = passes.iter().position(|name| *name == pass) else { return Ok(()) };
    let stage = match dump {
        Dump::Callgraph(_) => 'i',
        Dump::Tree(_) | Dump::Gimple(_) => 't',
        _ => 'r',
    };
    let usual = invocation.side_file(source, &format!("c.{index:03}{stage}.{pass}"));
    let flag = invocation.reports.dumps.iter().rfind(|flag| selects(flag, &passes, index));
    send(flag.and_then(|flag| flag.file.as_ref()).unwrap_or(&usual), dump.text())
}

fn send(file: &str, text: &str) -> Result<()> {
    match file {
        "stderr" => host::say(text),
        "stdout" => host::write("-", text.as_bytes())?,
        _ => host::write(file, text.as_bytes())?,
    }
    Ok(())
}
