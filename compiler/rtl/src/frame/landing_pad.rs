//! Where the unwinder enters a function that has `cleanup` variables under `-fexceptions`.
//!
//! The CFG has no edges for exceptions. The body keeps a list in the frame of the calls that are
//! due, so one pad serves every call, and needs no register to hold anything.
//!
//! ```text
//! while ((due = chain)) { chain = due->next; due->function (due->argument); }
//! _Unwind_Resume (exception);
//! ```

use gimlet_base::{Location, Options};
use gimlet_x86::Mode::{DI, VOID};
use gimlet_x86::{self as x86, Cond, Insn, Item, Label, Mem, Origin, Reg, insn, pat};

use super::shape::{WORD, makes_calls};
use crate::Function;

/// Adds the pad after the last of the function's code, if it needs one.
pub fn append(function: &Function, out: &mut x86::Function, options: &Options) {
    let Some(cleanups) = function.frame.cleanups.as_ref().filter(|_| makes_calls(function)) else {
        return;
    };
    let (base, top) = function.frame.slots();
    let [chain, exception] = [0, WORD].map(|offset| Mem::at(base, top + cleanups.chain + offset));
    let [next, callee, argument] = [0, 1, 2].map(|word| Mem::at(Reg::RAX, word * WORD));
    let [pad, again, done] = [0, 1, 2].map(|number| Label::new(out.label_count + number));
    let location = Location { span: function.span, ..Location::NONE };
    let code = |insn| Item::Insn(insn, Origin { location, statement: None, insn: 0 });

    (out.label_count, out.landing_pad) = (out.label_count + 3, Some(pad));
    out.items.extend(cleanups.rules.iter().copied().map(Item::Cfi));
    out.items.push(Item::Label(pad));
    out.items
        .extend(options.cf_protection.tracks_branches().then(|| code(insn!(pat::ENDBR64, VOID))));
    out.items.extend([
        code(Insn::mov(DI, exception, Reg::RAX)),
        Item::Label(again),
        code(Insn::mov(DI, Reg::RAX, chain)),
        code(insn!(pat::TEST_ZERO, DI, Reg::RAX)),
        code(insn!(pat::JCC, VOID, Cond::Equal, done)),
        code(Insn::mov(DI, Reg::RCX, next)),
        code(Insn::mov(DI, chain, Reg::RCX)),
        code(Insn::mov(DI, Reg::RDI, argument)),
        code(insn!(pat::CALL, VOID, callee)),
        code(insn!(pat::JMP, VOID, again)),
        Item::Label(done),
        code(Insn::mov(DI, Reg::RDI, exception)),
        code(insn!(pat::CALL, VOID, cleanups.resume)),
    ]);
}
