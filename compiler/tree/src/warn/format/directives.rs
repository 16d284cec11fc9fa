//! Reads the directives of a `printf` or `scanf` format, and tells what each needs: `%.*s` needs an
//! `int` and a `char *`.

use std::fmt;

use crate::{FloatKind, IntKind, TypeKind};

/// An arithmetic type or `void`, under some levels of pointer.
#[derive(Clone, Copy)]
pub(in crate::warn) struct Wanted {
    pub base: TypeKind,
    pub pointers: usize,
}

impl fmt::Display for Wanted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = match self.base {
            TypeKind::Int(kind) => kind.name(),
            TypeKind::Float(kind) => kind.name(),
            _ => "void",
        };
        let gap = if self.pointers > 0 { " " } else { "" };
        write!(out, "{base}{gap}{}", "*".repeat(self.pointers))
    }
}

/// A width or a precision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::warn) enum Count {
    None,
    Fixed(u64),
    /// `*`, or `*2$` with the index of its argument.
    Argument(Option<usize>),
}

#[derive(Clone, Copy)]
pub(in crate::warn) struct Directive<'a> {
    /// From its `%` to its conversion.
    pub text: &'a [u8],
    /// How many `%` come before its own.
    pub percents_before: usize,
    /// The index of its argument, if it names one as in `%2$d`.
    pub position: Option<usize>,
    pub flags: &'a [u8],
    pub width: Count,
    pub precision: Count,
    pub length: &'a [u8],
    pub conversion: u8,
    pub is_scan: bool,
}

/// The directives of a format, or its fault. Gives nothing for one that it cannot follow.
pub(in crate::warn) fn directives(
    mut text: &[u8],
    is_scan: bool,
) -> Result<Option<Vec<Directive<'_>>>, String> {
    let (mut directives, mut percents_before) = (Vec::new(), 0);
    while let Some(percent) = text.iter().position(|&byte| byte == b'%') {
        let start = &text[percent..];
        text = &start[1..];
        let position = take_position(&mut text);
        let mut flags = take(&mut text, if is_scan { b"*'I" } else { b"'I#+-0 " });
        let width = take_count(&mut text, is_scan);
        let precision = match text.strip_prefix(b".").filter(|_| !is_scan) {
            Some(rest) => {
                text = rest;
                Some(take_count(&mut text, false))
                    .filter(|&it| it != Count::None)
                    .unwrap_or(Count::Fixed(0))
            }
            None => Count::None,
        };
        if is_scan && !take(&mut text, b"m").is_empty() {
            flags = if flags.contains(&b'*') { b"*" } else { b"m" };
        }
        let length = take(&mut text, b"hlqLjzZt");
        let Some(&conversion) = text.split_off_first() else {
            return Err("spurious trailing '%' in format".into());
        };
        if b"wHD".contains(&conversion) || is_scan && conversion == b'a' {
            return Ok(None);
        }
        let own = &start[..start.len() - text.len()];
        let directive = Directive {
            text: own,
            percents_before,
            position,
            flags,
            width,
            precision,
            length,
            conversion,
            is_scan,
        };
        if is_scan && conversion == b'[' {
            text = after_set(text).ok_or("no closing ']' for '%[' format")?;
        }
        if directive.takes_value() && directive.converted().is_none() {
            return Err(format!("unknown conversion '{directive}' in format"));
        }
        percents_before +=
            start[..start.len() - text.len()].iter().filter(|&&it| it == b'%').count();
        directives.push(directive);
    }
    Ok(Some(directives))
}

/// Takes the leading bytes that are among `allowed`.
fn take<'a>(text: &mut &'a [u8], allowed: &[u8]) -> &'a [u8] {
    let (taken, rest) =
        text.split_at(text.iter().take_while(|byte| allowed.contains(byte)).count());
    *text = rest;
    taken
}

fn take_number(text: &mut &[u8]) -> Option<u32> {
    str::from_utf8(take(text, b"0123456789")).ok()?.parse().ok()
}

fn take_position(text: &mut &[u8]) -> Option<usize> {
    let mut rest = *text;
    let index = take_number(&mut rest)?.checked_sub(1)?;
    *text = rest.strip_prefix(b"$")?;
    Some(index as usize)
}

fn take_count(text: &mut &[u8], is_scan: bool) -> Count {
    match text.strip_prefix(b"*").filter(|_| !is_scan) {
        Some(rest) => {
            *text = rest;
            Count::Argument(take_position(text))
        }
        None => take_number(text).map_or(Count::None, |it| Count::Fixed(it.into())),
    }
}

/// What follows the set of a `%[`. A `]` that comes first is a member.
fn after_set(text: &[u8]) -> Option<&[u8]> {
    let members = text.strip_prefix(b"^").unwrap_or(text).get(1..)?;
    Some(&members[members.iter().position(|&byte| byte == b']')? + 1..])
}

impl fmt::Display for Directive<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&String::from_utf8_lossy(self.text))
    }
}

impl Directive<'_> {
    fn takes_value(&self) -> bool {
        !matches!(self.conversion, b'%' | b'm')
    }

    /// Its arguments in order, each with its index if it names that. The value is last.
    pub fn needs(&self) -> impl Iterator<Item = (Option<usize>, Wanted)> {
        let counts = [self.width, self.precision].into_iter().filter_map(|count| match count {
            Count::Argument(position) => {
                Some((position, Wanted { base: TypeKind::Int(IntKind::Int), pointers: 0 }))
            }
            _ => None,
        });
        let value = self.converted().filter(|_| !self.flags.contains(&b'*'));
        let allocated = usize::from(self.flags.contains(&b'm'));
        counts.chain(
            value.map(|it| (self.position, Wanted { pointers: it.pointers + allocated, ..it })),
        )
    }

    /// A flag or a precision of `printf` that means nothing here.
    pub fn misused_flag(&self) -> Option<String> {
        let (flags, conversion) = (self.flags, self.conversion as char);
        let allowed: &[u8] = match self.conversion {
            _ if self.is_scan || !self.takes_value() => return None,
            b'd' | b'i' => b"-.0 +'I",
            b'u' => b"-.0'I",
            b'o' | b'x' | b'X' | b'b' | b'B' => b"-.0#",
            b's' | b'S' => b"-.",
            b'c' | b'C' | b'p' => b"-",
            b'n' => b"",
            _ => b"-.0 +#'I",
        };
        let has = |flag| flags.contains(&flag);
        let has_precision = self.precision != Count::None;
        Some(
            match flags
                .iter()
                .enumerate()
                .find(|&(at, it)| !allowed.contains(it) || flags[..at].contains(it))
            {
                Some((_, &flag)) if allowed.contains(&flag) => {
                    format!("repeated '{}' flag in format", flag as char)
                }
                Some((_, &flag)) => {
                    format!("'{}' flag used with '%{conversion}' format", flag as char)
                }
                None if has_precision && !allowed.contains(&b'.') => {
                    format!("precision used with '%{conversion}' format")
                }
                None if has(b' ') && has(b'+') => "' ' flag ignored with '+' flag in format".into(),
                None if has(b'0') && has(b'-') => "'0' flag ignored with '-' flag in format".into(),
                None if has(b'0') && has_precision && "diouxX".contains(conversion) => {
                    format!("'0' flag ignored with precision and '%{conversion}' format")
                }
                None => return None,
            },
        )
    }

    fn converted(&self) -> Option<Wanted> {
        use IntKind::*;
        use TypeKind::{Float, Int as Integer, Void};
        let Directive { conversion, length, is_scan, .. } = *self;
        let stored = usize::from(is_scan);
        let integer = match length {
            b"hh" if is_scan || conversion == b'n' => SignedChar,
            b"h" if is_scan || conversion == b'n' => Short,
            b"" | b"h" | b"hh" => Int,
            b"l" | b"j" | b"z" | b"Z" | b"t" => Long,
            b"ll" | b"q" | b"L" => LongLong,
            _ => return None,
        };
        let is_real = b"aAeEfFgG".contains(&conversion);
        let (base, pointers) = match (conversion, length) {
            (b'd' | b'i', _) => (Integer(integer), stored),
            (b'o' | b'u' | b'x' | b'X' | b'b' | b'B', _) => {
                (Integer(integer.to_unsigned()), stored)
            }
            (b'n', _) => (Integer(integer), 1),
            (b'p', b"") => (Void, stored + 1),
            (b'[', _) if !is_scan => return None,
            (b'c', b"") if !is_scan => (Integer(Int), 0),
            (b'c', b"l") | (b'C', b"") => (Integer(Int), stored),
            (b'c' | b's' | b'[', b"") => (Integer(Char), 1),
            (b's' | b'[', b"l") | (b'S', b"") => (Integer(Int), 1),
            (_, b"") if is_real && is_scan => (Float(FloatKind::Float), 1),
            (_, b"" | b"l") if is_real => (Float(FloatKind::Double), stored),
            (_, b"L" | b"ll") if is_real => (Float(FloatKind::LongDouble), stored),
            _ => return None,
        };
        Some(Wanted { base, pointers })
    }
}
