//! Finds the slots that are never alive together, and so can lie at one place in the frame.
//!
//! A slot may be alive wherever a path leads from a `LifeStart` of it without passing a `LifeEnd`.
//! Two slots conflict if one starts where the other may be alive.

use gimlet_base::graph::Graph;
use gimlet_base::{BitSet, FxHashMap};
use gimlet_gimple::{BlockId, Function, Intrinsic, Op, SlotId};

/// A set of the slots of one batch. Only those of a batch share, which keeps the cost low.
type Slots = u128;
const MOST_BATCHES: usize = 8;

/// For each of `slots` that can lie where an earlier one does, that one.
pub fn hosts(
    function: &Function,
    order: &[BlockId],
    slots: &[SlotId],
) -> FxHashMap<SlotId, SlotId> {
    let mut hosts = FxHashMap::default();
    if function.traits.reentered || slots.len() < 2 {
        return hosts;
    }
    let starts = order.iter().flat_map(|&block| function.statements(block));
    let starts = starts.filter(|&it| function[it].op == Op::Intrinsic(Intrinsic::LifeStart));
    let marked: BitSet<SlotId> = starts.filter_map(|it| function.marked_slot(it)).collect();
    let candidates: Vec<_> = slots.iter().copied().filter(|&it| marked.contains(it)).collect();
    if candidates.len() < 2 {
        return hosts;
    }
    for batch in candidates.chunks(Slots::BITS as usize).take(MOST_BATCHES) {
        let conflicts = conflicts(function, order, batch);
        let mut groups: Vec<(SlotId, Slots)> = Vec::new();
        for (index, &slot) in batch.iter().enumerate() {
            let own = function.slots[slot];
            let fits = |(host, members): &&mut (SlotId, Slots)| {
                let host = function.slots[*host];
                members & conflicts[index] == 0 && host.size >= own.size && host.align >= own.align
            };
            match groups.iter_mut().find(fits) {
                Some((host, members)) => {
                    *members |= 1 << index;
                    hosts.insert(slot, *host);
                }
                None => groups.push((slot, 1 << index)),
            }
        }
    }
    hosts
}

fn conflicts(function: &Function, order: &[BlockId], batch: &[SlotId]) -> Vec<Slots> {
    let indices: FxHashMap<SlotId, usize> = batch.iter().copied().zip(0..).collect();
    let mut conflicts = vec![0; batch.len()];
    let mut alive_at_end: Vec<Slots> = vec![0; function.block_bound()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for &block in order {
            let incoming = function.predecessors(block).map(|it| alive_at_end[it.index()]);
            let mut alive = incoming.fold(0, |all, it| all | it);
            for mark in function.statements(block) {
                let Some(&index) = function.marked_slot(mark).and_then(|it| indices.get(&it))
                else {
                    continue;
                };
                if function[mark].op == Op::Intrinsic(Intrinsic::LifeStart) {
                    conflicts[index] |= alive;
                    alive |= 1 << index;
                } else {
                    alive &= !(1 << index);
                }
            }
            has_grown |= std::mem::replace(&mut alive_at_end[block.index()], alive) != alive;
        }
    }
    for (a, b) in (0..batch.len()).flat_map(|a| (0..batch.len()).map(move |b| (a, b))) {
        conflicts[a] |= (conflicts[b] >> a & 1) << b;
    }
    conflicts
}
