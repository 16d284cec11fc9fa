//! The RTL function: blocks of x86 insns over pseudo registers.
//!
//! # Before `reload`
//!
//! [`verify`](crate::verify) checks most of these rules.
//!
//! - The entry block has no predecessors, and starts with the one [`Kind::Entry`]. Every block ends
//!   with a terminator, and has no other.
//! - A PHI is a block parameter, and each incoming edge passes it an argument. Edges need not be
//!   split for that. A pseudo may have several definitions, though code is better in SSA form.
//! - Machine insns are three-address and [valid](gimlet_x86::Insn::is_valid). Ties and fixed
//!   registers are the allocator's business: those operands are pseudos like any other.
//! - The only hard registers in operands are `rsp`, and `rbp` in a function with
//!   [`Frame::needs_pointer`]. What must be in a certain register is a [`Binding`]. The virtual
//!   frame registers are only ever the base of an address.
//! - A pseudo's mode has at most 64 bits, or is an SSE mode. It may be read or written in another
//!   mode of its class. The allocator keeps only the bits of the pseudo's own mode, and a move
//!   between pseudos keeps only those of the move's mode.
//! - The flags are never live into a block or across a call. The allocator's moves leave them alone.
//! - An abnormal edge is the only edge into its target, and carries no arguments. Every edge of an
//!   `asm goto` is abnormal.
//! - A pseudo that has one definition, which is a constant, an address in the frame or at a symbol,
//!   or a load from the constant pool or the global offset table, is made again instead of spilled.
//!   Zero is best written as a move: it becomes a `xor` later, where the flags allow.
//!
//! # After `reload`
//!
//! Insns are [strict](gimlet_x86::Insn::is_strict) but for the soft frame registers, which last
//! until `pro_and_epilogue`. Blocks have no parameters, and each binding's value is its register.
//! Spill slots are addressed from `frame`, and [`Frame::size`] includes them. A conditional edge
//! that needed moves has been split, with the new block right after its source.
//!
//! Only debug insns still name pseudos. After each definition of a pseudo that some bind names
//! comes a [`Note::Defined`] with its place; from there on, only plain moves carry the value about.

mod cfg;
mod frame;
mod function;
mod insn;

pub use cfg::Cfg;
pub use frame::{Cleanups, Frame};
pub use function::{Block, BlockId, Edge, Function, Param, Stage};
pub use insn::{Asm, AsmOperand, Bind, Binding, Call, Insn, InsnId, Kind, Note, Test, Tracking};
