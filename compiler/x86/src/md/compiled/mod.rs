//! The patterns that the compiler selects. Where two rows match an expression, the earlier one is chosen.

mod bits;
mod control;
mod floating;
pub(super) mod fused;
mod integer;
mod lanes;
mod special;
mod vector;
mod x87;

use super::Row;

/// In the order in which the files number their rows.
pub(super) const FILES: &[&[Row]] = &[
    integer::ROWS,
    control::ROWS,
    floating::ROWS,
    vector::ROWS,
    lanes::ROWS,
    special::ROWS,
    bits::ROWS,
    fused::ROWS,
    x87::ROWS,
];
/// The rows of the x87.
pub(super) const X87: std::ops::Range<u16> = fused::END..x87::END;
pub(super) const END: u16 = x87::END;

/// The patterns by name.
pub mod patterns {
    pub use super::bits::patterns::*;
    pub use super::control::patterns::*;
    pub use super::floating::patterns::*;
    pub use super::fused::patterns::*;
    pub use super::integer::patterns::*;
    pub use super::lanes::patterns::*;
    pub use super::special::patterns::*;
    pub use super::vector::patterns::*;
    pub use super::x87::patterns::*;
}
