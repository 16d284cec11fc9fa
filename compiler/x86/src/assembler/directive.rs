//! Directives: sections, symbols and unwinding.

use gimlet_base::options::Syntax;
use gimlet_base::symbol::{Linkage, Visibility};

use super::expression::Value;
use super::scanner::Scanner;
use super::{AsmDefinition, AsmSymbol, Assembler, Frame, Result, SectionSpec, SymbolType, Target};
use crate::{Anchor, AsmName, Cfi, Reg, Reloc};

impl Assembler<'_> {
    pub(super) fn directive(&mut self, name: &str, scanner: &mut Scanner) -> Result<()> {
        match name {
            ".text" | ".data" | ".bss" => self.enter_section(SectionSpec::named(name), false),
            ".section" => self.section_directive(scanner, false)?,
            ".subsection" => self.subsection(scanner)?,
            ".pushsection" => {
                self.section_stack.push((self.current, self.previous));
                self.section_directive(scanner, true)?;
            }
            ".popsection" => {
                (self.current, self.previous) =
                    self.section_stack.pop().ok_or("no section was pushed")?
            }
            ".previous" if self.previous == Target::Function && self.host.is_none() => {}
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
                let subject = scanner.name().ok_or("expected a name")?;
                let value = scanner.expect(",").and_then(|()| self.expression(scanner))?;
                if name == ".equiv" && self.is_defined(&subject) {
                    return Err(format!("'{subject}' is already defined"));
                }
                self.assign(&subject, value)?;
            }
            ".comm" | ".lcomm" => self.common(scanner, name == ".lcomm")?,
            ".symver" => {
                let target = Anchor::Named(self.subject(scanner)?, Reloc::Direct);
                let versioned = scanner.field().replace("@@@", "@@");
                if !versioned.contains('@') || versioned.contains('\0') {
                    return Err("expected 'name@version'".into());
                }
                self.assign(&versioned, Value::address(target))?;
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
            ".include" => {
                let text = self.file(scanner)?;
                self.charge(text.len())?;
                self.read_text(&String::from_utf8_lossy(&text))?;
            }
            ".purgem" => self.purge_macro(scanner)?,
            ".altmacro" | ".noaltmacro" => self.macro_state.is_alternate = name == ".altmacro",
            _ if self.data_directive(name, scanner)? => {}
            _ => self.frame_directive(name, scanner)?,
        }
        Ok(())
    }

    /// `name = value`
    pub(super) fn assign(&mut self, name: &str, value: Value) -> Result<()> {
        let definition = match value.minus {
            Anchor::None if value.plus != Anchor::None => {
                AsmDefinition::Alias(value.plus, value.offset)
            }
            _ => AsmDefinition::Constant(self.number(value)?),
        };
        let name = self.names.named(name);
        self.names.define(name, definition)
    }

    /// `name,`
    fn subject(&mut self, scanner: &mut Scanner) -> Result<AsmName> {
        let name = scanner.name().ok_or("expected a name")?;
        scanner.eat(",");
        Ok(self.names.named(&name))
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
