//! `-gsplit-dwarf`: the entries go to a file that the linker never reads, and a skeleton stays.
//!
//! That file can have no relocations. So each address in it becomes an index into a table in the
//! object, and each string an index into a table of its own. An index is padded to the size of the
//! field that it replaces, which leaves every offset and length as it is.

use std::hash::BuildHasher;

use gimlet_base::FxHashMap;
use gimli::{DwForm, SectionId};
use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionFlags, SectionKind, elf};

use super::sections::{ADDRESS_SIZE, Field, LATEST_VERSION, Referent, Section};

/// Where the table of addresses begins in its section.
pub const ADDRESSES_START: u32 = 8;
/// Where a unit's header has the number that ties the two files together.
pub const ID_OFFSET: usize = 12;

pub struct Split {
    pub file: Vec<u8>,
    pub id: u64,
    pub addresses: Section,
}

pub fn form(form: DwForm) -> DwForm {
    match form {
        gimli::DW_FORM_addr => gimli::DW_FORM_addrx,
        gimli::DW_FORM_strp => gimli::DW_FORM_strx,
        _ => form,
    }
}

pub fn split(mut sections: Vec<Section>) -> Result<Split, object::write::Error> {
    let mut addresses = Section::with_version(SectionId::DebugAddr, LATEST_VERSION);
    addresses.bytes.extend([ADDRESS_SIZE, 0]);
    let mut strings = Section::with_version(SectionId::DebugStrOffsets, LATEST_VERSION);
    strings.bytes.extend([0, 0]);
    let (mut address_indices, mut string_indices) = (FxHashMap::default(), FxHashMap::default());
    for section in &mut sections {
        for Field { offset, referent } in std::mem::take(&mut section.fields) {
            let index = match referent {
                Referent::Section(SectionId::DebugStr, start) => {
                    index_of(referent, &mut string_indices, || {
                        strings.bytes.extend(start.to_le_bytes())
                    })
                }
                Referent::Section(_, start) => {
                    section.patch(offset, start);
                    continue;
                }
                _ => index_of(referent, &mut address_indices, || addresses.field(referent)),
            };
            let (before, field) = section.bytes.split_at_mut(offset as usize);
            write_padded(&mut field[..referent.size().into()], index);
            let opcode = &mut before[offset as usize - 1];
            *opcode = by_index(*opcode, referent, section.id);
        }
    }
    sections.push(strings.close());
    let id = FxHashMap::<(), ()>::default()
        .hasher()
        .hash_one(Vec::from_iter(sections.iter().map(|it| &it.bytes)));
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    for mut section in sections {
        if section.id == SectionId::DebugInfo {
            section.bytes[ID_OFFSET..][..8].copy_from_slice(&id.to_le_bytes());
        }
        let name = format!("{}.dwo", section.id.name());
        let added = object.add_section(Vec::new(), name.into_bytes(), SectionKind::Other);
        let added = object.section_mut(added);
        added.flags = SectionFlags::Elf { sh_type: elf::SHT_PROGBITS, sh_flags: elf::SHF_EXCLUDE };
        added.set_data(section.bytes, 1);
    }
    Ok(Split { file: object.write()?, id, addresses: addresses.close() })
}

fn index_of(referent: Referent, indices: &mut FxHashMap<Referent, u64>, add: impl FnOnce()) -> u64 {
    let next = indices.len() as u64;
    *indices.entry(referent).or_insert_with(|| {
        add();
        next
    })
}

/// An unsigned LEB128 that fills `field`.
fn write_padded(field: &mut [u8], number: u64) {
    let last = field.len() - 1;
    for (position, byte) in field.iter_mut().enumerate() {
        *byte = (number >> (7 * position)) as u8 & 0x7f | if position < last { 0x80 } else { 0 };
    }
}

/// What the byte before a field must become. Only expressions name symbols, and each section of lists
/// names code in one way.
fn by_index(byte: u8, referent: Referent, section: SectionId) -> u8 {
    match (referent, section) {
        (Referent::Symbol(_), _) if byte == gimli::DW_OP_addr.0 => gimli::DW_OP_addrx.0,
        // gdb 13 knows `DW_OP_constx` only by this older name.
        (Referent::Symbol(_), _) => gimli::DW_OP_GNU_const_index.0,
        (Referent::Code(..), SectionId::DebugLocLists) => gimli::DW_LLE_startx_length.0,
        (Referent::Code(..), SectionId::DebugRngLists) => gimli::DW_RLE_base_addressx.0,
        _ => byte,
    }
}
