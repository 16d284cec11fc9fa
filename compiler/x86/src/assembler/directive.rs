//! Directives: data, alignment, sections, symbols and unwinding.

use gimlet_base::options::Syntax;
use gimlet_base::symbol::{Linkage, Visibility};

use super::expression::Value;
use super::scanner::Scanner;
use super::{AsmDefinition, AsmSymbol, Assembler, Frame, Result, SectionSpec, SymbolType, Target};
use crate::{Anchor, AsmName, Cfi, Reg, Reloc};

impl Assembler {
    pub(super) fn directive(&mut self, name: &str, scanner: &mut Scanner) -> Result<()> {
        match name {
            ".byte" => self.integers(scanner, 1)?,
            ".word" | ".short" | ".value" | ".hword" | ".2byte" => self.integers(scanner, 2)?,
            ".long" | ".int" | ".4byte" => self.integers(scanner, 4)?,
            ".quad" | ".8byte" | ".dc.a" => self.integers(scanner, 8)?,
            ".float" | ".single" => {
                self.list(scanner, |it, scanner| it.float(scanner, |x: f32| x.to_le_bytes()))?
            }
            ".double" => {
                self.list(scanner, |it, scanner| it.float(scanner, |x: f64| x.to_le_bytes()))?
            }
            ".ascii" => self.strings(scanner, &[])?,
            ".asciz" | ".string" => self.strings(scanner, &[0])?,
            ".zero" | ".skip" | ".space" => {
                let (count, fill) = (self.constant(scanner)?, self.optional(scanner)?);
                self.fill(count, 1, fill.unwrap_or(0))?;
            }
            ".fill" => {
                let (count, size, value) =
                    (self.constant(scanner)?, self.optional(scanner)?, self.optional(scanner)?);
                self.fill(
                    count,
                    size.unwrap_or(1).clamp(0, 8) as usize,
                    value.unwrap_or(0) & 0xffff_ffff,
                )?;
            }
            ".align" | ".balign" | ".p2align" => self.align(scanner, name == ".p2align")?,

            ".text" | ".data" | ".bss" => self.enter_section(SectionSpec::named(name)),
            ".section" => self.section_directive(scanner)?,
            ".pushsection" => {
                self.section_stack.push((self.current, self.previous));
                self.section_directive(scanner)?;
            }
            ".popsection" => {
                (self.current, self.previous) =
                    self.section_stack.pop().ok_or("no section was pushed")?
            }
            ".previous" if self.previous == Target::Function && self.function.is_none() => {}
            ".previous" => std::mem::swap(&mut self.current, &mut self.previous),

            ".globl" | ".global" => self.mark(scanner, |it| {
                it.linkage = it.linkage.filter(is_weak).or(Some(Linkage::External))
            })?,
            ".weak" => self.mark(scanner, |it| it.linkage = Some(Linkage::Weak))?,
            ".local" => self.mark(scanner, |it| it.linkage = Some(Linkage::Internal))?,
            ".hidden" => self.mark(scanner, |it| it.visibility = Some(Visibility::Hidden))?,
            ".protected" => self.mark(scanner, |it| it.visibility = Some(Visibility::Protected))?,
            ".internal" => self.mark(scanner, |it| it.visibility = Some(Visibility::Internal))?,
            ".type" => self.symbol_type(scanner)?,
            ".size" => {
                let (name, size) = (self.subject(scanner)?, self.expression(scanner)?);
                self.names.sizes.push((name, size));
            }
            ".set" | ".equ" | ".equiv" => {
                let name = scanner.name().ok_or("expected a name")?;
                let value = scanner.expect(",").and_then(|()| self.expression(scanner))?;
                self.names.assign(&name, value)?;
            }
            ".comm" | ".lcomm" => self.common(scanner, name == ".lcomm")?,
            ".symver" => {
                let target = Anchor::Named(self.subject(scanner)?, Reloc::Direct);
                let versioned = scanner.field().replace("@@@", "@@");
                if !versioned.contains('@') || versioned.contains('\0') {
                    return Err("expected 'name@version'".into());
                }
                self.names.assign(&versioned, Value::address(target))?;
            }

            ".att_syntax" | ".intel_syntax" => {
                self.syntax = if name == ".att_syntax" { Syntax::Att } else { Syntax::Intel };
                scanner.eat_keyword(if self.syntax == Syntax::Att { "prefix" } else { "noprefix" });
            }
            ".error" => return Err(String::from_utf8_lossy(&scanner.string()?).into_owned()),
            // These change nothing in the object's code or symbols.
            ".extern" | ".ident" | ".file" | ".code64" | ".arch" | ".cfi_sections" => {
                scanner.rest = ""
            }
            ".incbin" | ".include" => {
                return Err(format!("'{name}' is not supported, as it reads a file; use '#embed'"));
            }
            _ => self.frame_directive(name, scanner)?,
        }
        Ok(())
    }

    fn list(
        &mut self,
        scanner: &mut Scanner,
        each: impl Fn(&mut Self, &mut Scanner) -> Result<()>,
    ) -> Result<()> {
        while !scanner.rest.is_empty() {
            each(self, scanner)?;
            if !scanner.eat(",") {
                break;
            }
        }
        Ok(())
    }

    /// A further argument, which may be missing or empty.
    fn optional(&mut self, scanner: &mut Scanner) -> Result<Option<i64>> {
        let is_given = scanner.eat(",") && scanner.peek().is_some_and(|next| next != b',');
        is_given.then(|| self.constant(scanner)).transpose()
    }

    /// `name,`
    fn subject(&mut self, scanner: &mut Scanner) -> Result<AsmName> {
        let name = scanner.name().ok_or("expected a name")?;
        scanner.eat(",");
        Ok(self.names.named(&name))
    }

    fn integers(&mut self, scanner: &mut Scanner, size: u8) -> Result<()> {
        self.list(scanner, |assembler, scanner| {
            let value = assembler.expression(scanner)?;
            assembler.buffer().datum(size, value.plus, value.minus, value.offset);
            Ok(())
        })
    }

    fn float<T: std::str::FromStr, const N: usize>(
        &mut self,
        scanner: &mut Scanner,
        bytes: fn(T) -> [u8; N],
    ) -> Result<()> {
        let value = scanner.field().parse().map_err(|_| "bad floating constant")?;
        self.buffer().bytes(&bytes(value));
        Ok(())
    }

    fn strings(&mut self, scanner: &mut Scanner, terminator: &[u8]) -> Result<()> {
        self.list(scanner, |assembler, scanner| {
            assembler.buffer().bytes(&scanner.string()?);
            while scanner.peek() == Some(b'"') {
                assembler.buffer().bytes(&scanner.string()?);
            }
            assembler.buffer().bytes(terminator);
            Ok(())
        })
    }

    fn fill(&mut self, count: i64, size: usize, value: i64) -> Result<()> {
        let count = usize::try_from(count).unwrap_or(0);
        self.charge(count.saturating_mul(size))?;
        self.buffer().bytes(&value.to_le_bytes()[..size].repeat(count));
        Ok(())
    }

    /// `boundary [, fill [, most bytes to skip]]`
    fn align(&mut self, scanner: &mut Scanner, is_logarithm: bool) -> Result<()> {
        let (amount, fill, max_skip) =
            (self.constant(scanner)?, self.optional(scanner)?, self.optional(scanner)?);
        let boundary =
            self.boundary(if is_logarithm { 1 << amount.clamp(0, 32) } else { amount })?;
        let is_code = match self.current {
            Target::Function => true,
            Target::Section(index) => self.sections[index].0.is_code(),
        };
        let fill = fill
            .map(|fill| fill as u8)
            .or((!is_code).then_some(0))
            .filter(|&fill| !is_code || fill != 0x90);
        let max_skip = max_skip.and_then(|skip| u32::try_from(skip).ok()).filter(|&skip| skip > 0);
        self.buffer().align(boundary, max_skip.unwrap_or(u32::MAX), fill);
        Ok(())
    }

    fn boundary(&mut self, bytes: i64) -> Result<u32> {
        let boundary = u32::try_from(bytes.max(1))
            .ok()
            .filter(|it| it.is_power_of_two())
            .ok_or("bad alignment")?;
        self.charge(boundary as usize).map(|()| boundary)
    }

    fn mark(&mut self, scanner: &mut Scanner, change: fn(&mut AsmSymbol)) -> Result<()> {
        loop {
            let name = self.subject(scanner)?;
            change(&mut self.names.symbols[name]);
            if scanner.rest.is_empty() {
                return Ok(());
            }
        }
    }

    fn symbol_type(&mut self, scanner: &mut Scanner) -> Result<()> {
        let name = self.subject(scanner)?;
        self.names.symbols[name].kind = Some(match scanner.field().trim_matches(['@', '%', '"']) {
            "function" | "STT_FUNC" => SymbolType::Function,
            "gnu_indirect_function" | "STT_GNU_IFUNC" => SymbolType::IndirectFunction,
            "object" | "STT_OBJECT" => SymbolType::Object,
            "tls_object" | "STT_TLS" => SymbolType::ThreadLocal,
            "notype" | "STT_NOTYPE" => SymbolType::None,
            other => return Err(format!("unsupported symbol type '{other}'")),
        });
        Ok(())
    }

    /// `name, size [, alignment]`
    fn common(&mut self, scanner: &mut Scanner, is_local: bool) -> Result<()> {
        let (name, size, alignment) =
            (self.subject(scanner)?, self.constant(scanner)?, self.optional(scanner)?);
        let alignment = self.boundary(alignment.unwrap_or(16))?;
        self.names.sizes.push((name, Value::constant(size)));
        self.names.symbols[name].kind = Some(SymbolType::Object);
        if !is_local && self.names.symbols[name].linkage != Some(Linkage::Internal) {
            return self.names.define(name, AsmDefinition::Common { alignment });
        }
        let before = (self.current, self.previous);
        self.switch_section(SectionSpec::named(".bss"));
        self.buffer().align(alignment, u32::MAX, Some(0));
        self.define_here(name)?;
        self.fill(size, 1, 0)?;
        (self.current, self.previous) = before;
        Ok(())
    }

    fn frame_directive(&mut self, name: &str, scanner: &mut Scanner) -> Result<()> {
        let (here, current) = (self.buffer().mark(), self.current);
        let rule = match name {
            ".cfi_startproc" => {
                let Target::Section(section) = current else {
                    return Err("a frame cannot start inside a function".into());
                };
                self.frames.push(Frame { section, start: here, end: None, rules: Vec::new() });
                return Ok(());
            }
            ".cfi_endproc" => return self.open_frame().map(|frame| frame.end = Some(here)),
            ".cfi_def_cfa" => {
                Cfi::DefCfa(self.frame_register(scanner)?, self.frame_offset(scanner)?)
            }
            ".cfi_def_cfa_register" => Cfi::DefCfaRegister(self.frame_register(scanner)?),
            ".cfi_def_cfa_offset" => Cfi::DefCfaOffset(self.frame_offset(scanner)?),
            ".cfi_adjust_cfa_offset" => Cfi::AdjustCfaOffset(self.frame_offset(scanner)?),
            ".cfi_offset" => {
                Cfi::Offset(self.frame_register(scanner)?, self.frame_offset(scanner)?)
            }
            ".cfi_rel_offset" => {
                Cfi::RelOffset(self.frame_register(scanner)?, self.frame_offset(scanner)?)
            }
            ".cfi_restore" | ".cfi_same_value" => Cfi::Restore(self.frame_register(scanner)?),
            ".cfi_undefined" => Cfi::Undefined(self.frame_register(scanner)?),
            ".cfi_remember_state" => Cfi::RememberState,
            ".cfi_restore_state" => Cfi::RestoreState,
            _ => return Err(format!("unsupported directive '{name}'")),
        };
        let rules = if current == Target::Function {
            &mut self.frame_rules
        } else {
            &mut self.open_frame()?.rules
        };
        rules.push((here, rule));
        Ok(())
    }

    fn open_frame(&mut self) -> Result<&mut Frame> {
        let is_open = |frame: &&mut Frame| {
            frame.end.is_none() && Target::Section(frame.section) == self.current
        };
        self.frames
            .last_mut()
            .filter(is_open)
            .ok_or_else(|| "no '.cfi_startproc' in this section".into())
    }

    /// By its name or by its DWARF number.
    fn frame_register(&mut self, scanner: &mut Scanner) -> Result<Reg> {
        let word = scanner.field().trim_start_matches('%');
        let reg = match word.parse() {
            Ok(number) => {
                (0..Reg::FIRST_PSEUDO).map(Reg::new).find(|reg| reg.dwarf_number() == Some(number))
            }
            Err(_) => {
                Reg::named(word).map(|(reg, _)| reg).filter(|reg| reg.dwarf_number().is_some())
            }
        };
        scanner.eat(",");
        reg.ok_or(format!("unsupported register '{word}'"))
    }

    fn frame_offset(&mut self, scanner: &mut Scanner) -> Result<i32> {
        i32::try_from(self.constant(scanner)?).map_err(|_| "the offset is too large".into())
    }
}

fn is_weak(linkage: &Linkage) -> bool {
    *linkage == Linkage::Weak
}
