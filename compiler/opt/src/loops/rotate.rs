//! Turns `while` loops into `do`-`while` loops, by copying the test in front of the loop.
//!
//! Each iteration then takes one jump rather than two, and the body is sure to run once the loop is
//! entered, which lets its loads move out.
//!
//! ```text
//!   top:  if (i >= n) goto done;              if (0 >= n) goto done;
//!         ...                         =>      top:  ...
//!         goto top;                                 if (i < n) goto top;
//! ```

use gimlet_gimple::{BlockId, Function, Op};

use super::shape::{Shape, shapes};
use crate::Context;
use crate::analysis::cost::block_size;
use crate::copy::{Copier, is_copyable};

/// The most instructions to copy for one loop.
const BUDGET: usize = 20;

pub fn run(function: &mut Function, context: &mut Context) {
    let loops = context.loops(function);
    let budget = if context.unit.options.optimize_size { BUDGET / 5 } else { BUDGET };
    let mut copier = None;
    // Outer loops first: the copy of an inner test may jump to the outer header, and must not be
    // taken for a way into that loop.
    for shape in shapes(&loops).rev() {
        let tests = leading_tests(function, shape, budget);
        if tests.is_empty() {
            continue;
        }
        let (copier, entries) =
            (copier.get_or_insert_with(Copier::default), shape.entries(function));
        let copy = copier.copy_blocks(function, &tests)[0];
        entries.into_iter().for_each(|entry| copier.enter(function, entry, copy));
        context
            .report
            .remark(true, shape.location(function), || "loop test copied before the loop".into());
    }
    if let Some(copier) = copier {
        copier.repair(function, context);
        crate::cleanup::clean_cfg(function, context.unit);
    }
}

/// The blocks at the top of the loop that each may leave it, as those of `while (a && b)` do.
fn leading_tests(function: &Function, shape: Shape, mut budget: usize) -> Vec<BlockId> {
    let tests_at_bottom = |&latch: &BlockId| shape.is_exiting(function, latch);
    let mut tests = Vec::new();
    let mut block = shape.header;
    while !shape.latches.iter().all(tests_at_bottom)
        && shape.owns(block)
        && is_copyable(function, block)
        && function.last(block).is_some_and(|last| matches!(function[last].op, Op::Cond { .. }))
        && shape.is_exiting(function, block)
        && !function.code(block).any(|it| matches!(function[it].op, Op::Call(_) | Op::Asm(_)))
        && let Some(left) = budget.checked_sub(block_size(function, block))
        && let mut onward = function.outgoing(block).iter().map(|&edge| function[edge].to())
        && let Some(next) = onward.find(|&next| shape.contains(next) && next != shape.header)
    {
        tests.push(block);
        (block, budget) = (next, left);
        if function.only_incoming(next).is_none() {
            break;
        }
    }
    tests
}
