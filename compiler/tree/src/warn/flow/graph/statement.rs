//! The flow of statements.

use super::{BlockId, Builder, Event, Exits, Slots};
use crate::prelude::*;

impl Builder<'_> {
    pub(super) fn statement(&mut self, stmt: StmtId) {
        let unit = self.unit;
        match unit[stmt].kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => self.effects(expr),
            StmtKind::Declare(decl, Init::None) => self.declare(decl),
            StmtKind::Declare(decl, Init::Value(value)) => {
                self.value(value);
                let is_free = self.take_freedom(value);
                self.free.insert(decl, is_free);
            }
            StmtKind::Declare(_, Init::Parts(id)) => {
                unit[unit[id].parts].iter().for_each(|it| self.value(it.value))
            }
            StmtKind::Block(list) => self.scope(list, None),
            StmtKind::If { condition, then, otherwise } => {
                self.either(condition, Some(then), otherwise, |it, arm| {
                    arm.into_iter().for_each(|arm| it.statement(arm));
                })
            }
            StmtKind::While { condition, step, body } => self.while_loop(condition, step, body),
            StmtKind::DoWhile { body, condition } => {
                let [top, test, end] = self.new_blocks();
                self.fall_into(top);
                self.body(body, end, Some(test));
                self.fall_into(test);
                self.branch(condition, top, end);
                self.start(end);
            }
            StmtKind::Switch(id) => self.switch(&unit[id]),
            StmtKind::Label(label) => {
                let Some(block) = self.block_of(label) else { return };
                self.fall_into(block);
                if unit[label].symbol.is_some() || unit[label].is_nonlocal {
                    self.graph.hidden_entries.push(block);
                }
            }
            StmtKind::Goto(label) => self.jump(self.block_of(label)),
            StmtKind::Break => self.jump(self.exits.on_break),
            StmtKind::Continue => self.jump(self.exits.on_continue),
            StmtKind::Return(_) | StmtKind::ComputedGoto(_) => {
                unit.for_each_expression(&unit[stmt], |value| self.value(value));
                if let StmtKind::Return(_) = unit[stmt].kind {
                    self.record(Event::Return);
                }
                self.jump(None);
            }
            StmtKind::Asm(id) => self.asm(&unit[id]),
        }
    }

    /// Starts to track a variable, if every access to it will be in plain sight.
    fn declare(&mut self, decl: DeclId) {
        let Decl { kind: DeclKind::Local(local), ty, .. } = self.unit[decl] else { return };
        let is_hidden = local.address_taken
            || local.is_captured
            || local.register.is_some()
            || ty.is_volatile();
        let is_simple =
            matches!(self.unit.types.class(ty), Class::Integer | Class::Float | Class::Pointer);
        if is_simple && !is_hidden && u32::from(self.slots_in_use) < Slots::BITS {
            self.slots[decl.index() - self.function.decls.start] = Some(self.slots_in_use);
            self.record(Event::Declare(self.slots_in_use));
            self.slots_in_use += 1;
        }
    }

    pub(super) fn scope(&mut self, statements: List<StmtId>, result: Option<ExprId>) {
        let (unit, outer_slots) = (self.unit, self.slots_in_use);
        unit[statements].iter().for_each(|&stmt| self.statement(stmt));
        result.into_iter().for_each(|result| self.value(result));
        self.slots_in_use = outer_slots;
    }

    pub(super) fn either<Arm>(
        &mut self,
        condition: ExprId,
        then: Arm,
        otherwise: Arm,
        walk: impl Fn(&mut Self, Arm),
    ) {
        let [on_true, on_false, end] = self.new_blocks();
        self.branch(condition, on_true, on_false);
        for (block, arm) in [(on_true, then), (on_false, otherwise)] {
            self.start(block);
            walk(self, arm);
            self.edge_to(end);
        }
        self.start(end);
    }

    fn body(&mut self, body: StmtId, on_break: BlockId, on_continue: Option<BlockId>) {
        let outer = self.exits;
        self.exits =
            Exits { on_break: Some(on_break), on_continue: on_continue.or(outer.on_continue) };
        self.statement(body);
        self.exits = outer;
    }

    fn while_loop(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId) {
        let [test, top, next, end] = self.new_blocks();
        self.fall_into(test);
        match condition {
            Some(condition) => self.branch(condition, top, end),
            None => self.edge_to(top),
        }
        self.start(top);
        self.body(body, end, Some(next));
        self.fall_into(next);
        step.into_iter().for_each(|step| self.effects(step));
        self.edge_to(test);
        self.start(end);
    }

    fn switch(&mut self, switch: &Switch) {
        let ([end], known) = (self.new_blocks(), self.unit.int_value(switch.value));
        self.value(switch.value);
        let cases = switch
            .cases
            .iter()
            .filter(|it| known.is_none_or(|value| (it.low..=it.high).contains(&value)));
        let targets: Vec<_> = cases.filter_map(|case| self.block_of(case.label)).collect();
        let is_boolean =
            self.unit.types.is_bool(self.unit[self.unit.without_conversions(switch.value)].ty);
        let is_covered = known.is_some() && !targets.is_empty() || is_boolean && targets.len() == 2;
        let otherwise = switch.default.and_then(|label| self.block_of(label)).unwrap_or(end);
        self.choose(switch.value, targets);
        self.jump((!is_covered).then_some(otherwise));
        self.body(switch.body, end, None);
        self.fall_into(end);
    }

    fn asm(&mut self, asm: &Asm) {
        asm.inputs.iter().for_each(|input| self.place(input.value));
        asm.outputs.iter().for_each(|output| self.store(output.value, None));
        let [next] = self.new_blocks();
        for &label in &asm.labels {
            self.block_of(label).into_iter().for_each(|target| self.edge_to(target));
        }
        self.fall_into(next);
    }
}
