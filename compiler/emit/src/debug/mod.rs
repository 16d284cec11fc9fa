//! DWARF 5.
//!
//! Each function gets a [`Description`] on its own thread, in plain offsets. [`write`] then makes one compilation
//! unit of them all, through `gimli`.

mod expression;
mod function;
mod lines;
mod locations;
mod sections;
mod types;
mod unit;

use std::ops::Range;

use gimlet_base::{IndexVec, ScopeId};
use gimlet_x86::encode::Encoded;
use gimlet_x86::{CallSite, Function};
use smallvec::SmallVec;

use crate::Emitter;
pub use lines::Row;
pub use locations::{LocatedVariable, Stretch};
pub use sections::{Field, Referent, Written};
pub use unit::{Addressing, write};

/// Offsets from a function's entry, in order, none empty and no two adjacent.
type Ranges = SmallVec<[Range<u32>; 1]>;

/// What the debug information says of one function.
#[derive(Default)]
pub struct Description {
    /// The names of the files that its rows mention.
    pub files: Vec<String>,
    pub rows: Vec<Row>,
    /// The code of each scope, with that of the scopes inside it.
    scopes: IndexVec<ScopeId, Ranges>,
    /// Those of the scopes that have code.
    pub variables: Vec<LocatedVariable>,
    /// Each with the offset that it returns to.
    calls: Vec<(u32, CallSite)>,
}

impl Description {
    /// Takes the variables and the call sites out of `function`.
    pub fn new(emitter: &Emitter, function: &mut Function, encoded: &Encoded) -> Description {
        let offsets = &encoded.item_offsets;
        let mut description = lines::describe(emitter, function, offsets);
        for variable in std::mem::take(&mut function.variables) {
            let scope = &description.scopes[variable.scope];
            if !scope.is_empty() {
                description.variables.push(locations::locate(
                    emitter.tree,
                    variable,
                    scope,
                    offsets,
                ));
            }
        }
        let calls = std::mem::take(&mut function.call_sites).into_iter();
        description.calls = calls.map(|call| (offsets[call.item as usize + 1], call)).collect();
        description
    }
}
