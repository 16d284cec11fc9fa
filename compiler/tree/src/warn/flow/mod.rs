//! Warnings that follow a function's control flow: how it ends, variables that are read before they
//! are set, and what its [values] lead to.

mod graph;
mod setjmp;
mod uninitialized;
mod values;

use gimlet_base::index_vec;
use graph::{Event, Graph};
use uninitialized::Written;

use crate::prelude::*;

impl Lints<'_, '_, '_> {
    pub(super) fn warn_of_flow(&self, id: FunctionId, brace: Span, exprs: &[Expr], stmts: &[Stmt]) {
        use Warning::*;
        let function = &self.unit[id];
        // gcc looks only at the functions that it compiles.
        let (decl, attributes) =
            (self.unit[function.decl], &self.symbols[function.symbol].attributes);
        if decl.flags.has(DeclFlags::INLINE) && !decl.flags.has(DeclFlags::USED) || attributes.naked
        {
            return;
        }
        if function.calls_setjmp {
            self.warn_of_clobbering(exprs, stmts);
        } else if self.wants_values() {
            self.warn_of_values(id, exprs, stmts);
        }
        let on_graph = [
            ReturnType,
            Uninitialized,
            MaybeUninitialized,
            InfiniteRecursion,
            SuggestAttributeNoreturn,
        ];
        if !on_graph.iter().any(|&it| self.wants(it)) {
            return;
        }
        let graph = Graph::of(self, id);
        let (written, is_reached) =
            (uninitialized::written_on_entry(&graph), graph.surely_reached());
        let reached: Vec<_> = graph.order.iter().copied().filter(|&it| is_reached[it]).collect();
        if !function.calls_setjmp {
            self.warn_of_uninitialized(&graph, &written, &reached);
        }
        let returns_value =
            self.body.signature.is_some_and(|it| !self.unit.types.is_void(it.result));
        if returns_value && written[graph.end].is_some() && !attributes.no_return {
            lint!(self, ReturnType, brace, "control reaches end of non-void function");
        }
        if self.wants(SuggestAttributeNoreturn)
            && !attributes.no_return
            && !self.is_main(function.decl)
            && !may_return(&graph, &written)
        {
            lint!(
                self,
                SuggestAttributeNoreturn,
                decl.span,
                "function might be candidate for attribute 'noreturn'"
            );
        }
        // An inline wrapper of a library function calls the library's.
        if self.wants(InfiniteRecursion)
            && !decl.flags.has(DeclFlags::GNU_INLINE)
            && self.unit[function.references].iter().any(|it| it.symbol == function.symbol)
            && let Some(call) = unavoidable_recursion(&graph)
        {
            lint!(self, InfiniteRecursion, decl.span, "infinite recursion detected");
            self.annotate(self.span(call), "recursive call");
        }
    }
}

fn may_return(graph: &Graph, written: &Written) -> bool {
    let returns = |block| {
        block == graph.end || graph.events(block).iter().any(|it| matches!(it, Event::Return))
    };
    graph.order.iter().any(|&block| written[block].is_some() && returns(block))
}

/// A call of the function itself, if no path leaves the function without making one.
fn unavoidable_recursion(graph: &Graph) -> Option<ExprId> {
    let (mut is_seen, mut pending, mut found) =
        (index_vec![false; graph.blocks.len()], vec![graph.order[0]], None);
    while let Some(block) = pending.pop() {
        let call = graph
            .events(block)
            .iter()
            .find_map(|&it| if let Event::Recursion(call) = it { Some(call) } else { None });
        match call {
            _ if std::mem::replace(&mut is_seen[block], true) => {}
            Some(call) => found = found.or(Some(call)),
            None if graph.blocks[block].successors.is_empty() => return None,
            None => pending.extend(&graph.blocks[block].successors),
        }
    }
    found
}
