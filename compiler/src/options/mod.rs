//! gcc's command line, shared by `gimlet-cc` and the service.
//!
//! One table, in `table.rs`, drives the parser, `--help`, the manual and the API's list. Each flag
//! there takes effect, or is pure tuning, or is refused by name.

mod code;
mod foreign;
mod gcc;
mod input;
mod instrumentation;
mod invocation;
mod listing;
mod machine;
mod parser;
mod row;
mod table;
#[cfg(test)]
mod tests;
mod warnings;

use std::fmt;

use gimlet_base::Options;
use gimlet_base::options::FlagVerdict;

pub use input::{Input, Language, Source};
pub use instrumentation::instrumenting_flag;
pub use invocation::{
    DependencyFlags, DumpFlag, Goal, Invocation, LinkFlags, LinkSpecs, Query, RemarkFlag,
    ReportFlags, Spec, Temporaries, escape_for_make,
};
pub use listing::{Effect, Entry, entries, help};
pub use row::Scope;

use crate::plan::ListFault;

/// A word that cannot be honoured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    pub flag: String,
    pub problem: Problem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Unknown,
    /// gcc has it, and ignoring it would change what the program does.
    Unsupported,
    MissingValue,
    BadValue,
    /// It names an input or asks for another kind of output, so only `gimlet-cc` takes it.
    DriverOnly,
    /// A file or an `-x` in this language.
    ForeignLanguage(&'static str),
    /// It makes no sense without this other flag.
    Needs(&'static str),
    UnknownPass,
    RequiredPass,
    NotOverGimple,
    PassList(ListFault),
    /// It does not go with the other flags, for this reason.
    Conflict(&'static str),
}

impl fmt::Display for OptionError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flag = &self.flag;
        match self.problem {
            Problem::Unknown => write!(out, "unrecognized command-line option '{flag}'"),
            Problem::Unsupported => write!(out, "unsupported command-line option '{flag}'"),
            Problem::MissingValue => write!(out, "missing argument to '{flag}'"),
            Problem::BadValue => write!(out, "invalid argument in option '{flag}'"),
            Problem::DriverOnly => write!(out, "'{flag}' is not an option for compiling one unit"),
            Problem::ForeignLanguage(language) => {
                write!(out, "'{flag}' is {language}, and Gimlet compiles only C")
            }
            Problem::Needs(other) => write!(out, "'{flag}' needs '{other}'"),
            Problem::UnknownPass => {
                write!(out, "'{flag}' names no pass; -O3 -fdump-passes lists them")
            }
            Problem::RequiredPass => write!(out, "'{flag}' names a pass that cannot be left out"),
            Problem::NotOverGimple => {
                write!(out, "'{flag}' names no pass over GIMPLE; -O3 -fdump-passes lists them")
            }
            Problem::Conflict(reason) => write!(out, "'{flag}' {reason}"),
            Problem::PassList(ListFault { index, reason }) => {
                let name = flag.split(['=', ',']).nth(index + 1).unwrap_or_default();
                write!(out, "'{name}', number {} in '{flag}', {reason}", index + 1)
            }
        }
    }
}

impl std::error::Error for OptionError {}

/// What the flags of a request for one unit ask for.
pub struct UnitFlags {
    pub options: Options,
    pub reports: ReportFlags,
    /// The flags that changed nothing, each as it was written, with its value.
    pub without_effect: Vec<String>,
}

/// Reads the flags for one unit. As with `gcc -S`, those for linking and side files are passed over.
pub fn parse_unit(words: &[impl AsRef<str>]) -> Result<UnitFlags, OptionError> {
    let mut invocation = Invocation::default();
    let without_effect = parser::read(&mut invocation, words, Scope::Unit)?;
    Ok(UnitFlags { options: invocation.options, reports: invocation.reports, without_effect })
}

/// The options of [`parse_unit`].
pub fn parse(words: &[impl AsRef<str>]) -> Result<Options, OptionError> {
    parse_unit(words).map(|flags| flags.options)
}

/// Applies a flag that an attribute or a pragma gives.
pub(crate) fn read_in_source(options: &mut Options, flag: &str) -> FlagVerdict {
    let gnu89_inline = Some(options.gnu89_inline);
    let contracts = Some(!options.float_environment.rounds_products);
    let mut invocation = Invocation {
        options: std::mem::take(options),
        gnu89_inline,
        contracts,
        ..Invocation::default()
    };
    let outcome = parser::read(&mut invocation, &[flag], Scope::Unit);
    *options = invocation.options;
    match outcome.map_err(|error| error.problem) {
        Ok(_) => FlagVerdict::Accepted,
        Err(Problem::Unsupported) => FlagVerdict::Unsupported,
        Err(_) => FlagVerdict::Unknown,
    }
}

impl Invocation {
    /// Reads more of the driver's command line.
    pub fn read(&mut self, words: &[impl AsRef<str>]) -> Result<(), OptionError> {
        parser::read(self, words, Scope::Driver).map(drop)
    }
}
