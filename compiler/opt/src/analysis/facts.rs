//! What is known of values at one point of a walk: their ranges, and how pairs of them compare.
//!
//! A walk down the dominator tree calls [`Facts::enter`] on each block, which assumes the outcome of
//! the branch that leads there, and [`Facts::learn`] on each statement.

use gimlet_base::FxHashMap;
use gimlet_gimple::{
    BinaryOp, BlockId, Comparison, Dominators, EdgeId, Function, Op, StatementId, Ty, UnaryOp,
    Value, ValueId,
};

use super::range::Range;
use crate::Unit;

/// The ways in which two values may be ordered, as a set.
type Orders = u8;

const EQUAL: Orders = 1;
const LESS_AND_BELOW: Orders = 2;
const LESS_BUT_ABOVE: Orders = 4;
const GREATER_BUT_BELOW: Orders = 8;
const GREATER_AND_ABOVE: Orders = 16;
const UNORDERED: Orders = 32;
const ALL: Orders = 63;
const LESS: Orders = LESS_AND_BELOW | LESS_BUT_ABOVE;
const GREATER: Orders = GREATER_BUT_BELOW | GREATER_AND_ABOVE;
const BELOW: Orders = LESS_AND_BELOW | GREATER_BUT_BELOW;
const ABOVE: Orders = LESS_BUT_ABOVE | GREATER_AND_ABOVE;

/// The orders in which a comparison holds.
fn orders(comparison: Comparison) -> Orders {
    use std::cmp::Ordering::*;
    let (less, greater) = if comparison.is_unsigned() { (BELOW, ABOVE) } else { (LESS, GREATER) };
    let when = |order, orders: Orders| if comparison.holds(order) { orders } else { 0 };
    when(Some(Less), less)
        | when(Some(Equal), EQUAL)
        | when(Some(Greater), greater)
        | when(None, UNORDERED)
}

fn orders_of_ranges(a: Range, b: Range) -> Orders {
    let unless = |impossible: bool, orders: Orders| if impossible { !orders } else { !0 };
    let are_apart = a.max < b.min || b.max < a.min || a.high < b.low || b.high < a.low;
    let lacks_bit = |a: Range, b: Range| b.low == b.high && b.low & !a.bits != 0;
    unless(a.min >= b.max, LESS)
        & unless(a.max <= b.min, GREATER)
        & unless(a.low >= b.high, BELOW)
        & unless(a.high <= b.low, ABOVE)
        & unless(are_apart || lacks_bit(a, b) || lacks_bit(b, a), EQUAL)
        & unless(a.min >= 0 && b.min >= 0, LESS_BUT_ABOVE | GREATER_BUT_BELOW)
        & !UNORDERED
}

/// A comparison of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub comparison: Comparison,
    pub a: ValueId,
    pub b: ValueId,
}

impl Test {
    /// The test that a `Cond`, a `Compare` or a `Select` makes.
    pub fn of(function: &Function, statement: StatementId) -> Option<Test> {
        match (function[statement].op, function.operands(statement)) {
            (
                Op::Cond { comparison, .. } | Op::Compare(comparison) | Op::Select(comparison),
                &[a, b, ..],
            ) => Some(Test { comparison, a, b }),
            _ => None,
        }
    }

    /// What holds along an edge that leaves a `Cond`.
    pub fn along(function: &Function, edge: EdgeId) -> Option<Test> {
        let from = function[edge].from();
        let test = Test::of(function, function.terminator(from)?)?;
        Some(if function.outgoing(from)[0] == edge { test } else { test.inverted() })
    }

    pub fn inverted(self) -> Test {
        Test { comparison: self.comparison.inverted(), ..self }
    }

    pub fn swapped(self) -> Test {
        Test { comparison: self.comparison.swapped(), a: self.b, b: self.a }
    }

    /// Whether the range of `a` can hold all that the outcome tells.
    fn is_about_range(self, function: &Function) -> bool {
        let is_equality = matches!(self.comparison, Comparison::Eq | Comparison::Ne);
        function.ty(self.b).is_word()
            && function.as_int(self.b).is_some_and(|it| it == 0 || !is_equality)
    }

    fn ordered(self) -> Test {
        if self.a <= self.b { self } else { self.swapped() }
    }
}

enum Undo {
    Range(ValueId, u32),
    Relation((ValueId, ValueId), Option<Orders>),
}

/// An index into `Facts::ranges`, or one of these two.
const NOT_LEARNT: u32 = 0;
const NOTHING_KNOWN: u32 = 1;

/// How far to look into the definition of a name that the walk has not passed.
const ESTIMATE_DEPTH: u32 = 3;

/// A larger switch tells nothing about its index, which keeps the cost linear.
const LARGEST_SWITCH: usize = 64;

pub struct Facts<'a> {
    unit: Unit<'a>,
    index: Vec<u32>,
    ranges: Vec<Range>,
    relations: FxHashMap<(ValueId, ValueId), Orders>,
    undo: Vec<Undo>,
    /// The blocks that the walk is within, each with the checkpoint from before it.
    scopes: Vec<(BlockId, usize)>,
}

impl<'a> Facts<'a> {
    pub fn new(function: &Function, unit: Unit<'a>) -> Self {
        let mut ranges = Vec::with_capacity(2 * function.block_bound());
        ranges.resize(2, Range::full(Ty::I64));
        Facts {
            unit,
            index: vec![NOT_LEARNT; function.value_bound()],
            ranges,
            relations: FxHashMap::default(),
            undo: Vec::with_capacity(function.block_bound()),
            scopes: Vec::with_capacity(function.block_bound()),
        }
    }

    /// Of an integer of up to 64 bits.
    #[inline]
    pub fn range(&self, function: &Function, value: ValueId) -> Range {
        self.estimate(function, value, ESTIMATE_DEPTH)
    }

    /// The value of a name that can have only one.
    #[inline]
    pub fn constant(&self, name: ValueId) -> Option<i64> {
        self.ranges[*self.index.get(name.index())? as usize].as_constant()
    }

    fn estimate(&self, function: &Function, value: ValueId, depth: u32) -> Range {
        let ty = function.ty(value);
        match (self.index.get(value.index()).copied().unwrap_or(NOT_LEARNT), function.value(value))
        {
            (_, &Value::Int(value)) if ty.is_word() => Range::constant(ty, value as i64),
            (_, Value::Slot(..)) => Range::NOT_NULL,
            (_, &Value::Symbol(symbol, _)) if !self.unit.may_be_null(symbol) => Range::NOT_NULL,
            (NOT_LEARNT, Value::Name(name)) => match name.definition {
                Some(it) if depth > 0 && !function[it].op.is_phi() && !function.is_removed(it) => {
                    self.evaluate(function, it, ty, depth - 1)
                }
                _ => Range::full(ty),
            },
            (NOT_LEARNT | NOTHING_KNOWN, _) => Range::full(ty),
            (index, _) => self.ranges[index as usize],
        }
    }

    fn evaluate(&self, function: &Function, statement: StatementId, ty: Ty, depth: u32) -> Range {
        let range = |value| self.estimate(function, value, depth);
        let is_small = |value| function.ty(value).is_word();
        match (function[statement].op, function.operands(statement)) {
            _ if !ty.is_word() => Range::full(ty),
            (Op::Copy, &[a]) => range(a),
            (Op::Unary(op), &[a]) if is_small(a) => Range::unary(op, function.ty(a), ty, range(a)),
            (Op::Binary(BinaryOp::PointerPlus), _) => Range::full(ty),
            (Op::Binary(op), &[a, b]) => {
                Range::binary(op, ty, range(a), range(b), function[statement].no_signed_wrap)
            }
            (Op::Compare(_), _) => Range::between(ty, 0, 1),
            (Op::Select(comparison), &[a, b, x, y]) => {
                let test = Test { comparison, a, b };
                let if_true = self.range_given(function, x, test, depth);
                if_true.union(self.range_given(function, y, test.inverted(), depth))
            }
            _ => Range::full(ty),
        }
    }

    fn range_given(&self, function: &Function, value: ValueId, test: Test, depth: u32) -> Range {
        let range = self.estimate(function, value, depth);
        let test = if test.b == value { test.swapped() } else { test };
        if test.a != value {
            return range;
        }
        let other = self.estimate(function, test.b, depth);
        Some(range.given(function.ty(value), test.comparison, other))
            .filter(|narrowed| !narrowed.is_empty())
            .unwrap_or(range)
    }

    fn evaluate_phi(&self, function: &Function, phi: StatementId, result: ValueId) -> Range {
        let full = Range::full(function.ty(result));
        let (mut union, mut rises, mut falls) = (None::<Range>, None::<i64>, None::<i64>);
        for &edge in function.incoming(function.block_of(phi)) {
            let argument = function.phi_argument(phi, edge);
            let range = match Test::along(function, edge) {
                Some(test) => self.range_given(function, argument, test, ESTIMATE_DEPTH),
                None => self.range(function, argument),
            };
            match counter_step(function, result, argument) {
                Some(0) => {}
                Some(1..) => rises = rises.max(Some(range.max)),
                Some(_) => falls = Some(falls.map_or(range.min, |it| it.min(range.min))),
                None if range == full => return full,
                None => union = Some(union.map_or(range, |it| it.union(range))),
            }
        }
        match union {
            Some(start) if rises.or(falls).is_some() => {
                let min = falls.map_or(start.min, |it| it.min(start.min));
                let max = rises.map_or(start.max, |it| it.max(start.max));
                Range::between(function.ty(result), min.into(), max.into())
            }
            _ => union.unwrap_or(full),
        }
    }

    /// Works out the range of a statement's result from what is known here, and returns it.
    pub fn learn(&mut self, function: &Function, statement: StatementId) -> Option<Range> {
        let result = function.result(statement).filter(|&it| function.ty(it).is_word())?;
        let range = match function[statement].op {
            Op::Phi => self.evaluate_phi(function, statement, result),
            _ => self.evaluate(function, statement, function.ty(result), ESTIMATE_DEPTH),
        };
        self.set(function, result, range);
        Some(range).filter(|range| !range.is_empty())
    }

    fn set(&mut self, function: &Function, value: ValueId, range: Range) -> u32 {
        if self.index.len() <= value.index() {
            self.index.resize(function.value_bound(), NOT_LEARNT);
        }
        let mut index = NOTHING_KNOWN;
        if range != Range::full(function.ty(value)) && !range.is_empty() {
            index = self.ranges.len() as u32;
            self.ranges.push(range);
        }
        std::mem::replace(&mut self.index[value.index()], index)
    }

    /// Moves on to a later block in the preorder of the dominator tree.
    pub fn enter(&mut self, function: &Function, dominators: &Dominators, block: BlockId) {
        while let Some((_, checkpoint)) =
            self.scopes.pop_if(|it| !dominators.dominates(it.0, block))
        {
            self.roll_back(checkpoint);
        }
        self.scopes.push((block, self.checkpoint()));
        let mut entries = function
            .incoming(block)
            .iter()
            .filter(|&&it| !dominators.dominates(block, function[it].from()));
        if let (Some(&only), None) = (entries.next(), entries.next()) {
            self.assume_edge(function, only);
        }
    }

    pub fn checkpoint(&self) -> usize {
        self.undo.len()
    }

    /// Forgets what was assumed since a checkpoint.
    pub fn roll_back(&mut self, checkpoint: usize) {
        for undo in self.undo.drain(checkpoint..).rev() {
            match undo {
                Undo::Range(value, index) => self.index[value.index()] = index,
                Undo::Relation(pair, Some(orders)) => _ = self.relations.insert(pair, orders),
                Undo::Relation(pair, None) => _ = self.relations.remove(&pair),
            }
        }
    }

    pub fn assume_edge(&mut self, function: &Function, edge: EdgeId) {
        if let Some(test) = Test::along(function, edge) {
            return self.assume(function, test);
        }
        let from = function[edge].from();
        if let Some(switch) = function.last(from)
            && let Op::Switch(cases) = function[switch].op
            && function.switches[cases].len() <= LARGEST_SWITCH
            && function.outgoing(from)[0] != edge
        {
            let cases = function.switches[cases].iter();
            let mut ours =
                cases.filter(|it| function.outgoing(from)[it.successor as usize] == edge);
            let Some(first) = ours.next() else { return };
            let (index, last) = (function.operand(switch, 0), ours.next_back().unwrap_or(first));
            let range = Range::between(function.ty(index), first.low.into(), last.high.into());
            self.narrow(function, index, range);
        }
    }

    pub fn assume(&mut self, function: &Function, test: Test) {
        let Test { comparison, a, b } = test.ordered();
        if !test.is_about_range(function) {
            let before = self.relations.get(&(a, b)).copied();
            self.relations.insert((a, b), before.unwrap_or(!0) & orders(comparison));
            self.undo.push(Undo::Relation((a, b), before));
        }
        let ty = function.ty(a);
        if ty.is_word() {
            let Test { comparison, a, b } = test;
            let (left, right) = (self.range(function, a), self.range(function, b));
            self.narrow(function, a, left.given(ty, comparison, right));
            if function.is_name(b) {
                self.narrow(function, b, right.given(ty, comparison.swapped(), left));
            }
        }
    }

    /// Assumes that a value lies in a range, and what follows for the values it was made from.
    pub fn narrow(&mut self, function: &Function, mut value: ValueId, mut range: Range) {
        for _ in 0..ESTIMATE_DEPTH {
            let (ty, known) = (function.ty(value), self.range(function, value));
            range = range.intersection(ty, known);
            if !function.is_name(value) || range == known || range.is_empty() {
                return;
            }
            let before = self.set(function, value, range);
            self.undo.push(Undo::Range(value, before));
            (value, range) = match function.computation(value) {
                Some((Op::Unary(UnaryOp::ZeroExtend | UnaryOp::SignExtend), &[a])) => {
                    (a, Range::unary(UnaryOp::Truncate, ty, function.ty(a), range))
                }
                Some((Op::Binary(BinaryOp::Add), &[a, step])) if !function.is_name(step) => {
                    (a, Range::binary(BinaryOp::Sub, ty, range, self.range(function, step), false))
                }
                _ => return,
            };
        }
    }

    /// The outcome of a test, if it can have only one here.
    pub fn decide(&self, function: &Function, test: Test) -> Option<bool> {
        let Test { comparison, a, b } = test.ordered();
        let mut possible = match function.ty(a) {
            ty if ty.is_float() => EQUAL | LESS | GREATER | UNORDERED,
            Ty::I128 => EQUAL | LESS | GREATER,
            _ => orders_of_ranges(self.range(function, a), self.range(function, b)),
        };
        if a == b {
            possible &= EQUAL | UNORDERED;
        }
        if !test.is_about_range(function) {
            possible &= self.relations.get(&(a, b)).copied().unwrap_or(!0);
        }
        outcome(comparison, possible)
    }
}

fn outcome(comparison: Comparison, possible: Orders) -> Option<bool> {
    let (holds, fails) = (possible & orders(comparison), possible & ALL & !orders(comparison));
    (holds == 0 || fails == 0).then_some(holds != 0)
}

/// The outcome of comparing any values from two ranges, if it can have only one.
pub fn compare_ranges(comparison: Comparison, a: Range, b: Range) -> Option<bool> {
    outcome(comparison, orders_of_ranges(a, b))
}

/// `step`, if `next` is `counter + step` without overflow.
fn counter_step(function: &Function, counter: ValueId, next: ValueId) -> Option<i128> {
    match function.computation(next)? {
        _ if next == counter => Some(0),
        (Op::Binary(BinaryOp::Add), &[from, step])
            if from == counter && function[function.definition(next)?].no_signed_wrap =>
        {
            function.as_int(step)
        }
        _ => None,
    }
}
