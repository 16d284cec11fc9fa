//! What the callers of a function may know of it.

use gimlet_base::symbol::Inlining;
use gimlet_gimple::Function;

use crate::Context;
use crate::analysis::behavior::Behavior;

pub struct Summary {
    pub behavior: Behavior,
    /// A copy to inline, if any caller might want it.
    body: Option<Box<Function>>,
}

impl Summary {
    /// Describes a function that has been through the early passes.
    pub fn of(function: &Function, context: &Context) -> Summary {
        let inlining = context.unit.symbols[function.symbol].attributes.inlining;
        Summary {
            behavior: Behavior::of(function, context),
            body: (inlining == Inlining::Always).then(|| Box::new(function.clone())),
        }
    }

    /// Frees the copy of the body, once all inlining is done.
    pub fn drop_body(&mut self) {
        self.body = None;
    }
}
