//! What a function needs of the stack.
//!
//! ```text
//!   incoming arguments    from virtual-incoming-args up, later argp: the canonical frame address
//!   return address
//!   saved registers
//!   slots, spill slots    from virtual-stack-vars down, later frame
//!   alloca's blocks       from virtual-stack-dynamic up
//!   outgoing arguments    from virtual-outgoing-args up, later rsp
//! ```

use gimlet_base::{BitSet, Level, Options};
use gimlet_gimple::StatementId;
use gimlet_x86::{Cfi, Operand, Reg, RegSet};

use super::BlockId;

#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The bytes of slots.
    pub size: u64,
    /// The largest alignment of a slot or of the outgoing arguments. Past the boundary, the
    /// prologue aligns the stack.
    pub align: u32,
    /// At a call the stack is aligned to 8 bytes, not 16.
    pub has_word_boundary: bool,
    /// The registers that are not the function's to use, nor to save.
    pub fixed: RegSet,
    /// The most bytes that a call passes on the stack.
    pub outgoing_size: u64,
    /// The body moves `rsp`, by multiples of the boundary: `alloca`, and arrays of variable length.
    pub is_dynamic: bool,
    /// The body reads `rbp`, which then points at the caller's `rbp`, under the return address.
    pub needs_pointer: bool,
    /// The calls of `setjmp` and its kind. What lives across one lives again after a `longjmp`, so
    /// it shares its place with nothing.
    pub reentries: BitSet<StatementId>,
    /// The caller may have left the stack misaligned.
    pub distrusts_caller: bool,
    pub cleanups: Option<Cleanups>,
    /// Some pseudo has 32 bytes.
    pub has_wide_vectors: bool,
    /// How many results it leaves on the x87's stack.
    pub x87_results: usize,
    /// The callee-saved registers that it writes. Known from `ira` on.
    pub saved: RegSet,
    /// The bytes of stack that it takes, return address included, `alloca`'s aside. Known from
    /// `pro_and_epilogue` on.
    pub usage: u64,
    /// Where the prologue goes, if not in the entry. What this block does not reach has no frame.
    pub prologue_block: Option<BlockId>,
    /// The register and offset that give the canonical frame address in the body. Known from
    /// `pro_and_epilogue` on.
    pub cfa_base: Option<(Reg, i32)>,
    /// The offsets of the slots that no pointer of the program reaches: those reserved after
    /// `vregs`. From `pro_and_epilogue` on it is complete, and counts from [`Frame::base`].
    pub spill_area: std::ops::Range<i32>,
}

/// What the [landing pad](crate::frame::landing_pad) needs.
#[derive(Clone, Debug)]
pub struct Cleanups {
    /// The offset among the slots of two words: the head of the list, and room for the exception.
    pub chain: i32,
    /// `_Unwind_Resume`, as the operand of a call.
    pub resume: Operand,
    /// The unwinding rules of the body. Known from `pro_and_epilogue` on.
    pub rules: Vec<Cfi>,
}

impl Frame {
    /// Displacements have 32 bits, and `vregs` reports a frame that comes near that.
    pub const LIMIT: u64 = i32::MAX as u64 - (1 << 24);

    /// Reserves a slot below the earlier ones, and returns its offset from `virtual-stack-vars`.
    pub fn allocate(&mut self, size: u64, align: u32) -> i32 {
        self.align = self.align.max(align);
        let end = self.size.saturating_add(size).min(i32::MAX as u64 - u64::from(align));
        self.size = end.next_multiple_of(align.into());
        -(self.size as i32)
    }

    /// Reserves a slot for a register. It is too late for that to realign the stack.
    pub(crate) fn allocate_spill(&mut self, size: u32) -> i32 {
        self.allocate(size.into(), size.min(self.align.max(self.boundary())))
    }

    /// What the stack pointer is a multiple of at a call, and so the canonical frame address is.
    pub fn boundary(&self) -> u32 {
        if self.has_word_boundary { 8 } else { 16 }
    }

    /// Whether the prologue must align the stack further than the caller did.
    pub fn is_realigned(&self) -> bool {
        self.align > self.boundary() || self.distrusts_caller
    }

    /// What a register holds in the body, as a distance from the canonical frame address.
    pub fn offset_from_cfa(&self, reg: Reg) -> Option<i32> {
        self.cfa_base.filter(|&(base, _)| base == reg).map(|(_, offset)| -offset)
    }

    /// From `pro_and_epilogue` on: the register and offset that the soft `frame` has become.
    pub fn slots(&self) -> (Reg, i32) {
        (self.base(), self.spill_area.start + self.size as i32)
    }

    /// Settles whether there is a frame pointer, which the allocator must know.
    pub(crate) fn choose_base(&mut self, options: &Options) {
        let is_asked_for = options.keep_frame_pointer.unwrap_or(options.level == Level::O0);
        self.needs_pointer |= is_asked_for || self.is_dynamic || self.is_realigned();
    }

    /// The register that the slots are addressed from.
    pub(crate) fn base(&self) -> Reg {
        match (self.is_realigned(), self.is_dynamic) {
            // Neither `rbp` nor `rsp` is at a known distance from the slots.
            (true, true) => Reg::RBX,
            (false, _) if self.needs_pointer => Reg::RBP,
            _ => Reg::RSP,
        }
    }

    /// The registers that hold no pseudo.
    pub(crate) fn reserved(&self) -> RegSet {
        self.pointers() | self.fixed
    }

    /// Those that point into the frame.
    pub(crate) fn pointers(&self) -> RegSet {
        let pointer = if self.needs_pointer { Reg::RBP } else { Reg::RSP };
        RegSet::of(&[Reg::RSP, pointer, self.base()])
    }
}
