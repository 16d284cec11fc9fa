//! The bytes that a statement reads and writes.

use gimlet_base::{BitSet, Symbols};
use gimlet_gimple::{
    Access, Function, Intrinsic, Op, Passing, SlotId, StatementId, Ty, Value, ValueId,
};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Copy)]
pub struct Area {
    /// Which operand of the statement `base` is.
    pub operand: usize,
    pub base: ValueId,
    pub offset: i64,
    /// `None` if only the last operand of a `MemCopy` or a `MemSet` tells.
    pub size: Option<u64>,
    /// 0 if it is not known.
    pub align: u64,
    pub is_write: bool,
}

/// What is read comes first.
pub fn areas(function: &Function, statement: StatementId) -> SmallVec<[Area; 2]> {
    use Intrinsic::*;
    let operands = function.operands(statement);
    let block = |operand: usize, size, is_write| Area {
        operand,
        base: operands[operand],
        offset: 0,
        size,
        align: 0,
        is_write,
    };
    let scalar = |value: Option<ValueId>, access: Access, is_write| {
        let size = value.map(|it| function.ty(it).size());
        let (offset, align) = (access.offset.into(), access.align.into());
        Area { offset, align, ..block(0, size, is_write) }
    };
    let atomic = Access { align: Ty::I128.size() as u8, ..Access::default() };
    let length = || function.as_int(operands[2]).map(|it| it as u64);
    match function[statement].op {
        Op::Load(access) => smallvec![scalar(function.result(statement), access, false)],
        Op::Store(access) => smallvec![scalar(Some(operands[1]), access, true)],
        Op::MemCopy { .. } => smallvec![block(1, length(), false), block(0, length(), true)],
        Op::MemSet { .. } => smallvec![block(0, length(), true)],
        Op::Intrinsic(AtomicLoad(_)) => {
            smallvec![scalar(function.result(statement), atomic, false)]
        }
        Op::Intrinsic(
            AtomicStore(_) | AtomicExchange(_) | AtomicFetchAdd(_) | AtomicCompareExchange(_),
        ) => smallvec![scalar(Some(operands[1]), atomic, true)],
        Op::Call(call) => {
            let arguments = (1..).zip(&function.calls[call].passing);
            let copied = arguments.filter_map(|(operand, passing)| match *passing {
                Passing::Memory { size, .. } => Some(block(operand, Some(size), false)),
                _ => None,
            });
            copied.collect()
        }
        _ => SmallVec::new(),
    }
}

impl Area {
    /// Its size, if that is a scalar's and it lies within aligned words of 8 bytes as one does.
    pub fn natural_size(&self) -> Option<u64> {
        let fits = |size: u64| size == 1 || self.align >= size.min(8);
        self.size.filter(|&size| size.is_power_of_two() && size <= 16 && fits(size))
    }

    /// The slot that it lies wholly in, if its address shows that.
    pub fn slot(&self, function: &Function) -> Option<SlotId> {
        let Value::Slot(slot, at) = *function.value(self.base) else { return None };
        self.fits(at, function.slots[slot].size).then_some(slot)
    }

    /// Whether it lies wholly in a variable or a literal that it names.
    pub fn is_in_symbol(&self, function: &Function, symbols: &Symbols) -> bool {
        match (*function.value(self.base), function.computation(self.base)) {
            (Value::Symbol(symbol, at), _) => self.fits(at, symbols[symbol].size),
            (_, Some((Op::ThreadAddress(symbol), _))) => self.fits(0, symbols[symbol].size),
            _ => false,
        }
    }

    fn fits(&self, at: i64, room: u64) -> bool {
        let start = i128::from(at) + i128::from(self.offset);
        start >= 0 && self.size.is_some_and(|size| start + i128::from(size) <= room.into())
    }
}

pub fn is_scope_mark(op: Op) -> bool {
    matches!(op, Op::Intrinsic(Intrinsic::Poison | Intrinsic::Unpoison))
}

/// The slots that a statement names, each with the index of the operand.
pub fn named_slots(
    function: &Function,
    statement: StatementId,
) -> impl Iterator<Item = (usize, SlotId)> {
    let operands = function.operands(statement).iter().enumerate();
    operands.filter_map(|(index, &it)| match *function.value(it) {
        Value::Slot(slot, _) => Some((index, slot)),
        _ => None,
    })
}

/// The slots whose addresses serve for more than accesses that are plainly within them.
pub fn addressed_slots(function: &Function) -> BitSet<SlotId> {
    let mut addressed = BitSet::new(function.slots.len());
    for statement in function.blocks().flat_map(|block| function.statements(block)) {
        let op = function[statement].op;
        if op.is_debug() || is_scope_mark(op) {
            continue;
        }
        for (index, slot) in named_slots(function, statement) {
            let is_plain = |it: &Area| it.operand == index && it.slot(function).is_some();
            if !areas(function, statement).iter().any(is_plain) {
                addressed.insert(slot);
            }
        }
    }
    addressed
}
