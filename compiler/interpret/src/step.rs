//! What each statement does, in every case.

use gimlet_base::target::Instruction;
use gimlet_gimple::text::Spelled;
use gimlet_gimple::{
    BinaryOp, Constant, EdgeId, Form, Function, Intrinsic, Op, StatementId, Ty, UnaryOp, ValueId,
    evaluate,
};
use smallvec::SmallVec;

use crate::call::Frame;
use crate::definedness::{is_decided, undefined_bits};
use crate::history::OriginId;
use crate::machine::{Flow, Machine, Stop};
use crate::memory::Storage;
use crate::quick::case_of;
use crate::value::{Datum, all_ones};
use crate::{Kind, instruction};

const SIGILL: u8 = 4;

impl<'a> Machine<'a> {
    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("a function is running")
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a function is running")
    }

    fn position(&self, value: ValueId) -> usize {
        self.frame().base + self.frame().code.layout.values[value] as usize
    }

    pub fn read(&self, value: ValueId) -> Datum {
        Datum::read(
            self.frame().routine.function.ty(value),
            &self.registers[self.position(value)..],
        )
    }

    pub fn assign(&mut self, name: ValueId, datum: Datum) {
        let (position, ty) = (self.position(name), self.frame().routine.function.ty(name));
        datum.reinterpreted(ty).write(&mut self.registers[position..]);
    }

    /// A value that must be defined, as it is used for `what`.
    pub fn word(&self, value: ValueId, what: &str) -> Flow<u64> {
        let register = self.registers[self.position(value)];
        match register.undefined {
            0 => Ok(register.bits),
            _ => Err(self.undefined_use(what, register.origin)),
        }
    }

    fn address(&self, value: ValueId) -> Flow<u64> {
        self.word(value, "an address")
    }

    /// Runs one statement, or one plain jump.
    pub fn step(&mut self) -> Flow<()> {
        let Frame { routine, code, base, pc, .. } = *self.frame();
        let (function, decoded) = (routine.function, code.instructions[pc as usize]);
        // A loop of long jumps takes no edge.
        self.steps += 1;
        let Some(statement) = code.statements[pc as usize] else {
            self.follow(EdgeId::new(decoded.c as usize));
            return Ok(());
        };
        let (operands, result) = (function.operands(statement), function.result(statement));
        let ty = result.map_or(Ty::I64, |it| function.ty(it));
        let promoted = || Some(base + code.layout.promoted(function, operands[0])? as usize);
        let datum = match function[statement].op {
            Op::Call(call) => return self.call(statement, &function.calls[call]),
            Op::Return => return self.leave(statement),
            Op::Cond { .. } | Op::Switch(_) | Op::ComputedGoto => {
                let edge = self.chosen_edge(statement)?;
                self.observe(Some(statement), false);
                self.follow(edge);
                return Ok(());
            }
            Op::Unreachable => {
                let message = "control has reached a place that is marked unreachable";
                return Err(self.found(Kind::Unreachable, message));
            }
            Op::Load(_) | Op::Binary(_) if is_unevaluated(function, statement) => {
                Some(Datum::undefined(ty, OriginId::UNKNOWN))
            }
            Op::Load(access) => Some(match promoted() {
                Some(register) => Datum::read(ty, &self.registers[register..]),
                None => self.load(
                    self.address(operands[0])?.wrapping_add_signed(access.offset.into()),
                    ty,
                )?,
            }),
            Op::Store(access) => {
                let datum = self.read(operands[1]);
                match promoted() {
                    Some(register) => datum.write(&mut self.registers[register..]),
                    None => {
                        let address = self.address(operands[0])?;
                        self.store(address.wrapping_add_signed(access.offset.into()), datum)?
                    }
                }
                None
            }
            Op::MemCopy { may_overlap, .. } => {
                let copy = if may_overlap { Self::move_bytes } else { Self::copy_bytes };
                let (to, from) = (self.address(operands[0])?, self.address(operands[1])?);
                let size = self.word(operands[2], "a size")?;
                copy(self, to, from, size)?;
                None
            }
            Op::MemSet { .. } => {
                let size = self.word(operands[2], "a size")?;
                self.fill(self.address(operands[0])?, self.read(operands[1]), size)?;
                None
            }
            Op::ThreadAddress(symbol) => {
                Some(Datum::word(ty, self.address_of(routine.unit, symbol)?))
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, operands, ty)?,
            Op::Asm(_) => {
                self.empty_asm(statement)?;
                if function.is_terminator(statement) {
                    self.follow(function.outgoing(function.block_of(statement))[0]);
                    return Ok(());
                }
                None
            }
            _ => Some(self.compute(statement, ty)?),
        };
        if let Some((result, datum)) = result.zip(datum) {
            self.assign(result, datum);
        }
        self.observe(Some(statement), true);
        self.frame_mut().pc += 1;
        Ok(())
    }

    pub fn follow(&mut self, edge: EdgeId) {
        let Frame { routine, code, base, .. } = *self.frame();
        self.frame_mut().pc =
            code.edges[edge.index()].take(&mut self.registers[base..], &mut self.steps);
        if self.is_tracing() {
            let function = routine.function;
            function.phis(function[edge].to()).for_each(|phi| self.observe(Some(phi), true));
        }
    }

    fn chosen_edge(&self, statement: StatementId) -> Flow<EdgeId> {
        let Frame { routine, code, pc, .. } = *self.frame();
        let (function, decoded) = (routine.function, code.instructions[pc as usize]);
        let operands = function.operands(statement);
        if let Op::Cond { comparison, .. } = function[statement].op {
            let [a, b] = [0, 1].map(|index| self.read(operands[index]));
            if !is_decided(comparison, &a, &b) {
                return Err(self.undefined_use("a branch", origin_of(&[a, b])));
            }
            let holds = evaluate(Op::Compare(comparison), &[a.value, b.value], Ty::I8);
            let fails = holds.is_none_or(|it| it.value.is_zero());
            return Ok(function.outgoing(function.block_of(statement))[usize::from(fails)]);
        }
        let value = self.word(operands[0], "a branch")? as i64;
        match case_of(&code.switches[decoded.b as usize], value).unwrap_or(decoded.c) {
            u32::MAX => Err(self.found(Kind::BadJump, "a jump to no label of this function")),
            edge => Ok(EdgeId::new(edge as usize)),
        }
    }

    /// The first result of a pure operator. It assigns any second one.
    fn compute(&mut self, statement: StatementId, ty: Ty) -> Flow<Datum> {
        let function = self.frame().routine.function;
        let op = function[statement].op;
        let operands: SmallVec<[Datum; 4]> =
            function.operands(statement).iter().map(|&it| self.read(it)).collect();
        let values: SmallVec<[Constant; 4]> = operands.iter().map(|it| it.value).collect();
        let is_division = matches!(op, Op::Binary(op) if op.is_division());
        if is_division && !operands[1].is_defined() {
            return Err(self.undefined_use("a divisor", operands[1].origin));
        }
        let outcome = match op {
            Op::Machine(row) => instruction::evaluate(row, &values, ty)
                .ok_or_else(|| self.unsupported(format_args!("the instruction {row:?}")))?
                .into(),
            _ => evaluate(op, &values, ty).ok_or_else(|| match is_division {
                true => self.found(Kind::DivisionByZero, "division by zero"),
                false => self.unsupported(format_args!("the operation {op:?}")),
            })?,
        };
        let mut datum = Datum::from(outcome.value);
        let is_defined = operands.iter().all(Datum::is_defined);
        if !is_defined {
            (datum.undefined, datum.origin) =
                (undefined_bits(op, &operands, ty), origin_of(&operands));
        } else if outcome.overflowed && (is_division || function[statement].no_signed_wrap) {
            return Err(self.overflow(op, &values));
        }
        if outcome.is_poison {
            // A pass may run a shift where the source would not, and then not use its result.
            if let (Op::Binary(_), Form::Cfg, true) = (op, function.form, is_defined && ty.is_int())
            {
                let (bits, count) = (ty.bits(), values[1].signed());
                return Err(
                    self.found(Kind::BadShift, format!("a shift of {bits} bits by {count}"))
                );
            }
            self.spread_poison(op, &values, &mut datum);
        }
        if let Some(flag) = function.results(statement).nth(1) {
            let undefined = Constant::new(Ty::I32, (!is_defined).into());
            let value = Constant::new(Ty::I32, outcome.overflowed.into());
            self.assign(flag, Datum { value, undefined, ..datum });
        }
        Ok(datum)
    }

    fn spread_poison(&mut self, op: Op, operands: &[Constant], result: &mut Datum) {
        if result.is_defined() {
            result.origin = self.poison(match op {
                Op::Binary(_) => "the count of this shift is out of range",
                Op::Unary(UnaryOp::LeadingZeros | UnaryOp::TrailingZeros) => {
                    "this counts the zeros of 0"
                }
                _ => "this converts a number that the integer cannot hold",
            });
        }
        let (ty, before) = (result.ty(), result.undefined);
        result.undefined = Constant::of_lanes(ty, |index| {
            let lanes: SmallVec<[_; 2]> = operands.iter().map(|it| it.lane(index)).collect();
            let is_poison = evaluate(op, &lanes, ty.lane()).is_none_or(|it| it.is_poison);
            if is_poison { all_ones(ty.lane()) } else { before.lane(index) }
        });
    }

    fn overflow(&self, op: Op, operands: &[Constant]) -> Stop {
        let operation = match (op, operands) {
            (Op::Binary(op), [a, b]) => {
                let sign = if op == BinaryOp::PointerPlus { "+" } else { op.spelling() };
                format!("{} {sign} {}", a.signed(), b.signed())
            }
            _ => format!("the negation of {}", operands[0].signed()),
        };
        let ty = operands[0].ty.spelling();
        self.found(
            Kind::SignedOverflow,
            format!("signed overflow: {operation} does not fit in '{ty}'"),
        )
    }

    /// An `asm` with no instructions only hides values from the optimiser, so it can run.
    fn empty_asm(&mut self, statement: StatementId) -> Flow<()> {
        let function = self.frame().routine.function;
        let Op::Asm(asm) = function[statement].op else { return Ok(()) };
        let asm = &function.asms[asm];
        if !asm.template.trim().is_empty() {
            return Err(self.unsupported("inline asm"));
        }
        let operands = function.operands(statement);
        let inputs = asm.inputs.iter().zip(&operands[operands.len() - asm.inputs.len()..]);
        let inputs: Vec<_> = inputs.map(|(input, &value)| (input, self.read(value))).collect();
        let outputs = asm.outputs.iter().enumerate().filter(|(_, it)| !it.in_memory);
        for ((number, _), result) in outputs.zip(function.results(statement)) {
            let tied = inputs.iter().find(|(it, _)| it.constraint.parse() == Ok(number));
            match tied {
                Some(&(_, datum)) => self.assign(result, datum),
                None => return Err(self.unsupported("inline asm")),
            }
        }
        Ok(())
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        operands: &[ValueId],
        ty: Ty,
    ) -> Flow<Option<Datum>> {
        use Intrinsic::*;
        let word = match intrinsic {
            Alloca { align } => {
                let (size, origin) = (self.word(operands[0], "a size")?, self.here());
                let address = self.allocate(size, align, Storage::Stack, origin)?;
                self.stack_objects.push(address);
                address
            }
            StackSave => self.stack_objects.len() as u64,
            StackRestore => {
                let own = self.frame().objects + self.frame().code.objects.len();
                self.end_stack_objects(own.max(self.address(operands[0])? as usize));
                0
            }
            VaStart if self.frame().routine.function.traits.is_microsoft => {
                return Err(self.unsupported("the variable arguments of an 'ms_abi' function"));
            }
            SaveArguments => return Err(self.unsupported("'__builtin_apply_args'")),
            // Nothing unwinds here, so all frames can share one list.
            CleanupChain if let Some(address) = self.cleanup_chain => address,
            CleanupChain => {
                let origin = self.here();
                let address = self.allocate(8, 8, Storage::Static, origin)?;
                self.store(address, Datum::word(Ty::I64, 0))?;
                *self.cleanup_chain.insert(address)
            }
            VaStart => {
                self.start_variadic(self.address(operands[0])?)?;
                0
            }
            LifeStart | LifeEnd => 0,
            Trap => return Err(Stop::Signal(SIGILL)),
            SetJump => {
                self.set_jump(self.address(operands[0])?)?;
                0
            }
            LongJump => return self.long_jump(self.address(operands[0])?, 1),
            AtomicLoad(_) => return self.load(self.address(operands[0])?, ty).map(Some),
            AtomicStore(_) => {
                self.store(self.address(operands[0])?, self.read(operands[1]))?;
                0
            }
            AtomicExchange(_) | AtomicFetchAdd(_) | AtomicCompareExchange(_) => {
                return self.read_modify_write(intrinsic, operands).map(Some);
            }
            Subobject => return Ok(Some(self.read(operands[0]))),
            // What the passes say when they know nothing.
            ObjectSize { kind, .. } => {
                if kind & 2 == 0 {
                    u64::MAX
                } else {
                    0
                }
            }
            IsConstant | Line | Prefetch { .. } | Fence(_) | SignalFence(_) | Requires(_) => 0,
            Check(_) | Poison | Unpoison => return Err(self.unsupported("a sanitizer's check")),
            FrameAddress => return Err(self.unsupported("the address of a frame")),
            VarargCount => {
                return Err(self.unsupported("'__builtin_va_arg_pack_len' before inlining"));
            }
            Machine(row) => return self.masked_access(row, operands, ty),
        };
        Ok(Some(Datum::word(ty, word)))
    }

    /// A load or a store of the lanes whose mask is negative. It touches no others.
    fn masked_access(
        &mut self,
        row: Instruction,
        operands: &[ValueId],
        ty: Ty,
    ) -> Flow<Option<Datum>> {
        use Instruction::*;
        let (pointer, mask, stored) = match (row, operands) {
            (MASKLOAD | PMASKLOAD, &[mask, pointer]) => (pointer, mask, None),
            (MASKSTORE | PMASKSTORE, &[pointer, mask, value]) => {
                (pointer, mask, Some(self.read(value)))
            }
            _ => return Err(self.unsupported(format_args!("the instruction {row:?}"))),
        };
        let (start, mask) = (self.address(pointer)?, self.read(mask).value);
        let ty = stored.map_or(ty, |it| it.ty());
        let mut lanes = vec![Datum::from(Constant::new(ty.lane(), 0)); ty.lanes() as usize];
        for index in (0..ty.lanes() as u32).filter(|&it| mask.lane(it).signed() < 0) {
            let address = start.wrapping_add(u64::from(index) * ty.lane().size());
            match stored {
                Some(it) => self.store(
                    address,
                    Datum {
                        value: it.value.lane(index),
                        undefined: it.undefined.lane(index),
                        ..it
                    },
                )?,
                None => lanes[index as usize] = self.load(address, ty.lane())?,
            }
        }
        let join =
            |part: fn(&Datum) -> Constant| Constant::of_lanes(ty, |it| part(&lanes[it as usize]));
        let origin = lanes.iter().find(|it| !it.is_defined()).unwrap_or(&lanes[0]).origin;
        Ok(stored.is_none().then(|| Datum {
            value: join(|it| it.value),
            undefined: join(|it| it.undefined),
            origin,
        }))
    }

    /// Gives the old value.
    fn read_modify_write(&mut self, intrinsic: Intrinsic, operands: &[ValueId]) -> Flow<Datum> {
        let (address, given) = (self.address(operands[0])?, self.read(operands[1]));
        let (ty, old) = (given.ty(), self.load(address, given.ty())?);
        let new = match intrinsic {
            Intrinsic::AtomicFetchAdd(_) => Datum {
                value: Constant::new(ty, old.value.bits.wrapping_add(given.value.bits)),
                undefined: undefined_bits(Op::Binary(BinaryOp::Add), &[old, given], ty),
                origin: origin_of(&[old, given]),
            },
            Intrinsic::AtomicCompareExchange(_) if old.value == given.value => {
                self.read(operands[2])
            }
            Intrinsic::AtomicCompareExchange(_) => old,
            _ => given,
        };
        self.store(address, new)?;
        Ok(old)
    }
}

/// Whether it is part of the operand of a `__builtin_constant_p`, which C does not evaluate. It is
/// there for the passes to look at.
fn is_unevaluated(function: &Function, statement: StatementId) -> bool {
    let user = |&it: &StatementId| Some(function.single_use(function.result(it)?)?.statement);
    let mut users =
        std::iter::successors(user(&statement), user).take(16).map(|it| function[it].op);
    users.find(|op| !op.is_pure() && !matches!(op, Op::Load(_)))
        == Some(Op::Intrinsic(Intrinsic::IsConstant))
}

fn origin_of(operands: &[Datum]) -> OriginId {
    operands.iter().find(|it| !it.is_defined()).map_or(OriginId::UNKNOWN, |it| it.origin)
}
