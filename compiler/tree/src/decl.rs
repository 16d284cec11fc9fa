//! Declarations and function definitions.

use std::ops::Range;

use gimlet_base::{DeclId, Name, Span, SymbolId, define_id};

use crate::flags::DeclFlags;
use crate::{ExprId, List, StmtId, Type, WideIntId};

define_id! { pub struct FunctionId; }

#[derive(Clone, Copy, Debug)]
pub struct Decl {
    /// `None` for an unnamed parameter, and for the hidden locals that the parser makes up. A hidden local has
    /// no `Declare` statement.
    pub name: Option<Name>,
    /// The name in the definition, or else in the latest declaration.
    pub span: Span,
    pub ty: Type,
    pub kind: DeclKind,
    pub(crate) flags: DeclFlags,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// An automatic variable or a parameter.
    Local(Local),
    /// A variable of static or thread storage, in any scope.
    Static(SymbolId),
    Function(SymbolId),
    Typedef,
    Enumerator(WideIntId),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Local {
    pub is_parameter: bool,
    /// `&` or an array's decay was applied to it or to a part of it, or an `asm` wants it in memory.
    pub address_taken: bool,
    /// It is hidden, and holds the number of elements of an array.
    pub is_length: bool,
    /// It is a length that `-fsanitize=vla-bound` checks: gcc exempts members, parameters and type names.
    pub must_be_positive: bool,
    /// The `uninitialized` attribute exempts it from `-ftrivial-auto-var-init`.
    pub stays_uninitialized: bool,
    /// A nested function uses it.
    pub is_captured: bool,
    /// The alignment that the declaration asks for, or 0: see [`Unit::align`](crate::Unit::align).
    pub align: u32,
    /// The call to make on leaving its scope, from `__attribute__((cleanup))`.
    pub cleanup: Option<ExprId>,
    /// A *guard* is a local that needs code when its scope is left: it has a cleanup or a variable size. Each
    /// guard names the next one out, so a jump leaves those of its own chain that are not in its label's.
    pub outer_guard: Option<DeclId>,
    /// `register int x asm("rax")`: where `asm` statements must find it.
    pub register: Option<Name>,
}

/// A function definition.
#[derive(Clone, Debug)]
pub struct Function {
    pub symbol: SymbolId,
    pub decl: DeclId,
    /// With the types that callers pass. Where an old-style definition declares a narrower type, the parameter
    /// is hidden and the body begins by initializing the named variable from it.
    pub parameters: Vec<DeclId>,
    /// A block. In `main` it ends with `return 0`.
    pub body: StmtId,
    /// The whole definition.
    pub span: Span,
    /// For a nested function, the function that it is defined in.
    pub parent: Option<FunctionId>,
    /// A nested function that reaches a frame outside itself, directly or through another nested function.
    pub needs_static_chain: bool,
    /// It calls `setjmp` or another function that returns twice.
    pub calls_setjmp: bool,
    /// The indices of the declarations made within it and its nested functions, for dense side tables.
    pub decls: Range<usize>,
    /// Likewise for its labels.
    pub labels: Range<usize>,
    /// The symbols that its evaluated expressions name, in source order.
    pub references: List<Reference>,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub symbol: SymbolId,
    pub span: Span,
    /// A direct call, rather than any other use.
    pub is_call: bool,
}
