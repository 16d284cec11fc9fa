//! What the callers of a function may know of it.

use std::sync::Arc;

use gimlet_base::pass::InlineFailure;
use gimlet_gimple::Function;

use crate::Context;
use crate::analysis::behavior::Behavior;
use crate::inline::Candidate;

pub struct Summary {
    pub behavior: Behavior,
    pub(crate) candidate: Result<Candidate, InlineFailure>,
}

impl Summary {
    /// Describes a function that has been through the early passes, and may share its body.
    pub fn of(function: &Arc<Function>, context: &mut Context) -> Summary {
        Summary {
            behavior: Behavior::of(function, context),
            candidate: Candidate::of(function, context),
        }
    }

    /// Lets go of the body, once all inlining is done.
    pub fn drop_body(&mut self) {
        self.candidate = Err(InlineFailure::NotConsidered);
    }
}
