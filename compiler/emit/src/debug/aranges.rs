//! `.debug_aranges`: the addresses of the unit's code. elfutils finds a unit by no other way.

use gimli::SectionId;

use super::Addressing;
use super::sections::{ADDRESS_SIZE, Referent, Section};
use crate::EmittedFunction;
use crate::image::Image;

/// This table has kept its version since DWARF 2.
const VERSION: u16 = 2;

pub fn serialize(functions: &[&EmittedFunction], image: &Image, addressing: Addressing) -> Section {
    let pair_size = 2 * usize::from(ADDRESS_SIZE);
    let mut out = Section::with_version(SectionId::DebugAranges, VERSION);
    out.field(Referent::Section(SectionId::DebugInfo, 0));
    out.bytes.push(ADDRESS_SIZE);
    out.bytes.resize(pair_size, 0);
    let place =
        |it: &EmittedFunction| image.place_of_symbol(it.symbol()).expect("it has been placed");
    let are_one_range = |a: &&EmittedFunction, b: &&EmittedFunction| {
        addressing == Addressing::Offsets && place(a).section == place(b).section
    };
    for run in functions.chunk_by(are_one_range) {
        let (first, last) = (run[0], run[run.len() - 1]);
        let length = place(last).offset + last.code().len() as u64 - place(first).offset;
        out.field(Referent::Code(first.symbol(), 0));
        match addressing {
            Addressing::Offsets => out.bytes.extend(length.to_le_bytes()),
            Addressing::Labels => out.field(Referent::Length(first.symbol(), length as u32)),
        }
    }
    out.bytes.resize(out.bytes.len() + pair_size, 0);
    out.close()
}
