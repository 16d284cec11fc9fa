//! Instructions that only `asm` statements use.

use super::Row;

pub(super) const FILES: &[&[Row]] = &[];
