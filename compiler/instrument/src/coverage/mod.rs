//! Counts how often control takes each arc of a function's [flow graph](flow), for gcov.
//!
//! The arcs of a spanning tree get no counter, since as much leaves each node as enters it: gcov
//! works their counts out from the others.
//!
//! ```text
//!   if (a < 1)               if (a < 1) {
//!     x = a;           =>      x = a;
//!                              __gcov0.f[1] += 1;
//!                            }
//! ```

mod flow;
mod notes;
pub(crate) mod unit;

use gimlet_base::symbol::Support;
use gimlet_base::{Diagnostic, Location, MemoryOrder, Options, Symbol, SymbolId, Symbols};
use gimlet_gimple::{
    Access, AliasClass, BinaryOp, BlockId, Builder, EdgeId, Function, Intrinsic, Op, Position, Ty,
};

use self::flow::{Flow, Passage};
use crate::code::{all_code, support};

/// What the name of a function's array of counters begins with.
const COUNTERS: &str = "__gcov0.";
const COUNTER_BYTES: u64 = 8;

/// libgcov's versions of these write the counts first, or start the child's from zero.
const WRAPPED: [&str; 7] = ["fork", "execl", "execle", "execlp", "execv", "execve", "execvp"];

pub(crate) fn declare(symbols: &mut Symbols) {
    let names = ["init", "exit", "merge_add"].iter().chain(&WRAPPED);
    symbols.declare_support(names.map(|it| (format!("__gcov_{it}"), Support::Ordinary)));
    // A file of GIMPLE comes with its counters.
    let counters = symbols.iter().filter(|it| is_counter(it.1)).map(|it| it.0);
    counters.collect::<Vec<_>>().into_iter().for_each(|it| symbols.list_as_support(it));
}

pub(crate) fn is_counter(symbol: &Symbol) -> bool {
    symbol.name.starts_with(COUNTERS)
}

pub fn counters_of(function: SymbolId, symbols: &Symbols) -> Option<SymbolId> {
    let own = &symbols[function];
    symbols.support(&format!("{COUNTERS}{}", own.name)).filter(|_| own.is_defined())
}

pub fn run(
    function: &mut Function,
    symbols: &Symbols,
    options: &Options,
) -> Result<(), Box<Diagnostic>> {
    if let Some(counters) = counters_of(function.symbol, symbols) {
        let flow = Flow::of(function, symbols);
        if symbols[counters].size != flow.counted().count() as u64 * COUNTER_BYTES {
            let message =
                format!("'{}' does not fit the branches of its function", symbols[counters].name);
            return Err(Box::new(Diagnostic::error(function.span, message)));
        }
        let is_atomic = options.coverage.is_atomic == Some(true);
        for (index, arc) in (0..).zip(flow.counted()) {
            for &passage in &arc.passages {
                let position = match passage {
                    Passage::Edge(edge) => position_on(function, edge),
                    Passage::Returning(call) => Position::After(call),
                };
                increment(
                    &mut Builder::new(function, position, Location::NONE),
                    counters,
                    index,
                    is_atomic,
                );
            }
        }
    }
    for statement in all_code(function).collect::<Vec<_>>() {
        let callee = function.callee(statement).map(|it| &symbols[it]);
        if let Some(callee) = callee.filter(|it| !it.is_defined() && WRAPPED.contains(&&*it.name))
            && options.coverage.counts
        {
            let wrapper =
                function.symbol_address(support(symbols, &format!("__gcov_{}", callee.name)), 0);
            function.set_operand(statement, 0, wrapper);
        } else if function[statement].op == Op::Intrinsic(Intrinsic::Line) {
            function.remove(statement);
        }
    }
    Ok(())
}

/// A place that control passes exactly when it takes the edge.
fn position_on(function: &mut Function, edge: EdgeId) -> Position {
    let (from, to) = (function[edge].from(), function[edge].to());
    if to != BlockId::EXIT && function.incoming(to).len() == 1 {
        Position::First(to)
    } else if from != BlockId::ENTRY && function.outgoing(from).len() == 1 {
        Position::BeforeTerminator(from)
    } else {
        Position::Last(function.split_edge(edge))
    }
}

fn increment(code: &mut Builder, counters: SymbolId, index: u64, is_atomic: bool) {
    let counter = code.function.symbol_address(counters, (index * COUNTER_BYTES) as i64);
    let one = code.int(Ty::I64, 1);
    if is_atomic {
        let add = Intrinsic::AtomicFetchAdd(MemoryOrder::Relaxed);
        code.value(Op::Intrinsic(add), &[counter, one], Ty::I64);
        return;
    }
    let access = Access { class: AliasClass::Long, ..Access::default() };
    let old = code.load(Ty::I64, counter, access);
    let new = code.binary(BinaryOp::Add, old, one);
    code.store(counter, access, new);
}
