//! The parser: it reads the grammar through a [`Cursor`], and hands each construct to a [`Checker`].
//!
//! A syntax error unwinds, as `Err`, to the nearest statement or declaration.

use gimlet_base::{Fix, Name, Span};
use gimlet_cpp::{Preprocessor, Token, TokenKind};

use crate::checker::Checker;
use crate::cursor::Cursor;
use crate::keyword::Keyword;

/// A syntax error that has been reported.
#[derive(Debug)]
pub(crate) struct Reported;

pub(crate) type Parsed<T> = Result<T, Reported>;

/// The depth of the tree is bounded, and with it the stack that this and later stages need. A link in
/// a chain of operators costs 1, a nested statement 2, and any other level of nesting this much.
pub(crate) const NESTING_COST: u32 = 20;

pub(crate) struct Parser<'a, 'source> {
    pub cursor: Cursor,
    pub checker: Checker<'a, 'source>,
    /// How much of `depth_budget` the open constructs have spent.
    pub depth: u32,
    depth_budget: u32,
}

/// What to restore when a syntax error abandons a construct.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    depth: u32,
    scopes: u32,
    pending_sizes: usize,
    unevaluated: u32,
    extensions: u32,
}

impl<'a, 'source> Parser<'a, 'source> {
    pub fn new(pp: &'a mut Preprocessor<'source>) -> Self {
        let nesting = u32::try_from(pp.options.limits.nesting).unwrap_or(u32::MAX);
        let mut checker = Checker::new(pp);
        let cursor = Cursor::new(checker.pp, &mut checker.scopes);
        Parser { cursor, checker, depth: 0, depth_budget: nesting.saturating_mul(NESTING_COST) }
    }

    /// Consumes the current token, and gives its span.
    #[inline(never)]
    pub fn advance(&mut self) -> Span {
        let Parser { cursor, checker, .. } = self;
        cursor.advance(checker.pp, &mut checker.scopes);
        checker.adjacent_tokens = [cursor.previous(), cursor.span()];
        cursor.previous()
    }

    /// The token after the current one.
    pub fn peek(&mut self) -> Token {
        self.cursor.peek(self.checker.pp)
    }

    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.cursor.kind() == kind
    }

    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = self.cursor.keyword() == keyword;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.missing(kind)) }
    }

    pub fn identifier(&mut self) -> Parsed<(Name, Span)> {
        match self.cursor.identifier() {
            Some(name) => Ok((name, self.advance())),
            None => Err(self.expected("identifier")),
        }
    }

    /// From `start` to the last token that was consumed.
    #[inline]
    pub fn since(&self, start: Span) -> Span {
        join(start, self.cursor.previous())
    }

    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Reported {
        let (gap, what) = (self.cursor.gap_for(kind), format!("'{}'", kind.text()));
        self.cursor.report_expected(self.checker.pp, gap, &what);
        if gap != self.cursor.span() && !self.at(TokenKind::Eof) && kind != TokenKind::Comma {
            let fix = Fix::new(format!("add {what}")).insert(gap.start, kind.text());
            self.checker.pp.diagnostics.fix(fix);
        }
        Reported
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Reported {
        self.cursor.report_expected(self.checker.pp, self.cursor.span(), what);
        Reported
    }

    pub fn token_text(&self) -> String {
        self.cursor.text(self.checker.pp)
    }

    /// Spends some of the depth budget. The caller, or else the enclosing statement, gives it back.
    #[inline]
    pub fn descend(&mut self, cost: u32) -> Parsed<()> {
        self.depth += cost;
        if self.depth > self.depth_budget {
            self.checker.pp.diagnostics.fatal(
                self.cursor.span(),
                format!("nesting exceeds the limit of {}", self.checker.pp.options.limits.nesting),
            );
            return Err(Reported);
        }
        Ok(())
    }

    /// Parses something that may contain itself.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend(NESTING_COST)?;
        let parsed = parse(self)?;
        self.depth -= NESTING_COST;
        Ok(parsed)
    }

    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            depth: self.depth,
            scopes: self.checker.scopes.depth(),
            pending_sizes: self.checker.pending_sizes.len(),
            unevaluated: self.checker.unevaluated,
            extensions: self.checker.extensions,
        }
    }

    /// Ends a statement or declaration. If it failed, skips past its `;` or its block.
    #[inline]
    pub fn recover(&mut self, checkpoint: Checkpoint, outcome: Parsed<()>) {
        self.depth = checkpoint.depth;
        if outcome.is_err() {
            while self.checker.scopes.depth() > checkpoint.scopes {
                self.checker.scopes.close();
            }
            self.checker.pending_sizes.truncate(checkpoint.pending_sizes);
            (self.checker.unevaluated, self.checker.extensions) =
                (checkpoint.unevaluated, checkpoint.extensions);
            self.skip_statement();
        }
    }

    #[cold]
    fn skip_statement(&mut self) {
        use TokenKind::*;
        while !matches!(self.cursor.kind(), Semicolon | LeftBrace | RightBrace | Eof) {
            self.advance();
        }
        if self.eat(LeftBrace) {
            self.skip_past(LeftBrace, RightBrace);
        }
        self.eat(Semicolon);
    }

    /// Skips to the end of a bracketed construct whose `open` has been consumed.
    pub fn skip_past(&mut self, open: TokenKind, close: TokenKind) {
        let mut depth = 1;
        while depth > 0 && !self.at(TokenKind::Eof) {
            depth += i32::from(self.at(open)) - i32::from(self.at(close));
            self.advance();
        }
    }
}

/// The span that covers both. A macro's arguments may come out in any order.
#[inline]
pub(crate) fn join(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end) }
}
