//! Marks where the large locals of inner blocks begin and end, so that they can share the stack.

use gimlet_base::Level;
use gimlet_gimple::{BlockId, Builder, Intrinsic, Op, Position, Slot, Value, ValueId};
use gimlet_tree::LabelId;

use crate::gimplifier::Gimplifier;
use crate::lvalue::Lvalue;

#[derive(Default)]
pub struct Lifetimes {
    /// The addresses of the locals in the open blocks.
    open: Vec<ValueId>,
    /// Those of the closed blocks that a `break` or a `continue` may yet be found to leave.
    closed: Vec<ValueId>,
    named_labels: usize,
    /// The cases so far of the innermost open `switch`.
    pub cases: usize,
}

impl Gimplifier<'_> {
    pub fn note_declared(&mut self, home: Lvalue) {
        if let Lvalue::Memory(address) = home
            && let Value::Slot(slot, 0) = *self.function.value(address.base)
            && self.function.slots[slot].size >= Slot::WORTH_SHARING
            && self.options.level > Level::O0
            && self.options.reuses_stack()
        {
            self.lifetimes.open.push(address.base);
        }
    }

    pub fn note_label(&mut self, label: LabelId) {
        match self.unit[label].name {
            Some(_) => self.lifetimes.named_labels += 1,
            None => self.lifetimes.cases += 1,
        }
    }

    /// Lowers a block between the marks of its locals. One that a jump may enter gets none.
    pub fn with_lifetimes(&mut self, lower: impl FnOnce(&mut Self)) {
        let labels = |it: &Lifetimes| (it.named_labels, it.cases);
        let (first, labels_before) = (self.lifetimes.open.len(), labels(&self.lifetimes));
        let last = self.function.last(BlockId::ENTRY);
        lower(self);
        let locals = self.lifetimes.open.split_off(first);
        if labels(&self.lifetimes) != labels_before {
            return;
        }
        let start = last.map_or(Position::First(BlockId::ENTRY), Position::After);
        for &local in &locals {
            Builder::new(&mut self.function, start, self.location)
                .effect(Op::Intrinsic(Intrinsic::LifeStart), &[local]);
            self.emit().effect(Op::Intrinsic(Intrinsic::LifeEnd), &[local]);
        }
        self.lifetimes.closed.extend(locals);
    }

    /// A mark for [`Self::end_lifetimes`], from before the body of a loop or a `switch`.
    pub fn closed_lifetimes(&self) -> usize {
        self.lifetimes.closed.len()
    }

    /// Where jumps out of a body arrive, its locals are all over.
    pub fn end_lifetimes(&mut self, since: usize) {
        for index in since..self.lifetimes.closed.len() {
            let local = self.lifetimes.closed[index];
            self.emit().effect(Op::Intrinsic(Intrinsic::LifeEnd), &[local]);
        }
    }

    /// No `break` or `continue` leads further than the end of a loop.
    pub fn forget_lifetimes(&mut self, since: usize) {
        self.lifetimes.closed.truncate(since);
    }
}
