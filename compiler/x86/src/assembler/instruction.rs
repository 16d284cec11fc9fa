//! Finds the row, mode and form that a written instruction means.

use std::sync::LazyLock;

use gimlet_base::options::Syntax;

use super::expression::Value;
use super::operand::{CS, DS, ES, SS, Written};
use super::scanner::Scanner;
use super::{Assembler, Result};
use crate::md::{Constraint, Form, MAX_OPERANDS, OperandPosition, Sorts, Vex};
use crate::print::{float_suffix, in_syntax, size_suffix};
use crate::{Anchor, Cond, Immediate, Insn, Mem, Mode, Operand, Pattern, Reg, RegClass};

const PREFIXES: [(&str, u8); 19] = [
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
    ("cs", CS),
    ("ds", DS),
    ("es", ES),
    ("ss", SS),
    ("fs", 0x64),
    ("gs", 0x65),
];
const ADDRESS_SIZE: u8 = 0x67;

/// The predicates of `cmpltps` and its kind, in the order of their immediates.
const PREDICATES: &str = "eq lt le unord neq nlt nle ord eq_uq nge ngt false neq_oq ge gt true \
    eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us";

/// Which halves `pclmullqhqdq` and its kind multiply.
const HALVES: [(&str, i64); 4] = [("lqlq", 0x00), ("hqlq", 0x01), ("lqhq", 0x10), ("hqhq", 0x11)];

impl Assembler<'_> {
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
        if let Some(bytes) = short_form(&mnemonic, &operands) {
            self.buffer().bytes(bytes);
            return Ok(());
        }
        let (insn, form) = select(&mnemonic, &operands, self.syntax)?;
        let buffer = self.buffer();
        for operand in &operands {
            if let Written::Mem(reference) = operand {
                buffer.bytes(reference.idle_prefix().as_slice());
                buffer.bytes(reference.is_32_bit.then_some(ADDRESS_SIZE).as_slice());
            }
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
            Written::Reg(..) | Written::System(..) => None,
            Written::Imm(value) => Some(*value),
            Written::Mem(reference) => Some(reference.displacement),
        }
    }
}

/// Code that patches itself counts on these two lengths.
fn short_form(mnemonic: &str, operands: &[Written]) -> Option<&'static [u8]> {
    const AX: (Reg, Mode) = (Reg::RAX, Mode::HI);
    match (mnemonic, operands) {
        ("int", [Written::Imm(number)]) if number.as_constant() == Some(3) => Some(&[0xcc]),
        ("xchg" | "xchgw", &[Written::Reg(a, a_mode), Written::Reg(b, b_mode)]) => {
            ([(a, a_mode), (b, b_mode)] == [AX; 2]).then_some(&[0x66, 0x90])
        }
        _ => None,
    }
}

/// `cmpltps` is `cmpps` with the immediate 1.
fn split_predicate(mnemonic: &str) -> Option<(String, i64)> {
    let (v, mnemonic) = mnemonic.split_at(usize::from(mnemonic.starts_with('v')));
    if let Some(halves) = mnemonic.strip_prefix("pclmul").and_then(|it| it.strip_suffix("dq")) {
        return Some((format!("{v}pclmulqdq"), HALVES.iter().find(|it| it.0 == halves)?.1));
    }
    let rest = mnemonic.strip_prefix("cmp")?;
    let (predicate, kind) = rest.split_at_checked(rest.len().checked_sub(2)?)?;
    let mut known = PREDICATES.split(' ').take(if v.is_empty() { 8 } else { 32 });
    Some((format!("{v}cmp{kind}"), known.position(|it| it == predicate)? as i64))
}

/// The rows that have a mnemonic with the same first letter, in order. A twin's is `v`.
fn candidates(mnemonic: &str) -> &'static [Pattern] {
    static BY_INITIAL: LazyLock<Vec<Vec<Pattern>>> = LazyLock::new(|| {
        let mut lists = vec![Vec::new(); 1 << u8::BITS];
        for pattern in Pattern::all() {
            let row = pattern.row();
            let spellings = row.forms().iter().flat_map(|form| row.mnemonic(form).split('|'));
            spellings
                .filter_map(|it| it.bytes().next())
                .chain((row.vex == Vex::Twin).then_some(b'v'))
                .for_each(|it| lists[usize::from(it)].push(pattern));
        }
        lists.iter_mut().for_each(Vec::dedup);
        lists
    });
    mnemonic.bytes().next().map_or(&[], |initial| &BY_INITIAL[usize::from(initial)])
}

/// `operands` are in Intel's order.
fn select(mnemonic: &str, operands: &[Written], syntax: Syntax) -> Result<(Insn, &'static Form)> {
    let mut is_known = false;
    // Like `as`, take the other syntax's spelling when this one has no such instruction.
    for spelling in [syntax, if syntax == Syntax::Att { Syntax::Intel } else { Syntax::Att }] {
        for &pattern in candidates(mnemonic) {
            let row = pattern.row();
            let twin = mnemonic.strip_prefix('v').filter(|_| row.vex == Vex::Twin);
            let (mnemonic, is_twin) = (twin.unwrap_or(mnemonic), twin.is_some());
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
                    if let Some(insn) = bind(pattern, mode, is_twin, form, cond, operands) {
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
    is_twin: bool,
    form: &Form,
    cond: Option<Cond>,
    written: &[Written],
) -> Option<Insn> {
    let mut insn =
        Insn::new(pattern, mode, &[Operand::Imm(0); MAX_OPERANDS][..pattern.constraints().len()]);
    // Other rows have an operand for what these forms repeat.
    if (insn.is_twin && !is_twin) || (is_twin && form.repeats_result(mode)) {
        return None;
    }
    insn.is_twin = is_twin;
    let mut written = written.iter();
    for (index, constraint) in insn.constraints().iter().enumerate() {
        insn[index] = match (form.places[index], constraint.tied_to) {
            (_, Some(output)) => insn[output as usize],
            (OperandPosition::Condition, _) => Operand::Cond(cond?),
            (OperandPosition::Hidden, _) => Operand::Reg(constraint.fixed?),
            (OperandPosition::Doubled, _) => return None,
            _ => convert(written.next()?, constraint, form.written_mode(constraint, mode))
                .filter(|operand| constraint.admits(operand, mode))?,
        };
    }
    (written.next().is_none() && form.holds(insn.mode, Sorts::of(&insn)) && insn.is_strict())
        .then_some(insn)
}

fn convert(written: &Written, constraint: &Constraint, mode: Mode) -> Option<Operand> {
    let address =
        |value: Value| Some(Operand::Address(value.plus, i32::try_from(value.offset).ok()?));
    match *written {
        Written::System(bank, reg) => (constraint.bank == Some(bank)).then_some(Operand::Reg(reg)),
        _ if constraint.bank.is_some() => None,
        Written::Reg(reg, width) => {
            let fits = match reg.class() {
                Some(RegClass::General) => width == mode,
                _ => width.is_wide() == mode.is_wide(),
            };
            fits.then_some(Operand::Reg(reg))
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
            let fits = match reference.index_mode {
                Some(index) => index.is_wide() == mode.is_wide(),
                None => {
                    constraint.address || size == 0 || reference.size.is_none_or(|it| it == size)
                }
            };
            fits.then_some(Operand::Mem(Mem { anchor, disp, ..reference.mem }))
        }
    }
}
