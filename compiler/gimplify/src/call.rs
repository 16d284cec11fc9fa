//! Calls: the caller's side of the ABI, and the library functions that GIMPLE has statements for.

use gimlet_base::options::Sanitizers;
use gimlet_base::target::{Feature, Instruction};
use gimlet_base::{Runtime, SymbolId};
use gimlet_gimple::{Call, Comparison, Op, Passing, Ty, UnaryOp, ValueId};
use gimlet_tree::{Builtin, ExprId, ExprKind, List, Type};
use smallvec::{SmallVec, smallvec};

use crate::abi::Registers;
use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::{Address, Lvalue};
use crate::signature::Transport;

/// A call whose arguments are being gathered.
struct PendingCall {
    call: Call,
    operands: SmallVec<[ValueId; 8]>,
    registers: Registers,
    result: Transport,
    /// Where a result that is no scalar should end up.
    destination: Option<Address>,
}

impl PendingCall {
    fn pass(&mut self, value: ValueId, passing: Passing) {
        self.operands.push(value);
        self.call.passing.push(passing);
    }
}

impl Gimplifier<'_> {
    /// `destination` is memory for an aggregate result, which the callee cannot otherwise reach.
    pub fn call(
        &mut self,
        callee: ExprId,
        arguments: List<ExprId>,
        result: Type,
        destination: Option<Address>,
    ) -> Rvalue {
        let unit = self.unit;
        let is_pack =
            |&it: &ExprId| matches!(unit[it].kind, ExprKind::Builtin(Builtin::VaArgPack, _));
        let forwards_varargs = unit[arguments].last().is_some_and(is_pack);
        let arguments = &unit[arguments][..arguments.len() - usize::from(forwards_varargs)];
        let (symbol, target) = match unit[callee].kind {
            ExprKind::Global(symbol, _) if self.types.pointee(unit[callee].ty).is_none() => {
                (Some(symbol), self.function.symbol_address(symbol, 0))
            }
            _ => (None, self.scalar(callee)),
        };
        // From right to left, as gcc does and as some programs have come to rely on.
        let mut values: SmallVec<[Rvalue; 6]> =
            arguments.iter().rev().map(|&it| self.argument(it)).collect();
        values.reverse();
        let signature = self.types.signature(unit[callee].ty);
        let attributes = signature.map(|it| it.attributes).unwrap_or_default();
        if self.sanitizes(Sanitizers::NONNULL_ATTRIBUTE) {
            self.check_arguments(callee, attributes, arguments, &values);
        }
        if let Some(value) = symbol.and_then(|symbol| self.open_coded(symbol, &values, result)) {
            return value;
        }

        let are_microsoft = signature.is_some_and(|it| it.attributes.is_microsoft);
        let registers = Registers { are_microsoft, ..self.registers_for(symbol) };
        let mut pending = self.start_call(target, registers, result, destination);
        pending.call.is_microsoft = are_microsoft;
        pending.call.variadic = signature.is_none_or(|it| it.is_variadic || !it.has_prototype);
        pending.call.forwards_varargs = forwards_varargs;
        pending.call.untracked = attributes.untracked;
        pending.call.returns_indirectly = attributes.returns_indirectly;
        let allocating = self.allocating_parameters(symbol, attributes);
        let mut positions = SmallVec::<[_; 8]>::new();
        let named = signature.filter(|it| it.is_variadic).map(|it| it.parameters.len());
        for (index, (&argument, value)) in arguments.iter().zip(values).enumerate() {
            // A `va_list` has room for only 16 bytes of each register.
            pending.registers.are_wide &= named != Some(index);
            let (ty, position) = (unit[argument].ty, pending.call.passing.len());
            positions.extend(allocating.map(|_| self.position_of_size(ty, position)));
            self.pass(&mut pending, value, ty);
        }
        pending.call.allocates = allocating.and_then(|it| Self::allocated_size(it, &positions));
        if let Some(chain) = symbol.and_then(|symbol| self.chain_for(symbol)) {
            pending.pass(chain, Passing::Chain);
        }
        let value = self.finish_call(pending, result);
        if symbol.is_some_and(|symbol| self.symbols[symbol].attributes.no_return) {
            self.emit().effect(Op::Unreachable, &[]);
        }
        value
    }

    /// Calls a support function that takes scalars.
    pub fn runtime_call(
        &mut self,
        function: Runtime,
        arguments: &[ValueId],
        result: Type,
    ) -> Rvalue {
        let target = self.function.symbol_address(self.symbols.runtime(function), 0);
        let mut pending = self.start_call(target, Registers::default(), result, None);
        arguments.iter().for_each(|&argument| pending.pass(argument, Passing::Scalar));
        self.finish_call(pending, result)
    }

    fn start_call(
        &mut self,
        target: ValueId,
        registers: Registers,
        ty: Type,
        destination: Option<Address>,
    ) -> PendingCall {
        let result = self.result_transport(ty, registers);
        let is_aggregate = !matches!(result, Transport::Scalar(_)) && self.shape(ty) != Shape::Void;
        let mut pending = PendingCall {
            call: Call::default(),
            operands: smallvec![target],
            registers,
            result,
            destination: destination.or_else(|| is_aggregate.then(|| self.temporary(ty))),
        };
        if let (Transport::Reference, Some(destination)) = (&pending.result, pending.destination) {
            pending.registers.take([Ty::POINTER]);
            pending.pass(self.pointer(destination), Passing::Scalar);
        }
        pending
    }

    fn pass(&mut self, pending: &mut PendingCall, value: Rvalue, ty: Type) {
        match self.argument_transport(ty, &mut pending.registers) {
            Transport::Scalar(scalar) => {
                let signed = self.types.is_signed(ty);
                let widened = self.emit().resize(value.scalar(), scalar.promoted(), signed);
                pending.pass(widened, Passing::Scalar);
            }
            Transport::Pieces(pieces) => {
                let address = self.in_memory(value, ty);
                for (index, &piece) in pieces.iter().enumerate() {
                    pending.pass(
                        self.load_piece(address, piece),
                        self.piece_passing(ty, &pieces, index),
                    );
                }
            }
            Transport::Stack { size, align } => {
                let address = self.in_memory(value, ty);
                pending.pass(self.pointer(address), Passing::Memory { size, align });
            }
            Transport::Reference => {
                let copy = self.temporary(ty);
                self.write(Lvalue::Memory(copy), ty, value);
                pending.pass(copy.base, Passing::Scalar);
            }
        }
    }

    fn finish_call(&mut self, pending: PendingCall, ty: Type) -> Rvalue {
        let mut results = self.function.new_names(&pending.result.types());
        let call = self.function.calls.push(pending.call);
        self.emit().statement(Op::Call(call), &pending.operands, results);
        let Some(destination) = pending.destination else {
            return results.next().map_or(Rvalue::Void, Rvalue::Scalar);
        };
        if let Transport::Pieces(pieces) = pending.result {
            pieces
                .into_iter()
                .zip(results)
                .for_each(|(piece, it)| self.store_piece(destination, piece, it));
        }
        self.read(Lvalue::Memory(destination), ty)
    }

    /// Does the work of a library function without calling it, if GIMPLE can.
    fn open_coded(
        &mut self,
        symbol: SymbolId,
        arguments: &[Rvalue],
        result: Type,
    ) -> Option<Rvalue> {
        let symbol = Some(&self.symbols[symbol]).filter(|it| it.attributes.library)?;
        let scalar = |value: &Rvalue| if let Rvalue::Scalar(it) = *value { Some(it) } else { None };
        let mut operands: SmallVec<[ValueId; 4]> =
            arguments.iter().map(scalar).collect::<Option<_>>()?;
        let types: SmallVec<[Ty; 4]> = operands.iter().map(|&it| self.function.ty(it)).collect();
        let op = match (&symbol.name[..], &types[..]) {
            _ if types.first().is_none_or(|&first| self.shape(result) != Shape::Scalar(first)) => {
                return None;
            }
            // The library also reports blocks that overlap. As in gcc, one scalar is copied in place.
            ("memcpy", [_, _, _])
                if self.sanitizes(Sanitizers::ADDRESS)
                    && self
                        .function
                        .as_int(operands[2])
                        .is_some_and(|it| Ty::int_of_size(it as u64).is_none()) =>
            {
                return None;
            }
            (name @ ("memcpy" | "memmove"), [Ty::I64, Ty::I64, Ty::I64]) => {
                Op::MemCopy { may_overlap: name == "memmove", volatile: false }
            }
            ("memset", [Ty::I64, Ty::I32, Ty::I64]) => {
                operands[1] = self.emit().resize(operands[1], Ty::I8, false);
                Op::MemSet { volatile: false }
            }
            ("sqrt", [Ty::F64]) | ("sqrtf", [Ty::F32]) if self.is_optimizing() => {
                return Some(self.square_root(operands[0], result));
            }
            (name, [Ty::F32 | Ty::F64, ..]) if self.is_optimizing() => {
                return self.by_instruction(name, &operands).map(Rvalue::Scalar);
            }
            _ => return None,
        };
        self.emit().effect(op, &operands);
        Some(Rvalue::Scalar(operands[0]))
    }

    /// The functions of libm that newer processors have.
    fn by_instruction(&mut self, name: &str, operands: &[ValueId]) -> Option<ValueId> {
        let (ty, features) = (self.function.ty(operands[0]), self.function.traits.features);
        let stem = if ty == Ty::F32 { name.strip_suffix('f')? } else { name };
        if operands.iter().any(|&it| self.function.ty(it) != ty) {
            return None;
        } else if (stem, operands.len()) == ("fma", 3) && features.has(Feature::Fma) {
            return Some(self.emit().value(Op::Machine(Instruction::FMADD), operands, ty));
        }
        let modes = [("floor", 9), ("ceil", 10), ("trunc", 11), ("rint", 4), ("nearbyint", 12)];
        let (_, mode) = modes
            .into_iter()
            .find(|it| it.0 == stem && operands.len() == 1 && features.has(Feature::Sse41))?;
        let mode = self.function.int(Ty::I32, mode);
        Some(self.emit().value(Op::Machine(Instruction::ROUND), &[operands[0], mode], ty))
    }

    /// The instruction, but where that gives a NaN: the library may then have to set `errno`.
    fn square_root(&mut self, operand: ValueId, ty: Type) -> Rvalue {
        let scalar = self.function.ty(operand);
        let root = self.emit().unary(UnaryOp::Sqrt, operand, scalar);
        if self.options.no_math_errno {
            return Rvalue::Scalar(root);
        }
        let (result, [invalid, done]) = (self.scratch(ty), self.new_labels());
        let root = self.write(result, ty, Rvalue::Scalar(root)).scalar();
        self.jump_if(Comparison::Unordered, [root, root], [invalid, done], Some(false));
        self.define(invalid);
        let function = if scalar == Ty::F32 { Runtime::sqrtf } else { Runtime::sqrt };
        let root = self.runtime_call(function, &[operand], ty);
        self.write(result, ty, root);
        self.define(done);
        self.read(result, ty)
    }
}
