//! Gathers what the functions' journals hold into the unit's dumps and reports.

use std::time::Duration;

use gimlet_base::{BitSet, FxHashMap, SymbolId};
use gimlet_dump::{Assembly, Dump, PassReport};
use gimlet_emit::{EmittedFunction, Output};
use gimlet_gimple::Module;
use gimlet_gimple::text::Writer;
use gimlet_tree::Unit;

use crate::catalog::{self, Step};
use crate::functions::Work;
use crate::ir::Snapshot;
use crate::journal::Observer;
use crate::{Compilation, schedule};

pub struct Findings<'a> {
    pub module: &'a Module<'a>,
    /// `None` if the source was GIMPLE.
    pub tree: Option<&'a Unit>,
    /// The symbols that the final code reaches.
    pub needed: &'a BitSet<SymbolId>,
    pub observer: &'a Observer<'a>,
    pub works: Vec<Work<'a>>,
    pub functions: &'a [EmittedFunction],
}

/// One step, over all functions.
#[derive(Default)]
struct Total {
    time: Duration,
    changed: Vec<String>,
    snapshots: Vec<Snapshot>,
}

impl<'a> Findings<'a> {
    pub fn report(mut self, output: Output, compilation: &mut Compilation) {
        let wanted = self.observer.wanted;
        let mut totals = self.totals(compilation);
        for step in catalog::steps(self.observer.plan, self.observer.options) {
            let Total { time, changed, snapshots } = totals.remove(step.name).unwrap_or_default();
            if self.observer.wants_dump(step.name) {
                compilation.dumps.push((step.name.into(), self.dump(step, snapshots, &output)));
            }
            if wanted.passes || wanted.pass_times {
                let [name, ir, summary] = [step.name, step.ir, step.summary].map(String::from);
                let microseconds = time.as_micros() as u64;
                compilation.passes.push(PassReport { name, ir, summary, changed, microseconds });
            }
        }
        compilation.gimple = self.observer.written_after.map(|step| self.gimple(step));
        for work in &mut self.works {
            compilation.remarks.append(&mut work.journal.remarks);
            let is_emitted = self.needed.contains(work.journal.symbol);
            compilation.stack_usage.extend(work.journal.stack_usage.take().filter(|_| is_emitted));
        }
        compilation.assembly = output.assembly.map(|assembly| match wanted.assembly_lines {
            true => self.observer.dumps.assembly(assembly, self.functions),
            false => Assembly { text: assembly.text, lines: Vec::new() },
        });
        compilation.object = output.object.filter(|_| wanted.object);
        compilation.split_debug_info = output.split_debug_info;
    }

    fn gimple(&self, step: &str) -> String {
        let (module, plan) = (self.module, self.observer.plan);
        let functions = self.works.iter().filter_map(|work| work.journal.to_write.as_deref());
        let is_early = !plan.late.iter().any(|pass| pass.name == step) && !plan.early.is_empty();
        // Callees come first even at `-O0`, as the file may be compiled at another level.
        let schedule = is_early.then(|| schedule::bottom_up(module, true));
        let schedule = schedule.into_iter().flatten().map(|id| module.symbol(id));
        let writer = Writer {
            module,
            after: plan.resumes_after(step),
            functions: &functions.collect::<Vec<_>>(),
            schedule: &schedule.collect::<Vec<_>>(),
        };
        writer.write()
    }

    fn totals(&mut self, compilation: &Compilation) -> FxHashMap<&'a str, Total> {
        let mut totals = FxHashMap::<_, Total>::default();
        let name = |symbol: SymbolId| self.module.symbols[symbol].name.clone();
        for journal in self.works.iter_mut().map(|work| &mut work.journal) {
            for entry in journal.entries.drain(..) {
                let total = totals.entry(entry.step).or_default();
                total.time += entry.time;
                total.changed.extend(entry.changed.then(|| name(journal.symbol)));
                total.snapshots.extend(entry.snapshot.map(|snapshot| *snapshot));
            }
        }
        for (step, timing) in [catalog::TREE, catalog::CALL_GRAPH].iter().zip(&compilation.timings)
        {
            totals.entry(step.name).or_default().time = Duration::from_micros(timing.microseconds);
        }
        if self.observer.wanted.passes {
            let parsed = self.works.iter().map(|work| name(work.journal.symbol));
            totals.entry(catalog::TREE.name).or_default().changed = parsed.collect();
        }
        totals
    }

    fn dump(&self, step: Step, snapshots: Vec<Snapshot>, output: &Output) -> Dump {
        let dumps = self.observer.dumps;
        let (mut gimple, mut rtl) = (Vec::new(), Vec::new());
        for snapshot in snapshots {
            match snapshot {
                Snapshot::Gimple(function) => gimple.push(function),
                Snapshot::Rtl(function) => rtl.push(function),
            }
        }
        match step.ir {
            "tree" => {
                let unit = self.tree.expect("only C has this step");
                let wanted =
                    unit.functions.iter().filter(|it| self.observer.wants_function(it.symbol));
                // Headers are full of inline functions that nothing uses.
                let shown = wanted.filter(|it| {
                    let file =
                        dumps.sources.file_at(it.span.start).map(|file| &dumps.sources.files[file]);
                    self.module.graph.reachable.contains(it.symbol)
                        || !file.is_some_and(|file| file.is_system)
                });
                Dump::tree(shown.map(|function| dumps.tree_function(unit, function)).collect())
            }
            "callgraph" => {
                let journals = self.works.iter().map(|work| &work.journal);
                let decisions =
                    journals.flat_map(|it| it.inlining.iter().map(|&made| (it.symbol, made)));
                dumps.call_graph(&self.module.graph, decisions, self.needed)
            }
            "gimple" => Dump::gimple(gimple),
            "rtl" => Dump::rtl(rtl),
            _ => {
                let object = output.object.as_ref().expect("this dump asks for the object");
                let names = self.observer.wanted.functions.as_ref();
                let is_wanted =
                    |name: &str| names.is_none_or(|names| names.iter().any(|it| it == name));
                dumps.debug_info(&self.module.declarations, self.functions, object, is_wanted)
            }
        }
    }
}
