//! RTL as text, in the S-expressions of GCC's dumps.
//!
//! ```text
//! ;; basic block 3, frequency 0.50
//! ;;  pred: 2
//! (insn 7 (set (reg:SI 66 [ sum ])
//!         (plus:SI (reg:SI 64 [ a ])
//!             (const_int 1 [0x1]))) {addsi3})
//! ```
//!
//! An insn shows its own id but not its neighbours', so that two dumps differ only where a pass
//! changed something.

mod body;
mod debug;
mod operand;
mod sexp;

use gimlet_base::{FxHashMap, Interner, Symbols};
use gimlet_gimple::VariableId;
use gimlet_x86::{Mode, Operand, Reg};
pub use sexp::Sexp;

use crate::{Block, BlockId, Cfg, Edge, Function, Insn, Kind, Note, Param};

/// The number that dumps give a block. As in GCC, 0 and 1 stand for the entry and the exit.
pub fn block_number(block: BlockId) -> u32 {
    block.index() as u32 + 2
}

pub struct Printer<'a> {
    function: &'a Function,
    symbols: &'a Symbols,
    names: &'a Interner,
    variables: FxHashMap<Reg, VariableId>,
}

impl<'a> Printer<'a> {
    pub fn new(function: &'a Function, symbols: &'a Symbols, names: &'a Interner) -> Self {
        let variables = function.variable_pseudos.iter().copied().collect();
        Self { function, symbols, names, variables }
    }

    pub fn function(&self) -> String {
        let function = self.function;
        let mut lines = vec![format!(";; Function {}", self.symbols[function.symbol].name)];
        lines.extend(function.params.iter().map(|param| self.param(param)));
        let cfg = Cfg::new(function);
        for (id, block) in function.ordered_blocks() {
            let number = block_number(id);
            lines.push(format!("\n;; basic block {number}, frequency {:.2}", block.frequency));
            let preds = cfg.preds(id).iter().map(|&pred| block_number(pred).to_string());
            lines.push(format!(";;  pred: {}", list_or(preds, "ENTRY")));
            if !block.params.is_empty() {
                let params = block.params.iter().map(|&reg| self.own_mode_operand(&reg.into()));
                lines.push(format!(";;  params: {}", list_or(params, "")));
            }
            lines.extend(block.insns.iter().map(|insn| self.insn(block, insn)));
            let succs = block.succs.iter().map(|edge| self.edge(edge));
            let leaves = block.insns.last().is_some_and(|last| last.kind != Kind::Unreachable);
            lines.push(format!(
                ";;  succ: {}",
                list_or(succs, if leaves { "EXIT" } else { "none" })
            ));
        }
        lines.join("\n") + "\n"
    }

    /// One insn of `block`.
    pub fn insn(&self, block: &Block, insn: &Insn) -> String {
        let class = match insn.kind {
            Kind::Bind(_) | Kind::Note(Note::Statement) => "debug_insn",
            Kind::Note(_) => "note",
            Kind::Call(ref call) if call.leaves_function() => "call_insn",
            Kind::TailCall(_) => "call_insn/j",
            Kind::Unreachable => "barrier",
            _ if insn.is_terminator() => "jump_insn",
            _ => "insn",
        };
        let (id, body) = (insn.id.index(), self.body(block, insn).indented(2));
        match insn.kind {
            Kind::Unreachable => format!("({class} {id})"),
            _ if insn.is_debug() => format!("({class} {id} {body})"),
            _ => format!("({class} {id} {body} {{{}}})", pattern_name(insn)),
        }
    }

    pub fn variable(&self, variable: VariableId) -> &'a str {
        self.function.variables[variable].spelling(self.names)
    }

    /// The variable that a pseudo stands for.
    pub fn variable_in(&self, pseudo: Reg) -> Option<&'a str> {
        self.variables.get(&pseudo).map(|&variable| self.variable(variable))
    }

    /// An operand on one line, where no pattern gives it a mode.
    pub fn own_mode_operand(&self, operand: &Operand) -> String {
        let mode = operand.reg().map_or(Mode::BLK, |reg| self.function.mode_of(reg));
        self.operand(operand, mode).to_string()
    }

    fn param(&self, param: &Param) -> String {
        let places = |places: &[Operand]| {
            list_or(places.iter().map(|place| self.own_mode_operand(place)), "none")
        };
        let name = param.variable.map_or("<unnamed>", |variable| self.variable(variable));
        format!(
            ";; param {name}: incoming {}, home {}",
            places(&param.incoming),
            places(&param.home)
        )
    }

    fn edge(&self, edge: &Edge) -> String {
        let target = &self.function.blocks[edge.to];
        let mut text = format!("{} [{:.1}%]", block_number(edge.to), edge.probability * 100.0);
        for (argument, &param) in edge.args.iter().zip(&target.params) {
            text += &format!(" {}", self.value(argument, self.function.mode_of(param)));
        }
        text
    }
}

/// The name of the insn's pattern in the machine description, or of what it does instead.
pub fn pattern_name(insn: &Insn) -> String {
    let name = match &insn.kind {
        Kind::Machine(insn) => return insn.name(),
        Kind::Call(call) => return call.insn.name(),
        Kind::Entry(_) => "entry",
        Kind::Asm(_) | Kind::AsmGoto(_) => "asm",
        Kind::Bind(_) => "var_location",
        Kind::Note(_) => "note",
        Kind::Jump => "jump",
        Kind::Branch(_) => "jcc",
        Kind::Switch(..) => "tablejump",
        Kind::ComputedJump(_) => "indirect_jump",
        Kind::Return(_) => "simple_return",
        Kind::TailCall(_) => "sibcall",
        Kind::Unreachable => "barrier",
    };
    name.into()
}

fn list_or(items: impl Iterator<Item = String>, otherwise: &str) -> String {
    let list = items.collect::<Vec<_>>().join(", ");
    if list.is_empty() { otherwise.into() } else { list }
}
