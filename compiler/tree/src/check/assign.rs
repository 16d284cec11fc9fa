//! The operators that store: `=`, `op=`, `++` and `--`.

use super::build::Steps;
use super::implicit::Purpose;
use crate::prelude::*;

impl Checker<'_, '_> {
    pub fn assignment(&mut self, target: ExprId, value: ExprId, at: Span) -> ExprId {
        if !self.is_modifiable(target, "assignment", at) {
            return self.error_expr(at);
        }
        let (ty, span) = (self.value_type(target), self.spanning(target, value));
        let value =
            self.convert_to_store(Purpose::Assignment, value, (ty, self.bit_field(target)), at);
        if self.ty(target).is_atomic() {
            return self.assign_atomic(target, value, span);
        }
        self.node(ExprKind::Assign(target, value), ty, span)
    }

    pub fn compound_assignment(
        &mut self,
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        at: Span,
    ) -> ExprId {
        if !self.is_modifiable(target, "assignment", at) {
            return self.error_expr(at);
        }
        let value = self.value(value);
        self.modify(op, false, [target, value], at)
    }

    /// `++` if `op` adds, and otherwise `--`.
    pub fn increment(
        &mut self,
        op: BinaryOp,
        is_postfix: bool,
        target: ExprId,
        at: Span,
    ) -> ExprId {
        let act = if op == BinaryOp::Add { "increment" } else { "decrement" };
        if !self.is_modifiable(target, act, at) {
            return self.error_expr(at);
        } else if matches!(self.class(target), Class::Record | Class::NullPointer) {
            return invalid!(self, at, "wrong type argument to {act}");
        }
        let one = self.int(1, Type::INT, at);
        self.modify(op, is_postfix, [target, one], at)
    }

    fn modify(
        &mut self,
        op: BinaryOp,
        is_postfix: bool,
        [target, value]: [ExprId; 2],
        at: Span,
    ) -> ExprId {
        let (ty, span) = (self.value_type(target), self.spanning(target, value));
        if self.ty(target).is_atomic() {
            return self.modify_atomic(op, is_postfix, [target, value], at);
        }
        let is_additive = matches!(op, BinaryOp::Add | BinaryOp::Subtract);
        let operands = match (self.class(target), self.class(value)) {
            (Class::Pointer, Class::Integer) if is_additive => self
                .stepped_over(target, at)
                .map(|_| ([target, self.convert(value, Type::LONG)], ty)),
            (class, Class::Pointer | Class::Vector) if class != Class::Vector => {
                return self.modify_by_address(op, [target, value], at);
            }
            _ => self.operands(op, target, value, at),
        };
        match operands {
            Some(([_, value], computation)) => {
                self.node(ExprKind::Modify { op, is_postfix, target, value, computation }, ty, span)
            }
            None => self.error_expr(span),
        }
    }

    /// For `integer += pointer` and its like, whose result is of another kind than the target.
    fn modify_by_address(
        &mut self,
        op: BinaryOp,
        [target, value]: [ExprId; 2],
        at: Span,
    ) -> ExprId {
        let mut steps = Steps::new();
        let target = if self.has_side_effects(target) {
            let address = self.address_of(target, at);
            let address = self.keep(&mut steps, address);
            self.dereference(address, at)
        } else {
            target
        };
        let result = self.binary(op, target, value, at);
        let assignment = self.assignment(target, result, at);
        self.sequence(&steps, assignment)
    }

    /// Reports what keeps the `act` from storing to the target.
    #[inline]
    fn is_modifiable(&mut self, target: ExprId, act: &str, at: Span) -> bool {
        let ty = self.ty(target);
        let is_plain = self.class_of(ty).is_scalar() && !ty.is_const() && self.is_lvalue(target);
        is_plain || self.check_unusual_target(target, act, at)
    }

    fn check_unusual_target(&mut self, target: ExprId, act: &str, at: Span) -> bool {
        let (ty, class) = (self.ty(target), self.class(target));
        let is_assignment = act == "assignment";
        let has_const_member =
            self.unit.types.record(ty).is_some_and(|record| record.has_const_member);
        if class == Class::Error {
        } else if class == Class::Array && is_assignment {
            error!(self, at, "assignment to expression with array type");
        } else if !self.is_lvalue(target) || matches!(class, Class::Array | Class::Function) {
            let role = if is_assignment {
                "left operand of assignment".into()
            } else {
                format!("{act} operand")
            };
            error!(self, at, "lvalue required as {role}");
        } else if class == Class::Void {
            error!(self, at, "invalid use of void expression");
        } else if self.unit.types.size(ty).is_none() {
            error!(self, at, "invalid use of undefined type {}", self.quote(ty));
        } else if ty.is_const() || has_const_member {
            error!(self, at, "{act} of {}", self.read_only_thing(target));
        } else {
            return true;
        }
        false
    }

    /// A constant lvalue, as a message names it.
    pub fn read_only_thing(&self, lvalue: ExprId) -> String {
        match self.unit[lvalue].kind {
            ExprKind::Local(decl) | ExprKind::Global(_, Some(decl)) => {
                let is_parameter = self.unit.local(decl).is_some_and(|local| local.is_parameter);
                let what = if is_parameter { "parameter" } else { "variable" };
                format!("read-only {what} '{}'", self.decl_name(decl))
            }
            ExprKind::Member(record, field) => {
                match self.name_or_anonymous(self.unit[field].name) {
                    name if self.ty(record).is_const() => {
                        format!("member '{name}' in read-only object")
                    }
                    name => format!("read-only member '{name}'"),
                }
            }
            _ => {
                let text = String::from_utf8_lossy(self.pp.sources.text(self.span(lvalue)));
                format!("read-only location '{text}'")
            }
        }
    }
}
