//! Walks the code in its last order, and writes down each change in the whereabouts of a track.

use gimlet_base::location::inline_chain;
use gimlet_base::{BitSet, IndexVec, index_vec};
use gimlet_x86::{CallSite, CodePoint, Item, Operand, VariableRange, Whereabouts};
use smallvec::SmallVec;

use super::effects::Effects;
use super::flow::Entries;
use super::state::State;
use super::subjects::{Subjects, TrackId, ValueId, plain_operand};
use super::{arguments, expression, just};
use crate::{Function, InsnId, Kind};

type Ranges = IndexVec<TrackId, Vec<VariableRange>>;

pub fn trace(
    function: &Function,
    subjects: &Subjects,
    effects: &Effects,
    entries: &Entries,
    items: &[Item],
) -> (Ranges, Vec<CallSite>) {
    let mut tracer = Tracer {
        function,
        subjects,
        state: State::new(&function.frame, subjects),
        open: index_vec![None; subjects.tracks.len()],
        ranges: index_vec![Vec::new(); subjects.tracks.len()],
        watchers: index_vec![SmallVec::new(); subjects.values.len()],
        stale: Vec::new(),
        is_stale: BitSet::new(subjects.tracks.len()),
    };
    let (last_items, mut call_sites) = (last_items(function, items), Vec::new());
    let mut point = CodePoint { item: 0, is_early: false };
    for (id, block) in function.ordered_blocks().filter(|(_, it)| it.bypass.is_none()) {
        tracer.state.load(entries[id].clone().unwrap_or_default());
        for (position, insn) in block.insns.iter().enumerate() {
            if let Some(last) = last_items[insn.id] {
                tracer.catch_up(point);
                point.item = last + 1;
            }
            if let Kind::Call(call) | Kind::TailCall(call) = &insn.kind
                && let is_tail = insn.is_terminator()
                && (is_tail || call.leaves_function())
            {
                let site = arguments::Site { function, subjects, state: &tracer.state, is_tail };
                call_sites.push(CallSite {
                    item: point.item - 1,
                    callee: call.insn[0].anchor().symbol().filter(|_| arguments::is_direct(call)),
                    is_tail,
                    arguments: site.arguments(call, &block.insns[..position]),
                });
            }
            tracer.state.apply(effects.of_insn(insn.id));
            if matches!(insn.kind, Kind::Call(_)) {
                tracer.catch_up(CodePoint { is_early: true, ..point });
            }
        }
    }
    let end = CodePoint { item: items.len() as u32, is_early: false };
    subjects.tracks.indices().for_each(|track| tracer.relocate(track, None, end));
    (tracer.ranges, call_sites)
}

/// The position of the last item that each insn became, if it makes any code.
fn last_items(function: &Function, items: &[Item]) -> IndexVec<InsnId, Option<u32>> {
    let mut positions: IndexVec<InsnId, _> = index_vec![None; function.insn_bound()];
    for (item, position) in items.iter().zip(0..) {
        if let Item::Insn(_, origin) | Item::Asm(_, origin) = item {
            positions[InsnId::new(origin.insn as usize)] = Some(position);
        }
    }
    positions
}

struct Tracer<'a> {
    function: &'a Function,
    subjects: &'a Subjects<'a>,
    state: State<'a>,
    /// Where each track is, and since when.
    open: IndexVec<TrackId, Option<(CodePoint, Whereabouts)>>,
    ranges: Ranges,
    /// For each value, the tracks that were located by it since it last moved.
    watchers: IndexVec<ValueId, SmallVec<[TrackId; 4]>>,
    stale: Vec<TrackId>,
    is_stale: BitSet<TrackId>,
}

impl Tracer<'_> {
    /// Makes the changes to the state since the last call hold from `point` on.
    fn catch_up(&mut self, point: CodePoint) {
        for value in self.state.changed.drain(..) {
            let watchers = &mut self.watchers[value];
            for &track in watchers.iter().chain(&self.subjects.values[value].owner) {
                if self.is_stale.insert(track) {
                    self.stale.push(track);
                }
            }
            watchers.clear();
        }
        while let Some(track) = self.stale.pop() {
            self.is_stale.remove(track);
            self.relocate(track, self.locate(track), point);
            let bind = self.state.bound(track).map(|source| self.subjects.sources[source].bind);
            for operand in bind.map_or(&[][..], |bind| &bind.operands) {
                if let Some(value) = operand.reg().and_then(|pseudo| self.subjects.pseudo(pseudo)) {
                    self.watchers[value].push(track);
                }
            }
        }
    }

    fn relocate(&mut self, track: TrackId, now: Option<Whereabouts>, point: CodePoint) {
        let open = &mut self.open[track];
        if open.as_ref().map(|(_, whereabouts)| whereabouts) != now.as_ref()
            && let Some((start, whereabouts)) = std::mem::replace(open, now.map(|it| (point, it)))
        {
            self.ranges[track].push(VariableRange { start, end: point, whereabouts });
        }
    }

    fn locate(&self, track: TrackId) -> Option<Whereabouts> {
        let in_own_place = || self.state.find(self.subjects.tracks[track].own);
        let Some(source) = self.state.bound(track) else { return in_own_place() };
        let bind = self.subjects.sources[source].bind;
        let fallback = |operand: &Operand| self.fallback(operand, track);
        let computed = |steps: &[_]| {
            let find = |operand: &Operand| self.operand(operand).or_else(|| fallback(operand));
            expression::compute(self.function, bind, steps, find).map(Whereabouts::Value)
        };
        let found = match plain_operand(bind) {
            Some(operand) => {
                self.operand(operand).or_else(in_own_place).or_else(|| fallback(operand))
            }
            None => computed(&bind.bind.expression),
        };
        found.or_else(|| computed(&bind.derivation))
    }

    fn operand(&self, operand: &Operand) -> Option<Whereabouts> {
        match operand {
            &Operand::Reg(pseudo) => self.state.find(self.subjects.pseudo(pseudo)?),
            &Operand::Imm(bits) => Some(Whereabouts::Value(just(gimlet_x86::DebugOp::Int(bits)))),
            Operand::Mem(mem) => {
                expression::address(&self.function.frame, mem).map(Whereabouts::Value)
            }
            _ => None,
        }
    }

    fn fallback(&self, operand: &Operand, track: TrackId) -> Option<Whereabouts> {
        let fallback =
            self.subjects.values[self.subjects.pseudo(operand.reg()?)?].fallback.clone()?;
        // In an inlined frame, gdb 13 computes an entry value from the wrong frame's registers.
        let scope = self.subjects.tracks[track].scope;
        let is_inlined = || inline_chain(&self.function.scopes, scope).next().is_some();
        (matches!(fallback, Whereabouts::Memory(_)) || !is_inlined()).then_some(fallback)
    }
}
