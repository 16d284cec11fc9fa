//! The compilation unit: its line table, its globals, and what all entries share.

use std::ops::Range;

use gimlet_base::symbol::Linkage;
use gimlet_base::{DeclId, Diagnostic, FxHashMap, Name, Span, Standard, SymbolId};
use gimlet_tree::DeclKind;
use gimli::write::{
    self, Address, AttributeValue as Value, DwarfUnit, Expression, FileId, LineProgram, LineString,
    RangeList, StringId, UnitEntryId as EntryId,
};
use gimli::{DwAt, DwTag, Encoding, Format, LineEncoding};

use super::types::TypeTable;
use super::{Referent, Written, sections};
use crate::elf::without_nul;
use crate::image::Image;
use crate::{Contents, EmittedFunction, Emitter};

const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 5, address_size: 8 };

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
    let mut dwarf = DwarfUnit::new(ENCODING);
    dwarf.unit.line_program = LineProgram::new(
        ENCODING,
        LineEncoding::default(),
        line_string(&folder),
        None,
        line_string(&name),
        None,
    );
    let mut builder = Builder {
        emitter,
        image,
        addressing,
        root: dwarf.unit.root(),
        dwarf,
        strings: FxHashMap::default(),
        files: FxHashMap::default(),
        types: TypeTable::default(),
        subprograms: FxHashMap::default(),
        abstract_subprograms: FxHashMap::default(),
        abstract_parameters: FxHashMap::default(),
    };
    // binutils 2.40 takes file 1, with which each sequence begins, for file 0.
    builder.file("<built-in>");
    builder.describe_unit(&folder, &name, contents.functions);
    builder.globals();
    builder.functions(contents.functions);
    builder.complete_types();

    let failed = |error| {
        Diagnostic::error(Span::NONE, format!("cannot write the debug information: {error}"))
    };
    let sections = sections::serialize(&mut builder.dwarf, emitter.symbols).map_err(failed)?;
    let names = builder
        .dwarf
        .unit
        .line_program
        .files()
        .map(|(_, name, _)| builder.dwarf.get_line_string(name));
    let files = names.map(|name| String::from_utf8_lossy(name).into()).collect();
    // Freeing a large tree takes a fifth as long as making it, and the other cores are idle.
    if builder.dwarf.unit.count() > LARGE_TREE {
        let tree = builder.dwarf;
        _ = std::thread::Builder::new().spawn(move || drop(tree));
    }
    Ok(Written { sections, files, folder })
}

const LARGE_TREE: usize = 10_000;

fn line_string(text: &str) -> LineString {
    LineString::String(without_nul(text))
}

pub(super) struct Builder<'a> {
    pub emitter: &'a Emitter<'a>,
    pub image: &'a Image<'a>,
    pub addressing: Addressing,
    pub dwarf: DwarfUnit,
    pub root: EntryId,
    strings: FxHashMap<Name, StringId>,
    /// By their names before `-fdebug-prefix-map`.
    files: FxHashMap<&'a str, FileId>,
    pub types: TypeTable,
    /// The entry with a function's code, or else one that declares it.
    pub subprograms: FxHashMap<SymbolId, EntryId>,
    /// What the inlined copies of a function have in common.
    pub abstract_subprograms: FxHashMap<SymbolId, EntryId>,
    pub abstract_parameters: FxHashMap<DeclId, EntryId>,
}

impl<'a> Builder<'a> {
    fn describe_unit(&mut self, folder: &str, name: &str, functions: &[EmittedFunction]) {
        let root = self.root;
        let language = match self.emitter.options.standard {
            Standard::C89 => gimli::DW_LANG_C89,
            Standard::C99 => gimli::DW_LANG_C99,
            _ => gimli::DW_LANG_C11,
        };
        self.set_text(root, gimli::DW_AT_producer, concat!("Gimlet ", env!("CARGO_PKG_VERSION")));
        self.set(root, gimli::DW_AT_language, Value::Language(language));
        self.set_text(root, gimli::DW_AT_name, name);
        self.set_text(root, gimli::DW_AT_comp_dir, folder);
        let with_code = functions.iter().filter(|it| !it.code().is_empty());
        let whole = |it: &EmittedFunction| write::Range::StartEnd {
            begin: Referent::Code(it.symbol(), 0).into(),
            end: Referent::Code(it.symbol(), it.code().len() as u32).into(),
        };
        let ranges = RangeList(with_code.map(whole).collect());
        if !ranges.0.is_empty() {
            let ranges = self.dwarf.unit.ranges.add(ranges);
            self.set(root, gimli::DW_AT_low_pc, Value::Address(Address::Constant(0)));
            self.set(root, gimli::DW_AT_ranges, Value::RangeListRef(ranges));
        }
    }

    /// The variables that the object defines or uses, and the types that the program itself names.
    fn globals(&mut self) {
        let Emitter { tree, sources, .. } = *self.emitter;
        for &id in &tree.globals {
            let decl = &tree[id];
            match decl.kind {
                DeclKind::Static(symbol) if self.image.mentions(symbol) => {
                    let entry = self.add(self.root, gimli::DW_TAG_variable);
                    self.declare(entry, decl.name, decl.span);
                    self.set_type(entry, decl.ty);
                    self.set_linkage(entry, symbol);
                    self.set_address(entry, symbol);
                }
                DeclKind::Typedef if !sources.is_system(decl.span) => _ = self.type_entry(decl.ty),
                _ => {}
            }
        }
        for id in tree.types.enum_ids().filter(|&id| !sources.is_system(tree.types[id].span)) {
            self.kind_entry(gimlet_tree::TypeKind::Enum(id));
        }
    }

    pub fn add(&mut self, parent: EntryId, tag: DwTag) -> EntryId {
        let entry = self.dwarf.unit.add(parent, tag);
        self.dwarf.unit.get_mut(entry).reserve(6);
        entry
    }

    pub fn set(&mut self, entry: EntryId, attribute: DwAt, value: Value) {
        self.dwarf.unit.get_mut(entry).set(attribute, value);
    }

    pub fn flag(&mut self, entry: EntryId, attribute: DwAt, holds: bool) {
        if holds {
            self.set(entry, attribute, Value::FlagPresent);
        }
    }

    pub fn set_text(&mut self, entry: EntryId, attribute: DwAt, text: &str) {
        let string = self.dwarf.strings.add(without_nul(text));
        self.set(entry, attribute, Value::StringRef(string));
    }

    pub fn declare(&mut self, entry: EntryId, name: Option<Name>, span: Span) {
        if let Some(name) = name {
            let add = || self.dwarf.strings.add(&self.emitter.names[name]);
            let string = *self.strings.entry(name).or_insert_with(add);
            self.set(entry, gimli::DW_AT_name, Value::StringRef(string));
        }
        self.set_position(
            entry,
            [gimli::DW_AT_decl_file, gimli::DW_AT_decl_line, gimli::DW_AT_decl_column],
            span,
        );
    }

    pub fn set_position(&mut self, entry: EntryId, [file, line, column]: [DwAt; 3], span: Span) {
        let Some(position) = self.emitter.sources.position(span.start) else { return };
        let index = self.file(position.file);
        self.set(entry, file, Value::FileIndex(Some(index)));
        self.set(entry, line, Value::Udata(position.line.into()));
        self.set(entry, column, Value::Udata(position.column.into()));
    }

    pub fn file(&mut self, name: &'a str) -> FileId {
        *self.files.entry(name).or_insert_with(|| {
            let lines = &mut self.dwarf.unit.line_program;
            let path = self.emitter.options.debug_prefix_map.apply(name);
            lines.add_file(line_string(&path), lines.default_directory(), None)
        })
    }

    /// Whether other units see the symbol, and by what name if that is not the source's.
    pub fn set_linkage(&mut self, entry: EntryId, id: SymbolId) {
        let Emitter { symbols, tree, names, .. } = *self.emitter;
        let symbol = &symbols[id];
        if symbol.linkage != Linkage::Internal {
            self.flag(entry, gimli::DW_AT_external, true);
            if symbol
                .decl
                .and_then(|decl| tree[decl].name)
                .is_some_and(|name| names[name] != symbol.name)
            {
                self.set_text(entry, gimli::DW_AT_linkage_name, &symbol.name);
            }
        }
    }

    /// The location of a variable of static or thread storage.
    pub fn set_address(&mut self, entry: EntryId, id: SymbolId) {
        let symbol = &self.emitter.symbols[id];
        self.flag(entry, gimli::DW_AT_declaration, !symbol.is_defined());
        if self.image.defines(id) {
            let mut location = Expression::new();
            location.op_addr(Referent::Symbol(id).into());
            if symbol.thread_local {
                location.op(gimli::DW_OP_form_tls_address);
            }
            self.set(entry, gimli::DW_AT_location, Value::Exprloc(location));
        }
    }

    /// Says which code of `function` an entry stands for.
    pub fn set_ranges(&mut self, entry: EntryId, function: SymbolId, ranges: &[Range<u32>]) {
        let address = |offset| Address::from(Referent::Code(function, offset));
        if let [only] = ranges {
            self.set(entry, gimli::DW_AT_low_pc, Value::Address(address(only.start)));
            let end = match self.addressing {
                Addressing::Offsets => Value::Udata(only.len() as u64),
                Addressing::Labels => Value::Address(address(only.end)),
            };
            return self.set(entry, gimli::DW_AT_high_pc, end);
        }
        let list = match self.addressing {
            Addressing::Offsets => {
                let pairs = ranges.iter().map(|it| write::Range::OffsetPair {
                    begin: it.start.into(),
                    end: it.end.into(),
                });
                [write::Range::BaseAddress { address: address(0) }]
                    .into_iter()
                    .chain(pairs)
                    .collect()
            }
            Addressing::Labels => ranges
                .iter()
                .map(|it| write::Range::StartEnd { begin: address(it.start), end: address(it.end) })
                .collect(),
        };
        let list = self.dwarf.unit.ranges.add(RangeList(list));
        self.set(entry, gimli::DW_AT_ranges, Value::RangeListRef(list));
    }
}
