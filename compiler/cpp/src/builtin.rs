//! Names whose expansion is computed: `__LINE__`, `__has_include`, `_Pragma` and the like.

use gimlet_base::options::Clock;
use gimlet_base::{Span, Warning};

use crate::define::Fault;
use crate::directive::DIRECTIVES;
use crate::macros::{Form, Macro};
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

/// How deep operators like `__has_builtin` may nest in each other's operands.
const NESTING_LIMIT: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Line,
    Counter,
    IncludeLevel,
    File,
    FileName,
    BaseFile,
    Date,
    Time,
    Timestamp,
    Pragma,
    HasInclude,
    HasIncludeNext,
    HasEmbed,
    HasFunction,
    HasAttribute,
    HasCAttribute,
    // These are no macros, but the table of macros is the quickest way to know them.
    Defined,
    VaOpt,
    Poisoned,
}

const BUILTINS: [(&str, Builtin); 19] = [
    ("__LINE__", Builtin::Line),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__DATE__", Builtin::Date),
    ("__TIME__", Builtin::Time),
    ("__TIMESTAMP__", Builtin::Timestamp),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasIncludeNext),
    ("__has_embed", Builtin::HasEmbed),
    ("__has_builtin", Builtin::HasFunction),
    ("__has_attribute", Builtin::HasAttribute),
    ("__has_cpp_attribute", Builtin::HasAttribute),
    ("__has_c_attribute", Builtin::HasCAttribute),
    ("defined", Builtin::Defined),
    ("__VA_OPT__", Builtin::VaOpt),
];

#[derive(Clone, Copy, Default)]
pub(crate) struct BuiltinState {
    counter: u32,
    operator_depth: usize,
    pub read_clock: bool,
}

impl Preprocessor<'_> {
    pub(crate) fn define_builtins(&mut self) {
        for (name, _) in DIRECTIVES {
            self.names.intern(name);
        }
        for (name, builtin) in BUILTINS {
            let name = self.names.intern(name);
            self.macros.define(Macro::new(name, Span::NONE, Form::Builtin(builtin), true));
        }
    }

    /// The token that stands for `name`, if any does.
    pub(crate) fn expand_builtin(&mut self, name: Token, builtin: Builtin) -> Option<Token> {
        use Builtin::*;
        let number = match builtin {
            Line => self.sources.position(name.span.start).map_or(0, |place| place.line),
            Counter => {
                self.builtins.counter += 1;
                self.builtins.counter - 1
            }
            IncludeLevel => self.includes.depth() as u32,
            File | FileName | BaseFile => {
                return Some(self.string(name, &self.file_name(name, builtin)));
            }
            Date | Time | Timestamp => {
                let text = self.tell_time(name, builtin);
                return Some(self.string(name, &text));
            }
            Poisoned if self.pending.is_empty() => {
                self.error(name.span, format!("attempt to use poisoned \"{}\"", self.show(name)));
                return Some(name);
            }
            Defined | VaOpt | Poisoned => return Some(name),
            // In an argument it waits for the rescan, so that it runs in its place.
            Pragma if self.in_directive || self.expansion.argument_depth > 0 => return Some(name),
            _ => self.operator(name, builtin)?,
        };
        let token = self.make_token(TokenKind::Number, number.to_string().as_bytes(), name.span);
        Some(Token { flags: flag::PREDEFINED, ..token }.spaced_like(name))
    }

    fn string(&mut self, name: Token, text: &str) -> Token {
        let token = self.make_token(TokenKind::String, quote(text).as_bytes(), name.span);
        Token { flags: flag::PREDEFINED, ..token }.spaced_like(name)
    }

    fn file_name(&self, name: Token, builtin: Builtin) -> String {
        let path = match builtin {
            Builtin::BaseFile => self.sources.files.first().map(|main| main.name.as_str()),
            _ => self.sources.position(name.span.start).map(|place| place.file),
        };
        let path = self.options.preprocessor.prefix_map.apply(path.unwrap_or_default());
        match path.rsplit_once('/') {
            Some((_, last)) if builtin == Builtin::FileName => last.into(),
            _ => path,
        }
    }

    fn tell_time(&mut self, name: Token, builtin: Builtin) -> String {
        self.builtins.read_clock = true;
        let message = format!("macro \"{}\" might prevent reproducible builds", self.show(name));
        self.diagnostics.warning(Warning::DateTime, name.span, message);
        let Clock { seconds, utc_offset } = self.options.preprocessor.clock;
        let local = seconds.checked_add(utc_offset.into());
        let local = local.and_then(|seconds| chrono::DateTime::from_timestamp(seconds, 0));
        let format = match builtin {
            Builtin::Date => "%b %e %Y",
            Builtin::Time => "%T",
            _ => "%a %b %e %T %Y",
        };
        local.unwrap_or_default().format(format).to_string()
    }

    /// Runs an operator that takes parentheses. Returns its value, if it has one.
    fn operator(&mut self, name: Token, builtin: Builtin) -> Option<u32> {
        if self.builtins.operator_depth == NESTING_LIMIT {
            self.exceed_limit(name.span, "the nesting of preprocessor operators", NESTING_LIMIT);
            return None;
        }
        self.builtins.operator_depth += 1;
        let result = self.operator_value(name, builtin);
        self.builtins.operator_depth -= 1;
        let value = result.unwrap_or_else(|(span, message)| {
            self.error(span, message);
            0
        });
        (builtin != Builtin::Pragma).then_some(value)
    }

    fn operator_value(&mut self, name: Token, builtin: Builtin) -> Result<u32, Fault> {
        use Builtin::*;
        if !self.take_left_parenthesis() {
            return Err((name.span, format!("missing '(' after \"{}\"", self.show(name))));
        }
        match builtin {
            HasInclude | HasIncludeNext | HasEmbed
                if !self.in_directive
                    || self.expansion.argument_depth > 0 && builtin == HasEmbed =>
            {
                Err((
                    name.span,
                    format!("\"{}\" used outside of a preprocessing directive", self.show(name)),
                ))
            }
            HasInclude | HasIncludeNext => {
                let header = self.header_name("include")?;
                self.balanced_tokens()?;
                Ok(matches!(
                    self.find_header(&header, builtin == HasIncludeNext, false),
                    Ok(Some(_))
                )
                .into())
            }
            HasEmbed => self.has_embed(),
            Pragma => {
                let operands = self.balanced_tokens()?;
                self.pragma_operator(name.span, &operands).map(|()| 0)
            }
            _ => self.has_feature(name, builtin),
        }
    }

    fn has_feature(&mut self, name: Token, builtin: Builtin) -> Result<u32, Fault> {
        let words: Vec<String> =
            self.balanced_tokens()?.iter().map(|&word| self.show(word)).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        Ok(match (builtin, &words[..]) {
            (Builtin::HasFunction, [word]) => (self.features.has_builtin)(word),
            (Builtin::HasCAttribute, [word]) => (self.features.has_c_attribute)(word),
            (_, [word] | ["gnu" | "__gnu__", ":", ":", word]) => {
                (self.features.has_attribute)(word)
            }
            (_, [_, ":", ":", _]) => 0,
            _ => {
                return Err((name.span, format!("\"{}\" requires an identifier", self.show(name))));
            }
        })
    }
}

/// `text` as a string literal.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
