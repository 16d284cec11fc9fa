//! A row of the machine description, and the words that rows are written with.

use super::{Constraint, Form, MAX_OPERANDS, Pattern, Template};
use crate::Mode::*;
use crate::{Mode, ModeSet, Reg, RegSet};

pub(super) const NO_MODE: ModeSet = only(VOID);
pub(super) const INTEGERS: ModeSet = ModeSet::of(&[QI, HI, SI, DI]);
pub(super) const HI_SI_DI: ModeSet = ModeSet::of(&[HI, SI, DI]);
pub(super) const SI_DI: ModeSet = ModeSet::of(&[SI, DI]);
pub(super) const SF_DF: ModeSet = ModeSet::of(&[SF, DF]);
pub(super) const FLOAT_VECTORS: ModeSet = ModeSet::of(&[V4SF, V2DF]);
pub(super) const SSE_FLOATS: ModeSet = SF_DF.union(FLOAT_VECTORS);
pub(super) const INTEGER_VECTORS: ModeSet = ModeSet::of(&[V16QI, V8HI, V4SI, V2DI]);

pub(super) const fn only(mode: Mode) -> ModeSet {
    ModeSet::of(&[mode])
}

/// What a pattern leaves in the flags. Every effect but `Kept` defines [`Reg::FLAGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagsEffect {
    Kept,
    /// Changed, in a way that only code written for this instruction relies on.
    Clobbered,
    /// Zero and sign describe the result; carry and overflow describe the operation.
    Arithmetic,
    /// As after comparing the result with zero.
    Logical,
    /// Setting them is what the pattern is for.
    Compared,
}

const MAX_FORMS: usize = 8;

#[derive(Debug)]
pub(crate) struct Row {
    pub name: &'static str,
    pub modes: ModeSet,
    pub constraints: [Constraint; MAX_OPERANDS],
    pub operand_count: u8,
    /// Without one, the pattern is an `unspec` and the recogniser never chooses it.
    pub template: Option<&'static Template>,
    pub flags: FlagsEffect,
    pub reads_flags: bool,
    pub volatile: bool,
    pub uses: RegSet,
    pub defs: RegSet,
    /// An instruction that comes first, in the same mode and on the leading operands.
    pub prelude: Option<Pattern>,
    mnemonics: [&'static str; 4],
    forms: [Form; MAX_FORMS],
    form_count: u8,
}

/// Starts a row. [`Constraint`]'s module has the notation of `operands`.
pub(super) const fn row(name: &'static str, modes: ModeSet, operands: &str) -> Row {
    let mut constraints = [Constraint::NOTHING; MAX_OPERANDS];
    let (mut count, mut text) = (0, operands.as_bytes());
    while !text.is_empty() {
        (constraints[count], text) = Constraint::parse(text, &constraints);
        count += 1;
    }
    Row {
        name,
        modes,
        constraints,
        operand_count: count as u8,
        template: None,
        flags: FlagsEffect::Kept,
        reads_flags: false,
        volatile: false,
        uses: RegSet::EMPTY,
        defs: RegSet::EMPTY,
        prelude: None,
        mnemonics: [""; 4],
        forms: [Form::EMPTY; MAX_FORMS],
        form_count: 0,
    }
}

impl Row {
    pub(super) const fn rtl(self, template: &'static Template) -> Row {
        Row { template: Some(template), ..self }
    }

    pub(super) const fn flags(self, flags: FlagsEffect) -> Row {
        Row { flags, ..self }
    }

    pub(super) const fn reads_flags(self) -> Row {
        Row { reads_flags: true, ..self }
    }

    pub(super) const fn volatile(self) -> Row {
        Row { volatile: true, ..self }
    }

    pub(super) const fn implicit(self, uses: &[Reg], defs: &[Reg]) -> Row {
        Row { uses: RegSet::of(uses), defs: RegSet::of(defs), ..self }
    }

    pub(super) const fn after(self, prelude: Pattern) -> Row {
        Row { prelude: Some(prelude), ..self }
    }

    /// Adds forms, in the notation of [`Form`]'s module, under one mnemonic.
    ///
    /// In the mnemonic, `*` is AT&T's size suffix, `^` a size suffix in both syntaxes, `#` is `ss`, `sd`, `ps` or `pd`,
    /// and `?` is the condition. Operands follow it, or go where it has a `$`. Where the syntaxes differ further, it
    /// is `AT&T|Intel`.
    pub(super) const fn asm(self, mnemonic: &'static str, forms: &str) -> Row {
        let modes = self.modes;
        self.asm_in(modes, mnemonic, forms)
    }

    /// Adds forms that exist in only some of the row's modes.
    pub(super) const fn asm_in(
        mut self,
        modes: ModeSet,
        mnemonic: &'static str,
        forms: &str,
    ) -> Row {
        let position = match self.form_count {
            0 => 0,
            count => self.forms[count as usize - 1].mnemonic + 1,
        };
        self.mnemonics[position as usize] = mnemonic;
        let mut blank = Form::EMPTY;
        (blank.modes, blank.mnemonic) = (modes, position);
        let mut text = forms.as_bytes();
        while !text.is_empty() {
            let constraints = self.constraints.split_at(self.operand_count as usize).0;
            (self.forms[self.form_count as usize], text) = blank.parse(text, constraints);
            self.form_count += 1;
        }
        self
    }

    #[inline]
    pub fn forms(&self) -> &[Form] {
        &self.forms[..self.form_count as usize]
    }

    #[inline]
    pub fn mnemonic(&self, form: &Form) -> &'static str {
        self.mnemonics[form.mnemonic as usize]
    }
}
