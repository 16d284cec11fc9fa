//! The parser's state, its view of the tokens, and its way of reporting and surviving errors.
//!
//! A syntax error unwinds, as `Err`, to the nearest statement or declaration. Any other error gives an
//! expression or a declaration the type [`Type::ERROR`], about which nothing more is said.

use gimlet_base::diagnostic::Warning;
use gimlet_base::options::Standard;
use gimlet_base::{DeclId, FxHashMap, Name, Span, SymbolId, Symbols};
use gimlet_cpp::{Preprocessor, Token, TokenKind};

use crate::check::linkage::Linker;
use crate::keyword::Keyword;
use crate::scope::Scopes;
use crate::syntax::declarator::Declarators;
use crate::syntax::function::Body;
use crate::syntax::pragma::Pragmas;
use crate::warn::Remarks;
use crate::*;

/// A syntax error that has been reported.
#[derive(Debug)]
pub(crate) struct Reported;

pub(crate) type Parsed<T> = Result<T, Reported>;

/// The depth of the tree is bounded, and with it the stack that this and later stages need. A link in
/// a chain of operators costs 1, a nested statement 2, and any other level of nesting this much.
pub(crate) const NESTING_COST: u32 = 20;

pub(crate) struct Parser<'a, 'source> {
    pub pp: &'a mut Preprocessor<'source>,
    pub token: Token,
    /// What `token` is, if it is a keyword.
    pub keyword: Keyword,
    pub ahead: Option<Token>,
    /// The span of the last token that was consumed.
    pub previous: Span,
    pub depth: u32,
    pub depth_budget: u32,

    pub unit: Unit,
    pub symbols: Symbols,
    pub scopes: Scopes,
    pub linker: Linker,
    pub pragmas: Pragmas,
    pub declarators: Declarators,
    /// The function being defined.
    pub body: Body,
    /// The statements of the open blocks.
    pub statements: Vec<StmtId>,
    /// The references of the open functions.
    pub references: Vec<Reference>,
    /// Assignments to hidden size locals, waiting for the declaration or expression that will hold them.
    pub pending_sizes: Vec<ExprId>,
    /// The hidden size locals of the current external declaration.
    pub size_locals: Vec<DeclId>,
    /// For each member name of a record, the field that has it or the anonymous field that holds it.
    pub members: FxHashMap<(RecordId, Name), FieldId>,
    /// String literals, by a hash of their bytes.
    pub strings: FxHashMap<u64, SymbolId>,
    /// The values of `const` locals with constant initializers.
    pub const_locals: FxHashMap<DeclId, ExprId>,
    pub remarks: FxHashMap<DeclId, Remarks>,
    /// How many enclosing operands will not be evaluated.
    pub unevaluated: u32,
    /// How many enclosing `__extension__`s there are.
    pub extensions: u32,
    pub has_constexpr: bool,
    pub char_type: Type,
    pub va_list_tag: Type,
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

macro_rules! error {
    ($parser:expr, $span:expr, $($message:tt)+) => {{
        let (span, message) = ($span, format!($($message)+));
        $parser.pp.diagnostics.error(span, message)
    }};
}

/// Reports an error, and gives an erroneous expression.
macro_rules! invalid {
    ($parser:expr, $span:expr, $($message:tt)+) => {{
        let span = $span;
        error!($parser, span, $($message)+);
        $parser.error_expr(span)
    }};
}

macro_rules! report_if_enabled {
    ($method:ident, $parser:expr, $warning:ident, $span:expr, $($message:tt)+) => {{
        let warning = gimlet_base::diagnostic::Warning::$warning;
        let enabled = $parser.pp.diagnostics.enabled(warning);
        if enabled {
            let (span, message) = ($span, format!($($message)+));
            $parser.pp.diagnostics.$method(warning, span, message);
        }
    }};
}

macro_rules! warning {
    ($($argument:tt)+) => { report_if_enabled!(warning, $($argument)+) };
}

/// A warning about something that the standard forbids.
macro_rules! pedwarn {
    ($($argument:tt)+) => { report_if_enabled!(pedwarn, $($argument)+) };
}

impl<'a, 'source> Parser<'a, 'source> {
    pub fn new(pp: &'a mut Preprocessor<'source>) -> Self {
        let mut scopes = Scopes::default();
        Keyword::for_each(pp.options, |text, keyword| {
            scopes.meet(pp.names.intern(text)).keyword = keyword
        });
        let char_kind =
            if pp.options.unsigned_char { IntKind::CharAsUnsigned } else { IntKind::Char };
        let depth_budget = u32::try_from(pp.options.limits.nesting)
            .unwrap_or(u32::MAX)
            .saturating_mul(NESTING_COST);
        let token = pp.next_token();
        let keyword = token.identifier().map_or(Keyword::None, |name| scopes.meet(name).keyword);
        Parser {
            pp,
            token,
            keyword,
            ahead: None,
            previous: token.span,
            depth: 0,
            depth_budget,
            unit: Unit::default(),
            symbols: Symbols::default(),
            scopes,
            linker: Linker::default(),
            pragmas: Pragmas::default(),
            declarators: Declarators::default(),
            body: Body::default(),
            statements: Vec::new(),
            references: Vec::new(),
            pending_sizes: Vec::new(),
            size_locals: Vec::new(),
            members: FxHashMap::default(),
            strings: FxHashMap::default(),
            const_locals: FxHashMap::default(),
            remarks: FxHashMap::default(),
            unevaluated: 0,
            extensions: 0,
            has_constexpr: false,
            char_type: Type::int(char_kind),
            va_list_tag: Type::ERROR,
        }
    }

    /// Consumes the current token, and gives its span.
    #[inline(never)]
    pub fn advance(&mut self) -> Span {
        self.previous = self.token.span;
        self.token = match self.ahead.take() {
            Some(token) => token,
            None => self.pp.next_token(),
        };
        self.keyword =
            self.token.identifier().map_or(Keyword::None, |name| self.scopes.meet(name).keyword);
        self.previous
    }

    /// The token after the current one.
    pub fn peek(&mut self) -> Token {
        *self.ahead.get_or_insert_with(|| self.pp.next_token())
    }

    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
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
        let is_there = self.keyword == keyword;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.missing(kind)) }
    }

    /// The current token, if it is an identifier and no keyword.
    #[inline]
    pub fn at_identifier(&self) -> Option<Name> {
        self.token.identifier().filter(|_| self.keyword == Keyword::None)
    }

    pub fn identifier(&mut self) -> Parsed<(Name, Span)> {
        match self.at_identifier() {
            Some(name) => Ok((name, self.advance())),
            None => Err(self.expected("identifier")),
        }
    }

    /// From `start` to the last token that was consumed.
    #[inline]
    pub fn since(&self, start: Span) -> Span {
        join(start, self.previous)
    }

    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Reported {
        use TokenKind::*;
        let what = format!("'{}'", kind.text());
        let belongs_to_previous =
            matches!(kind, Semicolon | RightParen | RightBracket | Colon | Comma);
        let after = Span { start: self.previous.end, end: self.previous.end };
        self.expected_at(if belongs_to_previous { after } else { self.token.span }, &what)
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Reported {
        self.expected_at(self.token.span, what)
    }

    fn expected_at(&mut self, span: Span, what: &str) -> Reported {
        match self.token.kind {
            TokenKind::Eof => error!(self, self.previous, "expected {what} at end of input"),
            TokenKind::Identifier => {
                error!(self, span, "expected {what} before '{}'", self.token_text())
            }
            TokenKind::Number => error!(self, span, "expected {what} before numeric constant"),
            TokenKind::String => error!(self, span, "expected {what} before string constant"),
            TokenKind::Character => {
                error!(self, span, "expected {what} before {}", self.token_text())
            }
            TokenKind::Pragma => error!(self, span, "expected {what} before '#pragma'"),
            TokenKind::PragmaEnd => error!(self, span, "expected {what} before end of line"),
            kind => error!(self, span, "expected {what} before '{}' token", kind.text()),
        }
        Reported
    }

    pub fn token_text(&self) -> String {
        String::from_utf8_lossy(self.pp.spelling(self.token)).into_owned()
    }

    /// Spends some of the depth budget. The caller, or else the enclosing statement, gives it back.
    #[inline]
    pub fn descend(&mut self, cost: u32) -> Parsed<()> {
        self.depth += cost;
        if self.depth > self.depth_budget {
            self.pp.diagnostics.fatal(
                self.token.span,
                format!("nesting exceeds the limit of {}", self.pp.options.limits.nesting),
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
            scopes: self.scopes.depth(),
            pending_sizes: self.pending_sizes.len(),
            unevaluated: self.unevaluated,
            extensions: self.extensions,
        }
    }

    /// Ends a statement or declaration. If it failed, skips past its `;` or its block.
    #[inline]
    pub fn recover(&mut self, checkpoint: Checkpoint, outcome: Parsed<()>) {
        self.depth = checkpoint.depth;
        if outcome.is_err() {
            while self.scopes.depth() > checkpoint.scopes {
                self.scopes.close();
            }
            self.pending_sizes.truncate(checkpoint.pending_sizes);
            (self.unevaluated, self.extensions) = (checkpoint.unevaluated, checkpoint.extensions);
            self.skip_statement();
        }
    }

    #[cold]
    fn skip_statement(&mut self) {
        use TokenKind::*;
        while !matches!(self.token.kind, Semicolon | LeftBrace | RightBrace | Eof) {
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

    pub fn standard(&self) -> Standard {
        self.pp.options.standard
    }

    /// Reports, under `-pedantic`, the use of an extension.
    #[inline]
    pub fn pedantic(&mut self, span: Span, message: &str) {
        if self.pp.diagnostics.enabled(Warning::Pedantic) && self.extensions == 0 {
            self.pp.diagnostics.pedwarn(Warning::Pedantic, span, message);
        }
    }

    /// Like `pedantic`, for what a later standard allows.
    #[inline]
    pub fn pedantic_before(&mut self, standard: Standard, span: Span, message: &str) {
        if self.standard() < standard {
            self.pedantic(span, message);
        }
    }

    pub fn note(&mut self, span: Span, message: impl Into<String>) {
        self.pp.diagnostics.note(span, message);
    }

    pub fn name(&self, name: Name) -> &str {
        &self.pp.names[name]
    }

    pub fn name_or_anonymous(&self, name: Option<Name>) -> &str {
        name.map_or("<anonymous>", |name| self.name(name))
    }

    pub fn decl_name(&self, decl: DeclId) -> &str {
        self.name_or_anonymous(self.unit[decl].name)
    }

    /// Interns a name that the source need not contain.
    pub fn intern(&mut self, text: &str) -> Name {
        let name = self.pp.names.intern(text);
        self.scopes.meet(name);
        name
    }

    /// A type for a message: `'size_t' {aka 'long unsigned int'}`.
    pub fn quote(&self, ty: Type) -> String {
        let written = self.unit.types.display(ty, &self.pp.names);
        let resolved = self.unit.types.display_resolved(ty, &self.pp.names);
        if written == resolved || resolved.contains("<anonymous>") {
            format!("'{written}'")
        } else {
            format!("'{written}' {{aka '{resolved}'}}")
        }
    }
}

/// The span that covers both. A macro's arguments may come out in any order.
#[inline]
pub(crate) fn join(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end) }
}
