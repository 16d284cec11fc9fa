//! What a caller asks of the compiler, and what it gets back.

use std::sync::Arc;

use gimlet_base::{FileSystem, Options};
use gimlet_cpp::Lookups;
use gimlet_dump::{Assembly, Diagnostic, Dump, PassReport, Remark, StackUsage, Timing};

use crate::run::{After, Runnable};

pub struct Request<'a> {
    /// The unit's file name. Its folder is where `#include "..."` looks first.
    pub name: &'a str,
    pub source: Arc<[u8]>,
    pub options: &'a Options,
    pub files: &'a dyn FileSystem,
    /// The working folder, as debug information should name it.
    pub folder: &'a str,
    pub wanted: &'a Wanted,
    /// The most threads that may work on functions. `None` is `RAYON_NUM_THREADS`, or one for each core.
    pub threads: Option<usize>,
}

/// The last stage to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Gives only diagnostics, dependencies and, if wanted, the preprocessed text.
    Preprocess,
    /// `-fsyntax-only`
    Parse,
    #[default]
    Emit,
}

/// The outputs to make. None of them changes the code, and those left out cost nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    pub last_stage: Stage,
    pub preprocessed: bool,
    pub inclusions: bool,
    /// The unit as text, after `Options::gimple_after`.
    pub gimple: bool,
    /// The unit in a form that the interpreter runs.
    pub runnable: Option<After>,
    /// The assembly's text.
    pub assembly: bool,
    /// The assembly's text, and each of its lines with its origin and bytes.
    pub assembly_lines: bool,
    pub object: bool,
    /// Names from [`pass_names`](crate::pass_names). Any other matches nothing.
    pub dumps: Vec<String>,
    /// Narrows the dumps to these functions.
    pub functions: Option<Vec<String>>,
    /// For each pass, its time.
    pub pass_times: bool,
    /// For each pass, its time and the functions that it changed, which is costly to find.
    pub passes: bool,
    pub remarks: bool,
    pub stack_usage: bool,
}

/// A file that the unit included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub path: String,
    pub is_system: bool,
}

#[derive(Debug, Default)]
pub struct Compilation {
    /// The program has no errors. If it has, only diagnostics and dependencies are filled in, and
    /// the preprocessed text.
    pub ok: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub dependencies: Vec<Dependency>,
    pub lookups: Lookups,
    /// The result depends on `Options::preprocessor.clock`.
    pub read_clock: bool,
    pub preprocessed: Option<Vec<u8>>,
    pub gimple: Option<String>,
    pub runnable: Option<Runnable>,
    pub assembly: Option<Assembly>,
    pub object: Option<Vec<u8>>,
    /// What goes in `DebugFormat::split_file`.
    pub split_debug_info: Option<Vec<u8>>,
    /// For `-H`: each header that was read, after its depth.
    pub inclusions: Vec<(usize, String)>,
    /// Under `-ftest-coverage`, the `.gcno` file.
    pub coverage_notes: Option<Vec<u8>>,
    /// In the order of the pipeline.
    pub dumps: Vec<(String, Dump)>,
    pub passes: Vec<PassReport>,
    pub remarks: Vec<Remark>,
    pub stack_usage: Vec<StackUsage>,
    /// The wall time of each stage.
    pub timings: Vec<Timing>,
    /// Under `-fopt-bisect-limit`, a line for each optional run of a pass, and whether it was made.
    pub bisect_log: Vec<String>,
}

/// A bug in the compiler: a panic, or a verifier's complaint.
#[derive(Clone, Debug)]
pub struct InternalError {
    pub pass: String,
    pub function: Option<String>,
    pub message: String,
}

impl std::fmt::Display for InternalError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "internal compiler error in pass '{}'", self.pass)?;
        if let Some(function) = &self.function {
            write!(out, ", in function '{function}'")?;
        }
        write!(out, ": {}", self.message)
    }
}

impl std::error::Error for InternalError {}
