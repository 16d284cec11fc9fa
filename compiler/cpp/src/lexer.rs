//! Cuts the current file into tokens.

use gimlet_base::{FileId, Name, Span, Standard, Text, Warning};

use crate::scan::{self, Dialect, Start};
use crate::search::HeaderId;
use crate::skip::{self, Comment};
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

/// A file being read.
#[derive(Clone, Default)]
pub(crate) struct OpenFile {
    pub text: Text,
    pub position: usize,
    /// The offset of the text in the source map.
    pub base: u32,
    pub id: Option<FileId>,
    pub header: Option<HeaderId>,
    /// Where `#include_next` goes on in the search path.
    pub next_folder: Option<usize>,
    pub is_system: bool,
    /// How many conditionals were open when the file was entered.
    pub outer_conditionals: usize,
    /// Where the first token is, which is where an include guard must be.
    pub first_token: u32,
}

impl OpenFile {
    #[inline]
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + end as u32 }
    }

    /// An empty span at the reading position.
    pub fn here(&self) -> Span {
        self.span(self.position, self.position)
    }
}

impl Preprocessor<'_> {
    /// The file's next token. A directive's `#` is returned like any other.
    #[inline(never)]
    pub(crate) fn lex(&mut self) -> Token {
        self.lex_in_place()
    }

    /// `lex` for the hottest loop. It handles only short names and lone punctuators itself.
    #[inline(always)]
    pub(crate) fn lex_in_place(&mut self) -> Token {
        let text = &self.file.text[..];
        let mut position = self.file.position;
        let mut flags = if position == 0 { flag::LINE_START } else { 0 };
        while let Some(window) = text.get(position..).and_then(<[u8]>::first_chunk) {
            match scan::START[window[0] as usize] {
                Start::Blank => {
                    position += 1;
                    flags |= flag::SPACE_BEFORE;
                }
                Start::Newline if !self.in_directive => {
                    position += 1 + scan::indentation(window);
                    flags |= flag::LAYOUT;
                }
                Start::Letter if let Some(length) = scan::short_name(window) => {
                    let name = self.names.intern_short(window, length).index() as u32;
                    return self.accept(TokenKind::Identifier, name, flags, position, length);
                }
                Start::Lone(kind) => return self.accept(kind, 0, flags, position, 1),
                _ => break,
            }
        }
        self.lex_any(position, flags)
    }

    #[inline(never)]
    fn lex_any(&mut self, mut position: usize, mut flags: u8) -> Token {
        loop {
            let text = &self.file.text[..];
            let Some(&byte) = text.get(position) else {
                let kind = if self.in_directive { TokenKind::End } else { TokenKind::Eof };
                return self.accept(kind, 0, flags, position, 0);
            };
            match byte {
                b' ' | b'\t' | 0x0B | 0x0C => {
                    position += 1;
                    flags |= flag::SPACE_BEFORE;
                }
                b'\n' if self.in_directive => {
                    return self.accept(TokenKind::End, 0, flags, position, 0);
                }
                b'\n' => {
                    position += 1;
                    flags |= flag::LAYOUT;
                }
                _ if self.dialect.starts_identifier(byte) => {
                    let rest = &text[position..];
                    let length = self.dialect.word_length(rest);
                    if matches!(rest.get(length), Some(b'"' | b'\'' | b'\\' | 0x80..)) {
                        return self.lex_unusual(position, flags);
                    }
                    let name = self.names.intern_bytes(&rest[..length]).index() as u32;
                    return self.accept(TokenKind::Identifier, name, flags, position, length);
                }
                b'/' if self.keeps_comments
                    && let Some(comment) = self.lex_comment(position, flags) =>
                {
                    return comment;
                }
                b'/' | b'\\' | 0 if let Some(end) = self.pass_blank(position) => {
                    flags |= if byte == b'\\' { 0 } else { flag::SPACE_BEFORE };
                    position = end;
                }
                _ => return self.lex_symbol(position, flags),
            }
        }
    }

    #[inline]
    fn accept(
        &mut self,
        kind: TokenKind,
        value: u32,
        flags: u8,
        start: usize,
        length: usize,
    ) -> Token {
        self.file.position = start + length;
        Token { kind, flags, value, span: self.file.span(start, start + length) }
    }

    /// A punctuator or a literal.
    #[inline]
    fn lex_symbol(&mut self, start: usize, flags: u8) -> Token {
        let rest = &self.file.text[start..];
        let (kind, length) = scan::scan(rest, self.dialect);
        let value = match kind {
            _ if rest.get(length) == Some(&b'\\') => return self.lex_unusual(start, flags),
            TokenKind::Number | TokenKind::Character | TokenKind::String => {
                self.spellings.add(&rest[..length])
            }
            TokenKind::Identifier | TokenKind::Stray => return self.lex_unusual(start, flags),
            TokenKind::Dot if rest.starts_with(b"..\\") => return self.lex_unusual(start, flags),
            _ if scan::is_digraph(kind, rest[0]) => return self.lex_unusual(start, flags),
            _ => 0,
        };
        self.accept(kind, value, flags, start, length)
    }

    /// Any token, even one that line splices run through.
    #[cold]
    fn lex_unusual(&mut self, start: usize, flags: u8) -> Token {
        let text = &self.file.text;
        let (kind, spelling, end) = match self.dialect.raw_string_length(&text[start..]) {
            Some(length) => (TokenKind::String, text[start..][..length].to_vec(), start + length),
            None => scan_spliced(text, start, self.dialect),
        };
        let mut token = self.make_token(kind, &spelling, self.file.span(start, end));
        token.flags |= flags;
        self.file.position = end;
        token
    }

    /// The comment at `start`, if there is one. Where a macro may put more on its line, it is closed.
    #[cold]
    fn lex_comment(&mut self, start: usize, flags: u8) -> Option<Token> {
        let text = &self.file.text[..];
        let (end, spelling) = match skip::comment(text, start)? {
            _ if self.is_in_definitions() => return None,
            Comment::Line(_) if !self.has_line_comments() => return None,
            Comment::Line(end) if self.in_directive || self.expansion.collecting => {
                let words = String::from_utf8_lossy(&text[start + 2..end]).replace("*/", "*|");
                (end, format!("/*{words}*/").into_bytes())
            }
            Comment::Block(end) | Comment::Line(end) => (end, text[start..end].to_vec()),
            Comment::Unterminated => return None,
        };
        let value = self.spellings.add(&spelling);
        Some(self.accept(TokenKind::Comment, value, flags, start, end - start))
    }

    /// The end of the comment, splice or null character at `position`, if there is one.
    fn pass_blank(&mut self, position: usize) -> Option<usize> {
        let text = &self.file.text[..];
        let span = self.file.span(position, position + 1);
        match text[position] {
            b'\\' => skip::splice_length(text, position).map(|length| position + length),
            b'/' => match skip::comment(text, position)? {
                Comment::Block(end) => Some(self.pass_comment(position, end)),
                Comment::Line(end) if self.has_line_comments() => {
                    Some(self.pass_comment(position, end))
                }
                // In C90 this is a division, unless it can only have been meant as a comment.
                Comment::Line(_) if self.in_directive || text.get(position + 2) == Some(&b'*') => {
                    None
                }
                Comment::Line(end) => {
                    self.diagnostics.error(span, "C++ style comments are not allowed in ISO C90");
                    Some(end)
                }
                Comment::Unterminated => {
                    self.diagnostics.error(span, "unterminated comment");
                    Some(text.len())
                }
            },
            _ => {
                self.diagnostics.warning(Warning::Always, span, "null character(s) ignored");
                Some(position + text[position..].iter().take_while(|&&byte| byte == 0).count())
            }
        }
    }

    fn has_line_comments(&self) -> bool {
        !self.options.strict || self.options.standard > Standard::C89 || self.file.is_system
    }

    pub(crate) fn make_token(&mut self, kind: TokenKind, spelling: &[u8], span: Span) -> Token {
        use TokenKind::*;
        let mut token = Token::new(kind, 0, span);
        match kind {
            Identifier => token.value = self.intern_identifier(spelling).index() as u32,
            Number | Character | String | Stray => token.value = self.spellings.add(spelling),
            _ if scan::is_digraph(kind, spelling[0]) => token.flags = flag::DIGRAPH,
            _ => {}
        }
        token
    }

    /// `caf\u00e9` and `café` are one name.
    fn intern_identifier(&mut self, spelling: &[u8]) -> Name {
        if !spelling.contains(&b'\\') {
            return self.names.intern_bytes(spelling);
        }
        let mut name = String::new();
        let mut rest = spelling;
        while let [first, ..] = rest {
            let (character, length) = scan::extended_character(rest).unwrap_or((*first as char, 1));
            name.push(character);
            rest = &rest[length..];
        }
        self.names.intern(&name)
    }

    /// The tokens of a line that is in no file; all of them get `span`.
    pub(crate) fn tokenize(&mut self, line: &[u8], span: Span) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut end = 0;
        loop {
            let start = skip::after_blanks(line, end, true);
            if start == line.len() {
                return tokens;
            }
            let (kind, length) = scan::scan(&line[start..], self.dialect);
            let mut token = self.make_token(kind, &line[start..start + length], span);
            token.flags |= if start > end { flag::SPACE_BEFORE } else { 0 };
            tokens.push(token);
            end = start + length;
        }
    }

    /// Moves to the newline that ends the current logical line.
    pub(crate) fn skip_line(&mut self) {
        if self.file.text.get(self.file.position) != Some(&b'\n') {
            self.file.position = skip::line_end(&self.file.text, self.file.position, self.dialect);
        }
    }
}

/// Scans a copy of the text without its splices, in a window that grows until the token fits.
/// Returns the token's kind, spelling and end.
fn scan_spliced(text: &[u8], start: usize, dialect: Dialect) -> (TokenKind, Vec<u8>, usize) {
    let positions = || {
        std::iter::successors(Some(start), |&at| Some(skip::after_splices(text, at + 1)))
            .take_while(|&at| at < text.len())
    };
    let mut size = 32;
    loop {
        let mut window: Vec<u8> = positions().take(size).map(|at| text[at]).collect();
        let (kind, length) = scan::scan(&window, dialect);
        if window.len() < size || length + scan::LOOKAHEAD <= size {
            window.truncate(length);
            return (kind, window, positions().nth(length - 1).map_or(text.len(), |last| last + 1));
        }
        size *= 2;
    }
}
