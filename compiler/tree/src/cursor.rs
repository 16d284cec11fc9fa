//! The parser's position among the tokens, with one token of lookahead.

use gimlet_base::{Name, Span};
use gimlet_cpp::{Preprocessor, Token, TokenKind};

use crate::keyword::Keyword;
use crate::scope::Scopes;

pub(crate) struct Cursor {
    token: Token,
    keyword: Keyword,
    ahead: Option<Token>,
    previous: Span,
}

impl Cursor {
    /// At the first token that the preprocessor gives.
    pub fn new(pp: &mut Preprocessor, scopes: &mut Scopes) -> Self {
        let token = pp.next_token();
        Cursor { token, keyword: keyword_of(token, scopes), ahead: None, previous: token.span }
    }

    #[inline]
    pub fn advance(&mut self, pp: &mut Preprocessor, scopes: &mut Scopes) {
        self.previous = self.token.span;
        self.token = self.ahead.take().unwrap_or_else(|| pp.next_token());
        self.keyword = keyword_of(self.token, scopes);
    }

    /// The token after the current one.
    pub fn peek(&mut self, pp: &mut Preprocessor) -> Token {
        *self.ahead.get_or_insert_with(|| pp.next_token())
    }

    /// Whether the preprocessor has given a token beyond the current one.
    #[inline]
    pub fn has_peeked(&self) -> bool {
        self.ahead.is_some()
    }

    #[inline]
    pub fn token(&self) -> Token {
        self.token
    }

    #[inline]
    pub fn kind(&self) -> TokenKind {
        self.token.kind
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.token.span
    }

    /// What the current token is, if it is a keyword.
    #[inline]
    pub fn keyword(&self) -> Keyword {
        self.keyword
    }

    /// The current token, if it is an identifier and no keyword.
    #[inline]
    pub fn identifier(&self) -> Option<Name> {
        self.token.identifier().filter(|_| self.keyword == Keyword::None)
    }

    /// The span of the last token that was consumed.
    #[inline]
    pub fn previous(&self) -> Span {
        self.previous
    }

    pub fn text(&self, pp: &Preprocessor) -> String {
        String::from_utf8_lossy(pp.spelling(self.token)).into_owned()
    }

    /// Where to report that a token is missing: just after the last one, if it belongs to that.
    pub fn gap_for(&self, missing: TokenKind) -> Span {
        use TokenKind::*;
        match missing {
            Semicolon | RightParen | RightBracket | Colon | Comma => {
                Span { start: self.previous.end, end: self.previous.end }
            }
            _ => self.token.span,
        }
    }

    /// Reports that the current token is not `what` the grammar needs at `span`.
    pub fn report_expected(&self, pp: &mut Preprocessor, span: Span, what: &str) {
        let found = match self.token.kind {
            TokenKind::Eof => {
                let message = format!("expected {what} at end of input");
                return pp.diagnostics.error(self.previous, message);
            }
            TokenKind::Identifier => format!("'{}'", self.text(pp)),
            TokenKind::Number => "numeric constant".into(),
            TokenKind::String => "string constant".into(),
            TokenKind::Character => self.text(pp),
            TokenKind::Pragma => "'#pragma'".into(),
            TokenKind::PragmaEnd => "end of line".into(),
            kind => format!("'{}' token", kind.text()),
        };
        pp.diagnostics.error(span, format!("expected {what} before {found}"));
    }
}

#[inline]
fn keyword_of(token: Token, scopes: &mut Scopes) -> Keyword {
    token.identifier().map_or(Keyword::None, |name| scopes.meet(name).keyword)
}
