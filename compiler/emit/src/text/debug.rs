//! The debug information in assembly text. `as` makes the line table from `.loc`, and the rest is data that names
//! code by labels.

use std::fmt::Write;

use gimlet_base::{FxHashMap, SymbolId};
use gimlet_x86::Printer;
use gimlet_x86::print::{write_name, write_string};
use gimli::SectionId;

use super::Text;
use super::data::integer_directive;
use crate::debug::{Description, Field, Referent, Row, Written, first_file_number};

/// A label for each offset in a function that the data names.
const CODE_LABEL: &str = ".LD";

/// What the text of the functions must say for the debug information.
#[derive(Default)]
pub struct Marks {
    /// For each function, the offsets that need labels, highest first.
    offsets: FxHashMap<SymbolId, Vec<u32>>,
    file_numbers: FxHashMap<String, usize>,
    first_file: usize,
    /// `as` keeps this from one `.loc` to the next.
    is_past_statement: bool,
}

impl Marks {
    pub fn new(written: &Written, version: u16) -> Marks {
        let first_file = first_file_number(version) as usize;
        let mut offsets = FxHashMap::<_, Vec<u32>>::default();
        for field in written.sections.iter().flat_map(|section| &section.fields) {
            if let Referent::Code(function, offset) | Referent::Length(function, offset) =
                field.referent
            {
                offsets.entry(function).or_default().push(offset);
            }
        }
        for offsets in offsets.values_mut() {
            offsets.sort_unstable_by(|a, b| b.cmp(a));
            offsets.dedup();
        }
        Marks {
            offsets,
            file_numbers: written.files.iter().cloned().zip(first_file..).collect(),
            first_file,
            is_past_statement: false,
        }
    }

    pub fn take_offsets(&mut self, function: SymbolId) -> Vec<u32> {
        self.offsets.remove(&function).unwrap_or_default()
    }
}

impl Text<'_> {
    pub(super) fn file_table(&mut self, written: &Written) {
        for (number, name) in (self.marks.first_file..).zip(&written.files) {
            self.line(|out| {
                _ = write!(out, "\t.file {number}");
                for text in [&written.folder, name].into_iter().skip(usize::from(number > 0)) {
                    out.push(' ');
                    write_string(out, text.as_bytes(), false);
                }
            });
        }
    }

    /// The number in the unit of each of a function's files.
    pub(super) fn file_numbers(&self, description: &Description) -> Vec<usize> {
        let paths =
            description.files.iter().map(|name| self.emitter.options.debug_prefix_map.apply(name));
        let Marks { file_numbers, first_file, .. } = &self.marks;
        paths.map(|path| *file_numbers.get(&path).unwrap_or(first_file)).collect()
    }

    pub(super) fn line_row(&mut self, row: &Row, file: usize) {
        let Row { line, column, is_statement, .. } = *row;
        let prologue = if row.ends_prologue { " prologue_end" } else { "" };
        let statement = match (
            std::mem::replace(&mut self.marks.is_past_statement, !is_statement),
            is_statement,
        ) {
            (true, true) => " is_stmt 1",
            (false, false) => " is_stmt 0",
            _ => "",
        };
        self.directive(format_args!(".loc {file} {line} {column}{prologue}{statement}"));
    }

    /// Defines the labels of those `offsets` that are not past `here`.
    pub(super) fn code_labels(&mut self, offsets: &mut Vec<u32>, here: u32, printer: &Printer) {
        while let Some(offset) = offsets.pop_if(|offset| *offset <= here) {
            self.line(|out| match here - offset {
                0 => {
                    printer.local_label(out, CODE_LABEL, offset as usize);
                    out.push(':');
                }
                back => {
                    out.push_str("\t.set\t");
                    printer.local_label(out, CODE_LABEL, offset as usize);
                    _ = write!(out, ", .-{back}");
                }
            });
        }
    }

    pub(super) fn debug_sections(&mut self, written: &Written) {
        for section in written.sections.iter().filter(|it| it.id != SectionId::DebugLineStr) {
            let (name, bytes) = (section.id.name(), &section.bytes[..]);
            if section.id == SectionId::DebugStr {
                self.directive(format_args!(".section\t{name},\"MS\",@progbits,1"));
                self.strings(bytes);
                continue;
            }
            self.directive(format_args!(".section\t{name},\"\",@progbits"));
            self.line(|out| _ = write!(out, ".L{}0:", &name[1..]));
            if section.id != SectionId::DebugLine {
                let mut done = 0;
                for field in &section.fields {
                    self.integers(&bytes[done..field.offset as usize], 1);
                    self.field(field);
                    done = field.offset as usize + usize::from(field.referent.size());
                }
                self.integers(&bytes[done..], 1);
            }
        }
        self.section = None;
    }

    /// The linker moves each string on its own, so each needs a label.
    fn strings(&mut self, bytes: &[u8]) {
        let mut offset = 0;
        for string in bytes.split_inclusive(|&byte| byte == 0) {
            self.line(|out| _ = write!(out, ".Ldebug_str{offset}:"));
            self.string(".string", &string[..string.len() - 1]);
            offset += string.len();
        }
    }

    fn field(&mut self, field: &Field) {
        let emitter = self.emitter;
        self.line(|out| {
            out.extend(["\t", integer_directive(field.referent.size().into()), "\t"]);
            match field.referent {
                Referent::Code(function, offset) => {
                    emitter.printer(function).local_label(out, CODE_LABEL, offset as usize)
                }
                Referent::Length(function, offset) => {
                    emitter.printer(function).local_label(out, CODE_LABEL, offset as usize);
                    out.push('-');
                    emitter.printer(function).local_label(out, CODE_LABEL, 0);
                }
                Referent::Symbol(symbol) => {
                    write_name(out, &emitter.symbols[symbol].name);
                    out.push_str(if emitter.symbols[symbol].thread_local { "@dtpoff" } else { "" });
                }
                Referent::Section(SectionId::DebugStr, offset) => {
                    _ = write!(out, ".Ldebug_str{offset}")
                }
                Referent::Section(id, offset) => _ = write!(out, ".L{}0+{offset}", &id.name()[1..]),
            }
        });
    }
}
