//! Operands: registers, constants, addresses and memory.

use gimlet_base::{SymbolId, define_id};

use crate::{Cond, Reg, RegSet};

define_id! {
    /// A place in one function's code.
    pub struct Label;
}
define_id! {
    /// One of a function's read-only constants.
    pub struct ConstantId;
}
define_id! {
    /// One of a function's jump tables.
    pub struct TableId;
}
define_id! {
    /// A name that `asm` text mentions, local to that text.
    pub struct AsmName;
}

/// One operand of an [`Insn`](crate::Insn). Its mode is the pattern's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// Only the bits of the operand's mode count.
    Imm(i64),
    /// Memory; or for `lea`, its address.
    Mem(Mem),
    /// An address plus an offset: the target of a direct call, or a link-time constant.
    Address(Anchor, i32),
    /// The target of a jump.
    Label(Label),
    Cond(Cond),
}

/// What a link-time address is relative to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Anchor {
    #[default]
    None,
    Symbol(SymbolId, Reloc),
    Constant(ConstantId),
    Table(TableId),
    Label(Label),
    /// Made only by the assembler.
    Named(AsmName, Reloc),
}

/// How a symbol is reached: the `@suffix` of assembly text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reloc {
    Direct,
    /// Its entry in the procedure linkage table.
    Plt,
    /// The slot of the global offset table that holds its address. Based on `rip`.
    Got,
    /// Local-exec: its offset from the thread pointer.
    TpOff,
    /// Initial-exec: the slot that holds that offset. Based on `rip`.
    GotTpOff,
    /// General-dynamic: the argument of `__tls_get_addr`. Based on `rip`.
    TlsGd,
    /// Its offset in its module's thread-local block.
    DtpOff,
    /// Its distance from the global offset table, in 64 bits.
    GotOff,
    /// That of the slot that holds its address.
    GotSlot,
}

impl Reloc {
    pub const ALL: [Reloc; 9] = [
        Reloc::Direct,
        Reloc::Plt,
        Reloc::Got,
        Reloc::TpOff,
        Reloc::GotTpOff,
        Reloc::TlsGd,
        Reloc::DtpOff,
        Reloc::GotOff,
        Reloc::GotSlot,
    ];

    pub const fn suffix(self) -> &'static str {
        match self {
            Reloc::Direct => "",
            Reloc::Plt => "@PLT",
            Reloc::Got => "@GOTPCREL",
            Reloc::TpOff => "@tpoff",
            Reloc::GotTpOff => "@gottpoff",
            Reloc::TlsGd => "@tlsgd",
            Reloc::DtpOff => "@dtpoff",
            Reloc::GotOff => "@GOTOFF",
            Reloc::GotSlot => "@GOT",
        }
    }
}

impl Anchor {
    pub const fn symbol(self) -> Option<SymbolId> {
        match self {
            Anchor::Symbol(symbol, _) => Some(symbol),
            _ => None,
        }
    }

    pub const fn reloc(self) -> Reloc {
        match self {
            Anchor::Symbol(_, reloc) | Anchor::Named(_, reloc) => reloc,
            _ => Reloc::Direct,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Segment {
    #[default]
    None,
    /// Based on the thread pointer.
    Fs,
    Gs,
}

/// `segment: anchor + disp + base + index * scale`.
///
/// Position-independent code reaches an anchor only from [`Reg::RIP`], which takes no index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mem {
    pub base: Option<Reg>,
    pub index: Option<Reg>,
    /// 1, 2, 4 or 8.
    pub scale: u8,
    pub disp: i32,
    pub anchor: Anchor,
    pub segment: Segment,
    pub attrs: MemAttrs,
}

/// What is known of a memory reference besides its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemAttrs(u16);

impl MemAttrs {
    /// May alias anything, and may be misaligned.
    pub const UNKNOWN: MemAttrs = MemAttrs(0);
    /// One of the allocator's own slots, whose address nothing else knows.
    pub const SPILL_SLOT: MemAttrs = MemAttrs(4);
    const VOLATILE: u16 = 1;
    const ALIGNED: u16 = 2;
    const ALIAS_SHIFT: u32 = 3;

    /// A set too large to record becomes 0, which aliases everything.
    #[inline]
    pub const fn new(alias_set: u32, volatile: bool) -> MemAttrs {
        let alias_set =
            if alias_set >> (u16::BITS - Self::ALIAS_SHIFT) == 0 { alias_set as u16 } else { 0 };
        MemAttrs(alias_set << Self::ALIAS_SHIFT | volatile as u16)
    }

    #[inline]
    pub const fn alias_set(self) -> u32 {
        (self.0 >> Self::ALIAS_SHIFT) as u32
    }

    #[inline]
    pub const fn is_volatile(self) -> bool {
        self.0 & Self::VOLATILE != 0
    }

    #[inline]
    pub const fn is_spill_slot(self) -> bool {
        self.0 & Self::SPILL_SLOT.0 != 0
    }

    /// Whether the address is a multiple of 16, as the memory operands of packed SSE arithmetic must be.
    #[inline]
    pub const fn is_aligned(self) -> bool {
        self.0 & Self::ALIGNED != 0
    }
}

impl Mem {
    /// Address zero, to build others from.
    pub const ZERO: Mem = Mem {
        base: None,
        index: None,
        scale: 1,
        disp: 0,
        anchor: Anchor::None,
        segment: Segment::None,
        attrs: MemAttrs::UNKNOWN,
    };

    /// `disp(base)`.
    #[inline]
    pub const fn at(base: Reg, disp: i32) -> Mem {
        Mem { base: Some(base), disp, ..Mem::ZERO }
    }

    /// `disp(base, index, scale)`.
    #[inline]
    pub const fn indexed(base: Reg, index: Reg, scale: u8, disp: i32) -> Mem {
        Mem { index: Some(index), scale, ..Mem::at(base, disp) }
    }

    /// `anchor+disp(%rip)`.
    #[inline]
    pub const fn rip(anchor: Anchor, disp: i32) -> Mem {
        Mem { anchor, ..Mem::at(Reg::RIP, disp) }
    }

    /// `%fs:disp`. The thread pointer itself is at 0, and the stack protector's canary at 40.
    pub const fn thread(disp: i32) -> Mem {
        Mem { segment: Segment::Fs, disp, ..Mem::ZERO }
    }

    #[inline]
    pub const fn volatile(self) -> Mem {
        Mem { attrs: MemAttrs(self.attrs.0 | MemAttrs::VOLATILE), ..self }
    }

    /// This reference, known to be aligned to 16 bytes.
    #[inline]
    pub const fn aligned(self) -> Mem {
        Mem { attrs: MemAttrs(self.attrs.0 | MemAttrs::ALIGNED), ..self }
    }

    /// The reference `bytes` further on, if the displacement holds that.
    #[inline]
    pub fn offset(self, bytes: i64) -> Option<Mem> {
        let disp = i32::try_from(bytes.checked_add(self.disp.into())?).ok()?;
        let attrs =
            if bytes % 16 == 0 { self.attrs } else { MemAttrs(self.attrs.0 & !MemAttrs::ALIGNED) };
        Some(Mem { disp, attrs, ..self })
    }

    /// The registers that the address reads, `rip` aside.
    #[inline]
    pub fn regs(&self) -> impl Iterator<Item = Reg> + use<> {
        self.base.filter(|&base| base != Reg::RIP).into_iter().chain(self.index)
    }

    /// Whether the hardware has this address mode.
    #[inline]
    pub fn is_legitimate(&self) -> bool {
        let addresses =
            |reg: Reg| reg.is_pseudo() || reg.is_virtual() || RegSet::GENERAL.contains(reg);
        let base_is_sound = self
            .base
            .is_none_or(|base| addresses(base) || (base == Reg::RIP && self.index.is_none()));
        // A virtual register may become the stack pointer, which cannot be an index.
        let index_is_sound = self
            .index
            .is_none_or(|index| addresses(index) && index != Reg::RSP && !index.is_virtual());
        let reloc_is_sound = match self.anchor.reloc() {
            Reloc::Direct => true,
            Reloc::Plt | Reloc::Got | Reloc::GotTpOff | Reloc::TlsGd => self.base == Some(Reg::RIP),
            Reloc::TpOff | Reloc::DtpOff => self.base != Some(Reg::RIP),
            Reloc::GotOff | Reloc::GotSlot => false,
        };
        base_is_sound && index_is_sound && reloc_is_sound && matches!(self.scale, 1 | 2 | 4 | 8)
    }
}

impl Operand {
    /// The address of `symbol`, as the target of a call.
    pub const fn symbol(symbol: SymbolId, reloc: Reloc) -> Operand {
        Operand::Address(Anchor::Symbol(symbol, reloc), 0)
    }

    #[inline]
    pub const fn reg(&self) -> Option<Reg> {
        match *self {
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    #[inline]
    pub const fn imm(&self) -> Option<i64> {
        match *self {
            Operand::Imm(value) => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub const fn mem(&self) -> Option<&Mem> {
        match self {
            Operand::Mem(mem) => Some(mem),
            _ => None,
        }
    }

    #[inline]
    pub const fn is_mem(&self) -> bool {
        matches!(self, Operand::Mem(_))
    }

    /// The link-time address that the operand mentions.
    #[inline]
    pub const fn anchor(&self) -> Anchor {
        match *self {
            Operand::Mem(Mem { anchor, .. }) | Operand::Address(anchor, _) => anchor,
            Operand::Label(label) => Anchor::Label(label),
            _ => Anchor::None,
        }
    }
}

macro_rules! operand_from {
    ($($variant:ident($source:ty)),*) => {$(
        impl From<$source> for Operand {
            #[inline]
            fn from(value: $source) -> Operand {
                Operand::$variant(value)
            }
        }
    )*};
}

operand_from!(Reg(Reg), Imm(i64), Mem(Mem), Label(Label), Cond(Cond));
