use super::*;
use crate::{Code, Cond};

fn only(mnemonic: &str) -> Instruction {
    let mut found = instructions(mnemonic);
    assert_eq!(found.len(), 1, "{mnemonic}: {found:#?}");
    found.remove(0)
}

#[test]
fn every_mnemonic_has_a_sentence() {
    let spellings = spellings::ALL.values().flatten();
    let mut missing: Vec<_> =
        spellings.filter(|it| families::meaning(it).is_none()).map(|it| &it.intel_name).collect();
    missing.sort();
    missing.dedup();
    assert!(missing.is_empty(), "add these to help/instructions.txt: {missing:?}");
}

#[test]
fn every_sentence_is_whole_and_has_a_mnemonic() {
    let used: Vec<_> = spellings::ALL.values().flatten().filter_map(families::meaning).collect();
    for entry in glossary::entries(INSTRUCTIONS) {
        assert!(used.iter().any(|it| it.0 == entry), "no row has {entry:?}");
    }
    for (_, sentence) in used {
        assert!(sentence.ends_with('.') && !sentence.contains("  "), "{sentence}");
    }
}

#[test]
fn every_rtl_word_has_a_sentence() {
    let codes = Code::ALL.iter().map(|it| it.name());
    let modes = crate::Pattern::all().flat_map(|it| it.modes().iter()).map(Mode::name);
    let words = codes.chain(Cond::all().map(Cond::rtx_name)).chain(modes);
    let missing: Vec<_> = words.filter(|word| rtl_term(word).is_none()).collect();
    assert!(missing.is_empty(), "add these to help/rtl.txt: {missing:?}");
}

#[test]
fn operands_and_effects_come_from_the_rows() {
    let add = only("addl");
    assert_eq!((add.name.as_str(), add.feature), ("add", "x86-64"));
    assert_eq!(add.operands[..3], ["reg/mem, reg", "reg/mem, imm", "reg, reg/mem"]);
    assert!(add.effects.contains("carry and overflow flags"));
    assert_eq!(only("lea").effects, "Changes no flag.");
    assert!(only("xorl").effects.contains("clears carry"));
    assert!(only("pushq").effects.ends_with("Also reads rsp. Also writes rsp."));
    assert!(only("salq").operands.contains(&"reg/mem, cl".into()));
}

#[test]
fn a_family_shares_a_sentence() {
    assert!(only("paddw").summary.contains("16-bit"));
    assert!(only("addpd").summary.contains("each double"));
    assert!(
        only("jnz").summary.contains("not equal")
            && only("jnz").effects.starts_with("Reads the flags")
    );
    assert_eq!(only("pmovzxbd").feature, "SSE4.1");
}

#[test]
fn a_twin_has_a_source_of_its_own_and_wider_registers() {
    assert_eq!(only("paddw").operands, ["xmm, xmm/mem", "mm, mm/mem"]);
    let twin = only("vpaddw");
    assert_eq!(twin.operands, ["xmm, xmm, xmm/mem", "ymm, ymm, ymm/mem"]);
    assert_eq!(twin.feature, "AVX, or AVX2 for ymm");
}

#[test]
fn a_mnemonic_may_name_two_instructions() {
    let names = |mnemonic| instructions(mnemonic).into_iter().map(|it| it.name).collect::<Vec<_>>();
    assert_eq!(names("movq"), ["mov", "movq"]);
    assert_eq!(names("movsd"), ["movsd", "movsd"]);
    assert!(names("nonesuch").is_empty());
}
