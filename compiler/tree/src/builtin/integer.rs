//! Counting bits, and arithmetic that tells of overflow.

use super::invocation::Invocation;
use crate::constant::scalar::Scalar;
use crate::prelude::*;

impl Checker<'_, '_> {
    /// `isdigit` and `isascii` depend on no locale. Code with no C library counts on their making no call.
    pub(super) fn is_among(&mut self, call: &Invocation, [first, count]: [u8; 2]) -> ExprId {
        let character = self.convert(call.arguments[0], Type::UNSIGNED);
        let [first, count] =
            [first, count].map(|it| self.int(it.into(), Type::UNSIGNED, call.span));
        let offset = self.binary(BinaryOp::Subtract, character, first, call.span);
        self.compare(CompareOp::Less, offset, count)
    }

    pub(super) fn low_seven_bits(&mut self, call: &Invocation) -> ExprId {
        let mask = self.int(0x7f, Type::INT, call.span);
        self.binary(BinaryOp::BitAnd, call.arguments[0], mask, call.span)
    }

    /// A node for the built-in function, or its value if the arguments are literals.
    pub(super) fn fold_builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[ExprId],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let [first, second] =
            [0, 1].map(|index| arguments.get(index).and_then(|&it| self.literal(it)));
        let value =
            first.filter(|&it| !self.is_reported_builtin(builtin, it, ty)).and_then(|first| {
                builtin_value(
                    builtin,
                    first,
                    second,
                    self.unit.types.int_kind(self.ty(arguments[0])),
                )
            });
        let literal = value.and_then(|value| self.folded(value, ty, arguments, span));
        literal.unwrap_or_else(|| self.builtin(builtin, arguments, ty, span))
    }

    /// `(a, b, pointer)`
    pub(super) fn checked_arithmetic(&mut self, call: &Invocation) -> ExprId {
        let target = self.unit.types.pointee(self.ty(call.arguments[2]));
        if !target.is_some_and(|it| self.is_plain_integer(it) && !it.is_const()) {
            return self.bad_argument(call, 2, "a pointer to a modifiable integer");
        }
        self.overflow_test(call, call.arguments[2])
    }

    /// `(a, b, value)`, where only the type of the value counts.
    pub(super) fn would_overflow(&mut self, call: &Invocation) -> ExprId {
        let model = call.arguments[2];
        let ty = self.value_type(model);
        let Some(kind) = self.unit.types.int_kind(ty).filter(|_| self.is_plain_integer(ty)) else {
            return self.bad_argument(call, 2, "an integer");
        };
        let width = self.bit_field(model).map_or(kind.bits(), |bits| bits.width.into());
        let test = match self.exact_result(call) {
            Some(exact) if width < 128 => {
                let high_bits = exact >> (width - u32::from(kind.is_signed()));
                self.int(
                    (high_bits != 0 && !(kind.is_signed() && high_bits == -1)).into(),
                    Type::BOOL,
                    call.span,
                )
            }
            _ => self.overflows_width(call, ty, kind.bits() - width),
        };
        self.after_effects(&[model], test)
    }

    /// Whether the result needs more bits than `ty` has, less `unused` ones.
    fn overflows_width(&mut self, call: &Invocation, ty: Type, unused: u32) -> ExprId {
        let result = self.temporary(ty, call.span);
        let result = self.local(result, call.span);
        let pointer = self.address_of(result, call.span);
        let overflows = self.overflow_test(call, pointer);
        if unused == 0 {
            return overflows;
        }
        let unused = self.int(unused.into(), Type::INT, call.span);
        let raised = self.wrapping(BinaryOp::ShiftLeft, result, unused);
        let truncated = self.binary(BinaryOp::ShiftRight, raised, unused, call.span);
        let is_changed = self.comparison(CompareOp::NotEqual, truncated, result, call.span);
        let either = self.logical(true, overflows, is_changed);
        self.convert(either, Type::BOOL)
    }

    /// Neither `_Bool` nor an enum.
    pub fn is_plain_integer(&self, ty: Type) -> bool {
        matches!(self.unit.types.kind(ty), TypeKind::Int(kind) if kind != IntKind::Bool)
    }

    fn checked_operator(&self, call: &Invocation) -> Builtin {
        match self.name(call.name) {
            name if name.contains("add") => Builtin::AddOverflow,
            name if name.contains("sub") => Builtin::SubtractOverflow,
            _ => Builtin::MultiplyOverflow,
        }
    }

    fn exact_result(&self, call: &Invocation) -> Option<i128> {
        let constant = |it: ExprId| {
            self.fold_integer(it)
                .filter(|&value| value >= 0 || self.unit.types.is_signed(self.ty(it)))
        };
        let (a, b) = (constant(call.arguments[0])?, constant(call.arguments[1])?);
        match self.checked_operator(call) {
            Builtin::AddOverflow => a.checked_add(b),
            Builtin::SubtractOverflow => a.checked_sub(b),
            _ => a.checked_mul(b),
        }
    }

    fn overflow_test(&mut self, call: &Invocation, pointer: ExprId) -> ExprId {
        if let Some(index) =
            (0..2).find(|&index| self.class(call.arguments[index]) != Class::Integer)
        {
            return self.bad_argument(call, index, "an integer");
        } else if let Some(index) =
            (0..2).find(|&it| self.unit.types.long_int(self.ty(call.arguments[it])).is_some())
        {
            return self.bad_argument(call, index, "of at most 128 bits");
        }
        let arguments = [call.arguments[0], call.arguments[1], pointer];
        self.builtin(self.checked_operator(call), &arguments, Type::BOOL, call.span)
    }
}

/// The value of a built-in function of constants. `kind` is that of the first, if it is an integer.
pub(crate) fn builtin_value(
    builtin: Builtin,
    first: Scalar,
    second: Option<Scalar>,
    kind: Option<IntKind>,
) -> Option<Scalar> {
    use Scalar::{Float, Int};
    match (builtin, first, second) {
        (Builtin::Abs, Float(value), _) => Some(Float(value.abs())),
        (Builtin::SignBit, Float(value), _) => Some(Int(value.is_negative().into())),
        (Builtin::CopySign, Float(value), Some(Float(sign))) => {
            Some(Float(value.with_sign(sign.is_negative())))
        }
        (_, Int(value), _) => bit_function(builtin, value, kind?.bits()).map(Int),
        _ => None,
    }
}

/// The value of a built-in function of one integer that is `width` bits wide.
fn bit_function(builtin: Builtin, value: i128, width: u32) -> Option<i128> {
    let unused = 128 - width;
    let bits = (value as u128) << unused >> unused;
    let count = match builtin {
        Builtin::Abs => return Some(value.wrapping_abs()),
        Builtin::ByteSwap => return Some((bits.swap_bytes() >> unused) as i128),
        Builtin::CountLeadingZeros => bits.leading_zeros() - unused,
        Builtin::CountTrailingZeros => bits.trailing_zeros().min(width),
        Builtin::CountRedundantSignBits => value.max(!value).leading_zeros() - unused - 1,
        Builtin::FindFirstSet if bits == 0 => 0,
        Builtin::FindFirstSet => bits.trailing_zeros() + 1,
        Builtin::PopulationCount => bits.count_ones(),
        Builtin::Parity => bits.count_ones() % 2,
        _ => return None,
    };
    Some(count.into())
}
