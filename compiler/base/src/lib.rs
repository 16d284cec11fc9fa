//! What every stage shares: ids, names, source positions, diagnostics, options, the symbol table
//! and graph algorithms.
//!
//! Internal to Gimlet: this interface may change in any release.

mod bit_set;
pub mod crew;
pub mod debug;
pub mod diagnostic;
pub mod files;
pub mod float;
pub mod graph;
mod id;
pub mod location;
mod memory_order;
mod name;
pub mod options;
pub mod pass;
mod runtime;
pub mod source;
pub mod symbol;
pub mod target;
pub mod threads;

pub use bit_set::BitSet;
pub use diagnostic::{Diagnostic, Diagnostics, Expansion, Fix, Severity, Warning};
pub use files::{FileSystem, Identity};
pub use float::{Float, FloatFormat};
pub use index_vec::{Idx, IndexVec, index_vec};
pub use location::{DeclId, Location, ScopeId, Scopes};
pub use memory_order::{ExchangeOrders, MemoryOrder};
pub use name::{Interner, Name};
pub use options::{Level, Options, Standard};
pub use pass::Pass;
pub use runtime::Runtime;
pub use rustc_hash::{FxHashMap, FxHashSet};
pub use source::{FileId, SourceMap, Span, Text};
pub use symbol::{Symbol, SymbolId, Symbols};
