//! The call graph and the variable pool.

use std::collections::{BTreeMap, BTreeSet};

use gimlet_base::pass::{InlineDecision, InlineFailure};
use gimlet_base::symbol::{Definition, Linkage, SymbolKind};
use gimlet_base::{BitSet, Span, SymbolId};
use gimlet_gimple::call_graph::{CallGraph, Reference};

use super::Context;
use crate::json;

/// The latest decision on each call, by caller, callee and where the call starts.
type Decisions = BTreeMap<(SymbolId, SymbolId, u32), InlineDecision>;

impl Context<'_> {
    /// `decisions` pairs each with its caller, earliest first. `emitted` is what the object has.
    pub fn call_graph(
        &self,
        graph: &CallGraph,
        decisions: impl IntoIterator<Item = (SymbolId, InlineDecision)>,
        emitted: &BitSet<SymbolId>,
    ) -> json::Dump {
        let decisions: Decisions = decisions
            .into_iter()
            .map(|(caller, it)| ((caller, it.callee, it.location.span.start), it))
            .collect();
        let (mut edges, mut references) = (Vec::new(), Vec::new());
        let mut shown = BTreeSet::new();
        for (from, _) in self.symbols.iter().filter(|&(id, _)| self.is_of_interest(graph, id)) {
            let in_code = graph.references[from].iter().filter(|it| self.is_node(it.to));
            let (calls, others): (Vec<&Reference>, _) = in_code.partition(|it| it.is_call);
            let in_data = self.symbols.static_references(from).filter(|&to| self.is_node(to));
            let named: BTreeSet<_> = others.iter().map(|it| it.to).chain(in_data).collect();

            shown.insert(from);
            shown.extend(calls.iter().map(|call| call.to).chain(named.iter().copied()));
            edges.extend(calls.iter().map(|call| self.edge(from, call, &decisions)));
            let reference =
                |to| json::CallGraphReference { from: self.name(from), to: self.name(to) };
            references.extend(named.into_iter().map(reference));
        }
        let nodes = shown.into_iter().map(|id| self.node(graph, emitted, id)).collect();
        let mut dump = json::CallGraphDump { text: String::new(), nodes, edges, references };
        dump.text = text(&dump);
        json::Dump::Callgraph(dump)
    }

    fn is_node(&self, id: SymbolId) -> bool {
        matches!(self.symbols[id].kind, SymbolKind::Function | SymbolKind::Variable)
    }

    fn has_definition(&self, id: SymbolId) -> bool {
        !matches!(self.symbols[id].definition, Definition::Elsewhere)
    }

    /// The unused inline functions of system headers would bury the program's own graph.
    fn is_of_interest(&self, graph: &CallGraph, id: SymbolId) -> bool {
        self.is_node(id)
            && self.has_definition(id)
            && (graph.reachable.contains(id) || !self.sources.is_system(self.symbols[id].span))
    }

    fn node(
        &self,
        graph: &CallGraph,
        emitted: &BitSet<SymbolId>,
        id: SymbolId,
    ) -> json::CallGraphNode {
        let symbol = &self.symbols[id];
        json::CallGraphNode {
            name: self.name(id),
            kind: if symbol.kind == SymbolKind::Function { "function" } else { "variable" }.into(),
            span: self.span(symbol.span),
            defined: self.has_definition(id),
            public: symbol.linkage != Linkage::Internal,
            needed: symbol.is_entry_point(),
            reachable: graph.reachable.contains(id),
            address_taken: graph.address_taken.contains(id),
            emitted: symbol.is_defined() && emitted.contains(id),
        }
    }

    fn edge(
        &self,
        caller: SymbolId,
        call: &Reference,
        decisions: &Decisions,
    ) -> json::CallGraphEdge {
        // A reference has the span of the callee's name, and a decision that of the whole call.
        let Span { start, end } = call.span;
        let decision = decisions
            .range((caller, call.to, 0)..=(caller, call.to, start))
            .next_back()
            .map(|(_, decision)| decision)
            .filter(|decision| decision.location.span.end >= end);
        let failure = match decision {
            Some(decision) => decision.failure,
            None if self.has_definition(call.to) => Some(InlineFailure::NotConsidered),
            None => Some(InlineFailure::NoBody),
        };
        json::CallGraphEdge {
            caller: self.name(caller),
            callee: self.name(call.to),
            span: self.span(decision.map_or(call.span, |decision| decision.location.span)),
            inline_failed: failure.map(|failure| reason(failure).into()),
            inline_obstacle: match failure {
                Some(InlineFailure::NotInlinable(obstacle)) => Some(obstacle.into()),
                _ => None,
            },
        }
    }
}

fn reason(failure: InlineFailure) -> &'static str {
    match failure {
        InlineFailure::NoBody => "no body",
        InlineFailure::NotInlinable(_) | InlineFailure::NeedsFeatures => "not inlinable",
        InlineFailure::Recursive => "recursive",
        InlineFailure::TooLarge => "too large",
        InlineFailure::NotConsidered => "not considered",
    }
}

/// A paragraph for each symbol, in the manner of GCC's `cgraph` dump.
fn text(graph: &json::CallGraphDump) -> String {
    let mut lists: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    let mut list = |owner, title, item| lists.entry((owner, title)).or_default().push(item);
    for json::CallGraphEdge { caller, callee, inline_failed, .. } in &graph.edges {
        let fate = inline_failed.as_deref().unwrap_or("inlined");
        list(caller.as_str(), "Calls", format!("{callee} ({fate})"));
        list(callee, "Called by", caller.clone());
    }
    for json::CallGraphReference { from, to } in &graph.references {
        list(from, "References", to.clone());
        list(to, "Referring", from.clone());
    }
    let mut text = String::new();
    for node in &graph.nodes {
        let flags = [
            if node.defined { " definition" } else { " external" },
            if node.needed { " needed" } else { "" },
            if node.reachable { " reachable" } else { " unreachable" },
            if node.address_taken { " address_taken" } else { "" },
            if node.emitted { " emitted" } else { "" },
        ];
        text += &format!("{}\n  Type: {}{}\n", node.name, node.kind, flags.concat());
        for title in ["References", "Referring", "Called by", "Calls"] {
            if let Some(items) = lists.get(&(node.name.as_str(), title)) {
                text += &format!("  {title}: {}\n", items.join(", "));
            }
        }
    }
    text
}
