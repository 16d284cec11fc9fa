//! The bytes of the debug sections, with the fields that hold addresses.

use gimlet_base::{Diagnostic, Span, SymbolId, Symbols};
use gimlet_x86::Reloc;
use gimlet_x86::assembler::SectionSpec;
use gimlet_x86::encode::FixupKind;
use gimli::write::{Address, DwarfUnit, RelocationTarget, Sections};

use crate::dwarf_writer::DwarfWriter;
use crate::image::{Image, Reference, Target};

/// The unit's DWARF.
pub struct Written {
    pub sections: Vec<Section>,
    /// The line table's files, by their numbers.
    pub files: Vec<String>,
    pub folder: String,
}

pub struct Section {
    pub id: gimli::SectionId,
    pub bytes: Vec<u8>,
    /// In order.
    pub fields: Vec<Field>,
}

/// Bytes that must come to hold an address, or an offset in another section.
#[derive(Clone, Copy)]
pub struct Field {
    pub offset: usize,
    pub size: u8,
    pub referent: Referent,
}

#[derive(Clone, Copy)]
pub enum Referent {
    /// An offset from the entry of a function.
    Code(SymbolId, u32),
    /// A symbol's address, or a thread-local's offset in its module's block.
    Symbol(SymbolId),
    Section(gimli::SectionId, u32),
}

/// `gimli` knows a symbol by a number. Ours are even, and the odd ones stand for their code.
impl From<Referent> for Address {
    fn from(referent: Referent) -> Address {
        match referent {
            Referent::Code(function, offset) => {
                Address::Symbol { symbol: 2 * function.index() + 1, addend: offset.into() }
            }
            Referent::Symbol(symbol) => Address::Symbol { symbol: 2 * symbol.index(), addend: 0 },
            Referent::Section(_, offset) => Address::Constant(offset.into()),
        }
    }
}

pub fn serialize(dwarf: &mut DwarfUnit, symbols: &Symbols) -> gimli::write::Result<Vec<Section>> {
    let mut written = Sections::new(DwarfWriter::default());
    dwarf.write(&mut written)?;
    let mut sections = Vec::new();
    written.for_each_mut(|id, writer| {
        let mut bytes = writer.bytes.take();
        let mut fields: Vec<Field> = writer.relocations.iter().map(field).collect();
        fields.sort_by_key(|field| field.offset);
        for field in &fields {
            // `gimli` relocates only the operand of `DW_OP_addr`, but an offset is a constant.
            if matches!(field.referent, Referent::Symbol(symbol) if symbols[symbol].thread_local) {
                bytes[field.offset - 1] = gimli::DW_OP_const8u.0;
            }
        }
        sections.extend((!bytes.is_empty()).then_some(Section { id, bytes, fields }));
        Ok::<(), gimli::write::Error>(())
    })?;
    Ok(sections)
}

fn field(relocation: &gimli::write::Relocation) -> Field {
    let addend = relocation.addend as u32;
    let referent = match relocation.target {
        RelocationTarget::Section(section) => Referent::Section(section, addend),
        RelocationTarget::Symbol(odd) if odd % 2 == 1 => {
            Referent::Code(SymbolId::new(odd / 2), addend)
        }
        RelocationTarget::Symbol(even) => Referent::Symbol(SymbolId::new(even / 2)),
    };
    Field { offset: relocation.offset, size: relocation.size, referent }
}

impl Written {
    pub fn add_to(self, image: &mut Image, symbols: &Symbols) -> Result<(), Diagnostic> {
        let mut starts = Vec::new();
        for Section { id, bytes, .. } in &self.sections {
            let flags = if *id == gimli::SectionId::DebugStr {
                SectionSpec::MERGE | SectionSpec::STRINGS
            } else {
                0
            };
            starts.push((*id, image.place((id.name().into(), flags), bytes, 1, Span::NONE)?));
        }
        for (section, &(_, start)) in self.sections.iter().zip(&starts) {
            for &Field { offset, size, referent } in &section.fields {
                let target = match referent {
                    Referent::Code(function, offset) => {
                        image.place_of_symbol(function).map(|it| Target::Place(it.plus(offset)))
                    }
                    Referent::Symbol(symbol) => Some(Target::Entry(image.entry(symbol))),
                    Referent::Section(id, offset) => starts
                        .iter()
                        .find(|it| it.0 == id)
                        .map(|it| Target::Place(it.1.plus(offset))),
                };
                let target = target.expect("the debug information names only what is emitted");
                let mut reference =
                    Reference::new(start.plus(offset as u64), FixupKind::Absolute(size), target, 0);
                if matches!(referent, Referent::Symbol(symbol) if symbols[symbol].thread_local) {
                    reference.reloc = Reloc::DtpOff;
                }
                image.refer(reference);
            }
        }
        Ok(())
    }
}
