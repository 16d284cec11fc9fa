//! The System V rules for which registers carry a value of some C type.
//!
//! A value of at most 16 bytes is cut into eightbytes, each classed by the members that overlap it.
//! `struct { float x, y; int n; }` travels as an `F64` and an `I32`.
//!
//! Where the ABI's text is silent or compilers differ, gcc decides: each nested aggregate must be
//! fit for registers by itself, an array is classed by its first element, an array without
//! elements still marks the eightbyte that it begins inside, and padding bit-fields are integers.

use gimlet_gimple::{Ty, ValueId};
use gimlet_tree::{BitField, Field, Length, Record, Type, TypeKind};
use smallvec::{SmallVec, smallvec};

use crate::gimplifier::{Gimplifier, Shape};
use crate::lvalue::Address;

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
}

/// The classes of the eightbytes that a value overlaps, from the one that it begins in.
type Classes = [Class; 2];

impl Class {
    /// `None` if the two cannot share a register.
    fn merge(self, other: Class) -> Option<Class> {
        use Class::*;
        match (self, other) {
            _ if self == other => Some(self),
            (Padding, class) | (class, Padding) => Some(class),
            (Integer, _) | (_, Integer) => Some(Integer),
            (X87 | X87Up, _) | (_, X87 | X87Up) => None,
            _ => Some(Sse),
        }
    }
}

/// The part of a value that one register carries.
#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u64,
    /// The last piece of a struct may have fewer bytes than its type.
    pub size: u64,
    pub ty: Ty,
}

pub type Pieces = SmallVec<[Piece; 2]>;

/// How many argument registers are spoken for.
#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub integer: u32,
    pub vector: u32,
    /// With AVX, a vector of 32 bytes takes one too.
    pub are_wide: bool,
    /// `ms_abi` has rules of its own, and needs no count.
    pub are_microsoft: bool,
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
            (self.integer, self.vector) = (integer, vector);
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
        let Some(classes) = self.classify(ty, 0) else {
            return self.is_empty(ty).then(Pieces::new);
        };
        let size = self.types.fixed_size(ty)?;
        let piece = |(offset, class): (u64, Class)| {
            let size = size.saturating_sub(offset).min(8);
            match class {
                Class::Padding => None,
                Class::Integer if size <= 4 => Some(Piece { offset, size, ty: Ty::I32 }),
                Class::Integer => Some(Piece { offset, size, ty: Ty::I64 }),
                _ if size <= 4 => Some(Piece { offset, size, ty: Ty::F32 }),
                _ => Some(Piece { offset, size, ty: Ty::F64 }),
            }
        };
        match classes {
            [Class::X87, Class::X87Up] => Some(smallvec![long_double(0)]),
            [Class::Sse, Class::SseUp] => Some(smallvec![Piece { offset: 0, size, ty: Ty::I64x2 }]),
            _ => Some([0, 8].into_iter().zip(classes).filter_map(piece).collect()),
        }
    }

    /// The piece that a value is, if it is as good as a vector of 32 bytes and those go in registers.
    pub fn wide_piece(&self, ty: Type, registers: Registers) -> Option<Pieces> {
        (registers.are_wide && self.is_wide_vector(ty))
            .then(|| smallvec![Piece { offset: 0, size: 32, ty: Ty::I64x4 }])
    }

    fn is_wide_vector(&self, ty: Type) -> bool {
        let fits_low_half = |ty| {
            matches!(
                self.classify(ty, 0),
                Some([Class::Sse | Class::Padding, Class::SseUp | Class::Padding])
            )
        };
        match self.types.kind(ty) {
            _ if self.types.fixed_size(ty) != Some(32) => false,
            TypeKind::Vector { .. } => self.shape(ty) != Shape::Memory,
            TypeKind::Array { element, .. } => self.is_wide_vector(element),
            TypeKind::Record(id) => {
                let members = || self.types[id].fields().map(|it| self.types[it].ty);
                members().any(|it| self.is_wide_vector(it))
                    && members().all(|it| self.is_wide_vector(it) || fits_low_half(it))
            }
            _ => false,
        }
    }

    /// The pieces in which an argument travels while registers last.
    pub fn argument_pieces(&self, ty: Type) -> Option<Pieces> {
        self.result_pieces(ty).filter(|pieces| pieces.iter().all(|piece| piece.ty != Ty::F80))
    }

    /// Whether a type holds only padding. It then takes no room on the stack, whatever its size.
    pub fn is_empty(&self, ty: Type) -> bool {
        match self.types.kind(ty) {
            TypeKind::Record(id) => self.types[id].fields().map(|it| self.types[it]).all(|field| {
                field.name.is_none() && field.bits.is_some() || self.is_empty(field.ty)
            }),
            TypeKind::Array { length: Length::Fixed(0), .. } => true,
            TypeKind::Array { element, .. } => self.is_empty(element),
            _ => false,
        }
    }

    /// The alignment of an argument on the stack. An attribute on a typedef does not count.
    pub fn stack_align(&self, ty: Type) -> u64 {
        let natural = match (self.types.record(ty), self.shape(ty)) {
            (Some(record), _) => record.align,
            _ if self.types.bit_int(ty).is_some() => 8,
            (_, Shape::Scalar(scalar) | Shape::Complex(scalar)) => scalar.size(),
            _ => self.types.align(ty),
        };
        natural.max(8)
    }

    /// Of a value that lies `offset` bytes into an argument. `None` sends the argument to memory.
    fn classify(&self, ty: Type, offset: u64) -> Option<Classes> {
        use Class::*;
        let size = self.types.fixed_size(ty)?;
        let count = eightbytes(offset, size);
        let mut classes = match self.types.kind(ty) {
            _ if count > 2 => return None,
            _ if count == 0 => [Padding; 2],
            TypeKind::Record(id) => self.classify_members(&self.types[id], offset)?,
            TypeKind::Array { element, .. } | TypeKind::Complex(element) => {
                let first = self.classify(element, offset)?;
                let is_short = eightbytes(offset, self.types.fixed_size(element)?) < 2;
                if is_short { [first[0]; 2] } else { first }
            }
            TypeKind::BitInt(_) if offset.is_multiple_of(size.min(8)) => [Integer; 2],
            _ if !offset.is_multiple_of(size.max(1)) => return None,
            TypeKind::Vector { element, lanes } => match self.scalar_type(element).is_int() {
                true if size < 8 => [Integer; 2],
                false if lanes == 1 => return None,
                _ => [Sse, SseUp],
            },
            _ => match self.scalar_type(ty) {
                Ty::F80 => [X87, X87Up],
                scalar if scalar.is_float() || self.is_half(ty) => [Sse, SseUp],
                _ => [Integer; 2],
            },
        };
        classes[count as usize..].fill(Padding);
        match classes {
            [low, X87Up] if low != X87 => None,
            [low, SseUp] if low != Sse => Some([low, Sse]),
            _ => Some(classes),
        }
    }

    fn classify_members(&self, record: &Record, offset: u64) -> Option<Classes> {
        let mut classes = [Class::Padding; 2];
        for field in record.fields().map(|field| self.types[field]) {
            let (start, member) = match (field.bits, self.types.kind(field.ty)) {
                (Some(bits), _) => classify_bits(field, bits, record.is_union, offset)?,
                (_, TypeKind::Array { length: Length::Unknown, .. }) => continue,
                _ => (field.offset, self.classify(field.ty, offset + field.offset)?),
            };
            let first = (offset % 8 + start) as usize / 8;
            for (class, member) in classes.iter_mut().skip(first).zip(member) {
                *class = class.merge(member)?;
            }
        }
        Some(classes)
    }

    pub fn load_piece(&mut self, value: Address, piece: Piece) -> ValueId {
        match piece.as_bits() {
            Some(bits) => {
                let bits =
                    self.load_bits(value.plus(piece.offset), bits, piece.ty.as_integers(), false);
                self.emit().bitcast(bits, piece.ty)
            }
            None => self.load(value.plus(piece.offset), piece.ty),
        }
    }

    pub fn store_piece(&mut self, value: Address, piece: Piece, register: ValueId) {
        match piece.as_bits() {
            Some(bits) => {
                let register = self.emit().bitcast(register, piece.ty.as_integers());
                self.store_bits(value.plus(piece.offset), bits, register)
            }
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

/// How many eightbytes are overlapped by `size` bytes at `offset`.
fn eightbytes(offset: u64, size: u64) -> u64 {
    (offset % 8).saturating_add(size).div_ceil(8)
}

/// The first byte and the classes of a bit-field whose record lies at `offset`.
fn classify_bits(
    field: Field,
    bits: BitField,
    in_union: bool,
    offset: u64,
) -> Option<(u64, Classes)> {
    let (first, width) = (field.offset * 8 + u64::from(bits.shift), u64::from(bits.width));
    let whole = width.next_power_of_two().max(8);
    // gcc takes these for plain integers, which must be aligned.
    let is_plain = in_union || width == whole && first.is_multiple_of(whole) && !field.is_packed;
    if is_plain && !offset.is_multiple_of(whole / 8) {
        return None;
    }
    let mut classes = [Class::Padding; 2];
    if width > 0 || in_union {
        let size = (first % 8 + width.max(1)).div_ceil(8);
        let count = eightbytes(offset + first / 8, size) as usize;
        classes.get_mut(..count)?.fill(Class::Integer);
    }
    Some((first / 8, classes))
}
