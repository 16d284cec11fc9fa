//! Recognises directives, and runs the small ones.

use gimlet_base::{Span, Standard, Warning};

use crate::ahead::News;
use crate::define::Fault;
use crate::literal::Encoding;
use crate::print::FileChange;
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Directive {
    Define,
    Undef,
    If,
    Ifdef,
    Ifndef,
    Elif,
    Elifdef,
    Elifndef,
    Else,
    Endif,
    Include,
    IncludeNext,
    Import,
    Embed,
    Line,
    Error,
    Warning,
    Pragma,
    Assert,
    Unassert,
    Ident,
}

/// These are interned first, so that a name's index finds its row.
pub(crate) const DIRECTIVES: [(&str, Directive); 22] = [
    ("define", Directive::Define),
    ("undef", Directive::Undef),
    ("if", Directive::If),
    ("ifdef", Directive::Ifdef),
    ("ifndef", Directive::Ifndef),
    ("elif", Directive::Elif),
    ("elifdef", Directive::Elifdef),
    ("elifndef", Directive::Elifndef),
    ("else", Directive::Else),
    ("endif", Directive::Endif),
    ("include", Directive::Include),
    ("include_next", Directive::IncludeNext),
    ("import", Directive::Import),
    ("embed", Directive::Embed),
    ("line", Directive::Line),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
    ("pragma", Directive::Pragma),
    ("assert", Directive::Assert),
    ("unassert", Directive::Unassert),
    ("ident", Directive::Ident),
    ("sccs", Directive::Ident),
];

impl Directive {
    pub fn name(self) -> &'static str {
        DIRECTIVES[self as usize].0
    }
}

impl Preprocessor<'_> {
    pub(crate) fn directive_named(&self, name: Token) -> Option<Directive> {
        let &(_, directive) = DIRECTIVES.get(name.identifier()?.index())?;
        let is_too_new = matches!(directive, Directive::Elifdef | Directive::Elifndef)
            && self.options.strict
            && self.options.standard < Standard::C23;
        (!is_too_new).then_some(directive)
    }

    /// Runs the directive that `hash` starts. The tokens it yields, if any, are left pending.
    #[inline(never)]
    pub(crate) fn run_directive(&mut self, hash: Token) {
        self.in_directive = true;
        let kept_comments = std::mem::take(&mut self.keeps_comments);
        let outermost = self.expansion.outermost;
        let name = self.lex();
        if let Err((span, message)) = self.dispatch(hash, name) {
            self.end_directive();
            self.error(span, message);
        }
        self.end_directive();
        self.keeps_comments = kept_comments;
        if self.pending.is_empty() {
            self.expansion.outermost = outermost;
        }
    }

    fn dispatch(&mut self, hash: Token, name: Token) -> Result<(), Fault> {
        let Some(directive) = self.directive_named(name) else {
            return self.nameless_directive(hash, name);
        };
        match directive {
            Directive::Define => self.define()?,
            Directive::Undef => self.undefine()?,
            Directive::If | Directive::Ifdef | Directive::Ifndef => {
                self.open_conditional(directive, hash, name.span)
            }
            Directive::Elif | Directive::Elifdef | Directive::Elifndef | Directive::Else => {
                self.start_alternative(directive, name.span)?;
                self.skip_groups();
            }
            Directive::Endif => self.close_conditional(name.span)?,
            Directive::Include | Directive::IncludeNext | Directive::Import => {
                self.include(directive)?
            }
            Directive::Embed => self.embed()?,
            Directive::Line => {
                let number = self.next_expanded();
                self.set_line(number, false)?
            }
            Directive::Error => return Err((name.span, self.directive_text(name))),
            Directive::Warning => {
                let message = self.directive_text(name);
                self.diagnostics.warning(Warning::Cpp, name.span, message);
            }
            Directive::Pragma => {
                let words = self.rest_of_line();
                self.end_directive();
                self.expansion.outermost = hash.span;
                self.run_pragma(hash.span.to(name.span), &words)?
            }
            Directive::Assert | Directive::Unassert => {
                if !self.is_in_definitions() {
                    let message = format!("#{} is a GCC extension", directive.name());
                    self.diagnostics.pedwarn(Warning::Pedantic, name.span, message);
                }
                self.change_assertion(directive)?
            }
            Directive::Ident => self.ident(name)?,
        }
        Ok(())
    }

    fn nameless_directive(&mut self, mut hash: Token, next: Token) -> Result<(), Fault> {
        match next.kind {
            TokenKind::End => Ok(()),
            // In assembly language this is a comment.
            _ if self.dialect.assembly => {
                self.in_directive = false;
                self.expansion.outermost = hash.span;
                hash.flags |= flag::SPACE_BEFORE;
                self.pending.extend([next, hash]);
                Ok(())
            }
            TokenKind::Number => self.set_line(next, true),
            _ => Err((next.span, format!("invalid preprocessing directive #{}", self.show(next)))),
        }
    }

    /// Drops the rest of the directive, unless that has been done.
    pub(crate) fn end_directive(&mut self) {
        if self.in_directive {
            while !self.pending.is_empty() {
                self.next_unexpanded();
            }
            self.skip_line();
            self.in_directive = false;
        }
    }

    pub(crate) fn expect_line_end(&mut self, directive: Directive) {
        let token = self.next_unexpanded();
        self.reject_extra_token(directive, token);
    }

    pub(crate) fn reject_extra_token(&mut self, directive: Directive, token: Token) {
        if !token.is_end() {
            let is_label = matches!(directive, Directive::Else | Directive::Endif);
            let warning = if is_label { Warning::EndifLabels } else { Warning::Always };
            let message = format!("extra tokens at end of #{} directive", directive.name());
            self.diagnostics.pedwarn(warning, token.span, message);
        }
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        std::iter::repeat_with(|| self.lex()).take_while(|token| !token.is_end()).collect()
    }

    /// The spellings of `tokens`, with a space wherever there was white space between them.
    pub(crate) fn spell_all(&self, tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::new();
        for &token in tokens {
            if token.has(flag::SPACE_BEFORE) && !text.is_empty() {
                text.push(b' ');
            }
            text.extend_from_slice(self.spelling(token));
        }
        text
    }

    fn directive_text(&mut self, name: Token) -> String {
        let words = self.rest_of_line();
        format!("#{} {}", self.show(name), String::from_utf8_lossy(&self.spell_all(&words)))
    }

    /// The text of a plain string literal, with its escapes decoded.
    pub(crate) fn string_text(&mut self, token: Token) -> Option<String> {
        if token.kind != TokenKind::String || Encoding::of(self.spelling(token)) != Encoding::Narrow
        {
            return None;
        }
        let mut text = Vec::new();
        self.append_string(token, Encoding::Utf8, &mut text);
        Some(String::from_utf8_lossy(&text).into_owned())
    }

    /// `#line 7 "file"`, or the marker `# 7 "file" 1 3` that `-E` writes.
    fn set_line(&mut self, number: Token, is_marker: bool) -> Result<(), Fault> {
        let digits = self.show(number).replace('\'', "");
        let Some(line) = digits.parse().ok().filter(|_| number.kind == TokenKind::Number) else {
            return Err((
                number.span,
                format!("\"{digits}\" after #line is not a positive integer"),
            ));
        };
        let token = self.next_expanded();
        let name = self.string_text(token);
        if name.is_none() && !token.is_end() {
            return Err((token.span, format!("invalid filename \"{}\"", self.show(token))));
        }
        let mut change = FileChange::Rename;
        if is_marker && name.is_some() {
            self.file.is_system = false;
            for flag in self.rest_of_line() {
                match self.spelling(flag) {
                    b"1" => change = FileChange::Enter,
                    b"2" => change = FileChange::Return,
                    b"3" | b"4" => self.file.is_system = true,
                    _ => return Err(self.expected("a flag from 1 to 4", flag)),
                }
            }
        } else {
            self.expect_line_end(Directive::Line);
        }
        self.end_directive();
        self.renumber(line, name.as_deref(), change);
        Ok(())
    }

    /// Gives the next line this number.
    fn renumber(&mut self, line: u32, name: Option<&str>, change: FileChange) {
        if self.file.position < self.file.text.len() {
            let next_line = self.file.here().start + 1;
            self.mark_line(next_line, line, name, self.file.is_system);
            self.announce(Span { start: next_line, end: next_line }, change);
        }
    }

    pub(crate) fn mark_line(
        &mut self,
        offset: u32,
        line: u32,
        name: Option<&str>,
        is_system: bool,
    ) {
        self.sources.mark_line(offset, line, name, is_system);
        self.tell(|| News::Line { offset, line, name: name.map(Into::into), is_system });
    }

    /// Tells the diagnostics and `-E` that the text from `place` on is another file's.
    pub(crate) fn announce(&mut self, place: Span, change: FileChange) {
        self.diagnostics.resume_at(place.start, self.file.is_system);
        self.print_file_change(place, change);
    }
}
