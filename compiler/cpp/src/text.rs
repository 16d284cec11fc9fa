//! A file's bytes as the lexer wants them: no byte order mark, one kind of newline, no trigraphs.

use gimlet_base::Text;
use gimlet_base::options::PreprocessorOptions;
use memchr::{memchr, memmem};

/// The text to lex, or why the file cannot be C.
pub(crate) fn prepare(mut text: Text, options: &PreprocessorOptions) -> Result<Text, &'static str> {
    if let Some(cause) = foreign_format(&text) {
        return Err(cause);
    }
    if let Some(rest) = text.strip_prefix(b"\xEF\xBB\xBF") {
        text = rest.to_vec().into();
    }
    if memchr(b'\r', &text).is_some() {
        text = with_plain_newlines(&text).into();
    }
    if options.is_latin1 && !text.is_ascii() {
        text = text.iter().copied().map(char::from).collect::<String>().into_bytes().into();
    }
    if options.trigraphs && memmem::find(&text, b"??").is_some() {
        text = without_trigraphs(&text).into();
    }
    Ok(text)
}

fn foreign_format(text: &[u8]) -> Option<&'static str> {
    match text {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Some("the file is encoded as UTF-32; save it as UTF-8")
        }
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [9..=0x7E, 0, 9..=0x7E, 0, ..]
        | [0, 9..=0x7E, 0, 9..=0x7E, ..] => Some("the file is encoded as UTF-16; save it as UTF-8"),
        _ => is_binary(text).then_some("the file is binary, not C source text"),
    }
}

/// gcc lets a few null characters pass, so those alone do not make a file binary.
fn is_binary(text: &[u8]) -> bool {
    let head = &text[..text.len().min(1024)];
    let controls = || head.iter().filter(|byte| matches!(byte, 0..=8 | 0x0E..=0x1A)).count();
    head.starts_with(b"!<arch>\n") || memchr(0, head).is_some() && controls() > 3 + head.len() / 32
}

fn with_plain_newlines(mut rest: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(rest.len());
    while let Some(index) = memchr(b'\r', rest) {
        text.extend_from_slice(&rest[..index]);
        rest = &rest[index + 1..];
        if !rest.starts_with(b"\n") {
            text.push(b'\n');
        }
    }
    text.extend_from_slice(rest);
    text
}

fn without_trigraphs(mut rest: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        if let [b'?', b'?', third, after @ ..] = rest
            && let Some(index) = memchr(*third, b"=/'()!<>-")
        {
            text.push(b"#\\^[]|{}~"[index]);
            rest = after;
        } else {
            text.push(*first);
            rest = tail;
        }
    }
    text
}

/// Printable ASCII as it is, and other bytes in octal, as gcc names a stray character.
pub(crate) fn describe_stray(spelling: &[u8]) -> String {
    let describe = |&byte: &u8| match byte {
        b'!'..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:o}"),
    };
    spelling.iter().map(describe).collect()
}
