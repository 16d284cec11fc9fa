//! Joins blocks into chains that fall through, along the edges that gain most from it, as in
//! Pettis and Hansen, "Profile Guided Code Positioning".

use gimlet_base::graph::reverse_postorder;
use gimlet_base::{IndexVec, index_vec};

use super::written_blocks;
use crate::{BlockId, Cfg, Function, Kind};

/// Blocks that run less often than this go to the end.
const COLD: f32 = 0.004;
/// A jump that falls through saves an instruction too, where a branch is only not taken.
const JUMP_WEIGHT: f32 = 2.0;

struct Link {
    from: BlockId,
    to: BlockId,
    gain: f32,
}

pub fn order(function: &Function) -> Vec<BlockId> {
    let by_rank = reverse_postorder(&Cfg::new(function));
    let mut ranks: IndexVec<BlockId, u32> = index_vec![u32::MAX; function.blocks.len()];
    by_rank.iter().zip(0..).for_each(|(&block, rank)| ranks[block] = rank);

    let mut next: IndexVec<BlockId, Option<BlockId>> = index_vec![None; function.blocks.len()];
    let mut previous = next.clone();
    // Of the first block of a chain, the last; and the reverse.
    let mut other_end: IndexVec<BlockId, BlockId> = function.blocks.indices().collect();
    for Link { from, to, .. } in links(function, &ranks) {
        if next[from].is_none() && previous[to].is_none() && other_end[from] != to {
            (next[from], previous[to]) = (Some(to), Some(from));
            let (first, last) = (other_end[from], other_end[to]);
            (other_end[first], other_end[last]) = (last, first);
        }
    }

    let chain = |first: BlockId| std::iter::successors(Some(first), |&block| next[block]);
    let mut firsts: Vec<BlockId> =
        by_rank.into_iter().filter(|&it| previous[it].is_none()).collect();
    firsts.sort_by_cached_key(|&first| {
        let block = &function.blocks[first];
        (block.bypass.is_some(), block.frequency < COLD, chain(first).map(|it| ranks[it]).min())
    });
    firsts.into_iter().flat_map(chain).collect()
}

/// The edges that could fall through, the best first.
fn links(function: &Function, ranks: &IndexVec<BlockId, u32>) -> Vec<Link> {
    let mut links = Vec::with_capacity(function.layout.len() * 2);
    for (from, block) in written_blocks(function) {
        let (edges, weight, is_jump) = match block.terminator().kind {
            Kind::Jump | Kind::AsmGoto(_) => (&block.succs[..1], JUMP_WEIGHT, true),
            Kind::Branch(_) => (&block.succs[..], 1.0, false),
            _ => continue,
        };
        for edge in edges {
            let to = function.destination(edge.to);
            // A loop that ends with a branch is in its best order; one that ends with a jump turns.
            let keeps_order = is_jump || ranks[to] > ranks[from];
            if keeps_order && (block.frequency < COLD) == (function.blocks[to].frequency < COLD) {
                links.push(Link { from, to, gain: block.frequency * edge.probability * weight });
            }
        }
    }
    links.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    links
}
