//! Which registers are taken at each point, and by what.

use gimlet_base::IndexVec;
use gimlet_x86::{Reg, RegSet};

use super::piece::Piece;
use super::program::{PieceId, Program};
use super::range::{Point, Range};

/// A scan looks this many points ahead between tests of whether anything is left free.
const STRIDE: usize = 128;

pub struct Occupancy {
    busy: Vec<RegSet>,
    /// For each register, the piece in it at each point. Most functions never evict, so these
    /// tables are made on first need.
    owners: Vec<Vec<Option<PieceId>>>,
}

impl Occupancy {
    pub fn new(program: &Program) -> Self {
        let mut busy = vec![RegSet::EMPTY; program.point_count()];
        for &(range, regs) in &program.reserved {
            busy[range.indices()].iter_mut().for_each(|set| *set |= regs);
        }
        Self { busy, owners: Vec::new() }
    }

    #[inline]
    pub fn busy_in(&self, range: Range) -> RegSet {
        union(&self.busy[range.indices()])
    }

    /// Those of `wanted` that are free throughout the ranges.
    #[inline]
    pub fn free(&self, ranges: &[Range], mut wanted: RegSet) -> RegSet {
        for chunk in ranges.iter().flat_map(|range| self.busy[range.indices()].chunks(STRIDE)) {
            wanted = wanted - union(chunk);
            if wanted.is_empty() {
                break;
            }
        }
        wanted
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
    pub fn track_owners(&mut self, pieces: &IndexVec<PieceId, Piece>) {
        if self.owners.is_empty() {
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
    /// false as soon as it refuses one, or an insn has the register for itself.
    pub fn all_owners(
        &self,
        reg: Reg,
        ranges: &[Range],
        mut accept: impl FnMut(PieceId) -> bool,
    ) -> bool {
        let mut previous = None;
        ranges.iter().flat_map(|range| range.from..range.to).all(|point| {
            if !self.busy[point as usize].contains(reg) {
                return true;
            }
            let Some(owner) = self.owner(reg, point) else { return false };
            previous.replace(owner) == Some(owner) || accept(owner)
        })
    }

    pub fn into_busy(self) -> Vec<RegSet> {
        self.busy
    }
}

#[inline]
pub fn union(sets: &[RegSet]) -> RegSet {
    sets.iter().fold(RegSet::EMPTY, |all, &set| all | set)
}
