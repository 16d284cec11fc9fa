//! Vectors. One of less than 16 bytes lives in the low bytes of a register, and the rest is garbage.
//!
//! An operation takes the row that the optabs have for it, or a short sequence of others.
//! [`has_expansion`] says which have either; `veclower` has split the rest.

mod arithmetic;
mod compare;
mod convert;
mod lanes;
mod picks;
mod shuffle;

use gimlet_base::target::Feature::{Avx, Avx2, Sse42, Ssse3};
use gimlet_base::target::Features;
use gimlet_gimple::{BinaryOp, Comparison, Constant, Op, Ty, UnaryOp, ValueId, VectorOperation};
use gimlet_x86::{Code, Mode, Operand, Pattern, Reg, Role, optab, pat};

use super::Expander;
use super::value::mode_of;
use crate::Kind;

pub fn has_expansion(operation: VectorOperation, features: Features) -> bool {
    use {BinaryOp::*, UnaryOp::*};
    let VectorOperation { op, operand, result, varies_by_lane } = operation;
    let (lane, is_wide) = (operand.lane(), operand.size().max(result.size()) > 16);
    let computes = lane.is_float() || !is_wide || features.has(Avx2);
    match op {
        _ if is_wide && !features.has(Avx) => false,
        Op::Shuffle if varies_by_lane => match (lane.size(), operand.size()) {
            (1, 16) => features.has(Ssse3),
            (4, 16) => features.has(Avx),
            (4, 32) => features.has(Avx2),
            _ => false,
        },
        Op::Select(_) if !operand.is_vector() => true,
        Op::Compare(comparison) | Op::Select(comparison) => {
            let is_equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
            computes && (lane != Ty::I64 || is_equality || features.has(Sse42))
        }
        Op::Binary(ShiftLeft | LogicalShiftRight | ArithmeticShiftRight) if varies_by_lane => {
            features.has(Avx2) && lane.size() >= 4
        }
        Op::Binary(And | Or | Xor) | Op::Unary(Not | Bitcast | Splat | Truncate | FloatResize) => {
            true
        }
        Op::Binary(
            Add | Sub | Mul | FloatDiv | ShiftLeft | LogicalShiftRight | ArithmeticShiftRight,
        )
        | Op::Unary(Neg | Abs | Sqrt | ZeroExtend | SignExtend) => computes,
        Op::Unary(SignedToFloat) => lane == Ty::I32,
        Op::Unary(FloatToSigned) => result.lane() == Ty::I32,
        Op::Unary(_) | Op::Binary(_) => false,
        _ => true,
    }
}

/// The mode of the same size whose lanes are integers of that many bytes.
fn with_lanes(mode: Mode, bytes: u32) -> Mode {
    Mode::vector(Mode::integer(bytes).expect("a lane has the size of an integer"), mode.is_wide())
}

/// The selector of `pshufd` that takes these 32-bit lanes, lowest first.
fn selector(lanes: [u8; 4]) -> i64 {
    lanes.iter().rev().fold(0, |selector, &lane| selector << 2 | i64::from(lane & 3))
}

impl Expander<'_> {
    /// Any operator whose result is a vector.
    pub(super) fn expand_vector(&mut self, op: Op, result: ValueId, operands: &[ValueId]) {
        let ty = self.ty(result);
        let value = match (op, operands) {
            (Op::Unary(UnaryOp::Splat), &[lane]) => self.splat(lane, mode_of(ty)),
            (Op::Unary(op), &[a]) if op.is_conversion() => self.convert_lanes(op, a, ty),
            (Op::Unary(op), &[a]) => self.vector_unary(op, a),
            (Op::Binary(op), &[a, b]) => self.vector_binary(op, a, b),
            (Op::Compare(comparison), &[a, b]) => self.vector_compare(comparison, a, b),
            (Op::Select(comparison), &[a, b, x, y]) => {
                self.vector_select(comparison, [a, b], [x, y])
            }
            (Op::InsertLane(index), &[vector, lane]) => self.insert_lane(vector, index, lane),
            (Op::BuildVector, lanes) => self.build_vector(lanes),
            (Op::Shuffle, _) => self.expand_shuffle(operands, ty),
            _ => unreachable!("{op:?} gives no vector"),
        };
        self.deliver(result, value);
    }

    /// Makes `value` the result. If the last insn has just computed it, that can write there itself.
    pub(super) fn deliver(&mut self, result: ValueId, value: Reg) {
        let (dest, start) = (self.dest(result), self.run_starts.last().copied().unwrap_or(0));
        let is_own = !self.is_shared_constant(value);
        match self.buffer[start..].last_mut().map(|it| &mut it.kind) {
            Some(Kind::Machine(insn))
                if is_own && insn[0] == value.into() && insn.constraints()[0].role == Role::Def =>
            {
                insn[0] = dest.into()
            }
            _ => {
                let modes = [dest, value].map(|it| self.rtl.mode_of(it));
                self.mov(std::cmp::min_by_key(modes[0], modes[1], |it| it.size()), dest, value)
            }
        }
    }

    fn row_for(&self, code: Code, mode: Mode) -> Option<Pattern> {
        optab(code, mode).filter(|it| it.is_available(mode, self.features))
    }

    /// By the optab's row, which every processor with such vectors has.
    fn apply(&mut self, code: Code, mode: Mode, a: Reg, b: impl Into<Operand>) -> Reg {
        let mode = self.bitwise_mode(code, mode);
        compute!(self, optab(code, mode).expect("the mode has this operation"), mode, a, b.into())
    }

    /// `~a & b`
    fn and_not(&mut self, mode: Mode, a: Reg, b: impl Into<Operand>) -> Reg {
        let mode = self.bitwise_mode(Code::And, mode);
        compute!(
            self,
            if mode.element().is_float() { pat::FANDN } else { pat::PANDN },
            mode,
            a,
            b.into()
        )
    }

    /// AVX has the bitwise operators of 32 bytes only for floats.
    fn bitwise_mode(&self, code: Code, mode: Mode) -> Mode {
        let is_bitwise = matches!(code, Code::And | Code::Ior | Code::Xor);
        if is_bitwise && mode.is_wide() && !self.features.has(Avx2) { Mode::V8SF } else { mode }
    }

    /// A register with the same bits in every lane.
    fn repeated(&mut self, mode: Mode, lane: i128) -> Reg {
        let integer = Ty::int_of_size(mode.element().size().into()).expect("a lane is small");
        let ty =
            Ty::vector(integer, u64::from(mode.size()) / integer.size()).expect("a mode is a type");
        self.sse_constant(mode, Constant::int(ty, lane))
    }

    fn inverted(&mut self, mode: Mode, value: Reg) -> Reg {
        let ones = self.repeated(mode, -1);
        self.apply(Code::Xor, mode, value, ones)
    }

    /// The register of a vector, with copies of its lanes in place of any garbage: arithmetic on
    /// that could raise an exception, or be slow.
    pub(super) fn clean_reg(&mut self, vector: ValueId) -> Reg {
        let (ty, reg) = (self.ty(vector), self.reg(vector));
        if ty.is_vector() && ty.size() < 16 {
            compute!(self, pat::MOVLHPS, Mode::V4SF, reg, reg)
        } else {
            reg
        }
    }

    /// As [`Self::clean_reg`], or memory.
    pub(super) fn clean_input(&mut self, vector: ValueId) -> Operand {
        let ty = self.ty(vector);
        if ty.is_vector() && ty.size() < 16 {
            self.clean_reg(vector).into()
        } else {
            self.reg_or_mem(vector)
        }
    }
}
