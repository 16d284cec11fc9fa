//! The typed tree to GIMPLE: one sequence of three-address statements, with labels and gotos.
//!
//! ```text
//!                                      if (a < 1) goto <L1>; else goto <L2>;
//!   if (a < 1)                         <L1>:
//!       return a + p->x;       =>      _4 = MEM <int> [p + 8B];
//!                                      _5 = a + _4;
//!                                      return _5;
//!                                      <L2>:
//! ```
//!
//! This is the last stage that knows C's types. What depends on them ends here: bit-fields,
//! complex numbers, odd vectors, and how aggregates are split among registers in a call.
//!
//! Internal to Gimlet: this interface may change in any release.

mod abi;
mod arithmetic;
mod asm;
mod assignment;
mod bit_field;
mod builtin;
mod call;
mod complex;
mod condition;
mod expression;
mod gimplifier;
mod jump;
mod local;
mod nested;
mod overflow;
mod place;
mod signature;
mod statement;
mod varargs;
mod vector;

use gimlet_base::{IndexVec, Interner, Options, Symbols};
use gimlet_gimple::Function;
use gimlet_gimple::call_graph::{CallGraph, Reference};
use gimlet_tree::{FunctionId, Unit};

/// What the front end made of a unit.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub unit: &'a Unit,
    pub symbols: &'a Symbols,
    pub names: &'a Interner,
    pub options: &'a Options,
}

/// Lowers one function.
pub fn gimplify(program: Program, function: FunctionId) -> Function {
    gimplifier::Gimplifier::new(program, function).run()
}

/// The call graph of the source, before any function is lowered.
pub fn call_graph(program: Program) -> CallGraph {
    let mut references = IndexVec::from_vec(vec![Vec::new(); program.symbols.count()]);
    for function in &program.unit.functions {
        let named = program.unit[function.references].iter();
        references[function.symbol] = named
            .map(|it| Reference { to: it.symbol, span: it.span, is_call: it.is_call })
            .collect();
    }
    CallGraph::new(program.symbols, references)
}
