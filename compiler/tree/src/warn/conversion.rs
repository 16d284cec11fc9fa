//! Implicit conversions of numbers that may change a value.
//!
//! As in gcc, `c = a + b` passes if `a` and `b` would each fit in `c`, and enums always pass.
//! Beyond that, a value passes if its [range](super::range) fits.

use gimlet_base::Float;
use gimlet_base::float::Status;

use super::range::Range;
use super::written::DEPTH;
use crate::constant::scalar::Scalar;
use crate::prelude::*;

/// What a value is converted to.
#[derive(Clone, Copy)]
struct Target {
    ty: Type,
    /// Of a bit-field.
    width: Option<u8>,
}

/// A warning, and the part of the value that it is about.
type Loss = (Warning, ExprId);

impl Lints<'_, '_, '_> {
    fn wants_conversions(&self) -> bool {
        use Warning::{Conversion, FloatConversion, SignConversion};
        [Conversion, SignConversion, FloatConversion].iter().any(|&it| self.wants(it))
            && self.unevaluated == 0
    }

    /// `value` is converted as by assignment, to a bit-field if there is a `width`.
    pub fn warn_of_assigned_number(&self, value: ExprId, ty: Type, width: Option<u8>) {
        if self.wants(Warning::EnumConversion)
            && width.is_none()
            && let TypeKind::Enum(wanted) = self.unit.types.kind(ty)
            && let Some((_, from)) = self.enum_of(value).filter(|it| it.0 != wanted)
        {
            let (from, to) = (self.quote(from), self.quote(ty.bare()));
            lint!(
                self,
                EnumConversion,
                self.span(value),
                "implicit conversion from {from} to {to}"
            );
        }
        self.warn_of_conversion(value, Target { ty, width });
    }

    /// The operands of an operator or of `?:`, as written, become of its type.
    pub(super) fn warn_of_balancing(&self, operands: [ExprId; 2], ty: Type, at: Span) {
        for operand in operands {
            self.warn_of_conversion(operand, Target { ty, width: None });
            if self.is_promoted_float(operand, ty) {
                let message = "to match other operand";
                lint!(
                    self,
                    DoublePromotion,
                    at,
                    "implicit conversion from 'float' to 'double' {message}"
                );
            }
        }
    }

    pub(super) fn is_promoted_float(&self, value: ExprId, to: Type) -> bool {
        let kinds = [self.ty(value), to].map(|ty| self.unit.types.float_kind(ty));
        kinds == [Some(FloatKind::Float), Some(FloatKind::Double)] && self.unevaluated == 0
    }

    /// `target op= value` computes in `computation`, and converts the result back.
    pub(super) fn warn_of_narrowed_result(
        &self,
        op: BinaryOp,
        [target, value]: [ExprId; 2],
        computation: Type,
    ) {
        let to = Target { ty: self.ty(target), width: self.bit_width(target) };
        if !self.wants_conversions() {
            return;
        }
        let range = self.range_of_operator(op, [target, value], computation);
        let whole = self.loss_between(computation, range, to);
        if let Some(warning) =
            whole.and_then(|it| self.loss_in_operands(it, op, [target, value], to, DEPTH))
        {
            self.report_loss(warning, computation, None, to, self.spanning(target, value));
        }
    }

    fn warn_of_conversion(&self, value: ExprId, to: Target) {
        if self.wants_conversions()
            && let Some((warning, part)) = self.loss_in(value, to, DEPTH)
        {
            self.report_loss(warning, self.ty(part), self.literal(part), to, self.span(part));
        }
    }

    fn loss_in(&self, value: ExprId, to: Target, depth: u32) -> Option<Loss> {
        use ExprKind::*;
        let (whole, depth) = (self.loss(value, to)?, depth.checked_sub(1)?);
        let only_by_arithmetic =
            |operand| self.loss(operand, to).map_or(Warning::ArithConversion, |_| whole);
        let warning = match self.unit[value].kind {
            Conditional(_, a, b) => {
                return self.loss_in(a, to, depth).or_else(|| self.loss_in(b, to, depth));
            }
            Comma(_, last) => return self.loss_in(last, to, depth),
            Convert(inner) if self.is_widened(value, inner) => {
                return self.loss_in(inner, to, depth);
            }
            Binary(op, a, b) => self.loss_in_operands(whole, op, [a, b], to, depth)?,
            Unary(_, operand) => only_by_arithmetic(operand),
            Builtin(crate::Builtin::Abs | crate::Builtin::CopySign, arguments) => {
                only_by_arithmetic(self.unit[arguments][0])
            }
            _ => whole,
        };
        (warning != Warning::ArithConversion || self.wants(whole)).then_some((warning, value))
    }

    /// The result of an operator does not fit, as `whole` says. Whether that counts is up to its operands.
    fn loss_in_operands(
        &self,
        whole: Warning,
        op: BinaryOp,
        [a, b]: [ExprId; 2],
        to: Target,
        depth: u32,
    ) -> Option<Warning> {
        use BinaryOp::*;
        let is_step_back = || {
            let step = self.unit.int_value(b).and_then(i128::checked_neg).map(Range::only);
            op == Add
                && step.zip(self.range_of_type(to.ty, to.width)).is_some_and(|it| it.1.holds(it.0))
        };
        match op {
            BitAnd | BitOr | BitXor => {
                let of = |operand| self.loss_in(operand, to, depth).map(|it| it.0);
                of(a)
                    .or_else(|| of(b))
                    .map(|it| if it == Warning::ArithConversion { it } else { whole })
            }
            _ if self.loss(a, to).is_some() => Some(whole),
            _ if !matches!(op, ShiftLeft | ShiftRight)
                && self.loss(b, to).is_some()
                && !is_step_back() =>
            {
                Some(whole)
            }
            _ => self.wants(whole).then_some(Warning::ArithConversion),
        }
    }

    /// Whether a conversion keeps every value of its operand.
    fn is_widened(&self, converted: ExprId, operand: ExprId) -> bool {
        let to = Target { ty: self.ty(converted), width: None };
        let range = self.range_of_type(self.ty(operand), self.bit_width(operand));
        self.class(operand) == self.class(converted)
            && self.loss_between(self.ty(operand), range, to).is_none()
    }

    /// What may be lost of a value, whatever computes it.
    fn loss(&self, value: ExprId, to: Target) -> Option<Warning> {
        let (types, from) = (&self.unit.types, self.ty(value));
        match (self.unit[value].kind, types.kind(to.ty)) {
            _ if types.decimal_kind(from).is_some() => None,
            (ExprKind::Float(id), kind) => {
                let status = match kind {
                    TypeKind::Float(kind) => self.unit[id].convert(kind.format()).status,
                    TypeKind::Int(IntKind::Bool) => Status::EXACT,
                    TypeKind::Int(kind) => {
                        self.unit[id].to_int(kind.bits(), kind.is_signed()).status
                    }
                    _ => Status::EXACT,
                };
                status.intersects(Status::INEXACT).then_some(Warning::FloatConversion)
            }
            (ExprKind::Int(_), TypeKind::Float(kind)) => {
                let status =
                    Float::round_int(kind.format(), self.unit.int_value(value)?, true).status;
                status.intersects(Status::INEXACT).then_some(Warning::Conversion)
            }
            (ExprKind::Int(_), TypeKind::Int(kind)) if kind != IntKind::Bool => {
                let (constant, bits) =
                    (self.unit.int_value(value)?, to.width.map_or(kind.bits(), u32::from));
                let fits =
                    |is_signed| Range::of_bits(bits.max(1), is_signed).holds(Range::only(constant));
                match (fits(kind.is_signed()), fits(!kind.is_signed())) {
                    // What fits in neither way is an overflow, and is reported as that.
                    (true, _) | (false, false) => None,
                    _ if types.is_signed(from) == kind.is_signed() => Some(Warning::Conversion),
                    _ => Some(Warning::SignConversion),
                }
            }
            // A constant may have no imaginary part to lose.
            _ if self.class(value) == Class::Complex && !self.is_lvalue(value) => None,
            (ExprKind::Convert(inner), _) if self.is_widened(value, inner) => self.loss(inner, to),
            // What is widened and then cut short again is as if never widened.
            (ExprKind::Convert(inner), TypeKind::Int(kind))
                if types.int_kind(from).is_some_and(|it| {
                    it.size() > kind.size()
                        && types.int_kind(self.ty(inner)).is_some_and(|own| own.size() < it.size())
                }) =>
            {
                self.loss(inner, to)
            }
            (ExprKind::Convert(inner), TypeKind::Float(_))
                if self.class(inner) == Class::Integer =>
            {
                self.loss(inner, to).and(self.loss_between(from, None, to))
            }
            // gcc reads a `const` object when it optimises, and may find that it fits.
            (ExprKind::Local(_) | ExprKind::Global(..), _)
                if from.is_const()
                    && matches!(self.known_scalar(value), Some(Scalar::Float(_))) =>
            {
                None
            }
            _ => self.loss_between(from, self.range(value), to),
        }
    }

    /// What may be lost of a value of a type. An integer is within `range`.
    fn loss_between(&self, from: Type, range: Option<Range>, to: Target) -> Option<Warning> {
        use TypeKind::{Complex, Float, Int};
        match (self.unit.types.kind(from), self.unit.types.kind(to.ty)) {
            (_, Int(IntKind::Bool)) => None,
            (Int(from), Int(kind)) if !self.range_of_type(to.ty, to.width)?.holds(range?) => {
                let is_narrower = to.width.map_or(kind.bits(), u32::from) < from.bits();
                Some(if is_narrower { Warning::Conversion } else { Warning::SignConversion })
            }
            (Int(_), Float(kind)) => {
                let exact = Range::of_bits(kind.format().precision() + 1, true);
                (!exact.holds(range?)).then_some(Warning::Conversion)
            }
            (Float(_), Int(_)) => Some(Warning::FloatConversion),
            (Float(from), Float(to)) => (from.format().precision() > to.format().precision())
                .then_some(Warning::FloatConversion),
            (Complex(_), Int(_) | Float(_)) => Some(Warning::Conversion),
            _ => None,
        }
    }

    fn report_loss(
        &self,
        warning: Warning,
        from: Type,
        constant: Option<Scalar>,
        to: Target,
        span: Span,
    ) {
        if !self.wants(warning) {
            return;
        }
        let (types, is_complex) = (&self.unit.types, self.class_of(from) == Class::Complex);
        let (from, target) = (self.quote(from.bare()), self.quote_bits(to.ty, to.width));
        let message = match (constant, self.range_of_type(to.ty, to.width)) {
            (Some(Scalar::Int(before)), Some(Range { low, high })) => {
                let count = high.wrapping_sub(low).wrapping_add(1);
                let after = if before < low {
                    before.wrapping_add(count)
                } else {
                    before.wrapping_sub(count)
                };
                let what = match warning {
                    Warning::SignConversion if types.is_signed(to.ty) => "signed conversion",
                    Warning::SignConversion => "unsigned conversion",
                    _ => "conversion",
                };
                format!("{what} from {from} to {target} changes value from '{before}' to '{after}'")
            }
            (Some(_), _) => {
                format!("conversion from {from} to {target} changes the value of a constant")
            }
            _ if is_complex => {
                format!("conversion from {from} to {target} discards imaginary component")
            }
            _ if warning == Warning::SignConversion => {
                format!("conversion to {target} from {from} may change the sign of the result")
            }
            _ => format!("conversion from {from} to {target} may change value"),
        };
        self.warn(warning, span, message);
    }
}
