//! Minimum cuts, which decide where a value is in a register and where it is stored.
//!
//! Flow is pushed from each supplied node to the nearest demands. The search never leaves the
//! neighbourhood of the supplies, and its work is bounded: a cut that it gives up on is still a
//! cut, only a dearer one. One network serves for every register, as each part of it says which
//! registers are busy there, and is looked at only when a search gets that far.

use gimlet_x86::{Reg, RegSet};

use super::program::Cost;

pub type Node = u32;

/// How many arcs the search may look at, for each arc and node of the graph.
const WORK_PER_ELEMENT: usize = 12;
const NO_ARC: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct NodeData {
    demand: Cost,
    first_arc: u32,
    /// The last sweep that found no way on from here.
    visited: u32,
    /// The cut for which `excess`, and the `room` of its arcs, have been set.
    opened: u32,
    /// Supply if positive, demand if negative.
    excess: i64,
}

/// Arcs come in pairs: the reverse of arc `n` is arc `n ^ 1`.
#[derive(Clone, Copy)]
struct Arc {
    to: Node,
    next: u32,
    capacity: Cost,
    /// For these registers it leads to the sink instead.
    busy: RegSet,
    room: Cost,
}

#[derive(Default)]
pub struct Network {
    nodes: Vec<NodeData>,
    arcs: Vec<Arc>,
    supplies: Vec<(Node, Cost, RegSet)>,
    /// The register of the present cut, and that cut's number.
    register: RegSet,
    cut: u32,
    sweep: u32,
    work_left: usize,
    pending: Vec<Node>,
}

impl Network {
    pub fn reset(&mut self, node_count: usize) {
        let blank = NodeData { demand: 0, first_arc: NO_ARC, visited: 0, opened: 0, excess: 0 };
        self.nodes.clear();
        self.nodes.resize(node_count, blank);
        self.arcs.clear();
        self.supplies.clear();
        (self.cut, self.sweep) = (0, 0);
    }

    /// Charges `cost` if the node ends up on the sink's side, unless the register is `busy`.
    #[inline]
    pub fn supply(&mut self, node: Node, cost: Cost, busy: RegSet) {
        self.supplies.push((node, cost, busy));
    }

    /// Charges `cost` if the node ends up on the source's side.
    #[inline]
    pub fn demand(&mut self, node: Node, cost: Cost) {
        self.nodes[node as usize].demand += cost;
    }

    /// Charges each end its cost if it is on the source's side, and the other end is not or the
    /// register is `busy`.
    #[inline]
    pub fn connect(&mut self, [a, b]: [(Node, Cost); 2], busy: RegSet) {
        for ((tail, capacity), (to, _)) in [(a, b), (b, a)] {
            let first = &mut self.nodes[tail as usize].first_arc;
            let next = std::mem::replace(first, self.arcs.len() as u32);
            self.arcs.push(Arc { to, next, capacity, busy, room: 0 });
        }
    }

    /// Finds the cheapest cut with the fewest nodes on the source's side. Returns how much less
    /// it costs than leaving every node on the sink's side.
    pub fn cut(&mut self, reg: Option<Reg>) -> Cost {
        self.flow(reg, 0);
        self.mark_source_side()
    }

    /// As [`Network::cut`], if that saves more than `least`.
    pub fn better_cut(&mut self, reg: Reg, least: Cost) -> Option<Cost> {
        let saving = (self.flow(Some(reg), least) > least).then(|| self.mark_source_side());
        saving.filter(|&it| it > least)
    }

    /// Pushes flow until no more moves, or at most `floor` of the supply is left. Returns what is
    /// left, which no cut can save more than.
    fn flow(&mut self, reg: Option<Reg>, floor: Cost) -> Cost {
        (self.register, self.cut) = (RegSet::from_iter(reg), self.cut + 1);
        self.work_left = WORK_PER_ELEMENT * (self.nodes.len() + self.arcs.len());
        let mut sources = std::mem::take(&mut self.pending);
        sources.clear();
        for index in 0..self.supplies.len() {
            let (node, cost, busy) = self.supplies[index];
            if (busy & self.register).is_empty() {
                self.open(node).excess += cost as i64;
                sources.push(node);
            }
        }
        sources.retain(|&node| self.nodes[node as usize].excess > 0);
        sources.sort_unstable();
        sources.dedup();
        let mut left = sources.iter().map(|&it| self.nodes[it as usize].excess as Cost).sum();
        while left > floor
            && let moved @ 1.. = self.push_from(&mut sources)
        {
            left -= moved;
        }
        self.pending = sources;
        left
    }

    /// Makes a node ready for the present cut.
    #[inline]
    fn open(&mut self, node: Node) -> &mut NodeData {
        let data = &mut self.nodes[node as usize];
        if data.opened != self.cut {
            (data.opened, data.excess) = (self.cut, -(data.demand as i64));
            let mut index = data.first_arc;
            while let Some(arc) = self.arcs.get_mut(index as usize) {
                arc.room = if (arc.busy & self.register).is_empty() { arc.capacity } else { 0 };
                data.excess -= (arc.capacity - arc.room) as i64;
                index = arc.next;
            }
        }
        data
    }

    #[inline]
    pub fn is_on_source_side(&self, node: Node) -> bool {
        self.nodes[node as usize].visited == self.sweep
    }

    /// One sweep over the nodes that still have supply. Returns how much flow moved.
    fn push_from(&mut self, sources: &mut Vec<Node>) -> Cost {
        self.sweep += 1;
        let mut moved = 0;
        sources.retain(|&node| {
            let NodeData { excess, visited, .. } = self.nodes[node as usize];
            if visited != self.sweep {
                let pushed = self.push(node, excess as Cost);
                self.nodes[node as usize].excess -= pushed as i64;
                moved += pushed;
            }
            self.nodes[node as usize].excess > 0
        });
        moved
    }

    /// Sends up to `amount` into the demands at or beyond a node. Returns how much they took.
    fn push(&mut self, node: Node, amount: Cost) -> Cost {
        let sweep = self.sweep;
        let data = self.open(node);
        let absorbed = amount.min((-data.excess).max(0) as Cost);
        data.excess += absorbed as i64;
        data.visited = sweep;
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
            saving += self.open(node).excess;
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
            let mut arc =
                |_| (random(NODES), random(NODES), random(8), RegSet(random(4) & random(4)));
            let arcs: Vec<_> = (0..9).map(&mut arc).collect();
            let mut network = Network::default();
            network.reset(NODES as usize);
            for (node, &excess) in (0..).zip(&excess) {
                network.supply(node, excess.max(0) as Cost, RegSet::EMPTY);
                network.demand(node, (-excess).max(0) as Cost);
            }
            for &(from, to, room, busy) in &arcs {
                network.connect([(from, room.into()), (to, 0)], busy);
            }
            for reg in [Reg::new(0), Reg::new(1)] {
                let saving = |set: u32| {
                    let has = |node: u32| set >> node & 1 != 0;
                    let inside = (0..NODES).filter(|&it| has(it)).map(|it| excess[it as usize]);
                    let cut =
                        arcs.iter().filter(|it| has(it.0) && (!has(it.1) || it.3.contains(reg)));
                    inside.sum::<i64>() - cut.map(|it| i64::from(it.2)).sum::<i64>()
                };
                let best = (0..1 << NODES).map(saving).max().unwrap();
                let beats = |least: i64| (least < best).then_some(best as Cost);
                for least in [best / 2, best] {
                    assert_eq!(network.better_cut(reg, least as Cost), beats(least));
                }
                assert_eq!(network.cut(Some(reg)) as i64, best);
                let chosen = (0..NODES).filter(|&it| network.is_on_source_side(it));
                assert_eq!(saving(chosen.map(|it| 1 << it).sum()), best);
            }
        }
    }
}
