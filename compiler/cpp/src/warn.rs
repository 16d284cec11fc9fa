//! Warnings about the text itself, and about macros.

use gimlet_base::{Span, Standard, Warning};
use memchr::memmem;

use crate::lexer::OpenFile;
use crate::macros::{Form, Macro, MacroId};
use crate::{Preprocessor, TokenKind, skip};

/// The controls that begin a change of direction, and the two that end one.
const EMBEDDINGS: &str = "\u{202A}\u{202B}\u{202D}\u{202E}";
const ISOLATES: &str = "\u{2066}\u{2067}\u{2068}";
const END_OF_EMBEDDING: char = '\u{202C}';
const END_OF_ISOLATE: char = '\u{2069}';
/// Those that need no end.
const MARKS: &str = "\u{200E}\u{200F}";
/// In UTF-8, each of them starts with this byte.
const CONTROL_START: u8 = 0xE2;

fn may_reorder(text: &[u8]) -> bool {
    memchr::memchr_iter(CONTROL_START, text).any(|at| {
        matches!(text[at + 1..], [0x80, 0x8E | 0x8F | 0xAA..=0xAE, ..] | [0x81, 0xA6..=0xA9, ..])
    })
}

/// Where each trigraph has its third character.
fn trigraphs(text: &[u8]) -> impl Iterator<Item = usize> {
    let thirds = memmem::find_iter(text, b"??")
        .map(|at| at + 2 + usize::from(text.get(at + 2) == Some(&b'?')));
    thirds.filter(|&third| text.get(third).is_some_and(|it| b"=/'()!<>-".contains(it)))
}

/// Whether opening a file with this text may give a warning.
pub(crate) fn may_warn_of(text: &[u8]) -> bool {
    may_reorder(text) || trigraphs(text).next().is_some()
}

impl Preprocessor<'_> {
    /// Looks over a file that has just been opened.
    pub(crate) fn warn_of_text(&mut self, file: &OpenFile) {
        if file.is_system {
            return;
        }
        // The file takes on the settings that are in force where it is included.
        self.diagnostics.resume_at(file.base, false);
        if self.diagnostics.enabled(Warning::BidiChars) && may_reorder(&file.text) {
            self.warn_of_reordering(file);
        }
        if self.diagnostics.enabled(Warning::Trigraphs) {
            self.warn_of_trigraphs(file);
        }
    }

    /// A control that is left open can make code look like a comment or a string, or the reverse.
    fn warn_of_reordering(&mut self, file: &OpenFile) {
        let Ok(text) = str::from_utf8(&file.text) else { return };
        let reports_any = self.diagnostics.setting(Warning::BidiChars, file.here()).level > 1;
        let mut open: Vec<(usize, char)> = Vec::new();
        for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
            let fault = match character {
                '\n' => std::mem::take(&mut open)
                    .first()
                    .map(|it| (*it, "unpaired UTF-8 bidirectional control character")),
                _ if character.is_ascii() => None,
                END_OF_EMBEDDING => open.pop_if(|it| EMBEDDINGS.contains(it.1)).and(None),
                END_OF_ISOLATE => {
                    while open.pop().is_some_and(|it| !ISOLATES.contains(it.1)) {}
                    None
                }
                _ if ![EMBEDDINGS, ISOLATES, MARKS].iter().any(|it| it.contains(character)) => None,
                _ if reports_any => Some(((at, character), "found problematic Unicode character")),
                _ => {
                    open.extend((!MARKS.contains(character)).then_some((at, character)));
                    None
                }
            };
            if let Some(((at, control), fault)) = fault {
                let message = format!("{fault} U+{:04X}", u32::from(control));
                self.diagnostics.warning(Warning::BidiChars, file.span(at, at + 3), message);
            }
        }
    }

    /// Any that is left in the text was not replaced.
    fn warn_of_trigraphs(&mut self, file: &OpenFile) {
        let (text, mut position, mut is_comment) = (&file.text[..], 0, false);
        for third in trigraphs(text) {
            while position < third {
                (position, is_comment) = match text[position] {
                    b'"' | b'\'' => (skip::after_quoted(text, position), false),
                    b'/' => match skip::after_blanks(text, position, false) {
                        end if end > position => (end, true),
                        _ => (position + 1, false),
                    },
                    _ => (position + 1, false),
                };
            }
            if !is_comment {
                let message =
                    format!("trigraph ??{} ignored, use -trigraphs to enable", text[third] as char);
                self.diagnostics.warning(
                    Warning::Trigraphs,
                    file.span(third - 2, third + 1),
                    message,
                );
            }
        }
    }

    /// The comment lies from `start` to `end` in the current file. Returns where to go on.
    #[inline]
    pub(crate) fn pass_comment(&mut self, start: usize, end: usize) -> usize {
        if self.diagnostics.enabled(Warning::Comment) && !self.file.is_system {
            self.look_into_comment(start, end);
        }
        end
    }

    fn look_into_comment(&mut self, start: usize, end: usize) {
        let (at, message) = match &self.file.text[start..end] {
            [b'/', b'*', inner @ .., b'*', b'/'] => {
                (memmem::find(inner, b"/*").map(|at| start + 2 + at), "\"/*\" within comment")
            }
            text @ [b'/', b'/', ..] => {
                (memchr::memchr(b'\n', text).and(Some(start)), "multi-line comment")
            }
            _ => return,
        };
        let Some(span) = at.map(|at| self.file.span(at, at + 2)) else { return };
        // A line may be read twice, as when looking for an include guard.
        if self.diagnostics.list.last().is_none_or(|last| last.span != span) {
            self.diagnostics.warning(Warning::Comment, span, message);
        }
    }

    pub(crate) fn warn_of_missing_folders(&mut self) {
        let options = &self.options.preprocessor;
        if !self.diagnostics.enabled(Warning::MissingIncludeDirs) {
            return;
        }
        let lists = [
            &options.quote_folders,
            &options.include_folders,
            &options.system_folders,
            &options.last_folders,
        ];
        for folder in lists.into_iter().flatten() {
            if !self.search.has_folder(folder) {
                let message = format!("{folder}: No such file or directory");
                self.diagnostics.warning(Warning::MissingIncludeDirs, Span::NONE, message);
            }
        }
    }

    /// Whether the definition that has just been read, from the `name` on, speaks of falling through.
    pub(crate) fn mentions_fallthrough(&self, name: Span) -> bool {
        let text = self.sources.text(name.to(self.file.here()));
        let comments = memmem::find(text, b"/*").map_or(&[][..], |start| &text[start..]);
        let accepts_any =
            || self.diagnostics.setting(Warning::ImplicitFallthrough, name).level == 1;
        comments.windows(4).any(|it| it.eq_ignore_ascii_case(b"fall"))
            || !comments.is_empty() && accepts_any()
    }

    /// Whether the label at `span` comes from a macro with a comment about falling through.
    pub fn has_fallthrough_comment(&self, span: Span) -> bool {
        self.macros.fallthrough_uses.contains(&span)
    }

    pub(crate) fn warn_of_variadic_macro(&mut self, definition: &Macro) {
        if definition.form != Form::Variadic || !self.diagnostics.enabled(Warning::Pedantic) {
            return;
        }
        let last = self.macros.tokens[definition.parameters.end as usize - 1];
        let message = match self.spelling(last) {
            b"__VA_ARGS__" if self.options.standard >= Standard::C99 => return,
            b"__VA_ARGS__" => "anonymous variadic macros were introduced in C99",
            _ => "ISO C does not permit named variadic macros",
        };
        self.diagnostics.pedwarn(Warning::VariadicMacros, last.span, message);
    }

    /// A `defined` has come out of the macro that is used at `span`.
    pub(crate) fn warn_of_defined(&mut self, span: Span) {
        if self.diagnostics.enabled(Warning::ExpansionToDefined) && !self.is_in_system_macro() {
            let message = "this use of \"defined\" may not be portable";
            self.diagnostics.pedwarn(Warning::ExpansionToDefined, span, message);
        }
    }

    fn is_in_system_macro(&self) -> bool {
        let end = self.pending.iter().rfind(|token| token.kind == TokenKind::MacroEnd);
        end.is_some_and(|end| self.macros.definitions[MacroId::new(end.value as usize)].is_system)
    }

    /// The input has ended.
    pub(crate) fn warn_of_unused_macros(&mut self) {
        let main =
            self.sources.files.first().filter(|_| self.diagnostics.enabled(Warning::UnusedMacros));
        let Some(main) = main.map(|it| it.start..it.start + it.text.len() as u32) else { return };
        for definition in self.macros.definitions.iter().filter(|it| !it.is_used) {
            if main.contains(&definition.span.start) && !definition.is_system {
                let message = format!("macro \"{}\" is not used", &self.names[definition.name]);
                self.diagnostics.warning(Warning::UnusedMacros, definition.span, message);
            }
        }
    }
}
