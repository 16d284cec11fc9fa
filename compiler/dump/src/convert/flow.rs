//! Edges, dominators and loops, for GIMPLE and RTL alike.

use gimlet_base::Idx;
use gimlet_base::graph::{Dominators, Graph, Loops};

use crate::json;

/// A control flow graph, and how its blocks are numbered in public.
pub struct Flow<'a, G: Graph> {
    graph: &'a G,
    dominators: Dominators<G::Node>,
    number: fn(G::Node) -> u32,
}

impl<'a, G: Graph> Flow<'a, G> {
    pub fn new(graph: &'a G, number: fn(G::Node) -> u32) -> Self {
        Self { graph, dominators: Dominators::new(graph), number }
    }

    /// `describe` gives the kind and the label of the block's edge at each position.
    pub fn links(
        &self,
        block: G::Node,
        mut describe: impl FnMut(usize) -> (&'static str, Option<String>),
    ) -> json::BlockLinks {
        let is_reachable = self.dominators.is_reachable(block);
        let succs = self.graph.successors(block).enumerate().map(|(position, to)| {
            let (kind, label) = describe(position);
            let back = is_reachable && self.dominators.dominates(to, block);
            json::Edge { to: (self.number)(to), kind: kind.into(), back, label }
        });
        json::BlockLinks {
            id: (self.number)(block),
            preds: self.graph.predecessors(block).map(self.number).collect(),
            succs: succs.collect(),
            idom: self.dominators.parent(block).map(self.number),
        }
    }

    /// Outer loops come before those inside them.
    pub fn loops(&self) -> Vec<json::Loop> {
        let loops = Loops::new(self.graph, &self.dominators);
        let convert = |(_, it): (_, &gimlet_base::graph::Loop<G::Node>)| json::Loop {
            header: (self.number)(it.header),
            latch: it
                .latches
                .first()
                .filter(|first| it.latches.iter().all(|latch| latch.index() == first.index()))
                .map(|&latch| (self.number)(latch)),
            depth: it.depth,
            parent: it.parent.map(|parent| (self.number)(loops[parent].header)),
            blocks: it.blocks.iter().copied().map(self.number).collect(),
        };
        loops.iter().rev().map(convert).collect()
    }
}

/// An id as the JSON has it.
pub fn number(id: impl Idx) -> u32 {
    id.index() as u32
}
