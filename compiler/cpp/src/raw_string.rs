//! Raw strings, which the GNU editions take from C++: `R"end(any \ text)end"`.
//!
//! One may span lines, and a line splice in it stays as it is written.

use std::ops::Range;

use memchr::memmem;

const LONGEST_DELIMITER: usize = 16;

/// The length of the raw string that starts `text`, prefix and all, and where its contents are.
pub(crate) fn find(text: &[u8]) -> Option<(usize, Range<usize>)> {
    let open = match text {
        [b'R', b'"', ..] => 2,
        [b'L' | b'u' | b'U', b'R', b'"', ..] => 3,
        [b'u', b'8', b'R', b'"', ..] => 4,
        _ => return None,
    };
    let ends_delimiter = |byte: &u8| !byte.is_ascii_graphic() || b"()\\$@`".contains(byte);
    let length = text[open..].iter().take(LONGEST_DELIMITER + 1).position(ends_delimiter)?;
    let start = open + length + 1;
    if text[start - 1] != b'(' {
        return None;
    }
    let close = [b")", &text[open..open + length], b"\""].concat();
    let end = start + memmem::find(&text[start..], &close)?;
    Some((end + close.len(), start..end))
}
