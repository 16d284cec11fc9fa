//! What the pass loop needs to know of an IR.

use gimlet_base::Scopes;
use gimlet_dump::{Context, GimpleFunction, RtlFunction};

pub enum Snapshot {
    Gimple(GimpleFunction),
    Rtl(RtlFunction),
}

pub trait Ir {
    fn verify(&self) -> Result<(), String>;
    fn scopes(&self) -> &Scopes;
    fn text(&self, context: Context) -> String;
    fn snapshot(&self, context: Context) -> Snapshot;

    fn as_gimple(&self) -> Option<&gimlet_gimple::Function> {
        None
    }
}

impl Ir for gimlet_gimple::Function {
    fn verify(&self) -> Result<(), String> {
        gimlet_gimple::verify(self).map_err(|fault| fault.describe(self))
    }

    fn scopes(&self) -> &Scopes {
        &self.scopes
    }

    fn text(&self, Context { symbols, names, .. }: Context) -> String {
        gimlet_gimple::text::Printer { function: self, symbols, names }.whole_function()
    }

    fn snapshot(&self, context: Context) -> Snapshot {
        Snapshot::Gimple(context.gimple_function(self))
    }

    fn as_gimple(&self) -> Option<&Self> {
        Some(self)
    }
}

impl Ir for gimlet_rtl::Function {
    fn verify(&self) -> Result<(), String> {
        gimlet_rtl::verify(self)
    }

    fn scopes(&self) -> &Scopes {
        &self.scopes
    }

    fn text(&self, context: Context) -> String {
        gimlet_rtl::text::Printer::new(self, context.symbols, context.names).function()
    }

    fn snapshot(&self, context: Context) -> Snapshot {
        Snapshot::Rtl(context.rtl_function(self, &[]))
    }
}

/// A function between `ira` and `reload`.
pub struct Allocated<'a>(pub &'a gimlet_rtl::Function, pub &'a gimlet_rtl::Allocation);

impl Ir for Allocated<'_> {
    fn verify(&self) -> Result<(), String> {
        self.0.verify()
    }

    fn scopes(&self) -> &Scopes {
        self.0.scopes()
    }

    fn text(&self, context: Context) -> String {
        self.0.text(context)
    }

    fn snapshot(&self, context: Context) -> Snapshot {
        Snapshot::Rtl(context.rtl_function(self.0, &self.1.placements(self.0)))
    }
}
