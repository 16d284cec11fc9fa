//! Removes the marks on the scope of a variable that is only ever used in that scope, so that it can
//! live in a register again.
//!
//! ```text
//!   .UNPOISON (&x);
//!   MEM <int> [&x] = n;         =>    MEM <int> [&x] = n;
//!   r = MEM <int> [&x];               r = MEM <int> [&x];
//!   .POISON (&x);
//! ```

use gimlet_base::graph::{Graph, reverse_postorder};
use gimlet_base::{BitSet, FxHashMap};
use gimlet_gimple::{BlockId, Function, Intrinsic, Op, SlotId, StatementId};

use crate::access::{addressed_slots, is_scope_mark, named_slots};
use crate::code::{all_code, returns};

/// A bit for each of the first slots that have marks. Any other may be poisoned anywhere.
type Slots = u128;

pub fn run(function: &mut Function) {
    if function.traits.has_checks {
        Survey::of(function).remove_unwatched(function);
    }
}

/// Once nothing will be inlined, it also removes the marks that change nothing or that a return
/// undoes. Gives the statements that may name a slot outside its scope.
pub(super) fn settle(function: &mut Function) -> BitSet<StatementId> {
    if !function.traits.has_checks {
        return BitSet::default();
    }
    let survey = Survey::of(function);
    survey.remove_unwatched(function);
    let last = returns(function).into_iter().flat_map(|exit| {
        let earlier = std::iter::successors(function.previous(exit), |&it| function.previous(it));
        let code = earlier.filter(|&it| !function[it].op.is_debug());
        code.take_while(|&it| is_scope_mark(function[it].op))
    });
    for mark in last.chain(survey.idle).collect::<Vec<_>>() {
        if !function.is_removed(mark) {
            function.remove(mark);
        }
    }
    survey.out_of_scope
}

#[derive(Default)]
struct Survey {
    marks: Vec<(StatementId, SlotId)>,
    bits: FxHashMap<SlotId, Slots>,
    out_of_scope: BitSet<StatementId>,
    /// The slots that those statements name.
    misused: BitSet<SlotId>,
    /// Each `Unpoison` of a slot that cannot be poisoned there.
    idle: Vec<StatementId>,
}

impl Survey {
    fn of(function: &Function) -> Survey {
        let mut survey = Survey::default();
        for mark in all_code(function).filter(|&it| is_scope_mark(function[it].op)) {
            for (_, slot) in named_slots(function, mark) {
                let next = Slots::checked_shl(1, survey.bits.len() as u32).unwrap_or(0);
                survey.bits.entry(slot).or_insert(next);
                survey.marks.push((mark, slot));
            }
        }
        if !survey.marks.is_empty() {
            let at_start = survey.poisoned_at_starts(function);
            function.blocks().for_each(|it| survey.visit(function, it, at_start[it.index()]));
        }
        survey
    }

    fn step(&self, function: &Function, statement: StatementId, poisoned: Slots) -> Slots {
        let named =
            || named_slots(function, statement).map(|(_, slot)| self.bits[&slot]).sum::<Slots>();
        match function[statement].op {
            Op::Intrinsic(Intrinsic::Poison) => poisoned | named(),
            Op::Intrinsic(Intrinsic::Unpoison) => poisoned & !named(),
            _ => poisoned,
        }
    }

    /// For each block, the slots that may be poisoned as it begins.
    fn poisoned_at_starts(&self, function: &Function) -> Vec<Slots> {
        let (order, mut at_start) = (reverse_postorder(function), vec![0; function.block_bound()]);
        let mut pending: BitSet<BlockId> = order.iter().copied().collect();
        while !pending.is_empty() {
            for &block in &order {
                if !pending.remove(block) {
                    continue;
                }
                let step = |poisoned, statement| self.step(function, statement, poisoned);
                let at_end = function.code(block).fold(at_start[block.index()], step);
                for next in function.successors(block) {
                    if at_end & !at_start[next.index()] != 0 {
                        at_start[next.index()] |= at_end;
                        pending.insert(next);
                    }
                }
            }
        }
        at_start
    }

    fn visit(&mut self, function: &Function, block: BlockId, mut poisoned: Slots) {
        for statement in function.code(block) {
            for (_, slot) in named_slots(function, statement) {
                let Some(&bit) = self.bits.get(&slot) else { continue };
                match (function[statement].op, bit == 0 || poisoned & bit != 0) {
                    (Op::Intrinsic(Intrinsic::Unpoison), false) => self.idle.push(statement),
                    (op, true) if !is_scope_mark(op) => {
                        self.out_of_scope.insert(statement);
                        self.misused.insert(slot);
                    }
                    _ => {}
                }
            }
            poisoned = self.step(function, statement, poisoned);
        }
    }

    fn remove_unwatched(&self, function: &mut Function) {
        if self.marks.is_empty() {
            return;
        }
        let addressed = addressed_slots(function);
        for &(mark, slot) in &self.marks {
            if !addressed.contains(slot) && !self.misused.contains(slot) {
                function.remove(mark);
            }
        }
    }
}
