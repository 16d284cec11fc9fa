//! Labels and jumps, and the scopes that a jump may not enter.

use gimlet_base::symbol::{Definition, SymbolKind};

use super::attribute::{Attributes, Marks};
use crate::prelude::*;

/// The scope of a variably modified declaration, or a statement expression.
struct Barrier {
    /// `None` for a statement expression.
    name: Option<Name>,
    span: Span,
    outer: usize,
}

/// One function's labels and the jumps to them.
#[derive(Default)]
pub(crate) struct Jumps {
    /// The innermost barrier, counted from 1; 0 if there is none.
    pub barrier: usize,
    barriers: Vec<Barrier>,
    /// Each `goto`, with the barrier that it is in.
    gotos: Vec<(LabelId, usize, Span)>,
    /// What the names of this function's labels meant before.
    hidden: Vec<(Name, Option<LabelId>)>,
}

impl Parser<'_, '_> {
    /// Forbids jumps to the rest of the current scope from outside it.
    pub fn open_barrier(&mut self, name: Option<Name>, span: Span) {
        let jumps = &mut self.body.jumps;
        jumps.barriers.push(Barrier { name, span, outer: jumps.barrier });
        jumps.barrier = jumps.barriers.len();
    }

    pub fn check_jump(&mut self, what: &str, mut from: usize, to: usize, span: Span) {
        let barriers = &self.body.jumps.barriers;
        while from > to {
            from = barriers[from - 1].outer;
        }
        if from == to {
            return;
        }
        let Barrier { name, span: declared, .. } = barriers[to - 1];
        let Some(name) = name else {
            return error!(self, span, "{what} into statement expression");
        };
        error!(self, span, "{what} into scope of identifier with variably modified type");
        self.note(declared, format!("'{}' declared here", self.name(name)));
    }

    #[inline]
    pub fn at_label(&mut self) -> bool {
        matches!(self.keyword, Keyword::Case | Keyword::Default)
            || self.at_identifier().is_some() && self.peek().kind == T::Colon
    }

    pub fn label(&mut self) -> Parsed<()> {
        if self.keyword != Keyword::None {
            return self.case_label();
        }
        let (name, span) = self.identifier()?;
        self.advance();
        let label = self.label_named(name, span);
        if self.unit[label].is_defined || Some(self.unit[label].function) != self.body.function {
            error!(self, span, "duplicate label '{}'", self.name(name));
            self.note(
                self.unit[label].span,
                format!("previous definition of '{}'", self.name(name)),
            );
        } else {
            self.define_label(label, span);
        }
        if self.keyword == Keyword::Attribute {
            let mut attributes = Attributes::default();
            self.attributes(&mut attributes)?;
            self.unit.labels[label].is_used |= attributes.marks.has(Marks::UNUSED);
        }
        Ok(())
    }

    pub fn new_label(&mut self, name: Option<Name>, span: Span) -> LabelId {
        self.unit.labels.push(Label {
            name,
            span,
            function: self.body.function.unwrap_or(FunctionId::new(0)),
            symbol: None,
            is_nonlocal: false,
            guard: None,
            barrier: 0,
            is_declared: false,
            is_defined: false,
            is_used: false,
        })
    }

    pub fn define_label(&mut self, id: LabelId, span: Span) {
        let label = &mut self.unit.labels[id];
        (label.span, label.is_defined) = (span, true);
        (label.guard, label.barrier) = (self.body.guard, self.body.jumps.barrier);
        self.emit(StmtKind::Label(id), span);
    }

    fn label_named(&mut self, name: Name, span: Span) -> LabelId {
        let bound = self.scopes.get(name).label;
        let is_visible =
            |label: &Label| label.is_declared || Some(label.function) == self.body.function;
        bound.filter(|&label| is_visible(&self.unit[label])).unwrap_or_else(|| {
            let label = self.new_label(Some(name), span);
            self.scopes.meet(name).label = Some(label);
            self.body.jumps.hidden.push((name, bound));
            label
        })
    }

    /// Parses the name of a label that is jumped to.
    pub fn jump_target(&mut self) -> Parsed<LabelId> {
        let (name, span) = self.identifier()?;
        let id = self.label_named(name, span);
        let label = &mut self.unit.labels[id];
        label.is_used = true;
        if Some(label.function) == self.body.function {
            self.body.jumps.gotos.push((id, self.body.jumps.barrier, span));
        } else {
            label.is_nonlocal = true;
        }
        Ok(id)
    }

    /// GNU `__label__ a, b;`
    pub fn local_labels(&mut self) -> Parsed<()> {
        self.advance();
        loop {
            let (name, span) = self.identifier()?;
            if self.scopes.has_local_label(name) {
                error!(self, span, "duplicate label declaration '{}'", self.name(name));
            }
            let label = self.new_label(Some(name), span);
            self.unit.labels[label].is_declared = true;
            self.scopes.bind_local_label(name, label);
            if !self.eat(T::Comma) {
                return self.expect(T::Semicolon).map(drop);
            }
        }
    }

    pub fn goto_statement(&mut self) -> Parsed<StmtKind> {
        let span = self.advance();
        if self.at_identifier().is_some() {
            return Ok(StmtKind::Goto(self.jump_target()?));
        } else if !self.eat(T::Star) {
            return Err(self.expected("identifier or '*'"));
        }
        self.pedantic(span, "ISO C forbids 'goto *expr;'");
        let target = self.expression()?;
        let target = self.value(target);
        if !matches!(self.class(target), Class::Pointer | Class::Error)
            && !self.is_null_pointer(target)
        {
            error!(self, self.span(target), "computed goto must be pointer type");
        }
        Ok(StmtKind::ComputedGoto(target))
    }

    /// GNU `&&label`.
    pub fn label_address(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        let (name, span) = self.identifier()?;
        if self.body.function.is_none() {
            return Ok(invalid!(
                self,
                span,
                "label '{}' referenced outside of any function",
                self.name(name)
            ));
        }
        self.pedantic(start, "taking the address of a label is non-standard");
        let label = self.label_named(name, span);
        let symbol = self.unit[label].symbol.unwrap_or_else(|| {
            let function = self.unit[self.unit[label].function].symbol;
            let symbol = self.anonymous_symbol(".Llabel", SymbolKind::Label { function }, span);
            self.symbols[symbol].definition = Definition::Code;
            symbol
        });
        (self.unit.labels[label].symbol, self.unit.labels[label].is_used) = (Some(symbol), true);
        Ok(self.node(ExprKind::LabelAddress(label), Type::VOID_POINTER, self.since(start)))
    }

    /// Checks the labels and jumps of the function that has just ended, and unbinds its labels.
    pub fn finish_labels(&mut self, function: FunctionId) {
        for index in self.unit[function].labels.start..self.unit.labels.len() {
            let label = self.unit[LabelId::new(index)];
            let Some(name) = label.name.filter(|_| label.function == function) else { continue };
            match (label.is_defined, label.is_used) {
                (false, true) => {
                    error!(self, label.span, "label '{}' used but not defined", self.name(name))
                }
                (true, false) => warning!(
                    self,
                    UnusedLabel,
                    label.span,
                    "label '{}' defined but not used",
                    self.name(name)
                ),
                _ => {}
            }
        }
        for (label, barrier, span) in std::mem::take(&mut self.body.jumps.gotos) {
            self.check_jump("jump", barrier, self.unit[label].barrier, span);
        }
        for (name, hidden) in std::mem::take(&mut self.body.jumps.hidden) {
            self.scopes.meet(name).label = hidden;
        }
    }
}
