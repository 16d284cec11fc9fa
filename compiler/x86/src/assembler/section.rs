//! Sections, as `.section` describes them.

use super::scanner::Scanner;
use super::{Assembler, Result, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectionSpec {
    pub name: String,
    /// ELF's `sh_flags`.
    pub flags: u32,
    pub kind: SectionKind,
    /// Of the entries that the linker may merge; 0 if it may not.
    pub entry_size: u8,
    /// The signature of its group. Of all groups with one signature, the linker keeps one.
    pub group: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    Bytes,
    /// It takes no room in the file.
    Zeros,
    Note,
    InitArray,
    FiniArray,
    PreinitArray,
}

impl SectionKind {
    const NAMES: [(SectionKind, &str); 6] = [
        (SectionKind::Bytes, "progbits"),
        (SectionKind::Zeros, "nobits"),
        (SectionKind::Note, "note"),
        (SectionKind::InitArray, "init_array"),
        (SectionKind::FiniArray, "fini_array"),
        (SectionKind::PreinitArray, "preinit_array"),
    ];

    /// What follows the `@` in `.section`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

impl SectionSpec {
    pub const WRITE: u32 = 0x1;
    pub const ALLOC: u32 = 0x2;
    pub const EXECUTE: u32 = 0x4;
    pub const MERGE: u32 = 0x10;
    pub const STRINGS: u32 = 0x20;
    pub const GROUP: u32 = 0x200;
    pub const TLS: u32 = 0x400;
    pub const RETAIN: u32 = 0x20_0000;
    /// It may be out of the reach of 32 bits.
    pub const LARGE: u32 = 0x1000_0000;
    const EXCLUDE: u32 = 0x8000_0000;
    const LETTERS: [(char, u32); 10] = [
        ('a', Self::ALLOC),
        ('w', Self::WRITE),
        ('x', Self::EXECUTE),
        ('M', Self::MERGE),
        ('S', Self::STRINGS),
        ('G', Self::GROUP),
        ('T', Self::TLS),
        ('R', Self::RETAIN),
        ('l', Self::LARGE),
        ('e', Self::EXCLUDE),
    ];

    /// The section with the kind and flags that its name implies, if any.
    pub fn named(name: &str) -> SectionSpec {
        const DATA: u32 = SectionSpec::ALLOC | SectionSpec::WRITE;
        let rest = name.strip_prefix('.').unwrap_or_default();
        // `.text.hot` is of the family of `.text`, but `.init.data` is no kin of `.init`.
        let (flags, kind) = match (rest.split('.').next().unwrap_or(rest), rest) {
            ("text", _) | (_, "init" | "fini") => (Self::ALLOC | Self::EXECUTE, SectionKind::Bytes),
            ("rodata", _) | (_, "rodata1") => (Self::ALLOC, SectionKind::Bytes),
            (_, "persistent.bss") | ("bss" | "sbss" | "noinit", _) => (DATA, SectionKind::Zeros),
            _ if rest.starts_with("gnu.linkonce.b.") => (DATA, SectionKind::Zeros),
            ("data" | "persistent", _) | (_, "data1" | "got") => (DATA, SectionKind::Bytes),
            ("lbss", _) => (DATA | Self::LARGE, SectionKind::Zeros),
            ("ldata", _) => (DATA | Self::LARGE, SectionKind::Bytes),
            ("lrodata", _) => (Self::ALLOC | Self::LARGE, SectionKind::Bytes),
            ("tdata", _) => (DATA | Self::TLS, SectionKind::Bytes),
            ("tbss", _) => (DATA | Self::TLS, SectionKind::Zeros),
            ("init_array", _) => (DATA, SectionKind::InitArray),
            ("fini_array", _) => (DATA, SectionKind::FiniArray),
            ("preinit_array", _) => (DATA, SectionKind::PreinitArray),
            _ if rest.starts_with("note") && rest != "note.GNU-stack" => (0, SectionKind::Note),
            _ => (0, SectionKind::Bytes),
        };
        SectionSpec { name: name.into(), flags, kind, entry_size: 0, group: None }
    }

    /// With the flags that a directive or an object asks for. As in GNU `as`, they replace those
    /// of the name if they go beyond them, so that no section is writable and executable unasked.
    pub fn with_flags(mut self, flags: u32) -> SectionSpec {
        const ACCESS: u32 = SectionSpec::WRITE | SectionSpec::EXECUTE | SectionSpec::TLS;
        self.flags = if flags & ACCESS & !self.flags != 0 { flags } else { self.flags | flags };
        self
    }

    pub fn is_code(&self) -> bool {
        self.flags & Self::EXECUTE != 0
    }

    /// The flags as `.section` spells them.
    pub fn flag_letters(&self) -> String {
        Self::LETTERS
            .iter()
            .filter(|&&(_, flag)| self.flags & flag != 0)
            .map(|&(letter, _)| letter)
            .collect()
    }
}

impl Assembler<'_> {
    /// `name [, "flags" [, @kind [, entry size] [, group, comdat]]]`
    pub(super) fn section_directive(
        &mut self,
        scanner: &mut Scanner,
        is_pushed: bool,
    ) -> Result<()> {
        let mut spec = SectionSpec::named(&field_name(scanner)?);
        if scanner.eat(",") {
            let mut flags = 0;
            for letter in scanner.string()?.into_iter().map(char::from) {
                if letter == '?' {
                    spec.group = self.current_section().and_then(|it| it.group.clone());
                    continue;
                }
                let known = SectionSpec::LETTERS.iter().find(|&&(known, _)| known == letter);
                flags |= known.ok_or(format!("unsupported section flag '{letter}'"))?.1;
            }
            spec = spec.with_flags(flags);
        }
        if scanner.eat(",") {
            let name = scanner.field().trim_matches(['@', '%', '"']);
            let known = SectionKind::NAMES.iter().find(|&&(_, known)| known == name);
            spec.kind = known.ok_or(format!("unsupported section type '{name}'"))?.0;
        }
        if spec.flags & SectionSpec::MERGE != 0 {
            scanner.expect(",")?;
            spec.entry_size =
                u8::try_from(self.constant(scanner)?).map_err(|_| "bad entry size")?;
        }
        if spec.flags & SectionSpec::GROUP != 0 {
            spec.group = Some(scanner.expect(",").and_then(|()| field_name(scanner))?);
            if !(scanner.eat(",") && scanner.eat_keyword("comdat")) {
                return Err("unsupported group that is not 'comdat'".into());
            }
        }
        spec.flags |= if spec.group.is_some() { SectionSpec::GROUP } else { 0 };
        self.enter_section(spec, is_pushed);
        Ok(())
    }

    fn current_section(&self) -> Option<&SectionSpec> {
        let Target::Section(index) = self.current else { return None };
        Some(&self.sections[index].0)
    }

    /// Code that is to be out of a function's way. It follows the function.
    pub(super) fn subsection(&mut self, scanner: &mut Scanner) -> Result<()> {
        let (number, name) = (self.constant(scanner)?, self.current_section().map(|it| &it.name));
        let own = self.host.map(|it| it.section).filter(|own| name.is_none_or(|it| it == own));
        let code = SectionSpec::ALLOC | SectionSpec::EXECUTE;
        match (number, own) {
            (0, Some(_)) => (self.previous, self.current) = (self.current, Target::Function),
            (1, Some(own)) => self.switch_section(SectionSpec::named(own).with_flags(code)),
            _ => return Err("unsupported subsection".into()),
        }
        Ok(())
    }

    /// A function's own section is the way back to its code. So is `.text`, unless that is only visited.
    pub(super) fn enter_section(&mut self, spec: SectionSpec, is_pushed: bool) {
        let is_own = |own: &str| spec.name == own || spec.name == ".text" && !is_pushed;
        if spec.group.is_none() && self.host.is_some_and(|host| is_own(host.section)) {
            (self.previous, self.current) = (self.current, Target::Function);
        } else {
            self.switch_section(spec);
        }
    }
}

/// The name of a section or of a group, which may hold more kinds of character than a symbol's.
fn field_name(scanner: &mut Scanner) -> Result<String> {
    let name = match scanner.peek() {
        Some(b'"') => scanner.name(),
        _ => Some(scanner.field().to_owned()),
    };
    name.filter(|it| !it.is_empty() && !it.contains('\0')).ok_or_else(|| "expected a name".into())
}
