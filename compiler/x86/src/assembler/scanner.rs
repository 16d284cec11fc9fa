//! Cuts assembly text into statements, and a statement into words, names, numbers and strings.

use super::Result;
use crate::print::is_name_byte;

/// How deep parentheses, and blocks, may nest.
pub const NESTING_LIMIT: usize = 64;

/// The statements of `text`, without comments. A newline or a `;` ends one.
pub fn statements(text: &str) -> Result<Vec<String>> {
    let (mut statements, mut current) = (Vec::new(), String::new());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match letter {
            '\n' | ';' => statements.push(std::mem::take(&mut current)),
            '#' => length = rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("//") => length = rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => {
                length = rest[2..].find("*/").ok_or("unterminated comment in 'asm'")? + 4;
                if rest[..length].contains('\n') {
                    statements.push(std::mem::take(&mut current));
                }
            }
            _ => {
                match rest.as_bytes() {
                    [b'"', ..] => {
                        length = quoted_length(rest).ok_or("unterminated string in 'asm'")?
                    }
                    [b'\'', b';' | b'#' | b'"', ..] => length = 2,
                    _ => {}
                }
                current.push_str(&rest[..length]);
            }
        }
        rest = &rest[length..];
    }
    statements.push(current);
    Ok(statements
        .iter()
        .map(|statement| statement.trim().to_owned())
        .filter(|statement| !statement.is_empty())
        .collect())
}

/// The length of the string that starts `text`, with its quotes.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// What is left of one statement. It never starts with a space.
#[derive(Clone)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { rest: text.trim_start() }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        self.rest.starts_with(mark) && !self.take(mark.len()).is_empty()
    }

    pub fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(format!("expected '{mark}'")) }
    }

    /// Takes the next word if it is `keyword`, in either case.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.clone().word().eq_ignore_ascii_case(keyword) && !self.word().is_empty()
    }

    pub fn finish(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(format!("unexpected '{}'", self.rest)) }
    }

    /// A run of the characters that names and numbers are made of; it may be empty.
    pub fn word(&mut self) -> &'a str {
        self.take(self.rest.bytes().take_while(|&byte| is_name_byte(byte)).count())
    }

    /// Everything up to the next comma.
    pub fn field(&mut self) -> &'a str {
        self.take(self.rest.find(',').unwrap_or(self.rest.len())).trim_end()
    }

    /// A word, or any text in quotes.
    pub fn name(&mut self) -> Option<String> {
        let name = match self.peek()? {
            b'"' => String::from_utf8(self.string().ok()?).ok()?,
            _ => self.word().to_owned(),
        };
        (!name.is_empty() && !name.contains('\0')).then_some(name)
    }

    pub fn string(&mut self) -> Result<Vec<u8>> {
        let length = quoted_length(self.rest)
            .filter(|_| self.peek() == Some(b'"'))
            .ok_or("expected a string")?;
        let mut rest = &self.take(length).as_bytes()[1..length - 1];
        let mut bytes = Vec::new();
        while !rest.is_empty() {
            bytes.push(character(&mut rest));
        }
        Ok(bytes)
    }

    /// `'c` or `'c'`.
    pub fn character_constant(&mut self) -> Result<u8> {
        let mut rest = &self.rest.as_bytes()[1..];
        let byte = character(&mut rest);
        let length = self.rest.len() - rest.strip_prefix(b"'").unwrap_or(rest).len();
        if length == 1 || !self.rest.is_char_boundary(length) {
            return Err("bad character constant".into());
        }
        self.take(length);
        Ok(byte)
    }
}

/// Takes one character, or one escape, from the front of `text`.
fn character(text: &mut &[u8]) -> u8 {
    let digits = |start: usize, radix: u8, most: usize| {
        let values = text[start..]
            .iter()
            .map_while(|&digit| char::from(digit).to_digit(radix.into()))
            .take(most);
        values.fold((0u8, start), |(value, count), digit| {
            (value.wrapping_mul(radix).wrapping_add(digit as u8), count + 1)
        })
    };
    let (byte, length) = match *text {
        [] => (0, 0),
        [b'\\', b'0'..=b'7', ..] => digits(1, 8, 3),
        [b'\\', b'x', ..] => digits(2, 16, usize::MAX),
        [b'\\', letter, ..] => {
            let escapes =
                [(b'n', b'\n'), (b't', b'\t'), (b'r', b'\r'), (b'b', 8), (b'f', 12), (b'v', 11)];
            (escapes.iter().find(|(name, _)| name == letter).map_or(*letter, |&(_, byte)| byte), 2)
        }
        [byte, ..] => (*byte, 1),
    };
    *text = &text[length..];
    byte
}
