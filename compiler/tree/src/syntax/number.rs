//! Integer and floating constants.

use dashu_int::UBig;
use gimlet_base::{Float, Options};

use crate::constant::decimal::Decimal;
use crate::prelude::*;

enum Value {
    Int(u64, IntKind),
    BitPrecise { value: UBig, is_signed: bool },
    Float(Float, FloatKind),
    Decimal(Float, DecimalKind),
}

struct Number {
    value: Value,
    /// It has GNU C's suffix `i` or `j`.
    is_imaginary: bool,
    complaint: Option<(Warning, String)>,
}

impl Parser<'_, '_> {
    #[inline]
    pub fn number(&mut self) -> ExprId {
        let text = self.checker.pp.spelling(self.cursor.token());
        if text.len() <= 9
            && (text[0] != b'0' || text.len() == 1)
            && text.iter().all(u8::is_ascii_digit)
        {
            let value = text.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
            let span = self.advance();
            return self.checker.node(ExprKind::Int(value), Type::INT, span);
        }
        self.any_number()
    }

    fn any_number(&mut self) -> ExprId {
        let number = read(
            &String::from_utf8_lossy(self.checker.pp.spelling(self.cursor.token())),
            self.checker.pp.options,
        );
        let is_bare = matches!(self.checker.pp.spelling(self.cursor.token()), text @ [.., b'0'..=b'9' | b'.'] if !matches!(text, [_, b'x' | b'X', ..]));
        let span = self.advance();
        let number = match number {
            Ok(number) => number,
            Err(message) => return invalid!(self.checker, span, "{message}"),
        };
        if let Some((warning, message)) = number.complaint {
            self.checker.pp.diagnostics.pedwarn(warning, span, message);
        }
        if is_bare && matches!(number.value, Value::Float(_, FloatKind::Double)) {
            warning!(self.checker, UnsuffixedFloatConstants, span, "unsuffixed floating constant");
        }
        let value = match number.value {
            Value::Int(value, kind) => self.checker.int(value.into(), Type::int(kind), span),
            Value::BitPrecise { value, is_signed } => {
                self.checker.bit_precise_constant(value, is_signed, span)
            }
            Value::Float(value, kind) => self.checker.float(value, Type::float(kind), span),
            Value::Decimal(value, kind) => {
                let ty = self.decimal_type(kind, span);
                self.checker.float(value, ty, span)
            }
        };
        if !number.is_imaginary {
            return value;
        }
        let zero = self.checker.zero(self.checker.ty(value), span);
        let ty = self.checker.unit.types.intern(TypeKind::Complex(self.checker.ty(value)));
        self.checker.node(ExprKind::Complex(zero, value), ty, span)
    }
}

fn read(text: &str, options: &Options) -> Result<Number, String> {
    let without_separators;
    let mut text = text;
    if text.contains('\'') {
        without_separators = text.replace('\'', "");
        text = &without_separators;
    }
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', next, ..] if next.is_ascii_hexdigit() || *next == b'.' => {
            (16, &text[2..])
        }
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let is_digit = |c: char| c.is_digit(radix.max(10));
    let (digits, rest) = body.split_at(body.find(|c| !is_digit(c)).unwrap_or(body.len()));
    let exponent = if radix == 16 { ['p', 'P'] } else { ['e', 'E'] };
    if radix == 2 || !rest.starts_with('.') && !rest.starts_with(exponent) {
        return integer(digits, radix, rest, options.standard);
    }
    let mut suffix = rest.strip_prefix('.').unwrap_or(rest).trim_start_matches(is_digit);
    if let Some(power) = suffix.strip_prefix(exponent) {
        let power = power.strip_prefix(['+', '-']).unwrap_or(power);
        suffix = power.trim_start_matches(|c: char| c.is_ascii_digit());
        if suffix.len() == power.len() {
            return Err("exponent has no digits".to_owned());
        }
    } else if suffix.starts_with('.') {
        return Err("too many decimal points in number".to_owned());
    } else if radix == 16 {
        return Err("hexadecimal floating constants require an exponent".to_owned());
    }
    let is_single = suffix.is_empty() && options.single_precision_constants;
    floating(&text[..text.len() - suffix.len()], if is_single { "f" } else { suffix })
}

/// The suffix without an imaginary mark at either end, and whether it had one.
fn without_imaginary(suffix: &str) -> (&str, bool) {
    const MARKS: [char; 4] = ['i', 'I', 'j', 'J'];
    suffix
        .strip_prefix(MARKS)
        .or(suffix.strip_suffix(MARKS))
        .map_or((suffix, false), |rest| (rest, true))
}

fn integer(digits: &str, radix: u32, suffix: &str, standard: Standard) -> Result<Number, String> {
    use IntKind::*;
    let (letters, is_imaginary) = without_imaginary(suffix);
    let length =
        letters.strip_prefix(['u', 'U']).or(letters.strip_suffix(['u', 'U'])).unwrap_or(letters);
    let is_unsigned = length.len() != letters.len();
    let candidates: &[IntKind] = match length {
        "" => &[Int, UnsignedInt, Long, UnsignedLong],
        "l" | "L" => &[Long, UnsignedLong],
        "ll" | "LL" => &[LongLong, UnsignedLongLong],
        "wb" | "WB" if !is_imaginary => {
            let value =
                UBig::from_str_radix(digits, radix).map_err(|_| "invalid digit in constant")?;
            let value = Value::BitPrecise { value, is_signed: !is_unsigned };
            return Ok(Number { value, is_imaginary, complaint: None });
        }
        _ => return Err(format!("invalid suffix \"{suffix}\" on integer constant")),
    };
    let (mut value, mut overflows) = (0u64, false);
    for digit in digits.chars() {
        let base = if radix == 8 { "octal" } else { "binary" };
        let digit = digit
            .to_digit(radix)
            .ok_or_else(|| format!("invalid digit \"{digit}\" in {base} constant"))?;
        let exact = u128::from(value) * u128::from(radix) + u128::from(digit);
        (value, overflows) = (exact as u64, overflows || exact > u64::MAX.into());
    }
    let is_allowed =
        |kind: IntKind| if kind.is_signed() { !is_unsigned } else { is_unsigned || radix != 10 };
    let kind = candidates
        .iter()
        .copied()
        .find(|&kind| is_allowed(kind) && kind.wrap(value.into()) == value.into());
    let complaint = match kind {
        _ if overflows => Some("integer constant is too large for its type"),
        None => Some("integer constant is so large that it is unsigned"),
        Some(_) => None,
    };
    let kind = kind.unwrap_or(if standard == Standard::C89 { UnsignedLong } else { Int128 });
    Ok(Number {
        value: Value::Int(value, kind),
        is_imaginary,
        complaint: complaint.map(|it| (Warning::Always, it.to_owned())),
    })
}

fn floating(text: &str, suffix: &str) -> Result<Number, String> {
    let (letters, is_imaginary) = without_imaginary(suffix);
    let kind = match letters {
        "" | "d" | "D" => FloatKind::Double,
        "f" | "F" => FloatKind::Float,
        "l" | "L" | "w" | "W" => FloatKind::LongDouble,
        "f16" | "F16" if is_imaginary => return Err("a complex '_Float16' is not supported".into()),
        "f16" | "F16" => FloatKind::Float16,
        "f32" | "F32" => FloatKind::Float32,
        "f32x" | "F32x" => FloatKind::Float32x,
        "f64" | "F64" => FloatKind::Float64,
        "f64x" | "F64x" => FloatKind::Float64x,
        "f128" | "F128" | "q" | "Q" => FloatKind::Float128,
        "df" | "DF" if !is_imaginary => return decimal(text, DecimalKind::Decimal32),
        "dd" | "DD" if !is_imaginary => return decimal(text, DecimalKind::Decimal64),
        "dl" | "DL" if !is_imaginary => return decimal(text, DecimalKind::Decimal128),
        _ => return Err(format!("invalid suffix \"{suffix}\" on floating constant")),
    };
    let value =
        Float::parse(kind.format(), text).ok_or("no digits in hexadecimal floating constant")?;
    let complaint = value.is_infinite().then(|| beyond_range(kind.name()));
    Ok(Number { value: Value::Float(value, kind), is_imaginary, complaint })
}

fn decimal(text: &str, kind: DecimalKind) -> Result<Number, String> {
    let value = Decimal::parse(text)
        .ok_or("a hexadecimal constant cannot have a decimal type")?
        .rounded(kind);
    let complaint = kind.is_infinite(value).then(|| beyond_range(kind.name()));
    Ok(Number { value: Value::Decimal(value, kind), is_imaginary: false, complaint })
}

fn beyond_range(ty: &str) -> (Warning, String) {
    (Warning::Overflow, format!("floating constant exceeds range of '{ty}'"))
}
