//! One function's way to machine code: lowering, and two rounds of passes.

use std::borrow::Cow;
use std::sync::Arc;

use gimlet_base::options::Options;
use gimlet_base::pass::Report;
use gimlet_base::symbol::Inlining;
use gimlet_base::{Level, SymbolId};
use gimlet_dump::StackUsage;
use gimlet_gimple::{Function, FunctionId, Module, build_cfg};
use gimlet_opt::Summary;

use crate::catalog;
use crate::frame_size::FrameSize;
use crate::ir::Allocated;
use crate::journal::{Journal, Observer, Stop};
use crate::plan::Planned;

/// What a function may know of its callees.
pub type Summaries<'a, 's> = &'a dyn Fn(SymbolId) -> Option<&'s Summary>;

/// A function after the early round. Its summary may share its body.
pub struct Optimized {
    pub body: Arc<Function>,
    pub summary: Option<Summary>,
}

/// A function that is ready to be encoded.
#[derive(Clone)]
pub struct Machine {
    pub function: gimlet_x86::Function,
    /// The symbols that its code names.
    pub references: Vec<SymbolId>,
    pub frame: FrameSize,
}

#[derive(Clone, Copy)]
pub struct Rounds<'a> {
    pub module: &'a Module<'a>,
    pub options: &'a Options,
    pub observer: &'a Observer<'a>,
}

impl<'a> Rounds<'a> {
    /// Whether any function may want to know more of its callees than their declarations.
    pub fn optimizes(&self) -> bool {
        self.options.level > Level::O0 || self.observer.plan.is_listed
    }

    /// Whether callers may want to know more of the function than its declaration.
    pub fn is_summarized(&self, symbol: SymbolId) -> bool {
        self.optimizes() || self.module.symbols[symbol].attributes.inlining == Inlining::Always
    }

    pub fn lower(&self, journal: &mut Journal<'a>, id: FunctionId) -> Result<Function, Stop> {
        let started = journal.begin(catalog::GIMPLE.name);
        let mut function = self.module.body(id);
        if self.options.is_gimple {
            function.traits.features =
                function.traits.features.union(self.options.target.features());
        }
        journal.end(started, &function, Report::default())?;
        if self.observer.plan.builds_cfg() {
            let started = journal.begin(catalog::CFG.name);
            build_cfg(&mut function);
            journal.end(started, &function, Report::default())?;
        }
        if self.observer.plan.is_listed {
            // A file may have marks that the passes would make untrue.
            function.calls.iter_mut().for_each(|call| call.tail = false);
        }
        Ok(function)
    }

    pub fn early(
        &self,
        journal: &mut Journal<'a>,
        function: Function,
        summaries: Summaries,
    ) -> Result<Optimized, Stop> {
        self.optimize(
            journal,
            &self.observer.plan.early,
            function,
            summaries,
            |mut function, context| {
                if self.is_summarized(function.symbol) {
                    function.trim();
                }
                let body = Arc::new(function);
                let summary = self.is_summarized(body.symbol).then(|| Summary::of(&body, context));
                Optimized { body, summary }
            },
        )
    }

    /// The late passes and the back end.
    pub fn late(
        &self,
        journal: &mut Journal<'a>,
        function: Function,
        summaries: Summaries,
    ) -> Result<Machine, Stop> {
        let gimple =
            self.optimize(journal, &self.observer.plan.late, function, summaries, |it, _| it)?;
        let references = gimple.references();
        let (function, frame) = self.back_end(journal, gimple)?;
        Ok(Machine { function, references, frame })
    }

    fn back_end(
        &self,
        journal: &mut Journal<'a>,
        gimple: Function,
    ) -> Result<(gimlet_x86::Function, FrameSize), Stop> {
        let (plan, level) = (self.observer.plan, self.level(&gimple));
        let (symbols, options) = (&self.module.symbols, &*self.own_options(&gimple, level));
        let report = &mut self.observer.new_report();
        let mut context = gimlet_rtl::Context { options, symbols, report };

        let started = journal.begin(catalog::EXPAND.name);
        let mut rtl = gimlet_rtl::expand::run(&gimple, &mut context);
        // The later steps can use its memory.
        drop(gimple);
        journal.end(started, &rtl, context.report.take())?;
        let mut call = |run: gimlet_rtl::Run, function: &mut _| {
            run(function, &mut context);
            context.report.take()
        };
        journal.run_passes(
            &plan.before_allocation,
            (level, options.switches),
            &mut rtl,
            &mut call,
        )?;

        let started = journal.begin(catalog::IRA.name);
        let allocation = gimlet_rtl::allocate(&mut rtl, options).map_err(|it| journal.fail(it))?;
        journal.end(started, &Allocated(&rtl, &allocation), Report::default())?;

        let started = journal.begin(catalog::RELOAD.name);
        gimlet_rtl::reload(&mut rtl, allocation, options).map_err(Stop::Bug)?;
        journal.end(started, &rtl, Report::default())?;
        journal.run_passes(
            &plan.after_allocation,
            (level, options.switches),
            &mut rtl,
            &mut call,
        )?;

        let started = journal.begin(catalog::FINAL.name);
        let finished = gimlet_rtl::finish(&rtl, options, symbols);
        journal.end(started, &rtl, Report::default())?;
        journal.stack_usage = self.observer.wanted.stack_usage.then(|| StackUsage {
            function: symbols[rtl.symbol].name.clone(),
            bytes: rtl.frame.usage as u64,
            dynamic: rtl.frame.is_dynamic,
            span: self.observer.dumps.span(rtl.span),
        });
        let frame = &rtl.frame;
        Ok((
            finished,
            FrameSize { slots: frame.size, total: frame.usage, is_dynamic: frame.is_dynamic },
        ))
    }

    fn level(&self, function: &Function) -> Level {
        self.module.symbols[function.symbol].attributes.level(self.options.level)
    }

    /// The passes of a list run at `-O0` too, unless that is the function's own level.
    fn gimple_level(&self, function: &Function) -> Level {
        let has_own = self.module.symbols[function.symbol].attributes.options.is_some();
        match self.level(function) {
            Level::O0 if self.observer.plan.is_listed && !has_own => Level::O3,
            level => level,
        }
    }

    /// The unit's options, but for what the function's attributes overrule.
    fn own_options(&self, function: &Function, level: Level) -> Cow<'_, Options> {
        let attributes = &self.module.symbols[function.symbol].attributes;
        let mut options = attributes.overrule(self.options);
        if level != options.level {
            options.to_mut().level = level;
        }
        options
    }

    fn optimize<T>(
        &self,
        journal: &mut Journal<'a>,
        passes: &'a [Planned<gimlet_opt::passes::Run>],
        mut function: Function,
        summaries: Summaries,
        afterwards: impl FnOnce(Function, &mut gimlet_opt::Context) -> T,
    ) -> Result<T, Stop> {
        let Module { symbols, names, graph, .. } = self.module;
        let level = self.gimple_level(&function);
        let options = &*self.own_options(&function, level);
        let summaries = &|callee| summaries(callee);
        let (usage, has_expansion) = (&graph.usage, gimlet_rtl::expand::has_expansion);
        let unit = gimlet_opt::Unit { symbols, names, options, usage, summaries, has_expansion };
        let mut report = self.observer.new_report();
        let mut context = gimlet_opt::Context::new(unit, &mut report, level);
        journal.run_passes(passes, (level, options.switches), &mut function, |run, function| {
            run(function, &mut context);
            context.report.take()
        })?;
        Ok(afterwards(function, &mut context))
    }
}
