//! `gimlet-cc`: Gimlet behind gcc's command line.

mod arguments;
mod assemble;
mod build;
mod dependencies;
mod host;
mod input;
mod link;
mod query;
#[cfg(feature = "remote")]
mod remote;
mod reports;
mod toolchain;
mod unit;

use std::fmt::Display;
use std::process::ExitCode;

use arguments::Invocation;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why the run fails.
enum Failure {
    /// The compiler or a tool has said why.
    Reported,
    Message(String),
}

type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    /// For `map_err`: an error, after the name of the file that it concerns.
    fn about<E: Display>(subject: impl Display) -> impl FnOnce(E) -> Self {
        move |error| Self::new(format_args!("{subject}: {error}"))
    }

    fn report(self) {
        if let Self::Message(message) = self {
            host::say(&format!("gimlet-cc: error: {message}\n"));
        }
    }
}

fn run() -> Result<()> {
    let invocation = Invocation::parse(host::arguments()?)?;
    if invocation.verbose {
        host::say(&query::identity());
    }
    match &invocation.query {
        Some(query) => host::write("-", query::answer(query, &invocation)?.as_bytes()),
        None if invocation.inputs.is_empty() && invocation.verbose => Ok(()),
        None if invocation.inputs.is_empty() => Err(Failure::new("no input files")),
        None => build::build(&invocation),
    }
}

fn main() -> ExitCode {
    match run().map_err(Failure::report) {
        Ok(()) => ExitCode::SUCCESS,
        Err(()) => ExitCode::FAILURE,
    }
}
