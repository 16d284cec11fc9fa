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
    pub const TLS: u32 = 0x400;
    const RETAIN: u32 = 0x20_0000;
    const LETTERS: [(char, u32); 7] = [
        ('a', Self::ALLOC),
        ('w', Self::WRITE),
        ('x', Self::EXECUTE),
        ('M', Self::MERGE),
        ('S', Self::STRINGS),
        ('T', Self::TLS),
        ('R', Self::RETAIN),
    ];

    /// The section with the kind and flags that its name implies, if any.
    pub fn named(name: &str) -> SectionSpec {
        const DATA: u32 = SectionSpec::ALLOC | SectionSpec::WRITE;
        let (flags, kind) = match name.strip_prefix('.').and_then(|rest| rest.split('.').next()) {
            Some("text" | "init" | "fini") => (Self::ALLOC | Self::EXECUTE, SectionKind::Bytes),
            Some("rodata") => (Self::ALLOC, SectionKind::Bytes),
            Some("data" | "ctors" | "dtors") => (DATA, SectionKind::Bytes),
            Some("bss") => (DATA, SectionKind::Zeros),
            Some("tdata") => (DATA | Self::TLS, SectionKind::Bytes),
            Some("tbss") => (DATA | Self::TLS, SectionKind::Zeros),
            Some("init_array") => (DATA, SectionKind::InitArray),
            Some("fini_array") => (DATA, SectionKind::FiniArray),
            Some("preinit_array") => (DATA, SectionKind::PreinitArray),
            Some("note") if name != ".note.GNU-stack" => (0, SectionKind::Note),
            _ => (0, SectionKind::Bytes),
        };
        SectionSpec { name: name.into(), flags, kind, entry_size: 0 }
    }

    pub fn with_flags(mut self, flags: u32) -> SectionSpec {
        self.flags |= flags;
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

impl Assembler {
    /// `name [, "flags" [, @kind [, entry size]]]`
    pub(super) fn section_directive(&mut self, scanner: &mut Scanner) -> Result<()> {
        let name = if scanner.peek() == Some(b'"') {
            scanner.name()
        } else {
            Some(scanner.field().to_owned())
        };
        let mut spec = SectionSpec::named(
            &name.filter(|it| !it.is_empty() && !it.contains('\0')).ok_or("expected a name")?,
        );
        if scanner.eat(",") {
            // `?` keeps the current section's group, and no section here is in one.
            for letter in
                scanner.string()?.into_iter().map(char::from).filter(|&letter| letter != '?')
            {
                let known = SectionSpec::LETTERS.iter().find(|&&(known, _)| known == letter);
                spec.flags |= known.ok_or(format!("unsupported section flag '{letter}'"))?.1;
            }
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
        self.enter_section(spec);
        Ok(())
    }

    /// In a function, `.text` is the way back to its own code.
    pub(super) fn enter_section(&mut self, spec: SectionSpec) {
        if self.function.is_some() && spec.name == ".text" {
            (self.previous, self.current) = (self.current, Target::Function);
        } else {
            self.switch_section(spec);
        }
    }
}
