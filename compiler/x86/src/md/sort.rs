//! Operands, told apart as finely as forms do, so that one test says whether a form holds an insn.

use super::OperandPosition;
use crate::{Insn, Mode, Operand, Reg};

const ACCUMULATOR: u16 = 1;
const OTHER_REGISTER: u16 = 1 << 1;
const MEMORY: u16 = 1 << 2;
/// The constant 1, in `QI` and in any other mode.
const NARROW_ONE: u16 = 1 << 3;
const ONE: u16 = 1 << 4;
/// A constant that is a byte, sign-extended to a wider mode.
const SIGNED_BYTE: u16 = 1 << 5;
const SIGNED_32: u16 = 1 << 6;
const LARGE: u16 = 1 << 7;
/// An address, in a mode that has room for it and in one that has not.
const ADDRESS: u16 = 1 << 8;
const NARROW_ADDRESS: u16 = 1 << 9;
const LABEL: u16 = 1 << 10;
const CONDITION: u16 = 1 << 11;

const REGISTER: u16 = ACCUMULATOR | OTHER_REGISTER;
const CONSTANT: u16 = NARROW_ONE | ONE | SIGNED_BYTE | SIGNED_32 | LARGE;

/// For each operand, a set of the sorts above.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sorts(pub(super) u64);

impl Sorts {
    pub(super) const WIDTH: usize = 16;

    #[inline]
    pub fn of(insn: &Insn) -> Sorts {
        let add = |all: u64, operand| all << Self::WIDTH | u64::from(sort_of(operand, insn.mode));
        Sorts(insn.operands().iter().rev().fold(0, add))
    }
}

#[inline]
fn sort_of(operand: &Operand, mode: Mode) -> u16 {
    match *operand {
        Operand::Reg(Reg::RAX) => ACCUMULATOR,
        Operand::Reg(_) => OTHER_REGISTER,
        Operand::Mem(_) => MEMORY,
        Operand::Imm(1) if mode == Mode::QI => NARROW_ONE,
        Operand::Imm(1) => ONE,
        Operand::Imm(value) => match mode.sign_extend(value) {
            -128..128 if mode != Mode::QI => SIGNED_BYTE,
            value if i32::try_from(value).is_ok() => SIGNED_32,
            _ => LARGE,
        },
        Operand::Address(..) if mode.size() >= 4 => ADDRESS,
        Operand::Address(..) => NARROW_ADDRESS,
        Operand::Label(_) => LABEL,
        Operand::Cond(_) => CONDITION,
    }
}

impl OperandPosition {
    /// The sorts of operand that fit here.
    pub(super) const fn takes(self) -> u16 {
        use OperandPosition::*;
        match self {
            Hidden | Tied | Condition => u16::MAX,
            Rm => REGISTER | MEMORY,
            Implied | Reg | RmRegister | RegAndRm | Doubled | Vvvv | LastByte | Opcode => REGISTER,
            Accumulator => ACCUMULATOR,
            One => NARROW_ONE | ONE,
            SignedByte => ONE | SIGNED_BYTE,
            Byte | Half => CONSTANT,
            Sized => CONSTANT & !LARGE | ADDRESS,
            Quad => CONSTANT | ADDRESS,
            Relative | ShortRelative => LABEL | ADDRESS | NARROW_ADDRESS,
        }
    }
}
