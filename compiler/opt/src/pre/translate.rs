//! What a value of a join is along one edge into it: a PHI is its argument, and a computation is
//! that of its translated operands.

use gimlet_base::FxHashMap;
use gimlet_gimple::{
    BlockId, Builder, Dominators, EdgeId, Function, Op, Position, StatementId, ValueId,
};
use smallvec::SmallVec;

use crate::analysis::effects::is_speculable;

/// How many computations deep an expression may be.
const DEEPEST: usize = 4;
/// How many uses of an operand are searched for a computation.
const MOST_USES: usize = 16;

type Operands = SmallVec<[ValueId; 4]>;

/// The statement that gives a value anew in each run of `join`, unless that is a PHI.
fn defined_in(function: &Function, value: ValueId, join: BlockId) -> Option<StatementId> {
    function
        .definition(value)
        .filter(|&it| function.block_of(it) == join && !function[it].op.is_phi())
}

/// Whether a value could be computed on the edges into `join`.
pub fn is_translatable(function: &Function, value: ValueId, join: BlockId) -> bool {
    fn within(function: &Function, value: ValueId, join: BlockId, depth: usize) -> bool {
        defined_in(function, value, join).is_none_or(|it| {
            depth > 0
                && matches!(function[it].op, Op::Unary(_) | Op::Binary(_))
                && is_speculable(function, it)
                && !function.reads_rounding_mode(it)
                && function.operands(it).iter().all(|&it| within(function, it, join, depth - 1))
        })
    }
    within(function, value, join, DEEPEST)
}

pub struct Translator<'a> {
    dominators: &'a Dominators,
    /// The edge for which each copy was made. Until the end it waits in the edge's source, so that
    /// the CFG stays as the analyses know it.
    edges: FxHashMap<StatementId, EdgeId>,
    copies: Vec<StatementId>,
}

impl<'a> Translator<'a> {
    pub fn new(dominators: &'a Dominators) -> Self {
        Self { dominators, edges: FxHashMap::default(), copies: Vec::new() }
    }

    /// What holds a translatable value along an edge already.
    pub fn find(&self, function: &Function, value: ValueId, edge: EdgeId) -> Option<ValueId> {
        let Some(statement) = defined_in(function, value, function[edge].to()) else {
            return Some(function.value_along(value, edge));
        };
        let operands = function.operands(statement).iter();
        let operands: Operands =
            operands.map(|&it| self.find(function, it, edge)).collect::<Option<_>>()?;
        let name = operands.iter().copied().find(|&it| function.is_name(it))?;
        let is_twin = |&other: &StatementId| {
            function[other].op == function[statement].op
                && function.operands(other) == &operands[..]
                && function.results(other).all(|it| function.ty(it) == function.ty(value))
                && self.edges.get(&other).is_none_or(|&it| it == edge)
                && self.dominators.dominates(function.block_of(other), function[edge].from())
        };
        let users = (function.use_count(name) <= MOST_USES).then(|| function.uses(name))?;
        let mut twins = users.map(|it| it.statement).filter(is_twin);
        // Among several, the order of a name's uses would choose, and that is an accident.
        function.result(twins.next().filter(|&first| twins.all(|it| it == first))?)
    }

    /// Computes or loads a value of the join on an edge into it.
    pub fn make(&mut self, function: &mut Function, value: ValueId, edge: EdgeId) -> ValueId {
        let statement = function.definition(value).expect("a statement of the join gives it");
        let mut operands = Operands::from_slice(function.operands(statement));
        for operand in &mut operands {
            *operand = self
                .find(function, *operand, edge)
                .unwrap_or_else(|| self.make(function, *operand, edge));
        }
        let (original, result) = (function[statement], function.new_name(function.ty(value), None));
        let position = Position::BeforeTerminator(function[edge].from());
        let copy = Builder::new(function, position, original.location).statement(
            original.op,
            &operands,
            result.into(),
        );
        function[copy].origin = Some(statement);
        self.edges.insert(copy, edge);
        self.copies.push(copy);
        result
    }

    /// Gives a block of their own to the copies whose edge is one of several from its source.
    pub fn split_critical_edges(self, function: &mut Function) {
        let mut blocks = FxHashMap::default();
        for copy in self.copies {
            let edge = self.edges[&copy];
            if !function.is_removed(copy) && function.terminator(function[edge].from()).is_some() {
                let block = *blocks.entry(edge).or_insert_with(|| function.split_edge(edge));
                function.move_to(copy, Position::Last(block));
            }
        }
    }
}
