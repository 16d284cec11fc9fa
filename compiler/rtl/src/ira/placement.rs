//! The allocator's decisions, pseudo by pseudo, for dumps and for the checker.

use gimlet_base::IndexVec;
use gimlet_x86::{Mem, Operand, Reg};

use super::piece::{Home, Piece};
use super::program::PieceId;
use super::range::{self, Point, Range, Step, after, step_of};
use super::{GlobalAllocation, liveness, segments_of};

/// When a pseudo is live, and where.
#[derive(Clone, Debug)]
pub struct Placement {
    pub pseudo: Reg,
    pub stays: Vec<Stay>,
}

/// A part of a pseudo's live range, during which it stays in one place.
#[derive(Clone, Debug)]
pub struct Stay {
    /// Counting the insns of the `ira` dump from 0, insn `n` reads at point `2n` and writes at
    /// point `2n + 1`.
    pub points: std::ops::Range<u32>,
    /// A register or a spill slot. `None` while it is nowhere, to be made again when needed.
    pub place: Option<Operand>,
}

/// The ranges of each pseudo, which coalescing has long since merged.
pub struct LiveRanges(IndexVec<PieceId, Piece>);

impl LiveRanges {
    pub fn includes(&self, pseudo: Reg, point: Point) -> bool {
        let piece = pseudo.pseudo_index().map(|index| &self.0[PieceId::new(index)]);
        piece.is_some_and(|piece| range::covers(&piece.ranges, point))
    }
}

impl GlobalAllocation {
    pub(super) fn placements(&self) -> Vec<Placement> {
        let LiveRanges(pieces) = self.live_ranges();
        pieces.iter().filter(|it| !it.ranges.is_empty()).map(|it| self.placement(it)).collect()
    }

    pub(crate) fn live_ranges(&self) -> LiveRanges {
        LiveRanges(liveness::pieces(&self.program, self.webs.len()))
    }

    fn placement(&self, piece: &Piece) -> Placement {
        let web = self.webs[piece.web].leader;
        let segments = segments_of(&self.transfers.segments, web);
        let home = match self.webs[web].home {
            Home::Slot(offset) => Some(Operand::Mem(Mem::at(Reg::FRAME, offset))),
            _ => None,
        };
        let mut stays: Vec<Stay> = Vec::new();
        for range in &piece.ranges {
            let bounds = segments.iter().flat_map(|it| [it.range.from, it.range.to]);
            let inner = bounds.filter(|&it| range.from < it && it < range.to);
            let mut cuts: Vec<Point> = inner.chain([range.from, range.to]).collect();
            cuts.sort_unstable();
            cuts.dedup();
            for pair in cuts.windows(2) {
                let points = self.dump_range(Range { from: pair[0], to: pair[1] });
                let place = self.register_at(web, pair[0]).map(Operand::Reg).or(home);
                match stays.last_mut() {
                    Some(last) if last.place == place && last.points.end >= points.start => {
                        last.points.end = points.end
                    }
                    _ if points.is_empty() => {}
                    _ => stays.push(Stay { points, place }),
                }
            }
        }
        Placement { pseudo: Reg::pseudo(piece.web.index()), stays }
    }

    fn dump_range(&self, range: Range) -> std::ops::Range<u32> {
        let data = |step: Step| self.program.steps[step as usize];
        let (first, last) = (step_of(range.from), step_of(range.to - 1));
        let is_result = range.from > range::before(first);
        let outlives = range.to > after(last);
        let end = if data(last).insn.is_some() { 1 + u32::from(outlives) } else { 0 };
        2 * data(first).position + u32::from(is_result)..2 * data(last).position + end
    }
}
