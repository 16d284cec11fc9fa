//! Splits the pieces that found no register.
//!
//! The most valuable piece goes first. It takes the best [region](super::region) of the gaps that are
//! left, and what remains of it tries again. If that would leave it in memory inside a loop, it may
//! instead take a register there from pieces that make less use of it. What is left at last goes
//! home. The reloads for that evict some pieces, which another round splits.

use std::collections::BinaryHeap;

use gimlet_base::FxHashMap;
use gimlet_base::graph::{LoopId, Loops};
use gimlet_x86::Reg;
use smallvec::SmallVec;

use super::assign::Allocator;
use super::piece::{Piece, State};
use super::program::{AccessId, Cost, MEMORY_PRICE, PieceId, WebId};
use super::range::{self, Point, Range, Ranges, Step};
use super::region::RegionFinder;
use crate::{BlockId, Cfg, Function};

/// A piece this many splits away from its web is split no more.
const LAST_GENERATION: u8 = 16;
/// What a split leaves over has less and less to gain, so it ages faster than the chosen part.
const AGE_OF_REMAINDER: u8 = 4;
/// In how many of its loops a piece looks for room.
const LOOPS_PER_PIECE: usize = 6;
/// A piece with this many points for each access is sparse: it is slow to split, and gains little.
const SPARSE: usize = 600;
/// The sparse pieces that are split may add up to this many times the function's length.
const SPARSE_LENGTHS: usize = 48;
/// A piece in more blocks than this gets one region at most, and none if it is negligible.
const FEW_BLOCKS: Cost = 16;
/// A piece is negligible if the accesses in as many average blocks outweigh it by this factor.
const NEGLIGIBLE: Cost = 64;

pub fn split_deferred(allocator: &mut Allocator, function: &Function) -> Result<(), Step> {
    if allocator.deferred.is_empty() {
        return Ok(());
    }
    allocator.occupancy.track_owners(allocator.program, &allocator.pieces);
    let weight: Cost = allocator.program.accesses.iter().map(|it| it.frequency).sum();
    let mut splitter = Splitter {
        finder: RegionFinder::new(allocator.program),
        loops: Cfg::new(function).loops(),
        sparse_budget: SPARSE_LENGTHS * allocator.program.point_count(),
        block_weight: weight / allocator.program.blocks.len() as Cost,
        allocator,
        extents: FxHashMap::default(),
        queue: BinaryHeap::new(),
        robbed: Vec::new(),
    };
    while !splitter.allocator.deferred.is_empty() {
        splitter.round()?;
    }
    Ok(())
}

impl Allocator<'_> {
    /// The register that a web has at a point.
    pub fn register_at(&self, web: WebId, point: Point) -> Option<Reg> {
        let busy = self.occupancy.busy_in(Range { from: point, to: point + 1 });
        let holds = |&reg: &Reg| {
            self.occupancy.owner(reg, point).is_some_and(|owner| self.pieces[owner].web == web)
        };
        busy.iter().find(holds)
    }

    /// Moves some of a piece's points, and the accesses there, to a new piece that waits.
    fn detach(&mut self, id: PieceId, ranges: Ranges) -> PieceId {
        let piece = &mut self.pieces[id];
        let mut accesses = SmallVec::new();
        piece.accesses.retain(|&mut access| {
            let moves = range::covers(&ranges, self.program.accesses[access].point);
            if moves {
                accesses.push(access);
                self.places[access] = None;
            }
            !moves
        });
        if let Some(reg) = piece.reg() {
            self.occupancy.release(reg, &ranges);
        }
        piece.ranges = range::subtract(&piece.ranges, &ranges);
        if piece.ranges.is_empty() {
            piece.state = State::Unused;
        }
        let (web, generation) = (piece.web, piece.generation.saturating_add(1));
        self.webs[web].is_split = true;
        let state = State::Waiting;
        let part =
            self.pieces.push(Piece { ranges, accesses, state, generation, ..Piece::new(web) });
        self.weigh(id);
        self.weigh(part);
        part
    }
}

struct Splitter<'a, 'p> {
    allocator: &'a mut Allocator<'p>,
    finder: RegionFinder,
    loops: Loops<BlockId>,
    /// The points of the loops that have been asked about.
    extents: FxHashMap<LoopId, Ranges>,
    queue: BinaryHeap<(Cost, PieceId)>,
    /// Pieces that lost their register in some loop, and may do better to give up more.
    robbed: Vec<PieceId>,
    /// How often the average block accesses a pseudo.
    block_weight: Cost,
    /// In points.
    sparse_budget: usize,
}

impl Splitter<'_, '_> {
    fn round(&mut self) -> Result<(), Step> {
        for id in std::mem::take(&mut self.allocator.deferred) {
            self.enqueue(id);
        }
        while let Some((cost, id)) = self.queue.pop() {
            self.split(id, cost);
        }
        self.allocator.assign_reloads()?;
        for id in self.robbed.drain(..) {
            let piece = &self.allocator.pieces[id];
            if piece.reg().is_some() && piece.generation < LAST_GENERATION {
                self.allocator.unassign(id);
                self.allocator.deferred.push(id);
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, id: PieceId) {
        let piece = &self.allocator.pieces[id];
        if piece.state == State::Waiting {
            self.queue.push((self.allocator.spill_cost(piece.web, &piece.accesses), id));
        }
    }

    fn split(&mut self, id: PieceId, cost: Cost) {
        let piece = &self.allocator.pieces[id];
        // What two splits have passed over almost never gains from a third.
        let is_hopeless = piece.remainder_of >= 2
            || (piece.accesses.is_empty() && piece.generation >= AGE_OF_REMAINDER);
        if is_hopeless || piece.generation >= LAST_GENERATION {
            return self.allocator.send_home(id);
        }
        let length = range::length(&piece.ranges) as usize;
        if length > SPARSE * piece.accesses.len().max(1) {
            match self.sparse_budget.checked_sub(length) {
                Some(rest) => self.sparse_budget = rest,
                None => return self.allocator.send_home(id),
            }
        }
        let region = self
            .is_worth_a_search(id, cost)
            .then(|| self.finder.find(self.allocator, id))
            .flatten();
        let loss = cost.saturating_sub(region.as_ref().map_or(0, |region| region.gain));
        if self.make_room_in_loops(id, loss) {
            self.allocator.pieces[id].generation += 1;
        } else if let Some(region) = region {
            self.settle(id, region.ranges);
            self.allocator.pieces[id].generation += AGE_OF_REMAINDER;
            self.allocator.pieces[id].remainder_of += 1;
        } else {
            return self.allocator.send_home(id);
        }
        self.enqueue(id);
    }

    /// A search takes time for each block that the piece lives in, and can save no more than `cost`.
    fn is_worth_a_search(&self, id: PieceId, cost: Cost) -> bool {
        let (program, piece) = (self.allocator.program, &self.allocator.pieces[id]);
        let spanned = |it: &Range| {
            program.block_at(it.to - 1).index() - program.block_at(it.from).index() + 1
        };
        let blocks = piece.ranges.iter().map(spanned).sum::<usize>() as Cost;
        blocks <= FEW_BLOCKS
            || piece.remainder_of == 0 && cost * NEGLIGIBLE >= self.block_weight * blocks
    }

    /// Gives a part of a piece one of the registers that are free there.
    fn settle(&mut self, id: PieceId, ranges: Ranges) {
        let allocator = &mut *self.allocator;
        let part = allocator.detach(id, ranges);
        allocator.assign(part, allocator.choose(part, allocator.free_for(part)));
    }

    /// Takes a register throughout each loop where its holders lose less than the piece would,
    /// which is at most `loss`. Returns whether there was such a loop.
    fn make_room_in_loops(&mut self, id: PieceId, mut loss: Cost) -> bool {
        let mut found = false;
        for (cost, in_loop) in self.busiest_loops(id) {
            let toll = self.entry_frequency(in_loop) * MEMORY_PRICE;
            let budget = cost.min(loss).saturating_sub(toll);
            if budget <= toll {
                continue;
            }
            let ranges = self.inside(id, in_loop);
            let Some(reg) = self.cheapest_to_rob(id, &ranges, in_loop, toll, budget) else {
                continue;
            };
            for victim in self.allocator.occupants(reg, &ranges) {
                let stolen = self.inside(victim, in_loop);
                let part = self.allocator.detach(victim, stolen);
                self.enqueue(part);
                self.robbed.push(victim);
            }
            self.settle(id, ranges);
            loss = loss.saturating_sub(cost);
            found = true;
        }
        found
    }

    /// The loops with accesses of the piece in their own blocks, and what those cost at home.
    fn busiest_loops(&self, id: PieceId) -> Vec<(Cost, LoopId)> {
        let piece = &self.allocator.pieces[id];
        let mut costs: Vec<(Cost, LoopId)> = Vec::new();
        for access in &piece.accesses {
            let Some(in_loop) = self.loops.innermost(self.block_of(*access)) else { continue };
            let cost = self.allocator.spill_cost(piece.web, std::slice::from_ref(access));
            match costs.iter_mut().rev().take(LOOPS_PER_PIECE).find(|it| it.1 == in_loop) {
                Some(entry) => entry.0 += cost,
                None => costs.push((cost, in_loop)),
            }
        }
        costs.sort_unstable_by(|a, b| b.cmp(a));
        costs.truncate(LOOPS_PER_PIECE);
        costs
    }

    fn block_of(&self, access: AccessId) -> BlockId {
        let program = self.allocator.program;
        program.blocks[program.block_at(program.accesses[access].point)].id
    }

    fn entry_frequency(&self, in_loop: LoopId) -> Cost {
        let program = self.allocator.program;
        let edges = program.preds_of(program.block_indices[self.loops[in_loop].header]);
        let edges = edges.iter().map(|&edge| &program.edges[edge]);
        let entering = edges.filter(|it| !self.loops.contains(in_loop, program.blocks[it.from].id));
        entering.map(|edge| edge.frequency).sum()
    }

    /// The part of a piece that lies in a loop.
    fn inside(&mut self, id: PieceId, in_loop: LoopId) -> Ranges {
        let (program, blocks) = (self.allocator.program, &self.loops[in_loop].blocks);
        let extent = self.extents.entry(in_loop).or_insert_with(|| {
            let mut indices: Vec<_> = blocks.iter().map(|&it| program.block_indices[it]).collect();
            indices.sort_unstable();
            let mut extent = Ranges::new();
            indices.iter().for_each(|&it| range::append(&mut extent, program.blocks[it].range()));
            extent
        });
        range::intersect(&self.allocator.pieces[id].ranges, extent)
    }

    /// The register whose holders would lose least in a loop, if that is within the budget. One
    /// that lives beyond the loop also pays `toll` at its border.
    fn cheapest_to_rob(
        &self,
        id: PieceId,
        ranges: &[Range],
        in_loop: LoopId,
        toll: Cost,
        mut budget: Cost,
    ) -> Option<Reg> {
        let allocator = &*self.allocator;
        let mut best = None;
        let regs = allocator.occupancy.clearable(ranges, allocator.registers_for(id));
        for reg in regs.iter().filter(|_| !ranges.is_empty()) {
            let (mut total, mut counted) = (0, SmallVec::<[PieceId; 8]>::new());
            let is_affordable = |victim: PieceId| {
                let piece = &allocator.pieces[victim];
                if !counted.iter().rev().take(8).any(|&it| it == victim) {
                    counted.push(victim);
                    let within = |it: &&AccessId| self.loops.contains(in_loop, self.block_of(**it));
                    let accesses = piece.accesses.iter().filter(within).map(std::slice::from_ref);
                    total +=
                        toll + accesses.map(|it| allocator.spill_cost(piece.web, it)).sum::<Cost>();
                }
                total < budget && !piece.is_reload && piece.generation < LAST_GENERATION / 2
            };
            if allocator.occupancy.all_owners(reg, ranges, &allocator.pieces, is_affordable) {
                (best, budget) = (Some(reg), total);
            }
        }
        best
    }
}
