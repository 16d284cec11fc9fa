//! Writes a resolved image as a relocatable ELF object.

use std::collections::BTreeMap;

use gimlet_base::symbol::{Linkage, Visibility};
use gimlet_base::{Diagnostic, IndexVec, Span};
use gimlet_x86::assembler::{SectionKind, SectionSpec, SymbolType};
use object::write::{self, Object, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, FileFlags, RelocationFlags, SectionFlags, SymbolFlags,
    SymbolScope, elf,
};

use crate::image::{Entry, EntryId, Home, Image, Section, SectionId, Target};

pub fn write(mut image: Image, file_name: &str) -> Result<Vec<u8>, Diagnostic> {
    let failed = |error: write::Error| {
        Diagnostic::error(Span::NONE, format!("cannot write the object: {error}"))
    };
    let mut object = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    // The linker knows these two only in an object that is marked as GNU's.
    if image.entries.iter().any(|entry| entry.kind == SymbolType::IndirectFunction)
        || image.sections.iter().any(|section| section.spec.flags & SectionSpec::RETAIN != 0)
    {
        object.flags = FileFlags::Elf {
            os_abi: elf::ELFOSABI_GNU,
            abi_version: 0,
            e_flags: Default::default(),
        };
    }
    object.add_file_symbol(without_nul(file_name.rsplit('/').next().unwrap_or(file_name)));
    let sections: IndexVec<SectionId, _> =
        image.sections.iter_mut().map(|it| add_section(&mut object, it)).collect();
    let symbols: IndexVec<EntryId, _> = image
        .entries
        .iter()
        .map(|entry| symbol(entry, &sections).map(|it| object.add_symbol(it)))
        .collect();
    add_groups(&mut object, &image, &sections);
    for (section, &id) in image.sections.iter().zip(&sections) {
        for relocation in &section.relocations {
            let (symbol, offset) = match relocation.target {
                Target::Entry(entry) => (symbols[entry].expect("a needed entry has a symbol"), 0),
                Target::SectionOffset(place) => {
                    (object.section_symbol(sections[place.section]), place.offset)
                }
            };
            let (addend, flags) = (
                relocation.addend.wrapping_add_unsigned(offset),
                RelocationFlags::Elf { r_type: relocation.kind },
            );
            object
                .add_relocation(
                    id,
                    write::Relocation { offset: relocation.offset, symbol, addend, flags },
                )
                .map_err(failed)?;
        }
    }
    object.write().map_err(failed)
}

fn add_groups(object: &mut Object, image: &Image, ids: &IndexVec<SectionId, write::SectionId>) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (section, &id) in image.sections.iter().zip(ids) {
        if let Some(signature) = &section.spec.group {
            groups.entry(signature).or_default().push(id);
        }
    }
    for (signature, sections) in groups {
        // Only the name of its symbol counts, so a group may have one of its own.
        let symbol = object.add_symbol(write::Symbol {
            name: without_nul(signature),
            value: 0,
            size: 0,
            kind: object::SymbolKind::Label,
            scope: SymbolScope::Compilation,
            weak: false,
            section: SymbolSection::Section(sections[0]),
            flags: SymbolFlags::None,
        });
        object.add_comdat(write::Comdat { kind: object::ComdatKind::Any, symbol, sections });
    }
}

/// A name as a string table can hold it.
pub fn without_nul(name: &str) -> Vec<u8> {
    name.bytes().take_while(|&byte| byte != 0).collect()
}

fn add_section(object: &mut Object, section: &mut Section) -> write::SectionId {
    const MERGED_STRINGS: u32 = SectionSpec::MERGE | SectionSpec::STRINGS;
    let spec = &section.spec;
    // `object` gives an entry size only to strings of bytes. Anything else is just not merged.
    let is_strings = spec.flags & MERGED_STRINGS == MERGED_STRINGS && spec.entry_size == 1;
    let flags = if is_strings { spec.flags } else { spec.flags & !MERGED_STRINGS };
    let (kind, sh_type) = match spec.kind {
        SectionKind::Bytes if is_strings => {
            (object::SectionKind::ReadOnlyString, elf::SHT_PROGBITS)
        }
        SectionKind::Bytes => (object::SectionKind::Other, elf::SHT_PROGBITS),
        SectionKind::Zeros => (object::SectionKind::UninitializedData, elf::SHT_NOBITS),
        SectionKind::Note => (object::SectionKind::Note, elf::SHT_NOTE),
        SectionKind::InitArray => (object::SectionKind::Other, elf::SHT_INIT_ARRAY),
        SectionKind::FiniArray => (object::SectionKind::Other, elf::SHT_FINI_ARRAY),
        SectionKind::PreinitArray => (object::SectionKind::Other, elf::SHT_PREINIT_ARRAY),
    };
    let id = object.add_section(Vec::new(), without_nul(&spec.name), kind);
    let written = object.section_mut(id);
    written.flags = SectionFlags::Elf { sh_type, sh_flags: elf::SectionFlags(flags.into()) };
    if spec.kind == SectionKind::Zeros {
        written.append_bss(section.size, section.alignment.into());
    } else {
        written.set_data(std::mem::take(&mut section.bytes), section.alignment.into());
    }
    id
}

/// The symbol table's row for `entry`, if it has one.
fn symbol(
    entry: &Entry,
    sections: &IndexVec<SectionId, write::SectionId>,
) -> Option<write::Symbol> {
    let is_private = entry.name.is_empty() || entry.is_local() && entry.name.starts_with(".L");
    let (section, value) = match entry.home {
        _ if is_private && !entry.is_needed => return None,
        Home::Elsewhere if entry.is_needed || entry.linkage == Some(Linkage::External) => {
            (SymbolSection::Undefined, 0)
        }
        Home::Elsewhere | Home::Alias(..) => return None,
        Home::At(place) => (SymbolSection::Section(sections[place.section]), place.offset),
        Home::Common { alignment } => (SymbolSection::Common, alignment.into()),
        Home::Constant(value) => (SymbolSection::Absolute, value as u64),
    };
    let (binding, scope) = match entry.linkage {
        _ if entry.is_local() => (elf::STB_LOCAL, SymbolScope::Compilation),
        Some(Linkage::Weak) => (elf::STB_WEAK, SymbolScope::Dynamic),
        _ => (elf::STB_GLOBAL, SymbolScope::Dynamic),
    };
    let kind = match entry.kind {
        SymbolType::None => elf::STT_NOTYPE,
        SymbolType::Function => elf::STT_FUNC,
        SymbolType::IndirectFunction => elf::STT_GNU_IFUNC,
        SymbolType::Object => elf::STT_OBJECT,
        SymbolType::ThreadLocal => elf::STT_TLS,
    };
    let visibility = match entry.visibility {
        Visibility::Default => elf::STV_DEFAULT,
        Visibility::Protected => elf::STV_PROTECTED,
        Visibility::Hidden => elf::STV_HIDDEN,
        Visibility::Internal => elf::STV_INTERNAL,
    };
    let st_other = elf::SymbolOther::default().with_visibility(visibility);
    Some(write::Symbol {
        name: without_nul(&entry.name),
        value,
        size: entry.size,
        // The flags say all; with this kind, `object` keeps no index by name.
        kind: object::SymbolKind::Unknown,
        scope,
        weak: false,
        section,
        flags: SymbolFlags::Elf { st_info: elf::SymbolInfo::new(binding, kind), st_other },
    })
}
