//! Gives the unit's variables and literals redzones, and lists them for the library to poison.

use gimlet_base::symbol::{Data, Definition, Linkage, SymbolKind};
use gimlet_base::{Options, Symbol, SymbolId, Symbols};
use gimlet_gimple::{Module, Value};

use super::REDZONE;
use crate::Source;
use crate::startup::{Additions, Moment, address};

/// Just before those of the program, and of coverage.
const PRIORITY: u16 = 99;

pub fn protect(module: &mut Module, additions: &mut Additions, source: Source, options: &Options) {
    let Module { symbols, graph, .. } = module;
    let is_wanted = |&id: &SymbolId| options.sanitize.globals && can_be_padded(&symbols[id]);
    let globals: Vec<SymbolId> = graph.reachable.iter().filter(is_wanted).collect();
    let mut calls: Vec<(_, &[Value])> =
        vec![("__asan_init", &[]), ("__asan_version_mismatch_check_v8", &[])];
    let list;
    if !globals.is_empty() {
        list = [
            address(describe(symbols, &globals, source, options)),
            Value::Int(globals.len() as i128),
        ];
        calls.push(("__asan_register_globals", &list));
        additions.run_at(
            Moment::Exit(PRIORITY),
            "asan.exit",
            symbols,
            &[("__asan_unregister_globals", &list)],
        );
    }
    additions.run_at(Moment::Start(PRIORITY), "asan.start", symbols, &calls);
}

/// The linker may merge or replace what is common or weak, and a section may be read as an array.
fn can_be_padded(symbol: &Symbol) -> bool {
    symbol.data().is_some()
        && matches!(symbol.linkage, Linkage::Internal | Linkage::External)
        && symbol.section.is_none()
        && !symbol.thread_local
        && symbol.size > 0
}

/// The array of `struct __asan_global`.
fn describe(
    symbols: &mut Symbols,
    globals: &[SymbolId],
    source: Source,
    options: &Options,
) -> SymbolId {
    // The names and the places of declaration.
    let details_id =
        symbols.add(Symbol::private(".Lasan.details".into(), Data::default(), 8, true));
    let (mut list, mut details) = (Data::default(), Data::default());
    let mapped = |path| options.preprocessor.prefix_map.apply(path);
    let unit = details.push_text(&mapped(source.name));
    for &id in globals {
        let symbol = &mut symbols[id];
        let padded = symbol.size.next_multiple_of(REDZONE) + REDZONE;
        (symbol.redzone, symbol.align) =
            ((padded - symbol.size) as u8, symbol.align.max(REDZONE as u32));
        let name = details.push_text(source_name(symbol));
        let place = source.map.position(symbol.span.start).map(|position| {
            let file = if position.file == source.name {
                unit
            } else {
                details.push_text(&mapped(position.file))
            };
            let start = details.push_address(details_id, file);
            details.push_u32(position.line);
            details.push_u32(position.column);
            start
        });
        let (size, is_public) = (symbol.size, symbol.linkage != Linkage::Internal);
        list.push_address(own_copy(symbols, id, options), 0);
        list.push_u64(size);
        list.push_u64(padded);
        list.push_address(details_id, name);
        list.push_address(details_id, unit);
        // C has no dynamic initializers.
        list.push_u64(0);
        match place {
            Some(place) => list.push_address(details_id, place),
            None => list.push_u64(0),
        };
        match is_public {
            true => list.push_address(definition_indicator(symbols, id), 0),
            false => list.push_u64(0),
        };
    }
    symbols[details_id] = Symbol::private(".Lasan.details".into(), details, 8, true);
    symbols.add(Symbol::private(".Lasan.globals".into(), list, 8, false))
}

fn source_name(symbol: &Symbol) -> &str {
    match symbol.kind {
        SymbolKind::Literal => "<string literal>",
        // A static local is numbered: `count.3`.
        _ => symbol.name.split('.').next().unwrap_or_default(),
    }
}

/// Another module's definition may stand in for an exported variable, and has no redzone of ours.
fn own_copy(symbols: &mut Symbols, id: SymbolId, options: &Options) -> SymbolId {
    if symbols[id].binds_locally(options.pic) {
        return id;
    }
    let alias = Symbol::new(
        format!(".Lasan.own.{}", symbols[id].name),
        SymbolKind::Variable,
        Linkage::Internal,
    );
    symbols.add(Symbol { definition: Definition::Alias(id), ..alias })
}

/// A byte that all definitions of a name share, by which the library notices a second one.
fn definition_indicator(symbols: &mut Symbols, id: SymbolId) -> SymbolId {
    let Symbol { ref name, visibility, .. } = symbols[id];
    let byte = Symbol::private(format!("__odr_asan.{name}"), Data::default(), 1, false);
    symbols.add(Symbol { size: 1, linkage: Linkage::External, visibility, ..byte })
}
