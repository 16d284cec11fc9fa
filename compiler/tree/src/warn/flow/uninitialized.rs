//! Finds reads of variables that have no value. Conditions are often related in ways that only an
//! optimiser sees, so it follows only tests that can go either way, and reports three cases:
//!
//! ```c
//! int a, b, c;
//! use(a);         // is used: it is always read, and never set
//! if (x) use(b);  // may be used: no assignment leads here
//! if (y) c = f();
//! return c;       // may be used: whenever `y` is false, it is unset and is sure to be read
//! ```

use gimlet_base::{FxHashSet, IndexVec, Level, index_vec};

use super::graph::{BlockId, Event, Graph, Slots};
use crate::prelude::*;

/// For each block, the variables that some path to it has set; `None` if no path leads there.
pub(super) type Written = IndexVec<BlockId, Option<Slots>>;

fn after(written: Slots, event: &Event) -> Slots {
    match *event {
        Event::Declare(slot) => written & !(1 << slot),
        Event::Write { slot, .. } => written | 1 << slot,
        _ => written,
    }
}

pub(super) fn written_on_entry(graph: &Graph) -> Written {
    spread(graph, after)
}

/// The same for the variables that some path has set to more than one constant.
fn varied_on_entry(graph: &Graph) -> Written {
    spread(graph, |varied, event| match event {
        Event::Write { varies: false, .. } => varied,
        _ => after(varied, event),
    })
}

fn spread(graph: &Graph, after: fn(Slots, &Event) -> Slots) -> Written {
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
            Event::Declare(slot) | Event::Write { slot, .. } => read & !(1 << slot),
            Event::MayNotReturn => 0,
            Event::Recursion(_) | Event::Return => read,
        });
    }
    read
}

/// The first read of `slot`, with its block, from `block` on, unless an earlier search came this way.
fn take_read(
    graph: &Graph,
    read: &mut IndexVec<BlockId, Slots>,
    mut block: BlockId,
    slot: u8,
) -> Option<(BlockId, ExprId)> {
    while read[block] & 1 << slot != 0 {
        read[block] &= !(1 << slot);
        for &event in graph.events(block) {
            if let Event::Read { slot: other, variable } = event
                && other == slot
            {
                return Some((block, variable));
            }
        }
        block = *graph.blocks[block].successors.first()?;
    }
    None
}

impl Lints<'_, '_, '_> {
    /// `blocks` are those that some input is sure to reach.
    pub(super) fn warn_of_uninitialized(
        &self,
        graph: &Graph,
        written: &Written,
        blocks: &[BlockId],
    ) {
        let mut read = sure_to_be_read(graph);
        let (mut certain, mut possible, mut partial) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_unconditional = true;
        for &block in blocks {
            let Some(mut written) = written[block] else { continue };
            for event in graph.events(block) {
                match *event {
                    Event::Read { slot, variable } if written & 1 << slot == 0 => {
                        if is_unconditional { &mut certain } else { &mut possible }.push(variable)
                    }
                    _ => written = after(written, event),
                }
            }
            is_unconditional &= graph.blocks[block].successors.len() < 2;
            for &next in graph.blocks[block].choices() {
                let mut unset = read[next] & !written;
                while unset != 0 {
                    let slot = unset.trailing_zeros() as u8;
                    partial.extend(take_read(graph, &mut read, next, slot).map(|it| (slot, it)));
                    unset &= unset - 1;
                }
            }
        }
        // Only gcc's optimiser finds these.
        if !partial.is_empty() && self.pp.options.level > Level::O0 {
            let varied = varied_on_entry(graph);
            partial
                .retain(|&(slot, (block, _))| varied[block].is_some_and(|it| it & 1 << slot != 0));
            possible.extend(partial.iter().map(|&(_, (_, variable))| variable));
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
                self.warn(
                    warning,
                    self.unit[variable].span,
                    format!("'{name}' {verb} used uninitialized"),
                );
                self.annotate(self.unit[decl].span, format!("'{name}' was declared here"));
            }
        }
    }
}
