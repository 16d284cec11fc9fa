//! The symbols that instrumented code names although the source does not.
//!
//! They are many and seldom wanted, so unlike those of [`Runtime`](crate::Runtime) they exist only
//! in a unit that asks for them.

use super::{Linkage, Symbol, SymbolId, SymbolKind, Symbols};
use crate::FxHashMap;

/// How a function of a run-time library is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Support {
    Ordinary,
    /// Only to report an error.
    Cold,
    /// To report an error and end the program.
    Fatal,
}

impl Symbols {
    /// Declares these functions, unless the source has done so.
    pub fn declare_support(&mut self, functions: impl IntoIterator<Item = (String, Support)>) {
        let is_candidate =
            |it: &Symbol| it.linkage != Linkage::Internal && it.name.starts_with("__");
        let declared = self.iter().filter(|it| is_candidate(it.1));
        let declared: FxHashMap<_, _> = declared.map(|(id, it)| (it.name.clone(), id)).collect();
        for (name, support) in functions {
            let id = declared.get(&name).copied().unwrap_or_else(|| {
                self.add(Symbol::new(name.clone(), SymbolKind::Function, Linkage::External))
            });
            if !self[id].is_defined() {
                self[id].attributes.cold |= support != Support::Ordinary;
                self[id].attributes.no_return |= support == Support::Fatal;
            }
            self.support.insert(name, id);
        }
    }

    /// Lets [`Symbols::support`] find a symbol that the unit has.
    pub fn list_as_support(&mut self, id: SymbolId) {
        self.support.insert(self[id].name.clone(), id);
    }

    pub fn support(&self, name: &str) -> Option<SymbolId> {
        self.support.get(name).copied()
    }
}
