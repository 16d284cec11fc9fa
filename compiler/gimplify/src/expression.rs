//! Expressions: each kind goes to the module that knows it.

use gimlet_base::options::Sanitizers;
use gimlet_gimple::{Op, Ty};
use gimlet_tree::{ExprId, ExprKind, StmtId, Type, UnaryOp};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::Lvalue;

impl Gimplifier<'_> {
    pub fn value(&mut self, expr: ExprId) -> Rvalue {
        self.at(self.place(expr), |this| this.value_here(expr))
    }

    /// gcov counts the last step to an argument with its call.
    pub fn argument(&mut self, expr: ExprId) -> Rvalue {
        if self.options.coverage.is_on() { self.value_here(expr) } else { self.value(expr) }
    }

    fn value_here(&mut self, expr: ExprId) -> Rvalue {
        let value = self.compute(expr);
        self.within_width(value, self.unit[expr].ty)
    }

    pub fn scalar(&mut self, expr: ExprId) -> gimlet_gimple::ValueId {
        self.value(expr).scalar()
    }

    /// Evaluates an expression for its side effects alone.
    pub fn effect(&mut self, expr: ExprId) {
        self.at(self.place(expr), |this| match this.unit[expr].kind {
            ExprKind::Modify { op, target, value, computation, .. } => {
                this.modify(op, [target, value], computation, false);
            }
            ExprKind::Convert(operand) if !this.may_report_conversion(expr) => this.effect(operand),
            ExprKind::Local(_) if this.places_as_gcc && this.is_register(expr) => {}
            ExprKind::Comma(first, second) => {
                this.effect(first);
                this.effect(second);
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                this.either(condition, |this| this.effect(then), |this| this.effect(otherwise));
            }
            _ => _ = this.compute(expr),
        });
    }

    fn may_report_conversion(&self, expr: ExprId) -> bool {
        self.sanitizes(Sanitizers::FLOAT_CAST) && self.types.int_kind(self.unit[expr].ty).is_some()
    }

    fn compute(&mut self, expr: ExprId) -> Rvalue {
        use ExprKind::*;
        let ty = self.unit[expr].ty;
        let scalar = match self.unit[expr].kind {
            Error => unreachable!("a unit with errors is not lowered"),
            Int(_) | WideInt(_) => {
                let value = self.unit.int_value(expr).expect("an integer constant");
                self.function.int(self.scalar_type(ty), value)
            }
            Float(float) if self.is_half(ty) => {
                self.function.int(Ty::I16, self.unit[float].bits as i128)
            }
            Float(float) => self.function.float(self.unit[float]),
            Local(_) | Global(..) | String(_) | Deref(_) | Index(..) | Member(..) | Lane(..)
            | Real(_) | Imaginary(_) | CompoundLiteral(..) => {
                let lvalue = self.lvalue(expr);
                return self.checked_read(expr, lvalue);
            }
            AddressOf(object) | Decay(object) => self.address_as_value(object, false),
            LabelAddress(label) => self.label_address(label),
            Convert(operand) if self.shape(ty) == Shape::Void => {
                self.effect(operand);
                return Rvalue::Void;
            }
            Convert(operand) => {
                let value = self.value(operand);
                return self.convert(value, self.unit[operand].ty, ty);
            }
            BitCast(operand) => return self.bit_cast(operand, ty),
            Splat(operand) => return self.splat(operand, ty),
            Complex(real, imaginary) => {
                return Rvalue::Complex(self.scalar(real), self.scalar(imaginary));
            }
            Unary(op, operand) => {
                let value = self.value(operand);
                if op == UnaryOp::Negate && self.sanitizes(Sanitizers::SIGNED_OVERFLOW) {
                    self.check_negation(ty, value);
                }
                return self.unary(op, ty, value);
            }
            Binary(op, left, right) | PointerOffset(op, left, right) => {
                let types = [ty, self.unit[right].ty];
                let (left, right) = (self.value(left), self.value(right));
                return self.checked_binary(op, types, left, right);
            }
            Compare(op, left, right) => return self.compare(op, [left, right], ty),
            PointerDifference(left, right) => self.pointer_difference(left, right),
            And(..) | Or(..) => self.truth_value(expr),
            Conditional(condition, then, otherwise) => {
                return self.conditional(condition, [then, otherwise], ty);
            }
            Comma(first, second) => {
                self.effect(first);
                return self.value(second);
            }
            Assign(target, value) => return self.assign(target, value),
            Modify { op, is_postfix, target, value, computation } => {
                return self.modify(op, [target, value], computation, is_postfix);
            }
            Call(callee, arguments) => return self.call(callee, arguments, ty, None),
            Builtin(builtin, arguments) => return self.builtin(builtin, &self.unit[arguments], ty),
            Statements(block, result) => return self.statement_expression(block, result, ty),
        };
        Rvalue::Scalar(scalar)
    }

    fn conditional(
        &mut self,
        condition: ExprId,
        [then, otherwise]: [ExprId; 2],
        ty: Type,
    ) -> Rvalue {
        if self.shape(ty) == Shape::Void {
            self.either(condition, |this| this.effect(then), |this| this.effect(otherwise));
            return Rvalue::Void;
        }
        let result = self.scratch(ty);
        let arm = |value| move |this: &mut Self| this.initialize(result, value);
        self.either(condition, arm(then), arm(otherwise));
        self.read(result, ty)
    }

    /// A place for a value that is made on several paths.
    pub fn scratch(&mut self, ty: Type) -> Lvalue {
        match self.shape(ty) {
            Shape::Scalar(scalar) => {
                let name = self.function.new_name(scalar, None);
                self.home_names.insert(name);
                Lvalue::Name(name)
            }
            _ => Lvalue::Memory(self.temporary(ty).punned()),
        }
    }

    fn statement_expression(&mut self, block: StmtId, result: Option<ExprId>, ty: Type) -> Rvalue {
        self.in_block(block, |this| match result.map(|result| this.value(result)) {
            // The value outlives the block's variables, and what later code does to others.
            Some(Rvalue::Scalar(name)) if this.home_names.contains(name) => {
                let ty = this.function.ty(name);
                Rvalue::Scalar(this.emit().value(Op::Copy, &[name], ty))
            }
            Some(value @ Rvalue::Memory(_)) if !this.has_variable_size(ty) => {
                let copy = Lvalue::Memory(this.temporary(ty));
                this.write(copy, ty, value)
            }
            value => value.unwrap_or(Rvalue::Void),
        })
    }
}
