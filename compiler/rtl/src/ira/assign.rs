//! Gives pieces registers, evicting lighter ones for heavier.

use std::cmp::Reverse;

use gimlet_base::{IndexVec, index_vec};
use gimlet_x86::{Reg, RegClass, RegSet};
use smallvec::SmallVec;

use super::occupancy::{Occupancy, union};
use super::piece::{Home, Piece, State, Web};
use super::program::{
    Access, AccessId, Cost, ENTRY_FREQUENCY, MEMORY_PRICE, Need, PieceId, Program, WebId,
};
use super::range::{self, POINTS_PER_STEP, Range, Step, before};
use super::remat::Remat;

/// What the first use of a callee-saved register costs: a push and a pop.
pub const SAVE_COST: Cost = ENTRY_FREQUENCY * (2 * MEMORY_PRICE - 2);

/// Added to each length, so that among short pieces frequency counts for more than length.
const LENGTH_BIAS: u32 = 12 * POINTS_PER_STEP;
/// The weight of a piece that spilling would not shorten.
const WEIGHT_OF_SHORTEST: f32 = f32::MAX;
/// How far from an access the wish for a register is made known.
const REACH_OF_WISH: u32 = 24 * POINTS_PER_STEP;

/// Short pieces take the registers that need no prefix. Long ones start with those that few
/// instructions insist on.
const LOCAL_ORDER: [RegSet; 5] = [
    RegSet::of(&[Reg::RAX]),
    RegSet::of(&[Reg::RDX]),
    RegSet::of(&[Reg::RCX, Reg::RSI, Reg::RDI]),
    RegSet::CALL_CLOBBERED,
    RegSet::CALLEE_SAVED,
];
const GLOBAL_ORDER: [RegSet; 5] = [
    RegSet::of(&[Reg::RSI, Reg::RDI]),
    RegSet::of(&[Reg::RDX]),
    RegSet::of(&[Reg::R8, Reg::R9, Reg::R10, Reg::R11]),
    RegSet::CALL_CLOBBERED,
    RegSet::CALLEE_SAVED,
];

pub struct Allocator<'a> {
    pub program: &'a Program,
    pub remats: &'a [Remat],
    pub webs: IndexVec<WebId, Web>,
    pub pieces: IndexVec<PieceId, Piece>,
    pub occupancy: Occupancy,
    /// The register of each access; `None` while its web is at home.
    pub places: IndexVec<AccessId, Option<Reg>>,
    /// The registers that may be handed out.
    pub usable: RegSet,
    /// Those that cost nothing more to use: the caller-saved ones, and those saved anyway.
    pub paid: RegSet,
    /// Pieces that found no register, to be split or sent home.
    pub deferred: Vec<PieceId>,
    /// Reloads that wait for a register.
    pub reloads: Vec<PieceId>,
    /// For each access, the register that a partner of it got.
    suggestions: IndexVec<AccessId, Option<Reg>>,
    /// At each point, the registers that some piece would like to have there.
    wishes: Vec<RegSet>,
    /// For each step, whether its one memory operand is taken.
    folded: Vec<bool>,
}

impl<'a> Allocator<'a> {
    pub fn new(
        program: &'a Program,
        remats: &'a [Remat],
        webs: IndexVec<WebId, Web>,
        pieces: IndexVec<PieceId, Piece>,
        usable: RegSet,
        paid: RegSet,
    ) -> Self {
        Self {
            program,
            remats,
            webs,
            pieces,
            occupancy: Occupancy::new(program),
            places: index_vec![None; program.accesses.len()],
            usable,
            paid,
            deferred: Vec::new(),
            reloads: Vec::new(),
            suggestions: index_vec![None; program.accesses.len()],
            wishes: vec![RegSet::EMPTY; program.point_count()],
            folded: vec![false; program.steps.len()],
        }
    }

    /// Places the pieces that cross blocks, longest first, then the others from first to last.
    pub fn assign_by_priority(&mut self) {
        let (mut global, mut local) = (Vec::new(), Vec::with_capacity(self.pieces.len()));
        for id in self.pieces.indices() {
            let piece = &self.pieces[id];
            if piece.state != State::Waiting {
                continue;
            }
            if self.program.is_local(&piece.ranges) {
                local.push((piece.ranges[0].from, id));
            } else {
                global.push((Reverse(range::length(&piece.ranges)), id));
            }
            for index in 0..piece.accesses.len() {
                let access = &self.program.accesses[self.pieces[id].accesses[index]];
                if let Some(fixed) = access.fixed {
                    self.wish(id, access, fixed);
                }
            }
            self.weigh(id);
        }
        global.sort_unstable();
        local.sort_unstable();
        for id in global.into_iter().map(|it| it.1).chain(local.into_iter().map(|it| it.1)) {
            self.place(id);
        }
    }

    /// Places the waiting reloads. Fails with a step that needs more registers than there are.
    pub fn assign_reloads(&mut self) -> Result<(), Step> {
        let mut reloads = std::mem::take(&mut self.reloads);
        reloads.sort_unstable_by_key(|&id| (self.pieces[id].ranges[0].from, id));
        for id in reloads {
            self.place(id);
            if self.pieces[id].state == State::Waiting {
                return Err(range::step_of(self.pieces[id].ranges[0].from));
            }
        }
        Ok(())
    }

    /// What it would cost for a piece to be at home throughout.
    pub fn spill_cost(&self, web: WebId, accesses: &[AccessId]) -> Cost {
        accesses.iter().map(|&id| self.webs[web].spill_cost(&self.program.accesses[id])).sum()
    }

    pub fn weigh(&mut self, id: PieceId) {
        let piece = &self.pieces[id];
        let length = range::length(&piece.ranges);
        let is_shortest = length <= POINTS_PER_STEP + 1 && piece.accesses.len() > 1;
        self.pieces[id].weight = if is_shortest {
            WEIGHT_OF_SHORTEST
        } else {
            self.spill_cost(piece.web, &piece.accesses) as f32 / (length + LENGTH_BIAS) as f32
        };
    }

    #[inline]
    pub fn registers_for(&self, id: PieceId) -> RegSet {
        match RegClass::of(self.webs[self.pieces[id].web].mode) {
            RegClass::General => self.usable & RegSet::GENERAL,
            _ => self.usable & RegSet::SSE,
        }
    }

    #[inline]
    pub fn free_for(&self, id: PieceId) -> RegSet {
        self.occupancy.free(&self.pieces[id].ranges, self.registers_for(id))
    }

    /// Finds a register for a piece, and then for those that it evicts; or defers them.
    fn place(&mut self, first: PieceId) {
        let mut pending: SmallVec<[PieceId; 8]> = SmallVec::from_slice(&[first]);
        while let Some(id) = pending.pop() {
            let free = self.free_for(id);
            if !free.is_empty() {
                if (free & self.paid).is_empty() && self.is_cheaper_to_split(id) {
                    self.deferred.push(id);
                } else {
                    self.assign(id, self.choose(id, free));
                }
            } else if let Some(reg) = self.cheapest_to_clear(id) {
                let victims = self.occupants(reg, &self.pieces[id].ranges);
                victims.iter().for_each(|&victim| self.unassign(victim));
                pending.extend(victims);
                self.assign(id, reg);
            } else {
                self.deferred.push(id);
            }
        }
    }

    /// Whether saving a piece around its calls beats saving one more register in the prologue.
    fn is_cheaper_to_split(&self, id: PieceId) -> bool {
        let piece = &self.pieces[id];
        if piece.is_reload {
            return false;
        }
        let calls = self.program.calls_across(&piece.ranges);
        let around_calls = calls * 2 * self.webs[piece.web].load_price();
        calls > 0 && around_calls.min(self.spill_cost(piece.web, &piece.accesses)) * 2 < SAVE_COST
    }

    /// The register whose heaviest occupant is lightest, if that is lighter than the piece.
    fn cheapest_to_clear(&mut self, id: PieceId) -> Option<Reg> {
        self.occupancy.track_owners(self.program, &self.pieces);
        let piece = &self.pieces[id];
        let (mut best, mut limit) = (None, piece.weight);
        for reg in self.occupancy.clearable(&piece.ranges, self.registers_for(id)).iter() {
            let mut heaviest = 0f32;
            let is_lighter = |other: PieceId| {
                heaviest = heaviest.max(self.pieces[other].weight);
                heaviest < limit
            };
            if self.occupancy.all_owners(reg, &piece.ranges, &self.pieces, is_lighter) {
                (best, limit) = (Some(reg), heaviest);
            }
        }
        best
    }

    pub fn occupants(&self, reg: Reg, ranges: &[Range]) -> SmallVec<[PieceId; 8]> {
        let mut found = SmallVec::<[PieceId; 8]>::new();
        self.occupancy.all_owners(reg, ranges, &self.pieces, |other| {
            found.push(other);
            true
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The free register that saves the most moves, or else the one that others will miss least.
    pub fn choose(&self, id: PieceId, free: RegSet) -> Reg {
        let piece = &self.pieces[id];
        let prefer = |from: RegSet, those: RegSet| {
            if (from & those).is_empty() { from } else { from & those }
        };
        let mut candidates = prefer(free, self.paid);
        let mut savings = [0 as Cost; 16];
        let mut best: Option<Reg> = None;
        for &access in &piece.accesses {
            let Access { fixed, partner, frequency, .. } = self.program.accesses[access];
            let hints = [fixed, partner.and_then(|it| self.places[it]), self.suggestions[access]];
            let hint = hints.into_iter().flatten().find(|&reg| candidates.contains(reg));
            if let Some(reg) = hint {
                savings[reg.index() % 16] += frequency;
                if best.is_none_or(|best| savings[reg.index() % 16] > savings[best.index() % 16]) {
                    best = Some(reg);
                }
            }
        }
        let recent = self.webs[piece.web].recent.filter(|&reg| candidates.contains(reg));
        if let Some(reg) = best.or(recent) {
            return reg;
        }
        if candidates.len() > 1 {
            let wished = piece.ranges.iter().map(|range| union(&self.wishes[range.indices()]));
            candidates = prefer(candidates, wished.fold(candidates, |left, set| left - set));
        }
        let order = if self.program.is_local(&piece.ranges) { &LOCAL_ORDER } else { &GLOBAL_ORDER };
        order.iter().find_map(|&set| (set & candidates).first()).expect("a register is free")
    }

    /// Asks other pieces to leave `reg` to this one near an access.
    fn wish(&mut self, id: PieceId, access: &Access, reg: Reg) {
        let ranges = &self.pieces[id].ranges;
        let around = ranges.get(ranges.partition_point(|range| range.to <= access.point));
        let from = access.point.saturating_sub(REACH_OF_WISH);
        let near = around.map(|range| range.clip(Range { from, to: access.point + REACH_OF_WISH }));
        if let Some(near) = near.filter(|near| !near.is_empty()) {
            self.wishes[near.indices()].iter_mut().for_each(|set| set.insert(reg));
        }
    }

    pub fn assign(&mut self, id: PieceId, reg: Reg) {
        let piece = &mut self.pieces[id];
        piece.state = State::InRegister(reg);
        self.webs[piece.web].recent = Some(reg);
        self.paid.insert(reg);
        self.occupancy.take(reg, &piece.ranges, id);
        piece.accesses.iter().for_each(|&access| self.places[access] = Some(reg));
        for index in 0..piece.accesses.len() {
            let access = &self.program.accesses[self.pieces[id].accesses[index]];
            let Some(partner) = access.partner.filter(|&it| self.places[it].is_none()) else {
                continue;
            };
            self.suggestions[partner] = Some(reg);
            let partner = &self.program.accesses[partner];
            if !partner.is_def {
                self.wish(self.webs[partner.pseudo].leader, partner, reg);
            }
        }
    }

    pub fn unassign(&mut self, id: PieceId) {
        let piece = &mut self.pieces[id];
        if let Some(reg) = piece.reg() {
            self.occupancy.release(reg, &piece.ranges);
            piece.accesses.iter().for_each(|&access| self.places[access] = None);
        }
        piece.state = State::Waiting;
    }

    /// Leaves a piece in memory. The accesses that cannot do with that get reloads.
    pub fn send_home(&mut self, id: PieceId) {
        let program = self.program;
        self.pieces[id].state = State::AtHome;
        let web = self.pieces[id].web;
        let accesses = std::mem::take(&mut self.pieces[id].accesses);
        let same_step =
            |&a: &AccessId, &b: &AccessId| program.accesses[a].step() == program.accesses[b].step();
        for group in accesses.chunk_by(same_step) {
            self.fold_or_reload(web, group);
        }
    }

    /// Settles the accesses of one insn to a web that is at home.
    fn fold_or_reload(&mut self, web: WebId, group: &[AccessId]) {
        let accesses = &self.program.accesses;
        let Web { mode, home, .. } = self.webs[web];
        let step = accesses[group[0]].step();
        let remat =
            if let Home::Remat(index) = home { Some(self.remats[index as usize]) } else { None };
        let folds = |access: &Access| match remat {
            Some(remat) => remat.folds(access.size.into()),
            None => !access.is_def || u32::from(access.size) == mode.size(),
        };
        if let &[source, result] = group
            && accesses[result].need == Need::Updatable
            && accesses[source].partner == Some(result)
            && folds(&accesses[result])
            && !std::mem::replace(&mut self.folded[step as usize], true)
        {
            return;
        }
        for is_def in [false, true] {
            let is_demanding = |&id: &AccessId| {
                accesses[id].is_def == is_def
                    && !matches!(accesses[id].need, Need::Anywhere | Need::Nothing)
            };
            let demanding: SmallVec<[AccessId; 4]> =
                group.iter().copied().filter(is_demanding).collect();
            let is_settled = match demanding[..] {
                [] => true,
                _ if is_def && remat.is_some() => true,
                [only] => {
                    let only = &accesses[only];
                    only.need == Need::Foldable
                        && folds(only)
                        && !std::mem::replace(&mut self.folded[step as usize], true)
                }
                _ => false,
            };
            if is_settled {
                continue;
            }
            let points = || demanding.iter().map(|&id| accesses[id].point);
            let range = match is_def {
                true => Range { from: points().min().unwrap_or_default(), to: before(step + 1) },
                false => Range { from: before(step), to: points().max().unwrap_or_default() + 1 },
            };
            let reload = self.pieces.push(Piece {
                ranges: SmallVec::from_slice(&[range]),
                accesses: demanding,
                state: State::Waiting,
                weight: f32::INFINITY,
                is_reload: true,
                ..Piece::new(web)
            });
            self.reloads.push(reload);
        }
    }
}
