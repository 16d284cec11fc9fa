//! Built-in functions.
//!
//! The checker turns most into constants, into ordinary operators, or into calls to the library.
//! Those that need a lowering of their own stay in the tree as a [`Builtin`].

#[macro_use]
mod signature;

mod atomic;
pub(crate) mod catalog;
mod control;
mod floating;
mod integer;
mod intrinsic;
mod intrinsic_call;
pub(crate) mod invocation;
mod library;
mod object_size;
mod query;
mod rare;
pub(crate) mod table;
mod varargs;
mod vector;

use gimlet_base::target::{CpuTest, IntrinsicId};
use gimlet_base::{ExchangeOrders, MemoryOrder};
pub(crate) use integer::builtin_value;
pub(crate) use intrinsic::is_intrinsic;
pub use object_size::Subobject;
pub(crate) use table::has_builtin;

/// The arguments are already converted; the result has the type of the expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `(list)`, a pointer to the `__va_list_tag`, as for the next two.
    VaStart,
    /// `(list)`
    VaArg,
    /// `(list)`, a pointer to a `__builtin_ms_va_list`, which `VaStart` takes too under `ms_abi`.
    MicrosoftVaArg,
    /// `(destination, source)`
    VaCopy,
    /// `()`: the last argument of a call in an inline function, standing for that function's variable arguments.
    VaArgPack,
    /// `()`
    VaArgPackLength,

    /// `(size, alignment)`: the alignment is a constant, in bytes.
    Alloca,
    /// `(level)`, a constant.
    FrameAddress,
    /// `(level)`, a constant.
    ReturnAddress,
    /// `(buffer)`, of five words.
    SetJump,
    /// `(buffer)`
    LongJump,
    /// `()`: the stack pointer.
    StackSave,
    /// `(saved)`
    StackRestore,
    /// `()`: `__builtin_unwind_init`
    SaveRegisters,
    /// `()`
    ApplyArguments,
    /// `(function, arguments, bytes)`: the last is a constant.
    Apply,
    /// `(results)`
    Return,
    /// `(pointer)`, to an object whose elements have a fixed size.
    ClearPadding,
    Trap,
    Unreachable,
    /// `(address, is_write, locality)`: the last two are constants.
    Prefetch,

    /// `(value, expected)`, both `long`.
    Expect,
    /// `(value)`: a scalar without side effects that the parser could not prove constant.
    IsConstant,
    /// `(pointer, kind)`: the pointer has no side effects, and the parser could not see its object. The kind
    /// is a constant from 0 to 3; "unknown" is -1 for 0 and 1, and 0 for 2 and 3.
    ObjectSize,
    /// Likewise, but the answer need not be a constant.
    DynamicObjectSize,

    /// `(integer)`, of 32 or 64 bits, as for the next five. The result is an `int`.
    CountLeadingZeros,
    CountTrailingZeros,
    CountRedundantSignBits,
    FindFirstSet,
    PopulationCount,
    Parity,
    /// `(integer)`, of 16 to 128 bits.
    ByteSwap,
    /// `(number)`: a signed integer, or floating.
    Abs,
    /// `(magnitude, sign)`
    CopySign,
    /// `(floating)`: an `int`, 0 or 1.
    SignBit,
    /// `(a, b, pointer)`, each with an integer type of its own: stores the exact result, wrapped, and gives a
    /// `_Bool` that says whether wrapping changed it. Likewise the next two.
    AddOverflow,
    SubtractOverflow,
    MultiplyOverflow,

    /// `(a, mask)` or `(a, b, mask)`. The result has as many lanes as the mask, whose values wrap.
    Shuffle,
    /// `(vector)`: converts each lane.
    ConvertVector,
    /// `(a, b, constant...)`: those lanes of `a` followed by `b`.
    PickLanes,
    /// One of x86's. If it `is_lax`, a vector that it gives converts to any other of its size.
    Intrinsic {
        id: IntrinsicId,
        is_lax: bool,
    },
    /// `()`
    InitializeCpuModel,
    /// `()`
    TestCpu(CpuTest),

    /// `(pointer)`. Every atomic operation works on an integer or pointer of 1, 2, 4 or 8 bytes,
    /// without scaling.
    AtomicLoad(MemoryOrder),
    /// `(pointer, value)`
    AtomicStore(MemoryOrder),
    /// `(pointer, value)`: gives the old value.
    AtomicExchange(MemoryOrder),
    /// `(pointer, expected, desired)`: gives the old value.
    AtomicCompareAndSwap(ExchangeOrders),
    /// `(pointer, value)`: gives the old value. The parser makes loops of the other operators.
    AtomicFetchAdd(MemoryOrder),
    /// `()`: between threads.
    Fence(MemoryOrder),
    /// `()`: between a thread and its signal handlers, so it binds only the compiler.
    CompilerFence(MemoryOrder),
}

impl Builtin {
    /// Whether evaluating it does more than compute a value from its arguments.
    pub fn has_side_effects(self) -> bool {
        use Builtin::*;
        !matches!(
            self,
            Expect
                | IsConstant
                | ObjectSize
                | DynamicObjectSize
                | VaArgPackLength
                | FrameAddress
                | ReturnAddress
                | CountLeadingZeros
                | CountTrailingZeros
                | CountRedundantSignBits
                | FindFirstSet
                | PopulationCount
                | Parity
                | ByteSwap
                | Abs
                | CopySign
                | SignBit
                | Shuffle
                | PickLanes
                | ConvertVector
        )
    }
}
