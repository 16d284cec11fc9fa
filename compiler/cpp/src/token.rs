//! Tokens: what the preprocessor hands to the parser.

use gimlet_base::{Name, Span};

macro_rules! token_kinds {
    ($($(#[$doc:meta])* $other:ident),*; $($punctuator:ident = $text:literal),*) => {
        /// What a token is. Keywords are identifiers, and a digraph has the kind it stands for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            $($(#[$doc])* $other,)*
            $($punctuator,)*
        }

        impl TokenKind {
            /// A punctuator's text; empty for other kinds.
            pub const fn text(self) -> &'static str {
                match self {
                    $(Self::$punctuator => $text,)*
                    _ => "",
                }
            }
        }
    };
}

token_kinds! {
    Identifier,
    /// A preprocessing number: not yet known to be a valid constant.
    Number,
    /// A character constant, spelled with its prefix and quotes.
    Character,
    /// A string literal, spelled with its prefix and quotes.
    String,
    /// Opens a pragma that is the parser's. Its words follow, then `PragmaEnd`.
    Pragma,
    PragmaEnd,
    Eof,
    /// A character that starts no token, or an unclosed quote. The parser never sees one.
    Stray,
    /// Only under `-E -C`.
    Comment,
    /// Within the preprocessor: the end of a directive or of a macro's argument.
    End,
    /// Within the preprocessor: the end of a macro's expansion.
    MacroEnd,
    /// Within the preprocessor: the bytes of an `#embed` that are not yet tokens.
    EmbedRest,
    /// Within a macro's body: a use of a parameter.
    Parameter,
    /// Within a macro's body: `__VA_OPT__(`, and the number of tokens up to its `)`.
    VaOpt,
    /// Within an expansion: an empty operand of `##`.
    Placemarker;
    LeftParen = "(", RightParen = ")", LeftBracket = "[", RightBracket = "]",
    LeftBrace = "{", RightBrace = "}", Dot = ".", Arrow = "->", Ellipsis = "...",
    Comma = ",", Semicolon = ";", Colon = ":", Question = "?",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%",
    PlusPlus = "++", MinusMinus = "--", Amp = "&", Pipe = "|", Caret = "^", Tilde = "~",
    Bang = "!", AmpAmp = "&&", PipePipe = "||", ShiftLeft = "<<", ShiftRight = ">>",
    Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=",
    EqualEqual = "==", BangEqual = "!=", Equal = "=",
    PlusEqual = "+=", MinusEqual = "-=", StarEqual = "*=", SlashEqual = "/=",
    PercentEqual = "%=", AmpEqual = "&=", PipeEqual = "|=", CaretEqual = "^=",
    ShiftLeftEqual = "<<=", ShiftRightEqual = ">>=", Hash = "#", HashHash = "##"
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub(crate) flags: u8,
    /// An identifier's name, the place of a literal's spelling, or a parameter's position.
    pub(crate) value: u32,
    /// Where the token was written or, if that was a macro's body, where the macro was used.
    pub span: Span,
}

const _: () = assert!(size_of::<Token>() == 16);

/// Bits of `Token::flags`.
pub(crate) mod flag {
    pub const SPACE_BEFORE: u8 = 1;
    /// A macro's name met within its own expansion, which may never be expanded.
    pub const PAINTED: u8 = 2;
    pub const DIGRAPH: u8 = 4;
    /// In a macro's body: the operand of `#`.
    pub const STRINGIFY: u8 = 8;
    /// In a macro's body: the left operand of `##`.
    pub const PASTE_NEXT: u8 = 16;
    pub const LINE_START: u8 = 32;
    /// Under `-E`: it was written in a system header's macro.
    pub const FROM_SYSTEM: u8 = 64;
    /// Under `-E`: it was written in no file.
    pub const PREDEFINED: u8 = 128;
    pub const ORIGIN: u8 = FROM_SYSTEM | PREDEFINED;
    /// What a macro's name passes on to the first token of its expansion.
    pub const LAYOUT: u8 = SPACE_BEFORE | LINE_START;
}

impl Token {
    pub(crate) const fn new(kind: TokenKind, value: u32, span: Span) -> Self {
        Self { kind, flags: 0, value, span }
    }

    /// An identifier's name.
    #[inline]
    pub fn name(self) -> Name {
        debug_assert_eq!(self.kind, TokenKind::Identifier);
        Name::new(self.value as usize)
    }

    #[inline]
    pub fn identifier(self) -> Option<Name> {
        (self.kind == TokenKind::Identifier).then(|| self.name())
    }

    /// Whether this is the end of the input, or of the directive or argument being read.
    #[inline]
    pub(crate) fn is_end(self) -> bool {
        matches!(self.kind, TokenKind::End | TokenKind::Eof)
    }

    #[inline]
    pub(crate) fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// This token, with the white space that `other` has before it.
    #[inline]
    pub(crate) fn spaced_like(mut self, other: Token) -> Self {
        self.flags = self.flags & !flag::LAYOUT | other.flags & flag::LAYOUT;
        self
    }
}

/// The spellings of literals, each after its length, end to end.
#[derive(Clone, Default)]
pub(crate) struct Spellings(Vec<u8>);

impl Spellings {
    #[inline]
    pub fn add(&mut self, text: &[u8]) -> u32 {
        let place = self.0.len() as u32;
        self.0.extend_from_slice(&(text.len() as u32).to_ne_bytes());
        self.0.extend_from_slice(text);
        place
    }

    #[inline]
    pub fn get(&self, place: u32) -> &[u8] {
        match self.0[place as usize..].split_first_chunk() {
            Some((length, rest)) => &rest[..u32::from_ne_bytes(*length) as usize],
            None => &[],
        }
    }

    /// What has been added since the size was `size`, for [`Spellings::append`].
    pub fn since(&self, size: usize) -> &[u8] {
        &self.0[size..]
    }

    pub fn append(&mut self, added: &[u8]) {
        self.0.extend_from_slice(added);
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}
