//! Operands, and the immediate uses of each name.
//!
//! The operands of a statement are a range in one vector. Each operand that is a name is also a
//! link in that name's list of uses; debug binds have a list of their own, so they count as no use.

use gimlet_base::{Span, define_id};

use crate::{EdgeId, Function, StatementId, ValueId};

define_id! { pub(crate) struct OperandId; }

#[derive(Clone, Copy, Debug, Default, Hash)]
pub(crate) struct OperandRange {
    start: u32,
    count: u32,
    capacity: u32,
}

#[derive(Clone, Copy, Hash)]
pub(crate) struct OperandLink {
    statement: StatementId,
    previous: Option<OperandId>,
    next: Option<OperandId>,
    /// Where a PHI's argument comes from in the source.
    pub(crate) span: Span,
}

/// One operand of one statement. In a PHI, `index` is also that of the incoming edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub statement: StatementId,
    pub index: usize,
}

impl Function {
    #[inline]
    pub fn operands(&self, statement: StatementId) -> &[ValueId] {
        let range = self[statement].operands;
        &self.operands.raw[range.start as usize..][..range.count as usize]
    }

    #[inline]
    pub fn operand(&self, statement: StatementId, index: usize) -> ValueId {
        self.operands(statement)[index]
    }

    /// How many operands are this name, debug binds aside. Constants count none.
    #[inline]
    pub fn use_count(&self, value: ValueId) -> usize {
        self.name(value).map_or(0, |name| name.use_count as usize)
    }

    #[inline]
    pub fn uses(&self, value: ValueId) -> impl Iterator<Item = Use> {
        self.use_list(self.name(value).and_then(|name| name.first_use))
    }

    pub fn debug_uses(&self, value: ValueId) -> impl Iterator<Item = Use> {
        self.use_list(self.name(value).and_then(|name| name.first_debug_use))
    }

    /// The one use of a name that has exactly one.
    #[inline]
    pub fn single_use(&self, value: ValueId) -> Option<Use> {
        self.uses(value).next().filter(|_| self.use_count(value) == 1)
    }

    #[inline]
    fn use_list(&self, first: Option<OperandId>) -> impl Iterator<Item = Use> {
        std::iter::successors(first, |&operand| self.links[operand].next).map(|operand| {
            let statement = self.links[operand].statement;
            Use { statement, index: operand.index() - self[statement].operands.start as usize }
        })
    }

    pub fn set_operand(&mut self, statement: StatementId, index: usize, value: ValueId) {
        self.assign(self.operand_id(statement, index), value);
    }

    pub fn set_operands(&mut self, statement: StatementId, values: &[ValueId]) {
        self.truncate_operands(statement, 0);
        self.reserve_operands(statement, values.len());
        for &value in values {
            self.push_operand(statement, value, Span::NONE);
        }
    }

    /// Makes every use of the name `old`, in debug binds too, a use of `new`.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        while let Some(name) = self.name(old).filter(|_| old != new)
            && let Some(operand) = name.first_use.or(name.first_debug_use)
        {
            self.assign(operand, new);
        }
    }

    /// The value that a PHI takes along an edge into its block.
    #[inline]
    pub fn phi_argument(&self, phi: StatementId, edge: EdgeId) -> ValueId {
        self.operand(phi, self[edge].index())
    }

    pub fn phi_argument_span(&self, phi: StatementId, edge: EdgeId) -> Span {
        self.links[self.operand_id(phi, self[edge].index())].span
    }

    pub fn set_phi_argument(&mut self, phi: StatementId, edge: EdgeId, value: ValueId, span: Span) {
        let operand = self.operand_id(phi, self[edge].index());
        self.assign(operand, value);
        self.links[operand].span = span;
    }

    /// The operands of a statement that is about to be added.
    #[inline]
    pub(crate) fn add_operands(
        &mut self,
        statement: StatementId,
        values: &[ValueId],
        is_debug: bool,
    ) -> OperandRange {
        let (start, count) = (self.operands.len() as u32, values.len() as u32);
        for &value in values {
            let operand = self.operands.push(value);
            let next = self.lead_uses(value, operand, is_debug);
            self.links.push(OperandLink { statement, previous: None, next, span: Span::NONE });
        }
        OperandRange { start, count, capacity: count }
    }

    #[inline]
    pub(crate) fn push_operand(&mut self, statement: StatementId, value: ValueId, span: Span) {
        let OperandRange { count, capacity, .. } = self[statement].operands;
        if count == capacity {
            self.reserve_operands(statement, (count as usize * 2).max(2));
        }
        self[statement].operands.count += 1;
        let operand = self.operand_id(statement, count as usize);
        self.operands[operand] = value;
        self.links[operand].span = span;
        self.link_use(operand);
    }

    pub(crate) fn swap_remove_operand(&mut self, statement: StatementId, index: usize) {
        let last = self.operands(statement).len() - 1;
        let (to, from) = (self.operand_id(statement, index), self.operand_id(statement, last));
        self.assign(to, self.operands[from]);
        self.links[to].span = self.links[from].span;
        self.truncate_operands(statement, last);
    }

    pub(crate) fn truncate_operands(&mut self, statement: StatementId, count: usize) {
        for index in count..self.operands(statement).len() {
            self.unlink_use(self.operand_id(statement, index));
        }
        self[statement].operands.count = count as u32;
    }

    /// Moves the operands to the end of the vector, if they need more room than they have.
    fn reserve_operands(&mut self, statement: StatementId, capacity: usize) {
        let old = self[statement].operands;
        if capacity <= old.capacity as usize {
            return;
        }
        let start = self.operands.len();
        let unused = OperandLink { statement, previous: None, next: None, span: Span::NONE };
        self.operands.resize(start + capacity, ValueId::new(0));
        self.links.resize(start + capacity, unused);
        self[statement].operands =
            OperandRange { start: start as u32, count: 0, capacity: capacity as u32 };
        for operand in (old.start..old.start + old.count).map(|it| OperandId::new(it as usize)) {
            self.unlink_use(operand);
            self.push_operand(statement, self.operands[operand], self.links[operand].span);
        }
    }

    #[inline]
    fn operand_id(&self, statement: StatementId, index: usize) -> OperandId {
        debug_assert!(index < self[statement].operands.count as usize);
        OperandId::new(self[statement].operands.start as usize + index)
    }

    fn assign(&mut self, operand: OperandId, value: ValueId) {
        if self.operands[operand] != value {
            self.unlink_use(operand);
            self.operands[operand] = value;
            self.link_use(operand);
        }
    }

    #[inline]
    fn link_use(&mut self, operand: OperandId) {
        let is_debug = self[self.links[operand].statement].op.is_debug();
        let next = self.lead_uses(self.operands[operand], operand, is_debug);
        (self.links[operand].previous, self.links[operand].next) = (None, next);
    }

    /// Makes an operand the first use of a name, and returns the one that was.
    #[inline]
    fn lead_uses(
        &mut self,
        value: ValueId,
        operand: OperandId,
        is_debug: bool,
    ) -> Option<OperandId> {
        let name = self.name_mut(value)?;
        name.use_count += u32::from(!is_debug);
        let head = if is_debug { &mut name.first_debug_use } else { &mut name.first_use };
        let next = head.replace(operand)?;
        self.links[next].previous = Some(operand);
        Some(next)
    }

    #[inline]
    fn unlink_use(&mut self, operand: OperandId) {
        let OperandLink { statement, previous, next, .. } = self.links[operand];
        let is_debug = self[statement].op.is_debug();
        let Some(name) = self.name_mut(self.operands[operand]) else { return };
        name.use_count -= u32::from(!is_debug);
        match previous {
            Some(previous) => self.links[previous].next = next,
            None if is_debug => name.first_debug_use = next,
            None => name.first_use = next,
        }
        if let Some(next) = next {
            self.links[next].previous = previous;
        }
    }
}
