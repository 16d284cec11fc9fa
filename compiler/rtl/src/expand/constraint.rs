//! The operand constraints and clobbers of an `asm` statement, as GCC's manual gives them for x86.

use gimlet_x86::{Cond, Reg, RegClass, RegSet};

/// What one alternative of a constraint allows.
#[derive(Clone, Copy, Default)]
pub struct Allowed<'a> {
    letters: &'a str,
    pub general: bool,
    pub sse: bool,
    pub mmx: bool,
    /// If only some registers will do: those.
    pub choices: RegSet,
    /// A place on the x87's stack, or `Some(None)` for any.
    pub x87: Option<Option<u32>>,
    pub memory: bool,
    pub address: bool,
    pub tied_to: Option<usize>,
    /// The output is a condition of the flags.
    pub flag: Option<Cond>,
}

impl<'a> Allowed<'a> {
    /// Reads the alternative with this number.
    pub fn parse(constraint: &'a str, alternative: usize) -> Result<Self, String> {
        if let Some((_, suffix)) = constraint.split_once("@cc") {
            let unknown = || format!("unknown 'asm' flag output 'cc{suffix}'");
            return Ok(Allowed {
                flag: Some(Cond::from_suffix(suffix).ok_or_else(unknown)?),
                ..Self::default()
            });
        }
        let letters = constraint.split(',').nth(alternative);
        let letters =
            letters.ok_or("operand constraints for 'asm' differ in number of alternatives")?;
        let mut it = Allowed { letters, ..Self::default() };
        let mut rest = letters.bytes().peekable();
        while let Some(letter) = rest.next() {
            match letter {
                b'=' | b'+' | b'&' | b'%' | b'?' | b'!' | b'*' | b'^' | b'$' | b' ' | b'<'
                | b'>' => {}
                b'#' => break,
                b'r' | b'q' | b'l' => it.general = true,
                b'g' | b'X' => (it.general, it.memory) = (true, true),
                b'x' | b'v' => it.sse = true,
                b'y' => it.mmx = true,
                b'a' | b'A' => it.choices.insert(Reg::RAX),
                b'b' => it.choices.insert(Reg::RBX),
                b'c' => it.choices.insert(Reg::RCX),
                b'd' => it.choices.insert(Reg::RDX),
                b'S' => it.choices.insert(Reg::RSI),
                b'D' => it.choices.insert(Reg::RDI),
                b'Q' => it.choices |= RegSet::of(&[Reg::RAX, Reg::RCX, Reg::RDX, Reg::RBX]),
                b'R' => it.choices |= RegSet(0xff) - RegSet::of(&[Reg::RSP, Reg::RBP]),
                b'U' => it.choices |= RegSet::CALL_CLOBBERED & RegSet::GENERAL,
                b'Y' if rest.next_if_eq(&b'z').is_some() => it.choices.insert(Reg::XMM0),
                b'f' => it.x87 = Some(None),
                b't' => it.x87 = Some(Some(0)),
                b'u' => it.x87 = Some(Some(1)),
                b'm' | b'o' | b'V' => it.memory = true,
                b'p' => it.address = true,
                b'0'..=b'9' => {
                    let earlier = it.tied_to.unwrap_or(0).saturating_mul(10);
                    it.tied_to = Some(earlier.saturating_add(usize::from(letter - b'0')));
                }
                b'i' | b'n' | b's' | b'e' | b'Z' | b'C' | b'E'..=b'G' | b'I'..=b'O' => {}
                _ => {
                    return Err(format!(
                        "unsupported constraint '{}' in 'asm'",
                        constraint.escape_debug()
                    ));
                }
            }
        }
        Ok(it)
    }

    pub fn takes_integer(&self, value: i64) -> bool {
        self.letters.bytes().any(|letter| match letter {
            b'i' | b'n' | b'X' => true,
            b'g' | b'e' => i32::try_from(value).is_ok(),
            b'Z' => u32::try_from(value).is_ok(),
            b'I' => (0..32).contains(&value),
            b'J' => (0..64).contains(&value),
            b'K' => i8::try_from(value).is_ok(),
            b'L' => matches!(value, 0xff | 0xffff | 0xffff_ffff),
            b'M' => (0..4).contains(&value),
            b'N' => u8::try_from(value).is_ok(),
            b'O' => (0..128).contains(&value),
            _ => false,
        })
    }

    /// Where a register will do, that is the one choice that position-independent code has.
    pub fn takes_symbol(&self, is_absolute: bool) -> bool {
        self.letters.contains('X')
            || (self.letters.contains(['i', 's']) && !self.takes_register())
            || (self.address && is_absolute)
    }

    /// Whether 16 bytes go in `rdx:rax`.
    pub fn takes_pair(&self) -> bool {
        self.letters.contains('A')
    }

    pub fn is_early_clobber(&self) -> bool {
        self.letters.contains('&')
    }

    pub fn takes_register(&self) -> bool {
        self.general
            || self.sse
            || self.mmx
            || self.address
            || !self.choices.is_empty()
            || self.x87.is_some()
    }
}

/// The register that a clobber or an `asm ("name")` variable names.
pub fn register_named(name: &str) -> Option<Reg> {
    let name = name.trim_start_matches(['%', '#']).trim_end_matches("(0)").replace("zmm", "xmm");
    let (reg, _) = Reg::named(&name)?;
    let whole = (0..4).map(Reg::new).find(|it| it.high_byte() == Some(reg));
    whole.or(reg.class().map(|_| reg))
}

#[derive(Default)]
pub struct Clobbers {
    pub registers: RegSet,
    pub memory: bool,
    /// The places on the x87's stack, one bit each. An input there is popped by the `asm` itself.
    pub x87: u8,
    pub mmx: u8,
}

impl Clobbers {
    pub fn parse(names: &[String]) -> Result<Clobbers, String> {
        let mut it = Clobbers::default();
        for name in names {
            let bare = name.trim_start_matches(['%', '#']);
            match register_named(name) {
                Some(reg) if reg.class() == Some(RegClass::X87) => {
                    it.x87 |= 1 << (reg.number() - Reg::ST0.number())
                }
                Some(reg) if reg.class() == Some(RegClass::Mmx) => it.mmx |= mmx_bit(reg),
                Some(Reg::RSP) => {}
                Some(reg) => it.registers.insert(reg),
                None if bare == "memory" => it.memory = true,
                // Nothing is ever kept in these.
                None if matches!(bare, "cc" | "flags" | "fpsr" | "dirflag" | "") => {}
                None if is_of_avx512(bare) => {}
                None => {
                    return Err(format!(
                        "unknown register name '{}' in 'asm'",
                        name.escape_debug()
                    ));
                }
            }
        }
        Ok(it)
    }
}

pub fn mmx_bit(reg: Reg) -> u8 {
    1 << (reg.number() - Reg::mm(0).number())
}

/// The mask registers, and the upper sixteen vector registers.
fn is_of_avx512(name: &str) -> bool {
    let family = name.trim_end_matches(|it: char| it.is_ascii_digit());
    matches!(
        (family, name[family.len()..].parse()),
        ("k", Ok(0..8u8)) | ("xmm" | "ymm" | "zmm", Ok(16..32))
    )
}
