//! Operand constraints, and the notation that rows give them in.
//!
//! Operands are parted by commas: `"=rm, %0, rme"`.
//!
//! | | |
//! |---|---|
//! | `=` `=&` `+` | written; written before the inputs are read; read and written. Otherwise read |
//! | `%` | may change places with the next operand |
//! | `0` to `3` | tied: the same register or memory as that output |
//! | `r` `x` `f` | a general, SSE or x87 register |
//! | `y` `S` `C` `D` | an MMX, segment, control or debug register |
//! | `F` `G` | `fs`, `gs` |
//! | `a` `c` `d` `t` `z` | `rax`, `rcx`, `rdx`, the top of the x87 stack, `xmm0` |
//! | `m` `u` | memory, aligned if it is 16 bytes of an SSE operand; memory at any alignment |
//! | `p` | an address, which is not read |
//! | `N` `e` `n` | a constant of 8 bits, of 32 bits sign-extended, of any size |
//! | `l` `k` | a label or a symbol to jump to; a condition |
//! | `v` | memory whose index is a vector, of the operand's mode |
//! | `:SI` | a mode of its own, instead of the insn's |
//! | `/2` `/4` `/8` `/l` | the low half, quarter or eighth of the insn's vector; its low lane |

use crate::bank::Bank;
use crate::{Mode, Operand, Reg, RegClass};

/// What an insn does to an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    Def,
    /// Written before the inputs are read, so it may share a register with none of them.
    EarlyDef,
    /// Compiled code has this role only on memory: for registers it ties an input to an output.
    UseDef,
}

impl Role {
    #[inline]
    pub const fn reads(self) -> bool {
        matches!(self, Role::Use | Role::UseDef)
    }

    #[inline]
    pub const fn writes(self) -> bool {
        !matches!(self, Role::Use)
    }
}

/// The constants that an operand takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediate {
    None,
    /// -128 to 255.
    Byte,
    /// 32 bits, sign-extended to the operand's mode; or a link-time constant.
    Signed32,
    Any,
}

/// How much of a vector an operand is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    OneIn(u8),
    Lane,
}

/// What a pattern asks of one operand. A tied input has its output's class, fixed register and use of memory.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub role: Role,
    /// The operand's own mode; otherwise it has the insn's.
    pub mode: Option<Mode>,
    pub(crate) part: Option<Part>,
    /// The registers that it may be in, if any.
    pub class: Option<RegClass>,
    pub(crate) bank: Option<Bank>,
    /// The one register that it must be in after reload, unless it is a constant.
    pub fixed: Option<Reg>,
    /// The output that this input must equal after reload.
    pub tied_to: Option<u8>,
    pub memory: bool,
    /// A [`Mem`](crate::Mem) that is only an address.
    pub address: bool,
    pub immediate: Immediate,
    pub(crate) any_alignment: bool,
    /// A [`Mem`](crate::Mem) whose index is an SSE register.
    pub vector_index: bool,
    pub(crate) target: bool,
    pub(crate) condition: bool,
    pub(crate) commutes: bool,
}

impl Constraint {
    pub(super) const NOTHING: Constraint = Constraint {
        role: Role::Use,
        mode: None,
        part: None,
        vector_index: false,
        class: None,
        bank: None,
        fixed: None,
        tied_to: None,
        memory: false,
        address: false,
        immediate: Immediate::None,
        any_alignment: false,
        target: false,
        condition: false,
        commutes: false,
    };

    #[inline]
    pub fn mode_in(&self, insn_mode: Mode) -> Mode {
        self.part.map_or(self.mode.unwrap_or(insn_mode), |part| Self::part_of(part, insn_mode))
    }

    #[cold]
    fn part_of(part: Part, insn_mode: Mode) -> Mode {
        match part {
            Part::Lane => insn_mode.element(),
            Part::OneIn(parts) => Mode::integer(insn_mode.size() / u32::from(parts))
                .filter(|&it| it != Mode::TI)
                .unwrap_or(Mode::vector(insn_mode.element(), false)),
        }
    }

    /// This under VEX, which has a field for the first input and takes memory at any alignment.
    pub(super) const fn untied(self) -> Constraint {
        Constraint { tied_to: None, any_alignment: true, ..self }
    }

    /// Whether `operand` is of a kind that this takes. A pseudo passes for a register of any class.
    #[inline]
    pub fn admits(&self, operand: &Operand, insn_mode: Mode) -> bool {
        let mode = self.mode_in(insn_mode);
        match *operand {
            Operand::Reg(reg) => {
                self.class.is_some() && (reg.is_pseudo() || reg.class() == self.class)
            }
            Operand::Imm(value) => match self.immediate {
                Immediate::None => false,
                Immediate::Byte => (-128..256).contains(&value),
                Immediate::Signed32 => i32::try_from(mode.sign_extend(value)).is_ok(),
                Immediate::Any => true,
            },
            Operand::Mem(mem) if self.vector_index => {
                mem.index.is_some_and(|index| index.class() == Some(RegClass::Sse))
                    && mem.base != Some(Reg::RIP)
                    && crate::Mem { index: None, ..mem }.is_legitimate()
            }
            Operand::Mem(mem) => {
                let packed =
                    self.class == Some(RegClass::Sse) && mode.size() == 16 && !self.any_alignment;
                (self.memory || self.address)
                    && mem.is_legitimate()
                    && (!packed || mem.attrs.is_aligned())
            }
            Operand::Address(..) => {
                self.target || matches!(self.immediate, Immediate::Signed32 | Immediate::Any)
            }
            Operand::Label(_) => self.target,
            Operand::Cond(_) => self.condition,
        }
    }

    /// Reads one constraint from the front of `text`, and returns it with what follows its comma.
    pub(super) const fn parse<'a>(
        mut text: &'a [u8],
        earlier: &[Constraint],
    ) -> (Constraint, &'a [u8]) {
        let mut it = Constraint::NOTHING;
        while let [letter, rest @ ..] = text {
            text = rest;
            match *letter {
                b',' => break,
                b' ' => {}
                b'=' => it.role = Role::Def,
                b'&' => it.role = Role::EarlyDef,
                b'+' => it.role = Role::UseDef,
                b'%' => it.commutes = true,
                b'0'..=b'3' => {
                    let output = *letter - b'0';
                    let commutes = it.commutes;
                    it = Constraint {
                        role: Role::Use,
                        tied_to: Some(output),
                        commutes,
                        ..earlier[output as usize]
                    };
                }
                b'r' => it.class = Some(RegClass::General),
                b'x' => it.class = Some(RegClass::Sse),
                b'f' => it.class = Some(RegClass::X87),
                b'y' => it.class = Some(RegClass::Mmx),
                b'S' => it.name_bank(Bank::Segment, None),
                b'C' => it.name_bank(Bank::Control, None),
                b'D' => it.name_bank(Bank::Debug, None),
                b'F' => it.name_bank(Bank::Segment, Some(Bank::FS)),
                b'G' => it.name_bank(Bank::Segment, Some(Bank::GS)),
                b'a' => it.fix(Reg::RAX),
                b'c' => it.fix(Reg::RCX),
                b'd' => it.fix(Reg::RDX),
                b't' => it.fix(Reg::ST0),
                b'z' => it.fix(Reg::XMM0),
                b'm' => it.memory = true,
                b'u' => (it.memory, it.any_alignment) = (true, true),
                b'v' => it.vector_index = true,
                b'/' => {
                    it.part = Some(if text[0] == b'l' {
                        Part::Lane
                    } else {
                        Part::OneIn(text[0] - b'0')
                    });
                    text = text.split_at(1).1;
                }
                b'p' => it.address = true,
                b'N' => it.immediate = Immediate::Byte,
                b'e' => it.immediate = Immediate::Signed32,
                b'n' => it.immediate = Immediate::Any,
                b'l' => it.target = true,
                b'k' => it.condition = true,
                b':' => (it.mode, text) = parse_mode(text),
                _ => panic!("unknown constraint letter"),
            }
        }
        (it, text)
    }

    const fn name_bank(&mut self, bank: Bank, only: Option<Reg>) {
        (self.bank, self.fixed, self.class) = (Some(bank), only, Some(RegClass::General));
    }

    const fn fix(&mut self, reg: Reg) {
        (self.fixed, self.class) = (Some(reg), reg.class());
    }
}

const fn parse_mode(text: &[u8]) -> (Option<Mode>, &[u8]) {
    let (mode, rest) = match text {
        [b'Q', b'I', rest @ ..] => (Mode::QI, rest),
        [b'H', b'I', rest @ ..] => (Mode::HI, rest),
        [b'S', b'I', rest @ ..] => (Mode::SI, rest),
        [b'D', b'I', rest @ ..] => (Mode::DI, rest),
        [b'T', b'I', rest @ ..] => (Mode::TI, rest),
        [b'S', b'F', rest @ ..] => (Mode::SF, rest),
        [b'D', b'F', rest @ ..] => (Mode::DF, rest),
        [b'B', b'L', b'K', rest @ ..] => (Mode::BLK, rest),
        [b'V', b'8', b'H', b'I', rest @ ..] => (Mode::V8HI, rest),
        [b'V', b'4', b'S', b'I', rest @ ..] => (Mode::V4SI, rest),
        [b'V', b'2', b'D', b'I', rest @ ..] => (Mode::V2DI, rest),
        [b'V', b'4', b'S', b'F', rest @ ..] => (Mode::V4SF, rest),
        [b'V', b'2', b'D', b'F', rest @ ..] => (Mode::V2DF, rest),
        _ => panic!("unknown mode in a constraint"),
    };
    (Some(mode), rest)
}
