//! `#if` and its kin, and the detection of include guards.

use gimlet_base::{Name, Span};

use crate::builtin::Builtin;
use crate::define::Fault;
use crate::directive::Directive;
use crate::{Preprocessor, Token, TokenKind, skip};

/// An `#if` whose `#endif` is still to come.
pub(crate) struct Conditional {
    span: Span,
    /// The directive that began the present group.
    latest: Directive,
    /// Whether no further group may be taken.
    is_settled: bool,
    /// The macro whose definition empties the whole file, if this `#if` turns out to end it.
    guard: Option<Name>,
}

impl Preprocessor<'_> {
    pub(crate) fn open_conditional(&mut self, directive: Directive, hash: Token, span: Span) {
        let is_first = hash.span.start == self.file.first_token;
        let guard = if is_first { self.peek_guard(directive) } else { None };
        let is_taken = self.condition(directive);
        self.conditionals.push(Conditional {
            span,
            latest: directive,
            is_settled: is_taken,
            guard,
        });
        if !is_taken {
            self.skip_groups();
        }
    }

    /// The `X` of `#ifndef X`, `#if !defined X` or `#if !defined(X)`.
    fn peek_guard(&mut self, directive: Directive) -> Option<Name> {
        use TokenKind::*;
        let start = self.file.position;
        let tokens: [Token; 6] = std::array::from_fn(|_| self.lex());
        self.file.position = start;
        let is_defined = self.macros.builtin(tokens[1]) == Some(Builtin::Defined);
        match (directive, tokens.map(|token| token.kind)) {
            (Directive::Ifndef, _) => tokens[0].identifier(),
            (Directive::If, [Bang, _, _, End, ..]) if is_defined => tokens[2].identifier(),
            (Directive::If, [Bang, _, LeftParen, _, RightParen, End]) if is_defined => {
                tokens[3].identifier()
            }
            _ => None,
        }
    }

    /// Whether the group is taken. A faulty condition is false.
    fn condition(&mut self, directive: Directive) -> bool {
        let result = match directive {
            Directive::If | Directive::Elif => self.evaluate_condition(directive),
            Directive::Else => Ok(true),
            _ => self.macro_name(directive).map(|name| {
                self.expect_line_end(directive);
                let wants_defined = matches!(directive, Directive::Ifdef | Directive::Elifdef);
                self.macros.test(name.name()) == wants_defined
            }),
        };
        result.unwrap_or_else(|(span, message)| {
            self.error(span, message);
            false
        })
    }

    fn innermost_conditional(
        &mut self,
        directive: Directive,
        span: Span,
    ) -> Result<&mut Conditional, Fault> {
        let in_this_file = self.conditionals.get_mut(self.file.outer_conditionals..);
        in_this_file
            .and_then(<[_]>::last_mut)
            .ok_or_else(|| (span, format!("#{} without #if", directive.name())))
    }

    /// Notes an `#elif` or `#else`. Returns whether its group may be taken.
    pub(crate) fn start_alternative(
        &mut self,
        directive: Directive,
        span: Span,
    ) -> Result<bool, Fault> {
        let conditional = self.innermost_conditional(directive, span)?;
        conditional.guard = None;
        let (began, is_settled) = (conditional.span, conditional.is_settled);
        if std::mem::replace(&mut conditional.latest, directive) == Directive::Else {
            self.error(span, format!("#{} after #else", directive.name()));
            self.diagnostics.note(began, "the conditional began here");
        }
        Ok(!is_settled)
    }

    pub(crate) fn close_conditional(&mut self, span: Span) -> Result<(), Fault> {
        let guard = self.innermost_conditional(Directive::Endif, span)?.guard;
        self.conditionals.pop();
        self.expect_line_end(Directive::Endif);
        self.end_directive();
        let text = &self.file.text;
        if let (Some(guard), Some(header)) = (guard, self.file.header)
            && skip::after_blanks(text, self.file.position, true) == text.len()
        {
            self.search.headers.list[header].guard = Some(guard);
        }
        Ok(())
    }

    /// Skips to the group of the innermost conditional that is taken, or past its `#endif`.
    pub(crate) fn skip_groups(&mut self) {
        let depth = self.conditionals.len();
        loop {
            self.end_directive();
            let next = skip::next_directive(&self.file.text, self.file.position, self.dialect);
            self.file.position = next.unwrap_or(self.file.text.len());
            if next.is_none() {
                return;
            }
            self.in_directive = true;
            let name = self.lex();
            if let Some(directive) = self.directive_named(name)
                && self.ends_skipping(directive, name.span, depth) != Ok(false)
            {
                return;
            }
        }
    }

    /// Runs a directive met while skipping groups of the conditional at `depth`.
    fn ends_skipping(
        &mut self,
        directive: Directive,
        span: Span,
        depth: usize,
    ) -> Result<bool, Fault> {
        use Directive::*;
        match directive {
            If | Ifdef | Ifndef => {
                let nested = Conditional { span, latest: directive, is_settled: true, guard: None };
                self.conditionals.push(nested);
            }
            Elif | Elifdef | Elifndef | Else
                if self.start_alternative(directive, span)? && self.condition(directive) =>
            {
                self.innermost_conditional(directive, span)?.is_settled = true;
                if directive == Else {
                    self.expect_line_end(Else);
                }
                return Ok(true);
            }
            Endif if self.conditionals.len() > depth => drop(self.conditionals.pop()),
            Endif => return self.close_conditional(span).map(|()| true),
            _ => {}
        }
        Ok(false)
    }

    pub(crate) fn reject_open_conditionals(&mut self) {
        while self.conditionals.len() > self.file.outer_conditionals
            && let Some(open) = self.conditionals.pop()
        {
            self.error(open.span, format!("unterminated #{}", open.latest.name()));
        }
    }
}
