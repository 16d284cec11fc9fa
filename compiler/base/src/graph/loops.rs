//! The tree of natural loops. A cycle with several entries is not a loop.

use std::ops::Index;

use super::{Dominators, Graph};
use crate::{Idx, IndexVec, define_id};

define_id! {
    /// An inner loop has a lower id than the loops around it.
    pub struct LoopId;
}

pub struct Loop<N> {
    pub header: N,
    /// The sources of the back edges, once per edge.
    pub latches: Vec<N>,
    pub parent: Option<LoopId>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// In reverse postorder, those of inner loops included.
    pub blocks: Vec<N>,
    pub is_innermost: bool,
}

pub struct Loops<N> {
    loops: IndexVec<LoopId, Loop<N>>,
    innermost: Vec<Option<LoopId>>,
}

impl<N: Idx> Loops<N> {
    pub fn new(graph: &impl Graph<Node = N>, dominators: &Dominators<N>) -> Self {
        let mut tree = Self { loops: IndexVec::new(), innermost: vec![None; graph.node_bound()] };
        for &header in dominators.reverse_postorder().iter().rev() {
            let is_latch = |&from: &N| dominators.dominates(header, from);
            let latches: Vec<N> = graph.predecessors(header).filter(is_latch).collect();
            if !latches.is_empty() {
                tree.discover(graph, dominators, header, latches);
            }
        }
        for id in tree.loops.indices().rev() {
            tree.loops[id].depth = tree[id].parent.map_or(1, |parent| tree[parent].depth + 1);
        }
        for &node in dominators.reverse_postorder() {
            let mut around = tree.innermost(node);
            while let Some(id) = around {
                tree.loops[id].blocks.push(node);
                around = tree[id].parent;
            }
        }
        tree
    }

    /// Walks back from the latches to the header, stepping over inner loops, which are known.
    fn discover(
        &mut self,
        graph: &impl Graph<Node = N>,
        dominators: &Dominators<N>,
        header: N,
        latches: Vec<N>,
    ) {
        let mut pending = latches.clone();
        let blocks = Vec::new();
        let found = Loop { header, latches, parent: None, depth: 0, blocks, is_innermost: true };
        let id = self.loops.push(found);
        self.innermost[header.index()] = Some(id);
        while let Some(node) = pending.pop() {
            let outermost = self.enclosing(node).last();
            let resume_at = match outermost {
                Some(outermost) if outermost == id => continue,
                Some(inner) => {
                    self.loops[inner].parent = Some(id);
                    self.loops[id].is_innermost = false;
                    self[inner].header
                }
                None => {
                    self.innermost[node.index()] = Some(id);
                    node
                }
            };
            pending.extend(graph.predecessors(resume_at).filter(|&it| dominators.is_reachable(it)));
        }
    }

    /// Every loop, inner ones before those around them.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop<N>)> {
        self.loops.iter_enumerated()
    }

    #[inline]
    pub fn innermost(&self, node: N) -> Option<LoopId> {
        self.innermost.get(node.index()).copied().flatten()
    }

    /// The loops around a node, innermost first.
    pub fn enclosing(&self, node: N) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost(node), |&id| self[id].parent)
    }

    #[inline]
    pub fn depth(&self, node: N) -> u32 {
        self.innermost(node).map_or(0, |id| self[id].depth)
    }

    pub fn contains(&self, id: LoopId, node: N) -> bool {
        self.enclosing(node).find(|&around| around >= id) == Some(id)
    }

    pub fn is_header(&self, node: N) -> bool {
        self.innermost(node).is_some_and(|id| self[id].header == node)
    }
}

impl<N> Index<LoopId> for Loops<N> {
    type Output = Loop<N>;

    #[inline]
    fn index(&self, id: LoopId) -> &Loop<N> {
        &self.loops[id]
    }
}
