//! What the callers of a function may know of it.

use std::sync::Arc;

use gimlet_base::pass::InlineFailure;
use gimlet_gimple::{Function, Link, Linked};

use crate::Context;
use crate::analysis::alias::Object;
use crate::analysis::behavior::Behavior;
use crate::inline::Candidate;

#[derive(Clone)]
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

    /// This summary with another copy of the body, if it shares one.
    pub fn with_body(mut self, body: &Arc<Function>) -> Summary {
        self.candidate.iter_mut().for_each(|candidate| candidate.body = body.clone());
        self
    }

    pub fn shares_body(&self) -> bool {
        self.candidate.is_ok()
    }

    /// Lets go of the body, once all inlining is done.
    pub fn drop_body(&mut self) {
        self.candidate = Err(InlineFailure::NotConsidered);
    }
}

/// Its links but for those in the body.
impl Linked for Summary {
    fn each_link(&mut self, visit: &mut impl FnMut(Link)) {
        let Summary { behavior, candidate: _ } = self;
        let Behavior { writes, purity: _, is_finite: _, never_returns: _ } = behavior;
        for (object, access) in writes.iter_mut().flatten() {
            if let Object::Symbol(symbol) = object {
                visit(Link::Symbol(symbol));
            }
            access.field.iter_mut().for_each(|field| visit(Link::Field(field)));
        }
    }
}

/// Why a body is not shared matters only to remarks.
impl std::hash::Hash for Summary {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let Summary { behavior, candidate } = self;
        (behavior, candidate.as_ref().ok()).hash(state);
    }
}
