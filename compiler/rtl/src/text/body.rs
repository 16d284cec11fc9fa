//! The expression of each kind of insn.

use gimlet_x86::{Anchor, Cond, Mode, Reg};

use super::{Printer, Sexp, block_number};
use crate::{Asm, Binding, Block, Call, Edge, Insn, Kind, Test};

impl Printer<'_> {
    /// What an insn of `block` does.
    pub fn body(&self, block: &Block, insn: &Insn) -> Sexp {
        let target = |position: usize| block.succs.get(position).map_or_else(pc, label);
        let jump = |target| Sexp::set(pc(), target);
        match &insn.kind {
            Kind::Machine(insn) => self.machine(insn),
            Kind::Entry(outputs) => Sexp::parallel(self.outputs(outputs).collect()),
            Kind::Call(call) | Kind::TailCall(call) => self.call(call),
            Kind::Asm(asm) => self.asm(asm, &[]),
            Kind::AsmGoto(asm) => self.asm(asm, block.succs.get(1..).unwrap_or_default()),
            Kind::Bind(bind) => self.bind(bind),
            Kind::Note(note) => self.note(note),
            Kind::Jump => jump(target(0)),
            Kind::Branch(test) => {
                jump(Sexp::modeless("if_then_else", [self.test(*test), target(0), target(1)]))
            }
            Kind::Switch(address, table) => {
                let table = Sexp::modeless("use", [self.anchor(Anchor::Table(*table))]);
                Sexp::parallel(vec![jump(self.operand(address, Mode::DI)), table])
            }
            Kind::ComputedJump(address) => jump(self.operand(address, Mode::DI)),
            Kind::Return(inputs) => {
                let leave = Sexp::modeless("simple_return", []);
                Sexp::parallel(self.inputs(inputs).chain([leave]).collect())
            }
            Kind::Unreachable => Sexp::modeless("barrier", []),
        }
    }

    fn test(&self, test: Test) -> Sexp {
        let (code, parity) = match test.if_unordered {
            None => return self.condition(test.cond),
            Some(true) => ("ior", Cond::Parity),
            Some(false) => ("and", Cond::NoParity),
        };
        Sexp::modeless(code, [self.condition(test.cond), self.condition(parity)])
    }

    fn call(&self, call: &Call) -> Sexp {
        let mut effects: Vec<Sexp> = self.inputs(&call.args).collect();
        match self.machine(&call.insn) {
            Sexp { code: "parallel", operands, .. } => effects.extend(operands),
            effect => effects.push(effect),
        }
        effects.extend(self.outputs(&call.results));
        Sexp::parallel(effects)
    }

    fn inputs(&self, bindings: &[Binding]) -> impl Iterator<Item = Sexp> {
        bindings.iter().map(|&Binding { reg, mode, value }| match value.reg() {
            Some(placed) if placed == reg => Sexp::modeless("use", [self.reg(reg, mode)]),
            _ => Sexp::set(self.reg(reg, mode), self.value(&value, mode)),
        })
    }

    fn outputs(&self, bindings: &[Binding]) -> impl Iterator<Item = Sexp> {
        bindings.iter().map(|&Binding { reg, mode, value }| match value.reg() {
            Some(placed) if placed == reg => Sexp::modeless("clobber", [self.reg(reg, mode)]),
            _ => Sexp::set(self.operand(&value, mode), self.reg(reg, mode)),
        })
    }

    fn asm(&self, asm: &Asm, labels: &[Edge]) -> Sexp {
        let inputs = asm.operands.iter().filter(|it| it.role.reads());
        let inputs = inputs.map(|it| self.operand(&it.value, it.mode));
        let operation = Sexp {
            flags: if asm.is_volatile { "/v" } else { "" },
            ..Sexp::modeless("asm_operands", inputs.chain(labels.iter().map(label)))
                .with_name(&asm.template)
        };
        let outputs = asm.operands.iter().filter(|it| it.role.writes());
        let mut effects: Vec<Sexp> = outputs
            .map(|it| Sexp::set(self.operand(&it.value, it.mode), operation.clone()))
            .collect();
        if effects.is_empty() {
            effects.push(operation);
        }
        let registers = asm.clobbers.iter().map(|reg| self.reg(reg, Mode::DI));
        let anywhere = || Sexp::new("mem", Mode::BLK, [Sexp::modeless("scratch", [])]);
        let clobbered = registers
            .chain(asm.clobbers_memory.then(anywhere))
            .chain([self.reg(Reg::FLAGS, Mode::CC)]);
        effects.extend(clobbered.map(|place| Sexp::modeless("clobber", [place])));
        Sexp::parallel(effects)
    }
}

fn pc() -> Sexp {
    Sexp::modeless("pc", [])
}

fn label(edge: &Edge) -> Sexp {
    Sexp::modeless("label_ref", []).with_value(block_number(edge.to))
}
