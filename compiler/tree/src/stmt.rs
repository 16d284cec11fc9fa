//! Statements.

use gimlet_base::{DeclId, Name, Span, SymbolId, define_id};

use crate::{ExprId, FunctionId, InitializerId, List};

define_id! { pub struct StmtId; }
define_id! { pub struct LabelId; }
define_id! { pub struct SwitchId; }
define_id! { pub struct AsmId; }

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// For a block, from brace to brace; for a statement that holds others, its head.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Expr(ExprId),
    /// Brings a declaration into the scope of the innermost block. An automatic variable is allocated here if
    /// its size is variable, and then initialized. A static variable, a typedef or a nested function needs no code.
    Declare(DeclId, Init),
    /// A lexical scope.
    Block(List<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `while` and `for`. The first clause of a `for` comes before it, in a block around both.
    While {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    Switch(SwitchId),
    /// A named label, a `case` or a `default`. What it labels is the next statement of the block.
    Label(LabelId),
    /// The label may belong to an enclosing function.
    Goto(LabelId),
    /// GNU `goto *pointer`.
    ComputedGoto(ExprId),
    Break,
    Continue,
    /// The value has the function's result type, even if that is `void`.
    Return(Option<ExprId>),
    Asm(AsmId),
}

#[derive(Clone, Copy, Debug)]
pub enum Init {
    None,
    /// A value of the variable's own type, which may be an array.
    Value(ExprId),
    Parts(InitializerId),
}

#[derive(Clone, Debug)]
pub struct Switch {
    /// Promoted.
    pub value: ExprId,
    pub body: StmtId,
    /// Disjoint, and ascending as the value's type compares.
    pub cases: Vec<Case>,
    pub default: Option<LabelId>,
}

/// `case low ... high:`, both converted to the type of the switch. For a plain `case` they are equal.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub low: i128,
    pub high: i128,
    pub label: LabelId,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// `None` for `case` and `default`.
    pub name: Option<Name>,
    pub span: Span,
    pub function: FunctionId,
    /// Set if the label's address is taken.
    pub symbol: Option<SymbolId>,
    /// A nested function jumps to it.
    pub is_nonlocal: bool,
    /// The innermost guard in scope at the label: see [`Local::outer_guard`](crate::Local::outer_guard).
    pub guard: Option<DeclId>,
    pub(crate) barrier: usize,
    /// It comes from `__label__`, so nested functions see it.
    pub(crate) is_declared: bool,
    pub(crate) is_defined: bool,
    pub(crate) is_used: bool,
}

/// An `asm` statement. In the template, operand names are already numbers (`%[x]` is `%0`, `%l[out]` is `%l3`):
/// first the outputs, then the inputs, then the second halves of `+` outputs, then the labels.
#[derive(Clone, Debug)]
pub struct Asm {
    pub template: String,
    /// It has no colons, so `%` in the template means nothing.
    pub is_basic: bool,
    /// Written, or implied by a lack of outputs or by `goto`.
    pub is_volatile: bool,
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
    pub labels: Vec<LabelId>,
}

#[derive(Clone, Debug)]
pub struct AsmOperand {
    pub constraint: String,
    /// An lvalue for an output. If the constraint allows only memory, an lvalue whose address counts as taken.
    pub value: ExprId,
}
