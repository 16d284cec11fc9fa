//! Checks the rules that [`ir`](crate::ir) states for each stage.

use gimlet_base::BitSet;
use gimlet_x86::{self as x86, Mode, Operand, Reg, RegClass, RegSet, Role};

use crate::text::{block_number, pattern_name};
use crate::{Binding, Block, BlockId, Call, Function, Insn, InsnId, Kind, Stage};

type Verdict = Result<(), String>;

/// Returns the message if the condition does not hold.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

/// Describes the first broken rule.
pub fn verify(function: &Function) -> Verdict {
    require!(function.layout.first() == Some(&Function::ENTRY), "the entry block is not first");
    let mut verifier = Verifier {
        function,
        laid_out: BitSet::new(function.blocks.len()),
        seen: BitSet::new(function.insn_bound()),
        pred_counts: function.pred_counts(),
        is_defined: defined_pseudos(function),
    };
    for &id in &function.layout {
        require!(verifier.laid_out.insert(id), "block {} is laid out twice", block_number(id));
    }
    function.ordered_blocks().try_for_each(|(id, block)| {
        verifier.block(id, block).map_err(|fault| format!("block {}: {fault}", block_number(id)))
    })
}

fn defined_pseudos(function: &Function) -> Vec<bool> {
    let mut is_defined = vec![false; function.pseudos.len()];
    let mut define = |reg: Reg, role: Role| {
        if let Some(flag) = reg.pseudo_index().and_then(|index| is_defined.get_mut(index)) {
            *flag |= role.writes();
        }
    };
    for (_, block) in function.ordered_blocks() {
        block.params.iter().for_each(|&param| define(param, Role::Def));
        block.insns.iter().for_each(|insn| insn.each_reg(&mut define));
    }
    is_defined
}

struct Verifier<'a> {
    function: &'a Function,
    laid_out: BitSet<BlockId>,
    seen: BitSet<InsnId>,
    pred_counts: Vec<u32>,
    is_defined: Vec<bool>,
}

impl Verifier<'_> {
    fn is_reloaded(&self) -> bool {
        self.function.stage >= Stage::Reloaded
    }

    fn block(&mut self, id: BlockId, block: &Block) -> Verdict {
        require!(block.insns.last().is_some_and(Insn::is_terminator), "it has no terminator");
        require!(!block.body().iter().any(Insn::is_terminator), "it has two terminators");
        require!(block.params.is_empty() || !self.is_reloaded(), "it still has parameters");
        block.params.iter().try_for_each(|&param| self.reg(param, Role::Def))?;
        if !self.is_reloaded() {
            let is_entry = |insn: &&Insn| matches!(insn.kind, Kind::Entry(_));
            let entries = block.insns.iter().filter(is_entry).count();
            require!(entries == usize::from(id == Function::ENTRY), "it has {entries} entry insns");
        }
        let mut has_flags = false;
        for insn in &block.insns {
            let name = || format!("insn {} {{{}}}", insn.id.index(), pattern_name(insn));
            require!(self.seen.insert(insn.id), "the id of {} is used twice", name());
            // A floating branch may become two, and the second then inherits the flags.
            let has_flags_to_read = has_flags || self.function.stage == Stage::Framed;
            require!(
                has_flags_to_read || !insn.reads_flags(),
                "nothing sets the flags for {}",
                name()
            );
            self.insn(insn).map_err(|fault| format!("{}: {fault}", name()))?;
            if insn.writes_flags() {
                has_flags = !matches!(&insn.kind, Kind::Call(call) if call.leaves_function());
            }
        }
        self.edges(block)
    }

    fn edges(&self, block: &Block) -> Verdict {
        let count = block.succs.len();
        let fits_terminator = match block.terminator().kind {
            Kind::Jump => count == 1,
            Kind::Branch(_) => count == 2,
            Kind::Switch(_, table) => {
                self.function.tables[table].iter().all(|&position| (position as usize) < count)
            }
            Kind::ComputedJump(_) => true,
            Kind::AsmGoto(_) => count > 0,
            _ => count == 0,
        };
        require!(fits_terminator, "{count} edges do not fit its terminator");
        for edge in &block.succs {
            let to = block_number(edge.to);
            require!(self.laid_out.contains(edge.to), "its successor {to} is not in the layout");
            require!(edge.to != Function::ENTRY, "it jumps to the entry");
            let params = &self.function.blocks[edge.to].params;
            require!(edge.args.len() == params.len(), "its arguments do not match block {to}'s");
            if block.has_abnormal_edges() && !self.is_reloaded() {
                let is_alone = self.pred_counts[edge.to.index()] == 1 && params.is_empty();
                require!(is_alone, "its abnormal edge is not the only way into block {to}");
            }
            for (argument, &param) in edge.args.iter().zip(params) {
                self.passed(argument, self.function.mode_of(param))?;
            }
        }
        Ok(())
    }

    fn insn(&self, insn: &Insn) -> Verdict {
        let scope = insn.location.scope;
        require!(scope.index() < self.function.scopes.len().max(1), "its scope does not exist");
        let mut verdict = Ok(());
        let own = if let Kind::Call(call) = &insn.kind { call.clobbers } else { RegSet::EMPTY };
        insn.each_reg(|reg, role| {
            if verdict.is_ok() && !(reg.is_hard() && own.contains(reg)) {
                verdict = self.reg(reg, role);
            }
        });
        verdict?;
        match &insn.kind {
            Kind::Machine(insn) => self.machine(insn),
            Kind::Entry(bindings) | Kind::Return(bindings) => self.bindings(bindings),
            Kind::Call(call) | Kind::TailCall(call) => self.call(call),
            Kind::Bind(bind) => {
                let variable = bind.bind.variable;
                require!(variable.index() < self.function.variables.len(), "no such variable");
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn machine(&self, insn: &x86::Insn) -> Verdict {
        require!(insn.is_valid(), "no form takes {insn:?}");
        for (operand, constraint) in insn.constrained() {
            if let Some(pseudo) = operand.reg().filter(|reg| reg.is_pseudo()) {
                let class = RegClass::of(self.function.mode_of(pseudo));
                require!(constraint.class == Some(class), "{pseudo} is of the wrong class");
            }
        }
        if self.is_reloaded() {
            // The soft frame registers will become hard ones.
            let mut hardened = *insn;
            hardened.each_reg_mut(|reg, _| *reg = if reg.is_virtual() { Reg::RBP } else { *reg });
            require!(hardened.is_strict(), "{insn:?} breaks a constraint");
        }
        Ok(())
    }

    fn call(&self, call: &Call) -> Verdict {
        self.machine(&call.insn)?;
        self.bindings(&call.args)?;
        self.bindings(&call.results)?;
        let overwrites_results = call.results.iter().all(|it| call.clobbers.contains(it.reg));
        require!(overwrites_results, "a result is in a register that it does not clobber");
        Ok(())
    }

    fn bindings(&self, bindings: &[Binding]) -> Verdict {
        for (position, &Binding { reg, mode, value }) in bindings.iter().enumerate() {
            require!(bindings[..position].iter().all(|it| it.reg != reg), "{reg} is bound twice");
            require!(reg.class() == Some(RegClass::of(mode)), "{reg} cannot hold {mode}");
            if self.is_reloaded() {
                require!(value == Operand::Reg(reg), "{value:?} is not in {reg}");
            } else {
                self.passed(&value, mode)?;
            }
        }
        Ok(())
    }

    /// What an edge or a binding passes.
    fn passed(&self, value: &Operand, mode: Mode) -> Verdict {
        match *value {
            Operand::Reg(reg) => {
                self.reg(reg, Role::Use)?;
                let class = RegClass::of(self.function.mode_of(reg));
                require!(class == RegClass::of(mode), "{reg} is passed as {mode}");
            }
            Operand::Mem(mem) => {
                require!(!mem.regs().any(Reg::is_pseudo), "a passed address names a pseudo");
            }
            Operand::Imm(_) | Operand::Address(..) => {}
            Operand::Label(_) | Operand::Cond(_) => return Err(format!("{value:?} is no value")),
        }
        Ok(())
    }

    fn reg(&self, reg: Reg, role: Role) -> Verdict {
        let stage = self.function.stage;
        let may_appear = match reg {
            Reg::FRAME | Reg::ARGP => stage < Stage::Framed,
            _ if reg.is_virtual() => stage == Stage::Expanded,
            _ if reg.is_pseudo() => stage < Stage::Reloaded,
            Reg::RSP | Reg::RBP => true,
            _ if self.function.frame.fixed.contains(reg) => true,
            _ => !reg.is_hard() || stage >= Stage::Reloaded,
        };
        require!(may_appear, "{reg} may not appear at the stage {stage:?}");
        if let Some(index) = reg.pseudo_index() {
            require!(index < self.function.pseudos.len(), "{reg} does not exist");
            require!(role.writes() || self.is_defined[index], "nothing defines {reg}");
        }
        Ok(())
    }
}
