//! One unit from its source to its outputs: the serial stages, around the parallel ones.

use std::time::Instant;

use gimlet_base::crew::Crew;
use gimlet_base::diagnostic::Renderer;
use gimlet_base::{Diagnostics, SourceMap, Span, Symbols, Warning, threads};
use gimlet_cpp::{Features, Finished, Opening, Preprocessor};
use gimlet_dump::{self as dump, Timing};
use gimlet_emit::{Contents, Emitter, Output};
use gimlet_gimple::{Form, Function, Module, build_cfg, text};
use gimlet_instrument::Source;
use gimlet_tree::{Preambles, Unit};

use crate::focus::Focus;
use crate::functions::{Pipeline, WORTH_THREADS, Work};
use crate::journal::Observer;
use crate::plan::{self, Plan};
use crate::report::Findings;
use crate::reuse::{self, Reuse};
use crate::rounds::Rounds;
use crate::run::{After, Runnable};
use crate::session::Kept;
use crate::{Compilation, Dependency, InternalError, Request, Stage, catalog, inline_asm};

const FEATURES: Features =
    gimlet_tree::features(crate::options::read_in_source, gimlet_gimplify::find_intrinsic);

pub fn compile(
    request: &Request,
    crew: &Crew,
    session: Option<&mut Kept>,
) -> Result<Compilation, InternalError> {
    let mut compilation = Compilation::default();
    let (preambles, cache) = session.map(|it| (&mut it.preambles, &mut it.functions)).unzip();
    let (parsed, finished) =
        stage(&mut compilation, "parse", |it| match request.options.is_gimple {
            true => read_gimple(request, it),
            false => parse_c(request, crew, preambles, it),
        })?;
    let Finished { names, sources, mut diagnostics, dependencies, lookups, read_clock, macros } =
        finished;
    if request.wanted.inclusions {
        compilation.inclusions = inclusions(&sources, &diagnostics);
    }
    let dependencies =
        dependencies.into_iter().map(|it| Dependency { path: it.path, is_system: it.is_system });
    (compilation.dependencies, compilation.lookups) = (dependencies.collect(), lookups);
    if let (Some(parsed), Stage::Emit) = (parsed, request.wanted.last_stage) {
        let unit;
        let (module, plan, tree) = match parsed {
            Parsed::Gimple(mut file) => {
                if request.options.coverage.notes {
                    let message = "'-ftest-coverage' writes its notes only when it compiles C";
                    diagnostics.warning(Warning::Always, Span::NONE, message);
                }
                gimlet_instrument::resume(&mut file.module, request.options);
                let plan = Plan::for_symbols(&file.module.symbols, request.options, &file.after);
                (file.module, plan, None)
            }
            Parsed::C(tree, symbols) => {
                unit = tree;
                let mut module = stage(&mut compilation, "callgraph", |compilation| {
                    let Request { name, folder, options, .. } = *request;
                    let mut module =
                        gimlet_gimplify::module(&unit, symbols, names, &sources, options);
                    let source = Source { name, folder, map: &sources };
                    compilation.coverage_notes =
                        gimlet_instrument::prepare(&mut module, source, options);
                    module
                })?;
                module.declarations.macros = macros;
                let plan =
                    Plan::for_symbols(&module.symbols, request.options, catalog::GIMPLE.name);
                (module, plan, Some(&*unit))
            }
        };
        let Module { names, symbols, .. } = &module;
        let observer = Observer {
            options: request.options,
            wanted: request.wanted,
            plan: &plan,
            written_after: written_after(request, &plan, &mut diagnostics),
            run_after: run_after(request, &plan, &mut diagnostics),
            dumps: dump::Context { sources: &sources, names, symbols },
            bisect_log: Default::default(),
        };
        let stages = generate(
            (request, crew),
            &module,
            tree,
            &observer,
            cache,
            &mut diagnostics,
            &mut compilation,
        )?;
        compilation.bisect_log = observer.bisect_log.into_inner().unwrap_or_default();
        compilation.runnable = (!stages.is_empty() && !diagnostics.has_errors()).then(|| {
            let described = tree
                .map(|it| gimlet_gimplify::declarations(it, &module, &sources, request.options));
            Runnable {
                name: request.name.into(),
                sources: sources.clone(),
                color: request.options.warnings.color,
                declarations: described.unwrap_or_default(),
                symbols: module.symbols,
                names: module.names,
                stages,
            }
        });
    }
    let renderer = Renderer { sources: &sources, color: request.options.warnings.color };
    let describe = |diagnostic| {
        let mut described = dump::Diagnostic::new(&renderer, diagnostic);
        if request.options.warnings.parseable_fixes {
            described.rendered += &renderer.parseable_fix(diagnostic);
        }
        described
    };
    Ok(Compilation {
        ok: !diagnostics.has_errors(),
        coverage_notes: compilation.coverage_notes.filter(|_| !diagnostics.has_errors()),
        diagnostics: diagnostics.list.iter().map(describe).collect(),
        read_clock,
        ..compilation
    })
}

/// The output of `-E` begins by naming the file that it was made from.
fn original_name<'a>(request: &Request<'a>, sources: &'a SourceMap) -> &'a str {
    let main = sources.files.first().filter(|_| request.options.preprocessor.preprocessed);
    let second_line =
        main.and_then(|it| Some(it.start + it.text.iter().position(|&it| it == b'\n')? as u32 + 1));
    second_line.and_then(|it| sources.position(it)).map_or(request.name, |it| it.file)
}

/// Each header that the main file's text led to, with how many `#include`s that took.
fn inclusions(sources: &SourceMap, diagnostics: &Diagnostics) -> Vec<(usize, String)> {
    let mut depths = vec![Some(0)];
    for file in sources.files.iter().skip(1) {
        let includer = sources.file_at(file.included_at.start);
        depths.push(includer.and_then(|it| Some(depths[it.index()]? + 1)));
    }
    let listed = depths.into_iter().zip(&sources.files).skip(1);
    let listed = listed.take_while(|(_, file)| !diagnostics.is_past_the_end(file.start));
    listed.filter_map(|(depth, file)| Some((depth?, file.name.clone()))).collect()
}

/// The step after which the unit is to be written as GIMPLE, if it is.
fn written_after<'a>(
    request: &Request,
    plan: &'a Plan,
    diagnostics: &mut Diagnostics,
) -> Option<&'a str> {
    let Request { options, wanted, .. } = *request;
    let name = options.gimple_after.as_deref().unwrap_or(gimlet_opt::passes::OPTIMIZED.name);
    wanted.gimple.then(|| find_step(name, plan, diagnostics))?
}

/// The steps after which the unit is to be interpreted.
fn run_after<'a>(request: &Request, plan: &'a Plan, diagnostics: &mut Diagnostics) -> Vec<&'a str> {
    let steps = plan.gimple_steps().skip(plan.builds_cfg().into());
    match &request.wanted.runnable {
        None => Vec::new(),
        Some(_) if let Some(flag) = crate::options::instrumenting_flag(request.options) => {
            let message = format!(
                "the interpreter makes its own checks and counts, so it does not take '{flag}'"
            );
            diagnostics.error(Span::NONE, message);
            Vec::new()
        }
        Some(After::Start) => steps.take(1).collect(),
        Some(After::Each) => steps.collect(),
        Some(After::Pass(name)) => Vec::from_iter(find_step(name, plan, diagnostics)),
    }
}

fn find_step<'a>(name: &str, plan: &'a Plan, diagnostics: &mut Diagnostics) -> Option<&'a str> {
    let step = plan.find(name);
    if step.is_none() {
        let message = format!("the pass '{name}' does not run on this input with these options");
        diagnostics.error(Span::NONE, message);
    }
    step
}

/// For each step after which the unit is to be interpreted, its functions.
type Stages = Vec<(String, Vec<Function>)>;

fn take_stages(observer: &Observer, works: &mut [Work]) -> Stages {
    let mut stages: Stages = observer.run_after.iter().map(|&it| (it.into(), Vec::new())).collect();
    for (step, mut function) in works.iter_mut().flat_map(|work| work.journal.to_run.drain(..)) {
        if function.form == Form::Sequence {
            build_cfg(&mut function);
        }
        let stage = stages.iter_mut().find(|it| it.0 == step);
        stage.expect("only those steps are kept").1.push(function);
    }
    stages
}

/// Times a stage, and names it if it panics.
fn stage<T>(
    compilation: &mut Compilation,
    name: &str,
    work: impl FnOnce(&mut Compilation) -> T,
) -> Result<T, InternalError> {
    let started = Instant::now();
    let result = threads::catch(|| work(compilation));
    let microseconds = started.elapsed().as_micros() as u64;
    compilation.timings.push(Timing {
        stage: name.into(),
        microseconds,
        compiled: None,
        reused: None,
    });
    result.map_err(|message| InternalError { pass: name.into(), function: None, message })
}

enum Parsed {
    C(Box<Unit>, Symbols),
    Gimple(Box<text::File>),
}

fn read_gimple(request: &Request, compilation: &mut Compilation) -> (Option<Parsed>, Finished) {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::new(request.options));
    let file = sources.add(request.name.into(), request.source.clone(), Span::NONE, false);
    compilation.preprocessed = request.wanted.preprocessed.then(|| request.source.to_vec());
    let read = text::read(&sources.files[file], plan::form_after);
    let parsed =
        read.map_err(|error| diagnostics.push(*error)).ok().map(Box::new).map(Parsed::Gimple);
    let (names, dependencies, lookups, read_clock, macros) = Default::default();
    (parsed, Finished { names, sources, diagnostics, dependencies, lookups, read_clock, macros })
}

fn parse_c(
    request: &Request,
    crew: &Crew,
    preambles: Option<&mut Preambles>,
    compilation: &mut Compilation,
) -> (Option<Parsed>, Finished) {
    let Request { name, options, files, wanted, .. } = *request;
    let open = || Preprocessor::new(name, request.source.clone(), options, files, FEATURES);
    let stops_early = wanted.last_stage == Stage::Preprocess;
    if wanted.preprocessed || stops_early {
        let mut preprocessor = open();
        compilation.preprocessed =
            Some(preprocessor.print(request.folder)).filter(|_| wanted.preprocessed);
        if stops_early {
            return (None, preprocessor.finish());
        }
    }
    let opening = || Opening::of(name, request.source.clone(), options, files, FEATURES);
    let (parsed, finished) = preambles.and_then(|it| it.parse(opening()?)).unwrap_or_else(|| {
        let mut preprocessor = open();
        if request.source.len() < WORTH_THREADS as usize {
            return (gimlet_tree::parse(&mut preprocessor), preprocessor.finish());
        }
        preprocessor.read_ahead(crew, gimlet_tree::parse)
    });
    (parsed.map(|(unit, symbols)| Parsed::C(Box::new(unit), symbols)), finished)
}

fn generate(
    (request, crew): (&Request, &Crew),
    module: &Module,
    tree: Option<&Unit>,
    observer: &Observer,
    cache: Option<&mut reuse::Cache>,
    diagnostics: &mut Diagnostics,
    compilation: &mut Compilation,
) -> Result<Stages, InternalError> {
    let Module { symbols, names, graph, declarations, top_level_asm, .. } = module;
    let Request { options, wanted, .. } = *request;
    let text = wanted.assembly || wanted.assembly_lines;
    let keeps_variables = observer.wants_dump(catalog::DEBUG.name);
    let emitter = Emitter {
        symbols,
        declarations,
        names,
        sources: observer.dumps.sources,
        options,
        text,
        object: wanted.object || keeps_variables,
        keeps_variables,
        crew,
    };
    let (rounds, focus) = (Rounds { module, options, observer }, Focus::new(observer, graph));
    let (mut works, needed, reused) = stage(compilation, "functions", |_| {
        let reuse = cache.and_then(|cache| Reuse::new(cache, request.name, tree?, rounds));
        let pipeline = Pipeline { rounds, emitter: &emitter, focus: &focus, reuse: reuse.as_ref() };
        let (works, needed) = pipeline.run();
        (works, needed, reuse.map_or(0, Reuse::finish))
    })?;
    if let Some(timing) = compilation.timings.last_mut() {
        (timing.compiled, timing.reused) = (Some(works.len() - reused), Some(reused));
    }
    for journal in works.iter_mut().map(|work| &mut work.journal) {
        journal.bug.take().map_or(Ok(()), Err)?;
        journal.errors.drain(..).for_each(|error| diagnostics.push(error));
    }
    for work in works.iter().filter(|work| needed.contains(work.journal.symbol)) {
        work.frame.warn_of_size(symbols[work.journal.symbol].span, diagnostics);
    }
    if diagnostics.has_errors() {
        return Ok(Stages::new());
    }
    let stages = take_stages(observer, &mut works);

    let executable_stack = works.iter().any(|work| work.executes_stack);
    let emitted = works.iter_mut().filter(|work| needed.contains(work.journal.symbol));
    let mut functions = emitted.filter_map(|work| work.code.take()).collect::<Vec<_>>();
    let live = symbols.in_source_order(&needed).into_iter().filter(|&it| symbols[it].is_defined());
    let live = &live.collect::<Vec<_>>();
    let write = |emitter: &Emitter, functions: &[_], assembled: &_| match focus {
        Focus::Dumps { .. } => Ok(Output::default()),
        Focus::Unit => emitter.unit(&Contents {
            live,
            functions,
            file_name: original_name(request, observer.dumps.sources),
            working_folder: request.folder,
            top_level_asm,
            assembled,
            executable_stack,
        }),
    };
    let output = stage(compilation, "emit", |compilation| {
        inline_asm::emit(request, &emitter, (top_level_asm, &mut functions), compilation, write)
    })?;
    let functions = &functions;
    match output {
        Ok(output) => stage(compilation, "report", |compilation| {
            Findings { module, tree, needed: &needed, observer, works, functions }
                .report(output, compilation);
        })?,
        Err(error) => diagnostics.push(error),
    }
    Ok(stages)
}
