//! The allocator of `-O0`: one walk, from the last insn to the first.
//!
//! There, variables are in memory, and nearly every pseudo is set once and read a few insns later.
//! The walk meets its last use first. At its definition the whole range is known, and it gets a
//! register that is not taken before that range ends: if possible, the one that the use wants. Any
//! other pseudo lives in a slot, and `reload` brings it to a [`SCRATCH`] register for each insn.
//!
//! ```text
//! (set r1 (mem a))         3. r1 gets di, to which r2 is tied
//! (set r2 (plus r1 1))     2. r2 gets di
//! (call f (di r2))         1. r2 would like di
//! ```

use gimlet_base::Options;
use gimlet_x86::{self as x86, Operand, Reg, RegClass, RegSet, Role};

use super::piece::{Home, Web};
use super::range::{POINTS_PER_STEP, Point, Step, after, before, during};
use super::scan::{self, move_mode};
use super::{GlobalAllocation, WebId};
use crate::{Binding, Block, Call, Frame, Function, Insn, Kind};

/// No pseudo has these. They are enough for the operands of any insn, cheapest first.
pub const SCRATCH: [[Reg; 4]; 2] = [
    [Reg::R11, Reg::R10, Reg::R15, Reg::R14],
    [Reg::xmm(15), Reg::xmm(14), Reg::xmm(13), Reg::xmm(12)],
];

/// Those that need no prefix come first, and those that must be saved last.
const GENERAL: [Reg; 10] = {
    use Reg as R;
    [R::RAX, R::RDX, R::RCX, R::RSI, R::RDI, R::R8, R::R9, R::RBX, R::R12, R::R13]
};

/// Where a pseudo is, all its life.
#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Reg(Reg),
    /// At this offset from the frame register.
    Slot(i32),
    /// The code does not mention it.
    None,
}

/// By [`Reg::pseudo_index`].
pub struct LocalAllocation(pub Vec<Seat>);

/// What the walk has seen of a pseudo so far.
#[derive(Clone, Copy)]
enum Seen {
    Nothing,
    Uses {
        last: Point,
        wish: Option<Reg>,
    },
    Definition(Reg),
    /// It crosses blocks, is set twice, or found no register.
    TooMuch,
}

/// Declines a function with registers that the program itself has chosen.
pub fn allocate(function: &mut Function, options: &Options) -> Option<LocalAllocation> {
    if !function.frame.fixed.is_empty() {
        return None;
    }
    function.frame.choose_base(options);
    let scratch = RegSet::of(SCRATCH.as_flattened());
    let mut walk = Walk {
        function,
        pseudos: vec![Seen::Nothing; function.pseudos.len()],
        usable: (RegSet::GENERAL | RegSet::SSE) - function.frame.reserved() - scratch,
        taken_from: [Point::MAX; 32],
        wished: RegSet::EMPTY,
        written: RegSet::EMPTY,
        step: Point::MAX / POINTS_PER_STEP - 1,
        block_end: 0,
    };
    for (_, block) in function.ordered_blocks().rev() {
        walk.block(block)?;
    }
    let Walk { pseudos, written, .. } = walk;
    let Function { frame, pseudos: modes, .. } = function;
    frame.saved = written & RegSet::CALLEE_SAVED;
    let seat = |(seen, &mode)| match seen {
        Seen::Nothing => Seat::None,
        Seen::Definition(reg) => Seat::Reg(reg),
        _ => Seat::Slot(Frame::allocate_spill(frame, move_mode(mode).size().max(8))),
    };
    Some(LocalAllocation(pseudos.into_iter().zip(modes.iter()).map(seat).collect()))
}

impl LocalAllocation {
    /// The same decisions with the tables that the dumps and the checker read.
    pub fn described(&self, function: &Function) -> GlobalAllocation {
        let web = |(index, (&seat, &mode))| Web {
            leader: WebId::new(index),
            mode: move_mode(mode),
            home: if let Seat::Slot(offset) = seat { Home::Slot(offset) } else { Home::None },
            is_split: false,
            recent: if let Seat::Reg(reg) = seat { Some(reg) } else { None },
        };
        let webs = self.0.iter().zip(&function.pseudos).enumerate().map(web).collect();
        GlobalAllocation { program: scan::scan(function).0, webs, ..GlobalAllocation::default() }
    }
}

struct Walk<'a> {
    function: &'a Function,
    pseudos: Vec<Seen>,
    usable: RegSet,
    /// For each register, the first point from here on at which it is taken.
    taken_from: [Point; 32],
    /// The registers that pseudos hope for, whose definitions are still to come.
    wished: RegSet,
    written: RegSet,
    /// Counts down.
    step: Step,
    block_end: Point,
}

impl Walk<'_> {
    fn block(&mut self, block: &Block) -> Option<()> {
        (self.block_end, self.wished) = (after(self.step), RegSet::EMPTY);
        for arg in block.succs.iter().flat_map(|edge| &edge.args) {
            self.read_operand(arg, self.block_end, None);
        }
        for insn in block.insns.iter().rev() {
            self.insn(insn)?;
            self.step -= 1;
        }
        for &param in &block.params {
            self.define(param, before(self.step), None);
        }
        self.step -= 1;
        Some(())
    }

    #[inline]
    fn insn(&mut self, insn: &Insn) -> Option<()> {
        match &insn.kind {
            Kind::Machine(insn) => self.machine(insn),
            Kind::Call(call) => self.call(call, call.leaves_function()),
            Kind::TailCall(call) => self.call(call, true),
            Kind::Entry(params) => self.results(params),
            Kind::Return(values) => self.arguments(values),
            Kind::Switch(target, _) | Kind::ComputedJump(target) => {
                self.read_operand(target, during(self.step), None);
            }
            Kind::Asm(asm) if asm.operands.is_empty() && asm.clobbers.is_empty() => {}
            Kind::Asm(_) | Kind::AsmGoto(_) => return None,
            Kind::Bind(_) | Kind::Note(_) | Kind::Jump | Kind::Branch(_) | Kind::Unreachable => {}
        }
        Some(())
    }

    #[inline]
    fn machine(&mut self, insn: &x86::Insn) {
        let (mut fixed, mut is_tied) = (RegSet::EMPTY, false);
        for (operand, constraint) in insn.constrained() {
            let &Operand::Reg(reg) = operand else { continue };
            is_tied |= constraint.tied_to.is_some();
            if let Some(wanted) = constraint.fixed {
                fixed.insert(wanted);
                if constraint.role.writes() {
                    self.define(reg, after(self.step), Some(wanted));
                }
            }
        }
        self.reserve(fixed);
        // Results come before inputs, so a tied input knows which register to wish for.
        let mut result = None;
        for (operand, constraint) in insn.constrained() {
            match (operand, constraint.role, constraint.fixed) {
                (&Operand::Reg(reg), Role::Use, Some(_)) => {
                    self.read(reg, before(self.step), constraint.fixed);
                }
                (&Operand::Reg(reg), Role::Use, None) if constraint.tied_to.is_some() => {
                    self.read(reg, before(self.step), result);
                }
                (&Operand::Reg(reg), Role::Use, None) => self.read(reg, during(self.step), result),
                (&Operand::Reg(reg), role, None) => {
                    let is_early = is_tied || role == Role::EarlyDef;
                    let point = if is_early { during(self.step) } else { after(self.step) };
                    result = self.define(reg, point, None);
                }
                (Operand::Mem(_), ..) => self.read_operand(operand, during(self.step), None),
                _ => {}
            }
        }
    }

    fn call(&mut self, call: &Call, leaves_function: bool) {
        self.results(&call.results);
        let bound: RegSet = call.args.iter().chain(&call.results).map(|it| it.reg).collect();
        self.reserve(call.clobbers | bound);
        self.wished = RegSet::EMPTY;
        // Reload moves a target out of the arguments' way.
        let point = if leaves_function { before(self.step) } else { during(self.step) };
        call.insn.operands().iter().for_each(|it| self.read_operand(it, point, None));
        self.arguments(&call.args);
    }

    fn results(&mut self, bindings: &[Binding]) {
        for binding in bindings.iter().rev() {
            if let Operand::Reg(reg) = binding.value {
                self.define(reg, after(self.step), Some(binding.reg));
            }
        }
    }

    fn arguments(&mut self, bindings: &[Binding]) {
        for binding in bindings {
            self.read_operand(&binding.value, before(self.step), Some(binding.reg));
        }
    }

    /// The insn needs these for itself.
    #[inline]
    fn reserve(&mut self, regs: RegSet) {
        if !regs.is_empty() {
            self.written |= regs;
            for (index, from) in self.taken_from.iter_mut().enumerate() {
                *from = if regs.0 & 1 << index != 0 { during(self.step) } else { *from };
            }
        }
    }

    #[inline]
    fn read_operand(&mut self, operand: &Operand, point: Point, wish: Option<Reg>) {
        match operand {
            &Operand::Reg(reg) => self.read(reg, point, wish),
            Operand::Mem(mem) => {
                mem.base.into_iter().for_each(|reg| self.read(reg, point, None));
                mem.index.into_iter().for_each(|reg| self.read(reg, point, None));
            }
            _ => {}
        }
    }

    #[inline]
    fn read(&mut self, reg: Reg, point: Point, wish: Option<Reg>) {
        let Some(index) = reg.pseudo_index() else { return };
        match &mut self.pseudos[index] {
            seen @ Seen::Nothing => {
                *seen = Seen::Uses { last: point, wish };
                self.wished = wish.map_or(self.wished, |reg| self.wished.with(reg));
            }
            Seen::Uses { last, .. } => *last = point.max(*last),
            seen => *seen = Seen::TooMuch,
        }
    }

    /// Gives a pseudo its register. The insn leaves the value in `source`, if that is fixed.
    #[inline]
    fn define(&mut self, pseudo: Reg, point: Point, source: Option<Reg>) -> Option<Reg> {
        let index = pseudo.pseudo_index()?;
        let class = RegClass::of(self.function.pseudos[index]);
        let reg = match self.pseudos[index] {
            // What nothing reads stays where it appears.
            Seen::Nothing if source.is_some() => {
                self.pseudos[index] = Seen::Definition(source?);
                return None;
            }
            Seen::Nothing => self.choose(class, after(self.step), [None; 2]),
            Seen::Uses { last, wish } if last <= self.block_end => {
                self.wished = wish.map_or(self.wished, |reg| self.wished.without(reg));
                self.choose(class, last, [wish, source])
            }
            _ => None,
        };
        self.pseudos[index] = reg.map_or(Seen::TooMuch, Seen::Definition);
        self.taken_from[reg?.index()] = point;
        self.written.insert(reg?);
        reg
    }

    /// A register that is free from here to `last`.
    #[inline]
    fn choose(&self, class: RegClass, last: Point, hints: [Option<Reg>; 2]) -> Option<Reg> {
        let is_general = class == RegClass::General;
        let usable = self.usable & if is_general { RegSet::GENERAL } else { RegSet::SSE };
        let is_free = |reg: &Reg| usable.contains(*reg) && self.taken_from[reg.index()] > last;
        let is_spare = |reg: &Reg| !self.wished.contains(*reg) && is_free(reg);
        let [wish, source] = hints;
        wish.filter(is_free).or(source.filter(is_free)).or_else(|| match is_general {
            true => GENERAL.into_iter().find(is_spare),
            false => usable.iter().find(is_spare),
        })
    }
}
