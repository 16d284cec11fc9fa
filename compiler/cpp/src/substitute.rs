//! Puts a call's arguments into a macro's body, and applies `#`, `##` and `__VA_OPT__`.

use gimlet_base::Span;

use crate::expand::Call;
use crate::macros::Run;
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind, scan};

impl Preprocessor<'_> {
    /// Appends `body` to `call.result`. Each operand yields a token, if only a placemarker.
    pub(crate) fn substitute(&mut self, body: Run, call: &mut Call) {
        let mut index = body.start;
        let mut is_pasted_on = false;
        while index < body.end {
            let operand = self.macros.tokens[index as usize];
            index += 1;
            let start = call.result.len();
            match operand.kind {
                TokenKind::Parameter => {
                    if is_pasted_on && self.is_comma_before_variadic(index, operand, call) {
                        is_pasted_on = false;
                        if call.omits_variadic {
                            call.result[start - 1].kind = TokenKind::Placemarker;
                        }
                        self.append_argument(operand, true, call);
                    } else {
                        self.append_argument(operand, is_pasted_on, call);
                        self.finish_operand(operand, start, call);
                    }
                }
                TokenKind::VaOpt => {
                    let inner = Run { start: index, end: index + operand.value };
                    index = inner.end;
                    if self.expanded_argument(call, call.arguments.len() - 1).len() > 0 {
                        self.substitute(inner, call);
                    }
                    self.finish_operand(operand, start, call);
                }
                _ => {
                    let flags = operand.flags & !flag::PASTE_NEXT;
                    call.result.push(Token { span: call.span, flags, ..operand });
                }
            }
            if is_pasted_on
                && let Some(pasted) =
                    self.paste(call.result[start - 1], call.result[start], call.span)
            {
                call.result[start - 1] = pasted;
                call.result.remove(start);
            }
            is_pasted_on = operand.has(flag::PASTE_NEXT);
        }
        self.charge(body.len());
    }

    /// Whether `operand`, which is just before `next` in the body, ends GNU's `, ## __VA_ARGS__`.
    /// That pastes nothing, and drops the comma if the arguments were left out.
    fn is_comma_before_variadic(&self, next: u32, operand: Token, call: &Call) -> bool {
        self.macros.tokens[next as usize - 2].kind == TokenKind::Comma
            && call.is_variadic
            && operand.value as usize == call.arguments.len() - 1
            && !operand.has(flag::STRINGIFY | flag::PASTE_NEXT)
    }

    fn append_argument(&mut self, parameter: Token, is_pasted_on: bool, call: &mut Call) {
        let position = parameter.value as usize;
        let argument = match is_pasted_on || parameter.has(flag::STRINGIFY | flag::PASTE_NEXT) {
            true => call.arguments[position].written,
            false => self.expanded_argument(call, position),
        };
        if self.charge(argument.len()) {
            call.result.extend_from_slice(&call.tokens[argument.range()]);
        }
    }

    /// Makes the tokens from `start` on stand for `operand`.
    fn finish_operand(&mut self, operand: Token, start: usize, call: &mut Call) {
        if operand.has(flag::STRINGIFY) {
            let string = self.stringify(&call.result[start..], call.span);
            call.result.truncate(start);
            call.result.push(Token { flags: flag::PREDEFINED, ..string });
        } else if call.result.len() == start {
            call.result.push(Token::new(TokenKind::Placemarker, 0, call.span));
        }
        call.result[start] = call.result[start].spaced_like(operand);
    }

    fn stringify(&mut self, tokens: &[Token], span: Span) -> Token {
        let mut text = std::mem::take(&mut self.expansion.spare_text);
        text.clear();
        text.push(b'"');
        let mut wants_space = false;
        for &token in tokens {
            wants_space |= token.has(flag::SPACE_BEFORE);
            let spelling = self.spelling(token);
            if !spelling.is_empty() && std::mem::take(&mut wants_space) && text.len() > 1 {
                text.push(b' ');
            }
            let is_literal = matches!(token.kind, TokenKind::String | TokenKind::Character);
            for &byte in spelling {
                if matches!(byte, b'"' | b'\n') || byte == b'\\' && is_literal {
                    text.push(b'\\');
                }
                text.push(if byte == b'\n' { b'n' } else { byte });
            }
            if !self.charge(spelling.len()) {
                break;
            }
        }
        // A last backslash on its own would escape the closing quote.
        if text.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            text.pop();
        }
        text.push(b'"');
        let string = self.make_token(TokenKind::String, &text, span);
        self.expansion.spare_text = text;
        string
    }

    /// The one token that two make, if they make one.
    fn paste(&mut self, left: Token, right: Token, span: Span) -> Option<Token> {
        if left.kind == TokenKind::Placemarker {
            return Some(right.spaced_like(left));
        }
        if right.kind == TokenKind::Placemarker {
            return Some(left);
        }
        let mut text = std::mem::take(&mut self.expansion.spare_text);
        text.clear();
        text.extend_from_slice(self.spelling(left));
        text.extend_from_slice(self.spelling(right));
        let pasted = (!text.is_empty() && self.charge(text.len()))
            .then(|| scan::scan(&text, self.dialect))
            .filter(|&(_, length)| length == text.len())
            .map(|(kind, _)| self.make_token(kind, &text, span).spaced_like(left))
            .map(|it| Token { flags: it.flags | left.flags & flag::ORIGIN, ..it });
        self.expansion.spare_text = text;
        if pasted.is_none() && !self.dialect.assembly {
            let (left, right) = (self.show(left), self.show(right));
            self.error(
                span,
                format!(
                    "pasting \"{left}\" and \"{right}\" does not give a valid preprocessing token"
                ),
            );
        }
        pasted
    }
}
