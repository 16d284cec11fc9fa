//! Calls after which a function only returns. One of the function itself becomes a loop; any other
//! is marked, so that it can become a jump.
//!
//! ```text
//!   int count (node *n) {                          for (sum = 0; n; n = n->next)
//!     return n ? 1 + count (n->next) : 0;    =>      sum += 1;
//!   }                                              return sum + 0;
//! ```

use gimlet_base::BitSet;
use gimlet_base::graph::Graph;
use gimlet_gimple::{
    BinaryOp, BlockId, Builder, Function, Intrinsic, Op, Passing, Position, StatementId, Value,
    ValueId, Values,
};
use smallvec::SmallVec;

use crate::analysis::alias::{Object, Oracle};
use crate::cleanup::clean_cfg;
use crate::{Context, Unit};

/// A call, and the operation on its result that is still to come, if there is one.
#[derive(Clone, Copy)]
struct Tail {
    call: StatementId,
    pending: Option<(BinaryOp, ValueId)>,
}

pub fn calls(function: &mut Function, context: &mut Context) {
    let tails = find_tails(function, context.unit, |tail| tail.pending.is_none());
    for &Tail { call, .. } in &tails {
        let Op::Call(id) = function[call].op else { continue };
        function.calls[id].tail = true;
        let block = function.block_of(call);
        let later = std::iter::successors(function.next(call), |&it| function.next(it));
        let marks: Vec<_> = later.filter(|&it| function.marked_slot(it).is_some()).collect();
        // An end may go at will, and here no use can follow a start.
        marks.into_iter().for_each(|mark| function.remove(mark));
        if let Some(edge) = function.fallthrough(block) {
            let shared = function.last(function[edge].to()).expect("the successor returns");
            let results: SmallVec<[_; 2]> =
                function.results(call).take(function.operands(shared).len()).collect();
            function.insert(
                Position::Last(block),
                Op::Return,
                &results,
                Values::NONE,
                function[shared].location,
            );
            function.redirect_edge(edge, BlockId::EXIT);
        }
    }
    if !tails.is_empty() {
        clean_cfg(function, context.unit);
    }
}

pub fn recursion(function: &mut Function, context: &mut Context) {
    let unit = context.unit;
    let mut tails = find_tails(function, unit, |tail| is_repetition(function, unit, tail.call));
    let op = tails.iter().find_map(|tail| Some(tail.pending?.0));
    tails.retain(|tail| tail.pending.is_none_or(|it| Some(it.0) == op));
    if tails.is_empty() {
        return;
    }
    let header = function.split_edge(function.outgoing(BlockId::ENTRY)[0]);
    function.split_edge(function.outgoing(BlockId::ENTRY)[0]);
    let enter = |function: &mut Function, first: ValueId, replaces: bool| {
        let (phi, value) = function.add_phi(header, function.ty(first));
        if replaces {
            function.replace_uses(first, value);
        }
        function.set_phi_argument(phi, function.incoming(header)[0], first, function.span);
        (phi, value)
    };
    let phis: Vec<_> =
        function.parameters.clone().iter().map(|it| enter(function, it.value, true).0).collect();
    function.parameters.iter_mut().for_each(|parameter| parameter.restrict = false);
    let accumulator = op.map(|op| {
        let identity = function.int(function.returns[0], (op == BinaryOp::Mul).into());
        (op, enter(function, identity, false))
    });

    for tail in tails {
        let (call, block, location) =
            (tail.call, function.block_of(tail.call), function[tail.call].location);
        // The operand may have been a parameter, which now has a PHI.
        let pending = tail_in(function, block).and_then(|it| it.pending);
        let rest = function.split_block_after(call);
        let edge = function.outgoing(block)[0];
        function.redirect_edge(edge, header);
        for (index, &phi) in phis.iter().enumerate() {
            function.set_phi_argument(phi, edge, function.operand(call, index + 1), location.span);
        }
        if let Some((op, (phi, so_far))) = accumulator {
            let next = pending.map_or(so_far, |(_, operand)| {
                Builder::before(function, call).binary(op, so_far, operand)
            });
            function.set_phi_argument(phi, edge, next, location.span);
        }
        function.remove_block(rest);
        function.remove(call);
        context.report.remark(true, location, || "the recursive call has become a loop".into());
    }
    function.remove_unreachable_blocks();
    if let Some((op, (_, so_far))) = accumulator {
        let returns: Vec<_> =
            function.predecessors(BlockId::EXIT).filter_map(|it| function.last(it)).collect();
        for statement in returns {
            if let [value] = *function.operands(statement) {
                let total = Builder::before(function, statement).binary(op, so_far, value);
                function.set_operand(statement, 0, total);
            }
        }
    }
    clean_cfg(function, unit);
}

/// Whether a call is of this very function, with one scalar for each parameter.
fn is_repetition(function: &Function, unit: Unit, call: StatementId) -> bool {
    let Op::Call(id) = function[call].op else { return false };
    let arguments = function.operands(call)[1..]
        .iter()
        .zip(&function.calls[id].passing)
        .map(|(&it, &passing)| (function.ty(it), passing));
    function.callee(call) == Some(function.symbol)
        && !function.traits.variadic
        && !unit.symbols[function.symbol].is_replaceable(unit.options.pic)
        && unit.symbols[function.symbol].is_defined()
        && function.parameters.iter().all(|it| !matches!(it.passing, Passing::Memory { .. }))
        && function.parameters.iter().map(|it| (function.ty(it.value), it.passing)).eq(arguments)
}

fn find_tails(function: &Function, unit: Unit, is_wanted: impl Fn(&Tail) -> bool) -> Vec<Tail> {
    if unit.options.no_sibling_calls || function.traits.pinned || function.traits.reentered {
        return Vec::new();
    }
    let near_exit = function.predecessors(BlockId::EXIT).flat_map(|last| {
        let falling = function.predecessors(last).filter(|&it| function.terminator(it).is_none());
        std::iter::once(last).chain(falling)
    });
    let mut tails: Vec<Tail> =
        near_exit.filter_map(|block| tail_in(function, block)).filter(is_wanted).collect();
    if !tails.is_empty() {
        let exposed = blocks_with_frame_exposed(function, unit);
        tails.retain(|tail| !exposed.contains(function.block_of(tail.call)));
    }
    tails
}

fn tail_in(function: &Function, block: BlockId) -> Option<Tail> {
    let backwards = std::iter::successors(function.last(block), |&it| function.previous(it));
    let is_code =
        |&it: &StatementId| !function[it].op.is_debug() && function.marked_slot(it).is_none();
    let mut backwards = backwards.filter(is_code);
    let edge = function.fallthrough(block);
    let exit = edge
        .map_or_else(|| backwards.next(), |edge| function.code(function[edge].to()).find(is_code));
    let exit = exit.filter(|&it| function[it].op == Op::Return)?;
    let returned = function
        .operands(exit)
        .iter()
        .map(|&it| edge.map_or(it, |edge| function.value_along(it, edge)));
    let last = backwards.next()?;
    if returned.len() > 0 && !returned.clone().eq(function.results(last)) {
        return None;
    }
    match (function[last].op, function.operands(last)) {
        (Op::Call(_), _) => Some(Tail { call: last, pending: None }),
        (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Mul)), &[a, b])
            if returned.len() == 1 && function.ty(a).is_int() =>
        {
            let call = backwards.next().filter(|&it| {
                matches!(function[it].op, Op::Call(_)) && function.results(it).len() == 1
            })?;
            let result = function.result(call)?;
            ((a == result) != (b == result))
                .then_some(Tail { call, pending: Some((op, if a == result { b } else { a })) })
        }
        _ => None,
    }
}

/// The blocks at whose end a callee may know an address in this frame.
fn blocks_with_frame_exposed(function: &Function, unit: Unit) -> BitSet<BlockId> {
    let oracle = (!function.slots.is_empty()).then(|| Oracle::new(function, unit));
    let has_escaped = |slot| oracle.as_ref().is_some_and(|it| !it.is_private(Object::Slot(slot)));
    let exposes =
        |statement: StatementId| match function[statement].op {
            Op::Intrinsic(
                Intrinsic::Alloca { .. } | Intrinsic::VaStart | Intrinsic::SaveArguments,
            ) => true,
            _ if function.marked_slot(statement).is_some() => false,
            op => !op.is_debug()
                && function.operands(statement).iter().any(
                    |&it| matches!(*function.value(it), Value::Slot(slot, _) if has_escaped(slot)),
                ),
        };
    let mut pending: Vec<BlockId> =
        function.blocks().filter(|&block| function.statements(block).any(exposes)).collect();
    let mut exposed: BitSet<BlockId> = pending.iter().copied().collect();
    while let Some(block) = pending.pop() {
        pending.extend(function.successors(block).filter(|&next| exposed.insert(next)));
    }
    exposed
}
