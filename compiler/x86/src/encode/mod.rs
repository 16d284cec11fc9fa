//! The encoder: a finished function to bytes, with a fix-up for each address that it cannot know.

mod buffer;
mod instruction;

use gimlet_base::{Diagnostic, IndexVec};

pub use buffer::pad_with_nops;
pub(crate) use buffer::{Buffer, Layout, Mark};

use crate::assembler::{Assembled, Assembler};
use crate::{Anchor, Cfi, Function, Insn, Item, Label};

/// Bytes that are placed in a section as one piece.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub fixups: Vec<Fixup>,
    pub alignment: u32,
}

/// A field that must come to hold `target + addend - minus`, less its own address if it is relative.
#[derive(Clone, Copy, Debug)]
pub struct Fixup {
    pub offset: u32,
    pub kind: FixupKind,
    pub target: Anchor,
    pub minus: Anchor,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixupKind {
    /// Of so many bytes.
    Absolute(u8),
    /// 32 bits that the processor sign-extends.
    Signed32,
    Relative8,
    Relative32,
    /// The 32-bit displacement of a direct call or jump.
    Branch,
    /// That of `mov x(%rip), %r64`.
    RipLoad,
    /// That of `call *x(%rip)` or `jmp *x(%rip)`.
    RipBranch,
}

impl Fixup {
    #[inline]
    fn new(offset: usize, kind: FixupKind, target: Anchor, addend: i64) -> Fixup {
        Fixup { offset: offset as u32, kind, target, minus: Anchor::None, addend }
    }
}

impl FixupKind {
    #[inline]
    pub fn size(self) -> usize {
        match self {
            FixupKind::Absolute(size) => size.into(),
            FixupKind::Relative8 => 1,
            _ => 4,
        }
    }

    #[inline]
    pub fn is_relative(self) -> bool {
        !matches!(self, FixupKind::Absolute(_) | FixupKind::Signed32)
    }
}

/// A function's machine code. Offsets count from its entry.
#[derive(Clone, Debug, Default)]
pub struct Encoded {
    pub code: Chunk,
    /// Where each item starts, and then where the last one ends.
    pub item_offsets: Vec<u32>,
    /// A label that no item places is at the end.
    pub label_offsets: IndexVec<Label, u32>,
    pub frame_rules: Vec<(u32, Cfi)>,
    /// What its `asm` statements made besides code in line.
    pub assembled: Option<Box<Assembled>>,
}

/// Encodes a function with no `asm` statement. The others need a [`UnitAssembler`](crate::assembler::UnitAssembler).
pub fn encode(function: &Function) -> Encoded {
    lay_out(function, None).expect("only an 'asm' statement can fail").0
}

pub(crate) fn lay_out(
    function: &Function,
    mut assembler: Option<&mut Assembler>,
) -> Result<(Encoded, Layout), Diagnostic> {
    let mut buffer = Buffer::with_capacity(function.items.len() * 4);
    let mut marks = Vec::with_capacity(function.items.len() + 1);
    let mut labels: Vec<Option<Mark>> = vec![None; function.label_count];
    let mut frame_rules = Vec::new();
    for item in &function.items {
        marks.push(buffer.mark());
        match item {
            Item::Insn(insn, _) => {
                debug_assert!(insn.is_strict(), "{insn:?} is not an instruction");
                match insn.row().prelude {
                    None => encode_part(&mut buffer, insn),
                    Some(_) => insn.parts().for_each(|part| encode_part(&mut buffer, &part)),
                }
            }
            Item::Asm(asm, origin) => {
                let span = origin.location.span;
                let assembler = assembler.as_mut().expect("a function with 'asm' has an assembler");
                let outcome = assembler.statement((asm, span), &mut buffer, &mut frame_rules);
                outcome.map_err(|message| Diagnostic::error(span, message))?;
            }
            Item::Label(label) => labels[label.index()] = Some(buffer.mark()),
            &Item::Align { log2, max_skip } => buffer.align(1 << log2, max_skip.into(), None),
            &Item::Cfi(rule) => frame_rules.push((buffer.mark(), rule)),
            Item::PrologueEnd | Item::Statement(_) => {}
        }
    }
    let end = buffer.mark();
    marks.push(end);
    let (mut code, layout) = buffer.finish(&|target| match target {
        Anchor::Label(label) => Some(labels[label.index()].unwrap_or(end)),
        _ => assembler.as_ref()?.find_in_function(target),
    });
    code.alignment = code.alignment.max(function.alignment);
    let encoded = Encoded {
        code,
        item_offsets: marks.iter().map(|&mark| layout.offset(mark)).collect(),
        label_offsets: labels.iter().map(|mark| layout.offset(mark.unwrap_or(end))).collect(),
        frame_rules: frame_rules.iter().map(|&(mark, rule)| (layout.offset(mark), rule)).collect(),
        assembled: None,
    };
    Ok((encoded, layout))
}

#[inline]
fn encode_part(buffer: &mut Buffer, part: &Insn) {
    buffer.instruction(part, part.form().expect("a strict insn has a form"));
}

/// The length of one of [`Insn::parts`], unless it is a jump.
pub fn encoded_len(part: &Insn) -> u32 {
    let mut buffer = Buffer::default();
    encode_part(&mut buffer, part);
    buffer.finish(&|_| None).0.bytes.len() as u32
}
