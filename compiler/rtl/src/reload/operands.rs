//! Rewrites one insn. Accesses are met in the order in which `ira` listed them: uses, then
//! definitions.

use gimlet_x86::{self as x86, MAX_OPERANDS, Mem, Mode, Operand, Reg, RegSet, Role, insn, pat};
use smallvec::SmallVec;

use super::Reloader;
use super::parallel::{Move, Mover};
use super::place::{Constants, Place, Value};
use crate::ira::{AccessId, Need, after, as_copy, before, commutative_pair, during, move_mode};
use crate::{Asm, Binding, Call, Frame, Insn, Kind};

/// Where a call's target goes if it is in the way. The first is never an argument.
const TARGET_REGISTERS: [Reg; 3] = [Reg::R11, Reg::R10, Reg::RAX];

/// The pseudos that an insn defines, each with its access and with where the insn leaves it.
type Results = SmallVec<[(Reg, AccessId, Place); 2]>;

impl Reloader<'_> {
    pub(super) fn rewrite(&mut self, mut insn: Insn) {
        let mut results = Results::new();
        let mut stays = true;
        match &mut insn.kind {
            Kind::Machine(machine) => match as_copy(machine) {
                Some((_, to)) => return self.copy(to, move_mode(machine.mode)),
                None => stays = self.machine(machine, &mut results),
            },
            Kind::Entry(params) => self.bind_results(params, &mut results),
            Kind::Return(values) => self.bind_arguments(values),
            Kind::Call(call) => self.call(call, false, &mut results),
            Kind::TailCall(call) => self.call(call, true, &mut results),
            Kind::Asm(asm) | Kind::AsmGoto(asm) => self.asm(asm, &mut results),
            Kind::Switch(target, _) | Kind::ComputedJump(target) => self.in_registers(target),
            _ => {}
        }
        if stays {
            self.move_between(before(self.step), before(self.step));
            self.out.push(insn);
        }
        self.deliver(&results);
    }

    /// Moves the results from where the insn has left them to where they belong.
    #[inline]
    fn deliver(&mut self, results: &Results) {
        for &(pseudo, access, place) in results {
            let mode = self.allocation.webs[self.allocation.web_of(access)].mode;
            let from = Value { place, mode };
            self.note_definition(pseudo, from);
            if self.allocation.program.accesses[access].need == Need::Anywhere {
                self.mover.add(Move { from, to: self.accessed(access) });
            }
        }
        self.move_between(after(self.step), after(self.step));
    }

    #[inline]
    fn next_access(&mut self) -> AccessId {
        let next = AccessId::new(self.access.index() + 1);
        std::mem::replace(&mut self.access, next)
    }

    /// Where the next register that the insn reads is.
    #[inline]
    fn input(&mut self, reg: Reg) -> Value {
        if !reg.is_pseudo() {
            return Value::in_register(reg, Mode::DI);
        }
        let access = self.next_access();
        self.accessed(access)
    }

    /// Where the insn puts the next register that it writes.
    #[inline]
    fn output(&mut self, reg: Reg, fixed: Option<Reg>, results: &mut Results) -> Value {
        if !reg.is_pseudo() {
            return Value::in_register(reg, Mode::DI);
        }
        let access = self.next_access();
        let value =
            fixed.map_or_else(|| self.accessed(access), |it| Value::in_register(it, Mode::DI));
        results.push((reg, access, value.place));
        value
    }

    /// Replaces the pseudos of an operand that can take neither a slot nor a constant.
    #[inline]
    fn in_registers(&mut self, operand: &mut Operand) {
        each_register(operand, |reg| {
            if reg.is_pseudo() {
                let access = self.next_access();
                *reg = self.allocation.places[access].expect("this access needs a register");
            }
        });
    }

    fn copy(&mut self, pseudo: Reg, mode: Mode) {
        let (source, result) = (self.next_access(), self.next_access());
        if self.allocation.program.accesses[result].need == Need::Nothing {
            return self.note_place_at(pseudo, after(self.step));
        }
        let (mut from, to) = (self.accessed(source), self.accessed(result));
        if from.reg().is_some() && mode.size() < from.mode.size() {
            from.mode = mode;
        }
        self.mover.add(Move { from, to });
        self.move_between(during(self.step), after(self.step));
        self.note_definition(pseudo, to);
    }

    /// Returns whether the insn stays. One that makes a constant for no register does not.
    #[inline]
    fn machine(&mut self, insn: &mut x86::Insn, results: &mut Results) -> bool {
        let constraints = insn.constraints();
        let mut values = [None; MAX_OPERANDS];
        for (index, constraint) in constraints.iter().enumerate() {
            match insn[index] {
                Operand::Mem(_) => self.in_registers(&mut insn[index]),
                Operand::Reg(reg) if constraint.role == Role::Use => {
                    values[index] = Some(self.input(reg));
                }
                _ => {}
            }
        }
        for (index, constraint) in constraints.iter().enumerate() {
            if let (Operand::Reg(reg), true) = (insn[index], constraint.role.writes()) {
                let value = self.output(reg, constraint.fixed, results);
                if matches!(value.place, Place::Constant(_)) {
                    return false;
                }
                values[index] = Some(value);
            }
        }
        commute_towards_result(insn, &mut values);
        for (index, constraint) in constraints.iter().enumerate() {
            let Some(mut value) = values[index] else { continue };
            let tied = constraint.tied_to.and_then(|output| values[output as usize]?.reg());
            if let Some(reg) = tied.or(constraint.fixed) {
                self.mover.fetch(value, reg);
                value = value.moved_to(reg);
            }
            insn[index] = value.operand(&self.constants).expect("other constants are reloaded");
        }
        if insn.pattern == pat::TEST_ZERO && insn[0].is_mem() {
            *insn = insn!(pat::CMP, insn.mode, insn[0], 0);
        }
        true
    }

    fn bind_arguments(&mut self, bindings: &mut [Binding]) {
        for binding in bindings {
            let value = match std::mem::replace(&mut binding.value, binding.reg.into()) {
                Operand::Reg(reg) => self.input(reg),
                constant => {
                    self.constants.add(constant, binding.mode, &mut self.function.constants)
                }
            };
            self.mover.fetch(value, binding.reg);
        }
    }

    fn bind_results(&mut self, bindings: &mut [Binding], results: &mut Results) {
        for binding in bindings {
            if let Operand::Reg(reg) = std::mem::replace(&mut binding.value, binding.reg.into()) {
                self.output(reg, Some(binding.reg), results);
            }
        }
    }

    fn call(&mut self, call: &mut Call, is_tail: bool, results: &mut Results) {
        let leaves = is_tail || call.leaves_function();
        for operand in call.insn.operands_mut() {
            if leaves {
                let mut values = SmallVec::<[Value; 2]>::new();
                each_register(operand, |reg| values.push(self.input(*reg)));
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
        self.bind_results(&mut call.results, results);
    }

    fn asm(&mut self, asm: &mut Asm, results: &mut Results) {
        let mut inputs = Vec::new();
        for (index, operand) in asm.operands.iter_mut().enumerate() {
            match operand.value {
                Operand::Mem(_) => self.in_registers(&mut operand.value),
                Operand::Reg(reg) if reg.is_pseudo() && !operand.role.writes() => {
                    inputs.push((index, self.input(reg)));
                }
                _ => {}
            }
        }
        for operand in asm.operands.iter_mut().filter(|it| it.role.writes()) {
            if let Operand::Reg(reg) = operand.value {
                let value = self.output(reg, operand.fixed, results);
                operand.value = value.reg().expect("an output needs a register").into();
            }
        }
        for (index, value) in inputs {
            let operand = asm.operands[index];
            let tied = operand.tied_to.and_then(|output| asm.operands[output as usize].value.reg());
            let reg = operand.fixed.or(tied).or(value.reg()).expect("an input needs a register");
            // A variable that is declared to be the stack pointer only stands for it.
            if reg != Reg::RSP {
                self.mover.fetch(value, reg);
            }
            asm.operands[index].value = reg.into();
        }
    }
}

/// Keeps the registers of a call's target, whose `values` are given, out of the arguments' way.
#[inline]
pub(super) fn place_target(
    target: &mut Operand,
    values: &[Value],
    (arguments, is_tail): (&[Binding], bool),
    frame: &Frame,
    constants: &Constants,
    mover: &mut Mover,
) {
    let Some(first) = values.first() else { return };
    if let (Operand::Reg(_), false) = (&target, is_tail || first.reg().is_some())
        && let Some(memory) = first.operand(constants)
    {
        *target = memory;
        return;
    }
    // The epilogue comes before a tail call, and restores the callee-saved registers.
    let restored = if is_tail { RegSet::CALLEE_SAVED } else { RegSet::EMPTY };
    let unsafe_regs = arguments.iter().map(|it| it.reg).fold(restored, RegSet::with);
    let taken = values.iter().filter_map(|it| it.reg().filter(|reg| reg.is_hard()));
    let taken = taken.fold(unsafe_regs, RegSet::with);
    // A call may clobber even a fixed one of these, so that is the last resort.
    let mut spares = TARGET_REGISTERS;
    spares.sort_by_key(|&reg| frame.fixed.contains(reg));
    let mut spares = spares.into_iter().filter(|&reg| !taken.contains(reg));
    let mut values = values.iter();
    each_register(target, |reg| {
        let value = *values.next().expect("one for each register");
        *reg = value.reg().filter(|&it| !unsafe_regs.contains(it)).unwrap_or_else(|| {
            let spare = spares.next().expect("only a direct call passes a static chain");
            mover.fetch(value, spare);
            spare
        });
    });
}

#[inline]
pub(super) fn each_register(operand: &mut Operand, mut visit: impl FnMut(&mut Reg)) {
    match operand {
        Operand::Reg(reg) => visit(reg),
        Operand::Mem(Mem { base, index, .. }) => {
            base.iter_mut().filter(|base| **base != Reg::RIP).chain(index).for_each(visit);
        }
        _ => {}
    }
}

/// Swaps two inputs if it is the second that is where the result goes.
#[inline]
fn commute_towards_result(insn: &mut x86::Insn, values: &mut [Option<Value>; MAX_OPERANDS]) {
    let [Some(result), Some(first), Some(second), _] = *values else { return };
    if second.place == result.place
        && first.place != result.place
        && commutative_pair(insn) == Some((1, 2))
        && insn.constraints()[1].tied_to.is_some()
    {
        values.swap(1, 2);
        if let (pat::CMOV, Operand::Cond(cond)) = (insn.pattern, &mut insn[3]) {
            *cond = cond.invert();
        }
    }
}
