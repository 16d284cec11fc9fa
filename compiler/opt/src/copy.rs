//! Copies blocks within a function, and restores SSA form afterwards.
//!
//! ```text
//!   let mut copier = Copier::default();
//!   let copy = copier.copy_blocks(function, &[header]);     // as often as needed
//!   copier.enter(function, edge, copy[0]);                  // and any other edits of edges
//!   copier.repair(function, context);                       // once
//! ```
//!
//! Until the repair, a name that was copied means "the latest of it and its copies". Edges may be
//! edited and branches resolved meanwhile, but no value may be propagated and no PHI removed.

use gimlet_base::{FxHashMap, Span};
use gimlet_gimple::{
    BlockId, EdgeId, Function, Op, Position, StatementId, Ty, Use, ValueId, Values,
};
use smallvec::SmallVec;

use crate::Context;
use crate::ssa::{Definition, Reaching};

/// Whether a block may exist twice.
pub fn is_copyable(function: &Function, block: BlockId) -> bool {
    let jumps_abnormally =
        |last: StatementId| matches!(function[last].op, Op::ComputedGoto | Op::Asm(_));
    block > BlockId::EXIT
        && function[block].label.is_none()
        && !function.terminator(block).is_some_and(jumps_abnormally)
}

#[derive(Default)]
pub struct Copier {
    /// The copies of names that the latest call made.
    latest: FxHashMap<ValueId, ValueId>,
    /// Each original name, followed by all its copies.
    families: Vec<Family>,
    family_of: FxHashMap<ValueId, usize>,
}

struct Family {
    members: SmallVec<[ValueId; 3]>,
    /// The members that were copied, and whose uses may therefore mean another member.
    copied: SmallVec<[ValueId; 1]>,
}

impl Copier {
    /// Copies a region, and returns the new blocks in the same order. They must be listed in the
    /// order in which they run: reverse postorder, or along a path.
    ///
    /// Edges within the region lead to the copies, but for those back to its first block, which
    /// lead to the original like all that leave the region. Nothing enters the copy yet.
    pub fn copy_blocks(&mut self, function: &mut Function, blocks: &[BlockId]) -> Vec<BlockId> {
        self.latest.clear();
        let copies: Vec<BlockId> = blocks.iter().map(|_| function.new_block()).collect();
        let inner: FxHashMap<_, _> = blocks.iter().zip(&copies).skip(1).collect();
        let mut edges = Vec::new();
        for (&block, &copy) in blocks.iter().zip(&copies) {
            let mut cursor = function.first(block);
            while let Some(statement) = cursor {
                self.copy_statement(function, statement, copy);
                cursor = function.next(statement);
            }
            for &edge in function.outgoing(block) {
                let arguments = function.edge_arguments(edge);
                let arguments: SmallVec<[_; 4]> =
                    arguments.map(|(value, span)| (self.copy_of(value), span)).collect();
                edges.push((edge, copy, arguments));
            }
        }
        for (edge, from, arguments) in edges {
            let to = function[edge].to();
            let new = function.add_edge(from, inner.get(&to).map_or(to, |&&copy| copy));
            function[new].location = function[edge].location;
            function.set_edge_arguments(new, &arguments);
        }
        copies
    }

    /// What the latest call of `copy_blocks` made of a value.
    pub fn copy_of(&self, value: ValueId) -> ValueId {
        self.latest.get(&value).copied().unwrap_or(value)
    }

    /// Redirects an edge from a block to a copy of that block, with its PHI arguments.
    pub fn enter(&self, function: &mut Function, edge: EdgeId, copy: BlockId) {
        let arguments: SmallVec<[_; 8]> = function.edge_arguments(edge).collect();
        function.redirect_edge(edge, copy);
        function.set_edge_arguments(edge, &arguments);
    }

    fn copy_statement(&mut self, function: &mut Function, statement: StatementId, to: BlockId) {
        let original = function[statement];
        let operands: SmallVec<[ValueId; 4]> = match original.op {
            Op::Phi => SmallVec::new(),
            _ => function.operands(statement).iter().map(|&it| self.copy_of(it)).collect(),
        };
        let op = match original.op {
            Op::Call(call) => Op::Call(function.calls.push(function.calls[call].clone())),
            Op::Switch(cases) => {
                Op::Switch(function.switches.push(function.switches[cases].clone()))
            }
            op => op,
        };
        let results = self.copy_results(function, statement);
        let copy = function.insert(Position::Last(to), op, &operands, results, original.location);
        function[copy].no_signed_wrap = original.no_signed_wrap;
        function[copy].origin = Some(statement);
    }

    fn copy_results(&mut self, function: &mut Function, statement: StatementId) -> Values {
        let originals = function.results(statement);
        let types: SmallVec<[Ty; 2]> = originals.map(|it| function.ty(it)).collect();
        let copies = function.new_names(&types);
        for (original, copy) in originals.zip(copies) {
            function.set_variable(copy, function.name(original).and_then(|name| name.variable));
            self.latest.insert(original, copy);
            let index = *self.family_of.entry(original).or_insert(self.families.len());
            if index == self.families.len() {
                let members = smallvec::smallvec![original];
                self.families.push(Family { members, copied: SmallVec::new() });
            }
            self.family_of.insert(copy, index);
            let family = &mut self.families[index];
            family.members.push(copy);
            if !family.copied.contains(&original) {
                family.copied.push(original);
            }
        }
        copies
    }

    /// Makes each use of a copied name refer to the version that reaches it, and then removes the
    /// blocks that can no longer be reached.
    pub fn repair(self, function: &mut Function, context: &mut Context) {
        let mut reaching = Reaching::new(context.dominators(function));
        let (mut definitions, mut uses) = (Vec::new(), Vec::new());
        for family in &self.families {
            definitions.clear();
            definitions.extend(family.members.iter().filter_map(|&it| definition(function, it)));
            for &name in &family.copied {
                let home = definition(function, name).map(|it| it.block);
                let looks_outside = |it: &Use| {
                    function[it.statement].op.is_phi()
                        || Some(function.block_of(it.statement)) != home
                };
                uses.clear();
                uses.extend(
                    function.uses(name).chain(function.debug_uses(name)).filter(looks_outside),
                );
                reaching.resolve(function, name, &definitions, &uses);
            }
        }
        function.remove_unreachable_blocks();
    }
}

fn definition(function: &Function, value: ValueId) -> Option<Definition> {
    let statement = function.definition(value).filter(|&it| !function.is_removed(it))?;
    Some(Definition { block: function.block_of(statement), value, span: Span::NONE })
}
