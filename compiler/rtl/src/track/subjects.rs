//! Numbers what tracking deals with: the parts of variables, their binds, and the values in those.

use gimlet_base::{FxHashMap, IndexVec, ScopeId, define_id, index_vec};
use gimlet_gimple::{DebugOp, Piece, VariableId};
use gimlet_x86::{self as x86, Mode, Operand, Reg, RegSet, Whereabouts};
use smallvec::SmallVec;

use super::facts::Claim;
use super::{expression, just};
use crate::{Bind, Function, Insn, InsnId, Kind, Note};

define_id! { pub struct TrackId; }
define_id! { pub struct SourceId; }
define_id! { pub struct ValueId; }

/// A variable, or a piece of one.
pub struct Track {
    pub variable: VariableId,
    pub scope: ScopeId,
    pub piece: Option<Piece>,
    /// Stands for whatever value it has now. Where paths bind it differently but leave it in the
    /// same register, as at the head of a loop, that is all there is to know.
    pub own: ValueId,
    pub source_count: u32,
}

/// What a bind says. Copies of a bind have the same source, and so agree where paths join.
pub struct Source<'a> {
    pub track: TrackId,
    pub bind: &'a Bind,
    /// The value, if it is just a pseudo or a constant.
    pub value: Option<ValueId>,
    pub is_lost: bool,
}

#[derive(Default)]
pub struct Value {
    /// A move of fewer bytes does not carry it.
    pub size: u32,
    /// Where it can always be found: a parameter's incoming slot, or its register on entry.
    pub fallback: Option<Whereabouts>,
    /// The sources that are just this value, of the tracks that have several.
    pub followers: SmallVec<[(TrackId, SourceId); 2]>,
    /// For the value that stands for a track.
    pub owner: Option<TrackId>,
}

pub struct Subjects<'a> {
    pub tracks: IndexVec<TrackId, Track>,
    pub sources: IndexVec<SourceId, Source<'a>>,
    pub values: IndexVec<ValueId, Value>,
    pub tracks_of: IndexVec<VariableId, SmallVec<[TrackId; 1]>>,
    /// The scope of each value's owner, or else the function's.
    value_scopes: IndexVec<ValueId, ScopeId>,
    insn_sources: IndexVec<InsnId, Option<SourceId>>,
    pseudo_values: Vec<Option<ValueId>>,
    /// By their bits and size.
    constant_values: FxHashMap<(i64, u32), ValueId>,
}

impl<'a> Subjects<'a> {
    pub fn of(function: &'a Function) -> Self {
        let mut subjects = Self {
            tracks: IndexVec::new(),
            sources: IndexVec::new(),
            values: IndexVec::new(),
            tracks_of: index_vec![SmallVec::new(); function.variables.len()],
            value_scopes: IndexVec::new(),
            insn_sources: index_vec![None; function.insn_bound()],
            pseudo_values: vec![None; function.pseudos.len()],
            constant_values: FxHashMap::default(),
        };
        let mut known = FxHashMap::default();
        let mut in_memory = Vec::new();
        for insn in function.ordered_blocks().flat_map(|(_, block)| &block.insns) {
            match &insn.kind {
                Kind::Bind(bind) => {
                    let track = subjects.track(function, bind);
                    let key = (track, bind.operands.first().copied());
                    let source = match known.get(&key) {
                        Some(&source) if subjects.says(source, bind) => source,
                        _ => subjects.add_source(function, track, bind),
                    };
                    known.insert(key, source);
                    subjects.insn_sources[insn.id] = Some(source);
                }
                &Kind::Note(Note::Defined(pseudo, Some(Operand::Mem(place)))) => {
                    in_memory.push((pseudo, expression::address(&function.frame, &place)));
                }
                _ => {}
            }
        }
        subjects.add_constants();
        subjects.add_followers();
        let scope = |it: &Value| it.owner.map_or(ScopeId::FUNCTION, |it| subjects.tracks[it].scope);
        subjects.value_scopes = subjects.values.iter().map(scope).collect();
        for arrival in function.arrivals.iter().filter(|it| RegSet::GENERAL.contains(it.reg)) {
            let entry_value = Whereabouts::Value(just(x86::DebugOp::EntryValue(arrival.reg)));
            subjects.set_fallback(arrival.value.reg(), entry_value);
        }
        for (pseudo, address) in in_memory {
            // Above the canonical frame address are the arguments, which nothing writes.
            if let Some(address) = address.filter(|it| matches!(it[..], [x86::DebugOp::Frame(0..)]))
            {
                subjects.set_fallback(Some(pseudo), Whereabouts::Memory(address));
            }
        }
        subjects
    }

    pub fn source_of(&self, bind: &Insn) -> SourceId {
        self.insn_sources[bind.id].expect("every bind has a source")
    }

    /// The scope outside which a claim is of no interest.
    #[inline]
    pub fn scope_of(&self, claim: Claim) -> ScopeId {
        match claim {
            Claim::Holds(_, value) => self.value_scopes[value],
            Claim::Bound(track, _) => self.tracks[track].scope,
        }
    }

    /// `None` unless some bind names it.
    #[inline]
    pub fn pseudo(&self, pseudo: Reg) -> Option<ValueId> {
        self.pseudo_values[pseudo.pseudo_index()?]
    }

    /// The value that the low `size` bytes of `bits` are, if that is of interest.
    #[inline]
    pub fn constant(&self, bits: i64, size: u32) -> Option<ValueId> {
        self.constant_values.get(&constant_key(bits, size)).copied()
    }

    fn says(&self, source: SourceId, bind: &Bind) -> bool {
        self.sources[source].bind == bind
    }

    fn track(&mut self, function: &Function, bind: &Bind) -> TrackId {
        let gimlet_gimple::Bind { variable, piece, .. } = bind.bind;
        let known = self.tracks_of[variable].iter().find(|&&it| self.tracks[it].piece == piece);
        known.copied().unwrap_or_else(|| {
            let track = self.tracks.next_idx();
            let own = self.values.push(Value { owner: Some(track), ..Value::default() });
            self.tracks_of[variable].push(track);
            let scope = function.variables[variable].scope;
            self.tracks.push(Track { variable, scope, piece, own, source_count: 0 })
        })
    }

    fn add_source(&mut self, function: &Function, track: TrackId, bind: &'a Bind) -> SourceId {
        for index in bind.operands.iter().filter_map(|it| it.reg()?.pseudo_index()) {
            let size = function.pseudos[index].size();
            self.pseudo_values[index]
                .get_or_insert_with(|| self.values.push(Value { size, ..Value::default() }));
        }
        let value = plain_operand(bind).and_then(|it| self.pseudo(it.reg()?));
        if let Some(value) = value {
            let own = self.tracks[track].own;
            self.values[own].size = self.values[own].size.max(self.values[value].size);
        }
        self.tracks[track].source_count += 1;
        self.sources.push(Source { track, bind, value, is_lost: bind.bind.expression.is_empty() })
    }

    fn add_followers(&mut self) {
        for (id, source) in self.sources.iter_enumerated() {
            if let Some(value) = source.value.filter(|_| self.tracks[source.track].source_count > 1)
            {
                self.values[value].followers.push((source.track, id));
            }
        }
    }

    /// A constant is worth finding in a register only if its variable is there on other paths.
    fn add_constants(&mut self) {
        for source in &mut self.sources {
            let size = self.values[self.tracks[source.track].own].size;
            if let (Some(&Operand::Imm(bits)), 4 | 8) = (plain_operand(source.bind), size) {
                let known = self.constant_values.entry(constant_key(bits, size));
                let new = || self.values.push(Value { size, ..Value::default() });
                source.value = Some(*known.or_insert_with(new));
            }
        }
    }

    fn set_fallback(&mut self, pseudo: Option<Reg>, whereabouts: Whereabouts) {
        if let Some(value) = pseudo.and_then(|pseudo| self.pseudo(pseudo)) {
            self.values[value].fallback = Some(whereabouts);
        }
    }
}

/// The operand of a bind that computes nothing.
pub fn plain_operand(bind: &Bind) -> Option<&Operand> {
    match bind.bind.expression[..] {
        [DebugOp::Operand(index)] => bind.operands.get(usize::from(index)),
        _ => None,
    }
}

fn constant_key(bits: i64, size: u32) -> (i64, u32) {
    (if size == 4 { Mode::SI.sign_extend(bits) } else { bits }, size)
}
