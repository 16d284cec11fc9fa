//! `#embed`: a file's bytes as a list of numbers.

use std::ops::Range;

use gimlet_base::{Span, Text};

use crate::define::Fault;
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

/// How many bytes become tokens at a time.
const BATCH: usize = 1024;

#[derive(Default)]
pub(crate) struct Embedding {
    pub bytes: Text,
    pub remaining: Range<usize>,
    /// The token for each byte, once a file has been embedded.
    numbers: Vec<Token>,
}

#[derive(Default)]
struct Parameters {
    limit: Option<usize>,
    prefix: Vec<Token>,
    suffix: Vec<Token>,
    if_empty: Vec<Token>,
    unknown: Option<Token>,
}

impl Parameters {
    fn length(&self, bytes: &[u8]) -> usize {
        bytes.len().min(self.limit.unwrap_or(usize::MAX))
    }
}

impl Preprocessor<'_> {
    pub(crate) fn embed(&mut self) -> Result<(), Fault> {
        let name = self.header_name("embed")?;
        let parameters = self.embed_parameters(TokenKind::End)?;
        if let Some(unknown) = parameters.unknown {
            return Err((
                unknown.span,
                format!("unknown #embed parameter \"{}\"", self.show(unknown)),
            ));
        }
        self.end_directive();
        let result = self.find_header(&name, false, false);
        let Some(found) = self.require(result, &name) else { return Ok(()) };
        self.search.headers.depend_on(found.header, found.is_system);
        let bytes = self.search.headers.list[found.header].text.clone();
        self.embedding.remaining = 0..parameters.length(&bytes);
        self.embedding.bytes = bytes;
        self.expansion.outermost = name.span;
        if self.embedding.remaining.is_empty() {
            self.pending.extend(parameters.if_empty.iter().rev());
        } else {
            self.pending.extend(parameters.suffix.iter().rev());
            self.pending.push(Token::new(TokenKind::EmbedRest, 0, name.span));
            self.pending.extend(parameters.prefix.iter().rev());
        }
        Ok(())
    }

    /// The value of `__has_embed`, read from after its `(` to after its `)`.
    pub(crate) fn has_embed(&mut self) -> Result<u32, Fault> {
        let name = self.header_name("embed")?;
        let parameters = self.embed_parameters(TokenKind::RightParen)?;
        let found = self.find_header(&name, false, false).ok().flatten();
        Ok(match found.filter(|_| parameters.unknown.is_none()) {
            None => 0,
            Some(found) if parameters.length(&self.search.headers.list[found.header].text) > 0 => 1,
            Some(_) => 2,
        })
    }

    /// If a comma and the bytes of an `#embed` come next, how many of them another one follows.
    #[inline]
    pub fn embedded_ahead(&self) -> Option<usize> {
        let is_next = self.pending.last().is_some_and(|it| it.kind == TokenKind::EmbedRest)
            || self.feed.is_at_embedding();
        let rest = &self.embedding.remaining;
        (is_next && rest.start > 0).then(|| rest.len() - 1)
    }

    /// Takes the first `count` of [those](Self::embedded_ahead) out of the input, with their commas.
    pub fn take_embedded(&mut self, count: usize) -> (Text, Range<usize>) {
        let first = self.embedding.remaining.start;
        self.embedding.remaining.start += count;
        (self.embedding.bytes.clone(), first..first + count)
    }

    /// Replaces `marker` by the next batch of numbers.
    #[cold]
    pub(crate) fn continue_embedding(&mut self, marker: Token) {
        for byte in self.embedding.numbers.len()..256 {
            let number =
                self.make_token(TokenKind::Number, byte.to_string().as_bytes(), Span::NONE);
            self.embedding.numbers.push(number);
        }
        let Embedding { bytes, remaining, numbers } = &mut self.embedding;
        let batch = remaining.start..remaining.end.min(remaining.start + BATCH);
        remaining.start = batch.end;
        if batch.end < remaining.end {
            self.pending.push(marker);
        }
        for index in batch.rev() {
            self.pending.push(Token { span: marker.span, ..numbers[bytes[index] as usize] });
            if index > 0 {
                self.pending.push(Token::new(TokenKind::Comma, 0, marker.span));
            }
        }
    }

    fn embed_parameters(&mut self, end: TokenKind) -> Result<Parameters, Fault> {
        let mut parameters = Parameters::default();
        let mut token = self.next_expanded();
        while token.kind != end {
            let name = token;
            token = self.next_expanded();
            let clause = match (self.show(name).trim_matches('_'), token.kind) {
                _ if !matches!(name.kind, TokenKind::Identifier | TokenKind::Colon) => {
                    return Err(self.expected("a parameter of #embed", name));
                }
                ("limit", TokenKind::LeftParen) => {
                    parameters.limit = Some(self.embed_limit()?);
                    token = self.next_expanded();
                    continue;
                }
                ("prefix", TokenKind::LeftParen) => &mut parameters.prefix,
                ("suffix", TokenKind::LeftParen) => &mut parameters.suffix,
                ("if_empty", TokenKind::LeftParen) => &mut parameters.if_empty,
                _ => {
                    parameters.unknown.get_or_insert(name);
                    &mut Vec::new()
                }
            };
            if token.kind == TokenKind::LeftParen {
                *clause = self.balanced_tokens()?;
                token = self.next_expanded();
            }
        }
        Ok(parameters)
    }

    fn embed_limit(&mut self) -> Result<usize, Fault> {
        let first = self.next_expanded();
        match self.evaluate(first)? {
            (_, after) if after.kind != TokenKind::RightParen => Err(self.expected("')'", after)),
            (limit, _) => {
                limit.try_into().map_err(|_| (first.span, "negative limit in #embed".into()))
            }
        }
    }

    /// The expanded tokens up to the `)` that closes a `(` already read.
    pub(crate) fn balanced_tokens(&mut self) -> Result<Vec<Token>, Fault> {
        let mut tokens = Vec::new();
        let mut depth = 0usize;
        loop {
            let mut token = self.next_expanded();
            match token.kind {
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if depth == 0 => return Ok(tokens),
                TokenKind::RightParen => depth -= 1,
                TokenKind::Identifier => token.flags |= flag::PAINTED,
                _ if token.is_end() => {
                    self.put_back_end(token);
                    return Err(self.expected("')'", token));
                }
                _ => {}
            }
            tokens.push(token);
        }
    }
}
