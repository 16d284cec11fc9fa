//! What C23 asks of a `constexpr` object beyond a constant initializer (6.7.2).

use gimlet_base::float::Status;

use super::scalar::Scalar;
use crate::prelude::*;

impl Types {
    /// Whether the type, or that of any member, is `volatile`, `restrict` or atomic.
    pub(crate) fn bars_constexpr(&self, ty: Type) -> bool {
        let element = self.innermost_element(ty);
        let mut members = self.record(element).into_iter().flat_map(Record::fields);
        !element.qualifiers().without(Qualifiers::CONST).is_empty()
            || members.any(|member| self.bars_constexpr(self[member].ty))
    }
}

impl Checker<'_, '_> {
    /// `value`, not yet converted, is for a part of a `constexpr` object, of `width` bits if that
    /// is a bit-field.
    pub fn check_constexpr_value(&mut self, value: ExprId, to: Type, width: Option<u8>) {
        if let Some(problem) = self.constexpr_problem(value, to, width) {
            error!(self, self.span(value), "'constexpr' {problem}");
        }
    }

    fn constexpr_problem(
        &self,
        value: ExprId,
        to: Type,
        width: Option<u8>,
    ) -> Option<&'static str> {
        const CHANGES: &str = "initializer not representable in type of object";
        let (types, from, evaluator) = (&self.unit.types, self.ty(value), self.evaluator(false));
        let real = |ty| types.element(ty).unwrap_or(ty);
        match (types.class(from), types.class(to)) {
            (Class::Error, _) | (_, Class::Error) => None,
            (Class::Array, Class::Array) => {
                let is_byte = |ty| types.fixed_size(real(ty)) == Some(1);
                let ExprKind::String(symbol) = self.unit[value].kind else { return None };
                let changes_sign =
                    is_byte(from) && types.is_signed(real(from)) != types.is_signed(real(to));
                (changes_sign && !self.symbols[symbol].data()?.bytes.is_ascii()).then_some(CHANGES)
            }
            (_, Class::Pointer) => (!matches!(evaluator.scalar(value), Some(Scalar::Int(0))))
                .then_some("pointer initializer is not null"),
            (Class::Integer, Class::Integer) if let Some(it) = types.long_int(to) => {
                match evaluator.exact_integer(value) {
                    Some(exact) => {
                        (super::long::wrapped(exact.clone(), it) != exact).then_some(CHANGES)
                    }
                    None => Some("integer initializer is not an integer constant expression"),
                }
            }
            (Class::Integer, Class::Integer) if self.fold_integer(value).is_none() => {
                Some("integer initializer is not an integer constant expression")
            }
            (class, Class::Integer) if class != Class::Integer => {
                Some("integer initializer is not an integer constant expression")
            }
            (Class::Complex, Class::Float) => {
                Some("initializer for a real type is of complex type")
            }
            (class, to_class) if class.is_arithmetic() && to_class.is_arithmetic() => {
                let Some(parts) = evaluator.components(value) else {
                    return Some("initializer is not a constant expression");
                };
                (!parts
                    .into_iter()
                    .all(|part| types.holds_exactly(real(to), width, part, real(from))))
                .then_some(CHANGES)
            }
            (Class::Record, _) => (!evaluator.is_constant(value))
                .then_some("initializer is not a constant expression"),
            _ => None,
        }
    }
}

impl Types {
    fn holds_exactly(&self, ty: Type, width: Option<u8>, value: Scalar, from: Type) -> bool {
        let is_signed = self.is_signed(from);
        match (value, self.int_kind(ty), self.float_kind(ty)) {
            _ if self.decimal_kind(from).or(self.decimal_kind(ty)).is_some() => {
                let back = self.convert(value, from, ty).and_then(|it| self.convert(it, ty, from));
                back.is_some_and(|it| {
                    self.compare(CompareOp::LessGreater, from, it, value) == Some(false)
                })
            }
            (Scalar::Int(value), Some(kind), _) => {
                let whole = self.bit_int(ty).map_or(kind.bits(), |it| it.width);
                let width = width.map_or(if kind == IntKind::Bool { 1 } else { whole }, u32::from);
                let bits = width - u32::from(kind.is_signed());
                match value < 0 && is_signed {
                    true => kind.is_signed() && value >> bits == -1,
                    false => (value as u128).unbounded_shr(bits) == 0,
                }
            }
            (Scalar::Int(value), _, Some(kind)) => {
                gimlet_base::Float::round_int(kind.format(), value, is_signed).status
                    == Status::EXACT
            }
            (Scalar::Float(value), _, Some(kind)) => {
                value.convert(kind.format()).status == Status::EXACT
            }
            _ => false,
        }
    }
}
