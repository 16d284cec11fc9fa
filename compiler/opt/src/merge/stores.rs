//! Merges neighbouring stores of constants, or of the bytes of one value.

use gimlet_gimple::{Access, BinaryOp, Builder, Function, Op, StatementId, Ty, Value, ValueId};
use smallvec::SmallVec;

use super::origin::{self, Byte};
use crate::loops::vectorize::has_vector_registers;
use crate::{Context, Unit};

/// Longer runs of stores are taken in pieces.
const LONGEST_RUN: usize = 32;

#[derive(Clone, Copy)]
struct Store {
    statement: StatementId,
    /// Its place in the run.
    rank: usize,
    start: i64,
    end: i64,
    value: ValueId,
}

pub fn run(function: &mut Function, context: &mut Context) {
    // Stores from one base that do not overlap, with no other access between, can change places.
    let mut run: Vec<Store> = Vec::new();
    for block in function.blocks().collect::<Vec<_>>() {
        let mut cursor = function.first(block);
        while let Some(statement) = cursor {
            cursor = function.next(statement);
            let op = function[statement].op;
            if op.is_pure() || op.is_debug() {
                continue;
            }
            let store = as_store(function, statement);
            let is_apart = |it: &Store, new: Store| {
                function.operand(it.statement, 0) == function.operand(statement, 0)
                    && (it.end <= new.start || new.end <= it.start)
            };
            if run.len() == LONGEST_RUN
                || !store.is_some_and(|new| run.iter().all(|it| is_apart(it, new)))
            {
                merge_run(function, context.unit, &mut run);
            }
            run.extend(store.map(|it| Store { rank: run.len(), ..it }));
        }
        merge_run(function, context.unit, &mut run);
    }
}

fn as_store(function: &Function, statement: StatementId) -> Option<Store> {
    let (Op::Store(access), &[base, value]) =
        (function[statement].op, function.operands(statement))
    else {
        return None;
    };
    // A debugger would see a variable change late.
    let is_variable = matches!(function.value(base), Value::Slot(..) | Value::Symbol(..));
    let (start, size) = (i64::from(access.offset), function.ty(value).size() as i64);
    (!access.volatile && !is_variable && size <= 8).then_some(Store {
        statement,
        rank: 0,
        start,
        end: start + size,
        value,
    })
}

fn merge_run(function: &mut Function, unit: Unit, run: &mut Vec<Store>) {
    run.sort_unstable_by_key(|store| store.start);
    let mut rest = &run[..];
    while rest.len() > 1 {
        let merged = [Ty::I64x2, Ty::I64, Ty::I32, Ty::I16].into_iter().find_map(|ty| {
            let count = rest.iter().position(|it| it.end - rest[0].start == ty.size() as i64)? + 1;
            let is_contiguous =
                count > 1 && rest[..count].windows(2).all(|pair| pair[0].end == pair[1].start);
            is_contiguous.then(|| merge(function, unit, &rest[..count], ty))?.map(|()| count)
        });
        rest = &rest[merged.unwrap_or(1)..];
    }
    run.clear();
}

fn merge(function: &mut Function, unit: Unit, stores: &[Store], ty: Ty) -> Option<()> {
    let last = stores.iter().max_by_key(|store| store.rank)?.statement;
    let value =
        constant(function, stores, ty).or_else(|| reassembled(function, stores, ty, last))?;
    let base = function.operand(last, 0);
    Builder::before(function, last).store(base, Access::at(stores[0].start as i32), value);
    stores.iter().for_each(|store| unit.discard(function, store.statement));
    Some(())
}

fn constant(function: &mut Function, stores: &[Store], ty: Ty) -> Option<ValueId> {
    let placed = |store: &Store| {
        Some(function.as_constant(store.value)?.bits << ((store.start - stores[0].start) * 8))
    };
    let bits = stores.iter().map(placed).sum::<Option<u128>>()? as i128;
    let is_cheap = if ty.is_vector() {
        bits == 0 && has_vector_registers(function)
    } else {
        i32::try_from(ty.signed(bits)).is_ok() || stores.len() > 2
    };
    is_cheap.then(|| function.int(ty, bits))
}

fn reassembled(
    function: &mut Function,
    stores: &[Store],
    ty: Ty,
    last: StatementId,
) -> Option<ValueId> {
    if ty.is_vector() || stores.iter().any(|it| !function.ty(it.value).is_word()) {
        return None;
    }
    let bytes_of = |it: &Store| {
        origin::trace(function, it.value, false).into_iter().take((it.end - it.start) as usize)
    };
    let bytes: SmallVec<[Byte; 8]> = stores.iter().flat_map(bytes_of).collect();
    let (Byte::Of(whole, lowest), order) = origin::run_of(function, &bytes)? else { return None };
    let mut builder = Builder::before(function, last);
    let shifted = builder.binary_int(BinaryOp::LogicalShiftRight, whole, i128::from(lowest) * 8);
    let part = builder.resize(shifted, ty, false);
    Some(order.apply(&mut builder, part))
}
