//! Every form of every row, in both syntaxes: the encoder, the printer and our assembler agree with GNU `as`.

use gimlet_base::options::Syntax;
use gimlet_base::target::{Feature, Features};
use gimlet_base::{Runtime, Symbols};

use super::{ours, theirs};
use crate::bank::Bank;
use crate::encode::Buffer;
use crate::md::{OperandPosition, Vex};
use crate::*;

/// Operands that reach each corner of the encoding: REX bits, `rsp` and `rbp` as bases, short and long constants.
fn samples(constraint: &Constraint) -> Vec<Operand> {
    let regs = match (constraint.fixed, constraint.class) {
        (Some(reg), _) => vec![reg],
        _ if constraint.bank == Some(Bank::Control) => [0, 3, 8].map(Reg::new).into(),
        _ if constraint.bank.is_some() => [0, 3, 5].map(Reg::new).into(),
        (_, Some(RegClass::Mmx)) => vec![Reg::mm(1), Reg::mm(6)],
        (_, Some(RegClass::General)) => vec![Reg::RAX, Reg::RSI, Reg::R13, Reg::RBX],
        (_, Some(RegClass::Sse)) => vec![Reg::xmm(1), Reg::xmm(10)],
        (_, Some(RegClass::X87)) => vec![Reg::st(3)],
        (_, None) => vec![],
    };
    let memory = [
        Mem::at(Reg::RSP, 8),
        Mem::at(Reg::R13, 0),
        Mem::indexed(Reg::R12, Reg::R9, 4, -129),
        Mem { index: Some(Reg::RBP), scale: 8, ..Mem::ZERO },
        Mem::at(Reg::RIP, 16),
        Mem::thread(40),
    ];
    let gathered =
        [Mem::indexed(Reg::RAX, Reg::xmm(4), 1, 0), Mem::indexed(Reg::R13, Reg::xmm(9), 8, 4)];
    let memory = memory.into_iter().chain(gathered);
    let memory = memory.filter(|mem| !constraint.address || mem.segment == Segment::None);
    let operands = regs.into_iter().map(Operand::Reg).chain(memory.map(|mem| mem.aligned().into()));
    let constants = [1, 7, -3, 200, 0x1234_5678, 0x1234_5678_9abc].map(Operand::Imm);
    operands.chain(constants).chain(Cond::all().map(Operand::Cond)).collect()
}

/// For each form, insns that between them try each sample in each operand.
fn instances(pattern: Pattern, mode: Mode, features: Features) -> Vec<Insn> {
    let mut choices: Vec<Vec<Operand>> = vec![vec![]];
    let adapted = |operands: &[Operand]| {
        let mut insn = Insn::new(pattern, mode, operands);
        insn.adapt(features);
        insn
    };
    for constraint in adapted(&vec![Operand::Imm(0); pattern.constraints().len()]).constraints() {
        let samples = samples(constraint);
        let longer = choices.iter().flat_map(|earlier| {
            let tied = constraint.tied_to.map(|output| vec![earlier[output as usize]]);
            let next = tied
                .unwrap_or(samples.clone())
                .into_iter()
                .filter(|it| constraint.admits(it, mode));
            next.map(|operand| [&earlier[..], &[operand]].concat())
        });
        choices = longer.collect();
    }
    let mut seen = std::collections::HashSet::new();
    let is_new = |insn: &Insn| {
        let form = std::ptr::from_ref(insn.form().unwrap());
        let fresh = insn
            .operands()
            .iter()
            .enumerate()
            .filter(|&(index, &it)| seen.insert((form, index, it)));
        fresh.count() > 0 || insn.operands().is_empty()
    };
    let insns = choices.iter().map(|operands| adapted(operands));
    // The registers of a gather must differ.
    let insns =
        insns.filter(|it| !it.constraints().iter().any(|it| it.vector_index) || it[0] != it[2]);
    // `xchg` with `rax` has a shorter encoding that we never choose.
    let is_short_swap =
        |insn: &Insn| insn.pattern == pat::SWAP && insn.operands().contains(&Reg::RAX.into());
    // A `mov` takes 64 bits of constant only when it must.
    let is_padded = |insn: &Insn| {
        let is_small = |it: &Operand| it.imm().is_some_and(|value| i32::try_from(value).is_ok());
        insn.form().unwrap().places.contains(&OperandPosition::Quad)
            && insn.operands().iter().any(is_small)
    };
    let chosen = insns.filter(|insn| insn.is_strict() && !is_short_swap(insn) && !is_padded(insn));
    chosen.filter(is_new).collect()
}

fn encoded(part: &Insn) -> Vec<u8> {
    let mut buffer = Buffer::default();
    assert!(buffer.instruction(part, part.form().unwrap()));
    buffer.finish(&|_| None).0.bytes
}

/// The order of prefixes means nothing, and our assembler keeps the text's.
fn with_sorted_prefixes(mut bytes: Vec<u8>) -> Vec<u8> {
    let count = bytes.iter().take_while(|byte| matches!(byte, 0x64 | 0x66 | 0xf0 | 0xf3)).count();
    bytes[..count].sort_unstable();
    bytes
}

fn check(syntax: Syntax) {
    let symbols = Symbols::default();
    let printer = Printer { symbols: &symbols, function: "f", syntax };
    let mut cases = Vec::new();
    for pattern in Pattern::all() {
        let choices = [Features::NONE, Features::of(&[Feature::Avx])];
        let choices = &choices[..1 + usize::from(pattern.row().vex == Vex::Twin)];
        let in_mode = |mode| choices.iter().flat_map(move |&it| instances(pattern, mode, it));
        let mut insns: Vec<_> = pattern.modes().iter().flat_map(in_mode).collect();
        if pattern.constraints().iter().any(|constraint| constraint.target) {
            insns.extend(branches(pattern, &symbols));
        }
        for form in pattern.row().forms() {
            let is_tried = insns.iter().any(|insn| std::ptr::eq(insn.form().unwrap(), form));
            assert!(is_tried, "no operands select {form:?} of {pattern:?}");
        }
        for part in insns.iter().flat_map(Insn::parts) {
            let mut text = String::new();
            printer.instruction(&mut text, &part);
            cases.push((text, encoded(&part)));
        }
    }
    assert!(cases.len() > 5_000);

    // Each case gets a slot of its own, so that one fault does not hide the next.
    let source: String =
        cases.iter().map(|(text, _)| format!("{text}; .balign 16, 0xcc\n")).collect();
    let mut faults = Vec::new();
    for ((text, bytes), slot) in cases.iter().zip(theirs(&source, syntax).chunks(16)) {
        let padded: Vec<u8> = bytes.iter().copied().chain([0xcc; 16]).take(16).collect();
        let assembled = ours(text, syntax);
        if padded != slot
            || assembled.clone().map(with_sorted_prefixes)
                != Ok(with_sorted_prefixes(bytes.clone()))
        {
            faults.push(format!(
                "{text}: encoded {bytes:02x?}, assembled {assembled:02x?}, as gives {slot:02x?}"
            ));
        }
    }
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(20)].join("\n")
    );
}

/// Insns that branch to a symbol of another unit.
fn branches(pattern: Pattern, symbols: &Symbols) -> Vec<Insn> {
    let target = Operand::symbol(symbols.runtime(Runtime::__tls_get_addr), Reloc::Direct);
    match pattern {
        pat::JCC => Cond::all().map(|cond| insn!(pattern, Mode::VOID, cond, target)).collect(),
        pat::TLS_GLOBAL_DYNAMIC => {
            let argument =
                Mem::rip(Anchor::Symbol(symbols.runtime(Runtime::puts), Reloc::TlsGd), 0);
            vec![insn!(pattern, Mode::VOID, argument, target)]
        }
        _ => {
            assert!(matches!(
                pattern.row().forms()[0].places[0],
                OperandPosition::Relative | OperandPosition::ShortRelative
            ));
            vec![insn!(pattern, Mode::VOID, target)]
        }
    }
}

#[test]
fn every_form_agrees_with_as_in_att_syntax() {
    check(Syntax::Att);
}

#[test]
fn every_form_agrees_with_as_in_intel_syntax() {
    check(Syntax::Intel);
}
