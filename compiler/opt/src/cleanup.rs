//! Tidies the CFG. Every pass that changes edges ends with this.
//!
//! It resolves branches that have only one outcome, drops blocks that cannot be reached, bypasses
//! those that do nothing, and joins a block to its only successor if it is the only predecessor.

use gimlet_base::{Location, Span};
use gimlet_gimple::{
    Bind, BlockId, EdgeId, EdgeKind, Function, Op, Position, StatementId, ValueId, Values,
};
use smallvec::SmallVec;

use crate::Unit;

pub fn clean_cfg(function: &mut Function, unit: Unit) {
    function.remove_unreachable_blocks();
    loop {
        let revision = function.cfg_revision();
        let mut has_lost_edges = false;
        // Outer joins come later, and bypassing them first moves each edge only once.
        for block in (2..function.block_bound()).rev().map(BlockId::new) {
            if function.has_block(block) {
                has_lost_edges |= resolve_branch(function, unit, block);
                bypass(function, block);
            }
        }
        if has_lost_edges {
            function.remove_unreachable_blocks();
        }
        for block in (2..function.block_bound()).map(BlockId::new) {
            if function.has_block(block) {
                remove_trivial_phis(function, block);
                merge_chain(function, block);
            }
        }
        if revision == function.cfg_revision() {
            return;
        }
    }
}

/// Whether it makes no difference which of two edges is taken.
pub fn are_equivalent(function: &Function, a: EdgeId, b: EdgeId) -> bool {
    let agree = |phi| function.phi_argument(phi, a) == function.phi_argument(phi, b);
    function[a].to() == function[b].to() && function.phis(function[a].to()).all(agree)
}

/// Replaces a block's branch by one of its edges, and drops what only the branch needed.
pub fn take_edge(function: &mut Function, unit: Unit, edge: EdgeId) {
    if let Some(branch) = function.terminator(function[edge].from()) {
        unit.discard(function, branch);
    }
    function.resolve_branch(edge);
}

fn resolve_branch(function: &mut Function, unit: Unit, block: BlockId) -> bool {
    let Some(branch) = function.last(block) else { return false };
    let edges = function.outgoing(block);
    let constant = |index: usize| function.as_int(function.operand(branch, index));
    let decided = match function[branch].op {
        Op::Cond { comparison, .. } => constant(0)
            .zip(constant(1))
            .map(|(a, b)| edges[usize::from(!comparison.evaluate(a, b))]),
        Op::Switch(_) => constant(0).map(|index| function.case_edge(branch, index as i64)),
        _ => return false,
    };
    let is_futile = || edges[1..].iter().all(|&edge| are_equivalent(function, edges[0], edge));
    let taken = decided.or_else(|| is_futile().then_some(edges[0]));
    taken.map(|edge| take_edge(function, unit, edge)).is_some()
}

/// The one value that a PHI has, not counting itself.
pub fn only_argument(function: &Function, phi: StatementId) -> Option<ValueId> {
    let result = function.result(phi);
    let mut arguments = function.operands(phi).iter().filter(|&&it| Some(it) != result);
    let first = arguments.next()?;
    arguments.all(|it| it == first).then_some(*first)
}

fn remove_trivial_phis(function: &mut Function, block: BlockId) {
    function.for_each_phi(block, |function, phi| {
        if let Some(value) = only_argument(function, phi) {
            function.replace_statement(phi, value);
        }
    });
}

fn is_mergeable(function: &Function, edge: EdgeId) -> bool {
    let (from, to) = (function[edge].from(), function[edge].to());
    from != BlockId::ENTRY
        && from != to
        && function.incoming(to).len() == 1
        && function.terminator(from).is_none()
}

/// Only the head of a chain merges, so that each statement moves once.
fn merge_chain(function: &mut Function, block: BlockId) {
    if function.only_incoming(block).is_some_and(|edge| is_mergeable(function, edge)) {
        return;
    }
    while function.fallthrough(block).is_some_and(|edge| is_mergeable(function, edge)) {
        function.merge_successor(block);
    }
}

/// Leads the edges into a block that has no code straight to its successor.
fn bypass(function: &mut Function, block: BlockId) {
    let Some(onward) = function.fallthrough(block) else { return };
    let to = function[onward].to();
    let is_fixed = |&edge: &EdgeId| {
        function[edge].from() == BlockId::ENTRY || function.edge_kind(edge) == EdgeKind::Abnormal
    };
    let only_feeds_successor = |phi| {
        function.results(phi).flat_map(|it| function.uses(it)).all(|it| {
            function[it.statement].op.is_phi()
                && function.block_of(it.statement) == to
                && it.index == function[onward].index()
        })
    };
    if to == block
        || function.incoming(to).len() == 1
        || function.code(block).next().is_some()
        || function.incoming(block).iter().any(is_fixed)
        || !function.phis(block).all(only_feeds_successor)
    {
        return;
    }
    let arguments: SmallVec<[_; 8]> = function.edge_arguments(onward).collect();
    while let Some(&edge) = function.incoming(block).last() {
        let along = |&(value, span)| (function.value_along(value, edge), span);
        let arguments: SmallVec<[_; 8]> = arguments.iter().map(along).collect();
        function.redirect_edge(edge, to);
        function.set_edge_arguments(edge, &arguments);
    }
    forget_binds(function, block, to);
    function.remove_block(block);
}

/// How many statements at the start of a block to search for a bind that makes a reset needless.
const BIND_SEARCH: usize = 32;

/// `block` is about to go: from `join` on, the variables that it binds have lost their values.
pub fn forget_binds(function: &mut Function, block: BlockId, join: BlockId) {
    let mut cursor = function.first(block);
    while let Some(statement) = cursor {
        cursor = function.next(statement);
        let Op::DebugBind(bind) = function[statement].op else { continue };
        let Bind { variable, piece, .. } = function.binds[bind];
        let leading = function.statements(join).map(|it| function[it].op);
        let mut leading = leading.skip_while(|op| op.is_phi()).take(BIND_SEARCH).map_while(|op| {
            if let Op::DebugBind(it) = op { Some(&function.binds[it]) } else { None }
        });
        let is_rebound = leading.any(|it| it.variable == variable && it.piece == piece);
        drop(leading);
        if !is_rebound {
            let lost = function.binds.push(Bind { variable, piece, expression: SmallVec::new() });
            let location = Location { span: Span::NONE, ..function[statement].location };
            function.insert(
                Position::AfterPhis(join),
                Op::DebugBind(lost),
                &[],
                Values::NONE,
                location,
            );
        }
    }
}
