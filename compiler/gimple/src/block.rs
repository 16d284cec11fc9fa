//! The control-flow graph: blocks, edges, and the edits that keep PHIs in step with them.

use gimlet_base::graph::Graph;
use gimlet_base::{Location, Span, SymbolId, define_id};
use smallvec::SmallVec;

use crate::{Function, Op, Position, StatementId, Ty, ValueId};

define_id! { pub struct BlockId; }
define_id! { pub struct EdgeId; }

impl BlockId {
    /// In a CFG it is empty, with one successor and no predecessor.
    pub const ENTRY: BlockId = BlockId::new(0);
    /// It is empty, and follows every `Return`.
    pub const EXIT: BlockId = BlockId::new(1);
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Block {
    /// The symbol by which a computed goto reaches it. If the block goes, `final` still defines
    /// the symbol, somewhere in the function.
    pub label: Option<SymbolId>,
    pub(crate) first: Option<StatementId>,
    pub(crate) last: Option<StatementId>,
    pub(crate) incoming: SmallVec<[EdgeId; 4]>,
    pub(crate) outgoing: SmallVec<[EdgeId; 4]>,
    pub(crate) removed: bool,
}

/// Two blocks may be joined by several edges.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Edge {
    /// The `goto`, `break` or `continue` that it stands for, so that a debugger can stop there.
    pub location: Location,
    from: BlockId,
    to: BlockId,
    index: u32,
}

impl Edge {
    #[inline]
    pub fn from(&self) -> BlockId {
        self.from
    }

    #[inline]
    pub fn to(&self) -> BlockId {
        self.to
    }

    /// Its position among the incoming edges of its target, and so among each PHI's operands.
    #[inline]
    pub fn index(&self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    Fallthrough,
    True,
    False,
    Case,
    Return,
    /// From a computed goto or an `asm goto`. It cannot be split or redirected, and needs neither:
    /// it is the only edge into its target, and passes keep it so.
    Abnormal,
}

impl Function {
    /// Every block's index is below this.
    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    /// Every edge's index is below this.
    pub fn edge_bound(&self) -> usize {
        self.edges.len()
    }

    /// The blocks that have not been removed, entry and exit too, in order of creation.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.blocks.indices().filter(|&block| self.has_block(block))
    }

    #[inline]
    pub fn has_block(&self, block: BlockId) -> bool {
        !self[block].removed
    }

    #[inline]
    pub fn incoming(&self, block: BlockId) -> &[EdgeId] {
        &self[block].incoming
    }

    /// In the order that the block's terminator gives them.
    #[inline]
    pub fn outgoing(&self, block: BlockId) -> &[EdgeId] {
        &self[block].outgoing
    }

    pub fn edge_kind(&self, edge: EdgeId) -> EdgeKind {
        let from = self[edge].from;
        match self.terminator(from).map(|terminator| self[terminator].op) {
            Some(Op::Cond { .. }) if self.outgoing(from)[0] == edge => EdgeKind::True,
            Some(Op::Cond { .. }) => EdgeKind::False,
            Some(Op::Switch(_)) => EdgeKind::Case,
            Some(Op::Return) => EdgeKind::Return,
            Some(_) => EdgeKind::Abnormal,
            None => EdgeKind::Fallthrough,
        }
    }

    pub fn new_block(&mut self) -> BlockId {
        self.revision += 1;
        self.blocks.push(Block::default())
    }

    /// Adds a last successor to `from`. The PHIs of `to` are undefined along the edge until set.
    pub fn add_edge(&mut self, from: BlockId, to: BlockId) -> EdgeId {
        let edge = self.edges.push(Edge { location: Location::NONE, from, to, index: 0 });
        self[from].outgoing.push(edge);
        self.attach(edge, to);
        edge
    }

    /// Removes an edge; the later successors of its source move up.
    pub fn remove_edge(&mut self, edge: EdgeId) {
        self.detach(edge);
        let from = self[edge].from;
        let position = self.outgoing(from).iter().rposition(|&it| it == edge);
        self[from].outgoing.remove(position.expect("an edge is among its source's successors"));
    }

    /// Removes the outgoing edges whose positions `keep` rejects.
    pub fn retain_outgoing(&mut self, block: BlockId, keep: impl Fn(usize) -> bool) {
        for (position, edge) in std::mem::take(&mut self[block].outgoing).into_iter().enumerate() {
            if keep(position) { self[block].outgoing.push(edge) } else { self.detach(edge) }
        }
    }

    /// Gives an edge another target, whose PHIs are undefined along it until set.
    pub fn redirect_edge(&mut self, edge: EdgeId, to: BlockId) {
        self.detach(edge);
        self.attach(edge, to);
    }

    /// Puts the edges into a block in another order. The operands of its PHIs stay as they are.
    pub(crate) fn reorder_incoming(&mut self, block: BlockId, edges: impl Iterator<Item = EdgeId>) {
        self[block].incoming = edges.collect();
        for (index, edge) in (0..).zip(self[block].incoming.clone()) {
            self[edge].index = index;
        }
    }

    /// Exchanges the true and false edges of a block.
    pub fn swap_outgoing(&mut self, block: BlockId) {
        self.revision += 1;
        self[block].outgoing.swap(0, 1);
    }

    /// Puts a new, empty block on an edge. `edge` then leads to that block.
    pub fn split_edge(&mut self, edge: EdgeId) -> BlockId {
        let middle = self.new_block();
        let onward = self.edges.push(Edge { from: middle, location: Location::NONE, ..self[edge] });
        let Edge { to, index, .. } = self[onward];
        self[to].incoming[index as usize] = onward;
        self[middle].outgoing.push(onward);
        self.attach(edge, middle);
        middle
    }

    /// Moves the statements after `last`, and the outgoing edges, to a new block that follows.
    pub fn split_block_after(&mut self, last: StatementId) -> BlockId {
        let (block, rest) = (self.block_of(last), self.new_block());
        while let Some(statement) = self.next(last) {
            self.move_to(statement, Position::Last(rest));
        }
        self.move_outgoing(block, rest);
        self.add_edge(block, rest);
        rest
    }

    /// Appends to a block that has no terminator its successor, which has no other predecessor.
    pub fn merge_successor(&mut self, block: BlockId) {
        let edge = self.outgoing(block)[0];
        let successor = self[edge].to;
        while let Some(statement) = self.first(successor) {
            if let (Op::Phi, Some(result)) = (self[statement].op, self.result(statement)) {
                self.replace_uses(result, self.operand(statement, 0));
                self.remove(statement);
            } else {
                self.move_to(statement, Position::Last(block));
            }
        }
        self.remove_edge(edge);
        self.move_outgoing(successor, block);
        self[successor].removed = true;
    }

    /// Removes a block's terminator and all its outgoing edges but `taken`.
    pub fn resolve_branch(&mut self, taken: EdgeId) {
        let block = self[taken].from;
        if let Some(terminator) = self.terminator(block) {
            self.remove(terminator);
        }
        for edge in std::mem::replace(&mut self[block].outgoing, smallvec::smallvec![taken]) {
            if edge != taken {
                self.detach(edge);
            }
        }
    }

    /// Removes a block with its statements and its edges, in and out.
    pub fn remove_block(&mut self, block: BlockId) {
        while let Some(statement) = self.last(block) {
            self.remove(statement);
        }
        while let Some(&edge) = self.outgoing(block).last().or(self.incoming(block).last()) {
            self.remove_edge(edge);
        }
        self.revision += 1;
        self[block].removed = true;
    }

    /// Whether there were any blocks that the entry does not reach.
    pub fn remove_unreachable_blocks(&mut self) -> bool {
        let mut reached = vec![false; self.block_bound()];
        let mut pending = Vec::with_capacity(self.block_bound());
        pending.push(BlockId::ENTRY);
        reached[..2].fill(true);
        while let Some(block) = pending.pop() {
            for successor in self.successors(block) {
                if !std::mem::replace(&mut reached[successor.index()], true) {
                    pending.push(successor);
                }
            }
        }
        pending.extend(self.blocks().filter(|block| !reached[block.index()]));
        for &block in &pending {
            self.remove_block(block);
        }
        !pending.is_empty()
    }

    /// Adds a PHI that is undefined along every edge, and returns it with its result.
    pub fn add_phi(&mut self, block: BlockId, ty: Ty) -> (StatementId, ValueId) {
        let (result, undefined) = (self.new_name(ty, None), self.undefined(ty));
        let operands = SmallVec::<[_; 8]>::from_elem(undefined, self.incoming(block).len());
        let first = Position::First(block);
        (self.insert(first, Op::Phi, &operands, result.into(), Location::NONE), result)
    }

    /// Makes `to`, which has no successors, the source of the edges that leave `from`.
    pub fn move_outgoing(&mut self, from: BlockId, to: BlockId) {
        self.revision += 1;
        let edges = std::mem::take(&mut self[from].outgoing);
        for &edge in &edges {
            self[edge].from = to;
        }
        self[to].outgoing = edges;
    }

    fn attach(&mut self, edge: EdgeId, to: BlockId) {
        self.revision += 1;
        self[edge].to = to;
        self[edge].index = self.incoming(to).len() as u32;
        self[to].incoming.push(edge);
        self.for_each_phi(to, |function, phi| {
            let ty = function.ty(function.result(phi).expect("a PHI has a result"));
            let undefined = function.undefined(ty);
            function.push_operand(phi, undefined, Span::NONE);
        });
    }

    fn detach(&mut self, edge: EdgeId) {
        self.revision += 1;
        let (to, index) = (self[edge].to, self[edge].index());
        self[to].incoming.swap_remove(index);
        if let Some(&moved) = self.incoming(to).get(index) {
            self[moved].index = index as u32;
        }
        self.for_each_phi(to, |function, phi| function.swap_remove_operand(phi, index));
    }

    /// Visits the PHIs of a block. `visit` may change or remove the PHI that it is given.
    pub fn for_each_phi(&mut self, block: BlockId, mut visit: impl FnMut(&mut Self, StatementId)) {
        let mut cursor = self.first(block);
        while let Some(phi) = cursor.filter(|&statement| self[statement].op.is_phi()) {
            cursor = self.next(phi);
            visit(self, phi);
        }
    }
}

impl Graph for Function {
    type Node = BlockId;

    fn node_bound(&self) -> usize {
        self.block_bound()
    }

    fn entry(&self) -> BlockId {
        BlockId::ENTRY
    }

    #[inline]
    fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.outgoing(block).iter().map(|&edge| self[edge].to)
    }

    #[inline]
    fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.incoming(block).iter().map(|&edge| self[edge].from)
    }
}
