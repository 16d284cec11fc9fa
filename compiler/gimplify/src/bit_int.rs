//! `_BitInt`. The bits past its width may hold anything in memory, so each value is extended as it is
//! made. One of up to 128 bits is then an ordinary integer; a long one is a row of [limbs](crate::limbs).

use gimlet_base::Float;
use gimlet_gimple::{BinaryOp, Comparison, Ty, UnaryOp, ValueId};
use gimlet_tree::{self as tree, BitInt, CompareOp, IntKind, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue};
use crate::limbs::Limbs;
use crate::lvalue::Address;

const INT128: Type = Type::int(IntKind::Int128);
/// The most bits of magnitude that pass through an `__int128` to or from a float. No float has as many.
const BRIDGE_BITS: i128 = 126;

impl Gimplifier<'_> {
    #[inline(always)]
    pub fn within_width(&mut self, value: Rvalue, ty: Type) -> Rvalue {
        match self.types.kind(ty) {
            TypeKind::BitInt(it) => self.extended(value, it),
            _ => value,
        }
    }

    /// A long value is copied, so that nothing can change it.
    #[cold]
    fn extended(&mut self, value: Rvalue, ty: BitInt) -> Rvalue {
        let is_full = u64::from(ty.width) == 8 * ty.size();
        let Rvalue::Memory(from) = value else {
            return if is_full {
                value
            } else {
                Rvalue::Scalar(self.low_bits(value.scalar(), ty.width, ty.is_signed))
            };
        };
        let copy = self.new_limbs(ty.size() / 8);
        self.copy_limbs(copy, from);
        if !is_full {
            let top = self.load(copy.top(), Ty::I64);
            let top = self.low_bits(top, ty.width % 64, ty.is_signed);
            self.store(copy.top(), top);
        }
        Rvalue::Memory(copy.at)
    }

    fn limbs_of(&self, value: Rvalue, ty: Type) -> Limbs {
        let Rvalue::Memory(at) = value else { unreachable!("a long integer is in memory") };
        Limbs { at, count: self.types.fixed_size(ty).unwrap_or(0) / 8 }
    }

    /// A limb of all ones if the value is negative, and else of zeros.
    fn sign_of(&mut self, value: Limbs, ty: Type) -> ValueId {
        if !self.types.is_signed(ty) {
            return self.long(0);
        }
        let top = self.load(value.top(), Ty::I64);
        self.emit().binary_int(BinaryOp::ArithmeticShiftRight, top, 63)
    }

    pub fn long_unary(&mut self, op: tree::UnaryOp, ty: Type, at: Address) -> Rvalue {
        let (value, ones) = (self.limbs_of(Rvalue::Memory(at), ty), self.long(-1));
        let carry = self.long((op == tree::UnaryOp::Negate).into());
        Rvalue::Memory(self.flipped(value, ones, carry).at)
    }

    pub fn long_binary(
        &mut self,
        op: tree::BinaryOp,
        ty: Type,
        left: Rvalue,
        right: Rvalue,
    ) -> Rvalue {
        use tree::BinaryOp::*;
        let a = self.limbs_of(left, ty);
        if let Rvalue::Scalar(count) = right {
            let (count, fill) = (self.emit().resize(count, Ty::I64, false), self.sign_of(a, ty));
            return Rvalue::Memory(self.shifted_limbs(a, fill, count, op == ShiftLeft).at);
        }
        let (b, result) = (self.limbs_of(right, ty), self.new_limbs(a.count));
        match op {
            Add | Subtract => self.add_limbs(result, [a, b], op == Subtract),
            Multiply => self.multiply_limbs(result, [a, b]),
            Divide | Remainder => {
                let [(a, a_sign), (b, b_sign)] = [a, b].map(|it| self.magnitude(it, ty));
                let (quotient, remainder) = self.divide_limbs(a, b);
                let signs_differ = self.emit().binary(BinaryOp::Xor, a_sign, b_sign);
                let (result, sign) =
                    if op == Divide { (quotient, signs_differ) } else { (remainder, a_sign) };
                return Rvalue::Memory(self.with_sign(result, sign).at);
            }
            _ => self.combine_limbs(result, [a, b], self.operator(op, ty)),
        }
        Rvalue::Memory(result.at)
    }

    fn magnitude(&mut self, value: Limbs, ty: Type) -> (Limbs, ValueId) {
        let sign = self.sign_of(value, ty);
        (self.with_sign(value, sign), sign)
    }

    fn with_sign(&mut self, value: Limbs, sign: ValueId) -> Limbs {
        let carry = self.emit().binary_int(BinaryOp::And, sign, 1);
        self.flipped(value, sign, carry)
    }

    /// Gives an `int`.
    pub fn long_compare(&mut self, op: CompareOp, ty: Type, operands: [Rvalue; 2]) -> ValueId {
        let operands = operands.map(|it| self.limbs_of(it, ty));
        let [a, b] = self.deciding_limbs(operands);
        let unsigned = self.comparison(op, Type::SIZE);
        let by_magnitude = self.emit().compare(unsigned, a, b, Ty::I32);
        let signs = operands.map(|it| self.sign_of(it, ty));
        let signed = self.comparison(op, Type::LONG);
        let by_sign = self.emit().compare(signed, signs[0], signs[1], Ty::I32);
        self.select(Comparison::Eq, signs, [by_magnitude, by_sign])
    }

    /// Converts any arithmetic value or pointer to a long type.
    pub fn lengthen(&mut self, value: Rvalue, from: Type, to: Type) -> Rvalue {
        let count = self.types.fixed_size(to).unwrap_or(0) / 8;
        let real = self.types.element(from).unwrap_or(from);
        let (value, from) =
            (if let Rvalue::Complex(it, _) = value { Rvalue::Scalar(it) } else { value }, real);
        if self.types.float_kind(from).is_some() {
            return self.float_to_long(value.scalar(), from, to);
        }
        let source = match value {
            Rvalue::Scalar(value) => {
                let (wide, pair) = (self.convert_scalar(value, from, INT128), self.new_limbs(2));
                self.store(pair.at, wide);
                pair
            }
            _ => self.limbs_of(value, from),
        };
        let (result, sign) = (self.new_limbs(count), self.sign_of(source, from));
        self.fill_limbs(result, sign);
        self.copy_limbs(Limbs { count: count.min(source.count), ..result }, source.at);
        Rvalue::Memory(result.at)
    }

    /// Converts a long value to a type that is not long.
    pub fn shorten(&mut self, at: Address, from: Type, to: Type) -> Rvalue {
        let value = self.limbs_of(Rvalue::Memory(at), from);
        let real = self.types.element(to).unwrap_or(to);
        let (scalar, ty) = if self.types.float_kind(real).is_some() {
            (self.long_to_float(value, from, real), real)
        } else if self.types.int_kind(to) == Some(IntKind::Bool) {
            (self.length_in_bits(value), Type::LONG)
        } else {
            (self.load(at, Ty::I128), INT128)
        };
        self.convert(Rvalue::Scalar(scalar), ty, to)
    }

    fn float_constant(&mut self, like: ValueId, text: &str) -> ValueId {
        let format = self.function.ty(like).format().expect("it is a float");
        self.function.float(Float::parse(format, text).expect("it is a number"))
    }

    /// Halves the value, which is exact, until an `__int128` holds it, and shifts that back.
    fn float_to_long(&mut self, value: ValueId, from: Type, to: Type) -> Rvalue {
        let [limit, half, one] =
            [&format!("0x1p{BRIDGE_BITS}"), "0.5", "1"].map(|it| self.float_constant(value, it));
        let zero = self.long(0);
        let [rest, shift] = [value, zero].map(|it| self.variable_from(it));
        let most = self.long(8 * self.types.fixed_size(to).unwrap_or(0) as i64);
        self.count_to(most, 1, |this, _| {
            let ty = this.function.ty(rest);
            let test = [this.emit().unary(UnaryOp::Abs, rest, ty), limit];
            let next = this.emit().binary_int(BinaryOp::Add, shift, 1);
            let factor = this.select(Comparison::FloatGe, test, [half, one]);
            let (next, halved) = (
                this.select(Comparison::FloatGe, test, [next, shift]),
                this.emit().binary(BinaryOp::Mul, rest, factor),
            );
            this.copy(shift, next);
            this.copy(rest, halved);
        });
        let top = Rvalue::Scalar(self.convert_scalar(rest, from, INT128));
        let top = self.lengthen(top, INT128, to);
        self.long_binary(tree::BinaryOp::ShiftLeft, to, top, Rvalue::Scalar(shift))
    }

    /// Converts the highest bits, with a last one that says whether any below them is set, and doubles that.
    fn long_to_float(&mut self, value: Limbs, from: Type, to: Type) -> ValueId {
        let ((magnitude, sign), zero) = (self.magnitude(value, from), self.long(0));
        let length = self.length_in_bits(magnitude);
        let excess = self.emit().binary_int(BinaryOp::Sub, length, BRIDGE_BITS);
        let shift = self.select(Comparison::Gt, [excess, zero], [excess, zero]);
        let top = self.shifted_limbs(magnitude, zero, shift, false);
        let restored = self.shifted_limbs(top, zero, shift, true);
        let [a, b] = self.deciding_limbs([magnitude, restored]);
        let (top, is_inexact) =
            (self.load(top.at, Ty::I128), self.emit().compare(Comparison::Ne, a, b, Ty::I32));
        let is_inexact = self.emit().resize(is_inexact, Ty::I128, false);
        let positive = self.emit().binary(BinaryOp::Or, top, is_inexact);
        let negative = self.negate(positive);
        let top = self.select(Comparison::Eq, [sign, zero], [positive, negative]);
        let rounded = self.convert_scalar(top, INT128, to);
        let result = self.variable_from(rounded);
        self.count_to(shift, 1, |this, _| {
            let doubled = this.emit().binary(BinaryOp::Add, result, result);
            this.copy(result, doubled);
        });
        result
    }
}
