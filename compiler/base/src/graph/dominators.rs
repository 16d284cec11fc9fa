//! The dominator tree, by Cooper, Harvey and Kennedy's iteration over reverse postorder.

use smallvec::SmallVec;

use super::{Graph, reverse_postorder};
use crate::Idx;

const UNREACHED: u32 = u32::MAX;

/// Every vector but `rank` is indexed by rank: a node's position in reverse postorder.
pub struct Dominators<N> {
    rank: Vec<u32>,
    order: Vec<N>,
    parent: Vec<u32>,
    /// The subtree of a node is `preorder[start..start + size]`.
    start: Vec<u32>,
    size: Vec<u32>,
    preorder: Vec<N>,
}

impl<N: Idx> Dominators<N> {
    pub fn new(graph: &impl Graph<Node = N>) -> Self {
        let order = reverse_postorder(graph);
        let mut rank = vec![UNREACHED; graph.node_bound()];
        for (position, node) in order.iter().enumerate() {
            rank[node.index()] = position as u32;
        }
        let parent = immediate_dominators(graph, &order, &rank);

        let mut size = vec![1; order.len()];
        for node in (1..order.len()).rev() {
            size[parent[node] as usize] += size[node];
        }
        let (mut start, mut next_free) = (vec![0; order.len()], vec![1; order.len()]);
        let mut preorder = order.clone();
        for node in 1..order.len() {
            start[node] = next_free[parent[node] as usize];
            next_free[parent[node] as usize] += size[node];
            next_free[node] = start[node] + 1;
            preorder[start[node] as usize] = order[node];
        }
        Self { rank, order, parent, start, size, preorder }
    }

    /// The reachable nodes in reverse postorder.
    pub fn reverse_postorder(&self) -> &[N] {
        &self.order
    }

    /// A walk of the tree: each node, then its children's subtrees in reverse postorder.
    pub fn preorder(&self) -> &[N] {
        &self.preorder
    }

    /// The position of a reachable node in reverse postorder.
    #[inline]
    pub fn rank(&self, node: N) -> usize {
        self.rank[node.index()] as usize
    }

    #[inline]
    pub fn is_reachable(&self, node: N) -> bool {
        self.rank.get(node.index()).is_some_and(|&rank| rank != UNREACHED)
    }

    /// The immediate dominator. The entry and unreachable nodes have none.
    #[inline]
    pub fn parent(&self, node: N) -> Option<N> {
        let has_one = self.is_reachable(node) && self.rank(node) != 0;
        has_one.then(|| self.order[self.parent[self.rank(node)] as usize])
    }

    pub fn children(&self, node: N) -> impl Iterator<Item = N> {
        let mut rest = &self.subtree(node)[1..];
        std::iter::from_fn(move || {
            let child = *rest.first()?;
            rest = &rest[self.size[self.rank(child)] as usize..];
            Some(child)
        })
    }

    /// The nodes that a reachable node dominates, itself first.
    pub fn subtree(&self, node: N) -> &[N] {
        let rank = self.rank(node);
        &self.preorder[self.start[rank] as usize..][..self.size[rank] as usize]
    }

    /// Whether every path to `below` passes `above`. A node dominates itself. False if either is
    /// unreachable.
    #[inline]
    pub fn dominates(&self, above: N, below: N) -> bool {
        self.is_reachable(above) && self.is_reachable(below) && {
            let (above, below) = (self.rank(above), self.rank(below));
            self.start[below].wrapping_sub(self.start[above]) < self.size[above]
        }
    }

    /// The nearest node that dominates both.
    pub fn common(&self, a: N, b: N) -> N {
        if self.dominates(a, b) {
            return a;
        }
        self.order[intersect(&self.parent, self.rank[a.index()], self.rank[b.index()]) as usize]
    }
}

fn immediate_dominators<G: Graph>(graph: &G, order: &[G::Node], rank: &[u32]) -> Vec<u32> {
    let mut parent = vec![UNREACHED; order.len()];
    parent[0] = 0;
    let mut known = SmallVec::<[u32; 16]>::new();
    // Gives a node's dominator as far as its predecessors tell, and whether some were still unknown.
    let mut nearest = |parent: &[u32], position: usize| {
        let mut is_header = false;
        known.clear();
        for from in graph.predecessors(order[position]).map(|from| rank[from.index()]) {
            match parent.get(from as usize) {
                Some(&UNREACHED) => is_header = true,
                Some(_) => known.push(from),
                None => {}
            }
        }
        if known.len() > 2 {
            // Deepest first, so that the join of a long `else if` chain climbs the tree only once.
            known.sort_unstable();
        }
        let found = known.iter().rev().copied().reduce(|a, b| intersect(parent, a, b));
        (found.expect("some predecessor comes earlier in reverse postorder"), is_header)
    };
    let mut headers = SmallVec::<[usize; 16]>::new();
    for position in 1..order.len() {
        let is_header;
        (parent[position], is_header) = nearest(&parent, position);
        if is_header {
            headers.push(position);
        }
    }
    // Only a cycle with several entries needs more than that one round.
    let mut changed = headers.iter().any(|&header| nearest(&parent, header).0 != parent[header]);
    while std::mem::take(&mut changed) {
        for position in 1..order.len() {
            let (found, _) = nearest(&parent, position);
            changed |= std::mem::replace(&mut parent[position], found) != found;
        }
    }
    parent
}

fn intersect(parent: &[u32], mut a: u32, mut b: u32) -> u32 {
    while a != b {
        if a > b {
            a = parent[a as usize];
        } else {
            b = parent[b as usize];
        }
    }
    a
}
