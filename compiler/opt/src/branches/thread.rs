//! Jump threading: where the way into a join decides a branch after it, that way gets its own copy
//! of the blocks between, without the branch.
//!
//! ```text
//!   if (p) rc = work (p); else rc = 7;           if (!p) goto fail;
//!   if (rc != 0) goto fail;               =>     rc = work (p);
//!                                                if (rc != 0) goto fail;
//! ```
//!
//! A path passes the header of a loop only to leave that loop, so every loop keeps its one entry.

use gimlet_base::{BitSet, FxHashMap};
use gimlet_gimple::{BlockId, EdgeId, Function, Loops, Op, StatementId, ValueId};
use smallvec::{SmallVec, smallvec};

use crate::Context;
use crate::analysis::cost::{block_size, statement_size};
use crate::analysis::facts::{Facts, Test, compare_ranges};
use crate::analysis::range::Range;
use crate::cleanup::clean_cfg;
use crate::copy::{Copier, is_copyable};

/// The most instructions to copy for one path.
const BUDGET: usize = 8;
const LONGEST_PATH: usize = 8;
/// How many operators may lie between a test and what the path tells.
const DEEPEST: u32 = 3;

/// The edge into a join, and the edges that are sure to follow.
type Path = SmallVec<[EdgeId; LONGEST_PATH]>;

pub fn run(function: &mut Function, context: &mut Context) {
    let paths = find_paths(function, context);
    if paths.is_empty() {
        return;
    }
    let (mut copier, mut copies) = (Copier::default(), FxHashMap::default());
    let mut decided = Vec::new();
    for mut path in paths {
        // An edge further on may have been led to a copy already.
        let intact = path
            .windows(2)
            .take_while(|pair| function[pair[0]].to() == function[pair[1]].from())
            .count();
        path.truncate(intact + 1);
        let onward = Path::from_slice(&path[1..]);
        let blocks: SmallVec<[BlockId; LONGEST_PATH]> =
            onward.iter().map(|&edge| function[edge].from()).collect();
        if blocks.iter().all(|&block| function.terminator(block).is_none()) {
            continue;
        }
        let head = *copies.entry(onward.clone()).or_insert_with(|| {
            let copied = copier.copy_blocks(function, &blocks);
            for (&edge, &copy) in onward.iter().zip(&copied) {
                let position =
                    function.outgoing(function[edge].from()).iter().position(|&it| it == edge);
                let taken = function.outgoing(copy)[position.expect("an edge leaves its source")];
                decided.extend(
                    function.terminator(copy).into_iter().flat_map(|it| function.operands(it)),
                );
                function.resolve_branch(taken);
            }
            copied[0]
        });
        copier.enter(function, path[0], head);
    }
    copier.repair(function, context);
    decided.into_iter().for_each(|operand| context.unit.release(function, operand));
    clean_cfg(function, context.unit);
}

fn find_paths(function: &Function, context: &mut Context) -> Vec<Path> {
    let (dominators, loops) = (context.dominators(function), context.loops(function));
    let mut explorer = Explorer {
        function,
        loops: &loops,
        facts: Facts::new(function, context.unit),
        sizes: vec![None; function.block_bound()],
        budget: if context.unit.options.optimize_size { 0 } else { BUDGET },
    };
    let mut starts: Vec<EdgeId> = Vec::new();
    // What is assumed in a block matters only where it dominates a start, or a PHI.
    let mut matters = BitSet::new(function.block_bound());
    for &block in dominators.preorder()[1..].iter().rev() {
        let before = starts.len();
        starts.extend(function.outgoing(block).iter().rev().filter(|&&it| explorer.may_start(it)));
        if starts.len() > before || function.phis(block).next().is_some() || matters.contains(block)
        {
            matters.insert(block);
            matters.insert(dominators.parent(block).expect("only the entry has none"));
        }
    }
    let mut paths = Vec::new();
    for &block in dominators.preorder()[1..].iter().filter(|&&it| matters.contains(it)) {
        if starts.is_empty() {
            break;
        }
        explorer.facts.enter(function, &dominators, block);
        function.phis(block).for_each(|phi| _ = explorer.facts.learn(function, phi));
        while let Some(edge) = starts.pop_if(|edge| function[*edge].from() == block) {
            let checkpoint = explorer.facts.checkpoint();
            explorer.facts.assume_edge(function, edge);
            paths.extend(explorer.path_from(edge));
            explorer.facts.roll_back(checkpoint);
        }
    }
    paths
}

struct Explorer<'f, 'a> {
    function: &'f Function,
    loops: &'f Loops,
    /// Those at the start of the path.
    facts: Facts<'a>,
    sizes: Vec<Option<usize>>,
    budget: usize,
}

impl Explorer<'_, '_> {
    /// That of a copy, which lacks the branch and what only that needs.
    fn size(&mut self, block: BlockId) -> usize {
        let function = self.function;
        *self.sizes[block.index()].get_or_insert_with(|| match function.terminator(block) {
            _ if !is_copyable(function, block) => usize::MAX,
            None => block_size(function, block),
            Some(branch) if matches!(function[branch].op, Op::Return | Op::Unreachable) => {
                usize::MAX
            }
            Some(branch) => {
                let feeder = |&it: &StatementId| {
                    let first = Some(*function.operands(it).first()?)
                        .filter(|&it| function.use_count(it) == 1)?;
                    function
                        .definition(first)
                        .filter(|&it| function[it].op.is_pure() && function.block_of(it) == block)
                };
                let dropped: usize = std::iter::successors(Some(branch), feeder)
                    .map(|it| statement_size(function, it))
                    .sum();
                block_size(function, block) - dropped
            }
        })
    }

    /// Whether an edge enters a join, from which a branch is within reach.
    fn may_start(&mut self, edge: EdgeId) -> bool {
        let (function, mut size) = (self.function, 0usize);
        let onward = |&it: &BlockId| Some(function[function.fallthrough(it)?].to());
        function.incoming(function[edge].to()).len() > 1
            && std::iter::successors(Some(function[edge].to()), onward)
                .take(LONGEST_PATH - 1)
                .take_while(|&block| {
                    size = size.saturating_add(self.size(block));
                    size <= self.budget
                })
                .any(|block| function.terminator(block).is_some())
    }

    fn path_from(&mut self, entry: EdgeId) -> Option<Path> {
        let function = self.function;
        let (mut path, mut length, mut size, mut must_leave): (Path, _, _, _) =
            (smallvec![entry], 0, 0usize, None);
        while path.len() < LONGEST_PATH {
            let block = function[path[path.len() - 1]].to();
            size = size.saturating_add(self.size(block));
            if size > self.budget || path.iter().any(|&edge| function[edge].from() == block) {
                break;
            }
            if self.loops.is_header(block) {
                must_leave = must_leave.max(self.loops.innermost(block));
            }
            let Some(branch) = function.terminator(block) else {
                path.push(function.outgoing(block)[0]);
                continue;
            };
            let Some(taken) = self.decide(branch, &path) else { break };
            path.push(taken);
            match must_leave {
                Some(id) if self.loops.contains(id, function[taken].to()) => {}
                _ => (length, must_leave) = (path.len(), None),
            }
        }
        path.truncate(length);
        (length > 0).then_some(path)
    }

    fn decide(&self, branch: StatementId, path: &[EdgeId]) -> Option<EdgeId> {
        let function = self.function;
        match Test::of(function, branch) {
            Some(test) => {
                let outcome = self.outcome(test, path, DEEPEST)?;
                Some(function.outgoing(function.block_of(branch))[usize::from(!outcome)])
            }
            None => {
                let index = self.range(function.operand(branch, 0), path, DEEPEST).as_constant()?;
                Some(function.case_edge(branch, index))
            }
        }
    }

    fn outcome(
        &self,
        Test { comparison, a, b }: Test,
        path: &[EdgeId],
        depth: u32,
    ) -> Option<bool> {
        match (self.origin(a, path), self.origin(b, path)) {
            ((a, []), (b, [])) => self.facts.decide(self.function, Test { comparison, a, b }),
            _ if !self.function.ty(a).is_word() => None,
            _ => compare_ranges(comparison, self.range(a, path, depth), self.range(b, path, depth)),
        }
    }

    /// What a value at the end of a path is if PHIs are looked through, and the part of the path
    /// that leads to its definition: none if it was defined before.
    fn origin<'p>(&self, mut value: ValueId, mut path: &'p [EdgeId]) -> (ValueId, &'p [EdgeId]) {
        let function = self.function;
        while let Some(definition) = function.definition(value)
            && let Some(position) =
                path.iter().position(|&edge| function[edge].to() == function.block_of(definition))
        {
            if !function[definition].op.is_phi() {
                return (value, &path[..=position]);
            }
            (value, path) = (function.phi_argument(definition, path[position]), &path[..position]);
        }
        (value, &[])
    }

    fn range(&self, value: ValueId, path: &[EdgeId], depth: u32) -> Range {
        let (function, (value, path)) = (self.function, self.origin(value, path));
        let ty = function.ty(value);
        let range = |value| self.range(value, path, depth - 1);
        match function.computation(value) {
            _ if path.is_empty() => self.facts.range(function, value),
            _ if depth == 0 => Range::full(ty),
            Some((Op::Unary(op), &[a])) if function.ty(a).is_word() => {
                Range::unary(op, function.ty(a), ty, range(a))
            }
            Some((Op::Binary(op), &[a, b])) => Range::binary(op, ty, range(a), range(b), false),
            Some((Op::Compare(comparison), &[a, b])) => {
                match self.outcome(Test { comparison, a, b }, path, depth - 1) {
                    Some(outcome) => Range::constant(ty, outcome.into()),
                    None => Range::between(ty, 0, 1),
                }
            }
            _ => Range::full(ty),
        }
    }
}
