//! Special floating values, the classification of floating values, and `<tgmath.h>`.

use gimlet_base::{Float, FloatFormat};

use super::invocation::Invocation;
use crate::check::build::Steps;
use crate::prelude::*;

impl Checker<'_, '_> {
    fn format_of(&self, ty: Type) -> FloatFormat {
        self.unit.types.float_kind(ty).map_or(FloatFormat::Double, FloatKind::format)
    }

    /// Zero, an infinity or the smallest normal number.
    fn limit(&mut self, limit: fn(FloatFormat) -> Float, ty: Type, span: Span) -> ExprId {
        let binary = limit(self.format_of(ty));
        let value = match self.unit.types.decimal_kind(ty) {
            Some(kind) if binary.is_finite() && !binary.is_zero() => kind.smallest_normal(),
            Some(kind) => kind.nearest(binary),
            None => binary,
        };
        self.float(value, ty, span)
    }

    pub(super) fn infinity(&mut self, call: &Invocation) -> ExprId {
        self.float(Float::infinity(self.format_of(call.result)), call.result, call.span)
    }

    pub(super) fn not_a_number(&mut self, is_signalling: bool, call: &Invocation) -> ExprId {
        let text = self.literal_text(call.arguments[0]).and_then(|text| str::from_utf8(text).ok());
        let payload =
            text.and_then(|text| match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
                _ if text.is_empty() => Some(0),
                Some(digits) => u128::from_str_radix(digits, 16).ok(),
                None => u128::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
            });
        let Some(payload) = payload else {
            let name = self.name(call.name).trim_start_matches("__builtin_").to_owned();
            return self.library_call(&name, call.arguments, call.span);
        };
        self.float(
            Float::nan(self.format_of(call.result), payload, is_signalling),
            call.result,
            call.span,
        )
    }

    /// Builds a test that may use its operand, the last argument, more than once.
    fn classify(
        &mut self,
        call: &Invocation,
        test: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let (index, mut steps) = (call.arguments.len() - 1, Steps::new());
        let value = call.arguments[index];
        if self.class(value) != Class::Float {
            return self.bad_argument(call, index, "a floating value");
        }
        let value = self.simplified(value);
        let value = if self.is_literal(value) { value } else { self.keep(&mut steps, value) };
        let result = test(self, value);
        self.sequence(&steps, result)
    }

    /// `fabs(value) op limit`
    fn magnitude_is(
        &mut self,
        op: CompareOp,
        value: ExprId,
        limit: fn(FloatFormat) -> Float,
    ) -> ExprId {
        let (ty, span) = (self.value_type(value), self.span(value));
        let magnitude = self.fold_builtin(Builtin::Abs, &[value], ty, span);
        let limit = self.limit(limit, ty, span);
        self.compare(op, magnitude, limit)
    }

    /// `condition ? then : otherwise`, with a constant for `then`.
    fn constant_or(&mut self, condition: ExprId, then: i128, otherwise: ExprId) -> ExprId {
        let then = self.int(then, Type::INT, self.span(condition));
        self.conditional(condition, then, otherwise, self.span(condition))
    }

    pub(super) fn is_nan(&mut self, call: &Invocation) -> ExprId {
        self.classify(call, |checker, value| checker.compare(CompareOp::Unordered, value, value))
    }

    /// `<` would raise an exception for a NaN. `<>` is quiet.
    pub(super) fn is_finite(&mut self, call: &Invocation) -> ExprId {
        self.classify(call, |checker, value| {
            checker.magnitude_is(CompareOp::LessGreater, value, Float::infinity)
        })
    }

    pub(super) fn is_normal(&mut self, call: &Invocation) -> ExprId {
        self.classify(call, |checker, value| {
            let is_finite = checker.magnitude_is(CompareOp::LessGreater, value, Float::infinity);
            let is_large =
                checker.magnitude_is(CompareOp::GreaterEqual, value, Float::smallest_normal);
            checker.logical(false, is_finite, is_large)
        })
    }

    pub(super) fn sign_bit(&mut self, call: &Invocation) -> ExprId {
        self.classify(call, |checker, value| {
            checker.fold_builtin(Builtin::SignBit, &[value], Type::INT, call.span)
        })
    }

    /// -1 or 1 for an infinity, and otherwise 0.
    pub(super) fn infinity_sign(&mut self, call: &Invocation) -> ExprId {
        self.classify(call, |checker, value| {
            let ty = checker.value_type(value);
            let [above, below] =
                [Float::infinity, |format| -Float::infinity(format)].map(|limit| {
                    let limit = checker.limit(limit, ty, call.span);
                    checker.compare(CompareOp::Equal, value, limit)
                });
            checker.arithmetic(BinaryOp::Subtract, above, below)
        })
    }

    /// `(nan, infinite, normal, subnormal, zero, value)`
    pub(super) fn float_class(&mut self, call: &Invocation) -> ExprId {
        let mut answers = [0; 5];
        for (index, answer) in answers.iter_mut().enumerate() {
            let Some(value) = self.fold_integer(call.arguments[index]) else {
                return self.bad_argument(call, index, "an integer constant");
            };
            *answer = value;
        }
        let [nan, infinite, normal, subnormal, zero] = answers;
        self.classify(call, |checker, value| {
            let tests = [
                (checker.compare(CompareOp::Unordered, value, value), nan),
                (checker.magnitude_is(CompareOp::Equal, value, Float::infinity), infinite),
                (
                    checker.magnitude_is(CompareOp::GreaterEqual, value, Float::smallest_normal),
                    normal,
                ),
                (checker.magnitude_is(CompareOp::Equal, value, Float::zero), zero),
            ];
            let last = checker.int(subnormal, Type::INT, call.span);
            tests
                .into_iter()
                .rfold(last, |rest, (test, answer)| checker.constant_or(test, answer, rest))
        })
    }

    /// Unlike the operators, these raise no exception for a NaN.
    pub(super) fn quiet_comparison(&mut self, op: CompareOp, call: &Invocation) -> ExprId {
        let (left, right, mut steps) = (call.arguments[0], call.arguments[1], Steps::new());
        if self.class(left).with(self.class(right)) != Class::Float {
            let name = self.name(call.name);
            return invalid!(
                self,
                call.span,
                "non-floating-point arguments in call to function '{name}'"
            );
        }
        let ty = self.common_type(left, right);
        let [left, right] = [left, right].map(|operand| self.convert(operand, ty));
        if matches!(op, CompareOp::Unordered | CompareOp::LessGreater)
            || self.is_literal(left) && self.is_literal(right)
        {
            return self.compare(op, left, right);
        }
        let [left, right] = [left, right].map(|operand| self.keep(&mut steps, operand));
        let is_unordered = self.compare(CompareOp::Unordered, left, right);
        let (is_ordered, holds) =
            (self.not(is_unordered, call.span), self.compare(op, left, right));
        let result = self.logical(false, is_ordered, holds);
        self.sequence(&steps, result)
    }

    pub(super) fn integer_power(&mut self, call: &Invocation) -> ExprId {
        if let Some(literal) = self.folded_math("powi", call.arguments, call.result, call.span) {
            return literal;
        }
        let name = match self.format_of(call.result) {
            FloatFormat::Half | FloatFormat::Single => "__powisf2",
            FloatFormat::Double => "__powidf2",
            FloatFormat::Extended => "__powixf2",
            FloatFormat::Quad => "__powitf2",
        };
        self.support_call(name, call.arguments, call.result, call.span)
    }

    pub(super) fn part_of_complex(&mut self, is_real: bool, call: &Invocation) -> ExprId {
        self.complex_part(is_real, call.arguments[0], call.span)
    }

    pub(super) fn complex_from_parts(&mut self, call: &Invocation) -> ExprId {
        let (real, imaginary) = (call.arguments[0], call.arguments[1]);
        match [real, imaginary].map(|part| self.unit.types.float_kind(self.ty(part))) {
            [Some(FloatKind::Float16), _] => {
                invalid!(self, call.span, "a complex '_Float16' is not supported")
            }
            [Some(a), Some(b)] if a == b => {
                let ty = self.unit.types.intern(TypeKind::Complex(Type::float(a)));
                self.node(ExprKind::Complex(real, imaginary), ty, call.span)
            }
            [Some(_), Some(_)] => {
                invalid!(self, call.span, "'__builtin_complex' operands of different types")
            }
            _ => invalid!(
                self,
                call.span,
                "'__builtin_complex' operand not of real binary floating-point type"
            ),
        }
    }

    /// `(functions..., arguments...)`: calls the function that suits the arguments best.
    pub(super) fn type_generic_call(&mut self, call: &Invocation) -> ExprId {
        let types = &self.unit.types;
        let signatures: Vec<Signature> =
            call.arguments.iter().map_while(|&it| types.signature(self.ty(it))).collect();
        let (functions, arguments) = call.arguments.split_at(signatures.len());
        if functions.len() < 2 || signatures.iter().any(|it| it.parameters.len() != arguments.len())
        {
            return invalid!(
                self,
                call.span,
                "'__builtin_tgmath' needs functions, and arguments that they all take"
            );
        }
        let parameter = |signature: &Signature, index: usize| types[signature.parameters][index];
        let varies = |&index: &usize| {
            let first = parameter(&signatures[0], index);
            types.class(first).is_arithmetic()
                && signatures.iter().any(|it| !types.compatible(parameter(it, index), first))
        };
        let generic: Vec<usize> = (0..arguments.len()).filter(varies).collect();
        let real_kind = |ty: Type| {
            types.float_kind(types.element(ty).unwrap_or(ty)).unwrap_or(FloatKind::Double)
        };
        let given = || generic.iter().map(|&index| self.ty(arguments[index]));
        let (wanted, is_complex) =
            (given().map(real_kind).max(), given().any(|ty| types.class(ty) == Class::Complex));
        let candidates = signatures.iter().zip(functions).filter_map(|(signature, &function)| {
            let ty = parameter(signature, *generic.first()?);
            let takes_complex = types.class(ty) == Class::Complex;
            (Some(real_kind(ty)) >= wanted && takes_complex >= is_complex).then_some((
                takes_complex,
                real_kind(ty),
                function,
            ))
        });
        let Some((.., function)) = candidates.min() else {
            return invalid!(self, call.span, "no matching function for type-generic call");
        };
        let callee = self.dereference(function, call.span);
        let callee = self.callee(callee);
        self.call(callee, &mut arguments.to_vec(), call.span)
    }
}
