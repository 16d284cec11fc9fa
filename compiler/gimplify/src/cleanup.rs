//! What must happen when control leaves the scope of a guard: a local with a `cleanup` function or a
//! variable size.
//!
//! Jumps to one place share their cleanups, so `n` variables and `n` returns need `n` calls:
//!
//! ```text
//! if (!a) { result = 1; <L1>: release (&a); return result; }
//! if (!b) { result = 2; <L2>: release (&b); goto <L1>; }
//! ```

use gimlet_base::{DeclId, FxHashMap};
use gimlet_gimple::{Comparison, Intrinsic, Op, Ty, ValueId, Values};
use gimlet_tree::{ExprKind, Type};
use smallvec::SmallVec;

use crate::gimplifier::{Gimplifier, Rvalue};
use crate::lvalue::{Address, Lvalue};

#[derive(Default)]
pub struct Cleanups {
    /// For each local of variable size: the stack pointer, and the count of `alloca`s, from before it.
    saved_stacks: FxHashMap<DeclId, (Lvalue, usize)>,
    /// The code that leaves a guard, and then those outside it, for a label or else the caller. What
    /// it may free depends on the count of `alloca`s.
    exits: FxHashMap<(DeclId, Option<ValueId>, usize), ValueId>,
    /// What holds the function's results while cleanups run.
    results: Option<SmallVec<[ValueId; 2]>>,
    /// Under `-fexceptions`, each cleanup's link in the list of [`Intrinsic::CleanupChain`].
    links: FxHashMap<DeclId, Address>,
}

impl<'a> Gimplifier<'a> {
    /// Notes the stack pointer before `decl` is allocated.
    pub fn save_stack(&mut self, decl: DeclId) {
        let saved = self.scratch(Type::VOID_POINTER);
        let now = self.emit().value(Op::Intrinsic(Intrinsic::StackSave), &[], Ty::POINTER);
        self.write(saved, Type::VOID_POINTER, Rvalue::Scalar(now));
        self.jumps.cleanups.saved_stacks.insert(decl, (saved, self.jumps.allocas));
    }

    /// The guards in scope here but not under `kept`, innermost first.
    fn guards_above(&self, mut kept: Option<DeclId>) -> impl Iterator<Item = DeclId> + use<'a> {
        let unit = self.unit;
        let outer = move |guard| unit.local(guard)?.outer_guard;
        std::iter::successors(self.jumps.guard, move |&it| outer(it)).take_while(move |&guard| {
            // An inner guard is declared after an outer one.
            while kept > Some(guard) {
                kept = kept.and_then(outer);
            }
            kept != Some(guard)
        })
    }

    fn has_cleanup(&self, guard: DeclId) -> bool {
        self.unit.local(guard).is_some_and(|it| it.cleanup.is_some())
    }

    /// At the end of a block.
    pub fn run_guards(&mut self, kept: Option<DeclId>) {
        self.guards_above(kept).for_each(|guard| self.run_guard(guard, true));
    }

    /// On the way to a label, or else to the caller. Gives whether the jump itself is still to be made.
    pub fn leave_guards(&mut self, kept: Option<DeclId>, destination: Option<ValueId>) -> bool {
        for guard in self.guards_above(kept) {
            if self.has_cleanup(guard) {
                let exit = (guard, destination, destination.map_or(0, |_| self.jumps.allocas));
                if let Some(&label) = self.jumps.cleanups.exits.get(&exit) {
                    self.emit().effect(Op::Goto, &[label]);
                    return false;
                }
                let label = self.function.new_label();
                self.define(label);
                self.jumps.cleanups.exits.insert(exit, label);
            }
            self.run_guard(guard, destination.is_some());
        }
        true
    }

    /// Leaves all guards and returns these values.
    pub fn leave_function(&mut self, values: &[ValueId]) {
        let mut results = SmallVec::from_slice(values);
        if self.guards_above(None).any(|it| self.has_cleanup(it)) {
            let (function, shared) = (&mut self.function, &mut self.jumps.cleanups.results);
            let types = function.returns.clone();
            results = shared.get_or_insert_with(|| function.new_names(&types).collect()).clone();
            results.iter().zip(values).for_each(|(&result, &value)| self.copy(result, value));
            if !self.leave_guards(None, None) {
                return;
            }
            self.location.span = self.function.end;
        }
        if self.symbols[self.function.symbol].attributes.naked {
            self.never_returns(Some(Intrinsic::Trap), &[]);
            return;
        }
        let statement = self.emit().effect(Op::Return, &results);
        self.jumps.returns.push(statement);
    }

    fn run_guard(&mut self, guard: DeclId, frees_stack: bool) {
        if let Some(cleanup) = self.unit.local(guard).and_then(|local| local.cleanup) {
            self.unlink_cleanup(guard);
            self.effect(cleanup);
        }
        if let Some(&(saved, allocas)) = self.jumps.cleanups.saved_stacks.get(&guard)
            && frees_stack
            && allocas == self.jumps.allocas
        {
            let saved = self.read(saved, Type::VOID_POINTER).scalar();
            let restore = Op::Intrinsic(Intrinsic::StackRestore);
            self.emit().statement(restore, &[saved], Values::NONE);
            self.note_stack_pointer();
        }
    }

    fn chain_head(&mut self) -> Address {
        let head = self.emit().value(Op::Intrinsic(Intrinsic::CleanupChain), &[], Ty::POINTER);
        let mut head = Address::of(head);
        head.volatile = true;
        head
    }

    /// From here on, unwinding calls the guard's cleanup.
    pub fn link_cleanup(&mut self, guard: DeclId) {
        let cleanup = self.unit.local(guard).and_then(|it| it.cleanup);
        let Some(ExprKind::Call(callee, arguments)) = cleanup.map(|it| self.unit[it].kind) else {
            return;
        };
        let ExprKind::Global(function, _) = self.unit[callee].kind else { return };
        let (head, link) = (self.chain_head(), self.new_slot(24, 8));
        let next = self.load(head, Ty::POINTER);
        let words = [next, self.function_pointer(function), self.scalar(self.unit[arguments][0])];
        (0..).step_by(8).zip(words).for_each(|(offset, word)| self.store(link.plus(offset), word));
        self.store(head, link.base);
        self.jumps.cleanups.links.insert(guard, link);
    }

    /// A jump may have entered the scope past the declaration, so that nothing was linked.
    fn unlink_cleanup(&mut self, guard: DeclId) {
        let Some(&link) = self.jumps.cleanups.links.get(&guard) else { return };
        let (head, [linked, done]) = (self.chain_head(), self.new_labels());
        let first = self.load(head, Ty::POINTER);
        self.jump_if(Comparison::Eq, [first, link.base], [linked, done], Some(true));
        self.define(linked);
        let next = self.load(link, Ty::POINTER);
        self.store(head, next);
        self.define(done);
    }
}
