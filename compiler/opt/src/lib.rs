//! Passes over GIMPLE, within and between functions.
//!
//! [`passes`] lists them, and [`pipeline`] puts them in order.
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
mod instrument;
mod loops;
mod merge;
mod object_size;
pub mod passes;
pub mod pipeline;
mod pre;
mod relax;
mod simplify;
mod sink;
mod slp;
mod sra;
mod ssa;
mod summary;
mod tail;
mod veclower;

pub use context::{Context, Unit};
pub use summary::Summary;
