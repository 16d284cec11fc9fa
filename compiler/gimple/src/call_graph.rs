//! The call graph and the variable pool: which symbols the unit needs, and why.
//!
//! Entry points are the public and `used` symbols. A worklist spreads from them through calls,
//! through other uses of a symbol in code, and through initializers. A function that it never
//! reaches has been checked for errors, but is not lowered.

use gimlet_base::{BitSet, IndexVec, Span, SymbolId, Symbols};

/// One place where a function's source names a symbol.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub to: SymbolId,
    pub span: Span,
    /// A direct call. Any other use takes the symbol's address.
    pub is_call: bool,
}

/// All that a pass may know of how the rest of the unit uses a symbol. A change in it has the
/// function and its callers compiled again, so it is coarse.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Usage {
    /// One direct call is its only use.
    pub is_called_once: bool,
}

pub struct CallGraph {
    /// For each function with a body, in source order.
    pub references: IndexVec<SymbolId, Vec<Reference>>,
    pub reachable: BitSet<SymbolId>,
    /// Named other than as a callee, by something reachable.
    pub address_taken: BitSet<SymbolId>,
    /// How many direct calls of each symbol the reachable functions hold.
    pub call_counts: IndexVec<SymbolId, u32>,
    pub usage: IndexVec<SymbolId, Usage>,
}

impl CallGraph {
    pub fn new(symbols: &Symbols, references: IndexVec<SymbolId, Vec<Reference>>) -> CallGraph {
        let reachable = reachable(symbols, |from| references[from].iter().map(|it| it.to));
        let mut address_taken = BitSet::new(symbols.count());
        let mut call_counts = IndexVec::from_vec(vec![0; symbols.count()]);
        for from in reachable.iter() {
            for reference in &references[from] {
                match reference.is_call {
                    true => call_counts[reference.to] += 1,
                    false => _ = address_taken.insert(reference.to),
                }
            }
            for to in symbols.static_references(from) {
                address_taken.insert(to);
            }
        }
        let usage = call_counts.iter_enumerated().map(|(symbol, &calls)| Usage {
            is_called_once: calls == 1 && !address_taken.contains(symbol),
        });
        CallGraph { usage: usage.collect(), references, reachable, address_taken, call_counts }
    }

    /// Makes room for symbols that nothing names.
    pub fn grow(&mut self, symbols: usize) {
        self.references.resize(symbols, Vec::new());
        self.call_counts.resize(symbols, 0);
        self.usage.resize(symbols, Usage { is_called_once: false });
    }

    /// The direct callees of a function, once for each call.
    pub fn callees(&self, caller: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.references[caller].iter().filter(|it| it.is_call).map(|it| it.to)
    }
}

/// What the entry points reach, given what each function's code names.
pub fn reachable<Named: IntoIterator<Item = SymbolId>>(
    symbols: &Symbols,
    named_by: impl Fn(SymbolId) -> Named,
) -> BitSet<SymbolId> {
    let entry_points = symbols.iter().filter(|(_, symbol)| symbol.is_entry_point());
    reachable_from(entry_points.map(|(id, _)| id), symbols, named_by)
}

pub fn reachable_from<Named: IntoIterator<Item = SymbolId>>(
    roots: impl Iterator<Item = SymbolId>,
    symbols: &Symbols,
    named_by: impl Fn(SymbolId) -> Named,
) -> BitSet<SymbolId> {
    let mut pending: Vec<SymbolId> = roots.collect();
    let mut reached: BitSet<SymbolId> = pending.iter().copied().collect();
    while let Some(from) = pending.pop() {
        let named = named_by(from).into_iter().chain(symbols.static_references(from));
        pending.extend(named.filter(|&to| reached.insert(to)));
    }
    reached
}
