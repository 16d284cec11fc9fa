//! The insns of the prologue and the epilogue, with their unwinding rules.

use gimlet_x86::Mode::{DI, VOID};
use gimlet_x86::{Cfi, Insn, Mem, Reg, RegSet, insn, pat};

use super::shape::{Shape, WORD};
use crate::{Asm, Kind, Note};

/// The guard under the stack is at least this large.
const PAGE: i32 = 4096;
const MOST_UNROLLED_PROBES: i32 = 4;
/// Lowers the stack pointer to `r11`, touching each page on the way.
const PROBE_LOOP: &str = "1:\t{subq $4096, %%rsp|sub rsp, 4096}\n\
    \t{orq $0, (%%rsp)|or QWORD PTR [rsp], 0}\n\
    \t{cmpq %%r11, %%rsp|cmp rsp, r11}\n\
    \tjne 1b";

struct Sequence {
    kinds: Vec<Kind>,
    /// While the canonical frame address is reckoned from `rsp`: the distance.
    depth: Option<i32>,
}

impl Sequence {
    fn new(depth: Option<i32>) -> Self {
        Self { kinds: Vec::with_capacity(16), depth }
    }

    fn insn(&mut self, insn: Insn) {
        self.kinds.push(insn.into());
    }

    fn rule(&mut self, rule: Cfi) {
        self.kinds.push(Kind::Note(Note::Cfi(rule)));
    }

    /// An insn that lowers `rsp` by so many bytes.
    fn step(&mut self, insn: Insn, bytes: i32) {
        self.insn(insn);
        self.depth = self.depth.map(|depth| depth + bytes);
        if let Some(depth) = self.depth {
            self.rule(Cfi::DefCfaOffset(depth));
        }
    }

    fn lower(&mut self, bytes: i32) {
        let pattern = if bytes > 0 { pat::SUB } else { pat::ADD };
        if bytes != 0 {
            self.step(insn!(pattern, DI, Reg::RSP, Reg::RSP, i64::from(bytes.abs())), bytes);
        }
    }

    fn probe(&mut self) {
        let top = Mem::at(Reg::RSP, 0).volatile();
        self.insn(insn!(pat::OR, DI, top, top, 0));
    }

    /// Lowers `rsp` a page at a time, so that it cannot step over the guard.
    fn lower_with_probes(&mut self, bytes: i32) {
        let pages = bytes / PAGE;
        if pages <= MOST_UNROLLED_PROBES {
            for _ in 0..pages {
                self.lower(PAGE);
                self.probe();
            }
        } else {
            self.probe_in_loop(pages * PAGE);
        }
        self.lower(bytes % PAGE);
    }

    fn probe_in_loop(&mut self, bytes: i32) {
        self.insn(insn!(pat::LEA, DI, Reg::R11, Mem::at(Reg::RSP, -bytes)));
        self.depth = self.depth.map(|depth| depth + bytes);
        if let Some(depth) = self.depth {
            self.rule(Cfi::DefCfa(Reg::R11, depth));
        }
        self.kinds.push(Kind::Asm(Box::new(Asm::fixed(PROBE_LOOP, Vec::new(), RegSet::EMPTY))));
        if self.depth.is_some() {
            self.rule(Cfi::DefCfaRegister(Reg::RSP));
        }
    }
}

pub fn prologue(shape: &Shape) -> Vec<Kind> {
    let mut it = Sequence::new(Some(WORD));
    for (reg, offset) in shape.saves() {
        it.step(insn!(pat::PUSH, DI, reg), WORD);
        it.rule(Cfi::Offset(reg, offset));
        if shape.has_pointer && reg == Reg::RBP {
            it.insn(Insn::mov(DI, Reg::RBP, Reg::RSP));
            it.rule(Cfi::DefCfaRegister(Reg::RBP));
            it.depth = None;
        }
    }
    if let Some(align) = shape.realignment {
        it.insn(insn!(pat::AND, DI, Reg::RSP, Reg::RSP, i64::from(-align)));
    }
    if shape.is_probed {
        it.lower_with_probes(shape.allocated);
        // What `alloca` takes must start from a place that was touched.
        if shape.loses_track {
            it.probe();
        }
    } else {
        it.lower(shape.allocated);
    }
    if shape.slots.0 == Reg::RBX {
        it.insn(Insn::mov(DI, Reg::RBX, Reg::RSP));
    }
    it.kinds
}

/// What is popped stays intact in the red zone, so its rule need not change.
pub fn epilogue(shape: &Shape) -> Vec<Kind> {
    let mut it = Sequence::new((!shape.has_pointer).then_some(shape.arguments.1));
    let can_leave = shape.has_pointer && shape.saved.is_empty();
    if shape.loses_track && !can_leave {
        let last_push = Mem::at(Reg::RBP, 2 * WORD - shape.pushed());
        it.insn(insn!(pat::LEA, DI, Reg::RSP, last_push));
    } else if !can_leave {
        it.lower(-shape.allocated);
    }
    for &reg in shape.saved.iter().rev() {
        it.step(insn!(pat::POP, DI, reg), -WORD);
        if !shape.has_red_zone {
            it.rule(Cfi::Restore(reg));
        }
    }
    if shape.has_pointer {
        let has_moved = can_leave && (shape.loses_track || shape.allocated > 0);
        it.insn(if has_moved { insn!(pat::LEAVE, VOID) } else { insn!(pat::POP, DI, Reg::RBP) });
        it.rule(Cfi::DefCfa(Reg::RSP, WORD));
        if !shape.has_red_zone {
            it.rule(Cfi::Restore(Reg::RBP));
        }
    }
    it.kinds
}

/// The rules for code that runs inside the frame or outside it, after code that does not.
/// `has_saves` says whether the rules for the saved registers are in force.
pub fn restated_rules(shape: &Shape, is_framed: bool, has_saves: bool) -> Vec<Kind> {
    let mut it = Sequence::new(None);
    let (base, offset) = if is_framed { shape.arguments } else { (Reg::RSP, WORD) };
    it.rule(Cfi::DefCfa(base, offset));
    for (reg, offset) in shape.saves().filter(|_| is_framed != has_saves) {
        it.rule(if is_framed { Cfi::Offset(reg, offset) } else { Cfi::Restore(reg) });
    }
    it.kinds
}
