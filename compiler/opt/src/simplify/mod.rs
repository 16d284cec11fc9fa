//! The simplifier: rewrites a pure computation into a cheaper or more canonical one, or finds a
//! value that already holds its result.
//!
//! It serves a walk down the dominator tree, and tries in turn: folding constants, the tables of
//! [`rules`] and [`comparisons`], what the ranges of the operands say, and the computations that the
//! walk has passed. Whatever a rule builds goes through the same steps.

#[macro_use]
mod pattern;

mod address;
mod comparisons;
pub mod data;
mod floats;
mod fold;
mod queries;
mod rules;
#[cfg(test)]
mod tests;
mod vectors;

use std::collections::hash_map::Entry;
use std::rc::Rc;

use gimlet_base::FxHashMap;
use gimlet_gimple::{
    BlockId, Builder, Dominators, Function, Op, StatementId, Ty, UnaryOp, ValueId,
};

pub use self::comparisons::narrowed;
use crate::Unit;
use crate::analysis::facts::{Facts, Test};

/// How many rules may apply for the sake of one statement.
const FUEL: u32 = 24;

/// How far compilation has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The function may yet be inlined, so an argument may yet become constant.
    Early,
    Late,
    /// No pass will analyse the code again, so it may take the shape that suits the machine.
    Last,
}

/// A computation with one result, which need not be a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub op: Op,
    pub ty: Ty,
    pub no_signed_wrap: bool,
    count: u8,
    operands: [ValueId; 4],
}

impl Expr {
    #[inline]
    pub fn new(op: Op, operands: &[ValueId], ty: Ty) -> Expr {
        let all =
            std::array::from_fn(|index| operands.get(index).copied().unwrap_or(ValueId::new(0)));
        Expr { op, ty, no_signed_wrap: false, count: operands.len() as u8, operands: all }
    }

    #[inline]
    pub fn operands(&self) -> &[ValueId] {
        &self.operands[..self.count.into()]
    }

    /// The form under which equal computations meet.
    fn key(mut self) -> Expr {
        if matches!(self.op, Op::Binary(op) if op.is_commutative())
            && self.operands[0] > self.operands[1]
        {
            self.operands.swap(0, 1);
        }
        Expr { no_signed_wrap: false, ..self }
    }
}

enum Rewrite {
    Value(ValueId),
    Expr(Expr),
}

impl From<ValueId> for Rewrite {
    fn from(value: ValueId) -> Self {
        Rewrite::Value(value)
    }
}

impl From<Expr> for Rewrite {
    fn from(expr: Expr) -> Self {
        Rewrite::Expr(expr)
    }
}

pub struct Simplifier<'f, 'a> {
    pub function: &'f mut Function,
    pub unit: Unit<'a>,
    pub stage: Stage,
    pub facts: Facts<'a>,
    pub dominators: Rc<Dominators>,
    /// The latest name for each computation. It serves only where its definition dominates.
    computed: FxHashMap<Expr, ValueId>,
    /// New statements go before this one.
    at: StatementId,
    fuel: u32,
}

impl<'f, 'a> Simplifier<'f, 'a> {
    pub fn new(
        function: &'f mut Function,
        unit: Unit<'a>,
        dominators: Rc<Dominators>,
        stage: Stage,
    ) -> Self {
        let facts = Facts::new(function, unit);
        let computed = FxHashMap::with_capacity_and_hasher(
            3 * dominators.preorder().len(),
            Default::default(),
        );
        Simplifier {
            function,
            unit,
            stage,
            facts,
            dominators,
            computed,
            at: StatementId::new(0),
            fuel: 0,
        }
    }

    /// Makes a statement the one that the walk stands on.
    pub fn stand_at(&mut self, statement: StatementId) {
        (self.at, self.fuel) = (statement, FUEL);
    }

    /// Simplifies the present statement, which is pure, and has one result and at most four operands.
    pub fn computation(&mut self) {
        let statement = self.at;
        let result = self.function.result(statement).expect("a computation has a result");
        let mut expr = Expr::new(
            self.function[statement].op,
            self.function.operands(statement),
            self.ty(result),
        );
        expr.no_signed_wrap = self.function[statement].no_signed_wrap;
        loop {
            match self.step(&expr) {
                Some(Rewrite::Value(value)) => return self.replace(statement, value),
                Some(Rewrite::Expr(simpler)) => {
                    self.rewrite(statement, simpler.op, simpler.operands());
                    self.function[statement].no_signed_wrap = simpler.no_signed_wrap;
                    expr = simpler;
                }
                None => break,
            }
        }
        if let Some(value) = self.record(statement, result, expr) {
            self.replace(statement, value);
        }
    }

    /// A value that holds the result of `expr` just before the present statement.
    pub fn make(&mut self, mut expr: Expr) -> ValueId {
        while let Some(rewrite) = self.step(&expr) {
            match rewrite {
                Rewrite::Value(value) => return value,
                Rewrite::Expr(simpler) => expr = simpler,
            }
        }
        let result = self.function.new_name(expr.ty, None);
        let statement = Builder::before(self.function, self.at).statement(
            expr.op,
            expr.operands(),
            result.into(),
        );
        self.function[statement].no_signed_wrap = expr.no_signed_wrap;
        self.record(statement, result, expr)
            .inspect(|_| self.function.remove(statement))
            .unwrap_or(result)
    }

    /// The outcome of a test, if it is known, and else its simplest form.
    pub fn test(&mut self, mut test: Test) -> Result<bool, Test> {
        loop {
            let expr = Expr::new(Op::Compare(test.comparison), &[test.a, test.b], Ty::I32);
            match self.step_test(&expr) {
                Some(Rewrite::Value(outcome)) => {
                    return Ok(self.function.as_int(outcome) != Some(0));
                }
                Some(Rewrite::Expr(Expr {
                    op: Op::Compare(comparison),
                    operands: [a, b, ..],
                    ..
                })) => {
                    test = Test { comparison, a, b };
                }
                _ => return Err(test),
            }
        }
    }

    /// Deletes a statement whose result equals `value`, and what only it needed.
    pub fn replace(&mut self, statement: StatementId, value: ValueId) {
        let operands = smallvec::SmallVec::<[_; 4]>::from_slice(self.function.operands(statement));
        self.function.replace_statement(statement, value);
        operands.into_iter().for_each(|operand| self.unit.release(self.function, operand));
    }

    /// Changes a statement, and deletes what only its old form needed.
    pub fn rewrite(&mut self, statement: StatementId, op: Op, operands: &[ValueId]) {
        let old = smallvec::SmallVec::<[_; 4]>::from_slice(self.function.operands(statement));
        self.function.rewrite(statement, op, operands);
        old.into_iter().for_each(|operand| self.unit.release(self.function, operand));
    }

    /// Whether a value may be used at the present statement, given that the walk has passed it.
    pub fn is_available(&self, value: ValueId) -> bool {
        reaches(self.function, &self.dominators, value, self.at)
    }

    pub fn is_alive(&self, value: ValueId) -> bool {
        self.function.definition(value).is_none_or(|it| !self.function.is_removed(it))
    }

    pub fn is_dominated_by(&self, block: BlockId) -> bool {
        self.dominators.dominates(block, self.function.block_of(self.at))
    }

    fn earlier(&self, expr: &Expr) -> Option<ValueId> {
        self.computed.get(&expr.key()).copied().filter(|&it| self.is_available(it))
    }

    /// Notes a computation in its final form, unless it is redundant: then it returns its value.
    fn record(&mut self, statement: StatementId, result: ValueId, expr: Expr) -> Option<ValueId> {
        let Simplifier { function, dominators, facts, computed, at, .. } = self;
        let entry = computed.entry(expr.key());
        if let Entry::Occupied(earlier) = &entry
            && *earlier.get() != result
            && reaches(function, dominators, *earlier.get(), *at)
        {
            return Some(*earlier.get());
        }
        if let Some(constant) = facts.learn(function, statement).and_then(|it| it.as_constant()) {
            return Some(function.int(expr.ty, constant.into()));
        }
        if !function.reads_rounding_mode(statement) {
            entry.insert_entry(result);
        }
        None
    }

    fn step(&mut self, expr: &Expr) -> Option<Rewrite> {
        let &first = expr.operands().first()?;
        let rewrite = match expr.op {
            Op::Copy => return Some(first.into()),
            _ if self.fuel == 0 => return None,
            Op::Shuffle => self.fold(expr).or_else(|| self.shuffle(expr)),
            Op::Select(_) if !self.ty(first).is_vector() => self.step_select(expr),
            _ if expr.ty.is_vector() || self.ty(first).is_vector() => {
                self.fold(expr).or_else(|| vectors::vectors(self, expr))
            }
            Op::Compare(_) => {
                return self.step_test(expr).or_else(|| comparisons::truth_values(self, expr));
            }
            _ => self.fold(expr).or_else(|| match expr.ty.is_int() && self.ty(first).is_int() {
                true => rules::integers(self, expr),
                false => floats::arithmetic(self, expr),
            }),
        };
        rewrite.inspect(|_| self.fuel = self.fuel.saturating_sub(1))
    }

    /// Gives a constant or another comparison.
    fn step_test(&mut self, expr: &Expr) -> Option<Rewrite> {
        let (Op::Compare(comparison), [a, b, ..]) = (expr.op, expr.operands) else { return None };
        let test = Test { comparison, a, b };
        if let Some(outcome) =
            self.fold_test(test).or_else(|| self.facts.decide(self.function, test))
        {
            return Some(self.function.int(expr.ty, outcome.into()).into());
        }
        let rewrite = match self.fuel {
            0 => None,
            _ if self.belongs_right(a, b) => {
                Some(expression!(self, expr.ty, {comparison.swapped()} b a).into())
            }
            _ if comparison.is_float() => floats::comparisons(self, expr),
            _ => comparisons::integers(self, expr),
        };
        rewrite.inspect(|_| self.fuel = self.fuel.saturating_sub(1))
    }

    fn step_select(&mut self, expr: &Expr) -> Option<Rewrite> {
        let (Op::Select(comparison), [a, b, x, y]) = (expr.op, expr.operands) else { return None };
        let test = Test { comparison, a, b };
        match self.test(test) {
            Ok(outcome) => Some(if outcome { x } else { y }.into()),
            Err(_) if x == y => Some(x.into()),
            Err(it) if it != test => {
                Some(Expr::new(Op::Select(it.comparison), &[it.a, it.b, x, y], expr.ty).into())
            }
            Err(_) if expr.ty.is_word() => comparisons::selections(self, expr),
            Err(_) => None,
        }
    }

    /// An operator of one operand. An integer conversion becomes whichever one the sizes call for.
    fn unary(&self, op: UnaryOp, a: ValueId, to: Ty) -> Expr {
        use UnaryOp::*;
        let from = self.ty(a);
        match op {
            _ if !op.is_conversion() => Expr::new(op.into(), &[a], from),
            _ if from == to => Expr::new(Op::Copy, &[a], to),
            ZeroExtend | SignExtend if to.size() < from.size() => {
                Expr::new(Truncate.into(), &[a], to)
            }
            _ => Expr::new(op.into(), &[a], to),
        }
    }

    fn second_type(&self, op: Op, first: ValueId) -> Ty {
        if matches!(op, Op::Binary(op) if op.is_shift()) { Ty::I32 } else { self.ty(first) }
    }
}

/// Whether a value is still defined, in a block that dominates the statement.
#[inline]
fn reaches(function: &Function, dominators: &Dominators, value: ValueId, at: StatementId) -> bool {
    function.definition(value).is_none_or(|it| {
        !function.is_removed(it)
            && dominators.dominates(function.block_of(it), function.block_of(at))
    })
}
