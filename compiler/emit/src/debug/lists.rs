//! Range lists and location lists, which name stretches of code in the same ways.

use std::ops::Range;

use gimlet_base::SymbolId;
use gimli::SectionId;

use super::sections::{ADDRESS_SIZE, LATEST_VERSION, Referent, Section};

/// How the lists of one function name its code.
#[derive(Clone, Copy)]
pub enum Base {
    /// By offsets from the unit's base address, which its entry is this far past.
    Unit(u32),
    /// By offsets from its entry, whose address each list begins with.
    Entry,
    /// By an address and a length. Only so does gdb 13 read locations in a split file.
    EachStart,
    /// By a label for each address. It is the only way before version 5.
    None,
}

/// The codes of the kinds of item, which differ between the two sections.
struct Kinds {
    base_address: u8,
    offset_pair: u8,
    start_end: u8,
    start_length: u8,
    end: u8,
}

pub struct Lists {
    section: Section,
    kinds: Kinds,
    /// Where the list that is being written began.
    start: u32,
    is_used: bool,
}

impl Lists {
    pub fn of_ranges(version: u16) -> Lists {
        let kinds = Kinds {
            base_address: gimli::DW_RLE_base_address.0,
            offset_pair: gimli::DW_RLE_offset_pair.0,
            start_end: gimli::DW_RLE_start_end.0,
            start_length: gimli::DW_RLE_start_length.0,
            end: gimli::DW_RLE_end_of_list.0,
        };
        Lists::new([SectionId::DebugRngLists, SectionId::DebugRanges], kinds, version)
    }

    pub fn of_locations(version: u16) -> Lists {
        let kinds = Kinds {
            base_address: gimli::DW_LLE_base_address.0,
            offset_pair: gimli::DW_LLE_offset_pair.0,
            start_end: gimli::DW_LLE_start_end.0,
            start_length: gimli::DW_LLE_start_length.0,
            end: gimli::DW_LLE_end_of_list.0,
        };
        Lists::new([SectionId::DebugLocLists, SectionId::DebugLoc], kinds, version)
    }

    fn new([latest, older]: [SectionId; 2], kinds: Kinds, version: u16) -> Lists {
        let mut section = Section { version, ..Section::new(older) };
        if version == LATEST_VERSION {
            section = Section::with_version(latest, version);
            // No segments, and no table of offsets.
            section.bytes.extend([ADDRESS_SIZE, 0, 0, 0, 0, 0]);
        }
        Lists { start: section.len(), section, kinds, is_used: false }
    }

    fn has_kinds(&self) -> bool {
        self.section.version == LATEST_VERSION
    }

    /// Adds a location to the current list: that `part` of `expressions`.
    pub fn location(
        &mut self,
        (function, base): (SymbolId, Base),
        code: &Range<u32>,
        expressions: &Section,
        part: &Range<u32>,
    ) {
        match (self.has_kinds(), u16::try_from(part.len())) {
            (true, _) => self.item(function, base, code).unsigned(part.len() as u64),
            (false, Ok(length)) => {
                self.item(function, base, code).bytes.extend(length.to_le_bytes())
            }
            (false, Err(_)) => return,
        }
        self.section.copy(expressions, part);
    }

    /// Adds a range to the current list.
    pub fn item(&mut self, function: SymbolId, base: Base, code: &Range<u32>) -> &mut Section {
        let (has_kinds, out) = (self.has_kinds(), &mut self.section);
        let shift = match base {
            Base::None => {
                out.bytes.extend(has_kinds.then_some(self.kinds.start_end));
                out.field(Referent::Code(function, code.start));
                out.field(Referent::Code(function, code.end));
                return out;
            }
            Base::EachStart => {
                out.bytes.push(self.kinds.start_length);
                out.field(Referent::Code(function, code.start));
                out.unsigned(code.len() as u64);
                return out;
            }
            Base::Entry if out.len() == self.start => {
                out.bytes.push(self.kinds.base_address);
                out.field(Referent::Code(function, 0));
                0
            }
            Base::Entry => 0,
            Base::Unit(distance) => distance,
        };
        out.bytes.push(self.kinds.offset_pair);
        out.unsigned((code.start + shift).into());
        out.unsigned((code.end + shift).into());
        out
    }

    /// Ends the current list, unless it is empty.
    pub fn end_list(&mut self) -> Option<Referent> {
        (self.section.len() > self.start).then(|| {
            match self.has_kinds() {
                true => self.section.bytes.push(self.kinds.end),
                false => self.section.bytes.extend([0; 2 * ADDRESS_SIZE as usize]),
            }
            self.is_used = true;
            let start = std::mem::replace(&mut self.start, self.section.len());
            Referent::Section(self.section.id, start)
        })
    }

    pub fn serialize(self) -> Option<Section> {
        self.is_used.then(|| if self.has_kinds() { self.section.close() } else { self.section })
    }
}
