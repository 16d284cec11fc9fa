//! Between the wire's terms and the compiler's.

use gimlet_base::options::Clock;
use gimlet_client::{Binary, Cause, Dependency, Output, Problem, Products};
use gimlet_compiler::options::{ReportFlags, UnitFlags, instrumenting_flag, parse_unit};
use gimlet_compiler::run::{After, Runnable};
use gimlet_compiler::{InternalError, Options, Request, Session, Stage};
use gimlet_dump::{Remark, time_report};

use super::files::{Files, HeaderRoot};
use super::{Settings, sarif};
use crate::job::{Submission, Unit, Wanted};

/// A unit whose flags have been accepted.
pub struct Compilation<'a> {
    unit: &'a Unit,
    options: Options,
    reports: ReportFlags,
    without_effect: Vec<String>,
    files: Files<'a>,
    session: &'a mut Session,
    threads: usize,
    read_clock: bool,
    /// What `-fopt-info` and `-ftime-report` would have printed in the last run.
    pub report: String,
}

impl<'a> Compilation<'a> {
    pub fn new(
        submission: &'a Submission,
        headers: &'a HeaderRoot,
        session: &'a mut Session,
        settings: &Settings,
    ) -> Result<Self, Problem> {
        let Submission { unit, texts, clock } = submission;
        let Settings { limits, threads, .. } = *settings;
        let UnitFlags { mut options, reports, without_effect } =
            parse_unit(&unit.flags).map_err(|error| Cause::BadOption.because(error))?;
        options.is_gimple = unit.name.ends_with(".gimple");
        options.preprocessor.clock = Clock { seconds: clock.unwrap_or_default(), utc_offset: 0 };
        options.limits.nesting = limits.max_nesting as usize;
        options.limits.macro_tokens = limits.max_macro_tokens as usize;
        options.limits.diagnostics = limits.max_diagnostics as usize;
        Ok(Self {
            unit,
            options,
            reports,
            without_effect,
            files: Files::new(unit, texts, headers),
            session,
            threads,
            read_clock: false,
            report: String::new(),
        })
    }

    pub fn unit(&self) -> &Unit {
        self.unit
    }

    /// A run has only the C library, and none of a sanitizer's or of gcov's.
    pub fn check_that_it_can_run(&self) -> Result<(), Problem> {
        let refuse = |flag| {
            Cause::BadOption
                .because(format_args!("a program that is built with '{flag}' cannot be run here"))
        };
        instrumenting_flag(&self.options).map(refuse).map_or(Ok(()), Err)
    }

    pub fn pass_names(&self) -> Vec<String> {
        gimlet_compiler::pass_names(&self.options)
    }

    /// Whether a run so far depended on the time.
    pub fn read_clock(&self) -> bool {
        self.read_clock
    }

    pub fn run(&mut self, wanted: &Wanted) -> Result<Products, Problem> {
        Ok(self.compile(None, wanted, None)?.0)
    }

    /// Compiles the unit, or else the `other` of its files.
    pub fn compile(
        &mut self,
        other: Option<&str>,
        wanted: &Wanted,
        runnable: Option<After>,
    ) -> Result<(Products, Option<Runnable>), Problem> {
        let name = other.unwrap_or(&self.unit.name);
        self.options.is_gimple = name.ends_with(".gimple");
        let passes = self.pass_names();
        if let Some(name) = wanted.dumps.iter().find(|name| !passes.contains(name)) {
            let passes = passes.join(", ");
            return Err(Cause::BadRequest
                .because(format_args!("no pass `{name}` runs with these options, only {passes}")));
        }
        let made = self.session.compile(&Request {
            name,
            source: self.files.source(name),
            options: &self.options,
            files: &self.files,
            folder: &self.unit.folder,
            wanted: &in_compiler_terms(wanted, &self.reports, runnable),
            threads: Some(self.threads),
        });
        let mut made = made.map_err(bug)?;
        if let Some(path) = self.files.undescribed(&made) {
            return Err(Cause::Incomplete.because(format_args!(
                "the unit looks at `{path}`, which `files`, `absent` and `identities` do not describe"
            )));
        }
        self.read_clock |= made.read_clock;

        let wants = |output| wanted.outputs.contains(&output);
        let ReportFlags { remarks: remark_flag, stack_usage, times, .. } = &self.reports;
        if let Some(flag) = remark_flag.as_ref().filter(|_| !wants(Output::Remarks)) {
            made.remarks.retain(|remark| flag.selects(remark));
        }
        let has = |output, is_flagged| made.ok && (wants(output) || is_flagged);
        self.report = self.report_of(&made);
        let products = Products {
            options_without_effect: self.without_effect.clone(),
            ok: made.ok,
            sarif: wants(Output::Sarif)
                .then(|| sarif::log(&made.diagnostics, &self.unit.name, &self.files)),
            passes: has(Output::Passes, false).then_some(made.passes),
            remarks: has(Output::Remarks, remark_flag.is_some()).then_some(made.remarks),
            stack_usage: has(Output::StackUsage, *stack_usage).then_some(made.stack_usage),
            timings: has(Output::Timings, *times).then_some(made.timings),
            dependencies: wants(Output::Dependencies).then(|| {
                let files = made.dependencies.into_iter();
                files.map(|it| Dependency { path: it.path, system: it.is_system }).collect()
            }),
            read_clock: made.read_clock,
            diagnostics: made.diagnostics,
            gimple: made.gimple,
            asm: made.assembly,
            object: made.object.map(|bytes| Binary { bytes }),
            coverage_notes: made.coverage_notes.map(|bytes| Binary { bytes }),
            preprocessed: made.preprocessed.map(|text| String::from_utf8_lossy(&text).into_owned()),
            dumps: made.dumps.into_iter().collect(),
            run: None,
        };
        Ok((products, made.runnable))
    }

    fn report_of(&self, made: &gimlet_compiler::Compilation) -> String {
        let flag = self.reports.remarks.as_ref();
        let remarks = made.remarks.iter().filter(|it| flag.is_some_and(|flag| flag.selects(it)));
        let times = self.reports.times.then(|| time_report(&made.timings, &made.passes));
        remarks.map(Remark::text).chain(times).collect()
    }
}

fn in_compiler_terms(
    wanted: &Wanted,
    reports: &ReportFlags,
    runnable: Option<After>,
) -> gimlet_compiler::Wanted {
    let wants = |output| wanted.outputs.contains(&output);
    // As with `-E`, the text need not be a whole program.
    let is_early = |output: &Output| matches!(output, Output::Preprocessed | Output::Dependencies);
    let only_preprocess = !wanted.outputs.is_empty()
        && wanted.outputs.iter().all(is_early)
        && wanted.dumps.is_empty()
        && runnable.is_none();
    gimlet_compiler::Wanted {
        inclusions: false,
        last_stage: if only_preprocess { Stage::Preprocess } else { Stage::Emit },
        preprocessed: wants(Output::Preprocessed),
        gimple: wants(Output::Gimple),
        runnable,
        assembly: wants(Output::Asm),
        assembly_lines: wants(Output::Asm) && !wanted.text_only,
        object: wants(Output::Object),
        dumps: wanted.dumps.clone(),
        functions: wanted.functions.clone(),
        passes: wants(Output::Passes),
        pass_times: reports.times,
        remarks: wants(Output::Remarks) || reports.remarks.is_some(),
        stack_usage: wants(Output::StackUsage) || reports.stack_usage,
    }
}

/// The first line goes to the log, so the message, which may quote the program, is on the second.
fn bug(InternalError { pass, function, message }: InternalError) -> Problem {
    let function = function.map(|name| format!(", in function `{name}`")).unwrap_or_default();
    Cause::InternalError
        .because(format_args!("the compiler failed in pass `{pass}`{function}\n{message}"))
}
