//! Finds which of a name's several definitions reaches each use, adding PHIs where they meet.
//!
//! Definitions can meet only on their iterated dominance frontier. A use climbs the dominator tree
//! to the nearest definition or meeting point, and a PHI is made only when a use finds it, so none
//! is dead. Debug binds come last and make no PHIs.

use std::rc::Rc;

use gimlet_base::Span;
use gimlet_base::graph::Graph;
use gimlet_gimple::{BlockId, Dominators, Function, Op, Use, ValueId};
use smallvec::SmallVec;

/// The value that a name has at the end of a block which assigns it.
#[derive(Clone, Copy)]
pub struct Definition {
    pub block: BlockId,
    pub value: ValueId,
    pub span: Span,
}

/// What is known of the present name in one block.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// Marks from earlier rounds count as blank.
    round: u32,
    is_meeting_point: bool,
    at_start: Option<(ValueId, Span)>,
    at_end: Option<(ValueId, Span)>,
}

/// Serves any number of names, while the CFG stays as it is.
pub struct Reaching {
    dominators: Rc<Dominators>,
    frontiers: Vec<SmallVec<[BlockId; 4]>>,
    marks: Vec<Mark>,
    round: u32,
    path: Vec<BlockId>,
    phis: Vec<ValueId>,
}

impl Reaching {
    pub fn new(dominators: Rc<Dominators>) -> Self {
        Self { dominators, frontiers: vec![], marks: vec![], round: 0, path: vec![], phis: vec![] }
    }

    /// Rewrites `uses` of `name`, and returns the PHIs that this took. A use stands for the value
    /// at the start of its block; in a PHI, for that at the end of the predecessor.
    pub fn resolve(
        &mut self,
        function: &mut Function,
        name: ValueId,
        definitions: &[Definition],
        uses: &[Use],
    ) -> &[ValueId] {
        self.phis.clear();
        let (is_debug, mut is_marked) =
            (|f: &Function, it: Use| f[it.statement].op.is_debug(), false);
        for debug in [false, true] {
            for &at in uses {
                // A bind with several operands may have been reset already.
                let is_stale = function.operands(at.statement).get(at.index) != Some(&name);
                if is_debug(function, at) != debug || is_stale {
                    continue;
                }
                if let [only] = *definitions
                    && self.covers(function, only.block, at)
                {
                    function.set_operand(at.statement, at.index, only.value);
                    continue;
                }
                if !std::mem::replace(&mut is_marked, true) {
                    self.mark_definitions(function, definitions);
                }
                self.resolve_use(function, name, at);
            }
        }
        &self.phis
    }

    fn covers(&self, function: &Function, definer: BlockId, at: Use) -> bool {
        let block = function.block_of(at.statement);
        block != definer && self.dominators.dominates(definer, block)
    }

    fn resolve_use(&mut self, function: &mut Function, name: ValueId, at: Use) {
        let (block, op) = (function.block_of(at.statement), function[at.statement].op);
        let mut unfilled = self.phis.len();
        let found = match op {
            Op::Phi => {
                let from = function[function.incoming(block)[at.index]].from();
                self.at_end(function, name, from)
            }
            _ => self.at_start(function, name, block, !op.is_debug()),
        };
        match found {
            Some((value, _)) => function.set_operand(at.statement, at.index, value),
            None => function.reset_bind(at.statement),
        }
        while let Some(phi) = self.phis.get(unfilled).and_then(|&it| function.definition(it)) {
            unfilled += 1;
            let block = function.block_of(phi);
            for index in 0..function.incoming(block).len() {
                let edge = function.incoming(block)[index];
                if let Some((value, span)) = self.at_end(function, name, function[edge].from()) {
                    function.set_phi_argument(phi, edge, value, span);
                }
            }
        }
    }

    fn mark(&mut self, block: BlockId) -> &mut Mark {
        let mark = &mut self.marks[block.index()];
        if mark.round != self.round {
            *mark = Mark { round: self.round, ..Mark::default() };
        }
        mark
    }

    fn mark_definitions(&mut self, function: &Function, definitions: &[Definition]) {
        if self.marks.is_empty() {
            self.marks.resize(function.block_bound(), Mark::default());
            self.frontiers = frontiers(function, &self.dominators);
        }
        self.round += 1;
        for definition in definitions {
            self.mark(definition.block).at_end = Some((definition.value, definition.span));
            self.path.push(definition.block);
        }
        while let Some(block) = self.path.pop() {
            for index in 0..self.frontiers[block.index()].len() {
                let join = self.frontiers[block.index()][index];
                if !std::mem::replace(&mut self.mark(join).is_meeting_point, true) {
                    self.path.push(join);
                }
            }
        }
    }

    fn at_end(
        &mut self,
        function: &mut Function,
        name: ValueId,
        block: BlockId,
    ) -> Option<(ValueId, Span)> {
        self.mark(block).at_end.or_else(|| self.at_start(function, name, block, true))
    }

    /// `None` only if it would take a PHI that may not be added.
    fn at_start(
        &mut self,
        function: &mut Function,
        name: ValueId,
        mut block: BlockId,
        may_add_phi: bool,
    ) -> Option<(ValueId, Span)> {
        let found = loop {
            let mark = *self.mark(block);
            if mark.at_start.is_some() {
                break mark.at_start;
            }
            self.path.push(block);
            if mark.is_meeting_point {
                break may_add_phi.then(|| (self.add_phi(function, name, block), Span::NONE));
            }
            let Some(parent) = self.dominators.parent(block) else {
                break Some((function.undefined(function.ty(name)), Span::NONE));
            };
            if let Some(definition) = self.mark(parent).at_end {
                break Some(definition);
            }
            block = parent;
        };
        while let Some(block) = self.path.pop() {
            self.marks[block.index()].at_start = found;
        }
        found
    }

    fn add_phi(&mut self, function: &mut Function, name: ValueId, block: BlockId) -> ValueId {
        let (_, result) = function.add_phi(block, function.ty(name));
        function.set_variable(result, function.name(name).and_then(|name| name.variable));
        self.phis.push(result);
        result
    }
}

/// For each block, the joins that it reaches but does not strictly dominate.
fn frontiers(function: &Function, dominators: &Dominators) -> Vec<SmallVec<[BlockId; 4]>> {
    let mut frontiers = vec![SmallVec::new(); function.block_bound()];
    for &join in dominators.reverse_postorder() {
        let stop = dominators.parent(join);
        for from in function.predecessors(join).filter(|&from| dominators.is_reachable(from)) {
            let mut runner = Some(from);
            while let Some(block) = runner.filter(|_| runner != stop)
                && frontiers[block.index()].last() != Some(&join)
            {
                frontiers[block.index()].push(join);
                runner = dominators.parent(block);
            }
        }
    }
    frontiers
}
