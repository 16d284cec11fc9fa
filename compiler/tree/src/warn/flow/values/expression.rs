//! The walk through expressions: their values, and the places that they name.

use gimlet_base::symbol::Linkage;

use super::Walker;
use super::condition::Test;
use super::facts::{Basis, Key, Object, Pointer, Value};
use crate::constant::scalar::Scalar;
use crate::prelude::*;

impl Walker<'_, '_, '_, '_> {
    /// An expression whose value is dropped.
    pub(super) fn effects(&mut self, expr: ExprId) {
        let expr = self.unit.without_conversions(expr);
        match self.unit[expr].kind {
            ExprKind::Call(callee, arguments) => {
                self.nested(Value::Unknown, |it| it.call(expr, callee, arguments, false));
            }
            _ if self.lints.is_lvalue(expr) => drop(self.place(expr, false)),
            _ => drop(self.value(expr)),
        }
    }

    pub(super) fn value(&mut self, expr: ExprId) -> Value {
        self.nested(Value::Unknown, |it| it.value_itself(expr))
    }

    fn value_itself(&mut self, expr: ExprId) -> Value {
        use ExprKind::*;
        let (unit, Expr { kind, ty, .. }) = (self.unit, self.unit[expr]);
        match kind {
            Int(0) if self.lints.class_of(ty) == Class::Pointer => {
                Value::Pointer(Pointer::to(Object::Null, None))
            }
            Int(_) => {
                unit.int_value(expr).map_or(Value::Unknown, |it| Value::Number(it, Basis::PLAIN))
            }
            Local(decl) if self.is_tracked(decl) => self.read(decl, expr),
            Local(_) | Global(..) | Deref(_) | Index(..) | Member(..) => self.load(expr),
            AddressOf(place) | Decay(place) => Value::Pointer(self.place(place, false)),
            Convert(operand) if unit.types.is_void(ty) => {
                self.effects(operand);
                Value::Unknown
            }
            Convert(operand) => match self.value(operand) {
                Value::Number(value, basis) if let Some(kind) = unit.types.int_kind(ty) => {
                    Value::Number(kind.wrap(value), basis)
                }
                pointer @ Value::Pointer(_) if self.lints.class_of(ty) == Class::Pointer => pointer,
                Value::Outside => Value::Outside,
                _ => Value::Unknown,
            },
            Binary(op, a, b) => {
                let (a, b) = (self.value(a), self.value(b));
                self.operate(op, ty, a, b)
            }
            PointerOffset(op, base, index) => {
                let (pointer, index) = (self.pointer(base), self.value(index));
                Value::Pointer(self.step(pointer, ty, op, index))
            }
            Compare(..) | And(..) | Or(..) | Unary(UnaryOp::Not, _) => match self.test(expr) {
                Test { result: Some(result), .. } => {
                    Value::Number(result.into(), Basis { since: 0, is_last_round: false })
                }
                _ => Value::Unknown,
            },
            Conditional(condition, a, b) => {
                let test = self.test(condition);
                let [a, b] = self.either(test, [a, b], Self::value);
                test.result.map_or(Value::Unknown, |result| if result { a } else { b })
            }
            Comma(first, last) => {
                self.effects(first);
                self.value(last)
            }
            Assign(target, value) => {
                if let Some(length) =
                    unit.named(target).filter(|&it| unit.local(it).is_some_and(|it| it.is_length))
                {
                    self.lengths.extend(
                        unit.named(unit.without_conversions(value)).map(|source| (length, source)),
                    );
                }
                let value = self.value(value);
                self.store(target, value);
                if self.lints.bit_field(target).is_some() { Value::Unknown } else { value }
            }
            Modify { op, is_postfix, target, value, computation } => {
                let (operand, is_tracked) =
                    (self.value(value), unit.named(target).is_some_and(|it| self.is_tracked(it)));
                let old = if is_tracked { self.value(target) } else { Value::Unknown };
                let new = match old {
                    Value::Pointer(pointer) => Value::Pointer(self.step(pointer, ty, op, operand)),
                    _ if unit.types.kind(computation) == unit.types.kind(ty) => {
                        self.operate(op, ty, old, operand)
                    }
                    _ => Value::Unknown,
                };
                self.store(target, new);
                if is_postfix { old } else { new }
            }
            Call(callee, arguments) => self.call(expr, callee, arguments, true),
            Builtin(builtin, arguments) => self.builtin(expr, builtin, &unit[arguments]),
            Statements(block, result) if let StmtKind::Block(list) = unit[block].kind => {
                self.scope(list, result)
            }
            _ => {
                unit.for_each_operand(expr, |operand| _ = self.value(operand));
                Value::Unknown
            }
        }
    }

    fn builtin(&mut self, expr: ExprId, builtin: Builtin, arguments: &[ExprId]) -> Value {
        match builtin {
            Builtin::Expect => return self.value(arguments[0]),
            Builtin::Alloca => return self.alloca(expr, arguments[0]),
            Builtin::IsConstant | Builtin::ObjectSize | Builtin::DynamicObjectSize => {
                return Value::Unknown;
            }
            _ => arguments.iter().for_each(|&it| _ = self.value(it)),
        }
        if self.lints.never_returns(expr) {
            self.jump();
        }
        (self.escape, self.has_stored) = (None, self.has_stored || builtin.has_side_effects());
        Value::Unknown
    }

    /// A pointer that nothing is known of still gets an object of its own, which can then be freed.
    fn read(&mut self, variable: DeclId, expr: ExprId) -> Value {
        match self.facts.get(Key::Variable(variable)).unwrap_or(Value::Unknown) {
            Value::Unknown | Value::Outside if self.lints.class(expr) == Class::Pointer => {
                let pointer = Value::Pointer(Pointer::to(Object::Opaque(expr), None));
                self.facts.set(Key::Variable(variable), pointer, false);
                pointer
            }
            value => value,
        }
    }

    fn load(&mut self, place: ExprId) -> Value {
        let is_public = |decl| {
            self.unit
                .symbol(decl)
                .is_some_and(|it| self.lints.symbols[it].linkage != Linkage::Internal)
        };
        match self.access(place).object {
            _ if self.unit[place].ty.is_const()
                && let Some(value) = self.lints.known_integer(place) =>
            {
                Value::Number(value, Basis::PLAIN)
            }
            _ if self.has_stored => Value::Unknown,
            Object::Argument(_) => Value::Outside,
            Object::Variable(decl) if is_public(decl) => Value::Outside,
            _ => Value::Unknown,
        }
    }

    fn store(&mut self, target: ExprId, value: Value) {
        if let ExprKind::Local(decl) = self.unit[target].kind
            && self.is_tracked(decl)
        {
            return self.assign(decl, value);
        }
        let place = self.access(target);
        (self.escape, self.has_stored) = (self.escaping(value, place, target), true);
        if self.unit.types.fixed_size(self.unit[target].ty) == Some(1) {
            self.unterminated.clear();
        }
    }

    fn operate(&self, op: BinaryOp, ty: Type, a: Value, b: Value) -> Value {
        match (a, b) {
            (Value::Number(a, x), Value::Number(b, y))
                if self.lints.class_of(ty) == Class::Integer =>
            {
                match self.unit.types.operate(op, ty, Scalar::Int(a), Scalar::Int(b)) {
                    // Wrapping round is not what the last round of a loop is expected to do.
                    Some(Scalar::Int(result))
                        if !x.and(y).is_last_round
                            || matches!(op, BinaryOp::Add | BinaryOp::Subtract) =>
                    {
                        Value::Number(result, x.and(y))
                    }
                    _ => Value::Unknown,
                }
            }
            _ => Value::Unknown,
        }
    }

    /// `pointer + index` or `pointer - index`, for a pointer of this type.
    fn step(&self, pointer: Pointer, ty: Type, op: BinaryOp, index: Value) -> Pointer {
        let stride = self.unit.types.pointee(ty).and_then(|it| self.unit.types.fixed_size(it));
        let (Value::Number(index, basis), Some(stride)) = (index, stride) else {
            return pointer.moved(None);
        };
        let bytes = index.checked_mul(if op == BinaryOp::Add {
            stride.into()
        } else {
            -i128::from(stride)
        });
        Pointer {
            basis: pointer.basis.and(basis),
            ..pointer.moved(bytes.and_then(|it| it.try_into().ok()))
        }
    }

    pub(super) fn pointer(&mut self, expr: ExprId) -> Pointer {
        match self.value(expr) {
            Value::Pointer(pointer) => pointer,
            _ => Pointer::to(Object::Opaque(expr), None),
        }
    }

    /// The address of an lvalue. If that `is_accessed`, its subscripts must be within their bounds.
    pub(super) fn place(&mut self, expr: ExprId, is_accessed: bool) -> Pointer {
        let (unit, opaque) = (self.unit, Pointer::to(Object::Opaque(expr), None));
        self.nested(opaque, |it| match unit[expr].kind {
            ExprKind::Local(decl) | ExprKind::Global(_, Some(decl)) => {
                Pointer::to(Object::Variable(decl), it.size_of(decl))
            }
            ExprKind::String(symbol) => {
                Pointer::to(Object::Literal(symbol), Some(it.lints.symbols[symbol].size))
            }
            ExprKind::Global(..) => opaque,
            ExprKind::Deref(pointer) => it.followed(pointer, is_accessed),
            ExprKind::Index(base, index) => {
                let array =
                    if let ExprKind::Decay(array) = unit[base].kind { Some(array) } else { None };
                let start = match array {
                    Some(array) => it.place(array, is_accessed),
                    None => it.followed(base, is_accessed && unit.int_value(index) == Some(0)),
                };
                let index = it.value(index);
                match array.is_some_and(|array| is_accessed && it.is_outside(array, index)) {
                    true => opaque,
                    false => it.step(start, unit[base].ty, BinaryOp::Add, index),
                }
            }
            ExprKind::Member(whole, field) => {
                let Field { offset, variable_offset, ty, .. } = unit[field];
                let start = it
                    .place(whole, is_accessed)
                    .moved(offset.try_into().ok().filter(|_| variable_offset.is_none()));
                let is_bounded = unit.types.class(ty) == Class::Array && !it.is_open_ended(expr);
                let room_in_member = unit
                    .types
                    .fixed_size(ty)
                    .filter(|&it| is_bounded && it > 0)
                    .map(|it| it as i64);
                Pointer { room_in_member, ..start }
            }
            _ => {
                it.value(expr);
                opaque
            }
        })
    }

    fn followed(&mut self, pointer: ExprId, is_accessed: bool) -> Pointer {
        if is_accessed
            && self.lints.wants(Warning::StrictAliasing)
            && self.lints.has_flag(pointer, ExprFlags::CAST)
            && self.is_sure(Basis::PLAIN)
            && self.lints.level(Warning::StrictAliasing, self.unit[pointer].span) == 3
        {
            self.lints.warn_of_punning(pointer);
        }
        self.pointer(pointer)
    }
}
