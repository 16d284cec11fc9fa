//! An operation on constants that C leaves undefined is not folded if a sanitizer would report it.
//! Where a constant is required, it still has the value that it has without the sanitizer.

use gimlet_base::options::Sanitizers;

use crate::constant::scalar::{Scalar, int_operation};
use crate::prelude::*;

impl Checker<'_, '_> {
    /// Whether any of these checks the code that is being parsed.
    #[inline]
    pub fn sanitizes(&self, these: Sanitizers) -> bool {
        self.pp.options.sanitize.has(these) && self.body.function.is_some()
    }

    #[inline]
    pub(super) fn is_reported(&self, op: BinaryOp, ty: Type, operands: [Scalar; 2]) -> bool {
        self.sanitizes(Sanitizers::ANY_UNDEFINED)
            && self.sanitizes(self.reporters(op, ty, operands))
    }

    fn reporters(&self, op: BinaryOp, ty: Type, operands: [Scalar; 2]) -> Sanitizers {
        use BinaryOp::*;
        let (kind, a, b) = match (self.unit.types.int_kind(ty), operands) {
            (Some(kind), [Scalar::Int(a), Scalar::Int(b)]) => (kind, a, b),
            (_, [_, Scalar::Float(b)]) if op == Divide && b.is_zero() => {
                return Sanitizers::FLOAT_DIVIDE;
            }
            _ => return Sanitizers::NONE,
        };
        let fits = |exact: Option<i128>| exact.is_some_and(|it| kind.wrap(it) == it);
        let is_defined = match op {
            _ if op.is_shift() && !(0..kind.bits().into()).contains(&b) => {
                return Sanitizers::SHIFT_EXPONENT;
            }
            _ if !kind.is_signed() => true,
            ShiftLeft
                if a < 0
                    || int_operation(ShiftRight, kind, a, i128::from(kind.bits()) - 1 - b)
                        != Some(0) =>
            {
                return Sanitizers::SHIFT_BASE;
            }
            Add => fits(a.checked_add(b)),
            Subtract => fits(a.checked_sub(b)),
            Multiply => fits(a.checked_mul(b)),
            Divide | Remainder => fits(a.checked_div(b)),
            _ => true,
        };
        if is_defined { Sanitizers::NONE } else { Sanitizers::SIGNED_OVERFLOW }
    }

    #[inline]
    pub(super) fn is_reported_conversion(&self, value: Scalar, to: Type) -> bool {
        self.sanitizes(Sanitizers::FLOAT_CAST)
            && match (value, self.unit.types.int_kind(to)) {
                (Scalar::Float(value), Some(kind)) if kind != IntKind::Bool => value
                    .to_int(kind.bits(), kind.is_signed())
                    .status
                    .intersects(gimlet_base::float::Status::INVALID),
                _ => false,
            }
    }

    #[inline]
    pub fn is_reported_builtin(&self, builtin: Builtin, argument: Scalar, ty: Type) -> bool {
        match (builtin, argument) {
            (Builtin::CountLeadingZeros | Builtin::CountTrailingZeros, Scalar::Int(0)) => {
                self.sanitizes(Sanitizers::BUILTIN)
            }
            (Builtin::Abs, Scalar::Int(..0)) => {
                self.is_reported(BinaryOp::Subtract, ty, [Scalar::Int(0), argument])
            }
            _ => false,
        }
    }
}
