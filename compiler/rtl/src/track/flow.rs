//! Finds what is known on entry to each block: the facts that hold on every path there.

use std::rc::Rc;

use gimlet_base::graph::reverse_postorder;
use gimlet_base::{BitSet, IndexVec, ScopeId, index_vec};

use super::state::{Fact, Facts, Place, State};
use super::subjects::Subjects;
use crate::{BlockId, Cfg, Function, Kind};

/// The facts at the ends of blocks may add up to this. Past it, each block starts knowing nothing,
/// so that thousands of variables in thousands of blocks do not take their product in time.
const MOST_FACTS: usize = 1 << 24;

/// `None` where nothing is known.
pub type Entries = IndexVec<BlockId, Option<Facts>>;

pub fn solve(function: &Function, subjects: &Subjects) -> Entries {
    let mut entries: Entries = index_vec![None; function.blocks.len()];
    if subjects.tracks.is_empty() {
        return entries;
    }
    let order = reverse_postorder(&Cfg::new(function));
    entries[Function::ENTRY] = Some(on_entry(function, subjects, &order));
    // For each scope, the last block seen to have code of it.
    let mut last_seen: IndexVec<ScopeId, _> = index_vec![None; function.scopes.len()];
    let mut state = State::new(&function.frame, subjects);
    let mut pending: BitSet<BlockId> = [Function::ENTRY].into_iter().collect();
    let (mut facts, mut total) = (Vec::new(), 0);
    while !pending.is_empty() {
        for &id in &order {
            if !pending.remove(id) {
                continue;
            }
            let block = &function.blocks[id];
            state.load(entries[id].as_deref().unwrap_or_default());
            block.insns.iter().for_each(|insn| state.step(insn));
            state.changed.clear();
            // A variable is forgotten in the first block that has code, but none of its scope.
            let is_placed = mark_scopes(function, id, &mut last_seen);
            state.save(&mut facts, |track| {
                !is_placed || last_seen[subjects.tracks[track].scope] == Some(id)
            });
            total += facts.len();
            if total > MOST_FACTS {
                entries.iter_mut().skip(1).for_each(|entry| *entry = None);
                return entries;
            }
            let mut shared = None;
            for edge in &block.succs {
                let met = match &entries[edge.to] {
                    None => Some(Rc::clone(shared.get_or_insert_with(|| facts[..].into()))),
                    Some(known) => narrowed(known, &facts),
                };
                if met.is_some() {
                    entries[edge.to] = met;
                    pending.insert(edge.to);
                }
            }
        }
    }
    entries
}

/// The facts of `known` that are also in `other`, unless that is all of them.
fn narrowed(known: &[Fact], other: &[Fact]) -> Option<Facts> {
    let mut other = other.iter().peekable();
    let is_shared = |fact: &Fact| {
        while other.next_if(|&it| it < fact).is_some() {}
        other.peek() == Some(&fact)
    };
    let common: Vec<Fact> = known.iter().copied().filter(is_shared).collect();
    (common.len() < known.len()).then(|| common.into())
}

/// The parameters are in their registers, and bound, from the first instruction of the prologue.
fn on_entry(function: &Function, subjects: &Subjects, order: &[BlockId]) -> Facts {
    let mut facts = Vec::new();
    for arrival in &function.arrivals {
        let value = arrival.value.reg().and_then(|pseudo| subjects.pseudo(pseudo));
        facts.extend(value.map(|value| Fact::Holds(Place::new(arrival.reg.index()), value)));
    }
    let insns = order.iter().flat_map(|&block| &function.blocks[block].insns);
    let preamble = insns.take_while(|insn| insn.kind != Kind::Note(crate::Note::Statement));
    let mut bound = BitSet::default();
    for insn in preamble.filter(|insn| matches!(insn.kind, Kind::Bind(_))) {
        let source = subjects.source_of(insn);
        let track = subjects.sources[source].track;
        if bound.insert(track) {
            facts.push(Fact::Bound(track, source));
        }
    }
    facts.sort_unstable();
    facts.into()
}

/// Marks the scopes that a block has code of, and those around them. Gives whether it has any.
fn mark_scopes(
    function: &Function,
    block: BlockId,
    marks: &mut IndexVec<ScopeId, Option<BlockId>>,
) -> bool {
    for insn in function.blocks[block].insns.iter().filter(|insn| !insn.location.span.is_none()) {
        let mut scope = Some(insn.location.scope);
        while let Some(inner) = scope.filter(|&it| marks[it] != Some(block)) {
            marks[inner] = Some(block);
            scope = function.scopes[inner].parent;
        }
    }
    marks[ScopeId::FUNCTION] == Some(block)
}
