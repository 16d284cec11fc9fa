//! `.eh_frame`: how to unwind each function, at every instruction, and for one with a landing pad
//! the table that leads libgcc's personality routine there.

use gimlet_base::{Diagnostic, Runtime, Span, Symbols};
use gimlet_x86::assembler::SectionSpec;
use gimlet_x86::encode::FixupKind;
use gimlet_x86::{Cfi, Reg};
use gimli::write::{
    Address, CallFrameInstruction as Rule, CommonInformationEntry, EhFrame, FrameDescriptionEntry,
    FrameTable, RelocationTarget,
};
use gimli::{
    DW_EH_PE_indirect, DW_EH_PE_omit, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DW_EH_PE_udata4, DwEhPe,
    Encoding, Format,
};

use crate::dwarf_writer::{DwarfWriter, register};
use crate::image::{Frame, Image, Reference, Target};

/// On entry the stack holds just the return address.
const ENTRY_CFA_OFFSET: i32 = 8;

pub const RELATIVE: DwEhPe = DwEhPe(DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0);
/// The personality routine is named by way of a pointer to it.
pub const INDIRECT: DwEhPe = DwEhPe(RELATIVE.0 | DW_EH_PE_indirect.0);
pub const CALL_SITES_SECTION: &str = ".gcc_except_table";
/// No types are caught, and one row of 13 bytes follows: a start, a length, a pad, and no action.
pub const CALL_SITES_HEADER: [u8; 4] = [DW_EH_PE_omit.0, DW_EH_PE_omit.0, DW_EH_PE_udata4.0, 13];

pub fn add(image: &mut Image, symbols: &Symbols) -> Result<(), Diagnostic> {
    if image.frames.is_empty() {
        return Ok(());
    }
    let encoding = Encoding { format: Format::Dwarf32, version: 1, address_size: 8 };
    let mut common = CommonInformationEntry::new(encoding, 1, -8, register(Reg::RIP));
    common.fde_address_encoding = RELATIVE;
    common.add_instruction(Rule::Cfa(register(Reg::RSP), ENTRY_CFA_OFFSET));
    common.add_instruction(Rule::Offset(register(Reg::RIP), -ENTRY_CFA_OFFSET));
    let mut table = FrameTable::default();
    let (plain, mut with_personality) = (table.add_cie(common.clone()), None);
    let mut places = Vec::new();
    let mut address_of = |place| {
        places.push(place);
        Address::Symbol { symbol: places.len() - 1, addend: 0 }
    };
    for frame in std::mem::take(&mut image.frames) {
        let mut entry = describe(&frame, address_of(frame.start))?;
        let Some(pad) = frame.landing_pad else {
            table.add_fde(plain, entry);
            continue;
        };
        let row = [0, pad, pad].map(u32::to_le_bytes).concat();
        let bytes = [&CALL_SITES_HEADER[..], &row, &[0]].concat();
        let section = (CALL_SITES_SECTION.into(), SectionSpec::ALLOC);
        entry.lsda = Some(address_of(image.place(section, &bytes, 1, frame.span)?));
        let id = match with_personality {
            Some(id) => id,
            None => {
                let pointer = image.place((".data.rel.ro".into(), 0), &[0; 8], 8, frame.span)?;
                let routine = image.entry(symbols.runtime(Runtime::__gcc_personality_v0));
                image.refer(Reference::new(
                    pointer,
                    FixupKind::Absolute(8),
                    Target::Entry(routine),
                    0,
                ));
                common.personality = Some((INDIRECT, address_of(pointer)));
                common.lsda_encoding = Some(RELATIVE);
                *with_personality.insert(table.add_cie(common.clone()))
            }
        };
        table.add_fde(id, entry);
    }
    let mut written = EhFrame(DwarfWriter::default());
    let failed =
        |error| Diagnostic::error(Span::NONE, format!("cannot write the unwinding rules: {error}"));
    table.write_eh_frame(&mut written).map_err(failed)?;
    let start = image.place(
        (".eh_frame".into(), SectionSpec::ALLOC),
        written.0.bytes.slice(),
        8,
        Span::NONE,
    )?;
    for relocation in &written.0.relocations {
        if let RelocationTarget::Symbol(place) = relocation.target {
            let (at, code) =
                (start.plus(relocation.offset as u64), Target::SectionOffset(places[place]));
            image.refer(Reference::new(at, FixupKind::Relative32, code, 0));
        }
    }
    Ok(())
}

fn describe(frame: &Frame, address: Address) -> Result<FrameDescriptionEntry, Diagnostic> {
    let mut entry = FrameDescriptionEntry::new(address, frame.len);
    let (mut cfa_offset, mut remembered) = (ENTRY_CFA_OFFSET, Vec::new());
    for &(at, rule) in frame.rules {
        match rule {
            Cfi::DefCfa(_, offset) | Cfi::DefCfaOffset(offset) => cfa_offset = offset,
            Cfi::AdjustCfaOffset(change) => cfa_offset = cfa_offset.wrapping_add(change),
            Cfi::RememberState => remembered.push(cfa_offset),
            Cfi::RestoreState => {
                let unmatched = || {
                    Diagnostic::error(
                        frame.span,
                        "'.cfi_restore_state' without '.cfi_remember_state'",
                    )
                };
                cfa_offset = remembered.pop().ok_or_else(unmatched)?;
            }
            _ => {}
        }
        let rule = match rule {
            Cfi::DefCfa(reg, offset) => Rule::Cfa(register(reg), offset),
            Cfi::DefCfaRegister(reg) => Rule::CfaRegister(register(reg)),
            Cfi::DefCfaOffset(_) | Cfi::AdjustCfaOffset(_) => Rule::CfaOffset(cfa_offset),
            Cfi::Offset(reg, offset) => Rule::Offset(register(reg), offset),
            Cfi::RelOffset(reg, offset) => {
                Rule::Offset(register(reg), offset.wrapping_sub(cfa_offset))
            }
            Cfi::Restore(reg) => Rule::Restore(register(reg)),
            Cfi::Undefined(reg) => Rule::Undefined(register(reg)),
            Cfi::RememberState => Rule::RememberState,
            Cfi::RestoreState => Rule::RestoreState,
        };
        entry.add_instruction(at, rule);
    }
    Ok(entry)
}
