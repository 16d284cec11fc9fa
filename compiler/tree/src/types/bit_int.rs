//! C23's `_BitInt (N)`, laid out as the psABI says.
//!
//! Up to 128 bits it is held in the smallest integer that fits, and most of the front end sees only
//! that. A *long* one is an array of 64-bit limbs, lowest first, and has no [`IntKind`]. In memory and
//! in a call, the bits past the width may hold anything.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitInt {
    pub width: u32,
    pub is_signed: bool,
}

impl BitInt {
    pub(crate) const WIDEST: u32 = 65535;

    pub fn size(self) -> u64 {
        let bytes = u64::from(self.width.div_ceil(8));
        if bytes <= 8 { bytes.next_power_of_two() } else { bytes.next_multiple_of(8) }
    }

    /// The integer that holds it, unless it is long.
    pub fn container(self) -> Option<IntKind> {
        IntKind::of_size(self.size(), self.is_signed)
    }

    pub fn name(self) -> String {
        format!("{}_BitInt({})", if self.is_signed { "" } else { "unsigned " }, self.width)
    }
}

impl Types {
    #[inline]
    pub fn bit_int(&self, ty: Type) -> Option<BitInt> {
        if let TypeKind::BitInt(it) = self.kind(ty) { Some(it) } else { None }
    }

    #[inline]
    pub fn long_int(&self, ty: Type) -> Option<BitInt> {
        self.bit_int(ty).filter(|it| it.width > 128)
    }

    /// The value that `value` has after conversion to an integer or pointer type that is not long.
    #[inline]
    pub(crate) fn wrap(&self, ty: Type, value: i128) -> Option<i128> {
        let kind = self.machine_int(ty)?;
        let Some(BitInt { width, is_signed }) = self.bit_int(ty) else {
            return Some(kind.wrap(value));
        };
        let (raised, spare) = (value << (128 - width), 128 - width);
        Some(if is_signed { raised >> spare } else { (raised as u128 >> spare) as i128 })
    }

    /// The usual arithmetic conversions of two integers, of which one or both are bit-precise. At one
    /// width, a standard type has the higher rank.
    pub(super) fn common_with_bit_int(&self, a: Type, b: Type) -> Type {
        let rank = |ty| match self.bit_int(ty) {
            Some(it) => (it.width, false),
            None => (self.int_kind(ty).map_or(0, IntKind::bits), true),
        };
        let (higher, lower) = if rank(a) >= rank(b) { (a, b) } else { (b, a) };
        match (self.kind(higher), self.is_signed(higher) && !self.is_signed(lower)) {
            (_, false) => higher,
            _ if rank(higher).0 > rank(lower).0 => higher,
            (TypeKind::Int(kind), _) => Type::int(kind.to_unsigned()),
            _ => lower,
        }
    }
}
