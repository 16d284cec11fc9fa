//! Accesses to atomic objects, made of the few operations that the processor has.
//!
//! An object of 1, 2, 4 or 8 bytes travels as an integer; any other goes through libatomic. An
//! operator without an instruction of its own becomes a loop:
//!
//! ```text
//! x *= 3   =>   old = load(&x); do new = old * 3; while (!compare_exchange(&x, &old, new));
//! ```

use gimlet_base::MemoryOrder::{Relaxed, SeqCst};
use gimlet_base::{ExchangeOrders, MemoryOrder};

use super::build::Steps;
use super::implicit::Purpose;
use crate::prelude::*;

impl Checker<'_, '_> {
    pub(super) fn read_atomic(&mut self, object: ExprId) -> ExprId {
        let pointer = self.atomic_address(object);
        self.atomic_load(pointer, SeqCst)
    }

    pub(super) fn assign_atomic(&mut self, target: ExprId, value: ExprId, span: Span) -> ExprId {
        let mut steps = Steps::new();
        let (pointer, value) = (self.atomic_address(target), self.keep(&mut steps, value));
        steps.push(self.atomic_store(pointer, value, SeqCst));
        let result = self.sequence(&steps, value);
        self.unit.exprs[result].span = span;
        result
    }

    pub(super) fn modify_atomic(
        &mut self,
        op: BinaryOp,
        is_postfix: bool,
        [target, value]: [ExprId; 2],
        at: Span,
    ) -> ExprId {
        if self.lacks_value(value) {
            return self.error_expr(at);
        }
        let (pointer, ty) = (self.atomic_address(target), self.value_type(target));
        let is_sum =
            matches!(op, BinaryOp::Add | BinaryOp::Subtract) && self.class(value) == Class::Integer;
        let wraps_itself = !self.unit.types.is_bool(ty) && self.unit.types.bit_int(ty).is_none();
        if is_sum && self.class_of(ty) == Class::Integer && wraps_itself {
            return self.atomic_add(pointer, op, value, is_postfix, SeqCst);
        }
        self.atomic_update(pointer, value, is_postfix, SeqCst, |checker, old, operand| {
            let new = checker.binary(op, old, operand, at);
            // The operands are hidden locals by now, so nothing could tell whether the result fits.
            match checker.class(new).is_arithmetic() && checker.class_of(ty).is_arithmetic() {
                true => checker.convert(new, ty),
                false => checker.convert_for(Purpose::Assignment, new, ty, at),
            }
        })
    }

    fn atomic_address(&mut self, object: ExprId) -> ExprId {
        if let ExprKind::Local(decl) = self.unit[self.whole_object(object)].kind {
            self.unit.decls[decl].flags.remove(DeclFlags::REGISTER);
        }
        self.address_of(object, self.span(object))
    }

    /// The type of the values that a pointer's target holds.
    pub fn target_type(&mut self, pointer: ExprId) -> Type {
        let target = self.unit.types.pointee(self.ty(pointer)).unwrap_or(Type::ERROR);
        self.unit.types.unqualified(target)
    }

    /// The integer type as which one instruction can access a `ty`.
    pub fn atomic_carrier(&self, ty: Type) -> Option<Type> {
        let size = self.unit.types.fixed_size(ty).filter(|&size| size <= 8)?;
        let as_itself = self.unit.types.machine_int(ty).map(|_| ty);
        as_itself
            .filter(|_| self.unit.types.bit_int(ty).is_none())
            .or(IntKind::of_size(size, false).map(Type::int))
    }

    pub fn atomic_load(&mut self, pointer: ExprId, order: MemoryOrder) -> ExprId {
        let (ty, span) = (self.target_type(pointer), self.span(pointer));
        let Some(carrier) = self.atomic_carrier(ty) else {
            return self.through_libatomic("__atomic_load", pointer, None, true, order);
        };
        let bits = self.builtin(Builtin::AtomicLoad(order), &[pointer], carrier, span);
        self.reinterpret(bits, ty)
    }

    pub fn atomic_store(&mut self, pointer: ExprId, value: ExprId, order: MemoryOrder) -> ExprId {
        let (ty, span) = (self.target_type(pointer), self.span(pointer));
        let Some(carrier) = self.atomic_carrier(ty) else {
            return self.through_libatomic("__atomic_store", pointer, Some(value), false, order);
        };
        let bits = self.reinterpret(value, carrier);
        self.builtin(Builtin::AtomicStore(order), &[pointer, bits], Type::VOID, span)
    }

    pub fn atomic_exchange(
        &mut self,
        pointer: ExprId,
        value: ExprId,
        order: MemoryOrder,
    ) -> ExprId {
        let (ty, span) = (self.target_type(pointer), self.span(pointer));
        let Some(carrier) = self.atomic_carrier(ty) else {
            return self.through_libatomic("__atomic_exchange", pointer, Some(value), true, order);
        };
        let bits = self.reinterpret(value, carrier);
        let old = self.builtin(Builtin::AtomicExchange(order), &[pointer, bits], carrier, span);
        self.reinterpret(old, ty)
    }

    /// Gives whether the exchange was made. If not, what was found is stored in `expected`, an
    /// lvalue that can be evaluated twice.
    pub fn atomic_compare_exchange(
        &mut self,
        pointer: ExprId,
        expected: ExprId,
        desired: ExprId,
        orders: ExchangeOrders,
    ) -> ExprId {
        let (ty, span, mut steps) = (self.target_type(pointer), self.span(pointer), Steps::new());
        let Some(carrier) = self.atomic_carrier(ty) else {
            let desired = self.keep(&mut steps, desired);
            let call = self.libatomic_call(
                "__atomic_compare_exchange",
                pointer,
                &[expected, desired],
                &[orders.success, orders.failure],
                Type::BOOL,
            );
            return self.sequence(&steps, call);
        };
        let [wanted, desired] = [expected, desired].map(|value| self.reinterpret(value, carrier));
        let wanted = self.keep(&mut steps, wanted);
        let found = self.builtin(
            Builtin::AtomicCompareAndSwap(orders),
            &[pointer, wanted, desired],
            carrier,
            span,
        );
        let found = self.keep(&mut steps, found);
        let (succeeded, found) =
            (self.compare(CompareOp::Equal, found, wanted), self.reinterpret(found, ty));
        let report = self.node(ExprKind::Assign(expected, found), ty, span);
        let no = self.int(0, Type::BOOL, span);
        let failed = self.then(report, no);
        let outcome = self.node(ExprKind::Or(succeeded, failed), Type::INT, span);
        let outcome = self.convert(outcome, Type::BOOL);
        self.sequence(&steps, outcome)
    }

    /// Adds to an integer or, without scaling, to a pointer; or subtracts. It wraps.
    pub fn atomic_add(
        &mut self,
        pointer: ExprId,
        op: BinaryOp,
        value: ExprId,
        wants_old: bool,
        order: MemoryOrder,
    ) -> ExprId {
        let (ty, span, mut steps) = (self.target_type(pointer), self.span(pointer), Steps::new());
        if self.atomic_carrier(ty).is_none() {
            return self.atomic_update(
                pointer,
                value,
                wants_old,
                order,
                |checker, old, operand| checker.wrapping(op, old, operand),
            );
        }
        let zero = self.zero(ty, span);
        let addend = self.wrapping(op, zero, value);
        let addend = self.keep(&mut steps, addend);
        let old = self.builtin(Builtin::AtomicFetchAdd(order), &[pointer, addend], ty, span);
        let result = if wants_old { old } else { self.wrapping(BinaryOp::Add, old, addend) };
        self.sequence(&steps, result)
    }

    /// `left op right` on the bits of integers or pointers, in the type of `left`.
    pub fn wrapping(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let ty = self.value_type(left);
        let size = self.unit.types.fixed_size(ty).unwrap_or(4).max(4);
        let unsigned = IntKind::of_size(size, false).map_or(Type::ERROR, Type::int);
        let operands = [left, right].map(|operand| self.convert(operand, unsigned));
        let result = self.combine(op, operands, unsigned);
        self.convert(result, ty)
    }

    /// Replaces the target's value by what `compute` makes of it and of `operand`.
    pub fn atomic_update(
        &mut self,
        pointer: ExprId,
        operand: ExprId,
        wants_old: bool,
        order: MemoryOrder,
        compute: impl FnOnce(&mut Self, ExprId, ExprId) -> ExprId,
    ) -> ExprId {
        let (span, first, mut steps) = (self.span(pointer), self.statements.len(), Steps::new());
        let [pointer, operand] = [pointer, operand].map(|value| self.keep(&mut steps, value));
        let old = self.atomic_load(pointer, Relaxed);
        let old = self.keep(&mut steps, old);
        steps.drain(..).for_each(|step| self.emit(StmtKind::Expr(step), span));

        let new = compute(self, old, operand);
        let new = self.keep(&mut steps, new);
        let body = self.unit.stmts.push(Stmt { kind: StmtKind::Expr(steps[0]), span });
        let orders = ExchangeOrders { success: order, failure: Relaxed };
        let succeeded = self.atomic_compare_exchange(pointer, old, new, orders);
        let condition = self.not(succeeded, span);
        self.emit(StmtKind::DoWhile { body, condition }, span);
        let (block, result) = (self.block_since(first, span), if wants_old { old } else { new });
        self.node(ExprKind::Statements(block, Some(result)), self.ty(new), span)
    }

    /// A call that takes the new value, and gives the old one, through memory.
    fn through_libatomic(
        &mut self,
        name: &str,
        pointer: ExprId,
        new: Option<ExprId>,
        gives_old: bool,
        order: MemoryOrder,
    ) -> ExprId {
        let (ty, span, mut steps) = (self.target_type(pointer), self.span(pointer), Steps::new());
        let new = new.map(|value| self.keep(&mut steps, value));
        let old = gives_old.then(|| self.temporary(ty, span)).map(|local| self.local(local, span));
        let objects: Steps = new.into_iter().chain(old).collect();
        let call = self.libatomic_call(name, pointer, &objects, &[order], Type::VOID);
        let result = old.map_or(call, |old| self.then(call, old));
        self.sequence(&steps, result)
    }

    /// `name(size, pointer, &objects..., orders...)`
    fn libatomic_call(
        &mut self,
        name: &str,
        pointer: ExprId,
        objects: &[ExprId],
        orders: &[MemoryOrder],
        result: Type,
    ) -> ExprId {
        let (ty, span) = (self.target_type(pointer), self.span(pointer));
        let Some(size) = self.unit.types.fixed_size(ty) else {
            return invalid!(
                self,
                span,
                "atomic access to an object of variable size is not supported"
            );
        };
        let mut arguments = vec![self.int(size.into(), Type::SIZE, span), pointer];
        arguments.extend(objects.iter().map(|&object| self.address_of(object, span)));
        arguments.extend(orders.iter().map(|order| self.int(order.number(), Type::INT, span)));
        self.support_call(name, &arguments, result, span)
    }
}
