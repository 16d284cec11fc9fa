//! The walk through statements: branches, loops and jumps.

use super::condition::Test;
use super::facts::{Basis, Key, Object, Pointer, Value};
use super::{Exits, Reach, Rounds, Walker};
use crate::prelude::*;

impl Walker<'_, '_, '_, '_> {
    pub(super) fn statement(&mut self, stmt: StmtId) {
        self.nested((), |it| it.statement_itself(stmt));
    }

    fn statement_itself(&mut self, stmt: StmtId) {
        let unit = self.unit;
        match unit[stmt].kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => self.effects(expr),
            StmtKind::Declare(decl, init) => self.declare(decl, init),
            StmtKind::Block(list) => drop(self.scope(list, None)),
            StmtKind::If { condition, then, otherwise } => {
                let test = self.test(condition);
                self.either(test, [Some(then), otherwise], |it, arm| {
                    arm.into_iter().for_each(|arm| it.statement(arm))
                });
            }
            StmtKind::While { condition, step, body } => self.while_loop(condition, step, body),
            StmtKind::DoWhile { body, condition } => self.do_loop(body, condition),
            StmtKind::Switch(id) => self.switch(&unit[id]),
            StmtKind::Label(label) => self.label(label),
            StmtKind::Goto(label) => {
                let reach = self.jump();
                self.jumps.entry(label).and_modify(|it| *it = reach.max(*it)).or_insert(reach);
            }
            StmtKind::Break => self.exits.on_break = self.exits.on_break.max(self.jump()),
            StmtKind::Continue => self.exits.continues |= self.jump() > Reach::Dead,
            StmtKind::Return(value) => {
                value.into_iter().for_each(|value| self.give_back(value));
                self.leave();
                self.jump();
            }
            StmtKind::ComputedGoto(target) => {
                self.value(target);
                self.jump();
            }
            StmtKind::Asm(_) => {
                (self.escape, self.rounds, self.has_stored) = (None, None, true);
                self.facts.forget();
            }
        }
    }

    /// Control goes elsewhere. Gives how this point was reached.
    pub(super) fn jump(&mut self) -> Reach {
        (self.escape, self.rounds) = (None, None);
        std::mem::replace(&mut self.reach, Reach::Dead)
    }

    fn declare(&mut self, decl: DeclId, init: Init) {
        match init {
            Init::None => self.check_variable_length(decl),
            Init::Value(value) => {
                let value = self.value(value);
                self.assign(decl, value);
            }
            Init::Parts(id) => {
                self.unit[self.unit[id].parts].iter().for_each(|part| _ = self.value(part.value))
            }
        }
    }

    pub(super) fn scope(&mut self, statements: List<StmtId>, result: Option<ExprId>) -> Value {
        let unit = self.unit;
        unit[statements].iter().for_each(|&stmt| self.statement(stmt));
        let value = result.map_or(Value::Unknown, |result| self.value(result));
        for &stmt in &unit[statements] {
            if let StmtKind::Declare(decl, _) = unit[stmt].kind
                && unit.local(decl).is_some_and(|it| it.address_taken)
                && !unit.types.has_variable_size(unit[decl].ty)
            {
                self.ended.insert(decl);
            }
        }
        value
    }

    /// Walks the arm for a test that holds, and then the other.
    pub(super) fn either<Arm, R>(
        &mut self,
        test: Test,
        arms: [Arm; 2],
        mut walk: impl FnMut(&mut Self, Arm) -> R,
    ) -> [R; 2] {
        let (entry, mark, mut outcomes) =
            (self.reach, self.facts.mark(), [true, false].into_iter());
        self.branches += 1;
        let [(first, a, after_first), (second, b, after_second)] = arms.map(|arm| {
            let outcome = outcomes.next();
            self.reach = match test.result {
                Some(result) if Some(result) != outcome => Reach::Dead,
                None if test.is_doubtful => entry.min(Reach::Doubtful),
                _ => entry,
            };
            if let Some((pointer, _)) = test.null_when.filter(|it| Some(it.1) == outcome) {
                let basis = Basis { since: self.time, is_last_round: false };
                let null = Pointer { basis, ..Pointer::to(Object::Null, None) };
                self.facts.set(Key::Variable(pointer), Value::Pointer(null), false);
            }
            self.escape = None;
            (walk(self, arm), self.facts.undo(mark), self.reach)
        });
        (self.branches, self.escape, self.reach) =
            (self.branches - 1, None, after_first.max(after_second));
        match (after_first, after_second) {
            (Reach::Dead, _) => self.facts.redo(b),
            (_, Reach::Dead) => self.facts.redo(a),
            _ => {
                self.facts.join(a, b);
                if test.is_doubtful {
                    self.reach = self.reach.max(entry);
                }
            }
        }
        [first, second]
    }

    /// Walks the body of a loop or a `switch`. Gives how it was left.
    fn body(&mut self, body: StmtId, head: (Reach, Option<Option<LabelId>>)) -> Exits {
        let outer = std::mem::replace(
            &mut self.exits,
            Exits { on_break: Reach::Dead, continues: false, head },
        );
        self.statement(body);
        std::mem::replace(&mut self.exits, outer)
    }

    /// Walks the body of a loop, which is reached as `reach` says, up to where `continue` leads.
    fn round(&mut self, body: StmtId, reach: Reach) -> Reach {
        (self.reach, self.escape) = (reach, None);
        let exits = self.body(body, self.exits.head);
        if exits.continues {
            self.facts.forget();
            self.reach = self.reach.max(reach);
        }
        exits.on_break
    }

    fn while_loop(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId) {
        let counted =
            condition.zip(step).and_then(|(condition, step)| self.count_rounds(condition, step));
        let (entry, outer) = (self.reach, self.rounds.take());
        self.facts.forget();
        self.branches += 1;
        let test = match (counted, condition) {
            (Some((_, _, 0)), _) => Test { result: Some(false), ..Test::default() },
            (Some((counter, last, count)), _) => {
                self.facts.set(
                    Key::Variable(counter),
                    Value::Number(last, Basis { since: self.time, is_last_round: true }),
                    false,
                );
                self.rounds = Some(Rounds {
                    counter,
                    last: count - 1,
                    branches: self.branches,
                    faults: Vec::new(),
                });
                Test::default()
            }
            (None, Some(condition)) => self.test(condition),
            (None, None) => Test { result: Some(true), ..Test::default() },
        };
        let inside = if test.result == Some(false) {
            Reach::Dead
        } else if test.is_doubtful {
            Reach::Doubtful
        } else {
            Reach::Live
        };
        let on_break = self.round(body, entry.min(inside));
        // An inner loop that is not counted, or not to its end, may never end or may leave this one.
        if let Some(rounds) = self.rounds.take() {
            self.report_rounds(rounds);
            self.rounds = outer;
        }
        let counting = self.rounds.take();
        step.into_iter().for_each(|step| self.effects(step));
        self.facts.forget();
        (self.branches, self.escape, self.rounds) = (self.branches - 1, None, counting);
        self.reach = if test.result == Some(true) { on_break } else { entry.max(on_break) };
    }

    /// For a loop like `for (i = 0; i < 8; i++)`: the counter, its last value and the number of rounds.
    fn count_rounds(&self, condition: ExprId, step: ExprId) -> Option<(DeclId, i128, u128)> {
        let (
            ExprKind::Compare(op, left, right),
            ExprKind::Modify { op: direction, target, value, .. },
        ) = (self.unit[condition].kind, self.unit[step].kind)
        else {
            return None;
        };
        let counter = self
            .unit
            .named(target)
            .filter(|&it| self.unit.named(self.unit.without_conversions(left)) == Some(it))?;
        let Value::Number(first, basis) = self.facts.get(Key::Variable(counter))? else {
            return None;
        };
        let bound = self
            .unit
            .int_value(right)
            .filter(|_| self.unit.int_value(value) == Some(1) && !basis.is_last_round)?;
        let (sign, past) = match (direction, op) {
            (BinaryOp::Add, CompareOp::Less) => (1, bound),
            (BinaryOp::Add, CompareOp::LessEqual) => (1, bound.checked_add(1)?),
            (BinaryOp::Subtract, CompareOp::Greater) => (-1, bound),
            (BinaryOp::Subtract, CompareOp::GreaterEqual) => (-1, bound.checked_sub(1)?),
            _ => return None,
        };
        let kinds = [target, left].map(|it| self.unit.types.int_kind(self.unit[it].ty));
        let fits = |value| {
            kinds
                .iter()
                .all(|kind| kind.is_some_and(|it| it.size() <= 8 && it.wrap(value) == value))
        };
        (fits(first) && fits(past))
            .then(|| (counter, past - sign, ((past - first) * sign).max(0) as u128))
    }

    fn do_loop(&mut self, body: StmtId, condition: ExprId) {
        let is_once = self.unit.int_value(condition) == Some(0);
        if !is_once {
            self.rounds = None;
            self.facts.forget();
        }
        let on_break = self.round(body, self.reach);
        if self.test(condition).result == Some(true) {
            self.jump();
        }
        if !is_once || on_break > Reach::Dead {
            self.facts.forget();
        }
        self.reach = self.reach.max(on_break);
    }

    fn switch(&mut self, switch: &Switch) {
        let (value, is_doubtful) = self.tested_value(switch.value);
        let chosen = match value {
            Value::Number(value, Basis { is_last_round: false, .. }) => {
                let case = switch.cases.iter().find(|it| (it.low..=it.high).contains(&value));
                Some(case.map(|it| it.label).or(switch.default))
            }
            _ => None,
        };
        let entry = self.jump();
        let exits = self.body(
            switch.body,
            (entry.min(if is_doubtful { Reach::Doubtful } else { Reach::Live }), chosen),
        );
        self.exits.continues |= exits.continues;
        self.facts.forget();
        let may_miss = chosen.map_or(switch.default.is_none(), |it| it.is_none());
        (self.escape, self.reach) =
            (None, self.reach.max(exits.on_break).max(if may_miss { entry } else { Reach::Dead }));
    }

    fn label(&mut self, label: LabelId) {
        let arriving = match (self.unit[label], self.exits.head) {
            (Label { name: None, .. }, (reach, chosen))
                if chosen.is_none_or(|it| it == Some(label)) =>
            {
                reach
            }
            (Label { symbol: Some(_), .. }, _) => Reach::Live,
            _ => self.jumps.get(&label).copied().unwrap_or(Reach::Dead),
        };
        self.reach = arriving.max(self.jump());
        self.facts.forget();
    }
}
