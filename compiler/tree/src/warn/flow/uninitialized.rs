//! Finds reads of variables that have no value. Conditions are often related in ways that no
//! analysis sees, so it reports only two cases, in which either the read or a branch is wrong:
//!
//! ```c
//! int a, b;
//! if (c) b = 1;
//! if (d) use(a);  // no assignment to `a` leads here
//! return b;       // whenever `c` is false, `b` is unset and is sure to be read
//! ```

use gimlet_base::{FxHashSet, IndexVec, index_vec};

use super::graph::{BlockId, Event, Graph, Slots};
use crate::prelude::*;

/// For each block, the variables that some path to it has set; `None` if no path leads there.
pub(super) type Written = IndexVec<BlockId, Option<Slots>>;

fn after(written: Slots, event: &Event) -> Slots {
    match *event {
        Event::Declare(slot) => written & !(1 << slot),
        Event::Write(slot) => written | 1 << slot,
        _ => written,
    }
}

pub(super) fn written_on_entry(graph: &Graph) -> Written {
    let mut written = index_vec![None; graph.blocks.len()];
    let starts = graph.hidden_entries.iter().map(|&block| (block, Slots::MAX));
    let mut arrivals: Vec<_> = starts.chain([(graph.order[0], 0)]).collect();
    while let Some((block, arriving)) = arrivals.pop() {
        let merged = arriving | written[block].unwrap_or(0);
        if written[block].replace(merged) != Some(merged) {
            let leaving = graph.events(block).iter().fold(merged, after);
            arrivals.extend(graph.blocks[block].successors.iter().map(|&next| (next, leaving)));
        }
    }
    written
}

/// For each block, the variables that every path from it reads before it sets them. Paths that go
/// round a loop count as reading nothing.
fn sure_to_be_read(graph: &Graph) -> IndexVec<BlockId, Slots> {
    let mut read = index_vec![0; graph.blocks.len()];
    for &block in graph.order.iter().rev() {
        let successors = graph.blocks[block].successors.iter();
        let later = successors.map(|&next| read[next]).reduce(|a, b| a & b).unwrap_or(0);
        read[block] = graph.events(block).iter().rfold(later, |read, event| match *event {
            Event::Read { slot, .. } => read | 1 << slot,
            Event::Declare(slot) | Event::Write(slot) => read & !(1 << slot),
            Event::MayNotReturn => 0,
            Event::Element { .. } => read,
        });
    }
    read
}

/// The first read of `slot` from `block` on, unless an earlier search came this way.
fn take_read(
    graph: &Graph,
    read: &mut IndexVec<BlockId, Slots>,
    mut block: BlockId,
    slot: u8,
) -> Option<ExprId> {
    while read[block] & 1 << slot != 0 {
        read[block] &= !(1 << slot);
        for &event in graph.events(block) {
            if let Event::Read { slot: other, variable } = event
                && other == slot
            {
                return Some(variable);
            }
        }
        block = *graph.blocks[block].successors.first()?;
    }
    None
}

impl Parser<'_, '_> {
    pub(super) fn warn_of_uninitialized(&mut self, graph: &Graph, written: &Written) {
        let mut read = sure_to_be_read(graph);
        let (mut certain, mut possible) = (Vec::new(), Vec::new());
        for &block in &graph.order {
            let Some(mut written) = written[block] else { continue };
            for event in graph.events(block) {
                match *event {
                    Event::Read { slot, variable } if written & 1 << slot == 0 => {
                        certain.push(variable)
                    }
                    _ => written = after(written, event),
                }
            }
            for &next in graph.blocks[block].choices() {
                let mut unset = read[next] & !written;
                while unset != 0 {
                    possible.extend(take_read(
                        graph,
                        &mut read,
                        next,
                        unset.trailing_zeros() as u8,
                    ));
                    unset &= unset - 1;
                }
            }
        }
        let mut reported = FxHashSet::default();
        for (reads, warning, verb) in [
            (certain, Warning::Uninitialized, "is"),
            (possible, Warning::MaybeUninitialized, "may be"),
        ] {
            for variable in reads {
                let Some(decl) = self.unit.named(variable).filter(|&decl| reported.insert(decl))
                else {
                    continue;
                };
                let name = self.decl_name(decl).to_owned();
                self.pp.diagnostics.warning(
                    warning,
                    self.unit[variable].span,
                    format!("'{name}' {verb} used uninitialized"),
                );
                self.note(self.unit[decl].span, format!("'{name}' was declared here"));
            }
        }
    }
}
