//! What the debug information says of one function. All that needs no view of the whole unit is
//! encoded here, on the function's own thread.

use std::ops::Range;

use gimlet_base::{DeclId, IndexVec, ScopeId, SymbolId};
use gimlet_x86::encode::Encoded;
use gimlet_x86::{CallSite, Function, Reg};
use smallvec::SmallVec;

use super::sections::Section;
use super::{LocatedVariable, Row, lines, locations};
use crate::Emitter;

/// Offsets from a function's entry, in order, none empty and no two adjacent.
pub type Ranges = SmallVec<[Range<u32>; 1]>;

/// A part of [`Description::expressions`].
pub type Expression = Range<u32>;

#[derive(Default)]
pub struct Description {
    /// The names of the files that its rows mention.
    pub files: Vec<String>,
    pub rows: Vec<Row>,
    /// The code of each scope, with that of the scopes inside it.
    pub scopes: IndexVec<ScopeId, Ranges>,
    /// The variables of the scopes that have code, by scope.
    pub locals: Vec<Local>,
    /// The same before they were encoded, if [`Emitter::keeps_variables`].
    pub variables: Vec<LocatedVariable>,
    /// Stretches of code, each with where a variable is throughout it.
    pub locations: Vec<(Range<u32>, Expression)>,
    pub calls: Vec<Call>,
    pub arguments: Vec<(Reg, Expression)>,
    pub expressions: Section,
}

pub struct Local {
    pub decl: DeclId,
    pub scope: ScopeId,
    pub is_inherited: bool,
    /// In [`Description::locations`].
    pub locations: Range<usize>,
}

pub struct Call {
    pub returns_to: u32,
    pub callee: Option<SymbolId>,
    pub is_tail: bool,
    /// In [`Description::arguments`].
    pub arguments: Range<usize>,
}

impl Description {
    /// Takes the variables and the call sites out of `function`.
    pub fn new(emitter: &Emitter, function: &mut Function, encoded: &Encoded) -> Description {
        let offsets = &encoded.item_offsets;
        let mut description = lines::describe(emitter, function, offsets);
        description.expressions.version = emitter.options.debug_format.version;
        for variable in std::mem::take(&mut function.variables) {
            let scope = &description.scopes[variable.scope];
            let decl = emitter.declarations.decls.get(&variable.decl);
            if let Some(decl) = decl.filter(|_| !scope.is_empty()) {
                let variable = locations::locate(variable, decl.size, scope, offsets);
                description.add_local(&variable, decl.size);
                description.variables.extend(emitter.keeps_variables.then_some(variable));
            }
        }
        description.locals.sort_by_key(|it| it.scope);
        for call in std::mem::take(&mut function.call_sites) {
            description.add_call(&call, offsets[call.item as usize + 1]);
        }
        description
    }

    fn add_local(&mut self, variable: &LocatedVariable, size: Option<u64>) {
        let first = self.locations.len();
        for stretch in &variable.stretches {
            let expression = self.expressions.attempt(|out| out.location(stretch, size));
            self.locations.extend(expression.map(|it| (stretch.range.clone(), it)));
        }
        let &LocatedVariable { decl, scope, is_inherited, .. } = variable;
        let locations = first..self.locations.len();
        self.locals.push(Local { decl, scope, is_inherited, locations });
    }

    fn add_call(&mut self, call: &CallSite, returns_to: u32) {
        let first = self.arguments.len();
        for (reg, steps) in &call.arguments {
            let expression = self.expressions.attempt(|out| out.computation(steps));
            self.arguments.extend(expression.map(|it| (*reg, it)));
        }
        let arguments = first..self.arguments.len();
        self.calls.push(Call { returns_to, callee: call.callee, is_tail: call.is_tail, arguments });
    }
}
