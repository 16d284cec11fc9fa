//! Fills the operands into the template of an extended `asm`.

use gimlet_base::options::Syntax;

use super::Result;
use crate::print::{size_suffix, write_decimal};
use crate::{Anchor, AsmOperand, InlineAsm, Mode, Operand, Printer, Reg, RegClass, Reloc};

/// The statement's text. `unique` is the number that `%=` gives.
pub fn expand(asm: &InlineAsm, printer: &Printer, unique: usize) -> Result<String> {
    if asm.is_basic {
        return Ok(asm.template.clone());
    }
    let wanted = usize::from(printer.syntax == Syntax::Intel);
    // Between the braces of `{AT&T|Intel}`: which alternative this is.
    let mut alternative = None;
    let (mut text, mut skipped) = (String::new(), String::new());
    let mut rest = asm.template.chars();
    while let Some(letter) = rest.next() {
        let out = if alternative.is_none_or(|it| it == wanted) { &mut text } else { &mut skipped };
        match (letter, alternative) {
            ('{', None) => alternative = Some(0),
            ('|', Some(index)) => alternative = Some(index + 1),
            ('}', Some(_)) => alternative = None,
            ('%', _) => match rest.clone().next() {
                Some('%' | '{' | '|' | '}') => out.extend(rest.next()),
                Some('v') => out.extend(rest.next().filter(|_| asm.has_avx)),
                Some('*') => out.extend(rest.next().filter(|_| wanted == 0)),
                // These serve assemblers and processors that Gimlet does not.
                Some(';' | '^' | '+' | '!') => _ = rest.next(),
                Some('=') => {
                    rest.next();
                    write_decimal(out, unique as i64);
                }
                next => {
                    let modifier = next.filter(char::is_ascii_alphabetic).and_then(|_| rest.next());
                    let (operand, after) = find_operand(asm, rest.as_str())?;
                    rest = after.chars();
                    if modifier == Some('d') && asm.has_avx {
                        write_operand(out, printer, operand, None)?;
                        out.push_str(", ");
                    }
                    write_operand(out, printer, operand, modifier.filter(|&it| it != 'd'))?;
                }
            },
            _ => out.push(letter),
        }
    }
    if alternative.is_some() { Err("unterminated '{' in 'asm'".into()) } else { Ok(text) }
}

/// Reads `3` or `[name]`.
fn find_operand<'a, 'b>(asm: &'a InlineAsm, text: &'b str) -> Result<(&'a AsmOperand, &'b str)> {
    if let Some((name, rest)) = text.strip_prefix('[').and_then(|text| text.split_once(']')) {
        let operand = asm.operands.iter().find(|operand| operand.name.as_deref() == Some(name));
        return Ok((operand.ok_or(format!("undefined named operand '{name}' in 'asm'"))?, rest));
    }
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() {
        return Err(
            "operand number missing after '%' in 'asm'; a register is written '%%rax'".into()
        );
    }
    let operand = digits.parse().ok().and_then(|index: usize| asm.operands.get(index));
    Ok((operand.ok_or(format!("operand number {digits} out of range in 'asm'"))?, rest))
}

fn write_operand(
    out: &mut String,
    printer: &Printer,
    it: &AsmOperand,
    modifier: Option<char>,
) -> Result<()> {
    let Some(modifier) = modifier else {
        printer.operand(out, &it.operand, it.mode);
        return Ok(());
    };
    let unsuitable = || format!("the modifier '%{modifier}' does not suit its operand in 'asm'");
    match (modifier, it.operand) {
        ('b' | 'w' | 'k' | 'q' | 'x' | 'h', Operand::Imm(_)) => {
            printer.operand(out, &it.operand, it.mode)
        }
        ('b', _) | ('h', Operand::Mem(_)) => printer.operand(out, &it.operand, Mode::QI),
        ('w', _) => printer.operand(out, &it.operand, Mode::HI),
        ('k', _) => printer.operand(out, &it.operand, Mode::SI),
        ('q', _) => printer.operand(out, &it.operand, Mode::DI),
        ('x' | 't' | 'g', Operand::Reg(reg)) if reg.class() != Some(RegClass::Sse) => {
            return Err(unsuitable());
        }
        ('g', Operand::Reg(reg)) => {
            let sigil = if printer.syntax == Syntax::Att { "%" } else { "" };
            out.extend([sigil, "z", &reg.name(Mode::V2DI)[1..]]);
        }
        ('g' | 'X' | 'y', _) => printer.operand(out, &it.operand, it.mode),
        ('t', _) => printer.operand(out, &it.operand, Mode::V4DI),
        ('x', _) => printer.operand(out, &it.operand, Mode::V2DI),
        ('h', Operand::Reg(reg)) => {
            printer.register(out, reg.high_byte().ok_or_else(unsuitable)?, Mode::QI)
        }
        ('V', Operand::Reg(reg)) => out.push_str(reg.name(it.mode)),
        ('H', Operand::Mem(mem)) => {
            printer.memory(out, &mem.offset(8).ok_or_else(unsuitable)?, Mode::DI)
        }
        ('z' | 'Z', _) if printer.syntax == Syntax::Intel => {}
        ('z', _) if it.mode.is_integer() => out.push_str(size_suffix(it.mode, Syntax::Att)),
        ('z' | 'Z', _) if it.mode.is_float() => out.push_str(match it.mode {
            Mode::SF => "s",
            Mode::DF => "l",
            _ => "t",
        }),
        ('B' | 'W' | 'L' | 'Q' | 'S' | 'T', _) => {
            out.extend((printer.syntax == Syntax::Att).then(|| modifier.to_ascii_lowercase()))
        }
        ('A', Operand::Reg(_) | Operand::Mem(_)) => {
            out.push_str(if printer.syntax == Syntax::Att { "*" } else { "" });
            printer.operand(out, &it.operand, Mode::DI);
        }
        ('a' | 'E', Operand::Reg(reg)) => printer.memory(out, &crate::Mem::at(reg, 0), Mode::BLK),
        ('a', Operand::Address(anchor, offset)) => {
            printer.memory(out, &crate::Mem::rip(anchor, offset), Mode::BLK)
        }
        // Code that is copied elsewhere, or that adds a segment, wants the symbol's own address.
        ('P', Operand::Mem(mem)) if matches!(mem.anchor, Anchor::Symbol(_, Reloc::Direct)) => {
            let base = mem.base.filter(|&base| base != Reg::RIP);
            printer.memory(out, &crate::Mem { base, ..mem }, Mode::BLK)
        }
        ('a' | 'P' | 'p', Operand::Mem(mem)) => printer.memory(out, &mem, Mode::BLK),
        ('c' | 'a' | 'p' | 'P', Operand::Imm(value)) => {
            write_decimal(out, it.mode.sign_extend(value))
        }
        ('n', Operand::Imm(value)) => write_decimal(out, it.mode.sign_extend(value).wrapping_neg()),
        ('c' | 'p' | 'P' | 'l', Operand::Address(anchor, offset)) => {
            printer.address(out, anchor, offset)
        }
        ('l' | 'c' | 'p' | 'P', Operand::Label(_)) | ('P', Operand::Reg(_)) => {
            printer.operand(out, &it.operand, it.mode)
        }
        _ => return Err(unsuitable()),
    }
    Ok(())
}
