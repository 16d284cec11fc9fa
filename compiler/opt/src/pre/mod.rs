//! Partial redundancy elimination: what a join loads or computes, and some of the paths into it
//! have already, becomes a PHI. The one path that lacks it gets it at its end.
//!
//! ```text
//!   n_1 = MEM <int> [p];                n_1 = MEM <int> [p];
//!   if (n_1 < 16)                       if (n_1 < 16) {
//!     refill (p);                =>       refill (p);  n_3 = MEM <int> [p];
//!                                       }
//!   n_2 = MEM <int> [p];                # n_2 = PHI <n_1, n_3>
//! ```
//!
//! No path does more than before, and the code does not grow. At the head of a loop this keeps in a
//! register what the last iteration left in memory. It looks only at the join's own block, up to
//! the first statement that might not go on.

mod memory;
mod translate;

use gimlet_base::{BitSet, Span};
use gimlet_gimple::{
    BinaryOp, BlockId, Dominators, EdgeId, EdgeKind, Function, Op, StatementId, Ty, UnaryOp,
    ValueId,
};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::cost::cold_blocks;
use crate::analysis::memory::State;
use memory::Contents;
use translate::Translator;

/// A join of more paths is left alone.
const MOST_PATHS: usize = 8;
/// How many statements at the start of a join are candidates.
const MOST_CANDIDATES: usize = 48;

/// How a value can be had at the end of a block.
enum Source {
    Value(ValueId),
    /// From a PHI in an earlier join, with a source for each edge into that.
    Join(BlockId, Vec<Source>),
}

pub fn run(function: &mut Function, context: &mut Context) {
    let dominators = context.dominators(function);
    let is_join = |&block: &BlockId| {
        block != BlockId::EXIT && (2..=MOST_PATHS).contains(&function.incoming(block).len())
    };
    let joins: Vec<_> = dominators.reverse_postorder().iter().copied().filter(is_join).collect();
    if joins.is_empty() {
        return;
    }
    let mut eliminator = Eliminator {
        contents: Contents::new(function, context.unit, dominators.clone()),
        translator: Translator::new(&dominators),
        cold: cold_blocks(function, context.unit, &dominators),
        dominators: &dominators,
    };
    for join in joins {
        if !eliminator.cold.contains(join) {
            eliminator.join(function, context, join);
        }
    }
    eliminator.translator.split_critical_edges(function);
}

struct Eliminator<'a, 'unit> {
    dominators: &'a Dominators,
    contents: Contents<'unit>,
    translator: Translator<'a>,
    cold: BitSet<BlockId>,
}

impl Eliminator<'_, '_> {
    fn join(&mut self, function: &mut Function, context: &mut Context, join: BlockId) {
        let unit = context.unit;
        let candidates = function.code(join).take(MOST_CANDIDATES);
        let candidates: SmallVec<[_; MOST_CANDIDATES]> =
            candidates.take_while(|&it| !unit.may_interrupt(function, it)).collect();
        let is_loop = function.incoming(join).iter().any(|&it| self.leads_back(function, it));
        let mut state = self.contents.memory.at_start(join);
        for statement in candidates {
            let sources = match function[statement].op {
                _ if function.is_removed(statement) => None,
                Op::Load(_) => self.sources_of_load(function, statement, state),
                // In a loop, the PHI would be one more counter to step.
                _ if is_loop || !is_worth_a_phi(function, statement) => None,
                _ => Some(self.sources_of_computation(function, statement)),
            };
            if let Some(sources) = sources.filter(|it| self.pays(function, join, it)) {
                context.remark_on(function, statement, "removed: some paths know its value");
                let value = self.merge(function, statement, sources);
                self.contents.note_replacement(statement, value);
                let operands = SmallVec::<[_; 4]>::from_slice(function.operands(statement));
                function.replace_statement(statement, value);
                operands.into_iter().for_each(|it| unit.release(function, it));
            }
            if self.contents.memory.before(statement).is_some() {
                state = State::After(statement);
            }
        }
    }

    fn leads_back(&self, function: &Function, edge: EdgeId) -> bool {
        self.dominators.rank(function[edge].from()) >= self.dominators.rank(function[edge].to())
    }

    /// One for each edge into the load's block. `state` is that of memory at the load.
    fn sources_of_load(
        &mut self,
        function: &Function,
        load: StatementId,
        state: State,
    ) -> Option<Vec<Option<Source>>> {
        let (join, address) = (function.block_of(load), function.operand(load, 0));
        if !translate::is_translatable(function, address, join)
            || !self.contents.may_be_repeated(function, load)
            || !self.contents.is_unchanged_in_block(function, load, state)
        {
            return None;
        }
        let source = |&edge: &EdgeId| {
            let address = self.translator.find(function, address, edge)?;
            self.contents.at_end(function, function[edge].from(), load, address)
        };
        Some(function.incoming(join).iter().map(source).collect())
    }

    fn sources_of_computation(
        &self,
        function: &Function,
        statement: StatementId,
    ) -> Vec<Option<Source>> {
        let result = function.result(statement).expect("a computation has a result");
        let source = |&edge| self.translator.find(function, result, edge).map(Source::Value);
        function.incoming(function.block_of(statement)).iter().map(source).collect()
    }

    /// Whether a path that runs often saves work, for at most one copy of the statement.
    fn pays(&self, function: &Function, join: BlockId, sources: &[Option<Source>]) -> bool {
        let paths = || function.incoming(join).iter().copied().zip(sources);
        let mut lacking = paths().filter(|it| it.1.is_none()).map(|it| it.0);
        let can_take_a_copy = |edge: EdgeId| {
            !self.leads_back(function, edge)
                && function[edge].from() != BlockId::ENTRY
                && !matches!(function.edge_kind(edge), EdgeKind::Abnormal | EdgeKind::Case)
        };
        lacking.next().is_none_or(can_take_a_copy)
            && lacking.next().is_none()
            && paths().any(|(edge, it)| it.is_some() && !self.cold.contains(function[edge].from()))
    }

    /// Makes the PHI that stands for `statement`.
    fn merge(
        &mut self,
        function: &mut Function,
        statement: StatementId,
        sources: Vec<Option<Source>>,
    ) -> ValueId {
        let join = function.block_of(statement);
        let result = function.result(statement).expect("it has a result");
        let edges = function.incoming(join).to_vec();
        let complete = |(edge, source): (EdgeId, Option<Source>)| {
            source.unwrap_or_else(|| Source::Value(self.translator.make(function, result, edge)))
        };
        let sources = edges.into_iter().zip(sources).map(complete).collect();
        Source::Join(join, sources).value(function, function.ty(result))
    }
}

impl Source {
    fn value(self, function: &mut Function, ty: Ty) -> ValueId {
        let (block, sources) = match self {
            Source::Value(value) => return value,
            Source::Join(block, sources) => (block, sources),
        };
        let (phi, result) = function.add_phi(block, ty);
        for (index, source) in sources.into_iter().enumerate() {
            let value = source.value(function, ty);
            function.set_phi_argument(phi, function.incoming(block)[index], value, Span::NONE);
        }
        result
    }
}

/// Addresses, extensions and comparisons mostly cost nothing, as their users absorb them.
fn is_worth_a_phi(function: &Function, statement: StatementId) -> bool {
    let is_cheap = match function[statement].op {
        Op::Binary(BinaryOp::PointerPlus) => true,
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::ShiftLeft) => {
            !function.is_name(function.operand(statement, 1))
        }
        Op::Unary(UnaryOp::Truncate | UnaryOp::ZeroExtend | UnaryOp::SignExtend) => true,
        Op::Binary(_) | Op::Unary(_) => false,
        _ => true,
    };
    let is_translatable =
        |it| translate::is_translatable(function, it, function.block_of(statement));
    !is_cheap && function.results(statement).all(is_translatable)
}
