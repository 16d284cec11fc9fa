//! The address sanitizer: checks each access against libasan's shadow memory, and poisons redzones
//! around the objects that the library's `malloc` does not make.
//!
//! The shadow has a byte for each granule of 8 bytes. It is 0 if all of them may be touched, `k`
//! if only the first `k` may, and negative if none may.
//!
//! ```text
//!                                 if (MEM <char> [(p >>u 3) + 0x7fff8000] != 0) [unlikely]
//!   x = MEM <long> [p];     =>      __asan_report_load8 (p);
//!                                 x = MEM <long> [p];
//! ```

mod allocas;
mod checks;
mod frame;
pub(crate) mod globals;
pub mod lifetimes;

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::Support;
use gimlet_base::{Interner, Options, Symbols};
use gimlet_gimple::{Builder, Function, Intrinsic, Op};

use crate::access::is_scope_mark;
use crate::code::{Calls, all_code};

const GRANULE: u64 = 8;
/// The shadow of `address` is at `address / GRANULE + SHADOW_OFFSET`.
const SHADOW_OFFSET: i32 = 0x7fff_8000;
/// A redzone has at least this many bytes, and begins or ends at a multiple of it.
const REDZONE: u64 = 32;

pub(crate) fn declare(symbols: &mut Symbols) {
    let plain = "init version_mismatch_check_v8 register_globals unregister_globals handle_no_return \
        alloca_poison allocas_unpoison poison_stack_memory unpoison_stack_memory \
        option_detect_stack_use_after_return";
    let plain = plain.split(' ').map(|it| (it.into(), Support::Ordinary));
    let frames = (0..=frame::LARGEST_CLASS).flat_map(|class| {
        ["malloc", "free"].map(|verb| (format!("stack_{verb}_{class}"), Support::Cold))
    });
    let reports = ["load", "store"].into_iter().flat_map(|verb| {
        ["1", "2", "4", "8", "16", "_n"].into_iter().flat_map(move |size| {
            let name = format!("report_{verb}{size}");
            [(format!("{name}_noabort"), Support::Cold), (name, Support::Fatal)]
        })
    });
    let all = plain.chain(frames).chain(reports);
    symbols.declare_support(all.map(|(name, it): (String, _)| (format!("__asan_{name}"), it)));
}

pub fn run(function: &mut Function, symbols: &Symbols, names: &Interner, options: &Options) {
    let sanitize = &options.sanitize;
    if !sanitize.has(Sanitizers::ADDRESS) || !sanitize.stack {
        let marks: Vec<_> =
            all_code(function).filter(|&it| is_scope_mark(function[it].op)).collect();
        marks.into_iter().for_each(|mark| function.remove(mark));
    }
    if !sanitize.has(Sanitizers::ADDRESS) {
        return;
    }
    let out_of_scope = lifetimes::settle(function);
    checks::insert(function, &out_of_scope, symbols, sanitize);
    announce_dead_ends(function, symbols);
    if sanitize.stack && sanitize.allocas {
        allocas::protect(function, symbols);
    }
    if sanitize.stack {
        frame::protect(function, symbols, names, options);
    }
}

/// The frames that `longjmp` and its like pass over get no chance to unpoison themselves.
fn announce_dead_ends(function: &mut Function, symbols: &Symbols) {
    let leaves = |&statement: &_| match function.callee(statement).map(|it| &symbols[it]) {
        Some(callee) => callee.attributes.no_return && symbols.support(&callee.name).is_none(),
        None => function[statement].op == Op::Intrinsic(Intrinsic::LongJump),
    };
    for statement in all_code(function).filter(leaves).collect::<Vec<_>>() {
        Builder::before(function, statement).call_support(symbols, "__asan_handle_no_return", &[]);
    }
}
