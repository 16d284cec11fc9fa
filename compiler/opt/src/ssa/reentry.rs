//! Makes the jumps back to a `setjmp` needless to know of, as the CFG has no edges for them.
//!
//! A name that is live after such a call is also stored at each assignment, and loaded after the
//! call. Then no value passes the call but in memory, and every other use is still of a register.
//!
//! ```text
//!   n = 0;                              n = 0;  MEM [&slot] ={v} n;
//!   if (setjmp (b)) return n;    =>     _1 = setjmp (b);  n = MEM [&slot];  if (_1) return n;
//!   n = work (n);                       n = work (n);  MEM [&slot] ={v} n;
//! ```

use std::collections::BTreeSet;

use gimlet_base::graph::{Graph, reverse_postorder};
use gimlet_base::{FxHashMap, IndexVec, Location, index_vec};
use gimlet_gimple::{Access, BlockId, Builder, Function, Op, Position, Slot, StatementId, ValueId};

use crate::Unit;

pub fn run(function: &mut Function, unit: Unit) {
    let live_in = liveness(function);
    let mut slots = FxHashMap::default();
    let statements: Vec<_> = function.blocks().flat_map(|it| function.code(it)).collect();
    for &call in &statements {
        if !function.returns_twice(call, unit.symbols) {
            continue;
        }
        for name in live_after(function, &live_in, call) {
            if function.results(call).all(|it| it != name) {
                let slot = *slots.entry(name).or_insert_with(|| slot_for(function, name));
                reload(function, unit, call, name, slot);
            }
        }
    }
    let first = function.split_edge(function.outgoing(BlockId::ENTRY)[0]);
    for name in function.parameters.iter().map(|it| it.value).collect::<Vec<_>>() {
        if let Some(&slot) = slots.get(&name) {
            Builder::new(function, Position::Last(first), Location::NONE).store(
                slot,
                volatile(),
                name,
            );
        }
    }
    for statement in statements {
        for name in function.results(statement) {
            let Some(&slot) = slots.get(&name) else { continue };
            // The results of an `asm goto` appear in each of its successors.
            let positions: Vec<_> = match function.is_terminator(statement) {
                true => {
                    function.successors(function.block_of(statement)).map(Position::First).collect()
                }
                false => vec![Position::After(statement)],
            };
            for position in positions {
                let location = function[statement].location;
                Builder::new(function, position, location).store(slot, volatile(), name);
            }
        }
    }
}

fn volatile() -> Access {
    Access { volatile: true, ..Access::default() }
}

fn slot_for(function: &mut Function, name: ValueId) -> ValueId {
    let size = function.ty(name).size();
    let slot =
        Slot { size, align: size as u32, variable: None, contents: Default::default(), line: 0 };
    let slot = function.slots.push(slot);
    function.slot_address(slot, 0)
}

fn reload(function: &mut Function, unit: Unit, call: StatementId, name: ValueId, slot: ValueId) {
    let variable = function.name(name).and_then(|it| it.variable);
    let location = function[call].location;
    let mut builder = Builder::new(function, Position::After(call), location);
    builder.statement(Op::Load(Access::default()), &[slot], name.into());
    if let Some(variable) = variable.filter(|_| unit.options.debug_info) {
        builder.bind(variable, None, name);
    }
}

type Names = BTreeSet<ValueId>;

/// The names that are live at the start of each block.
fn liveness(function: &Function) -> IndexVec<BlockId, Names> {
    let mut live_in = index_vec![Names::default(); function.block_bound()];
    let (order, mut has_grown) = (reverse_postorder(function), true);
    while std::mem::take(&mut has_grown) {
        for &block in order.iter().rev() {
            let live = walk_back(function, &live_in, block, None);
            has_grown |= live.len() > live_in[block].len();
            live_in[block] = live;
        }
    }
    live_in
}

fn live_after(function: &Function, live_in: &IndexVec<BlockId, Names>, at: StatementId) -> Names {
    walk_back(function, live_in, function.block_of(at), Some(at))
}

/// What is live after `stop`, or else at the start of the block.
fn walk_back(
    function: &Function,
    live_in: &IndexVec<BlockId, Names>,
    block: BlockId,
    stop: Option<StatementId>,
) -> Names {
    let mut live = Names::default();
    function.successors(block).for_each(|next| live.extend(&live_in[next]));
    let backwards = std::iter::successors(function.last(block), |&it| function.previous(it));
    for statement in backwards.take_while(|&it| Some(it) != stop) {
        function.results(statement).for_each(|name| _ = live.remove(&name));
        if !function[statement].op.is_debug() {
            let names = function.operands(statement).iter().filter(|&&it| function.is_name(it));
            names.for_each(|&name| _ = live.insert(name));
        }
    }
    live
}
