//! The moves on edges: arguments go to parameters, and split webs change places.
//!
//! They go before the source's jump if that is all it does, or else at the start of a target that
//! has no other predecessor, or else in a new block.

use gimlet_base::Location;

use super::Reloader;
use super::parallel::Move;
use super::place::Value;
use crate::ira::{EdgeCopy, EdgeId, after, before};
use crate::{BlockId, Edge, Insn};

/// A move on an edge, and where the source gave the value, if it is an argument.
type EdgeMove = (EdgeId, Move, Location);

impl Reloader<'_> {
    pub(super) fn edges(&mut self) {
        let mut moves = self.edge_moves();
        moves.sort_by_key(|&(edge, ..)| edge);
        for &block in &self.function.layout {
            self.function.blocks[block].succs.iter_mut().for_each(|edge| edge.args = Vec::new());
        }
        let mut added = Vec::new();
        for moves in moves.chunk_by(|a, b| a.0 == b.0) {
            moves.iter().for_each(|&(_, it, _)| self.mover.add(it));
            if !self.mover.is_idle() {
                added.extend(self.emit_on_edge(moves));
            }
        }
        self.follow_asm_gotos();
        self.place_after_sources(&added);
    }

    fn edge_moves(&mut self) -> Vec<EdgeMove> {
        let allocation = self.allocation;
        let transfers = allocation.transfers.on_edges.iter();
        let mut moves: Vec<_> =
            transfers.map(|&(edge, it)| (edge, self.transfer_move(it), Location::NONE)).collect();
        for (position, &EdgeCopy { edge, param, arg }) in
            allocation.program.edge_copies.iter().enumerate()
        {
            let to = self.accessed(param);
            let (block, successor) = allocation.program.source_of(edge);
            let Edge { args, sources, .. } = &self.function.blocks[block].succs[successor];
            let index = allocation.program.position_of(param);
            let (value, source) = (args[index], sources[index]);
            let from = match arg {
                Some(arg) => self.accessed(arg),
                None => self.constants.add(value, to.mode, &mut self.function.constants),
            };
            moves.push((edge, Move { from, to }, source));
            if allocation.transfers.stored_copies.contains(&position) {
                let to = self.web_value(allocation.web_of(param), None);
                moves.push((edge, Move { from, to }, source));
            }
        }
        moves
    }

    /// Emits the moves that wait. Returns the source and the new block, if the edge needed one.
    fn emit_on_edge(&mut self, moves: &[EdgeMove]) -> Option<(BlockId, BlockId)> {
        let (program, id) = (&self.allocation.program, moves[0].0);
        let edge = program.edges[id];
        let (from, to) = (&program.blocks[edge.from], &program.blocks[edge.to]);
        let jump = self.function.blocks[from.id].terminator();
        self.origin = (jump.location, jump.statement.filter(|_| from.only_jumps));
        self.move_between(after(from.last), before(to.label));
        name_sources(&mut self.out, moves.iter().map(|&(_, it, source)| (it.to, source)));
        let middle =
            edge.is_critical.then(|| self.function.split_edge(from.id, program.source_of(id).1));
        let (block, position) = match middle {
            Some(middle) => (middle, 0),
            None if from.only_jumps => (from.id, self.function.blocks[from.id].body().len()),
            None => (to.id, 0),
        };
        self.function.blocks[block].insns.splice(position..position, self.out.drain(..));
        Some((from.id, middle?))
    }

    fn follow_asm_gotos(&mut self) {
        let function = &mut *self.function;
        for (block, insns) in &self.after_jumps {
            for edge in function.blocks[*block].succs.clone() {
                let copy = |insn: &Insn| function.derived_insn(insn.kind.clone(), insn);
                let copies: Vec<Insn> = insns.iter().map(copy).collect();
                function.blocks[edge.to].insns.splice(0..0, copies);
            }
        }
    }

    /// Moves the new blocks, which are last in the layout and in the order of their sources.
    fn place_after_sources(&mut self, added: &[(BlockId, BlockId)]) {
        if added.is_empty() {
            return;
        }
        let mut added = added.iter().peekable();
        self.function.layout.clear();
        for block in &self.allocation.program.blocks {
            self.function.layout.push(block.id);
            while let Some(&(_, middle)) = added.next_if(|it| it.0 == block.id) {
                self.function.layout.push(middle);
            }
        }
    }
}

/// An insn that puts an argument in its register comes from where that value was given.
pub(super) fn name_sources(insns: &mut [Insn], arguments: impl Iterator<Item = (Value, Location)>) {
    for (to, source) in arguments {
        let Some(reg) = to.reg().filter(|_| !source.span.is_none()) else { continue };
        let sets_it = |insn: &&mut Insn| {
            insn.machine().and_then(|it| it.operands().first()?.reg()) == Some(reg)
        };
        if let Some(insn) = insns.iter_mut().rfind(sets_it) {
            (insn.location, insn.statement) = (source, None);
        }
    }
}
