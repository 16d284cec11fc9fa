//! The tree of entries, and its bytes in `.debug_info` and `.debug_abbrev`.
//!
//! `gimli` has such a tree too, but allocates for each entry and each expression, which on SQLite
//! costs a quarter of the whole compile. This one is two vectors.

use std::ops::Range;

use gimlet_base::{FxHashMap, IndexVec, define_id, index_vec};
use gimli::{DwAt, DwForm, DwTag, DwUt, SectionId};

use super::sections::{ADDRESS_SIZE, LATEST_VERSION, Referent, Section};
use super::{older, split};

define_id! { pub struct EntryId; }
define_id! { struct AttributeId; }

/// More than most entries have.
const ATTRIBUTES_PER_ENTRY: usize = 5;

pub enum Value {
    Present,
    Unsigned(u64),
    Signed(i64),
    Entry(EntryId),
    Field(Referent),
    /// The address 0.
    Null,
    /// Text that lies in the entry itself.
    Text(Box<[u8]>),
    /// In [`Entries::expressions`]. Few have fields, which take a search to find.
    Expression {
        part: Range<u32>,
        has_fields: bool,
    },
}

impl Value {
    fn form(&self) -> DwForm {
        match self {
            Value::Present => gimli::DW_FORM_flag_present,
            Value::Unsigned(_) => gimli::DW_FORM_udata,
            Value::Signed(_) => gimli::DW_FORM_sdata,
            Value::Entry(_) => gimli::DW_FORM_ref4,
            Value::Field(Referent::Section(SectionId::DebugStr, _)) => gimli::DW_FORM_strp,
            Value::Field(Referent::Section(..)) => gimli::DW_FORM_sec_offset,
            Value::Field(_) | Value::Null => gimli::DW_FORM_addr,
            Value::Text(_) => gimli::DW_FORM_string,
            Value::Expression { .. } => gimli::DW_FORM_exprloc,
        }
    }
}

struct Entry {
    tag: DwTag,
    /// The first and the last.
    attributes: Option<[AttributeId; 2]>,
    children: Option<[EntryId; 2]>,
    next: Option<EntryId>,
}

struct Attribute {
    name: DwAt,
    value: Value,
    next: Option<AttributeId>,
}

pub struct Entries {
    entries: IndexVec<EntryId, Entry>,
    attributes: IndexVec<AttributeId, Attribute>,
    expressions: Section,
    version: u16,
    kind: DwUt,
}

impl Entries {
    pub const ROOT: EntryId = EntryId::new(0);

    /// `expected` only saves the vectors from growing.
    pub fn new(version: u16, kind: DwUt, expected: usize) -> Entries {
        let mut entries = IndexVec::with_capacity(expected);
        let is_skeleton = kind == gimli::DW_UT_skeleton;
        let tag =
            if is_skeleton { gimli::DW_TAG_skeleton_unit } else { gimli::DW_TAG_compile_unit };
        entries.push(Entry { tag, attributes: None, children: None, next: None });
        let attributes = IndexVec::with_capacity(ATTRIBUTES_PER_ENTRY * expected);
        Entries { entries, attributes, expressions: Section::default(), version, kind }
    }

    pub fn add(&mut self, parent: EntryId, tag: DwTag) -> EntryId {
        let id = self.entries.push(Entry { tag, attributes: None, children: None, next: None });
        if let Some(last) = extend(&mut self.entries[parent].children, id) {
            self.entries[last].next = Some(id);
        }
        id
    }

    pub fn set(&mut self, entry: EntryId, name: DwAt, value: Value) {
        debug_assert!(self.attributes_of(entry).all(|it| it.name != name), "{name} is set twice");
        let id = self.attributes.push(Attribute { name, value, next: None });
        if let Some(last) = extend(&mut self.entries[entry].attributes, id) {
            self.attributes[last].next = Some(id);
        }
    }

    pub fn expression(&mut self, write: impl FnOnce(&mut Section)) -> Value {
        let (start, field_count) = (self.expressions.len(), self.expressions.fields.len());
        write(&mut self.expressions);
        let has_fields = self.expressions.fields.len() > field_count;
        Value::Expression { part: start..self.expressions.len(), has_fields }
    }

    fn attributes_of(&self, entry: EntryId) -> impl Iterator<Item = &Attribute> {
        let first = self.entries[entry].attributes.map(|[first, _]| &self.attributes[first]);
        std::iter::successors(first, |it| it.next.map(|next| &self.attributes[next]))
    }

    pub fn serialize(&self) -> [Section; 2] {
        let mut info = Section::with_version(SectionId::DebugInfo, self.version);
        if self.version == LATEST_VERSION {
            info.bytes.extend([self.kind.0, ADDRESS_SIZE]);
        }
        info.field(Referent::Section(SectionId::DebugAbbrev, 0));
        if self.version < LATEST_VERSION {
            info.bytes.push(ADDRESS_SIZE);
        } else if self.kind != gimli::DW_UT_compile {
            info.bytes.resize(split::ID_OFFSET + size_of::<u64>(), 0);
        }
        let mut abbreviations =
            Abbreviations::new(self.version, self.kind == gimli::DW_UT_split_compile);
        let (mut offsets, mut links) = (index_vec![0; self.entries.len()], Vec::new());
        // For each open level, the entry that is written next.
        let mut open = vec![Some(Self::ROOT)];
        while let Some(next) = open.pop() {
            let Some(id) = next else {
                info.bytes.extend((!open.is_empty()).then_some(0));
                continue;
            };
            let entry = &self.entries[id];
            offsets[id] = info.len();
            info.unsigned(abbreviations.code(entry, self.attributes_of(id)));
            for attribute in self.attributes_of(id) {
                match attribute.value {
                    Value::Present => info.bytes.extend((self.version < 4).then_some(1)),
                    Value::Null => info.bytes.extend([0; ADDRESS_SIZE as usize]),
                    Value::Text(ref text) => info.bytes.extend(text.iter().chain(&[0])),
                    Value::Unsigned(number) => info.unsigned(number),
                    Value::Signed(number) => info.signed(number),
                    Value::Entry(target) => {
                        links.push((info.len(), target));
                        info.bytes.extend([0; 4]);
                    }
                    Value::Field(referent) => info.field(referent),
                    Value::Expression { ref part, has_fields } => {
                        info.unsigned(part.len() as u64);
                        if has_fields {
                            info.copy(&self.expressions, part)
                        } else {
                            info.bytes.extend(self.expressions.bytes_in(part))
                        }
                    }
                }
            }
            open.push(entry.next);
            open.extend(entry.children.map(|[first, _]| Some(first)));
        }
        links.into_iter().for_each(|(at, target)| info.patch(at, offsets[target]));
        abbreviations.section.bytes.push(0);
        [abbreviations.section, info.close()]
    }
}

/// Makes `id` the last of a list, and gives the one that was.
fn extend<Id: Copy>(ends: &mut Option<[Id; 2]>, id: Id) -> Option<Id> {
    let [first, _] = ends.unwrap_or([id; 2]);
    ends.replace([first, id]).map(|[_, last]| last)
}

/// Numbers the shapes of entries: a tag, whether there are children, and names with forms.
struct Abbreviations {
    section: Section,
    codes: FxHashMap<Vec<u16>, u64>,
    shape: Vec<u16>,
    is_split: bool,
}

impl Abbreviations {
    fn new(version: u16, is_split: bool) -> Abbreviations {
        let section = Section { version, ..Section::new(SectionId::DebugAbbrev) };
        Abbreviations { section, codes: FxHashMap::default(), shape: Vec::new(), is_split }
    }

    fn code<'a>(&mut self, entry: &Entry, attributes: impl Iterator<Item = &'a Attribute>) -> u64 {
        self.shape.clear();
        self.shape.extend([entry.tag.0, entry.children.is_some().into()]);
        attributes.for_each(|it| self.shape.extend([it.name.0, it.value.form().0]));
        self.codes.get(&self.shape).copied().unwrap_or_else(|| {
            let code = self.codes.len() as u64 + 1;
            self.section.unsigned(code);
            let version = self.section.version;
            let mut numbers = vec![older::tag(entry.tag, version).0, self.shape[1]];
            for pair in self.shape[2..].chunks(2) {
                let form =
                    if self.is_split { split::form(DwForm(pair[1])) } else { DwForm(pair[1]) };
                numbers.extend([
                    older::attribute(DwAt(pair[0]), version).0,
                    older::form(form, version).0,
                ]);
            }
            numbers.iter().chain(&[0, 0]).for_each(|&it| self.section.unsigned(it.into()));
            self.codes.insert(self.shape.clone(), code);
            code
        })
    }
}
