//! Registers: hard, virtual and pseudo, in one space of numbers.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::Mode;

/// A register. It has no width: each use takes its mode from the pattern, and reads the low part.
///
/// | Numbers | |
/// |---|---|
/// | 0..16 | general registers, in the hardware's order |
/// | 16..32 | `xmm0` to `xmm15` |
/// | 32..64 | flags, `rip`, soft and virtual frame registers, the x87 stack, high bytes, `mm0` to `mm7` |
/// | 64.. | pseudos |
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(NonZeroU32);

/// The register files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegClass {
    General,
    Sse,
    /// Never allocated: only `asm` and fixed sequences name these.
    X87,
    /// Never allocated: only `asm` names these.
    Mmx,
}

impl RegClass {
    /// Where a value of `mode` is worked on.
    #[inline]
    pub const fn of(mode: Mode) -> RegClass {
        match mode {
            Mode::XF => RegClass::X87,
            _ if mode.is_float() || mode.is_vector() => RegClass::Sse,
            _ => RegClass::General,
        }
    }
}

impl Reg {
    pub const RAX: Reg = Reg::new(0);
    pub const RCX: Reg = Reg::new(1);
    pub const RDX: Reg = Reg::new(2);
    pub const RBX: Reg = Reg::new(3);
    pub const RSP: Reg = Reg::new(4);
    pub const RBP: Reg = Reg::new(5);
    pub const RSI: Reg = Reg::new(6);
    pub const RDI: Reg = Reg::new(7);
    pub const R8: Reg = Reg::new(8);
    pub const R9: Reg = Reg::new(9);
    pub const R10: Reg = Reg::new(10);
    pub const R11: Reg = Reg::new(11);
    pub const R12: Reg = Reg::new(12);
    pub const R13: Reg = Reg::new(13);
    pub const R14: Reg = Reg::new(14);
    pub const R15: Reg = Reg::new(15);
    pub const XMM0: Reg = Reg::xmm(0);
    pub const XMM1: Reg = Reg::xmm(1);
    pub const FLAGS: Reg = Reg::new(32);
    /// Only ever the base of an address, with no index.
    pub const RIP: Reg = Reg::new(33);
    /// The soft frame pointer, eliminated once the frame is laid out.
    pub const FRAME: Reg = Reg::new(34);
    /// The soft argument pointer, eliminated likewise.
    pub const ARGP: Reg = Reg::new(35);
    pub const VIRTUAL_STACK_VARS: Reg = Reg::new(36);
    pub const VIRTUAL_INCOMING_ARGS: Reg = Reg::new(37);
    pub const VIRTUAL_OUTGOING_ARGS: Reg = Reg::new(38);
    pub const VIRTUAL_STACK_DYNAMIC: Reg = Reg::new(39);
    pub const ST0: Reg = Reg::new(40);
    const AH: Reg = Reg::new(48);
    pub const FIRST_PSEUDO: u32 = 64;

    #[inline]
    pub const fn new(number: u32) -> Reg {
        Reg(NonZeroU32::MIN.saturating_add(number))
    }

    pub const fn xmm(index: u32) -> Reg {
        Reg::new(16 + index)
    }

    pub const fn st(index: u32) -> Reg {
        Reg::new(Reg::ST0.number() + index)
    }

    pub const fn mm(index: u32) -> Reg {
        Reg::new(56 + index)
    }

    /// The pseudo at `index`, counting from 0.
    #[inline]
    pub const fn pseudo(index: usize) -> Reg {
        Reg::new(Reg::FIRST_PSEUDO + index as u32)
    }

    #[inline]
    pub const fn number(self) -> u32 {
        self.0.get() - 1
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.number() as usize
    }

    /// The inverse of [`Reg::pseudo`].
    #[inline]
    pub const fn pseudo_index(self) -> Option<usize> {
        self.index().checked_sub(Reg::FIRST_PSEUDO as usize)
    }

    #[inline]
    pub const fn is_pseudo(self) -> bool {
        self.number() >= Reg::FIRST_PSEUDO
    }

    /// Whether this is a general or an SSE register: one that a [`RegSet`] can hold.
    #[inline]
    pub const fn is_hard(self) -> bool {
        self.number() < 32
    }

    /// Whether this is a soft or a virtual frame register.
    #[inline]
    pub const fn is_virtual(self) -> bool {
        matches!(self.number(), 34..40)
    }

    /// The register file. A pseudo has none of its own, nor have the flags and `rip`.
    #[inline]
    pub const fn class(self) -> Option<RegClass> {
        match self.number() {
            0..16 | 34..40 | 48..52 => Some(RegClass::General),
            16..32 => Some(RegClass::Sse),
            40..48 => Some(RegClass::X87),
            56..64 => Some(RegClass::Mmx),
            _ => None,
        }
    }

    /// `%ah` for `%rax`, and so on to `%bh`. Only `asm` names these.
    pub const fn high_byte(self) -> Option<Reg> {
        if self.number() < 4 { Some(Reg::new(Reg::AH.number() + self.number())) } else { None }
    }

    #[inline]
    pub const fn is_high_byte(self) -> bool {
        matches!(self.number(), 48..52)
    }

    /// The number that stands for the register in an instruction.
    #[inline]
    pub(crate) const fn encoding(self) -> u8 {
        (match self.number() {
            number @ 0..32 => number % 16,
            number @ 48..52 => number - 44,
            number => number % 8,
        }) as u8
    }

    /// The number that the psABI gives the register in DWARF.
    pub const fn dwarf_number(self) -> Option<u16> {
        const FIRST_EIGHT: [u16; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
        match self.number() as u16 {
            number @ 0..8 => Some(FIRST_EIGHT[number as usize]),
            number @ 8..16 => Some(number),
            number @ 16..=31 => Some(number + 1),
            33 => Some(16),
            number @ 40..48 => Some(number - 7),
            _ => None,
        }
    }

    /// The assembler's name for the part of the register that holds `mode`; a pseudo's is empty.
    pub const fn name(self, mode: Mode) -> &'static str {
        let width = match mode {
            Mode::QI => 0,
            Mode::HI => 1,
            Mode::SI | Mode::SF => 2,
            _ => 3,
        };
        match self.index() {
            index @ 0..16 => GENERAL_NAMES[width][index],
            index @ 16..32 if mode.is_wide() => WIDE_NAMES[index - 16],
            index @ 16..52 => OTHER_NAMES[index - 16],
            index @ 56..64 => MMX_NAMES[index - 56],
            _ => "",
        }
    }

    /// The register that the assembler calls `name`, with the mode that the name implies.
    pub fn named(name: &str) -> Option<(Reg, Mode)> {
        let position =
            |names: &[&str]| names.iter().position(|known| known.eq_ignore_ascii_case(name));
        for (names, mode) in GENERAL_NAMES.iter().zip([Mode::QI, Mode::HI, Mode::SI, Mode::DI]) {
            if let Some(index) = position(names) {
                return Some((Reg::new(index as u32), mode));
            }
        }
        if let Some(index) = position(&WIDE_NAMES) {
            return Some((Reg::xmm(index as u32), Mode::V4DI));
        }
        if let Some(index) = position(&MMX_NAMES) {
            return Some((Reg::mm(index as u32), Mode::DI));
        }
        let reg = Reg::new(16 + position(&OTHER_NAMES)? as u32);
        match reg.class() {
            Some(RegClass::Sse) => Some((reg, Mode::V2DI)),
            Some(RegClass::X87) => Some((reg, Mode::XF)),
            _ if reg.is_high_byte() => Some((reg, Mode::QI)),
            _ => (reg == Reg::RIP).then_some((reg, Mode::DI)),
        }
    }
}

#[rustfmt::skip]
const GENERAL_NAMES: [[&str; 16]; 4] = [
    ["al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"],
    ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"],
    ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"],
    ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"],
];

#[rustfmt::skip]
const WIDE_NAMES: [&str; 16] = [
    "ymm0", "ymm1", "ymm2", "ymm3", "ymm4", "ymm5", "ymm6", "ymm7",
    "ymm8", "ymm9", "ymm10", "ymm11", "ymm12", "ymm13", "ymm14", "ymm15",
];

const MMX_NAMES: [&str; 8] = ["mm0", "mm1", "mm2", "mm3", "mm4", "mm5", "mm6", "mm7"];

#[rustfmt::skip]
const OTHER_NAMES: [&str; 36] = [
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
    "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
    "flags", "rip", "frame", "argp",
    "virtual-stack-vars", "virtual-incoming-args", "virtual-outgoing-args", "virtual-stack-dynamic",
    "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)",
    "ah", "ch", "dh", "bh",
];

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_pseudo() {
            write!(f, "r{}", self.number())
        } else {
            f.write_str(self.name(Mode::DI))
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of general and SSE registers: bit `n` is the register numbered `n`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct RegSet(pub u32);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    pub const GENERAL: RegSet = RegSet(0xffff);
    pub const SSE: RegSet = RegSet(0xffff_0000);
    /// What a call keeps under the System V ABI, the stack pointer aside.
    pub const CALLEE_SAVED: RegSet =
        RegSet::of(&[Reg::RBX, Reg::RBP, Reg::R12, Reg::R13, Reg::R14, Reg::R15]);
    pub const CALL_CLOBBERED: RegSet = RegSet(!RegSet::CALLEE_SAVED.with(Reg::RSP).0);

    pub const fn of(regs: &[Reg]) -> RegSet {
        match regs {
            [] => RegSet::EMPTY,
            [first, rest @ ..] => RegSet::of(rest).with(*first),
        }
    }

    /// This set and `reg`, which must be hard.
    #[inline]
    pub const fn with(self, reg: Reg) -> RegSet {
        RegSet(self.0 | 1 << reg.number())
    }

    #[inline]
    pub const fn without(self, reg: Reg) -> RegSet {
        RegSet(self.0 & !(1 << reg.number()))
    }

    #[inline]
    pub const fn insert(&mut self, reg: Reg) {
        *self = self.with(reg);
    }

    #[inline]
    pub const fn remove(&mut self, reg: Reg) {
        *self = self.without(reg);
    }

    #[inline]
    pub const fn contains(self, reg: Reg) -> bool {
        reg.is_hard() && self.0 >> reg.number() & 1 != 0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn first(self) -> Option<Reg> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Reg> {
        set_bits(self.0.into()).map(Reg::new)
    }
}

#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl BitOr for RegSet {
    type Output = RegSet;
    #[inline]
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: RegSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;
    #[inline]
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;
    #[inline]
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> RegSet {
        regs.into_iter().fold(RegSet::EMPTY, RegSet::with)
    }
}

impl fmt::Debug for RegSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
