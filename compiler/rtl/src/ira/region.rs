//! Finds the part of a piece's live range that is best spent in the gaps of one register.
//!
//! The live range is a graph. Its nodes are *stops*: the accesses, and the borders of blocks, where those
//! that an edge joins are one node. Each node is either in the register or at home. An access at
//! home costs a load or a store. So does a change of place between two stops; and where the register
//! is busy between them, the value must go home and back. The cheapest choice is a minimum cut.

use gimlet_x86::{Reg, RegSet};
use smallvec::SmallVec;

use super::assign::{Allocator, SAVE_COST};
use super::min_cut::{Network, Node};
use super::piece::Piece;
use super::program::{
    BlockData, BlockIndex, Cost, EdgeId, MEMORY_PRICE, MOVE_PRICE, PieceId, Program,
};
use super::range::{self, POINTS_PER_STEP, Point, Range, Ranges, Step, after, before, step_of};

/// Up to this many stops, every distinct register is tried; past it, only the two that are
/// busy least often. Trying more gains about 1%.
const SMALL_GRAPH: usize = 24;

pub struct Region {
    pub ranges: Ranges,
    /// How much less it costs than leaving the whole piece at home.
    pub gain: Cost,
}

#[derive(Clone, Copy)]
struct Stop {
    node: Node,
    /// The points of one step.
    range: Range,
    busy: RegSet,
    /// What being in a register here saves, or if negative, costs.
    saving: i64,
    /// What is busy from the stop before to this one, both included, if the piece is live between them.
    gap: Option<RegSet>,
    frequency: Cost,
}

/// What is known of one border of a block while the graph of a piece is being built.
#[derive(Clone, Copy, Default)]
struct Border {
    /// The number of the last graph that had a node for the borders that this one stands for.
    node_graph: u32,
    node: Node,
    /// The number of the last graph whose piece lived at this very border.
    live_graph: u32,
    stop: u32,
}

/// Sums a cost for each of sixteen registers. A set is charged four registers at a time.
#[derive(Clone, Copy, Default)]
struct Tally([[Cost; 16]; 4]);

impl Tally {
    #[inline]
    fn add(&mut self, set: u32, cost: Cost) {
        for (group, by_subset) in self.0.iter_mut().enumerate() {
            by_subset[set as usize >> (4 * group) & 15] += cost;
        }
    }

    fn totals(&self) -> [Cost; 16] {
        let mut totals = [0; 16];
        for (totals, mut by_subset) in totals.chunks_mut(4).zip(self.0) {
            for (member, half) in [(3, 8), (2, 4), (1, 2), (0, 1)] {
                totals[member] = by_subset[half..2 * half].iter().sum();
                (0..half).for_each(|subset| by_subset[subset] += by_subset[subset + half]);
            }
        }
        totals
    }
}

/// The graph of one piece at a time.
pub struct RegionFinder {
    /// The entry, then the exit, of each block.
    borders: Vec<Border>,
    /// For each border, the one that stands for all that are joined to it.
    bundles: Vec<u32>,
    graph: u32,
    node_count: Node,
    stops: Vec<Stop>,
    entries: Vec<BlockIndex>,
    critical_edges: Vec<(Node, Node, EdgeId)>,
    load_price: Cost,
    store_price: Cost,
    network: Network,
}

fn entry_of(block: BlockIndex) -> usize {
    2 * block.index()
}

fn exit_of(block: BlockIndex) -> usize {
    2 * block.index() + 1
}

impl RegionFinder {
    pub fn new(program: &Program) -> Self {
        let mut bundles: Vec<u32> = (0..2 * program.blocks.len() as u32).collect();
        for edge in program.edges.iter().filter(|edge| !edge.is_critical) {
            if program.blocks[edge.from].only_jumps {
                bundles[exit_of(edge.from)] = entry_of(edge.to) as u32;
            } else {
                bundles[entry_of(edge.to)] = exit_of(edge.from) as u32;
            }
        }
        Self {
            borders: vec![Border::default(); bundles.len()],
            bundles,
            graph: 0,
            node_count: 0,
            stops: Vec::new(),
            entries: Vec::new(),
            critical_edges: Vec::new(),
            load_price: 0,
            store_price: 0,
            network: Network::default(),
        }
    }

    /// The best region for a piece that has no register, if any gains.
    pub fn find(&mut self, allocator: &Allocator, id: PieceId) -> Option<Region> {
        self.build(allocator, &allocator.pieces[id]);
        let mut best: Option<Region> = None;
        let mut has_network = false;
        for (reg, bound) in self.candidates(allocator.registers_for(id), allocator.paid) {
            let toll = if allocator.paid.contains(reg) { 0 } else { SAVE_COST };
            let to_beat = best.as_ref().map_or(0, |best| best.gain) + toll;
            if bound > to_beat {
                if !std::mem::replace(&mut has_network, true) {
                    self.fill_network(allocator.program);
                }
                if let Some(gain) = self.network.better_cut(reg, to_beat) {
                    best = Some(Region { ranges: self.chosen_ranges(reg), gain: gain - toll });
                }
            }
        }
        best.filter(|region| !region.ranges.is_empty())
    }

    fn build(&mut self, allocator: &Allocator, piece: &Piece) {
        let program = allocator.program;
        self.graph += 1;
        self.node_count = 0;
        self.stops.clear();
        self.entries.clear();
        self.set_prices(allocator, piece);
        let web = &allocator.webs[piece.web];
        let mut accesses = piece.accesses.iter().map(|&id| &program.accesses[id]).peekable();
        for (index, block, part) in piece.ranges.iter().flat_map(|&it| program.portions(it)) {
            let first = self.stops.len();
            // Most blocks it only passes through.
            if part == block.range() && accesses.peek().is_none_or(|next| next.point >= part.to) {
                self.pass_through(allocator, index, block);
                continue;
            }
            let stop_at = |finder: &mut Self, step: Step| {
                let range = Range::of_step(step).clip(part);
                if finder.stops[first..].last().is_none_or(|last| last.range != range) {
                    finder.add_stop(allocator, index, block, range, finder.stops.len() > first);
                }
                finder.stops.len() - 1
            };
            stop_at(self, step_of(part.from));
            while let Some(access) = accesses.next_if(|access| access.point < part.to) {
                let stop = stop_at(self, access.step());
                self.stops[stop].saving += match web.is_remat() && access.is_def {
                    true => -((access.frequency * self.load_price) as i64),
                    false => web.spill_cost(access) as i64,
                };
            }
            let last = stop_at(self, step_of(part.to - 1));
            let whole = block.range();
            if part.from != whole.from && part.from % POINTS_PER_STEP == 0 {
                let saving = self.arrival_saving(allocator, piece, part.from - 1);
                self.stops[first].saving += saving * block.frequency as i64;
            }
            if part.to != whole.to && part.to % POINTS_PER_STEP == 0 {
                let saving = self.departure_saving(allocator, piece, part.to);
                self.stops[last].saving += saving * block.frequency as i64;
            }
        }
        self.edge_entries(allocator, piece);
    }

    #[inline]
    fn pass_through(&mut self, allocator: &Allocator, index: BlockIndex, block: &BlockData) {
        self.entries.push(index);
        let (occupancy, frequency) = (&allocator.occupancy, block.frequency);
        let gap = occupancy.busy_in(block.range());
        for (border, step, gap) in
            [(entry_of(index), block.label, None), (exit_of(index), block.last, Some(gap))]
        {
            let (node, range, busy) =
                (self.border_node(border), Range::of_step(step), occupancy.busy_at(step));
            self.stops.push(Stop { node, range, busy, saving: 0, gap, frequency });
        }
    }

    /// A value that is seldom defined can be stored where it is defined, and then goes home free.
    fn set_prices(&mut self, allocator: &Allocator, piece: &Piece) {
        let web = &allocator.webs[piece.web];
        let (mut defs, mut all) = (0, 1);
        for access in piece.accesses.iter().map(|&id| &allocator.program.accesses[id]) {
            all += access.frequency;
            defs += if access.is_def && !web.is_remat() { access.frequency } else { 0 };
        }
        self.load_price = web.load_price();
        self.store_price = (3 * MEMORY_PRICE * defs / all).min(MEMORY_PRICE);
    }

    /// What a register saves where the value comes from another piece, which is at `point`.
    fn arrival_saving(&self, allocator: &Allocator, piece: &Piece, point: Point) -> i64 {
        match allocator.register_at(piece.web, point) {
            Some(_) => self.store_price as i64 - MOVE_PRICE as i64,
            None => -(self.load_price as i64),
        }
    }

    /// What a register saves where the value goes on to another piece, which is at `point`.
    fn departure_saving(&self, allocator: &Allocator, piece: &Piece, point: Point) -> i64 {
        match allocator.register_at(piece.web, point) {
            Some(_) => (self.load_price - MOVE_PRICE) as i64,
            None => -(self.store_price as i64),
        }
    }

    #[inline]
    fn add_stop(
        &mut self,
        allocator: &Allocator,
        index: BlockIndex,
        block: &BlockData,
        range: Range,
        follows: bool,
    ) {
        let node = if range.from == before(block.label) {
            self.entries.push(index);
            self.border_node(entry_of(index))
        } else if range.to == before(block.last + 1) {
            self.border_node(exit_of(index))
        } else {
            self.node_count += 1;
            self.node_count - 1
        };
        let busy_from = |from: Point| allocator.occupancy.busy_in(Range { from, to: range.to });
        let gap = self.stops.last().filter(|_| follows).map(|last| busy_from(last.range.from));
        let (busy, frequency) = (busy_from(range.from), block.frequency);
        self.stops.push(Stop { node, range, busy, saving: 0, gap, frequency });
    }

    /// The node for the stop that is about to be added at a border.
    #[inline]
    fn border_node(&mut self, border: usize) -> Node {
        self.borders[border].live_graph = self.graph;
        self.borders[border].stop = self.stops.len() as u32;
        let bundle = &mut self.borders[self.bundles[border] as usize];
        if bundle.node_graph != self.graph {
            (bundle.node_graph, bundle.node) = (self.graph, self.node_count);
            self.node_count += 1;
        }
        bundle.node
    }

    /// Adds the critical edges, and the edges from and to other pieces of the web.
    fn edge_entries(&mut self, allocator: &Allocator, piece: &Piece) {
        let program = allocator.program;
        let is_split = allocator.webs[piece.web].is_split;
        self.critical_edges.clear();
        for &index in &self.entries {
            let entry = self.borders[entry_of(index)].stop as usize;
            let is_defined_here = self.stops[entry].saving > 0;
            for &id in program.preds_of(index) {
                let edge = &program.edges[id];
                let exit = self.borders[exit_of(edge.from)];
                if exit.live_graph == self.graph {
                    if edge.is_critical {
                        let from = self.stops[exit.stop as usize].node;
                        self.critical_edges.push((from, self.stops[entry].node, id));
                    }
                } else if is_split && !is_defined_here {
                    let point = after(program.blocks[edge.from].last);
                    let saving = self.arrival_saving(allocator, piece, point);
                    self.stops[entry].saving += saving * edge.frequency as i64;
                }
            }
        }
        if !is_split {
            return;
        }
        for stop in &mut self.stops {
            let block = &program.blocks[program.block_at(stop.range.from)];
            for edge in block.edges().filter(|_| stop.range.to == block.range().to) {
                let edge = &program.edges[edge];
                let point = before(program.blocks[edge.to].label);
                if self.borders[entry_of(edge.to)].live_graph != self.graph
                    && allocator.register_at(piece.web, point).is_some()
                {
                    stop.saving += (edge.frequency * (self.load_price - MOVE_PRICE)) as i64;
                }
            }
        }
    }

    /// The registers worth solving for, each with a bound on its gain.
    fn candidates(&self, regs: RegSet, paid: RegSet) -> Vec<(Reg, Cost)> {
        let shift = if (regs & RegSet::SSE).is_empty() { 0 } else { 16 };
        let [mut blocked, mut lost, mut cramped] = [Tally::default(); 3];
        let charge = |tally: &mut Tally, busy: RegSet, cost| tally.add(busy.0 >> shift, cost);
        let mut savings = 0;
        for stop in &self.stops {
            if let Some(gap) = stop.gap {
                charge(&mut blocked, gap, stop.frequency);
            }
            if stop.saving > 0 {
                savings += stop.saving as Cost;
                charge(&mut lost, stop.busy, stop.saving as Cost);
                charge(&mut cramped, stop.gap.unwrap_or(stop.busy), stop.saving as Cost);
            }
        }
        let [blocked, lost, cramped] = [&blocked, &lost, &cramped].map(Tally::totals);
        let mut all: SmallVec<[Reg; 16]> = regs.iter().collect();
        let lane = |reg: &Reg| reg.index() % 16;
        let character = |reg: &Reg| (blocked[lane(reg)], cramped[lane(reg)], lost[lane(reg)]);
        all.sort_by_key(|reg| (character(reg), !paid.contains(*reg)));
        all.dedup_by_key(|reg| character(reg));
        if self.stops.len() > SMALL_GRAPH {
            all.truncate(2);
        }
        all.iter().map(|reg| (*reg, savings - lost[lane(reg)])).collect()
    }

    fn fill_network(&mut self, program: &Program) {
        let network = &mut self.network;
        network.reset(self.node_count as usize);
        let mut previous = 0;
        for stop in &self.stops {
            match stop.saving {
                ..0 => network.demand(stop.node, stop.saving.unsigned_abs()),
                0 => {}
                saving => network.supply(stop.node, saving as Cost, stop.busy),
            }
            if let Some(busy) = stop.gap {
                let [store, load] =
                    [self.store_price, self.load_price].map(|it| it * stop.frequency);
                network.connect([(previous, store), (stop.node, load)], busy);
            }
            previous = stop.node;
        }
        for &(from, to, edge) in &self.critical_edges {
            let edge = &program.edges[edge];
            let store = if self.store_price == 0 { 0 } else { edge.cost(self.store_price) };
            network.connect([(from, store), (to, edge.cost(self.load_price))], RegSet::EMPTY);
        }
    }

    fn chosen_ranges(&self, reg: Reg) -> Ranges {
        let mut ranges = Ranges::new();
        let mut previous_end = None;
        for stop in &self.stops {
            let is_in = self.network.is_on_source_side(stop.node) && !stop.busy.contains(reg);
            if is_in {
                let is_open = stop.gap.is_some_and(|busy| !busy.contains(reg));
                let from = previous_end.filter(|_| is_open).unwrap_or(stop.range.from);
                range::append(&mut ranges, Range { from, to: stop.range.to });
            }
            previous_end = is_in.then_some(stop.range.to);
        }
        ranges
    }
}
