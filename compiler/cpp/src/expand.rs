//! Macro expansion.
//!
//! A macro's use is replaced by pushing its expansion on the stack of pending tokens, over a
//! `MacroEnd`. The macro is active until that mark is popped, and its name, met meanwhile, is
//! painted so that it never expands. With `#define f(x) x + f(x)`:
//!
//! ```text
//! pending: (empty)                     file: f(1) * 2
//! pending: 1 + f ( 1 ) MacroEnd(f)     file: * 2
//! ```

use gimlet_base::{Expansion, Span};

use crate::ahead::News;
use crate::macros::{Form, Macro, MacroId, Run};
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind, skip};

/// Keeps the places of spellings within 32 bits.
const SPELLINGS_LIMIT: usize = 1 << 30;

#[derive(Default)]
pub(crate) struct ExpansionState {
    /// The last macro use that was written in a file, rather than made by another macro.
    pub outermost: Span,
    /// How many arguments are being expanded, one within another.
    pub argument_depth: usize,
    /// While set, the end of a file is the end of the input.
    pub collecting: bool,
    /// Counts towards `Limits::macro_tokens`.
    work: usize,
    spare_calls: Vec<Call>,
    pub spare_text: Vec<u8>,
}

/// The buffers for one use of a macro.
#[derive(Default)]
pub(crate) struct Call {
    pub span: Span,
    pub arguments: Vec<Argument>,
    /// The arguments' tokens, as written and expanded.
    pub tokens: Vec<Token>,
    pub is_variadic: bool,
    /// Whether the variable arguments were left out, with the comma before them.
    pub omits_variadic: bool,
    pub result: Vec<Token>,
}

#[derive(Clone, Copy)]
pub(crate) struct Argument {
    pub written: Run,
    expanded: Option<Run>,
}

impl Preprocessor<'_> {
    /// The next token after expansion.
    #[inline(never)]
    pub(crate) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_expanded_in_place();
            if token.kind != TokenKind::Comment || !self.in_directive {
                return token;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn next_expanded_in_place(&mut self) -> Token {
        let mut layout = 0;
        loop {
            let mut token = self.next_unexpanded_in_place();
            token.flags |= layout;
            if token.kind != TokenKind::Identifier || token.has(flag::PAINTED) {
                return token;
            }
            let Some(id) = self.macros.lookup(token.name()) else { return token };
            if let Some(kept) = self.expand(token, id) {
                return kept;
            }
            layout = token.flags & flag::LAYOUT;
        }
    }

    /// As `next_expanded` in a directive, but an expansion does not take over the space before the macro's name.
    pub(crate) fn next_expanded_unspaced(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            let name = token.identifier().filter(|_| !token.has(flag::PAINTED));
            let kept = match name.and_then(|name| self.macros.lookup(name)) {
                Some(id) => self.expand(token, id),
                None => Some(token).filter(|it| it.kind != TokenKind::Comment),
            };
            if let Some(kept) = kept {
                return kept;
            }
        }
    }

    /// The next token, from an expansion or a file, without expanding it.
    #[inline(never)]
    pub(crate) fn next_unexpanded(&mut self) -> Token {
        self.next_unexpanded_in_place()
    }

    #[inline(always)]
    fn next_unexpanded_in_place(&mut self) -> Token {
        loop {
            if let Some(token) = self.pending.pop() {
                match token.kind {
                    TokenKind::MacroEnd => self.deactivate(token),
                    TokenKind::EmbedRest => self.continue_embedding(token),
                    _ => return token,
                }
                continue;
            }
            let token = self.lex_in_place();
            match token.kind {
                TokenKind::Hash if token.has(flag::LINE_START) => self.run_directive(token),
                TokenKind::Eof if !self.expansion.collecting && self.leave_file() => {}
                _ => return token,
            }
        }
    }

    #[inline]
    fn deactivate(&mut self, end: Token) {
        self.macros.definitions[MacroId::new(end.value as usize)].is_active = false;
    }

    /// Pushes the expansion of the macro that `name` names, or returns the token that stands.
    #[inline(never)]
    fn expand(&mut self, mut name: Token, id: MacroId) -> Option<Token> {
        let definition = self.definition(id);
        if definition.is_active {
            name.flags |= flag::PAINTED;
            return Some(name);
        }
        let is_outermost = self.pending.is_empty() && self.expansion.argument_depth == 0;
        if is_outermost {
            self.expansion.work = 0;
            self.expansion.outermost = name.span;
        }
        match definition.form {
            Form::Builtin(builtin) => return self.expand_builtin(name, builtin),
            Form::Object if !definition.has_paste => {
                self.push_plain_body(id, definition, name.span)
            }
            Form::Object => self.call(id, definition, name),
            _ if self.take_left_parenthesis() => self.call(id, definition, name),
            _ => return Some(name),
        }
        None
    }

    fn push_plain_body(&mut self, id: MacroId, definition: Macro, span: Span) {
        if self.charge(definition.body.len() + 1) {
            self.activate(id, definition, span);
            let body = &self.macros.tokens[definition.body.range()];
            self.pending.extend(body.iter().rev().map(|&token| Token { span, ..token }));
        }
    }

    fn activate(&mut self, id: MacroId, definition: Macro, span: Span) {
        let stored = &mut self.macros.definitions[id];
        (stored.is_active, stored.is_used) = (true, true);
        self.pending.push(Token::new(TokenKind::MacroEnd, id.index() as u32, span));
        if definition.mentions_fallthrough {
            self.macros.fallthrough_uses.insert(span);
            self.tell(|| News::FallthroughMacro(span));
        }
        if !self.in_directive {
            let Macro { is_system, .. } = definition;
            let expansion = Expansion { span, definition: definition.span, is_system };
            self.diagnostics.record_expansion(expansion);
            if self.options.reports_places() {
                self.sources.note_macro_use(span);
            }
        }
    }

    /// Counts work against the limits. Returns whether they allow it.
    #[inline]
    pub(crate) fn charge(&mut self, work: usize) -> bool {
        self.expansion.work += work;
        let (what, limit) = if self.expansion.work > self.options.limits.macro_tokens {
            ("the number of tokens in a macro's expansion", self.options.limits.macro_tokens)
        } else if self.spellings.size() > SPELLINGS_LIMIT {
            ("the size in bytes of all literals", SPELLINGS_LIMIT)
        } else {
            return !self.diagnostics.is_fatal();
        };
        self.exceed_limit(self.expansion.outermost, what, limit);
        false
    }

    /// Consumes the next token if it is `(`. Looks past no directive and no end of file.
    pub(crate) fn take_left_parenthesis(&mut self) -> bool {
        while let Some(end) = self.pending.pop_if(|token| token.kind == TokenKind::MacroEnd) {
            self.deactivate(end);
        }
        if !self.pending.is_empty() {
            return self.pending.pop_if(|token| token.kind == TokenKind::LeftParen).is_some();
        }
        let next = skip::after_blanks(&self.file.text, self.file.position, !self.in_directive);
        let found = self.file.text.get(next) == Some(&b'(');
        if found {
            self.file.position = next + 1;
        }
        found
    }

    /// Reads the arguments, if the macro takes any, and pushes the expansion.
    fn call(&mut self, id: MacroId, definition: Macro, name: Token) {
        let mut call = self.expansion.spare_calls.pop().unwrap_or_default();
        call.span = name.span;
        if definition.form == Form::Object || self.read_arguments(definition, name, &mut call) {
            self.substitute(definition.body, &mut call);
            if self.charge(call.tokens.len() + 1) {
                self.activate(id, definition, call.span);
                self.push_result(&call.result);
            }
        }
        call.arguments.clear();
        call.tokens.clear();
        call.result.clear();
        self.expansion.spare_calls.push(call);
    }

    /// Pushes an expansion without its placemarkers, whose white space goes to what follows.
    fn push_result(&mut self, result: &[Token]) {
        let floor = self.pending.len();
        self.pending.reserve(result.len());
        for &token in result.iter().rev() {
            if token.kind != TokenKind::Placemarker {
                self.pending.push(token);
            } else if let Some(next) = self.pending[floor..].last_mut() {
                next.flags |= token.flags & flag::SPACE_BEFORE;
            }
        }
    }

    /// Reads up to the closing parenthesis. Returns whether the arguments fit the macro.
    fn read_arguments(&mut self, definition: Macro, name: Token, call: &mut Call) -> bool {
        let was_collecting = std::mem::replace(&mut self.expansion.collecting, true);
        let close = self.collect_arguments(definition, call);
        self.expansion.collecting = was_collecting;
        if close.is_end() {
            self.put_back_end(close);
            let message =
                format!("unterminated argument list invoking macro \"{}\"", self.show(name));
            self.error(name.span, message);
            return false;
        }
        call.span.start = name.span.start.min(close.span.start);
        call.span.end = name.span.end.max(close.span.end);

        let (wanted, given) = (definition.parameters.len(), call.arguments.len());
        let is_empty = given == 1 && call.tokens.iter().all(|it| it.kind == TokenKind::Comment);
        call.is_variadic = definition.form == Form::Variadic;
        call.omits_variadic =
            call.is_variadic && (given + 1 == wanted || is_empty && !self.options.strict);
        if call.omits_variadic && given < wanted {
            call.arguments.push(Argument { written: Run::default(), expanded: None });
        } else if given != wanted && !(wanted == 0 && is_empty) {
            self.reject_argument_count(definition, call.span, given);
            return false;
        }
        true
    }

    /// Keeps the mark that ends an argument for whoever is expanding that argument.
    pub(crate) fn put_back_end(&mut self, end: Token) {
        if end.kind == TokenKind::End && self.expansion.argument_depth > 0 {
            self.pending.push(end);
        }
    }

    /// Returns the token that ended the arguments.
    fn collect_arguments(&mut self, definition: Macro, call: &mut Call) -> Token {
        let variadic = (definition.form == Form::Variadic).then(|| definition.parameters.len() - 1);
        let mut depth = 0usize;
        let mut start = 0;
        loop {
            let mut token = self.next_unexpanded_in_place();
            match token.kind {
                TokenKind::End | TokenKind::Eof => return token,
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen if depth > 0 => depth -= 1,
                TokenKind::Comma if depth > 0 || variadic == Some(call.arguments.len()) => {}
                TokenKind::Comma | TokenKind::RightParen => {
                    let written = Run::new(start..call.tokens.len());
                    call.arguments.push(Argument { written, expanded: None });
                    if token.kind == TokenKind::RightParen {
                        return token;
                    }
                    start = call.tokens.len();
                    continue;
                }
                TokenKind::Identifier
                    if let Some(id) = self.macros.lookup(token.name())
                        && self.macros.definitions[id].is_active =>
                {
                    token.flags |= flag::PAINTED;
                }
                _ => {}
            }
            token.flags &= !flag::LINE_START;
            call.tokens.push(token);
        }
    }

    #[cold]
    fn reject_argument_count(&mut self, definition: Macro, span: Span, given: usize) {
        let (name, wanted) = (&self.names[definition.name], definition.parameters.len());
        let message = match given < wanted {
            true => format!("macro \"{name}\" requires {wanted} arguments, but only {given} given"),
            false => format!("macro \"{name}\" passed {given} arguments, but takes just {wanted}"),
        };
        let note = format!("macro \"{name}\" defined here");
        self.error(Span { start: span.end - 1, end: span.end }, message);
        self.diagnostics.note(definition.span, note);
    }

    /// Where in `call.tokens` an argument is, with its macros expanded.
    pub(crate) fn expanded_argument(&mut self, call: &mut Call, position: usize) -> Run {
        let Argument { written, expanded } = call.arguments[position];
        let expanded = expanded.unwrap_or_else(|| self.expand_argument(call, written));
        call.arguments[position].expanded = Some(expanded);
        expanded
    }

    pub(crate) fn expand_argument(&mut self, call: &mut Call, written: Run) -> Run {
        let tokens = &call.tokens[written.range()];
        let names_macro =
            |token: &Token| token.identifier().and_then(|name| self.macros.lookup(name));
        if !tokens.iter().any(|token| names_macro(token).is_some()) || !self.charge(tokens.len()) {
            return written;
        }
        if self.expansion.argument_depth == self.options.limits.nesting {
            self.exceed_limit(call.span, "the nesting of macro calls", self.options.limits.nesting);
            return written;
        }
        self.pending.push(Token::new(TokenKind::End, 0, call.span));
        self.pending.extend(tokens.iter().rev());
        self.expansion.argument_depth += 1;
        let start = call.tokens.len();
        loop {
            let token = self.next_expanded();
            if token.is_end() {
                break;
            }
            call.tokens.push(token);
        }
        self.expansion.argument_depth -= 1;
        Run::new(start..call.tokens.len())
    }
}
