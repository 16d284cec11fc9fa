//! The values of character constants and string literals.

use gimlet_base::{Diagnostics, Span, Warning};

use crate::{Preprocessor, Token, raw_string};

/// What a literal's prefix asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Narrow,
    /// `u8`
    Utf8,
    /// `u`
    Utf16,
    /// `U`
    Utf32,
    /// `L`
    Wide,
}

impl Encoding {
    #[inline]
    pub fn of(spelling: &[u8]) -> Self {
        match spelling {
            [b'u', b'8', ..] => Self::Utf8,
            [b'u', ..] => Self::Utf16,
            [b'U', ..] => Self::Utf32,
            [b'L', ..] => Self::Wide,
            _ => Self::Narrow,
        }
    }

    /// The size of a code unit in bytes.
    pub fn width(self) -> usize {
        match self {
            Self::Narrow | Self::Utf8 => 1,
            Self::Utf16 => 2,
            Self::Utf32 | Self::Wide => 4,
        }
    }
}

impl Preprocessor<'_> {
    /// Under `-fshort-wchar`, `L` means what `u` does.
    #[inline]
    pub fn encoding(&self, literal: Token) -> Encoding {
        match Encoding::of(self.spelling(literal)) {
            Encoding::Wide if self.options.short_wchar => Encoding::Utf16,
            encoding => encoding,
        }
    }

    /// Appends a literal's code units in `encoding`, little-endian and with no terminator.
    pub fn append_string(&mut self, token: Token, encoding: Encoding, units: &mut Vec<u8>) {
        let spelling = self.spellings.get(token.value);
        let open = spelling.iter().take_while(|byte| !matches!(byte, b'"' | b'\'')).count();
        let raw = raw_string::find(spelling).map(|(_, contents)| &spelling[contents]);
        let mut decoder = Decoder {
            rest: &spelling[open + 1..spelling.len() - 1],
            width: encoding.width(),
            is_latin1: encoding == Encoding::Narrow
                && self.options.preprocessor.has_latin1_literals,
            units,
            span: token.span,
            diagnostics: &mut self.diagnostics,
        };
        match raw {
            Some(contents) => decoder.push_plain(contents),
            None => decoder.run(),
        }
    }

    /// A character constant's value, as its C type has it.
    pub fn character_value(&mut self, token: Token) -> (i64, Encoding) {
        let encoding = self.encoding(token);
        let mut units = std::mem::take(&mut self.expansion.spare_text);
        units.clear();
        self.append_string(token, encoding, &mut units);
        self.check_character_count(token, encoding, units.len() / encoding.width());
        let join = |value: u32, &byte: &u8| value << 8 | u32::from(byte);
        let last_unit = units.iter().rev().take(encoding.width()).fold(0, join);
        let value = match encoding {
            Encoding::Narrow if units.len() > 1 => (units.iter().fold(0, join) as i32).into(),
            Encoding::Narrow if !self.options.unsigned_char => (last_unit as i8).into(),
            Encoding::Wide => (last_unit as i32).into(),
            _ => last_unit.into(),
        };
        self.expansion.spare_text = units;
        (value, encoding)
    }

    fn check_character_count(&mut self, token: Token, encoding: Encoding, count: usize) {
        const TOO_LONG: &str = "character constant too long for its type";
        match (count, encoding) {
            (1, _) => {}
            (0, _) => self.diagnostics.error(token.span, "empty character constant"),
            (2..=4, Encoding::Narrow) => {
                let message = "multi-character character constant";
                self.diagnostics.warning(Warning::Multichar, token.span, message);
            }
            (_, Encoding::Utf8) => self.diagnostics.error(token.span, TOO_LONG),
            _ => self.diagnostics.warning(Warning::Always, token.span, TOO_LONG),
        }
    }
}

struct Decoder<'a> {
    rest: &'a [u8],
    width: usize,
    /// Each character becomes its one byte in ISO-8859-1.
    is_latin1: bool,
    units: &'a mut Vec<u8>,
    span: Span,
    diagnostics: &'a mut Diagnostics,
}

impl Decoder<'_> {
    fn run(&mut self) {
        loop {
            let length = memchr::memchr(b'\\', self.rest).unwrap_or(self.rest.len());
            let (plain, rest) = self.rest.split_at(length);
            self.push_plain(plain);
            let [_, escape @ ..] = rest else { return };
            self.rest = escape;
            self.escape();
        }
    }

    /// Narrow literals keep the source's bytes, whatever its encoding.
    fn push_plain(&mut self, bytes: &[u8]) {
        if self.width == 1 && !self.is_latin1 {
            return self.units.extend_from_slice(bytes);
        }
        match str::from_utf8(bytes) {
            Ok(text) => text.chars().for_each(|character| self.push_character(character)),
            Err(_) if self.is_latin1 => self
                .diagnostics
                .error(self.span, "a literal that is converted must be written in UTF-8"),
            Err(_) => self.diagnostics.error(self.span, "a wide literal must be written in UTF-8"),
        }
    }

    fn push_character(&mut self, character: char) {
        match self.width {
            1 if self.is_latin1 => match u8::try_from(character) {
                Ok(byte) => self.units.push(byte),
                Err(_) => {
                    self.diagnostics.error(self.span, format!("ISO-8859-1 has no '{character}'"));
                    self.units.push(b'?');
                }
            },
            1 => self.units.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            2 => character
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|&unit| self.push_unit(unit.into())),
            _ => self.push_unit(character.into()),
        }
    }

    fn push_unit(&mut self, unit: u32) {
        self.units.extend_from_slice(&unit.to_le_bytes()[..self.width]);
    }

    /// Decodes what follows a backslash.
    fn escape(&mut self) {
        let [letter, after @ ..] = self.rest else { return };
        if let b'0'..=b'7' = letter {
            return self.numeric_escape(8, 3, "octal");
        }
        let unit = match letter {
            b'x' => {
                self.rest = after;
                return self.numeric_escape(16, usize::MAX, "hex");
            }
            b'u' | b'U' => {
                self.rest = after;
                return self.universal_character(if *letter == b'u' { 4 } else { 8 });
            }
            b'a' => 0x07,
            b'b' => 0x08,
            b'e' | b'E' => 0x1B,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 0x0B,
            b'\\' | b'\'' | b'"' | b'?' | b'(' | b'{' | b'[' | b'%' => *letter,
            _ => {
                let message = format!("unknown escape sequence: '\\{}'", letter.escape_ascii());
                return self.diagnostics.pedwarn(Warning::Always, self.span, message);
            }
        };
        self.rest = after;
        self.push_unit(unit.into());
    }

    /// Reads at most `most` digits. Returns their count, their value, and whether that overflowed.
    fn digits(&mut self, radix: u32, most: usize) -> (usize, u32, bool) {
        let (mut count, mut value, mut overflows) = (0, 0u32, false);
        for digit in self.rest.iter().take(most).map_while(|&byte| (byte as char).to_digit(radix)) {
            overflows |= value.checked_mul(radix).is_none();
            value = value.wrapping_mul(radix) + digit;
            count += 1;
        }
        self.rest = &self.rest[count..];
        (count, value, overflows)
    }

    fn numeric_escape(&mut self, radix: u32, most: usize, kind: &str) {
        let (count, value, overflows) = self.digits(radix, most);
        if count == 0 {
            self.diagnostics.error(self.span, "\\x used with no following hex digits");
        } else if overflows || u64::from(value) >> (8 * self.width) != 0 {
            let message = format!("{kind} escape sequence out of range");
            self.diagnostics.pedwarn(Warning::Always, self.span, message);
        }
        self.push_unit(value);
    }

    fn universal_character(&mut self, length: usize) {
        let (count, code, _) = self.digits(16, length);
        let is_allowed = |character: &char| matches!(character, '$' | '@' | '`' | '\u{A0}'..);
        let message = match char::from_u32(code).filter(is_allowed) {
            _ if count < length => "incomplete universal character name".into(),
            Some(character) => return self.push_character(character),
            None => format!("U+{code:04X} is not a valid universal character"),
        };
        self.diagnostics.error(self.span, message);
        self.push_unit(0);
    }
}
