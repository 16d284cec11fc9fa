//! The built-in functions that the parser leaves to us.

use gimlet_base::options::Sanitizers;
use gimlet_gimple::{Asm, AsmOperand, BinaryOp, Comparison, Intrinsic, Op, Ty, UnaryOp, ValueId};
use gimlet_tree::{Builtin, ExprId, Type};
use smallvec::SmallVec;

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::Address;
use crate::varargs::VA_LIST_SIZE;

impl Gimplifier<'_> {
    pub fn builtin(&mut self, builtin: Builtin, arguments: &[ExprId], ty: Type) -> Rvalue {
        let value = match (builtin, arguments) {
            (Builtin::VaArg, &[list]) => {
                let list = Address::of(self.scalar(list));
                return self.va_arg(list, ty);
            }
            (Builtin::MicrosoftVaArg, &[list]) => {
                let list = Address::of(self.scalar(list));
                return self.microsoft_va_arg(list, ty);
            }
            (Builtin::ClearPadding, &[pointer]) => {
                let (start, object) =
                    (self.scalar(pointer), self.types.pointee(self.unit[pointer].ty));
                self.clear_padding(Address::of(start), object.expect("a pointer to the object"));
                None
            }
            (Builtin::Abs, &[number]) if self.traps_overflow(ty) => {
                let number = self.scalar(number);
                let zero = self.zero_like(number);
                let negative = self.select(Comparison::Lt, [number, zero], [number, zero]);
                let magnitude = self.trapping(BinaryOp::Sub, ty, [zero, negative]);
                Some(self.select(Comparison::Lt, [number, zero], [magnitude, number]))
            }
            (Builtin::Abs | Builtin::CopySign | Builtin::SignBit, &[first, ..])
                if self.is_half(self.unit[first].ty) =>
            {
                let halves: SmallVec<[ValueId; 2]> =
                    arguments.iter().map(|&it| self.scalar(it)).collect();
                Some(self.sign_of_half(builtin, &halves))
            }
            (Builtin::Shuffle, [sources @ .., mask]) => return self.shuffle(sources, *mask, ty),
            (Builtin::PickLanes, &[a, b, ref picks @ ..]) => {
                return self.pick_lanes([a, b], picks, ty);
            }
            (Builtin::Intrinsic { id, .. }, _) => return self.intrinsic(id, arguments, ty),
            (Builtin::TestCpu(test), _) => Some(self.test_cpu(test)),
            (Builtin::InitializeCpuModel, _) => {
                self.initialize_cpu_model();
                None
            }
            (Builtin::ConvertVector, &[vector]) => return self.convert_vector(vector, ty),
            (Builtin::AddOverflow, &[a, b, to]) => {
                Some(self.checked_arithmetic(BinaryOp::Add, [a, b, to]))
            }
            (Builtin::SubtractOverflow, &[a, b, to]) => {
                Some(self.checked_arithmetic(BinaryOp::Sub, [a, b, to]))
            }
            (Builtin::MultiplyOverflow, &[a, b, to]) => {
                Some(self.checked_arithmetic(BinaryOp::Mul, [a, b, to]))
            }
            (Builtin::IsConstant, &[value]) => Some(self.is_constant(value)),
            _ => {
                let operands: SmallVec<[ValueId; 3]> =
                    arguments.iter().map(|&it| self.scalar(it)).collect();
                self.scalar_builtin(builtin, &operands, ty)
            }
        };
        match (value, self.shape(ty)) {
            (Some(value), Shape::Scalar(scalar)) => {
                Rvalue::Scalar(self.emit().resize(value, scalar, false))
            }
            _ => Rvalue::Void,
        }
    }

    fn scalar_builtin(
        &mut self,
        builtin: Builtin,
        operands: &[ValueId],
        ty: Type,
    ) -> Option<ValueId> {
        let result = self.scalar_type(ty);
        let constant = |this: &Self, value: ValueId| this.function.as_int(value).unwrap_or(0);
        let (intrinsic, operands, result) = match (builtin, operands) {
            (Builtin::VaStart, _) => (Intrinsic::VaStart, operands, None),
            (Builtin::VaCopy, &[to, from]) => {
                let size = self.long(VA_LIST_SIZE);
                self.copy_bytes(Address::of(to), Address::of(from), size);
                return None;
            }
            (Builtin::VaArgPack, _) => return Some(self.function.undefined(result)),
            (Builtin::VaArgPackLength, _) => (Intrinsic::VarargCount, operands, Some(Ty::I32)),
            (Builtin::Alloca, &[size, align]) => {
                self.jumps.allocas += 1;
                return Some(self.allocate(size, constant(self, align) as u64));
            }
            (Builtin::FrameAddress, &[level]) => {
                return Some(self.frame_address(constant(self, level)));
            }
            (Builtin::ReturnAddress, &[level]) => {
                let frame = self.frame_address(constant(self, level));
                return Some(self.load(Address::of(frame).plus(8), Ty::POINTER));
            }
            (Builtin::StackSave, _) => {
                self.function.traits.pinned = true;
                (Intrinsic::StackSave, operands, Some(Ty::POINTER))
            }
            (Builtin::StackRestore, _) => {
                self.emit().effect(Op::Intrinsic(Intrinsic::StackRestore), operands);
                self.note_stack_pointer();
                return None;
            }
            (Builtin::SaveRegisters, _) => {
                self.save_registers();
                return None;
            }
            (Builtin::ApplyArguments, _) => {
                self.function.traits.pinned = true;
                (Intrinsic::SaveArguments, operands, Some(Ty::POINTER))
            }
            (Builtin::Apply, &[callee, saved, size]) => {
                return Some(self.apply(callee, saved, constant(self, size) as u64));
            }
            (Builtin::Return, &[block]) => {
                self.return_applied(block);
                return None;
            }
            (Builtin::SetJump, _) => {
                self.function.traits.reentered = true;
                (Intrinsic::SetJump, operands, Some(Ty::I32))
            }
            (Builtin::LongJump, _) => {
                return self.never_returns(Some(Intrinsic::LongJump), &operands[..1]);
            }
            (Builtin::Trap, _) => return self.never_returns(Some(Intrinsic::Trap), &[]),
            (Builtin::Unreachable, _) => {
                self.report_arrival();
                return self.never_returns(None, &[]);
            }
            (Builtin::Prefetch, &[_, _, locality]) => (
                Intrinsic::Prefetch { locality: constant(self, locality) as u8 },
                &operands[..1],
                None,
            ),
            (Builtin::Expect, _) => return Some(operands[0]),
            (Builtin::ObjectSize | Builtin::DynamicObjectSize, &[_, kind]) => {
                self.function.traits.measures_objects = true;
                let (kind, dynamic) = (constant(self, kind) as u8, builtin != Builtin::ObjectSize);
                (Intrinsic::ObjectSize { kind, dynamic }, &operands[..1], Some(Ty::I64))
            }
            (Builtin::AtomicLoad(order), _) => {
                (Intrinsic::AtomicLoad(order), operands, Some(result))
            }
            (Builtin::AtomicStore(order), _) => (Intrinsic::AtomicStore(order), operands, None),
            (Builtin::AtomicExchange(order), _) => {
                (Intrinsic::AtomicExchange(order), operands, Some(result))
            }
            (Builtin::AtomicFetchAdd(order), _) => {
                (Intrinsic::AtomicFetchAdd(order), operands, Some(result))
            }
            (Builtin::AtomicCompareAndSwap(orders), _) => {
                (Intrinsic::AtomicCompareExchange(orders), operands, Some(result))
            }
            (Builtin::Fence(order), _) => (Intrinsic::Fence(order), &[][..], None),
            (Builtin::CompilerFence(order), _) => (Intrinsic::SignalFence(order), &[][..], None),
            (Builtin::CopySign, &[magnitude, sign]) => {
                return Some(self.copy_sign(magnitude, sign));
            }
            _ => {
                if self.sanitizes(Sanitizers::ANY_UNDEFINED) {
                    self.check_builtin(builtin, operands[0], ty);
                }
                return Some(self.numeric_builtin(builtin, operands[0]));
            }
        };
        let mut results = self.function.new_names(result.as_slice());
        self.emit().statement(Op::Intrinsic(intrinsic), operands, results);
        results.next()
    }

    fn numeric_builtin(&mut self, builtin: Builtin, value: ValueId) -> ValueId {
        let ty = self.function.ty(value);
        let mut code = self.emit();
        match builtin {
            Builtin::Abs => code.unary(UnaryOp::Abs, value, ty),
            Builtin::CountLeadingZeros => code.unary(UnaryOp::LeadingZeros, value, ty),
            Builtin::CountTrailingZeros => code.unary(UnaryOp::TrailingZeros, value, ty),
            Builtin::PopulationCount => code.unary(UnaryOp::PopCount, value, ty),
            Builtin::Parity => {
                let count = code.unary(UnaryOp::PopCount, value, ty);
                code.binary_int(BinaryOp::And, count, 1)
            }
            Builtin::CountRedundantSignBits => {
                let signs =
                    code.binary_int(BinaryOp::ArithmeticShiftRight, value, (ty.bits() - 1).into());
                let positive = code.binary(BinaryOp::Xor, value, signs);
                let doubled = code.binary_int(BinaryOp::ShiftLeft, positive, 1);
                let nonzero = code.binary_int(BinaryOp::Or, doubled, 1);
                code.unary(UnaryOp::LeadingZeros, nonzero, ty)
            }
            Builtin::FindFirstSet => {
                let zeros = code.unary(UnaryOp::TrailingZeros, value, ty);
                let (position, zero) = (code.binary_int(BinaryOp::Add, zeros, 1), code.int(ty, 0));
                self.select(Comparison::Eq, [value, zero], [zero, position])
            }
            Builtin::ByteSwap => self.swap_bytes(value),
            Builtin::SignBit => {
                let word = self.sign_word(value);
                let zero = self.zero_like(word);
                self.emit().compare(Comparison::Lt, word, zero, Ty::I32)
            }
            _ => unreachable!("{builtin:?} has other arguments"),
        }
    }

    pub fn swap_bytes(&mut self, value: ValueId) -> ValueId {
        let (ty, mut code) = (self.function.ty(value), self.emit());
        if ty != Ty::I128 {
            return code.unary(UnaryOp::ByteSwap, value, ty);
        }
        let high = code.binary_int(BinaryOp::LogicalShiftRight, value, 64);
        let [low, high] = [high, value].map(|half| {
            let half = code.resize(half, Ty::I64, false);
            let swapped = code.unary(UnaryOp::ByteSwap, half, Ty::I64);
            code.resize(swapped, ty, false)
        });
        let high = code.binary_int(BinaryOp::ShiftLeft, high, 64);
        code.binary(BinaryOp::Or, high, low)
    }

    /// An integer that is negative if the float's sign bit is set.
    fn sign_word(&mut self, value: ValueId) -> ValueId {
        let offset = match self.function.ty(value) {
            Ty::F32 => return self.emit().bitcast(value, Ty::I32),
            Ty::F64 => return self.emit().bitcast(value, Ty::I64),
            Ty::F80 => 9,
            _ => 15,
        };
        let memory = self.new_slot(16, 16);
        self.store(memory, value);
        self.load(memory.plus(offset), Ty::I8)
    }

    fn copy_sign(&mut self, magnitude: ValueId, sign: ValueId) -> ValueId {
        let positive = self.numeric_builtin(Builtin::Abs, magnitude);
        let (negative, word) = (self.negate(positive), self.sign_word(sign));
        let zero = self.zero_like(word);
        self.select(Comparison::Lt, [word, zero], [negative, positive])
    }

    /// Makes the prologue save every register that the callers keep values in. A garbage collector
    /// then finds them on the stack.
    fn save_registers(&mut self) {
        let frame = self.frame_address(0);
        let asm = self.function.asms.push(Asm {
            template: String::new(),
            is_basic: false,
            volatile: true,
            outputs: Vec::new(),
            inputs: vec![AsmOperand {
                constraint: "r".into(),
                in_memory: false,
                register: None,
                pointee: None,
            }],
            clobbers: ["rbx", "r12", "r13", "r14", "r15"].map(String::from).into(),
            labels: 0,
        });
        self.emit().effect(Op::Asm(asm), &[frame]);
    }

    fn is_constant(&mut self, value: ExprId) -> ValueId {
        let is_scalar = matches!(self.shape(self.unit[value].ty), Shape::Scalar(_));
        if !is_scalar || !self.is_optimizing() {
            return self.function.zero(Ty::I32);
        }
        let value = self.scalar(value);
        self.emit().value(Op::Intrinsic(Intrinsic::IsConstant), &[value], Ty::I32)
    }

    fn frame_address(&mut self, levels_up: i128) -> ValueId {
        self.function.traits.pinned = true;
        let own = self.emit().value(Op::Intrinsic(Intrinsic::FrameAddress), &[], Ty::POINTER);
        (0..levels_up.min(1024)).fold(own, |frame, _| self.load(Address::of(frame), Ty::POINTER))
    }

    pub fn never_returns(
        &mut self,
        how: Option<Intrinsic>,
        operands: &[ValueId],
    ) -> Option<ValueId> {
        if let Some(intrinsic) = how {
            self.emit().effect(Op::Intrinsic(intrinsic), operands);
        }
        self.emit().effect(Op::Unreachable, &[]);
        None
    }
}
