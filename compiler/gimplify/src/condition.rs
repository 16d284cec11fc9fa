//! Conditions, as jumps: `&&`, `||` and `!` become control flow and leave no value behind.

use gimlet_base::Span;
use gimlet_gimple::{Comparison, Op, Ty, ValueId};
use gimlet_tree::{Builtin, CompareOp, ExprId, ExprKind, IntKind, UnaryOp};

use crate::gimplifier::{Gimplifier, Shape};

impl Gimplifier<'_> {
    /// Jumps to `yes` if the expression is not zero, and else to `no`. `expect` is what
    /// `__builtin_expect` said of it.
    pub fn branch(&mut self, expr: ExprId, [yes, no]: [ValueId; 2], expect: Option<bool>) {
        let opposite = expect.map(|it| !it);
        // gcc puts a jump at the `if`, the `:` or the `&&` that asks for it.
        let (own, place) =
            (self.place(expr), if self.places_as_gcc { Span::NONE } else { self.unit[expr].span });
        self.at(place, |this| match this.unit[expr].kind {
            ExprKind::And(first, second) => {
                let next = this.function.new_label();
                this.branch(first, [next, no], expect.filter(|&likely| likely));
                this.define(next);
                this.at(own, |this| this.branch(second, [yes, no], expect));
            }
            ExprKind::Or(first, second) => {
                let next = this.function.new_label();
                this.branch(first, [yes, next], expect.filter(|&likely| !likely));
                this.define(next);
                this.at(own, |this| this.branch(second, [yes, no], expect));
            }
            ExprKind::Unary(UnaryOp::Not, operand) => this.branch(operand, [no, yes], opposite),
            ExprKind::Comma(first, second) => {
                this.effect(first);
                this.branch(second, [yes, no], expect);
            }
            ExprKind::Convert(operand) if this.keeps_truth(operand, expr) => {
                this.branch(operand, [yes, no], expect);
            }
            ExprKind::Builtin(Builtin::Expect, arguments) => {
                let [value, expected] = this.unit[arguments] else { unreachable!("two arguments") };
                this.effect(expected);
                this.branch(value, [yes, no], this.unit.int_value(expected).map(|it| it != 0));
            }
            ExprKind::Compare(op @ (CompareOp::NotEqual | CompareOp::Equal), left, right)
                if this.unit.int_value(right) == Some(0) && this.is_logical(left) =>
            {
                match op {
                    CompareOp::Equal => this.branch(left, [no, yes], opposite),
                    _ => this.branch(left, [yes, no], expect),
                }
            }
            ExprKind::Compare(op, left, right) if this.are_scalars([left, right]) => {
                let operands = [this.scalar(left), this.scalar(right)];
                this.check_pointer_pair(Some(op), this.unit[left].ty, operands);
                this.jump_if(this.comparison(op, this.unit[left].ty), operands, [yes, no], expect);
            }
            _ => {
                let value = match this.value(expr) {
                    crate::gimplifier::Rvalue::Scalar(value) => value,
                    complex => this.is_nonzero(complex, Ty::I32),
                };
                let zero = this.zero_like(value);
                this.jump_if(this.not_equal(value), [value, zero], [yes, no], expect);
            }
        });
    }

    fn are_scalars(&self, operands: [ExprId; 2]) -> bool {
        let types = operands.map(|it| self.unit[it].ty);
        types.iter().all(|&ty| matches!(self.shape(ty), Shape::Scalar(_)) && !self.is_decimal(ty))
    }

    /// Whether a conversion gives zero exactly when its operand is zero.
    fn keeps_truth(&self, operand: ExprId, conversion: ExprId) -> bool {
        let kind = |expr: ExprId| self.types.int_kind(self.unit[expr].ty);
        match (kind(operand), kind(conversion)) {
            _ if [operand, conversion]
                .iter()
                .any(|&it| self.types.bit_int(self.unit[it].ty).is_some()) =>
            {
                false
            }
            (_, Some(IntKind::Bool)) => {
                !self.is_half(self.unit[operand].ty) && !self.is_decimal(self.unit[operand].ty)
            }
            (Some(from), Some(to)) => from.size() <= to.size(),
            _ => false,
        }
    }

    /// Whether [`Self::branch`] can do better with it than to compute it and compare with zero.
    fn is_logical(&self, expr: ExprId) -> bool {
        use ExprKind::*;
        match self.unit[expr].kind {
            Convert(operand) => self.keeps_truth(operand, expr) && self.is_logical(operand),
            Comma(_, second) => self.is_logical(second),
            And(..) | Or(..) | Compare(..) | Unary(UnaryOp::Not, _) => true,
            Builtin(builtin, _) => builtin == gimlet_tree::Builtin::Expect,
            _ => false,
        }
    }

    pub fn jump_if(
        &mut self,
        comparison: Comparison,
        [a, b]: [ValueId; 2],
        [yes, no]: [ValueId; 2],
        expect: Option<bool>,
    ) {
        // Even `-O0` drops the dead arm: programs call undefined functions there.
        match self.function.as_int(a).zip(self.function.as_int(b)) {
            Some((a, b)) => self.jump(if comparison.evaluate(a, b) { yes } else { no }),
            None => _ = self.emit().effect(Op::Cond { comparison, expect }, &[a, b, yes, no]),
        }
    }

    /// Lowers `if (condition) then(); else otherwise();`.
    pub fn either(
        &mut self,
        condition: ExprId,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let [yes, no, join] = self.new_labels();
        self.branch(condition, [yes, no], None);
        self.define(yes);
        then(self);
        let is_joined = self.falls_through();
        self.jump(join);
        self.define(no);
        otherwise(self);
        // Under coverage, a label would hide the line of a `case` after it.
        if is_joined || !self.options.coverage.is_on() {
            self.define(join);
        }
    }

    /// The 0 or 1 of a `&&` or a `||`.
    pub fn truth_value(&mut self, condition: ExprId) -> ValueId {
        let ty = self.scalar_type(self.unit[condition].ty);
        let result = self.function.new_name(ty, None);
        let set = |value| {
            move |this: &mut Self| {
                let value = this.function.int(ty, value);
                this.copy(result, value);
            }
        };
        self.either(condition, set(1), set(0));
        result
    }
}
