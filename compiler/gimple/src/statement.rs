//! Statements, and the list that orders them within a block.

use gimlet_base::{Location, Symbols, define_id};

use crate::uses::OperandRange;
use crate::{BlockId, Form, Function, Intrinsic, Op, Position, SlotId, Ty, Value, ValueId};

define_id! {
    /// Never reused, and shared with PHIs and debug statements.
    pub struct StatementId;
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Statement {
    /// A pass may change it in place, but not between debug and real.
    pub op: Op,
    /// On an integer `Add`, `Sub`, `Mul` or `Neg`: the operation does not overflow as signed.
    /// It says so only where it stands: clear it when the statement is hoisted or merged.
    pub no_signed_wrap: bool,
    pub location: Location,
    /// The statement of this function that it was copied from.
    pub origin: Option<StatementId>,
    pub(crate) operands: OperandRange,
    pub(crate) results: Values,
    pub(crate) block: Option<BlockId>,
    pub(crate) previous: Option<StatementId>,
    pub(crate) next: Option<StatementId>,
}

/// A run of consecutive names: the results of a statement.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Values {
    start: u32,
    end: u32,
}

impl Values {
    pub const NONE: Values = Values { start: 0, end: 0 };

    /// `None` unless the names are consecutive.
    pub(crate) fn of(names: &[ValueId]) -> Option<Values> {
        let start = names.first()?.index() as u32;
        let run = Values { start, end: start + names.len() as u32 };
        run.eq(names.iter().copied()).then_some(run)
    }
}

impl From<ValueId> for Values {
    fn from(only: ValueId) -> Values {
        Values { start: only.index() as u32, end: only.index() as u32 + 1 }
    }
}

impl Iterator for Values {
    type Item = ValueId;

    #[inline]
    fn next(&mut self) -> Option<ValueId> {
        (self.start < self.end).then(|| {
            self.start += 1;
            ValueId::new(self.start as usize - 1)
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = (self.end - self.start) as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Values {}

impl Function {
    /// Every statement's index is below this.
    pub fn statement_bound(&self) -> usize {
        self.statements.len()
    }

    #[inline]
    pub fn results(&self, statement: StatementId) -> Values {
        self[statement].results
    }

    /// The first result.
    #[inline]
    pub fn result(&self, statement: StatementId) -> Option<ValueId> {
        self.results(statement).next()
    }

    /// The block of a statement that has not been removed.
    #[inline]
    pub fn block_of(&self, statement: StatementId) -> BlockId {
        self[statement].block.expect("the statement is in a block")
    }

    #[inline]
    pub fn is_removed(&self, statement: StatementId) -> bool {
        self[statement].block.is_none()
    }

    #[inline]
    pub fn first(&self, block: BlockId) -> Option<StatementId> {
        self[block].first
    }

    #[inline]
    pub fn last(&self, block: BlockId) -> Option<StatementId> {
        self[block].last
    }

    /// The following statement of the block. A removed statement remembers which that was, so a
    /// walk may remove the statement that it stands on.
    #[inline]
    pub fn next(&self, statement: StatementId) -> Option<StatementId> {
        self[statement].next
    }

    #[inline]
    pub fn previous(&self, statement: StatementId) -> Option<StatementId> {
        self[statement].previous
    }

    /// All statements of a block: PHIs, then the rest, debug statements among them.
    #[inline]
    pub fn statements(&self, block: BlockId) -> impl Iterator<Item = StatementId> {
        std::iter::successors(self.first(block), |&statement| self.next(statement))
    }

    #[inline]
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = StatementId> {
        self.statements(block).take_while(|&statement| self[statement].op.is_phi())
    }

    /// The statements of a block that are neither PHIs nor debug statements.
    #[inline]
    pub fn code(&self, block: BlockId) -> impl Iterator<Item = StatementId> {
        self.statements(block).filter(|&it| !self[it].op.is_phi() && !self[it].op.is_debug())
    }

    #[inline]
    pub fn is_terminator(&self, statement: StatementId) -> bool {
        match self[statement].op {
            Op::Cond { .. } | Op::Switch(_) | Op::ComputedGoto | Op::Goto => true,
            Op::Return | Op::Unreachable => true,
            Op::Asm(asm) => self.asms[asm].labels > 0,
            _ => false,
        }
    }

    /// The statement that chooses the block's successor. A block without one has one successor.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> Option<StatementId> {
        self.last(block).filter(|&last| self.is_terminator(last))
    }

    /// The symbol that a direct call names.
    #[inline]
    pub fn callee(&self, statement: StatementId) -> Option<gimlet_base::SymbolId> {
        let Op::Call(_) = self[statement].op else { return None };
        match *self.value(*self.operands(statement).first()?) {
            Value::Symbol(symbol, 0) => Some(symbol),
            _ => None,
        }
    }

    /// Whether control may come out of a statement more often than it went in, as with `setjmp`.
    pub fn returns_twice(&self, statement: StatementId, symbols: &Symbols) -> bool {
        self[statement].op == Op::Intrinsic(Intrinsic::SetJump)
            || self.callee(statement).is_some_and(|it| symbols[it].attributes.returns_twice)
    }

    /// The slot of a `LifeStart` or a `LifeEnd`.
    #[inline]
    pub fn marked_slot(&self, statement: StatementId) -> Option<SlotId> {
        let Op::Intrinsic(Intrinsic::LifeStart | Intrinsic::LifeEnd) = self[statement].op else {
            return None;
        };
        match *self.value(*self.operands(statement).first()?) {
            Value::Slot(slot, 0) => Some(slot),
            _ => None,
        }
    }

    /// Fresh names to be the results of one statement.
    pub fn new_names(&mut self, types: &[Ty]) -> Values {
        let bound = self.value_bound();
        for &ty in types {
            self.new_name(ty, None);
        }
        self.values_since(bound)
    }

    /// The names that have been made since [`Function::value_bound`] was `bound`.
    #[inline]
    pub fn values_since(&self, bound: usize) -> Values {
        Values { start: bound as u32, end: self.values.len() as u32 }
    }

    /// Adds a statement. [`Builder`](crate::Builder) is more convenient.
    pub fn insert(
        &mut self,
        position: Position,
        op: Op,
        operands: &[ValueId],
        results: Values,
        location: Location,
    ) -> StatementId {
        let statement = self.statements.next_idx();
        let (block, previous, next) = self.neighbours(position);
        let operands = self.add_operands(statement, operands, op.is_debug());
        self.statements.push(Statement {
            op,
            no_signed_wrap: false,
            location,
            origin: None,
            operands,
            results,
            block: Some(block),
            previous,
            next,
        });
        self.set_results(statement, results);
        self.join(block, previous, Some(statement));
        self.join(block, Some(statement), next);
        statement
    }

    /// Makes a statement the definition of these names, in place of its present results.
    #[inline]
    pub fn set_results(&mut self, statement: StatementId, results: Values) {
        self[statement].results = results;
        for result in results {
            self.name_mut(result).expect("a result is a name").definition = Some(statement);
        }
    }

    /// Makes a statement compute its results in another way. It keeps its id.
    pub fn rewrite(&mut self, statement: StatementId, op: Op, operands: &[ValueId]) {
        self[statement].op = op;
        self[statement].no_signed_wrap = false;
        self.set_operands(statement, operands);
    }

    pub fn move_to(&mut self, statement: StatementId, position: Position) {
        if position != Position::Before(statement) && position != Position::After(statement) {
            self.unlink(statement);
            self.link(statement, position);
        }
    }

    /// Deletes a statement. Binds of its results are rewritten in terms of its operands, or reset.
    /// Real uses may remain only in statements that will be deleted too; delete those first, so
    /// that the binds survive.
    pub fn remove(&mut self, statement: StatementId) {
        for result in self.results(statement) {
            if self.form == Form::Ssa && self.definition(result) == Some(statement) {
                self.salvage_binds(result);
            }
        }
        self.set_operands(statement, &[]);
        self.unlink(statement);
    }

    /// The block of a position, and the statements before and after it.
    #[inline(always)]
    fn neighbours(
        &self,
        position: Position,
    ) -> (BlockId, Option<StatementId>, Option<StatementId>) {
        let after = |at: StatementId| (self.block_of(at), Some(at), self.next(at));
        let before = |at: StatementId| (self.block_of(at), self.previous(at), Some(at));
        let first = |block: BlockId| (block, None, self.first(block));
        let last = |block: BlockId| (block, self.last(block), None);
        match position {
            Position::Before(at) => before(at),
            Position::After(at) => after(at),
            Position::First(block) => first(block),
            Position::Last(block) => last(block),
            Position::AfterPhis(block) => self.phis(block).last().map_or(first(block), after),
            Position::BeforeTerminator(block) => self.terminator(block).map_or(last(block), before),
        }
    }

    fn link(&mut self, statement: StatementId, position: Position) {
        let (block, previous, next) = self.neighbours(position);
        let linked = &mut self[statement];
        (linked.block, linked.previous, linked.next) = (Some(block), previous, next);
        self.join(block, previous, Some(statement));
        self.join(block, Some(statement), next);
    }

    /// Moves the statements from the start of the entry block up to `last` to an empty block.
    pub(crate) fn cut_off(&mut self, last: StatementId, block: BlockId) {
        let (first, rest) = (self.first(BlockId::ENTRY), self.next(last));
        self.join(BlockId::ENTRY, None, rest);
        self.join(block, None, first);
        self.join(block, Some(last), None);
        let mut cursor = first;
        while let Some(statement) = cursor {
            self[statement].block = Some(block);
            cursor = self.next(statement);
        }
    }

    fn unlink(&mut self, statement: StatementId) {
        let Statement { previous, next, .. } = self[statement];
        self.join(self.block_of(statement), previous, next);
        self[statement].block = None;
    }

    /// Makes `second` follow `first`, where `None` is an end of the block.
    #[inline]
    fn join(&mut self, block: BlockId, first: Option<StatementId>, second: Option<StatementId>) {
        match first {
            Some(first) => self[first].next = second,
            None => self[block].first = second,
        }
        match second {
            Some(second) => self[second].previous = first,
            None => self[block].last = first,
        }
    }
}
