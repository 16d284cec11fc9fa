//! Terminators and edges. A PHI becomes a parameter of its block, and each edge passes all the
//! arguments at once, so the order of the copies is left to the allocator.

use gimlet_base::symbol::SymbolKind;
use gimlet_base::{FxHashMap, Location, ScopeId, Span};
use gimlet_gimple::{self as gimple, Comparison, EdgeId, Op, StatementId};
use smallvec::{SmallVec, smallvec};

use super::Expander;
use crate::{BlockId, Edge, Function, Kind};

pub type Edges = SmallVec<[Edge; 2]>;

impl<'a> Expander<'a> {
    /// Ends the current block, and returns the last statement that is still to be expanded.
    pub(super) fn expand_terminator(&mut self) -> Option<StatementId> {
        let gimple = self.gimple;
        let Some(terminator) = gimple.terminator(self.block) else {
            self.start_run(None);
            self.location = gimple[gimple.outgoing(self.block)[0]].location;
            let edges = self.edges();
            self.end_block(Kind::Jump, edges);
            return gimple.last(self.block);
        };
        self.start_run(Some(terminator));
        match (gimple[terminator].op, gimple.operands(terminator)) {
            (Op::Cond { comparison, .. }, &[a, b]) => {
                let edges = self.edges();
                if let Some(arithmetic) = self.tested_overflow(terminator) {
                    self.branch_on_overflow(arithmetic, terminator, comparison, edges);
                    return gimple.previous(arithmetic);
                }
                let test = self.compare(comparison, a, b);
                self.end_block(Kind::Branch(test), edges);
            }
            (Op::Switch(switch), &[index]) => self.expand_switch(index, &gimple.switches[switch]),
            (Op::ComputedGoto, &[address]) => {
                let machine = &self.options.machine;
                let target = match machine.branch_thunks || machine.branches_by_register {
                    true => self.reg(address).into(),
                    false => self.reg_or_mem(address),
                };
                let edges = self.edges();
                self.end_block(Kind::ComputedJump(target), edges);
            }
            (Op::Asm(asm), _) => self.expand_asm(terminator, asm),
            (Op::Return, values) => {
                if let Some((call, id)) = self.tail_call_before(terminator) {
                    self.start_run(Some(call));
                    self.expand_tail_call(call, id);
                    return gimple.previous(call);
                }
                if self.location.span.is_none() {
                    self.location = Location { span: gimple.end, scope: ScopeId::FUNCTION };
                }
                self.expand_return(values);
            }
            _ => self.end_block(Kind::Unreachable, smallvec![]),
        }
        gimple.previous(terminator)
    }

    /// The `Overflow` just before a branch, if only that branch asks whether it overflowed.
    fn tested_overflow(&self, branch: StatementId) -> Option<StatementId> {
        let gimple = self.gimple;
        let (Op::Cond { comparison: Comparison::Eq | Comparison::Ne, .. }, &[flag, zero]) =
            (gimple[branch].op, gimple.operands(branch))
        else {
            return None;
        };
        let arithmetic =
            gimple.definition(flag).filter(|&it| matches!(gimple[it].op, Op::Overflow { .. }))?;
        let mut earlier = std::iter::successors(gimple.previous(branch), |&it| gimple.previous(it));
        let fits = self.int(zero) == Some(0)
            && gimple.results(arithmetic).nth(1) == Some(flag)
            && gimple.use_count(flag) == 1
            && earlier.find(|&it| !gimple[it].op.is_debug()) == Some(arithmetic);
        fits.then_some(arithmetic)
    }

    /// `add` and `jo`, and the debug statements between the two.
    fn branch_on_overflow(
        &mut self,
        arithmetic: StatementId,
        branch: StatementId,
        comparison: Comparison,
        edges: Edges,
    ) {
        let gimple = self.gimple;
        (self.statement, self.location) = (Some(arithmetic), gimple[arithmetic].location);
        let overflows = self.overflowing(arithmetic);
        for statement in std::iter::successors(gimple.next(arithmetic), |&it| gimple.next(it)) {
            (self.statement, self.location) = (Some(statement), gimple[statement].location);
            if statement != branch {
                self.expand_statement(statement);
            }
        }
        let cond = if comparison == Comparison::Ne { overflows } else { overflows.invert() };
        self.end_block(Kind::Branch(cond.into()), edges);
    }

    /// The edges that leave the current block, with their arguments.
    pub(super) fn edges(&mut self) -> Edges {
        self.gimple.outgoing(self.block).iter().map(|&edge| self.edge(edge)).collect()
    }

    fn edge(&mut self, id: EdgeId) -> Edge {
        let target = self.gimple[id].to();
        let mut edge = Edge::new(self.blocks[target.index()].0, self.estimate.probability(id));
        for phi in self.merging_phis(target) {
            edge.args.extend(self.parts(self.gimple.phi_argument(phi, id)));
            let span = self.gimple.phi_argument_span(phi, id);
            edge.sources.resize(edge.args.len(), Location { span, scope: self.scope_of(span) });
        }
        edge
    }

    /// A PHI's argument has a span but no scope. This is the current scope, less the inlined calls
    /// whose code is not where the span is: that is in the last function to start before it.
    fn scope_of(&self, span: Span) -> ScopeId {
        let scopes = &self.gimple.scopes;
        let (mut best, mut nearest) = (self.location.scope, None);
        let mut innermost = best;
        for id in std::iter::successors(Some(best), |&id| scopes[id].parent) {
            let start = match (scopes[id].inlined, scopes[id].parent) {
                (Some((callee, _)), _) => self.symbols[callee].span.start,
                (None, None) => self.gimple.span.start,
                (None, Some(_)) => continue,
            };
            if start <= span.start && nearest < Some(start) {
                (best, nearest) = (innermost, Some(start));
            }
            innermost = scopes[id].parent.unwrap_or(id);
        }
        best
    }

    /// The PHIs that become parameters. One with a single argument is only a copy.
    fn merging_phis(&self, block: gimple::BlockId) -> impl Iterator<Item = StatementId> + use<'a> {
        let gimple = self.gimple;
        gimple.phis(block).filter(move |&phi| {
            gimple.incoming(block).len() > 1
                && gimple.results(phi).any(|it| gimple.use_count(it) > 0)
        })
    }

    pub(super) fn define_block_parameters(&mut self) {
        let gimple = self.gimple;
        let results = self.merging_phis(self.block).flat_map(|phi| gimple.results(phi));
        let params = results.flat_map(|result| self.dests(result)).collect();
        self.rtl.blocks[self.blocks[self.block.index()].0].params = params;
    }

    /// A block for a terminator's own use, that this share of the current block's runs reach.
    pub(super) fn add_block(&mut self, share: f32) -> BlockId {
        self.rtl.new_block(self.estimate.frequency(self.block) * share)
    }

    pub(super) fn begin_block(&mut self, added: BlockId) {
        self.added_block = Some((added, self.buffer.len()));
    }

    pub(super) fn end_block(&mut self, terminator: Kind, edges: Edges) {
        self.emit(terminator);
        let block = match self.added_block.take() {
            Some((added, start)) => {
                self.rtl.blocks[added].insns = self.buffer.split_off(start);
                added
            }
            None => self.blocks[self.block.index()].0,
        };
        self.rtl.blocks[block].succs = edges;
    }

    /// Lists the labels whose address is taken. Data may name one whose block is gone.
    pub(super) fn place_labels(&mut self) {
        let gimple = self.gimple;
        if !gimple.traits.exposes_labels {
            return;
        }
        let labelled = |&block: &gimple::BlockId| Some((gimple[block].label?, block));
        let blocks: FxHashMap<_, _> = self.estimate.order.iter().filter_map(labelled).collect();
        for (id, symbol) in self.symbols.iter() {
            if symbol.kind == (SymbolKind::Label { function: gimple.symbol }) {
                let block = blocks.get(&id).map_or(Function::ENTRY, |it| self.blocks[it.index()].0);
                let block = if block == Function::ENTRY { self.rtl.new_block(0.0) } else { block };
                self.rtl.labels.push((id, block));
            }
        }
    }
}
