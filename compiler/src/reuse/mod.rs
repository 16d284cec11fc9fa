//! Reuses the work on functions that an edit has not touched.
//!
//! The unit is always parsed and lowered. Then each of a function's two rounds of passes is skipped
//! if it would read just what it read last time:
//!
//! | Round | Its input | What it sees of a callee |
//! |---|---|---|
//! | early | the lowered GIMPLE | its behaviour, and its body |
//! | late, and the back end | the result of the early round | its behaviour |
//!
//! Inputs are compared by digest, once their [`anchors`] have made them independent of the rest of
//! the unit. Which callees a round looked at is noted as it runs. So an edit spreads up the call
//! graph only as far as it changes something. The data that a round created is noted too, and is
//! created again when the round is skipped.

mod anchors;
mod cache;
mod digest;
mod machine;
mod portable;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use gimlet_base::symbol::NewData;
use gimlet_base::{BitSet, IndexVec, Level, Span, SymbolId};
use gimlet_gimple::{Function, Linked};
use gimlet_instrument::coverage::counters_of;
use gimlet_tree::Unit;

use self::anchors::Anchors;
pub use self::cache::Cache;
use self::cache::{Early, Functions, Record, Records, SummaryRead};
use self::digest::Digest;
use self::portable::Portable;
use crate::journal::{Journal, Stop};
use crate::rounds::{Machine, Optimized, Rounds, Summaries};

/// What a statement of GIMPLE takes, with its share of operands, values and blocks.
const STATEMENT_BYTES: usize = 220;

/// The cache, at work on one compilation.
pub struct Reuse<'a, 'c> {
    cache: &'c mut Cache,
    rounds: Rounds<'a>,
    name: &'a str,
    anchors: Anchors,
    /// Of the run-time support functions, which any pass may look up by name.
    runtime: Digest,
    before: Functions,
    now: IndexVec<SymbolId, Progress>,
}

#[derive(Default)]
struct Progress {
    early: OnceLock<Arc<Record<Early>>>,
    late: OnceLock<Arc<Record<Portable<Machine>>>>,
    is_compiled: AtomicBool,
}

impl<'a, 'c> Reuse<'a, 'c> {
    /// `None` at `-O0`, where comparing a function costs much the same as compiling it.
    pub fn new(
        cache: &'c mut Cache,
        name: &'a str,
        unit: &Unit,
        rounds: Rounds<'a>,
    ) -> Option<Self> {
        let Rounds { module, options, observer } = rounds;
        if options.level == Level::O0 || options.bisect_limit.is_some() {
            return None;
        }
        let anchors = Anchors::new(unit, module, observer.dumps.sources, &cache.digester);
        let runtime: Vec<_> =
            module.symbols.runtime_functions().map(|it| anchors.key(it)).collect();
        let runtime = cache.digester.of(&runtime);
        let before = cache.take(name, options);
        let now = module.symbols.iter().map(|_| Progress::default()).collect();
        Some(Self { cache, rounds, name, anchors, runtime, before, now })
    }

    /// As [`Rounds::early`].
    pub fn early(
        &self,
        journal: &mut Journal<'a>,
        lowered: Function,
        summaries: Summaries,
    ) -> Result<Optimized, Stop> {
        let symbol = lowered.symbol;
        self.anchor_tables(symbol);
        // The function does not name its counters yet.
        let Rounds { module, options, .. } = self.rounds;
        let counters = options.coverage.counts.then(|| counters_of(symbol, &module.symbols));
        let counters = counters.flatten().map(|it| self.anchors.key(it));
        let input =
            self.cache.digester.of(&(self.runtime, counters, self.portable(lowered.clone())));
        let seen = |callee| summaries(callee).map(|_| self.early_result(callee).whole_digest);
        if let Some(record) = self.replay(symbol, |it| &it.early, input, seen)
            && let Some(body) = record.output.body.restore(&self.anchors).map(Arc::new)
            && let Some(summary) = record.output.summary.restore(&self.anchors)
        {
            self.now[symbol].early.get_or_init(|| record.clone());
            return Ok(Optimized { summary: Some(summary.with_body(&body)), body });
        }
        let run = |summaries: Summaries| self.rounds.early(journal, lowered, summaries);
        let (optimized, summaries_read, created) = self.watch(symbol, summaries, seen, run)?;
        let output = self.to_keep(&optimized);
        let bytes = optimized.body.statement_bound() * STATEMENT_BYTES
            + size_of_val(&output)
            + bytes_of(&created);
        self.now[symbol]
            .early
            .get_or_init(|| Arc::new(Record { input, summaries_read, created, output, bytes }));
        Ok(optimized)
    }

    fn to_keep(&self, Optimized { body, summary }: &Optimized) -> Early {
        let digester = &self.cache.digester;
        let empty = Arc::new(Function::new(SymbolId::new(0), Span::NONE));
        let mut outline = summary.clone().expect("above -O0, all have a summary").with_body(&empty);
        let (body, summary) =
            (self.portable(Function::clone(body)), self.portable(outline.clone()));
        let body_digest = digester.of(&(self.runtime, &body));
        let whole_digest = digester.of(&(outline.shares_body().then_some(body_digest), &summary));
        outline.drop_body();
        let behavior_digest = digester.of(&self.portable(outline));
        Early { body, summary, body_digest, whole_digest, behavior_digest }
    }

    /// As [`Rounds::late`], for the result of [`Reuse::early`].
    pub fn late(
        &self,
        journal: &mut Journal<'a>,
        function: Function,
        summaries: Summaries,
    ) -> Result<Machine, Stop> {
        let symbol = function.symbol;
        let input = self.early_result(symbol).body_digest;
        let seen = |callee| summaries(callee).map(|_| self.early_result(callee).behavior_digest);
        if let Some(record) = self.replay(symbol, |it| &it.late, input, seen)
            && let Some(machine) = record.output.restore(&self.anchors)
        {
            return Ok(machine);
        }
        let run = |summaries: Summaries| self.rounds.late(journal, function, summaries);
        let (machine, summaries_read, created) = self.watch(symbol, summaries, seen, run)?;
        let bytes =
            size_of_val(&machine.function.items[..]) + size_of_val(&machine) + bytes_of(&created);
        let output = self.portable(machine.clone());
        self.now[symbol]
            .late
            .get_or_init(|| Arc::new(Record { input, summaries_read, created, output, bytes }));
        Ok(machine)
    }

    /// Puts the new results in the cache. Returns how many functions needed no pass.
    pub fn finish(mut self) -> usize {
        let (mut functions, mut reused) = (Functions::default(), 0);
        for (symbol, now) in self.now.into_iter_enumerated() {
            reused += usize::from(now.early.get().is_some() && !now.is_compiled.into_inner());
            let key = self.anchors.key(symbol);
            let before = self.before.remove(&key).unwrap_or_default();
            let (early, late) =
                (now.early.into_inner().or(before.early), now.late.into_inner().or(before.late));
            if early.is_some() {
                functions.insert(key, Records { early, late });
            }
        }
        self.cache.put(self.name, self.rounds.options, functions);
        reused
    }

    /// The function's record, if it was made from what the passes would now read. Its data is then
    /// created again.
    fn replay<T>(
        &self,
        symbol: SymbolId,
        round: fn(&Records) -> &Option<Arc<Record<T>>>,
        input: Digest,
        seen: impl Fn(SymbolId) -> Option<Digest>,
    ) -> Option<&Arc<Record<T>>> {
        let record = round(self.before.get(&self.anchors.key(symbol))?).as_ref()?;
        let is_same = |&(key, digest): &SummaryRead| {
            self.anchors
                .number(key)
                .is_some_and(|callee| seen(SymbolId::new(callee as usize)) == digest)
        };
        let is_valid = !self.rounds.observer.watches(symbol)
            && record.input == input
            && record.summaries_read.iter().all(is_same);
        is_valid.then(|| {
            for data in &record.created {
                let id = self.rounds.module.symbols.create(symbol, data.clone());
                self.anchor_created(symbol, id, data);
            }
            record
        })
    }

    /// No pass reads a table that lowering made, so one whose line numbers have shifted is the same.
    fn anchor_tables(&self, owner: SymbolId) {
        for (index, id) in self.rounds.module.symbols.tables_of(owner).into_iter().enumerate() {
            self.anchors.add_created(id, self.cache.digester.of(&(self.anchors.key(owner), index)));
        }
    }

    fn anchor_created(&self, owner: SymbolId, id: SymbolId, data: &NewData) {
        self.anchors.add_created(id, self.cache.digester.of(&(self.anchors.key(owner), data)));
    }

    /// Runs a round of passes, and notes which summaries it asks for and what data it creates.
    fn watch<T>(
        &self,
        symbol: SymbolId,
        summaries: Summaries,
        seen: impl Fn(SymbolId) -> Option<Digest>,
        run: impl FnOnce(Summaries) -> Result<T, Stop>,
    ) -> Result<(T, Vec<SummaryRead>, Vec<NewData>), Stop> {
        self.now[symbol].is_compiled.store(true, Relaxed);
        let symbols = &self.rounds.module.symbols;
        let earlier_requests = symbols.requests_of(symbol).len();
        let asked = RefCell::new(BitSet::new(self.now.len()));
        let result = run(&|callee| {
            asked.borrow_mut().insert(callee);
            summaries(callee)
        })?;
        let requests = symbols.requests_of(symbol).split_off(earlier_requests);
        requests.iter().for_each(|(id, data)| self.anchor_created(symbol, *id, data));
        let read = |callee| (self.anchors.key(callee), seen(callee));
        let summaries_read = asked.into_inner().iter().map(read).collect();
        Ok((result, summaries_read, requests.into_iter().map(|(_, data)| data).collect()))
    }

    fn early_result(&self, symbol: SymbolId) -> &Early {
        &self.now[symbol].early.get().expect("a record comes before its summary").output
    }

    fn portable<T: Linked + Clone>(&self, value: T) -> Portable<T> {
        Portable::new(value, &self.anchors)
    }
}

fn bytes_of(created: &[NewData]) -> usize {
    created.iter().map(|data| size_of_val(data) + data.bytes.len()).sum()
}
