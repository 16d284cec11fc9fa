//! Copying and filling blocks of memory: by moves when they are small, else by the C library.

use gimlet_base::Runtime;
use gimlet_base::target::Unit;
use gimlet_gimple::{Constant, Ty, ValueId};
use gimlet_x86::{Mem, Mode, Operand, pat};
use smallvec::SmallVec;

use super::Expander;
use super::call::Argument;

const MOST_MOVES: u64 = 16;
const LONGEST_INLINE: u64 = MOST_MOVES * 16;
const LONGEST_INLINE_FOR_SIZE: u64 = 32;
/// An overlapping copy holds all its bytes in registers at once.
const LONGEST_OVERLAPPING: u64 = 64;

/// The offsets and modes of moves that cover `size` bytes. The last may overlap the one before.
fn pieces(size: u64, widest: u64) -> impl Iterator<Item = (i64, Mode)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let rest = (done < size).then(|| size - done)?;
        let covering = rest.next_power_of_two();
        let length =
            if covering <= size.min(widest) { covering } else { 1 << rest.min(widest).ilog2() };
        done = size.min(done + length);
        let mode = if length == 16 { Some(Mode::V2DI) } else { Mode::integer(length as u32) };
        Some(((done - length) as i64, mode?))
    })
}

impl Expander<'_> {
    fn longest_inline(&self) -> u64 {
        if self.options.optimize_size {
            LONGEST_INLINE_FOR_SIZE
        } else {
            MOST_MOVES * self.widest_move()
        }
    }

    fn widest_move(&self) -> u64 {
        if self.features.lacks(Unit::Sse2) { 8 } else { 16 }
    }

    fn block_at(&mut self, pointer: ValueId, volatile: bool) -> Mem {
        let memory = self.address(pointer);
        if volatile { memory.volatile() } else { memory }
    }

    pub(super) fn expand_copy(&mut self, operands: &[ValueId], may_overlap: bool, volatile: bool) {
        let limit = if may_overlap { LONGEST_OVERLAPPING } else { self.longest_inline() };
        match self.int(operands[2]).map(|size| size as u64).filter(|&size| size <= limit) {
            Some(size) => {
                let [to, from] = [0, 1].map(|index| self.block_at(operands[index], volatile));
                self.copy_bytes(to, from, size, may_overlap);
            }
            None => {
                let arguments = [0, 1, 2].map(|index| Argument::Value(operands[index]));
                self.call_runtime(
                    if may_overlap { Runtime::memmove } else { Runtime::memcpy },
                    &arguments,
                    None,
                );
            }
        }
    }

    pub(super) fn copy_bytes(&mut self, to: Mem, from: Mem, size: u64, may_overlap: bool) {
        if size > LONGEST_INLINE {
            let [to, from] = [to, from].map(|it| compute!(self, pat::LEA, Mode::DI, it).into());
            return self.call_runtime(
                Runtime::memcpy,
                &[to, from, Operand::Imm(size as i64)].map(Argument::Word),
                None,
            );
        }
        let mut held = SmallVec::<[_; 4]>::new();
        for (offset, mode) in pieces(size, self.widest_move()) {
            let (register, source) = (self.temporary(mode), self.displaced(from, offset));
            self.load_register(register, mode, source);
            let target = self.displaced(to, offset);
            if may_overlap {
                held.push((mode, target, register))
            } else {
                self.mov(mode, target, register)
            }
        }
        held.into_iter().for_each(|(mode, target, register)| self.mov(mode, target, register));
    }

    pub(super) fn expand_fill(&mut self, operands: &[ValueId], volatile: bool) {
        let (to, byte, size) = (operands[0], operands[1], operands[2]);
        let Some(size) =
            self.int(size).map(|it| it as u64).filter(|&it| it <= self.longest_inline())
        else {
            return self.call_runtime(
                Runtime::memset,
                &[to, byte, size].map(Argument::Value),
                None,
            );
        };
        let to = self.block_at(to, volatile);
        let constant = self.int(byte).map(|byte| u128::from_le_bytes([byte as u8; 16]));
        let (mut vector, mut word) = (None, None);
        for (offset, mode) in pieces(size, self.widest_move()) {
            let source = match constant {
                Some(bits) if mode.is_vector() => *vector.get_or_insert_with(|| {
                    self.sse_constant(mode, Constant::new(Ty::I128, bits)).into()
                }),
                Some(bits) => self.immediate(mode, bits as i64),
                None if mode.is_vector() => {
                    *vector.get_or_insert_with(|| self.splat(byte, Mode::V16QI).into())
                }
                None => *word.get_or_insert_with(|| {
                    let ones = self.integer_constant(Mode::DI, i64::from_le_bytes([1; 8]));
                    compute!(self, pat::IMUL, Mode::DI, ones, self.extended(byte, Mode::DI, false))
                        .into()
                }),
            };
            let target = self.displaced(to, offset);
            self.mov(mode, target, source);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cover_every_byte_and_no_other() {
        for (size, widest) in (0..=LONGEST_INLINE).flat_map(|size| [(size, 8), (size, 16)]) {
            let mut covered = vec![false; size as usize];
            for (offset, mode) in pieces(size, widest) {
                covered[offset as usize..][..mode.size() as usize].fill(true);
            }
            assert!(covered.iter().all(|&byte| byte), "{size} bytes");
            assert!(pieces(size, widest).count() as u64 <= size / widest + 2, "{size} bytes");
        }
    }
}
