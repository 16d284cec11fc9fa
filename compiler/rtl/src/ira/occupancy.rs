//! Which registers are taken at each point, and by what.

use gimlet_base::IndexVec;
use gimlet_x86::{Reg, RegSet};

use super::piece::Piece;
use super::program::{PieceId, Program};
use super::range::{POINTS_PER_STEP, Point, Range, Step, before};

/// A scan looks this many points ahead between tests of whether anything is left free.
const STRIDE: usize = 128;

pub struct Occupancy {
    busy: Vec<RegSet>,
    /// Those of the busy registers that the insns themselves have. Made with `owners`.
    reserved: Vec<RegSet>,
    /// For each register, the piece in it at each point. Most functions never evict, so these
    /// tables are made on first need.
    owners: Vec<Vec<Option<PieceId>>>,
}

impl Occupancy {
    pub fn new(program: &Program) -> Self {
        Self { busy: reserved(program), reserved: Vec::new(), owners: Vec::new() }
    }

    #[inline]
    pub fn busy_in(&self, range: Range) -> RegSet {
        union(&self.busy[range.indices()])
    }

    #[inline]
    pub fn busy_at(&self, step: Step) -> RegSet {
        union(&self.busy[before(step) as usize..][..POINTS_PER_STEP as usize])
    }

    /// Those of `wanted` that are free throughout the ranges.
    #[inline]
    pub fn free(&self, ranges: &[Range], wanted: RegSet) -> RegSet {
        absent(&self.busy, ranges, wanted)
    }

    /// Those of `wanted` that only pieces take during the ranges.
    pub fn clearable(&self, ranges: &[Range], wanted: RegSet) -> RegSet {
        absent(&self.reserved, ranges, wanted)
    }

    #[inline]
    pub fn take(&mut self, reg: Reg, ranges: &[Range], piece: PieceId) {
        for range in ranges {
            self.busy[range.indices()].iter_mut().for_each(|set| set.insert(reg));
        }
        if !self.owners.is_empty() {
            self.set_owner(reg, ranges, Some(piece));
        }
    }

    pub fn release(&mut self, reg: Reg, ranges: &[Range]) {
        for range in ranges {
            self.busy[range.indices()].iter_mut().for_each(|set| set.remove(reg));
        }
        self.set_owner(reg, ranges, None);
    }

    fn set_owner(&mut self, reg: Reg, ranges: &[Range], owner: Option<PieceId>) {
        let owners = &mut self.owners[reg.index()];
        owners.resize(self.busy.len(), None);
        ranges.iter().for_each(|range| owners[range.indices()].fill(owner));
    }

    /// Must come before any question about owners.
    pub fn track_owners(&mut self, program: &Program, pieces: &IndexVec<PieceId, Piece>) {
        if self.owners.is_empty() {
            self.reserved = reserved(program);
            self.owners.resize(u32::BITS as usize, Vec::new());
            for (id, piece) in pieces.iter_enumerated() {
                if let Some(reg) = piece.reg() {
                    self.set_owner(reg, &piece.ranges, Some(id));
                }
            }
        }
    }

    /// `None` if the register is free, or taken by the insn itself.
    #[inline]
    pub fn owner(&self, reg: Reg, point: Point) -> Option<PieceId> {
        self.owners[reg.index()].get(point as usize).copied().flatten()
    }

    /// Shows `accept` the pieces in a register during the ranges, some more than once. Returns
    /// false as soon as it refuses one.
    pub fn all_owners(
        &self,
        reg: Reg,
        ranges: &[Range],
        pieces: &IndexVec<PieceId, Piece>,
        mut accept: impl FnMut(PieceId) -> bool,
    ) -> bool {
        let (owners, mut previous) = (&self.owners[reg.index()], None);
        let first_in = |range: Range| {
            let mut points = (range.from..).zip(owners.get(range.indices())?);
            points.find_map(|(point, owner)| Some((point, (*owner)?)))
        };
        for &(mut range) in ranges {
            while let Some((point, owner)) = first_in(range) {
                if previous.replace(owner) != Some(owner) && !accept(owner) {
                    return false;
                }
                let held = &pieces[owner].ranges;
                range.from = held[held.partition_point(|it| it.to <= point)].to;
            }
        }
        true
    }

    pub fn into_busy(self) -> Vec<RegSet> {
        self.busy
    }
}

fn reserved(program: &Program) -> Vec<RegSet> {
    let mut sets = vec![RegSet::EMPTY; program.point_count()];
    for &(range, regs) in &program.reserved {
        sets[range.indices()].iter_mut().for_each(|set| *set |= regs);
    }
    sets
}

/// Those of `wanted` that are in none of the sets of the ranges.
#[inline]
fn absent(sets: &[RegSet], ranges: &[Range], mut wanted: RegSet) -> RegSet {
    for chunk in ranges.iter().flat_map(|range| sets[range.indices()].chunks(STRIDE)) {
        wanted = wanted - union(chunk);
        if wanted.is_empty() {
            break;
        }
    }
    wanted
}

#[inline]
pub fn union(sets: &[RegSet]) -> RegSet {
    sets.iter().fold(RegSet::EMPTY, |all, &set| all | set)
}
