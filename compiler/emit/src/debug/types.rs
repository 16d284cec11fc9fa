//! The source's types as entries. Each is made when first named and filled in later, so chains of
//! any length need no stack.

use gimlet_base::debug::{
    Declarations, Encoding, Enum, Length, MaybeVoid, MemberPosition, Qualifier, Record, Signature,
    Type, TypeId,
};
use gimlet_base::{DeclId, IndexVec, Span, index_vec};
use gimli::{DwAte, DwTag};

use super::entries::{Entries, EntryId, Value};
use super::sections::LATEST_VERSION;
use super::unit::Builder;

pub struct TypeTable {
    entries: IndexVec<TypeId, Option<EntryId>>,
    unfilled: Vec<(TypeId, EntryId)>,
}

impl TypeTable {
    pub fn new(declarations: &Declarations) -> Self {
        Self { entries: index_vec![None; declarations.types.len()], unfilled: Vec::new() }
    }
}

/// Finds the variable that holds the length of an array.
type Lengths<'a> = &'a dyn Fn(DeclId) -> Option<EntryId>;

impl Builder<'_> {
    pub(super) fn set_type(&mut self, entry: EntryId, ty: MaybeVoid) {
        if let Some(ty) = ty {
            let target = self.type_entry(ty);
            self.set(entry, gimli::DW_AT_type, Value::Entry(target));
        }
    }

    /// The types that `ty` is derived from, down to the element of the last array of variable length.
    pub(super) fn variable_chain(&self, ty: MaybeVoid) -> Vec<MaybeVoid> {
        let resolve = |&ty: &MaybeVoid| self.emitter.declarations.resolve(ty);
        let inner = |ty: &MaybeVoid| match *resolve(ty)? {
            Type::Pointer(inner) | Type::Array { element: inner, .. } => Some(inner),
            _ => None,
        };
        let mut chain: Vec<_> = std::iter::successors(Some(ty), inner).collect();
        let is_variable = |ty: &MaybeVoid| {
            matches!(resolve(ty), Some(Type::Array { length: Length::Variable(_), .. }))
        };
        chain.truncate(chain.iter().rposition(is_variable).map_or(0, |last| last + 2));
        chain
    }

    /// Gives a variable a type of its own, whose lengths other variables hold.
    pub(super) fn set_variable_type(
        &mut self,
        mut entry: EntryId,
        chain: &[MaybeVoid],
        lengths: Lengths,
    ) {
        let Some((&element, derivations)) = chain.split_last() else { return };
        for &ty in derivations {
            let derived = match self.emitter.declarations.resolve(ty) {
                Some(&Type::Array { length, .. }) => {
                    let array = self.add(Entries::ROOT, gimli::DW_TAG_array_type);
                    self.subrange(array, length, lengths);
                    array
                }
                _ => self.add(Entries::ROOT, gimli::DW_TAG_pointer_type),
            };
            self.set(entry, gimli::DW_AT_type, Value::Entry(derived));
            entry = derived;
        }
        self.set_type(entry, element);
    }

    pub(super) fn type_entry(&mut self, id: TypeId) -> EntryId {
        self.types.entries[id].unwrap_or_else(|| {
            let ty = &self.emitter.declarations.types[id];
            if let &Type::Qualified(qualifier, Some(target)) = ty {
                let target = self.type_entry(target);
                if matches!(qualifier, Qualifier::Atomic) && self.version < LATEST_VERSION {
                    return target;
                }
            }
            let entry = self.add(Entries::ROOT, tag(ty));
            self.types.unfilled.push((id, entry));
            *self.types.entries[id].insert(entry)
        })
    }

    pub(super) fn complete_types(&mut self) {
        while let Some((id, entry)) = self.types.unfilled.pop() {
            self.fill(entry, &self.emitter.declarations.types[id]);
        }
    }

    fn fill(&mut self, entry: EntryId, ty: &Type) {
        match *ty {
            Type::Base { ref name, size, encoding } => {
                self.set_text(entry, gimli::DW_AT_name, name);
                self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(size));
                let encoding = base_encoding(encoding, size);
                self.set(entry, gimli::DW_AT_encoding, Value::Unsigned(encoding.0.into()));
            }
            Type::Qualified(_, target) => self.set_type(entry, target),
            Type::Typedef { name, span, target } => {
                self.declare(entry, Some(name), span);
                self.set_type(entry, target);
            }
            Type::Pointer(pointee) => {
                self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(8));
                self.set_type(entry, pointee);
            }
            Type::Array { element, length, is_vector } => {
                self.flag(entry, gimli::DW_AT_GNU_vector, is_vector);
                self.set_type(entry, element);
                self.subrange(entry, length, &|_| None);
            }
            Type::Enum(ref enumeration) => self.enumeration(entry, enumeration),
            Type::Record(ref record) => self.record(entry, record),
            Type::Function(ref signature) => self.signature(entry, signature),
        }
    }

    fn signature(&mut self, entry: EntryId, signature: &Signature) {
        self.flag(entry, gimli::DW_AT_prototyped, signature.has_prototype);
        self.set_type(entry, signature.result);
        for &ty in &signature.parameters {
            let parameter = self.add(entry, gimli::DW_TAG_formal_parameter);
            self.set_type(parameter, ty);
        }
        if signature.is_variadic || !signature.has_prototype {
            self.add(entry, gimli::DW_TAG_unspecified_parameters);
        }
    }

    fn subrange(&mut self, array: EntryId, length: Length, lengths: Lengths) {
        let entry = self.add(array, gimli::DW_TAG_subrange_type);
        self.set_type(entry, self.emitter.declarations.index_type);
        let count = match length {
            Length::Unknown => None,
            Length::Fixed(count) => Some(Value::Unsigned(count)),
            Length::Variable(holder) => lengths(holder).map(Value::Entry),
        };
        count.into_iter().for_each(|count| self.set(entry, gimli::DW_AT_count, count));
    }

    fn enumeration(&mut self, entry: EntryId, enumeration: &Enum) {
        self.declare(entry, enumeration.tag, enumeration.span);
        let Some((underlying, size)) = enumeration.underlying else {
            return self.flag(entry, gimli::DW_AT_declaration, true);
        };
        self.set_type(entry, Some(underlying));
        self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(size));
        for &(name, value) in &enumeration.enumerators {
            let enumerator = self.add(entry, gimli::DW_TAG_enumerator);
            self.declare(enumerator, Some(name), Span::NONE);
            let value =
                if value < 0 { Value::Signed(value as i64) } else { Value::Unsigned(value as u64) };
            self.set(enumerator, gimli::DW_AT_const_value, value);
        }
    }

    fn record(&mut self, entry: EntryId, record: &Record) {
        self.declare(entry, record.tag, record.span);
        if !record.is_complete {
            return self.flag(entry, gimli::DW_AT_declaration, true);
        }
        if let Some(size) = record.size {
            self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(size));
        }
        for member in &record.members {
            let child = self.add(entry, gimli::DW_TAG_member);
            self.declare(child, member.name, member.span);
            self.set_type(child, member.ty);
            match member.position {
                MemberPosition::Bytes(offset) if self.version == 2 => {
                    self.set_expression(child, gimli::DW_AT_data_member_location, |out| {
                        out.operation_on(gimli::DW_OP_plus_uconst, offset)
                    });
                }
                MemberPosition::Bytes(offset) => {
                    self.set(child, gimli::DW_AT_data_member_location, Value::Unsigned(offset));
                }
                MemberPosition::Bits { offset, width } => {
                    self.set(child, gimli::DW_AT_bit_size, Value::Unsigned(width.into()));
                    self.set(child, gimli::DW_AT_data_bit_offset, Value::Unsigned(offset));
                }
            }
        }
    }
}

fn tag(ty: &Type) -> DwTag {
    match ty {
        Type::Base { .. } => gimli::DW_TAG_base_type,
        Type::Qualified(Qualifier::Atomic, _) => gimli::DW_TAG_atomic_type,
        Type::Qualified(Qualifier::Const, _) => gimli::DW_TAG_const_type,
        Type::Qualified(Qualifier::Volatile, _) => gimli::DW_TAG_volatile_type,
        Type::Qualified(Qualifier::Restrict, _) => gimli::DW_TAG_restrict_type,
        Type::Typedef { .. } => gimli::DW_TAG_typedef,
        Type::Pointer(_) => gimli::DW_TAG_pointer_type,
        Type::Array { .. } => gimli::DW_TAG_array_type,
        Type::Enum(_) => gimli::DW_TAG_enumeration_type,
        Type::Record(Record { is_union: true, .. }) => gimli::DW_TAG_union_type,
        Type::Record(_) => gimli::DW_TAG_structure_type,
        Type::Function(_) => gimli::DW_TAG_subroutine_type,
    }
}

fn base_encoding(encoding: Encoding, size: u64) -> DwAte {
    match encoding {
        Encoding::Boolean => gimli::DW_ATE_boolean,
        Encoding::Signed if size == 1 => gimli::DW_ATE_signed_char,
        Encoding::Unsigned if size == 1 => gimli::DW_ATE_unsigned_char,
        Encoding::Signed => gimli::DW_ATE_signed,
        Encoding::Unsigned => gimli::DW_ATE_unsigned,
        Encoding::Float => gimli::DW_ATE_float,
        Encoding::ComplexFloat => gimli::DW_ATE_complex_float,
        // DWARF has no complex integers; gdb takes the first vendor's code for them.
        Encoding::DecimalFloat => gimli::DW_ATE_decimal_float,
        Encoding::ComplexInteger => gimli::DW_ATE_lo_user,
    }
}
