//! The unit's files, and the rows of all its functions, as `gimli` encodes them.

use gimlet_base::{FxHashMap, Options, SymbolId};
use gimli::write::{
    Address, DebugLine, DebugLineStr, EndianVec, FileId, LineProgram, LineString, LineStringTable,
    RelocationTarget,
};
use gimli::{Encoding, Format, LittleEndian, SectionId};

use super::sections::{ADDRESS_SIZE, Field, LATEST_VERSION, Referent, Section};
use crate::EmittedFunction;
use crate::dwarf_writer::DwarfWriter;
use crate::elf::without_nul;

/// `gimli` holds rows in twenty times the room that they take once written, so it gets few at a time.
const FUNCTIONS_PER_BATCH: usize = 32;

#[derive(Clone, Copy)]
pub struct File {
    id: FileId,
    pub number: u32,
}

pub struct LineTable<'a> {
    options: &'a Options,
    program: LineProgram,
    /// Paths lie in a section of their own, where `debugedit` can rewrite them.
    strings: LineStringTable,
    /// By their names before `-fdebug-prefix-map`.
    files: FxHashMap<&'a str, File>,
    numbers: FxHashMap<FileId, u32>,
    pub paths: Vec<String>,
}

impl<'a> LineTable<'a> {
    pub fn new(options: &'a Options, folder: &str, name: &'a str) -> LineTable<'a> {
        let mut strings = LineStringTable::default();
        let version = options.debug_format.version;
        let [folder, path] = [folder, &options.debug_prefix_map.apply(name)]
            .map(|it| line_string(&mut strings, it, version));
        let encoding = Encoding { format: Format::Dwarf32, version, address_size: ADDRESS_SIZE };
        let program = LineProgram::new(encoding, Default::default(), folder, None, path, None);
        let (files, numbers, paths) = Default::default();
        let mut table = LineTable { options, program, strings, files, numbers, paths };
        table.file(name);
        // binutils 2.40 takes file 1, with which each sequence begins, for file 0.
        table.file("<built-in>");
        table
    }

    pub fn file(&mut self, name: &'a str) -> File {
        *self.files.entry(name).or_insert_with(|| {
            let path = self.options.debug_prefix_map.apply(name);
            let folder = self.program.default_directory();
            let version = self.program.version();
            let id =
                self.program.add_file(line_string(&mut self.strings, &path, version), folder, None);
            let number = *self.numbers.entry(id).or_insert_with(|| {
                self.paths.push(path);
                first_file_number(version) + self.paths.len() as u32 - 1
            });
            File { id, number }
        })
    }

    pub fn add_files(&mut self, function: &'a EmittedFunction) -> Vec<File> {
        function.description.files.iter().map(|name| self.file(name)).collect()
    }

    /// The table, and its strings.
    pub fn serialize(
        &mut self,
        functions: &[&'a EmittedFunction],
    ) -> gimli::write::Result<[Section; 2]> {
        let files: Vec<_> = functions.iter().map(|&it| (it, self.add_files(it))).collect();
        let mut section = encode(&self.program, &mut self.strings)?;
        let header_length = section.len();
        for batch in files.chunks(FUNCTIONS_PER_BATCH.max(self.paths.len())) {
            let mut program = self.program.clone();
            batch.iter().for_each(|(function, files)| add_rows(&mut program, function, files));
            let part = encode(&program, &mut self.strings)?;
            section.copy(&part, &(header_length..part.len()));
        }
        let mut strings = DebugLineStr(EndianVec::new(LittleEndian));
        self.strings.write(&mut strings)?;
        Ok([
            section.close(),
            Section { bytes: strings.take(), ..Section::new(SectionId::DebugLineStr) },
        ])
    }
}

fn add_rows(program: &mut LineProgram, function: &EmittedFunction, files: &[File]) {
    let entry = Address::Symbol { symbol: function.symbol().index(), addend: 0 };
    program.begin_sequence(Some(entry));
    for it in &function.description.rows {
        let row = program.row();
        (row.address_offset, row.file) = (it.offset.into(), files[it.file as usize].id);
        (row.line, row.column) = (it.line.into(), it.column.into());
        (row.is_statement, row.prologue_end) = (it.is_statement, it.ends_prologue);
        program.generate_row();
    }
    program.end_sequence(function.code().len() as u64);
}

fn encode(program: &LineProgram, strings: &mut LineStringTable) -> gimli::write::Result<Section> {
    let mut out = DebugLine(DwarfWriter::default());
    program.write(&mut out, program.encoding(), strings, &mut Default::default())?;
    let fields = out.relocations.iter().map(|it| {
        let referent = match it.target {
            RelocationTarget::Symbol(function) => Referent::Code(SymbolId::new(function), 0),
            RelocationTarget::Section(id) => Referent::Section(id, it.addend as u32),
        };
        Field { offset: it.offset as u32, referent }
    });
    let fields = fields.collect();
    Ok(Section { fields, bytes: out.bytes.take(), ..Section::new(SectionId::DebugLine) })
}

pub fn first_file_number(version: u16) -> u32 {
    (version < LATEST_VERSION).into()
}

fn line_string(strings: &mut LineStringTable, text: &str, version: u16) -> LineString {
    if version < LATEST_VERSION {
        // There, an empty name ends the list.
        return LineString::String(
            Some(without_nul(text)).filter(|it| !it.is_empty()).unwrap_or(b".".into()),
        );
    }
    LineString::LineStringRef(strings.add(without_nul(text)))
}
