//! The object before it has a file format: sections, symbols, and the references between them.

mod build;
mod resolve;

use std::borrow::Cow;

use gimlet_base::symbol::{Linkage, SymbolKind, Visibility};
use gimlet_base::{Diagnostic, FxHashMap, IndexVec, Span, SymbolId, Symbols, define_id, index_vec};
use gimlet_x86::assembler::{SectionKind, SectionSpec, SymbolType};
use gimlet_x86::encode::{FixupKind, pad_with_nops};
use gimlet_x86::{Cfi, Reloc};

use crate::sections::Choice;

/// The small code model reaches no further.
const MAX_SECTION_BYTES: u64 = 1 << 31;

define_id! { pub struct SectionId; }
define_id! { pub struct EntryId; }

pub struct Image<'a> {
    symbols: &'a Symbols,
    pub sections: IndexVec<SectionId, Section>,
    section_ids: FxHashMap<String, SectionId>,
    pub entries: IndexVec<EntryId, Entry<'a>>,
    entry_ids: IndexVec<SymbolId, Option<EntryId>>,
    /// Every symbol by its name. Only `asm` needs it, so it is filled on first use.
    named_symbols: FxHashMap<&'a str, SymbolId>,
    /// Names that only `asm` knows.
    asm_entries: FxHashMap<&'a str, EntryId>,
    /// [`Image::resolve`] turns these into bytes or relocations.
    references: Vec<Reference>,
    pub frames: Vec<Frame<'a>>,
}

pub struct Section {
    pub spec: SectionSpec,
    /// Empty for [`SectionKind::Zeros`].
    pub bytes: Vec<u8>,
    pub size: u64,
    pub alignment: u32,
    pub relocations: Vec<Relocation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectionOffset {
    pub section: SectionId,
    pub offset: u64,
}

impl SectionOffset {
    pub fn plus(self, offset: impl Into<u64>) -> SectionOffset {
        SectionOffset { offset: self.offset + offset.into(), ..self }
    }
}

/// A candidate for the symbol table.
pub struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub home: Home,
    /// If nothing says, a definition is local and anything else is global.
    pub linkage: Option<Linkage>,
    pub visibility: Visibility,
    pub kind: SymbolType,
    pub size: u64,
    /// A relocation names it.
    pub is_needed: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Home {
    Elsewhere,
    At(SectionOffset),
    Common { alignment: u32 },
    Constant(i64),
    Alias(Target, i64),
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Entry(EntryId),
    SectionOffset(SectionOffset),
}

/// A field that must come to hold `target + addend - minus`.
#[derive(Clone, Copy)]
pub struct Reference {
    pub at: SectionOffset,
    pub kind: FixupKind,
    pub reloc: Reloc,
    pub target: Option<Target>,
    pub minus: Option<Target>,
    pub addend: i64,
    /// What to blame if it cannot.
    pub span: Span,
}

impl Reference {
    pub fn new(at: SectionOffset, kind: FixupKind, target: Target, addend: i64) -> Reference {
        Reference {
            at,
            kind,
            reloc: Reloc::Direct,
            target: Some(target),
            minus: None,
            addend,
            span: Span::NONE,
        }
    }
}

/// What is left for the linker.
pub struct Relocation {
    pub offset: u64,
    pub kind: object::elf::RelocationType,
    pub target: Target,
    pub addend: i64,
}

/// Code with unwinding rules.
pub struct Frame<'a> {
    pub start: SectionOffset,
    pub len: u32,
    pub rules: &'a [(u32, Cfi)],
    /// Its offset from the start.
    pub landing_pad: Option<u32>,
    /// What to blame if the rules cannot be encoded.
    pub span: Span,
}

impl<'a> Entry<'a> {
    fn new(name: &'a str) -> Entry<'a> {
        let (home, visibility, kind) = (Home::Elsewhere, Visibility::Default, SymbolType::None);
        Entry {
            name: name.into(),
            home,
            linkage: None,
            visibility,
            kind,
            size: 0,
            is_needed: false,
        }
    }

    pub fn is_local(&self) -> bool {
        !matches!(self.home, Home::Elsewhere | Home::Common { .. })
            && self.linkage.is_none_or(|linkage| linkage == Linkage::Internal)
    }
}

impl<'a> Image<'a> {
    fn empty(symbols: &'a Symbols) -> Image<'a> {
        Image {
            symbols,
            sections: IndexVec::new(),
            section_ids: FxHashMap::default(),
            entries: IndexVec::new(),
            entry_ids: index_vec![None; symbols.bound()],
            named_symbols: FxHashMap::default(),
            asm_entries: FxHashMap::default(),
            references: Vec::new(),
            frames: Vec::new(),
        }
    }

    /// The section of this name, which has at least these flags from now on.
    pub fn section(&mut self, (name, flags): Choice) -> SectionId {
        let id = self.section_ids.get(&*name).copied().unwrap_or_else(|| {
            let spec = SectionSpec {
                entry_size: (flags & SectionSpec::MERGE != 0).into(),
                ..SectionSpec::named(&name).with_flags(flags)
            };
            let section =
                Section { spec, bytes: Vec::new(), size: 0, alignment: 1, relocations: Vec::new() };
            self.section_ids.insert(name.into_owned(), self.sections.next_idx());
            self.sections.push(section)
        });
        self.sections[id].spec.flags |= flags;
        id
    }

    /// The section that an `asm` means. Each group has its own of a name.
    fn section_like(&mut self, spec: &SectionSpec) -> SectionId {
        let key = spec.group.as_ref().map(|group| format!("{}\0{group}", spec.name).into());
        let id = self.section((key.unwrap_or(spec.name.as_str().into()), spec.flags));
        let section = &mut self.sections[id];
        if section.size == 0 {
            section.spec = SectionSpec { flags: section.spec.flags, ..spec.clone() };
        }
        id
    }

    /// A section that was made earlier.
    pub fn spec(&self, name: &str) -> &SectionSpec {
        &self.sections[self.section_ids[name]].spec
    }

    /// Adds `bytes`, and zeros up to `size`, to a section.
    pub fn append(
        &mut self,
        id: SectionId,
        bytes: &[u8],
        size: u64,
        alignment: u32,
    ) -> Result<SectionOffset, String> {
        let section = &mut self.sections[id];
        let offset = section.size.next_multiple_of(alignment.max(1).into());
        let is_zeros = section.spec.kind == SectionKind::Zeros;
        let limit = if is_zeros { i64::MAX as u64 } else { MAX_SECTION_BYTES };
        let too_large =
            || format!("section '{}' would be larger than {limit} bytes", section.spec.name);
        section.size =
            offset.checked_add(size).filter(|&end| end <= limit).ok_or_else(too_large)?;
        section.alignment = section.alignment.max(alignment);
        if !is_zeros {
            if section.spec.is_code() {
                pad_with_nops(&mut section.bytes, offset as usize);
            }
            section.bytes.resize(offset as usize, 0);
            section.bytes.extend_from_slice(bytes);
            section.bytes.resize(section.size as usize, 0);
        } else if bytes.iter().any(|&byte| byte != 0) {
            return Err(format!("only zeros are allowed in section '{}'", section.spec.name));
        }
        Ok(SectionOffset { section: id, offset })
    }

    pub fn refer(&mut self, reference: Reference) {
        self.references.push(reference);
    }

    pub fn entry(&mut self, id: SymbolId) -> EntryId {
        *self.entry_ids[id].get_or_insert_with(|| {
            let symbol = &self.symbols[id];
            let kind = match symbol.kind {
                _ if symbol.thread_local => SymbolType::ThreadLocal,
                SymbolKind::Function if symbol.is_indirect => SymbolType::IndirectFunction,
                SymbolKind::Function if symbol.is_defined() => SymbolType::Function,
                SymbolKind::Variable if symbol.is_defined() => SymbolType::Object,
                _ => SymbolType::None,
            };
            let linkage = Some(symbol.linkage)
                .filter(|&linkage| symbol.is_defined() || linkage == Linkage::Weak);
            self.entries.push(Entry {
                linkage,
                visibility: symbol.visibility,
                kind,
                ..Entry::new(&symbol.name)
            })
        })
    }

    fn entry_named(&mut self, name: &'a str) -> EntryId {
        if self.named_symbols.is_empty() {
            for (id, symbol) in self.symbols.iter() {
                let known = self.named_symbols.entry(&symbol.name).or_insert(id);
                *known = if symbol.is_defined() { id } else { *known };
            }
        }
        match self.named_symbols.get(name) {
            Some(&symbol) => self.entry(symbol),
            None => {
                *self.asm_entries.entry(name).or_insert_with(|| self.entries.push(Entry::new(name)))
            }
        }
    }

    fn define(&mut self, id: EntryId, home: Home, span: Span) -> Result<(), Diagnostic> {
        match std::mem::replace(&mut self.entries[id].home, home) {
            Home::Elsewhere => Ok(()),
            _ => Err(Diagnostic::error(
                span,
                format!("symbol '{}' is already defined", self.entries[id].name),
            )),
        }
    }

    /// Whether the object defines the symbol or refers to it.
    pub fn mentions(&self, symbol: SymbolId) -> bool {
        self.entry_ids[symbol].is_some()
    }

    pub fn defines(&self, symbol: SymbolId) -> bool {
        self.entry_ids[symbol].is_some_and(|id| !matches!(self.entries[id].home, Home::Elsewhere))
    }

    pub fn place_of_symbol(&self, symbol: SymbolId) -> Option<SectionOffset> {
        self.place_of(Target::Entry(self.entry_ids[symbol]?))
    }

    /// The symbols that the unit mentions, but that C does not define.
    pub fn mentioned_declarations(&self) -> impl Iterator<Item = SymbolId> {
        let mentioned =
            self.entry_ids.iter_enumerated().filter_map(|(id, entry)| entry.and(Some(id)));
        mentioned.filter(|&id| !self.symbols[id].is_defined())
    }
}
