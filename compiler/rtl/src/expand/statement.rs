//! Sends each statement to the code that expands its operator in its type.

use gimlet_gimple::{BinaryOp, Op, StatementId, Ty, UnaryOp, ValueId};
use gimlet_x86::Code;

use super::Expander;
use crate::{Kind, Note};

/// Whether a statement must run even if its results are unused. No load moves past such a one.
#[inline]
pub fn has_effects(op: Op) -> bool {
    match op {
        Op::Load(access) => access.volatile,
        Op::Store(_) | Op::MemCopy { .. } | Op::MemSet { .. } => true,
        Op::Call(_) | Op::Intrinsic(_) | Op::Asm(_) => true,
        _ => false,
    }
}

/// The code under which the optabs know an operator.
pub fn rtx_code(op: BinaryOp) -> Code {
    match op {
        BinaryOp::Add | BinaryOp::PointerPlus => Code::Plus,
        BinaryOp::Sub => Code::Minus,
        BinaryOp::Mul => Code::Mult,
        BinaryOp::FloatDiv | BinaryOp::SignedDiv => Code::Div,
        BinaryOp::UnsignedDiv => Code::Udiv,
        BinaryOp::SignedRem => Code::Mod,
        BinaryOp::UnsignedRem => Code::Umod,
        BinaryOp::SignedMulHigh => Code::SmulHighpart,
        BinaryOp::UnsignedMulHigh => Code::UmulHighpart,
        BinaryOp::And => Code::And,
        BinaryOp::Or => Code::Ior,
        BinaryOp::Xor => Code::Xor,
        BinaryOp::ShiftLeft => Code::Ashift,
        BinaryOp::LogicalShiftRight => Code::Lshiftrt,
        BinaryOp::ArithmeticShiftRight => Code::Ashiftrt,
        BinaryOp::RotateLeft => Code::Rotate,
        BinaryOp::RotateRight => Code::Rotatert,
    }
}

impl Expander<'_> {
    /// Any statement but a terminator.
    pub(super) fn expand_statement(&mut self, statement: StatementId) {
        let op = self.gimple[statement].op;
        let operands = self.gimple.operands(statement);
        match op {
            Op::Store(access) => self.expand_store(access, operands[0], operands[1]),
            Op::Call(call) => self.expand_call(statement, call),
            Op::MemCopy { may_overlap, volatile } => {
                self.expand_copy(operands, may_overlap, volatile)
            }
            Op::MemSet { volatile } => self.expand_fill(operands, volatile),
            Op::Intrinsic(intrinsic) => self.expand_intrinsic(statement, intrinsic),
            Op::Asm(asm) => self.expand_asm(statement, asm),
            Op::DebugBind(bind) => self.expand_bind(bind, operands),
            Op::DebugMarker => self.emit(Kind::Note(Note::Statement)),
            // PHIs become the block's parameters.
            Op::Phi => {}
            Op::Overflow { .. } => self.expand_overflow(statement),
            _ => {
                let result = self.gimple.result(statement).expect("the rest compute a value");
                if self.is_wanted(result) || has_effects(op) {
                    self.expand_value(op, result, operands);
                }
            }
        }
    }

    fn expand_value(&mut self, op: Op, result: ValueId, operands: &[ValueId]) {
        match (op, operands) {
            (Op::Load(access), &[base]) => {
                let memory = self.access(base, access);
                self.load(result, memory);
            }
            (Op::Machine(instruction), _) => {
                self.expand_machine(instruction, operands, Some(result))
            }
            _ if self.ty(result).is_vector() && op != UnaryOp::Bitcast.into() => {
                self.expand_vector(op, result, operands)
            }
            (Op::Unary(op), &[a]) => self.expand_unary(op, result, a),
            (Op::Binary(op), &[a, b]) => self.expand_binary(op, result, a, b),
            (Op::Compare(comparison), &[a, b]) => {
                let (test, dest) = (self.compare(comparison, a, b), self.dest(result));
                self.store_flag(dest, test);
            }
            (Op::Select(comparison), &[a, b, if_true, if_false]) => {
                self.expand_select(result, comparison, [a, b], [if_true, if_false])
            }
            (Op::ExtractLane(lane), &[vector]) => self.extract_lane(result, vector, lane),
            (Op::ThreadAddress(symbol), []) => self.thread_address(result, symbol),
            _ => unreachable!("{op:?} has no expansion of its own"),
        }
    }

    fn expand_unary(&mut self, op: UnaryOp, result: ValueId, a: ValueId) {
        match self.ty(result) {
            _ if op.is_conversion() => self.convert(op, result, a),
            Ty::I128 => self.wide_unary(op, result, a),
            Ty::F80 => self.x87_value(result),
            ty if ty.is_int() => self.integer_unary(op, result, a),
            _ => self.float_unary(op, result, a),
        }
    }

    fn expand_binary(&mut self, op: BinaryOp, result: ValueId, a: ValueId, b: ValueId) {
        match self.ty(result) {
            Ty::I128 => self.wide_binary(op, result, a, b),
            Ty::F80 => self.x87_value(result),
            ty if ty.is_int() => self.integer_binary(op, result, a, b),
            _ => self.float_binary(op, result, a, b),
        }
    }
}
