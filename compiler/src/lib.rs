//! The pipeline from C to an object.
//!
//! Internal to Gimlet: this interface may change in any release.

pub mod options;
mod request;

pub use gimlet_base::{FileSystem, Options};
pub use request::{Compilation, Dependency, InternalError, Request, Stage, Wanted};

/// Compiles one unit. Errors in the program are part of the [`Compilation`].
pub fn compile(_request: &Request) -> Result<Compilation, InternalError> {
    Err(InternalError { pass: "tree".into(), function: None, message: "no pipeline yet".into() })
}

/// The names of the dumps that exist under these options, in the order of the pipeline.
pub fn pass_names(_options: &Options) -> Vec<&'static str> {
    vec!["tree", "callgraph", "gimple", "cfg"]
}
