//! Passes over GIMPLE, within and between functions.
//!
//! Each function goes through [`EARLY`] after its callees, and then publishes a [`Summary`] for its
//! callers. Those that are still needed go on through [`LATE`].
//!
//! Internal to Gimlet: this interface may change in any release.

mod context;
pub mod copy;
mod finish;
mod ssa;
mod summary;

use gimlet_base::Level::{self, O0};
use gimlet_gimple::Function;

pub use context::{Context, Unit};
pub use summary::Summary;

pub type Pass = gimlet_base::Pass<fn(&mut Function, &mut Context)>;

const fn pass(
    name: &'static str,
    level: Level,
    run: fn(&mut Function, &mut Context),
    summary: &'static str,
) -> Pass {
    Pass { name, summary, level, run }
}

/// From the CFG to a body that is fit to be inlined.
#[rustfmt::skip]
pub static EARLY: &[Pass] = &[
    pass("ssa", O0, ssa::run, "Gives each name one definition, with PHIs where paths join."),
];

/// From there to the GIMPLE that is expanded into RTL.
#[rustfmt::skip]
pub static LATE: &[Pass] = &[
    pass("optimized", O0, finish::run, "The final GIMPLE, as it is handed to the back end."),
];
