//! The allocation's checker: runs the reloaded code on symbols instead of values.
//!
//! It knows, for each register and spill slot, which pseudos it holds on every path. Moves carry
//! that knowledge along, and each insn that survived must find the pseudos of its original in its
//! operands. A copy between pseudos, and the passing of an edge's arguments, only give a value one
//! more name. The allocator's tables are not trusted: its ranges serve only to forget dead names.

mod holdings;

use gimlet_base::{BitSet, FxHashMap, IndexVec, index_vec};
use gimlet_x86::{self as x86, Anchor, Constant, Mode, Operand, Reg, RegSet, Role, pat};
use smallvec::SmallVec;

use crate::ira::{
    GlobalAllocation, LiveRanges, Remat, as_copy, before, commutative_pair, move_mode,
};
use crate::{Block, BlockId, Edge, Function, Insn, Kind};
use holdings::{Holdings, Name, Spot};

/// The function before `reload`.
pub struct Original {
    blocks: IndexVec<BlockId, Block>,
    /// Insns from this id on are `reload`'s own.
    insn_bound: usize,
}

impl Original {
    pub fn new(function: &Function) -> Self {
        Self { blocks: function.blocks.clone(), insn_bound: function.insn_bound() }
    }
}

pub fn check(
    original: &Original,
    function: &Function,
    allocation: &GlobalAllocation,
) -> Result<(), String> {
    let mut checker = Checker {
        original,
        function,
        allocation,
        live_ranges: allocation.live_ranges(),
        constants: FxHashMap::default(),
        entries: index_vec![None; function.blocks.len()],
        changed: BitSet::from_iter([Function::ENTRY]),
    };
    checker.entries[Function::ENTRY] = Some(Holdings::default());
    // Knowledge only shrinks, so a fault that shows before the fixed point is a fault there too.
    while !checker.changed.is_empty() {
        for &block in &function.layout {
            if checker.changed.remove(block) {
                checker.block(block)?;
            }
        }
    }
    Ok(())
}

/// The bytes of the largest register.
const WHOLE: u32 = 32;

/// What identifies a constant, whichever insn makes it.
#[derive(PartialEq, Eq, Hash)]
enum Meaning {
    Bits([u128; 2]),
    /// What is loaded from there. A stack argument may be narrower than its pseudo.
    Memory(x86::Mem),
    Other(Remat),
}

struct Checker<'a> {
    original: &'a Original,
    function: &'a Function,
    allocation: &'a GlobalAllocation,
    live_ranges: LiveRanges,
    constants: FxHashMap<Meaning, u32>,
    /// What holds at the start of each block; `None` until a path reaches it.
    entries: IndexVec<BlockId, Option<Holdings>>,
    changed: BitSet<BlockId>,
}

impl Checker<'_> {
    fn block(&mut self, id: BlockId) -> Result<(), String> {
        let mut state = self.entries[id].clone().expect("the block was reached");
        let (new, old) = (&self.function.blocks[id], self.original.blocks.get(id));
        let is_real = |insn: &&Insn| !insn.is_debug();
        let mut originals = old.iter().flat_map(|it| &it.insns).filter(is_real).peekable();
        let insns: Vec<&Insn> = new.insns.iter().filter(is_real).collect();
        let (old_edges, only_jumps) =
            (old.map(|it| &it.succs), new.terminator().kind == Kind::Jump);
        let bound = self.original.insn_bound;
        for run in insns.split_inclusive(|insn| insn.id.index() < bound) {
            // What became moves, or nothing, takes effect before the moves that stand for it.
            let survivor = run.last().filter(|insn| insn.id.index() < bound);
            while let Some(gone) = originals.next_if(|it| Some(it.id) != survivor.map(|it| it.id)) {
                self.rename(gone, &mut state)?;
            }
            if let Some(edges) = old_edges
                .filter(|_| only_jumps && originals.peek().is_some_and(|it| it.is_terminator()))
            {
                self.pass_arguments(&edges[0], &mut state);
            }
            for insn in run {
                match originals.next_if(|it| it.id == insn.id) {
                    Some(original) => self.survivor(original, insn, &mut state)?,
                    None => self.addition(insn, &mut state)?,
                }
            }
        }
        for (index, edge) in new.succs.iter().enumerate() {
            let mut state = state.clone();
            if let Some(edges) = old_edges.filter(|_| !only_jumps) {
                self.pass_arguments(&edges[index], &mut state);
            }
            self.arrive(edge.to, state);
        }
        Ok(())
    }

    fn arrive(&mut self, block: BlockId, mut state: Holdings) {
        let program = &self.allocation.program;
        if let Some(&index) = program.block_indices.get(block) {
            let point = before(program.blocks[index].label);
            state.forget_pseudos(|pseudo| !self.live_ranges.includes(pseudo, point));
        }
        let has_changed = match &mut self.entries[block] {
            Some(known) => known.intersect(&state),
            unreached => unreached.replace(state).is_none(),
        };
        if has_changed {
            self.changed.insert(block);
        }
    }

    fn size_of(&self, pseudo: Reg) -> u32 {
        move_mode(self.function.mode_of(pseudo)).size()
    }

    /// Numbers a constant as it is in a place of `size` bytes.
    fn constant(&mut self, remat: Remat, size: u32) -> u32 {
        let pooled = remat.memory().filter(|mem| mem.disp == 0).and_then(|mem| match mem.anchor {
            Anchor::Constant(id) => Some(self.function.constants[id]),
            _ => None,
        });
        let meaning = match (pooled, remat.source) {
            (Some(Constant { bits, .. }), _) => Meaning::Bits(bits),
            (_, Some(Operand::Imm(value))) => {
                Meaning::Bits([low_bytes(value, size.min(remat.mode.size())), 0])
            }
            _ if remat.pattern == pat::CLEAR_SSE => Meaning::Bits([0; 2]),
            _ => remat.memory().map_or(Meaning::Other(remat), Meaning::Memory),
        };
        self.number(meaning)
    }

    fn number(&mut self, meaning: Meaning) -> u32 {
        let next = self.constants.len() as u32;
        *self.constants.entry(meaning).or_insert(next)
    }

    /// The name of what an edge or a binding passes.
    fn argument(&mut self, operand: Operand, mode: Mode) -> Name {
        match operand {
            Operand::Reg(reg) => Name::Reg(reg),
            Operand::Imm(value) => Name::Constant(
                self.number(Meaning::Bits([low_bytes(value, move_mode(mode).size()), 0])),
            ),
            _ => Name::Constant(
                self.constant(Remat::of_operand(operand, mode, &mut IndexVec::new()), 8),
            ),
        }
    }

    fn pass_arguments(&mut self, edge: &Edge, state: &mut Holdings) {
        let pairs = self.original.blocks[edge.to].params.iter().zip(&edge.args);
        let pass = |(&param, &arg): (&Reg, &Operand)| {
            (param, self.argument(arg, self.function.mode_of(param)), self.size_of(param))
        };
        state.alias(&pairs.map(pass).collect::<Vec<_>>());
    }

    /// An insn that is gone must have been a copy, or have made a constant.
    fn rename(&mut self, gone: &Insn, state: &mut Holdings) -> Result<(), String> {
        let lost = || format!("insn {} has vanished", gone.id);
        let insn = gone.machine().ok_or_else(lost)?;
        let (to, from, size) = match (as_copy(insn), insn[0].reg().zip(Remat::of_insn(insn))) {
            (Some((from, to)), _) => (to, Name::Reg(from), move_mode(insn.mode).size()),
            (_, Some((to, remat))) => (to, Name::Constant(self.constant(remat, WHOLE)), WHOLE),
            _ => return Err(lost()),
        };
        state.alias(&[(to, from, size.min(self.size_of(to)))]);
        Ok(())
    }

    /// Where an operand of the new code reads or writes, if it is a place for pseudos.
    fn spot(&mut self, operand: &Operand, mode: Mode) -> Option<Spot> {
        match *operand {
            Operand::Reg(reg) => Some(Spot::Reg(reg)),
            Operand::Mem(mem) if mem.base == Some(Reg::FRAME) => Some(Spot::Slot(mem.disp)),
            _ => {
                let remat = Remat::of_insn(&x86::Insn::mov(mode, Reg::RAX, *operand))?;
                Some(Spot::Constant(self.constant(remat, WHOLE)))
            }
        }
    }

    /// An insn that `reload` made: a move, a constant, or the jump of a new block.
    fn addition(&mut self, insn: &Insn, state: &mut Holdings) -> Result<(), String> {
        let strange = || format!("insn {} is new, but is no move: {:?}", insn.id, insn.kind);
        let Some(machine) = insn.machine() else {
            return if insn.kind == Kind::Jump { Ok(()) } else { Err(strange()) };
        };
        let to = self.spot(&machine[0], machine.mode).ok_or_else(strange)?;
        self.check_saved(insn, to)?;
        if let Some(remat) = Remat::of_insn(machine) {
            state.copy(Spot::Constant(self.constant(remat, WHOLE)), to, WHOLE);
            // A narrow pseudo may have been coalesced with a wide one.
            state.share(Spot::Constant(self.constant(remat, 4)), to, 4);
            return Ok(());
        }
        let from = self.spot(&machine[1], machine.mode).ok_or_else(strange)?;
        match machine.pattern {
            pat::SWAP => state.swap(from, to),
            _ if machine.as_move().is_some() => state.copy(from, to, machine.mode.size()),
            _ => return Err(strange()),
        }
        Ok(())
    }

    fn check_saved(&self, insn: &Insn, written: Spot) -> Result<(), String> {
        let unsaved = RegSet::CALLEE_SAVED - self.function.frame.saved - self.function.frame.fixed;
        match written {
            Spot::Reg(reg) if unsaved.contains(reg) => {
                Err(format!("insn {} writes {reg}, which is not saved", insn.id))
            }
            _ => Ok(()),
        }
    }

    fn survivor(&mut self, old: &Insn, new: &Insn, state: &mut Holdings) -> Result<(), String> {
        if let Err(fault) = self.check_inputs(old, new, state) {
            let swapped = commuted(old, new).ok_or_else(|| fault.clone())?;
            self.check_inputs(&swapped, new, state).map_err(|_| fault)?;
        }
        match &new.kind {
            Kind::Call(call) => state.clobber(call.clobbers),
            Kind::Asm(asm) | Kind::AsmGoto(asm) => state.clobber(asm.clobbers),
            _ => {}
        }
        let mut written = SmallVec::<[Spot; 4]>::new();
        for (old_operand, new_operand, role) in paired_operands(old, new) {
            let Some(pseudo) = old_operand.reg().filter(|reg| reg.is_pseudo() && role.writes())
            else {
                continue;
            };
            let size = self.size_of(pseudo);
            let spot = self.spot(&new_operand, Mode::DI).filter(|it| !written.contains(it));
            let spot = spot.ok_or_else(|| format!("insn {} has no place for {pseudo}", new.id))?;
            self.check_saved(new, spot)?;
            written.push(spot);
            state.define(pseudo, spot, size);
            if let Some(remat) = old.machine().and_then(Remat::of_insn) {
                state.also_define(pseudo, Spot::Constant(self.constant(remat, WHOLE)), size);
            }
        }
        Ok(())
    }

    fn check_inputs(&mut self, old: &Insn, new: &Insn, state: &Holdings) -> Result<(), String> {
        let operands = paired_operands(old, new);
        let bindings = match &old.kind {
            Kind::Call(call) | Kind::TailCall(call) => &call.args[..],
            Kind::Return(values) => values,
            _ => &[],
        };
        let mut wanted = SmallVec::<[(Name, Option<Spot>); 8]>::new();
        for binding in bindings.iter().filter(|it| it.value.reg().is_none()) {
            wanted.push((self.argument(binding.value, binding.mode), Some(Spot::Reg(binding.reg))));
        }
        for &(from, to, role) in &operands {
            match (from, to) {
                (Operand::Reg(reg), _)
                    if reg.is_pseudo() && role.reads() && to != Reg::RSP.into() =>
                {
                    wanted.push((
                        Name::Reg(reg),
                        self.spot(&to, move_mode(self.function.mode_of(reg))),
                    ));
                }
                (Operand::Mem(from), Operand::Mem(to)) => {
                    let regs = from.regs().zip(to.regs()).filter(|(reg, _)| reg.is_pseudo());
                    wanted.extend(regs.map(|(from, to)| (Name::Reg(from), Some(Spot::Reg(to)))));
                }
                _ => {}
            }
        }
        for (name, spot) in wanted {
            if !spot.is_some_and(|spot| state.holds(spot, name)) {
                return Err(format!(
                    "insn {} looks for {name:?} in {spot:?}, which may not hold it",
                    new.id
                ));
            }
        }
        check_early_results(new, &operands)
    }
}

fn low_bytes(value: i64, size: u32) -> u128 {
    (value as u64 & u64::MAX >> (64 - 8 * size.min(8))).into()
}

type Pairs = SmallVec<[(Operand, Operand, Role); 8]>;

/// Each operand of an insn, what has become of it, and its role.
fn paired_operands(old: &Insn, new: &Insn) -> Pairs {
    let (mut pairs, mut position) = (Pairs::new(), 0);
    old.each_operand(|&operand, role| pairs.push((operand, operand, role)));
    new.each_operand(|&operand, _| {
        pairs.get_mut(position).into_iter().for_each(|pair| pair.1 = operand);
        position += 1;
    });
    pairs
}

/// The original with its commutative inputs swapped, if the new insn may mean that.
fn commuted(old: &Insn, new: &Insn) -> Option<Insn> {
    let mut insn = *old.machine()?;
    let (first, second) = commutative_pair(&insn)?;
    insn.operands_mut().swap(first, second);
    let agrees = insn.pattern != pat::CMOV || insn[3] != new.machine()?[3];
    agrees.then(|| Insn { kind: insn.into(), ..old.clone() })
}

/// A result that is written early shares its register with no input but one that is tied to it.
fn check_early_results(insn: &Insn, operands: &Pairs) -> Result<(), String> {
    let is_tied = |index: usize| match &insn.kind {
        Kind::Asm(asm) | Kind::AsmGoto(asm) => asm.operands[index].tied_to.is_some(),
        _ => false,
    };
    let early = operands.iter().filter(|it| it.2 == Role::EarlyDef).filter_map(|it| it.1.reg());
    for result in early.filter(|reg| reg.is_hard()) {
        let mentions =
            |(index, &(_, operand, role)): (usize, &(Operand, Operand, Role))| match operand {
                Operand::Mem(mem) => mem.regs().any(|reg| reg == result),
                _ => role == Role::Use && operand == result.into() && !is_tied(index),
            };
        if operands.iter().enumerate().any(mentions) {
            return Err(format!("insn {} overwrites {result} before it reads it", insn.id));
        }
    }
    Ok(())
}
