//! `cprop_hardreg`: reads a value from the register that has had it longest, and drops the moves,
//! reloads and spills that bring a value where it already is.
//!
//! Knowledge flows down from a block to the successors that have no other predecessor. The moves
//! that this leaves unread are for `peephole2` to delete.
//!
//! ```text
//! movq %rax, -8(frame)         movq %rax, -8(frame)
//! movq %rax, %rbx         =>   movq %rax, %rbx
//! movq -8(frame), %rdi         movq %rax, %rdi
//! cmpl $0, 4(%rbx)             cmpl $0, 4(%rax)
//! ```

use gimlet_x86::{self as x86, Mode, Operand, Reg, RegClass, RegSet, Role, pat};

use super::{Effects, remove_at};
use crate::{BlockId, Context, Function, Insn, Kind};

/// How many spill slots are remembered at a time.
const SLOT_COUNT: usize = 8;

pub fn run(function: &mut Function, _: &mut Context) {
    let pred_counts = function.pred_counts();
    let is_root = |block: &BlockId| pred_counts[block.index()] != 1;
    let unknown = Contents::new(function);
    let (mut pending, mut deleted) = (Vec::new(), Vec::new());
    for root in function.layout.iter().copied().filter(is_root) {
        pending.push((root, unknown));
        while let Some((id, mut contents)) = pending.pop() {
            let block = &mut function.blocks[id];
            for (at, insn) in block.insns.iter_mut().enumerate().filter(|it| !it.1.is_debug()) {
                if !contents.step(insn) {
                    deleted.push(at);
                }
            }
            remove_at(&mut block.insns, deleted.drain(..));
            let heirs = block.succs.iter().map(|edge| edge.to).filter(|it| !is_root(it));
            pending.extend(heirs.map(|heir| (heir, contents)));
        }
    }
}

/// The low `size` bytes of a numbered value.
#[derive(Clone, Copy, Default)]
struct Content {
    value: u32,
    size: u8,
}

#[derive(Clone, Copy)]
struct Contents {
    regs: [Content; 32],
    /// When each register got its content.
    since: [u32; 32],
    /// The registers whose content is also elsewhere, or was.
    shared: RegSet,
    /// The spill slots met last, by their offsets.
    slots: [(i32, Content); SLOT_COUNT],
    clock: u32,
    /// When `setjmp` returns again, a slot may have changed.
    trusts_slots: bool,
    /// The frame's registers change behind the insns' backs.
    untracked: RegSet,
}

impl Contents {
    fn new(function: &Function) -> Self {
        Self {
            regs: [Content::default(); 32],
            since: [0; 32],
            shared: RegSet::EMPTY,
            slots: Default::default(),
            clock: 0,
            trusts_slots: function.frame.reentries.is_empty(),
            untracked: function.frame.reserved(),
        }
    }

    /// Improves an insn and notes its effects. Returns whether it is needed.
    #[inline]
    fn step(&mut self, insn: &mut Insn) -> bool {
        self.clock += 1;
        if let Kind::Machine(machine) = &mut insn.kind {
            if self.is_redundant(machine) {
                return false;
            }
            // A division fills `rdx` before it reads its divisor.
            if !self.shared.is_empty() && !matches!(machine.pattern, pat::DIVMOD | pat::UDIVMOD) {
                self.read_oldest(machine);
            }
            if self.note_move(machine) {
                return true;
            }
            if let Some(offset) = self.spill_slot(&machine[0]).filter(|_| machine.stores()) {
                self.set_slot(offset, Content::default());
            }
        }
        self.shared = self.shared - Effects::of(insn).writes;
        true
    }

    #[inline]
    fn spill_slot(&self, operand: &Operand) -> Option<i32> {
        let mem = operand.mem()?;
        (mem.attrs.is_spill_slot() && self.trusts_slots).then_some(mem.disp)
    }

    fn tracked(&self, operand: &Operand) -> Option<Reg> {
        operand.reg().filter(|&reg| reg.is_hard() && !self.untracked.contains(reg))
    }

    /// What is known to be in at least the low `size` bytes of an operand.
    #[inline]
    fn content(&self, operand: &Operand, size: u32) -> Option<Content> {
        let content = match *operand {
            Operand::Reg(reg) => self.shared.contains(reg).then(|| self.regs[reg.index()])?,
            _ => {
                let offset = self.spill_slot(operand)?;
                self.slots.iter().find(|it| it.0 == offset)?.1
            }
        };
        (u32::from(content.size) >= size).then_some(content)
    }

    #[inline]
    fn is_redundant(&self, insn: &x86::Insn) -> bool {
        let content = |operand| self.content(operand, insn.mode.size()).map(|it| it.value);
        insn.as_move()
            .is_some_and(|(to, from)| content(to).is_some_and(|it| Some(it) == content(from)))
    }

    /// The register of a class that has held an operand's low `size` bytes longest.
    #[inline]
    fn oldest(&self, operand: &Operand, size: u32, class: RegClass) -> Option<Reg> {
        let value = self.content(operand, size)?.value;
        let holds = |reg: &Reg| {
            let content = self.regs[reg.index()];
            content.value == value && u32::from(content.size) >= size && reg.class() == Some(class)
        };
        self.shared.iter().filter(holds).min_by_key(|reg| self.since[reg.index()])
    }

    fn read_oldest(&self, insn: &mut x86::Insn) {
        for (index, constraint) in insn.constraints().iter().enumerate() {
            let is_free = constraint.role == Role::Use
                && constraint.tied_to.is_none()
                && constraint.fixed.is_none();
            let size = insn.operand_mode(index).size();
            if let Some(class) = constraint.class.filter(|_| is_free)
                && let Some(reg) = self.oldest(&insn[index], size, class)
            {
                insn[index] = reg.into();
            } else if let Operand::Mem(mem) = &mut insn[index] {
                for reg in mem.base.iter_mut().chain(&mut mem.index) {
                    *reg = self.oldest(&(*reg).into(), 8, RegClass::General).unwrap_or(*reg);
                }
            }
        }
    }

    /// Returns whether the insn moves a value between registers and spill slots.
    #[inline]
    fn note_move(&mut self, insn: &x86::Insn) -> bool {
        let Some((to, from)) = insn.as_move() else { return false };
        let is_place = |it: &Operand| self.tracked(it).is_some() || self.spill_slot(it).is_some();
        if !is_place(to) || !is_place(from) {
            return false;
        }
        let size = insn.mode.size();
        let content = self.content(from, size).unwrap_or_else(|| {
            let fresh = Content {
                value: self.clock,
                size: if from.is_mem() { size } else { Mode::V4DI.size() } as u8,
            };
            self.set(from, fresh, self.clock - 1);
            fresh
        });
        self.set(to, Content { size: size as u8, ..content }, self.clock);
        true
    }

    fn set(&mut self, place: &Operand, content: Content, since: u32) {
        match *place {
            Operand::Reg(reg) => {
                (self.regs[reg.index()], self.since[reg.index()]) = (content, since);
                self.shared.insert(reg);
            }
            _ => {
                self.spill_slot(place).into_iter().for_each(|offset| self.set_slot(offset, content))
            }
        }
    }

    fn set_slot(&mut self, offset: i32, content: Content) {
        let position = self.slots.iter().position(|it| it.0 == offset).unwrap_or(SLOT_COUNT - 1);
        self.slots[..=position].rotate_right(1);
        self.slots[0] = (offset, content);
    }
}
