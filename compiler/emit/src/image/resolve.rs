//! Settles each reference: into bytes if its value is known, and otherwise into a relocation.

use gimlet_base::{Diagnostic, Span};
use gimlet_x86::Reloc;
use gimlet_x86::assembler::{SectionKind, SectionSpec, SymbolType};
use gimlet_x86::encode::FixupKind;
use object::elf;

use super::{EntryId, Home, Image, Reference, Relocation, SectionOffset, Target};

/// The linker makes the table, and defines this, for a relocation that says that it is meant.
const OFFSET_TABLE: &str = "_GLOBAL_OFFSET_TABLE_";

impl Image<'_> {
    pub fn resolve(&mut self) -> Result<(), Diagnostic> {
        for id in self.entries.indices() {
            self.resolve_alias(id).map_err(|message| Diagnostic::error(Span::NONE, message))?;
        }
        for reference in std::mem::take(&mut self.references) {
            self.settle(reference).map_err(|message| Diagnostic::error(reference.span, message))?;
        }
        Ok(())
    }

    /// Gives an alias the home of what it names. An alias of an undefined symbol stays an alias, of that symbol.
    fn resolve_alias(&mut self, id: EntryId) -> Result<(), String> {
        let mut chain = Vec::new();
        let mut last = id;
        while let Home::Alias(target, offset) = self.entries[last].home {
            if chain.len() > self.entries.len() {
                return Err(format!(
                    "symbol '{}' is defined in terms of itself",
                    self.entries[id].name
                ));
            }
            chain.push((last, target, offset));
            let Target::Entry(next) = target else { break };
            last = next;
        }
        for &(alias, target, offset) in chain.iter().rev() {
            let home = match target {
                Target::SectionOffset(place) => Home::At(place),
                Target::Entry(original) => self.inherit(alias, original),
            };
            self.entries[alias].home = match home {
                Home::At(place) => Home::At(SectionOffset {
                    offset: place.offset.wrapping_add_signed(offset),
                    ..place
                }),
                Home::Constant(value) => Home::Constant(value.wrapping_add(offset)),
                Home::Alias(target, more) => Home::Alias(target, more.wrapping_add(offset)),
                Home::Elsewhere | Home::Common { .. } => Home::Alias(target, offset),
            };
        }
        Ok(())
    }

    /// Copies to an alias what it does not say for itself, and returns the original's home.
    fn inherit(&mut self, alias: EntryId, original: EntryId) -> Home {
        let super::Entry { home, linkage, kind, size, .. } = self.entries[original];
        let entry = &mut self.entries[alias];
        entry.kind = if entry.kind == SymbolType::None || kind == SymbolType::IndirectFunction {
            kind
        } else {
            entry.kind
        };
        entry.size = if entry.size == 0 { size } else { entry.size };
        // `.symver` exports a version of a definition, or picks the version that an undefined symbol means.
        if entry.name.contains('@') {
            entry.linkage = linkage;
            if matches!(home, Home::Elsewhere) {
                self.entries[original].name = entry.name.replace("@@", "@").into();
            }
        }
        home
    }

    pub(super) fn place_of(&self, target: Target) -> Option<SectionOffset> {
        match target {
            Target::SectionOffset(place) => Some(place),
            Target::Entry(id) => match self.entries[id].home {
                Home::At(place) => Some(place),
                _ => None,
            },
        }
    }

    pub fn settle(&mut self, mut it: Reference) -> Result<(), String> {
        if self.sections[it.at.section].spec.kind == SectionKind::Zeros {
            return Err(format!(
                "only zeros are allowed in section '{}'",
                self.sections[it.at.section].spec.name
            ));
        }
        if let Some(Target::Entry(id)) = it.target {
            match self.entries[id].home {
                Home::Alias(target, offset) => {
                    (it.target, it.addend) = (Some(target), it.addend.wrapping_add(offset))
                }
                Home::Constant(value) => {
                    (it.target, it.addend) = (None, it.addend.wrapping_add(value))
                }
                Home::Elsewhere if self.entries[id].name.is_empty() => {
                    return Err("a numbered label is not defined".into());
                }
                _ => {}
            }
        }
        if let Some(minus) = it.minus {
            let unknown = "the distance between these addresses is not known, even to the linker";
            let minus = self.place_of(minus).ok_or(unknown)?;
            match it.target.and_then(|target| self.place_of(target)) {
                Some(place) if place.section == minus.section => {
                    return self.store(&it, distance(minus, place));
                }
                _ if minus.section != it.at.section => return Err(unknown.into()),
                _ => it.addend = it.addend.wrapping_add(distance(minus, it.at)),
            }
        }
        let is_relative = it.kind.is_relative() || it.minus.is_some();
        let Some(mut target) = it.target else {
            return if is_relative {
                Err("a number cannot be used as a relative address".into())
            } else {
                self.store(&it, 0)
            };
        };
        if let Some(place) = self.fixed_place(target, &it) {
            if is_relative && place.section == it.at.section {
                return self.store(&it, distance(it.at, place));
            }
            target = Target::SectionOffset(place);
        }
        if let Target::Entry(id) = target {
            self.entries[id].is_needed = true;
            if matches!(it.reloc, Reloc::TpOff | Reloc::GotTpOff | Reloc::TlsGd | Reloc::DtpOff) {
                self.entries[id].kind = SymbolType::ThreadLocal;
            }
        }
        let is_offset_table =
            matches!(target, Target::Entry(id) if self.entries[id].name == OFFSET_TABLE);
        let kind = relocation_type(&it).map(|kind| match kind {
            elf::R_X86_64_PC32 if is_offset_table => elf::R_X86_64_GOTPC32,
            elf::R_X86_64_PC64 if is_offset_table => elf::R_X86_64_GOTPC64,
            kind => kind,
        });
        let kind = kind.ok_or_else(|| {
            format!("no {}-byte relocation can hold this address", it.kind.size())
        })?;
        self.sections[it.at.section].relocations.push(Relocation {
            offset: it.at.offset,
            kind,
            target,
            addend: it.addend,
        });
        Ok(())
    }

    /// Where `target` is, if the reference may name that place rather than the symbol.
    fn fixed_place(&self, target: Target, reference: &Reference) -> Option<SectionOffset> {
        let place = self.place_of(target)?;
        let Target::Entry(id) = target else { return Some(place) };
        // The linker moves each merged string on its own, and must be told which one an offset is from.
        let is_merged = self.sections[place.section].spec.flags & SectionSpec::MERGE != 0
            && reference.addend != 0;
        let is_plain = matches!(reference.reloc, Reloc::Direct | Reloc::Plt)
            && self.entries[id].kind != SymbolType::IndirectFunction;
        (self.entries[id].is_local() && is_plain && !is_merged).then_some(place)
    }

    fn store(&mut self, reference: &Reference, value: i64) -> Result<(), String> {
        let (value, size) = (value.wrapping_add(reference.addend), reference.kind.size());
        if reference.kind.is_relative() && !matches!(value >> (8 * size - 1), 0 | -1) {
            return Err(format!("the target is {value} bytes away, too far for this instruction"));
        }
        let field =
            &mut self.sections[reference.at.section].bytes[reference.at.offset as usize..][..size];
        field.copy_from_slice(&value.to_le_bytes()[..size]);
        Ok(())
    }
}

fn distance(from: SectionOffset, to: SectionOffset) -> i64 {
    to.offset.wrapping_sub(from.offset) as i64
}

fn relocation_type(reference: &Reference) -> Option<elf::RelocationType> {
    use FixupKind::*;
    Some(match (reference.kind, reference.reloc) {
        (Absolute(8), Reloc::Direct) if reference.minus.is_some() => elf::R_X86_64_PC64,
        (Absolute(4) | Signed32, Reloc::Direct) if reference.minus.is_some() => elf::R_X86_64_PC32,
        _ if reference.minus.is_some() => return None,
        (Absolute(8), Reloc::Direct) => elf::R_X86_64_64,
        (Absolute(4), Reloc::Direct) => elf::R_X86_64_32,
        (Absolute(2), Reloc::Direct) => elf::R_X86_64_16,
        (Absolute(1), Reloc::Direct) => elf::R_X86_64_8,
        (Signed32, Reloc::Direct) => elf::R_X86_64_32S,
        (Absolute(8), Reloc::GotOff) => elf::R_X86_64_GOTOFF64,
        (Absolute(8), Reloc::GotSlot) => elf::R_X86_64_GOT64,
        (Absolute(8), Reloc::TpOff) => elf::R_X86_64_TPOFF64,
        (Absolute(8), Reloc::DtpOff) => elf::R_X86_64_DTPOFF64,
        (Absolute(4) | Signed32, Reloc::TpOff) => elf::R_X86_64_TPOFF32,
        (Absolute(4) | Signed32, Reloc::DtpOff) => elf::R_X86_64_DTPOFF32,
        (Relative8, Reloc::Direct) => elf::R_X86_64_PC8,
        (Branch, Reloc::Direct | Reloc::Plt) => elf::R_X86_64_PLT32,
        (RipLoad, Reloc::Got) => elf::R_X86_64_REX_GOTPCRELX,
        (RipBranch, Reloc::Got) => elf::R_X86_64_GOTPCRELX,
        (Relative32 | RipLoad | RipBranch, reloc) => match reloc {
            Reloc::Direct => elf::R_X86_64_PC32,
            Reloc::Plt => elf::R_X86_64_PLT32,
            Reloc::Got => elf::R_X86_64_GOTPCREL,
            Reloc::GotTpOff => elf::R_X86_64_GOTTPOFF,
            Reloc::TlsGd => elf::R_X86_64_TLSGD,
            Reloc::TpOff | Reloc::DtpOff | Reloc::GotOff | Reloc::GotSlot => return None,
        },
        _ => return None,
    })
}
