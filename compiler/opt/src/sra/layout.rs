//! Chooses the slots to replace, and cuts each into parts.
//!
//! Every write begins and ends at a cut, so it replaces whole parts. Loads cut too, except inside
//! a scalar that is stored as one. Slots that are copied to one another share their cuts.

use gimlet_base::{Idx, IndexVec};
use gimlet_gimple::{Function, Op, SlotId, StatementId, Ty, Value, ValueId};

use crate::loops::vectorize::has_vector_registers;

const LARGEST_SLOT: u64 = 512;
/// A larger block is better moved or cleared in memory.
const LARGEST_BLOCK: u64 = 160;
const MOST_PARTS: usize = 48;
/// How many copies from slot to slot a cut can travel.
const SHARING_ROUNDS: usize = 2;

/// Some bytes of a slot, and the name that will hold them.
pub struct Part {
    pub offset: u64,
    pub ty: Ty,
    pub name: ValueId,
}

impl Part {
    pub fn end(&self) -> u64 {
        self.offset + self.ty.size()
    }
}

/// What the accesses say about one byte of a slot.
#[derive(Clone, Copy, Default)]
struct Byte {
    is_used: bool,
    /// A write begins or ends here.
    must_cut: bool,
    /// A load begins or ends here.
    may_cut: bool,
    is_inside_store: bool,
    /// The type of the narrowest scalar that is accessed from here.
    ty: Option<Ty>,
}

#[derive(Default)]
struct Usage {
    is_rejected: bool,
    /// One more than the slot has, once it is accessed.
    bytes: Vec<Byte>,
    has_extended: bool,
    has_other_types: bool,
}

pub struct Survey {
    slots: IndexVec<SlotId, Usage>,
    /// All that mention a slot.
    pub statements: Vec<StatementId>,
    copies: Vec<([(SlotId, usize); 2], usize)>,
}

impl Survey {
    pub fn of(function: &Function) -> Survey {
        let slots = function.slots.iter().map(|_| Usage::default()).collect();
        let mut survey = Survey { slots, statements: Vec::new(), copies: Vec::new() };
        for parameter in &function.parameters {
            if let Value::Slot(slot, _) = *function.value(parameter.value) {
                survey.slots[slot].is_rejected = true;
            }
        }
        for statement in function.blocks().flat_map(|block| function.statements(block)) {
            for (index, &operand) in function.operands(statement).iter().enumerate() {
                let Value::Slot(slot, offset) = *function.value(operand) else { continue };
                if survey.statements.last() != Some(&statement) {
                    survey.statements.push(statement);
                }
                if !function[statement].op.is_debug() && !survey.slots[slot].is_rejected {
                    let noted = survey.note(function, statement, index, slot, offset);
                    survey.slots[slot].is_rejected = noted.is_none();
                }
            }
        }
        survey.share_cuts();
        survey
    }

    /// `None` if this use of the slot's address keeps it in memory.
    fn note(
        &mut self,
        function: &Function,
        statement: StatementId,
        index: usize,
        slot: SlotId,
        offset: i64,
    ) -> Option<()> {
        let (op, operands) = (function[statement].op, function.operands(statement));
        let (displacement, ty) = match (op, index) {
            (Op::Load(it), 0) if !it.volatile => {
                (it.offset, Some(function.ty(function.result(statement)?)))
            }
            (Op::Store(it), 0) if !it.volatile => (it.offset, Some(function.ty(operands[1]))),
            (Op::MemCopy { volatile: false, .. }, 0 | 1) | (Op::MemSet { volatile: false }, 0) => {
                (0, None)
            }
            _ => return function.marked_slot(statement).map(drop),
        };
        let size = match ty {
            Some(ty) => ty.size(),
            None => u64::try_from(function.as_int(operands[2])?)
                .ok()
                .filter(|&it| it <= LARGEST_BLOCK)?,
        } as usize;
        let length = Some(function.slots[slot].size).filter(|&it| it <= LARGEST_SLOT)? as usize;
        let start = usize::try_from(offset.checked_add(displacement.into())?).ok()?;
        let usage = &mut self.slots[slot];
        usage.bytes.resize(length + 1, Byte::default());
        let bytes = usage.bytes.get_mut(start..=start + size)?;
        let is_load = matches!(op, Op::Load(_));
        for end in [0, size] {
            *(if is_load { &mut bytes[end].may_cut } else { &mut bytes[end].must_cut }) = true;
        }
        for (position, byte) in bytes[..size].iter_mut().enumerate() {
            byte.is_used = true;
            byte.is_inside_store |= position > 0 && matches!(op, Op::Store(_));
        }
        bytes[0].ty = narrowest(bytes[0].ty, ty);
        // The bits of an `F80` cannot be moved to or from any other type.
        usage.has_extended |= ty == Some(Ty::F80);
        usage.has_other_types |= ty != Some(Ty::F80) || start % 16 != 0;
        if let (Op::MemCopy { .. }, 1, &Value::Slot(to, at)) =
            (op, index, function.value(operands[0]))
        {
            self.copies.push(([(slot, start), (to, at as usize)], size));
        }
        (!(usage.has_extended && usage.has_other_types)).then_some(())
    }

    fn share_cuts(&mut self) {
        let both_ways =
            |&([a, b], size): &([(SlotId, usize); 2], usize)| [(a, b, size), (b, a, size)];
        let copies = self.copies.iter().chain(self.copies.iter().rev()).flat_map(both_ways);
        for ((from, from_start), (to, to_start), size) in
            (0..SHARING_ROUNDS).flat_map(|_| copies.clone())
        {
            if self.slots[from].is_rejected || self.slots[to].is_rejected {
                continue;
            }
            for step in 0..size {
                let source = self.slots[from].bytes[from_start + step];
                let target = &mut self.slots[to].bytes[to_start + step];
                target.may_cut |= source.is_cut();
                target.ty = narrowest(target.ty, source.ty);
            }
        }
    }

    /// The parts of each slot, with fresh names; none for a slot that stays in memory.
    pub fn partition(&self, function: &mut Function) -> IndexVec<SlotId, Vec<Part>> {
        let widest = if has_vector_registers(function) { 16 } else { 8 };
        let parts_of = |(slot, usage): (usize, &Usage)| {
            let layout = if usage.is_rejected { Vec::new() } else { usage.layout(widest) };
            let variable = function.slots[SlotId::from_usize(slot)].variable;
            let fits = layout.len() <= MOST_PARTS;
            let part = |(offset, ty)| Part { offset, ty, name: function.new_name(ty, variable) };
            layout.into_iter().filter(|_| fits).map(part).collect()
        };
        self.slots.iter().enumerate().map(parts_of).collect()
    }
}

fn narrowest(a: Option<Ty>, b: Option<Ty>) -> Option<Ty> {
    a.into_iter().chain(b).min_by_key(|ty| ty.size())
}

impl Byte {
    fn is_cut(self) -> bool {
        self.must_cut || (self.may_cut && !self.is_inside_store)
    }
}

impl Usage {
    fn layout(&self, widest: u64) -> Vec<(u64, Ty)> {
        let mut layout = Vec::new();
        let mut start = 0;
        for end in (1..self.bytes.len()).filter(|&at| self.bytes[at].is_cut()) {
            let (first, size) = (self.bytes[start], (end - start) as u64);
            match first.ty {
                _ if !first.is_used => {}
                Some(ty) if ty.size() == size => layout.push((start as u64, ty)),
                _ => {
                    layout.extend(chunks(start as u64, end as u64, widest).map(|(offset, size)| {
                        (offset, Ty::int_of_size(size).filter(|_| size < 16).unwrap_or(Ty::I64x2))
                    }))
                }
            }
            start = end;
        }
        layout
    }
}

/// Covers `from..to` with offsets and sizes that are powers of two, aligned up to eight bytes.
pub fn chunks(mut from: u64, to: u64, largest: u64) -> impl Iterator<Item = (u64, u64)> {
    std::iter::from_fn(move || {
        let alignment = if from.is_multiple_of(8) { largest } else { 1 << from.trailing_zeros() };
        let size = alignment.min(1 << (to - from).checked_ilog2()?);
        from += size;
        Some((from - size, size))
    })
}
