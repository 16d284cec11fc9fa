//! Expressions, with GNU `as`'s operators and precedence.

use super::scanner::{NESTING_LIMIT, Scanner};
use super::{AsmDefinition, Assembler, Result};
use crate::{Anchor, Reloc};

/// `plus - minus + offset`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    pub plus: Anchor,
    pub minus: Anchor,
    pub offset: i64,
}

impl Value {
    pub fn constant(offset: i64) -> Value {
        Value { offset, ..Value::default() }
    }

    pub fn address(plus: Anchor) -> Value {
        Value { plus, ..Value::default() }
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.plus == Anchor::None && self.minus == Anchor::None).then_some(self.offset)
    }

    pub fn negated(self) -> Value {
        Value { plus: self.minus, minus: self.plus, offset: self.offset.wrapping_neg() }
    }

    fn sum(self, other: Value) -> Option<Value> {
        let either = |a, b| match (a, b) {
            (Anchor::None, only) | (only, Anchor::None) => Some(only),
            _ => None,
        };
        let (plus, minus) = (either(self.plus, other.plus)?, either(self.minus, other.minus)?);
        Some(Value { plus, minus, offset: self.offset.wrapping_add(other.offset) })
    }

    fn is_difference(self) -> bool {
        self.plus != Anchor::None && self.minus != Anchor::None
    }
}

/// Binary operators with their precedence. Where one begins another, the longer comes first.
const OPERATORS: [(&str, u8); 19] = [
    ("&&", 1),
    ("||", 0),
    ("<<", 5),
    (">>", 5),
    ("==", 2),
    ("!=", 2),
    ("<>", 2),
    ("<=", 2),
    (">=", 2),
    ("<", 2),
    (">", 2),
    ("+", 3),
    ("-", 3),
    ("|", 4),
    ("&", 4),
    ("^", 4),
    ("*", 5),
    ("/", 5),
    ("%", 5),
];

/// The precedence above that of `+` and `-`.
pub(super) const TERM: u8 = 4;

impl Assembler<'_> {
    pub(super) fn expression(&mut self, scanner: &mut Scanner) -> Result<Value> {
        self.binary(scanner, 0, 0)
    }

    pub(super) fn constant(&mut self, scanner: &mut Scanner) -> Result<i64> {
        let value = self.expression(scanner)?;
        self.number(value)
    }

    /// A distance between labels that is not known yet is [estimated](super::estimate).
    pub(super) fn number(&mut self, value: Value) -> Result<i64> {
        match self.names.distance(value) {
            Some(number) => Ok(number),
            None if value.is_difference() => {
                Ok(self.estimates.distance(value.plus, value.minus).wrapping_add(value.offset))
            }
            None => Err("expected a constant".into()),
        }
    }

    /// A value has room for one difference, so where there are more, they must be numbers.
    pub(super) fn sum(&mut self, mut left: Value, mut right: Value) -> Result<Value> {
        for is_left in [false, true] {
            let is_crowded = left.sum(right).is_none();
            let term = if is_left { &mut left } else { &mut right };
            if is_crowded && term.is_difference() {
                *term = Value::constant(self.number(*term)?);
            }
        }
        left.sum(right).ok_or_else(|| "addresses cannot be added".into())
    }

    /// `.`
    pub(super) fn here(&mut self) -> Result<Anchor> {
        let here = self.names.anonymous();
        self.define_here(here).map(|()| Anchor::Named(here, Reloc::Direct))
    }

    /// An expression whose operators bind at least as tightly as `lowest`.
    pub(super) fn binary(
        &mut self,
        scanner: &mut Scanner,
        lowest: u8,
        depth: usize,
    ) -> Result<Value> {
        let mut left = self.unary(scanner, depth)?;
        while let Some(&(operator, precedence)) =
            OPERATORS.iter().find(|(it, _)| scanner.rest.starts_with(it))
            && precedence >= lowest
        {
            scanner.eat(operator);
            let right = self.binary(scanner, precedence + 1, depth)?;
            left = match operator {
                "+" => self.sum(left, right)?,
                "-" => self.sum(left, right.negated())?,
                _ => Value::constant(apply(operator, self.number(left)?, self.number(right)?)?),
            };
            left = self.names.distance(left).map_or(left, Value::constant);
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self, scanner: &mut Scanner, depth: usize) -> Result<Value> {
        if depth > NESTING_LIMIT {
            return Err(format!("an expression is nested more than {NESTING_LIMIT} deep"));
        }
        let Some(prefix) = ["(", "+", "-", "~", "!"].into_iter().find(|prefix| scanner.eat(prefix))
        else {
            return self.primary(scanner);
        };
        let operand = if prefix == "(" {
            self.binary(scanner, 0, depth + 1)
        } else {
            self.unary(scanner, depth + 1)
        }?;
        match prefix {
            "(" => scanner.expect(")").map(|()| operand),
            "+" => Ok(operand),
            "-" => Ok(operand.negated()),
            "~" => Ok(Value::constant(!self.number(operand)?)),
            _ => Ok(Value::constant((self.number(operand)? == 0).into())),
        }
    }

    fn primary(&mut self, scanner: &mut Scanner) -> Result<Value> {
        let label = match scanner.peek() {
            Some(b'\'') => return Ok(Value::constant(scanner.character_constant()?.into())),
            Some(b'0'..=b'9') => {
                let word = scanner.word();
                let numbered = |suffix| {
                    word.strip_suffix(suffix).and_then(|digits: &str| digits.parse::<u64>().ok())
                };
                match (numbered('b'), numbered('f')) {
                    (Some(number), _) => {
                        self.names.backward(number).ok_or(format!("no label '{number}' before"))?
                    }
                    (_, Some(number)) => self.names.forward(number),
                    _ => {
                        return integer(word)
                            .map(Value::constant)
                            .ok_or(format!("bad number '{word}'"));
                    }
                }
            }
            _ if scanner.eat_keyword(".") => return self.here().map(Value::address),
            _ => {
                let name = scanner.name().ok_or("expected an expression")?;
                let is_own = !matches!(self.names.definition_of(&name), AsmDefinition::Elsewhere);
                return Ok(match self.unit.constants.get(&name) {
                    Some(&earlier) if !is_own => Value::constant(earlier),
                    _ => self.names.value(&name, reloc(scanner)?),
                });
            }
        };
        Ok(Value::address(Anchor::Named(label, Reloc::Direct)))
    }
}

fn reloc(scanner: &mut Scanner) -> Result<Reloc> {
    if !scanner.eat("@") {
        return Ok(Reloc::Direct);
    }
    let suffix = format!("@{}", scanner.word());
    let known = Reloc::ALL.into_iter().find(|reloc| reloc.suffix().eq_ignore_ascii_case(&suffix));
    known.ok_or(format!("unsupported relocation '{suffix}'"))
}

fn integer(word: &str) -> Option<i64> {
    let word = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}

fn apply(operator: &str, left: i64, right: i64) -> Result<i64> {
    let count = u32::try_from(right).unwrap_or(u32::MAX);
    // A comparison that holds gives -1.
    let truth = |holds: bool| -i64::from(holds);
    Ok(match operator {
        "/" | "%" if right == 0 => return Err("division by zero".into()),
        "/" => left.wrapping_div(right),
        "%" => left.wrapping_rem(right),
        "*" => left.wrapping_mul(right),
        "<<" => left.unbounded_shl(count),
        ">>" => (left as u64).unbounded_shr(count) as i64,
        "|" => left | right,
        "&" => left & right,
        "^" => left ^ right,
        "&&" => (left != 0 && right != 0).into(),
        "||" => (left != 0 || right != 0).into(),
        "==" => truth(left == right),
        "<" => truth(left < right),
        ">" => truth(left > right),
        "<=" => truth(left <= right),
        ">=" => truth(left >= right),
        _ => truth(left != right),
    })
}
