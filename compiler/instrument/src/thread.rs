//! The thread sanitizer: tells libtsan of each access that another thread could see, and has it do
//! the atomic operations, from which it learns what happens before what.
//!
//! ```text
//!                                         __tsan_func_entry (return address);
//!   MEM <int> [p] = 1;                    __tsan_write4 (p);
//!                                    =>   MEM <int> [p] = 1;
//!   .ATOMIC_STORE <release> (q, 1);       __tsan_atomic32_store (q, 1, 3);
//!                                         __tsan_func_exit ();
//! ```

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::Support;
use gimlet_base::{BitSet, Options, Symbols};
use gimlet_gimple::{
    Access, Builder, Function, Intrinsic, Op, SlotId, StatementId, Ty, Value, ValueId,
};
use smallvec::SmallVec;

use crate::access::{Area, addressed_slots, areas};
use crate::code::{Calls, all_code, at_entry, returns, support};
use crate::startup::{Additions, Moment};

const SIZES: [u64; 5] = [1, 2, 4, 8, 16];
const ATOMICS: [&str; 5] = ["load", "store", "exchange", "fetch_add", "compare_exchange_val"];

pub(crate) fn declare(symbols: &mut Symbols) {
    let plain =
        "init func_entry func_exit read_range write_range atomic_thread_fence atomic_signal_fence";
    let sized = SIZES.into_iter().flat_map(|size| {
        let atomics = ATOMICS.map(|it| format!("atomic{}_{it}", size * 8));
        [format!("read{size}"), format!("write{size}")].into_iter().chain(atomics)
    });
    let names = plain.split(' ').map(String::from).chain(sized);
    symbols.declare_support(names.map(|it| (format!("__tsan_{it}"), Support::Ordinary)));
}

pub(crate) fn start(symbols: &mut Symbols, additions: &mut Additions) {
    additions.run_at(Moment::Start(99), "tsan.start", symbols, &[("__tsan_init", &[])]);
}

pub fn run(function: &mut Function, symbols: &Symbols, options: &Options) {
    if !options.sanitize.has(Sanitizers::THREAD) {
        return;
    }
    let addressed = addressed_slots(function);
    for statement in all_code(function).collect::<Vec<_>>() {
        if let Op::Intrinsic(intrinsic) = function[statement].op {
            replace_atomic(function, statement, intrinsic, symbols);
            continue;
        }
        for area in areas(function, statement) {
            if may_race(function, &area, &addressed, symbols) {
                announce(function, statement, area, symbols);
            }
        }
    }
    let calls = all_code(function).any(|it| matches!(function[it].op, Op::Call(_)));
    if calls && options.sanitize.call_stacks {
        track_call(function, symbols);
    }
}

fn may_race(
    function: &Function,
    area: &Area,
    addressed: &BitSet<SlotId>,
    symbols: &Symbols,
) -> bool {
    match *function.value(area.base) {
        Value::Slot(slot, _) => addressed.contains(slot),
        Value::Symbol(symbol, _) => {
            !symbols[symbol].read_only && !crate::coverage::is_counter(&symbols[symbol])
        }
        _ => true,
    }
}

fn announce(function: &mut Function, statement: StatementId, area: Area, symbols: &Symbols) {
    let verb = if area.is_write { "write" } else { "read" };
    let mut code = Builder::before(function, statement);
    let address = code.offset(area.base, area.offset);
    if let Some(size) = area.natural_size() {
        return code.call_support(symbols, &format!("__tsan_{verb}{size}"), &[address]);
    }
    let size = match area.size {
        Some(size) => code.long(size),
        None => code.function.operand(statement, 2),
    };
    code.call_support(symbols, &format!("__tsan_{verb}_range"), &[address, size]);
}

fn replace_atomic(
    function: &mut Function,
    statement: StatementId,
    intrinsic: Intrinsic,
    symbols: &Symbols,
) {
    let bits = || areas(function, statement)[0].size.expect("a scalar has a size") * 8;
    let name = match intrinsic {
        Intrinsic::AtomicLoad(_) => format!("__tsan_atomic{}_load", bits()),
        Intrinsic::AtomicStore(_) => format!("__tsan_atomic{}_store", bits()),
        Intrinsic::AtomicExchange(_) => format!("__tsan_atomic{}_exchange", bits()),
        Intrinsic::AtomicFetchAdd(_) => format!("__tsan_atomic{}_fetch_add", bits()),
        Intrinsic::AtomicCompareExchange(_) => {
            format!("__tsan_atomic{}_compare_exchange_val", bits())
        }
        Intrinsic::Fence(_) => "__tsan_atomic_thread_fence".into(),
        Intrinsic::SignalFence(_) => "__tsan_atomic_signal_fence".into(),
        _ => return,
    };
    let mut arguments = SmallVec::<[ValueId; 5]>::from_slice(function.operands(statement));
    let (old, callee) =
        (function.result(statement), function.symbol_address(support(symbols, &name), 0));
    let mut code = Builder::before(function, statement);
    for argument in &mut arguments {
        *argument = code.resize(*argument, code.function.ty(*argument).promoted(), false);
    }
    arguments.extend(intrinsic.memory_orders().iter().map(|it| code.int(Ty::I32, it.number())));
    let ty = old.map(|it| code.function.ty(it));
    match code.call(callee, &arguments, ty.as_slice()) {
        Some(new) => function.replace_statement(statement, new),
        None => function.remove(statement),
    }
}

/// The library keeps a stack of calls of its own, to show where an earlier access was made.
fn track_call(function: &mut Function, symbols: &Symbols) {
    function.traits.pinned = true;
    let mut code = at_entry(function);
    let frame = code.value(Op::Intrinsic(Intrinsic::FrameAddress), &[], Ty::POINTER);
    let caller = code.load(Ty::POINTER, frame, Access::at(8));
    code.call_support(symbols, "__tsan_func_entry", &[caller]);
    for exit in returns(function) {
        Builder::before(function, exit).call_support(symbols, "__tsan_func_exit", &[]);
    }
}
