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

    /// From the start of this span to the end of `last`.
    #[inline]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.end) }
    }
}

pub struct SourceFile {
    pub name: String,
    pub text: Arc<[u8]>,
    /// The offset of its first byte in the map.
    pub start: u32,
    pub included_at: Span,
    pub is_system: bool,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32 + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

/// A place as people count it: from 1, columns in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

/// Every file that was read, laid end to end so that one `u32` names any byte.
#[derive(Default)]
pub struct SourceMap {
    pub files: IndexVec<FileId, SourceFile>,
}

impl SourceMap {
    pub fn add(
        &mut self,
        name: String,
        text: Arc<[u8]>,
        included_at: Span,
        is_system: bool,
    ) -> FileId {
        let start = self.files.last().map_or(1, |last| last.start + last.text.len() as u32 + 1);
        let line_starts = OnceLock::new();
        self.files.push(SourceFile { name, text, start, included_at, is_system, line_starts })
    }

    pub fn file_at(&self, offset: u32) -> Option<FileId> {
        let following = self.files.raw.partition_point(|file| file.start <= offset);
        following.checked_sub(1).map(FileId::new)
    }

    pub fn position(&self, offset: u32) -> Option<Position<'_>> {
        let file = &self.files[self.file_at(offset)?];
        let within = offset - file.start;
        let line = file.line_starts().partition_point(|&start| start <= within);
        let column = within - file.line_starts()[line - 1] + 1;
        Some(Position { file: &file.name, line: line as u32, column })
    }
}
