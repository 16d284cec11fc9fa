//! `__builtin_add_overflow` and its kin, whose three integers may each have a type of their own;
//! and `-ftrapv`.

use gimlet_base::Runtime;
use gimlet_gimple::{BinaryOp, Comparison, Op, Ty, ValueId};
use gimlet_tree::{ExprId, Type};

use crate::gimplifier::{Gimplifier, Rvalue};
use crate::lvalue::{Address, Lvalue};

/// An integer as a sign and an unsigned magnitude, in which any two can meet.
#[derive(Clone, Copy)]
struct Exact {
    /// 0 or 1.
    negative: ValueId,
    magnitude: ValueId,
}

impl Gimplifier<'_> {
    /// Stores the wrapped result of `a op b`, and gives an `I32` that says whether it overflowed.
    pub fn checked_arithmetic(&mut self, op: BinaryOp, [a, b, pointer]: [ExprId; 3]) -> ValueId {
        let target = self.types.pointee(self.unit[pointer].ty).expect("a pointer to the result");
        let (ty, signed) = (self.scalar_type(target), self.types.is_signed(target));
        let operands = [a, b].map(|it| (self.scalar(it), self.unit[it].ty));
        let [x, y] = operands.map(|(value, from)| self.convert_scalar(value, from, target));
        let (wrapped, overflowed) = if matches!(ty, Ty::I32 | Ty::I64)
            && [a, b].iter().all(|&it| self.always_fits(it, target))
        {
            self.with_overflow_flag(op, signed, [x, y])
        } else {
            (self.emit().binary(op, x, y), self.exceeds(op, operands, target))
        };
        let address = Address::of(self.scalar(pointer)).in_space_of(target);
        self.write(Lvalue::Memory(address), target, Rvalue::Scalar(wrapped));
        overflowed
    }

    #[inline]
    pub fn traps_overflow(&self, ty: Type) -> bool {
        self.options.trapv && self.types.is_signed(ty) && self.types.bit_int(ty).is_none()
    }

    /// `a op b` in a signed type, or else a call of `abort`.
    pub fn trapping(&mut self, op: BinaryOp, ty: Type, [a, b]: [ValueId; 2]) -> ValueId {
        let (result, overflowed) = match self.scalar_type(ty) {
            Ty::I32 | Ty::I64 => self.with_overflow_flag(op, true, [a, b]),
            _ => (self.emit().binary(op, a, b), self.exceeds(op, [(a, ty), (b, ty)], ty)),
        };
        let (zero, [trap, fits]) = (self.zero_like(overflowed), self.new_labels());
        self.jump_if(Comparison::Ne, [overflowed, zero], [trap, fits], Some(false));
        self.define(trap);
        self.runtime_call(Runtime::abort, &[], Type::VOID);
        self.never_returns(None, &[]);
        self.define(fits);
        result
    }

    fn with_overflow_flag(
        &mut self,
        op: BinaryOp,
        signed: bool,
        operands: [ValueId; 2],
    ) -> (ValueId, ValueId) {
        let mut results = self.function.new_names(&[self.function.ty(operands[0]), Ty::I32]);
        self.emit().statement(Op::Overflow { op, signed }, &operands, results);
        results.next().zip(results.next()).expect("two results")
    }

    fn always_fits(&self, operand: ExprId, target: Type) -> bool {
        let source = self.unit[operand].ty;
        let (from, to) = (self.scalar_type(source), self.scalar_type(target));
        let is_small =
            self.unit.int_value(operand).is_some_and(|it| (0..=to.signed_max()).contains(&it));
        is_small
            || match (self.types.is_signed(source), self.types.is_signed(target)) {
                (true, false) => false,
                (false, true) => from.is_narrower_than(to),
                _ => !to.is_narrower_than(from),
            }
    }

    /// Whether the exact result lies outside `target`.
    pub fn exceeds(
        &mut self,
        op: BinaryOp,
        operands: [(ValueId, Type); 2],
        target: Type,
    ) -> ValueId {
        let widest = self.function.ty(operands[0].0).wider(self.function.ty(operands[1].0));
        let ty = self.scalar_type(target);
        let work = if widest.bits() <= 32 && ty.is_word() { Ty::I64 } else { Ty::I128 };
        let [a, mut b] = operands.map(|(value, from)| self.exact(value, from, work));
        if op == BinaryOp::Sub {
            b.negative = self.emit().binary_int(BinaryOp::Xor, b.negative, 1);
        }
        let (result, carried) = match op {
            BinaryOp::Mul => self.exact_product(a, b, widest == work),
            _ => self.exact_sum(a, b),
        };
        let limits = match self.types.is_signed(target) {
            true => [ty.signed_max().wrapping_add(1), ty.signed_max()],
            false => [0, ty.unsigned(-1) as i128],
        };
        let (zero, limits) =
            (self.function.zero(Ty::I32), limits.map(|it| self.function.int(work, it)));
        let limit = self.select(Comparison::Ne, [result.negative, zero], limits);
        let too_large = self.emit().compare(Comparison::Above, result.magnitude, limit, Ty::I32);
        self.emit().binary(BinaryOp::Or, carried, too_large)
    }

    fn exact(&mut self, value: ValueId, ty: Type, work: Ty) -> Exact {
        let signed = self.types.is_signed(ty);
        let value = self.emit().resize(value, work, signed);
        if !signed {
            return Exact { negative: self.function.zero(Ty::I32), magnitude: value };
        }
        let (zero, negated) = (self.zero_like(value), self.negate(value));
        let negative = self.emit().compare(Comparison::Lt, value, zero, Ty::I32);
        Exact { negative, magnitude: self.select(Comparison::Lt, [value, zero], [negated, value]) }
    }

    /// Also whether the magnitude itself wrapped, as for the next.
    fn exact_product(&mut self, a: Exact, b: Exact, may_wrap: bool) -> (Exact, ValueId) {
        let negative = self.emit().binary(BinaryOp::Xor, a.negative, b.negative);
        let magnitude = self.emit().binary(BinaryOp::Mul, a.magnitude, b.magnitude);
        let mut wrapped = self.function.zero(Ty::I32);
        if may_wrap {
            let ty = self.function.ty(magnitude);
            let [zero, one, all] = [0, 1, -1].map(|it| self.function.int(ty, it));
            let divisor = self.select(Comparison::Eq, [a.magnitude, zero], [one, a.magnitude]);
            let most = self.emit().binary(BinaryOp::UnsignedDiv, all, divisor);
            wrapped = self.emit().compare(Comparison::Above, b.magnitude, most, Ty::I32);
        }
        (Exact { negative, magnitude }, wrapped)
    }

    fn exact_sum(&mut self, a: Exact, b: Exact) -> (Exact, ValueId) {
        let (signs, magnitudes) = ([a.negative, b.negative], [a.magnitude, b.magnitude]);
        let sum = self.emit().binary(BinaryOp::Add, a.magnitude, b.magnitude);
        let carry = self.emit().compare(Comparison::Below, sum, a.magnitude, Ty::I32);
        let difference = self.emit().binary(BinaryOp::Sub, a.magnitude, b.magnitude);
        let (reversed, no_carry) = (self.negate(difference), self.zero_like(carry));
        let distance = self.select(Comparison::AboveEq, magnitudes, [difference, reversed]);
        let negative = self.select(Comparison::AboveEq, magnitudes, signs);
        let magnitude = self.select(Comparison::Eq, signs, [sum, distance]);
        (Exact { negative, magnitude }, self.select(Comparison::Eq, signs, [carry, no_carry]))
    }
}
