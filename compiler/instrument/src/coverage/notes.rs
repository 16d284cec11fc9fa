//! Writes a `.gcno` file, in the format of gcc 12: each function's flow graph, and the lines of
//! each node.
//!
//! All numbers are words of four bytes. A record is a tag, a length in bytes, and its contents.

use std::hash::{BuildHasher, Hash};

use gimlet_base::source::Position;
use gimlet_base::{FxHashMap, Options, Span};
use gimlet_gimple::Function;

use super::flow::{ENTRY, Flow};
use crate::Source;

/// Stands for 12.2, in the notes and in the program's tables.
pub const VERSION: u32 = u32::from_be_bytes(*b"B22*");
const MAGIC: u32 = u32::from_be_bytes(*b"gcno");

const FUNCTION: u32 = 0x0100_0000;
const BLOCKS: u32 = 0x0141_0000;
const ARCS: u32 = 0x0143_0000;
const LINES: u32 = 0x0145_0000;

/// The same on every machine.
fn checksum(value: impl Hash) -> u32 {
    FxHashMap::<(), ()>::default().hasher().hash_one(value) as u32
}

/// By these three words gcov matches a function's counts to its notes.
pub type Identity = [u32; 3];

pub struct Notes<'a> {
    source: Source<'a>,
    options: &'a Options,
    records: Words,
    functions: u32,
}

#[derive(Default)]
struct Words(Vec<u8>);

impl Words {
    fn put(&mut self, words: &[u32]) {
        self.0.extend(words.iter().flat_map(|it| it.to_le_bytes()));
    }

    fn text(&mut self, text: &str) {
        self.put(&[text.len() as u32 + 1]);
        self.0.extend(text.bytes().chain([0]));
    }

    fn record(&mut self, tag: u32, write: impl FnOnce(&mut Words)) {
        let mut contents = Words::default();
        write(&mut contents);
        self.put(&[tag, contents.0.len() as u32]);
        self.0.append(&mut contents.0);
    }
}

impl<'a> Notes<'a> {
    pub fn new(source: Source<'a>, options: &'a Options) -> Self {
        Self { source, options, records: Words::default(), functions: 0 }
    }

    fn position(&self, span: Span) -> Option<Position<'a>> {
        self.source.map.reported_position(span.start)
    }

    fn path(&self, file: &str) -> String {
        let coverage = &self.options.coverage;
        match coverage.absolute_paths {
            true => coverage.prefix_map.apply(&super::unit::absolute(self.source.folder, file)),
            false => coverage.prefix_map.apply(file),
        }
    }

    pub fn add(&mut self, name: &str, function: &Function, flow: &Flow) -> Identity {
        let nowhere = Position { file: self.source.name, line: 0, column: 0 };
        let [start, end] =
            [function.span, function.end].map(|it| self.position(it).unwrap_or(nowhere));
        let end = if end.file == start.file && end.line >= start.line { end } else { start };
        let shape: Vec<_> = flow.arcs.iter().map(|it| (it.from, it.to)).collect();
        self.functions += 1;
        let identity = [self.functions, checksum((name, start.line)), checksum(shape)];
        let path = self.path(start.file);
        self.records.record(FUNCTION, |out| {
            out.put(&identity);
            out.text(name);
            // The source has it; it is not made by the compiler.
            out.put(&[0]);
            out.text(&path);
            out.put(&[start.line, start.column, end.line, end.column]);
        });
        self.records.record(BLOCKS, |out| out.put(&[flow.nodes.len() as u32]));
        for arcs in flow.arcs.chunk_by(|a, b| a.from == b.from) {
            self.records.record(ARCS, |out| {
                out.put(&[arcs[0].from]);
                for arc in arcs {
                    let flags = [arc.is_on_tree, arc.is_fake(), arc.falls_through];
                    out.put(&[
                        arc.to,
                        flags.iter().rfold(0, |high, &low| high << 1 | u32::from(low)),
                    ]);
                }
            });
        }
        let first = flow.arcs.iter().find(|it| it.from == ENTRY).map(|it| it.to);
        for (node, statements) in (0..).zip(&flow.nodes) {
            let head = (Some(node) == first).then_some(function.span);
            self.add_lines(
                node,
                head.into_iter().chain(statements.iter().map(|&it| function[it].location.span)),
            );
        }
        identity
    }

    /// A zero and a name begin the lines of each file, and a zero and no name end the list.
    fn add_lines(&mut self, node: u32, spans: impl Iterator<Item = Span>) {
        let mut lines: Vec<_> =
            spans.filter_map(|it| self.position(it)).map(|it| (it.file, it.line)).collect();
        lines.retain(|&(_, line)| line != 0);
        lines.dedup();
        let files = lines.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let mut numbers: Vec<u32> = run.iter().map(|it| it.1).collect();
            // gcov would add the node's count once for each mention.
            numbers.sort_unstable();
            numbers.dedup();
            (self.path(run[0].0), numbers)
        });
        let files: Vec<_> = files.collect();
        if files.is_empty() {
            return;
        }
        self.records.record(LINES, |out| {
            out.put(&[node]);
            for (path, numbers) in &files {
                out.put(&[0]);
                out.text(path);
                out.put(numbers);
            }
            out.put(&[0, 0]);
        });
    }

    /// The file, and its stamp: gcov takes only counts that have the same.
    pub fn finish(self) -> (Vec<u8>, u32) {
        let (mut file, stamp) = (Words::default(), checksum(&self.records.0));
        file.put(&[MAGIC, VERSION, stamp, 0]);
        file.text(self.source.folder);
        // gcov may mark the lines of which only a part has run.
        file.put(&[1]);
        file.0.extend(self.records.0);
        (file.0, stamp)
    }
}
