//! C's types as entries. Each is made when first named and filled in later, so chains of any length need no stack.

use gimlet_base::{DeclId, FxHashMap};
use gimlet_tree::{EnumId, Field, IntKind, Length, Qualifiers, RecordId, Size, Type, TypeKind};
use gimli::DwTag;

use super::entries::{Entries, EntryId, Value};
use super::unit::Builder;

const QUALIFIERS: [(Qualifiers, DwTag); 4] = [
    (Qualifiers::ATOMIC, gimli::DW_TAG_atomic_type),
    (Qualifiers::CONST, gimli::DW_TAG_const_type),
    (Qualifiers::VOLATILE, gimli::DW_TAG_volatile_type),
    (Qualifiers::RESTRICT, gimli::DW_TAG_restrict_type),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Kind(TypeKind),
    Typedef(Type),
    /// Of `void`, if there is no entry.
    Qualified(DwTag, Option<EntryId>),
}

#[derive(Default)]
pub struct TypeTable {
    entries: FxHashMap<Node, EntryId>,
    unfilled: Vec<(Node, EntryId)>,
}

/// Finds the variable that holds the length of an array.
type Lengths<'a> = &'a dyn Fn(DeclId) -> Option<EntryId>;

impl Builder<'_> {
    pub(super) fn set_type(&mut self, entry: EntryId, ty: Type) {
        let target = self.type_entry(ty);
        self.refer_to_type(entry, target);
    }

    /// The types that `ty` is derived from, down to the element of the last array of variable length.
    pub(super) fn variable_chain(&self, ty: Type) -> Vec<Type> {
        let types = &self.emitter.tree.types;
        let inner = |&ty: &Type| types.pointee(ty).or(types.element(ty));
        let mut chain: Vec<Type> = std::iter::successors(Some(ty), inner).collect();
        let is_variable = |&ty: &Type| {
            matches!(types.kind(ty), TypeKind::Array { length: Length::Variable(_), .. })
        };
        chain.truncate(chain.iter().rposition(is_variable).map_or(0, |last| last + 2));
        chain
    }

    /// Gives a variable a type of its own, whose lengths other variables hold.
    pub(super) fn set_variable_type(
        &mut self,
        mut entry: EntryId,
        chain: &[Type],
        lengths: Lengths,
    ) {
        let types = &self.emitter.tree.types;
        let Some((&element, derivations)) = chain.split_last() else { return };
        for &ty in derivations {
            let derived = match types.kind(ty) {
                TypeKind::Array { length, .. } => {
                    let array = self.add(Entries::ROOT, gimli::DW_TAG_array_type);
                    self.subrange(array, length, lengths);
                    array
                }
                _ => self.add(Entries::ROOT, gimli::DW_TAG_pointer_type),
            };
            self.refer_to_type(entry, Some(derived));
            entry = derived;
        }
        self.set_type(entry, element);
    }

    /// `None` for `void`.
    pub(super) fn type_entry(&mut self, ty: Type) -> Option<EntryId> {
        let types = &self.emitter.tree.types;
        let (mut entry, inherited) = match types.typedef(ty) {
            Some(typedef) => (
                Some(self.node(Node::Typedef(ty.bare()), gimli::DW_TAG_typedef)),
                Some(typedef.target),
            ),
            None => (self.kind_entry(types.kind(ty)), types.element(ty)),
        };
        let own = ty.qualifiers().without(inherited.map_or(Qualifiers::NONE, Type::qualifiers));
        for (_, tag) in QUALIFIERS.into_iter().filter(|&(qualifier, _)| own.contains(qualifier)) {
            entry = Some(self.node(Node::Qualified(tag, entry), tag));
        }
        entry
    }

    pub(super) fn kind_entry(&mut self, kind: TypeKind) -> Option<EntryId> {
        let tag = match kind {
            TypeKind::Error | TypeKind::Void => return None,
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Complex(_) => gimli::DW_TAG_base_type,
            TypeKind::Enum(_) => gimli::DW_TAG_enumeration_type,
            TypeKind::Pointer(_) | TypeKind::NullPointer => gimli::DW_TAG_pointer_type,
            TypeKind::Array { .. } | TypeKind::Vector { .. } => gimli::DW_TAG_array_type,
            TypeKind::Record(id) if self.emitter.tree.types[id].is_union => {
                gimli::DW_TAG_union_type
            }
            TypeKind::Record(_) => gimli::DW_TAG_structure_type,
            TypeKind::Function(_) => gimli::DW_TAG_subroutine_type,
        };
        Some(self.node(Node::Kind(kind), tag))
    }

    pub(super) fn complete_types(&mut self) {
        while let Some((node, entry)) = self.types.unfilled.pop() {
            match node {
                Node::Kind(kind) => self.fill(entry, kind),
                Node::Qualified(_, target) => self.refer_to_type(entry, target),
                Node::Typedef(ty) => {
                    let typedef =
                        self.emitter.tree.types.typedef(ty).expect("the node is a typedef's");
                    self.declare(entry, Some(typedef.name), typedef.span);
                    self.set_type(entry, typedef.target);
                }
            }
        }
    }

    fn node(&mut self, node: Node, tag: DwTag) -> EntryId {
        *self.types.entries.entry(node).or_insert_with(|| {
            let entry = self.entries.add(Entries::ROOT, tag);
            self.types.unfilled.push((node, entry));
            entry
        })
    }

    fn refer_to_type(&mut self, entry: EntryId, target: Option<EntryId>) {
        if let Some(target) = target {
            self.set(entry, gimli::DW_AT_type, Value::Entry(target));
        }
    }

    fn fill(&mut self, entry: EntryId, kind: TypeKind) {
        let types = &self.emitter.tree.types;
        match kind {
            TypeKind::Error | TypeKind::Void => {}
            TypeKind::Int(kind) => {
                self.base_type(entry, kind.name(), kind.size(), int_encoding(kind))
            }
            TypeKind::Float(kind) => {
                self.base_type(entry, kind.name(), kind.size(), gimli::DW_ATE_float)
            }
            TypeKind::Complex(part) => {
                let name =
                    format!("complex {}", types.display_resolved(part.bare(), self.emitter.names));
                // DWARF has no complex integers; gdb takes the first vendor's code for them.
                let encoding = types
                    .float_kind(part)
                    .map_or(gimli::DW_ATE_lo_user, |_| gimli::DW_ATE_complex_float);
                self.base_type(entry, &name, 2 * types.fixed_size(part).unwrap_or(0), encoding);
            }
            TypeKind::NullPointer => self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(8)),
            TypeKind::Pointer(pointee) => {
                self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(8));
                self.set_type(entry, pointee);
            }
            TypeKind::Array { element, length } => {
                self.set_type(entry, element);
                self.subrange(entry, length, &|_| None);
            }
            TypeKind::Vector { element, lanes } => {
                self.flag(entry, gimli::DW_AT_GNU_vector, true);
                self.set_type(entry, element);
                self.subrange(entry, Length::Fixed(lanes.into()), &|_| None);
            }
            TypeKind::Enum(id) => self.enumeration(entry, id),
            TypeKind::Record(id) => self.record(entry, id),
            TypeKind::Function(id) => {
                let signature = types[id];
                self.flag(entry, gimli::DW_AT_prototyped, signature.has_prototype);
                self.set_type(entry, signature.result);
                for &ty in &types[signature.parameters] {
                    let parameter = self.add(entry, gimli::DW_TAG_formal_parameter);
                    self.set_type(parameter, ty);
                }
                if signature.is_variadic || !signature.has_prototype {
                    self.add(entry, gimli::DW_TAG_unspecified_parameters);
                }
            }
        }
    }

    fn base_type(&mut self, entry: EntryId, name: &str, size: u64, encoding: gimli::DwAte) {
        self.set_text(entry, gimli::DW_AT_name, name);
        self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(size));
        self.set(entry, gimli::DW_AT_encoding, Value::Unsigned(encoding.0.into()));
    }

    fn subrange(&mut self, array: EntryId, length: Length, lengths: Lengths) {
        let entry = self.add(array, gimli::DW_TAG_subrange_type);
        self.set_type(entry, Type::SIZE);
        let count = match length {
            Length::Unknown => None,
            Length::Fixed(count) => Some(Value::Unsigned(count)),
            Length::Variable(holder) => lengths(holder).map(Value::Entry),
        };
        count.into_iter().for_each(|count| self.set(entry, gimli::DW_AT_count, count));
    }

    fn enumeration(&mut self, entry: EntryId, id: EnumId) {
        let it = &self.emitter.tree.types[id];
        self.declare(entry, it.tag, it.span);
        if !it.is_complete {
            return self.flag(entry, gimli::DW_AT_declaration, true);
        }
        self.set_type(entry, Type::int(it.underlying));
        self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(it.underlying.size()));
        for &(name, value) in &it.enumerators {
            let enumerator = self.add(entry, gimli::DW_TAG_enumerator);
            self.declare(enumerator, Some(name), gimlet_base::Span::NONE);
            let value =
                if value < 0 { Value::Signed(value as i64) } else { Value::Unsigned(value as u64) };
            self.set(enumerator, gimli::DW_AT_const_value, value);
        }
    }

    fn record(&mut self, entry: EntryId, id: RecordId) {
        let types = &self.emitter.tree.types;
        let record = &types[id];
        self.declare(entry, record.tag, record.span);
        match record.size {
            None => return self.flag(entry, gimli::DW_AT_declaration, true),
            Some(Size::Fixed(size)) => {
                self.set(entry, gimli::DW_AT_byte_size, Value::Unsigned(size))
            }
            Some(Size::Variable(_)) => {}
        }
        let is_shown =
            |it: &&Field| (it.name.is_some() || it.bits.is_none()) && it.variable_offset.is_none();
        for field in record.fields().map(|id| &types[id]).filter(is_shown) {
            let member = self.add(entry, gimli::DW_TAG_member);
            self.declare(member, field.name, field.span);
            self.set_type(member, field.ty);
            match field.bits {
                Some(bits) => {
                    let offset = field.offset.wrapping_mul(8).wrapping_add(bits.shift.into());
                    self.set(member, gimli::DW_AT_bit_size, Value::Unsigned(bits.width.into()));
                    self.set(member, gimli::DW_AT_data_bit_offset, Value::Unsigned(offset));
                }
                None => self.set(
                    member,
                    gimli::DW_AT_data_member_location,
                    Value::Unsigned(field.offset),
                ),
            }
        }
    }
}

fn int_encoding(kind: IntKind) -> gimli::DwAte {
    match (kind.size(), kind.is_signed()) {
        _ if kind == IntKind::Bool => gimli::DW_ATE_boolean,
        (1, true) => gimli::DW_ATE_signed_char,
        (1, false) => gimli::DW_ATE_unsigned_char,
        (_, true) => gimli::DW_ATE_signed,
        (_, false) => gimli::DW_ATE_unsigned,
    }
}
