//! The ends of paths: short ones are copied to save a jump, and long epilogues are shared.

use gimlet_base::{Location, ScopeId};

use super::written_blocks;
use crate::{Block, BlockId, Edge, Function, Insn, Kind};

const LONGEST_DISPATCH: usize = 8;
/// Each copy of the dispatch has an edge to every label. This bounds their number.
const MOST_DISPATCH_EDGES: usize = 1 << 17;
/// In insns, those of the epilogue included.
const LONGEST_COPIED_RETURN: usize = 3;
const RAREST_COPIED_RETURN: f32 = 0.05;
/// A return that this share of the runs take keeps an epilogue of its own.
const BUSY_RETURN: f32 = 0.3;

/// Gives each computed goto its own indirect jump again, which is far easier to predict.
pub fn copy_dispatch(function: &mut Function) {
    let mut budget = MOST_DISPATCH_EDGES;
    for (from, to) in jumps(function, |kind| matches!(kind, Kind::ComputedJump(_))) {
        let target = &function.blocks[to];
        if target.length() <= LONGEST_DISPATCH
            && let Some(rest) = budget.checked_sub(target.succs.len())
        {
            budget = rest;
            absorb(function, from, to);
        }
    }
}

/// Makes the returns jump to one epilogue, if that is longer than a jump.
pub fn share_epilogue(function: &mut Function, is_for_speed: bool) {
    if epilogue_length(function) < 2 {
        return;
    }
    let framed = crate::frame::framed_blocks(function);
    let returns = function.ordered_blocks().filter(|&(id, block)| {
        matches!(block.terminator().kind, Kind::Return(_)) && framed.contains(id)
    });
    let mut returns: Vec<(BlockId, f32)> = returns.map(|(id, it)| (id, it.frequency)).collect();
    returns.sort_by(|a, b| a.1.total_cmp(&b.1));
    // The least busy of the busy ones can fall into the shared epilogue.
    let rare = returns.partition_point(|it| !is_for_speed || it.1 < BUSY_RETURN);
    returns.truncate(rare + 1);
    let &[_, .., (busiest, _)] = &returns[..] else { return };

    let shared = function.new_block(returns.iter().map(|it| it.1).sum());
    let model = function.blocks[busiest].terminator().clone();
    let location = Location { span: function.end, scope: ScopeId::FUNCTION };
    let insn = function.new_insn(model.kind, location, model.statement);
    function.blocks[shared].insns.push(insn);
    function.layout.push(shared);
    for (id, _) in returns {
        function.blocks[id].terminator_mut().kind = Kind::Jump;
        function.blocks[id].succs.push(Edge::new(shared, 1.0));
    }
}

/// Returns on the spot where that is about as short as jumping to the return.
pub fn copy_returns(function: &mut Function) {
    let (framed, epilogue) = (crate::frame::framed_blocks(function), epilogue_length(function));
    let order: Vec<BlockId> = written_blocks(function).map(|(id, _)| id).collect();
    let mut position = 0;
    for (from, to) in jumps(function, |kind| matches!(kind, Kind::Return(_))) {
        position += order[position..].iter().take_while(|&&it| it != from).count();
        let length = function.blocks[to].length() + if framed.contains(to) { epilogue } else { 0 };
        if order.get(position + 1) != Some(&to)
            && length <= LONGEST_COPIED_RETURN
            && function.blocks[from].frequency >= RAREST_COPIED_RETURN
        {
            absorb(function, from, to);
        }
    }
    function.remove_unreachable_blocks();
}

/// About how many insns come before each `ret`.
fn epilogue_length(function: &Function) -> usize {
    let frame = &function.frame;
    frame.saved.len() + usize::from(frame.needs_pointer) + usize::from(frame.size > 0)
}

/// The blocks that end with a jump, in order, each with its target, if that ends in the wanted way
/// and may be copied.
fn jumps(function: &Function, is_wanted: fn(&Kind) -> bool) -> Vec<(BlockId, BlockId)> {
    let can_copy = |block: &Block| {
        let is_plain = |insn: &Insn| insn.is_debug() || insn.machine().is_some();
        is_wanted(&block.terminator().kind) && block.body().iter().all(is_plain)
    };
    written_blocks(function)
        .filter(|(_, block)| matches!(block.terminator().kind, Kind::Jump))
        .map(|(from, block)| (from, function.destination(block.succs[0].to)))
        .filter(|&(_, to)| can_copy(&function.blocks[to]))
        .collect()
}

/// Appends to `from` copies of the blocks that its jump leads through, up to `to`.
fn absorb(function: &mut Function, from: BlockId, to: BlockId) {
    loop {
        let next = function.blocks[from].succs[0].to;
        let Block { mut insns, succs, .. } = function.block_like(next);
        let block = &mut function.blocks[from];
        block.insns.pop();
        block.insns.append(&mut insns);
        block.succs = succs;
        if next == to {
            return;
        }
    }
}
