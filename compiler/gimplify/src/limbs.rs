//! Unsigned arithmetic on rows of 64-bit limbs, lowest first, as loops. The code does not grow with
//! the width, and needs no library: libgcc 12 has none for it.

use gimlet_gimple::{BinaryOp, Comparison, Op, Ty, UnaryOp, ValueId};

use crate::gimplifier::Gimplifier;
use crate::lvalue::Address;

#[derive(Clone, Copy)]
pub struct Limbs {
    pub at: Address,
    pub count: u64,
}

impl Limbs {
    pub fn top(self) -> Address {
        self.at.plus(8 * (self.count - 1))
    }

    fn part(self, first: u64, count: u64) -> Limbs {
        Limbs { at: self.at.plus(8 * first), count }
    }
}

impl Gimplifier<'_> {
    pub fn new_limbs(&mut self, count: u64) -> Limbs {
        Limbs { at: self.new_slot(8 * count, 8), count }
    }

    /// A name that a loop may assign again.
    pub fn variable_from(&mut self, first: ValueId) -> ValueId {
        let name = self.function.new_name(self.function.ty(first), None);
        self.home_names.insert(name);
        self.copy(name, first);
        name
    }

    /// `for (index = 0; index < end; index += step) body (index);`
    pub fn count_to(&mut self, end: ValueId, step: i128, body: impl FnOnce(&mut Self, ValueId)) {
        let (zero, [test, top, done]) = (self.long(0), self.new_labels());
        let index = self.variable_from(zero);
        self.define(test);
        self.jump_if(Comparison::Below, [index, end], [top, done], None);
        self.define(top);
        body(self, index);
        let next = self.emit().binary_int(BinaryOp::Add, index, step);
        self.copy(index, next);
        self.jump(test);
        self.define(done);
    }

    /// `body` gets each limb's offset in bytes.
    fn for_each_limb(&mut self, row: Limbs, body: impl FnOnce(&mut Self, ValueId)) {
        let end = self.long(8 * row.count as i64);
        self.count_to(end, 8, body);
    }

    fn limb(&mut self, row: Limbs, offset: ValueId) -> ValueId {
        let address = self.displaced(row.at, offset);
        self.load(address, Ty::I64)
    }

    fn wide_limb(&mut self, row: Limbs, offset: ValueId) -> ValueId {
        let limb = self.limb(row, offset);
        self.emit().resize(limb, Ty::I128, false)
    }

    fn set_limb(&mut self, row: Limbs, offset: ValueId, value: ValueId) {
        let (address, limb) =
            (self.displaced(row.at, offset), self.emit().resize(value, Ty::I64, false));
        self.store(address, limb);
    }

    /// Stores the low half of `sum + carry`, and leaves the high half in `carry`.
    fn set_with_carry(&mut self, row: Limbs, offset: ValueId, sum: ValueId, carry: ValueId) {
        let wide = self.emit().resize(carry, Ty::I128, false);
        let total = self.emit().binary(BinaryOp::Add, sum, wide);
        self.set_limb(row, offset, total);
        let high = self.emit().binary_int(BinaryOp::LogicalShiftRight, total, 64);
        let high = self.emit().resize(high, Ty::I64, false);
        self.copy(carry, high);
    }

    pub fn copy_limbs(&mut self, to: Limbs, from: Address) {
        let size = self.long(8 * to.count as i64);
        self.copy_bytes(to.at, from, size);
    }

    /// `limb` is all zeros or all ones.
    pub fn fill_limbs(&mut self, row: Limbs, limb: ValueId) {
        let byte = self.emit().resize(limb, Ty::I8, false);
        let operands = [self.pointer(row.at), byte, self.long(8 * row.count as i64)];
        self.emit().effect(Op::MemSet { volatile: false }, &operands);
    }

    pub fn combine_limbs(&mut self, result: Limbs, operands: [Limbs; 2], op: BinaryOp) {
        self.for_each_limb(result, |this, offset| {
            let [a, b] = operands.map(|it| this.limb(it, offset));
            let both = this.emit().binary(op, a, b);
            this.set_limb(result, offset, both);
        });
    }

    /// `(row ^ mask) + carry`, with the mask in every limb.
    pub fn flipped(&mut self, row: Limbs, mask: ValueId, carry: ValueId) -> Limbs {
        let (result, carry) = (self.new_limbs(row.count), self.variable_from(carry));
        self.for_each_limb(row, |this, offset| {
            let limb = this.limb(row, offset);
            let flipped = this.emit().binary(BinaryOp::Xor, limb, mask);
            let flipped = this.emit().resize(flipped, Ty::I128, false);
            this.set_with_carry(result, offset, flipped, carry);
        });
        result
    }

    /// The result may be an operand.
    pub fn add_limbs(&mut self, result: Limbs, operands: [Limbs; 2], subtracts: bool) {
        let first_carry = self.long(subtracts.into());
        let carry = self.variable_from(first_carry);
        self.for_each_limb(result, |this, offset| {
            let [a, mut b] = operands.map(|it| this.wide_limb(it, offset));
            if subtracts {
                b = this.emit().binary_int(BinaryOp::Xor, b, u64::MAX.into());
            }
            let sum = this.emit().binary(BinaryOp::Add, a, b);
            this.set_with_carry(result, offset, sum, carry);
        });
    }

    pub fn multiply_limbs(&mut self, result: Limbs, [a, b]: [Limbs; 2]) {
        let (zero, size) = (self.long(0), self.long(8 * result.count as i64));
        self.fill_limbs(result, zero);
        self.for_each_limb(a, |this, first| {
            let (factor, carry) = (this.wide_limb(a, first), this.variable_from(zero));
            let room = this.emit().binary(BinaryOp::Sub, size, first);
            this.count_to(room, 8, |this, second| {
                let place = this.emit().binary(BinaryOp::Add, first, second);
                let (other, so_far) = (this.wide_limb(b, second), this.wide_limb(result, place));
                let product = this.emit().binary(BinaryOp::Mul, factor, other);
                let sum = this.emit().binary(BinaryOp::Add, product, so_far);
                this.set_with_carry(result, place, sum, carry);
            });
        });
    }

    /// The quotient and the remainder, a bit at a time. The dividend's bits move up into the remainder,
    /// and those of the quotient take their place.
    pub fn divide_limbs(&mut self, dividend: Limbs, divisor: Limbs) -> (Limbs, Limbs) {
        let (count, zero) = (dividend.count, self.long(0));
        let [both, longer_divisor] =
            [(dividend, 2 * count + 1), (divisor, count + 1)].map(|(row, length)| {
                let copy = self.new_limbs(length);
                self.fill_limbs(copy, zero);
                self.copy_limbs(copy.part(0, count), row.at);
                copy
            });
        let (remainder, bits) = (both.part(count, count + 1), self.long(64 * count as i64));
        self.count_to(bits, 1, |this, _| {
            this.add_limbs(both, [both; 2], false);
            let (order, [fits, next]) =
                (this.deciding_limbs([remainder, longer_divisor]), this.new_labels());
            this.jump_if(Comparison::AboveEq, order, [fits, next], None);
            this.define(fits);
            this.add_limbs(remainder, [remainder, longer_divisor], true);
            let lowest = this.load(both.at, Ty::I64);
            let lowest = this.emit().binary_int(BinaryOp::Or, lowest, 1);
            this.store(both.at, lowest);
            this.define(next);
        });
        (both.part(0, count), remainder.part(0, count))
    }

    /// Reads a window from the row, with zeros laid below it and `fill` above.
    pub fn shifted_limbs(
        &mut self,
        row: Limbs,
        fill: ValueId,
        by: ValueId,
        is_left: bool,
    ) -> Limbs {
        let (count, zero, width) = (row.count, self.long(0), self.long(64 * row.count as i64));
        let (padded, result) = (self.new_limbs(3 * count + 1), self.new_limbs(count));
        self.fill_limbs(padded.part(0, count), zero);
        self.copy_limbs(padded.part(count, count), row.at);
        self.fill_limbs(padded.part(2 * count, count + 1), fill);
        let by = self.select(Comparison::Below, [by, width], [by, width]);
        let start =
            self.emit().binary(if is_left { BinaryOp::Sub } else { BinaryOp::Add }, width, by);
        let bytes = self.emit().binary_int(BinaryOp::LogicalShiftRight, start, 3);
        let bits = self.emit().binary_int(BinaryOp::And, start, 7);
        let (window, bits) =
            (self.displaced(padded.at, bytes), self.emit().resize(bits, Ty::I32, false));
        self.for_each_limb(result, |this, offset| {
            let address = this.displaced(window, offset);
            let pair = this.load(address, Ty::I128);
            let limb = this.emit().binary(BinaryOp::LogicalShiftRight, pair, bits);
            this.set_limb(result, offset, limb);
        });
        result
    }

    /// The highest limbs that differ, or else two zeros. They compare as the rows do.
    pub fn deciding_limbs(&mut self, rows: [Limbs; 2]) -> [ValueId; 2] {
        let deciding = [self.long(0); 2].map(|it| self.variable_from(it));
        self.for_each_limb(rows[0], |this, offset| {
            let limbs = rows.map(|it| this.limb(it, offset));
            for (kept, limb) in deciding.into_iter().zip(limbs) {
                let chosen = this.select(Comparison::Ne, limbs, [limb, kept]);
                this.copy(kept, chosen);
            }
        });
        deciding
    }

    /// The position, from 1, of the highest bit that is set; 0 if none is.
    pub fn length_in_bits(&mut self, row: Limbs) -> ValueId {
        let zero = self.long(0);
        let length = self.variable_from(zero);
        self.for_each_limb(row, |this, offset| {
            let limb = this.limb(row, offset);
            let nonzero = this.emit().binary_int(BinaryOp::Or, limb, 1);
            let zeros = this.emit().unary(UnaryOp::LeadingZeros, nonzero, Ty::I64);
            let below = this.emit().binary_int(BinaryOp::Mul, offset, 8);
            let end = this.emit().binary_int(BinaryOp::Add, below, 64);
            let here = this.emit().binary(BinaryOp::Sub, end, zeros);
            let longest = this.select(Comparison::Ne, [limb, zero], [here, length]);
            this.copy(length, longest);
        });
        length
    }
}
