//! The bits of an object that belong to no value, which `__builtin_clear_padding` and
//! `-ftrivial-auto-var-init` make zeros of.

use gimlet_gimple::{BinaryOp, Comparison, Ty};
use gimlet_tree::{FloatKind, Record, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue};
use crate::lvalue::Address;

/// The bytes of a `long double` that hold its value.
pub const X87_BYTES: u64 = 10;

impl Gimplifier<'_> {
    fn has_padding(&self, ty: Type) -> bool {
        match self.types.kind(ty) {
            TypeKind::Array { element, .. } | TypeKind::Complex(element) => {
                self.has_padding(element)
            }
            TypeKind::Float(kind) => kind.format() == FloatKind::LongDouble.format(),
            TypeKind::Record(id) => {
                let record = &self.types[id];
                !self.gaps(record, self.types.fixed_size(ty).unwrap_or(0)).is_empty()
                    || record.fields().any(|it| self.has_padding(self.types[it].ty))
            }
            _ => false,
        }
    }

    /// The runs of bits in a record that belong to no member. What is padding inside a member of a
    /// union may be part of another, so there the members are looked into.
    fn gaps(&self, record: &Record, size: u64) -> Vec<(u64, u64)> {
        let mut used = Vec::new();
        self.members_bits(record, 0, record.is_union, &mut used);
        used.sort_unstable();
        let (mut gaps, mut end) = (Vec::new(), 0);
        for (start, width) in used.into_iter().chain([(size * 8, 0)]).filter(|it| it.0 <= size * 8)
        {
            gaps.extend((start > end).then_some((end, start)));
            end = end.max(start + width);
        }
        gaps
    }

    /// Adds the first bit and the width of each member of a record that begins at bit `start`.
    fn members_bits(&self, record: &Record, start: u64, is_deep: bool, used: &mut Vec<(u64, u64)>) {
        for field in record.fields().map(|id| self.types[id]) {
            let start = start + field.offset * 8;
            match field.bits {
                Some(bits) if record.is_big_endian => {
                    used.push((start, u64::from(bits.unit_size) * 8))
                }
                Some(bits) => used
                    .extend(field.name.map(|_| (start + u64::from(bits.shift), bits.width.into()))),
                None => self.value_bits(field.ty, start, is_deep, used),
            }
        }
    }

    fn value_bits(&self, ty: Type, start: u64, is_deep: bool, used: &mut Vec<(u64, u64)>) {
        let width = self.types.fixed_size(ty).unwrap_or(0) * 8;
        match (self.types.record(ty), self.types.element(ty)) {
            _ if !is_deep || width == 0 || !self.has_padding(ty) => used.push((start, width)),
            (Some(record), _) => self.members_bits(record, start, true, used),
            (_, Some(element)) => {
                let stride = self.types.fixed_size(element).unwrap_or(1) as usize * 8;
                (start..start + width)
                    .step_by(stride)
                    .for_each(|it| self.value_bits(element, it, true, used));
            }
            _ => used.push((start, X87_BYTES * 8)),
        }
    }

    pub fn clear_padding(&mut self, object: Address, ty: Type) {
        if !self.has_padding(ty) {
            return;
        }
        match (self.types.record(ty), self.types.element(ty), self.types.fixed_size(ty)) {
            (Some(record), _, Some(size)) => {
                for (start, end) in self.gaps(record, size) {
                    self.clear_bits(object, start, end);
                }
                for field in record.fields().filter(|_| !record.is_union) {
                    let field = self.types[field];
                    self.clear_padding(object.plus(field.offset), field.ty);
                }
            }
            (Some(_), ..) => {}
            (_, Some(element), _) => self.clear_padding_of_each(object, ty, element),
            _ => self.clear_bits(object, X87_BYTES * 8, 128),
        }
    }

    fn clear_bits(&mut self, object: Address, start: u64, end: u64) {
        let whole = start.div_ceil(8)..end / 8;
        if !whole.is_empty() {
            let size = self.long((whole.end - whole.start) as i64);
            self.clear_bytes(object.plus(whole.start), size);
        }
        for byte in [start / 8, (end - 1) / 8].into_iter().filter(|it| !whole.contains(it)) {
            let is_kept = |bit: &u64| !(start..end).contains(&(byte * 8 + bit));
            let kept: i128 = (0..8).filter(is_kept).map(|bit| 1 << bit).sum();
            let old = self.load(object.plus(byte), Ty::I8);
            let new = self.emit().binary_int(BinaryOp::And, old, kept);
            self.store(object.plus(byte), new);
        }
    }

    fn clear_padding_of_each(&mut self, array: Address, ty: Type, element: Type) {
        let (first, size, stride) = (self.pointer(array), self.size_of(ty), self.size_of(element));
        let end = self.emit().binary(BinaryOp::PointerPlus, first, size);
        let (cursor, [test, body, done]) = (self.scratch(Type::VOID_POINTER), self.new_labels());
        let current = self.write(cursor, Type::VOID_POINTER, Rvalue::Scalar(first)).scalar();
        self.define(test);
        self.jump_if(Comparison::Ne, [current, end], [body, done], None);
        self.define(body);
        self.clear_padding(Address::of(current), element);
        let next = self.emit().binary(BinaryOp::PointerPlus, current, stride);
        self.write(cursor, Type::VOID_POINTER, Rvalue::Scalar(next));
        self.jump(test);
        self.define(done);
    }
}
