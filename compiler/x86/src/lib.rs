//! The x86-64 target: modes, registers, operands and insns; the machine description; and what is derived from it,
//! which is the optabs, the recogniser, the encoder, the printers and the assembler.
//!
//! Internal to Gimlet: this interface may change in any release.

pub mod assembler;
mod bank;
pub mod code;
mod cond;
pub mod encode;
mod function;
pub mod help;
mod insn;
mod md;
mod mode;
mod operand;
pub mod print;
mod reg;
pub mod rtx;
#[cfg(test)]
mod tests;
mod variable;

pub use code::Code;
pub use cond::Cond;
pub use function::{AsmOperand, Cfi, Constant, Function, InlineAsm, Item, Origin};
pub use insn::Insn;
pub use md::{
    Constraint, FlagsEffect, Immediate, MAX_OPERANDS, Pattern, Role, conversion_optab, optab, pat,
};
pub use mode::{Mode, ModeSet};
pub use operand::{
    Anchor, AsmName, ConstantId, Label, Mem, MemAttrs, Operand, Reloc, Segment, TableId,
};
pub use print::Printer;
pub use reg::{Reg, RegClass, RegSet};
pub use variable::{
    CallSite, CodePoint, DebugExpr, DebugOp, Part, Piece, Variable, VariableRange, Whereabouts,
};
