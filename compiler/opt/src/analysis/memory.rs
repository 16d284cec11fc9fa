//! The states of memory, chained as in SSA: each statement that may write makes a new one.
//!
//! A load walks up the chain to find the last write that matters to it. Walks have a budget, so
//! the whole stays linear.

use std::rc::Rc;

use gimlet_base::graph::Graph;
use gimlet_gimple::{BlockId, Dominators, Function, StatementId};

use super::alias::{Oracle, Reference};
use crate::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    Entry,
    After(StatementId),
    /// At the start of a block whose predecessors may disagree.
    Join(BlockId),
}

/// How many writes and edges one walk may look at.
pub const WALK_BUDGET: usize = 96;

/// It stays true while writes and edges are only removed.
pub struct Memory<'a> {
    pub oracle: Oracle<'a>,
    dominators: Rc<Dominators>,
    /// For each write, the state before it, and the last search that passed it.
    writes: Vec<(Option<State>, u32)>,
    blocks: Vec<BlockStates>,
    search: u32,
    pending: Vec<State>,
}

#[derive(Clone, Copy)]
struct BlockStates {
    start: State,
    end: State,
    search: u32,
}

impl<'a> Memory<'a> {
    pub fn new(function: &Function, unit: Unit<'a>, dominators: Rc<Dominators>) -> Self {
        let blank = BlockStates { start: State::Entry, end: State::Entry, search: 0 };
        let mut blocks = vec![blank; function.block_bound()];
        let mut writes = vec![(None, 0); function.statement_bound()];
        for (rank, &block) in dominators.reverse_postorder().iter().enumerate().skip(1) {
            let mut incoming = function
                .predecessors(block)
                .map(|from| (dominators.rank(from) < rank).then(|| blocks[from.index()].end));
            let agreed = incoming.next().flatten().filter(|&it| incoming.all(|x| x == Some(it)));
            let start = agreed.unwrap_or(State::Join(block));
            let mut end = start;
            for write in function.statements(block).filter(|&it| unit.writes_memory(function, it)) {
                writes[write.index()].0 = Some(end);
                end = State::After(write);
            }
            blocks[block.index()] = BlockStates { start, end, search: 0 };
        }
        let oracle = Oracle::new(function, unit);
        Memory { oracle, dominators, writes, blocks, search: 0, pending: Vec::new() }
    }

    pub fn at_start(&self, block: BlockId) -> State {
        self.blocks[block.index()].start
    }

    pub fn at_end(&self, block: BlockId) -> State {
        self.blocks[block.index()].end
    }

    /// The state before a statement, if it makes a new one.
    #[inline]
    pub fn before(&self, statement: StatementId) -> Option<State> {
        self.writes.get(statement.index())?.0
    }

    /// The earliest state up from `state` in which `target` surely held the same bytes, or the
    /// first one on the way for which `is_goal` holds.
    pub fn last_change(
        &mut self,
        function: &Function,
        mut state: State,
        target: &Reference,
        budget: &mut usize,
        mut is_goal: impl FnMut(State) -> bool,
    ) -> State {
        while !is_goal(state) && *budget > 0 {
            *budget -= 1;
            let earlier = match state {
                State::Entry => None,
                State::After(write) => self.step_over(function, write, target),
                State::Join(block) => self.step_over_join(function, block, target, budget),
            };
            let Some(earlier) = earlier else { break };
            state = earlier;
        }
        state
    }

    fn step_over(
        &self,
        function: &Function,
        write: StatementId,
        target: &Reference,
    ) -> Option<State> {
        let matters = !function.is_removed(write) && self.oracle.may_write(function, write, target);
        self.before(write).filter(|_| !matters)
    }

    /// The state at the end of the join's dominator, if no path from there writes `target`.
    fn step_over_join(
        &mut self,
        function: &Function,
        join: BlockId,
        target: &Reference,
        budget: &mut usize,
    ) -> Option<State> {
        let goal = self.at_end(self.dominators.parent(join)?);
        self.search += 1;
        self.pending.clear();
        self.pending.push(State::Join(join));
        while let Some(state) = self.pending.pop() {
            let last_search = match state {
                _ if state == goal => continue,
                State::Entry => return None,
                State::After(write) => &mut self.writes[write.index()].1,
                State::Join(block) => &mut self.blocks[block.index()].search,
            };
            if std::mem::replace(last_search, self.search) == self.search {
                continue;
            }
            if let State::Join(block) = state {
                *budget = budget.checked_sub(function.incoming(block).len())?;
                let ends = function.predecessors(block).map(|from| self.blocks[from.index()].end);
                self.pending.extend(ends);
            } else if let State::After(write) = state {
                *budget = budget.checked_sub(1)?;
                self.pending.push(self.step_over(function, write, target)?);
            }
        }
        Some(goal)
    }
}
