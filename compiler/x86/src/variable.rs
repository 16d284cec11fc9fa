//! Where a function's variables are, for the debug information.

use gimlet_base::{DeclId, ScopeId, SymbolId};
use smallvec::SmallVec;

use crate::{Code, Reg};

/// A parameter or an automatic variable, of the function itself or of a call inlined into it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub decl: DeclId,
    pub scope: ScopeId,
    /// It belongs to a function around this nested one.
    pub is_inherited: bool,
    /// The place of the bytes that no part describes, such as a stack slot.
    pub home: Option<Whereabouts>,
    /// Those that have whereabouts at one address describe different bytes.
    pub parts: Vec<Part>,
}

/// A variable, or some bytes of one, that moves from place to place.
#[derive(Clone, Debug)]
pub struct Part {
    /// `None` for the whole variable.
    pub piece: Option<Piece>,
    /// In the order of the code. Between them the value is lost.
    pub ranges: Vec<VariableRange>,
}

#[derive(Clone, Debug)]
pub struct VariableRange {
    pub start: CodePoint,
    pub end: CodePoint,
    pub whereabouts: Whereabouts,
}

/// The address of one of a function's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePoint {
    pub item: u32,
    /// One byte earlier. A debugger looks there for the variables of a frame that is in a call.
    pub is_early: bool,
}

/// A call or a tail call, with what a debugger needs to recover its arguments later.
#[derive(Clone, Debug)]
pub struct CallSite {
    /// The instruction's position among the items.
    pub item: u32,
    pub callee: Option<SymbolId>,
    pub is_tail: bool,
    /// For some argument registers, how to compute what they held from what outlasts the call.
    pub arguments: Vec<(Reg, DebugExpr)>,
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
    /// `Plus`, `Minus`, `Mult`, `Div`, `Umod`, `Neg`, `Abs`, `And`, `Ior`, `Xor`, `Not`, a shift,
    /// or `Eq` or `Gt`, which are signed and give 0 or 1.
    Apply(Code),
}
