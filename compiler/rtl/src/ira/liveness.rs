//! Live ranges.
//!
//! Pseudos are followed up the graph from their uses to their definitions, sixty-four at a time.
//! So the work is in proportion to the blocks that they live in, not to all blocks.

use std::collections::BinaryHeap;

use gimlet_base::{IndexVec, index_vec};

use super::piece::{Piece, State};
use super::program::{AccessId, BlockIndex, PieceId, Program};
use super::range::{self, Point, Range, Ranges, before};

/// One piece for each pseudo, with its accesses and ranges.
pub fn pieces(program: &Program, count: usize) -> IndexVec<PieceId, Piece> {
    let mut pieces: IndexVec<PieceId, Piece> = IndexVec::with_capacity(count + count / 4);
    pieces.extend((0..count).map(|index| Piece::new(PieceId::new(index))));
    for (id, access) in program.accesses.iter_enumerated() {
        pieces[access.pseudo].accesses.push(id);
    }
    let mut global = Vec::new();
    for piece in &mut pieces {
        let (Some(&first), Some(&last)) = (piece.accesses.first(), piece.accesses.last()) else {
            continue;
        };
        piece.state = State::Waiting;
        let (first, last) = (&program.accesses[first], &program.accesses[last]);
        if first.is_def && program.block_at(first.point) == program.block_at(last.point) {
            extend_within_block(program, &piece.accesses, None, &mut piece.ranges);
        } else if piece.accesses.iter().any(|&id| program.accesses[id].is_def) {
            global.push((piece.accesses[0], piece));
        } else {
            // Its value is undefined, so each use may find it anywhere.
            for id in &piece.accesses {
                extend_within_block(program, std::slice::from_ref(id), None, &mut piece.ranges);
            }
        }
    }
    // Those that begin together tend to live in the same blocks.
    global.sort_unstable_by_key(|it| it.0);
    let mut global: Vec<&mut Piece> = global.into_iter().map(|it| it.1).collect();
    let mut walk = Walk {
        program,
        marks: index_vec![Marks::default(); program.blocks.len()],
        touched: Vec::new(),
        pending: BinaryHeap::new(),
    };
    for group in global.chunks_mut(Group::BITS as usize) {
        walk.follow(group);
        walk.collect(group);
    }
    pieces
}

/// Appends the ranges that some accesses in one block need. A value that is live on entry comes
/// as `open`.
fn extend_within_block(
    program: &Program,
    accesses: &[AccessId],
    mut open: Option<Range>,
    ranges: &mut Ranges,
) {
    for &id in accesses {
        let access = &program.accesses[id];
        match &mut open {
            Some(range) if !access.is_def => range.to = range.to.max(access.point + 1),
            _ => {
                // Even a result that nothing reads keeps its place from the insn's other results.
                let begun = match access.is_def {
                    true => Range { from: access.point, to: before(access.step() + 1) },
                    false => Range { from: before(access.step()), to: access.point + 1 },
                };
                if let Some(ended) = open.replace(begun) {
                    range::append(ranges, ended);
                }
            }
        }
    }
    if let Some(ended) = open {
        range::append(ranges, ended);
    }
}

/// A bit for each of the pseudos that are followed together.
type Group = u64;

fn members(mut group: Group) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (group != 0).then(|| group.trailing_zeros() as usize)?;
        group &= group - 1;
        Some(lowest)
    })
}

/// What the pseudos of a group have to do with one block.
#[derive(Clone, Copy, Default)]
struct Marks {
    accessed: Group,
    defined: Group,
    live_in: Group,
    live_out: Group,
    is_pending: bool,
}

struct Walk<'a> {
    program: &'a Program,
    marks: IndexVec<BlockIndex, Marks>,
    /// The blocks that have marks.
    touched: Vec<BlockIndex>,
    /// The last block comes first, so that few are seen twice.
    pending: BinaryHeap<BlockIndex>,
}

impl Walk<'_> {
    fn follow(&mut self, group: &[&mut Piece]) {
        let program = self.program;
        for (member, piece) in group.iter().enumerate() {
            for access in piece.accesses.iter().map(|&id| &program.accesses[id]) {
                let block = program.block_at(access.point);
                self.touch(block).accessed |= 1 << member;
                match access.is_def {
                    true => self.marks[block].defined |= 1 << member,
                    false => self.need(block, 1 << member),
                }
            }
        }
        while let Some(block) = self.pending.pop() {
            self.marks[block].is_pending = false;
            let live = self.marks[block].live_in;
            for pred in program.preds_of(block).iter().map(|&edge| program.edges[edge].from) {
                self.touch(pred).live_out |= live;
                self.need(pred, live);
            }
        }
    }

    /// The marks of a block that is about to get some.
    #[inline]
    fn touch(&mut self, block: BlockIndex) -> &mut Marks {
        let marks = &mut self.marks[block];
        if marks.accessed | marks.live_out == 0 {
            self.touched.push(block);
        }
        marks
    }

    /// These are live on entry to a block, but for those that it has defined.
    #[inline]
    fn need(&mut self, block: BlockIndex, live: Group) {
        let marks = &mut self.marks[block];
        let new = live & !marks.defined & !marks.live_in;
        marks.live_in |= new;
        if new != 0 && !std::mem::replace(&mut marks.is_pending, true) {
            self.pending.push(block);
        }
    }

    /// Turns the marks into ranges, and clears them.
    fn collect(&mut self, group: &mut [&mut Piece]) {
        let program = self.program;
        self.touched.sort_unstable();
        // Those that pass untouched through the blocks up to `end`, and since when.
        let (mut passing, mut end, mut starts) = (0, 0, [0 as Point; Group::BITS as usize]);
        let mut seen = [0; Group::BITS as usize];
        for block in self.touched.drain(..) {
            let (marks, whole) =
                (std::mem::take(&mut self.marks[block]), program.blocks[block].range());
            let through = marks.live_in & !marks.accessed;
            let going_on = if end == whole.from { passing & through } else { 0 };
            for member in members(passing & !going_on) {
                range::append(&mut group[member].ranges, Range { from: starts[member], to: end });
            }
            members(through & !going_on).for_each(|member| starts[member] = whole.from);
            (passing, end) = (through, whole.to);
            for member in members(marks.accessed) {
                let Piece { accesses, ranges, .. } = &mut *group[member];
                let later = &accesses[seen[member]..];
                let count =
                    later.iter().take_while(|&&id| program.accesses[id].point < end).count();
                seen[member] += count;
                let on_entry = Range { from: whole.from, to: whole.from + 1 };
                let open = (marks.live_in >> member & 1 != 0).then_some(on_entry);
                extend_within_block(program, &later[..count], open, ranges);
                if let Some(last) = ranges.last_mut().filter(|_| marks.live_out >> member & 1 != 0)
                {
                    last.to = end;
                }
            }
        }
        for member in members(passing) {
            range::append(&mut group[member].ranges, Range { from: starts[member], to: end });
        }
    }
}
