//! The text of a function, with its constants and jump tables.

use std::fmt::Write;

use gimlet_base::{FxHashMap, Runtime};
use gimlet_x86::encode::encoded_len;
use gimlet_x86::{Anchor, Cfi, Function, Item, Label, Origin, Printer, Reg};

use super::{Named, Text};
use crate::eh_frame::{CALL_SITES_HEADER, CALL_SITES_SECTION, INDIRECT, RELATIVE};
use crate::{EmittedFunction, sections};

/// A constant or a jump table comes from the first instruction that names it.
type Users = FxHashMap<Anchor, Origin>;

fn first_users(function: &Function) -> Users {
    let mut users = Users::default();
    if function.constants.is_empty() && function.jump_tables.is_empty() {
        return users;
    }
    for item in function.items.iter().rev() {
        if let Item::Insn(insn, origin) = item {
            users.extend(insn.operands().iter().map(|operand| (operand.anchor(), *origin)));
        }
    }
    users
}

impl Text<'_> {
    pub(super) fn function(&mut self, emitted: &EmittedFunction) {
        let emitter = self.emitter;
        let (function, symbol) = (&emitted.function, &emitter.symbols[emitted.symbol()]);
        let (name, printer) = (Named(&symbol.name), emitter.printer(function.symbol));
        self.enter_syntax(emitter.options.syntax);
        self.enter_section(sections::for_function(symbol, emitter.options));
        self.align(emitted.encoded.code.alignment.max(symbol.align));
        self.binding(symbol);
        self.about(symbol, format_args!("\t.type\t{name}, @function"));
        self.about(symbol, format_args!("{name}:"));
        self.directive(format_args!(".cfi_startproc"));
        if let Some(pad) = function.landing_pad {
            self.call_sites(pad, &printer);
        }
        let first_line = self.assembly.lines.len();
        self.body(emitted, &printer);
        if self.is_opaque && emitted.is_waiting {
            // Its bytes are for another assembler to find.
            self.assembly.lines[first_line..].iter_mut().for_each(|line| line.code = 0..0);
        }
        self.directive(format_args!(".cfi_endproc"));
        self.about(symbol, format_args!("\t.size\t{name}, .-{name}"));
        for &(label_symbol, label) in &function.label_symbols {
            self.line(|out| {
                _ = write!(out, "\t.set\t{}, ", Named(&emitter.symbols[label_symbol].name));
                printer.address(out, Anchor::Label(label), 0);
            });
        }
        let users = first_users(function);
        self.jump_tables(function, &printer, &users);
        self.constants(function, &printer, &users);
        for array in sections::for_array_entries(symbol) {
            self.enter_section(array);
            self.align(8);
            self.about(symbol, format_args!("\t.quad\t{name}"));
        }
    }

    fn body(
        &mut self,
        EmittedFunction { function, encoded, description, .. }: &EmittedFunction,
        printer: &Printer,
    ) {
        let mut asm_texts = encoded.assembled.iter().flat_map(|assembled| &assembled.texts);
        let mut unplaced = function.mentioned_labels();
        let mut unlabelled = self.marks.take_offsets(function.symbol);
        let (files, mut rows) =
            (self.file_numbers(description), description.rows.iter().peekable());
        for (position, item) in function.items.iter().enumerate() {
            let (mut start, end) =
                (encoded.item_offsets[position], encoded.item_offsets[position + 1]);
            self.code_labels(&mut unlabelled, start, printer);
            while let Some(row) = rows.next_if(|row| row.item as usize == position) {
                self.line_row(row, files[row.file as usize]);
            }
            match item {
                Item::Insn(insn, origin) => {
                    for part in insn.parts() {
                        let part_end = if part.pattern == insn.pattern {
                            end
                        } else {
                            start + encoded_len(&part)
                        };
                        self.code_line(Some(*origin), start..part_end, |out| {
                            out.push('\t');
                            printer.instruction(out, &part);
                        });
                        start = part_end;
                    }
                }
                Item::Asm(_, origin) => {
                    let text = asm_texts.next().map_or("", |it| it);
                    self.user_text((text, origin.location.span), Some(*origin), start..end)
                }
                &Item::Label(label) if unplaced.remove(label) => {
                    self.label(printer, Anchor::Label(label))
                }
                Item::Align { log2, max_skip } if *max_skip > 0 => {
                    self.code_line(None, start..end, |out| {
                        _ = write!(out, "\t.p2align {log2},,{max_skip}")
                    });
                }
                &Item::Cfi(rule) => self.frame_rule(rule),
                Item::Label(_) | Item::Align { .. } | Item::PrologueEnd | Item::Statement(_) => {}
            }
        }
        self.code_labels(&mut unlabelled, encoded.code.bytes.len() as u32, printer);
        unplaced.iter().for_each(|label| self.label(printer, Anchor::Label(label)));
    }

    /// The tables that `eh_frame` writes in an object.
    fn call_sites(&mut self, pad: Label, printer: &Printer) {
        let [start, table, routine] = [".LFB", ".LLSDA", ".LPERSONALITY"].map(|prefix| {
            let mut name = String::new();
            printer.local_label(&mut name, prefix, 0);
            name
        });
        let mut distance = String::new();
        printer.address(&mut distance, Anchor::Label(pad), 0);
        let header = CALL_SITES_HEADER.map(|byte| byte.to_string()).join(", ");
        self.line(|out| _ = write!(out, "{start}:"));
        self.directive(format_args!(".cfi_personality {:#x}, {routine}", INDIRECT.0));
        self.directive(format_args!(".cfi_lsda {:#x}, {table}", RELATIVE.0));
        self.directive(format_args!(".pushsection\t.data.rel.ro,\"aw\""));
        self.align(8);
        self.line(|out| _ = write!(out, "{routine}:"));
        self.directive(format_args!(".quad\t{}", Runtime::__gcc_personality_v0.name()));
        self.directive(format_args!(".section\t{CALL_SITES_SECTION},\"a\""));
        self.line(|out| _ = write!(out, "{table}:"));
        self.directive(format_args!(".byte\t{header}"));
        self.directive(format_args!(".long\t0, {distance}-{start}, {distance}-{start}"));
        self.directive(format_args!(".byte\t0"));
        self.directive(format_args!(".popsection"));
    }

    fn label(&mut self, printer: &Printer, anchor: Anchor) {
        self.line(|out| {
            printer.address(out, anchor, 0);
            out.push(':');
        });
    }

    fn frame_rule(&mut self, rule: Cfi) {
        let (name, reg, offset) = match rule {
            Cfi::DefCfa(reg, offset) => ("def_cfa", Some(reg), Some(offset)),
            Cfi::DefCfaRegister(reg) => ("def_cfa_register", Some(reg), None),
            Cfi::DefCfaOffset(offset) => ("def_cfa_offset", None, Some(offset)),
            Cfi::AdjustCfaOffset(change) => ("adjust_cfa_offset", None, Some(change)),
            Cfi::Offset(reg, offset) => ("offset", Some(reg), Some(offset)),
            Cfi::RelOffset(reg, offset) => ("rel_offset", Some(reg), Some(offset)),
            Cfi::Restore(reg) => ("restore", Some(reg), None),
            Cfi::Undefined(reg) => ("undefined", Some(reg), None),
            Cfi::RememberState => ("remember_state", None, None),
            Cfi::RestoreState => ("restore_state", None, None),
        };
        self.line(|out| {
            out.extend(["\t.cfi_", name]);
            let arguments =
                reg.and_then(Reg::dwarf_number).map(i32::from).into_iter().chain(offset);
            arguments
                .zip([" ", ", "])
                .for_each(|(argument, separator)| _ = write!(out, "{separator}{argument}"));
        });
    }

    fn jump_tables(&mut self, function: &Function, printer: &Printer, users: &Users) {
        for (table, labels) in function.jump_tables.iter_enumerated() {
            self.enter_section(sections::for_jump_tables(
                &self.emitter.symbols[function.symbol],
                self.emitter.options,
            ));
            let is_absolute = self.emitter.options.machine.has_absolute_jump_tables();
            self.align(if is_absolute { 8 } else { 4 });
            self.label(printer, Anchor::Table(table));
            for &label in labels {
                self.code_line(users.get(&Anchor::Table(table)).copied(), 0..0, |out| {
                    out.push_str(if is_absolute { "\t.quad\t" } else { "\t.long\t" });
                    printer.address(out, Anchor::Label(label), 0);
                    if !is_absolute {
                        out.push('-');
                        printer.address(out, Anchor::Table(table), 0);
                    }
                });
            }
        }
    }

    fn constants(&mut self, function: &Function, printer: &Printer, users: &Users) {
        for (id, constant) in function.constants.iter_enumerated() {
            self.enter_section(sections::for_constants(
                &self.emitter.symbols[function.symbol],
                self.emitter.options,
            ));
            self.align(constant.size.into());
            self.label(printer, Anchor::Constant(id));
            let quads = constant.bits.into_iter().flat_map(|it| [it as u64, (it >> 64) as u64]);
            let quads: Vec<_> =
                quads.take(usize::from(constant.size / 8)).map(|it| format!("{it:#x}")).collect();
            let (low, user) = (constant.bits[0] as u64, users.get(&Anchor::Constant(id)).copied());
            self.code_line(user, 0..0, |out| {
                _ = match constant.size {
                    4 => write!(
                        out,
                        "\t.long\t{:#x}\t# {:?}",
                        low as u32,
                        f32::from_bits(low as u32)
                    ),
                    8 => write!(out, "\t.quad\t{low:#x}\t# {:?}", f64::from_bits(low)),
                    _ => write!(out, "\t.quad\t{}", quads.join(", ")),
                }
            });
        }
    }
}
