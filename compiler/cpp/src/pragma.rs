//! `#pragma` and `_Pragma`: runs those that are the preprocessor's, and passes on the parser's.

use gimlet_base::diagnostic::WarningFlag;
use gimlet_base::options::FlagVerdict::Accepted;
use gimlet_base::target::Features;
use gimlet_base::{Diagnostic, Options, Severity, Span, Warning};

use crate::builtin::Builtin;
use crate::define::Fault;
use crate::expand::Call;
use crate::macros::{Form, Macro, Run};
use crate::print::FileChange;
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

impl Preprocessor<'_> {
    /// `_Pragma`, given the tokens between its parentheses.
    pub(crate) fn pragma_operator(&mut self, span: Span, operands: &[Token]) -> Result<(), Fault> {
        let &[string @ Token { kind: TokenKind::String, .. }] = operands else {
            return Err((span, "_Pragma takes a parenthesized string literal".into()));
        };
        let spelling = self.spelling(string);
        let open = spelling.iter().take_while(|&&byte| byte != b'"').count();
        let mut rest = &spelling[open + 1..spelling.len() - 1];
        let mut line = Vec::new();
        while let [b'\\', byte @ (b'\\' | b'"'), tail @ ..] | [byte, tail @ ..] = rest {
            line.push(*byte);
            rest = tail;
        }
        let words = self.tokenize(&line, span);
        self.run_pragma(span, &words)
    }

    pub(crate) fn run_pragma(&mut self, span: Span, words: &[Token]) -> Result<(), Fault> {
        let word = |index: usize| words.get(index).map_or(String::new(), |&word| self.show(word));
        let (first, second) = (word(0), word(1));
        let operands = words.get(2..).unwrap_or_default();
        let mut is_parsers = false;
        match (first.as_str(), second.as_str()) {
            ("once", _) => {
                self.include_only_once();
                return Ok(());
            }
            ("push_macro" | "pop_macro", _) => return self.save_or_restore(&first, span, operands),
            ("GCC", "poison") => return self.poison(operands),
            ("GCC", "system_header") => {
                self.become_system_header();
                return Ok(());
            }
            ("GCC", "error") => return Err((span, self.pragma_text(operands))),
            ("GCC", "warning") => {
                let message = self.pragma_text(operands);
                self.diagnostics.warning(Warning::Always, span, message);
                return Ok(());
            }
            ("GCC", "diagnostic") => self.diagnostic_pragma(span, operands),
            _ if self.printer.is_some() => {}
            ("pack" | "weak" | "redefine_extname", _)
            | (
                "GCC",
                "visibility" | "optimize" | "target" | "push_options" | "pop_options"
                | "reset_options",
            ) => is_parsers = true,
            ("message", _) => self.message_pragma(span, &words[1..]),
            ("scalar_storage_order", "big") => {
                return Err((span, "#pragma scalar_storage_order is not supported".into()));
            }
            // Advice to the optimiser, and choices of what is always so.
            ("GCC", "unroll" | "ivdep") | ("scalar_storage_order", "little" | "default") => {}
            ("omp", _) if self.options.preprocessor.knows_simd_pragmas => {}
            _ => {
                let message = format!("ignoring '#pragma {first} {second}'");
                self.diagnostics.warning(Warning::UnknownPragmas, span, message);
            }
        }
        if is_parsers || self.printer.is_some() {
            self.pending.push(Token::new(TokenKind::PragmaEnd, 0, span));
            let painted = |&word: &Token| Token { flags: word.flags | flag::PAINTED, ..word };
            self.pending.extend(words.iter().rev().map(painted));
            self.pending.push(Token::new(TokenKind::Pragma, 0, span));
        }
        Ok(())
    }

    /// Makes the macros like `__AVX2__` follow a `#pragma GCC target`.
    pub fn change_features(&mut self, old: Features, new: Features, span: Span) {
        if self.feed.is_follower() {
            return self.feed.pass_on((old, new, span));
        }
        for feature in old.without(new).iter() {
            self.macros.bind(self.names.intern(feature.macro_name()), None);
        }
        for feature in new.without(old).iter() {
            let (name, one) = (self.names.intern(feature.macro_name()), self.tokenize(b"1", span));
            let start = self.macros.tokens.len();
            self.macros.tokens.extend(one);
            let body = Run::new(start..self.macros.tokens.len());
            self.macros.define(Macro { body, ..Macro::new(name, span, Form::Object, true) });
        }
    }

    /// The strings among `words`, joined.
    fn pragma_text(&mut self, words: &[Token]) -> String {
        words.iter().filter_map(|&word| self.string_text(word)).collect()
    }

    fn save_or_restore(
        &mut self,
        pragma: &str,
        span: Span,
        operands: &[Token],
    ) -> Result<(), Fault> {
        let name = self.pragma_text(operands);
        if name.is_empty() {
            return Err((span, format!("invalid #pragma {pragma} directive")));
        }
        let name = self.names.intern(&name);
        match pragma {
            "push_macro" => self.macros.save(name),
            _ => self.macros.restore(name),
        }
        Ok(())
    }

    fn poison(&mut self, words: &[Token]) -> Result<(), Fault> {
        for word in words {
            let name = word
                .identifier()
                .ok_or((word.span, "invalid #pragma GCC poison directive".into()))?;
            self.macros.define(Macro::new(name, word.span, Form::Builtin(Builtin::Poisoned), true));
        }
        Ok(())
    }

    fn become_system_header(&mut self) {
        let here = self.file.here();
        if let Some(place) = self.sources.position(here.start).filter(|_| self.includes.depth() > 0)
        {
            self.mark_line(here.start, place.line, None, true);
            self.file.is_system = true;
            self.announce(here, FileChange::Rename);
        }
    }

    fn message_pragma(&mut self, span: Span, words: &[Token]) {
        let mut call = Call { span, tokens: words.to_vec(), ..Call::default() };
        let expanded = self.expand_argument(&mut call, Run::new(0..words.len()));
        let message =
            format!("'#pragma message: {}'", self.pragma_text(&call.tokens[expanded.range()]));
        self.diagnostics
            .push(Diagnostic { severity: Severity::Note, ..Diagnostic::error(span, message) });
    }

    /// All of a macro's expansion has one span, so a `pop` in it counts only from its end.
    fn diagnostic_pragma(&mut self, span: Span, operands: &[Token]) {
        let action = operands.first().map(|&word| self.show(word)).unwrap_or_default();
        let (enable, as_error) = match action.as_str() {
            "push" => return self.diagnostics.push_settings(),
            "pop" => return self.diagnostics.pop_settings(span.end),
            "ignored" => (false, None),
            "warning" => (true, Some(false)),
            "error" => (true, Some(true)),
            _ => {
                let message =
                    "expected [error|warning|ignored|push|pop] after '#pragma GCC diagnostic'";
                return self.diagnostics.warning(Warning::Pragmas, span, message);
            }
        };
        let text = self.pragma_text(operands);
        let is_known = (self.features.read_flag)(&mut Options::default(), &text) == Accepted;
        match text.strip_prefix("-W") {
            Some(name) if is_known => {
                if let Some(flag) = WarningFlag::read(name) {
                    self.diagnostics
                        .change_settings(span.start, &flag.with(Some(enable), as_error));
                }
            }
            _ => {
                let message = format!("unknown option '{text}' after '#pragma GCC diagnostic'");
                self.diagnostics.warning(Warning::Pragmas, span, message);
            }
        }
    }
}
