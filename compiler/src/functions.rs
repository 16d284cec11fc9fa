//! Takes the functions from the tree to machine code, on several threads.
//!
//! First each goes through the early passes, bottom-up, and publishes a summary for its callers.
//! Inlining leaves many with no caller; the rest go through the late passes and the back end.
//! Which summaries a function sees depends only on the schedule, so neither does its code.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use gimlet_base::pass::Report;
use gimlet_base::symbol::Inlining;
use gimlet_base::{BitSet, IndexVec, Level, SymbolId};
use gimlet_dump::StackUsage;
use gimlet_emit::{EmittedFunction, Emitter};
use gimlet_gimple::call_graph::{self, CallGraph};
use gimlet_gimple::{Function, build_cfg};
use gimlet_gimplify::{Program, gimplify};
use gimlet_opt::Summary;
use gimlet_tree::FunctionId;

use crate::journal::{Journal, Observer, Stop};
use crate::{catalog, schedule, threads};

/// With less source than this in all its functions, a unit is done before a thread has paid off.
const WORTH_THREADS: u32 = 1500;

/// A function on its way.
pub struct Work<'a> {
    pub id: FunctionId,
    pub journal: Journal<'a>,
    /// Present between the early and the late passes, when the summary may share it.
    gimple: Option<Arc<Function>>,
    /// The symbols that its code names.
    references: Vec<SymbolId>,
    pub code: Option<EmittedFunction>,
    pub stack_usage: Option<StackUsage>,
    pub executes_stack: bool,
}

pub struct Pipeline<'a> {
    pub program: Program<'a>,
    pub graph: &'a CallGraph,
    pub observer: &'a Observer<'a>,
    pub emitter: &'a Emitter<'a>,
}

type Summaries<'a> = &'a dyn Fn(SymbolId) -> Option<&'a Summary>;

impl<'a> Pipeline<'a> {
    /// Every function that the source reaches, in source order; and the symbols that the code does.
    pub fn run(&self, threads: Option<usize>) -> (Vec<Work<'a>>, BitSet<SymbolId>) {
        let order = schedule::bottom_up(self.program, self.graph);
        let threads = self.thread_count(threads, &order);
        let symbol = |id: FunctionId| self.program.unit[id].symbol;
        let mut ranks =
            IndexVec::<SymbolId, _>::from_vec(vec![usize::MAX; self.program.symbols.count()]);
        order.iter().enumerate().for_each(|(rank, &id)| ranks[symbol(id)] = rank);
        let mut summaries: Vec<OnceLock<Option<Summary>>> =
            order.iter().map(|_| OnceLock::new()).collect();

        let mut works = threads::map(threads, order, |id| {
            let rank = ranks[symbol(id)];
            let earlier = |callee: SymbolId| {
                let is_visible = ranks[callee] < rank && self.is_summarized(callee);
                is_visible.then(|| summaries[ranks[callee]].wait().as_ref())?
            };
            let (mut work, summary) = self.start(id, &earlier);
            summaries[rank].get_or_init(|| summary);
            // Going straight on, while the function is in the cache, is what makes `-O0` quick.
            if !self.is_summarized(symbol(id)) {
                self.finish(&mut work, &earlier);
            }
            work
        });

        summaries.iter_mut().filter_map(|it| it.get_mut()?.as_mut()).for_each(Summary::drop_body);
        let needed = self.reachable(&works);
        let is_pending =
            |work: &&mut Work| work.gimple.is_some() && needed.contains(symbol(work.id));
        let mut pending: Vec<&mut Work> = works.iter_mut().filter(is_pending).collect();
        pending.sort_by_key(|work| Reverse(work.gimple.as_deref().map(real_statements)));
        threads::map(threads, pending, |work| {
            self.finish(work, &|callee| summaries.get(ranks[callee])?.get()?.as_ref());
        });
        works.sort_by_cached_key(|work| work.id);
        let needed = self.reachable(&works);
        (works, needed)
    }

    fn thread_count(&self, asked: Option<usize>, functions: &[FunctionId]) -> usize {
        let source = || {
            functions
                .iter()
                .map(|&id| schedule::weight(self.program, id))
                .fold(0, u32::saturating_add)
        };
        match asked {
            // The numbers of a bisection must mean the same from run to run.
            _ if self.program.options.bisect_limit.is_some() => 1,
            Some(asked) => asked,
            None if source() < WORTH_THREADS => 1,
            None => threads::default_count(),
        }
    }

    /// Whether callers may want to know more of the function than its declaration.
    fn is_summarized(&self, symbol: SymbolId) -> bool {
        self.program.options.level > Level::O0
            || self.program.symbols[symbol].attributes.inlining == Inlining::Always
    }

    fn reachable(&self, works: &[Work]) -> BitSet<SymbolId> {
        let symbols = self.program.symbols;
        let mut named = IndexVec::<SymbolId, &[SymbolId]>::from_vec(vec![&[]; symbols.count()]);
        for work in works.iter().filter(|work| symbols[work.journal.symbol].is_defined()) {
            named[work.journal.symbol] = &work.references;
        }
        call_graph::reachable(symbols, |from| named[from].iter().copied())
    }

    /// From the tree through the early passes.
    fn start(&self, id: FunctionId, summaries: Summaries) -> (Work<'a>, Option<Summary>) {
        let symbol = self.program.unit[id].symbol;
        let mut journal = Journal::new(self.observer, symbol);
        let mut summary = None;
        let gimple = journal.attempt(|journal| {
            let started = journal.begin(catalog::GIMPLE.name);
            let mut function = gimplify(self.program, id);
            journal.end(started, &function, Report::default())?;
            let started = journal.begin(catalog::CFG.name);
            build_cfg(&mut function);
            journal.end(started, &function, Report::default())?;
            self.optimize(journal, gimlet_opt::EARLY, function, summaries, |function, context| {
                let function = Arc::new(function);
                summary = self.is_summarized(symbol).then(|| Summary::of(&function, context));
                function
            })
        });
        let is_waiting = |_: &&Function| self.is_summarized(symbol);
        let references = gimple.as_deref().filter(is_waiting).map(|it| it.references().collect());
        let references = references.unwrap_or_default();
        let executes_stack = gimple.as_ref().is_some_and(|it| it.traits.executes_stack);
        (
            Work { id, journal, gimple, references, code: None, stack_usage: None, executes_stack },
            summary,
        )
    }

    /// From the late passes to machine code.
    fn finish(&self, work: &mut Work, summaries: Summaries) {
        let is_emitted = self.program.symbols[work.journal.symbol].is_defined();
        let Some(function) = work.gimple.take().filter(|_| is_emitted) else { return };
        work.code = work.journal.attempt(|journal| {
            let function = Arc::unwrap_or_clone(function);
            let function =
                self.optimize(journal, gimlet_opt::LATE, function, summaries, |it, _| it)?;
            work.references = function.references().collect();
            let rtl = self.back_end(journal, &function)?;
            work.stack_usage = self.observer.wanted.stack_usage.then(|| StackUsage {
                function: self.program.symbols[function.symbol].name.clone(),
                bytes: rtl.frame.usage as u64,
                dynamic: rtl.frame.is_dynamic,
                span: self.observer.dumps.span(function.span),
            });
            self.emitter.function(rtl.finished.expect("`final` has run")).map_err(|error| {
                journal.errors.push(error);
                Stop::Error
            })
        });
    }

    fn level(&self, function: &Function) -> Level {
        if function.traits.reentered { Level::O0 } else { self.program.options.level }
    }

    fn optimize<T>(
        &self,
        journal: &mut Journal,
        table: &[gimlet_opt::Pass],
        mut function: Function,
        summaries: Summaries,
        afterwards: impl FnOnce(Function, &mut gimlet_opt::Context) -> T,
    ) -> Result<T, Stop> {
        let Program { symbols, names, options, .. } = self.program;
        let summaries = &|callee| summaries(callee);
        let unit = gimlet_opt::Unit { symbols, names, options, call_graph: self.graph, summaries };
        let (level, mut report) = (self.level(&function), self.observer.new_report());
        let mut context = gimlet_opt::Context::new(unit, &mut report, level);
        journal.run_passes(table, level, &mut function, |run, function| {
            run(function, &mut context);
            context.report.take()
        })?;
        Ok(afterwards(function, &mut context))
    }

    fn back_end(
        &self,
        journal: &mut Journal,
        gimple: &Function,
    ) -> Result<gimlet_rtl::Function, Stop> {
        let Program { symbols, options, .. } = self.program;
        let report = &mut self.observer.new_report();
        let mut context = gimlet_rtl::Context { options, symbols, report };
        let started = journal.begin(catalog::EXPAND.name);
        let mut function = gimlet_rtl::expand::run(gimple, &mut context);
        journal.end(started, &function, context.report.take())?;
        journal.run_passes(
            gimlet_rtl::PASSES,
            self.level(gimple),
            &mut function,
            |run, function| {
                run(function, &mut context);
                context.report.take()
            },
        )?;
        Ok(function)
    }
}

/// Debug statements aside, so that `-g` leaves the numbers of a bisection as they are.
fn real_statements(function: &Function) -> usize {
    function.blocks().map(|block| function.code(block).count()).sum()
}
