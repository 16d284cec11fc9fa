//! The flow of expressions, and their reads and writes.

use super::{BlockId, Builder, Event};
use crate::prelude::*;

impl Builder<'_> {
    /// Ends the block with a test.
    pub(super) fn branch(&mut self, condition: ExprId, on_true: BlockId, on_false: BlockId) {
        use ExprKind::*;
        let unit = self.unit;
        match unit[condition].kind {
            Int(value) => self.edge_to(if value != 0 { on_true } else { on_false }),
            Decay(_) => self.edge_to(on_true),
            Local(decl) if let Some(&value) = self.const_locals.get(&decl) => {
                self.branch(value, on_true, on_false)
            }
            Unary(UnaryOp::Not, operand) => self.branch(operand, on_false, on_true),
            Convert(operand)
                if matches!(
                    unit[operand].kind,
                    Compare(..) | And(..) | Or(..) | Unary(UnaryOp::Not, _)
                ) =>
            {
                self.branch(operand, on_true, on_false);
            }
            Builtin(crate::Builtin::Expect, arguments) => {
                self.branch(unit[arguments][0], on_true, on_false)
            }
            Compare(CompareOp::NotEqual, a, b) if unit.int_value(b) == Some(0) => {
                self.branch(a, on_true, on_false)
            }
            Compare(CompareOp::GreaterEqual, a, b)
                if unit.int_value(b) == Some(0)
                    && unit.types.int_kind(unit[a].ty).is_some_and(|it| !it.is_signed()) =>
            {
                self.value(a);
                self.edge_to(on_true);
            }
            Compare(CompareOp::Equal, a, b) if unit.int_value(b) == Some(0) => {
                self.branch(a, on_false, on_true)
            }
            Comma(first, last) => {
                self.effects(first);
                self.branch(last, on_true, on_false);
            }
            kind @ (And(first, second) | Or(first, second)) => {
                let [next] = self.new_blocks();
                match kind {
                    And(..) => self.branch(first, next, on_false),
                    _ => self.branch(first, on_true, next),
                }
                self.start(next);
                self.branch(second, on_true, on_false);
            }
            _ => {
                self.value(condition);
                self.choose(condition, [on_true, on_false]);
            }
        }
    }

    /// An expression whose value is dropped.
    pub(super) fn effects(&mut self, expr: ExprId) {
        self.place(self.unit.without_conversions(expr));
    }

    /// An expression that is not read, if it is an lvalue.
    pub(super) fn place(&mut self, expr: ExprId) {
        match self.unit[expr].kind {
            ExprKind::Local(_) | ExprKind::Index(..) => self.operands(expr),
            ExprKind::Member(whole, _) => self.place(whole),
            _ => self.value(expr),
        }
    }

    /// `value` is given if it is stored as it is.
    pub(super) fn store(&mut self, target: ExprId, value: Option<ExprId>) {
        match self.slot_of(target).zip(self.unit.named(target)) {
            Some((slot, decl)) => {
                let varies = value.is_none_or(|value| self.varies(decl, value));
                self.record(Event::Write { slot, varies });
            }
            None => self.value(target),
        }
        self.constrain(target);
    }

    /// The local from whose value a pointer lies at a fixed distance.
    fn base_of(&self, pointer: ExprId) -> Option<DeclId> {
        let unit = self.unit;
        let mut place = match unit[unit.without_conversions(pointer)].kind {
            ExprKind::Local(decl) => return Some(decl),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => place,
            _ => return None,
        };
        while let ExprKind::Member(whole, _) = unit[place].kind {
            place = whole;
        }
        if let ExprKind::Deref(inner) = unit[place].kind { self.base_of(inner) } else { None }
    }

    fn operands(&mut self, expr: ExprId) {
        let unit = self.unit;
        unit.for_each_operand(expr, |operand| self.value(operand));
    }

    pub(super) fn value(&mut self, expr: ExprId) {
        use ExprKind::*;
        let unit = self.unit;
        match unit[expr].kind {
            Local(_) if let Some(slot) = self.slot_of(expr) => {
                self.record(Event::Read { slot, variable: expr })
            }
            Convert(operand) if unit.types.is_void(unit[expr].ty) => self.effects(operand),
            AddressOf(place) | Decay(place) => self.place(place),
            // `(char *) &p->member - (char *) p` is the same whatever `p` holds.
            PointerDifference(a, b)
                if self.base_of(a).is_some_and(|it| Some(it) == self.base_of(b)) => {}
            Assign(target, value) | Modify { target, value, .. } => {
                self.value(value);
                let is_plain = matches!(unit[expr].kind, Assign(..));
                if !is_plain && self.slot_of(target).is_some() {
                    self.value(target);
                }
                self.store(target, is_plain.then_some(value));
            }
            Comma(first, last) => {
                self.effects(first);
                self.value(last);
            }
            And(..) | Or(..) => self.either(expr, (), (), |_, ()| {}),
            Conditional(condition, then, otherwise) => {
                self.either(condition, then, otherwise, Self::value)
            }
            Statements(block, result) if let StmtKind::Block(list) = unit[block].kind => {
                self.scope(list, result)
            }
            Builtin(
                crate::Builtin::Trap | crate::Builtin::Unreachable | crate::Builtin::LongJump,
                _,
            ) => self.jump(None),
            Builtin(
                crate::Builtin::IsConstant
                | crate::Builtin::ObjectSize
                | crate::Builtin::DynamicObjectSize,
                _,
            ) => {}
            Call(callee, _) => {
                self.operands(expr);
                if matches!(unit[callee].kind, Global(symbol, _) if symbol == self.function.symbol)
                {
                    self.record(Event::Recursion(expr));
                }
                match unit[callee].kind {
                    Global(symbol, _)
                        if self.symbols[symbol].attributes.no_return
                            || self.symbols[symbol].name.ends_with("longjmp") =>
                    {
                        self.jump(None)
                    }
                    _ if unit.types.is_void(unit[expr].ty) => self.record(Event::MayNotReturn),
                    _ => {}
                }
            }
            _ => self.operands(expr),
        }
    }
}
