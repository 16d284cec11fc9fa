//! What an initializer has stored so far, with later values overriding earlier ones.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use gimlet_base::{FxHashMap, FxHashSet};

use super::image::Image;
use crate::check::initializer::Subobject;
use crate::prelude::*;
use crate::warn::Initialized;

/// How far into a static object there may be anything but zeros.
const MAX_IMAGE: u64 = 1 << 31;
/// How many stores the ranges of one designator may stand for.
const MAX_REPEATS: u64 = 1 << 26;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Clear { offset: u64, size: u64 },
    Store(Subobject, ExprId),
}

pub(crate) struct Contents {
    pub ty: Type,
    pub is_static: bool,
    pub is_constexpr: bool,
    /// For a static object.
    pub image: Image,
    /// For an automatic object: by first bit, then the larger first, so that a character overrides its string.
    parts: BTreeMap<(u128, Reverse<u64>), InitializerPart>,
    /// Nothing has been stored at or past this offset.
    pub end: u64,
    /// The member in use in the union at each offset.
    members: FxHashMap<(u64, RecordId), FieldId>,
    /// The offset and size of each record that was given a whole value.
    records: FxHashSet<(u64, u64)>,
    /// While the value of a range designator is being parsed, what to repeat for the rest of the range.
    pub log: Option<Vec<Action>>,
    /// Kept only for `-Woverride-init`.
    initialized: Initialized,
    /// Missing braces are reported once.
    pub lacks_braces: bool,
}

impl Contents {
    pub fn new(ty: Type, is_static: bool) -> Self {
        Contents {
            ty,
            is_static,
            is_constexpr: false,
            image: Image::default(),
            parts: BTreeMap::new(),
            end: 0,
            members: FxHashMap::default(),
            records: FxHashSet::default(),
            log: None,
            initialized: Initialized::default(),
            lacks_braces: false,
        }
    }

    /// Forgets what a subobject held.
    #[inline]
    pub fn clear(&mut self, offset: u64, size: u64) {
        if let Some(log) = &mut self.log {
            log.push(Action::Clear { offset, size });
        }
        if offset >= self.end || size == 0 {
            return;
        }
        let end = offset.saturating_add(size);
        self.image.clear(offset, end);
        let range =
            (u128::from(offset) * 8, Reverse(size))..(u128::from(end) * 8, Reverse(u64::MAX));
        self.parts.extract_if(range, |_, _| true).for_each(drop);
    }

    /// Whether [`Self::store_bytes`] may fill it up to `end`, with no look at each value.
    pub fn takes_raw_bytes(&self, end: u64) -> bool {
        self.is_static && !self.is_constexpr && self.log.is_none() && end <= MAX_IMAGE
    }

    /// Stores each byte as an integer of `size` bytes.
    pub fn store_bytes(&mut self, offset: u64, size: u64, bytes: &[u8]) {
        let length = size * bytes.len() as u64;
        self.clear(offset, length);
        self.end = self.end.max(offset + length);
        let elements =
            self.image.bytes_at(offset, length as usize).iter_mut().step_by(size as usize);
        elements.zip(bytes).for_each(|(low, &byte)| *low = byte);
    }

    /// As gcc does, drops a struct's value when a designator goes on to name one of its members.
    pub fn forget_whole_value(&mut self, offset: u64, size: u64) {
        if self.records.remove(&(offset, size)) {
            self.parts.remove(&(u128::from(offset) * 8, Reverse(size)));
        }
    }

    /// Initializing another member of a union discards the earlier one.
    pub fn choose_member(&mut self, offset: u64, union: RecordId, member: FieldId, size: u64) {
        if self.members.insert((offset, union), member).is_some_and(|earlier| earlier != member) {
            self.clear(offset, size);
        }
    }
}

impl Checker<'_, '_> {
    /// Stores a value that has the subobject's type.
    pub fn store(&mut self, contents: &mut Contents, object: Subobject, mut value: ExprId) {
        if object.ty == Type::ERROR || self.is_error(value) {
            return;
        }
        if contents.log.is_some()
            && !contents.is_static
            && !self.is_literal(value)
            && self.class(value) != Class::Array
        {
            // The value is computed once for the whole range.
            let (local, assignment) = self.save(value);
            self.pending_sizes.push(assignment);
            value = self.local(local, self.span(value));
        }
        self.warn_of_overriding(contents, object, self.span(value));
        self.store_again(contents, object, value);
    }

    /// The value or the braces at `span` are for `object`, which may have a value already.
    #[inline]
    pub fn warn_of_overriding(&mut self, contents: &mut Contents, object: Subobject, span: Span) {
        if object.offset >= contents.end {
            return;
        }
        let bits = self.bits_of(object);
        let mut earlier =
            contents.parts.range((bits.start, Reverse(u64::MAX))..(bits.end, Reverse(u64::MAX)));
        let has_effects = earlier.any(|(_, part)| self.has_side_effects(part.value));
        if contents.initialized.remove(bits) && !has_effects {
            warning!(self, OverrideInit, span, "initialized field overwritten");
        } else if has_effects {
            warning!(
                self,
                OverrideInitSideEffects,
                span,
                "initialized field with side-effects overwritten"
            );
        }
    }

    fn bits_of(&self, Subobject { ty, offset, bits, .. }: Subobject) -> Range<u128> {
        let start = u128::from(offset) * 8 + bits.map_or(0, |bits| u128::from(bits.shift));
        let size = self.unit.types.fixed_size(ty).unwrap_or(0);
        start..start + bits.map_or(u128::from(size) * 8, |bits| bits.width.into())
    }

    fn store_again(&mut self, contents: &mut Contents, object: Subobject, value: ExprId) -> bool {
        let Subobject { offset, bits, is_big_endian, .. } = object;
        let part = InitializerPart { offset, bits, is_big_endian, value };
        let size = bits.map_or_else(
            || self.unit.types.fixed_size(self.ty(value)).unwrap_or(0),
            |bits| bits.unit_size.into(),
        );
        if bits.is_none() && (offset < contents.end || contents.log.is_some()) {
            contents.clear(offset, size);
        }
        if let Some(log) = &mut contents.log {
            log.push(Action::Store(object, value));
        }
        if self.wants(Warning::OverrideInit) {
            contents.initialized.insert(self.bits_of(object));
        }
        contents.end = contents.end.max(offset.saturating_add(size));
        if !contents.is_static {
            let first_bit = u128::from(offset) * 8 + bits.map_or(0, |bits| u128::from(bits.shift));
            // Sizeless parts have no order among themselves, but each must be evaluated.
            let rank = if size == 0 {
                u64::MAX - 1 - contents.parts.len() as u64
            } else {
                bits.map_or(size, |_| 0)
            };
            contents.parts.insert((first_bit, Reverse(rank)), part);
            if self.class(value) == Class::Record {
                contents.records.insert((offset, size));
            }
        } else if contents.end > MAX_IMAGE && self.unit.int_value(value) != Some(0) {
            error!(
                self,
                self.span(value),
                "initialized data beyond the first 2 GiB of an object is not supported"
            );
            return false;
        } else if self.write_constant(&mut contents.image, part).is_none() {
            error!(self, self.span(value), "initializer element is not constant");
            return false;
        }
        true
    }

    /// Repeats at lower offsets what has been logged, from `logged` on if the log is an outer range's.
    pub fn repeat(
        &mut self,
        contents: &mut Contents,
        logged: Option<usize>,
        repeats: &[(u64, u64)],
        at: Span,
    ) {
        for (index, &(count, stride)) in repeats.iter().enumerate().rev() {
            let actions =
                contents.log.as_ref().map_or(Vec::new(), |log| log[logged.unwrap_or(0)..].to_vec());
            if index == 0 && logged.is_none() {
                contents.log = None;
            }
            if count.saturating_mul(actions.len() as u64) > MAX_REPEATS {
                return error!(self, at, "index range in initializer is too large");
            }
            for distance in (1..=count).rev().map(|step| step * stride) {
                for &action in &actions {
                    match action {
                        Action::Clear { offset, size } => {
                            contents.clear(offset.saturating_sub(distance), size)
                        }
                        Action::Store(object, value) => {
                            let offset = object.offset.saturating_sub(distance);
                            if self.pp.diagnostics.has_errors()
                                || !self.store_again(
                                    contents,
                                    Subobject { offset, ..object },
                                    value,
                                )
                            {
                                return;
                            }
                        }
                    }
                }
            }
        }
    }

    pub fn finish_parts(&mut self, contents: Contents, ty: Type) -> InitializerId {
        let parts: SmallVec<[InitializerPart; 8]> = contents.parts.into_values().collect();
        let covered = parts.iter().try_fold(0, |end: u64, part| {
            let size = self.unit.types.fixed_size(self.ty(part.value))?;
            (part.offset <= end && part.bits.is_none()).then(|| end.max(part.offset + size))
        });
        let zero_first = covered.is_none() || covered != self.unit.types.fixed_size(ty);
        let parts = self.unit.parts.add(&parts);
        self.unit.initializers.push(Initializer { zero_first, parts })
    }
}
