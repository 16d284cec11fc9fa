//! What is known at one point of the code, and how an insn changes that.

use std::rc::Rc;

use gimlet_base::{BitSet, IndexVec, define_id, index_vec};
use gimlet_gimple::Piece;
use gimlet_x86::{self as x86, Mem, Mode, Operand, Reg, RegSet, Role, Whereabouts, pat};
use smallvec::SmallVec;

use super::expression;
use super::subjects::{SourceId, Subjects, TrackId, ValueId};
use crate::{Frame, Insn, Kind, Note};

define_id! {
    /// A hard register, by its number, or a spill slot.
    pub struct Place;
}

const REGISTER_COUNT: usize = 32;
/// Spill slots are aligned to this, and do not overlap.
const SLOT_UNIT: i32 = 8;

/// One thing that is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Holds(Place, ValueId),
    /// The source's bind was the last of the track.
    Bound(TrackId, SourceId),
}

/// A [`State`] at rest: its facts, in order.
pub type Facts = Rc<[Fact]>;

type Values = SmallVec<[ValueId; 4]>;

pub struct State<'a> {
    frame: &'a Frame,
    subjects: &'a Subjects<'a>,
    contents: IndexVec<Place, Values>,
    places: IndexVec<ValueId, SmallVec<[Place; 4]>>,
    bound: IndexVec<TrackId, Option<SourceId>>,
    /// Supersets of the places with contents and of the tracks that are bound.
    used_places: BitSet<Place>,
    used_tracks: BitSet<TrackId>,
    /// The values that have moved, and those that stand for the tracks that were bound, since the
    /// reader last emptied this.
    pub changed: Vec<ValueId>,
    scratch: Vec<(TrackId, SourceId)>,
}

impl<'a> State<'a> {
    pub fn new(frame: &'a Frame, subjects: &'a Subjects<'a>) -> Self {
        let place_count = REGISTER_COUNT + frame.spill_area.len().div_ceil(SLOT_UNIT as usize);
        Self {
            frame,
            subjects,
            contents: index_vec![SmallVec::new(); place_count],
            places: index_vec![SmallVec::new(); subjects.values.len()],
            bound: index_vec![None; subjects.tracks.len()],
            used_places: BitSet::new(place_count),
            used_tracks: BitSet::new(subjects.tracks.len()),
            changed: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Comes to know these facts and no others. Only what differs counts as changed, since
    /// neighbouring blocks mostly agree.
    pub fn load(&mut self, facts: &[Fact]) {
        let mut rest = facts;
        for place in self.used_places.iter() {
            rest = &rest[rest
                .iter()
                .take_while(|it| matches!(it, Fact::Holds(at, _) if *at < place))
                .count()..];
            let here =
                rest.iter().take_while(|it| matches!(it, Fact::Holds(at, _) if *at == place));
            self.contents[place].retain(|&mut value| {
                let stays = here.clone().any(|&it| it == Fact::Holds(place, value));
                if !stays {
                    self.places[value].retain(|it| *it != place);
                    self.changed.push(value);
                }
                stays
            });
        }
        for track in self.used_tracks.iter() {
            let Some(source) = self.bound[track] else { continue };
            let fact = Fact::Bound(track, source);
            rest = &rest[rest.iter().take_while(|&&it| it < fact).count()..];
            if rest.first() != Some(&fact) {
                self.bound[track] = None;
                self.changed.push(self.subjects.tracks[track].own);
            }
        }
        self.used_places.clear();
        self.used_tracks.clear();
        for &fact in facts {
            match fact {
                Fact::Holds(place, value) => self.put(value, place),
                Fact::Bound(_, source) => self.set_bound(source),
            }
        }
    }

    /// The facts in order, but for those of the tracks that `is_wanted` refuses.
    pub fn save(&mut self, facts: &mut Vec<Fact>, is_wanted: impl Fn(TrackId) -> bool) {
        let Subjects { tracks, sources, values, .. } = self.subjects;
        let mut bound = std::mem::take(&mut self.scratch);
        let wanted = self.used_tracks.iter().filter(|&track| is_wanted(track));
        bound.extend(wanted.filter_map(|track| Some((track, self.bound[track]?))));
        for &(track, source) in bound.iter().filter(|it| tracks[it.0].source_count > 1) {
            let Some(value) = sources[source].value else { continue };
            for index in 0..self.places[value].len() {
                self.put(tracks[track].own, self.places[value][index]);
            }
        }
        facts.clear();
        for place in self.used_places.iter() {
            self.contents[place].sort_unstable();
            let wanted =
                self.contents[place].iter().filter(|&&it| values[it].owner.is_none_or(&is_wanted));
            facts.extend(wanted.map(|&value| Fact::Holds(place, value)));
        }
        facts.extend(bound.drain(..).map(|(track, source)| Fact::Bound(track, source)));
        self.scratch = bound;
    }

    pub fn bound(&self, track: TrackId) -> Option<SourceId> {
        self.bound[track]
    }

    pub fn values_in(&self, reg: Reg) -> &[ValueId] {
        &self.contents[Place::new(reg.index())]
    }

    /// The place of a value that is likely to last longest, so that its ranges are few.
    pub fn find(&self, value: ValueId) -> Option<Whereabouts> {
        let rank = |&place: &Place| {
            let is_kept = register(place).is_none_or(|reg| RegSet::CALLEE_SAVED.contains(reg));
            (is_kept, place)
        };
        let place = self.places[value].iter().copied().max_by_key(rank)?;
        match register(place) {
            Some(reg) => Some(Whereabouts::Register(reg)),
            None => {
                let offset = (place.index() - REGISTER_COUNT) as i32 * SLOT_UNIT;
                let slot = Mem::at(self.frame.base(), self.frame.spill_area.start + offset);
                expression::address(self.frame, &slot).map(Whereabouts::Memory)
            }
        }
    }

    pub fn step(&mut self, insn: &Insn) {
        match &insn.kind {
            Kind::Machine(machine) => self.machine(machine),
            Kind::Bind(_) => self.bind(self.subjects.source_of(insn)),
            &Kind::Note(Note::Defined(pseudo, place)) => self.define(pseudo, place),
            Kind::Call(call) => self.clobber_all(call.clobbers),
            Kind::Asm(asm) | Kind::AsmGoto(asm) => {
                self.clobber_all(asm.clobbers);
                insn.each_operand(|operand, role| self.overwrite(operand, role));
            }
            _ => {}
        }
    }

    fn bind(&mut self, source: SourceId) {
        let Subjects { tracks, sources, tracks_of, .. } = self.subjects;
        let track = &tracks[sources[source].track];
        for &other in &tracks_of[track.variable] {
            if overlap(tracks[other].piece, track.piece) {
                self.bound[other] = None;
                self.forget(tracks[other].own);
            }
        }
        if !sources[source].bind.bind.expression.is_empty() {
            self.set_bound(source);
        }
    }

    fn set_bound(&mut self, source: SourceId) {
        let track = self.subjects.sources[source].track;
        self.used_tracks.insert(track);
        if self.bound[track].replace(source) != Some(source) {
            self.changed.push(self.subjects.tracks[track].own);
        }
    }

    fn define(&mut self, pseudo: Reg, place: Option<Operand>) {
        let Some(value) = self.subjects.pseudo(pseudo) else { return };
        // A parameter has only ever the one value.
        if self.subjects.values[value].fallback.is_none() {
            self.forget(value);
        }
        if let Some(place) = place.and_then(|place| self.place(&place)) {
            self.put(value, place);
        }
    }

    fn machine(&mut self, insn: &x86::Insn) {
        let size = insn.mode.size();
        let mut arriving = SmallVec::<[(usize, Values); 2]>::new();
        match insn.pattern {
            pat::MOV | pat::MOV_FLOAT | pat::MOV_VECTOR => {
                arriving.push((0, self.read(&insn[1], size)))
            }
            pat::ZERO_EXTEND_SI | pat::SIGN_EXTEND_SI => arriving.push((0, self.read(&insn[1], 4))),
            pat::CLEAR => arriving.push((0, self.read(&Operand::Imm(0), 8))),
            pat::SWAP => {
                arriving.extend([(0, self.read(&insn[1], size)), (1, self.read(&insn[0], size))])
            }
            _ => {}
        }
        // Writing 32 bits of a register clears the rest.
        if let (pat::MOV, Mode::SI, &[Operand::Reg(_), Operand::Imm(bits)]) =
            (insn.pattern, insn.mode, insn.operands())
        {
            arriving[0].1.extend(self.subjects.constant(i64::from(bits as u32), 8));
        }
        insn.constrained().for_each(|(operand, it)| self.overwrite(operand, it.role));
        self.clobber_all(insn.pattern.implicit_defs());
        for (position, values) in arriving {
            if let Some(place) = self.place(&insn[position]) {
                values.into_iter().for_each(|value| self.put(value, place));
            }
        }
    }

    /// The values that `size` bytes of an operand hold.
    fn read(&self, operand: &Operand, size: u32) -> Values {
        if let Operand::Imm(bits) = *operand {
            let sizes = [4, 8].into_iter().filter(|&it| it <= size);
            return sizes.filter_map(|size| self.subjects.constant(bits, size)).collect();
        }
        let held = self.place(operand).map_or(&[][..], |place| &self.contents[place]);
        held.iter().copied().filter(|&it| self.subjects.values[it].size <= size).collect()
    }

    #[inline]
    fn overwrite(&mut self, operand: &Operand, role: Role) {
        if role.writes()
            && let Some(place) = self.place(operand)
        {
            self.clobber(place);
        }
    }

    fn clobber_all(&mut self, regs: RegSet) {
        regs.iter().for_each(|reg| self.clobber(Place::new(reg.index())));
    }

    #[inline]
    fn clobber(&mut self, place: Place) {
        while let Some(value) = self.contents[place].pop() {
            self.places[value].retain(|it| *it != place);
            self.changed.push(value);
        }
        // Slots that only their base register can find are lost with it.
        let base = self.frame.base();
        if place.index() == base.index() && self.frame.offset_from_cfa(base).is_none() {
            (REGISTER_COUNT..self.contents.len()).for_each(|slot| self.clobber(Place::new(slot)));
        }
    }

    fn forget(&mut self, value: ValueId) {
        for place in self.places[value].drain(..) {
            self.contents[place].retain(|it| *it != value);
        }
        self.changed.push(value);
    }

    fn put(&mut self, value: ValueId, place: Place) {
        self.used_places.insert(place);
        if !self.places[value].contains(&place) {
            self.places[value].push(place);
            self.contents[place].push(value);
            self.changed.push(value);
        }
    }

    #[inline]
    fn place(&self, operand: &Operand) -> Option<Place> {
        match *operand {
            Operand::Reg(reg) if reg.is_hard() => Some(Place::new(reg.index())),
            Operand::Mem(Mem { base, index: None, disp, .. })
                if base == Some(self.frame.base()) && self.frame.spill_area.contains(&disp) =>
            {
                let slot = (disp - self.frame.spill_area.start) / SLOT_UNIT;
                Some(Place::new(REGISTER_COUNT + slot as usize))
            }
            _ => None,
        }
    }
}

fn register(place: Place) -> Option<Reg> {
    (place.index() < REGISTER_COUNT).then(|| Reg::new(place.index() as u32))
}

fn overlap(a: Option<Piece>, b: Option<Piece>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a.offset < b.offset + b.size && b.offset < a.offset + a.size)
}
