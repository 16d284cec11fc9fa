//! Full redundancy elimination: one walk down the dominator tree that propagates constants and
//! copies, simplifies each statement, reuses earlier results and loads, and decides branches.
//!
//! Each step feeds the next at once, so one walk does what separate passes would need rounds for.
//!
//! ```text
//!   MEM <int> [p] = n;
//!   if (n > 9) {                          MEM <int> [p] = n;
//!     _1 = MEM <int> [p];          =>     if (n > 9)
//!     if (_1 > 0) return _1 / 4;            return n >>u 2;
//!   }
//! ```

mod branches;
mod builtins;
mod checks;
mod library;
mod loads;
mod printing;

use gimlet_base::symbol::Purity;
use gimlet_base::{FxHashMap, Location};
use gimlet_gimple::{
    BlockId, CallId, Function, Intrinsic, Op, Passing, Position, StatementId, Value, ValueId,
    Values,
};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::memory::{Memory, State};
use crate::cleanup::clean_cfg;
use crate::simplify::{Expr, Simplifier, Stage};

pub fn early(function: &mut Function, context: &mut Context) {
    run(function, context, Stage::Early);
}

pub fn late(function: &mut Function, context: &mut Context) {
    run(function, context, Stage::Late);
}

pub fn last(function: &mut Function, context: &mut Context) {
    run(function, context, Stage::Last);
}

fn run(function: &mut Function, context: &mut Context, stage: Stage) {
    let (unit, dominators) = (context.unit, context.dominators(function));
    let mut walk = Walk {
        memory: Memory::new(function, unit, dominators.clone()),
        state: State::Entry,
        contents: loads::Contents::with_room(2 * dominators.preorder().len()),
        calls: FxHashMap::default(),
        dead_ends: Vec::new(),
        redundant: context.report.wants_remarks.then(Vec::new),
        s: Simplifier::new(function, unit, dominators.clone(), stage),
    };
    let mut rest = &dominators.preorder()[1..];
    while let Some(&block) = rest.first() {
        let function = &mut *walk.s.function;
        if function
            .incoming(block)
            .iter()
            .any(|&edge| !dominators.dominates(block, function[edge].from()))
        {
            walk.block(block);
            rest = &rest[1..];
        } else {
            // The joins further on must not wait for values from here.
            let dead = dominators.subtree(block);
            dead.iter().for_each(|&block| function.retain_outgoing(block, |_| false));
            rest = &rest[dead.len()..];
        }
    }
    for (location, what) in walk.redundant.into_iter().flatten() {
        context.report.remark(true, location, || format!("{what} removed: its value is known"));
    }
    for call in walk.dead_ends {
        end_after(function, call);
    }
    clean_cfg(function, unit);
}

/// Cuts off what follows a call that does not return.
fn end_after(function: &mut Function, call: StatementId) {
    let (block, location) = (function.block_of(call), function[call].location);
    function.split_block_after(call);
    function.retain_outgoing(block, |_| false);
    function.insert(Position::Last(block), Op::Unreachable, &[], Values::NONE, location);
}

struct Walk<'f, 'a> {
    s: Simplifier<'f, 'a>,
    memory: Memory<'a>,
    /// That of memory before the present statement.
    state: State,
    contents: loads::Contents,
    /// The results of `const` calls, and of `pure` ones in one state of memory.
    calls: FxHashMap<(Expr, State), ValueId>,
    /// Calls that have turned out not to return.
    dead_ends: Vec<StatementId>,
    /// If remarks are wanted, the work that a known value has replaced.
    redundant: Option<Vec<(Location, &'static str)>>,
}

impl Walk<'_, '_> {
    fn block(&mut self, block: BlockId) {
        self.s.facts.enter(self.s.function, &self.s.dominators, block);
        self.state = self.memory.at_start(block);
        let mut cursor = self.s.function.first(block);
        while let Some(statement) = cursor {
            cursor = self.s.function.next(statement);
            if !self.s.function[statement].op.is_debug() {
                self.statement(statement);
            }
            if self.memory.before(statement).is_some() {
                self.state = State::After(statement);
            }
        }
    }

    fn statement(&mut self, statement: StatementId) {
        let (function, unit) = (&mut *self.s.function, self.s.unit);
        if function.is_removed(statement) {
            return;
        }
        if function.results(statement).all(|it| function.use_count(it) == 0)
            && unit.is_removable(function, statement)
        {
            return unit.discard(function, statement);
        }
        let op = function[statement].op;
        self.s.stand_at(statement);
        if !op.is_phi() {
            self.substitute_constants(statement);
        }
        match op {
            Op::Phi => self.phi(statement),
            Op::BuildVector => self.build_vector(statement),
            Op::Overflow { op, signed } => self.overflow(statement, op, signed),
            _ if op.is_pure() => self.s.computation(),
            Op::Load(_) => self.load(statement),
            Op::Store(_) => self.store(statement),
            Op::MemCopy { .. } | Op::MemSet { .. } => self.block_write(statement),
            Op::Call(call) => self.call(statement, call),
            Op::Intrinsic(Intrinsic::Check(trigger)) => self.check(statement, trigger),
            Op::Intrinsic(intrinsic) => self.intrinsic(statement, intrinsic),
            Op::Cond { expect, .. } => self.cond(statement, expect),
            Op::Switch(cases) => self.switch(statement, cases),
            _ => {}
        }
        if let Some(redundant) = &mut self.redundant
            && self.s.function.is_removed(statement)
        {
            let what = match op {
                Op::Load(_) => "load",
                Op::Call(_) => "call",
                Op::Binary(_) => "computation",
                _ => return,
            };
            redundant.push((self.s.function[statement].location, what));
        }
    }

    /// Visits the statements that were added since there were `bound`, and then `statement` again.
    fn revisit(&mut self, bound: usize, statement: StatementId) {
        for new in bound..self.s.function.statement_bound() {
            self.statement(StatementId::new(new));
        }
        self.statement(statement);
    }

    /// Uses the constants that the branches taken have shown names to equal.
    fn substitute_constants(&mut self, statement: StatementId) {
        let Simplifier { function, facts, unit, .. } = &mut self.s;
        for index in 0..function.operands(statement).len() {
            let name = function.operand(statement, index);
            if let Some(constant) = facts.constant(name) {
                let constant = function.int(function.ty(name), constant.into());
                function.set_operand(statement, index, constant);
                unit.release(function, name);
            }
        }
    }

    fn phi(&mut self, phi: StatementId) {
        if let Some(value) = self.only_value(phi).or_else(|| self.twin(phi)) {
            return self.s.replace(phi, value);
        }
        let result = self.s.function.result(phi).expect("a PHI has a result");
        if let Some(constant) =
            self.s.facts.learn(self.s.function, phi).and_then(|it| it.as_constant())
        {
            let constant = self.s.function.int(self.s.ty(result), constant.into());
            self.s.replace(phi, constant);
        }
    }

    /// The one value that a PHI has, not counting itself or undefined ones.
    fn only_value(&self, phi: StatementId) -> Option<ValueId> {
        let function = &*self.s.function;
        let arguments =
            function.operands(phi).iter().copied().filter(|&it| Some(it) != function.result(phi));
        let mut defined = arguments.clone().filter(|&it| *function.value(it) != Value::Undefined);
        let Some(value) = defined.next() else { return arguments.clone().next() };
        let is_earlier =
            || function.home(value) != function.block_of(phi) && self.s.is_available(value);
        (defined.all(|it| it == value) && (arguments.clone().all(|it| it == value) || is_earlier()))
            .then_some(value)
    }

    /// The result of a nearby PHI with the same arguments.
    fn twin(&self, phi: StatementId) -> Option<ValueId> {
        const NEARBY: usize = 8;
        let function = &*self.s.function;
        let earlier = std::iter::successors(function.previous(phi), |&it| function.previous(it));
        function.result(
            earlier.take(NEARBY).find(|&it| function.operands(it) == function.operands(phi))?,
        )
    }

    fn build_vector(&mut self, statement: StatementId) {
        let lanes = SmallVec::<[_; 16]>::from_slice(self.s.function.operands(statement));
        let result = self.s.function.result(statement).expect("a vector is built");
        if let Some(simpler) = self.s.built(&lanes, self.s.ty(result)) {
            self.s.replace(statement, simpler);
        }
    }

    fn call(&mut self, statement: StatementId, call: CallId) {
        if self.library_call(statement) {
            return;
        }
        let (function, unit) = (&*self.s.function, self.s.unit);
        let Some(callee) = function.callee(statement) else { return };
        if unit.symbols[callee].attributes.no_return
            || unit.callee_behavior(function, statement).is_some_and(|it| it.never_returns)
        {
            let mut later =
                std::iter::successors(function.next(statement), |&it| function.next(it))
                    .map(|it| function[it].op);
            if later.find(|op| !op.is_debug()) != Some(Op::Unreachable) {
                self.dead_ends.push(statement);
            }
            return;
        }
        let state = match unit.purity(function, statement) {
            Purity::Const => State::Entry,
            Purity::Pure => self.state,
            Purity::Impure => return,
        };
        let (operands, call) = (function.operands(statement), &function.calls[call]);
        let is_plain =
            !call.forwards_varargs && call.passing.iter().all(|&it| it == Passing::Scalar);
        if let Some(result) = function.result(statement)
            && is_plain
            && operands.len() <= 4
            && function.results(statement).len() == 1
        {
            let key = (Expr::new(Op::Call(CallId::new(0)), operands, function.ty(result)), state);
            match self.calls.get(&key).filter(|&&earlier| self.s.is_available(earlier)) {
                Some(&earlier) => self.s.replace(statement, earlier),
                None => _ = self.calls.insert(key, result),
            }
        }
    }
}
