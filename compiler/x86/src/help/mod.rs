//! Help for readers of assembly and RTL.
//!
//! The sentences are in the text files here. Which mnemonics exist, their operands, the registers that they use
//! unnamed and their effect on the flags come from the machine description.

mod families;
pub mod glossary;
mod spellings;
#[cfg(test)]
mod tests;

use gimlet_base::target::Feature;

use self::glossary::Entry;
use self::spellings::Spelling;
use crate::bank::Bank;
use crate::md::{Constraint, OperandPosition};
use crate::{FlagsEffect, Immediate, Mode, RegClass, RegSet};

const INSTRUCTIONS: &str = include_str!("instructions.txt");
const ASSEMBLER_WORDS: &str = include_str!("assembler.txt");
const RTL: &str = include_str!("rtl.txt");

/// One instruction that a mnemonic stands for.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// Its mnemonic in Intel's syntax.
    pub name: String,
    pub summary: String,
    /// Each list of operands that it takes, the destination first: `reg/mem, imm`.
    pub operands: Vec<String>,
    /// What it does with the flags, and with registers that it does not name.
    pub effects: String,
    /// What the processor must have: `x86-64`, `SSE4.1`.
    pub feature: &'static str,
}

/// What a lower-case mnemonic of either syntax stands for. A few, such as `movq` and `movsd`, name two instructions.
pub fn instructions(mnemonic: &str) -> Vec<Instruction> {
    let mut groups: Vec<((Entry, String), Vec<&Spelling>)> = Vec::new();
    for spelling in spellings::of(mnemonic) {
        let Some(meaning) = families::meaning(spelling) else { continue };
        match groups.iter_mut().find(|(known, _)| *known == meaning) {
            Some((_, group)) => group.push(spelling),
            None => groups.push((meaning, vec![spelling])),
        }
    }
    groups.into_iter().map(|((entry, summary), group)| describe(entry, summary, &group)).collect()
}

/// The sentence on a directive or a prefix.
pub fn assembler_word(word: &str) -> Option<&'static str> {
    glossary::define(ASSEMBLER_WORDS, word)
}

/// The sentence on an RTL code, a mode or a special register.
pub fn rtl_term(term: &str) -> Option<&'static str> {
    glossary::define(RTL, term)
}

fn describe(entry: Entry, summary: String, group: &[&Spelling]) -> Instruction {
    let mut operands = Vec::new();
    for list in group.iter().filter_map(|spelling| operand_list(spelling)) {
        if !operands.contains(&list) {
            operands.push(list);
        }
    }
    let reads_flags = group.iter().any(|it| it.pattern.reads_flags());
    let effects = [
        reads_flags.then(|| "Reads the flags.".into()),
        Some(entry.flags.unwrap_or_else(|| flags(group)).into()),
        unnamed_registers(group),
    ];
    let is_twin = group[0].is_twin;
    let needs_avx2 = |it: &&Spelling| it.pattern.needs(it.mode).has(Feature::Avx2);
    let has_own_source = is_twin && group[0].form.places.contains(&OperandPosition::Tied);
    Instruction {
        name: format!("{}{}", if is_twin { "v" } else { "" }, group[0].intel_name),
        summary: match has_own_source {
            true => format!(
                "{summary} In this form the next operand is read in place of the destination."
            ),
            false => summary,
        },
        operands,
        effects: effects.into_iter().flatten().collect::<Vec<String>>().join(" "),
        feature: match is_twin {
            true if group.iter().any(needs_avx2) => "AVX, or AVX2 for ymm",
            true => "AVX",
            false => entry.heading,
        },
    }
}

/// Several rows may share an instruction and rely on less of it, so the one that says most counts.
fn flags(group: &[&Spelling]) -> &'static str {
    let sentences = [
        (
            FlagsEffect::Logical,
            "Sets the zero, sign and parity flags by the result, and clears carry and overflow.",
        ),
        (
            FlagsEffect::Arithmetic,
            "Sets the zero, sign, parity, carry and overflow flags by the result.",
        ),
        (FlagsEffect::Compared, "Sets the flags."),
        (FlagsEffect::Clobbered, "Changes the flags."),
    ];
    let has = |effect| group.iter().any(|it| it.pattern.flags_effect() == effect);
    sentences.into_iter().find(|&(effect, _)| has(effect)).map_or("Changes no flag.", |it| it.1)
}

fn unnamed_registers(group: &[&Spelling]) -> Option<String> {
    let list = |verb: &str, of: fn(&Spelling) -> RegSet| {
        let names: Vec<_> = of(group[0]).iter().map(|reg| reg.name(Mode::DI)).collect();
        (!names.is_empty()).then(|| format!("{verb} {}.", names.join(", ")))
    };
    let reads = list("Also reads", |it| it.pattern.implicit_uses());
    let writes = list("Also writes", |it| it.pattern.implicit_defs());
    [reads, writes].into_iter().flatten().reduce(|reads, writes| format!("{reads} {writes}"))
}

/// `None` for an idiom, such as `xor %eax, %eax`, which is one use of a form that is listed anyway.
fn operand_list(spelling: &Spelling) -> Option<String> {
    let places = spelling.form.places;
    if spelling.has_fixed_operands || places.contains(&OperandPosition::Doubled) {
        return None;
    }
    let constraints = spelling.pattern.constraints().iter().zip(places);
    let is_written =
        |&(_, place): &(_, OperandPosition)| place != OperandPosition::Tied || spelling.is_twin;
    let kinds: Vec<_> = constraints
        .filter(is_written)
        .filter_map(|(it, place)| operand_kind(it, place, spelling.mode))
        .collect();
    Some(kinds.join(", "))
}

fn operand_kind(constraint: &Constraint, place: OperandPosition, mode: Mode) -> Option<String> {
    let register = match (constraint.fixed, constraint.class) {
        (fixed, _) if let Some(bank) = constraint.bank => {
            let kind = match bank {
                Bank::Segment => "sreg",
                Bank::Control => "cr",
                Bank::Debug => "dr",
            };
            return Some(fixed.map_or(kind.into(), |it| bank.name(it)));
        }
        (None, Some(RegClass::Mmx)) => Some("mm"),
        (Some(fixed), _) => Some(fixed.name(constraint.mode_in(mode))),
        (None, Some(RegClass::General)) => Some("reg"),
        (None, Some(RegClass::X87)) => Some("st(i)"),
        (None, Some(_)) if constraint.mode_in(mode).is_wide() => Some("ymm"),
        (None, Some(_)) => Some("xmm"),
        (None, None) => None,
    };
    Some(match place {
        OperandPosition::Hidden | OperandPosition::Condition => return None,
        OperandPosition::Relative | OperandPosition::ShortRelative => "label".into(),
        OperandPosition::Rm if constraint.address => "address".into(),
        OperandPosition::Rm => {
            let takes_memory = constraint.memory && constraint.immediate != Immediate::Byte;
            let is_memory = takes_memory || register.is_none();
            [register, is_memory.then_some("mem")]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("/")
        }
        OperandPosition::One
        | OperandPosition::SignedByte
        | OperandPosition::Byte
        | OperandPosition::Half
        | OperandPosition::Sized
        | OperandPosition::Quad => "imm".into(),
        _ => register?.into(),
    })
}
