//! What a statement does. Each variant lists its operands in brackets, then its results.

use gimlet_base::target::{Feature, Instruction};
use gimlet_base::{ExchangeOrders, MemoryOrder, SymbolId, define_id};
use smallvec::{SmallVec, smallvec};

use crate::{BinaryOp, BindId, Comparison, Ty, UnaryOp};

define_id! { pub struct CallId; }
define_id! { pub struct AsmId; }
define_id! { pub struct SwitchId; }
define_id! {
    /// A member of a struct type, numbered within the unit.
    pub struct FieldId;
}

/// In [`Form::Sequence`](crate::Form), a statement that jumps also has one label for each of its
/// successors, after its other operands. In a CFG, the block's edges take their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// `[value] -> value`
    Copy,
    /// `[a] -> result`
    Unary(UnaryOp),
    /// `[a, b] -> result`
    Binary(BinaryOp),
    /// `[a, b] ->` 0 or 1, of any integer type up to `I64`. Vectors give [integers](crate::Ty::as_integers)
    /// that are 0 or -1.
    Compare(Comparison),
    /// `[a, b, if_true, if_false] -> result`. A comparison of scalars selects any type. One of
    /// vectors selects each lane of a vector with as many lanes and bytes.
    Select(Comparison),
    /// `[a, b] -> (result, overflowed: I32)`: an `Add`, `Sub` or `Mul` of `I32`s or `I64`s.
    Overflow {
        op: BinaryOp,
        signed: bool,
    },
    /// `[vector] -> lane`
    ExtractLane(u8),
    /// `[vector, lane] -> vector`
    InsertLane(u8),
    /// `[lane...] -> vector`
    BuildVector,
    /// `[a, b, picks] -> vector`: for each of the integers in `picks`, that lane of `a` followed by
    /// `b`, modulo their number. If the picks are constant, the result may have another size than `a`.
    Shuffle,
    /// `[input...] -> result` of an instruction that no operator stands for, and that does nothing else.
    Machine(Instruction),
    /// `[] -> address` of this thread's copy of a thread-local variable.
    ThreadAddress(SymbolId),
    /// `[value for each incoming edge] -> value`. PHIs come first in their block.
    Phi,

    /// `[base] -> value`
    Load(Access),
    /// `[base, value]`
    Store(Access),
    /// `[to, from, bytes: I64]`. Unless `may_overlap`, the areas are disjoint or the very same.
    MemCopy {
        may_overlap: bool,
        volatile: bool,
    },
    /// `[to, byte: I8, bytes: I64]`
    MemSet {
        volatile: bool,
    },
    /// `[callee, argument...] ->` up to two values of each kind. Integers come back in `%rax` then `%rdx`,
    /// `F80`s in `%st(0)` then `%st(1)`, all others in `%xmm0` then `%xmm1`.
    Call(CallId),
    Intrinsic(Intrinsic),
    /// See [`Asm`]. An `asm goto` ends its block, and its first successor is the fall-through.
    Asm(AsmId),

    /// `[a, b]`; successors: true, false. `expect` is from `__builtin_expect`.
    Cond {
        comparison: Comparison,
        expect: Option<bool>,
    },
    /// `[index: I32 or I64]`; successor 0 is the default. See [`Case`].
    Switch(SwitchId),
    /// `[address]`. A function has at most one. Its successors are the blocks with a `label`.
    ComputedGoto,
    /// `[]`, or `[value...]` as for a call. Its successor is the exit block.
    Return,
    /// Control never gets here. It follows every call that does not return.
    Unreachable,
    /// `[label]`, only in the sequence. In a CFG, a block with no terminator has one successor.
    Goto,
    /// `[label]`, only in the sequence. It has a symbol if its address is taken.
    Label(Option<SymbolId>),

    /// `[value...]`: from here on a variable has this value. See [`Bind`](crate::Bind).
    DebugBind(BindId),
    /// `[]`: a statement of the source begins here.
    DebugMarker,
}

/// How a load or store reaches memory: at `base + offset`, with any alignment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i32,
    pub class: AliasClass,
    /// The struct member that is accessed. Accesses to two different members never overlap.
    pub field: Option<FieldId>,
    /// The address is a multiple of this, or 0. Only a sanitizer asks, and only then is it known.
    pub align: u8,
    pub volatile: bool,
}

impl Access {
    /// An access that may alias anything.
    pub fn at(offset: i32) -> Access {
        Access { offset, ..Access::default() }
    }

    /// Whether C's type rules keep the two apart. Programs that break those rules still expect
    /// accesses from one base to be judged by their offsets, so ask that first.
    pub fn types_are_disjoint(self, other: Access) -> bool {
        let both_typed = self.class != AliasClass::Any && other.class != AliasClass::Any;
        let fields_differ = self.field.zip(other.field).is_some_and(|(a, b)| a != b);
        (both_typed && self.class != other.class) || fields_differ
    }
}

/// The C type of an access, as far as aliasing cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AliasClass {
    /// A character, a member of a union, `may_alias`, or anything under `-fno-strict-aliasing`.
    #[default]
    Any,
    Short,
    Int,
    Long,
    Pointer,
    Float,
    Double,
}

/// How one argument travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// In the next register of its type's class, else on the stack. An `I128` takes two registers
    /// or none; an `F80` is always on the stack. Integers are `I32` or wider.
    Scalar,
    /// The first half of an aggregate whose second half is the next argument, a `Scalar`. Both go
    /// in registers, or both on the stack, at this alignment.
    Pair { align: u32 },
    /// The argument is the address of an aggregate that is copied onto the stack.
    Memory { size: u64, align: u32 },
    /// The static chain of a nested function, in `%r10`.
    Chain,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// One for each argument.
    pub passing: SmallVec<[Passing; 4]>,
    /// The callee is variadic or has no prototype, so `%al` must count the vector registers.
    pub variadic: bool,
    /// `__builtin_va_arg_pack ()`: the inliner appends the caller's variadic arguments.
    pub forwards_varargs: bool,
    /// A `Return` of its results follows, and the callee needs nothing in this frame.
    pub tail: bool,
    /// `nocf_check`: the callee need not begin with `endbr64`.
    pub untracked: bool,
    /// `indirect_return`: the callee may come back by an indirect jump.
    pub returns_indirectly: bool,
    /// `ms_abi`: the first four arguments go in registers by their positions, and each has 8 bytes.
    pub is_microsoft: bool,
    /// The result points to a block of this size, whose factors are among the arguments.
    pub allocates: Option<AllocatedSize>,
}

/// The positions, from 0, of the one or two arguments whose product is a size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AllocatedSize {
    pub size: u8,
    pub count: Option<u8>,
}

/// A range of a switch, both ends included. Cases are sorted as signed numbers and are disjoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub low: i64,
    pub high: i64,
    /// An index into the block's successors.
    pub successor: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// `[bytes] -> address`
    Alloca { align: u32 },
    /// `[] ->` the stack pointer.
    StackSave,
    /// `[saved]`
    StackRestore,
    /// `[address of a slot]`: its object comes to be. A slot with such a mark is used only between
    /// one and the next `LifeEnd`. Both count as writes, which keeps its accesses there.
    LifeStart,
    /// `[address of a slot]`: its contents are lost.
    LifeEnd,
    /// `[address of a va_list]`
    VaStart,
    /// `[] ->` this frame's `%rbp`, which the function then keeps. The return address is above it.
    FrameAddress,
    /// `[] -> address` of a copy of the argument registers as they came, laid out as for a `va_list`,
    /// and then of the address of the arguments on the stack.
    SaveArguments,
    /// `[] -> address` of a pointer in this frame, null on entry, that heads a list of
    /// `{next, function, argument}`. An exception that passes through the frame makes those calls.
    CleanupChain,
    /// `[address]`
    Prefetch { locality: u8 },
    /// `[]`, then `Unreachable`.
    Trap,
    /// `[buffer] -> I32`: stores `%rbp`, a place to resume and `%rsp` in three words, and gives 0.
    /// After a `LongJump` it gives 1, and every other register is lost.
    SetJump,
    /// `[buffer]`, then `Unreachable`.
    LongJump,
    /// `[address] -> value`. Atomic operations work on integers up to `I64`, at their natural
    /// alignment. Whatever the order, no pass moves an access to memory across one, or a fence.
    AtomicLoad(MemoryOrder),
    /// `[address, value]`
    AtomicStore(MemoryOrder),
    /// `[address, value] -> old`
    AtomicExchange(MemoryOrder),
    /// `[address, value] -> old`
    AtomicFetchAdd(MemoryOrder),
    /// `[address, expected, desired] -> old`. It takes an `I128` too.
    AtomicCompareExchange(ExchangeOrders),
    /// `[]`: C11's `atomic_thread_fence`.
    Fence(MemoryOrder),
    /// `[]`: C11's `atomic_signal_fence`.
    SignalFence(MemoryOrder),
    /// `[value] -> I32`: `__builtin_constant_p`. Expand makes it 0 if no pass knew better.
    IsConstant,
    /// `[address] -> I64`: `__builtin_object_size`, or `__builtin_dynamic_object_size`. Bit 0 of
    /// `kind` asks about the innermost `Subobject`, and bit 1 for a lower bound.
    ObjectSize { kind: u8, dynamic: bool },
    /// `[address, bytes: I64] ->` the same address, where a member or a row of that size begins.
    /// With -1 bytes, it goes on to the end of its object. Only `ObjectSize` can tell.
    Subobject,
    /// `[] -> I32`: how many variadic arguments the inlined call had.
    VarargCount,
    /// `[input...] ->` any result, of an instruction that touches memory or the processor's state.
    Machine(Instruction),
    /// `[]`: it is an error if this ends up in a function that lacks the feature.
    Requires(Feature),
    /// `[a, b, handler, argument...]`: a test for undefined behaviour. If the trigger holds of `a`
    /// and `b`, it calls the handler, or traps if there is none. It touches no memory of the program.
    Check(Trigger),
    /// `[address of a slot]`: the variable's scope ends here, and its bytes may not be touched.
    Poison,
    /// `[address of a slot]`: its scope begins here.
    Unpoison,
    /// `[]`: has a line count as code for gcov, where gcc has a label or a jump. `profile` removes it.
    Line,
}

/// When a `Check` of two integers fails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Trigger {
    #[default]
    Eq,
    Ne,
    Lt,
    Above,
    AboveEq,
    /// `a & b` is not zero.
    SharesBits,
    /// Adding the signed offset `b` takes the address `a` around an end of memory.
    Wraps,
    /// The same, for an offset that is known not to be negative.
    Carries,
    /// The signed offset `a` is past the size `b`, which is -1 if it is not known.
    Overruns,
}

impl Trigger {
    /// The comparison that it is, if it is one.
    pub fn comparison(self) -> Option<Comparison> {
        Some(match self {
            Trigger::Eq => Comparison::Eq,
            Trigger::Ne => Comparison::Ne,
            Trigger::Lt => Comparison::Lt,
            Trigger::Above => Comparison::Above,
            Trigger::AboveEq => Comparison::AboveEq,
            _ => return None,
        })
    }
}

impl Intrinsic {
    /// The order of an atomic operation or a fence. A compare-exchange has a second, for failure.
    pub fn memory_orders(self) -> SmallVec<[MemoryOrder; 2]> {
        use Intrinsic::*;
        match self {
            AtomicLoad(order)
            | AtomicStore(order)
            | AtomicExchange(order)
            | AtomicFetchAdd(order)
            | Fence(order)
            | SignalFence(order) => smallvec![order],
            AtomicCompareExchange(orders) => smallvec![orders.success, orders.failure],
            _ => SmallVec::new(),
        }
    }
}

/// An inline `asm`. The statement's operands are, in order, the address of each output that is
/// in memory and then the inputs; its results are the other outputs. A `+` output
/// is split: it becomes `=`, and a matching input goes after those that the source wrote.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Asm {
    /// Operand names are resolved: `%[x]` has become `%2`. Labels number after all inputs.
    pub template: String,
    /// A basic `asm`: its `%` signs are plain text.
    pub is_basic: bool,
    pub volatile: bool,
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
    /// How many labels an `asm goto` has.
    pub labels: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AsmOperand {
    /// As in the source, such as `=&r`, `0` or `=@ccz`.
    pub constraint: String,
    /// The constraint allows only memory, so the statement's operand is an address.
    pub in_memory: bool,
    /// What is in memory, if that is a number or a vector.
    pub pointee: Option<Ty>,
    /// The register of a variable declared `register int x asm ("r10")`. For memory, `fs` or `gs`: its
    /// segment.
    pub register: Option<String>,
}

impl Asm {
    /// Whether it may read or write memory that the compiler can see.
    pub fn touches_memory(&self) -> bool {
        self.is_basic
            || self.clobbers.iter().any(|clobber| clobber == "memory")
            || self.outputs.iter().chain(&self.inputs).any(|operand| operand.in_memory)
    }
}

impl Op {
    #[inline]
    pub fn is_phi(self) -> bool {
        matches!(self, Op::Phi)
    }

    #[inline]
    pub fn is_debug(self) -> bool {
        matches!(self, Op::DebugBind(_) | Op::DebugMarker)
    }

    /// Whether its results depend on its operands alone, and it does nothing else but that a
    /// division may trap.
    #[inline]
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Op::Copy
                | Op::Unary(_)
                | Op::Binary(_)
                | Op::Compare(_)
                | Op::Select(_)
                | Op::Overflow { .. }
                | Op::ExtractLane(_)
                | Op::InsertLane(_)
                | Op::BuildVector
                | Op::Shuffle
                | Op::Machine(_)
                | Op::ThreadAddress(_)
        )
    }
}

impl From<UnaryOp> for Op {
    #[inline]
    fn from(op: UnaryOp) -> Op {
        Op::Unary(op)
    }
}

impl From<BinaryOp> for Op {
    #[inline]
    fn from(op: BinaryOp) -> Op {
        Op::Binary(op)
    }
}

impl From<Comparison> for Op {
    #[inline]
    fn from(comparison: Comparison) -> Op {
        Op::Compare(comparison)
    }
}
