//! Passes over natural loops.

mod counter;
pub mod invariant;
pub mod rotate;
mod shape;
pub mod unroll;
pub mod widen;
