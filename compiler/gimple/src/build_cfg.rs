//! Cuts the sequence into basic blocks.
//!
//! One walk makes the blocks: a label starts one, a jump ends one. A second makes the edges, from
//! the last statement of each block. Labels and gotos go, since edges now say the same.
//!
//! ```text
//!   if (a < 1) goto <L1>; else goto <L2>;       <bb 2> :
//!   <L1>:                                       if (a < 1) goto <bb 3>; else goto <bb 4>;
//!   x = a;                                 =>   <bb 3> :
//!   goto <L3>;                                  x = a;
//!   <L2>:                                       goto <bb 5>;
//! ```

use gimlet_base::IndexVec;

use crate::{BlockId, Form, Function, LabelId, Op, StatementId, Value, ValueId};

type LabelBlocks = IndexVec<LabelId, BlockId>;

/// The sequence must end in a jump. Code that cannot be reached is dropped.
pub fn build_cfg(function: &mut Function) {
    let labels = make_blocks(function);
    function.add_edge(BlockId::ENTRY, BlockId::new(2));
    for block in (2..function.block_bound()).map(BlockId::new) {
        match function.terminator(block) {
            Some(jump) => make_edges(function, block, jump, &labels),
            None => _ = function.add_edge(block, BlockId::new(block.index() + 1)),
        }
    }
    function.form = Form::Cfg;
    function.remove_unreachable_blocks();
}

fn make_blocks(function: &mut Function) -> LabelBlocks {
    let mut labels = IndexVec::from_vec(vec![BlockId::EXIT; function.label_count + 1]);
    function.blocks.reserve(function.label_count + 1);
    function.edges.reserve(function.label_count * 3 / 2 + 2);
    let mut open: Option<BlockId> = None;
    while let Some(statement) = function.first(BlockId::ENTRY) {
        if let Op::Label(symbol) = function[statement].op {
            // Labels in a row share a block. Whoever makes a landing block ends it with a goto.
            let block = open.filter(|_| symbol.is_none()).unwrap_or_else(|| function.new_block());
            function[block].label = symbol;
            labels[as_label(function, function.operand(statement, 0)).expect("a label")] = block;
            function.remove(statement);
            open = Some(block);
        } else {
            let block = open.unwrap_or_else(|| function.new_block());
            let mut last = statement;
            while !function.is_terminator(last)
                && let Some(next) = function.next(last)
                && !matches!(function[next].op, Op::Label(_))
            {
                last = next;
            }
            function.cut_off(last, block);
            open = None;
        }
    }
    labels
}

fn make_edges(function: &mut Function, block: BlockId, jump: StatementId, labels: &LabelBlocks) {
    let count = function.operands(jump).len();
    let values = function.operands(jump).partition_point(|&it| as_label(function, it).is_none());
    for index in values..count {
        let label = as_label(function, function.operand(jump, index)).expect("labels come last");
        function.add_edge(block, labels[label]);
    }
    function.truncate_operands(jump, values);
    match function[jump].op {
        Op::Return => _ = function.add_edge(block, BlockId::EXIT),
        Op::Goto => {
            let edge = function.outgoing(block)[0];
            function[edge].location = function[jump].location;
            function.remove(jump);
        }
        _ => {}
    }
}

fn as_label(function: &Function, value: ValueId) -> Option<LabelId> {
    match *function.value(value) {
        Value::Label(label) => Some(label),
        _ => None,
    }
}
