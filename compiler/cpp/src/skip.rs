//! Passing over text without making tokens: splices, comments, and whole lines.

use memchr::{memchr, memchr3};

use crate::scan::{self, Dialect};

/// The length of the backslash and newline at `position`. As in gcc, blanks may part the two.
#[inline]
pub(crate) fn splice_length(text: &[u8], position: usize) -> Option<usize> {
    let rest = text.get(position..)?.strip_prefix(b"\\")?;
    let blanks = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t'))?;
    (rest[blanks] == b'\n').then_some(blanks + 2)
}

#[inline]
pub(crate) fn after_splices(text: &[u8], mut position: usize) -> usize {
    while let Some(length) = splice_length(text, position) {
        position += length;
    }
    position
}

/// Where the splice starts that the newline at `newline` ends, if it ends one.
#[inline]
fn splice_start(text: &[u8], newline: usize) -> Option<usize> {
    let last = text[..newline].iter().rposition(|byte| !matches!(byte, b' ' | b'\t'))?;
    (text[last] == b'\\').then_some(last)
}

pub(crate) enum Comment {
    /// Ends before this position.
    Block(usize),
    /// Ends at the newline at this position.
    Line(usize),
    Unterminated,
}

/// The comment that starts with the slash at `slash`, if one does.
#[inline]
pub(crate) fn comment(text: &[u8], slash: usize) -> Option<Comment> {
    let second = after_splices(text, slash + 1);
    match text.get(second)? {
        b'*' => Some(block_comment(text, second + 1)),
        b'/' => Some(Comment::Line(spliced_line_end(text, second))),
        _ => None,
    }
}

fn block_comment(text: &[u8], body: usize) -> Comment {
    let mut from = body;
    while let Some(distance) = memchr(b'/', &text[from..]) {
        let slash = from + distance;
        let mut before = slash;
        while text[before - 1] == b'\n'
            && let Some(start) = splice_start(text, before - 1)
        {
            before = start;
        }
        if before > body && text[before - 1] == b'*' {
            return Comment::Block(slash + 1);
        }
        from = slash + 1;
    }
    Comment::Unterminated
}

/// The first newline from `position` on that is not part of a splice.
fn spliced_line_end(text: &[u8], mut position: usize) -> usize {
    while let Some(distance) = memchr(b'\n', &text[position..]) {
        if splice_start(text, position + distance).is_none() {
            return position + distance;
        }
        position += distance + 1;
    }
    text.len()
}

/// The first position from `position` on that is not in a blank, a splice or a closed comment.
#[inline]
pub(crate) fn after_blanks(text: &[u8], mut position: usize, newlines_too: bool) -> usize {
    loop {
        position = match text.get(position) {
            Some(b' ' | b'\t' | 0x0B | 0x0C) => position + 1,
            Some(b'\n') if newlines_too => position + 1,
            Some(b'\\') => match splice_length(text, position) {
                Some(length) => position + length,
                None => return position,
            },
            Some(b'/') => match comment(text, position) {
                Some(Comment::Block(end) | Comment::Line(end)) => end,
                _ => return position,
            },
            _ => return position,
        };
    }
}

/// The newline that ends the logical line, or the end of the text. `start` is between tokens.
#[inline]
pub(crate) fn line_end(text: &[u8], start: usize, dialect: Dialect) -> usize {
    // Quotes matter only because they can hide a comment, or begin a raw string.
    let mut position = start;
    while let Some(distance) = memchr3(b'\n', b'/', b'"', &text[position..]) {
        let found = position + distance;
        if text[found] == b'/' || text[..=found].ends_with(b"R\"") {
            return line_end_with_comments(text, start, dialect);
        }
        if text[found] == b'\n' && splice_start(text, found).is_none() {
            return found;
        }
        position = found + 1;
    }
    text.len()
}

fn line_end_with_comments(text: &[u8], mut position: usize, dialect: Dialect) -> usize {
    while let Some(&byte) = text.get(position) {
        position = match byte {
            b'\n' => return position,
            b'\\' => position + splice_length(text, position).unwrap_or(1),
            b'"' | b'\'' => after_quoted(text, position),
            b'/' => match comment(text, position) {
                Some(Comment::Block(end) | Comment::Line(end)) => end,
                Some(Comment::Unterminated) => text.len(),
                None => position + 1,
            },
            b'0'..=b'9' => position + scan::number_length(&text[position..], dialect),
            _ if let Some(length) = dialect.raw_string_length(&text[position..]) => {
                position + length
            }
            _ => position + dialect.word_length(&text[position..]).max(1),
        };
    }
    text.len()
}

pub(crate) fn after_quoted(text: &[u8], start: usize) -> usize {
    let mut position = start;
    let mut escaped = false;
    loop {
        position = after_splices(text, position + 1);
        match text.get(position) {
            None | Some(b'\n') => return position,
            Some(&byte) if byte == text[start] && !escaped => return position + 1,
            Some(&byte) => escaped = byte == b'\\' && !escaped,
        }
    }
}

/// The position after the `#` of the next directive, searching from the start of a line.
pub(crate) fn next_directive(text: &[u8], mut position: usize, dialect: Dialect) -> Option<usize> {
    loop {
        position = after_blanks(text, position, true);
        match text[position..] {
            [] => return None,
            [b'#', ..] => return Some(position + 1),
            [b'%', b':', ..] => return Some(position + 2),
            _ => position = line_end(text, position, dialect),
        }
    }
}
