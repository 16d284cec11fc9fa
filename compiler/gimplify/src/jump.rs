//! Labels and jumps.

use gimlet_base::{DeclId, FxHashMap, Location, Span};
use gimlet_gimple::{BlockId, Builder, Op, StatementId, Ty, ValueId};
use gimlet_tree::{ExprId, LabelId};

use crate::cleanup::Cleanups;
use crate::gimplifier::Gimplifier;

/// Where `break` or `continue` leads, and the innermost guard in scope there.
#[derive(Clone, Copy)]
pub struct Target {
    pub label: ValueId,
    pub guard: Option<DeclId>,
}

#[derive(Default)]
pub struct Jumps {
    pub on_break: Option<Target>,
    pub on_continue: Option<Target>,
    /// The innermost local in scope that has a cleanup or a variable size.
    pub guard: Option<DeclId>,
    /// How many calls of `alloca` have been lowered. Their memory outlives any scope.
    pub allocas: usize,
    pub cleanups: Cleanups,
    labels: FxHashMap<LabelId, ValueId>,
    /// The one block that makes all computed gotos, and the name that holds their target.
    dispatch: Option<(ValueId, ValueId)>,
    /// For each label whose address is taken, the block that only `dispatch` leads to.
    landings: Vec<ValueId>,
    pub returns: Vec<StatementId>,
    /// Under coverage, what stands for the line of the latest `case`.
    pub case_line: Option<StatementId>,
}

impl Gimplifier<'_> {
    pub fn new_labels<const COUNT: usize>(&mut self) -> [ValueId; COUNT] {
        std::array::from_fn(|_| self.function.new_label())
    }

    pub fn define(&mut self, label: ValueId) {
        self.emit().effect(Op::Label(None), &[label]);
    }

    pub fn falls_through(&self) -> bool {
        !self.function.last(BlockId::ENTRY).is_some_and(|last| self.function.is_terminator(last))
    }

    /// A jump that the source does not spell out. It is left out where nothing can reach it.
    pub fn jump(&mut self, label: ValueId) {
        if self.falls_through() {
            let mut builder = self.emit();
            builder.location = Location { span: Span::NONE, ..builder.location };
            builder.effect(Op::Goto, &[label]);
        }
    }

    /// A `goto`, `break` or `continue`.
    pub fn leave_for(&mut self, target: Target) {
        self.count_line();
        if self.leave_guards(target.guard, Some(target.label)) {
            self.emit().effect(Op::Goto, &[target.label]);
        }
    }

    pub fn label(&mut self, label: LabelId) -> ValueId {
        *self.jumps.labels.entry(label).or_insert_with(|| self.function.new_label())
    }

    pub fn define_source_label(&mut self, id: LabelId) {
        let label = self.label(id);
        if let Some(symbol) = self.unit[id].symbol {
            let landing = self.function.new_label();
            self.function.traits.exposes_labels = true;
            self.jump(label);
            self.emit().effect(Op::Label(Some(symbol)), &[landing]);
            self.jump(label);
            self.jumps.landings.push(landing);
        }
        self.define(label);
        self.count_label(id);
    }

    pub fn goto(&mut self, id: LabelId) {
        if self.unit[id].function != self.id {
            return self.nonlocal_goto(id);
        }
        let label = self.label(id);
        self.leave_for(Target { label, guard: self.unit[id].guard });
    }

    pub fn label_address(&mut self, label: LabelId) -> ValueId {
        let symbol = self.unit[label].symbol.expect("the label's address is taken");
        self.function.symbol_address(symbol, 0)
    }

    /// With one shared block, `n` gotos and `m` labels need `n + m` edges rather than `n * m`.
    pub fn computed_goto(&mut self, address: ExprId) {
        let address = self.scalar(address);
        let (label, target) = *self.jumps.dispatch.get_or_insert_with(|| {
            (self.function.new_label(), self.function.new_name(Ty::POINTER, None))
        });
        self.assign_name(target, address);
        self.emit().effect(Op::Goto, &[label]);
    }

    pub fn dispatch_computed_gotos(&mut self) {
        if let Some((label, target)) = self.jumps.dispatch {
            self.function.traits.pinned = true;
            self.location = Location::NONE;
            self.define(label);
            let operands = [&[target], &self.jumps.landings[..]].concat();
            self.emit().effect(Op::ComputedGoto, &operands);
        }
    }

    /// Ends the body. Several returns become jumps to one, at the closing brace.
    pub fn finish_returns(&mut self) {
        self.location.span = self.function.end;
        let function = &self.function;
        let last =
            std::iter::successors(function.last(BlockId::ENTRY), |&it| function.previous(it))
                .find(|&it| !function[it].op.is_debug());
        let ends_in_return = last.is_some() && self.jumps.returns.last().copied() == last;
        if self.jumps.returns.len() == usize::from(ends_in_return) {
            if !ends_in_return {
                self.mark_statement();
                self.return_statement(None);
            }
            return;
        }
        if !ends_in_return && self.result_address.is_some() {
            self.return_statement(None);
        }
        let (label, function) = (self.function.new_label(), &mut self.function);
        let types = function.returns.clone();
        let results: Vec<ValueId> = function.new_names(&types).collect();
        for statement in std::mem::take(&mut self.jumps.returns) {
            for (&result, value) in results.iter().zip(function.operands(statement).to_vec()) {
                Builder::before(function, statement).statement(Op::Copy, &[value], result.into());
            }
            function.rewrite(statement, Op::Goto, &[label]);
        }
        self.define(label);
        self.mark_statement();
        if self.options.coverage.is_on() {
            self.location.span = Span::NONE;
        }
        self.emit().effect(Op::Return, &results);
    }
}
