//! Gives the function's slots their places in the frame, under the stack protector's canary.

use gimlet_base::options::{CodeModel, StackProtector};
use gimlet_base::{Level, Runtime};
use gimlet_gimple::{Contents, Intrinsic, Op, Slot, SlotId, Value};
use gimlet_x86::{Cond, Mem, Mode, Reg, Segment, pat};
use smallvec::smallvec;

use super::{Expander, sharing};
use crate::ir::Frame;
use crate::{Edge, Kind};

/// Where the C library keeps the canary's value, from the thread pointer.
const THREAD_CANARY: i32 = 40;

#[derive(Default)]
pub struct Slots {
    addresses: Vec<Option<Mem>>,
    canary: Option<Mem>,
    /// 16 bytes through which values enter and leave the x87.
    scratch: Option<Mem>,
}

impl Slots {
    /// `None` for a slot that only debug binds name.
    #[inline]
    pub fn placed(&self, slot: SlotId) -> Option<Mem> {
        self.addresses[slot.index()]
    }

    #[inline]
    pub fn address(&self, slot: SlotId) -> Mem {
        self.placed(slot).expect("every slot that the code names has a place")
    }

    pub fn is_protected(&self) -> bool {
        self.canary.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Unused,
    /// Only loaded and stored at constant offsets, so it cannot be overrun.
    Direct,
    Addressed,
}

impl Expander<'_> {
    pub(super) fn lay_out_frame(&mut self) {
        let gimple = self.gimple;
        if gimple.traits.reentered {
            let code = self.estimate.order.iter().flat_map(|&block| gimple.code(block));
            self.rtl.frame.reentries =
                code.filter(|&it| gimple.returns_twice(it, self.symbols)).collect();
        }
        if self.options.realigns_stack || self.symbols[gimple.symbol].attributes.realigns_stack {
            (self.rtl.frame.distrusts_caller, self.rtl.frame.align) = (true, 16);
        }
        self.slots.addresses = vec![None; gimple.slots.len()];
        for (slot, home) in self.incoming.slot_homes(gimple) {
            self.slots.addresses[slot.index()] = Some(home);
        }
        let usage = self.slot_usage();
        let needs_canary = self.needs_canary(&usage);
        let is_wanted = |&slot: &SlotId| {
            self.slots.placed(slot).is_none()
                && (usage[slot.index()] > Usage::Unused || self.keeps_variable(&gimple.slots[slot]))
        };
        let mut slots: Vec<SlotId> = gimple.slots.indices().filter(is_wanted).collect();
        // Small slots go near the register that addresses them, for short displacements: `rbp`
        // above them at -O0, else `rsp` below. Under a canary, arrays must come first, so that an
        // overrun reaches it and no other variable.
        if self.options.level == Level::O0 && !needs_canary {
            slots.sort_by_key(|&slot| gimple.slots[slot].size > 16);
        } else {
            slots.sort_by_key(|&it| {
                let Slot { contents, size, .. } = gimple.slots[it];
                std::cmp::Reverse((contents.risk(), usage[it.index()], size))
            });
        }
        if needs_canary {
            self.place_canary(slots.first().map(|&it| gimple.slots[it]));
        }
        let hosts = match self.options.level {
            Level::O0 => Default::default(),
            _ => sharing::hosts(gimple, &self.estimate.order, &slots),
        };
        for slot in slots {
            let Slot { size, align, .. } = gimple.slots[slot];
            let shared = hosts.get(&slot).map(|&host| self.slots.address(host));
            let address = shared.unwrap_or_else(|| self.allocate(size.max(1), align));
            self.slots.addresses[slot.index()] = Some(address);
        }
    }

    /// At `-O0` a variable has its place even if nothing uses it.
    fn keeps_variable(&self, slot: &Slot) -> bool {
        self.options.level == Level::O0 && slot.variable.is_some()
    }

    fn slot_usage(&self) -> Vec<Usage> {
        let gimple = self.gimple;
        let mut usage = vec![Usage::Unused; gimple.slots.len()];
        if usage.is_empty() {
            return usage;
        }
        for statement in self.estimate.order.iter().flat_map(|&block| gimple.statements(block)) {
            let op = gimple[statement].op;
            for (index, &operand) in gimple.operands(statement).iter().enumerate() {
                if let Value::Slot(slot, _) = *gimple.value(operand) {
                    let here = match op {
                        Op::DebugBind(_)
                        | Op::Intrinsic(Intrinsic::LifeStart | Intrinsic::LifeEnd) => Usage::Unused,
                        Op::Load(_) | Op::Store(_) if index == 0 => Usage::Direct,
                        _ => Usage::Addressed,
                    };
                    usage[slot.index()] = usage[slot.index()].max(here);
                }
            }
        }
        usage
    }

    fn needs_canary(&self, usage: &[Usage]) -> bool {
        let gimple = self.gimple;
        let is_strong = match self.options.stack_protector {
            StackProtector::Off | StackProtector::Explicit => return false,
            StackProtector::All => return true,
            StackProtector::Basic => false,
            StackProtector::Strong => true,
        };
        let is_at_risk = |(slot, &usage): (&Slot, &Usage)| match slot.contents {
            _ if usage == Usage::Unused && !self.keeps_variable(slot) => false,
            Contents::Buffer | Contents::BufferInRecord => true,
            Contents::SmallCharacters | Contents::Array => is_strong,
            Contents::NoArray => is_strong && usage == Usage::Addressed,
        };
        let mut code = self.estimate.order.iter().flat_map(|&block| gimple.code(block));
        gimple.slots.iter().zip(usage).any(is_at_risk)
            || code.any(|it| matches!(gimple[it].op, Op::Intrinsic(Intrinsic::Alloca { .. })))
    }

    /// Any padding that the next slot needs goes above the canary, so that the two touch.
    fn place_canary(&mut self, next: Option<Slot>) {
        let (size, align) = next.map_or((0, 8), |it| (it.size, it.align.max(1)));
        let both = size.saturating_add(8).min(Frame::LIMIT);
        self.allocate(both.next_multiple_of(align.into()) - both, 1);
        self.rtl.frame.align = self.rtl.frame.align.max(8);
        self.slots.canary = Some(self.allocate(8, 1).volatile());
    }

    pub(super) fn allocate(&mut self, size: u64, align: u32) -> Mem {
        Mem::at(Reg::VIRTUAL_STACK_VARS, self.rtl.frame.allocate(size, align.max(1)))
    }

    pub(super) fn scratch(&mut self) -> Mem {
        let scratch =
            self.slots.scratch.unwrap_or_else(|| self.allocate(16, self.rtl.frame.boundary()));
        *self.slots.scratch.insert(scratch)
    }

    /// A kernel keeps `fs` for its users, and has its own data in `gs`.
    fn canary_source(&self) -> Mem {
        let is_kernel = self.options.machine.code_model == CodeModel::Kernel;
        let segment = if is_kernel { Segment::Gs } else { Segment::Fs };
        Mem { segment, ..Mem::thread(THREAD_CANARY) }.volatile()
    }

    pub(super) fn set_canary(&mut self) {
        if let Some(canary) = self.slots.canary {
            let value = compute!(self, pat::MOV, Mode::DI, self.canary_source());
            self.mov(Mode::DI, canary, value);
        }
    }

    /// Ends the block with the check, and goes on in the one where it has passed.
    pub(super) fn check_canary(&mut self) {
        let Some(canary) = self.slots.canary else { return };
        let value = compute!(self, pat::MOV, Mode::DI, canary);
        // Subtracting leaves no copy of the secret in a register.
        let difference = compute!(self, pat::SUB, Mode::DI, value, self.canary_source());
        emit!(self, pat::TEST_ZERO, Mode::DI, difference);
        let (intact, smashed) = (self.add_block(1.0), self.add_block(0.0));
        let edges = smallvec![Edge::new(intact, 1.0), Edge::new(smashed, 0.0)];
        self.end_block(Kind::Branch(Cond::Equal.into()), edges);
        self.begin_block(smashed);
        self.call_runtime(Runtime::__stack_chk_fail, &[], None);
        self.end_block(Kind::Unreachable, smallvec![]);
        self.begin_block(intact);
    }
}
