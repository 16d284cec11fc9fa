//! Bytes to tokens: the lexer, the preprocessor and the built-in headers.
//!
//! The parser pulls tokens one at a time, through three layers:
//!
//! - `lexer` cuts the current file into tokens, and runs directives as it meets them;
//! - `expand` keeps a stack of tokens that come before the file's next one, and replaces a macro's
//!   use by pushing its expansion there;
//! - `next_token` reports what is no token of C.
//!
//! With `ahead`, all that runs on one thread and the parser on another.
//!
//! Internal to Gimlet: this interface may change in any release.

mod ahead;
mod assertion;
mod builtin;
mod conditional;
mod define;
mod directive;
mod embed;
mod expand;
mod expression;
mod headers;
mod history;
mod include;
mod lexer;
mod literal;
mod macros;
mod pragma;
mod predefined;
mod print;
mod raw_string;
mod scan;
mod search;
mod skip;
mod snapshot;
mod substitute;
mod text;
mod token;
mod warn;

use gimlet_base::debug::MacroEvent;
use gimlet_base::options::{FlagReader, KeptComments};
use gimlet_base::{Diagnostics, FileSystem, Interner, Options, SourceMap, Span, Text, Warning};

pub use headers::{BUILTIN_HEADER_FOLDER, precompiled_header};
pub use literal::Encoding;
pub use search::{Dependency, Folder, Lookups, SearchPath};
pub use snapshot::{Opening, Snapshot};
pub use token::{Token, TokenKind};

/// Enough names for a file that includes a dozen of libc's headers.
const USUAL_NAMES: usize = 7000;

/// The compiler's answers to `__has_builtin` and its kin, its reader of flags, and its intrinsics.
#[derive(Clone, Copy)]
pub struct Features {
    pub has_builtin: fn(&str) -> u32,
    pub has_attribute: fn(&str) -> u32,
    pub has_c_attribute: fn(&str) -> u32,
    pub read_flag: FlagReader,
    pub find_intrinsic: gimlet_base::target::IntrinsicFinder,
}

pub struct Preprocessor<'a> {
    pub names: Interner,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    pub options: &'a Options,
    pub features: Features,
    dialect: scan::Dialect,
    spellings: token::Spellings,
    macros: macros::Macros,
    file: lexer::OpenFile,
    includes: include::Includes<'a>,
    search: search::Search<'a>,
    conditionals: Vec<conditional::Conditional>,
    /// Tokens that come before the file's next one, last first.
    pending: Vec<Token>,
    expansion: expand::ExpansionState,
    builtins: builtin::BuiltinState,
    embedding: embed::Embedding,
    /// While set, the end of the line is the end of the input.
    in_directive: bool,
    /// While set, comments are tokens.
    keeps_comments: bool,
    /// Under `-E`, even while the printer is lent out.
    is_printing: bool,
    history: history::History,
    /// Present under `-E`.
    printer: Option<Box<print::Printer>>,
    feed: ahead::Feed,
    /// Present while this reads ahead of a follower.
    news: Option<Vec<ahead::News>>,
}

/// What is left of a preprocessor at the end of its input.
pub struct Finished {
    pub names: Interner,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    /// The files read besides the main one, in order of first use.
    pub dependencies: Vec<Dependency>,
    pub lookups: Lookups,
    /// Whether the output depends on the time of day.
    pub read_clock: bool,
    /// Under `-g3`.
    pub macros: Vec<MacroEvent>,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        name: &str,
        text: Text,
        options: &'a Options,
        files: &'a dyn FileSystem,
        features: Features,
    ) -> Self {
        let (names, macros) = (Interner::with_capacity(USUAL_NAMES), macros::Macros::with_room());
        let search = search::Search::new(options, files);
        let mut preprocessor = Self { names, macros, ..Self::blank(options, search, features) };
        preprocessor.define_builtins();
        for (flag, language) in &options.warnings.foreign_flags {
            let message =
                format!("command-line option '{flag}' is valid for {language} but not for C");
            preprocessor.diagnostics.warning(Warning::Always, Span::NONE, message);
        }
        preprocessor.warn_of_missing_folders();
        preprocessor.open_main_file(name, text);
        preprocessor
    }

    fn blank(options: &'a Options, search: search::Search<'a>, features: Features) -> Self {
        Self {
            names: Interner::default(),
            sources: SourceMap::default(),
            diagnostics: Diagnostics::new(options),
            options,
            features,
            dialect: scan::Dialect::new(options),
            spellings: token::Spellings::default(),
            macros: macros::Macros::default(),
            file: lexer::OpenFile::default(),
            includes: include::Includes::default(),
            search,
            conditionals: Vec::new(),
            pending: Vec::new(),
            expansion: expand::ExpansionState::default(),
            builtins: builtin::BuiltinState::default(),
            embedding: embed::Embedding::default(),
            in_directive: false,
            keeps_comments: false,
            is_printing: false,
            history: history::History::default(),
            printer: None,
            feed: ahead::Feed::default(),
            news: None,
        }
    }

    /// The next token of the unit; `Eof` for ever at its end, or after a fatal error.
    #[inline]
    pub fn next_token(&mut self) -> Token {
        match self.feed.next() {
            Some(token) => token,
            None if self.feed.is_follower() => self.follow(),
            None => self.read_token(),
        }
    }

    #[inline(never)]
    fn read_token(&mut self) -> Token {
        self.read_token_in_place()
    }

    #[inline(always)]
    fn read_token_in_place(&mut self) -> Token {
        loop {
            let token = self.next_expanded_in_place();
            match token.kind {
                TokenKind::Stray | TokenKind::Hash | TokenKind::HashHash => self.reject(token),
                _ => return token,
            }
        }
    }

    /// The token's text as written, but for line splices.
    #[inline]
    pub fn spelling(&self, token: Token) -> &[u8] {
        use TokenKind::*;
        match token.kind {
            Identifier => self.names[token.name()].as_bytes(),
            Number | Character | String | Stray | Comment => self.spellings.get(token.value),
            kind if token.has(token::flag::DIGRAPH) => scan::digraph_text(kind).as_bytes(),
            kind => kind.text().as_bytes(),
        }
    }

    pub fn finish(mut self) -> Finished {
        self.warn_of_unused_macros();
        let (dependencies, lookups) = self.search.headers.finish();
        Finished {
            names: self.names,
            sources: self.sources,
            diagnostics: self.diagnostics,
            dependencies,
            lookups,
            read_clock: self.builtins.read_clock,
            macros: self.history.macros,
        }
    }

    /// Whether `-E` is to keep these comments.
    #[inline]
    fn prints_comments(&self, kind: KeptComments) -> bool {
        self.is_printing && self.options.preprocessor.kept_comments >= kind
    }

    /// The token's spelling, for a message.
    fn show(&self, token: Token) -> String {
        String::from_utf8_lossy(self.spelling(token)).into_owned()
    }

    #[cold]
    fn reject(&mut self, token: Token) {
        let spelling = self.spelling(token);
        let message = match spelling.iter().find(|byte| matches!(byte, b'"' | b'\'')) {
            Some(&quote) => format!("missing terminating {} character", quote as char),
            None => format!("stray '{}' in program", text::describe_stray(spelling)),
        };
        self.error(token.span, message);
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.error(span, message);
        if self.diagnostics.is_fatal() {
            self.abandon_input();
        }
    }

    #[cold]
    fn fatal(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.fatal(span, message);
        self.abandon_input();
    }

    #[cold]
    fn exceed_limit(&mut self, span: Span, what: &str, limit: usize) {
        self.fatal(span, format!("{what} exceeds the limit of {limit}"));
    }

    fn abandon_input(&mut self) {
        self.pending.clear();
        self.conditionals.clear();
        self.includes.abandon();
        self.file.position = self.file.text.len();
    }
}
