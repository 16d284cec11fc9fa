//! A growing stretch of code, and branch relaxation.
//!
//! Bytes of known size are written at once. Jumps and alignments are noted as gaps between them. At the end every
//! jump starts short, and those that do not reach are lengthened until all do.

use super::instruction::{Fields, write_int};
use super::{Chunk, Fixup, FixupKind};
use crate::md::Form;
use crate::{Anchor, Cond, Insn, Operand, pat};

/// Each round lengthens at least one jump. Real code settles in a few; after this many, all are made long.
const MAX_ROUNDS: usize = 24;

/// A position in a [`Buffer`], whose offset is known only after relaxation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    bytes: u32,
    gaps: u32,
}

impl Mark {
    /// The distance from `start`, if relaxation cannot change it.
    pub fn since(self, start: Mark) -> Option<i64> {
        (self.gaps == start.gaps).then(|| i64::from(self.bytes) - i64::from(start.bytes))
    }
}

#[derive(Clone, Copy)]
enum Gap {
    Jump {
        cond: Option<Cond>,
        target: Anchor,
        /// From the target, as in `jmp . + 2`.
        offset: i32,
        is_long: bool,
    },
    /// With no `fill`, pads with no-ops.
    Align { boundary: u32, max_skip: u32, fill: Option<u8> },
}

#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    /// Each comes before the byte at its offset.
    gaps: Vec<(u32, Gap)>,
    pub fixups: Vec<Fixup>,
    alignment: u32,
}

/// The bytes that the first `n` gaps take, for each `n`.
pub(crate) struct Layout(Vec<u32>);

impl Layout {
    #[inline]
    pub fn offset(&self, mark: Mark) -> u32 {
        mark.bytes + self.0[mark.gaps as usize]
    }
}

impl Buffer {
    pub fn with_capacity(bytes: usize) -> Buffer {
        Buffer { bytes: Vec::with_capacity(bytes), ..Buffer::default() }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { bytes: self.bytes.len() as u32, gaps: self.gaps.len() as u32 }
    }

    /// Adds `insn` alone, without its prelude. Returns false if no instruction can hold these registers.
    #[inline]
    pub fn instruction(&mut self, insn: &Insn, form: &Form) -> bool {
        let jump = match (insn.pattern, insn.operands()) {
            (pat::JMP, [target]) => Some((None, target)),
            (pat::JCC, [Operand::Cond(cond), target]) => Some((Some(*cond), target)),
            _ => None,
        };
        if let Some((cond, operand @ (Operand::Label(_) | Operand::Address(..)))) = jump {
            let offset = if let Operand::Address(_, offset) = *operand { offset } else { 0 };
            let gap = Gap::Jump { cond, target: operand.anchor(), offset, is_long: false };
            self.gaps.push((self.bytes.len() as u32, gap));
            return true;
        }
        let fields = Fields::new(insn, form);
        fields.write(&mut self.bytes, &mut self.fixups);
        !(fields.needs_rex()
            && insn.operands().iter().any(|it| it.reg().is_some_and(|reg| reg.is_high_byte())))
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// An integer of `size` bytes: `addend + target - minus`.
    pub fn datum(&mut self, size: u8, target: Anchor, minus: Anchor, addend: i64) {
        let is_known = target == Anchor::None && minus == Anchor::None;
        if !is_known {
            self.fixups.push(Fixup {
                minus,
                ..Fixup::new(self.bytes.len(), FixupKind::Absolute(size), target, addend)
            });
        }
        write_int(&mut self.bytes, if is_known { addend } else { 0 }, size.into());
    }

    pub fn align(&mut self, boundary: u32, max_skip: u32, fill: Option<u8>) {
        self.alignment = self.alignment.max(boundary);
        self.gaps.push((self.bytes.len() as u32, Gap::Align { boundary, max_skip, fill }));
    }

    /// Relaxes the jumps. `find` gives the position of a target, if it is in this buffer.
    pub fn finish(mut self, find: &dyn Fn(Anchor) -> Option<Mark>) -> (Chunk, Layout) {
        let layout = self.relax(find);
        let mut chunk =
            Chunk { bytes: Vec::new(), fixups: self.fixups, alignment: self.alignment.max(1) };
        for fixup in &mut chunk.fixups {
            fixup.offset += layout.0[self.gaps.partition_point(|&(at, _)| at <= fixup.offset)];
        }
        chunk.bytes.reserve(self.bytes.len() + layout.0[self.gaps.len()] as usize + 8);
        let mut copied = 0;
        for (&(at, gap), growth) in self.gaps.iter().zip(layout.0.windows(2)) {
            chunk.bytes.extend_from_slice(&self.bytes[copied..at as usize]);
            copied = at as usize;
            let end = at + growth[1];
            match gap {
                Gap::Align { fill: Some(fill), .. } => chunk.bytes.resize(end as usize, fill),
                Gap::Align { fill: None, .. } => pad_with_nops(&mut chunk.bytes, end as usize),
                Gap::Jump { cond, target, offset, is_long } => {
                    let offset = i64::from(offset);
                    write_jump_opcode(&mut chunk.bytes, cond, is_long);
                    let distance = find(target)
                        .map(|mark| i64::from(layout.offset(mark)) + offset - i64::from(end));
                    if distance.is_none() {
                        chunk.fixups.push(Fixup::new(
                            chunk.bytes.len(),
                            FixupKind::Branch,
                            target,
                            offset - 4,
                        ));
                    }
                    write_int(&mut chunk.bytes, distance.unwrap_or(0), if is_long { 4 } else { 1 });
                }
            }
        }
        chunk.bytes.extend_from_slice(&self.bytes[copied..]);
        (chunk, layout)
    }

    fn relax(&mut self, find: &dyn Fn(Anchor) -> Option<Mark>) -> Layout {
        let mut layout = Layout(vec![0; self.gaps.len() + 1]);
        let mut round = 0;
        loop {
            for (index, &(at, gap)) in self.gaps.iter().enumerate() {
                layout.0[index + 1] = layout.0[index] + gap.size_at(at + layout.0[index]);
            }
            let mut is_settled = true;
            for (index, (at, gap)) in self.gaps.iter_mut().enumerate() {
                let Gap::Jump { target, offset, is_long: is_long @ false, .. } = gap else {
                    continue;
                };
                let end = i64::from(*at + layout.0[index + 1]) - i64::from(*offset);
                let reaches = |mark| i8::try_from(i64::from(layout.offset(mark)) - end).is_ok();
                *is_long = round == MAX_ROUNDS || !find(*target).is_some_and(reaches);
                is_settled &= !*is_long;
            }
            if is_settled {
                return layout;
            }
            round += 1;
        }
    }
}

impl Gap {
    #[inline]
    fn size_at(self, offset: u32) -> u32 {
        match self {
            Gap::Jump { is_long: false, .. } => 2,
            Gap::Jump { cond: None, .. } => 5,
            Gap::Jump { .. } => 6,
            Gap::Align { boundary, max_skip, .. } => Some(offset.wrapping_neg() & (boundary - 1))
                .filter(|&skip| skip <= max_skip)
                .unwrap_or(0),
        }
    }
}

fn write_jump_opcode(out: &mut Vec<u8>, cond: Option<Cond>, is_long: bool) {
    match (cond, is_long) {
        (None, false) => out.push(0xeb),
        (None, true) => out.push(0xe9),
        (Some(cond), false) => out.push(0x70 + cond as u8),
        (Some(cond), true) => out.extend([0x0f, 0x80 + cond as u8]),
    }
}

/// Extends `code` to `len` bytes with as few no-ops as will do.
pub fn pad_with_nops(code: &mut Vec<u8>, len: usize) {
    const NOPS: [&[u8]; 11] = [
        &[0x90],
        &[0x66, 0x90],
        &[0x0f, 0x1f, 0],
        &[0x0f, 0x1f, 0x40, 0],
        &[0x0f, 0x1f, 0x44, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
        &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
        &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    ];
    while code.len() < len {
        code.extend_from_slice(NOPS[(len - code.len()).min(NOPS.len()) - 1]);
    }
}
