//! Between the wire's terms and the compiler's.

use gimlet_base::options::Clock;
use gimlet_client::{Binary, Cause, Output, Problem, Products};
use gimlet_compiler::{InternalError, Options, Request, Session, Stage};

use super::files::{Files, HeaderRoot};
use super::{Settings, sarif};
use crate::job::{Unit, Wanted};

/// A unit whose flags have been accepted.
pub struct Compilation<'a> {
    unit: &'a Unit,
    options: Options,
    files: Files<'a>,
    session: &'a mut Session,
    threads: usize,
    read_clock: bool,
}

impl<'a> Compilation<'a> {
    pub fn new(
        unit: &'a Unit,
        headers: &'a HeaderRoot,
        session: &'a mut Session,
        settings: &Settings,
    ) -> Result<Self, Problem> {
        let Settings { limits, threads, .. } = *settings;
        let mut options = gimlet_compiler::options::parse(&unit.flags)
            .map_err(|error| Cause::BadOption.because(error))?;
        options.preprocessor.clock =
            Clock { seconds: unit.clock.unwrap_or_default(), utc_offset: 0 };
        options.limits.nesting = limits.max_nesting as usize;
        options.limits.macro_tokens = limits.max_macro_tokens as usize;
        options.limits.diagnostics = limits.max_diagnostics as usize;
        Ok(Self {
            unit,
            options,
            files: Files::new(unit, headers),
            session,
            threads,
            read_clock: false,
        })
    }

    pub fn unit(&self) -> &Unit {
        self.unit
    }

    pub fn pass_names(&self) -> Vec<&'static str> {
        gimlet_compiler::pass_names(&self.options)
    }

    /// Whether a run so far depended on the time.
    pub fn read_clock(&self) -> bool {
        self.read_clock
    }

    pub fn run(&mut self, wanted: &Wanted) -> Result<Products, Problem> {
        let passes = self.pass_names();
        if let Some(name) = wanted.dumps.iter().find(|name| !passes.contains(&name.as_str())) {
            let passes = passes.join(", ");
            return Err(Cause::BadRequest
                .because(format_args!("no pass `{name}` runs with these options, only {passes}")));
        }
        let made = self.session.compile(&Request {
            name: &self.unit.name,
            source: self.files.source(),
            options: &self.options,
            files: &self.files,
            folder: &self.unit.folder,
            wanted: &in_compiler_terms(wanted),
            threads: Some(self.threads),
        });
        let made = made.map_err(bug)?;
        self.read_clock |= made.read_clock;

        let wants = |output| wanted.outputs.contains(&output);
        let has = |output| made.ok && wants(output);
        Ok(Products {
            ok: made.ok,
            sarif: wants(Output::Sarif).then(|| sarif::log(&made.diagnostics, &self.files)),
            passes: has(Output::Passes).then_some(made.passes),
            remarks: has(Output::Remarks).then_some(made.remarks),
            stack_usage: has(Output::StackUsage).then_some(made.stack_usage),
            timings: has(Output::Timings).then_some(made.timings),
            diagnostics: made.diagnostics,
            asm: made.assembly,
            object: made.object.map(|bytes| Binary { bytes }),
            preprocessed: made.preprocessed.map(|text| String::from_utf8_lossy(&text).into_owned()),
            dumps: made.dumps.into_iter().collect(),
        })
    }
}

fn in_compiler_terms(wanted: &Wanted) -> gimlet_compiler::Wanted {
    let wants = |output| wanted.outputs.contains(&output);
    // As with `-E`, the text need not be a whole program.
    let only_preprocess = wanted.outputs == [Output::Preprocessed] && wanted.dumps.is_empty();
    gimlet_compiler::Wanted {
        last_stage: if only_preprocess { Stage::Preprocess } else { Stage::Emit },
        preprocessed: wants(Output::Preprocessed),
        assembly: wants(Output::Asm),
        assembly_lines: wants(Output::Asm) && !wanted.text_only,
        object: wants(Output::Object),
        dumps: wanted.dumps.clone(),
        functions: wanted.functions.clone(),
        passes: wants(Output::Passes),
        remarks: wants(Output::Remarks),
        stack_usage: wants(Output::StackUsage),
        ..gimlet_compiler::Wanted::default()
    }
}

/// The first line goes to the log, so the message, which may quote the program, is on the second.
fn bug(InternalError { pass, function, message }: InternalError) -> Problem {
    let function = function.map(|name| format!(", in function `{name}`")).unwrap_or_default();
    Cause::InternalError
        .because(format_args!("the compiler failed in pass `{pass}`{function}\n{message}"))
}
