//! Constants in registers and in the pool.
//!
//! A constant is made where it is used, unless it is costly and the place is in a loop. Then it is
//! made once before the loop; if registers run short, the allocator moves it back. Outside loops,
//! the uses of a costly one that follow each other with no call between share it.

use gimlet_base::{FxHashMap, Level, Location};
use gimlet_gimple::{self as gimple, BlockId, Value, ValueId};
use gimlet_x86::{Anchor, Constant, Insn, Mem, Mode, Operand, Pattern, Reg, pat};
use smallvec::SmallVec;

use super::Expander;
use super::value::{in_sse, is_short, register_mode};

/// Each is live throughout its loop, so more would cost the allocator time and gain no register.
const MOST_INVARIANTS: usize = 32;

/// How many constants of a block are remembered.
const MOST_RECENT: usize = 6;

/// A constant that a later statement of the block has made.
struct Recent {
    recipe: (Pattern, Mode, Operand),
    result: Reg,
    /// Where its insn is in the buffer.
    position: usize,
}

#[derive(Default)]
pub struct Invariants {
    /// `None` where constants are not shared.
    recent: Option<SmallVec<[Recent; MOST_RECENT]>>,
    /// The positions in the buffer of insns that an earlier one has made needless.
    superseded: Vec<usize>,
    /// These wait for the walk to reach the block before their loop.
    known: FxHashMap<(BlockId, Pattern, Mode, Option<Operand>), Reg>,
    pending: FxHashMap<BlockId, Vec<(Insn, Location)>>,
}

impl Expander<'_> {
    /// A register that holds a constant; of a pair, the low half.
    pub(super) fn constant(&mut self, value: ValueId) -> Reg {
        let ty = self.ty(value);
        match *self.gimple.value(value) {
            Value::Symbol(symbol, offset) => self.symbol_in_reg(symbol, offset),
            Value::Slot(slot, offset) => {
                let address = self.displaced(self.slots.address(slot), offset);
                compute!(self, pat::LEA, Mode::DI, address)
            }
            _ if in_sse(ty) => {
                let constant =
                    self.gimple.as_constant(value).unwrap_or(gimple::Constant::new(ty, 0));
                self.sse_constant(register_mode(ty), constant)
            }
            _ => {
                let bits = self.int(value).expect("any other constant is a number");
                self.integer_constant(register_mode(ty), bits)
            }
        }
    }

    pub(super) fn integer_constant(&mut self, mode: Mode, value: i64) -> Reg {
        if is_short(mode, value) {
            return compute!(self, pat::MOV, mode, mode.sign_extend(value));
        }
        self.invariant(pat::MOV, mode, Some(value.into()))
    }

    /// A register, or the constant itself if it fits an instruction.
    pub(super) fn immediate(&mut self, mode: Mode, value: i64) -> Operand {
        if is_short(mode, value) {
            return Operand::Imm(mode.sign_extend(value));
        }
        self.integer_constant(mode, value).into()
    }

    pub(super) fn sse_constant(&mut self, mode: Mode, value: gimple::Constant) -> Reg {
        if value.is_zero() {
            return self.invariant(pat::CLEAR_SSE, mode, None);
        } else if value.is_all_ones() && pat::ALL_ONES.is_available(mode, self.features) {
            return self.invariant(pat::ALL_ONES, mode, None);
        }
        let pattern = if mode.size() >= 16 { pat::MOV_VECTOR } else { pat::MOV_FLOAT };
        let memory = self.pooled(value, mode.size().into());
        self.invariant(pattern, mode, Some(memory.into()))
    }

    /// Read-only memory of 4, 8, 16 or 32 bytes that holds the value, and then zeros.
    pub(super) fn pooled(&mut self, value: impl Into<gimple::Constant>, size: u64) -> Mem {
        let value = value.into();
        let constant = Constant { bits: [value.bits, value.high], size: size.max(4) as u8 };
        let id = *self.pool.entry(constant).or_insert_with(|| self.rtl.constants.push(constant));
        let memory = Mem::rip(Anchor::Constant(id), 0);
        if size >= 16 { memory.aligned() } else { memory }
    }

    /// The result of an insn that reads no register and leaves the flags alone.
    pub(super) fn invariant(
        &mut self,
        pattern: Pattern,
        mode: Mode,
        input: Option<Operand>,
    ) -> Reg {
        let key = self.estimate.before_loop(self.block).map(|block| (block, pattern, mode, input));
        if let Some(&known) = key.and_then(|key| self.invariants.known.get(&key)) {
            return known;
        }
        if let (None, Some(input), Some(_)) = (key, input, &self.invariants.recent) {
            return self.shared_in_block((pattern, mode, input));
        }
        let result = self.temporary(mode);
        let insn = match input {
            Some(input) => Insn::new(pattern, mode, &[result.into(), input]),
            None => Insn::new(pattern, mode, &[result.into()]),
        };
        let has_room = |key: &(BlockId, _, _, _)| {
            self.invariants.pending.get(&key.0).is_none_or(|it| it.len() < MOST_INVARIANTS)
        };
        match key.filter(has_room) {
            Some(key) => {
                self.invariants.known.insert(key, result);
                self.invariants.pending.entry(key.0).or_default().push((insn, self.location));
            }
            None => self.emit(insn),
        }
        result
    }

    fn shared_in_block(&mut self, recipe: (Pattern, Mode, Operand)) -> Reg {
        let mut recent = self.invariants.recent.take().expect("constants are shared here");
        let later = recent.iter().position(|it| it.recipe == recipe).map(|at| recent.remove(at));
        let run_start = self.run_starts.last().copied().unwrap_or_default();
        let made = match later {
            Some(made) if made.position >= run_start => made,
            _ => {
                self.invariants.superseded.extend(later.as_ref().map(|it| it.position));
                let result = later.map_or_else(|| self.temporary(recipe.1), |it| it.result);
                self.emit(Insn::new(recipe.0, recipe.1, &[result.into(), recipe.2]));
                Recent { recipe, result, position: self.buffer.len() - 1 }
            }
        };
        let result = made.result;
        recent.truncate(MOST_RECENT - 1);
        recent.insert(0, made);
        self.invariants.recent = Some(recent);
        result
    }

    /// Whether a register holds a constant that other statements may read.
    pub(super) fn is_shared_constant(&self, reg: Reg) -> bool {
        self.invariants.recent.iter().flatten().any(|it| it.result == reg)
    }

    /// From here up, statements share their constants with each other but not with later ones.
    pub(super) fn share_constants(&mut self) {
        self.invariants.recent = (self.options.level > Level::O0).then(SmallVec::new);
    }

    /// Ends the sharing in a block, and drops the insns that it has made needless.
    pub(super) fn settle_constants(&mut self) {
        self.invariants.recent = None;
        let mut superseded = std::mem::take(&mut self.invariants.superseded);
        if !superseded.is_empty() {
            superseded.sort_unstable();
            for start in &mut self.run_starts {
                *start -= superseded.partition_point(|it| it < start);
            }
            let mut positions = 0..;
            self.buffer.retain(|_| {
                positions.next().is_some_and(|it| superseded.binary_search(&it).is_err())
            });
        }
    }

    /// Emits what the loops after the current block have asked for.
    pub(super) fn emit_invariants(&mut self) {
        if let Some(insns) = self.invariants.pending.remove(&self.block) {
            self.start_run(None);
            for (insn, first_use) in insns {
                self.location = first_use;
                self.emit(insn);
            }
        }
    }
}
