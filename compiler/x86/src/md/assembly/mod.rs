//! Instructions that only `asm` statements use. The assembler tries the compiled rows first, so these are only the
//! mnemonics and operand kinds that those lack. Nothing selects or allocates them, so they have no name, template or
//! effects, and an operand's role does not matter.

mod general;
mod mmx;
mod sse;
mod sse_extensions;
mod system;
mod x87;

use super::row::{NO_MODE, Row, only, row};
use crate::{Mode, ModeSet};

pub(super) const FILES: &[&[Row]] =
    &[general::ROWS, sse::ROWS, sse_extensions::ROWS, x87::ROWS, mmx::ROWS, system::ROWS];

const fn asm(mnemonic: &'static str, modes: ModeSet, operands: &str, forms: &str) -> Row {
    row(mnemonic, modes, operands).asm(mnemonic, forms)
}

/// An instruction with no operands.
const fn bare(mnemonic: &'static str, form: &str) -> Row {
    asm(mnemonic, NO_MODE, "", form)
}

/// An instruction on whole SSE registers, unless an operand has a mode of its own.
const fn sse(mnemonic: &'static str, operands: &str, forms: &str) -> Row {
    asm(mnemonic, only(Mode::V2DI), operands, forms)
}
