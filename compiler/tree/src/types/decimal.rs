//! The decimal floating types.

use gimlet_base::FloatFormat;

use super::*;

/// In the order in which the usual arithmetic conversions prefer them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DecimalKind {
    Decimal32,
    Decimal64,
    Decimal128,
}

impl DecimalKind {
    /// The size in bytes, which is also the alignment.
    pub fn size(self) -> u64 {
        4 << self as u8
    }

    /// The binary format whose values carry its bits. The two have the sign in the same place, and are
    /// passed alike.
    pub fn carrier(self) -> FloatFormat {
        [FloatFormat::Single, FloatFormat::Double, FloatFormat::Quad][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["_Decimal32", "_Decimal64", "_Decimal128"][self as usize]
    }
}

impl Types {
    #[inline]
    pub fn decimal_kind(&self, ty: Type) -> Option<DecimalKind> {
        if let TypeKind::Decimal(kind) = self.kind(ty) { Some(kind) } else { None }
    }

    /// The format of the [`gimlet_base::Float`] that holds a value of a real floating type.
    #[inline]
    pub fn carrier(&self, ty: Type) -> Option<FloatFormat> {
        match self.kind(ty) {
            TypeKind::Float(kind) => Some(kind.format()),
            TypeKind::Decimal(kind) => Some(kind.carrier()),
            _ => None,
        }
    }
}
