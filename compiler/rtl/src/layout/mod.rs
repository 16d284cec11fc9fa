//! `bbro`: orders the blocks so that the likely paths fall through, and aligns the busy loops.
//!
//! ```text
//! head: if (i >= n) goto out;            goto head;
//!       if (bad) { fail(); }       body: if (bad) goto cold;
//!       ...                   =>         ...
//!       goto head;                 head: if (i < n) goto body;
//! out:  return;                    out:  return;
//!                                  cold: fail();
//! ```
//!
//! Blocks that only jump are bypassed but stay in the graph, since they may hold debug insns.

mod chains;
mod tails;

use gimlet_base::{BitSet, IndexVec, index_vec};

use crate::{Block, BlockId, Context, Function, Insn, Kind};

/// Loops start at a multiple of two to this power.
const LOOP_ALIGN: u8 = 4;
/// A loop is aligned if jumps back to its top outnumber both the function's runs and the falls into
/// its padding by this much.
const WORTH_ALIGNING: f32 = 4.0;

pub fn run(function: &mut Function, context: &mut Context) {
    let is_for_speed =
        !context.options.optimize_size && !context.symbols[function.symbol].attributes.cold;
    if function.layout.len() == 1 {
        return;
    }
    tails::share_epilogue(function, is_for_speed);
    bypass_empty_blocks(function);
    if is_for_speed {
        tails::copy_dispatch(function);
    }
    function.layout = chains::order(function);
    if is_for_speed {
        tails::copy_returns(function);
        align_loops(function);
    }
}

fn bypass_empty_blocks(function: &mut Function) {
    let forwards = |function: &Function, id: BlockId| {
        let block = &function.blocks[id];
        matches!(block.terminator().kind, Kind::Jump)
            && block.body().iter().all(Insn::is_debug)
            && function.frame.prologue_block != Some(id)
    };
    let (mut seen, mut path) = (BitSet::new(function.blocks.len()), Vec::new());
    for position in 0..function.layout.len() {
        let mut block = function.layout[position];
        while seen.insert(block) && forwards(function, block) {
            path.push(block);
            block = function.blocks[block].succs[0].to;
        }
        // An empty endless loop keeps the block at which the path closed.
        let destination = function.destination(block);
        for id in path.drain(..).filter(|&id| id != destination) {
            function.blocks[id].bypass = Some(destination);
        }
    }
}

/// The blocks that have code of their own, in order.
fn written_blocks(function: &Function) -> impl Iterator<Item = (BlockId, &Block)> {
    function.ordered_blocks().filter(|(_, block)| block.bypass.is_none())
}

fn align_loops(function: &mut Function) {
    let mut back_flow: IndexVec<BlockId, f32> = index_vec![0.0; function.blocks.len()];
    let mut fall_flow = back_flow.clone();
    let mut seen = BitSet::new(function.blocks.len());
    let mut blocks = written_blocks(function).peekable();
    while let Some((id, block)) = blocks.next() {
        seen.insert(id);
        for edge in block.succs.iter().filter(|_| !block.has_abnormal_edges()) {
            let (to, flow) = (function.destination(edge.to), block.frequency * edge.probability);
            if seen.contains(to) {
                back_flow[to] += flow;
            } else if blocks.peek().is_some_and(|&(next, _)| next == to) {
                fall_flow[to] += flow;
            }
        }
    }
    drop(blocks);
    for (id, block) in function.blocks.iter_mut_enumerated() {
        if back_flow[id] >= WORTH_ALIGNING * fall_flow[id].max(1.0) {
            block.align = LOOP_ALIGN;
        }
    }
}
