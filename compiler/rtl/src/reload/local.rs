//! Carries out the decisions of [`-O0`'s allocator](crate::ira::local).
//!
//! Most insns only have their pseudos replaced, where they are. The moves that the others need are
//! collected, and merged into the block at its end.

use gimlet_base::{BitSet, Location};
use gimlet_gimple::StatementId;
use gimlet_x86::{self as x86, Mode, Operand, Reg, RegClass, RegSet, Role};
use smallvec::SmallVec;

use super::edges::name_sources;
use super::operands::{each_register, place_target};
use super::parallel::{Move, Mover};
use super::place::{Constants, Place, Value};
use crate::ira::local::{LocalAllocation, SCRATCH, Seat};
use crate::ira::{WebId, move_mode};
use crate::{Binding, BlockId, Call, Function, Insn, Kind, Note};

/// What a move may overwrite, unless it names it.
const SPARE: RegSet = RegSet::of(&[SCRATCH[0][0], SCRATCH[0][1], SCRATCH[1][0]]);

pub fn reload(function: &mut Function, allocation: &LocalAllocation, bound: BitSet<WebId>) {
    let layout = std::mem::take(&mut function.layout);
    function.layout.reserve(layout.len());
    let mut rewriter = Rewriter {
        function,
        seats: &allocation.0,
        has_binds: !bound.is_empty(),
        bound,
        constants: Constants::default(),
        mover: Mover::default(),
        origin: (Location::NONE, None),
        scratch_used: [0; 2],
        results: SmallVec::new(),
        added: Vec::new(),
        positions: Vec::new(),
    };
    layout.iter().for_each(|&block| rewriter.block(block));
    layout.iter().for_each(|&block| function.blocks[block].params.clear());
}

struct Rewriter<'a> {
    function: &'a mut Function,
    seats: &'a [Seat],
    /// The pseudos that some bind names.
    bound: BitSet<WebId>,
    has_binds: bool,
    constants: Constants,
    mover: Mover,

    /// What new insns are said to come from.
    origin: (Location, Option<StatementId>),
    /// How many scratch registers of each class the insn has.
    scratch_used: [usize; 2],
    /// The pseudos that the insn defines, each with the register that it leaves it in.
    results: SmallVec<[(Reg, Reg); 6]>,
    /// The block's new insns; and for each, how many of the old ones go before it.
    added: Vec<Insn>,
    positions: Vec<usize>,
}

impl Rewriter<'_> {
    fn block(&mut self, id: BlockId) {
        self.function.layout.push(id);
        self.origin = (Location::NONE, None);
        if self.has_binds {
            for param in self.function.blocks[id].params.clone() {
                self.note_definition(param, self.value(param));
            }
            self.positions.resize(self.added.len(), 0);
        }
        let mut insns = std::mem::take(&mut self.function.blocks[id].insns);
        let mut has_idle_moves = false;
        for (position, insn) in insns.iter_mut().enumerate() {
            let is_easy = match &mut insn.kind {
                Kind::Machine(machine) => !self.has_binds && self.replace_pseudos(machine),
                Kind::Jump | Kind::Branch(_) | Kind::Note(_) | Kind::Bind(_) => true,
                _ => false,
            };
            if !is_easy {
                self.rewrite(insn, position);
            }
            has_idle_moves |= is_idle_move(insn);
        }
        self.pass_arguments(id, &insns);
        self.merge_added(&mut insns);
        if has_idle_moves {
            insns.retain(|insn| !is_idle_move(insn));
        }
        self.function.blocks[id].insns = insns;
    }

    /// Gives the pseudos that have registers those. Returns whether that was all that the insn needed.
    #[inline]
    fn replace_pseudos(&self, insn: &mut x86::Insn) -> bool {
        let register = |reg: Reg| match reg.pseudo_index().map(|index| self.seats[index]) {
            None => Some(reg),
            Some(Seat::Reg(reg)) => Some(reg),
            Some(_) => None,
        };
        let mut is_done = true;
        for (index, constraint) in insn.constraints().iter().enumerate() {
            let output = constraint.tied_to.and_then(|output| insn[output as usize].reg());
            match &mut insn[index] {
                Operand::Reg(reg) => match register(*reg) {
                    Some(hard) if constraint.fixed.or(output).is_none_or(|it| it == hard) => {
                        *reg = hard;
                    }
                    _ => is_done = false,
                },
                memory => each_register(memory, |reg| match register(*reg) {
                    Some(hard) => *reg = hard,
                    None => is_done = false,
                }),
            }
        }
        is_done
    }

    fn rewrite(&mut self, insn: &mut Insn, position: usize) {
        (self.origin, self.scratch_used) = ((insn.location, insn.statement), [0; 2]);
        match &mut insn.kind {
            Kind::Machine(machine) => self.machine(machine),
            Kind::Entry(params) => self.bind_results(params),
            Kind::Return(values) => self.bind_arguments(values),
            Kind::Call(call) => self.call(call, false),
            Kind::TailCall(call) => self.call(call, true),
            Kind::Switch(target, _) | Kind::ComputedJump(target) => self.in_registers(target),
            _ => {}
        }
        self.flush_moves();
        self.positions.resize(self.added.len(), position);
        for index in 0..self.results.len() {
            let (pseudo, reg) = self.results[index];
            let to = self.value(pseudo);
            self.note_definition(pseudo, to.moved_to(reg));
            self.mover.add(Move { from: to.moved_to(reg), to });
        }
        self.results.clear();
        self.flush_moves();
        self.positions.resize(self.added.len(), position + 1);
    }

    fn machine(&mut self, insn: &mut x86::Insn) {
        for (index, constraint) in insn.constraints().iter().enumerate() {
            let tied = constraint.tied_to.map(|output| insn[output as usize]);
            if let Some(memory @ Operand::Mem(_)) = tied {
                insn[index] = memory;
                continue;
            }
            let tied = tied.and_then(|it| it.reg());
            match (&mut insn[index], constraint.role, tied.or(constraint.fixed)) {
                (Operand::Reg(reg), Role::Use, Some(wanted)) => {
                    self.mover.fetch(self.value(*reg), wanted);
                    *reg = wanted;
                }
                (Operand::Reg(reg), role, fixed) if role.writes() => {
                    *reg = self.output(*reg, fixed)
                }
                (operand, ..) => self.in_registers(operand),
            }
        }
    }

    fn call(&mut self, call: &mut Call, is_tail: bool) {
        let leaves = is_tail || call.leaves_function();
        for operand in call.insn.operands_mut() {
            if leaves {
                let mut values = SmallVec::<[Value; 2]>::new();
                each_register(operand, |reg| values.push(self.value(*reg)));
                let (frame, mover) = (&self.function.frame, &mut self.mover);
                place_target(
                    operand,
                    &values,
                    (&call.args, is_tail),
                    frame,
                    &self.constants,
                    mover,
                );
            } else {
                self.in_registers(operand);
            }
        }
        self.bind_arguments(&mut call.args);
        self.bind_results(&mut call.results);
    }

    fn bind_arguments(&mut self, bindings: &mut [Binding]) {
        for binding in bindings {
            let passed = std::mem::replace(&mut binding.value, binding.reg.into());
            let value = self.argument(passed, binding.mode);
            self.mover.fetch(value, binding.reg);
        }
    }

    fn bind_results(&mut self, bindings: &mut [Binding]) {
        for binding in bindings {
            if let Operand::Reg(reg) = std::mem::replace(&mut binding.value, binding.reg.into()) {
                self.output(reg, Some(binding.reg));
            }
        }
    }

    /// The moves for an edge go before a plain jump, or else in a new block.
    fn pass_arguments(&mut self, id: BlockId, insns: &[Insn]) {
        for successor in 0..self.function.blocks[id].succs.len() {
            let edge = &mut self.function.blocks[id].succs[successor];
            if edge.args.is_empty() {
                continue;
            }
            let (args, sources, target) =
                (std::mem::take(&mut edge.args), edge.sources.clone(), edge.to);
            let mut destinations = SmallVec::<[Value; 2]>::new();
            for (index, arg) in args.into_iter().enumerate() {
                let to = self.value(self.function.blocks[target].params[index]);
                let from = self.argument(arg, to.mode);
                self.mover.add(Move { from, to });
                destinations.push(to);
            }
            let (jump, first) = (&insns[insns.len() - 1], self.added.len());
            let only_jumps = matches!(jump.kind, Kind::Jump);
            self.origin = (jump.location, jump.statement.filter(|_| only_jumps));
            self.flush_moves();
            name_sources(&mut self.added[first..], destinations.into_iter().zip(sources));
            if only_jumps {
                self.positions.resize(self.added.len(), insns.len() - 1);
            } else if self.added.len() > first {
                let middle = self.function.split_edge(id, successor);
                self.function.blocks[middle].insns.splice(0..0, self.added.drain(first..));
            }
        }
    }

    fn merge_added(&mut self, insns: &mut Vec<Insn>) {
        if self.added.is_empty() {
            return;
        }
        let merged = Vec::with_capacity(insns.len() + self.added.len());
        let (mut old, mut done) = (std::mem::replace(insns, merged).into_iter(), 0);
        for (insn, position) in self.added.drain(..).zip(self.positions.drain(..)) {
            insns.extend(old.by_ref().take(position - done));
            insns.push(insn);
            done = position;
        }
        insns.extend(old);
    }

    #[inline]
    fn value(&self, reg: Reg) -> Value {
        let place = match reg.pseudo_index().map(|index| self.seats[index]) {
            None => Place::Reg(reg),
            Some(Seat::Reg(reg)) => Place::Reg(reg),
            Some(Seat::Slot(offset)) => Place::Slot(offset),
            Some(Seat::None) => unreachable!("the allocator has seen every pseudo of the code"),
        };
        Value { place, mode: move_mode(self.function.mode_of(reg)) }
    }

    /// What an edge or a binding passes.
    #[inline]
    fn argument(&mut self, operand: Operand, mode: Mode) -> Value {
        match operand {
            Operand::Reg(reg) => self.value(reg),
            constant => self.constants.add(constant, mode, &mut self.function.constants),
        }
    }

    fn in_registers(&mut self, operand: &mut Operand) {
        each_register(operand, |reg| {
            let value = self.value(*reg);
            *reg = value.reg().unwrap_or_else(|| self.scratch(value.mode));
            self.mover.fetch(value, *reg);
        });
    }

    /// The register in which the insn is to leave a result.
    fn output(&mut self, reg: Reg, fixed: Option<Reg>) -> Reg {
        if !reg.is_pseudo() {
            return reg;
        }
        let value = self.value(reg);
        let written = fixed.or(value.reg()).unwrap_or_else(|| self.scratch(value.mode));
        self.results.push((reg, written));
        written
    }

    fn scratch(&mut self, mode: Mode) -> Reg {
        let class = usize::from(RegClass::of(mode) != RegClass::General);
        let reg = SCRATCH[class][self.scratch_used[class]];
        self.scratch_used[class] += 1;
        self.function.frame.saved |= RegSet::of(&[reg]) & RegSet::CALLEE_SAVED;
        reg
    }

    #[inline]
    fn flush_moves(&mut self) {
        if !self.mover.is_idle() {
            for insn in self.mover.resolve(SPARE, &self.constants, &mut self.function.frame) {
                self.added.push(self.function.new_insn(insn, self.origin.0, self.origin.1));
            }
        }
    }

    #[inline]
    fn note_definition(&mut self, pseudo: Reg, value: Value) {
        if pseudo.pseudo_index().is_some_and(|index| self.bound.contains(WebId::new(index))) {
            let note = Kind::Note(Note::Defined(pseudo, value.operand(&self.constants)));
            self.added.push(self.function.new_insn(note, self.origin.0, self.origin.1));
        }
    }
}

/// A copy whose two pseudos got one register.
#[inline]
fn is_idle_move(insn: &Insn) -> bool {
    let ends = insn.machine().and_then(x86::Insn::as_move);
    matches!(ends, Some((Operand::Reg(to), Operand::Reg(from))) if to == from)
}
