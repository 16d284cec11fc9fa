//! The compilation unit: its globals, and what all entries share.

use std::ops::Range;

use gimlet_base::debug::{Decl, Global, Storage};
use gimlet_base::options::DebugFormat;
use gimlet_base::symbol::Linkage;
use gimlet_base::{DeclId, Diagnostic, FxHashMap, Name, Span, Standard, SymbolId};
use gimli::write::{DebugStr, EndianVec, StringTable};
use gimli::{DwAt, DwTag, LittleEndian, SectionId};

use super::description::Description;
use super::entries::{Entries, EntryId, Value};
use super::line_table::LineTable;
use super::lists::{Base, Lists};
use super::sections::{LATEST_VERSION, Referent, Section, Written};
use super::types::TypeTable;
use super::{aranges, split};
use crate::elf::without_nul;
use crate::image::{Image, SectionOffset};
use crate::{Contents, EmittedFunction, Emitter};

/// The line table of fewer takes less time than a thread does to start.
const FUNCTIONS_FOR_A_THREAD: usize = 32;

/// How the debug information names places in the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    /// By distances from a function's entry, which is compact.
    Offsets,
    /// Each by an address of its own, as `as` sizes the jumps anew. `as` also writes the line table.
    Labels,
}

pub fn write(
    emitter: &Emitter,
    contents: &Contents,
    image: &Image,
    addressing: Addressing,
) -> Result<Written, Diagnostic> {
    let paths = &emitter.options.debug_prefix_map;
    let (folder, name) = (paths.apply(contents.working_folder), paths.apply(contents.file_name));
    let functions: Vec<_> = contents.functions.iter().filter(|it| !it.code().is_empty()).collect();
    let DebugFormat { version, ref split_file, .. } = emitter.options.debug_format;
    let split_file = split_file.as_deref().filter(|_| addressing == Addressing::Offsets);
    let kind = if split_file.is_some() { gimli::DW_UT_split_compile } else { gimli::DW_UT_compile };
    let mut builder = Builder {
        version,
        split_file,
        emitter,
        image,
        addressing,
        base: functions.first().and_then(|it| image.place_of_symbol(it.symbol())),
        entries: Entries::new(
            version,
            kind,
            functions.iter().map(|it| most_entries(&it.description)).sum(),
        ),
        lines: LineTable::new(emitter.options, &folder, contents.file_name),
        ranges: Lists::of_ranges(version),
        locations: Lists::of_locations(version),
        strings: StringTable::default(),
        names: FxHashMap::default(),
        types: TypeTable::new(emitter.declarations),
        subprograms: FxHashMap::default(),
        abstract_subprograms: FxHashMap::default(),
        abstract_parameters: FxHashMap::default(),
    };
    builder.describe_unit(&folder, &name, &functions);
    let main_file = builder.lines.file(contents.file_name).number;
    let macros = builder.macros(main_file);
    builder.globals();
    builder.functions(&functions);
    builder.complete_types();
    builder.serialize(folder, &functions, macros).map_err(|error| {
        Diagnostic::error(Span::NONE, format!("cannot write the debug information: {error}"))
    })
}

fn most_entries(function: &Description) -> usize {
    function.scopes.len() + function.locals.len() + function.calls.len() + function.arguments.len()
}

pub(super) struct Builder<'a> {
    pub emitter: &'a Emitter<'a>,
    pub image: &'a Image<'a>,
    pub addressing: Addressing,
    pub version: u16,
    pub split_file: Option<&'a str>,
    /// The unit's base address: its first function.
    base: Option<SectionOffset>,
    pub entries: Entries,
    pub lines: LineTable<'a>,
    ranges: Lists,
    pub locations: Lists,
    strings: StringTable,
    names: FxHashMap<Name, Referent>,
    pub types: TypeTable,
    /// The entry with a function's code, or else one that declares it.
    pub subprograms: FxHashMap<SymbolId, EntryId>,
    /// What the inlined copies of a function have in common.
    pub abstract_subprograms: FxHashMap<SymbolId, EntryId>,
    pub abstract_parameters: FxHashMap<DeclId, EntryId>,
}

impl<'a> Builder<'a> {
    fn describe_unit(&mut self, folder: &str, name: &str, functions: &[&EmittedFunction]) {
        let root = Entries::ROOT;
        let language = match self.emitter.options.standard {
            Standard::C89 => gimli::DW_LANG_C89,
            Standard::C99 => gimli::DW_LANG_C99,
            _ if self.version < LATEST_VERSION => gimli::DW_LANG_C99,
            _ => gimli::DW_LANG_C11,
        };
        self.set_text(root, gimli::DW_AT_producer, concat!("Gimlet ", env!("CARGO_PKG_VERSION")));
        self.set(root, gimli::DW_AT_language, Value::Unsigned(language.0.into()));
        self.set_text(root, gimli::DW_AT_name, name);
        self.set_text(root, gimli::DW_AT_comp_dir, folder);
        if !self.emitter.declarations.macros.is_empty() {
            self.set(
                root,
                gimli::DW_AT_macros,
                Value::Field(Referent::Section(SectionId::DebugMacro, 0)),
            );
        }
        if self.split_file.is_none() {
            locate_unit(&mut self.entries, &mut self.ranges, functions, self.version);
        }
    }

    fn serialize(
        mut self,
        folder: String,
        functions: &[&'a EmittedFunction],
        macros: Option<Section>,
    ) -> Result<Written, Box<dyn std::error::Error>> {
        let mut write_lines = || match self.addressing {
            Addressing::Offsets => self.lines.serialize(functions),
            Addressing::Labels => {
                functions.iter().for_each(|function| _ = self.lines.add_files(function));
                self.lines.serialize(&[])
            }
        };
        let write_entries = || self.entries.serialize();
        let (entries, lines) = match functions.len() < FUNCTIONS_FOR_A_THREAD {
            true => (write_entries(), write_lines()),
            false => self.emitter.crew.join(write_entries, write_lines),
        };
        let mut strings = DebugStr(EndianVec::new(LittleEndian));
        self.strings.write(&mut strings)?;
        let mut sections = Vec::from(entries);
        sections.push(Section { bytes: strings.take(), ..Section::new(SectionId::DebugStr) });
        sections.extend([self.ranges, self.locations].into_iter().filter_map(Lists::serialize));
        sections.extend(macros);
        let mut split_file = None;
        if let Some(name) = self.split_file {
            let split::Split { file, id, addresses } = split::split(sections)?;
            let name = self.emitter.options.debug_prefix_map.apply(name);
            sections = skeleton(id, [&folder, &name], functions);
            sections.push(addresses);
            split_file = Some(file);
        }
        sections.extend(lines?.into_iter().filter(|it| !it.bytes.is_empty()));
        sections.push(aranges::serialize(functions, self.image, self.addressing));
        Ok(Written { sections, files: self.lines.paths, folder, split_file })
    }

    /// The variables that the object defines or uses, and the types that the program itself names.
    fn globals(&mut self) {
        for &global in &self.emitter.declarations.globals {
            match global {
                Global::Type(ty) => _ = self.type_entry(ty),
                Global::Variable(id) => self.global_variable(self.decl(id)),
            }
        }
    }

    fn global_variable(&mut self, decl: &Decl) {
        if let Storage::Static(symbol) = decl.storage
            && self.image.mentions(symbol)
        {
            let entry = self.add(Entries::ROOT, gimli::DW_TAG_variable);
            self.declare(entry, decl.name, decl.span);
            self.set_type(entry, decl.ty);
            self.set_linkage(entry, symbol);
            self.set_address(entry, symbol);
        }
    }

    pub fn decl(&self, id: DeclId) -> &'a Decl {
        &self.emitter.declarations.decls[&id]
    }

    /// What the source says of a symbol, if it says anything.
    pub fn decl_of(&self, symbol: SymbolId) -> Option<&'a Decl> {
        self.emitter.declarations.decls.get(&self.emitter.symbols[symbol].decl?)
    }

    pub fn add(&mut self, parent: EntryId, tag: DwTag) -> EntryId {
        self.entries.add(parent, tag)
    }

    pub fn set(&mut self, entry: EntryId, attribute: DwAt, value: Value) {
        self.entries.set(entry, attribute, value);
    }

    pub fn set_expression(
        &mut self,
        entry: EntryId,
        attribute: DwAt,
        write: impl FnOnce(&mut Section),
    ) {
        let expression = self.entries.expression(write);
        self.set(entry, attribute, expression);
    }

    pub fn flag(&mut self, entry: EntryId, attribute: DwAt, holds: bool) {
        if holds {
            self.set(entry, attribute, Value::Present);
        }
    }

    pub fn set_text(&mut self, entry: EntryId, attribute: DwAt, text: &str) {
        let string = self.string(text);
        self.set(entry, attribute, Value::Field(string));
    }

    pub fn string(&mut self, text: &str) -> Referent {
        intern(&mut self.strings, text)
    }

    pub fn declare(&mut self, entry: EntryId, name: Option<Name>, span: Span) {
        if let Some(name) = name {
            let add = || intern(&mut self.strings, &self.emitter.names[name]);
            let string = *self.names.entry(name).or_insert_with(add);
            self.set(entry, gimli::DW_AT_name, Value::Field(string));
        }
        self.set_position(
            entry,
            [gimli::DW_AT_decl_file, gimli::DW_AT_decl_line, gimli::DW_AT_decl_column],
            span,
        );
    }

    pub fn set_position(&mut self, entry: EntryId, [file, line, column]: [DwAt; 3], span: Span) {
        let Some(position) = self.emitter.sources.position(span.start) else { return };
        let number = self.lines.file(position.file).number;
        self.set(entry, file, Value::Unsigned(number.into()));
        self.set(entry, line, Value::Unsigned(position.line.into()));
        self.set(entry, column, Value::Unsigned(position.column.into()));
    }

    /// Whether other units see the symbol, and by what name if that is not the source's.
    pub fn set_linkage(&mut self, entry: EntryId, id: SymbolId) {
        let Emitter { symbols, names, .. } = *self.emitter;
        let symbol = &symbols[id];
        if symbol.linkage != Linkage::Internal {
            self.flag(entry, gimli::DW_AT_external, true);
            let in_source = self.decl_of(id).and_then(|decl| decl.name);
            if in_source.is_some_and(|name| names[name] != symbol.name) {
                self.set_text(entry, gimli::DW_AT_linkage_name, &symbol.name);
            }
        }
    }

    /// The location of a variable of static or thread storage.
    pub fn set_address(&mut self, entry: EntryId, id: SymbolId) {
        let symbol = &self.emitter.symbols[id];
        self.flag(entry, gimli::DW_AT_declaration, !symbol.is_defined());
        if self.image.defines(id) {
            self.set_expression(entry, gimli::DW_AT_location, |out| {
                out.static_location(id, symbol.thread_local)
            });
        }
    }

    /// Says which code of `function` an entry stands for.
    pub fn set_ranges(&mut self, entry: EntryId, function: SymbolId, ranges: &[Range<u32>]) {
        if let [only] = ranges {
            let address = |offset| Value::Field(Referent::Code(function, offset));
            self.set(entry, gimli::DW_AT_low_pc, address(only.start));
            let end = match self.addressing {
                Addressing::Offsets if self.version >= 4 => Value::Unsigned(only.len() as u64),
                _ => address(only.end),
            };
            return self.set(entry, gimli::DW_AT_high_pc, end);
        }
        let base = self.base_of(function);
        ranges.iter().for_each(|range| _ = self.ranges.item(function, base, range));
        if let Some(list) = self.ranges.end_list() {
            self.set(entry, gimli::DW_AT_ranges, Value::Field(list));
        }
    }

    pub fn base_of(&self, function: SymbolId) -> Base {
        match (self.base, self.image.place_of_symbol(function)) {
            _ if self.addressing == Addressing::Labels || self.version < LATEST_VERSION => {
                Base::None
            }
            (Some(base), Some(entry))
                if entry.section == base.section && entry.offset >= base.offset =>
            {
                Base::Unit((entry.offset - base.offset) as u32)
            }
            _ => Base::Entry,
        }
    }
}

/// Says where the unit's lines and code are.
fn locate_unit(
    entries: &mut Entries,
    ranges: &mut Lists,
    functions: &[&EmittedFunction],
    version: u16,
) {
    let lines = Referent::Section(SectionId::DebugLine, 0);
    entries.set(Entries::ROOT, gimli::DW_AT_stmt_list, Value::Field(lines));
    for function in functions {
        ranges.item(function.symbol(), Base::None, &(0..function.code().len() as u32));
    }
    if let Some(list) = ranges.end_list() {
        // The older lists add the base to every address.
        let base = match version {
            LATEST_VERSION => Value::Field(Referent::Code(functions[0].symbol(), 0)),
            _ => Value::Null,
        };
        entries.set(Entries::ROOT, gimli::DW_AT_low_pc, base);
        entries.set(Entries::ROOT, gimli::DW_AT_ranges, Value::Field(list));
    }
}

/// What the object keeps of a unit whose entries are in `file`.
fn skeleton(id: u64, [folder, file]: [&str; 2], functions: &[&EmittedFunction]) -> Vec<Section> {
    let mut entries = Entries::new(LATEST_VERSION, gimli::DW_UT_skeleton, 1);
    let mut ranges = Lists::of_ranges(LATEST_VERSION);
    locate_unit(&mut entries, &mut ranges, functions, LATEST_VERSION);
    for (attribute, text) in [(gimli::DW_AT_comp_dir, folder), (gimli::DW_AT_dwo_name, file)] {
        entries.set(Entries::ROOT, attribute, Value::Text(without_nul(text).into()));
    }
    let addresses = Referent::Section(SectionId::DebugAddr, split::ADDRESSES_START);
    entries.set(Entries::ROOT, gimli::DW_AT_addr_base, Value::Field(addresses));
    let [abbreviations, mut info] = entries.serialize();
    info.bytes[split::ID_OFFSET..][..8].copy_from_slice(&id.to_le_bytes());
    [abbreviations, info].into_iter().chain(ranges.serialize()).collect()
}

fn intern(strings: &mut StringTable, text: &str) -> Referent {
    let id = strings.add(without_nul(text));
    Referent::Section(SectionId::DebugStr, strings.offset(id).0 as u32)
}
