//! Orders moves that are meant to happen at once.
//!
//! A move runs when no other still needs its destination. What is left then is cycles, each of which
//! is opened with a spare register, exchanges, or a scratch slot. Constants come last, as they read
//! nothing. No insn made here changes the flags.

use gimlet_base::FxHashMap;
use gimlet_x86::{self as x86, Mode, Operand, Reg, RegClass, RegSet, insn, pat};

use super::place::{Constants, Place, Value, slot};
use crate::Frame;

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: Value,
    pub to: Value,
}

/// What the moves that have not run yet do with one place.
#[derive(Clone, Copy, Default)]
struct Traffic {
    readers: u32,
    writer: Option<usize>,
}

#[derive(Default)]
pub struct Mover {
    moves: Vec<Move>,
    constants: Vec<Move>,
    traffic: FxHashMap<Place, Traffic>,
    /// Frame slots for when no register is free: one to open a cycle, one to borrow a register.
    scratch: [Option<i32>; 2],
}

impl Mover {
    #[inline]
    pub fn add(&mut self, it: Move) {
        match it.from.place {
            Place::Constant(_) => self.constants.push(it),
            from if from != it.to.place => self.moves.push(it),
            _ => {}
        }
    }

    /// Asks for a value to be in a register.
    #[inline]
    pub fn fetch(&mut self, from: Value, reg: Reg) {
        self.add(Move { from, to: from.moved_to(reg) });
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.moves.is_empty() && self.constants.is_empty()
    }

    /// Insns for the moves added so far. They may overwrite the `free` registers that no move names.
    pub fn resolve(&mut self, free: RegSet, constants: &Constants, frame: &mut Frame) -> Insns {
        let registers = |pick: fn(&Move) -> Value| -> RegSet {
            self.moves.iter().chain(&self.constants).filter_map(|it| pick(it).reg()).collect()
        };
        let (read, written) = (registers(|it| it.from), registers(|it| it.to));
        let free = free - read - written;
        let mut writer = Writer { free, frame, scratch: &mut self.scratch, insns: Insns::new() };
        let may_conflict =
            |it: &Move| it.to.reg().is_none_or(|reg| read.contains(reg)) && self.moves.len() > 1;
        if self.moves.iter().any(may_conflict) {
            order(&self.moves, &mut self.traffic, &mut writer);
        } else {
            self.moves.iter().for_each(|&it| writer.copy(it));
        }
        self.moves.clear();
        for Move { from, to } in self.constants.drain(..) {
            writer.make(from, to, constants);
        }
        writer.insns
    }
}

pub type Insns = smallvec::SmallVec<[x86::Insn; 6]>;

fn order(moves: &[Move], traffic: &mut FxHashMap<Place, Traffic>, writer: &mut Writer) {
    traffic.clear();
    for (index, it) in moves.iter().enumerate() {
        traffic.entry(it.from.place).or_default().readers += 1;
        traffic.entry(it.to.place).or_default().writer = Some(index);
    }
    for first in moves {
        let mut freed = first.to.place;
        while let Some(Traffic { readers: 0, writer: waiting }) = traffic.get_mut(&freed)
            && let Some(index) = waiting.take()
        {
            writer.copy(moves[index]);
            freed = moves[index].from.place;
            traffic.entry(freed).or_default().readers -= 1;
        }
    }
    for first in moves {
        let mut next = first.to.place;
        let cycle: Vec<Move> = std::iter::from_fn(|| {
            let it = moves[traffic.get_mut(&next)?.writer.take()?];
            next = it.from.place;
            Some(it)
        })
        .collect();
        writer.rotate(&cycle);
    }
}

struct Writer<'a> {
    free: RegSet,
    frame: &'a mut Frame,
    scratch: &'a mut [Option<i32>; 2],
    insns: Insns,
}

impl Writer<'_> {
    fn spare(&self, mode: Mode) -> Option<Reg> {
        let is_general = RegClass::of(mode) == RegClass::General;
        (self.free & if is_general { RegSet::GENERAL } else { RegSet::SSE }).first()
    }

    fn scratch_slot(&mut self, which: usize) -> i32 {
        let size = self.whole_vector().size();
        *self.scratch[which].get_or_insert_with(|| self.frame.allocate_spill(size))
    }

    fn whole_vector(&self) -> Mode {
        Mode::vector(Mode::DI, self.frame.has_wide_vectors)
    }

    fn copy(&mut self, Move { from, to }: Move) {
        let insn = match (to.place, from.place) {
            (Place::Reg(to), Place::Reg(reg)) => x86::Insn::mov(from.mode, to, reg),
            (Place::Reg(to), Place::Slot(at)) => x86::Insn::mov(from.mode, to, slot(at, from.mode)),
            (Place::Slot(at), Place::Reg(reg)) => x86::Insn::mov(to.mode, slot(at, to.mode), reg),
            _ => return self.store_through_register(to, |this, to| this.copy(Move { from, to })),
        };
        self.insns.push(insn);
    }

    fn make(&mut self, from: Value, to: Value, constants: &Constants) {
        let Place::Constant(index) = from.place else { unreachable!("only constants are made") };
        let remat = constants.get(index);
        match (to.place, remat.short_integer(to.mode)) {
            (Place::Reg(reg), _) => self.insns.push(remat.into_insn(reg.into())),
            (Place::Slot(at), Some(value)) => {
                self.insns.push(x86::Insn::mov(to.mode, slot(at, to.mode), Operand::Imm(value)));
            }
            _ => self.store_through_register(to, |this, to| this.make(from, to, constants)),
        }
    }

    /// Stores what `fetch` puts in a register: a spare one, or one that is saved meanwhile.
    fn store_through_register(&mut self, to: Value, fetch: impl FnOnce(&mut Self, Value)) {
        if let Some(reg) = self.spare(to.mode) {
            fetch(self, to.moved_to(reg));
            return self.copy(Move { from: to.moved_to(reg), to });
        }
        let borrowed = match RegClass::of(to.mode) {
            RegClass::General => Value::in_register(Reg::RAX, Mode::DI),
            _ => Value::in_register(Reg::XMM0, self.whole_vector()),
        };
        let saved = Value { place: Place::Slot(self.scratch_slot(1)), ..borrowed };
        self.copy(Move { from: borrowed, to: saved });
        fetch(self, Value { mode: to.mode, ..borrowed });
        self.copy(Move { from: borrowed, to });
        self.copy(Move { from: saved, to: borrowed });
    }

    /// Each move reads what the next one writes, and the last what the first writes.
    fn rotate(&mut self, cycle: &[Move]) {
        let Some((&last, others)) = cycle.split_last() else { return };
        let (spare, free) = (self.spare(last.from.mode), self.free);
        let general = |value: Value| value.reg().filter(|&reg| RegSet::GENERAL.contains(reg));
        if spare.is_none() && cycle.iter().all(|it| general(it.to).is_some()) {
            for (a, b) in others.iter().filter_map(|it| it.to.reg().zip(it.from.reg())) {
                self.insns.push(insn!(pat::SWAP, Mode::DI, a, b, a, b));
            }
            return;
        }
        let place = spare.map_or_else(|| Place::Slot(self.scratch_slot(0)), Place::Reg);
        let aside = Value { place, ..last.from };
        self.copy(Move { from: last.from, to: aside });
        self.free = spare.map_or(free, |reg| free.without(reg));
        others.iter().for_each(|&it| self.copy(it));
        self.copy(Move { from: aside, to: last.to });
        self.free = free;
    }
}
