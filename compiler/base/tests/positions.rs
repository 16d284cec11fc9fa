//! Lines and columns, which are counted from the start of a page.

use gimlet_base::{SourceMap, Span};

#[test]
fn every_byte_has_its_line_and_column() {
    let lengths = [0, 3, 251, 0, 255, 256, 700, 1, 0, 66];
    let text = lengths.map(|length| "x".repeat(length)).join("\n");
    let mut sources = SourceMap::default();
    let file = sources.add("a.c".into(), text.as_bytes().into(), Span::NONE, false);
    let mut offset = sources.files[file].start;
    for (line, length) in (1..).zip(lengths) {
        for column in 1..=length as u32 + 1 {
            let position = sources.position(offset).unwrap();
            assert_eq!((position.line, position.column), (line, column));
            offset += 1;
        }
    }
}
