//! `shrink_wrap`: moves the prologue past the early exits that can do without a frame.
//!
//! ```text
//! pushq %rbx                      testq %rdi, %rdi
//! movq  %rdi, %rbx                je    early
//! testq %rbx, %rbx                pushq %rbx
//! je    out               =>      movq  %rdi, %rbx
//! call  f                         call  f
//! out: popq %rbx                  popq  %rbx
//! ret                             early: ret
//! ```
//!
//! The *lobby* is the code that may run before the prologue. It gives up the callee-saved registers
//! for free ones, and gets its own copy of the blocks that it shares with the rest.

use gimlet_base::graph::Dominators;
use gimlet_base::{BitSet, FxHashMap};
use gimlet_x86::{self as x86, Mode, Operand, Reg, RegSet};

use crate::{Block, BlockId, Cfg, Context, Edge, Function, Insn, Kind, Note};

/// How many places are tried, each the dominator of the one before.
const ATTEMPTS: usize = 4;
const MOST_COPIED_INSNS: usize = 8;
/// The share of all runs that must come to need no frame.
const LEAST_GAIN: f32 = 0.15;

pub fn run(function: &mut Function, context: &mut Context) {
    let (frame, options) = (&function.frame, context.options);
    // The loop that probes a large frame needs a register.
    let may_probe = options.stack_clash_protection && frame.size + frame.outgoing_size >= 4096;
    if frame.needs_pointer
        || !frame.fixed.is_empty()
        || may_probe
        || options.optimize_size
        || !function.labels.is_empty()
    {
        return;
    }
    if needs_frame(function, &function.blocks[Function::ENTRY]) {
        return;
    }
    let blocks_that = |holds: &dyn Fn(&Block) -> bool| -> Vec<BlockId> {
        function.ordered_blocks().filter(|(_, block)| holds(block)).map(|(id, _)| id).collect()
    };
    let mut needy = blocks_that(&|block| needs_frame(function, block));
    if needy.is_empty() && !frame.saved.is_empty() {
        needy = blocks_that(&|block| needs_frame_or(frame.saved, block));
    }
    if needy.is_empty() {
        return;
    }
    let dominators = Dominators::new(&Cfg::new(function));
    let lowest = needy.into_iter().reduce(|a, b| dominators.common(a, b));
    let places = std::iter::successors(lowest, |&block| dominators.parent(block));
    let mut places = places.take_while(|&block| block != Function::ENTRY).take(ATTEMPTS);
    if let Some(plan) = places.find_map(|start| Plan::new(function, start)) {
        let location = function.blocks[plan.start].terminator().location;
        context.report.remark(true, location, || "early exits run without a frame".into());
        plan.carry_out(function);
    }
}

fn needs_frame(function: &Function, block: &Block) -> bool {
    // Loops keep the registers that they were given.
    let saved = if block.frequency > 1.0 { function.frame.saved } else { RegSet::EMPTY };
    needs_frame_or(saved, block)
}

fn needs_frame_or(saved: RegSet, block: &Block) -> bool {
    block.insns.iter().any(|insn| {
        let mut needs = matches!(insn.kind, Kind::Call(_) | Kind::Asm(_) | Kind::AsmGoto(_));
        insn.each_reg(|reg, _| needs |= reg.is_virtual() || saved.with(Reg::RSP).contains(reg));
        needs
    })
}

struct Plan {
    /// The prologue goes on the edges from the lobby to here.
    start: BlockId,
    lobby: Vec<BlockId>,
    /// The blocks that `start` reaches.
    framed: BitSet<BlockId>,
    /// Each callee-saved register of the lobby, with the one that stands in for it.
    stand_ins: Vec<(Reg, Reg)>,
}

impl Plan {
    fn new(function: &Function, start: BlockId) -> Option<Plan> {
        let framed = super::reachable_from(function, start, None);
        let lobby: Vec<_> =
            super::reachable_from(function, Function::ENTRY, Some(start)).iter().collect();
        let (mut copied, mut entering) = (0, 0.0);
        for &id in &lobby {
            let block = &function.blocks[id];
            if framed.contains(id) {
                let is_switch = matches!(block.terminator().kind, Kind::Switch(..));
                copied += if is_switch { MOST_COPIED_INSNS + 1 } else { block.length() };
            }
            let edges = block.succs.iter().filter(|edge| edge.to == start);
            entering += edges.map(|edge| block.frequency * edge.probability).sum::<f32>();
        }
        if copied > MOST_COPIED_INSNS || entering > 1.0 - LEAST_GAIN {
            return None;
        }
        Some(Plan { start, stand_ins: stand_ins(function, &lobby)?, lobby, framed })
    }

    fn carry_out(self, function: &mut Function) {
        let shared = self.lobby.iter().filter(|&&id| self.framed.contains(id));
        let mut own: FxHashMap<_, _> = shared.map(|&id| (id, function.copy_block(id))).collect();
        let prologue = function.new_block(function.blocks[self.start].frequency.min(1.0));
        own.insert(self.start, prologue);
        let own = |id: BlockId| own.get(&id).copied().unwrap_or(id);
        for &id in &self.lobby {
            let block = &mut function.blocks[own(id)];
            block.succs.iter_mut().for_each(|edge| edge.to = own(edge.to));
            block.insns.iter_mut().for_each(|insn| self.rename(insn));
            block.insns.retain(|insn| copy(insn).is_none_or(|(to, from)| to != from));
        }

        let location = super::first_location(function, self.start);
        let moves =
            self.stand_ins.iter().map(|&(to, from)| x86::Insn::mov(Mode::DI, to, from).into());
        let insns = moves.chain([Kind::Jump]).map(|kind| function.new_insn(kind, location, None));
        function.blocks[prologue].insns = insns.collect();
        function.blocks[prologue].succs.push(Edge::new(self.start, 1.0));
        function.layout.push(prologue);
        function.frame.prologue_block = Some(prologue);
    }

    fn rename(&self, insn: &mut Insn) {
        let rename = |reg: &mut Reg| {
            *reg = self.stand_ins.iter().find(|it| it.0 == *reg).map_or(*reg, |it| it.1);
        };
        match &mut insn.kind {
            Kind::Note(Note::Defined(_, Some(Operand::Reg(reg)))) => rename(reg),
            _ => insn.each_reg_mut(|reg, _| rename(reg)),
        }
    }
}

fn copy(insn: &Insn) -> Option<(Reg, Reg)> {
    let (to, from) = insn.machine()?.as_move()?;
    to.reg().zip(from.reg())
}

/// A register that only copies an argument is replaced by the argument's own, if that lasts. Any
/// other takes one that the lobby does not mention, and so cannot hold anything.
fn stand_ins(function: &Function, lobby: &[BlockId]) -> Option<Vec<(Reg, Reg)>> {
    let (mut mentioned, mut written, mut rewritten) = (RegSet::EMPTY, RegSet::EMPTY, RegSet::EMPTY);
    let mut sources = [None; 16];
    for insn in lobby.iter().flat_map(|&id| &function.blocks[id].insns) {
        let is_entry = matches!(insn.kind, Kind::Entry(_));
        insn.each_reg(|reg, role| {
            if RegSet::GENERAL.contains(reg) {
                mentioned.insert(reg);
                if role.writes() && !is_entry {
                    rewritten |= written & RegSet::of(&[reg]);
                    written.insert(reg);
                    sources[reg.index()] = copy(insn).map(|(_, from)| from);
                }
            }
        });
    }
    let mut free = (RegSet::CALL_CLOBBERED & RegSet::GENERAL) - mentioned;
    let stand_in = |saved: Reg| {
        let source = sources[saved.index()]
            .filter(|&it| !written.contains(it) && !rewritten.contains(saved));
        let chosen = source.filter(|&it| RegSet::CALL_CLOBBERED.contains(it)).or(free.first())?;
        free.remove(chosen);
        Some((saved, chosen))
    };
    (mentioned & RegSet::CALLEE_SAVED).iter().map(stand_in).collect()
}
