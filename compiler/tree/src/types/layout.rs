//! Where members go: the System V rules, with gcc's `packed`, `aligned`, `ms_struct` and `#pragma pack`.

use std::ops::Range;

use super::{BitField, Field};

/// What the layout needs to know of a member. Sizes and alignments are in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub size: u64,
    pub type_align: u64,
    /// From `aligned` or `_Alignas`, or 0.
    pub asked_align: u64,
    pub is_packed: bool,
    pub is_named: bool,
    pub width: Option<u8>,
}

/// A record whose members are being placed, in order.
pub(crate) struct Layout {
    pub is_union: bool,
    /// The limit that `#pragma pack` sets on alignments.
    pub pack: Option<u64>,
    /// In bits: the end of the members so far.
    pub end: u128,
    pub align: u64,
    pub is_microsoft: bool,
    /// There, each bit-field lies in a unit of its type's size. This is the size of the one that ends
    /// the members so far, and how many of its bits are free.
    pub open_unit: Option<(u64, u128)>,
}

impl Layout {
    fn limited(&self, align: u64) -> u64 {
        self.pack.map_or(align, |pack| align.min(pack))
    }

    /// The alignment of a member or, for a bit-field, of the units that it must not straddle.
    pub fn member_align(&self, shape: Shape) -> u64 {
        let natural = if shape.is_packed { 1 } else { shape.type_align };
        self.limited(natural.max(shape.asked_align))
    }

    /// Gives the member's position in bits.
    pub fn place(&mut self, shape: Shape) -> u128 {
        if let Some(width) = shape.width.filter(|_| self.is_microsoft) {
            return self.place_in_unit(shape, width.into());
        }
        self.open_unit = None;
        let next = if self.is_union { 0 } else { self.end };
        let (start, bits) = match shape.width {
            None => (round_up(next, self.member_align(shape)), u128::from(shape.size) * 8),
            Some(0) => (round_up(next, shape.type_align.max(shape.asked_align)), 0),
            Some(width) => (self.bit_field_start(next, shape, width.into()), width.into()),
        };
        if shape.is_named || shape.width.is_none() {
            // Under `#pragma pack`, `packed` no longer lowers the alignment that a bit-field gives.
            let is_packed = shape.is_packed && !(shape.width.is_some() && self.pack.is_some());
            self.align = self.align.max(self.member_align(Shape { is_packed, ..shape }));
        }
        self.end = self.end.max(start + bits);
        start
    }

    /// Only bit-fields whose types have one size share a unit, and an empty one only ends a unit.
    fn place_in_unit(&mut self, shape: Shape, width: u128) -> u128 {
        let (open, align) = (self.open_unit.take(), self.member_align(shape));
        if width > 0 || open.is_some() {
            self.align =
                self.align.max(if width == 0 { self.limited(shape.type_align) } else { align });
        }
        match open {
            _ if self.is_union => {
                self.end = self.end.max(width);
                0
            }
            None if width == 0 => self.end,
            Some((size, free)) if size == shape.size && (1..=free).contains(&width) => {
                self.open_unit = Some((size, free - width));
                self.end - free
            }
            _ => {
                let continues =
                    open.is_some_and(|(size, _)| size == shape.size) && shape.asked_align == 0;
                let start = if continues { self.end } else { round_up(self.end, align) };
                let bits = if width == 0 { 0 } else { u128::from(shape.size) * 8 };
                (self.end, self.open_unit) =
                    (start + bits, (width > 0).then(|| (shape.size, bits - width)));
                start
            }
        }
    }

    fn bit_field_start(&self, mut next: u128, shape: Shape, width: u128) -> u128 {
        if shape.asked_align != 0 {
            next = round_up(next, self.limited(shape.asked_align));
        }
        let unit = u128::from(shape.type_align) * 8;
        let straddles =
            (next % unit + width).div_ceil(unit) > u128::from(shape.size / shape.type_align);
        if straddles && !shape.is_packed && self.pack.is_none() {
            round_up(next, shape.type_align)
        } else {
            next
        }
    }

    /// The size in bytes, with the padding at the end.
    pub fn size(&self) -> u128 {
        round_up(self.end, self.align) / 8
    }
}

fn round_up(bits: u128, align: u64) -> u128 {
    bits.next_multiple_of(u128::from(align) * 8)
}

/// Widens a bit-field's access unit from the bytes that it touches to one that a single instruction can
/// load, if there is one within `free`: the bytes that no other object has.
pub(crate) fn choose_access_unit(field: &mut Field, type_size: u64, free: Range<u64>) {
    let Some(bits) = field.bits else { return };
    let touched = field.offset..field.offset + u64::from(bits.unit_size);
    let sizes = [type_size, 1, 2, 4, 8, 16].into_iter();
    let aligned = sizes.clone().map(|size| (touched.start / size * size, size));
    let unaligned = sizes.map(|size| (touched.start.min(free.end.saturating_sub(size)), size));
    let fits = |&(start, size): &(u64, u64)| {
        free.start <= start && (touched.end..=free.end).contains(&(start + size))
    };
    if let Some((start, size)) = aligned.chain(unaligned).find(fits) {
        let shift = bits.shift + (touched.start - start) as u8 * 8;
        field.offset = start;
        field.bits = Some(BitField { unit_size: size as u8, shift, ..bits });
    }
}
