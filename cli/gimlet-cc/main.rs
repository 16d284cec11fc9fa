//! `gimlet-cc`: Gimlet behind gcc's command line.
//!
//! Each module uses only those after it: `build` and `interpret`; `query`; `compile`, `link` and `assemble`; `remote`;
//! `unit`; `reports`, `dependencies` and `arguments`; `specs`; `host`; `failure`.

mod arguments;
mod assemble;
mod build;
mod compile;
mod dependencies;
mod diagnostics;
mod failure;
mod host;
mod interpret;
mod link;
mod query;
#[cfg(feature = "remote")]
mod remote;
mod reports;
mod specs;
mod unit;

use std::process::ExitCode;

use failure::{Failure, Result};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn run() -> Result<ExitCode> {
    let invocation = arguments::invocation()?;
    let shows_identity = invocation.verbose || invocation.is_dry_run;
    if shows_identity {
        host::say(&query::identity());
    }
    match (&invocation.query, &invocation.interpret) {
        (Some(query), _) => host::write("-", query::answer(query, &invocation)?.as_bytes())?,
        _ if invocation.inputs.is_empty() && shows_identity => {}
        _ if invocation.inputs.is_empty() => return Err(Failure::new("no input files")),
        (_, Some(_)) if invocation.is_dry_run => {}
        (_, Some(after)) => return interpret::interpret(&invocation, after),
        _ => build::build(&invocation)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run().map_err(Failure::report).unwrap_or(ExitCode::FAILURE)
}
