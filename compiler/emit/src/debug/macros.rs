//! `.debug_macro`: each definition of a macro, among the files that were being read.

use gimlet_base::debug::MacroEvent;
use gimli::SectionId;

use super::sections::{Referent, Section};
use super::unit::Builder;

const HAS_LINE_TABLE: u8 = 2;

impl Builder<'_> {
    pub(super) fn macros(&mut self, main_file: u32) -> Option<Section> {
        let events = &self.emitter.declarations.macros;
        if events.is_empty() {
            return None;
        }
        let mut out = Section::new(SectionId::DebugMacro);
        out.bytes.extend(self.version.max(4).to_le_bytes());
        out.bytes.push(if self.split_file.is_some() { 0 } else { HAS_LINE_TABLE });
        if self.split_file.is_none() {
            out.field(Referent::Section(SectionId::DebugLine, 0));
        }
        // The predefined macros come before the main file, and forced headers inside it.
        let is_predefined = |it: &&MacroEvent| {
            matches!(it, MacroEvent::Define { line: 0, .. } | MacroEvent::Undefine { line: 0, .. })
        };
        let (predefined, rest) = events.split_at(events.iter().take_while(is_predefined).count());
        for (events, is_in_file) in [(predefined, false), (rest, true)] {
            if is_in_file {
                enter_file(&mut out, 0, main_file);
            }
            for event in events {
                match event {
                    MacroEvent::Define { line, text } => self.change(&mut out, true, *line, text),
                    MacroEvent::Undefine { line, name } => {
                        self.change(&mut out, false, *line, name)
                    }
                    MacroEvent::EnterFile { line, name } => {
                        enter_file(&mut out, *line, self.lines.file(name).number)
                    }
                    MacroEvent::LeaveFile => out.bytes.push(gimli::DW_MACRO_end_file.0),
                }
            }
        }
        out.bytes.extend([gimli::DW_MACRO_end_file.0, 0]);
        Some(out)
    }

    /// The linker merges the strings of all units. It never sees those of a split file.
    fn change(&mut self, out: &mut Section, defines: bool, line: u32, text: &str) {
        let operation = match (defines, self.split_file) {
            (true, None) => gimli::DW_MACRO_define_strp,
            (false, None) => gimli::DW_MACRO_undef_strp,
            (true, Some(_)) => gimli::DW_MACRO_define,
            (false, Some(_)) => gimli::DW_MACRO_undef,
        };
        out.bytes.push(operation.0);
        out.unsigned(line.into());
        match self.split_file {
            None => out.field(self.string(text)),
            Some(_) => out.bytes.extend(crate::elf::without_nul(text).into_iter().chain([0])),
        }
    }
}

fn enter_file(out: &mut Section, line: u32, file: u32) {
    out.bytes.push(gimli::DW_MACRO_start_file.0);
    out.unsigned(line.into());
    out.unsigned(file.into());
}
