//! Finds what is known on entry to each block: the facts that hold on every path there.

use gimlet_base::graph::reverse_postorder;
use gimlet_base::{BitSet, IndexVec, ScopeId, define_id, index_vec};

use super::effects::Effects;
use super::facts::{Claim, Editor, Fact, Facts};
use super::state::State;
use super::subjects::Subjects;
use crate::{BlockId, Cfg, Function, Kind};

/// Past this much of [`State::effort`], each block starts knowing nothing.
const MOST_EFFORT: usize = 1 << 24;

define_id! {
    /// A block's place in reverse postorder.
    struct Rank;
}

/// `None` where nothing is known.
pub type Entries = IndexVec<BlockId, Option<Facts>>;

pub fn solve(function: &Function, subjects: &Subjects, effects: &Effects) -> Entries {
    let mut entries: Entries = index_vec![None; function.blocks.len()];
    if subjects.tracks.is_empty() {
        return entries;
    }
    let order = reverse_postorder(&Cfg::new(function));
    entries[Function::ENTRY] = Some(on_entry(function, subjects, &order));
    // For each scope, the last block seen to have code of it.
    let mut last_seen: IndexVec<ScopeId, _> = index_vec![None; function.scopes.len()];
    let mut state = State::new(&function.frame, subjects);
    let first = Rank::new(0);
    let mut ranks: IndexVec<BlockId, _> = index_vec![first; function.blocks.len()];
    order.iter().enumerate().for_each(|(rank, &id)| ranks[id] = Rank::new(rank));
    let (mut pending, mut next) = (BitSet::from_iter([first]), first);
    let mut editor = Editor::new(subjects);
    // Sweeps through the order, again and again.
    while let Some(rank) = pending.first_from(next).or_else(|| pending.first_from(first)) {
        next = Rank::new(rank.index() + 1);
        pending.remove(rank);
        let id = order[rank.index()];
        let block = &function.blocks[id];
        state.load(entries[id].clone().unwrap_or_default());
        state.apply(effects.of_block(id));
        // A variable is forgotten in the first block that has code, but none of its scope.
        let is_placed = mark_scopes(function, id, &mut last_seen);
        let facts = state.save(&mut editor, |scope| !is_placed || last_seen[scope] == Some(id));
        state.changed.clear();
        if state.effort > MOST_EFFORT {
            entries.iter_mut().skip(1).for_each(|entry| *entry = None);
            return entries;
        }

        for edge in &block.succs {
            let met = match &entries[edge.to] {
                None => Some(facts.clone()),
                Some(known) => editor.narrowed(known, &facts),
            };
            if met.is_some() {
                entries[edge.to] = met;
                pending.insert(ranks[edge.to]);
            }
        }
    }
    entries
}

/// The parameters are in their registers, and bound, from the first instruction of the prologue.
fn on_entry(function: &Function, subjects: &Subjects, order: &[BlockId]) -> Facts {
    let mut facts = Vec::new();
    for arrival in &function.arrivals {
        let value = arrival.value.reg().and_then(|pseudo| subjects.pseudo(pseudo));
        facts.extend(value.map(|value| Fact::from(Claim::Holds(arrival.reg.into(), value))));
    }
    let insns = order.iter().flat_map(|&block| &function.blocks[block].insns);
    let preamble = insns.take_while(|insn| insn.kind != Kind::Note(crate::Note::Statement));
    let mut bound = BitSet::default();
    for insn in preamble.filter(|insn| matches!(insn.kind, Kind::Bind(_))) {
        let source = subjects.source_of(insn);
        let track = subjects.sources[source].track;
        if bound.insert(track) {
            facts.push(Claim::Bound(track, source).into());
        }
    }
    facts.sort_unstable();
    facts.dedup();
    Facts::new(&facts, subjects)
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
