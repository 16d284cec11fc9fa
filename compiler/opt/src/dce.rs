//! Dead code elimination: keeps the statements that have an effect, and all that they need.
//!
//! Since it marks what is live, it also removes cycles that only feed themselves.
//!
//! ```text
//!   # n_1 = PHI <0(2), n_2(3)>
//!   n_2 = n_1 + 1;                 =>    p_4 = next (p_3);
//!   p_4 = next (p_3);
//! ```

use gimlet_base::BitSet;
use gimlet_gimple::{Function, StatementId};

use crate::cleanup::clean_cfg;
use crate::{Context, Unit};

pub fn run(function: &mut Function, context: &mut Context) {
    let live = live_statements(function, context.unit);
    let mut has_changed = false;
    // Users go before definitions, so that debug binds can be rewritten step by step.
    for &block in context.dominators(function).reverse_postorder().iter().rev() {
        let mut cursor = function.last(block);
        while let Some(statement) = cursor {
            cursor = function.previous(statement);
            if !live.contains(statement) && !function[statement].op.is_debug() {
                function.remove(statement);
                has_changed = true;
            }
        }
    }
    if has_changed {
        clean_cfg(function, context.unit);
    }
}

fn live_statements(function: &Function, unit: Unit) -> BitSet<StatementId> {
    let mut live = BitSet::new(function.statement_bound());
    let mut pending = Vec::new();
    for root in function.blocks().flat_map(|block| function.code(block)) {
        if !unit.is_removable(function, root) && live.insert(root) {
            pending.push(root);
        }
        while let Some(statement) = pending.pop() {
            let inputs =
                function.operands(statement).iter().filter_map(|&it| function.definition(it));
            pending.extend(inputs.filter(|&it| live.insert(it)));
        }
    }
    live
}
