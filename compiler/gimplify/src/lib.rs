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
mod bit_int;
mod builtin;
mod call;
mod cleanup;
mod complex;
mod condition;
mod decimal;
mod describe;
mod dispatch;
mod expression;
mod gimplifier;
mod half;
mod hardening;
mod intrinsics;
mod jump;
mod lifetime;
mod limbs;
mod local;
mod lvalue;
mod machine;
mod microsoft;
mod nested;
mod object_size;
mod overflow;
mod padding;
mod place;
mod sanitize;
mod signature;
mod statement;
mod untyped_call;
mod varargs;
mod vector;

use gimlet_base::debug::Declarations;
use gimlet_base::{IndexVec, Interner, Options, SourceMap, SymbolId, Symbols};
use gimlet_gimple::call_graph::{CallGraph, Reference};
use gimlet_gimple::{Bodies, Function, FunctionId, Module, Outline};
use gimlet_tree::{Clones, Unit};
pub use intrinsics::find as find_intrinsic;

/// The module of a unit. Its functions are lowered one by one, as they are asked for.
pub fn module<'a>(
    unit: &'a Unit,
    mut symbols: Symbols,
    names: Interner,
    sources: &'a SourceMap,
    options: &'a Options,
) -> Module<'a> {
    sanitize::declare_handlers(&mut symbols, options);
    let program = Program { unit, symbols: &symbols, names: &names, options };
    let graph = call_graph(program);
    let declarations = match options.debug_info {
        true => describe::describe(program, sources, &graph.reachable),
        false => Declarations::default(),
    };
    let outline = |(function, symbol): (&gimlet_tree::Function, SymbolId)| {
        let body = unit[function.body].span;
        Outline { symbol, weight: body.end.saturating_sub(body.start) }
    };
    let written = unit.functions.iter().map(|it| (it, it.symbol));
    let functions =
        written.chain(derived(unit).map(|(clones, symbol)| (&unit[clones.function], symbol)));
    Module {
        symbols,
        names,
        functions: functions.map(outline).collect(),
        graph,
        schedule: Vec::new(),
        top_level_asm: unit.top_level_asm.clone(),
        declarations,
        bodies: Box::new(Tree { unit, sources, options }),
    }
}

/// The types and declarations that a module has under `-g`, for one that was made without.
pub fn declarations(
    unit: &Unit,
    module: &Module,
    sources: &SourceMap,
    options: &Options,
) -> Declarations {
    let program = Program { unit, symbols: &module.symbols, names: &module.names, options };
    describe::describe(program, sources, &module.graph.reachable)
}

/// What the front end made of a unit.
#[derive(Clone, Copy)]
struct Program<'a> {
    unit: &'a Unit,
    symbols: &'a Symbols,
    names: &'a Interner,
    options: &'a Options,
}

struct Tree<'a> {
    unit: &'a Unit,
    sources: &'a SourceMap,
    options: &'a Options,
}

impl Bodies for Tree<'_> {
    fn make(&self, Module { symbols, names, .. }: &Module, function: FunctionId) -> Function {
        let program = Program { unit: self.unit, symbols, names, options: self.options };
        let lower =
            |source, symbol| gimplifier::Gimplifier::new(program, self.sources, source, symbol);
        match function
            .index()
            .checked_sub(self.unit.functions.len())
            .and_then(|it| derived(self.unit).nth(it))
        {
            Some((clones, symbol)) if symbol == clones.resolver => {
                lower(clones.function, symbol).resolver(clones)
            }
            Some((clones, symbol)) => lower(clones.function, symbol).run(),
            None => {
                let source = gimlet_tree::FunctionId::new(function.index());
                lower(source, self.unit[source].symbol).run()
            }
        }
    }
}

/// The functions that follow those of the source: clones, and their resolvers.
fn derived(unit: &Unit) -> impl Iterator<Item = (&Clones, SymbolId)> {
    unit.clones.iter().flat_map(|it| {
        it.versions.iter().map(|it| it.1).chain([it.resolver]).map(move |symbol| (it, symbol))
    })
}

/// The call graph of the source, before any function is lowered.
fn call_graph(program: Program) -> CallGraph {
    let mut references = IndexVec::from_vec(vec![Vec::new(); program.symbols.count()]);
    for function in &program.unit.functions {
        let named = program.unit[function.references].iter();
        references[function.symbol] = named
            .map(|it| Reference { to: it.symbol, span: it.span, is_call: it.is_call })
            .collect();
    }
    for Clones { function, resolver, versions } in &program.unit.clones {
        let (default, span) = (program.unit[*function].symbol, program.symbols[*resolver].span);
        versions.iter().for_each(|&(_, clone)| references[clone] = references[default].clone());
        let all = versions.iter().map(|it| it.1).chain([default]);
        references[*resolver] = all.map(|to| Reference { to, span, is_call: false }).collect();
    }
    CallGraph::new(program.symbols, references)
}
