//! Takes out of a loop the stores that only fill or copy memory, and does them as a block.
//!
//! ```text
//!   for (i = 0; i < n; i++) a[i] = 0;        =>    memset (a, 0, 4 * n);
//!   for (i = 0; i < n; i++) a[i] = b[i];     =>    memcpy (a, b, 4 * n);    if they cannot overlap
//! ```

use gimlet_gimple::{Builder, Function, Op, Position, StatementId, Ty, ValueId};

use super::analysis::{Dependence, Evolutions, Linear, Materializer, MemoryAccess};
use super::shape::{Shape, for_each_innermost};
use crate::Context;
use crate::analysis::alias::Oracle;

/// What the block operations are made of, and so must not be made of them.
const IMPLEMENTATIONS: [&str; 5] = ["memset", "memcpy", "memmove", "bzero", "bcopy"];

enum Idiom<'a> {
    Fill(ValueId),
    Copy { load: &'a MemoryAccess, may_overlap: bool },
}

pub fn run(function: &mut Function, context: &mut Context) {
    let unit = context.unit;
    let name = unit.symbols[function.symbol].name.trim_start_matches('_');
    if unit.options.no_builtin || IMPLEMENTATIONS.contains(&name) {
        return;
    }
    let mut oracle = None;
    for_each_innermost(function, context, |function, context, shape| {
        // A loop with branches goes on running, so it would gain little.
        shape.blocks.len() == 1
            && shape.statements(function).any(|it| may_fill_or_copy(function, shape, it))
            && {
                let oracle = oracle.get_or_insert_with(|| Oracle::new(function, unit));
                replace(function, context, shape, oracle).is_some()
            }
    });
}

fn may_fill_or_copy(function: &Function, shape: Shape, statement: StatementId) -> bool {
    let (Op::Store(_), &[_, value]) = (function[statement].op, function.operands(statement)) else {
        return false;
    };
    shape.is_invariant(function, value)
        || function.use_count(value) == 1
            && matches!(function.computation(value), Some((Op::Load(_), _)))
}

fn replace(
    function: &mut Function,
    context: &mut Context,
    shape: Shape,
    oracle: &Oracle,
) -> Option<()> {
    let mut evolutions = Evolutions::new(function, shape);
    let count = evolutions.certain_count(function, context.unit)?;
    let accesses = evolutions.accesses(function, oracle)?;
    let is_certain = |it: &MemoryAccess| it.address.iter().all(|it| it.is_certain(Some(&count)));
    accesses.iter().all(is_certain).then_some(())?;
    let preheader = Position::Last(function[evolutions.entry].from());
    for store in accesses.iter().filter(|it| it.is_store) {
        let Some(idiom) = recognize(function, shape, oracle, &count, &accesses, store) else {
            continue;
        };
        let location = function[store.statement].location;
        let (builder, mut sums) =
            (&mut Builder::new(function, preheader, location), Materializer::default());
        let mut start = |builder: &mut Builder, access: &MemoryAccess| {
            Some(sums.value(
                builder,
                access.address.as_ref()?,
                &access.extent(&count)?.start,
                Ty::I64,
            ))
        };
        let to = start(builder, store)?;
        let (op, source, name) = match idiom {
            Idiom::Fill(byte) => (Op::MemSet { volatile: false }, byte, "memset"),
            Idiom::Copy { load, may_overlap } => {
                let name = if may_overlap { "memmove" } else { "memcpy" };
                (Op::MemCopy { may_overlap, volatile: false }, start(builder, load)?, name)
            }
        };
        let bytes = sums.sum(builder, &count.times(store.size()));
        builder.effect(op, &[to, source, bytes]);
        context.report.remark(true, location, || format!("stores of the loop replaced by {name}"));
        context.unit.discard(function, store.statement);
    }
    Some(())
}

fn recognize<'a>(
    function: &mut Function,
    shape: Shape,
    oracle: &Oracle,
    count: &Linear,
    accesses: &'a [MemoryAccess],
    store: &MemoryAccess,
) -> Option<Idiom<'a>> {
    // A `long double` has padding, which a store leaves alone.
    let stride = store.stride().filter(|it| it.abs() == store.size() && store.ty != Ty::F80)?;
    let value = function.operand(store.statement, 1);
    let load = accesses.iter().find(|it| Some(it.statement) == function.definition(value));
    let dependence = |a: &MemoryAccess, b: &MemoryAccess| a.dependence(b, oracle, Some(count));
    let is_own = |it: &MemoryAccess| {
        it.statement == store.statement || load.is_some_and(|load| load.statement == it.statement)
    };
    let is_apart = |other: &MemoryAccess| {
        dependence(store, other) == Dependence::None
            && load
                .is_none_or(|load| !other.is_store || dependence(load, other) == Dependence::None)
    };
    accesses.iter().all(|it| is_own(it) || is_apart(it)).then_some(())?;
    let Some(load) = load else { return repeated_byte(function, shape, value).map(Idiom::Fill) };
    (load.stride() == Some(stride) && function.use_count(value) == 1).then_some(())?;
    match dependence(load, store) {
        Dependence::None => Some(Idiom::Copy { load, may_overlap: false }),
        // Each element is read before it is overwritten.
        Dependence::Distances(it) if *it.end() <= 0 => {
            Some(Idiom::Copy { load, may_overlap: true })
        }
        _ => None,
    }
}

fn repeated_byte(function: &mut Function, shape: Shape, value: ValueId) -> Option<ValueId> {
    if function.ty(value) == Ty::I8 {
        return shape.is_invariant(function, value).then_some(value);
    }
    let mut bytes = function.as_constant(value)?.to_bytes();
    let first = bytes.next().filter(|&first| bytes.all(|it| it == first))?;
    Some(function.int(Ty::I8, first.into()))
}
