//! The table of macros.

use std::ops::Range;

use gimlet_base::{FileId, IndexVec, Name, Span, define_id};
use gimlet_base::{FxHashMap, FxHashSet};

use crate::Token;
use crate::builtin::Builtin;

define_id! {
    /// One definition. It outlives `#undef`, since its expansion may be under way.
    pub(crate) struct MacroId;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Object,
    Function,
    /// A function-like macro whose last parameter takes the remaining arguments.
    Variadic,
    Builtin(Builtin),
    /// A system header's macro whose text, after the name, is not yet lexed. Most never are.
    Unread(FileId),
}

/// A run of `Macros::tokens`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Macro {
    pub name: Name,
    /// The name in the definition.
    pub span: Span,
    pub form: Form,
    pub parameters: Run,
    pub body: Run,
    pub has_paste: bool,
    pub is_system: bool,
    /// Set while its expansion is being read, when its name does not expand.
    pub is_active: bool,
    /// It has been expanded or tested.
    pub is_used: bool,
    /// A comment in its body may excuse a case that falls through.
    pub mentions_fallthrough: bool,
}

impl Macro {
    pub fn new(name: Name, span: Span, form: Form, is_system: bool) -> Self {
        let (parameters, body) = Default::default();
        Self {
            name,
            span,
            form,
            parameters,
            body,
            has_paste: false,
            is_system,
            is_active: false,
            is_used: false,
            mentions_fallthrough: false,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Macros {
    pub definitions: IndexVec<MacroId, Macro>,
    /// All parameter lists and bodies.
    pub tokens: Vec<Token>,
    /// The definition in force for each name.
    current: Vec<Option<MacroId>>,
    pub assertions: crate::assertion::Assertions,
    /// The uses of macros that have `mentions_fallthrough`.
    pub fallthrough_uses: FxHashSet<Span>,
    /// The stacks of `#pragma push_macro`.
    saved: FxHashMap<Name, Vec<Option<MacroId>>>,
}

impl Macros {
    /// With room for what the usual headers define.
    pub fn with_room() -> Macros {
        let (definitions, tokens) = (IndexVec::with_capacity(1 << 11), Vec::with_capacity(1 << 13));
        Macros { definitions, tokens, ..Macros::default() }
    }

    #[inline]
    pub fn lookup(&self, name: Name) -> Option<MacroId> {
        *self.current.get(name.index())?
    }

    /// `#ifdef` or `defined`, which count as a use.
    pub fn test(&mut self, name: Name) -> bool {
        if let Some(id) = self.lookup(name) {
            self.definitions[id].is_used = true;
        }
        self.is_defined(name)
    }

    pub fn is_defined(&self, name: Name) -> bool {
        let is_operator = |form| {
            use Builtin::*;
            matches!(form, Form::Builtin(Poisoned | Defined | VaOpt))
        };
        self.lookup(name).is_some_and(|id| !is_operator(self.definitions[id].form))
    }

    /// The built-in meaning of a token, if it has one.
    #[inline]
    pub fn builtin(&self, token: Token) -> Option<Builtin> {
        match self.definitions[self.lookup(token.identifier()?)?].form {
            Form::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    pub fn define(&mut self, definition: Macro) {
        let id = self.definitions.push(definition);
        self.bind(definition.name, Some(id));
    }

    pub fn bind(&mut self, name: Name, id: Option<MacroId>) {
        if name.index() >= self.current.len() {
            self.current.resize((name.index() + 1).next_multiple_of(1024), None);
        }
        self.current[name.index()] = id;
    }

    pub fn save(&mut self, name: Name) {
        let id = self.lookup(name);
        self.saved.entry(name).or_default().push(id);
    }

    pub fn restore(&mut self, name: Name) {
        if let Some(id) = self.saved.get_mut(&name).and_then(Vec::pop) {
            self.bind(name, id);
        }
    }

    pub fn in_force(&self) -> Vec<MacroId> {
        self.current.iter().flatten().copied().collect()
    }
}
