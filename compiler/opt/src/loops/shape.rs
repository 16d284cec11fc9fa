//! The ways into and out of a loop.

use gimlet_base::graph::{Loop, LoopId};
use gimlet_base::{Location, Span};
use gimlet_gimple::{BlockId, EdgeId, Function, Loops, StatementId, ValueId};
use smallvec::SmallVec;

use crate::Context;
use crate::analysis::cost::block_size;

/// One loop of a function's loop tree.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub loops: &'a Loops,
    pub id: LoopId,
}

impl std::ops::Deref for Shape<'_> {
    type Target = Loop<BlockId>;

    fn deref(&self) -> &Loop<BlockId> {
        &self.loops[self.id]
    }
}

/// Every loop, inner ones first.
pub fn shapes(loops: &Loops) -> impl DoubleEndedIterator<Item = Shape<'_>> {
    loops.iter().map(move |(id, _)| Shape { loops, id })
}

impl Shape<'_> {
    pub fn contains(self, block: BlockId) -> bool {
        self.loops.contains(self.id, block)
    }

    /// Whether a block is in this loop, and in none inside it.
    pub fn owns(self, block: BlockId) -> bool {
        self.loops.innermost(block) == Some(self.id)
    }

    pub fn is_invariant(self, function: &Function, value: ValueId) -> bool {
        !self.contains(function.home(value))
    }

    pub fn entries(self, function: &Function) -> SmallVec<[EdgeId; 4]> {
        let incoming = function.incoming(self.header).iter().copied();
        incoming.filter(|&edge| !self.contains(function[edge].from())).collect()
    }

    /// The one edge into the loop, once there are preheaders.
    pub fn entry(self, function: &Function) -> EdgeId {
        self.entries(function)[0]
    }

    pub fn is_exiting(self, function: &Function, block: BlockId) -> bool {
        function.outgoing(block).iter().any(|&edge| !self.contains(function[edge].to()))
    }

    pub fn statements(self, function: &Function) -> impl Iterator<Item = StatementId> {
        self.loops[self.id].blocks.iter().flat_map(|&block| function.code(block))
    }

    pub fn size(self, function: &Function) -> usize {
        self.blocks.iter().map(|&block| block_size(function, block)).sum()
    }

    /// Where to put a remark about the loop: at its test, if it has one.
    pub fn location(self, function: &Function) -> Location {
        let tests = self.latches.iter().chain(&self.blocks);
        let test = tests.filter_map(|&block| function.terminator(block)).next();
        test.map_or(Location::NONE, |test| function[test].location)
    }
}

/// Gives each loop a block that leads only to its header, and through which alone it is entered.
pub fn add_preheaders(function: &mut Function, context: &mut Context) {
    let loops = context.loops(function);
    let entries: Vec<_> = shapes(&loops).map(|it| (it.header, it.entries(function))).collect();
    for (header, entries) in entries {
        match entries[..] {
            [only]
                if function[only].from() != BlockId::ENTRY
                    && function.fallthrough(function[only].from()).is_some() => {}
            [only] => _ = function.split_edge(only),
            _ => join_entries(function, header, &entries),
        }
    }
}

fn join_entries(function: &mut Function, header: BlockId, entries: &[EdgeId]) {
    let preheader = function.new_block();
    let arguments: Vec<Vec<(ValueId, Span)>> =
        entries.iter().map(|&edge| function.edge_arguments(edge).collect()).collect();
    entries.iter().for_each(|&edge| function.redirect_edge(edge, preheader));
    let mut joined = arguments[0].clone();
    for (index, (value, _)) in joined.iter_mut().enumerate() {
        if arguments.iter().any(|along| along[index].0 != *value) {
            let (phi, result) = function.add_phi(preheader, function.ty(*value));
            for (&edge, along) in entries.iter().zip(&arguments) {
                function.set_phi_argument(phi, edge, along[index].0, along[index].1);
            }
            *value = result;
        }
    }
    let edge = function.add_edge(preheader, header);
    function.set_edge_arguments(edge, &joined);
}
