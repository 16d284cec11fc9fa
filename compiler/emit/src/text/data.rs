//! The text of a variable or a literal.

use std::fmt::Write;

use gimlet_base::Symbol;
use gimlet_base::symbol::{Data, DataRelocation, Linkage, SymbolKind};
use gimlet_x86::print::{write_name, write_offset, write_string};

use super::{Named, Text};
use crate::sections;

const BYTES_PER_LINE: usize = 16;

impl Text<'_> {
    pub(super) fn variable(&mut self, symbol: &Symbol, data: &Data) {
        let name = Named(&symbol.name);
        if symbol.linkage == Linkage::Common {
            self.binding(symbol);
            return self
                .directive(format_args!(".comm\t{name}, {}, {}", symbol.size, symbol.align));
        }
        self.enter_section(sections::for_data(symbol, data, self.emitter.options));
        self.align(symbol.align);
        self.binding(symbol);
        if symbol.kind == SymbolKind::Variable {
            self.directive(format_args!(".type\t{name}, @object"));
            self.directive(format_args!(".size\t{name}, {}", symbol.size));
        }
        self.line(|out| _ = write!(out, "{name}:"));
        if symbol.kind == SymbolKind::Literal
            && symbol.align == 1
            && sections::is_c_string(symbol, data)
        {
            return self.string(".string", &data.bytes[..symbol.size as usize - 1]);
        }
        let mut done = 0;
        for relocation in &data.relocations {
            self.stretch(symbol, data, done, relocation.offset);
            self.address(relocation);
            done = relocation.offset + u64::from(relocation.size);
        }
        self.stretch(symbol, data, done, sections::room(symbol));
    }

    /// The bytes from `start` to `end`, which hold no address.
    fn stretch(&mut self, symbol: &Symbol, data: &Data, start: u64, end: u64) {
        let clamp = |offset: u64| offset.min(data.bytes.len() as u64) as usize;
        let bytes = &data.bytes[clamp(start)..clamp(end)];
        let mut used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let is_text = used > 3
            && bytes[..used]
                .iter()
                .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        if is_text {
            self.string(".ascii", &bytes[..used]);
        } else {
            // The type is not known here, so the alignment stands in for it.
            let is_words = symbol.align >= 4 && start.is_multiple_of(4) && end.is_multiple_of(4);
            let width = if is_words { 4 } else { 1 };
            self.integers(&bytes[..used], width);
            used = used.next_multiple_of(width);
        }
        if start + (used as u64) < end {
            self.directive(format_args!(".zero\t{}", end - start - used as u64));
        }
    }

    /// A last integer that `bytes` holds only part of is completed with zeros.
    pub(super) fn integers(&mut self, bytes: &[u8], width: usize) {
        for line in bytes.chunks(BYTES_PER_LINE) {
            self.line(|out| {
                out.extend(["\t", integer_directive(width)]);
                for (index, integer) in line.chunks(width).enumerate() {
                    let value =
                        integer.iter().rfold(0, |value, &byte| value << 8 | i32::from(byte));
                    _ = write!(out, "{}{value}", if index == 0 { "\t" } else { ", " });
                }
            });
        }
    }

    pub(super) fn string(&mut self, directive: &str, bytes: &[u8]) {
        self.line(|out| {
            out.extend(["\t", directive, "\t"]);
            write_string(out, bytes, false);
        });
    }

    fn address(&mut self, relocation: &DataRelocation) {
        let symbols = self.emitter.symbols;
        self.line(|out| {
            out.extend(["\t", integer_directive(relocation.size.into()), "\t"]);
            write_name(out, &symbols[relocation.symbol].name);
            if let Some(minus) = relocation.minus {
                out.push('-');
                write_name(out, &symbols[minus].name);
            }
            write_offset(out, relocation.addend);
        });
    }
}

pub(super) fn integer_directive(width: usize) -> &'static str {
    match width {
        1 => ".byte",
        2 => ".value",
        4 => ".long",
        _ => ".quad",
    }
}
