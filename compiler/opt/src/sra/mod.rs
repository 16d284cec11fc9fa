//! Scalar replacement: keeps a slot in names, if it is only ever accessed at constant offsets.
//!
//! [`layout`] cuts each such slot into pieces. Here every access becomes copies to and from the
//! pieces' names, with shifts where sizes differ, and then those names are put into SSA form.
//!
//! ```text
//!   MEM <int> [&p.0] = x_1;
//!   MEM <int> [&p.0 + 4B] = y_2;      =>    return y_2;
//!   _3 = MEM <int> [&p.0 + 4B];
//!   return _3;
//! ```

mod layout;

use gimlet_base::IndexVec;
use gimlet_gimple::{
    Access, BinaryOp, Builder, Function, Op, Piece, SlotId, StatementId, Ty, Value, ValueId,
};
use layout::{Part, Survey};
use smallvec::SmallVec;

use crate::bytes::{concatenate, extract, int_like, repeated};
use crate::{Context, ssa};

pub fn run(function: &mut Function, context: &mut Context) {
    // No name may be live across a `setjmp`.
    if function.slots.is_empty() || function.traits.reentered {
        return;
    }
    let first_name = function.value_bound();
    let survey = Survey::of(function);
    let parts = survey.partition(function);
    if parts.iter().all(Vec::is_empty) {
        return;
    }
    let replacer = Replacer { parts, binds: context.unit.options.debug_info };
    for &statement in &survey.statements {
        replacer.replace(function, statement);
    }
    for (slot, parts) in replacer.parts.iter_enumerated().filter(|it| !it.1.is_empty()) {
        let Some(variable) = function.slots[slot].variable.take() else { continue };
        let name = function.variables[variable].spelling(context.unit.names);
        let scope = function.variables[variable].scope;
        let location = gimlet_base::Location { span: function.span, scope };
        context.report.remark(true, location, || match parts.len() {
            1 => format!("'{name}' is kept in a register"),
            count => format!("'{name}' is split into {count} scalars"),
        });
    }
    ssa::rename(function, context, first_name);
    forward_copies(function);
}

fn forward_copies(function: &mut Function) {
    let code = function.blocks().flat_map(|block| function.code(block));
    for copy in code.filter(|&it| function[it].op == Op::Copy).collect::<Vec<_>>() {
        function.replace_statement(copy, function.operand(copy, 0));
    }
}

struct Replacer {
    /// Empty for the slots that stay.
    parts: IndexVec<SlotId, Vec<Part>>,
    binds: bool,
}

/// An address in a slot that is being replaced.
#[derive(Clone, Copy)]
struct SlotOffset {
    slot: SlotId,
    offset: u64,
}

impl Replacer {
    fn slot_offset(&self, function: &Function, base: ValueId, offset: i32) -> Option<SlotOffset> {
        match *function.value(base) {
            Value::Slot(slot, at) if !self.parts[slot].is_empty() => {
                Some(SlotOffset { slot, offset: at.wrapping_add(offset.into()) as u64 })
            }
            _ => None,
        }
    }

    fn overlapping(&self, place: SlotOffset, size: u64) -> impl Iterator<Item = &Part> {
        let parts = &self.parts[place.slot];
        let first = parts.partition_point(|part| part.end() <= place.offset);
        parts[first..].iter().take_while(move |part| part.offset < place.offset + size)
    }

    fn replace(&self, function: &mut Function, statement: StatementId) {
        let op = function[statement].op;
        let offset = if let Op::Load(access) | Op::Store(access) = op { access.offset } else { 0 };
        let operands = SmallVec::<[_; 3]>::from_slice(function.operands(statement));
        if operands.iter().all(|&it| self.slot_offset(function, it, 0).is_none()) {
            return;
        }
        let place = self.slot_offset(function, operands[0], offset);
        let mut builder = Builder::before(function, statement);
        match (op, place, &operands[..]) {
            (Op::Load(_), Some(place), _) => {
                let result = builder.function.result(statement).expect("a load has a result");
                let ty = builder.function.ty(result);
                let value = self.read(&mut builder, place, ty);
                return function.rewrite(statement, Op::Copy, &[value]);
            }
            (Op::Store(_), Some(place), &[_, value]) => self.write(&mut builder, place, value),
            (Op::MemSet { .. }, Some(place), &[_, byte, size]) => {
                self.fill(&mut builder, place, byte, size)
            }
            (Op::MemCopy { .. }, _, &[to, from, size]) => self.copy(&mut builder, to, from, size),
            (Op::Intrinsic(_), ..) => {}
            _ => return function.reset_bind(statement),
        }
        function.remove(statement);
    }

    fn read(&self, builder: &mut Builder, place: SlotOffset, ty: Ty) -> ValueId {
        let end = place.offset + ty.size();
        let mut values = SmallVec::<[ValueId; 8]>::new();
        for part in self.overlapping(place, ty.size()) {
            let (from, to) = (part.offset.max(place.offset), part.end().min(end));
            if to - from == ty.size() {
                return extract(builder, part.name, from - part.offset, ty);
            }
            for (at, size) in layout::chunks(from, to, 8) {
                let chunk = Ty::int_of_size(size).expect("a chunk has the size of an integer");
                let chunk = if size == part.ty.size() { part.ty } else { chunk };
                values.push(extract(builder, part.name, at - part.offset, chunk));
            }
        }
        concatenate(builder, &values, ty)
    }

    /// No part straddles either end of a write.
    fn write(&self, builder: &mut Builder, place: SlotOffset, value: ValueId) {
        for part in self.overlapping(place, builder.function.ty(value).size()) {
            let value = extract(builder, value, part.offset - place.offset, part.ty);
            self.assign(builder, place.slot, part, value);
        }
    }

    fn assign(&self, builder: &mut Builder, slot: SlotId, part: &Part, value: ValueId) {
        builder.statement(Op::Copy, &[value], part.name.into());
        let slot = builder.function.slots[slot];
        if let Some(variable) = slot.variable.filter(|_| self.binds) {
            let piece = Piece { offset: part.offset as u32, size: part.ty.size() as u32 };
            builder.bind(variable, Some(piece).filter(|_| part.ty.size() < slot.size), part.name);
        }
    }

    fn fill(&self, builder: &mut Builder, place: SlotOffset, byte: ValueId, size: ValueId) {
        let size = builder.function.as_int(size).expect("the survey saw a constant size");
        for part in self.overlapping(place, size as u64) {
            let value = match builder.function.as_int(byte) {
                Some(byte) => repeated(builder.function, part.ty, byte),
                None if part.ty.is_vector() => {
                    let bytes = part.ty.viewed_as(Ty::I8).expect("a vector has several bytes");
                    let bytes = builder.splat(byte, bytes);
                    builder.bitcast(bytes, part.ty)
                }
                None => {
                    let wide = builder.resize(byte, int_like(part.ty), false);
                    let ones = repeated(builder.function, int_like(part.ty), 1);
                    let bits = builder.binary(BinaryOp::Mul, wide, ones);
                    builder.bitcast(bits, part.ty)
                }
            };
            self.assign(builder, place.slot, part, value);
        }
    }

    /// Reads everything before it writes anything, since the areas may overlap.
    fn copy(&self, builder: &mut Builder, to: ValueId, from: ValueId, size: ValueId) {
        let size = builder.function.as_int(size).expect("the survey saw a constant size") as u64;
        let (target, source) = (
            self.slot_offset(builder.function, to, 0),
            self.slot_offset(builder.function, from, 0),
        );
        let guide = target.or(source).expect("one side is being replaced");
        let mut values = SmallVec::<[_; 8]>::new();
        for part in self.overlapping(guide, size) {
            let step = part.offset - guide.offset;
            let access = Access::at(step as i32);
            let value = match source {
                Some(source) => {
                    let value = self.read(
                        builder,
                        SlotOffset { offset: source.offset + step, ..source },
                        part.ty,
                    );
                    builder.value(Op::Copy, &[value], part.ty)
                }
                None => builder.load(part.ty, from, access),
            };
            values.push((part, access, value));
        }
        for (part, access, value) in values {
            match target {
                Some(target) => self.assign(builder, target.slot, part, value),
                None => _ = builder.store(to, access, value),
            }
        }
    }
}
