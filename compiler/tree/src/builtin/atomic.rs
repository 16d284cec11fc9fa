//! The `__atomic` and `__sync` functions.
//!
//! As in gcc, a memory order that is not constant, or does not suit the operation, counts as
//! sequentially consistent.

use gimlet_base::{ExchangeOrders, MemoryOrder};

use super::invocation::{Handler, Invocation};
use crate::check::build::Steps;
use crate::check::implicit::Purpose;
use crate::prelude::*;

/// A name without the size that may end it, and that size.
fn split_size(name: &str) -> (&str, Option<IntKind>) {
    let sized = name
        .rsplit_once('_')
        .and_then(|(stem, size)| Some((stem, IntKind::of_size(size.parse().ok()?, false)?)));
    sized.map_or((name, None), |(stem, kind)| (stem, Some(kind)))
}

/// The operator that a read-modify-write function applies, whether it then inverts the result,
/// and whether it gives the old value.
fn operation(name: &str) -> Option<(BinaryOp, bool, bool)> {
    let (before, after) = match name.strip_prefix("__sync_") {
        Some(rest) => (rest.strip_prefix("fetch_and_"), rest.strip_suffix("_and_fetch")),
        None => name
            .strip_prefix("__atomic_")
            .map(|rest| (rest.strip_prefix("fetch_"), rest.strip_suffix("_fetch")))?,
    };
    let word = before.or(after)?;
    let op = match word {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Subtract,
        "and" | "nand" => BinaryOp::BitAnd,
        "or" => BinaryOp::BitOr,
        "xor" => BinaryOp::BitXor,
        _ => return None,
    };
    Some((op, word == "nand", before.is_some()))
}

pub(super) fn handler<'a, 'source>(name: &str) -> Option<Handler<'a, 'source>> {
    use Handler::*;
    const ANY: usize = usize::MAX;
    let (stem, size) = split_size(name);
    Some(match (stem, size.is_some()) {
        ("__atomic_load_n", false) | ("__atomic_load", true) => Generic(2..=2, Checker::load_value),
        ("__atomic_store_n", false) | ("__atomic_store", true) => {
            Generic(3..=3, Checker::store_value)
        }
        ("__atomic_exchange_n", false) | ("__atomic_exchange", true) => {
            Generic(3..=3, Checker::exchange_value)
        }
        ("__atomic_compare_exchange_n", false) | ("__atomic_compare_exchange", true) => {
            Generic(6..=6, |checker, call| checker.compare_exchange(true, call))
        }
        ("__atomic_load", _) => Generic(3..=3, Checker::load_object),
        ("__atomic_store", _) => Generic(3..=3, Checker::store_object),
        ("__atomic_exchange", _) => Generic(4..=4, Checker::exchange_object),
        ("__atomic_compare_exchange", _) => {
            Generic(6..=6, |checker, call| checker.compare_exchange(false, call))
        }
        ("__atomic_test_and_set", false) => Generic(2..=2, Checker::test_and_set),
        ("__atomic_clear", false) => Generic(2..=2, Checker::clear_flag),
        ("__atomic_thread_fence", false) => {
            Typed(sig!((Int) -> Void), |checker, call| checker.fence(call, Builtin::Fence))
        }
        ("__atomic_signal_fence", false) => {
            Typed(sig!((Int) -> Void), |checker, call| checker.fence(call, Builtin::CompilerFence))
        }
        ("__atomic_always_lock_free" | "__atomic_is_lock_free", false) => {
            Generic(2..=2, Checker::is_lock_free)
        }
        ("__sync_synchronize", false) => {
            Lowered(sig!((...) -> Void), Builtin::Fence(MemoryOrder::SeqCst))
        }
        ("__sync_lock_test_and_set", _) => Generic(2..=ANY, Checker::exchange_value),
        ("__sync_lock_release", _) => Generic(1..=ANY, Checker::release_lock),
        ("__sync_bool_compare_and_swap", _) => {
            Generic(3..=ANY, |checker, call| checker.compare_and_swap(false, call))
        }
        ("__sync_val_compare_and_swap", _) => {
            Generic(3..=ANY, |checker, call| checker.compare_and_swap(true, call))
        }
        _ if stem.starts_with("__sync_") => {
            operation(stem).map(|_| Generic(2..=ANY, Checker::read_modify_write))?
        }
        _ => operation(stem).map(|_| Generic(3..=3, Checker::read_modify_write))?,
    })
}

impl Checker<'_, '_> {
    /// Checks the pointer that comes first, and gives it to `build` with the type of its target.
    /// If it `takes_values`, that must be an integer or a pointer. Arguments from `used` on, such
    /// as memory orders, count only for their side effects.
    fn on_object(
        &mut self,
        call: &Invocation,
        (takes_values, used): (bool, usize),
        build: impl FnOnce(&mut Self, ExprId, Type) -> ExprId,
    ) -> ExprId {
        self.warn_of_order(call);
        let mut pointer = call.arguments[0];
        if call.arguments.iter().any(|&it| self.points_into_segment(it)) {
            return invalid!(
                self,
                call.span,
                "atomic operations in a named address space are not supported"
            );
        }
        if let (Class::Pointer, (_, Some(kind))) =
            (self.class(pointer), split_size(self.name(call.name)))
        {
            let ty = self.unit.types.pointer_to(Type::int(kind));
            pointer = self.convert(pointer, ty);
        }
        let (ty, types) = (self.target_type(pointer), &self.unit.types);
        if takes_values
            && (types.machine_int(ty).is_none()
                || types.bit_int(ty).is_some()
                || !types.is_complete(ty))
        {
            return self.bad_argument(call, 0, "a pointer to an integer or to a pointer");
        } else if matches!(types.class(ty), Class::Function | Class::Void | Class::Error)
            || types.fixed_size(ty).is_none_or(|size| size == 0)
        {
            return self.bad_argument(call, 0, "a pointer to a complete type of fixed size");
        }
        let result = build(self, pointer, ty);
        self.after_effects(&call.arguments[used..], result)
    }

    /// An argument as a value for the object. Integers and pointers mix freely here.
    fn value_argument(&mut self, call: &Invocation, index: usize, ty: Type) -> ExprId {
        let value = call.arguments[index];
        match self.unit.types.machine_int(self.ty(value)) {
            Some(_) => self.convert(value, ty),
            None => self.convert_for(
                Purpose::Argument(index + 1, Some(call.name)),
                value,
                ty,
                self.span(value),
            ),
        }
    }

    /// What a pointer argument points to, as a `ty`. It can be evaluated again after `steps`.
    fn object_argument(
        &mut self,
        call: &Invocation,
        index: usize,
        ty: Type,
        steps: &mut Steps,
    ) -> ExprId {
        let (argument, types) = (call.arguments[index], &self.unit.types);
        let target = types.pointee(self.ty(argument));
        if !target
            .is_some_and(|target| types.size(target) == types.size(ty) || types.is_void(target))
        {
            return self.bad_argument(
                call,
                index,
                "a pointer to an object of the same size as the first's",
            );
        }
        let pointer = self.unit.types.pointer_to(ty);
        let pointer = self.convert(argument, pointer);
        let pointer = self.keep(steps, pointer);
        self.dereference(pointer, call.span)
    }

    /// Only the last order of an operation has limits, and only if that cannot both read and write.
    fn warn_of_order(&mut self, call: &Invocation) {
        let name = self.name(call.name);
        let suits = match name.strip_prefix("__atomic_") {
            Some(it) if it.starts_with("load") || it.starts_with("compare") => {
                MemoryOrder::suits_load
            }
            Some(it) if it.starts_with("store") || it == "clear" => MemoryOrder::suits_store,
            _ => return,
        };
        let last = call.arguments[call.arguments.len() - 1];
        if self
            .fold_integer(last)
            .is_some_and(|it| !MemoryOrder::from_number(it & 0xffff).is_some_and(suits))
            && self.unevaluated == 0
        {
            warning!(self, InvalidMemoryModel, call.span, "invalid memory model for '{name}'");
        }
    }

    /// The order that the argument at `index` names.
    fn order(
        &self,
        call: &Invocation,
        index: usize,
        suits: fn(MemoryOrder) -> bool,
    ) -> MemoryOrder {
        // The higher bits are hints, such as `__ATOMIC_HLE_ACQUIRE`.
        let number = self.fold_integer(call.arguments[index]).map(|it| it & 0xffff);
        number.and_then(MemoryOrder::from_number).filter(|&it| suits(it)).unwrap_or_default()
    }

    /// The order of what both reads and writes, which is its last argument. A `__sync` function has
    /// none, and is `implied`.
    fn update_order(&self, call: &Invocation, implied: MemoryOrder) -> MemoryOrder {
        match self.name(call.name).starts_with("__sync_") {
            true => implied,
            false => self.order(call, call.arguments.len() - 1, |_| true),
        }
    }

    fn load_value(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (true, 1), |checker, pointer, _| {
            checker.atomic_load(pointer, checker.order(call, 1, MemoryOrder::suits_load))
        })
    }

    fn store_value(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (true, 2), |checker, pointer, ty| {
            let value = checker.value_argument(call, 1, ty);
            checker.atomic_store(pointer, value, checker.order(call, 2, MemoryOrder::suits_store))
        })
    }

    fn exchange_value(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (true, 2), |checker, pointer, ty| {
            let value = checker.value_argument(call, 1, ty);
            checker.atomic_exchange(
                pointer,
                value,
                checker.update_order(call, MemoryOrder::Acquire),
            )
        })
    }

    fn release_lock(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (true, 1), |checker, pointer, ty| {
            let zero = checker.zero(ty, call.span);
            checker.atomic_store(pointer, zero, MemoryOrder::Release)
        })
    }

    /// After `steps`, stores `value` through the argument at `index`.
    fn deliver(
        &mut self,
        call: &Invocation,
        index: usize,
        value: ExprId,
        mut steps: Steps,
    ) -> ExprId {
        let target = self.object_argument(call, index, self.ty(value), &mut steps);
        let assignment = self.node(ExprKind::Assign(target, value), self.ty(value), call.span);
        let assignment = self.convert(assignment, Type::VOID);
        self.sequence(&steps, assignment)
    }

    fn load_object(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (false, 2), |checker, pointer, _| {
            let value =
                checker.atomic_load(pointer, checker.order(call, 2, MemoryOrder::suits_load));
            checker.deliver(call, 1, value, Steps::new())
        })
    }

    fn store_object(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (false, 2), |checker, pointer, ty| {
            let mut steps = Steps::new();
            let value = checker.object_argument(call, 1, ty, &mut steps);
            let store = checker.atomic_store(
                pointer,
                value,
                checker.order(call, 2, MemoryOrder::suits_store),
            );
            checker.sequence(&steps, store)
        })
    }

    fn exchange_object(&mut self, call: &Invocation) -> ExprId {
        self.on_object(call, (false, 3), |checker, pointer, ty| {
            let mut steps = Steps::new();
            let value = checker.object_argument(call, 1, ty, &mut steps);
            let old = checker.atomic_exchange(pointer, value, checker.order(call, 3, |_| true));
            checker.deliver(call, 2, old, steps)
        })
    }

    fn compare_exchange(&mut self, takes_value: bool, call: &Invocation) -> ExprId {
        self.on_object(call, (takes_value, 3), |checker, pointer, ty| {
            let mut steps = Steps::new();
            let pointer = checker.keep(&mut steps, pointer);
            let expected = checker.object_argument(call, 1, ty, &mut steps);
            let desired = match takes_value {
                true => checker.value_argument(call, 2, ty),
                false => checker.object_argument(call, 2, ty, &mut steps),
            };
            let desired = checker.keep(&mut steps, desired);
            let orders = ExchangeOrders {
                success: checker.order(call, 4, |_| true),
                failure: checker.order(call, 5, MemoryOrder::suits_load),
            };
            let outcome = checker.atomic_compare_exchange(pointer, expected, desired, orders);
            checker.sequence(&steps, outcome)
        })
    }

    fn compare_and_swap(&mut self, gives_old: bool, call: &Invocation) -> ExprId {
        self.on_object(call, (true, 3), |checker, pointer, ty| {
            let mut steps = Steps::new();
            let [expected, desired] = [1, 2].map(|index| checker.value_argument(call, index, ty));
            let expected = checker.keep(&mut steps, expected);
            let outcome = checker.atomic_compare_exchange(
                pointer,
                expected,
                desired,
                ExchangeOrders::SEQ_CST,
            );
            let result = if gives_old { checker.then(outcome, expected) } else { outcome };
            checker.sequence(&steps, result)
        })
    }

    fn read_modify_write(&mut self, call: &Invocation) -> ExprId {
        let Some((op, inverts, wants_old)) = operation(split_size(self.name(call.name)).0) else {
            return self.error_expr(call.span);
        };
        let order = self.update_order(call, MemoryOrder::SeqCst);
        self.on_object(call, (true, 2), |checker, pointer, ty| {
            let operand = checker.value_argument(call, 1, ty);
            if checker.unit.types.is_bool(ty) {
                return checker.bad_argument(call, 0, "a pointer to an integer other than '_Bool'");
            } else if matches!(op, BinaryOp::Add | BinaryOp::Subtract) {
                return checker.atomic_add(pointer, op, operand, wants_old, order);
            }
            checker.atomic_update(pointer, operand, wants_old, order, |checker, old, operand| {
                let (new, ones) =
                    (checker.wrapping(op, old, operand), checker.int(-1, ty, call.span));
                if inverts { checker.wrapping(BinaryOp::BitXor, new, ones) } else { new }
            })
        })
    }

    /// Gives `build` the first argument as a pointer to a byte, and `value` as such a byte.
    fn on_flag(
        &mut self,
        call: &Invocation,
        value: i128,
        build: impl FnOnce(&mut Self, ExprId, ExprId) -> ExprId,
    ) -> ExprId {
        if self.class(call.arguments[0]) != Class::Pointer {
            return self.bad_argument(call, 0, "a pointer");
        }
        let byte = Type::int(IntKind::UnsignedChar);
        let ty = self.unit.types.pointer_to(byte);
        let (pointer, value) =
            (self.convert(call.arguments[0], ty), self.int(value, byte, call.span));
        let result = build(self, pointer, value);
        self.after_effects(&call.arguments[1..], result)
    }

    fn test_and_set(&mut self, call: &Invocation) -> ExprId {
        self.on_flag(call, 1, |checker, pointer, one| {
            let old = checker.atomic_exchange(pointer, one, checker.order(call, 1, |_| true));
            checker.convert(old, Type::BOOL)
        })
    }

    fn clear_flag(&mut self, call: &Invocation) -> ExprId {
        self.on_flag(call, 0, |checker, pointer, zero| {
            checker.atomic_store(pointer, zero, checker.order(call, 1, MemoryOrder::suits_store))
        })
    }

    fn fence(&mut self, call: &Invocation, kind: fn(MemoryOrder) -> Builtin) -> ExprId {
        let fence = self.builtin(kind(self.order(call, 0, |_| true)), &[], Type::VOID, call.span);
        self.after_effects(call.arguments, fence)
    }

    /// Only the size counts. Where that is not one instruction's, libatomic may still know better.
    fn is_lock_free(&mut self, call: &Invocation) -> ExprId {
        let size = self.fold_integer(call.arguments[0]);
        let is_native = matches!(size, Some(1 | 2 | 4 | 8));
        if !is_native && self.name(call.name) == "__atomic_is_lock_free" {
            let arguments = [(0, Type::SIZE), (1, Type::VOID_POINTER)]
                .map(|(index, ty)| self.value_argument(call, index, ty));
            return self.support_call("__atomic_is_lock_free", &arguments, Type::BOOL, call.span);
        } else if size.is_none() {
            return self.bad_argument(call, 0, "a constant");
        }
        self.int(is_native.into(), Type::BOOL, call.span)
    }
}
