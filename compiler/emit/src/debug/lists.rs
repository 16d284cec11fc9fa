//! Range lists and location lists, which name stretches of code in the same ways.

use std::ops::Range;

use gimlet_base::SymbolId;
use gimli::SectionId;

use super::sections::{ENCODING, Referent, Section};

/// How the lists of one function name its code.
#[derive(Clone, Copy)]
pub enum Base {
    /// By offsets from the unit's base address, which its entry is this far past.
    Unit(u32),
    /// By offsets from its entry, whose address each list begins with.
    Entry,
    /// By a label for each address.
    None,
}

/// The codes of the kinds of item, which differ between the two sections.
struct Kinds {
    base_address: u8,
    offset_pair: u8,
    start_end: u8,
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
    pub fn of_ranges() -> Lists {
        let kinds = Kinds {
            base_address: gimli::DW_RLE_base_address.0,
            offset_pair: gimli::DW_RLE_offset_pair.0,
            start_end: gimli::DW_RLE_start_end.0,
            end: gimli::DW_RLE_end_of_list.0,
        };
        Lists::new(SectionId::DebugRngLists, kinds)
    }

    pub fn of_locations() -> Lists {
        let kinds = Kinds {
            base_address: gimli::DW_LLE_base_address.0,
            offset_pair: gimli::DW_LLE_offset_pair.0,
            start_end: gimli::DW_LLE_start_end.0,
            end: gimli::DW_LLE_end_of_list.0,
        };
        Lists::new(SectionId::DebugLocLists, kinds)
    }

    fn new(id: SectionId, kinds: Kinds) -> Lists {
        let mut section = Section::with_length(id);
        // No segments, and no table of offsets.
        section.bytes.extend([ENCODING.address_size, 0, 0, 0, 0, 0]);
        Lists { start: section.len(), section, kinds, is_used: false }
    }

    /// Adds an item to the current list. That of a location needs its expression next.
    pub fn item(&mut self, function: SymbolId, base: Base, code: &Range<u32>) -> &mut Section {
        let out = &mut self.section;
        let shift = match base {
            Base::None => {
                out.bytes.push(self.kinds.start_end);
                out.field(Referent::Code(function, code.start));
                out.field(Referent::Code(function, code.end));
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
            self.section.bytes.push(self.kinds.end);
            self.is_used = true;
            let start = std::mem::replace(&mut self.start, self.section.len());
            Referent::Section(self.section.id, start)
        })
    }

    pub fn serialize(self) -> Option<Section> {
        self.is_used.then(|| self.section.close())
    }
}
