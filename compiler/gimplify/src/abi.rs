//! The System V rules for which registers carry a value of some C type.
//!
//! A value of at most 16 bytes is cut into eightbytes, each classed by the members that overlap it.
//! `struct { float x, y; int n; }` travels as an `F64` and an `I32`.

use gimlet_gimple::{Ty, ValueId};
use gimlet_tree::{BitField, Length, Type, TypeKind};
use smallvec::{SmallVec, smallvec};

use crate::gimplifier::{Gimplifier, Shape};
use crate::place::Address;

pub const INTEGER_REGISTERS: u32 = 6;
pub const VECTOR_REGISTERS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Padding,
    Integer,
    Sse,
    /// The upper half of the same vector register.
    SseUp,
    X87,
    X87Up,
    Memory,
}

impl Class {
    fn merge(self, other: Class) -> Class {
        use Class::*;
        match (self, other) {
            _ if self == other => self,
            (Padding, class) | (class, Padding) => class,
            (Memory, _) | (_, Memory) => Memory,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Up, _) | (_, X87 | X87Up) => Memory,
            _ => Sse,
        }
    }
}

/// The part of a value that one register carries.
#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u64,
    /// The last integer of a struct may have fewer bytes than its type.
    pub size: u64,
    pub ty: Ty,
}

pub type Pieces = SmallVec<[Piece; 2]>;

/// How many argument registers are spoken for.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub integer: u32,
    pub vector: u32,
}

impl Registers {
    pub fn needed_by(types: impl IntoIterator<Item = Ty>) -> Registers {
        let mut needed = Registers::default();
        for ty in types {
            match ty {
                Ty::F80 => {}
                _ if ty.is_int() => needed.integer += ty.size().div_ceil(8) as u32,
                _ => needed.vector += 1,
            }
        }
        needed
    }

    /// Takes registers for all of the types, or for none if too few are left.
    pub fn take(&mut self, types: impl IntoIterator<Item = Ty>) -> bool {
        let needed = Registers::needed_by(types);
        let (integer, vector) = (self.integer + needed.integer, self.vector + needed.vector);
        let fits = integer <= INTEGER_REGISTERS && vector <= VECTOR_REGISTERS;
        if fits {
            *self = Registers { integer, vector };
        }
        fits
    }
}

impl Gimplifier<'_> {
    /// The pieces in which a result comes back, or `None` if it comes back in memory.
    pub fn result_pieces(&self, ty: Type) -> Option<Pieces> {
        let long_double = |offset| Piece { offset, size: 16, ty: Ty::F80 };
        if self.shape(ty) == Shape::Complex(Ty::F80) {
            return Some(smallvec![long_double(0), long_double(16)]);
        }
        let size = self.types.fixed_size(ty).filter(|&size| size <= 16)?;
        let mut classes = [Class::Padding; 2];
        self.classify(ty, 0, &mut classes);
        let piece = |(offset, class): (u64, Class)| {
            let size = size.saturating_sub(offset).min(8);
            match class {
                Class::Padding => None,
                Class::Integer if size <= 4 => Some(Piece { offset, size, ty: Ty::I32 }),
                Class::Integer => Some(Piece { offset, size, ty: Ty::I64 }),
                _ if size < 8 => Some(Piece { offset, size: 4, ty: Ty::F32 }),
                _ => Some(Piece { offset, size, ty: Ty::F64 }),
            }
        };
        match classes {
            [Class::X87, Class::X87Up] => Some(smallvec![long_double(0)]),
            [Class::Sse, Class::SseUp] => Some(smallvec![Piece { offset: 0, size, ty: Ty::I64x2 }]),
            _ if classes
                .iter()
                .any(|it| matches!(it, Class::Memory | Class::X87 | Class::X87Up)) =>
            {
                None
            }
            _ => Some([0, 8].into_iter().zip(classes).filter_map(piece).collect()),
        }
    }

    /// The pieces in which an argument travels while registers last.
    pub fn argument_pieces(&self, ty: Type) -> Option<Pieces> {
        self.result_pieces(ty).filter(|pieces| pieces.iter().all(|piece| piece.ty != Ty::F80))
    }

    /// The alignment of an argument on the stack. An attribute on a typedef does not count.
    pub fn stack_align(&self, ty: Type) -> u64 {
        let natural = match (self.types.record(ty), self.shape(ty)) {
            (Some(record), _) => record.align,
            (_, Shape::Scalar(scalar) | Shape::Complex(scalar)) => scalar.size(),
            _ => self.types.align(ty),
        };
        natural.max(8)
    }

    fn classify(&self, ty: Type, offset: u64, classes: &mut [Class; 2]) {
        let size = self.types.fixed_size(ty).unwrap_or(0);
        let (low, high) = match self.types.kind(ty) {
            TypeKind::Record(id) => {
                for field in self.types[id].fields().map(|field| self.types[field]) {
                    match field.bits {
                        Some(bits) => classify_bits(offset + field.offset, bits, classes),
                        None => self.classify(field.ty, offset + field.offset, classes),
                    }
                }
                return;
            }
            TypeKind::Array { length: Length::Unknown, .. } => return,
            TypeKind::Array { element, .. } | TypeKind::Complex(element) => {
                let step = self.types.fixed_size(element).unwrap_or(0).max(1);
                return (0..size / step)
                    .for_each(|it| self.classify(element, offset + it * step, classes));
            }
            _ if !offset.is_multiple_of(size.max(1)) => (Class::Memory, Class::Memory),
            TypeKind::Vector { element, .. } if size < 8 && self.scalar_type(element).is_int() => {
                (Class::Integer, Class::Integer)
            }
            TypeKind::Vector { element, lanes: 1 } if self.scalar_type(element).is_float() => {
                (Class::Memory, Class::Memory)
            }
            TypeKind::Vector { .. } => (Class::Sse, Class::SseUp),
            _ => match self.scalar_type(ty) {
                Ty::F80 => (Class::X87, Class::X87Up),
                scalar if scalar.is_float() => (Class::Sse, Class::SseUp),
                _ => (Class::Integer, Class::Integer),
            },
        };
        let covered = classes.iter_mut().skip(offset as usize / 8).take(size.div_ceil(8) as usize);
        covered.zip([low, high]).for_each(|(class, member)| *class = class.merge(member));
    }

    pub fn load_piece(&mut self, value: Address, piece: Piece) -> ValueId {
        match piece.as_bits() {
            Some(bits) => self.load_bits(value.plus(piece.offset), bits, piece.ty, false),
            None => self.load(value.plus(piece.offset), piece.ty),
        }
    }

    pub fn store_piece(&mut self, value: Address, piece: Piece, register: ValueId) {
        match piece.as_bits() {
            Some(bits) => self.store_bits(value.plus(piece.offset), bits, register),
            None => self.store(value.plus(piece.offset), register),
        }
    }
}

impl Piece {
    /// A short piece is like a bit-field: the bytes after it belong to something else.
    fn as_bits(self) -> Option<BitField> {
        let size = self.size as u8;
        (self.size < self.ty.size()).then(|| BitField {
            unit_size: size,
            shift: 0,
            width: size * 8,
        })
    }
}

fn classify_bits(unit_offset: u64, bits: BitField, classes: &mut [Class; 2]) {
    let first = unit_offset * 8 + u64::from(bits.shift);
    for (start, class) in [0, 64].into_iter().zip(classes) {
        if bits.width > 0 && first < start + 64 && first + u64::from(bits.width) > start {
            *class = class.merge(Class::Integer);
        }
    }
}
