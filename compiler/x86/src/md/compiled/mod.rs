//! The patterns that the compiler selects. Where two rows match an expression, the earlier one is chosen.

mod control;
mod floating;
mod integer;
mod vector;
mod x87;

use super::Row;

/// In the order in which the files number their rows.
pub(super) const FILES: &[&[Row]] =
    &[integer::ROWS, control::ROWS, floating::ROWS, vector::ROWS, x87::ROWS];
pub(super) const END: u16 = x87::END;

/// The patterns by name.
pub mod patterns {
    pub use super::control::patterns::*;
    pub use super::floating::patterns::*;
    pub use super::integer::patterns::*;
    pub use super::vector::patterns::*;
    pub use super::x87::patterns::*;
}
