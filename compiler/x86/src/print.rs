//! Instructions as text, in AT&T's syntax and in Intel's, as GNU `as` reads them.

use std::fmt::Write;

use gimlet_base::Symbols;
use gimlet_base::options::Syntax;
use smallvec::SmallVec;

use crate::md::OperandPosition;
use crate::{Anchor, Insn, Mem, Mode, Operand, Reg, Segment};

/// Spells the instructions of one function.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub symbols: &'a Symbols,
    /// The function's name, which makes its labels unique in the unit: `.L3.main`.
    pub function: &'a str,
    pub syntax: Syntax,
}

impl Printer<'_> {
    /// Writes one of [`Insn::parts`], with no indentation or newline.
    pub fn instruction(&self, out: &mut String, insn: &Insn) {
        if self.syntax == Syntax::Intel
            && insn.operands().iter().any(|it| self.confuses_intel(it.anchor()))
        {
            return in_att_syntax(out, |out| {
                Printer { syntax: Syntax::Att, ..*self }.instruction(out, insn)
            });
        }
        let form = insn.form().expect("a strict insn has a form");
        let mut written: SmallVec<[usize; 4]> = SmallVec::new();
        for index in 0..insn.operands().len() {
            match form.places[index] {
                OperandPosition::Hidden | OperandPosition::Condition => {}
                OperandPosition::Tied if !insn.is_twin => {}
                OperandPosition::Doubled => written.extend([index, index]),
                _ => written.push(index),
            }
        }
        if insn.is_twin && form.repeats_result(insn.mode) {
            written.insert(0, 0);
        }
        if self.syntax == Syntax::Att {
            written.reverse();
        }
        let mnemonic = in_syntax(insn.row().mnemonic(form), self.syntax);
        let (before, after) = mnemonic.split_once('$').unwrap_or((mnemonic, ""));
        out.extend(insn.is_twin.then_some('v'));
        self.mnemonic(out, before, insn);
        for (position, &index) in written.iter().enumerate() {
            out.push_str(match position {
                0 if before.len() < mnemonic.len() => "",
                0 => "\t",
                _ => ", ",
            });
            let mode = form.written_mode(&insn.constraints()[index], insn.mode);
            self.constrained_operand(out, insn, index, mode);
        }
        out.push_str(after);
    }

    fn mnemonic(&self, out: &mut String, template: &str, insn: &Insn) {
        for letter in template.chars() {
            match letter {
                '*' if self.syntax == Syntax::Intel => {}
                '*' | '^' => out.push_str(size_suffix(insn.mode, self.syntax)),
                '#' => out.push_str(float_suffix(insn.mode)),
                '?' => out.extend(insn.operands().iter().find_map(|operand| match operand {
                    Operand::Cond(cond) => Some(cond.suffix()),
                    _ => None,
                })),
                _ => out.push(letter),
            }
        }
    }

    fn constrained_operand(&self, out: &mut String, insn: &Insn, index: usize, mode: Mode) {
        let constraint = &insn.pattern.constraints()[index];
        match &insn[index] {
            &Operand::Address(anchor, offset) if constraint.target => {
                self.address(out, anchor, offset)
            }
            &Operand::Reg(reg) if let Some(bank) = constraint.bank => {
                out.extend([if self.syntax == Syntax::Att { "%" } else { "" }, &bank.name(reg)]);
            }
            // `as` warns of the segment that marks any other bare number as an address.
            Operand::Mem(mem)
                if constraint.address
                    && self.syntax == Syntax::Intel
                    && mem.base.or(mem.index).is_none() =>
            {
                out.push('[');
                self.address(out, mem.anchor, mem.disp);
                out.push(']');
            }
            Operand::Mem(mem) if constraint.address => self.memory(out, mem, Mode::BLK),
            Operand::Mem(mem) if constraint.vector_index => self.indexed(out, mem, Mode::BLK, mode),
            &Operand::Imm(value) if constraint.immediate == crate::Immediate::Byte => {
                self.operand(out, &Operand::Imm(value & 0xff), Mode::DI);
            }
            operand => {
                if constraint.target
                    && self.syntax == Syntax::Att
                    && !matches!(operand, Operand::Label(_))
                {
                    out.push('*');
                }
                self.operand(out, operand, mode);
            }
        }
    }

    pub(crate) fn operand(&self, out: &mut String, operand: &Operand, mode: Mode) {
        let is_att = self.syntax == Syntax::Att;
        match *operand {
            Operand::Reg(reg) => self.register(out, reg, mode),
            Operand::Imm(value) => {
                out.push_str(if is_att { "$" } else { "" });
                write_decimal(out, mode.sign_extend(value));
            }
            Operand::Mem(mem) => self.memory(out, &mem, mode),
            Operand::Address(anchor, offset) => {
                out.push_str(if is_att { "$" } else { "OFFSET " });
                self.address(out, anchor, offset);
            }
            Operand::Label(label) => self.address(out, Anchor::Label(label), 0),
            Operand::Cond(cond) => out.push_str(cond.suffix()),
        }
    }

    pub(crate) fn register(&self, out: &mut String, reg: Reg, mode: Mode) {
        if self.syntax == Syntax::Att {
            out.push('%');
        }
        out.push_str(reg.name(mode));
    }

    pub(crate) fn memory(&self, out: &mut String, mem: &Mem, mode: Mode) {
        self.indexed(out, mem, mode, Mode::DI);
    }

    fn indexed(&self, out: &mut String, mem: &Mem, mode: Mode, index_mode: Mode) {
        let is_att = self.syntax == Syntax::Att;
        let has_registers = mem.base.or(mem.index).is_some();
        if !is_att {
            out.push_str(pointer_keyword(mode));
        }
        out.push_str(match mem.segment {
            Segment::Fs => &"%fs:"[usize::from(!is_att)..],
            Segment::Gs => &"%gs:"[usize::from(!is_att)..],
            Segment::None if !is_att && !has_registers => "ds:",
            Segment::None => "",
        });
        if mem.anchor != Anchor::None || !has_registers || is_att && mem.disp != 0 {
            self.address(out, mem.anchor, mem.disp);
        }
        if !has_registers {
            return;
        }
        out.push(if is_att { '(' } else { '[' });
        if let Some(base) = mem.base {
            self.register(out, base, Mode::DI);
        }
        if let Some(index) = mem.index {
            out.push_str(match mem.base {
                _ if is_att => ",",
                Some(_) => "+",
                None => "",
            });
            self.register(out, index, index_mode);
            if mem.scale != 1 || mem.base.is_none() {
                out.extend([if is_att { ',' } else { '*' }, char::from(b'0' + mem.scale)]);
            }
        }
        if !is_att && mem.anchor == Anchor::None {
            write_offset(out, mem.disp.into());
        }
        out.push(if is_att { ')' } else { ']' });
    }

    /// `name@reloc+offset`, or a bare number.
    pub fn address(&self, out: &mut String, anchor: Anchor, offset: i32) {
        match anchor {
            // Names come from assembly text, and that is printed as it was written.
            Anchor::None | Anchor::Named(..) => return write_decimal(out, offset.into()),
            Anchor::Symbol(symbol, reloc) => {
                write_name(out, &self.symbols[symbol].name);
                out.push_str(reloc.suffix());
            }
            Anchor::Constant(constant) => self.local_label(out, ".LC", constant.index()),
            Anchor::Table(table) => self.local_label(out, ".LJ", table.index()),
            Anchor::Label(label) => self.local_label(out, ".L", label.index()),
        }
        write_offset(out, offset.into());
    }

    /// A label of this function, such as `.LC0.main`.
    pub fn local_label(&self, out: &mut String, prefix: &str, number: usize) {
        if !self.function.bytes().all(is_name_byte) {
            return write_string(
                out,
                format!("{prefix}{number}.{}", self.function).as_bytes(),
                true,
            );
        }
        out.push_str(prefix);
        write_decimal(out, number as i64);
        out.push('.');
        out.push_str(self.function);
    }

    fn confuses_intel(&self, anchor: Anchor) -> bool {
        anchor.symbol().is_some_and(|symbol| is_intel_keyword(&self.symbols[symbol].name))
    }
}

/// The half of `AT&T|Intel` that `syntax` uses.
pub(crate) fn in_syntax(mnemonic: &str, syntax: Syntax) -> &str {
    match (mnemonic.split_once('|'), syntax) {
        (Some((att, _)), Syntax::Att) => att,
        (Some((_, intel)), Syntax::Intel) => intel,
        (None, _) => mnemonic,
    }
}

pub(crate) fn size_suffix(mode: Mode, syntax: Syntax) -> &'static str {
    match mode {
        Mode::QI => "b",
        Mode::HI => "w",
        Mode::SI if syntax == Syntax::Att => "l",
        Mode::SI => "d",
        Mode::DI | Mode::VOID => "q",
        _ => "",
    }
}

pub(crate) fn float_suffix(mode: Mode) -> &'static str {
    match mode {
        Mode::SF => "ss",
        Mode::DF => "sd",
        Mode::V4SF | Mode::V8SF => "ps",
        _ => "pd",
    }
}

pub(crate) fn pointer_keyword(mode: Mode) -> &'static str {
    match mode.size() {
        _ if mode == Mode::XF => "TBYTE PTR ",
        1 => "BYTE PTR ",
        2 => "WORD PTR ",
        4 => "DWORD PTR ",
        8 => "QWORD PTR ",
        16 => "XMMWORD PTR ",
        32 => "YMMWORD PTR ",
        _ => "",
    }
}

/// Whether Intel syntax takes `name` for a register or an operator, even in quotes.
pub fn is_intel_keyword(name: &str) -> bool {
    const WORDS: &str = "and eq ge gt le lt mod ne not offset or shl shr xor ptr flat near far short byte word dword \
        fword qword mmword tbyte oword xmmword ymmword zmmword cs ds es fs gs ss eip eiz riz axl bxl cxl dxl";
    const FAMILIES: [&str; 10] = ["cr", "dr", "db", "tr", "mm", "xmm", "ymm", "zmm", "tmm", "bnd"];
    let family = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = family.len() < name.len()
        && FAMILIES.iter().chain(&["k"]).any(|it| it.eq_ignore_ascii_case(family));
    name.len() <= 7
        && (is_numbered
            || Reg::named(name).is_some()
            || WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name)))
}

/// Writes one statement in AT&T's syntax, in the middle of Intel's.
pub fn in_att_syntax(out: &mut String, statement: impl FnOnce(&mut String)) {
    out.push_str(".att_syntax; ");
    statement(out);
    out.push_str("; .intel_syntax noprefix");
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..)
}

/// Writes a symbol's name, in quotes if it could be taken for anything else.
pub fn write_name(out: &mut String, name: &str) {
    let starts_well = !matches!(name.as_bytes(), [] | [b'.'] | [b'0'..=b'9' | b'$', ..]);
    if starts_well && name.bytes().all(is_name_byte) {
        out.push_str(name);
    } else {
        write_string(out, name.as_bytes(), true);
    }
}

/// Writes `bytes` in quotes, on one line. Quoted names have no octal escapes, so for them `keep_utf8` is set.
pub fn write_string(out: &mut String, bytes: &[u8], keep_utf8: bool) {
    let escape = |out: &mut String, byte: u8| match byte {
        b'"' | b'\\' => out.extend(['\\', byte.into()]),
        b'\n' => out.push_str("\\n"),
        b'\t' => out.push_str("\\t"),
        b' '..=b'~' => out.push(byte.into()),
        _ => _ = write!(out, "\\{byte:03o}"),
    };
    out.push('"');
    match str::from_utf8(bytes) {
        Ok(text) if keep_utf8 => {
            text.chars()
                .for_each(|it| if it.is_ascii() { escape(out, it as u8) } else { out.push(it) });
        }
        _ => bytes.iter().for_each(|&byte| escape(out, byte)),
    }
    out.push('"');
}

pub fn write_decimal(out: &mut String, value: i64) {
    _ = write!(out, "{value}");
}

/// `+8` or `-8`, and nothing for zero.
pub fn write_offset(out: &mut String, offset: i64) {
    if offset != 0 {
        _ = write!(out, "{offset:+}");
    }
}
