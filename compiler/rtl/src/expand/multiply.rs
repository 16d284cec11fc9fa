//! Multiplication and division on at most 64 bits.

use gimlet_gimple::{BinaryOp, Op, StatementId, ValueId};
use gimlet_x86::{Mem, Mode, Reg, pat};

use super::Expander;
use super::value::{is_short, register_mode};

/// How many statements back a division looks for the one that gives its other result.
const TWIN_DISTANCE: usize = 12;

/// The address `value * factor`, for a factor of 3, 5 or 9.
fn times(value: Reg, factor: i64) -> Mem {
    Mem::indexed(value, value, factor as u8 - 1, 0)
}

impl Expander<'_> {
    pub(super) fn multiply(&mut self, dest: Reg, mode: Mode, a: ValueId, b: ValueId) {
        let (a, b) = self.commuted(a, b);
        let fits_memory = self.mode(a) == mode;
        match self.int(b) {
            Some(factor) if self.multiply_by_shifts(dest, mode, a, factor) => {}
            Some(factor) if is_short(mode, factor) => {
                let input = if fits_memory { self.reg_or_mem(a) } else { self.reg(a).into() };
                emit!(self, pat::IMUL_IMM, mode, dest, input, factor);
            }
            _ => {
                let factor = if fits_memory { self.reg_or_mem(b) } else { self.reg(b).into() };
                emit!(self, pat::IMUL, mode, dest, self.reg(a), factor);
            }
        }
    }

    /// Multiplies in two single-cycle insns at most, against the three cycles of `imul`, if it can.
    fn multiply_by_shifts(&mut self, dest: Reg, mode: Mode, a: ValueId, factor: i64) -> bool {
        if factor < 2 {
            return false;
        }
        let zeros = i64::from(factor.trailing_zeros());
        let is_lea = |factor: i64| matches!(factor, 3 | 5 | 9);
        let mut leas = [3, 5, 9].into_iter();
        if factor >> zeros == 1 {
            let input = self.reg(a);
            self.shift_left(dest, mode, input, zeros, self.gimple.use_count(a) > 1);
        } else if is_lea(factor) {
            emit!(self, pat::LEA, mode, dest, times(self.reg(a), factor));
        } else if self.options.optimize_size {
            return false;
        } else if is_lea(factor >> zeros) {
            let odd = compute!(self, pat::LEA, mode, times(self.reg(a), factor >> zeros));
            self.shift_left(dest, mode, odd, zeros, false);
        } else if let Some(first) = leas.clone().find(|it| factor % it == 0 && is_lea(factor / it))
        {
            let partial = compute!(self, pat::LEA, mode, times(self.reg(a), first));
            emit!(self, pat::LEA, mode, dest, times(partial, factor / first));
        } else if let Some(first) =
            leas.find(|it| (factor - 1) % it == 0 && is_lea((factor - 1) / it + 1))
        {
            let input = self.reg(a);
            let partial = compute!(self, pat::LEA, mode, times(input, first));
            emit!(
                self,
                pat::LEA,
                mode,
                dest,
                Mem::indexed(input, partial, ((factor - 1) / first) as u8, 0)
            );
        } else if let Some((power, pattern)) =
            [(factor - 1, pat::ADD), (factor.wrapping_add(1), pat::SUB)]
                .into_iter()
                .find(|(power, _)| power.count_ones() == 1 && power.trailing_zeros() < mode.bits())
        {
            let input = self.reg(a);
            let shifted = compute!(self, pat::SHL, mode, input, i64::from(power.trailing_zeros()));
            emit!(self, pattern, mode, dest, shifted, input);
        } else {
            return false;
        }
        true
    }

    pub(super) fn multiply_high(&mut self, op: BinaryOp, dest: Reg, a: ValueId, b: ValueId) {
        let (a, b) = self.commuted(a, b);
        let pattern = if op == BinaryOp::SignedMulHigh { pat::SMUL_WIDE } else { pat::UMUL_WIDE };
        emit!(
            self,
            pattern,
            Mode::DI,
            self.temporary(Mode::DI),
            dest,
            self.reg(a),
            self.reg_or_mem(b)
        );
    }

    /// One instruction gives both quotient and remainder, so a pair of them shares the earlier one.
    pub(super) fn divide(&mut self, op: BinaryOp, dest: Reg, a: ValueId, b: ValueId) {
        let current = self.statement.expect("a division is a statement");
        let shared = self.shared_divisions.iter().position(|&(it, _)| it == current);
        let other = shared.map(|index| self.shared_divisions.swap_remove(index).1);
        if other.is_none()
            && let Some(twin) = self.earlier_twin(current, op)
        {
            self.dest(self.gimple.result(twin).expect("a division has a result"));
            return self.shared_divisions.push((twin, dest));
        }
        let signed = matches!(op, BinaryOp::SignedDiv | BinaryOp::SignedRem);
        let mode = register_mode(self.ty(a));
        let other = other.unwrap_or_else(|| self.temporary(mode));
        let (quotient, remainder) = match op {
            BinaryOp::SignedDiv | BinaryOp::UnsignedDiv => (dest, other),
            _ => (other, dest),
        };
        let dividend = self.extended(a, mode, signed);
        let divisor = if self.mode(b) == mode {
            self.reg_or_mem(b)
        } else {
            self.extended(b, mode, signed).into()
        };
        let pattern = if signed { pat::DIVMOD } else { pat::UDIVMOD };
        emit!(self, pattern, mode, quotient, remainder, dividend, divisor);
    }

    fn earlier_twin(&self, division: StatementId, op: BinaryOp) -> Option<StatementId> {
        let gimple = self.gimple;
        let twin = Op::Binary(match op {
            BinaryOp::SignedDiv => BinaryOp::SignedRem,
            BinaryOp::SignedRem => BinaryOp::SignedDiv,
            BinaryOp::UnsignedDiv => BinaryOp::UnsignedRem,
            _ => BinaryOp::UnsignedDiv,
        });
        std::iter::successors(gimple.previous(division), |&it| gimple.previous(it))
            .filter(|&it| !gimple[it].op.is_debug())
            .take(TWIN_DISTANCE)
            .find(|&it| gimple[it].op == twin && gimple.operands(it) == gimple.operands(division))
            .filter(|&twin| self.shared_divisions.iter().all(|&(taken, _)| taken != twin))
    }
}
