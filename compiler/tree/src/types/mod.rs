//! C's types, and what is known of their layout.
//!
//! A [`Type`] is an index with the qualifiers in its low bits. A typedef is an entry of its own that repeats
//! the [`TypeKind`] of what it names, so [`Types::kind`] never has to look through one.

mod bit_int;
mod call_attributes;
mod classify;
mod compatible;
mod decimal;
mod derive;
pub(crate) mod layout;
mod print;
mod scalar;

use std::ops::{BitOr, BitOrAssign, Index};

use gimlet_base::{DeclId, FxHashMap, IndexVec, Name, Span, define_id};

pub use bit_int::BitInt;
pub use call_attributes::{CallAttributes, Format, FormatStyle};
pub(crate) use classify::Class;
pub use decimal::DecimalKind;
pub use scalar::{FloatKind, IntKind};

use crate::list::{List, Pool};

define_id! { pub struct RecordId; }
define_id! { pub struct FieldId; }
define_id! { pub struct EnumId; }
define_id! { pub struct SignatureId; }

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u8);

impl Qualifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    pub const VOLATILE: Self = Self(2);
    pub const RESTRICT: Self = Self(4);
    pub const ATOMIC: Self = Self(8);
    pub const SEG_FS: Self = Self(16);
    pub const SEG_GS: Self = Self(32);

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl BitOr for Qualifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Qualifiers {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A type with its qualifiers, including those that come from a typedef or from an array's elements.
///
/// Equal handles are the same type, but one type may have several handles: use [`Types::kind`] to tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

const QUALIFIER_BITS: u32 = 6;

impl Type {
    /// The type of what could not be understood. No finished unit has it.
    pub const ERROR: Type = Type::at(0);
    pub const VOID: Type = Type::at(1);
    pub const NULLPTR: Type = Type::at(2);
    pub const BOOL: Type = Type::int(IntKind::Bool);
    pub const INT: Type = Type::int(IntKind::Int);
    pub const UNSIGNED: Type = Type::int(IntKind::UnsignedInt);
    pub const LONG: Type = Type::int(IntKind::Long);
    pub const SIZE: Type = Type::int(IntKind::UnsignedLong);
    pub const HALF: Type = Type::float(FloatKind::Float16);
    pub const FLOAT: Type = Type::float(FloatKind::Float);
    pub const DOUBLE: Type = Type::float(FloatKind::Double);
    pub const LONG_DOUBLE: Type = Type::float(FloatKind::LongDouble);
    pub const VOID_POINTER: Type = Type::at(3 + IntKind::ALL.len() + FloatKind::ALL.len());

    pub const fn int(kind: IntKind) -> Type {
        Type::at(3 + kind as usize)
    }

    pub const fn float(kind: FloatKind) -> Type {
        Type::at(3 + IntKind::ALL.len() + kind as usize)
    }

    const fn at(index: usize) -> Type {
        Type((index as u32) << QUALIFIER_BITS)
    }

    /// A dense number for the type without its qualifiers, below [`Types::count`].
    pub fn index(self) -> usize {
        (self.0 >> QUALIFIER_BITS) as usize
    }

    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers((self.0 & ((1 << QUALIFIER_BITS) - 1)) as u8)
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    pub fn is_atomic(self) -> bool {
        self.qualifiers().contains(Qualifiers::ATOMIC)
    }

    /// Its `__seg_fs` or `__seg_gs`, if it has one.
    pub fn address_space(self) -> Qualifiers {
        Qualifiers(self.qualifiers().0 & (Qualifiers::SEG_FS.0 | Qualifiers::SEG_GS.0))
    }

    /// The same entry with no qualifier bits: a key for tables of types.
    pub fn bare(self) -> Type {
        Type::at(self.index())
    }

    fn with(self, qualifiers: Qualifiers) -> Type {
        Type(self.0 | u32::from(qualifiers.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Error,
    Void,
    /// C23's `nullptr_t`, which is represented as a pointer.
    NullPointer,
    Int(IntKind),
    BitInt(BitInt),
    Enum(EnumId),
    Float(FloatKind),
    Decimal(DecimalKind),
    /// A pair of a floating type or, in GNU C, of an integer type.
    Complex(Type),
    Pointer(Type),
    Array {
        element: Type,
        length: Length,
    },
    Vector {
        element: Type,
        lanes: u32,
    },
    Record(RecordId),
    Function(SignatureId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// `[]`
    Unknown,
    Fixed(u64),
    /// The hidden `size_t` local that holds the number of elements.
    Variable(DeclId),
}

/// A size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Fixed(u64),
    /// The hidden `size_t` local that holds it. The tree assigns it before any use.
    Variable(DeclId),
}

/// A struct or a union.
#[derive(Clone, Debug)]
pub struct Record {
    pub tag: Option<Name>,
    pub span: Span,
    pub is_union: bool,
    /// `scalar_storage_order`: its numbers, and those in its arrays, have their highest byte first,
    /// and its bit-fields fill each byte from the top.
    pub is_big_endian: bool,
    /// `None` while the type is incomplete.
    pub size: Option<Size>,
    pub align: u64,
    pub(crate) fields: std::ops::Range<u32>,
    pub(crate) is_being_defined: bool,
    pub(crate) has_const_member: bool,
    pub(crate) is_transparent: bool,
    pub(crate) may_alias: bool,
}

impl Record {
    /// Every member in order, unnamed and zero-width bit-fields too.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = FieldId> + ExactSizeIterator + use<> {
        self.fields.clone().map(|index| FieldId::new(index as usize))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// `None` for an anonymous struct or union, and for a padding bit-field.
    pub name: Option<Name>,
    pub span: Span,
    pub ty: Type,
    /// Bytes from the start of the record to the member or, for a bit-field, to its access unit.
    pub offset: u64,
    /// After a member of variable size: a hidden `size_t` local to add to `offset`.
    pub variable_offset: Option<DeclId>,
    pub bits: Option<BitField>,
    /// The alignment that the member is sure to have, which packing lowers.
    pub align: u32,
    /// The member or its record has the attribute `packed`.
    pub is_packed: bool,
}

/// Where a bit-field lies in its access unit: the bytes that may be read and written back to change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    /// 1, 2, 4, 8 or 16 where that touches no other object; otherwise the fewest bytes that do, up to 17.
    pub unit_size: u8,
    /// Bits from the low end of the unit.
    pub shift: u8,
    pub width: u8,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub tag: Option<Name>,
    pub span: Span,
    pub underlying: IntKind,
    pub is_complete: bool,
    pub enumerators: Vec<(Name, i128)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub result: Type,
    /// Adjusted and unqualified; index [`Types`] with it.
    pub parameters: List<Type>,
    pub is_variadic: bool,
    /// False for `int f()`. A call through such a type must set `%al`, as a variadic one does.
    pub has_prototype: bool,
    pub attributes: CallAttributes,
}

/// A typedef name, as part of a type.
#[derive(Clone, Copy, Debug)]
pub struct Typedef {
    pub name: Name,
    pub span: Span,
    pub target: Type,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: TypeKind,
    /// An index into `typedefs`.
    typedef: Option<u32>,
    /// The byte size of an array whose length or whose elements' size is variable.
    variable_size: Option<DeclId>,
    /// The alignment that an attribute gave, or 0.
    align: u32,
    /// The pointer to this type without qualifiers, once made.
    pointer: Type,
    may_alias: bool,
    /// Arithmetic on a bit-field wider than `int` keeps the field's width; otherwise 0.
    precision: u8,
}

#[derive(Clone, Debug)]
pub struct Types {
    entries: Vec<Entry>,
    interned: FxHashMap<TypeKind, Type>,
    typedefs: Vec<Typedef>,
    pub(crate) records: IndexVec<RecordId, Record>,
    pub(crate) fields: IndexVec<FieldId, Field>,
    pub(crate) enums: IndexVec<EnumId, Enum>,
    signatures: IndexVec<SignatureId, Signature>,
    parameters: Pool<Type>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Types {
            entries: Vec::with_capacity(1024),
            interned: FxHashMap::default(),
            typedefs: Vec::new(),
            records: IndexVec::new(),
            fields: IndexVec::new(),
            enums: IndexVec::new(),
            signatures: IndexVec::new(),
            parameters: Pool::default(),
        };
        let basic = [TypeKind::Error, TypeKind::Void, TypeKind::NullPointer].into_iter();
        for kind in
            basic.chain(IntKind::ALL.map(TypeKind::Int)).chain(FloatKind::ALL.map(TypeKind::Float))
        {
            types.add(kind);
        }
        types.pointer_to(Type::VOID);
        types
    }
}

impl Types {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.entries[ty.index()].kind
    }

    /// The typedef name by which the type was written, if any. Its target may supply some of the qualifiers.
    pub fn typedef(&self, ty: Type) -> Option<Typedef> {
        self.entries[ty.index()].typedef.map(|index| self.typedefs[index as usize])
    }

    /// The representation of an integer, `_Bool` or enum.
    #[inline]
    pub fn int_kind(&self, ty: Type) -> Option<IntKind> {
        match self.kind(ty) {
            TypeKind::Int(kind) => Some(kind),
            TypeKind::BitInt(it) => it.container(),
            TypeKind::Enum(id) => Some(self.enums[id].underlying),
            _ => None,
        }
    }

    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.kind(ty) { Some(kind) } else { None }
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    /// What an array, a vector or a complex number is made of.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Array { element, .. }
            | TypeKind::Vector { element, .. }
            | TypeKind::Complex(element) => Some(element),
            _ => None,
        }
    }

    pub fn enum_ids(&self) -> impl Iterator<Item = EnumId> {
        self.enums.indices()
    }

    pub fn record(&self, ty: Type) -> Option<&Record> {
        if let TypeKind::Record(id) = self.kind(ty) { Some(&self.records[id]) } else { None }
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.iter()
    }

    /// The signature of a function, or of a pointer to one.
    pub fn signature(&self, ty: Type) -> Option<Signature> {
        let function = self.pointee(ty).unwrap_or(ty);
        if let TypeKind::Function(id) = self.kind(function) {
            Some(self.signatures[id])
        } else {
            None
        }
    }

    /// Whether it is a record whose last member is, or ends in, an array without a length.
    pub fn has_flexible_array(&self, ty: Type) -> bool {
        let is_flexible =
            |ty| matches!(self.kind(ty), TypeKind::Array { length: Length::Unknown, .. });
        self.record(ty).is_some_and(|record| {
            let mut last = record.fields().rev().take(if record.is_union { usize::MAX } else { 1 });
            last.any(|id| is_flexible(self[id].ty) || self.has_flexible_array(self[id].ty))
        })
    }

    /// Whether the type is a signed integer. Pointers are unsigned.
    pub fn is_signed(&self, ty: Type) -> bool {
        match self.int_kind(ty) {
            Some(kind) => kind.is_signed(),
            None => self.bit_int(ty).is_some_and(|it| it.is_signed),
        }
    }

    /// Whether the type has the `may_alias` attribute.
    pub fn may_alias(&self, ty: Type) -> bool {
        self.entries[ty.index()].may_alias || self.record(ty).is_some_and(|record| record.may_alias)
    }

    /// The size, or `None` for an incomplete type. As in GNU C, `void` and functions have size 1.
    pub fn size(&self, ty: Type) -> Option<Size> {
        let entry = &self.entries[ty.index()];
        Some(Size::Fixed(match entry.kind {
            TypeKind::Error | TypeKind::Void | TypeKind::Function(_) => 1,
            TypeKind::Pointer(_) | TypeKind::NullPointer => 8,
            TypeKind::Int(kind) => kind.size(),
            TypeKind::BitInt(it) => it.size(),
            TypeKind::Float(kind) => kind.size(),
            TypeKind::Decimal(kind) => kind.size(),
            TypeKind::Enum(id) => {
                self.enums[id].is_complete.then(|| self.enums[id].underlying.size())?
            }
            TypeKind::Complex(part) => 2 * self.fixed_size(part)?,
            TypeKind::Vector { element, lanes } => u64::from(lanes) * self.fixed_size(element)?,
            TypeKind::Record(id) => return self.records[id].size,
            TypeKind::Array { element, length } => match (entry.variable_size, length) {
                (Some(local), _) => return Some(Size::Variable(local)),
                (None, Length::Fixed(length)) => length.wrapping_mul(self.fixed_size(element)?),
                (None, _) => return None,
            },
        }))
    }

    /// The size, unless the type is incomplete or its size is variable.
    pub fn fixed_size(&self, ty: Type) -> Option<u64> {
        if let Size::Fixed(size) = self.size(ty)? { Some(size) } else { None }
    }

    pub fn align(&self, ty: Type) -> u64 {
        let entry = &self.entries[ty.index()];
        let align = match entry.kind {
            _ if entry.align != 0 => u64::from(entry.align),
            TypeKind::Complex(element) | TypeKind::Array { element, .. } => self.align(element),
            TypeKind::Record(id) => self.records[id].align,
            TypeKind::BitInt(it) => it.size().min(8),
            _ => self.fixed_size(ty).unwrap_or(4),
        };
        if ty.is_atomic()
            && !matches!(entry.kind, TypeKind::Array { .. })
            && let Some(size @ (2 | 4 | 8 | 16)) = self.fixed_size(ty)
        {
            return align.max(size);
        }
        align
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $output:ty),*) => {$(
        impl Index<$id> for Types {
            type Output = $output;

            #[inline]
            fn index(&self, id: $id) -> &$output {
                &self.$table[id]
            }
        }
    )*};
}

index_by!(
    RecordId => records: Record,
    FieldId => fields: Field,
    EnumId => enums: Enum,
    SignatureId => signatures: Signature,
    List<Type> => parameters: [Type]
);
