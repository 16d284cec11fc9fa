//! The categories of types that C's rules speak of.

use super::*;

/// What the operators care about in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Integer,
    Float,
    Complex,
    Pointer,
    NullPointer,
    Vector,
    Record,
    Array,
    Function,
    Void,
    Error,
}

impl Class {
    /// Of an operator's two operands, the class that decides what it does.
    #[inline]
    pub(crate) fn with(self, other: Class) -> Class {
        let precedence = |class| match class {
            Class::Integer => 0,
            Class::Float => 1,
            Class::Complex => 2,
            Class::Pointer | Class::NullPointer => 3,
            Class::Vector => 4,
            Class::Record | Class::Array | Class::Function | Class::Void | Class::Error => 5,
        };
        if precedence(other) > precedence(self) { other } else { self }
    }

    pub(crate) fn is_real(self) -> bool {
        matches!(self, Class::Integer | Class::Float)
    }

    pub(crate) fn is_arithmetic(self) -> bool {
        self.is_real() || self == Class::Complex
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.is_arithmetic() || matches!(self, Class::Pointer | Class::NullPointer)
    }
}

impl Types {
    #[inline]
    pub(crate) fn class(&self, ty: Type) -> Class {
        match self.kind(ty) {
            TypeKind::Error => Class::Error,
            TypeKind::Void => Class::Void,
            TypeKind::NullPointer => Class::NullPointer,
            TypeKind::Int(_) | TypeKind::BitInt(_) | TypeKind::Enum(_) => Class::Integer,
            TypeKind::Float(_) | TypeKind::Decimal(_) => Class::Float,
            TypeKind::Complex(_) => Class::Complex,
            TypeKind::Pointer(_) => Class::Pointer,
            TypeKind::Array { .. } => Class::Array,
            TypeKind::Vector { .. } => Class::Vector,
            TypeKind::Record(_) => Class::Record,
            TypeKind::Function(_) => Class::Function,
        }
    }

    pub(crate) fn is_void(&self, ty: Type) -> bool {
        self.class(ty) == Class::Void
    }

    #[inline]
    pub fn is_half(&self, ty: Type) -> bool {
        self.float_kind(ty) == Some(FloatKind::Float16)
    }

    pub(crate) fn is_bool(&self, ty: Type) -> bool {
        self.int_kind(ty) == Some(IntKind::Bool)
    }

    /// Whether objects of this type can exist.
    pub(crate) fn is_complete(&self, ty: Type) -> bool {
        !self.is_void(ty) && self.size(ty).is_some()
    }

    pub(crate) fn has_variable_size(&self, ty: Type) -> bool {
        matches!(self.size(ty), Some(Size::Variable(_)))
    }

    /// Whether it has a variable size, or is derived from a type that has.
    pub(crate) fn is_variably_modified(&self, mut ty: Type) -> bool {
        loop {
            ty = match self.kind(ty) {
                TypeKind::Array { length: Length::Variable(_), .. } => return true,
                TypeKind::Array { element: inner, .. } | TypeKind::Pointer(inner) => inner,
                TypeKind::Function(id) => self[id].result,
                TypeKind::Record(_) => return self.has_variable_size(ty),
                _ => return false,
            };
        }
    }

    pub(crate) fn is_array_of_unknown_length(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array { length: Length::Unknown, .. })
    }

    /// The type under all the dimensions of an array; any other type is itself.
    pub(crate) fn innermost_element(&self, mut ty: Type) -> Type {
        while let TypeKind::Array { element, .. } = self.kind(ty) {
            ty = element;
        }
        ty
    }

    pub(crate) fn lanes(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Vector { lanes, .. } = self.kind(ty) { Some(lanes) } else { None }
    }

    /// The width of the bit-field that this type computes for, or 0.
    #[inline]
    pub(crate) fn precision(&self, ty: Type) -> u8 {
        self.entries[ty.index()].precision
    }

    /// The type after the default argument promotions.
    pub(crate) fn promoted_argument(&self, ty: Type) -> Type {
        match self.int_kind(ty) {
            Some(kind) if kind.size() < 4 && self.bit_int(ty).is_none() => Type::INT,
            None if self.float_kind(ty) == Some(FloatKind::Float) => Type::DOUBLE,
            _ => ty,
        }
    }
}
