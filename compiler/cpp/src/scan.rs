//! The lexical grammar: the kind and length of the token that starts a slice of bytes.
//!
//! It knows nothing of line splices, so pasting and `-E` can use it on spellings too.

use gimlet_base::{Options, Standard};

use crate::TokenKind::{self, *};
use crate::raw_string;

/// The parts of the grammar that depend on the options.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    unicode_strings: bool,
    /// Digit separators and `u8'x'`.
    c23: bool,
    pub assembly: bool,
    raw_strings: bool,
    /// The classes of `CLASSES` that go on an identifier.
    identifier_classes: u8,
}

impl Dialect {
    pub fn new(options: &Options) -> Self {
        let assembly = options.preprocessor.assembly;
        let first_unicode = if options.strict { Standard::C11 } else { Standard::C99 };
        Self {
            unicode_strings: options.standard >= first_unicode,
            c23: options.standard >= Standard::C23,
            assembly,
            raw_strings: !options.strict && options.standard >= Standard::C99 && !assembly,
            identifier_classes: if assembly { LETTER | DIGIT } else { LETTER | DIGIT | DOLLAR },
        }
    }

    #[inline]
    pub fn starts_identifier(self, byte: u8) -> bool {
        CLASSES[byte as usize] & self.identifier_classes & !DIGIT != 0
    }

    /// The length of the raw string that starts `text`, if one does.
    pub fn raw_string_length(self, text: &[u8]) -> Option<usize> {
        self.raw_strings.then(|| raw_string::find(text))?.map(|(length, _)| length)
    }

    /// The length of the run of ASCII letters and digits that starts `text`.
    #[inline]
    pub fn word_length(self, text: &[u8]) -> usize {
        let ends_word = |&byte: &u8| CLASSES[byte as usize] & self.identifier_classes == 0;
        text.iter().position(ends_word).unwrap_or(text.len())
    }
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const DOLLAR: u8 = 4;
/// After a word, this may go on with it or make it a literal's prefix.
const UNUSUAL: u8 = 8;

static CLASSES: [u8; 256] = {
    let mut classes = [UNUSUAL; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => LETTER,
            b'0'..=b'9' => DIGIT,
            b'$' => DOLLAR,
            b'"' | b'\'' | b'\\' => UNUSUAL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// What the lexer's quick path makes of a token's first byte.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Blank,
    Newline,
    Letter,
    /// A punctuator that starts no longer one.
    Lone(TokenKind),
    Other,
}

pub(crate) static START: [Start; 256] = {
    let mut starts = [Start::Other; 256];
    let mut byte = 0;
    while byte < 128 {
        starts[byte] = match byte as u8 {
            b' ' | b'\t' => Start::Blank,
            b'\n' => Start::Newline,
            _ if CLASSES[byte] == LETTER => Start::Letter,
            byte if let Some(kind) = lone_punctuator(byte) => Start::Lone(kind),
            _ => Start::Other,
        };
        byte += 1;
    }
    starts
};

const fn lone_punctuator(byte: u8) -> Option<TokenKind> {
    Some(match byte {
        b'(' => LeftParen,
        b')' => RightParen,
        b'[' => LeftBracket,
        b']' => RightBracket,
        b'{' => LeftBrace,
        b'}' => RightBrace,
        b',' => Comma,
        b';' => Semicolon,
        b'?' => Question,
        b'~' => Tilde,
        _ => return None,
    })
}

/// How many spaces, up to 15, follow the newline that starts `window`.
#[inline(always)]
pub(crate) fn indentation(window: &[u8; 16]) -> usize {
    let differences = (u128::from_le_bytes(*window) >> 8) ^ u128::from_le_bytes([b' '; 16]);
    differences.trailing_zeros() as usize / 8
}

/// The length of the name that starts `window`, if it plainly ends there.
#[inline(always)]
pub(crate) fn short_name(window: &[u8; 16]) -> Option<usize> {
    let length = (1..16).find(|&at| CLASSES[window[at] as usize] & (LETTER | DIGIT) == 0)?;
    (CLASSES[window[length] as usize] == 0).then_some(length)
}

/// How far past a token's end `scan` may have looked.
pub(crate) const LOOKAHEAD: usize = 10;

/// The token that starts `text`, which is not empty and starts with no blank or comment.
#[inline]
pub(crate) fn scan(text: &[u8], dialect: Dialect) -> (TokenKind, usize) {
    let at = |index: usize| text.get(index).copied().unwrap_or(0);
    let or_assignment =
        |plain, assignment| if at(1) == b'=' { (assignment, 2) } else { (plain, 1) };
    match text[0] {
        b'0'..=b'9' => (Number, number_length(text, dialect)),
        b'.' if at(1).is_ascii_digit() => (Number, number_length(text, dialect)),
        b'.' if at(1) == b'.' && at(2) == b'.' => (Ellipsis, 3),
        b'.' => (Dot, 1),
        b'"' | b'\'' => quoted(text, 0),
        b'-' if at(1) == b'>' => (Arrow, 2),
        b'-' if at(1) == b'-' => (MinusMinus, 2),
        b'-' => or_assignment(Minus, MinusEqual),
        b'+' if at(1) == b'+' => (PlusPlus, 2),
        b'+' => or_assignment(Plus, PlusEqual),
        b'&' if at(1) == b'&' => (AmpAmp, 2),
        b'&' => or_assignment(Amp, AmpEqual),
        b'|' if at(1) == b'|' => (PipePipe, 2),
        b'|' => or_assignment(Pipe, PipeEqual),
        b'*' => or_assignment(Star, StarEqual),
        b'/' => or_assignment(Slash, SlashEqual),
        b'^' => or_assignment(Caret, CaretEqual),
        b'!' => or_assignment(Bang, BangEqual),
        b'=' => or_assignment(Equal, EqualEqual),
        b'<' if at(1) == b'<' && at(2) == b'=' => (ShiftLeftEqual, 3),
        b'<' if at(1) == b'<' => (ShiftLeft, 2),
        b'<' if at(1) == b':' => (LeftBracket, 2),
        b'<' if at(1) == b'%' => (LeftBrace, 2),
        b'<' => or_assignment(Less, LessEqual),
        b'>' if at(1) == b'>' && at(2) == b'=' => (ShiftRightEqual, 3),
        b'>' if at(1) == b'>' => (ShiftRight, 2),
        b'>' => or_assignment(Greater, GreaterEqual),
        b':' if at(1) == b'>' => (RightBracket, 2),
        b':' => (Colon, 1),
        b'%' if text.starts_with(b"%:%:") => (HashHash, 4),
        b'%' if at(1) == b':' => (Hash, 2),
        b'%' if at(1) == b'>' => (RightBrace, 2),
        b'%' => or_assignment(Percent, PercentEqual),
        b'#' if at(1) == b'#' => (HashHash, 2),
        b'#' => (Hash, 1),
        byte => lone_punctuator(byte).map_or_else(|| word(text, dialect), |kind| (kind, 1)),
    }
}

/// Whether a punctuator of this kind, scanned from text that starts with `first`, is a digraph.
#[inline]
pub(crate) fn is_digraph(kind: TokenKind, first: u8) -> bool {
    matches!(first, b'<' | b':' | b'%') && !digraph_text(kind).is_empty()
}

pub(crate) fn digraph_text(kind: TokenKind) -> &'static str {
    match kind {
        LeftBracket => "<:",
        RightBracket => ":>",
        LeftBrace => "<%",
        RightBrace => "%>",
        Hash => "%:",
        HashHash => "%:%:",
        _ => "",
    }
}

/// An identifier, a literal with a prefix, or a stray character.
fn word(text: &[u8], dialect: Dialect) -> (TokenKind, usize) {
    let length = identifier_length(text, dialect);
    if length == 0 {
        return (Stray, first_character(text).map_or(1, char::len_utf8));
    }
    if let Some(length) = dialect.raw_string_length(text) {
        return (String, length);
    }
    let is_prefix = match (&text[..length], text.get(length)) {
        (b"L", Some(b'"' | b'\'')) => true,
        (b"u" | b"U", Some(b'"' | b'\'')) | (b"u8", Some(b'"')) => dialect.unicode_strings,
        (b"u8", Some(b'\'')) => dialect.c23,
        _ => false,
    };
    if is_prefix { quoted(text, length) } else { (Identifier, length) }
}

fn identifier_length(text: &[u8], dialect: Dialect) -> usize {
    let mut length = 0;
    loop {
        length += dialect.word_length(&text[length..]);
        match extended_character(&text[length..]) {
            Some((_, size)) => length += size,
            None => return length,
        }
    }
}

fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// A character of an identifier beyond ASCII, in UTF-8 or as `\uXXXX`, and its length.
#[inline]
pub(crate) fn extended_character(text: &[u8]) -> Option<(char, usize)> {
    let (character, length) = match text {
        [b'\\', letter @ (b'u' | b'U'), rest @ ..] => {
            let digits = rest.get(..if *letter == b'u' { 4 } else { 8 })?;
            let add = |code: u32, &digit: &u8| Some(code << 4 | (digit as char).to_digit(16)?);
            (char::from_u32(digits.iter().try_fold(0, add)?)?, digits.len() + 2)
        }
        [0x80..=0xFF, ..] => first_character(text).map(|found| (found, found.len_utf8()))?,
        _ => return None,
    };
    is_allowed_in_identifier(character).then_some((character, length))
}

/// The ranges of C11's annex D.
fn is_allowed_in_identifier(character: char) -> bool {
    let code = character as u32;
    matches!(code,
        0xA8 | 0xAA | 0xAD | 0xAF | 0xB2..=0xB5 | 0xB7..=0xBA | 0xBC..=0xBE | 0xC0..=0xD6
        | 0xD8..=0xF6 | 0xF8..=0x167F | 0x1681..=0x180D | 0x180F..=0x1FFF | 0x200B..=0x200D
        | 0x202A..=0x202E | 0x203F..=0x2040 | 0x2054 | 0x2060..=0x218F | 0x2460..=0x24FF
        | 0x2776..=0x2793 | 0x2C00..=0x2DFF | 0x2E80..=0x2FFF | 0x3004..=0x3007 | 0x3021..=0x302F
        | 0x3031..=0xD7FF | 0xF900..=0xFD3D | 0xFD40..=0xFDCF | 0xFDF0..=0xFE44 | 0xFE47..=0xFFFD)
        || (0x10000..0xF0000).contains(&code) && code & 0xFFFF <= 0xFFFD
}

#[inline]
pub(crate) fn number_length(text: &[u8], dialect: Dialect) -> usize {
    let mut length = 1;
    loop {
        length += dialect.word_length(&text[length..]);
        length += match text[length..] {
            [b'.', ..] => 1,
            [b'+' | b'-', ..] if matches!(text[length - 1] | 0x20, b'e' | b'p') => 1,
            [b'\'', next, ..] if dialect.c23 && CLASSES[next as usize] & (LETTER | DIGIT) != 0 => 2,
            [b'\\' | 0x80..=0xFF, ..] => match extended_character(&text[length..]) {
                Some((_, size)) => size,
                None => return length,
            },
            _ => return length,
        };
    }
}

/// A literal whose opening quote is at `start`. One left open is a stray to the end of its line.
fn quoted(text: &[u8], start: usize) -> (TokenKind, usize) {
    let quote = text[start];
    let mut index = start + 1;
    while let Some(&byte) = text.get(index) {
        match byte {
            b'\n' => break,
            b'\\' if text.get(index + 1).is_some_and(|&next| next != b'\n') => index += 2,
            _ if byte == quote => {
                return (if quote == b'"' { String } else { Character }, index + 1);
            }
            _ => index += 1,
        }
    }
    (Stray, index)
}
