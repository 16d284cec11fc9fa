//! Carries out the allocator's decisions, and makes every constraint hold.
//!
//! Each pseudo gives way to its register, or to its spill slot where the insn takes memory. Moves
//! bring operands to the registers that ties, calls and `asm` insist on, join the pieces of split
//! webs, and pass the arguments of edges.
//!
//! ```text
//! (set r70 (ashift r68 r69))         (set ax si)
//!                              =>    (set cx (mem (plus frame -8)))
//!                                    (set ax (ashift ax cx))
//! ```

mod check;
mod debug;
mod edges;
mod local;
mod operands;
mod parallel;
mod place;
#[cfg(test)]
mod tests;

use std::iter::Peekable;
use std::slice;

use gimlet_base::{BitSet, Location, Options};
use gimlet_gimple::StatementId;
use gimlet_x86::RegSet;

use crate::ira::{
    AccessId, Allocation, BlockData, BlockIndex, GlobalAllocation, Phase, Point, Step, Transfer,
    WebId, before,
};
use crate::{BlockId, Function, Insn, Kind, Stage};
use parallel::Mover;
use place::Constants;

/// Under `-fchecking`, says what the allocator's checker finds wrong with the result.
pub fn run(
    function: &mut Function,
    allocation: Allocation,
    options: &Options,
) -> Result<(), String> {
    let original = options.checking.then(|| check::Original::new(function));
    let has_binds = options.debug_info || options.is_gimple;
    let bound = if has_binds { debug::bound_pseudos(function) } else { BitSet::default() };
    let described = match allocation {
        Allocation::Local(allocation) => {
            let described = options.checking.then(|| Box::new(allocation.described(function)));
            local::reload(function, &allocation, bound);
            described
        }
        Allocation::Global(allocation) => {
            reload(function, &allocation, bound);
            Some(allocation)
        }
    };
    function.stage = Stage::Reloaded;
    original.zip(described).map_or(Ok(()), |(original, it)| check::check(&original, function, &it))
}

fn reload(function: &mut Function, allocation: &GlobalAllocation, bound: BitSet<WebId>) {
    let mut reloader = Reloader {
        bound,
        function,
        allocation,
        transfers: allocation.transfers.in_blocks.iter().peekable(),
        constants: Constants::new(allocation),
        mover: Mover::default(),
        step: 0,
        access: AccessId::new(0),
        origin: (Location::NONE, None),
        out: Vec::new(),
        after_jumps: Vec::new(),
    };
    for index in allocation.program.blocks.indices() {
        reloader.block(index);
    }
    reloader.edges();
}

struct Reloader<'a> {
    function: &'a mut Function,
    allocation: &'a GlobalAllocation,
    /// Those that are still to come.
    transfers: Peekable<slice::Iter<'a, (Step, Phase, Transfer)>>,
    constants: Constants,
    mover: Mover,
    /// The pseudos that some bind names.
    bound: BitSet<WebId>,

    step: Step,
    /// The next access of the current insn.
    access: AccessId,
    /// What new insns are said to come from.
    origin: (Location, Option<StatementId>),
    out: Vec<Insn>,
    /// What follows each `asm goto`, and so must begin each of its successors.
    after_jumps: Vec<(BlockId, Vec<Insn>)>,
}

impl Reloader<'_> {
    fn block(&mut self, index: BlockIndex) {
        let BlockData { id, label, .. } = self.allocation.program.blocks[index];
        let block = &mut self.function.blocks[id];
        let (params, insns) = (std::mem::take(&mut block.params), std::mem::take(&mut block.insns));
        self.out.reserve(insns.len() + insns.len() / 4 + 2);
        self.step = label;
        self.origin = (Location::NONE, None);
        self.note_parameters(&params);
        self.transfer(self.step + 1, Phase::Store);
        for mut insn in insns {
            if insn.is_debug() {
                self.bind_constants(&mut insn);
                self.out.push(insn);
            } else {
                self.next_step(insn);
            }
        }
        let end = self.out.iter().rposition(Insn::is_terminator).expect("a block has one") + 1;
        if end < self.out.len() {
            self.after_jumps.push((id, self.out.split_off(end)));
        }
        self.function.blocks[id].insns = std::mem::take(&mut self.out);
    }

    #[inline]
    fn next_step(&mut self, insn: Insn) {
        self.step += 1;
        self.access = self.allocation.program.first_access(self.step);
        self.origin = (insn.location, insn.statement);
        self.transfer(self.step, Phase::Shuffle);
        self.transfer(self.step, Phase::Fetch);
        self.rewrite(insn);
        self.transfer(self.step + 1, Phase::Store);
    }

    /// Emits the transfers of one phase before a step.
    #[inline]
    fn transfer(&mut self, step: Step, phase: Phase) {
        let is_due = |it: &&(Step, Phase, Transfer)| (it.0, it.1) == (step, phase);
        if self.transfers.peek().is_some_and(is_due) {
            while let Some(&(.., transfer)) = self.transfers.next_if(is_due) {
                self.mover.add(self.transfer_move(transfer));
            }
            self.move_between(before(step) - 1, before(step));
        }
    }

    /// Emits the moves that wait, which lead from the state at one point to that at another.
    #[inline]
    fn move_between(&mut self, from: Point, to: Point) {
        if !self.mover.is_idle() {
            let busy = |point: Point| self.allocation.busy.get(point as usize).copied();
            self.flush_moves(busy(from).unwrap_or_default() | busy(to).unwrap_or_default());
        }
    }

    fn flush_moves(&mut self, busy: RegSet) {
        let free = self.allocation.writable - busy;
        for insn in self.mover.resolve(free, &self.constants, &mut self.function.frame) {
            self.out.push(self.function.new_insn(insn, self.origin.0, self.origin.1));
        }
    }

    fn emit(&mut self, kind: Kind) {
        self.out.push(self.function.new_insn(kind, self.origin.0, self.origin.1));
    }
}
