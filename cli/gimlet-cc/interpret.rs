//! `--interpret`: runs the program's GIMPLE in this process.

use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::process::ExitCode;

use gimlet_compiler::options::{Goal, Input, Invocation, Language, Source};
use gimlet_compiler::run::{self, After, Runnable, Settings, World};
use gimlet_dump::Run;

use crate::failure::{Failure, Result};
use crate::unit::Job;
use crate::{host, reports};

// From `<sysexits.h>`.
const UNSUPPORTED: u8 = 69;
const UNDEFINED: u8 = 70;
const PAST_A_LIMIT: u8 = 71;

/// The interpreter's own library stands for these.
const BUILT_IN: [&str; 2] = ["-lm", "-lc"];

pub fn interpret(invocation: &Invocation, after: &After) -> Result<ExitCode> {
    if invocation.goal != Goal::Linked || invocation.output.is_some() {
        return Err(Failure::new(
            "'--interpret' makes no file, so it goes with no '-o', '-c', '-S' or '-E'",
        ));
    }
    let mut units = Vec::new();
    for input in &invocation.inputs {
        match input {
            Input::Source(
                source @ Source {
                    language: Language::C | Language::PreprocessedC | Language::Gimple,
                    ..
                },
            ) => units.push(compile(invocation, source, after)?),
            Input::LinkerWord(word) if BUILT_IN.contains(&word.as_str()) => {}
            Input::Source(Source { path, .. }) | Input::File(path) | Input::LinkerWord(path) => {
                return Err(Failure::new(format_args!(
                    "{path}: only C and GIMPLE can be interpreted"
                )));
            }
        }
    }
    let name = invocation.sources().next().ok_or_else(|| Failure::new("no input files"))?.name();
    let arguments = &[&[name.to_owned()], &invocation.program_arguments[..]].concat();
    if *after == After::Each {
        return after_each(&units, arguments);
    }
    let (mut stdin, mut stderr) = (io::stdin().lock(), io::stderr().lock());
    // As in C, a terminal gets each line at once.
    let stdout: &mut dyn Write = match io::stdout() {
        stdout if stdout.is_terminal() => &mut stdout.lock(),
        stdout => &mut BufWriter::new(stdout.lock()),
    };
    let world =
        World { arguments, stdin: &mut stdin, stdout, stderr: &mut stderr, has_fixed_clock: false };
    conclude(&run::interpret(&units, world, Settings::default()))
}

fn compile(invocation: &Invocation, source: &Source, after: &After) -> Result<Runnable> {
    let mut job = Job::new(invocation, source, Goal::Linked)?;
    (job.wanted.object, job.wanted.runnable) = (false, Some(after.clone()));
    let compilation =
        gimlet_compiler::compile(&job.request()).map_err(Failure::about(source.name()))?;
    reports::deliver(invocation, source, &compilation)?;
    host::say(&crate::diagnostics::show(invocation, &compilation.diagnostics));
    compilation.runnable.ok_or(Failure::Reported)
}

/// Each run gets the same input, so that is read first.
fn after_each(units: &[Runnable], arguments: &[String]) -> Result<ExitCode> {
    let mut stdin = Vec::new();
    if !io::stdin().is_terminal() {
        io::stdin().read_to_end(&mut stdin).map_err(Failure::about("standard input"))?;
    }
    let first = run::interpret_each(
        units,
        run::Input { arguments, stdin: &stdin },
        Settings::default(),
        false,
    );
    host::write("-", &first.stdout)?;
    io::stderr().write_all(&first.stderr).ok();
    let run = first.into_run();
    let status = conclude(&run)?;
    let (Some(passes), None) = (&run.passes, &run.finding) else { return Ok(status) };
    host::say(&format!("{:<12} {:>14}\n", "after", "statements"));
    passes.iter().for_each(|it| host::say(&format!("{:<12} {:>14}\n", it.pass, it.statements)));
    let last = passes.last().expect("the first run is listed");
    let (verdict, status) = match &last.difference {
        Some(difference) => (
            format!("the pass '{}' changes the outcome: {difference}", last.pass),
            UNDEFINED.into(),
        ),
        None if last.pass == "optimized" => ("no pass changes the outcome".into(), status),
        None => (
            format!("the pass after '{}' leaves what cannot be interpreted", last.pass),
            UNSUPPORTED.into(),
        ),
    };
    host::say(&format!("gimlet-cc: {verdict}\n"));
    Ok(status)
}

fn conclude(run: &Run) -> Result<ExitCode> {
    host::say(&run.report());
    Ok(ExitCode::from(match run.outcome.as_str() {
        _ if run.finding.as_ref().is_some_and(|it| it.kind == "link") => {
            return Err(Failure::Reported);
        }
        "undefined" => UNDEFINED,
        "unsupported" => UNSUPPORTED,
        "limit" => PAST_A_LIMIT,
        _ => run.status.unwrap_or_default(),
    }))
}
