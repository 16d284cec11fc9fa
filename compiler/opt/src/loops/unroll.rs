//! Replaces a loop that runs a few times, known in advance, by that many copies of its body.
//!
//! The counter becomes a constant in each, so small arrays that it indexes can move to registers.
//!
//! ```text
//!   for (i = 0; i < 3; i++) sum += a[i];     =>     sum += a[0]; sum += a[1]; sum += a[2];
//! ```

use gimlet_gimple::{BinaryOp, Function, Op};

use super::counter::Counter;
use super::shape::{Shape, add_preheaders, shapes};
use crate::Context;
use crate::analysis::facts::Test;
use crate::copy::{Copier, is_copyable};

const MOST_ITERATIONS: usize = 16;
/// The most instructions that the copies may have together.
const BUDGET: usize = 64;
/// The increment, the compare and the branch, which no copy needs.
const OVERHEAD: usize = 3;

pub fn run(function: &mut Function, context: &mut Context) {
    add_preheaders(function, context);
    let loops = context.loops(function);
    let budget = if context.unit.options.optimize_size { 0 } else { BUDGET };
    let chosen = shapes(&loops).filter(|shape| shape.is_innermost).filter_map(|shape| {
        let count = iterations(function, shape)?;
        let size = shape.size(function);
        let is_simple = shape.blocks.iter().all(|&block| is_copyable(function, block))
            && (count == 1
                || !shape
                    .statements(function)
                    .any(|it| matches!(function[it].op, Op::Call(_) | Op::Asm(_))));
        (is_simple && size.saturating_sub(OVERHEAD) * count <= budget.max(size))
            .then_some((shape, count))
    });
    let chosen: Vec<_> = chosen.collect();
    if chosen.is_empty() {
        return;
    }
    let mut copier = Copier::default();
    for (shape, count) in chosen {
        context.report.remark(true, shape.location(function), || {
            format!("loop of {count} iterations unrolled")
        });
        unroll(function, &mut copier, shape, count);
    }
    copier.repair(function, context);
}

/// How often the loop's one latch is reached, if no other exit is taken first.
fn iterations(function: &Function, shape: Shape) -> Option<usize> {
    let [latch] = shape.latches[..] else { return None };
    let back =
        function.outgoing(latch).iter().find(|&&edge| function[edge].to() == shape.header)?;
    let test = Test::along(function, *back)?;
    let bound = function.as_int(test.b)?;
    let is_tested = |counter: &Counter| test.a == counter.current || test.a == counter.next;
    let counter = shape.counters(function).into_iter().find(is_tested)?;
    let (ty, step) = (function.ty(counter.current), function.as_int(counter.step)?);
    let values = std::iter::successors(function.as_int(counter.start), |&it| {
        BinaryOp::Add.evaluate(ty, it, step)
    });
    let mut tested = values.skip(usize::from(test.a == counter.next)).take(MOST_ITERATIONS);
    tested.position(|value| !test.comparison.evaluate(value, bound)).map(|last| last + 1)
}

/// Peels off all iterations but the last, which the loop's own blocks then make.
fn unroll(function: &mut Function, copier: &mut Copier, shape: Shape, count: usize) {
    let latch = shape.latches[0];
    let latch_position =
        shape.blocks.iter().position(|&block| block == latch).expect("it is in the loop");
    let back = usize::from(function[function.outgoing(latch)[0]].to() != shape.header);
    let mut entry = shape.entry(function);
    for _ in 1..count {
        let copies = copier.copy_blocks(function, &shape.blocks);
        copier.enter(function, entry, copies[0]);
        entry = function.outgoing(copies[latch_position])[back];
        function.resolve_branch(entry);
    }
    function.resolve_branch(function.outgoing(latch)[1 - back]);
}
