//! Source text, and positions in it.

use std::sync::{Arc, OnceLock};

use crate::{IndexVec, define_id};

define_id! {
    /// One inclusion of a file.
    pub struct FileId;
}

/// A range of bytes in the [`SourceMap`], the end exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of code with no source.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of this span to the end of `last`, or of this span if that is later.
    #[inline]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.end) }
    }
}

/// A file's bytes, shared by all who read it.
pub type Text = Arc<[u8]>;

/// What `#line` says of the text from `offset` on.
#[derive(Clone)]
struct LineMarker {
    offset: u32,
    line: u32,
    file: Arc<str>,
    is_system: bool,
}

#[derive(Clone)]
pub struct SourceFile {
    pub name: String,
    pub text: Text,
    /// The offset of its first byte in the map.
    pub start: u32,
    pub included_at: Span,
    pub is_system: bool,
    pages: OnceLock<Vec<Page>>,
    markers: Vec<LineMarker>,
    /// The outermost uses of macros, in order, if they have been noted.
    macro_uses: Vec<Span>,
}

/// What precedes a page of a file. Any position is a short count away from one of these.
#[derive(Clone, Copy)]
struct Page {
    lines: u32,
    /// Where the line starts that the page starts in.
    line_start: u32,
}

const PAGE_BYTES: usize = 256;

impl Page {
    const FIRST: Page = Page { lines: 0, line_start: 0 };

    /// What precedes the end of `text`, which is at `start` in the file and follows this.
    fn after(self, start: usize, text: &[u8]) -> Page {
        let last = memchr::memrchr(b'\n', text);
        Page {
            lines: self.lines + memchr::memchr_iter(b'\n', text).count() as u32,
            line_start: last.map_or(self.line_start, |at| (start + at + 1) as u32),
        }
    }
}

impl SourceFile {
    fn pages(&self) -> &[Page] {
        self.pages.get_or_init(|| {
            let mut pages = Vec::with_capacity(self.text.len() / PAGE_BYTES + 1);
            pages.push(Page::FIRST);
            for (index, text) in self.text.chunks_exact(PAGE_BYTES).enumerate() {
                pages.push(pages[index].after(index * PAGE_BYTES, text));
            }
            pages
        })
    }

    /// The line and the column of the byte at `offset` in the map, whatever `#line` says.
    fn physical_place(&self, offset: u32) -> (u32, u32) {
        let end = self.text.len().min((offset - self.start) as usize);
        let start = end - end % PAGE_BYTES;
        let before = self.pages()[start / PAGE_BYTES].after(start, &self.text[start..end]);
        (before.lines + 1, offset - self.start - before.line_start + 1)
    }

    fn marker_at(&self, offset: u32) -> Option<&LineMarker> {
        self.markers[..self.markers.partition_point(|marker| marker.offset <= offset)].last()
    }
}

/// A place as people count it: from 1, columns in bytes. File and line follow `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// Every file that was read, laid end to end so that one `u32` names any byte.
#[derive(Clone, Default)]
pub struct SourceMap {
    pub files: IndexVec<FileId, SourceFile>,
    /// No further file starts before this offset.
    reserved: u32,
}

impl SourceMap {
    /// The offset that the next file will get.
    pub fn end(&self) -> u32 {
        let end = self.files.last().map_or(1, |last| last.start + last.text.len() as u32 + 1);
        end.max(self.reserved)
    }

    /// Leaves room for the last file to grow by `bytes`.
    pub fn reserve(&mut self, bytes: u32) {
        self.reserved = self.end() + bytes;
    }

    /// Lengthens a file into the room that was reserved for it.
    pub fn grow(&mut self, file: FileId, text: Text) {
        let file = &mut self.files[file];
        (file.text, file.pages) = (text, OnceLock::new());
    }

    pub fn add(&mut self, name: String, text: Text, included_at: Span, is_system: bool) -> FileId {
        let (start, pages, markers) = (self.end(), OnceLock::new(), Vec::new());
        let macro_uses = Vec::new();
        let file =
            SourceFile { name, text, start, included_at, is_system, pages, markers, macro_uses };
        self.files.push(file)
    }

    /// Numbers the line that starts at `offset`, and renames the file from there if `name` is given.
    pub fn mark_line(&mut self, offset: u32, line: u32, name: Option<&str>, is_system: bool) {
        let Some(id) = self.file_at(offset) else { return };
        let source = &mut self.files[id];
        let file = match (name, source.markers.last()) {
            (None, Some(previous)) => previous.file.clone(),
            _ => name.unwrap_or(&source.name).into(),
        };
        source.markers.push(LineMarker { offset, line, file, is_system });
    }

    pub fn file_at(&self, offset: u32) -> Option<FileId> {
        let following = self.files.raw.partition_point(|file| file.start <= offset);
        following.checked_sub(1).map(FileId::new)
    }

    pub fn position(&self, offset: u32) -> Option<Position<'_>> {
        let file = &self.files[self.file_at(offset)?];
        let (line, column) = file.physical_place(offset);
        Some(match file.marker_at(offset) {
            None => Position { file: &file.name, line, column },
            Some(marker) => {
                let distance = line - file.physical_place(marker.offset).0;
                Position { file: &marker.file, line: marker.line.wrapping_add(distance), column }
            }
        })
    }

    pub fn note_macro_use(&mut self, span: Span) {
        let Some(file) = self.file_at(span.start) else { return };
        let uses = &mut self.files[file].macro_uses;
        while uses.pop_if(|it| span.start <= it.start && it.end <= span.end).is_some() {}
        if uses.last().is_none_or(|it| it.end <= span.start) {
            uses.push(span);
        }
    }

    /// The position that a program reports. That of a macro's argument is the macro's.
    pub fn reported_position(&self, offset: u32) -> Option<Position<'_>> {
        let uses = &self.files[self.file_at(offset)?].macro_uses;
        let around = uses.get(uses.partition_point(|it| it.end <= offset));
        self.position(around.map_or(offset, |it| it.start.min(offset)))
    }

    /// The bytes that `span` covers; none if it is not within one file.
    pub fn text(&self, span: Span) -> &[u8] {
        let file = self.file_at(span.start).map(|id| &self.files[id]);
        let start = |file: &SourceFile| (span.start - file.start) as usize;
        let length = span.end.saturating_sub(span.start) as usize;
        file.and_then(|file| file.text.get(start(file)..start(file) + length)).unwrap_or_default()
    }

    /// Whether a `#line` governs the byte at `offset`.
    pub fn is_renumbered(&self, offset: u32) -> bool {
        self.file_at(offset).is_some_and(|id| self.files[id].marker_at(offset).is_some())
    }

    /// The text of the file that holds `offset`, cut in two there.
    pub fn around(&self, offset: u32) -> (&[u8], &[u8]) {
        let file = self.file_at(offset).map(|id| &self.files[id]);
        file.and_then(|it| it.text.split_at_checked((offset - it.start) as usize))
            .unwrap_or_default()
    }

    /// Whether `span` starts in a system header.
    pub fn is_system(&self, span: Span) -> bool {
        self.file_at(span.start).map(|id| &self.files[id]).is_some_and(|file| {
            file.marker_at(span.start).map_or(file.is_system, |marker| marker.is_system)
        })
    }
}
