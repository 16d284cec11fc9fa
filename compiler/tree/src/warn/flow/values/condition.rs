//! The walk through conditions: which way they go, and how far that can be trusted.

use gimlet_base::symbol::Linkage;

use super::Walker;
use super::facts::{Basis, Object, Value};
use crate::prelude::*;

/// What is known of a condition.
#[derive(Clone, Copy, Default)]
pub(super) struct Test {
    pub result: Option<bool>,
    /// It may be a constant in disguise.
    pub is_doubtful: bool,
    /// A pointer variable that is null when the test gives this.
    pub null_when: Option<(DeclId, bool)>,
}

impl Walker<'_, '_, '_, '_> {
    pub(super) fn test(&mut self, condition: ExprId) -> Test {
        self.nested(Test::default(), |it| it.test_itself(condition))
    }

    fn test_itself(&mut self, condition: ExprId) -> Test {
        use ExprKind::*;
        let unit = self.unit;
        let negated = |test: Test| Test {
            result: test.result.map(|it| !it),
            null_when: test.null_when.map(|it| (it.0, !it.1)),
            ..test
        };
        let unwrapped = |expr| match unit[unit.without_conversions(expr)].kind {
            Builtin(crate::Builtin::Expect, arguments) => {
                unit.without_conversions(unit[arguments][0])
            }
            _ => unit.without_conversions(expr),
        };
        match unit[condition].kind {
            Unary(UnaryOp::Not, operand) => negated(self.test(operand)),
            kind @ (And(a, b) | Or(a, b)) => {
                // `a || b` is `!(!a && !b)`.
                let turn = |test| if matches!(kind, Or(..)) { negated(test) } else { test };
                let first = turn(self.test(a));
                let [second, _] = self.either(first, [Some(b), None], |it, arm| {
                    arm.map(|arm| turn(it.test(arm))).unwrap_or_default()
                });
                let result = if first.result == Some(true) {
                    second.result
                } else {
                    first.result.or(second.result.filter(|&it| !it))
                };
                turn(Test {
                    result,
                    is_doubtful: first.is_doubtful || second.is_doubtful,
                    null_when: None,
                })
            }
            Compare(op, a, b)
                if op.is_equality()
                    && unit.int_value(b) == Some(0)
                    && matches!(
                        unit[unwrapped(a)].kind,
                        Compare(..) | And(..) | Or(..) | Unary(UnaryOp::Not, _)
                    ) =>
            {
                let test = self.test(unwrapped(a));
                if op == CompareOp::Equal { negated(test) } else { test }
            }
            Compare(op, a, b) => self.compare(op, [a, b], condition),
            _ => match self.tested_value(condition) {
                (Value::Number(value, Basis { is_last_round: false, .. }), _) => {
                    Test { result: Some(value != 0), ..Test::default() }
                }
                (_, is_doubtful) => Test { is_doubtful, ..Test::default() },
            },
        }
    }

    fn compare(&mut self, op: CompareOp, operands: [ExprId; 2], whole: ExprId) -> Test {
        let [(a, is_first_doubtful), (b, is_second_doubtful)] =
            operands.map(|it| self.tested_value(it));
        let mut test =
            Test { is_doubtful: is_first_doubtful || is_second_doubtful, ..Test::default() };
        if op.is_equality() && self.unit.int_value(operands[1]) == Some(0) {
            self.check_string_equality(operands[0]);
        }
        match (a, b) {
            (Value::Number(a, x), Value::Number(b, y)) if !x.and(y).is_last_round => {
                test.result = Some(op.holds_of(a, b))
            }
            (Value::Pointer(a), Value::Pointer(b)) => {
                let (pointer, other, written) =
                    if a.is_null() { (b, a, operands[1]) } else { (a, b, operands[0]) };
                if !op.is_equality()
                    || self.lints.wants(Warning::UseAfterFree)
                        && self.lints.level(Warning::UseAfterFree, self.unit[whole].span) > 2
                {
                    self.check_alive(a, operands[0]);
                }
                match pointer.object {
                    _ if !op.is_equality() || !other.is_null() => {
                        test.is_doubtful |= pointer.size.and(other.size).is_some()
                    }
                    Object::Null if pointer.is_null() => test.result = Some(op == CompareOp::Equal),
                    Object::Heap(_) | Object::Argument(_) | Object::Opaque(_) => {
                        self.check_null_test(pointer, whole);
                        let variable = self
                            .unit
                            .named(self.unit.without_conversions(written))
                            .filter(|&it| self.is_tracked(it));
                        test.null_when = variable
                            .filter(|_| self.lints.wants(Warning::NullDereference))
                            .map(|it| (it, op == CompareOp::Equal));
                    }
                    _ => test.is_doubtful = true,
                }
            }
            _ => {}
        }
        test
    }

    /// The value of what a test looks at, and whether it may be a constant in disguise.
    pub(super) fn tested_value(&mut self, expr: ExprId) -> (Value, bool) {
        let value = self.value(expr);
        let is_open = match value {
            Value::Pointer(pointer) => !matches!(pointer.object, Object::Opaque(_)),
            Value::Number(_, basis) => !basis.is_last_round,
            _ => value == Value::Outside,
        };
        self.time += u32::from(!is_open);
        (value, self.may_be_constant(expr, 4) && !matches!(value, Value::Number(..)))
    }

    /// Whether inlining or a look at the whole unit may show a part of it to be constant.
    fn may_be_constant(&mut self, expr: ExprId, depth: u32) -> bool {
        let (unit, symbols) = (self.unit, &self.lints.symbols);
        let mut found = match unit[expr].kind {
            ExprKind::Local(decl) => {
                self.tested.insert(decl);
                // It holds the result of something that may be.
                unit[expr].ty.is_const() && unit.local(decl).is_some_and(|it| !it.is_parameter)
            }
            ExprKind::Global(symbol, _) => {
                symbols[symbol].linkage == Linkage::Internal
                    && self.lints.class(expr) != Class::Function
            }
            ExprKind::Builtin(builtin, _) => matches!(
                builtin,
                Builtin::IsConstant
                    | Builtin::ObjectSize
                    | Builtin::DynamicObjectSize
                    | Builtin::VaArgPackLength
            ),
            ExprKind::Call(callee, arguments) => {
                matches!(unit[callee].kind, ExprKind::Global(it, _) if symbols[it].is_defined() || symbols[it].linkage == Linkage::Internal)
                    && unit[arguments].iter().all(|&it| self.lints.is_literal(it))
            }
            _ => false,
        };
        unit.for_each_operand(expr, |operand| {
            found |= depth > 0 && self.may_be_constant(operand, depth - 1)
        });
        found
    }
}
