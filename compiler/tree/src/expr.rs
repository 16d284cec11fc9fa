//! Expressions.
//!
//! Every conversion is a node, so the operands of an operator have the type that it works in (up to typedef
//! names and qualifiers). The one exception is reading an object: an lvalue where a value is wanted is a load,
//! and its type says whether the load is `volatile`. Accesses to `_Atomic` objects are already [`Builtin`]s.
//!
//! A *condition* is an expression whose value is 0 or 1: a comparison, `&&`, `||`, `!`, a constant, or anything
//! of type `_Bool`.

use gimlet_base::{DeclId, Span, SymbolId, define_id};

use crate::flags::ExprFlags;
use crate::{BitField, Builtin, FieldId, LabelId, List, StmtId, Type};

define_id! { pub struct ExprId; }
define_id! { pub struct FloatId; }
define_id! { pub struct WideIntId; }
define_id! { pub struct InitializerId; }

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub(crate) flags: ExprFlags,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// What could not be understood. No finished unit has it.
    Error,
    /// An integer or pointer of at most 64 bits, extended as its type's signedness says.
    Int(i64),
    /// An `__int128`.
    WideInt(WideIntId),
    Float(FloatId),

    /// An automatic variable, a parameter or a hidden temporary: perhaps one of an enclosing function.
    Local(DeclId),
    /// A function or an object of static or thread storage. Unnamed objects have no declaration.
    Global(SymbolId, Option<DeclId>),
    /// A string literal: an array.
    String(SymbolId),
    Deref(ExprId),
    /// `pointer[index]`; the index is a `long`.
    Index(ExprId, ExprId),
    /// `record.member`, where the record need not be an lvalue. `p->m` is `(*p).m`.
    Member(ExprId, FieldId),
    /// `vector[index]`, where the vector need not be an lvalue; the index is a `long`.
    Lane(ExprId, ExprId),
    /// `__real__` of a complex operand: an lvalue if the operand is.
    Real(ExprId),
    Imaginary(ExprId),
    /// Initializes the hidden local, then designates it. It lives at least until its block ends.
    CompoundLiteral(DeclId, InitializerId),

    /// `&lvalue`, and a function's conversion to a pointer.
    AddressOf(ExprId),
    /// An array's conversion to a pointer. The array may be a member of a value, as in `f().a`.
    Decay(ExprId),
    /// GNU `&&label`.
    LabelAddress(LabelId),
    /// Between any two of the integer, floating, complex and pointer types, or from anything to `void`.
    /// To `_Bool` it compares with zero. Between types of any other kind it changes nothing.
    Convert(ExprId),
    /// The same bytes as another type: between vectors, or a vector and an integer.
    BitCast(ExprId),
    /// A vector with the operand in every lane.
    Splat(ExprId),
    /// A complex number from its real and imaginary parts.
    Complex(ExprId, ExprId),

    Unary(UnaryOp, ExprId),
    /// Both operands have the result's type, except that a scalar shift count keeps its own, and that one
    /// operand of a floating complex `+`, `-` or `*`, or a divisor, may be real.
    Binary(BinaryOp, ExprId, ExprId),
    /// Operands of one type. Gives an `int`; for vectors, a vector of 0 and -1.
    Compare(CompareOp, ExprId, ExprId),
    /// `pointer + index` or `pointer - index`; the index is a `long` that counts elements.
    PointerOffset(BinaryOp, ExprId, ExprId),
    /// `pointer - pointer`, in elements.
    PointerDifference(ExprId, ExprId),
    /// `&&` of two conditions.
    And(ExprId, ExprId),
    /// `||` of two conditions.
    Or(ExprId, ExprId),
    /// `condition ? a : b`. If the type is `void`, the arms may have any type.
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),

    /// `target = value`. Gives what the target then holds, which for a bit-field is the truncated value.
    Assign(ExprId, ExprId),
    /// `target op= value`, `++` and `--`. The target is converted to `computation`, combined with `value` as
    /// by `Binary` (or by `PointerOffset`, if `computation` is a pointer), converted back and stored.
    Modify {
        op: BinaryOp,
        /// The result is the value from before, as for `x++`.
        is_postfix: bool,
        target: ExprId,
        value: ExprId,
        computation: Type,
    },
    /// The callee is a `Global` of function type for a direct call, and otherwise a pointer. Pass the arguments
    /// by their own types: without a prototype they need not match the callee's.
    Call(ExprId, List<ExprId>),
    Builtin(Builtin, List<ExprId>),
    /// GNU `({ ... })`: a block, and the value to compute after its last statement but before leaving its scope.
    Statements(StmtId, Option<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `~` of an integer or a vector.
    Complement,
    /// `!` of a condition.
    Not,
    /// `~` of a complex number.
    Conjugate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// `__builtin_isunordered`: either operand is a NaN.
    Unordered,
    /// `__builtin_islessgreater`
    LessGreater,
}

impl CompareOp {
    pub fn spelling(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "unord", "<>"][self as usize]
    }
}

/// How an automatic object gets its first value: a flat list of stores.
#[derive(Clone, Copy, Debug)]
pub struct Initializer {
    /// The parts leave gaps, so the whole object must be zeroed first.
    pub zero_first: bool,
    /// To be evaluated and stored in order: a part may overwrite some of an earlier one.
    pub parts: List<InitializerPart>,
}

/// One store. Its type is that of `value`; for a character array that is a `String` cut down to fit.
#[derive(Clone, Copy, Debug)]
pub struct InitializerPart {
    /// Bytes from the start of the object to the subobject, or to a bit-field's access unit.
    pub offset: u64,
    pub bits: Option<BitField>,
    pub is_big_endian: bool,
    pub value: ExprId,
}
