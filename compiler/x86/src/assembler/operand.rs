//! The operands of an instruction, in both syntaxes.

use gimlet_base::options::Syntax;

use super::expression::{TERM, Value};
use super::scanner::Scanner;
use super::{Assembler, Result};
use crate::bank::Bank;
use crate::{Mem, Mode, Reg, RegClass, Segment};

pub(super) const CS: u8 = 0x2e;
pub(super) const DS: u8 = 0x3e;
pub(super) const ES: u8 = 0x26;
pub(super) const SS: u8 = 0x36;

/// An operand as it is written, before a pattern gives it a meaning.
#[derive(Clone, Copy, Debug)]
pub(super) enum Written {
    Reg(Reg, Mode),
    System(Bank, Reg),
    Imm(Value),
    Mem(Reference),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reference {
    /// Its registers, scale and segment.
    pub mem: Mem,
    pub displacement: Value,
    /// From Intel's `PTR`.
    pub size: Option<u32>,
    /// Its registers are named by their low halves.
    pub is_32_bit: bool,
    /// The mode of an index that is a vector.
    pub index_mode: Option<Mode>,
    /// It is a bare expression, so a jump goes to it rather than through it.
    pub is_bare: bool,
    /// The prefix of a segment that means nothing in 64-bit code, but takes a byte.
    idle_segment: Option<u8>,
}

impl Reference {
    const EMPTY: Reference = Reference {
        mem: Mem::ZERO.aligned(),
        displacement: Value { plus: crate::Anchor::None, minus: crate::Anchor::None, offset: 0 },
        size: None,
        is_32_bit: false,
        index_mode: None,
        is_bare: false,
        idle_segment: None,
    };

    /// Like `as`, this leaves out the segment that the address has anyway.
    pub fn idle_prefix(&self) -> Option<u8> {
        let is_on_stack = matches!(self.mem.base, Some(Reg::RSP | Reg::RBP));
        self.idle_segment.filter(|&prefix| prefix != if is_on_stack { SS } else { DS })
    }

    /// Takes a segment override, if one comes next.
    fn segment(&mut self, scanner: &mut Scanner, sigil: &str) -> bool {
        let Some(mut ahead) = scanner.rest.strip_prefix(sigil).map(Scanner::new) else {
            return false;
        };
        let (segment, idle) = match ahead.word().to_ascii_lowercase().as_str() {
            "fs" => (Segment::Fs, None),
            "gs" => (Segment::Gs, None),
            "cs" => (Segment::None, Some(CS)),
            "ds" => (Segment::None, Some(DS)),
            "es" => (Segment::None, Some(ES)),
            "ss" => (Segment::None, Some(SS)),
            "flat" => (Segment::None, None),
            _ => return false,
        };
        let is_override = ahead.eat(":");
        if is_override {
            (*scanner, self.mem.segment, self.idle_segment) = (ahead, segment, idle);
        }
        is_override
    }

    fn address_register(&mut self, (reg, mode): (Reg, Mode)) -> Result<Option<Reg>> {
        self.is_32_bit |= mode == Mode::SI;
        self.index_mode = Some(mode).filter(|it| it.is_vector()).or(self.index_mode);
        let is_word = matches!(mode, Mode::SI | Mode::DI) && reg.class() != Some(RegClass::Mmx);
        if is_word || mode.is_vector() {
            Ok(Some(reg))
        } else {
            Err("bad register in an address".into())
        }
    }

    fn scale(&mut self, scale: Option<i64>) -> Result<()> {
        let Some(scale @ (1 | 2 | 4 | 8)) = scale else {
            return Err("the scale must be 1, 2, 4 or 8".into());
        };
        self.mem.scale = scale as u8;
        Ok(())
    }
}

impl Assembler<'_> {
    pub(super) fn operand(&mut self, scanner: &mut Scanner) -> Result<Written> {
        let mut ahead = scanner.clone();
        if (ahead.eat("%") || self.syntax == Syntax::Intel)
            && let Some((bank, reg)) = Bank::named(ahead.word())
            && ahead.peek() != Some(b':')
        {
            *scanner = ahead;
            return Ok(Written::System(bank, reg));
        }
        match self.syntax {
            Syntax::Att => self.att_operand(scanner),
            Syntax::Intel => self.intel_operand(scanner),
        }
    }

    /// `$value`, `%register`, or `%segment:displacement(base, index, scale)`, after a `*` if a jump goes through it.
    fn att_operand(&mut self, scanner: &mut Scanner) -> Result<Written> {
        let is_indirect = scanner.eat("*");
        if scanner.eat("$") {
            return self.expression(scanner).map(Written::Imm);
        }
        // The port of `in` and `out` may be written like an address.
        if scanner.eat("(%dx)") {
            return Ok(Written::Reg(Reg::RDX, Mode::HI));
        }
        let mut reference = Reference::EMPTY;
        let has_segment = reference.segment(scanner, "%");
        if !has_segment && let Some((reg, mode)) = self.register(scanner)? {
            return Ok(Written::Reg(reg, mode));
        }
        let mut ahead = scanner.clone();
        if !(ahead.eat("(") && matches!(ahead.peek(), Some(b'%' | b','))) {
            reference.displacement = self.expression(scanner)?;
        }
        if !scanner.eat("(") {
            return Ok(Written::Mem(Reference {
                is_bare: !is_indirect && !has_segment,
                ..reference
            }));
        }
        if let Some(base) = self.register(scanner)? {
            reference.mem.base = reference.address_register(base)?;
        }
        if scanner.eat(",") {
            let index = self.register(scanner)?.ok_or("expected an index register")?;
            reference.mem.index = reference.address_register(index)?;
            if scanner.eat(",") && scanner.peek() != Some(b')') {
                reference.scale(Some(self.constant(scanner)?))?;
            }
        }
        scanner.expect(")").map(|()| Written::Mem(reference))
    }

    /// `register`, `number`, `OFFSET address`, or `SIZE PTR segment:displacement[base + index * scale + offset]`.
    fn intel_operand(&mut self, scanner: &mut Scanner) -> Result<Written> {
        let mut reference = Reference::EMPTY;
        if scanner.eat_keyword("offset") {
            reference.segment(scanner, "");
            return self.expression(scanner).map(Written::Imm);
        }
        let sizes = [
            ("byte", 1),
            ("word", 2),
            ("dword", 4),
            ("qword", 8),
            ("tbyte", 10),
            ("xmmword", 16),
            ("oword", 16),
            ("ymmword", 32),
        ];
        let size = sizes
            .into_iter()
            .find(|(keyword, _)| scanner.eat_keyword(keyword))
            .map(|(_, size)| size);
        if size.is_some() && !scanner.eat_keyword("ptr") {
            return Err("expected 'PTR'".into());
        }
        let is_marked = reference.segment(scanner, "") || size.is_some();
        if !is_marked && let Some((reg, mode)) = self.register(scanner)? {
            return Ok(Written::Reg(reg, mode));
        }
        (reference.size, reference.is_bare) = (size, !is_marked);
        if scanner.peek() != Some(b'[') {
            reference.displacement = self.expression(scanner)?;
        }
        while scanner.eat("[") {
            reference.is_bare = false;
            while !scanner.eat("]") {
                self.intel_term(scanner, &mut reference)?;
            }
        }
        let is_number = reference.is_bare && reference.displacement.as_constant().is_some();
        Ok(if is_number { Written::Imm(reference.displacement) } else { Written::Mem(reference) })
    }

    /// One term between brackets: `register`, `register * scale`, `scale * register` or a displacement.
    fn intel_term(&mut self, scanner: &mut Scanner, reference: &mut Reference) -> Result<()> {
        scanner.eat("+");
        let mut ahead = scanner.clone();
        let mut scale = ahead.word().parse().ok().filter(|_| ahead.eat("*"));
        if scale.is_none() {
            ahead = scanner.clone();
        }
        let Some(named) = self.register(&mut ahead)? else {
            let term = self.binary(scanner, TERM, 0)?;
            reference.displacement = self.sum(reference.displacement, term)?;
            return Ok(());
        };
        *scanner = ahead;
        if scale.is_none() && scanner.eat("*") {
            scale = Some(self.unary(scanner, 0)?.as_constant().unwrap_or(0));
        }
        let reg = reference.address_register(named)?;
        match (scale, reference.mem.base, reference.mem.index) {
            (None, None, _) => reference.mem.base = reg,
            (None, base, None) if reg == Some(Reg::RSP) => {
                (reference.mem.base, reference.mem.index) = (reg, base)
            }
            (_, _, None) => {
                reference.mem.index = reg;
                reference.scale(scale.or(Some(1)))?;
            }
            _ => return Err("too many registers in an address".into()),
        }
        Ok(())
    }

    /// Takes a register, if one comes next. Only Intel's syntax may leave out the `%`.
    pub(super) fn register(&mut self, scanner: &mut Scanner) -> Result<Option<(Reg, Mode)>> {
        let mut ahead = scanner.clone();
        let is_marked = ahead.eat("%");
        if !is_marked && self.syntax == Syntax::Att {
            return Ok(None);
        }
        let name = ahead.word();
        let Some((mut reg, mode)) = Reg::named(name) else {
            let is_register = is_marked
                || name.ends_with(|it: char| it.is_ascii_digit())
                    && crate::print::is_intel_keyword(name);
            return if is_register {
                Err(format!("unsupported register '{name}'"))
            } else {
                Ok(None)
            };
        };
        if reg == Reg::ST0 && ahead.eat("(") {
            let Ok(depth @ 0..8) = ahead.word().parse() else {
                return Err("the x87 has registers 0 to 7".into());
            };
            ahead.expect(")")?;
            reg = Reg::st(depth);
        }
        *scanner = ahead;
        Ok(Some((reg, mode)))
    }
}
