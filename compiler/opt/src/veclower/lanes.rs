//! Does the work of an operation on vectors one lane at a time.

use gimlet_gimple::{
    Access, BinaryOp, Builder, Function, Op, Slot, StatementId, Ty, UnaryOp, ValueId,
};
use smallvec::SmallVec;

pub fn split(function: &mut Function, statement: StatementId) {
    let (op, operands) = (function[statement].op, function.operands(statement).to_vec());
    rebuild(function, statement, |builder, ty, index| {
        let lane_of = |&it: &ValueId| match builder.function.ty(it).is_vector() {
            true => builder.extract_lane(it, index),
            false => it,
        };
        let mut lanes: SmallVec<[_; 4]> = operands.iter().map(lane_of).collect();
        if matches!(op, Op::Binary(op) if op.is_shift()) {
            lanes[1] = builder.resize(lanes[1], Ty::I32, false);
        }
        let lane = builder.folded(op, &lanes, ty);
        if let Op::Compare(_) = op { builder.unary(UnaryOp::Neg, lane, ty) } else { lane }
    });
}

/// A shuffle whose picks are known only when it runs reads its lanes from a table.
pub fn look_up(function: &mut Function, shuffle: StatementId) {
    let &[a, b, picks] = function.operands(shuffle) else {
        unreachable!("a shuffle has three operands")
    };
    let (ty, sources) = (function.ty(a), if a == b { 1 } else { 2 });
    let slot = Slot::new(sources * ty.size(), 16);
    let slot = function.slots.push(slot);
    let table = function.slot_address(slot, 0);
    for (index, source) in (0..sources).zip([a, b]) {
        Builder::before(function, shuffle).store(
            table,
            Access::at((index * ty.size()) as i32),
            source,
        );
    }
    rebuild(function, shuffle, |builder, lane, index| {
        let pick = builder.extract_lane(picks, index);
        let pick = builder.resize(pick, Ty::I64, false);
        let pick = builder.binary_int(BinaryOp::And, pick, (sources * ty.lanes() - 1).into());
        let bytes = builder.binary_int(BinaryOp::ShiftLeft, pick, lane.size().ilog2().into());
        let address = builder.binary(BinaryOp::PointerPlus, table, bytes);
        builder.load(lane, address, Access::default())
    });
}

/// Replaces a statement by one that builds its result from lanes.
fn rebuild(
    function: &mut Function,
    statement: StatementId,
    mut lane: impl FnMut(&mut Builder, Ty, u64) -> ValueId,
) {
    let results = function.results(statement);
    let ty = function.ty(function.result(statement).expect("it computes a vector"));
    let mut builder = Builder::before(function, statement);
    let lanes: Vec<_> = (0..ty.lanes()).map(|index| lane(&mut builder, ty.lane(), index)).collect();
    builder.function.set_results(statement, gimlet_gimple::Values::NONE);
    builder.statement(Op::BuildVector, &lanes, results);
    function.remove(statement);
}
