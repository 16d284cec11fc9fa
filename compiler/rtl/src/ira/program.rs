//! The function as the allocator sees it: numbered steps, and the accesses to pseudos in them.

use gimlet_base::{IndexVec, define_id};
use gimlet_x86::{Reg, RegSet};

use super::range::{Point, Range, Step, before, during, step_of};
use crate::{BlockId, InsnId};

/// How often something runs, times its price.
pub type Cost = u64;

/// How often the entry block runs. The scale leaves room for blocks that run less often.
pub const ENTRY_FREQUENCY: Cost = 4096;

pub const MOVE_PRICE: Cost = 1;
/// A load or a store.
pub const MEMORY_PRICE: Cost = 4;
/// A memory operand in place of a register.
pub const FOLDED_PRICE: Cost = 3;
/// Computing a constant again.
pub const REMAT_PRICE: Cost = 2;

define_id! {
    /// A block's position in the layout.
    pub struct BlockIndex;
}

define_id! {
    pub struct EdgeId;
}

define_id! {
    /// Accesses are numbered in the order of their steps.
    pub struct AccessId;
}

define_id! {
    /// The pieces that hold whole pseudos have the pseudos' own numbers.
    pub struct PieceId;
}

/// A set of coalesced pseudos, named after the piece of its leader.
pub type WebId = PieceId;

/// A basic block: its steps and its edges.
#[derive(Clone, Copy)]
pub struct BlockData {
    pub id: BlockId,
    /// The step of the label, where the block's parameters are defined.
    pub label: Step,
    /// The step of the terminator, after which the edges read their arguments.
    pub last: Step,
    pub frequency: Cost,
    /// Whether it ends with a plain jump, before which the code of its edge can go.
    pub only_jumps: bool,
    pub first_edge: u32,
    pub edge_count: u32,
    pub first_pred: u32,
    pub pred_count: u32,
}

impl BlockData {
    #[inline]
    pub fn range(&self) -> Range {
        Range { from: before(self.label), to: before(self.last + 1) }
    }

    pub fn edges(&self) -> impl DoubleEndedIterator<Item = EdgeId> + use<> {
        (self.first_edge..self.first_edge + self.edge_count).map(|it| EdgeId::new(it as usize))
    }
}

/// An edge of the control-flow graph.
#[derive(Clone, Copy)]
pub struct EdgeData {
    pub from: BlockIndex,
    pub to: BlockIndex,
    pub frequency: Cost,
    /// Whether code on it would need a block of its own.
    pub is_critical: bool,
}

impl EdgeData {
    /// What code of this price costs on the edge, with its share of a new block's jump.
    pub fn cost(&self, price: Cost) -> Cost {
        self.frequency * (price + Cost::from(self.is_critical))
    }
}

/// Where an insn can take an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Register,
    /// A register, or memory if no other operand is there.
    Foldable,
    /// A tied result: a register, or memory if its source is in the same place.
    Updatable,
    /// Any place, since the operand is moved to or from where the insn wants it.
    Anywhere,
    /// None at all: a copy that was coalesced, or a result that nothing reads.
    Nothing,
}

/// One mention of a pseudo.
#[derive(Clone, Copy)]
pub struct Access {
    pub pseudo: PieceId,
    /// The first point at which a result is live, or the last at which an operand must be.
    pub point: Point,
    pub frequency: Cost,
    pub is_def: bool,
    pub need: Need,
    /// In bytes.
    pub size: u8,
    /// The register that the value is moved to or from.
    pub fixed: Option<Reg>,
    /// The access at the other end of a copy or tie.
    pub partner: Option<AccessId>,
}

impl Access {
    #[inline]
    pub fn step(&self) -> Step {
        step_of(self.point)
    }
}

/// An argument that an edge passes to a parameter of its target.
#[derive(Clone, Copy)]
pub struct EdgeCopy {
    pub edge: EdgeId,
    pub param: AccessId,
    /// `None` for a constant.
    pub arg: Option<AccessId>,
}

#[derive(Clone, Copy)]
pub struct StepData {
    pub block: BlockIndex,
    /// `None` for a label.
    pub insn: Option<InsnId>,
    /// How many insns come before it, debug insns included.
    pub position: u32,
    pub first_access: u32,
}

#[derive(Default)]
pub struct Program {
    pub blocks: IndexVec<BlockIndex, BlockData>,
    pub block_indices: IndexVec<BlockId, BlockIndex>,
    pub edges: IndexVec<EdgeId, EdgeData>,
    /// The incoming edges of all blocks, block by block.
    pub preds: Vec<EdgeId>,
    pub steps: Vec<StepData>,
    pub accesses: IndexVec<AccessId, Access>,
    /// The sources of the copies from one pseudo to another.
    pub copies: Vec<AccessId>,
    /// The sources that are, or could be made, the tied operand of their insn.
    pub ties: Vec<AccessId>,
    /// In order of parameter. Those that coalescing makes needless are removed.
    pub edge_copies: Vec<EdgeCopy>,
    /// The hard registers that the insns themselves occupy.
    pub reserved: Vec<(Range, RegSet)>,
    /// The step of each call, and the summed frequency of the calls up to and including it.
    pub calls: Vec<(Step, Cost)>,
    /// The steps that may return twice.
    pub reentries: Vec<Step>,
}

impl Program {
    pub fn point_count(&self) -> usize {
        before(self.steps.len() as Step) as usize
    }

    #[inline]
    pub fn block_at(&self, point: Point) -> BlockIndex {
        self.steps[step_of(point) as usize].block
    }

    #[inline]
    pub fn preds_of(&self, index: BlockIndex) -> &[EdgeId] {
        let BlockData { first_pred, pred_count, .. } = self.blocks[index];
        &self.preds[first_pred as usize..][..pred_count as usize]
    }

    #[inline]
    pub fn first_access(&self, step: Step) -> AccessId {
        AccessId::new(self.steps[step as usize].first_access as usize)
    }

    /// How many accesses of its step come before this one.
    pub fn position_of(&self, access: AccessId) -> usize {
        access.index() - self.first_access(self.accesses[access].step()).index()
    }

    /// The block that an edge leaves, and its position among that block's edges.
    pub fn source_of(&self, edge: EdgeId) -> (BlockId, usize) {
        let from = &self.blocks[self.edges[edge].from];
        (from.id, edge.index() - from.first_edge as usize)
    }

    /// The parts of a range, block by block.
    #[inline]
    pub fn portions(&self, range: Range) -> impl Iterator<Item = (BlockIndex, &BlockData, Range)> {
        (self.block_at(range.from).index()..=self.block_at(range.to - 1).index()).map(
            move |index| {
                let block = &self.blocks[BlockIndex::new(index)];
                (BlockIndex::new(index), block, range.clip(block.range()))
            },
        )
    }

    /// Whether the ranges lie inside one block.
    pub fn is_local(&self, ranges: &[Range]) -> bool {
        let ends = ranges.first().zip(ranges.last());
        ends.is_none_or(|(first, last)| self.block_at(first.from) == self.block_at(last.to - 1))
    }

    /// How often a call is made while the ranges are live.
    pub fn calls_across(&self, ranges: &[Range]) -> Cost {
        let made_before = |point: Point| {
            let count = self.calls.partition_point(|&(step, _)| during(step) < point);
            count.checked_sub(1).map_or(0, |last| self.calls[last].1)
        };
        ranges.iter().map(|range| made_before(range.to) - made_before(range.from)).sum()
    }

    /// Whether a `longjmp` may come back while the ranges are live.
    #[inline]
    pub fn is_reentered_in(&self, ranges: &[Range]) -> bool {
        let holds_one = |range: &Range| {
            let earlier = self.reentries.partition_point(|&step| during(step) < range.from);
            self.reentries.get(earlier).is_some_and(|&step| during(step) < range.to)
        };
        !self.reentries.is_empty() && ranges.iter().any(holds_one)
    }

    /// The positions of the edge copies that move a value into a parameter.
    pub fn copies_into(&self, param: AccessId) -> std::ops::Range<usize> {
        let start = self.edge_copies.partition_point(|copy| copy.param < param);
        let count = self.edge_copies[start..].partition_point(|copy| copy.param == param);
        start..start + count
    }
}
