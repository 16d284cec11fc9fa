//! What is known at one point of the code, and how an effect changes that.
//!
//! Neighbouring blocks mostly agree, so the state remembers what it has changed since the start of
//! the block, and touches nothing else to save itself or to move on to the next.

use gimlet_base::{IndexVec, ScopeId, index_vec};
use gimlet_gimple::Piece;
use gimlet_x86::{Reg, RegSet, Whereabouts};
use smallvec::SmallVec;

use super::effects::{Effect, StorageId};
use super::facts::{Claim, Editor, Fact, Facts};
use super::subjects::{SourceId, Subjects, TrackId, ValueId};
use crate::Frame;

type Values = SmallVec<[ValueId; 4]>;

/// A value is followed to no more places than this. A null pointer may be in hundreds.
const MOST_PLACES: usize = 6;

pub struct State<'a> {
    frame: &'a Frame,
    subjects: &'a Subjects<'a>,
    contents: IndexVec<StorageId, Values>,
    places: IndexVec<ValueId, SmallVec<[StorageId; 4]>>,
    bound: IndexVec<TrackId, Option<SourceId>>,
    /// A superset of the registers with contents.
    occupied: RegSet,
    loaded: Facts,
    /// The facts that may have begun or ceased to hold since `loaded` was all there was.
    journal: Vec<Fact>,
    /// Empty, and kept for its capacity.
    refused: Vec<Fact>,
    /// How many facts and pages `save` has gone through.
    pub effort: usize,
    /// The values that have moved, and those that stand for the tracks that were bound, since the
    /// reader last emptied this.
    pub changed: Vec<ValueId>,
}

impl<'a> State<'a> {
    pub fn new(frame: &'a Frame, subjects: &'a Subjects<'a>) -> Self {
        Self {
            frame,
            subjects,
            contents: index_vec![SmallVec::new(); StorageId::count(frame)],
            places: index_vec![SmallVec::new(); subjects.values.len()],
            bound: index_vec![None; subjects.tracks.len()],
            occupied: RegSet::EMPTY,
            loaded: Facts::default(),
            journal: Vec::new(),
            refused: Vec::new(),
            effort: 0,
            changed: Vec::new(),
        }
    }

    /// Comes to know these facts and no others.
    pub fn load(&mut self, facts: Facts) {
        for index in 0..self.journal.len() {
            let fact = self.journal[index];
            self.assume(fact, facts.contains(fact));
        }
        let earlier = std::mem::replace(&mut self.loaded, facts.clone());
        earlier.differences(&facts, |fact, holds| self.assume(fact, holds));
        self.journal.clear();
    }

    /// Forgets the facts of the scopes that `lasts` refuses, and gives the rest.
    pub fn save(&mut self, editor: &mut Editor, lasts: impl Fn(ScopeId) -> bool) -> Facts {
        self.place_tracks();
        self.journal.sort_unstable();
        self.journal.dedup();
        let (mut refused, mut asked) = (std::mem::take(&mut self.refused), 0);
        let revised = editor.revised(&self.loaded, &self.journal, &lasts, |fact, is_doubted| {
            asked += 1;
            if !lasts(self.subjects.scope_of(fact.claim())) {
                refused.push(fact);
                return false;
            }
            !is_doubted || self.knows(fact.claim())
        });
        self.effort += asked + self.loaded.page_count();
        refused.drain(..).for_each(|fact| self.assume(fact, false));
        if let Some(revised) = revised {
            self.loaded = revised;
        }
        self.journal.clear();
        self.refused = refused;
        self.loaded.clone()
    }

    /// Puts the value that stands for a track wherever the value that it is bound to has come.
    fn place_tracks(&mut self) {
        let Subjects { tracks, sources, values, .. } = self.subjects;
        for index in 0..self.journal.len() {
            match self.journal[index].claim() {
                claim if !self.knows(claim) => {}
                Claim::Bound(track, source) => {
                    let value = sources[source].value.filter(|_| tracks[track].source_count > 1);
                    let places = value.map(|value| self.places[value].clone()).unwrap_or_default();
                    places.into_iter().for_each(|place| self.put(tracks[track].own, place));
                }
                Claim::Holds(place, value) => {
                    for &(track, source) in &values[value].followers {
                        if self.bound[track] == Some(source) {
                            self.put(tracks[track].own, place);
                        }
                    }
                }
            }
        }
    }

    #[inline]
    fn knows(&self, claim: Claim) -> bool {
        match claim {
            Claim::Holds(place, value) => self.places[value].contains(&place),
            Claim::Bound(track, source) => self.bound[track] == Some(source),
        }
    }

    fn assume(&mut self, fact: Fact, holds: bool) {
        match fact.claim() {
            claim if self.knows(claim) == holds => {}
            Claim::Holds(place, value) if holds => self.add(value, place),
            Claim::Holds(place, value) => {
                remove(&mut self.contents[place], value);
                remove(&mut self.places[value], place);
                self.changed.push(value);
            }
            Claim::Bound(track, source) => {
                self.bound[track] = holds.then_some(source);
                self.changed.push(self.subjects.tracks[track].own);
            }
        }
    }

    pub fn bound(&self, track: TrackId) -> Option<SourceId> {
        self.bound[track]
    }

    pub fn values_in(&self, reg: Reg) -> &[ValueId] {
        &self.contents[StorageId::from(reg)]
    }

    /// The place of a value that is likely to last longest, so that its ranges are few.
    pub fn find(&self, value: ValueId) -> Option<Whereabouts> {
        let rank = |&place: &StorageId| {
            let is_kept = place.register().is_none_or(|reg| RegSet::CALLEE_SAVED.contains(reg));
            (is_kept, place)
        };
        self.places[value].iter().copied().max_by_key(rank)?.whereabouts(self.frame)
    }

    pub fn apply(&mut self, effects: &[Effect]) {
        for &effect in effects {
            match effect {
                Effect::Clobber(place) => self.clobber(place),
                Effect::ClobberRegisters(regs) => {
                    (regs & self.occupied).iter().for_each(|reg| self.clobber(reg.into()));
                    self.occupied = self.occupied - regs;
                }
                Effect::ClobberSlots => {
                    let slots = self.contents.indices().filter(|it| it.register().is_none());
                    slots.for_each(|slot| self.clobber(slot));
                }
                Effect::Copy { from, to, size } => self.fill(to, self.read(from, size)),
                Effect::Swap { places: [a, b], size } => {
                    let (in_a, in_b) = (self.read(a, size), self.read(b, size));
                    self.fill(a, in_b);
                    self.fill(b, in_a);
                }
                Effect::Put(value, place) => self.put(value, place),
                Effect::Forget(value) => self.forget(value),
                Effect::Bind(source) => self.bind(source),
            }
        }
    }

    fn bind(&mut self, source: SourceId) {
        let Subjects { tracks, sources, tracks_of, .. } = self.subjects;
        let id = sources[source].track;
        for &other in &tracks_of[tracks[id].variable] {
            if overlap(tracks[other].piece, tracks[id].piece) {
                let now = Some(source).filter(|&it| other == id && !sources[it].is_lost);
                let earlier = std::mem::replace(&mut self.bound[other], now);
                let involved = earlier.into_iter().chain(now);
                self.journal.extend(involved.map(|it| Fact::from(Claim::Bound(other, it))));
                self.changed.push(tracks[other].own);
                self.forget(tracks[other].own);
            }
        }
    }

    /// The values that `size` bytes of a place hold.
    #[inline]
    fn read(&self, place: StorageId, size: u8) -> Values {
        let mut values = Values::from_slice(&self.contents[place]);
        values.retain(|it| self.subjects.values[*it].size <= size.into());
        values
    }

    #[inline]
    fn fill(&mut self, place: StorageId, values: Values) {
        self.clobber(place);
        values.iter().for_each(|&value| self.put(value, place));
    }

    #[inline]
    fn clobber(&mut self, place: StorageId) {
        while let Some(value) = self.contents[place].pop() {
            remove(&mut self.places[value], place);
            self.record(value, place);
        }
    }

    #[inline]
    fn forget(&mut self, value: ValueId) {
        while let Some(place) = self.places[value].pop() {
            remove(&mut self.contents[place], value);
            self.record(value, place);
        }
    }

    fn put(&mut self, value: ValueId, place: StorageId) {
        if self.places[value].len() < MOST_PLACES && !self.places[value].contains(&place) {
            self.add(value, place);
        }
    }

    fn add(&mut self, value: ValueId, place: StorageId) {
        self.places[value].push(place);
        self.contents[place].push(value);
        place.register().into_iter().for_each(|reg| self.occupied.insert(reg));
        self.record(value, place);
    }

    #[inline]
    fn record(&mut self, value: ValueId, place: StorageId) {
        self.journal.push(Claim::Holds(place, value).into());
        self.changed.push(value);
    }
}

#[inline]
fn remove<Id: PartialEq>(ids: &mut SmallVec<[Id; 4]>, id: Id) {
    if let Some(index) = ids.iter().position(|it| *it == id) {
        ids.swap_remove(index);
    }
}

fn overlap(a: Option<Piece>, b: Option<Piece>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a.offset < b.offset + b.size && b.offset < a.offset + a.size)
}
