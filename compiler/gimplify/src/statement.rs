//! Statements, as labels and gotos.

use gimlet_base::Span;
use gimlet_base::options::Sanitizers;
use gimlet_gimple::{BinaryOp, Case, Comparison, Op, ValueId};
use gimlet_tree::{self as tree, ExprId, StmtId, StmtKind};

use crate::gimplifier::Gimplifier;
use crate::jump::Target;

impl Gimplifier<'_> {
    pub fn statement(&mut self, statement: StmtId) {
        let node = self.unit[statement];
        self.at(node.span, |this| {
            let marker = this.is_a_step(node.kind).then(|| this.mark_statement()).flatten();
            match node.kind {
                StmtKind::Empty => {}
                StmtKind::Expr(expr) => this.effect(expr),
                StmtKind::Declare(decl, init) => this.declare(decl, init),
                StmtKind::Block(_) => this.with_lifetimes(|this| this.in_block(statement, |_| {})),
                StmtKind::If { condition, then, otherwise } => {
                    this.choice(condition, then, otherwise)
                }
                StmtKind::While { condition, step, body } => {
                    this.repeat(true, body, step, condition)
                }
                StmtKind::DoWhile { body, condition } => {
                    this.repeat(false, body, None, Some(condition))
                }
                StmtKind::Switch(switch) => this.switch(&this.unit[switch]),
                StmtKind::Label(label) => {
                    this.note_label(label);
                    this.define_source_label(label)
                }
                StmtKind::Goto(label) => this.goto(label),
                StmtKind::ComputedGoto(address) => this.computed_goto(address),
                StmtKind::Break => this.leave_for(this.jumps.on_break.expect("inside a loop")),
                StmtKind::Continue => {
                    this.leave_for(this.jumps.on_continue.expect("inside a loop"))
                }
                StmtKind::Return(value) => {
                    this.location.span = this.place_of_return(value);
                    this.return_statement(value)
                }
                StmtKind::Asm(asm) => this.asm(&this.unit[asm]),
            }
            // As at `-O0`, a debugger passes over a statement that does nothing.
            if let Some(idle) = marker.filter(|&it| this.function.next(it).is_none()) {
                this.function.remove(idle);
            }
        });
    }

    /// Whether a debugger should be able to stop at its start.
    fn is_a_step(&self, kind: StmtKind) -> bool {
        use StmtKind::*;
        !matches!(kind, Empty | Block(_) | Label(_) | While { .. } | DoWhile { .. })
    }

    /// Lowers a block, and then runs `finish` while the block's variables are still in scope.
    pub fn in_block<T>(&mut self, block: StmtId, finish: impl FnOnce(&mut Self) -> T) -> T {
        let (node, unit) = (self.unit[block], self.unit);
        let statements = match node.kind {
            StmtKind::Block(list) => &unit[list],
            _ => std::slice::from_ref(&block),
        };
        let (scope, guard) = (self.location.scope, self.jumps.guard);
        // A compound literal has no declaration, but its block is still its scope.
        if self.sanitizes(Sanitizers::ADDRESS)
            || statements.iter().any(|&it| matches!(unit[it].kind, StmtKind::Declare(..)))
        {
            self.location.scope = self.function.new_scope(scope);
        }
        statements.iter().for_each(|&it| self.statement(it));
        let result = finish(self);
        let brace = Span { start: node.span.end.saturating_sub(1), end: node.span.end };
        self.at(brace, |this| this.run_guards(guard));
        (self.location.scope, self.jumps.guard) = (scope, guard);
        result
    }

    fn choice(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        if let Some(otherwise) = otherwise {
            return self.either(
                condition,
                |this| this.statement(then),
                |this| this.statement(otherwise),
            );
        }
        let [yes, no] = self.new_labels();
        self.branch(condition, [yes, no], None);
        self.define(yes);
        self.statement(then);
        self.define(no);
    }

    /// Any loop, with its test at the bottom.
    fn repeat(
        &mut self,
        tests_first: bool,
        body: StmtId,
        step: Option<ExprId>,
        condition: Option<ExprId>,
    ) {
        let [top, next, test, done] = self.new_labels();
        let is_endless =
            condition.is_none_or(|it| self.unit.int_value(it).is_some_and(|it| it != 0));
        if tests_first && !is_endless {
            self.count_line();
            self.emit().effect(Op::Goto, &[test]);
        }
        self.define(top);
        let (guard, outer) = (self.jumps.guard, (self.jumps.on_break, self.jumps.on_continue));
        self.jumps.on_break = Some(Target { label: done, guard });
        self.jumps.on_continue = Some(Target { label: next, guard });
        let inner_locals = self.closed_lifetimes();
        self.statement(body);
        (self.jumps.on_break, self.jumps.on_continue) = outer;
        self.define(next);
        self.end_lifetimes(inner_locals);
        if let Some(step) = step {
            self.at(self.unit[step].span, Self::mark_statement);
            self.effect(step);
        }
        self.define(test);
        match condition {
            Some(condition) => {
                self.at(self.unit[condition].span, Self::mark_statement);
                self.at(self.place(condition), |this| this.branch(condition, [top, done], None));
            }
            None => self.jump(top),
        }
        self.define(done);
        self.end_lifetimes(inner_locals);
        self.forget_lifetimes(inner_locals);
    }

    fn switch(&mut self, switch: &tree::Switch) {
        let value = self.scalar(switch.value);
        let done = self.function.new_label();
        let default = switch.default.map_or(done, |label| self.label(label));
        // Comparisons fold where the value is a constant, and serve for an `__int128`.
        if self.function.is_name(value) && self.function.ty(value).is_word() {
            self.multiway_jump(value, &switch.cases, default);
        } else {
            switch.cases.iter().for_each(|&case| self.test_case(value, case));
            self.jump(default);
        }
        let outer = self.jumps.on_break.replace(Target { label: done, guard: self.jumps.guard });
        let (inner_locals, outer_cases) = (self.closed_lifetimes(), self.lifetimes.cases);
        self.statement(switch.body);
        (self.jumps.on_break, self.lifetimes.cases) = (outer, outer_cases);
        self.define(done);
        self.end_lifetimes(inner_locals);
    }

    fn multiway_jump(&mut self, value: ValueId, source: &[tree::Case], default: ValueId) {
        let ty = self.function.ty(value);
        let mut operands = vec![value, default];
        let mut cases = Vec::with_capacity(source.len());
        for case in source.iter().filter(|case| case.low <= case.high) {
            let successor = operands.len() as u32 - 1;
            operands.push(self.label(case.label));
            let (low, high) = (ty.signed(case.low) as i64, ty.signed(case.high) as i64);
            if low <= high {
                cases.push(Case { low, high, successor });
            } else {
                // An unsigned range that straddles the sign bit.
                cases.push(Case { low, high: ty.signed_max() as i64, successor });
                cases.push(Case { low: ty.signed_min() as i64, high, successor });
            }
        }
        cases.sort_by_key(|case| case.low);
        let switch = self.function.switches.push(cases);
        self.emit().effect(Op::Switch(switch), &operands);
    }

    fn test_case(&mut self, value: ValueId, case: tree::Case) {
        let distance = self.emit().binary_int(BinaryOp::Sub, value, case.low);
        let width = self.function.int(self.function.ty(value), case.high.wrapping_sub(case.low));
        let (label, next) = (self.label(case.label), self.function.new_label());
        self.jump_if(Comparison::BelowEq, [distance, width], [label, next], None);
        self.define(next);
    }
}
