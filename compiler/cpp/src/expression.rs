//! The expressions of `#if`, in which every integer has 64 bits.

use gimlet_base::{Span, Standard, Warning};

use crate::builtin::Builtin;
use crate::define::Fault;
use crate::directive::Directive;
use crate::literal::Encoding;
use crate::{Preprocessor, Token, TokenKind};

const NESTING_LIMIT: usize = 1024;

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

impl Value {
    fn exact(self) -> i128 {
        if self.is_unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }
}

impl Preprocessor<'_> {
    pub(crate) fn evaluate_condition(&mut self, directive: Directive) -> Result<bool, Fault> {
        let first = self.next_expanded();
        if first.is_end() {
            return Err((first.span, format!("#{} with no expression", directive.name())));
        }
        let (value, after) = self.evaluate(first)?;
        match after.kind {
            TokenKind::End => Ok(value != 0),
            TokenKind::RightParen => Err((after.span, "missing '(' in expression".into())),
            TokenKind::Colon => Err((after.span, "':' without preceding '?'".into())),
            _ => Err(self.misplaced(after, "missing binary operator before")),
        }
    }

    /// The value of the expression that starts with `first`, and the token after it.
    pub(crate) fn evaluate(&mut self, first: Token) -> Result<(i128, Token), Fault> {
        let mut parser = Parser { source: self, token: first, depth: 0, is_evaluated: true };
        Ok((parser.expression(0)?.exact(), parser.token))
    }

    fn misplaced(&self, token: Token, complaint: &str) -> Fault {
        use TokenKind::*;
        let is_valid = precedence(token.kind).is_some()
            || matches!(
                token.kind,
                Identifier | Number | Character | LeftParen | RightParen | Bang | Tilde
            );
        let message = match token.kind {
            End => "expected a value before end of line".into(),
            _ if is_valid => format!("{complaint} token \"{}\"", self.show(token)),
            _ => format!("token \"{}\" is not valid in preprocessor expressions", self.show(token)),
        };
        (token.span, message)
    }

    /// What follows `defined`.
    fn defined_operand(&mut self) -> Result<bool, Fault> {
        let first = self.next_unexpanded();
        let has_parentheses = first.kind == TokenKind::LeftParen;
        let operand = if has_parentheses { self.next_unexpanded() } else { first };
        let Some(name) = operand.identifier() else {
            return Err((operand.span, "operator \"defined\" requires an identifier".into()));
        };
        if has_parentheses && self.next_unexpanded().kind != TokenKind::RightParen {
            return Err((operand.span, "missing ')' after \"defined\"".into()));
        }
        Ok(self.macros.test(name))
    }
}

/// How tightly a binary operator binds.
fn precedence(kind: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match kind {
        Comma => 0,
        Question => 1,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqualEqual | BangEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        ShiftLeft | ShiftRight => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

const CONDITIONAL: u8 = 1;
const UNARY: u8 = 12;

struct Parser<'p, 'a> {
    source: &'p mut Preprocessor<'a>,
    token: Token,
    depth: usize,
    /// False in an operand that `&&`, `||` or `?:` passes over.
    is_evaluated: bool,
}

impl Parser<'_, '_> {
    fn advance(&mut self) -> Token {
        std::mem::replace(&mut self.token, self.source.next_expanded())
    }

    fn expect(&mut self, kind: TokenKind, complaint: &str) -> Result<(), Fault> {
        match self.token.kind {
            found if found == kind => drop(self.advance()),
            TokenKind::End | TokenKind::RightParen => {
                return Err((self.token.span, complaint.into()));
            }
            _ => return Err(self.source.misplaced(self.token, "missing binary operator before")),
        }
        Ok(())
    }

    /// An expression of operators that bind at least as tightly as `floor`.
    fn expression(&mut self, floor: u8) -> Result<Value, Fault> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            let message =
                format!("the nesting of the expression exceeds the limit of {NESTING_LIMIT}");
            return Err((self.token.span, message));
        }
        let mut left = self.operand()?;
        while let Some(level) = precedence(self.token.kind).filter(|&level| level >= floor) {
            let operator = self.advance();
            let truth = left.bits != 0;
            left = match operator.kind {
                TokenKind::AmpAmp => (self.branch(truth, level + 1)?.bits != 0 && truth).into(),
                TokenKind::PipePipe => (self.branch(!truth, level + 1)?.bits != 0 || truth).into(),
                TokenKind::Question => self.conditional(truth)?,
                _ => {
                    let right = self.expression(level + 1)?;
                    self.binary(operator, left, right)?
                }
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn branch(&mut self, is_evaluated: bool, floor: u8) -> Result<Value, Fault> {
        let outer = self.is_evaluated;
        self.is_evaluated &= is_evaluated;
        let value = self.expression(floor);
        self.is_evaluated = outer;
        value
    }

    fn conditional(&mut self, truth: bool) -> Result<Value, Fault> {
        let first = self.branch(truth, 0)?;
        self.expect(TokenKind::Colon, "'?' without following ':'")?;
        let second = self.branch(!truth, CONDITIONAL)?;
        let bits = if truth { first.bits } else { second.bits };
        Ok(Value { bits, is_unsigned: first.is_unsigned || second.is_unsigned })
    }

    fn operand(&mut self) -> Result<Value, Fault> {
        use TokenKind::*;
        if self.source.macros.builtin(self.token) == Some(Builtin::Defined) {
            if !self.source.pending.is_empty() {
                self.source.warn_of_defined(self.token.span);
            }
            let is_defined = self.source.defined_operand()?;
            self.advance();
            return Ok(is_defined.into());
        }
        if self.token.kind == Hash {
            let holds = self.source.test_assertion()?;
            self.advance();
            return Ok(holds.into());
        }
        let token = self.advance();
        match token.kind {
            Number => self.number(token),
            Identifier => Ok(self.identifier(token)),
            Character => {
                let (bits, encoding) = self.source.character_value(token);
                Ok(Value {
                    bits,
                    is_unsigned: !matches!(encoding, Encoding::Narrow | Encoding::Wide),
                })
            }
            LeftParen => {
                let value = self.expression(0)?;
                self.expect(RightParen, "missing ')' in expression").map(|()| value)
            }
            Plus => self.expression(UNARY),
            Minus => self.expression(UNARY).map(|it| Value { bits: it.bits.wrapping_neg(), ..it }),
            Tilde => self.expression(UNARY).map(|it| Value { bits: !it.bits, ..it }),
            Bang => self.expression(UNARY).map(|it| (it.bits == 0).into()),
            _ => Err(self.source.misplaced(token, "expected a value before")),
        }
    }

    fn identifier(&mut self, token: Token) -> Value {
        let name = &self.source.names[token.name()];
        if self.source.options.standard >= Standard::C23 && matches!(name, "true" | "false") {
            return (name == "true").into();
        }
        if self.is_evaluated && self.source.diagnostics.enabled(Warning::Undef) {
            let message = format!("\"{name}\" is not defined, evaluates to 0");
            self.source.diagnostics.warning(Warning::Undef, token.span, message);
        }
        false.into()
    }

    fn number(&mut self, token: Token) -> Result<Value, Fault> {
        let (radix, text) = match self.source.spelling(token) {
            [b'0', b'x' | b'X', rest @ ..] if !rest.is_empty() => (16, rest),
            [b'0', b'b' | b'B', rest @ ..] if !rest.is_empty() => (2, rest),
            text @ [b'0', ..] => (8, text),
            text => (10, text),
        };
        let is_digit = |byte: &&u8| (**byte as char).is_digit(radix) || **byte == b'\'';
        let (digits, suffix) = text.split_at(text.iter().take_while(is_digit).count());
        let Some(is_unsigned) = unsigned_suffix(suffix).filter(|_| !digits.is_empty()) else {
            let is_floating = matches!(suffix, [b'.' | b'e' | b'E' | b'p' | b'P', ..]);
            let message = match is_floating {
                true => "floating constant in preprocessor expression".into(),
                false => format!("invalid integer constant \"{}\"", self.source.show(token)),
            };
            return Err((token.span, message));
        };
        let (mut bits, mut overflows) = (0u64, false);
        for digit in digits.iter().filter_map(|&byte| (byte as char).to_digit(radix)) {
            let exact = u128::from(bits) * u128::from(radix) + u128::from(digit);
            overflows |= exact > u64::MAX.into();
            bits = exact as u64;
        }
        if overflows {
            self.pedwarn(token.span, "integer constant is too large for its type");
        }
        Ok(Value { bits: bits as i64, is_unsigned: is_unsigned || (bits as i64) < 0 })
    }

    fn pedwarn(&mut self, span: Span, message: &str) {
        self.source.diagnostics.pedwarn(Warning::Always, span, message);
    }

    fn binary(&mut self, operator: Token, left: Value, right: Value) -> Result<Value, Fault> {
        use TokenKind::*;
        let is_shift = matches!(operator.kind, ShiftLeft | ShiftRight);
        let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
        let (a, b) =
            (Value { is_unsigned, ..left }.exact(), Value { is_unsigned, ..right }.exact());
        let exact = match operator.kind {
            Less => return Ok((a < b).into()),
            Greater => return Ok((a > b).into()),
            LessEqual => return Ok((a <= b).into()),
            GreaterEqual => return Ok((a >= b).into()),
            EqualEqual => return Ok((a == b).into()),
            BangEqual => return Ok((a != b).into()),
            Slash | Percent if b == 0 && self.is_evaluated => {
                return Err((operator.span, "division by zero in #if".into()));
            }
            Slash => a.checked_div(b).unwrap_or(0),
            Percent => a.checked_rem(b).unwrap_or(0),
            Star => a.wrapping_mul(b),
            Plus => a + b,
            Minus => a - b,
            Amp => a & b,
            Pipe => a | b,
            Caret => a ^ b,
            ShiftLeft => shift_left(a, right.exact()),
            ShiftRight => shift_left(a, -right.exact()),
            _ => return Ok(right),
        };
        let value = Value { bits: exact as i64, is_unsigned };
        if !is_unsigned && value.exact() != exact && self.is_evaluated {
            self.pedwarn(operator.span, "integer overflow in preprocessor expression");
        }
        Ok(value)
    }
}

/// As in gcc, a negative count shifts the other way.
fn shift_left(value: i128, count: i128) -> i128 {
    let distance = count.unsigned_abs().min(64);
    if count < 0 { value >> distance } else { value << distance }
}

/// Whether a suffix makes an integer unsigned; none if it is no integer's suffix.
fn unsigned_suffix(suffix: &[u8]) -> Option<bool> {
    let (is_unsigned, size) = match suffix {
        [b'u' | b'U', size @ ..] | [size @ .., b'u' | b'U'] => (true, size),
        size => (false, size),
    };
    matches!(size, b"" | b"l" | b"L" | b"ll" | b"LL" | b"wb" | b"WB").then_some(is_unsigned)
}
