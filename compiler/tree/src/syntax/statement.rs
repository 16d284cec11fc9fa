//! Statements and blocks.
//!
//! Parsing a statement appends to the innermost block, and may append none or several: a label is a statement
//! of its own, and so is each variable of a declaration.

use gimlet_base::Fix;

use super::attribute::{Attributes, Marks};
use crate::check::implicit::Purpose;
use crate::prelude::*;
use crate::warn::Guarded;

impl Parser<'_, '_> {
    /// Parses something that is a scope.
    #[inline]
    pub fn scoped<R>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<R>) -> Parsed<R> {
        let outer = (self.checker.body.guard, self.checker.body.jumps.barrier);
        self.checker.scopes.open();
        let outcome = parse(self);
        (self.checker.body.guard, self.checker.body.jumps.barrier) = outer;
        if outcome.is_ok() {
            self.checker.scopes.close();
        }
        outcome
    }

    /// Parses the rest of a block, with its `}`.
    pub fn block_items(&mut self) -> Parsed<()> {
        let mut follows_statement = false;
        while !self.eat(T::RightBrace) {
            if self.at(T::Eof) {
                return Err(self.expected("declaration or statement"));
            }
            let checkpoint = self.checkpoint();
            let outcome = self.block_item(&mut follows_statement);
            self.recover(checkpoint, outcome);
        }
        Ok(())
    }

    fn block_item(&mut self, follows_statement: &mut bool) -> Parsed<()> {
        let keyword = self.cursor.keyword();
        match keyword {
            _ if self.at(T::Pragma) => self.pragma(),
            _ if self.at_label() => self.label(),
            Keyword::Label => self.local_labels(),
            Keyword::StaticAssert => self.static_assertion(),
            Keyword::Extension => self.extension(|parser| parser.block_item(follows_statement)),
            _ if self.at_declaration() => self.local_declaration(std::mem::take(follows_statement)),
            _ => {
                *follows_statement = true;
                self.statement()
            }
        }
    }

    #[inline]
    fn at_declaration(&mut self) -> bool {
        self.at_specifiers() || self.at_unknown_type_name() || self.at_standard_attributes()
    }

    /// A declaration, or attributes that turn out to belong to a statement.
    #[inline(never)]
    fn local_declaration(&mut self, follows_statement: bool) -> Parsed<()> {
        let (span, mut attributes) = (self.cursor.span(), Attributes::default());
        let is_gnu = self.cursor.keyword() == Keyword::Attribute;
        self.attributes(&mut attributes)?;
        let may_be_implicit_int = is_gnu
            && self.cursor.identifier().is_some()
            && !attributes.marks.has(Marks::FALLTHROUGH);
        if !self.at_declaration() && !may_be_implicit_int {
            self.checker.mark_fallthrough(&attributes, span);
            return Ok(());
        }
        if follows_statement && self.checker.wants(Warning::DeclarationAfterStatement) {
            let message = "ISO C90 forbids mixed declarations and code";
            self.checker.warn_of_c99(Warning::DeclarationAfterStatement, span, message);
        }
        self.declaration(attributes)
    }

    /// The body of the `keyword` at `guard`, and its span.
    #[inline]
    pub fn guarded(&mut self, keyword: &'static str, guard: Span) -> Parsed<(StmtId, Span)> {
        let body = (self.cursor.kind(), self.cursor.span());
        let stmt = self.substatement()?;
        if self.checker.is_thorough() && self.cursor.keyword() != Keyword::Else && !self.at_label()
        {
            let next = (self.cursor.kind(), self.cursor.span());
            self.checker
                .lint_always(|lints| lints.warn_of_guarded(Guarded { keyword, guard, body, next }));
        }
        Ok((stmt, self.since(body.1)))
    }

    /// The body of an `if`, a loop or a `switch`.
    fn substatement(&mut self) -> Parsed<StmtId> {
        let (first, start, depth) = (self.checker.statements.len(), self.cursor.span(), self.depth);
        self.descend(2)?;
        self.statement_prefixes()?;
        self.scoped(Self::statement)?;
        self.depth = depth;
        if self.checker.statements.len() == first {
            self.checker.emit(StmtKind::Empty, start);
        }
        let single = if self.checker.statements.len() == first + 1 {
            self.checker.statements.pop()
        } else {
            None
        };
        Ok(single.unwrap_or_else(|| self.checker.block_since(first, self.since(start))))
    }

    #[inline(never)]
    fn statement_prefixes(&mut self) -> Parsed<()> {
        loop {
            if self.at_label() {
                self.label()?;
            } else if self.at(T::Pragma) {
                self.pragma()?;
            } else if self.cursor.keyword() == Keyword::Attribute || self.at_standard_attributes() {
                let (span, mut attributes) = (self.cursor.span(), Attributes::default());
                self.attributes(&mut attributes)?;
                self.checker.mark_fallthrough(&attributes, span);
            } else {
                return Ok(());
            }
        }
    }

    fn statement(&mut self) -> Parsed<()> {
        match (self.cursor.kind(), self.cursor.keyword()) {
            (T::LeftBrace, _) => self.compound_statement(),
            (T::Semicolon, _) => self.expect(T::Semicolon).map(drop),
            (_, Keyword::If) => self.scoped(Self::if_statement),
            (_, Keyword::While) => self.scoped(Self::while_statement),
            (_, Keyword::Do) => self.scoped(Self::do_statement),
            (_, Keyword::For) => self.scoped(Self::for_statement),
            (_, Keyword::Switch) => self.scoped(Self::switch_statement),
            _ => self.simple_statement(),
        }
    }

    fn compound_statement(&mut self) -> Parsed<()> {
        let (first, open) = (self.checker.statements.len(), self.advance());
        self.descend(4)?;
        self.scoped(Self::block_items)?;
        let block = self.checker.block_since(first, self.since(open));
        self.checker.statements.push(block);
        Ok(())
    }

    /// A statement that holds no other, and ends with `;`.
    #[inline(never)]
    fn simple_statement(&mut self) -> Parsed<()> {
        let start = self.cursor.span();
        let kind = match self.cursor.keyword() {
            Keyword::Return => self.return_statement()?,
            Keyword::Goto => self.goto_statement()?,
            Keyword::Asm => self.asm_statement()?,
            Keyword::Break | Keyword::Continue => self.break_or_continue(),
            Keyword::Else => {
                error!(self.checker, start, "'else' without a previous 'if'");
                self.advance();
                return Ok(());
            }
            _ => {
                let expr = self.expression()?;
                let is_result = self.checker.body.value_scope == Some(self.checker.scopes.depth())
                    && self.peek().kind == T::RightBrace;
                StmtKind::Expr(if is_result {
                    self.checker.value(expr)
                } else {
                    self.checker.discarded(expr)
                })
            }
        };
        self.expect(T::Semicolon)?;
        self.checker.emit(kind, self.since(start));
        Ok(())
    }

    fn break_or_continue(&mut self) -> StmtKind {
        let is_break = self.cursor.keyword() == Keyword::Break;
        let span = self.advance();
        if is_break && !self.checker.body.can_break {
            error!(self.checker, span, "break statement not within loop or switch");
        } else if !is_break && !self.checker.body.in_loop {
            error!(self.checker, span, "continue statement not within a loop");
        }
        if is_break { StmtKind::Break } else { StmtKind::Continue }
    }

    fn return_statement(&mut self) -> Parsed<StmtKind> {
        let span = self.advance();
        let result = self.checker.body.signature.map_or(Type::ERROR, |signature| signature.result);
        if self.checker.body.function.is_some_and(|id| {
            self.checker.symbols[self.checker.unit[id].symbol].attributes.no_return
        }) {
            warning!(
                self.checker,
                Always,
                span,
                "function declared 'noreturn' has a 'return' statement"
            );
        }
        if self.at(T::Semicolon) {
            const MESSAGE: &str = "'return' with no value, in function returning non-void";
            match self.checker.class_of(result) {
                Class::Void | Class::Error => {}
                _ if self.checker.standard() == Standard::C89 => {
                    warning!(self.checker, ReturnType, span, "{MESSAGE}")
                }
                _ => self.checker.warn_of_mismatched_return(span, MESSAGE),
            }
            return Ok(StmtKind::Return(None));
        }
        let value = self.expression()?;
        let value = self.checker.value(value);
        if !self.checker.unit.types.is_void(result) {
            self.checker.lint_always(|lints| lints.warn_of_returned_local(value, result));
            return Ok(StmtKind::Return(Some(self.checker.convert_for(
                Purpose::Return,
                value,
                result,
                self.checker.span(value),
            ))));
        }
        match self.checker.class(value) {
            Class::Void => self.checker.pedantic(
                span,
                "ISO C forbids 'return' with expression, in function returning void",
            ),
            Class::Error => {}
            _ => self.checker.warn_of_mismatched_return(
                self.checker.span(value),
                "'return' with a value, in function returning void",
            ),
        }
        Ok(StmtKind::Return(Some(self.checker.convert(value, Type::VOID))))
    }

    #[inline(never)]
    fn parenthesized_condition(&mut self) -> Parsed<ExprId> {
        self.expect(T::LeftParen)?;
        let depth = self.depth;
        let expr = self.expression()?;
        self.depth = depth;
        self.expect(T::RightParen)?;
        Ok(self.checker.condition(expr))
    }

    fn if_statement(&mut self) -> Parsed<()> {
        let start = self.advance();
        let condition = self.parenthesized_condition()?;
        let span = self.since(start);
        self.check_empty_body("if");
        let (then, then_span) = self.guarded("if", start)?;
        let mut otherwise = None;
        if self.eat_keyword(Keyword::Else) {
            self.check_empty_body("else");
            otherwise = Some(self.guarded("else", self.cursor.previous())?);
        }
        let (otherwise, else_span) = otherwise.unzip();
        self.checker.lint(|lints| lints.warn_of_if(then, (then_span, else_span), span));
        self.checker.emit(StmtKind::If { condition, then, otherwise }, span);
        Ok(())
    }

    fn loop_body(&mut self, keyword: &'static str, guard: Span) -> Parsed<StmtId> {
        let outer = (self.checker.body.in_loop, self.checker.body.can_break);
        (self.checker.body.in_loop, self.checker.body.can_break) = (true, true);
        let body = if keyword == "do" {
            self.substatement()
        } else {
            self.guarded(keyword, guard).map(|it| it.0)
        };
        (self.checker.body.in_loop, self.checker.body.can_break) = outer;
        body
    }

    #[inline(never)]
    fn while_statement(&mut self) -> Parsed<()> {
        let start = self.advance();
        let condition = Some(self.parenthesized_condition()?);
        let span = self.since(start);
        let body = self.loop_body("while", start)?;
        self.checker.emit(StmtKind::While { condition, step: None, body }, span);
        Ok(())
    }

    #[inline(never)]
    fn do_statement(&mut self) -> Parsed<()> {
        let span = self.advance();
        self.check_empty_body("do");
        let body = self.loop_body("do", span)?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("'while'"));
        }
        let condition = self.parenthesized_condition()?;
        self.expect(T::Semicolon)?;
        self.checker.emit(StmtKind::DoWhile { body, condition }, span);
        Ok(())
    }

    #[inline(never)]
    fn for_statement(&mut self) -> Parsed<()> {
        let (first, start) = (self.checker.statements.len(), self.advance());
        self.expect(T::LeftParen)?;
        let (condition, step) =
            self.for_clauses().inspect_err(|_| self.skip_past(T::LeftParen, T::RightParen))?;
        let span = self.since(start);
        let body = self.loop_body("for", start)?;
        self.checker.emit(StmtKind::While { condition, step, body }, span);
        if self.checker.statements.len() > first + 1 {
            let block = self.checker.block_since(first, self.since(start));
            self.checker.statements.push(block);
        }
        Ok(())
    }

    /// Emits the first clause, and gives the condition and the step.
    fn for_clauses(&mut self) -> Parsed<(Option<ExprId>, Option<ExprId>)> {
        while self.eat_keyword(Keyword::Extension) {}
        if self.at_declaration() {
            self.for_declaration()?;
        } else if self.cursor.keyword() == Keyword::StaticAssert {
            self.static_assertion()?;
        } else if let Some(init) = self.optional_expression(T::Semicolon)? {
            let init = self.checker.discarded(init);
            self.checker.emit(StmtKind::Expr(init), self.checker.span(init));
        }
        let condition =
            self.optional_expression(T::Semicolon)?.map(|expr| self.checker.condition(expr));
        let step =
            self.optional_expression(T::RightParen)?.map(|expr| self.checker.discarded(expr));
        Ok((condition, step))
    }

    fn for_declaration(&mut self) -> Parsed<()> {
        let (span, first) = (self.cursor.span(), self.checker.unit.decls.len());
        if self.checker.standard() == Standard::C89 {
            error!(
                self.checker,
                span, "'for' loop initial declarations are only allowed in C99 or C11 mode"
            );
        }
        self.declaration(Attributes::default())?;
        let tag = self.checker.scopes.innermost().find_map(|(_, binding)| match binding {
            crate::scope::Binding::Tag(ty) if self.checker.standard() < Standard::C23 => Some(ty),
            _ => None,
        });
        if let Some(ty) = tag {
            error!(
                self.checker,
                span,
                "{} declared in 'for' loop initial declaration",
                self.checker.quote(ty)
            );
        }
        for decl in (first..self.checker.unit.decls.len()).map(DeclId::new) {
            let Decl { name, span, kind, .. } = self.checker.unit[decl];
            let what = match kind {
                _ if self.checker.standard() >= Standard::C23
                    || name.and_then(|name| self.checker.scopes.ordinary_here(name))
                        != Some(decl) =>
                {
                    continue;
                }
                DeclKind::Local(_) => continue,
                DeclKind::Static(_) => "static variable",
                _ => "non-variable",
            };
            error!(
                self.checker,
                span,
                "declaration of {what} '{}' in 'for' loop initial declaration",
                self.checker.decl_name(decl)
            );
        }
        Ok(())
    }

    fn optional_expression(&mut self, end: T) -> Parsed<Option<ExprId>> {
        let expr = if self.at(end) { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(expr)
    }

    /// GNU `({ ... })`, from its `{`.
    pub fn statement_expression(&mut self, open: Span) -> Parsed<ExprId> {
        self.advance();
        if self.checker.body.function.is_none() {
            error!(
                self.checker,
                open, "braced-group within expression allowed only inside a function"
            );
            self.skip_past(T::LeftBrace, T::RightBrace);
            return Ok(self.checker.error_expr(open));
        }
        self.checker.pedantic(open, "ISO C forbids braced-groups within expressions");
        let first = self.checker.statements.len();
        let outer = self.checker.body.value_scope.replace(self.checker.scopes.depth() + 1);
        let outcome = self.scoped(|parser| {
            parser.checker.open_barrier(None, open);
            parser.block_items()
        });
        self.checker.body.value_scope = outer;
        outcome?;
        let value =
            match self.checker.statements[first..].last().map(|&last| self.checker.unit[last].kind)
            {
                Some(StmtKind::Expr(value)) => self.checker.statements.pop().map(|_| value),
                _ => None,
            };
        let (span, ty) =
            (self.since(open), value.map_or(Type::VOID, |value| self.checker.value_type(value)));
        let block = self.checker.block_since(first, span);
        Ok(self.checker.node(ExprKind::Statements(block, value), ty, span))
    }

    /// The cursor is at the body of an `if`, an `else` or a `do`, as `keyword` says.
    #[inline]
    fn check_empty_body(&mut self, keyword: &str) {
        if !self.at(T::Semicolon) || !self.checker.wants(Warning::EmptyBody) {
            return;
        }
        let next = self.peek().identifier().map(|name| self.checker.scopes.meet(name).keyword);
        if next != Some(Keyword::Else) {
            let (span, article) = (self.cursor.span(), if keyword == "do" { "a" } else { "an" });
            warning!(
                self.checker,
                EmptyBody,
                span,
                "suggest braces around empty body in {article} '{keyword}' statement"
            );
            self.checker.pp.diagnostics.fix(Fix::new("use braces").replace(span, "{}"));
        }
    }
}
