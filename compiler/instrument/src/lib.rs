//! Builds checks and counters into GIMPLE, for the run-time libraries that come with gcc.
//!
//! [`prepare`] adds what a whole unit needs: the libraries' symbols, the tables that they read, and
//! the constructors that hand those over. The rest are passes over one function.
//!
//! | Pass | Library | What `gimplify` has left for it |
//! |---|---|---|
//! | [`undefined`] | libubsan | a `Check` for each operation that C may leave undefined |
//! | [`address`] | libasan | a `Poison` where a variable's scope ends |
//! | [`thread`] | libtsan | |
//! | [`coverage`] | libgcov | a statement on each line that gcc counts |
//!
//! Internal to Gimlet: this interface may change in any release.

mod access;
pub mod address;
mod code;
pub mod coverage;
mod startup;
pub mod thread;
pub mod undefined;

use gimlet_base::options::Sanitizers;
use gimlet_base::symbol::Definition;
use gimlet_base::{Options, SourceMap, SymbolId, Symbols};
use gimlet_gimple::Module;

use self::startup::Additions;

/// Where a unit comes from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    /// What relative names are relative to.
    pub folder: &'a str,
    pub map: &'a SourceMap,
}

/// Readies a module that comes from C. Gives the `.gcno` file, if that is asked for.
pub fn prepare(module: &mut Module, source: Source, options: &Options) -> Option<Vec<u8>> {
    if !options.sanitize.has(Sanitizers::MEMORY) && !options.coverage.is_on() {
        return None;
    }
    declare_libraries(&mut module.symbols, options);
    let mut additions = Additions::new(options);
    if options.sanitize.has(Sanitizers::MEMORY) {
        exempt_resolvers(&mut module.symbols);
    }
    if options.sanitize.has(Sanitizers::ADDRESS) {
        address::globals::protect(module, &mut additions, source, options);
    }
    if options.sanitize.has(Sanitizers::THREAD) {
        thread::start(&mut module.symbols, &mut additions);
    }
    let covers = options.coverage.is_on();
    let notes = covers.then(|| coverage::unit::describe(module, &mut additions, source, options));
    additions.add_to(module);
    notes.filter(|_| options.coverage.notes)
}

/// Readies a module that was written as text, and so has its tables and constructors already.
pub fn resume(module: &mut Module, options: &Options) {
    declare_libraries(&mut module.symbols, options);
    module.graph.grow(module.symbols.count());
}

fn declare_libraries(symbols: &mut Symbols, options: &Options) {
    if options.sanitize.has(Sanitizers::ADDRESS) {
        address::declare(symbols);
    }
    if options.sanitize.has(Sanitizers::THREAD) {
        thread::declare(symbols);
    }
    if options.coverage.counts {
        coverage::declare(symbols);
    }
}

/// The loader calls the resolver of an `ifunc` before there is any shadow memory.
fn exempt_resolvers(symbols: &mut Symbols) {
    let resolvers = symbols.iter().filter_map(|(_, it)| match it.definition {
        Definition::Alias(resolver) if it.is_indirect => Some(resolver),
        _ => None,
    });
    for resolver in resolvers.collect::<Vec<SymbolId>>() {
        symbols[resolver].attributes.no_sanitize.set(Sanitizers::MEMORY, true);
    }
}
