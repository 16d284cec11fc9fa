//! The dominator tree, by Cooper, Harvey and Kennedy's iteration over reverse postorder.

use smallvec::SmallVec;

use super::{Graph, reverse_postorder};
use crate::Idx;

const UNREACHED: u32 = u32::MAX;

pub struct Dominators<N> {
    /// By the index of the node.
    places: Vec<Place>,
    order: Vec<N>,
    /// From rank to rank.
    parent: Vec<u32>,
    preorder: Vec<N>,
}

#[derive(Clone, Copy)]
struct Place {
    /// The node's position in reverse postorder.
    rank: u32,
    /// Its subtree is `preorder[start..start + size]`.
    start: u32,
    size: u32,
}

const NOWHERE: Place = Place { rank: UNREACHED, start: UNREACHED, size: 0 };

impl<N: Idx> Dominators<N> {
    pub fn new(graph: &impl Graph<Node = N>) -> Self {
        let order = reverse_postorder(graph);
        let mut places = vec![NOWHERE; graph.node_bound()];
        for (rank, node) in (0..).zip(&order) {
            places[node.index()].rank = rank;
        }
        let parent = immediate_dominators(graph, &order, &places);

        // For each rank, first the size of its subtree, and then where its next child goes.
        let mut counts = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            counts[parent[rank] as usize] += counts[rank];
        }
        let mut preorder = order.clone();
        places[order[0].index()] = Place { rank: 0, start: 0, size: counts[0] };
        counts[0] = 1;
        for (rank, &node) in order.iter().enumerate().skip(1) {
            let (start, size) = (counts[parent[rank] as usize], counts[rank]);
            (counts[parent[rank] as usize], counts[rank]) = (start + size, start + 1);
            places[node.index()] = Place { rank: rank as u32, start, size };
            preorder[start as usize] = node;
        }
        Self { places, order, parent, preorder }
    }

    /// A node that is newer than the tree counts as unreachable.
    #[inline]
    fn place(&self, node: N) -> &Place {
        self.places.get(node.index()).unwrap_or(&NOWHERE)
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
        self.places[node.index()].rank as usize
    }

    #[inline]
    pub fn is_reachable(&self, node: N) -> bool {
        self.place(node).rank != UNREACHED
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
            rest = &rest[self.place(child).size as usize..];
            Some(child)
        })
    }

    /// The nodes that a reachable node dominates, itself first.
    pub fn subtree(&self, node: N) -> &[N] {
        let Place { start, size, .. } = *self.place(node);
        &self.preorder[start as usize..][..size as usize]
    }

    /// Whether every path to `below` passes `above`. A node dominates itself. False if either is
    /// unreachable.
    #[inline]
    pub fn dominates(&self, above: N, below: N) -> bool {
        let above = self.place(above);
        self.place(below).start.wrapping_sub(above.start) < above.size
    }

    /// The nearest node that dominates both.
    pub fn common(&self, a: N, b: N) -> N {
        if self.dominates(a, b) {
            return a;
        }
        self.order[intersect(&self.parent, self.place(a).rank, self.place(b).rank) as usize]
    }
}

fn immediate_dominators<G: Graph>(graph: &G, order: &[G::Node], places: &[Place]) -> Vec<u32> {
    let mut parent = vec![UNREACHED; order.len()];
    parent[0] = 0;
    let mut known = SmallVec::<[u32; 16]>::new();
    // Gives a node's dominator as far as its predecessors tell, and whether some were still unknown.
    let mut nearest = |parent: &[u32], position: usize| {
        let mut is_header = false;
        known.clear();
        for from in graph.predecessors(order[position]).map(|from| places[from.index()].rank) {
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
        let mut sources = graph.predecessors(order[position]);
        if let (Some(only), None) = (sources.next(), sources.next()) {
            parent[position] = places[only.index()].rank;
            continue;
        }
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
