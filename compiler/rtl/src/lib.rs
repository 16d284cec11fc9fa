//! RTL: from GIMPLE to finished x86-64 code.
//!
//! `expand` makes a [`Function`] of insns over pseudo registers. The [`PASSES`] then combine them,
//! allocate registers, build the frame and order the blocks, and `final` hands the result to the
//! assembler and the object writer. [`ir`] states the rules that hold at each stage.
//!
//! Internal to Gimlet: this interface may change in any release.

mod combine;
pub mod expand;
mod finish;
mod frame;
pub mod ir;
mod ira;
mod layout;
mod passes;
mod postreload;
mod reload;
pub mod text;
mod track;
mod verify;
mod vregs;

pub use ir::*;
pub use ira::Placement;
pub use passes::{Context, PASSES, Run};
pub use verify::verify;
