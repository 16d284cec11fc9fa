//! Finds the row, mode and form that a written instruction means.

use gimlet_base::options::Syntax;

use super::expression::Value;
use super::operand::Written;
use super::scanner::Scanner;
use super::{Assembler, Result};
use crate::md::{Constraint, Form, MAX_OPERANDS, Place, Sizing};
use crate::print::{float_suffix, in_syntax, size_suffix};
use crate::{Anchor, Cond, Immediate, Insn, Mem, Mode, Operand, Pattern, RegClass};

const PREFIXES: [(&str, u8); 17] = [
    ("lock", 0xf0),
    ("rep", 0xf3),
    ("repe", 0xf3),
    ("repz", 0xf3),
    ("repne", 0xf2),
    ("repnz", 0xf2),
    ("xacquire", 0xf2),
    ("xrelease", 0xf3),
    ("bnd", 0xf2),
    ("notrack", 0x3e),
    ("data16", 0x66),
    ("addr32", ADDRESS_SIZE),
    ("rex64", 0x48),
    ("cs", 0x2e),
    ("ds", 0x3e),
    ("fs", 0x64),
    ("gs", 0x65),
];
const ADDRESS_SIZE: u8 = 0x67;

/// The predicates of `cmpltps` and its kind, in the order of their immediates.
const PREDICATES: [&str; 8] = ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"];

impl Assembler {
    pub(super) fn instruction<'a>(
        &mut self,
        mut word: &'a str,
        scanner: &mut Scanner<'a>,
    ) -> Result<()> {
        while let Some(&(_, byte)) =
            PREFIXES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
        {
            self.buffer().bytes(&[byte]);
            word = scanner.word();
        }
        if word.is_empty() {
            return Ok(());
        }
        let mut operands = Vec::new();
        while !scanner.rest.is_empty() && (operands.is_empty() || scanner.eat(",")) {
            operands.push(self.operand(scanner)?);
        }
        if self.syntax == Syntax::Att {
            operands.reverse();
        }
        let mut mnemonic = word.to_ascii_lowercase();
        if let Some((plain, predicate)) = split_predicate(&mnemonic) {
            mnemonic = plain;
            operands.push(Written::Imm(Value::constant(predicate)));
        }
        let (insn, form) = select(&mnemonic, &operands, self.syntax)?;
        let buffer = self.buffer();
        if operands.iter().any(|it| matches!(it, Written::Mem(reference) if reference.is_32_bit)) {
            buffer.bytes(&[ADDRESS_SIZE]);
        }
        let first_fixup = buffer.fixups.len();
        if !buffer.instruction(&insn, form) {
            return Err("a high byte register cannot go with this other register or size".into());
        }
        // An insn's operand has no room for the address that a difference subtracts.
        for value in
            operands.iter().filter_map(Written::value).filter(|value| value.minus != Anchor::None)
        {
            let fixup =
                buffer.fixups[first_fixup..].iter_mut().find(|fixup| fixup.target == value.plus);
            fixup
                .filter(|fixup| !fixup.kind.is_relative())
                .ok_or("unsupported difference of addresses")?
                .minus = value.minus;
        }
        Ok(())
    }
}

impl Written {
    fn value(&self) -> Option<Value> {
        match self {
            Written::Reg(..) => None,
            Written::Imm(value) => Some(*value),
            Written::Mem(reference) => Some(reference.displacement),
        }
    }
}

/// `cmpltps` is `cmpps` with the immediate 1.
fn split_predicate(mnemonic: &str) -> Option<(String, i64)> {
    let rest = mnemonic.strip_prefix("cmp")?;
    let (predicate, kind) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
    let position = PREDICATES.iter().position(|&known| known == predicate)?;
    Some((format!("cmp{kind}"), position as i64))
}

/// `operands` are in Intel's order.
fn select(mnemonic: &str, operands: &[Written], syntax: Syntax) -> Result<(Insn, &'static Form)> {
    let mut is_known = false;
    // Like `as`, take the other syntax's spelling when this one has no such instruction.
    for spelling in [syntax, if syntax == Syntax::Att { Syntax::Intel } else { Syntax::Att }] {
        for pattern in Pattern::all() {
            let row = pattern.row();
            if !row
                .forms()
                .iter()
                .any(|form| row.mnemonic(form).as_bytes().first() == mnemonic.as_bytes().first())
            {
                continue;
            }
            // Where nothing tells the size, it is 32 bits.
            for mode in
                row.modes.contains(Mode::SI).then_some(Mode::SI).into_iter().chain(row.modes.iter())
            {
                for form in row.forms().iter().filter(|form| form.modes.contains(mode)) {
                    let template = in_syntax(row.mnemonic(form), spelling);
                    let Some(cond) = match_mnemonic(template, mnemonic, mode, spelling) else {
                        continue;
                    };
                    is_known = true;
                    if let Some(insn) = bind(pattern, mode, form, cond, operands) {
                        return Ok((insn, form));
                    }
                }
            }
        }
    }
    Err(if is_known {
        format!("bad operands for '{mnemonic}'")
    } else {
        format!("unsupported instruction '{mnemonic}'")
    })
}

/// Whether `text` spells `template` in `mode`, and with what condition. Any mnemonic may end in a size suffix.
fn match_mnemonic(
    template: &str,
    mut text: &str,
    mode: Mode,
    syntax: Syntax,
) -> Option<Option<Cond>> {
    let suffix = size_suffix(mode, Syntax::Att);
    for letter in template.chars() {
        text = match letter {
            '*' => text,
            '^' => text.strip_prefix(size_suffix(mode, syntax))?,
            '#' => text.strip_prefix(float_suffix(mode))?,
            '?' => {
                return Cond::from_suffix(text)
                    .or_else(|| Cond::from_suffix(text.strip_suffix(suffix)?))
                    .map(Some);
            }
            _ => text.strip_prefix(letter)?,
        };
    }
    // `fildll` is not `fildl` with a suffix.
    (text.is_empty() || text == suffix && !template.ends_with(suffix)).then_some(None)
}

/// The insn that these operands make in this form, if they fit it.
fn bind(
    pattern: Pattern,
    mode: Mode,
    form: &Form,
    cond: Option<Cond>,
    written: &[Written],
) -> Option<Insn> {
    let constraints = pattern.constraints();
    let mut operands = [Operand::Imm(0); MAX_OPERANDS];
    let mut written = written.iter();
    for (index, constraint) in constraints.iter().enumerate() {
        operands[index] = match (form.places[index], constraint.tied_to) {
            (_, Some(output)) => operands[output as usize],
            (Place::Condition, _) => Operand::Cond(cond?),
            (Place::Hidden, _) => Operand::Reg(constraint.fixed?),
            (Place::Doubled, _) => return None,
            _ => {
                let own_mode =
                    if form.sizing == Sizing::Narrow { Mode::SI } else { constraint.mode_in(mode) };
                convert(written.next()?, constraint, own_mode)
                    .filter(|operand| constraint.admits(operand, mode))?
            }
        };
    }
    let insn = Insn::new(pattern, mode, &operands[..constraints.len()]);
    (written.next().is_none() && form.holds(&insn) && insn.is_strict()).then_some(insn)
}

fn convert(written: &Written, constraint: &Constraint, mode: Mode) -> Option<Operand> {
    let address =
        |value: Value| Some(Operand::Address(value.plus, i32::try_from(value.offset).ok()?));
    match *written {
        Written::Reg(reg, width) => {
            (reg.class() != Some(RegClass::General) || width == mode).then_some(Operand::Reg(reg))
        }
        Written::Imm(value) => match value.as_constant() {
            // It may be written signed or unsigned.
            Some(value) if mode.size() < 8 && constraint.immediate != Immediate::Byte => {
                matches!(value >> mode.bits(), 0 | -1).then_some(Operand::Imm(value))
            }
            Some(value) => Some(Operand::Imm(value)),
            None => address(value).filter(|_| !constraint.target),
        },
        Written::Mem(reference) if reference.is_bare && constraint.target => {
            match reference.displacement {
                Value { plus: Anchor::None, .. } => None,
                Value { plus: Anchor::Label(label), offset: 0, .. } => Some(Operand::Label(label)),
                value => address(value),
            }
        }
        Written::Mem(reference) => {
            let size = if mode == Mode::XF { 10 } else { mode.size() };
            let Value { plus: anchor, offset, .. } = reference.displacement;
            // A 32-bit sum wraps, so its displacement may be written unsigned.
            let wraps = reference.is_32_bit || constraint.address && mode == Mode::SI;
            let disp = i32::try_from(offset)
                .ok()
                .or(u32::try_from(offset).ok().filter(|_| wraps).map(u32::cast_signed))?;
            let fits = constraint.address
                || size == 0
                || reference.size.is_none_or(|stated| stated == size);
            fits.then_some(Operand::Mem(Mem { anchor, disp, ..reference.mem }))
        }
    }
}
