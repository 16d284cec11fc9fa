//! The unit's files, and the rows of all its functions, as `gimli` encodes them.

use gimlet_base::{FxHashMap, Options, SymbolId};
use gimli::write::{Address, DebugLine, FileId, LineProgram, LineString, RelocationTarget};

use super::sections::{ENCODING, Field, Referent, Section};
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
    /// By their names before `-fdebug-prefix-map`.
    files: FxHashMap<&'a str, File>,
    numbers: FxHashMap<FileId, u32>,
    pub paths: Vec<String>,
}

impl<'a> LineTable<'a> {
    pub fn new(options: &'a Options, folder: &str, name: &'a str) -> LineTable<'a> {
        let (folder, path) = (line_string(folder), options.debug_prefix_map.apply(name));
        let program =
            LineProgram::new(ENCODING, Default::default(), folder, None, line_string(&path), None);
        let (files, numbers, paths) = Default::default();
        let mut table = LineTable { options, program, files, numbers, paths };
        table.file(name);
        // binutils 2.40 takes file 1, with which each sequence begins, for file 0.
        table.file("<built-in>");
        table
    }

    pub fn file(&mut self, name: &'a str) -> File {
        *self.files.entry(name).or_insert_with(|| {
            let path = self.options.debug_prefix_map.apply(name);
            let folder = self.program.default_directory();
            let id = self.program.add_file(line_string(&path), folder, None);
            let number = *self.numbers.entry(id).or_insert_with(|| {
                self.paths.push(path);
                self.paths.len() as u32 - 1
            });
            File { id, number }
        })
    }

    pub fn add_files(&mut self, function: &'a EmittedFunction) -> Vec<File> {
        function.description.files.iter().map(|name| self.file(name)).collect()
    }

    pub fn serialize(
        &mut self,
        functions: &[&'a EmittedFunction],
    ) -> gimli::write::Result<Section> {
        let files: Vec<_> = functions.iter().map(|&it| (it, self.add_files(it))).collect();
        let mut section = encode(&self.program)?;
        let header_length = section.len();
        for batch in files.chunks(FUNCTIONS_PER_BATCH.max(self.paths.len())) {
            let mut program = self.program.clone();
            batch.iter().for_each(|(function, files)| add_rows(&mut program, function, files));
            let part = encode(&program)?;
            section.copy(&part, &(header_length..part.len()));
        }
        Ok(section.close())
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

fn encode(program: &LineProgram) -> gimli::write::Result<Section> {
    let (mut out, mut unused) = (DebugLine(DwarfWriter::default()), Default::default());
    program.write(&mut out, ENCODING, &mut unused, &mut Default::default())?;
    let fields = out.relocations.iter().filter_map(|it| {
        let RelocationTarget::Symbol(function) = it.target else { return None };
        let referent = Referent::Code(SymbolId::new(function), 0);
        Some(Field { offset: it.offset as u32, referent })
    });
    Ok(Section {
        id: gimli::SectionId::DebugLine,
        fields: fields.collect(),
        bytes: out.bytes.take(),
    })
}

fn line_string(text: &str) -> LineString {
    LineString::String(without_nul(text))
}
