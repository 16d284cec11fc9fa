//! The checks of operators on numbers.

use gimlet_base::options::Sanitizers;
use gimlet_base::{Float, Standard};
use gimlet_gimple::{BinaryOp, Comparison, Op, Trigger, Ty, ValueId};
use gimlet_tree::{self as tree, Builtin, ExprId, ExprKind, IntKind, Type, TypeKind};

use super::{Detail, Handler, Site};
use crate::gimplifier::{Gimplifier, Rvalue};

impl Gimplifier<'_> {
    /// `binary`, after the checks that are on. `right_type` matters for a shift.
    pub fn checked_binary(
        &mut self,
        op: tree::BinaryOp,
        [ty, right_type]: [Type; 2],
        left: Rvalue,
        right: Rvalue,
    ) -> Rvalue {
        use tree::BinaryOp::*;
        if !self.sanitizes(Sanitizers::ANY_UNDEFINED) {
            return self.binary(op, ty, left, right);
        }
        match (self.types.kind(ty), op, left, right) {
            (TypeKind::Pointer(element), _, Rvalue::Scalar(pointer), Rvalue::Scalar(count)) => {
                let bytes = self.scaled(count, element);
                let bytes = if op == Subtract { self.negate(bytes) } else { bytes };
                return Rvalue::Scalar(self.checked_offset(pointer, bytes));
            }
            (TypeKind::Vector { element, .. }, Add | Subtract | Multiply, ..)
                if self.checks_overflow(element) =>
            {
                let [left, right] = [left, right].map(|it| self.cut(it, ty, 1));
                for (a, b) in left.into_iter().zip(right) {
                    self.without_overflow(op, element, [a, b]);
                }
            }
            (TypeKind::Vector { .. } | TypeKind::Complex(_) | TypeKind::Decimal(_), ..) => {}
            (_, Add | Subtract | Multiply, Rvalue::Scalar(a), Rvalue::Scalar(b))
                if self.checks_overflow(ty) =>
            {
                return Rvalue::Scalar(self.without_overflow(op, ty, [a, b]));
            }
            (_, Divide | Remainder, Rvalue::Scalar(a), Rvalue::Scalar(b)) => {
                self.check_division(ty, [a, b])
            }
            (_, ShiftLeft | ShiftRight, Rvalue::Scalar(a), Rvalue::Scalar(count)) => {
                self.check_shift(op == ShiftLeft, [ty, right_type], [a, count]);
            }
            _ => {}
        }
        self.binary(op, ty, left, right)
    }

    pub fn checks_overflow(&self, ty: Type) -> bool {
        self.sanitizes(Sanitizers::SIGNED_OVERFLOW)
            && self.types.is_signed(ty)
            && !self.options.wrapv
    }

    /// Gives the wrapped result.
    fn without_overflow(&mut self, op: tree::BinaryOp, ty: Type, [a, b]: [ValueId; 2]) -> ValueId {
        let (op, scalar) = (self.operator(op, ty), self.scalar_type(ty));
        // gcc's reports have a constant second.
        let is_swapped =
            op != BinaryOp::Sub && !self.function.is_name(a) && self.function.is_name(b);
        let [a, b] = if is_swapped { [b, a] } else { [a, b] };
        let (result, overflowed) = if matches!(scalar, Ty::I32 | Ty::I64) {
            let mut results = self.function.new_names(&[scalar, Ty::I32]);
            self.emit().statement(Op::Overflow { op, signed: true }, &[a, b], results);
            results.next().zip(results.next()).expect("two results")
        } else {
            (self.emit().binary(op, a, b), self.exceeds(op, [(a, ty), (b, ty)], ty))
        };
        let handler = match op {
            BinaryOp::Add => Handler::Add,
            BinaryOp::Sub => Handler::Subtract,
            _ => Handler::Multiply,
        };
        let (zero, site) =
            (self.zero_like(overflowed), &mut Site::new(handler, &[Detail::Type(ty)], &[a, b]));
        self.check(Sanitizers::SIGNED_OVERFLOW, Trigger::Ne, [overflowed, zero], site);
        result
    }

    /// Before `-operand` or `abs (operand)`.
    pub fn check_negation(&mut self, ty: Type, operand: Rvalue) {
        let (lane, values) = match (self.types.kind(ty), operand) {
            (TypeKind::Vector { element, .. }, _) if self.checks_overflow(element) => {
                (element, self.cut(operand, ty, 1))
            }
            (_, Rvalue::Scalar(value)) if self.checks_overflow(ty) => (ty, vec![value]),
            _ => return,
        };
        for value in values {
            let scalar = self.function.ty(value);
            let least = self.function.int(scalar, scalar.signed_min());
            let site = &mut Site::new(Handler::Negate, &[Detail::Type(lane)], &[value]);
            self.check(Sanitizers::SIGNED_OVERFLOW, Trigger::Eq, [value, least], site);
        }
    }

    fn check_division(&mut self, ty: Type, [a, b]: [ValueId; 2]) {
        let site = &mut Site::new(Handler::Divide, &[Detail::Type(ty)], &[a, b]);
        let (scalar, zero) = (self.function.ty(b), self.zero_like(b));
        if scalar.is_float() {
            if self.sanitizes(Sanitizers::FLOAT_DIVIDE) {
                self.check_floats(Sanitizers::FLOAT_DIVIDE, Comparison::FloatEq, [b, zero], site);
            }
            return;
        }
        self.check(Sanitizers::DIVIDE, Trigger::Eq, [b, zero], site);
        let may_overflow =
            self.types.is_signed(ty) && self.function.as_int(b).is_none_or(|it| it == -1);
        if may_overflow && self.sanitizes(Sanitizers::SIGNED_OVERFLOW) {
            let mut code = self.emit();
            let from_least = code.binary_int(BinaryOp::Xor, a, scalar.signed_min());
            let from_minus_one = code.binary_int(BinaryOp::Add, b, 1);
            let either = code.binary(BinaryOp::Or, from_least, from_minus_one);
            self.check(Sanitizers::SIGNED_OVERFLOW, Trigger::Eq, [either, zero], site);
        }
    }

    fn check_floats(
        &mut self,
        sanitizer: Sanitizers,
        comparison: Comparison,
        operands: [ValueId; 2],
        site: &mut Site,
    ) {
        let holds = self.emit().folded(comparison.into(), &operands, Ty::I32);
        let zero = self.zero_like(holds);
        self.check(sanitizer, Trigger::Ne, [holds, zero], site);
    }

    fn check_shift(&mut self, is_left: bool, types: [Type; 2], [a, count]: [ValueId; 2]) {
        let site = &mut Site::new(Handler::Shift, &types.map(Detail::Type), &[a, count]);
        let bits = i128::from(self.function.ty(a).bits());
        let width = self.function.int(self.function.ty(count), bits);
        self.check(Sanitizers::SHIFT_EXPONENT, Trigger::AboveEq, [count, width], site);
        // From C99 on, no bit of a signed number may reach the sign.
        let is_exempt = self.options.wrapv || self.options.standard < Standard::C99;
        if !is_left
            || is_exempt
            || !self.types.is_signed(types[0])
            || !self.sanitizes(Sanitizers::SHIFT_BASE)
        {
            return;
        }
        let mut code = self.emit();
        let narrow = code.resize(count, Ty::I32, false);
        let valid = code.binary_int(BinaryOp::And, narrow, bits - 1);
        let kept = code.binary_int(BinaryOp::Xor, valid, bits - 1);
        let lost = code.binary(BinaryOp::LogicalShiftRight, a, kept);
        let zero = self.zero_like(a);
        // A count that is too large is the other check's business.
        let lost = match self.function.as_int(count) {
            Some(count) if (0..bits).contains(&count) => lost,
            Some(_) => zero,
            None => self.select(Comparison::Below, [count, width], [lost, zero]),
        };
        self.check(Sanitizers::SHIFT_BASE, Trigger::Ne, [lost, zero], site);
    }

    /// Before a conversion, which may be of a float to an integer that cannot hold it.
    pub fn check_conversion(&mut self, value: ValueId, from: Type, to: Type) {
        let int =
            self.types.int_kind(to).filter(|&it| it != IntKind::Bool && !self.is_decimal(from));
        let Some((format, int)) = self.function.ty(value).format().zip(int) else { return };
        let scalar = self.scalar_type(to);
        let (least, most) = match int.is_signed() {
            true => (scalar.signed_min(), scalar.signed_max() as u128),
            false => (0, scalar.unsigned(-1)),
        };
        let too_high = Float::from_int(format, most.saturating_add(1) as i128, false);
        // Where floats are sparse, none lies between the least integer and the one below it.
        let [lowest, too_low] =
            [least, least.saturating_sub(1)].map(|it| Float::from_int(format, it, true));
        let below = if lowest == too_low { Comparison::FloatLt } else { Comparison::FloatLe };
        let site = &mut Site::new(Handler::FloatCast, &[from, to].map(Detail::Type), &[value]);
        for (comparison, limit) in [(Comparison::UnorderedOrGe, too_high), (below, too_low)] {
            let limit = self.function.float(limit);
            self.check_floats(Sanitizers::FLOAT_CAST, comparison, [value, limit], site);
        }
    }

    /// Before a built-in function of one number, whose type is `ty`.
    pub fn check_builtin(&mut self, builtin: Builtin, value: ValueId, ty: Type) {
        let kind = match builtin {
            Builtin::Abs => return self.check_negation(ty, Rvalue::Scalar(value)),
            Builtin::CountTrailingZeros => 0,
            Builtin::CountLeadingZeros => 1,
            _ => return,
        };
        let (zero, site) =
            (self.zero_like(value), &mut Site::new(Handler::Builtin, &[Detail::Byte(kind)], &[]));
        self.check(Sanitizers::BUILTIN, Trigger::Eq, [value, zero], site);
    }

    /// An expression as it was written, before the tree converted it for an index or a length.
    pub(super) fn unconverted(&self, expr: ExprId) -> ExprId {
        match self.unit[expr].kind {
            ExprKind::Convert(operand) if self.types.int_kind(self.unit[operand].ty).is_some() => {
                operand
            }
            _ => expr,
        }
    }

    /// The value of what is assigned to `target`, with a check if that is the length of an array.
    pub fn checked_length(&mut self, target: ExprId, length: ExprId) -> Rvalue {
        let is_length = |decl| self.unit.local(decl).is_some_and(|it| it.must_be_positive);
        if !matches!(self.unit[target].kind, ExprKind::Local(decl) if is_length(decl)) {
            return self.value(length);
        }
        let written = self.unconverted(length);
        let (value, ty) = (self.scalar(written), self.unit[written].ty);
        let (trigger, limit) =
            if self.types.is_signed(ty) { (Trigger::Lt, 1) } else { (Trigger::Eq, 0) };
        let limit = self.function.int(self.function.ty(value), limit);
        let site = &mut Site::new(Handler::ArrayLength, &[Detail::Type(ty)], &[value]);
        self.check(Sanitizers::VLA_BOUND, trigger, [value, limit], site);
        self.convert(Rvalue::Scalar(value), ty, self.unit[length].ty)
    }
}
