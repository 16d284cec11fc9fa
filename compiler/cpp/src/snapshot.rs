//! The preprocessor's state after the `#include` lines that open a file, kept so that the next
//! version of the file need not read its headers again.

use gimlet_base::options::Clock;
use gimlet_base::{Diagnostics, FileSystem, Interner, Options, SourceMap, Text};

use crate::builtin::BuiltinState;
use crate::history::History;
use crate::include::OnceOnly;
use crate::lexer::OpenFile;
use crate::macros::Macros;
use crate::scan::Dialect;
use crate::search::{Headers, Search};
use crate::token::Spellings;
use crate::{Features, Preprocessor, skip, text};

/// The least and the most room that a file gets to grow in, between its headers' offsets and its own.
const ROOM: std::ops::Range<usize> = 1 << 20..1 << 28;

/// A main file that opens with `#include` lines.
pub struct Opening<'a> {
    name: &'a str,
    text: Text,
    /// Up to the newline after the last of them.
    length: usize,
    options: &'a Options,
    files: &'a dyn FileSystem,
    features: Features,
}

#[derive(Clone)]
pub struct Snapshot {
    options: Options,
    room: usize,
    names: Interner,
    sources: SourceMap,
    diagnostics: Diagnostics,
    spellings: Spellings,
    macros: Macros,
    file: OpenFile,
    once: OnceOnly,
    headers: Headers,
    builtins: BuiltinState,
    history: History,
}

impl Snapshot {
    /// Saves the rest of a small file from moving the tables.
    pub fn make_room(&mut self) {
        const TOKENS: usize = 512;
        self.names.reserve(TOKENS);
        self.macros.tokens.reserve(TOKENS);
    }
}

impl<'a> Opening<'a> {
    /// Takes what [`Preprocessor::new`] does.
    pub fn of(
        name: &'a str,
        text: Text,
        options: &'a Options,
        files: &'a dyn FileSystem,
        features: Features,
    ) -> Option<Self> {
        let text = text::prepare(text, &options.preprocessor).ok()?;
        let length = leading_includes(&text, Dialect::new(options))?;
        // What is said of a file's text as it is opened would cover only the opening lines.
        (text.len() < ROOM.end && !crate::warn::may_warn_of(&text)).then_some(Self {
            name,
            text,
            length,
            options,
            files,
            features,
        })
    }

    /// Runs `read` on the opening lines alone, and keeps the state that they leave, if they are
    /// without fault and would be the same at another time.
    pub fn snapshot<T>(&self, read: impl FnOnce(&mut Preprocessor) -> T) -> Option<(Snapshot, T)> {
        let lines = self.text[..self.length].into();
        let mut it = Preprocessor::new(self.name, lines, self.options, self.files, self.features);
        let room = (2 * self.text.len()).max(ROOM.start);
        it.sources.reserve(room as u32);
        let result = read(&mut it);
        if it.diagnostics.has_errors() || it.builtins.read_clock {
            return None;
        }
        let Preprocessor { names, sources, diagnostics, spellings, macros, file, builtins, .. } =
            it;
        let (options, once, headers, history) =
            (timeless(self.options), it.includes.once, it.search.headers, it.history);
        Some((
            Snapshot {
                options,
                room,
                names,
                sources,
                diagnostics,
                spellings,
                macros,
                file,
                once,
                headers,
                builtins,
                history,
            },
            result,
        ))
    }

    /// Whether reading the opening lines now would leave this state.
    pub fn matches(&self, snapshot: &Snapshot) -> bool {
        *snapshot.file.text == self.text[..self.length]
            && self.text.len() <= snapshot.room
            && snapshot.sources.files.first().is_some_and(|main| main.name == self.name)
            && snapshot.options == timeless(self.options)
            && snapshot.headers.are_current(self.files)
    }

    /// A preprocessor that goes on after the opening lines. The snapshot must match.
    pub fn resume(self, snapshot: Snapshot) -> Preprocessor<'a> {
        let Snapshot { names, sources, diagnostics, spellings, macros, builtins, history, .. } =
            snapshot;
        let mut it = Preprocessor {
            names,
            sources,
            diagnostics,
            spellings,
            macros,
            file: OpenFile { text: self.text.clone(), ..snapshot.file },
            builtins,
            history,
            ..Preprocessor::blank(
                self.options,
                Search::new(self.options, self.files),
                self.features,
            )
        };
        (it.includes.once, it.search.headers) = (snapshot.once, snapshot.headers);
        if let Some(main) = it.file.id {
            it.sources.grow(main, self.text);
        }
        it
    }
}

fn timeless(options: &Options) -> Options {
    let mut options = options.clone();
    options.preprocessor.clock = Clock::default();
    options
}

/// How much of the text is directives, up to the last `#include` or the `#endif` around it.
fn leading_includes(text: &[u8], dialect: Dialect) -> Option<usize> {
    let (mut position, mut depth, mut has_new_include, mut length) = (0, 0, false, None);
    loop {
        let hash = skip::after_blanks(text, position, true);
        if text.get(hash) != Some(&b'#') {
            return length;
        }
        let directive = &text[skip::after_blanks(text, hash + 1, false)..];
        position = skip::line_end(text, hash, dialect);
        depth +=
            i32::from(directive.starts_with(b"if")) - i32::from(directive.starts_with(b"endif"));
        has_new_include |= directive.starts_with(b"include");
        if depth == 0 && std::mem::take(&mut has_new_include) {
            length = Some(position);
        }
    }
}
