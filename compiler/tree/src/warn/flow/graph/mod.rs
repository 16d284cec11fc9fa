//! A function's control flow, with only the events that warnings care about. It is built from the
//! tree, so functions that are never lowered get their warnings too, at any `-O` level.

mod expression;
mod freedom;
mod statement;

use std::ops::Range;

use gimlet_base::{FxHashMap, IndexVec, Symbols, define_id};

use crate::prelude::*;

define_id! { pub(super) struct BlockId; }

/// A set of tracked variables. Each has a bit while it is in scope; any more go unchecked.
pub(super) type Slots = u128;

#[derive(Clone, Copy)]
pub(super) enum Event {
    Declare(u8),
    /// `varies` unless the value is the one constant that the variable is ever given.
    Write {
        slot: u8,
        varies: bool,
    },
    Read {
        slot: u8,
        variable: ExprId,
    },
    /// A call for its effect alone. `die()` often lacks its `noreturn`.
    MayNotReturn,
    /// A call of the function itself.
    Recursion(ExprId),
    Return,
}

#[derive(Default)]
pub(super) struct Block {
    events: Range<usize>,
    pub successors: SmallVec<[BlockId; 2]>,
    /// How many of the successors are sure to be taken, each for some input. A test may be decided
    /// by an earlier one, and a `switch` may never miss its cases.
    choices: usize,
}

impl Block {
    pub fn choices(&self) -> &[BlockId] {
        &self.successors[..self.choices]
    }
}

pub(super) struct Graph {
    pub blocks: IndexVec<BlockId, Block>,
    /// The blocks in the order of the source.
    pub order: Vec<BlockId>,
    /// Labels that computed or nonlocal jumps may reach.
    pub hidden_entries: Vec<BlockId>,
    /// The block at the closing brace.
    pub end: BlockId,
    events: Vec<Event>,
}

impl Graph {
    pub fn of(checker: &Checker, id: FunctionId) -> Self {
        let (unit, symbols) = (&checker.unit, &checker.symbols);
        let function = &unit[id];
        // The first blocks are those of the labels.
        let blocks = function.labels.clone().map(|_| Block::default()).collect();
        let graph = Graph {
            blocks,
            order: Vec::new(),
            hidden_entries: Vec::new(),
            end: BlockId::new(0),
            events: Vec::new(),
        };
        let slots = vec![None; function.decls.len()];
        let mut builder = Builder {
            unit,
            symbols,
            function,
            graph,
            slots,
            slots_in_use: 0,
            exits: Exits::default(),
            const_locals: &checker.const_locals,
            free: FxHashMap::default(),
            constants: FxHashMap::default(),
        };
        builder.start_unreached();
        builder.statement(function.body);
        builder.graph
    }

    /// For each block, whether some input is sure to lead there.
    pub fn surely_reached(&self) -> IndexVec<BlockId, bool> {
        let mut reached = gimlet_base::index_vec![false; self.blocks.len()];
        let mut arrivals = vec![self.order[0]];
        while let Some(id) = arrivals.pop() {
            if !std::mem::replace(&mut reached[id], true) {
                let block = &self.blocks[id];
                arrivals.extend(if block.successors.len() == 1 {
                    &block.successors
                } else {
                    block.choices()
                });
            }
        }
        reached
    }

    pub fn events(&self, block: BlockId) -> &[Event] {
        &self.events[self.blocks[block].events.clone()]
    }
}

#[derive(Clone, Copy, Default)]
struct Exits {
    on_break: Option<BlockId>,
    on_continue: Option<BlockId>,
}

/// Appends to the graph's `end`.
struct Builder<'a> {
    unit: &'a Unit,
    symbols: &'a Symbols,
    function: &'a Function,
    graph: Graph,
    /// For each of the function's declarations.
    slots: Vec<Option<u8>>,
    slots_in_use: u8,
    exits: Exits,
    const_locals: &'a FxHashMap<DeclId, ExprId>,
    /// Whether a variable may hold any value, for those that the function has set or tested.
    free: FxHashMap<DeclId, bool>,
    /// The first constant that each variable was given.
    constants: FxHashMap<DeclId, ExprId>,
}

impl Builder<'_> {
    fn new_blocks<const N: usize>(&mut self) -> [BlockId; N] {
        std::array::from_fn(|_| self.graph.blocks.push(Block::default()))
    }

    fn start(&mut self, block: BlockId) {
        self.graph.blocks[block].events = self.graph.events.len()..self.graph.events.len();
        self.graph.order.push(block);
        self.graph.end = block;
    }

    fn start_unreached(&mut self) {
        let [block] = self.new_blocks();
        self.start(block);
    }

    fn edge_to(&mut self, target: BlockId) {
        self.graph.blocks[self.graph.end].successors.push(target);
    }

    fn fall_into(&mut self, block: BlockId) {
        self.edge_to(block);
        self.start(block);
    }

    fn choose(&mut self, tested: ExprId, targets: impl IntoIterator<Item = BlockId>) {
        let is_free = self.take_freedom(tested);
        let block = &mut self.graph.blocks[self.graph.end];
        block.successors.extend(targets);
        block.choices = if is_free { block.successors.len() } else { 0 };
    }

    fn jump(&mut self, target: Option<BlockId>) {
        self.graph.blocks[self.graph.end].successors.extend(target);
        self.start_unreached();
    }

    fn record(&mut self, event: Event) {
        self.graph.events.push(event);
        self.graph.blocks[self.graph.end].events.end = self.graph.events.len();
    }

    /// `None` for a label of an enclosing function.
    fn block_of(&self, label: LabelId) -> Option<BlockId> {
        label.index().checked_sub(self.function.labels.start).map(BlockId::new)
    }

    fn slot_of(&self, expr: ExprId) -> Option<u8> {
        let ExprKind::Local(decl) = self.unit[expr].kind else { return None };
        *self.slots.get(decl.index().checked_sub(self.function.decls.start)?)?
    }
}
