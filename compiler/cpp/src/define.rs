//! `#define` and `#undef`.
//!
//! A body is stored ready for substitution: a parameter is its position, and `#` and `##` are flags
//! on their operands.

use gimlet_base::FxHashMap;
use gimlet_base::options::KeptComments;
use gimlet_base::{FileId, Span, Warning};

use crate::builtin::Builtin;
use crate::directive::Directive;
use crate::lexer::OpenFile;
use crate::macros::{Form, Macro, MacroId, Run};
use crate::token::flag;
use crate::{Preprocessor, Token, TokenKind};

/// A fault in a directive, which is then dropped.
pub(crate) type Fault = (Span, String);

/// Up to this many parameters are searched one by one.
const FEW_PARAMETERS: usize = 16;

impl Preprocessor<'_> {
    pub(crate) fn define(&mut self) -> Result<(), Fault> {
        let name = self.macro_name(Directive::Define)?;
        let previous = self.definable(name)?;
        let mut definition = Macro::new(name.name(), name.span, Form::Object, self.file.is_system);
        match self.file.id {
            Some(file) if self.file.is_system && previous.is_none() => {
                definition.form = Form::Unread(file);
            }
            _ => self.read_definition(&mut definition)?,
        }
        if let Some(previous) = previous {
            self.check_redefinition(previous, definition);
        }
        if self.diagnostics.is_thorough() && !self.file.is_system {
            self.warn_of_variadic_macro(&definition);
            definition.mentions_fallthrough = self.mentions_fallthrough(name.span);
        }
        self.macros.define(definition);
        self.print_definition(name);
        self.record_definition(name);
        Ok(())
    }

    pub(crate) fn undefine(&mut self) -> Result<(), Fault> {
        let name = self.macro_name(Directive::Undef)?;
        self.definable(name)?;
        if self.macros.builtin(name).is_some() {
            let message = format!("undefining \"{}\"", self.show(name));
            self.diagnostics.warning(Warning::BuiltinMacroRedefined, name.span, message);
        }
        self.macros.bind(name.name(), None);
        self.print_definition(name);
        self.record_definition(name);
        self.expect_line_end(Directive::Undef);
        Ok(())
    }

    pub(crate) fn macro_name(&mut self, directive: Directive) -> Result<Token, Fault> {
        let token = self.lex();
        match token.kind {
            TokenKind::Identifier => Ok(token),
            TokenKind::End => {
                Err((token.span, format!("no macro name given in #{} directive", directive.name())))
            }
            _ => Err((token.span, "macro names must be identifiers".into())),
        }
    }

    /// The present definition of a name that may be given another.
    fn definable(&self, name: Token) -> Result<Option<MacroId>, Fault> {
        match self.macros.builtin(name) {
            Some(Builtin::Defined) => {
                Err((name.span, "\"defined\" cannot be used as a macro name".into()))
            }
            Some(Builtin::Poisoned) => {
                Err((name.span, format!("attempt to use poisoned \"{}\"", self.show(name))))
            }
            _ => Ok(self.macros.lookup(name.name())),
        }
    }

    /// A macro's definition, lexed now if that was put off.
    #[inline]
    pub(crate) fn definition(&mut self, id: MacroId) -> Macro {
        if let Form::Unread(file) = self.macros.definitions[id].form {
            self.read_put_off_definition(id, file);
        }
        self.macros.definitions[id]
    }

    fn read_put_off_definition(&mut self, id: MacroId, file: FileId) {
        let mut definition = self.macros.definitions[id];
        let source = &self.sources.files[file];
        let at_definition = OpenFile {
            text: source.text.clone(),
            position: (definition.span.end - source.start) as usize,
            base: source.start,
            id: Some(file),
            is_system: true,
            ..OpenFile::default()
        };
        let resumed = std::mem::replace(&mut self.file, at_definition);
        let was_in_directive = std::mem::replace(&mut self.in_directive, true);
        let kept_comments = std::mem::take(&mut self.keeps_comments);
        let result = self.read_definition(&mut definition);
        self.keeps_comments = kept_comments;
        self.in_directive = was_in_directive;
        self.file = resumed;
        if let Err((span, message)) = result {
            definition = Macro::new(definition.name, definition.span, Form::Object, true);
            self.error(span, message);
        }
        self.macros.definitions[id] = definition;
    }

    /// Reads what follows the name.
    fn read_definition(&mut self, definition: &mut Macro) -> Result<(), Fault> {
        let start = self.macros.tokens.len();
        let mut token = self.lex();
        definition.form = Form::Object;
        if token.kind == TokenKind::LeftParen && !token.has(flag::SPACE_BEFORE) {
            definition.form = self.read_parameters()?;
            token = self.lex();
        }
        definition.parameters = Run::new(start..self.macros.tokens.len());
        let positions = self.index_parameters(definition.parameters)?;
        token.flags &= !flag::SPACE_BEFORE;
        self.keeps_comments = self.prints_comments(KeptComments::InMacrosToo);
        let result = self.read_body(token, definition, &positions);
        self.keeps_comments = false;
        if self.is_printing && self.file.is_system {
            let origin =
                if self.is_in_definitions() { flag::PREDEFINED } else { flag::FROM_SYSTEM };
            self.macros.tokens[definition.body.range()]
                .iter_mut()
                .for_each(|it| it.flags |= origin);
        }
        result
    }

    fn read_parameters(&mut self) -> Result<Form, Fault> {
        let mut token = self.lex();
        if token.kind == TokenKind::RightParen {
            return Ok(Form::Function);
        }
        loop {
            let (parameter, after) = match token.kind {
                TokenKind::Identifier => (token, self.lex()),
                TokenKind::Ellipsis => {
                    (self.make_token(TokenKind::Identifier, b"__VA_ARGS__", token.span), token)
                }
                _ => return Err(self.expected("parameter name", token)),
            };
            self.macros.tokens.push(parameter);
            match after.kind {
                TokenKind::Comma => token = self.lex(),
                TokenKind::RightParen => return Ok(Form::Function),
                TokenKind::Ellipsis => {
                    let close = self.lex();
                    return match close.kind {
                        TokenKind::RightParen => Ok(Form::Variadic),
                        _ => Err((close.span, "expected ')' after \"...\"".into())),
                    };
                }
                _ => return Err(self.expected("',' or ')'", after)),
            }
        }
    }

    pub(crate) fn expected(&self, what: &str, found: Token) -> Fault {
        let message = match found.is_end() {
            true => format!("expected {what} before end of line"),
            false => format!("expected {what}, found \"{}\"", self.show(found)),
        };
        (found.span, message)
    }

    /// Rejects duplicates. Returns each parameter's position, if there are too many to search.
    fn index_parameters(&self, parameters: Run) -> Result<FxHashMap<u32, usize>, Fault> {
        let parameters = &self.macros.tokens[parameters.range()];
        let mut positions = FxHashMap::default();
        for (position, &parameter) in parameters.iter().enumerate() {
            let is_duplicate = match parameters.len() {
                ..=FEW_PARAMETERS => {
                    parameters[..position].iter().any(|p| p.value == parameter.value)
                }
                _ => positions.insert(parameter.value, position).is_some(),
            };
            if is_duplicate {
                let message = format!("duplicate macro parameter \"{}\"", self.show(parameter));
                return Err((parameter.span, message));
            }
        }
        Ok(positions)
    }

    fn read_body(
        &mut self,
        mut token: Token,
        definition: &mut Macro,
        positions: &FxHashMap<u32, usize>,
    ) -> Result<(), Fault> {
        let start = self.macros.tokens.len();
        let mut optional: Option<OpenVaOpt> = None;
        // The last operand, which is the opening token for a whole `__VA_OPT__(...)`.
        let mut last: Option<usize> = None;
        while token.kind != TokenKind::End {
            self.resolve_parameter(&mut token, definition, positions);
            let index = self.macros.tokens.len();
            match token.kind {
                TokenKind::HashHash => {
                    self.macros.tokens[last.ok_or_else(|| paste_at_edge(token))?].flags |=
                        flag::PASTE_NEXT;
                    definition.has_paste = true;
                }
                TokenKind::RightParen
                    if let Some(open) = optional.take_if(|open| open.depth == 0) =>
                {
                    self.check_last_operand(last)?;
                    self.macros.tokens[open.index].value = (index - open.index - 1) as u32;
                    last = Some(open.index);
                }
                _ => {
                    self.push_operand(token, last, definition.form);
                    last = Some(self.macros.tokens.len() - 1);
                    match (token.kind, &mut optional) {
                        (TokenKind::VaOpt, _) => {
                            self.expect_va_opt_parenthesis(token, optional.is_some())?;
                            optional = last.take().map(|index| OpenVaOpt { index, depth: 0 });
                        }
                        (TokenKind::LeftParen, Some(open)) => open.depth += 1,
                        (TokenKind::RightParen, Some(open)) => open.depth -= 1,
                        _ => {}
                    }
                }
            }
            token = self.lex();
        }
        if optional.is_some() {
            return Err((token.span, "unterminated __VA_OPT__".into()));
        }
        definition.body = Run::new(start..self.macros.tokens.len());
        self.check_last_operand(last)?;
        self.check_stringify_operators(definition)
    }

    fn resolve_parameter(
        &self,
        token: &mut Token,
        definition: &Macro,
        positions: &FxHashMap<u32, usize>,
    ) {
        if token.kind != TokenKind::Identifier || definition.form == Form::Object {
            return;
        }
        let parameters = &self.macros.tokens[definition.parameters.range()];
        let position = match parameters.len() {
            ..=FEW_PARAMETERS => parameters.iter().position(|p| p.value == token.value),
            _ => positions.get(&token.value).copied(),
        };
        if let Some(position) = position {
            token.kind = TokenKind::Parameter;
            token.value = position as u32;
        } else if definition.form == Form::Variadic
            && self.macros.builtin(*token) == Some(Builtin::VaOpt)
        {
            token.kind = TokenKind::VaOpt;
        }
    }

    /// Adds a token to the body, in place of a `#` that applies to it.
    fn push_operand(&mut self, mut token: Token, last: Option<usize>, form: Form) {
        if form != Form::Object
            && matches!(token.kind, TokenKind::Parameter | TokenKind::VaOpt)
            && let Some(hash) = last.map(|last| &mut self.macros.tokens[last])
            && hash.kind == TokenKind::Hash
            && !hash.has(flag::PASTE_NEXT)
        {
            token.flags |= flag::STRINGIFY;
            *hash = token.spaced_like(*hash);
        } else {
            self.macros.tokens.push(token);
        }
    }

    fn expect_va_opt_parenthesis(&mut self, keyword: Token, is_nested: bool) -> Result<(), Fault> {
        if is_nested {
            return Err((keyword.span, "__VA_OPT__ may not appear in a __VA_OPT__".into()));
        }
        match self.lex().kind {
            TokenKind::LeftParen => Ok(()),
            _ => Err((keyword.span, "__VA_OPT__ must be followed by an open parenthesis".into())),
        }
    }

    fn check_last_operand(&self, last: Option<usize>) -> Result<(), Fault> {
        match last.map(|last| self.macros.tokens[last]) {
            Some(token) if token.has(flag::PASTE_NEXT) => Err(paste_at_edge(token)),
            _ => Ok(()),
        }
    }

    fn check_stringify_operators(&self, definition: &Macro) -> Result<(), Fault> {
        if definition.form == Form::Object || self.dialect.assembly {
            return Ok(());
        }
        let body = &self.macros.tokens[definition.body.range()];
        match body.iter().find(|token| token.kind == TokenKind::Hash) {
            Some(hash) => Err((hash.span, "'#' is not followed by a macro parameter".into())),
            None => Ok(()),
        }
    }

    fn check_redefinition(&mut self, previous: MacroId, new: Macro) {
        if self.file.is_system {
            return;
        }
        let old = self.definition(previous);
        let same_runs = |old: Run, new: Run, compared_flags: u8| {
            let tokens = &self.macros.tokens;
            old.len() == new.len()
                && tokens[old.range()].iter().zip(&tokens[new.range()]).all(|(&old, &new)| {
                    old.kind == new.kind
                        && (old.flags ^ new.flags) & compared_flags == 0
                        && (old.value == new.value
                            || old.kind != TokenKind::Parameter
                                && self.spelling(old) == self.spelling(new))
                })
        };
        if old.form == new.form
            && same_runs(old.parameters, new.parameters, 0)
            && same_runs(old.body, new.body, !flag::ORIGIN)
        {
            return;
        }
        let message = format!("\"{}\" redefined", &self.names[new.name]);
        if let Form::Builtin(_) = old.form {
            self.diagnostics.warning(Warning::BuiltinMacroRedefined, new.span, message);
        } else {
            self.diagnostics.pedwarn(Warning::Always, new.span, message);
            self.diagnostics.note(old.span, "this is the location of the previous definition");
        }
    }
}

/// A `__VA_OPT__(` whose `)` is still to come.
struct OpenVaOpt {
    index: usize,
    /// The parentheses open within it.
    depth: usize,
}

fn paste_at_edge(token: Token) -> Fault {
    (token.span, "'##' cannot appear at either end of a macro expansion".into())
}
