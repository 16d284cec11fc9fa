//! What coverage needs of a whole unit: its notes, its counters, and the tables through which libgcov
//! finds those when the program ends.

use gimlet_base::symbol::{Data, Inlining};
use gimlet_base::{Level, Options, Symbol, SymbolId, Symbols};
use gimlet_gimple::{FunctionId, Module, build_cfg, call_graph};

use super::flow::Flow;
use super::notes::{Identity, Notes, VERSION};
use super::{COUNTER_BYTES, COUNTERS};
use crate::Source;
use crate::code::support;
use crate::startup::{Additions, Moment, address};

const PRIORITY: u16 = 100;
/// libgcov has a merging function for each kind of counter. Those of arcs are the first.
const COUNTER_KINDS: usize = 8;
const INFO: &str = ".Lgcov.info";

struct Counted {
    identity: Identity,
    counters: SymbolId,
}

/// Gives the notes. All functions are lowered now, as the tables need to know their shapes.
pub fn describe(
    module: &mut Module,
    additions: &mut Additions,
    source: Source,
    options: &Options,
) -> Vec<u8> {
    let functions = covered(module, options);
    // Lowering may create symbols, and after that no more can be declared.
    let tables = options.coverage.counts.then(|| {
        let names = functions
            .iter()
            .map(|&it| format!("{COUNTERS}{}", module.symbols[module.symbol(it)].name));
        declare_tables(names.collect(), &mut module.symbols, additions)
    });
    let (mut notes, mut counted) = (Notes::new(source, options), Vec::new());
    for (index, id) in functions.into_iter().enumerate() {
        let mut function = module.body(id);
        additions.lowered.insert(id, function.clone());
        build_cfg(&mut function);
        let flow = Flow::of(&function, &module.symbols);
        let identity = notes.add(&module.symbols[function.symbol].name, &function, &flow);
        if let Some(counters) = tables.as_ref().map(|(_, counters)| counters[index]) {
            module.symbols[counters].size = flow.counted().count() as u64 * COUNTER_BYTES;
            counted.push(Counted { identity, counters });
        }
    }
    let (file, stamp) = notes.finish();
    if let Some((info, _)) = tables {
        let data = info_table(&module.symbols, info, &counted, stamp, &data_file(source, options));
        module.symbols[info] = Symbol::private(INFO.into(), data, 8, false);
    }
    file
}

/// At `-O0` gcc keeps the static functions that nothing calls, so their lines count as not run.
fn covered(module: &Module, options: &Options) -> Vec<FunctionId> {
    let Module { symbols, functions, graph, .. } = module;
    let is_kept = |&it: &SymbolId| {
        let is_inline =
            matches!(symbols[it].attributes.inlining, Inlining::Hinted | Inlining::Always);
        options.level == Level::O0 && !is_inline
    };
    let roots = functions.iter().map(|it| it.symbol).filter(is_kept).chain(graph.reachable.iter());
    let present = call_graph::reachable_from(roots, symbols, |from| {
        graph.references[from].iter().map(|it| it.to)
    });
    let is_covered = |&id: &FunctionId| {
        let (symbol, attributes) = (module.symbol(id), &symbols[module.symbol(id)].attributes);
        present.contains(symbol)
            && symbols[symbol].is_defined()
            && !attributes.no_profile
            && !attributes.naked
    };
    functions.indices().filter(is_covered).collect()
}

/// The unit's table and the functions' counters, all still empty.
fn declare_tables(
    names: Vec<String>,
    symbols: &mut Symbols,
    additions: &mut Additions,
) -> (SymbolId, Vec<SymbolId>) {
    let mut declare = |name| symbols.add(Symbol::private(name, Data::default(), 8, false));
    let (info, counters) =
        (declare(INFO.into()), names.into_iter().map(declare).collect::<Vec<_>>());
    counters.iter().for_each(|&it| symbols.list_as_support(it));
    additions.run_at(
        Moment::Start(PRIORITY),
        "gcov.start",
        symbols,
        &[("__gcov_init", &[address(info)])],
    );
    additions.run_at(Moment::Exit(PRIORITY), "gcov.exit", symbols, &[("__gcov_exit", &[])]);
    (info, counters)
}

/// A `struct gcov_info`, and after it all that it points to.
fn info_table(
    symbols: &Symbols,
    info: SymbolId,
    functions: &[Counted],
    stamp: u32,
    file: &str,
) -> Data {
    const INFO_BYTES: usize = 112;
    const FUNCTION_BYTES: usize = 40;
    let first_function = INFO_BYTES + 8 * functions.len();
    let function_at = |index: usize| (first_function + FUNCTION_BYTES * index) as i64;
    let mut data = Data::default();
    data.push_u32(VERSION);
    // The library links the units into a list.
    data.push_u64(0);
    // Counts are added to those in the file only if its checksum is the same.
    let checksum = stamp;
    data.push_u32(stamp);
    data.push_u32(checksum);
    data.push_address(info, function_at(functions.len()));
    data.push_address(support(symbols, "__gcov_merge_add"), 0);
    data.push(&[0; 8 * (COUNTER_KINDS - 1)], 8);
    data.push_u32(functions.len() as u32);
    data.push_address(info, INFO_BYTES as i64);
    (0..functions.len()).for_each(|index| _ = data.push_address(info, function_at(index)));
    for Counted { identity, counters } in functions {
        data.push_address(info, 0);
        identity.iter().for_each(|&word| _ = data.push_u32(word));
        data.push_u64(symbols[*counters].size / COUNTER_BYTES);
        data.push_address(*counters, 0);
    }
    data.push_text(file);
    data
}

fn data_file(source: Source, options: &Options) -> String {
    let file = options.coverage.data_file.clone().unwrap_or_else(|| {
        let name = source.name.rsplit('/').next().unwrap_or_default();
        format!("{}.gcda", name.rsplit_once('.').map_or(name, |it| it.0))
    });
    match &options.coverage.data_folder {
        None => absolute(source.folder, &file),
        Some(folder) if file.starts_with('/') => format!("{folder}/{file}"),
        // As in gcc, the units of all folders then lie side by side.
        Some(folder) => format!(
            "{folder}/{}",
            absolute(source.folder, &file).replace("../", "^/").replace('/', "#")
        ),
    }
}

pub fn absolute(folder: &str, path: &str) -> String {
    if path.starts_with('/') {
        path.into()
    } else {
        format!("{}/{path}", folder.trim_end_matches('/'))
    }
}
