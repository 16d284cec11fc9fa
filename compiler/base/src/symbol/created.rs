//! Data that passes add to the unit: tables, counters, strings.
//!
//! Functions are optimised on several threads, so the ids of these symbols depend on timing. Their
//! names and their order in the object do not: each belongs to one function, and is numbered in it.

use std::sync::{Mutex, MutexGuard};

use super::{Data, Symbol, SymbolId, Symbols};
use crate::{BitSet, FxHashMap, FxHashSet};

/// What a pass asks for. A function that asks for the same again gets the same symbol.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NewData {
    /// A word for its name: `table` gives `.Ltable0.main`.
    pub purpose: &'static str,
    pub bytes: Vec<u8>,
    pub align: u32,
    pub read_only: bool,
}

/// For which function a symbol was made, and by what. They are emitted in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Maker {
    Lowering(SymbolId),
    Pass(SymbolId),
}

#[derive(Default)]
pub(super) struct Created {
    /// It only grows, and can be read meanwhile.
    pub symbols: boxcar::Vec<(Maker, Symbol)>,
    register: Mutex<Register>,
}

#[derive(Clone, Default)]
struct Register {
    by_owner: FxHashMap<SymbolId, Owned>,
    /// The private names that the unit came with, as a file of GIMPLE may hold created ones.
    declared: Option<FxHashSet<String>>,
}

#[derive(Clone, Default)]
struct Owned {
    ids: FxHashMap<NewData, SymbolId>,
    requests: Vec<(SymbolId, NewData)>,
    next_number: usize,
    tables: Vec<SymbolId>,
}

impl Created {
    fn register(&self) -> MutexGuard<'_, Register> {
        self.register.lock().expect("nothing panics under the lock")
    }
}

impl Clone for Created {
    fn clone(&self) -> Self {
        Created { symbols: self.symbols.clone(), register: Mutex::new(self.register().clone()) }
    }
}

impl Symbols {
    /// Private data of the function `owner`. It is emitted if any code still refers to it in the end.
    pub fn create(&self, owner: SymbolId, data: NewData) -> SymbolId {
        let Register { by_owner, declared } = &mut *self.created.register();
        let declared = declared.get_or_insert_with(|| {
            let names = self.iter().map(|(_, it)| &it.name);
            names.filter(|name| name.starts_with(".L")).cloned().collect()
        });
        let Owned { ids, requests, next_number, .. } = by_owner.entry(owner).or_default();
        let id = *ids.entry(data.clone()).or_insert_with(|| {
            let name = loop {
                let name = format!(".L{}{next_number}.{}", data.purpose, self.owner_name(owner));
                *next_number += 1;
                if !declared.contains(&name) {
                    break name;
                }
            };
            self.push_created(Maker::Pass(owner), data.to_symbol(name))
        });
        requests.push((id, data));
        id
    }

    /// Private data that goes with a function as it is lowered: at most one for each `purpose`.
    /// Since lowering is never skipped, it may hold addresses and line numbers.
    pub fn create_table(
        &self,
        owner: SymbolId,
        purpose: &str,
        data: Data,
        read_only: bool,
    ) -> SymbolId {
        let name = format!(".L{purpose}.{}", self.owner_name(owner));
        let symbol = Symbol::private(name, data, 8, read_only);
        let id = self.push_created(Maker::Lowering(owner), symbol);
        self.created.register().by_owner.entry(owner).or_default().tables.push(id);
        id
    }

    /// What [`Symbols::create_table`] has made for a function.
    pub fn tables_of(&self, owner: SymbolId) -> Vec<SymbolId> {
        self.created.register().by_owner.get(&owner).map_or(Vec::new(), |it| it.tables.clone())
    }

    /// A body that is only for inlining may share its name with the real definition.
    fn owner_name(&self, owner: SymbolId) -> String {
        self[owner].name.clone() + if self[owner].is_defined() { "" } else { ".inline" }
    }

    fn push_created(&self, maker: Maker, symbol: Symbol) -> SymbolId {
        SymbolId::new(self.count() + self.created.symbols.push((maker, symbol)))
    }

    #[cold]
    pub(super) fn created_symbol(&self, id: SymbolId) -> &Symbol {
        &self.created.symbols[id.index() - self.count()].1
    }

    /// Each call of [`Symbols::create`] for this function so far, and what it gave.
    pub fn requests_of(&self, owner: SymbolId) -> Vec<(SymbolId, NewData)> {
        self.created.register().by_owner.get(&owner).map_or(Vec::new(), |it| it.requests.clone())
    }

    /// The declared symbols of a set in their order, and then the created ones, function by function.
    pub fn in_source_order(&self, set: &BitSet<SymbolId>) -> Vec<SymbolId> {
        let mut ids: Vec<SymbolId> = set.iter().collect();
        let declared = ids.partition_point(|id| id.index() < self.count());
        ids[declared..].sort_by_key(|id| self.created.symbols[id.index() - self.count()].0);
        ids
    }
}

impl NewData {
    fn to_symbol(&self, name: String) -> Symbol {
        let data = Data { bytes: self.bytes.clone(), relocations: Vec::new() };
        Symbol::private(name, data, self.align, self.read_only)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::symbol::{Definition, Linkage, SymbolKind};

    /// The names in the object's order, after `f` (0) and `g` (1) have asked for these bytes.
    fn names(declared: &str, requests: &[(usize, u8)]) -> Vec<String> {
        let mut symbols = Symbols::default();
        let owners = ["f", "g", declared].map(|name| {
            let symbol = Symbol::new(name.into(), SymbolKind::Function, Linkage::External);
            symbols.add(Symbol { definition: Definition::Code, ..symbol })
        });
        let create = |&(owner, byte): &(usize, u8)| {
            let data = NewData { purpose: "count", bytes: vec![byte], align: 1, read_only: false };
            symbols.create(owners[owner], data)
        };
        let ids = symbols.in_source_order(&requests.iter().map(create).collect());
        ids.into_iter().map(|id| symbols[id].name.clone()).collect()
    }

    #[test]
    fn names_and_order_do_not_depend_on_which_function_comes_first() {
        for requests in [[(0, 7), (0, 8), (1, 7), (0, 7)], [(1, 7), (0, 7), (0, 7), (0, 8)]] {
            assert_eq!(names("h", &requests), [".Lcount0.f", ".Lcount1.f", ".Lcount0.g"]);
        }
    }

    #[test]
    fn a_name_that_the_unit_has_is_not_given_again() {
        assert_eq!(names(".Lcount0.f", &[(0, 7)]), [".Lcount1.f"]);
    }
}
