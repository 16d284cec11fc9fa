//! The pipeline from C to an object.
//!
//! [`compile`] does no I/O but through the request's [`FileSystem`], keeps only idle threads between calls,
//! and gives the same bytes on any number of threads. A [`Session`] gives the same bytes again, and
//! keeps what it can for the next call.
//!
//! Internal to Gimlet: this interface may change in any release.

mod catalog;
mod focus;
mod frame_size;
mod functions;
mod inline_asm;
mod ir;
mod journal;
pub mod options;
mod plan;
mod report;
mod request;
mod reuse;
mod rounds;
pub mod run;
mod schedule;
mod session;
mod surviving_calls;
mod unit;

use gimlet_base::crew::Crew;
use gimlet_base::threads;
pub use gimlet_base::threads::STACK_BYTES;
pub use gimlet_base::{FileSystem, Identity, Options};
pub use gimlet_cpp::Lookups;
pub use plan::family as pass_family;
pub use request::{Compilation, Dependency, InternalError, Request, Stage, Wanted};
pub use session::Session;

/// Compiles one unit. Errors in the program are part of the [`Compilation`].
pub fn compile(request: &Request) -> Result<Compilation, InternalError> {
    // Ending its threads would only hold up the end of the process.
    static USUAL_CREW: Crew = Crew::new(None);
    let crew = if request.threads.is_none() { &USUAL_CREW } else { &Crew::new(request.threads) };
    threads::with_deep_stack(|| unit::compile(request, crew, None)).unwrap_or_else(|message| {
        Err(InternalError { pass: "driver".into(), function: None, message })
    })
}

/// The names of the dumps that exist under these options, in the order of the pipeline.
pub fn pass_names(options: &Options) -> Vec<String> {
    catalog::steps(&plan::Plan::new(options), options).iter().map(|step| step.name.into()).collect()
}
