//! Compiles one unit after another, and does not repeat the work that they have in common.

use gimlet_tree::Preambles;

use crate::{Compilation, InternalError, Request, reuse, unit};

/// Gives the same results as [`compile`](crate::compile), sooner for a unit that it has seen before
/// in much the same form: it keeps the parsed headers at the top of the file, and the code of each
/// function.
pub struct Session {
    pub(crate) preambles: Preambles,
    pub(crate) functions: reuse::Cache,
}

impl Session {
    /// It keeps up to about `bytes` of functions between compilations.
    pub fn new(bytes: usize) -> Self {
        Self { preambles: Preambles::default(), functions: reuse::Cache::new(bytes) }
    }

    /// Runs on this thread, which needs a stack of [`STACK_BYTES`](crate::STACK_BYTES).
    pub fn compile(&mut self, request: &Request) -> Result<Compilation, InternalError> {
        unit::compile(request, Some(self))
    }
}
