//! The control-flow graph with its predecessors, and the changes to it that passes share.

use gimlet_base::graph::{Dominators, Graph, Loops};
use gimlet_base::{BitSet, Location};

use super::{Block, BlockId, Edge, Function, Kind};

/// A view of a function that knows the predecessors of each block.
pub struct Cfg<'a> {
    function: &'a Function,
    /// Where each block's predecessors start.
    starts: Vec<u32>,
    preds: Vec<BlockId>,
}

impl<'a> Cfg<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut starts = function.pred_counts();
        starts.push(0);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut preds = vec![Function::ENTRY; total as usize];
        for (id, block) in function.ordered_blocks().rev() {
            for edge in &block.succs {
                starts[edge.to.index()] -= 1;
                preds[starts[edge.to.index()] as usize] = id;
            }
        }
        Self { function, starts, preds }
    }

    /// Once for each edge, in layout order.
    #[inline]
    pub fn preds(&self, block: BlockId) -> &[BlockId] {
        &self.preds[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    pub fn loops(&self) -> Loops<BlockId> {
        Loops::new(self, &Dominators::new(self))
    }
}

impl Graph for Cfg<'_> {
    type Node = BlockId;

    fn node_bound(&self) -> usize {
        self.function.blocks.len()
    }

    fn entry(&self) -> BlockId {
        Function::ENTRY
    }

    fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.function.blocks[block].succs.iter().map(|edge| edge.to)
    }

    fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.preds(block).iter().copied()
    }
}

impl Function {
    /// The number of edges into each block, by its index.
    pub fn pred_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.blocks.len()];
        for edge in self.ordered_blocks().flat_map(|(_, block)| &block.succs) {
            counts[edge.to.index()] += 1;
        }
        counts
    }

    /// Drops from the layout the blocks that the entry does not reach.
    pub fn remove_unreachable_blocks(&mut self) {
        let mut reached = BitSet::new(self.blocks.len());
        reached.insert(Self::ENTRY);
        let mut pending = vec![Self::ENTRY];
        while let Some(block) = pending.pop() {
            let targets = self.blocks[block].succs.iter().map(|edge| edge.to);
            pending.extend(targets.filter(|&target| reached.insert(target)));
        }
        self.layout.retain(|&block| reached.contains(block));
    }

    /// The contents of a block again, with new ids for the insns.
    pub fn block_like(&mut self, model: BlockId) -> Block {
        let mut block = self.blocks[model].clone();
        for insn in &mut block.insns {
            *insn = self.derived_insn(insn.kind.clone(), insn);
        }
        block
    }

    /// Adds a copy of a block at the end of the layout.
    pub fn copy_block(&mut self, model: BlockId) -> BlockId {
        let block = self.block_like(model);
        let copy = self.blocks.push(block);
        self.layout.push(copy);
        copy
    }

    /// Puts a block that only jumps on an edge without arguments, at the end of the layout.
    pub fn split_edge(&mut self, from: BlockId, index: usize) -> BlockId {
        let Edge { to, probability, .. } = self.blocks[from].succs[index];
        let middle = self.new_block(self.blocks[from].frequency * probability);
        let jump = self.new_insn(Kind::Jump, Location::NONE, None);
        self.blocks[middle].insns.push(jump);
        self.blocks[middle].succs.push(Edge::new(to, 1.0));
        self.blocks[from].succs[index].to = middle;
        self.layout.push(middle);
        middle
    }
}
