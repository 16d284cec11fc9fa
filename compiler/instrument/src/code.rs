//! The shapes of code that all instrumentation is made of: calls, and branches that are seldom taken.

use gimlet_base::{SymbolId, Symbols};
use gimlet_gimple::{
    BlockId, Builder, Call, Comparison, Function, Op, Passing, Position, StatementId, Ty, ValueId,
};
use smallvec::{SmallVec, smallvec};

pub fn support(symbols: &Symbols, name: &str) -> SymbolId {
    symbols.support(name).unwrap_or_else(|| panic!("'{name}' has not been declared"))
}

pub trait Calls {
    /// Calls a function of scalars.
    fn call(&mut self, callee: ValueId, arguments: &[ValueId], result: &[Ty]) -> Option<ValueId>;

    fn call_symbol(&mut self, callee: SymbolId, arguments: &[ValueId]);

    fn call_support(&mut self, symbols: &Symbols, name: &str, arguments: &[ValueId]) {
        self.call_symbol(support(symbols, name), arguments);
    }

    fn long(&mut self, value: u64) -> ValueId;
}

impl Calls for Builder<'_> {
    fn call(&mut self, callee: ValueId, arguments: &[ValueId], result: &[Ty]) -> Option<ValueId> {
        let call = Call { passing: smallvec![Passing::Scalar; arguments.len()], ..Call::default() };
        let call = self.function.calls.push(call);
        let operands: SmallVec<[_; 6]> = [callee].iter().chain(arguments).copied().collect();
        let mut results = self.function.new_names(result);
        self.statement(Op::Call(call), &operands, results);
        results.next()
    }

    fn call_symbol(&mut self, callee: SymbolId, arguments: &[ValueId]) {
        let callee = self.function.symbol_address(callee, 0);
        self.call(callee, arguments, &[]);
    }

    fn long(&mut self, value: u64) -> ValueId {
        self.int(Ty::I64, value.into())
    }
}

/// A test that is expected not to hold.
pub type Test = (Comparison, [ValueId; 2]);

/// Ends a block with the test, and gives it its two edges.
pub fn branch(code: &mut Builder, (comparison, operands): Test, [rare, usual]: [BlockId; 2]) {
    let test = code.effect(Op::Cond { comparison, expect: Some(false) }, &operands);
    let block = code.function.block_of(test);
    code.function.add_edge(block, rare);
    code.function.add_edge(block, usual);
}

/// Leaves for the block `rare`, just before a statement, if the test holds. Gives the new block
/// that the statement begins. This moves the rest of its block, so work backwards through a long one.
pub fn divert(function: &mut Function, before: StatementId, test: Test, rare: BlockId) -> BlockId {
    let op = Op::Cond { comparison: test.0, expect: Some(false) };
    let branch = Builder::before(function, before).effect(op, &test.1);
    let (block, rest) = (function.block_of(branch), function.split_block_after(branch));
    function.add_edge(block, rare);
    function.swap_outgoing(block);
    rest
}

/// Builds at the end of a block, with the location of a statement.
pub fn in_block(function: &mut Function, block: BlockId, like: StatementId) -> Builder<'_> {
    let location = function[like].location;
    Builder::new(function, Position::Last(block), location)
}

/// Builds in a new block that runs once, before all others.
pub fn at_entry(function: &mut Function) -> Builder<'_> {
    let block = function.split_edge(function.outgoing(BlockId::ENTRY)[0]);
    let location = gimlet_base::Location { span: function.span, ..gimlet_base::Location::NONE };
    Builder::new(function, Position::Last(block), location)
}

/// All but PHIs and debug statements, block by block.
pub fn all_code(function: &Function) -> impl Iterator<Item = StatementId> {
    function.blocks().flat_map(|block| function.code(block))
}

pub fn returns(function: &Function) -> Vec<StatementId> {
    let edges = function.incoming(BlockId::EXIT).iter();
    edges.filter_map(|&edge| function.last(function[edge].from())).collect()
}
