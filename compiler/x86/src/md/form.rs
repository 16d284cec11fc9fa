//! Forms: the machine instructions that a pattern may become, and the notation that rows give them in.
//!
//! Forms are parted by `|`, shortest first: `"mb 83 /0 | az 05w | mr 01w"`. The first word has a letter for each
//! operand, in Intel's order, leaving out tied inputs and conditions. It says where the operand goes:
//!
//! | | |
//! |---|---|
//! | `r` `m` | ModRM's `reg` field; its `r/m` field |
//! | `R` | the `r/m` field, registers only |
//! | `S` `s` | both fields; both, and written twice as in `xor %eax, %eax` |
//! | `v` `I` | VEX's `vvvv` field; the upper half of a last byte |
//! | `o` | added to the opcode |
//! | `b` `i` | an 8-bit immediate: sign-extended; as it is |
//! | `h` `z` `q` | an immediate of 16 bits; of the operand's size, up to 32 bits; of 64 bits |
//! | `j` `J` | a 32-bit displacement to jump by; an 8-bit one |
//! | `a` `1` | nowhere, but it must be `rax`; must be 1 |
//! | `c` `-` | nowhere: it is a fixed register, written in the text; not written |
//! | `.` | stands for the word when there are no operands |
//!
//! Then come the bytes in hexadecimal, prefixes first, and these marks:
//!
//! | | |
//! |---|---|
//! | `/0` to `/7` | the opcode's extension in ModRM's `reg` field |
//! | `w` | the opcode loses its width bit in `QI`: bit 0, or bit 3 with `o` |
//! | `#` | the prefix of the floating mode: `F3`, `F2`, none or `66` for `SF`, `DF`, `V4SF` or `V2DF` |
//! | `P` | `66` if the mode's elements are doubles |
//! | `W` `=` | always REX.W; no size prefix at all. Otherwise `HI` takes `66` and `DI` takes REX.W |
//! | `E` | VEX.W if the mode's elements are doubles |
//! | `L` | works on 32 bits, or on 16 bytes of a vector, whatever the mode, which clears the upper half |
//! | `M` | keeps the rest of a scalar's register; the twin takes that from a source, which is the result again |
//!
//! A condition is added to the opcode. A VEX prefix is made from the same bytes, and holds a twin's tied input.

use super::{Constraint, MAX_OPERANDS, Sorts};
use crate::{Mode, ModeSet, RegClass};

/// Where an operand goes in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperandPosition {
    /// Neither encoded nor written.
    Hidden,
    /// The same as the output, except in a twin, where it is written and encoded.
    Tied,
    /// Written, but implied by the opcode.
    Implied,
    Accumulator,
    One,
    Reg,
    Rm,
    RmRegister,
    RegAndRm,
    /// Written twice, too.
    Doubled,
    Vvvv,
    LastByte,
    Opcode,
    Condition,
    SignedByte,
    Byte,
    Half,
    Sized,
    Quad,
    Relative,
    ShortRelative,
}

/// How the insn's mode shows in the prefixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sizing {
    Integer,
    Floating,
    Precision,
    Wide,
    WideDoubles,
    /// Registers are written, and taken, as 32 bits or as 16 bytes.
    Narrow,
    None,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub modes: ModeSet,
    /// Which of the row's mnemonics this has.
    pub mnemonic: u8,
    pub places: [OperandPosition; MAX_OPERANDS],
    /// What fits in those places.
    takes: Sorts,
    bytes: [u8; 5],
    prefix_count: u8,
    byte_count: u8,
    pub extension: u8,
    pub has_width_bit: bool,
    merges: bool,
    pub sizing: Sizing,
}

impl Form {
    pub(super) const EMPTY: Form = Form {
        modes: ModeSet::of(&[]),
        mnemonic: 0,
        places: [OperandPosition::Hidden; MAX_OPERANDS],
        takes: Sorts(0),
        bytes: [0; 5],
        prefix_count: 0,
        byte_count: 0,
        extension: 0,
        has_width_bit: false,
        merges: false,
        sizing: Sizing::Integer,
    };

    /// The bytes that go before REX, and those after it.
    #[inline]
    pub fn prefixes_and_opcode(&self) -> (&[u8], &[u8]) {
        self.bytes[..self.byte_count as usize].split_at(self.prefix_count as usize)
    }

    /// The mode in which an operand is written.
    pub fn written_mode(&self, constraint: &Constraint, mode: Mode) -> Mode {
        match self.sizing {
            Sizing::Narrow if constraint.class == Some(RegClass::Sse) => Mode::V2DI,
            Sizing::Narrow => Mode::SI,
            _ => constraint.mode_in(mode),
        }
    }

    /// Whether a twin names its result as a source too.
    #[inline]
    pub fn repeats_result(&self, mode: Mode) -> bool {
        self.places[0] == OperandPosition::Doubled || (self.merges && !mode.is_vector())
    }

    /// Whether each operand of an insn fits where this form would put it.
    #[inline]
    pub fn holds(&self, mode: Mode, operands: Sorts) -> bool {
        operands.0 & !self.takes.0 == 0 && self.modes.contains(mode)
    }

    /// Reads one form from the front of `text`, and returns it with what follows its `|`.
    pub(super) const fn parse<'a>(
        mut self,
        mut text: &'a [u8],
        constraints: &[Constraint],
    ) -> (Form, &'a [u8]) {
        if let [b' ' | b'.', rest @ ..] = text {
            return self.parse(rest, constraints);
        }
        let mut index = 0;
        while index < constraints.len() {
            if constraints[index].condition {
                self.places[index] = OperandPosition::Condition;
            } else if constraints[index].tied_to.is_some() {
                self.places[index] = OperandPosition::Tied;
            } else {
                self.places[index] = place(text[0]);
                text = text.split_at(1).1;
            }
            self.takes.0 |= (self.places[index].takes() as u64) << (index * Sorts::WIDTH);
            index += 1;
        }
        while let [letter, rest @ ..] = text {
            text = rest;
            match (*letter, rest) {
                (b'|', _) => break,
                (b' ', _) => {}
                (b'w', _) => self.has_width_bit = true,
                (b'#', _) => self.sizing = Sizing::Floating,
                (b'P', _) => self.sizing = Sizing::Precision,
                (b'W', _) => self.sizing = Sizing::Wide,
                (b'M', _) => self.merges = true,
                (b'E', [] | [b' ', ..]) => self.sizing = Sizing::WideDoubles,
                (b'L', _) => self.sizing = Sizing::Narrow,
                (b'=', _) => self.sizing = Sizing::None,
                (b'/', [digit, rest @ ..]) => (self.extension, text) = (hexadecimal(*digit), rest),
                (high, [low, rest @ ..]) => {
                    self.push(hexadecimal(high) << 4 | hexadecimal(*low));
                    text = rest;
                }
                _ => panic!("half a byte in a form"),
            }
        }
        (self, text)
    }

    const fn push(&mut self, byte: u8) {
        if self.prefix_count == self.byte_count && matches!(byte, 0x66 | 0x9b | 0xf0 | 0xf2 | 0xf3)
        {
            self.prefix_count += 1;
        }
        self.bytes[self.byte_count as usize] = byte;
        self.byte_count += 1;
    }
}

const fn place(letter: u8) -> OperandPosition {
    match letter {
        b'-' => OperandPosition::Hidden,
        b'c' => OperandPosition::Implied,
        b'a' => OperandPosition::Accumulator,
        b'1' => OperandPosition::One,
        b'r' => OperandPosition::Reg,
        b'm' => OperandPosition::Rm,
        b'R' => OperandPosition::RmRegister,
        b's' => OperandPosition::Doubled,
        b'S' => OperandPosition::RegAndRm,
        b'v' => OperandPosition::Vvvv,
        b'I' => OperandPosition::LastByte,
        b'o' => OperandPosition::Opcode,
        b'b' => OperandPosition::SignedByte,
        b'i' => OperandPosition::Byte,
        b'h' => OperandPosition::Half,
        b'z' => OperandPosition::Sized,
        b'q' => OperandPosition::Quad,
        b'j' => OperandPosition::Relative,
        b'J' => OperandPosition::ShortRelative,
        _ => panic!("a form needs one known letter for each operand"),
    }
}

const fn hexadecimal(digit: u8) -> u8 {
    match digit {
        b'0'..=b'9' => digit - b'0',
        b'A'..=b'F' => digit - b'A' + 10,
        _ => panic!("unknown mark in a form"),
    }
}
