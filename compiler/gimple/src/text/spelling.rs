//! How types and operators are written. One spelling means one thing.

use gimlet_base::options::{AutoInit, StackProtector, ZeroedRegisters};
use gimlet_base::symbol::{Inlining, Linkage, Purity, TlsModel, Visibility};
use gimlet_base::target::{Feature, Instruction};
use gimlet_base::{ExchangeOrders, Level, MemoryOrder};

use super::attributes::Field;
use crate::function::Contents;
use crate::{AliasClass, BinaryOp, Comparison, Intrinsic, Op, Trigger, Ty, UnaryOp};

pub trait Spelled: Copy + PartialEq + 'static {
    const SPELLINGS: &'static [(Self, &'static str)];
    /// What one of these is, for an error.
    const NOUN: &'static str;

    fn spelling(self) -> &'static str {
        Self::SPELLINGS.iter().find(|row| row.0 == self).expect("the table is complete").1
    }

    fn from_spelling(text: &str) -> Option<Self> {
        Self::SPELLINGS.iter().find(|row| row.1 == text).map(|row| row.0)
    }
}

macro_rules! spell {
    ($type:ident, $noun:literal { $($variant:ident $text:literal),* $(,)? }) => {
        impl Spelled for $type {
            const SPELLINGS: &'static [(Self, &'static str)] = &[$(($type::$variant, $text)),*];
            const NOUN: &'static str = $noun;
        }
    };
}

spell!(Ty, "a type" {
    I8 "char", I16 "short", I32 "int", I64 "long", I128 "__int128",
    F32 "float", F64 "double", F80 "__float80", F128 "__float128",
    I8x2 "v2qi", I8x4 "v4qi", I8x8 "v8qi", I8x16 "v16qi", I8x32 "v32qi",
    I16x2 "v2hi", I16x4 "v4hi", I16x8 "v8hi", I16x16 "v16hi",
    I32x2 "v2si", I32x4 "v4si", I32x8 "v8si", I64x2 "v2di", I64x4 "v4di",
    F32x2 "v2sf", F32x4 "v4sf", F32x8 "v8sf", F64x2 "v2df", F64x4 "v4df",
});

// Conversions are written as casts, `(long, sext) i`; the rest as `-a` or `ABS_EXPR <a>`.
spell!(UnaryOp, "an operator" {
    Neg "-", Not "~", Abs "ABS_EXPR", Sqrt "SQRT", ByteSwap "BSWAP", PopCount "POPCOUNT",
    LeadingZeros "CLZ", TrailingZeros "CTZ",
    ZeroExtend "zext", SignExtend "sext", Truncate "trunc", FloatResize "resize",
    SignedToFloat "float", UnsignedToFloat "ufloat", FloatToSigned "fix", FloatToUnsigned "ufix",
    Bitcast "view", Splat "splat",
});

spell!(BinaryOp, "an operator" {
    Add "+", Sub "-", Mul "*", PointerPlus "p+", FloatDiv "/f",
    SignedDiv "/", UnsignedDiv "/u", SignedRem "%", UnsignedRem "%u",
    SignedMulHigh "h*", UnsignedMulHigh "h*u", And "&", Or "|", Xor "^",
    ShiftLeft "<<", LogicalShiftRight ">>u", ArithmeticShiftRight ">>",
    RotateLeft "r<<", RotateRight "r>>",
});

spell!(Comparison, "a comparison" {
    Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=",
    Below "<u", BelowEq "<=u", Above ">u", AboveEq ">=u",
    FloatEq "==f", FloatNe "!=f", FloatLt "<f", FloatLe "<=f", FloatGt ">f", FloatGe ">=f",
    LessOrGreater "<>", Ordered "ord", Unordered "unord", UnorderedOrEq "uneq",
    UnorderedOrLt "unlt", UnorderedOrLe "unle", UnorderedOrGt "ungt", UnorderedOrGe "unge",
});

spell!(AliasClass, "an alias class" {
    Any "any", Short "short", Int "int", Long "long", Pointer "ptr", Float "float", Double "double",
});

spell!(MemoryOrder, "a memory order" {
    Relaxed "relaxed", Consume "consume", Acquire "acquire", Release "release",
    AcqRel "acq_rel", SeqCst "seq_cst",
});

spell!(Contents, "the contents of a slot" {
    NoArray "no_array", Array "array", SmallCharacters "small_characters",
    BufferInRecord "buffer_in_record", Buffer "buffer",
});

spell!(Trigger, "the trigger of a check" {
    Eq "equal", Ne "unequal", Lt "less", Above "above", AboveEq "not_below",
    SharesBits "shares_bits", Wraps "wraps", Carries "carries", Overruns "overruns",
});

spell!(Linkage, "a linkage" { Internal "static", External "global", Weak "weak", Common "common" });

spell!(Visibility, "a visibility" {
    Default "default", Protected "protected", Hidden "hidden", Internal "internal",
});

spell!(TlsModel, "a TLS model" {
    GlobalDynamic "global_dynamic", LocalDynamic "local_dynamic",
    InitialExec "initial_exec", LocalExec "local_exec",
});

spell!(Inlining, "a kind of inlining" {
    Unspecified "unspecified", Hinted "hinted", Always "always", Never "never",
});

spell!(Purity, "a purity" { Const "const", Pure "pure", Impure "impure" });

spell!(Level, "a level" { O0 "O0", O1 "O1", O2 "O2", O3 "O3" });

spell!(StackProtector, "a stack protector" {
    Off "off", Explicit "explicit", Basic "basic", Strong "strong", All "all",
});

spell!(AutoInit, "a kind of initialization" {
    Uninitialized "uninitialized", Zero "zero", Pattern "pattern",
});

spell!(ZeroedRegisters, "a set of registers" {
    Skip "skip", UsedGeneralArguments "used_gpr_arg", UsedGeneral "used_gpr",
    UsedArguments "used_arg", Used "used", AllGeneralArguments "all_gpr_arg",
    AllGeneral "all_gpr", AllArguments "all_arg", All "all",
});

impl Spelled for Instruction {
    const SPELLINGS: &'static [(Self, &'static str)] = Instruction::NAMED;
    const NOUN: &'static str = "an instruction";
}

impl Spelled for Feature {
    const SPELLINGS: &'static [(Self, &'static str)] = Feature::NAMED;
    const NOUN: &'static str = "a feature";
}

/// An operation that is written as a call of an internal function: `.ALLOCA <16> (bytes)`.
pub struct Internal {
    /// With any [`parameter`].
    pub op: Op,
    pub name: &'static str,
}

const fn internal(op: Op, name: &'static str) -> Internal {
    Internal { op, name }
}

const fn intrinsic(intrinsic: Intrinsic, name: &'static str) -> Internal {
    internal(Op::Intrinsic(intrinsic), name)
}

pub const INTERNALS: &[Internal] = &[
    internal(Op::Overflow { op: BinaryOp::Add, signed: true }, "ADD_OVERFLOW"),
    internal(Op::Overflow { op: BinaryOp::Sub, signed: true }, "SUB_OVERFLOW"),
    internal(Op::Overflow { op: BinaryOp::Mul, signed: true }, "MUL_OVERFLOW"),
    internal(Op::Overflow { op: BinaryOp::Add, signed: false }, "UADD_OVERFLOW"),
    internal(Op::Overflow { op: BinaryOp::Sub, signed: false }, "USUB_OVERFLOW"),
    internal(Op::Overflow { op: BinaryOp::Mul, signed: false }, "UMUL_OVERFLOW"),
    internal(Op::InsertLane(0), "INSERT_LANE"),
    internal(Op::Shuffle, "SHUFFLE"),
    internal(Op::Machine(Instruction::PADDS), "MACHINE"),
    internal(Op::MemCopy { may_overlap: false, volatile: false }, "MEMCPY"),
    internal(Op::MemCopy { may_overlap: true, volatile: false }, "MEMMOVE"),
    internal(Op::MemSet { volatile: false }, "MEMSET"),
    intrinsic(Intrinsic::Alloca { align: 0 }, "ALLOCA"),
    intrinsic(Intrinsic::StackSave, "STACK_SAVE"),
    intrinsic(Intrinsic::StackRestore, "STACK_RESTORE"),
    intrinsic(Intrinsic::LifeStart, "LIFE_START"),
    intrinsic(Intrinsic::LifeEnd, "LIFE_END"),
    intrinsic(Intrinsic::VaStart, "VA_START"),
    intrinsic(Intrinsic::FrameAddress, "FRAME_ADDRESS"),
    intrinsic(Intrinsic::SaveArguments, "SAVE_ARGUMENTS"),
    intrinsic(Intrinsic::CleanupChain, "CLEANUP_CHAIN"),
    intrinsic(Intrinsic::Prefetch { locality: 0 }, "PREFETCH"),
    intrinsic(Intrinsic::Trap, "TRAP"),
    intrinsic(Intrinsic::SetJump, "SETJMP"),
    intrinsic(Intrinsic::LongJump, "LONGJMP"),
    intrinsic(Intrinsic::AtomicLoad(MemoryOrder::SeqCst), "ATOMIC_LOAD"),
    intrinsic(Intrinsic::AtomicStore(MemoryOrder::SeqCst), "ATOMIC_STORE"),
    intrinsic(Intrinsic::AtomicExchange(MemoryOrder::SeqCst), "ATOMIC_EXCHANGE"),
    intrinsic(Intrinsic::AtomicFetchAdd(MemoryOrder::SeqCst), "ATOMIC_FETCH_ADD"),
    intrinsic(Intrinsic::AtomicCompareExchange(ExchangeOrders::SEQ_CST), "ATOMIC_COMPARE_EXCHANGE"),
    intrinsic(Intrinsic::Fence(MemoryOrder::SeqCst), "FENCE"),
    intrinsic(Intrinsic::SignalFence(MemoryOrder::SeqCst), "SIGNAL_FENCE"),
    intrinsic(Intrinsic::IsConstant, "CONSTANT_P"),
    intrinsic(Intrinsic::ObjectSize { kind: 0, dynamic: false }, "OBJECT_SIZE"),
    intrinsic(Intrinsic::ObjectSize { kind: 0, dynamic: true }, "DYNAMIC_OBJECT_SIZE"),
    intrinsic(Intrinsic::Subobject, "SUBOBJECT"),
    intrinsic(Intrinsic::VarargCount, "VA_ARG_PACK_LEN"),
    intrinsic(Intrinsic::Machine(Instruction::PADDS), "MACHINE_EFFECT"),
    intrinsic(Intrinsic::Requires(Feature::Sse3), "REQUIRES"),
    intrinsic(Intrinsic::Check(Trigger::Eq), "CHECK"),
    intrinsic(Intrinsic::Poison, "POISON"),
    intrinsic(Intrinsic::Unpoison, "UNPOISON"),
    intrinsic(Intrinsic::Line, "LINE"),
];

/// What an internal function has in angle brackets.
pub fn parameter(op: &mut Op) -> Option<&mut dyn Field> {
    use Intrinsic::*;
    let intrinsic = match op {
        Op::InsertLane(index) => return Some(index),
        Op::Machine(instruction) => return Some(instruction),
        Op::Intrinsic(intrinsic) => intrinsic,
        _ => return None,
    };
    match intrinsic {
        Machine(instruction) => Some(instruction),
        Requires(feature) => Some(feature),
        Check(trigger) => Some(trigger),
        Alloca { align } => Some(align),
        Prefetch { locality } => Some(locality),
        ObjectSize { kind, .. } => Some(kind),
        AtomicLoad(order)
        | AtomicStore(order)
        | AtomicExchange(order)
        | AtomicFetchAdd(order)
        | Fence(order)
        | SignalFence(order) => Some(order),
        AtomicCompareExchange(orders) => Some(orders),
        _ => None,
    }
}

/// What the mark `{v}` sets.
pub fn volatility(op: &mut Op) -> Option<&mut bool> {
    match op {
        Op::Load(access) | Op::Store(access) => Some(&mut access.volatile),
        Op::MemCopy { volatile, .. } | Op::MemSet { volatile } => Some(volatile),
        _ => None,
    }
}

/// The name of an operation in [`INTERNALS`].
pub fn internal_name(mut op: Op) -> &'static str {
    parameter(&mut op).into_iter().for_each(|it| it.clear());
    volatility(&mut op).into_iter().for_each(|it| *it = false);
    INTERNALS.iter().find(|row| row.op == op).expect("the table is complete").name
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.') || !byte.is_ascii()
}

pub fn quoted(bytes: impl AsRef<[u8]>) -> String {
    format!("\"{}\"", bytes.as_ref().escape_ascii())
}

/// A symbol's name, in quotes if it is not one word.
pub fn symbol_name(name: &str) -> String {
    let is_word = name.bytes().all(is_word_byte)
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit());
    if is_word { name.into() } else { quoted(name) }
}

/// Words that begin a statement of their own, so that a callee of that name needs quotes.
pub const KEYWORDS: [&str; 6] =
    ["if", "switch", "goto", "return", "__asm__", "__builtin_unreachable"];
