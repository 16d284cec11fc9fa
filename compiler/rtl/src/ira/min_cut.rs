//! Minimum cuts, which decide where a value is in a register and where it is stored.
//!
//! Flow is pushed from each supplied node to the nearest demands. The search never leaves the
//! neighbourhood of the supplies, and its work is bounded: a cut that it gives up on is still a
//! cut, only a dearer one.

use super::program::Cost;

pub type Node = u32;

/// How many arcs the search may look at, for each arc and node of the graph.
const WORK_PER_ELEMENT: usize = 12;
const NO_ARC: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct NodeData {
    /// Supply if positive, demand if negative.
    excess: i64,
    first_arc: u32,
    /// The last sweep that found no way on from here.
    visited: u32,
}

/// Arcs come in pairs: the reverse of arc `n` is arc `n ^ 1`.
#[derive(Clone, Copy)]
struct Arc {
    to: Node,
    next: u32,
    room: Cost,
}

#[derive(Default)]
pub struct Network {
    nodes: Vec<NodeData>,
    arcs: Vec<Arc>,
    sweep: u32,
    work_left: usize,
    pending: Vec<Node>,
}

impl Network {
    pub fn reset(&mut self, node_count: usize) {
        self.nodes.clear();
        self.nodes.resize(node_count, NodeData { excess: 0, first_arc: NO_ARC, visited: 0 });
        self.arcs.clear();
        self.sweep = 0;
    }

    /// Charges `cost` if the node ends up on the sink's side.
    #[inline]
    pub fn supply(&mut self, node: Node, cost: Cost) {
        self.nodes[node as usize].excess += cost as i64;
    }

    /// Charges `cost` if the node ends up on the source's side.
    #[inline]
    pub fn demand(&mut self, node: Node, cost: Cost) {
        self.nodes[node as usize].excess -= cost as i64;
    }

    /// Charges `forward` if only `from` is on the source's side, and `backward` if only `to` is.
    #[inline]
    pub fn connect(&mut self, from: Node, to: Node, forward: Cost, backward: Cost) {
        if from == to {
            return;
        }
        for (tail, head, room) in [(from, to, forward), (to, from, backward)] {
            let first = &mut self.nodes[tail as usize].first_arc;
            let next = std::mem::replace(first, self.arcs.len() as u32);
            self.arcs.push(Arc { to: head, next, room });
        }
    }

    /// Finds the cheapest cut with the fewest nodes on the source's side. Returns how much less
    /// it costs than leaving every node on the sink's side.
    pub fn cut(&mut self) -> Cost {
        self.work_left = WORK_PER_ELEMENT * (self.nodes.len() + self.arcs.len());
        let mut sources = std::mem::take(&mut self.pending);
        sources
            .extend((0..).zip(&self.nodes).filter(|(_, it)| it.excess > 0).map(|(node, _)| node));
        while self.push_from(&mut sources) {}
        self.pending = sources;
        self.mark_source_side()
    }

    #[inline]
    pub fn is_on_source_side(&self, node: Node) -> bool {
        self.nodes[node as usize].visited == self.sweep
    }

    /// One sweep over the nodes that still have supply. Returns whether any flow moved.
    fn push_from(&mut self, sources: &mut Vec<Node>) -> bool {
        self.sweep += 1;
        let mut moved = false;
        sources.retain(|&node| {
            let NodeData { excess, visited, .. } = self.nodes[node as usize];
            if visited != self.sweep {
                let pushed = self.push(node, excess as Cost);
                self.nodes[node as usize].excess -= pushed as i64;
                moved |= pushed > 0;
            }
            self.nodes[node as usize].excess > 0
        });
        moved
    }

    /// Sends up to `amount` into the demands at or beyond a node. Returns how much they took.
    fn push(&mut self, node: Node, amount: Cost) -> Cost {
        let data = &mut self.nodes[node as usize];
        let absorbed = amount.min((-data.excess).max(0) as Cost);
        data.excess += absorbed as i64;
        data.visited = self.sweep;
        let mut left = amount - absorbed;
        let mut index = data.first_arc;
        while index != NO_ARC && left > 0 && self.work_left > 0 {
            self.work_left -= 1;
            let arc = self.arcs[index as usize];
            if arc.room > 0 && self.nodes[arc.to as usize].visited != self.sweep {
                let pushed = self.push(arc.to, left.min(arc.room));
                self.arcs[index as usize].room -= pushed;
                self.arcs[index as usize ^ 1].room += pushed;
                left -= pushed;
            }
            index = arc.next;
        }
        if left == 0 {
            self.nodes[node as usize].visited = 0;
        }
        amount - left
    }

    /// Marks all that the remaining supply can reach, and returns the excess there.
    fn mark_source_side(&mut self) -> Cost {
        self.sweep += 1;
        for &node in &self.pending {
            self.nodes[node as usize].visited = self.sweep;
        }
        let mut saving = 0;
        while let Some(node) = self.pending.pop() {
            saving += self.nodes[node as usize].excess;
            let mut index = self.nodes[node as usize].first_arc;
            while index != NO_ARC {
                let arc = self.arcs[index as usize];
                if arc.room > 0 && !self.is_on_source_side(arc.to) {
                    self.nodes[arc.to as usize].visited = self.sweep;
                    self.pending.push(arc.to);
                }
                index = arc.next;
            }
        }
        saving.max(0) as Cost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NODES: u32 = 7;

    /// Compares with the best of all partitions, on seeded random graphs.
    #[test]
    fn the_cut_is_minimal() {
        let mut seed = 1u64;
        let mut random = |bound: u32| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) as u32 % bound
        };
        for _ in 0..300 {
            let excess: Vec<i64> = (0..NODES).map(|_| i64::from(random(21)) - 10).collect();
            let arcs: Vec<_> = (0..9).map(|_| (random(NODES), random(NODES), random(8))).collect();
            let mut network = Network::default();
            network.reset(NODES as usize);
            for (node, &excess) in (0..).zip(&excess) {
                network.supply(node, excess.max(0) as Cost);
                network.demand(node, (-excess).max(0) as Cost);
            }
            for &(from, to, room) in &arcs {
                network.connect(from, to, room.into(), 0);
            }
            let saving = |set: u32| {
                let has = |node: u32| set >> node & 1 != 0;
                let inside = (0..NODES).filter(|&it| has(it)).map(|it| excess[it as usize]);
                let cut = arcs.iter().filter(|it| has(it.0) && !has(it.1));
                inside.sum::<i64>() - cut.map(|it| i64::from(it.2)).sum::<i64>()
            };
            let best = (0..1 << NODES).map(saving).max().unwrap();
            assert_eq!(network.cut() as i64, best);
            let chosen = (0..NODES).filter(|&it| network.is_on_source_side(it)).map(|it| 1 << it);
            assert_eq!(saving(chosen.sum()), best);
        }
    }
}
