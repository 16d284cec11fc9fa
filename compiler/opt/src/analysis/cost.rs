//! Estimates of code size, in machine instructions, and of which blocks hardly ever run.

use gimlet_base::BitSet;
use gimlet_base::graph::Graph;
use gimlet_gimple::{
    BinaryOp, BlockId, Dominators, EdgeId, Function, Intrinsic, Op, StatementId, UnaryOp,
};

use crate::Unit;

pub fn statement_size(function: &Function, statement: StatementId) -> usize {
    match function[statement].op {
        Op::Phi | Op::Copy | Op::DebugBind(_) | Op::DebugMarker => 0,
        Op::Intrinsic(Intrinsic::Subobject | Intrinsic::LifeStart | Intrinsic::LifeEnd) => 0,
        Op::Return | Op::Unreachable | Op::Unary(UnaryOp::Truncate | UnaryOp::ZeroExtend) => 0,
        Op::Binary(BinaryOp::PointerPlus) => {
            let user = function.result(statement).and_then(|it| function.single_use(it));
            let is_address_mode = user.is_some_and(|it| {
                it.index == 0 && matches!(function[it.statement].op, Op::Load(_) | Op::Store(_))
            });
            usize::from(!is_address_mode)
        }
        Op::Binary(op) if op.is_division() => 3,
        Op::Cond { .. } | Op::Compare(_) | Op::Select(_) => 2,
        Op::Switch(switch) => 2 + function.switches[switch].len().min(64),
        Op::Call(_) => 1 + function.operands(statement).len(),
        Op::MemCopy { .. } | Op::MemSet { .. } => 4,
        _ => 1,
    }
}

pub fn block_size(function: &Function, block: BlockId) -> usize {
    function.statements(block).map(|statement| statement_size(function, statement)).sum()
}

pub fn function_size(function: &Function) -> usize {
    function.blocks().map(|block| block_size(function, block)).sum()
}

/// Whether `__builtin_expect` speaks against an edge.
pub fn is_unlikely(function: &Function, edge: EdgeId) -> bool {
    let from = function[edge].from();
    match function.last(from).map(|last| function[last].op) {
        Some(Op::Cond { expect: Some(outcome), .. }) => {
            function.outgoing(from)[usize::from(outcome)] == edge
        }
        _ => false,
    }
}

/// The blocks that lead only to a dead end or a `cold` call, or that only unlikely edges reach.
pub fn cold_blocks(function: &Function, unit: Unit, dominators: &Dominators) -> BitSet<BlockId> {
    let mut cold = BitSet::new(function.block_bound());
    let order = dominators.reverse_postorder();
    let is_cold_call = |it| function.callee(it).is_some_and(|it| unit.symbols[it].attributes.cold);
    for &block in order.iter().rev().filter(|&&block| block != BlockId::EXIT) {
        if function.successors(block).all(|next| cold.contains(next))
            || function.code(block).any(is_cold_call)
        {
            cold.insert(block);
        }
    }
    // A function that never returns, such as a `main` that ends in `exit`, still has its hot paths.
    if cold.contains(BlockId::ENTRY) {
        cold.clear();
    }
    for &block in &order[1..] {
        let is_rare = |&edge: &EdgeId| {
            let from = function[edge].from();
            cold.contains(from) || is_unlikely(function, edge) || dominators.dominates(block, from)
        };
        if function.incoming(block).iter().all(is_rare) {
            cold.insert(block);
        }
    }
    cold
}
