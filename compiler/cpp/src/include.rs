//! `#include`, and the stack of open files.

use std::collections::VecDeque;

use gimlet_base::{FxHashMap, Span, Text};

use crate::ahead::News;
use crate::define::Fault;
use crate::directive::Directive;
use crate::lexer::OpenFile;
use crate::print::FileChange;
use crate::search::{Found, Header};
use crate::{Dependency, Preprocessor, TokenKind, predefined, skip, text};

/// The names of the two files that hold the macros which a unit starts with.
pub(crate) const BUILT_IN: &str = "<built-in>";
pub(crate) const COMMAND_LINE: &str = "<command-line>";

const DEPTH_LIMIT: usize = 200;
const INCLUSION_LIMIT: usize = 1 << 20;
/// Keeps offsets in the source map within 32 bits.
const SIZE_LIMIT: usize = 1 << 31;

const CPP_HEADERS: &str = "algorithm array atomic bits/stdc++.h cassert chrono cmath cstddef cstdint \
    cstdio cstdlib cstring fstream functional iostream map memory optional set sstream string \
    string_view thread tuple type_traits unordered_map utility vector";

/// What is read before the main file's first line.
enum Prelude<'a> {
    Predefined,
    CommandLine,
    /// `-imacros`
    Macros(&'a str),
    /// The C library's own predefined macros.
    LibraryPredefined,
    /// `-include`
    Header(&'a str),
}

#[derive(Default)]
pub(crate) struct Includes<'a> {
    /// The files that wait for the current one to end.
    suspended: Vec<OpenFile>,
    /// The input ends with the file that has this many suspended.
    floor: usize,
    prelude: VecDeque<Prelude<'a>>,
    /// The main file's first line is still to come.
    pub is_in_prelude: bool,
    pub once: OnceOnly,
}

/// The files with `#pragma once`, by the length of their text. One file has many paths.
pub(crate) type OnceOnly = FxHashMap<usize, Vec<(String, Text)>>;

impl Includes<'_> {
    pub fn abandon(&mut self) {
        self.suspended.clear();
        self.prelude.clear();
    }

    pub fn depth(&self) -> usize {
        self.suspended.len()
    }

    fn spend(&mut self, path: &str, text: &Text) {
        self.once.entry(text.len()).or_default().push((path.into(), text.clone()));
    }
}

pub(crate) struct HeaderName {
    pub text: String,
    pub is_angled: bool,
    pub span: Span,
}

impl Preprocessor<'_> {
    /// Leaves an empty file current, whose end starts the prelude.
    pub(crate) fn open_main_file(&mut self, name: &str, text: Text) {
        let options = &self.options.preprocessor;
        let prelude = &mut self.includes.prelude;
        self.includes.is_in_prelude = !options.preprocessed;
        if !options.preprocessed {
            prelude.extend([Prelude::Predefined, Prelude::CommandLine]);
            prelude.extend(options.macro_includes.iter().map(|name| Prelude::Macros(name)));
            if !self.options.freestanding && !options.no_standard_folders {
                prelude.push_back(Prelude::LibraryPredefined);
            }
            prelude.extend(options.forced_includes.iter().map(|name| Prelude::Header(name)));
        }
        if let Some(main) = self.open(name.into(), text, Span::NONE, false) {
            self.includes.suspended.push(main);
        }
    }

    /// Adds a file to the source map.
    fn open(
        &mut self,
        name: String,
        text: Text,
        included_at: Span,
        is_system: bool,
    ) -> Option<OpenFile> {
        let base = self.sources.end();
        if base as usize + text.len() > SIZE_LIMIT {
            self.exceed_limit(included_at, "the size in bytes of all included text", SIZE_LIMIT);
            return None;
        }
        let prepared = text::prepare(text, &self.options.preprocessor);
        let text = prepared.clone().unwrap_or_default();
        self.tell(|| News::File { name: name.clone(), text: text.clone(), included_at, is_system });
        let id = self.sources.add(name, text.clone(), included_at, is_system);
        if let Err(cause) = prepared {
            self.fatal(Span { start: base, end: base }, cause);
            return None;
        }
        let file = OpenFile {
            first_token: base + skip::after_blanks(&text, 0, true) as u32,
            text,
            base,
            id: Some(id),
            is_system,
            outer_conditionals: self.conditionals.len(),
            ..OpenFile::default()
        };
        self.warn_of_text(&file);
        Some(file)
    }

    fn enter(&mut self, file: OpenFile) {
        self.includes.suspended.push(std::mem::replace(&mut self.file, file));
        self.announce(self.file.here(), FileChange::Enter);
    }

    /// Goes on with the file that waits for this one. Returns whether there is one.
    #[cold]
    pub(crate) fn leave_file(&mut self) -> bool {
        self.reject_open_conditionals();
        if self.includes.depth() == self.includes.floor {
            return false;
        }
        let Some(resumed) = self.includes.suspended.pop() else { return false };
        let left = std::mem::replace(&mut self.file, resumed);
        // Past the prelude, reading stopped at the newline that ends an `#include`.
        let next_line = self.file.position + usize::from(self.file.position > 0);
        let next_line = next_line.min(self.file.text.len());
        let change = if left.id.is_some() { FileChange::Return } else { FileChange::Rename };
        let place = self.file.span(next_line, next_line);
        if left.header.is_some() {
            self.record_exit();
        }
        if self.includes.depth() > 0 || !self.includes.is_in_prelude {
            self.announce(place, change);
            return true;
        }
        self.diagnostics.resume_at(place.start, false);
        if left.header.is_some() {
            self.print_prelude_marker(COMMAND_LINE, FileChange::Return);
        }
        while self.includes.depth() == 0 && self.includes.is_in_prelude {
            match self.includes.prelude.pop_front() {
                Some(item) => self.start_prelude(item),
                None => {
                    self.includes.is_in_prelude = false;
                    self.print_file_change(place, FileChange::Rename);
                }
            }
        }
        true
    }

    /// Whether the text being read is the predefined macros or those of the command line.
    pub(crate) fn is_in_definitions(&self) -> bool {
        let name = self.file.id.map_or("", |id| &self.sources.files[id].name);
        name == BUILT_IN || name == COMMAND_LINE
    }

    fn start_prelude(&mut self, item: Prelude) {
        let forced =
            |name: &str| HeaderName { text: name.into(), is_angled: false, span: Span::NONE };
        match item {
            Prelude::Predefined => {
                self.enter_definitions(BUILT_IN, predefined::predefined(self.options), true)
            }
            Prelude::CommandLine => {
                let text = predefined::command_line(self.options);
                self.enter_definitions(COMMAND_LINE, text, false)
            }
            Prelude::LibraryPredefined => {
                if let Ok(Some(found)) =
                    self.search.find("stdc-predef.h", None, self.search.first_angled)
                {
                    self.enter_header(found, Span::NONE);
                }
            }
            Prelude::Header(name) | Prelude::Macros(name) => {
                let result = self.search.find_or_precompiled(name, Some("."), 0);
                if let Some(found) = self.require(result, &forced(name)) {
                    self.enter_header(found, Span::NONE);
                }
                if matches!(item, Prelude::Macros(_)) && self.includes.depth() > 0 {
                    self.includes.floor = 1;
                    while self.next_expanded().kind != TokenKind::Eof {}
                    self.includes.floor = 0;
                }
            }
        }
    }

    fn enter_definitions(&mut self, name: &str, text: String, is_system: bool) {
        if let Some(file) = self.open(name.into(), text.into_bytes().into(), Span::NONE, is_system)
        {
            self.includes.suspended.push(std::mem::replace(&mut self.file, file));
            self.diagnostics.resume_at(self.file.here().start, is_system);
            self.print_prelude_marker(name, FileChange::Rename);
        }
    }

    pub(crate) fn include(&mut self, directive: Directive) -> Result<(), Fault> {
        let name = self.header_name(directive.name())?;
        let extra = self.next_expanded();
        self.reject_extra_token(directive, extra);
        self.end_directive();
        if self.options.preprocessor.print_includes {
            let [open, close] = if name.is_angled { ['<', '>'] } else { ['"'; 2] };
            let line = format!("#{} {open}{}{close}", directive.name(), name.text);
            self.print_directive(name.span, &line);
        }
        let result = self.find_header(&name, directive == Directive::IncludeNext, true);
        if let Some(found) = self.require(result, &name) {
            match directive {
                Directive::Import => self.import(found, name.span),
                _ => self.enter_header(found, name.span),
            }
        }
        Ok(())
    }

    /// `<name>` or `"name"`, as written or as macros make it.
    pub(crate) fn header_name(&mut self, operator: &str) -> Result<HeaderName, Fault> {
        let name = match self.written_header_name() {
            Some(name) => name,
            None => self.computed_header_name(operator)?,
        };
        match name.text.is_empty() {
            true => Err((name.span, format!("empty filename in #{operator}"))),
            false => Ok(name),
        }
    }

    /// In a name as written, `//` starts no comment and `\` no escape.
    fn written_header_name(&mut self) -> Option<HeaderName> {
        let start = skip::after_blanks(&self.file.text, self.file.position, false);
        let (close, rest) = match &self.file.text[start..] {
            _ if !self.pending.is_empty() => return None,
            [b'<', rest @ ..] => (b'>', rest),
            [b'"', rest @ ..] => (b'"', rest),
            _ => return None,
        };
        let length = memchr::memchr2(close, b'\n', rest).filter(|&length| rest[length] == close)?;
        let text = String::from_utf8_lossy(&rest[..length]).into_owned();
        self.file.position = start + length + 2;
        Some(HeaderName {
            text,
            is_angled: close == b'>',
            span: self.file.span(start, start + length + 2),
        })
    }

    fn computed_header_name(&mut self, operator: &str) -> Result<HeaderName, Fault> {
        let first = self.next_expanded();
        let text = match (first.kind, self.spelling(first)) {
            (TokenKind::String, [b'"', text @ .., _]) => text.to_vec(),
            (TokenKind::Less, _) => {
                let mut words = Vec::new();
                loop {
                    // As in gcc, `< FOLDER FILE >` has no space between the two.
                    let token = self.next_expanded_unspaced();
                    match token.kind {
                        TokenKind::Greater => break self.spell_all(&words),
                        _ if token.is_end() => {
                            return Err((token.span, "missing terminating > character".into()));
                        }
                        _ => words.push(token),
                    }
                }
            }
            _ => {
                return Err((
                    first.span,
                    format!("#{operator} expects \"FILENAME\" or <FILENAME>"),
                ));
            }
        };
        let text = String::from_utf8_lossy(&text).into_owned();
        Ok(HeaderName { text, is_angled: first.kind == TokenKind::Less, span: first.span })
    }

    pub(crate) fn find_header(
        &mut self,
        name: &HeaderName,
        is_next: bool,
        is_needed: bool,
    ) -> Result<Option<Found>, String> {
        let includer = self.file.id.map_or("", |id| &self.sources.files[id].name);
        let (nearby, first) = match self.file.next_folder {
            Some(next) if is_next => (None, next),
            _ if name.is_angled => (None, self.search.first_angled),
            _ if self.options.preprocessor.ignores_own_folder => (None, 0),
            _ => (Some(&includer[..includer.len() - last_component(includer).len()]), 0),
        };
        match is_needed {
            true => self.search.find_or_precompiled(&name.text, nearby, first),
            false => self.search.find(&name.text, nearby, first),
        }
    }

    /// Reports a search that failed.
    pub(crate) fn require(
        &mut self,
        result: Result<Option<Found>, String>,
        name: &HeaderName,
    ) -> Option<Found> {
        let HeaderName { text, span, is_angled } = name;
        match result {
            Ok(Some(found)) => return Some(found),
            Ok(None) if self.options.preprocessor.allow_missing_headers => {
                let is_system = *is_angled || self.file.is_system;
                self.search.headers.dependencies.push(Dependency { path: text.clone(), is_system });
            }
            Ok(None) if CPP_HEADERS.split(' ').any(|header| header == text) => {
                self.fatal(*span, format!("{text} is a C++ header, and Gimlet compiles only C"));
            }
            Ok(None) if text.ends_with("intrin.h") && *is_angled => {
                self.fatal(*span, format!("{text} is not supported: the intrinsics go up to AVX2"));
            }
            Ok(None) => self.fatal(*span, format!("{text}: No such file or directory")),
            Err(message) => self.fatal(*span, message),
        }
        None
    }

    fn enter_header(&mut self, found: Found, included_at: Span) {
        let is_system = found.is_system || self.file.is_system;
        self.search.headers.depend_on(found.header, is_system);
        let Header { guard, ref text, .. } = self.search.headers.list[found.header];
        if guard.is_some_and(|guard| self.macros.is_defined(guard)) {
            return;
        }
        let mut spent = self.includes.once.get(&text.len()).into_iter().flatten();
        if spent.any(|(path, text)| self.search.is_same_file(found.header, path, text)) {
            return;
        }
        let header = &self.search.headers.list[found.header];
        let deepest = self.options.preprocessor.include_depth.unwrap_or(DEPTH_LIMIT);
        if self.includes.depth() + 1 >= deepest {
            self.exceed_limit(included_at, "the nesting of #include", deepest);
        } else if self.sources.files.len() >= INCLUSION_LIMIT {
            self.exceed_limit(included_at, "the number of inclusions", INCLUSION_LIMIT);
        } else if let Some(file) =
            self.open(header.path.clone(), header.text.clone(), included_at, is_system)
        {
            self.enter(OpenFile {
                header: Some(found.header),
                next_folder: Some(found.next_folder),
                ..file
            });
            self.record_entry(included_at);
        }
    }

    /// `#import` reads a file only if nothing has, and then nothing else does.
    fn import(&mut self, found: Found, included_at: Span) {
        let mut read = self.sources.files.iter();
        if !read.any(|file| self.search.is_same_file(found.header, &file.name, &file.text)) {
            self.enter_header(found, included_at);
        }
        let Header { path, text, .. } = &self.search.headers.list[found.header];
        self.includes.spend(path, text);
    }

    /// `#pragma once`
    pub(crate) fn include_only_once(&mut self) {
        if let Some(header) = self.file.header.map(|id| &self.search.headers.list[id]) {
            self.includes.spend(&header.path, &header.text);
        } else if let Some(main) = self.file.id.map(|id| &self.sources.files[id]) {
            self.includes.spend(&main.name, &main.text);
        }
    }
}

fn last_component(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, last)| last)
}
