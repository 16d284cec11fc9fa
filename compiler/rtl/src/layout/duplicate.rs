//! Replaces jumps by copies of the short blocks that they lead to.

use super::written_blocks;
use crate::{Block, BlockId, Function, Kind};

const LONGEST_DISPATCH: usize = 8;
/// Each copy of the dispatch has an edge to every label. This bounds their number.
const MOST_DISPATCH_EDGES: usize = 1 << 17;
/// In insns, those of the epilogue included.
const LONGEST_RETURN: usize = 3;
const RAREST_RETURN: f32 = 0.05;

/// Gives each computed goto its own indirect jump again, which is far easier to predict.
pub fn dispatch(function: &mut Function) {
    let mut budget = MOST_DISPATCH_EDGES;
    for (from, to) in jumps(function) {
        let target = &function.blocks[to];
        if matches!(target.terminator().kind, Kind::ComputedJump(_))
            && length(target) <= LONGEST_DISPATCH
            && let Some(rest) = budget.checked_sub(target.succs.len())
        {
            budget = rest;
            absorb(function, from, to);
        }
    }
}

/// Returns on the spot where that is about as short as jumping to the return.
pub fn returns(function: &mut Function) {
    let epilogue = function.frame.saved.len() + usize::from(function.frame.needs_pointer);
    let order: Vec<BlockId> = written_blocks(function).map(|(id, _)| id).collect();
    let mut position = 0;
    for (from, to) in jumps(function) {
        position += order[position..].iter().take_while(|&&it| it != from).count();
        let target = &function.blocks[to];
        if matches!(target.terminator().kind, Kind::Return(_))
            && order.get(position + 1) != Some(&to)
            && length(target) + epilogue <= LONGEST_RETURN
            && function.blocks[from].frequency >= RAREST_RETURN
        {
            absorb(function, from, to);
        }
    }
    function.remove_unreachable_blocks();
}

/// The blocks that end with a jump, in order, each with a target that may be copied.
fn jumps(function: &Function) -> Vec<(BlockId, BlockId)> {
    let jumps =
        written_blocks(function).filter(|(_, it)| matches!(it.terminator().kind, Kind::Jump));
    let can_copy = |to: BlockId| {
        let is_plain = |insn: &crate::Insn| insn.is_debug() || insn.machine().is_some();
        let block = &function.blocks[to];
        matches!(block.terminator().kind, Kind::Return(_) | Kind::ComputedJump(_))
            && function.frame.prologue_block != Some(to)
            && block.body().iter().all(is_plain)
    };
    let targets = jumps.map(|(from, block)| (from, function.destination(block.succs[0].to)));
    targets.filter(|&(_, to)| can_copy(to)).collect()
}

fn length(block: &Block) -> usize {
    block.body().iter().filter(|insn| !insn.is_debug()).count()
}

/// Appends to `from` copies of the blocks that its jump leads through, up to `to`.
fn absorb(function: &mut Function, from: BlockId, to: BlockId) {
    loop {
        let next = function.blocks[from].succs[0].to;
        let Block { mut insns, succs, .. } = function.blocks[next].clone();
        for insn in &mut insns {
            *insn = function.derived_insn(insn.kind.clone(), insn);
        }
        let block = &mut function.blocks[from];
        block.insns.pop();
        block.insns.append(&mut insns);
        block.succs = succs;
        if next == to {
            return;
        }
    }
}
