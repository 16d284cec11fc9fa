//! Integer arithmetic on at most 64 bits.
//!
//! Where the bits above a narrow result cannot reach down into it, the work is done in `SI`: such
//! instructions are shorter, and do not merge into the register's old value. No `I32` result is
//! ever left by a plain move, so each clears the upper half of its register.

use gimlet_base::target::Feature::{Lzcnt, Movbe, Popcnt};
use gimlet_gimple::{BinaryOp, Op, StatementId, Ty, UnaryOp, ValueId};
use gimlet_x86::{Code, Cond, Mem, Mode, Operand, Reg, conversion_optab, optab, pat};

use super::Expander;
use super::statement::rtx_code;
use super::value::{is_short, register_mode};

impl Expander<'_> {
    pub(super) fn integer_binary(&mut self, op: BinaryOp, result: ValueId, a: ValueId, b: ValueId) {
        use BinaryOp::*;
        let (dest, mode) = (self.dest(result), register_mode(self.ty(result)));
        match op {
            _ if !self.features.is_empty() && self.manipulate_bits(op, dest, a, b).is_some() => {}
            Add | PointerPlus | Sub => self.add_or_subtract(op, dest, mode, a, b),
            And | Or | Xor => self.bitwise(op, dest, mode, a, b),
            Mul => self.multiply(dest, mode, a, b),
            SignedMulHigh | UnsignedMulHigh => self.multiply_high(op, dest, a, b),
            _ if op.is_division() => self.divide(op, dest, a, b),
            _ => self.shift(op, dest, a, b),
        }
    }

    /// `dest = a op b` by the optab's pattern.
    pub(super) fn plain_binary(
        &mut self,
        op: BinaryOp,
        dest: Reg,
        mode: Mode,
        a: ValueId,
        b: ValueId,
    ) {
        let commutes = op.is_commutative() || op == BinaryOp::PointerPlus;
        let (a, b) = if commutes { self.commuted(a, b) } else { (a, b) };
        let pattern = optab(rtx_code(op), mode).expect("every word has this operation");
        emit!(self, pattern, mode, dest, self.reg(a), self.general(b, mode));
    }

    fn add_or_subtract(&mut self, op: BinaryOp, dest: Reg, mode: Mode, a: ValueId, b: ValueId) {
        let adds_to_constant = self.constant_address(a).is_some() && op != BinaryOp::Sub;
        match (self.as_sum(op, a, b), self.int(b)) {
            (Some(sum), _) if sum.absorbed > 0 || adds_to_constant => {
                emit!(self, pat::LEA, mode, dest, self.address_mode(sum))
            }
            // An addition can become a `lea` if its input must survive.
            (_, Some(constant))
                if op == BinaryOp::Sub && is_short(mode, constant.wrapping_neg()) =>
            {
                emit!(
                    self,
                    pat::ADD,
                    mode,
                    dest,
                    self.reg(a),
                    mode.sign_extend(constant.wrapping_neg())
                )
            }
            _ => self.plain_binary(op, dest, mode, a, b),
        }
    }

    fn bitwise(&mut self, op: BinaryOp, dest: Reg, mode: Mode, a: ValueId, b: ValueId) {
        let (a, b) = self.commuted(a, b);
        let (set_bit, flipped) = match op {
            BinaryOp::And => (pat::BTR, -1),
            BinaryOp::Or => (pat::BTS, 0),
            _ => (pat::BTC, 0),
        };
        match (op, self.int(b)) {
            (BinaryOp::And, Some(0xff)) => {
                emit!(self, pat::ZERO_EXTEND_QI, Mode::SI, dest, self.reg_or_mem(a))
            }
            (BinaryOp::And, Some(0xffff)) => {
                emit!(self, pat::ZERO_EXTEND_HI, Mode::SI, dest, self.reg_or_mem(a))
            }
            (BinaryOp::And, Some(0xffff_ffff)) => {
                emit!(self, pat::ZERO_EXTEND_SI, Mode::DI, dest, self.reg_or_mem(a))
            }
            (BinaryOp::And, Some(0..=0xffff_ffff)) => self.plain_binary(op, dest, Mode::SI, a, b),
            (_, Some(mask)) if !is_short(mode, mask) && (mask ^ flipped).count_ones() == 1 => {
                let bit = i64::from((mask ^ flipped).trailing_zeros());
                emit!(self, set_bit, mode, dest, self.reg(a), bit)
            }
            _ => self.plain_binary(op, dest, mode, a, b),
        }
    }

    fn shift(&mut self, op: BinaryOp, dest: Reg, a: ValueId, count: ValueId) {
        let mode = match op {
            BinaryOp::ShiftLeft => register_mode(self.ty(a)),
            _ => self.mode(a),
        };
        let (input, count) = (self.reg(a), self.shift_count(count, mode));
        match count {
            Operand::Imm(count) if op == BinaryOp::ShiftLeft => {
                self.shift_left(dest, mode, input, count, self.gimple.use_count(a) > 1)
            }
            _ => {
                let pattern = optab(rtx_code(op), mode).expect("every integer mode shifts");
                emit!(self, pattern, mode, dest, input, count)
            }
        }
    }

    /// A `lea` does short shifts, and spares the copy of an input that `survives`.
    pub(super) fn shift_left(
        &mut self,
        dest: Reg,
        mode: Mode,
        input: Reg,
        count: i64,
        survives: bool,
    ) {
        match count {
            1 => emit!(self, pat::ADD, mode, dest, input, input),
            2 | 3 if survives => {
                emit!(
                    self,
                    pat::LEA,
                    mode,
                    dest,
                    Mem { index: Some(input), scale: 1 << count, ..Mem::ZERO }
                )
            }
            _ => emit!(self, pat::SHL, mode, dest, input, count),
        }
    }

    /// The count of a shift or the number of a bit, less the masking that the hardware does itself.
    pub(super) fn shift_count(&mut self, mut count: ValueId, mode: Mode) -> Operand {
        let mask = i64::from(mode.bits().max(32)) - 1;
        if let Some(constant) = self.int(count) {
            return Operand::Imm(constant & (i64::from(mode.bits()) - 1));
        }
        for _ in 0..3 {
            count = match self.gimple.computation(count) {
                _ if self.is_wanted(count) => break,
                Some((Op::Binary(BinaryOp::And), &[wider, by]))
                    if self.int(by).is_some_and(|by| by & mask == mask) =>
                {
                    wider
                }
                Some((Op::Unary(UnaryOp::Truncate), &[wider])) if self.ty(wider).is_word() => wider,
                Some((Op::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend), &[narrow])) => narrow,
                _ => break,
            };
        }
        self.reg(count).into()
    }

    pub(super) fn integer_unary(&mut self, op: UnaryOp, result: ValueId, a: ValueId) {
        let (dest, mode) = (self.dest(result), register_mode(self.ty(a)));
        match op {
            UnaryOp::Neg => emit!(self, pat::NEG, mode, dest, self.reg(a)),
            UnaryOp::Not => emit!(self, pat::NOT, mode, dest, self.reg(a)),
            UnaryOp::Abs => {
                let input = self.extended(a, mode, true);
                let negated = compute!(self, pat::NEG, mode, input);
                emit!(self, pat::CMOV, mode, dest, negated, input, Cond::Sign);
            }
            UnaryOp::ByteSwap if self.ty(a) == Ty::I16 => {
                emit!(self, pat::ROL, Mode::HI, dest, self.reg(a), 8)
            }
            UnaryOp::ByteSwap if self.features.has(Movbe) && self.foldable_load(a).is_some() => {
                emit!(self, pat::MOVBE_LOAD, mode, dest, self.reg_or_mem(a))
            }
            UnaryOp::LeadingZeros if self.features.has(Lzcnt) => {
                emit!(self, pat::LZCNT, mode, dest, self.reg_or_mem(a))
            }
            UnaryOp::PopCount if self.features.has(Popcnt) => {
                emit!(self, pat::POPCNT, mode, dest, self.reg_or_mem(a))
            }
            UnaryOp::ByteSwap => emit!(self, pat::BSWAP, mode, dest, self.reg(a)),
            UnaryOp::TrailingZeros => emit!(self, pat::TZCNT, mode, dest, self.reg_or_mem(a)),
            UnaryOp::LeadingZeros => {
                let highest = compute!(self, pat::BSR, mode, self.reg_or_mem(a));
                emit!(self, pat::XOR, mode, dest, highest, i64::from(mode.bits()) - 1);
            }
            UnaryOp::PopCount => self.count_bits(dest, mode, a),
            _ => unreachable!("{op:?} is not an integer operator"),
        }
    }

    /// The baseline has no `popcnt`, so this sums the bits in ever wider fields.
    fn count_bits(&mut self, dest: Reg, mode: Mode, a: ValueId) {
        let repeated = |byte: i64| byte * 0x0101_0101_0101_0101;
        let bits = self.reg(a);
        let odd = compute!(self, pat::SHR, mode, bits, 1);
        let odd = compute!(self, pat::AND, mode, odd, self.immediate(mode, repeated(0x55)));
        let twos = compute!(self, pat::SUB, mode, bits, odd);
        let mask = self.immediate(mode, repeated(0x33));
        let high = compute!(self, pat::SHR, mode, twos, 2);
        let [low, high] = [twos, high].map(|part| compute!(self, pat::AND, mode, part, mask));
        let fours = compute!(self, pat::ADD, mode, low, high);
        let high = compute!(self, pat::SHR, mode, fours, 4);
        let bytes = compute!(self, pat::ADD, mode, fours, high);
        let bytes = compute!(self, pat::AND, mode, bytes, self.immediate(mode, repeated(0x0f)));
        let total =
            compute!(self, pat::IMUL, mode, bytes, self.integer_constant(mode, repeated(1)));
        emit!(self, pat::SHR, mode, dest, total, i64::from(mode.bits()) - 8);
    }

    pub(super) fn expand_overflow(&mut self, statement: StatementId) {
        let flag = self.gimple.results(statement).nth(1).expect("an overflow has two results");
        if self.gimple.results(statement).any(|it| self.is_wanted(it)) {
            let overflows = self.overflowing(statement);
            if self.is_wanted(flag) {
                let flag = self.dest(flag);
                self.store_flag(flag, overflows.into());
            }
        }
    }

    /// Does the arithmetic of an `Overflow`, and says what to ask of the flags.
    pub(super) fn overflowing(&mut self, statement: StatementId) -> Cond {
        let (Op::Overflow { op, signed }, Some(value), &[a, b]) = (
            self.gimple[statement].op,
            self.gimple.results(statement).next(),
            self.gimple.operands(statement),
        ) else {
            unreachable!("an overflow has two operands")
        };
        let (dest, mode) = (self.dest(value), self.mode(value));
        match op {
            BinaryOp::Mul if signed => {
                emit!(self, pat::IMUL, mode, dest, self.reg(a), self.reg_or_mem(b))
            }
            BinaryOp::Mul => {
                emit!(
                    self,
                    pat::UMUL_WIDE,
                    mode,
                    dest,
                    self.temporary(mode),
                    self.reg(a),
                    self.reg_or_mem(b)
                )
            }
            _ => self.plain_binary(op, dest, mode, a, b),
        }
        if signed || op == BinaryOp::Mul { Cond::Overflow } else { Cond::Below }
    }

    /// A register that holds an integer extended to `mode`, which is `SI` or `DI`.
    pub(super) fn extended(&mut self, value: ValueId, mode: Mode, signed: bool) -> Reg {
        if self.mode(value).size() >= mode.size() {
            return self.reg(value);
        }
        if !signed && self.is_zero_extended(value) {
            let pseudo = self.reg(value);
            self.widen(pseudo, mode);
            return pseudo;
        }
        let dest = self.temporary(mode);
        self.extend(dest, mode, value, signed);
        dest
    }

    pub(super) fn extend(&mut self, dest: Reg, mode: Mode, value: ValueId, signed: bool) {
        let from = self.mode(value);
        let (code, mode) = match signed {
            true => (Code::SignExtend, mode),
            false if from == Mode::SI => (Code::ZeroExtend, Mode::DI),
            false => (Code::ZeroExtend, Mode::SI),
        };
        let pattern = conversion_optab(code, mode, from).expect("every narrow mode extends");
        emit!(self, pattern, mode, dest, self.reg_or_mem(value));
    }
}
