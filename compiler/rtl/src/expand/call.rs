//! Calls, tail calls, calls of the run-time library, and returns.

use gimlet_base::Runtime;
use gimlet_base::target::Unit;
use gimlet_gimple::{CallId, Op, Passing, StatementId, Ty, Value, ValueId};
use gimlet_x86::{Mem, Mode, Operand, Reg, RegSet, insn, pat};
use smallvec::{SmallVec, smallvec};

use super::Expander;
use super::abi::{ArgumentLocation, Arguments, MICROSOFT_ARGUMENTS, result_places};
use super::value::{in_sse, register_mode};
use crate::{Binding, Call, Kind, Tracking};

/// An argument of a run-time function.
#[derive(Clone, Copy)]
pub enum Argument {
    Value(ValueId),
    /// A register, a constant or an address, as an `I64`.
    Word(Operand),
}

impl Expander<'_> {
    pub(super) fn expand_call(&mut self, statement: StatementId, id: CallId) {
        let layout = self.argument_layout(statement, id);
        let args = self.pass_arguments(statement, id, &layout);
        let callee = self.gimple.operand(statement, 0);
        let target = match *self.gimple.value(callee) {
            Value::Symbol(symbol, 0) => self.call_target(symbol),
            _ => self.reg_or_mem(callee),
        };
        let results: SmallVec<[ValueId; 2]> = self.gimple.results(statement).collect();
        self.emit_call(target, args, &results, self.tracking(statement, id));
    }

    fn tracking(&self, statement: StatementId, id: CallId) -> Tracking {
        if !self.options.cf_protection.tracks_branches() {
            return Tracking::default();
        }
        let (call, callee) = (&self.gimple.calls[id], self.gimple.callee(statement));
        // `longjmp` comes back by an indirect jump.
        let returns_twice = callee.is_some_and(|it| self.symbols[it].attributes.returns_twice);
        Tracking {
            is_off: call.untracked,
            returns_indirectly: call.returns_indirectly || returns_twice,
        }
    }

    /// The call before a return, if it can be a jump: it is marked so and passes nothing on the
    /// stack.
    pub(super) fn tail_call_before(
        &self,
        terminator: StatementId,
    ) -> Option<(StatementId, CallId)> {
        let gimple = self.gimple;
        let mut earlier =
            std::iter::successors(gimple.previous(terminator), |&it| gimple.previous(it));
        let statement = earlier.find(|&it| !gimple[it].op.is_debug())?;
        let Op::Call(id) = gimple[statement].op else { return None };
        let returned = gimple.operands(terminator);
        // A result on the x87's stack must be popped unless our caller expects it.
        let fits = gimple.results(statement).eq(returned.iter().copied())
            || (returned.is_empty() && gimple.results(statement).all(|it| self.ty(it) != Ty::F80));
        let may_jump = gimple.calls[id].tail
            && fits
            && !self.slots.is_protected()
            && !gimple.traits.is_microsoft
            && !self.rtl.frame.distrusts_caller
            && !self.tracking(statement, id).returns_indirectly;
        (may_jump && self.argument_layout(statement, id).stack_size == 0).then_some((statement, id))
    }

    pub(super) fn expand_tail_call(&mut self, statement: StatementId, id: CallId) {
        let layout = self.argument_layout(statement, id);
        let args = self.pass_arguments(statement, id, &layout);
        let callee = self.gimple.operand(statement, 0);
        let target = match *self.gimple.value(callee) {
            Value::Symbol(symbol, 0) => self.call_target(symbol),
            _ => self.reg(callee).into(),
        };
        let insn = insn!(pat::JMP, Mode::VOID, target);
        let (clobbers, tracking) = (RegSet::CALL_CLOBBERED, self.tracking(statement, id));
        let call = Call { insn, args, results: smallvec![], clobbers, tracking };
        self.end_block(Kind::TailCall(Box::new(call)), smallvec![]);
    }

    fn argument_layout(&self, statement: StatementId, id: CallId) -> Arguments {
        let types = self.gimple.operands(statement)[1..].iter().map(|&it| self.ty(it));
        let call = &self.gimple.calls[id];
        Arguments::of(call.is_microsoft, call.passing.iter().copied().zip(types))
    }

    /// Stores the arguments that go on the stack, and binds the others.
    fn pass_arguments(
        &mut self,
        statement: StatementId,
        id: CallId,
        layout: &Arguments,
    ) -> SmallVec<[Binding; 4]> {
        let (call, values) = (&self.gimple.calls[id], &self.gimple.operands(statement)[1..]);
        if call.forwards_varargs {
            self.error("invalid use of '__builtin_va_arg_pack ()'");
        }
        let mut bindings = SmallVec::new();
        if layout.stack_size > 0 {
            self.reserve_outgoing(layout);
            for ((&value, place), passing) in values.iter().zip(&layout.places).zip(&call.passing) {
                match (*place, *passing) {
                    (ArgumentLocation::Stack(offset), Passing::Memory { size, .. }) => {
                        let from = self.address(value);
                        self.copy_bytes(outgoing(offset), from, size, false);
                    }
                    (ArgumentLocation::Stack(offset), _) => self.store(outgoing(offset), value),
                    _ => {}
                }
            }
        }
        for (&value, place) in values.iter().zip(&layout.places) {
            self.bind_inputs(value, place, &mut bindings);
        }
        let skips_count = self.options.machine.skips_rax_setup && self.features.lacks(Unit::Sse);
        if call.variadic && call.is_microsoft {
            // The callee cannot tell which are floats, so those go in both kinds of register.
            for ((&value, reg), offset) in
                values.iter().zip(MICROSOFT_ARGUMENTS).zip((0..).step_by(8))
            {
                if in_sse(self.ty(value)) {
                    self.store(outgoing(offset), value);
                    let bits = compute!(self, pat::MOV, Mode::DI, outgoing(offset));
                    bindings.push(Binding { reg, mode: Mode::DI, value: bits.into() });
                }
            }
        } else if call.variadic && !skips_count {
            let value = Operand::Imm(layout.sse_count as i64);
            bindings.push(Binding { reg: Reg::RAX, mode: Mode::SI, value });
        }
        bindings
    }

    fn reserve_outgoing(&mut self, layout: &Arguments) {
        let frame = &mut self.rtl.frame;
        frame.outgoing_size = frame.outgoing_size.max(layout.stack_size);
        frame.align = frame.align.max(layout.stack_align);
    }

    fn bind_inputs(
        &mut self,
        value: ValueId,
        place: &ArgumentLocation,
        bindings: &mut impl Extend<Binding>,
    ) {
        if !place.registers().is_empty() {
            let mode = register_mode(self.ty(value));
            let parts = place.registers().iter().zip(self.parts(value));
            bindings.extend(parts.map(|(&reg, value)| Binding { reg, mode, value }));
        }
    }

    /// Binds a name's pseudos to the registers that it appears in.
    pub(super) fn bind_outputs(
        &mut self,
        name: ValueId,
        place: &ArgumentLocation,
        bindings: &mut impl Extend<Binding>,
    ) {
        let mode = register_mode(self.ty(name));
        let parts = place.registers().iter().zip(self.dests(name));
        bindings.extend(parts.map(|(&reg, pseudo)| Binding { reg, mode, value: pseudo.into() }));
    }

    fn emit_call(
        &mut self,
        target: Operand,
        args: SmallVec<[Binding; 4]>,
        names: &[ValueId],
        tracking: Tracking,
    ) {
        let gimple = self.gimple;
        let mut results = SmallVec::new();
        for (&name, place) in names.iter().zip(result_places(names.iter().map(|&it| gimple.ty(it))))
        {
            if let Some(place) = place.filter(|_| self.is_wanted(name)) {
                self.bind_outputs(name, &place, &mut results);
            }
        }
        self.emit_plain_call(target, args, results, tracking);
        for &name in names.iter().filter(|&&it| gimple.ty(it) == Ty::F80) {
            self.check_x87_result();
            self.x87_pop(name);
        }
    }

    fn emit_plain_call(
        &mut self,
        target: Operand,
        args: SmallVec<[Binding; 4]>,
        results: SmallVec<[Binding; 1]>,
        tracking: Tracking,
    ) {
        let insn = insn!(pat::CALL, Mode::VOID, target);
        self.emit(Kind::Call(Box::new(Call {
            insn,
            args,
            results,
            clobbers: RegSet::CALL_CLOBBERED,
            tracking,
        })));
    }

    /// Calls a function of libc or libgcc.
    pub(super) fn call_runtime(
        &mut self,
        function: Runtime,
        arguments: &[Argument],
        result: Option<ValueId>,
    ) {
        let (target, args) = self.prepare_runtime_call(function, arguments);
        self.emit_call(target, args, result.as_slice(), Tracking::default());
    }

    /// Calls a function of libgcc whose result is an integer in `mode`.
    pub(super) fn ask_runtime(
        &mut self,
        function: Runtime,
        arguments: &[Argument],
        mode: Mode,
    ) -> Reg {
        let (target, args) = self.prepare_runtime_call(function, arguments);
        let answer = self.temporary(mode);
        let result = Binding { reg: Reg::RAX, mode, value: answer.into() };
        self.emit_plain_call(target, args, smallvec![result], Tracking::default());
        answer
    }

    fn prepare_runtime_call(
        &mut self,
        function: Runtime,
        arguments: &[Argument],
    ) -> (Operand, SmallVec<[Binding; 4]>) {
        let layout = Arguments::assign(arguments.iter().map(|argument| match *argument {
            Argument::Value(value) => (Passing::Scalar, self.ty(value)),
            Argument::Word(_) => (Passing::Scalar, Ty::I64),
        }));
        self.reserve_outgoing(&layout);
        let mut bindings = SmallVec::new();
        for (&argument, place) in arguments.iter().zip(&layout.places) {
            match (argument, *place) {
                (Argument::Value(value), ArgumentLocation::Stack(offset)) => {
                    self.store(outgoing(offset), value)
                }
                (Argument::Value(value), _) => self.bind_inputs(value, place, &mut bindings),
                (Argument::Word(value), _) => {
                    bindings.push(Binding { reg: place.registers()[0], mode: Mode::DI, value })
                }
            }
        }
        (self.call_target(self.symbols.runtime(function)), bindings)
    }

    pub(super) fn expand_return(&mut self, values: &[ValueId]) {
        let gimple = self.gimple;
        self.check_canary();
        self.rtl.frame.x87_results = gimple.returns.iter().filter(|&&it| it == Ty::F80).count();
        let mut bindings = self.kept_registers();
        for (&value, place) in
            values.iter().zip(result_places(values.iter().map(|&it| gimple.ty(it))))
        {
            if let Some(place) = place.filter(|_| *gimple.value(value) != Value::Undefined) {
                self.bind_inputs(value, &place, &mut bindings);
            }
        }
        for (index, _) in gimple.returns.iter().enumerate().rev().filter(|(_, ty)| **ty == Ty::F80)
        {
            self.check_x87_result();
            match values.get(index) {
                Some(&value) => self.x87_push(value),
                // The caller pops a result even if the function has forgotten to return one.
                None => emit!(self, pat::FLDZ, Mode::XF),
            }
        }
        self.end_block(Kind::Return(bindings), smallvec![]);
    }
}

fn outgoing(offset: u64) -> Mem {
    Mem::at(Reg::VIRTUAL_OUTGOING_ARGS, offset as i32)
}
