//! The measurements of a frame.

use gimlet_base::Options;
use gimlet_x86::{Reg, RegSet};
use smallvec::SmallVec;

use crate::{Function, Kind};

/// The bytes under `rsp` that signal handlers leave alone.
const RED_ZONE: i32 = 128;
pub const WORD: i32 = 8;

pub struct Shape {
    /// `rbp` is pushed first, and then points at its old value.
    pub has_pointer: bool,
    /// The other registers to save, in the order of their pushes.
    pub saved: SmallVec<[Reg; 6]>,
    /// The alignment that the prologue gives `rsp`, if the caller's is not enough.
    pub realignment: Option<i32>,
    /// How far `rsp` goes down after that.
    pub allocated: i32,
    /// Only `rbp` knows where the saved registers are.
    pub loses_track: bool,
    /// The register and offset that stand for the soft `frame`.
    pub slots: (Reg, i32),
    /// Those that stand for `argp`, which is the canonical frame address.
    pub arguments: (Reg, i32),
    pub has_red_zone: bool,
    pub is_probed: bool,
}

impl Shape {
    pub fn of(function: &Function, options: &Options, is_naked: bool) -> Shape {
        let frame = &function.frame;
        let (has_pointer, base) = (frame.needs_pointer, frame.base());
        let mut saved = if base == Reg::RBX { frame.saved.with(base) } else { frame.saved };
        if has_pointer {
            saved.remove(Reg::RBP);
        } else if is_naked {
            saved = RegSet::EMPTY;
        }
        let pushed = (WORD as usize * (1 + usize::from(has_pointer) + saved.len())) as u64;
        let align = u64::from(frame.align).max(WORD as u64);
        let is_leaf = is_naked || (!frame.is_dynamic && !makes_calls(function));

        let (allocated, slots_offset) = if frame.is_realigned() {
            let size = (frame.size + frame.outgoing_size).next_multiple_of(align) as i32;
            (size, size)
        } else {
            // Depths count down from the canonical frame address.
            let top = pushed.next_multiple_of(align);
            let bottom = if frame.size > 0 { top + frame.size } else { pushed };
            let depth = match (is_leaf, options.no_red_zone) {
                (false, _) => {
                    (bottom + frame.outgoing_size).next_multiple_of(frame.boundary().into())
                }
                (true, true) => bottom.next_multiple_of(WORD as u64),
                (true, false) => {
                    bottom.next_multiple_of(WORD as u64).saturating_sub(RED_ZONE as u64).max(pushed)
                }
            };
            let base_depth = if has_pointer { 2 * WORD } else { depth as i32 };
            ((depth - pushed) as i32, base_depth - top as i32)
        };
        Shape {
            has_pointer,
            saved: saved.iter().collect(),
            realignment: frame.is_realigned().then_some(align as i32),
            allocated,
            loses_track: frame.is_dynamic || frame.is_realigned(),
            slots: (base, slots_offset),
            arguments: match has_pointer {
                true => (Reg::RBP, 2 * WORD),
                false => (Reg::RSP, pushed as i32 + allocated),
            },
            has_red_zone: !options.no_red_zone,
            is_probed: options.stack_clash_protection,
        }
    }

    /// Whether the function can do without a prologue.
    pub fn is_empty(&self) -> bool {
        self.pushed() == WORD && self.allocated == 0
    }

    /// The bytes of the return address and the saved registers.
    pub fn pushed(&self) -> i32 {
        WORD * (1 + self.saves().count() as i32)
    }

    /// Each saved register, `rbp` too, with its place from the canonical frame address.
    pub fn saves(&self) -> impl Iterator<Item = (Reg, i32)> {
        let regs =
            self.has_pointer.then_some(Reg::RBP).into_iter().chain(self.saved.iter().copied());
        regs.zip((2..).map(|words| -WORD * words))
    }

    pub fn usage(&self) -> u64 {
        (self.pushed() + self.realignment.unwrap_or(0)) as u64 + self.allocated as u64
    }
}

pub(super) fn makes_calls(function: &Function) -> bool {
    let mut insns = function.ordered_blocks().flat_map(|(_, block)| &block.insns);
    insns.any(|insn| matches!(&insn.kind, Kind::Call(call) if call.leaves_function()))
}
