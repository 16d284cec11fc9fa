//! What the compiler tells about its work: dumps, remarks, stack usage and times.

use gimlet_base::Options;
use gimlet_compiler::{Compilation, Wanted, pass_names};
use gimlet_dump::{Dump, Span};

use crate::unit::Job;
use crate::{Failure, Result, host};

/// The first pass over RTL.
const EXPAND: &str = "expand";

#[derive(Default)]
pub struct ReportFlags {
    dumps: Vec<DumpFlag>,
    /// `-fopt-info`
    remarks: Option<RemarkFlag>,
    stack_usage: bool,
    times: bool,
}

/// `-fdump-STAGE-PASS[-DETAIL...][=FILE]`
struct DumpFlag {
    word: String,
    is_rtl: bool,
    pass: String,
    file: Option<String>,
}

/// `-fopt-info[-KIND...][=FILE]`
struct RemarkFlag {
    applied: bool,
    missed: bool,
    file: String,
}

impl DumpFlag {
    fn parse(word: &str) -> Option<Self> {
        let (flag, file) =
            word.split_once('=').map_or((word, None), |(flag, file)| (flag, Some(file.into())));
        let (stage, pass) = flag.strip_prefix("-fdump-")?.split_once('-')?;
        let pass = match (stage, pass) {
            ("ipa", "cgraph" | "inline" | "all") => "callgraph",
            ("tree", "original") => "tree",
            ("tree" | "rtl" | "ipa", _) => pass,
            _ => return None,
        };
        Some(Self { word: word.into(), is_rtl: stage == "rtl", pass: pass.into(), file })
    }

    /// Whether it asks for the pass at `index` in `passes`.
    fn selects(&self, passes: &[&str], index: usize) -> bool {
        let names = |name: &str| {
            self.pass
                .strip_prefix(name)
                .is_some_and(|details| details.is_empty() || details.starts_with('-'))
        };
        let name = passes[index];
        names(name)
            || names(unnumbered(name))
            || names("all") && self.is_rtl == passes[..=index].contains(&EXPAND)
    }
}

fn unnumbered(pass: &str) -> &str {
    pass.trim_end_matches(|last: char| last.is_ascii_digit())
}

impl ReportFlags {
    /// Returns whether the flag is one of these.
    pub fn flag(&mut self, word: &str) -> bool {
        match word {
            "-fstack-usage" => self.stack_usage = true,
            "-ftime-report" => self.times = true,
            _ if let Some(rest) = word.strip_prefix("-fopt-info") => {
                let (kinds, file) = rest.split_once('=').unwrap_or((rest, "stderr"));
                let has = |kind| kinds.split('-').any(|given| given == kind || given == "all");
                let (applied, missed) = (has("optimized") || !has("missed"), has("missed"));
                self.remarks = Some(RemarkFlag { applied, missed, file: file.into() });
            }
            _ if let Some(dump) = DumpFlag::parse(word) => self.dumps.push(dump),
            _ => return false,
        }
        true
    }

    pub fn wanted(&self, options: &Options) -> Result<Wanted> {
        let mut dumps = Vec::new();
        for flag in &self.dumps {
            let passes = pass_names(options);
            let selected = (0..passes.len()).filter(|&index| flag.selects(&passes, index));
            let before = dumps.len();
            dumps.extend(selected.map(|index| passes[index].to_string()));
            if dumps.len() == before {
                return Err(Failure::new(format_args!(
                    "'{}' names no pass that runs at this level; -fdump-passes lists them",
                    flag.word
                )));
            }
        }
        let (remarks, stack_usage) = (self.remarks.is_some(), self.stack_usage);
        Ok(Wanted { dumps, remarks, stack_usage, pass_times: self.times, ..Wanted::default() })
    }

    pub fn deliver(&self, job: &Job, compilation: &Compilation) -> Result<()> {
        for line in &compilation.bisect_log {
            host::say(&format!("{line}\n"));
        }
        for (pass, dump) in &compilation.dumps {
            self.write_dump(job, pass, dump)?;
        }
        if let Some(flag) = &self.remarks {
            send(&flag.file, &remarks(flag, compilation))?;
        }
        if self.stack_usage && compilation.ok {
            send(&job.invocation.side_file(job.source, "su"), &stack_usage(compilation))?;
        }
        if self.times {
            host::say(&times(compilation));
        }
        Ok(())
    }

    /// As in gcc, the file is like `a.c.005t.ssa`: numbered so that a listing is in the passes' order.
    fn write_dump(&self, job: &Job, pass: &str, dump: &Dump) -> Result<()> {
        let passes = pass_names(&job.options);
        let Some(index) = passes.iter().position(|name| *name == pass) else { return Ok(()) };
        let stage = match dump {
            Dump::Callgraph(_) => 'i',
            Dump::Tree(_) | Dump::Gimple(_) => 't',
            _ => 'r',
        };
        let usual = job.invocation.side_file(job.source, &format!("c.{index:03}{stage}.{pass}"));
        let flag = self.dumps.iter().rfind(|flag| flag.selects(&passes, index));
        send(flag.and_then(|flag| flag.file.as_ref()).unwrap_or(&usual), dump.text())
    }
}

fn send(file: &str, text: &str) -> Result<()> {
    match file {
        "stderr" => host::say(text),
        "stdout" => host::write("-", text.as_bytes())?,
        _ => host::write(file, text.as_bytes())?,
    }
    Ok(())
}

fn place(span: &Option<Span>) -> String {
    span.as_ref()
        .map_or(String::new(), |span| format!("{}:{}:{}:", span.file, span.line, span.column))
}

fn remarks(flag: &RemarkFlag, compilation: &Compilation) -> String {
    let shown = compilation.remarks.iter().filter_map(|remark| {
        let (is_wanted, label) = if remark.kind == "missed" {
            (flag.missed, "missed")
        } else {
            (flag.applied, "optimized")
        };
        is_wanted.then(|| format!("{} {label}: {}\n", place(&remark.span), remark.message))
    });
    shown.collect()
}

fn stack_usage(compilation: &Compilation) -> String {
    let lines = compilation.stack_usage.iter().map(|usage| {
        let kind = if usage.dynamic { "dynamic" } else { "static" };
        format!("{}{}\t{}\t{kind}\n", place(&usage.span), usage.function, usage.bytes)
    });
    lines.collect()
}

fn times(compilation: &Compilation) -> String {
    let row = |name: &str, microseconds: u64| {
        format!("  {name:<20}{:>10.3} ms\n", microseconds as f64 / 1000.0)
    };
    let stages = compilation.timings.iter().map(|timing| row(&timing.stage, timing.microseconds));
    // The time of the debug information is in `final` and `emit`.
    let timed = compilation.passes.iter().filter(|pass| pass.ir != "debug");
    let passes = timed.map(|pass| row(&pass.name, pass.microseconds));
    let (stages, passes): (String, String) = (stages.collect(), passes.collect());
    format!("Stages, in wall time:\n{stages}Passes, summed over all threads:\n{passes}")
}
