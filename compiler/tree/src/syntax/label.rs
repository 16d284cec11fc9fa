//! Labels and jumps.

use gimlet_base::symbol::{Definition, SymbolKind};

use super::attribute::{Attributes, Marks};
use crate::prelude::*;

impl Parser<'_, '_> {
    #[inline]
    pub fn at_label(&mut self) -> bool {
        matches!(self.cursor.keyword(), Keyword::Case | Keyword::Default)
            || self.cursor.identifier().is_some() && self.peek().kind == T::Colon
    }

    pub fn label(&mut self) -> Parsed<()> {
        if self.cursor.keyword() != Keyword::None {
            return self.case_label();
        }
        let (name, span) = self.identifier()?;
        self.advance();
        let label = self.checker.label_named(name, span);
        if self.checker.unit[label].is_defined
            || Some(self.checker.unit[label].function) != self.checker.body.function
        {
            error!(self.checker, span, "duplicate label '{}'", self.checker.name(name));
            self.checker.note(
                self.checker.unit[label].span,
                format!("previous definition of '{}'", self.checker.name(name)),
            );
        } else {
            self.checker.define_label(label, span);
        }
        if self.cursor.keyword() == Keyword::Attribute {
            let mut attributes = Attributes::default();
            self.attributes(&mut attributes)?;
            self.checker.mark_fallthrough(&attributes, span);
            self.checker.unit.labels[label].is_used |= attributes.marks.has(Marks::UNUSED);
        }
        Ok(())
    }

    /// Parses the name of a label that is jumped to.
    pub fn jump_target(&mut self) -> Parsed<LabelId> {
        let (name, span) = self.identifier()?;
        let id = self.checker.label_named(name, span);
        let label = &mut self.checker.unit.labels[id];
        label.is_used = true;
        if Some(label.function) == self.checker.body.function {
            self.checker.body.jumps.gotos.push((id, self.checker.body.jumps.barrier, span));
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
            if self.checker.scopes.has_local_label(name) {
                error!(
                    self.checker,
                    span,
                    "duplicate label declaration '{}'",
                    self.checker.name(name)
                );
            }
            let label = self.checker.new_label(Some(name), span);
            self.checker.unit.labels[label].is_declared = true;
            self.checker.scopes.bind_local_label(name, label);
            if !self.eat(T::Comma) {
                return self.expect(T::Semicolon).map(drop);
            }
        }
    }

    pub fn goto_statement(&mut self) -> Parsed<StmtKind> {
        let span = self.advance();
        if self.cursor.identifier().is_some() {
            return Ok(StmtKind::Goto(self.jump_target()?));
        } else if !self.eat(T::Star) {
            return Err(self.expected("identifier or '*'"));
        }
        self.checker.pedantic(span, "ISO C forbids 'goto *expr;'");
        let target = self.expression()?;
        let target = self.checker.value(target);
        if !matches!(self.checker.class(target), Class::Pointer | Class::Error)
            && !self.checker.is_null_pointer(target)
        {
            error!(self.checker, self.checker.span(target), "computed goto must be pointer type");
        }
        Ok(StmtKind::ComputedGoto(target))
    }

    /// GNU `&&label`.
    pub fn label_address(&mut self) -> Parsed<ExprId> {
        let start = self.advance();
        let (name, span) = self.identifier()?;
        if self.checker.body.function.is_none() {
            return Ok(invalid!(
                self.checker,
                span,
                "label '{}' referenced outside of any function",
                self.checker.name(name)
            ));
        }
        self.checker.pedantic(start, "taking the address of a label is non-standard");
        let label = self.checker.label_named(name, span);
        let symbol = self.checker.unit[label].symbol.unwrap_or_else(|| {
            let function = self.checker.unit[self.checker.unit[label].function].symbol;
            let symbol =
                self.checker.anonymous_symbol(".Llabel", SymbolKind::Label { function }, span);
            self.checker.symbols[symbol].definition = Definition::Code;
            symbol
        });
        (self.checker.unit.labels[label].symbol, self.checker.unit.labels[label].is_used) =
            (Some(symbol), true);
        Ok(self.checker.node(ExprKind::LabelAddress(label), Type::VOID_POINTER, self.since(start)))
    }
}
