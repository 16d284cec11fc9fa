//! Passes over GIMPLE, within and between functions.
//!
//! Each function goes through [`EARLY`] after its callees, and then publishes a [`Summary`] for its
//! callers. Those that are still needed go on through [`LATE`].
//!
//! Internal to Gimlet: this interface may change in any release.

pub mod analysis;
mod bytes;
pub mod cleanup;
mod context;
pub mod copy;
mod dce;
mod dse;
mod finish;
mod inline;
mod loops;
mod fre;
mod simplify;
mod sra;
mod ssa;
mod summary;

use gimlet_base::Level::{self, O0, O1};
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
    pass("inline", O0, inline::run, "Replaces calls by the bodies of their callees, where that pays."),
    pass("sra1", O1, sra::run, "Keeps the members of local aggregates in registers."),
    pass("fre1", O1, fre::early, "Simplifies statements, reuses earlier results and decides branches."),
    pass("dse1", O1, dse::run, "Removes stores that nothing can read."),
    pass("dce1", O1, dce::run, "Removes statements whose results nothing needs."),
];

/// From there to the GIMPLE that is expanded into RTL.
#[rustfmt::skip]
pub static LATE: &[Pass] = &[
    pass("rotate", O1, loops::rotate::run, "Copies the test of a loop in front of it, so that it can test at the bottom."),
    pass("unroll", O1, loops::unroll::run, "Replaces a loop that runs a few times by that many copies of its body."),
    pass("licm", O1, loops::invariant::run, "Moves out of a loop what is the same in every iteration."),
    pass("widen", O1, loops::widen::run, "Makes counters that index arrays as wide as pointers."),
    pass("fre2", O1, fre::late, "Simplifies statements, reuses earlier results and decides branches."),
    pass("fre3", O1, fre::last, "Simplifies statements, reuses earlier results and decides branches."),
    pass("optimized", O0, finish::run, "The final GIMPLE, as it is handed to the back end."),
];
