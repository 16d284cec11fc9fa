//! The machine description: one row for each instruction pattern.
//!
//! A row gives a name, modes, operand constraints, an RTL template, effects, and the forms that print and encode it.
//! The optabs, the recogniser, the allocator's constraints, the printers, the encoder and the assembler all read
//! these rows, and nothing else knows an instruction. The table is built while Gimlet itself is compiled, so a
//! malformed row is a build error.
//!
//! `compiled/` holds what the compiler selects; `assembly/` what only `asm` statements use.

/// Declares a file's rows. Each gets a [`Pattern`] constant, numbered on from the file before.
macro_rules! rows {
    (after $first:expr; $($(#[$doc:meta])* $name:ident = $row:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }

        pub mod patterns {
            $($(#[$doc])* pub const $name: crate::Pattern = crate::Pattern(super::FIRST + super::Position::$name as u16);)*
        }

        const FIRST: u16 = $first;
        pub(in crate::md) const END: u16 = FIRST + [$(Position::$name),*].len() as u16;
        pub(in crate::md) const ROWS: &[crate::md::Row] = &[$($row),*];
    };
}

/// An RTL template: `rtl!(set 0 (plus 1 2))`.
///
/// A number is an operand, `[1]` a constant, and a name in capitals a hard register. An operation is in the insn's
/// mode unless it says otherwise, as in `(compare:CC 0 1)`.
macro_rules! rtl {
    (@ $operand:literal) => { crate::md::Template::Operand($operand) };
    (@ [$value:literal]) => { crate::md::Template::Int($value) };
    (@ $reg:ident) => { crate::md::Template::Reg(crate::Reg::$reg) };
    (@ ($code:ident : $mode:ident $($operand:tt)*)) => {
        crate::md::Template::Apply(crate::code::spelled::$code, Some(crate::Mode::$mode), &[$(rtl!(@ $operand)),*])
    };
    (@ ($code:ident $($operand:tt)*)) => {
        crate::md::Template::Apply(crate::code::spelled::$code, None, &[$(rtl!(@ $operand)),*])
    };
    ($($whole:tt)*) => { &rtl!(@ ($($whole)*)) };
}

mod assembly;
mod compiled;
mod constraint;
mod form;
mod optabs;
mod row;
mod sort;

use std::fmt;

use gimlet_base::target::{Feature, Features, Instruction};

pub use compiled::patterns as pat;
pub use constraint::{Constraint, Immediate, Role};
pub(crate) use form::{Form, OperandPosition, Sizing};
pub(crate) use optabs::patterns_setting;
pub use optabs::{conversion_optab, optab};
pub use row::FlagsEffect;
pub(crate) use row::{Row, Vex};
pub(crate) use sort::Sorts;

use crate::{Code, Mode, ModeSet, Reg, RegSet};

pub const MAX_OPERANDS: usize = 4;

/// The RTL of a pattern, with holes for its operands.
#[derive(Debug)]
pub(crate) enum Template {
    Operand(u8),
    Int(i64),
    Reg(Reg),
    Apply(Code, Option<Mode>, &'static [Template]),
}

const FILES: [&[&[Row]]; 2] = [compiled::FILES, assembly::FILES];

const ROW_COUNT: usize = {
    let (mut count, mut folder) = (0, 0);
    while folder < FILES.len() {
        let mut file = 0;
        while file < FILES[folder].len() {
            count += FILES[folder][file].len();
            file += 1;
        }
        folder += 1;
    }
    count
};

static TABLE: [&Row; ROW_COUNT] = {
    let mut table = [&FILES[0][0][0]; ROW_COUNT];
    let (mut count, mut folder) = (0, 0);
    while folder < FILES.len() {
        let mut files = FILES[folder];
        while let [file, later_files @ ..] = files {
            let mut rows = *file;
            while let [row, later_rows @ ..] = rows {
                table[count] = row;
                (count, rows) = (count + 1, later_rows);
            }
            files = later_files;
        }
        folder += 1;
    }
    table
};

/// A row of the machine description. Those that the compiler selects are named in [`pat`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern(pub(crate) u16);

impl Pattern {
    pub fn all() -> impl Iterator<Item = Pattern> {
        (0..ROW_COUNT as u16).map(Pattern)
    }

    #[inline]
    pub(crate) fn row(self) -> &'static Row {
        TABLE[self.0 as usize]
    }

    /// The name, with `<mode>` where the insn's mode goes.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    #[inline]
    pub fn modes(self) -> ModeSet {
        self.row().modes
    }

    /// The row of an instruction that GIMPLE names.
    pub fn of(instruction: Instruction) -> Pattern {
        macro_rules! rows_by_name {
            ($($name:ident)*) => { match instruction { $(Instruction::$name => pat::$name),* } };
        }
        gimlet_base::with_instructions!(rows_by_name)
    }

    /// What a processor must have to run this in `mode`.
    #[inline]
    pub fn needs(self, mode: Mode) -> Features {
        let row = self.row();
        let usual = if mode.element().is_float() { Feature::Avx } else { Feature::Avx2 };
        match mode.is_wide() {
            true => row.needs.union(Features::of(&[row.wide_needs.unwrap_or(usual)])),
            false => row.needs,
        }
    }

    pub fn uses_x87(self) -> bool {
        compiled::X87.contains(&self.0)
    }

    /// Without one, it needs its vector in memory aligned even under AVX.
    pub fn has_vex_form(self) -> bool {
        self.row().vex != Vex::Never
    }

    #[inline]
    pub fn is_available(self, mode: Mode, features: Features) -> bool {
        self.modes().contains(mode) && features.includes(self.needs(mode))
    }

    /// One for each operand. An insn with the VEX prefix has [its own](crate::Insn::constraints).
    #[inline]
    pub fn constraints(self) -> &'static [Constraint] {
        let row = self.row();
        &row.constraints[..row.operand_count as usize]
    }

    /// The two inputs that may change places.
    #[inline]
    pub fn commutative_pair(self) -> Option<(usize, usize)> {
        self.constraints()
            .iter()
            .position(|constraint| constraint.commutes)
            .map(|first| (first, first + 1))
    }

    /// Hard registers that the instruction reads without naming them. A call's arguments are not among them.
    #[inline]
    pub fn implicit_uses(self) -> RegSet {
        self.row().uses
    }

    /// Hard registers that it writes without naming them. What a callee clobbers is not among them.
    #[inline]
    pub fn implicit_defs(self) -> RegSet {
        self.row().defs
    }

    #[inline]
    pub fn flags_effect(self) -> FlagsEffect {
        self.row().flags
    }

    #[inline]
    pub fn writes_flags(self) -> bool {
        self.row().flags != FlagsEffect::Kept
    }

    #[inline]
    pub fn reads_flags(self) -> bool {
        self.row().reads_flags
    }

    /// Whether it does more than its operands show: it jumps, orders or touches other memory, or works the x87 stack.
    #[inline]
    pub fn is_volatile(self) -> bool {
        self.row().volatile
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
