//! Gives each name one definition.
//!
//! One walk renames the assignments, and with them the uses that follow in the same block. The
//! uses that remain look into other blocks; [`Reaching`] resolves those, a name at a time.
//!
//! ```text
//!   <bb 3> :  x = a;               <bb 3> :  x_2 = a_1(D);
//!   <bb 4> :  x = 1;         =>    <bb 4> :  x_3 = 1;
//!   <bb 5> :  return x;            <bb 5> :  # x_4 = PHI <x_2(3), x_3(4)>
//!                                            return x_4;
//! ```

mod reaching;
mod reentry;

use gimlet_base::{Location, Span};
use gimlet_gimple::{
    BindId, BlockId, DebugOp, Form, Function, Op, Position, StatementId, Ty, Use, ValueId, Values,
};
pub use reaching::{Definition, Reaching};
use smallvec::SmallVec;

use crate::Context;

pub fn run(function: &mut Function, context: &mut Context) {
    if function.traits.reentered {
        reentry::run(function, context.unit);
    }
    rename(function, context, 0);
    function.form = Form::Ssa;
}

/// Puts into SSA form the names from index `first` on, which PHIs must not mention.
pub fn rename(function: &mut Function, context: &mut Context, first: usize) {
    let names = vec![NameState::default(); function.value_bound() - first];
    let mut renamer = Renamer { function, first, names, definitions: vec![], exposed: vec![] };
    renamer.define_parameters();
    for block in (0..renamer.function.block_bound()).map(BlockId::new) {
        let mut cursor = renamer.function.first(block);
        while let Some(statement) = cursor {
            renamer.rename_uses(statement, block);
            renamer.rename_results(statement, block);
            cursor = renamer.function.next(statement);
        }
    }
    if !renamer.exposed.is_empty() {
        renamer.resolve_exposed_uses(context);
    }
}

/// An entry in one of several lists that share a vector, with the index of the one before it.
type Linked<T> = (T, Option<u32>);

fn push<T>(entries: &mut Vec<Linked<T>>, head: &mut Option<u32>, entry: T) {
    entries.push((entry, head.replace(entries.len() as u32)));
}

fn list<T: Copy>(entries: &[Linked<T>], head: Option<u32>) -> impl Iterator<Item = T> {
    std::iter::successors(head, |&at| entries[at as usize].1).map(|at| entries[at as usize].0)
}

#[derive(Clone, Copy, Default)]
struct NameState {
    /// Most names have only this one, and never need a list.
    latest: Option<Definition>,
    earlier: Option<u32>,
    exposed: Option<u32>,
    /// Says which variable, or piece of one, the name holds.
    bind: Option<BindId>,
}

struct Renamer<'f> {
    function: &'f mut Function,
    first: usize,
    names: Vec<NameState>,
    /// For each name, its last assignment in each block but the latest.
    definitions: Vec<Linked<Definition>>,
    /// For each name, the uses that no assignment in their block precedes.
    exposed: Vec<Linked<Use>>,
}

impl Renamer<'_> {
    fn index(&self, value: ValueId) -> Option<usize> {
        let index = value.index().wrapping_sub(self.first);
        (index < self.names.len() && self.function.is_name(value)).then_some(index)
    }

    fn define_parameters(&mut self) {
        for position in 0..self.function.parameters.len() {
            let value = self.function.parameters[position].value;
            if let Some(index) = self.index(value) {
                self.function.forget_definition(value);
                self.define(index, Definition { block: BlockId::ENTRY, value, span: Span::NONE });
            }
        }
    }

    #[inline]
    fn define(&mut self, index: usize, definition: Definition) {
        let NameState { latest, earlier, .. } = &mut self.names[index];
        if let Some(last) = latest.replace(definition).filter(|it| it.block != definition.block) {
            push(&mut self.definitions, earlier, last);
        }
    }

    fn rename_uses(&mut self, statement: StatementId, block: BlockId) {
        for position in 0..self.function.operands(statement).len() {
            let name = self.function.operand(statement, position);
            let Some(index) = self.index(name) else { continue };
            if let Op::DebugBind(bind) = self.function[statement].op {
                self.note_bind(index, name, bind);
            }
            let state = &mut self.names[index];
            match state.latest {
                Some(last) if last.block != block => {}
                Some(last) if last.value == name => continue,
                Some(last) => {
                    self.function.set_operand(statement, position, last.value);
                    continue;
                }
                None => {}
            }
            push(&mut self.exposed, &mut state.exposed, Use { statement, index: position });
        }
    }

    fn note_bind(&mut self, index: usize, name: ValueId, id: BindId) {
        let bind = &self.function.binds[id];
        let variable = self.function.name(name).and_then(|name| name.variable);
        if variable == Some(bind.variable) && bind.expression[..] == [DebugOp::Operand(0)] {
            self.names[index].bind = Some(id);
        }
    }

    /// The assignment that a name remembers as its definition keeps the name; others get new ones.
    fn rename_results(&mut self, statement: StatementId, block: BlockId) {
        let old = self.function.results(statement);
        let keeps = { old }.all(|name| self.function.definition(name) == Some(statement));
        let new = if keeps { old } else { self.fresh_results(statement) };
        let span = self.function[statement].location.span;
        for (name, value) in old.zip(new) {
            if let Some(index) = self.index(name) {
                self.define(index, Definition { block, value, span });
            }
        }
    }

    fn fresh_results(&mut self, statement: StatementId) -> Values {
        let function = &mut *self.function;
        let old = function.results(statement);
        let types: SmallVec<[Ty; 2]> = old.map(|name| function.ty(name)).collect();
        let new = function.new_names(&types);
        for (old, new) in old.zip(new) {
            function.set_variable(new, function.name(old).and_then(|name| name.variable));
        }
        function.set_results(statement, new);
        new
    }

    fn resolve_exposed_uses(self, context: &mut Context) {
        let function = self.function;
        let mut reaching = Reaching::new(context.dominators(function));
        let (mut definitions, mut uses) = (Vec::new(), Vec::new());
        for (index, state) in self.names.iter().enumerate().filter(|it| it.1.exposed.is_some()) {
            definitions.clear();
            definitions
                .extend(state.latest.into_iter().chain(list(&self.definitions, state.earlier)));
            uses.clear();
            uses.extend(list(&self.exposed, state.exposed));
            uses.reverse();
            let name = ValueId::new(self.first + index);
            let phis = reaching.resolve(function, name, &definitions, &uses);
            for (&phi, bind) in phis.iter().zip(std::iter::repeat(state.bind).map_while(|it| it)) {
                bind_phi(function, phi, bind);
            }
        }
    }
}

/// Where paths join, a variable has the value of its PHI.
fn bind_phi(function: &mut Function, phi: ValueId, bind: BindId) {
    let scope = function.variables[function.binds[bind].variable].scope;
    let (position, location) =
        (Position::AfterPhis(function.home(phi)), Location { span: Span::NONE, scope });
    function.insert(position, Op::DebugBind(bind), &[phi], Values::NONE, location);
}
