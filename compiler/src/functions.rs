//! Takes a module's functions to machine code, on several threads.
//!
//! First each goes through the early passes, bottom-up, and publishes a summary for its callers.
//! Inlining leaves many with no caller; the rest go through the late passes and the back end.
//! Which summaries a function sees depends only on the schedule, so neither does its code.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use gimlet_base::crew::Crew;
use gimlet_base::{BitSet, IndexVec, SymbolId};
use gimlet_emit::{EmittedFunction, Emitter};
use gimlet_gimple::{Function, FunctionId, call_graph};
use gimlet_opt::Summary;

use crate::focus::{Depth, Focus};
use crate::frame_size::FrameSize;
use crate::journal::Journal;
use crate::reuse::Reuse;
use crate::rounds::{Optimized, Rounds, Summaries};
use crate::{schedule, surviving_calls};

/// Fewer bytes of source than this are done before a thread has paid off.
pub const WORTH_THREADS: u32 = 1500;

/// A function on its way.
pub struct Work<'a> {
    pub id: FunctionId,
    pub journal: Journal<'a>,
    /// Present between the early and the late passes, when the summary may share it.
    gimple: Option<Arc<Function>>,
    /// The symbols that its code names.
    references: Vec<SymbolId>,
    pub code: Option<EmittedFunction>,
    pub frame: FrameSize,
    pub executes_stack: bool,
}

pub struct Pipeline<'a, 'r> {
    pub rounds: Rounds<'a>,
    pub emitter: &'a Emitter<'a>,
    pub focus: &'a Focus,
    pub reuse: Option<&'r Reuse<'a, 'r>>,
}

impl<'a> Pipeline<'a, '_> {
    /// Every function that the source reaches, in source order; and the symbols that the code does.
    pub fn run(&self) -> (Vec<Work<'a>>, BitSet<SymbolId>) {
        let module = self.rounds.module;
        let symbol = |id| module.symbol(id);
        let mut order = schedule::bottom_up(module, self.rounds.optimizes());
        order.retain(|&id| self.focus.depth(symbol(id)) > Depth::Parsed);
        let alone = Crew::new(Some(1));
        let crew = if self.is_worth_sharing(&order) { self.emitter.crew } else { &alone };
        let mut ranks = IndexVec::<SymbolId, _>::from_vec(vec![usize::MAX; module.symbols.count()]);
        order.iter().enumerate().for_each(|(rank, &id)| ranks[symbol(id)] = rank);
        let mut summaries: Vec<OnceLock<Option<Summary>>> =
            order.iter().map(|_| OnceLock::new()).collect();

        let mut works = crew.map(order, |id| {
            let rank = ranks[symbol(id)];
            let earlier = |callee: SymbolId| {
                let is_visible = *ranks.get(callee)? < rank && self.rounds.is_summarized(callee);
                is_visible.then(|| summaries[ranks[callee]].wait().as_ref())?
            };
            let (mut work, summary) = self.start(id, &earlier);
            summaries[rank].get_or_init(|| summary);
            // Going straight on, while the function is in the cache, is what makes `-O0` quick.
            if !self.rounds.is_summarized(symbol(id)) {
                self.finish(&mut work, &earlier);
            }
            work
        });

        summaries.iter_mut().filter_map(|it| it.get_mut()?.as_mut()).for_each(Summary::drop_body);
        let needed = self.reachable(&works);
        for work in works.iter_mut().filter(|work| !needed.contains(symbol(work.id))) {
            // The late passes can use its memory.
            work.gimple = None;
        }
        let mut pending: Vec<&mut Work> =
            works.iter_mut().filter(|work| work.gimple.is_some()).collect();
        pending.sort_by_cached_key(|work| Reverse(work.gimple.as_deref().map(real_statements)));
        crew.map(pending, |work| {
            self.finish(work, &|callee| summaries.get(*ranks.get(callee)?)?.get()?.as_ref());
        });
        works.sort_by_cached_key(|work| work.id);
        let needed = self.reachable(&works);
        (works, needed)
    }

    fn is_worth_sharing(&self, functions: &[FunctionId]) -> bool {
        let weights = functions.iter().map(|&id| self.rounds.module.functions[id].weight);
        // The numbers of a bisection must mean the same from run to run.
        self.rounds.options.bisect_limit.is_none()
            && weights.fold(0, u32::saturating_add) >= WORTH_THREADS
    }

    fn reachable(&self, works: &[Work]) -> BitSet<SymbolId> {
        let symbols = &self.rounds.module.symbols;
        let mut named = IndexVec::<SymbolId, &[SymbolId]>::from_vec(vec![&[]; symbols.count()]);
        for work in works.iter().filter(|work| symbols[work.journal.symbol].is_defined()) {
            named[work.journal.symbol] = &work.references;
        }
        call_graph::reachable(symbols, |from| {
            named.get(from).copied().unwrap_or_default().iter().copied()
        })
    }

    /// Through the early passes.
    fn start(&self, id: FunctionId, summaries: Summaries) -> (Work<'a>, Option<Summary>) {
        let symbol = self.rounds.module.symbol(id);
        let mut journal = Journal::new(self.rounds.observer, symbol);
        let lowered = journal.attempt(|journal| self.rounds.lower(journal, id));
        let optimized =
            lowered.filter(|_| self.focus.depth(symbol) > Depth::Lowered).and_then(|lowered| {
                journal.attempt(|journal| match self.reuse {
                    Some(reuse) => reuse.early(journal, lowered, summaries),
                    None => self.rounds.early(journal, lowered, summaries),
                })
            });
        let mut work = Work {
            id,
            journal,
            gimple: None,
            references: Vec::new(),
            code: None,
            frame: FrameSize::default(),
            executes_stack: false,
        };
        let Some(Optimized { body, summary }) = optimized else { return (work, None) };
        if summary.is_some() || self.focus.depth(symbol) < Depth::Finished {
            work.references = body.references();
        }
        work.executes_stack = body.traits.executes_stack;
        work.gimple = (self.focus.depth(symbol) == Depth::Finished).then_some(body);
        (work, summary)
    }

    /// From the late passes to machine code.
    fn finish(&self, work: &mut Work<'a>, summaries: Summaries) {
        let is_emitted = self.rounds.module.symbols[work.journal.symbol].is_defined();
        let Some(function) = work.gimple.take().filter(|_| is_emitted) else { return };
        work.code = work.journal.attempt(|journal| {
            let function = Arc::unwrap_or_clone(function);
            let machine = match self.reuse {
                Some(reuse) => reuse.late(journal, function, summaries),
                None => self.rounds.late(journal, function, summaries),
            }?;
            let dumps = self.rounds.observer.dumps;
            journal.errors.extend(surviving_calls::diagnose(
                &machine,
                dumps.symbols,
                dumps.sources,
            ));
            (work.references, work.frame) = (machine.references, machine.frame);
            Ok(self.emitter.function(machine.function))
        });
    }
}

/// Debug statements aside, so that `-g` leaves the numbers of a bisection as they are.
fn real_statements(function: &Function) -> usize {
    function.blocks().map(|block| function.code(block).count()).sum()
}
