//! Compiles one unit after another, and does not repeat the work that they have in common.

use gimlet_base::crew::Crew;
use gimlet_tree::Preambles;

use crate::{Compilation, InternalError, Request, reuse, unit};

/// Gives the same results as [`compile`](crate::compile), sooner for a unit that it has seen before
/// in much the same form: it keeps the parsed headers at the top of the file, and the code of each
/// function.
pub struct Session {
    crew: Crew,
    kept: Kept,
}

pub(crate) struct Kept {
    pub preambles: Preambles,
    pub functions: reuse::Cache,
}

impl Session {
    /// It keeps up to about `bytes` of functions between compilations.
    pub fn new(bytes: usize) -> Self {
        let kept = Kept { preambles: Preambles::default(), functions: reuse::Cache::new(bytes) };
        Self { crew: Crew::new(None), kept }
    }

    /// Does now what would hold up the next compilation, if that is much like the last.
    pub fn prepare(&mut self) {
        self.kept.preambles.prepare();
    }

    /// Runs on this thread, which needs a stack of [`STACK_BYTES`](crate::STACK_BYTES).
    pub fn compile(&mut self, request: &Request) -> Result<Compilation, InternalError> {
        self.crew.resize(request.threads);
        unit::compile(request, &self.crew, Some(&mut self.kept))
    }
}
