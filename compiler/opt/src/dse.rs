//! Dead store elimination: removes writes that nothing can read.
//!
//! A write is dead if its slot is never read, or if on every path it is overwritten, or its frame
//! ends, before anything may read it.
//!
//! ```text
//!   MEM <int> [p_1] = 0;
//!   MEM <long> [p_1 + 8B] = n_2;    =>    MEM <long> [p_1 + 8B] = n_2;
//!   MEM <int> [p_1] = 1;                  MEM <int> [p_1] = 1;
//! ```

use std::cmp::Reverse;

use gimlet_base::BitSet;
use gimlet_gimple::{BlockId, Dominators, Function, Op, SlotId, StatementId, Ty, Value};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::alias::{Object, Oracle, Reference};

/// How many statements the search from one write may pass.
const SEARCH_BUDGET: usize = 96;

pub fn run(function: &mut Function, context: &mut Context) {
    let (dominators, oracle) = (context.dominators(function), Oracle::new(function, context.unit));
    let (mut writes, mut read_slots) = (Vec::new(), BitSet::<SlotId>::default());
    for statement in function.blocks().flat_map(|block| function.code(block)) {
        if !function.slots.is_empty()
            && let Some(Reference { object: Object::Slot(slot), .. }) =
                oracle.read_by(function, statement)
        {
            read_slots.insert(slot);
        }
        writes.extend(oracle.written_by(function, statement).map(|it| (statement, it)));
    }
    // A parameter that came in memory stays true there, where a debugger looks for it.
    let parameters = function.parameters.iter().filter_map(|it| match *function.value(it.value) {
        Value::Slot(slot, _) => Some(slot),
        _ => None,
    });
    let parameters: BitSet<SlotId> = parameters.collect();
    let coverable = coverable(&writes);
    for (write, target) in writes.into_iter().rev().filter(|it| !it.1.access.volatile) {
        let slot = if let Object::Slot(slot) = target.object { Some(slot) } else { None };
        if slot.map_or(!coverable.contains(write), |slot| parameters.contains(slot)) {
            continue;
        }
        let is_never_read =
            slot.is_some_and(|slot| !read_slots.contains(slot) && oracle.is_private(target.object));
        if function.marked_slot(write).is_some() {
            // The slot's stores go in this same run.
            if is_never_read {
                function.remove(write);
            }
        } else if is_never_read || is_overwritten(function, &oracle, &dominators, write, &target) {
            context.remark_on(function, write, "removed: nothing reads what it stores");
            context.unit.discard(function, write);
            if let Some(slot) = slot {
                // A debugger would find a stale value there.
                function.slots[slot].variable = None;
            }
        }
    }
}

/// The writes whose bytes some other write covers too, wherever that is.
fn coverable(writes: &[(StatementId, Reference)]) -> BitSet<StatementId> {
    let mut sorted: Vec<_> = writes.iter().filter(|it| it.1.size != Reference::UNBOUNDED).collect();
    sorted.sort_unstable_by_key(|(_, it)| (it.base, it.offset, Reverse(it.size)));
    let mut coverable = BitSet::default();
    let mut sorted = sorted.into_iter().peekable();
    while let Some((widest, outer)) = sorted.next() {
        while let Some((write, inner)) = sorted.next_if(|it| outer.covers(&it.1).is_some()) {
            coverable.insert(*write);
            if inner.size == outer.size {
                coverable.insert(*widest);
            }
        }
    }
    coverable
}

fn is_overwritten(
    function: &Function,
    oracle: &Oracle,
    dominators: &Dominators,
    write: StatementId,
    target: &Reference,
) -> bool {
    let mut budget = SEARCH_BUDGET;
    let mut starts: SmallVec<[(BlockId, Option<StatementId>); 8]> = SmallVec::new();
    starts.push((function.block_of(write), function.next(write)));
    let mut next = 0;
    'paths: while let Some(&(block, first)) = starts.get(next) {
        next += 1;
        let statements = std::iter::successors(first, |&it| function.next(it));
        for statement in statements.filter(|&it| !function[it].op.is_debug()) {
            budget = budget.saturating_sub(1);
            match function[statement].op {
                _ if budget == 0 => return false,
                op if op.is_pure() => {}
                Op::Return | Op::Unreachable if !matches!(target.object, Object::Slot(_)) => {
                    return false;
                }
                _ if oracle.may_read(function, statement, target) => return false,
                _ if overwrites(function, oracle, statement, target) => continue 'paths,
                _ => {}
            }
        }
        for &edge in function.outgoing(block) {
            let to = function[edge].to();
            // In the next iteration of a loop, the same name may be another address.
            if dominators.rank(to) <= dominators.rank(block) || starts.len() > SEARCH_BUDGET / 4 {
                return false;
            }
            if starts.iter().all(|start| start.0 != to) {
                starts.push((to, function.first(to)));
            }
        }
    }
    true
}

fn overwrites(
    function: &Function,
    oracle: &Oracle,
    write: StatementId,
    target: &Reference,
) -> bool {
    // An `F80` leaves the last six of its bytes as they were.
    let is_partial = |&value| function.ty(value) == Ty::F80;
    oracle.written_by(function, write).is_some_and(|it| it.covers(target).is_some())
        && !function.operands(write).iter().any(is_partial)
}
