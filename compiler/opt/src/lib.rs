//! Passes over GIMPLE, within and between functions.
//!
//! Each function goes through [`EARLY`] after its callees, and then publishes a [`Summary`] for its
//! callers. Those that are still needed go on through [`LATE`].
//!
//! Internal to Gimlet: this interface may change in any release.

pub mod analysis;
mod branches;
mod bytes;
pub mod cleanup;
mod context;
pub mod copy;
mod dce;
mod divide;
mod dse;
mod finish;
mod fre;
mod inline;
mod loops;
mod merge;
mod simplify;
mod sink;
mod sra;
mod ssa;
mod summary;
mod tail;

use gimlet_base::Level::{self, O0, O1, O2};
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

const SRA: &str = "Keeps the members of local aggregates in registers.";
const FRE: &str = "Simplifies statements, reuses earlier results and decides branches.";
const DSE: &str = "Removes stores that nothing can read.";
const DCE: &str = "Removes statements whose results nothing needs.";
const THREAD: &str = "Skips a branch on the paths that already decide it.";

/// From the CFG to a body that is fit to be inlined.
#[rustfmt::skip]
pub static EARLY: &[Pass] = &[
    pass("ssa", O0, ssa::run, "Gives each name one definition, with PHIs where paths join."),
    pass("inline", O0, inline::run, "Replaces calls by the bodies of their callees, where that pays."),
    pass("sra1", O1, sra::run, SRA),
    pass("fre1", O1, fre::early, FRE),
    pass("bswap", O1, merge::values, "Makes one load or byte swap of what is put together a byte at a time."),
    pass("tailr", O2, tail::recursion, "Turns a function's last call of itself into a loop."),
    pass("dse1", O1, dse::run, DSE),
    pass("dce1", O1, dce::run, DCE),
];

/// From there to the GIMPLE that is expanded into RTL.
#[rustfmt::skip]
pub static LATE: &[Pass] = &[
    pass("thread1", O1, branches::thread::run, THREAD),
    pass("ifcombine", O1, branches::combine::run, "Makes one test of several that look at the same value."),
    pass("switchconv", O1, branches::table::run, "Computes the result of a switch that only chooses constants."),
    pass("rotate", O1, loops::rotate::run, "Copies the test of a loop in front of it, so that it can test at the bottom."),
    pass("unroll", O1, loops::unroll::run, "Replaces a loop that runs a few times by that many copies of its body."),
    pass("fre2", O1, fre::late, FRE),
    pass("sra2", O1, sra::run, SRA),
    pass("thread2", O2, branches::thread::run, THREAD),
    pass("divide", O1, divide::run, "Divides by a constant with a multiplication and shifts."),
    pass("licm", O1, loops::invariant::run, "Moves out of a loop what is the same in every iteration."),
    pass("widen", O1, loops::widen::run, "Makes counters that index arrays as wide as pointers."),
    pass("ifcvt", O1, branches::convert::run, "Computes both arms of a short conditional and selects the result."),
    pass("fre3", O1, fre::last, FRE),
    pass("dse2", O1, dse::run, DSE),
    pass("storemerge", O2, merge::stores::run, "Makes one store of several to neighbouring bytes."),
    pass("dce2", O1, dce::run, DCE),
    pass("sink", O1, sink::run, "Moves a computation down to the branch that needs it."),
    pass("tailc", O2, tail::calls, "Marks the calls that can become jumps."),
    pass("optimized", O0, finish::run, "The final GIMPLE, as it is handed to the back end."),
];
