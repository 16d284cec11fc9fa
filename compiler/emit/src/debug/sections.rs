//! The bytes of the debug sections, with the fields that hold addresses.

use std::ops::Range;

use gimlet_base::{Diagnostic, Span, SymbolId, Symbols};
use gimlet_x86::Reloc;
use gimlet_x86::assembler::SectionSpec;
use gimlet_x86::encode::FixupKind;
use gimli::leb128::write::Leb128;

use crate::image::{Image, Reference, Target};

pub const ADDRESS_SIZE: u8 = 8;
const OFFSET_SIZE: u8 = 4;
pub const LATEST_VERSION: u16 = 5;

/// The unit's DWARF.
pub struct Written {
    pub sections: Vec<Section>,
    /// The line table's files, by their numbers.
    pub files: Vec<String>,
    pub folder: String,
    pub split_file: Option<Vec<u8>>,
}

pub struct Section {
    pub id: gimli::SectionId,
    pub bytes: Vec<u8>,
    /// In order.
    pub fields: Vec<Field>,
    /// Of DWARF: it decides the operators of expressions.
    pub version: u16,
}

/// Bytes that must come to hold an address, or an offset in another section.
#[derive(Clone, Copy)]
pub struct Field {
    pub offset: u32,
    pub referent: Referent,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Referent {
    /// An offset from the entry of a function.
    Code(SymbolId, u32),
    /// The distance to such an offset, which only `as` knows. The entry must be named too.
    Length(SymbolId, u32),
    /// A symbol's address, or a thread-local's offset in its module's block.
    Symbol(SymbolId),
    Section(gimli::SectionId, u32),
}

impl Referent {
    pub fn size(self) -> u8 {
        match self {
            Referent::Section(..) => OFFSET_SIZE,
            _ => ADDRESS_SIZE,
        }
    }
}

impl Default for Section {
    fn default() -> Section {
        Section::new(gimli::SectionId::DebugInfo)
    }
}

impl Section {
    pub fn new(id: gimli::SectionId) -> Section {
        Section { id, bytes: Vec::new(), fields: Vec::new(), version: LATEST_VERSION }
    }

    /// One that begins with the version, after the length that [`Section::close`] fills in.
    pub fn with_version(id: gimli::SectionId, version: u16) -> Section {
        let bytes = [&[0; 4][..], &version.to_le_bytes()].concat();
        Section { bytes, ..Section::new(id) }
    }

    pub fn close(mut self) -> Section {
        self.patch(0, self.len() - 4);
        self
    }

    pub fn len(&self) -> u32 {
        self.bytes.len() as u32
    }

    #[inline]
    pub fn unsigned(&mut self, number: u64) {
        match number {
            ..0x80 => self.bytes.push(number as u8),
            _ => self.bytes.extend(Leb128::unsigned(number).bytes()),
        }
    }

    pub fn signed(&mut self, number: i64) {
        self.bytes.extend(Leb128::signed(number).bytes());
    }

    pub fn field(&mut self, referent: Referent) {
        self.fields.push(Field { offset: self.len(), referent });
        self.bytes.resize(self.bytes.len() + usize::from(referent.size()), 0);
    }

    pub fn patch(&mut self, offset: u32, number: u32) {
        self.bytes[offset as usize..][..4].copy_from_slice(&number.to_le_bytes());
    }

    pub fn bytes_in(&self, part: &Range<u32>) -> &[u8] {
        &self.bytes[part.start as usize..part.end as usize]
    }

    fn fields_in(&self, part: &Range<u32>) -> &[Field] {
        let before = |offset| self.fields.partition_point(|it| it.offset < offset);
        &self.fields[before(part.start)..before(part.end)]
    }

    /// Whether the object defines each symbol that a part names.
    pub fn is_resolvable(&self, part: &Range<u32>, image: &Image) -> bool {
        self.fields_in(part).iter().all(|it| match it.referent {
            Referent::Symbol(symbol) => image.defines(symbol),
            _ => true,
        })
    }

    pub fn copy(&mut self, from: &Section, part: &Range<u32>) {
        let start = self.len();
        let moved = |&it: &Field| Field { offset: it.offset - part.start + start, ..it };
        self.fields.extend(from.fields_in(part).iter().map(moved));
        self.bytes.extend(from.bytes_in(part));
    }

    /// The part that `write` writes. If it gives up, that is taken back.
    pub fn attempt(
        &mut self,
        write: impl FnOnce(&mut Section) -> Option<()>,
    ) -> Option<Range<u32>> {
        let (start, field_count) = (self.len(), self.fields.len());
        if write(self).is_none() {
            self.bytes.truncate(start as usize);
            self.fields.truncate(field_count);
            return None;
        }
        Some(start..self.len())
    }
}

impl Written {
    /// The image must be resolved already.
    pub fn add_to(self, image: &mut Image, symbols: &Symbols) -> Result<(), Diagnostic> {
        let mut starts = Vec::new();
        for Section { id, bytes, .. } in &self.sections {
            let flags = if matches!(id, gimli::SectionId::DebugStr | gimli::SectionId::DebugLineStr)
            {
                SectionSpec::MERGE | SectionSpec::STRINGS
            } else {
                0
            };
            starts.push((*id, image.place((id.name().into(), flags), bytes, 1, Span::NONE)?));
        }
        for (section, &(_, start)) in self.sections.iter().zip(&starts) {
            image.sections[start.section].relocations.reserve(section.fields.len());
            for &Field { offset, referent } in &section.fields {
                let target = match referent {
                    Referent::Code(function, offset) => image
                        .place_of_symbol(function)
                        .map(|it| Target::SectionOffset(it.plus(offset))),
                    Referent::Length(..) => unreachable!("an object has its lengths as numbers"),
                    Referent::Symbol(symbol) => Some(Target::Entry(image.entry(symbol))),
                    Referent::Section(id, offset) => starts
                        .iter()
                        .find(|it| it.0 == id)
                        .map(|it| Target::SectionOffset(it.1.plus(offset))),
                };
                let target = target.expect("the debug information names only what is emitted");
                let kind = FixupKind::Absolute(referent.size());
                let mut reference = Reference::new(start.plus(offset), kind, target, 0);
                if matches!(referent, Referent::Symbol(symbol) if symbols[symbol].thread_local) {
                    reference.reloc = Reloc::DtpOff;
                }
                image
                    .settle(reference)
                    .map_err(|message| Diagnostic::error(Span::NONE, message))?;
            }
        }
        Ok(())
    }
}
