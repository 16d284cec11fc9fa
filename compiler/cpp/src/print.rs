//! `-E`: the unit's tokens as text, laid out as gcc does, since tools parse it.

use gimlet_base::Span;
use gimlet_base::options::KeptComments;

use crate::builtin::quote;
use crate::include::BUILT_IN;
use crate::macros::{Form, MacroId};
use crate::token::flag;
use crate::{BUILTIN_HEADER_FOLDER, Preprocessor, Token, TokenKind, scan};

/// A longer run of empty lines becomes a line marker.
const MOST_EMPTY_LINES: u32 = 7;
const SIZE_LIMIT: usize = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileChange {
    Enter,
    Return,
    Rename,
}

#[derive(Default)]
pub(crate) struct Printer {
    text: Vec<u8>,
    /// The source line that the output's last line stands for.
    line: u32,
    /// Where the last token starts in `text`.
    last_token: usize,
    in_pragma: bool,
    /// The last token was written in a system header, if only in a macro there.
    was_system: bool,
}

impl Printer {
    fn is_at_line_start(&self) -> bool {
        self.text.last().is_none_or(|&last| last == b'\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push(b'\n');
            self.line = self.line.wrapping_add(1);
        }
    }
}

impl Preprocessor<'_> {
    /// Preprocesses the whole unit.
    pub fn print(&mut self, working_folder: &str) -> Vec<u8> {
        (self.printer, self.is_printing) = (Some(Box::default()), true);
        self.keeps_comments = self.prints_comments(KeptComments::OutsideDirectives);
        if let Some(main) = self.sources.files.first().filter(|_| self.includes.is_in_prelude) {
            self.print_prelude_marker(&main.name.clone(), FileChange::Rename);
            if self.options.preprocessor.names_working_folder.unwrap_or(self.options.debug_info) {
                let folder = format!("{working_folder}//");
                self.with_printer(|this, it| {
                    this.write_marker(it, 1, &folder, FileChange::Rename, false)
                });
            }
        }
        loop {
            let token = self.next_expanded();
            if token.kind == TokenKind::Eof {
                break;
            }
            if self.with_printer(|this, printer| this.print_token(printer, token)) > SIZE_LIMIT {
                self.exceed_limit(token.span, "the size in bytes of the output", SIZE_LIMIT);
            }
        }
        let mut printer = self.printer.take().unwrap_or_default();
        printer.end_line();
        if self.options.preprocessor.print_macros_only {
            return self
                .macros
                .in_force()
                .into_iter()
                .flat_map(|id| self.definition_line(id))
                .collect();
        }
        printer.text
    }

    /// Does nothing unless under `-E`. Returns the size of the output.
    #[inline]
    fn with_printer(&mut self, action: impl FnOnce(&mut Self, &mut Printer)) -> usize {
        let Some(mut printer) = self.printer.take() else { return 0 };
        action(self, &mut printer);
        self.printer.insert(printer).text.len()
    }

    fn print_token(&self, printer: &mut Printer, token: Token) {
        let origin = if self.pending.is_empty() { token.span } else { self.expansion.outermost };
        match token.kind {
            TokenKind::Pragma => {
                self.start_line(printer, origin);
                printer.text.extend_from_slice(b"#pragma");
                printer.last_token = printer.text.len() - 1;
                printer.in_pragma = true;
            }
            TokenKind::PragmaEnd => {
                printer.end_line();
                printer.in_pragma = false;
            }
            _ => {
                let has_marker = self.print_change_of_origin(printer, token, origin);
                if !has_marker {
                    self.print_space(printer, token, origin);
                }
                let start = printer.text.len();
                printer.text.extend_from_slice(self.spelling(token));
                let is_adjacent = start > 0 && !matches!(printer.text[start - 1], b' ' | b'\n');
                // Two dots stay together, as in a linker script's `.data..percpu`.
                let is_third_dot = token.kind == TokenKind::Dot && printer.text.ends_with(b"...");
                let needs_space = is_third_dot
                    || is_adjacent
                        && self.would_merge(
                            &printer.text[printer.last_token..],
                            start - printer.last_token,
                        );
                if needs_space {
                    printer.text.insert(start, b' ');
                }
                printer.last_token = start + usize::from(needs_space);
                if matches!(token.kind, TokenKind::String | TokenKind::Comment) {
                    let newlines = memchr::memchr_iter(b'\n', self.spelling(token)).count();
                    printer.line = printer.line.wrapping_add(newlines as u32);
                }
            }
        }
    }

    /// Marks where a system header's macro begins or ends, so that compiling the output gives no
    /// warning about it. Returns whether that happens at this token.
    fn print_change_of_origin(&self, printer: &mut Printer, token: Token, origin: Span) -> bool {
        let is_system = token.has(flag::FROM_SYSTEM) || self.file.is_system;
        if is_system == printer.was_system
            || token.has(flag::PREDEFINED)
            || printer.in_pragma
            || !self.follows_lines()
        {
            return false;
        }
        printer.was_system = is_system;
        let Some(position) = self.sources.position(origin.start) else { return false };
        self.write_marker(printer, position.line, position.file, FileChange::Rename, is_system);
        self.indent(printer, token, position.column);
        true
    }

    /// Keeping the lines true for the compiler would break statements for an assembler.
    fn follows_lines(&self) -> bool {
        !self.dialect.assembly && !self.options.preprocessor.no_line_markers
    }

    fn indent(&self, printer: &mut Printer, token: Token, column: u32) {
        // At the margin, a `#` would be read as a directive.
        let least = u32::from(token.kind == TokenKind::Hash);
        printer.text.resize(printer.text.len() + (column - 1).clamp(least, 256) as usize, b' ');
    }

    fn print_space(&self, printer: &mut Printer, token: Token, origin: Span) {
        if !token.has(flag::LAYOUT) && !printer.is_at_line_start() {
            return;
        }
        let place = self.sources.position(origin.start);
        let (line, column) = place.map_or((printer.line, 1), |place| (place.line, place.column));
        let starts_line =
            token.has(flag::LINE_START) || self.follows_lines() && line > printer.line;
        if printer.is_at_line_start() || starts_line && !printer.in_pragma {
            self.start_line(printer, origin);
            self.indent(printer, token, column);
        } else {
            printer.text.push(b' ');
        }
    }

    /// Whether two tokens, the first of `length` bytes, would be read as something else.
    fn would_merge(&self, both: &[u8], length: usize) -> bool {
        if both.starts_with(b"/*") && length > 1 {
            return false;
        }
        matches!(both.split_at(length), (b"/", [b'/' | b'*', ..]) | (b"%:", b"%"))
            || scan::scan(both, self.dialect).1 > length
    }

    /// Starts a line that stands for the one where `place` is.
    fn start_line(&self, printer: &mut Printer, place: Span) {
        printer.end_line();
        let Some(position) = self.sources.position(place.start) else { return };
        match position.line.wrapping_sub(printer.line) {
            _ if self.options.preprocessor.no_line_markers => {}
            gap @ ..=MOST_EMPTY_LINES => {
                printer.text.resize(printer.text.len() + gap as usize, b'\n')
            }
            _ => self.print_marker(printer, place, FileChange::Rename),
        }
        printer.line = position.line;
    }

    fn print_marker(&self, printer: &mut Printer, place: Span, change: FileChange) {
        if let Some(position) = self.sources.position(place.start) {
            printer.was_system = self.sources.is_system(place);
            self.write_marker(printer, position.line, position.file, change, printer.was_system);
        }
    }

    fn write_marker(
        &self,
        printer: &mut Printer,
        line: u32,
        file: &str,
        change: FileChange,
        is_system: bool,
    ) {
        printer.end_line();
        printer.line = line;
        if !self.options.preprocessor.no_line_markers {
            let change = match change {
                FileChange::Enter => " 1",
                FileChange::Return => " 2",
                FileChange::Rename => "",
            };
            let system = if is_system { " 3 4" } else { "" };
            // Tools take any other name in a marker for a file on the disk.
            let file = quote(if file.starts_with(BUILTIN_HEADER_FOLDER) { BUILT_IN } else { file });
            printer.text.extend(format!("# {line} {file}{change}{system}\n").bytes());
        }
    }

    /// What comes before the main file's first line is on line 0.
    pub(crate) fn print_prelude_marker(&mut self, file: &str, change: FileChange) {
        self.with_printer(|this, printer| {
            printer.was_system = false;
            this.write_marker(printer, 0, file, change, false);
        });
    }

    pub(crate) fn print_file_change(&mut self, place: Span, change: FileChange) {
        self.with_printer(|this, printer| {
            let included_at = this.file.id.map(|id| this.sources.files[id].included_at);
            if let Some(directive) = included_at.filter(|_| change == FileChange::Enter) {
                this.start_line(printer, directive);
            }
            this.print_marker(printer, place, change);
        });
    }

    /// Shows a directive that has been run, on its own line.
    pub(crate) fn print_directive(&mut self, place: Span, text: &(impl AsRef<[u8]> + ?Sized)) {
        self.with_printer(|this, printer| {
            if !this.is_in_definitions() {
                this.start_line(printer, place);
            }
            printer.text.extend(text.as_ref());
            printer.end_line();
        });
    }

    /// `-dD`: shows the `#define` or `#undef` just run.
    #[inline]
    pub(crate) fn print_definition(&mut self, name: Token) {
        if self.options.preprocessor.print_definitions && self.is_printing {
            let text = match self.macros.lookup(name.name()) {
                None => format!("#undef {}", self.show(name)).into_bytes(),
                _ if self.options.preprocessor.print_names_only => {
                    format!("#define {}", self.show(name)).into_bytes()
                }
                Some(id) => [b"#define ", &self.definition_text(id)[..]].concat(),
            };
            self.print_directive(name.span, &text);
        }
    }

    fn definition_line(&mut self, id: MacroId) -> Vec<u8> {
        match self.definition_text(id) {
            text if text.is_empty() => text,
            text => [b"#define ", &text[..], b"\n"].concat(),
        }
    }

    /// What follows `#define`. A built-in macro has nothing.
    pub(crate) fn definition_text(&mut self, id: MacroId) -> Vec<u8> {
        let definition = self.definition(id);
        let parameters = &self.macros.tokens[definition.parameters.range()];
        let list = parameters.iter().map(|&name| self.show(name)).collect::<Vec<_>>().join(",");
        let list = match definition.form {
            Form::Builtin(_) => return Vec::new(),
            Form::Function => format!("({list})"),
            Form::Variadic => format!("({}...)", list.trim_end_matches("__VA_ARGS__")),
            _ => String::new(),
        };
        let mut text = format!("{}{list} ", &self.names[definition.name]).into_bytes();
        self.print_body(&self.macros.tokens[definition.body.range()], parameters, &mut text);
        text
    }

    fn print_body(&self, mut body: &[Token], parameters: &[Token], text: &mut Vec<u8>) {
        while let Some(&token) = body.split_off_first() {
            text.extend(token.has(flag::SPACE_BEFORE).then_some(b' '));
            text.extend(token.has(flag::STRINGIFY).then_some(b'#'));
            match token.kind {
                TokenKind::Parameter => {
                    text.extend(self.spelling(parameters[token.value as usize]))
                }
                TokenKind::VaOpt => {
                    text.extend(b"__VA_OPT__(");
                    let inner = body.split_off(..token.value as usize).unwrap_or_default();
                    self.print_body(inner, parameters, text);
                    text.push(b')');
                }
                _ => text.extend(self.spelling(token)),
            }
            if token.has(flag::PASTE_NEXT) {
                text.extend(b" ##");
            }
        }
    }
}
