//! Where a function's variables are, for the debug information.

use gimlet_base::{DeclId, ScopeId, SymbolId};
use smallvec::SmallVec;

use crate::{Code, Label, Reg};

/// A parameter or an automatic variable, of the function itself or of a call inlined into it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub decl: DeclId,
    pub scope: ScopeId,
    /// Its place wherever `ranges` gives none, such as a stack slot.
    pub home: Option<Whereabouts>,
    /// In any order. Those that hold at one address describe different bytes.
    pub ranges: Vec<VariableRange>,
}

/// Where a variable, or some bytes of it, are from one label up to another.
///
/// A range in a register that a call clobbers may end at a label right after the call: the debug information itself
/// ends it inside the call, so that it does not hold in the caller's frame.
#[derive(Clone, Debug)]
pub struct VariableRange {
    pub start: Label,
    pub end: Label,
    /// `None` for the whole variable.
    pub piece: Option<Piece>,
    pub whereabouts: Whereabouts,
}

/// Some bytes of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Whereabouts {
    Register(Reg),
    /// In memory, at the address that this computes.
    Memory(DebugExpr),
    /// Nowhere, but this computes its value.
    Value(DebugExpr),
    /// Nowhere, but these are its bytes.
    Bytes(Box<[u8]>),
}

impl Whereabouts {
    /// Memory at `offset` from the canonical frame address.
    pub fn in_frame(offset: i64) -> Whereabouts {
        Whereabouts::Memory(DebugExpr::from_slice(&[DebugOp::Frame(offset)]))
    }
}

/// A computation on a stack of 64-bit integers, operands first.
pub type DebugExpr = SmallVec<[DebugOp; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugOp {
    Int(i64),
    /// The contents of a register, plus an offset.
    Reg(Reg, i64),
    /// The canonical frame address, plus an offset.
    Frame(i64),
    Address(SymbolId),
    /// What an argument register held on entry to the function.
    EntryValue(Reg),
    /// Replaces an address by the bytes there, at most 8, zero-extended.
    Load(u8),
    /// Extends the low bits of the top value to all 64.
    Extend {
        bits: u8,
        signed: bool,
    },
    /// `Plus`, `Minus`, `Mult`, `Div`, `Umod`, `Neg`, `Abs`, `And`, `Ior`, `Xor`, `Not` or a shift.
    Apply(Code),
}
