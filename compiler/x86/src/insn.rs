//! A machine instruction: a pattern, a mode and operands.

use std::borrow::Cow;
use std::fmt;

use gimlet_base::target::{Feature, Features};

use crate::md::{Constraint, Form, MAX_OPERANDS, Role, Row, Sorts, Vex};
use crate::{Code, Mem, Mode, Operand, Pattern, Reg, optab, pat};

/// An instance of a pattern. It is three-address: a tied input is an operand of its own, which reload makes equal
/// to the output.
///
/// A register is read in the operand's mode, as its low part. A definition defines the whole register: the bits
/// above the mode are undefined, except that the hardware clears those above an `SI` result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Insn {
    pub pattern: Pattern,
    /// Which of the pattern's modes this is. Conversions go by the mode of their result.
    pub mode: Mode,
    /// It is the VEX twin of an SSE instruction.
    pub(crate) is_twin: bool,
    len: u8,
    operands: [Operand; MAX_OPERANDS],
}

/// Builds an [`Insn`] from anything that converts to operands: `insn!(pat::ADD, Mode::SI, sum, a, 1)`.
#[macro_export]
macro_rules! insn {
    ($pattern:expr, $mode:expr $(, $operand:expr)* $(,)?) => {
        $crate::Insn::new($pattern, $mode, &[$($crate::Operand::from($operand)),*])
    };
}

impl Insn {
    #[inline]
    pub fn new(pattern: Pattern, mode: Mode, operands: &[Operand]) -> Insn {
        debug_assert_eq!(operands.len(), pattern.constraints().len(), "operands of {pattern:?}");
        debug_assert!(pattern.modes().contains(mode), "{pattern:?} does not exist in {mode}");
        let mut padded = [Operand::Imm(0); MAX_OPERANDS];
        padded[..operands.len()].copy_from_slice(operands);
        let is_twin = mode.is_wide() && pattern.row().vex == Vex::Twin;
        Insn { pattern, mode, is_twin, len: operands.len() as u8, operands: padded }
    }

    /// Makes this its VEX twin, if it has one and the features allow that.
    #[inline]
    pub fn adapt(&mut self, features: Features) {
        if features.has(Feature::Avx) {
            self.is_twin = self.row().vex == Vex::Twin;
        }
    }

    pub(crate) fn has_vex_prefix(&self) -> bool {
        self.is_twin || self.row().vex == Vex::Always
    }

    /// One for each operand.
    #[inline]
    pub fn constraints(&self) -> &'static [Constraint] {
        let row = self.row();
        &(if self.is_twin { &row.vex_constraints } else { &row.constraints })[..self.len as usize]
    }

    /// A copy, load or store in any mode that a register holds.
    #[inline]
    pub fn mov(mode: Mode, dest: impl Into<Operand>, source: impl Into<Operand>) -> Insn {
        let pattern = optab(Code::Set, mode).expect("a register holds this mode");
        Insn::new(pattern, mode, &[dest.into(), source.into()])
    }

    #[inline]
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..self.len as usize]
    }

    #[inline]
    pub fn operands_mut(&mut self) -> &mut [Operand] {
        &mut self.operands[..self.len as usize]
    }

    /// Each operand with its constraint.
    #[inline]
    pub fn constrained(&self) -> impl Iterator<Item = (&Operand, &'static Constraint)> {
        self.operands.iter().zip(self.constraints())
    }

    #[inline]
    pub fn operand_mode(&self, index: usize) -> Mode {
        self.pattern.constraints()[index].mode_in(self.mode)
    }

    /// The pattern's name in this mode, such as `addsi3`.
    pub fn name(&self) -> String {
        self.pattern.name().replace("<mode>", &self.mode.name().to_ascii_lowercase())
    }

    /// Destination and source, if this is a plain copy, load or store.
    #[inline]
    pub fn as_move(&self) -> Option<(&Operand, &Operand)> {
        matches!(self.pattern, pat::MOV | pat::MOV_FLOAT | pat::MOV_VECTOR)
            .then(|| (&self[0], &self[1]))
    }

    /// The memory that the insn reads or writes through an operand. The address in a `lea` is not memory.
    #[inline]
    pub fn memory(&self) -> Option<&Mem> {
        self.constrained()
            .find_map(|(operand, constraint)| operand.mem().filter(|_| !constraint.address))
    }

    pub fn loads(&self) -> bool {
        self.constrained().any(|(operand, it)| operand.is_mem() && !it.address && it.role.reads())
    }

    pub fn stores(&self) -> bool {
        self.constrained().any(|(operand, it)| operand.is_mem() && it.role.writes())
    }

    /// Whether the insn must stay, and stay in order, even if no register that it defines is used.
    pub fn has_side_effects(&self) -> bool {
        self.pattern.is_volatile()
            || self.stores()
            || self.memory().is_some_and(|mem| mem.attrs.is_volatile())
    }

    /// Visits each register in an operand; those of an address are uses. The pattern has the implicit ones.
    #[inline]
    pub fn each_reg(&self, mut visit: impl FnMut(Reg, Role)) {
        for (operand, constraint) in self.constrained() {
            match operand {
                Operand::Reg(reg) => visit(*reg, constraint.role),
                Operand::Mem(mem) => mem.regs().for_each(|reg| visit(reg, Role::Use)),
                _ => {}
            }
        }
    }

    /// Like [`Insn::each_reg`], to replace them.
    #[inline]
    pub fn each_reg_mut(&mut self, mut visit: impl FnMut(&mut Reg, Role)) {
        for (operand, constraint) in self.operands.iter_mut().zip(self.pattern.constraints()) {
            match operand {
                Operand::Reg(reg) => visit(reg, constraint.role),
                Operand::Mem(Mem { base, index, .. }) => {
                    base.iter_mut()
                        .filter(|base| **base != Reg::RIP)
                        .chain(index)
                        .for_each(|reg| visit(reg, Role::Use));
                }
                _ => {}
            }
        }
    }

    /// Whether reload could make this an instruction by choosing registers: each operand is of a kind that the
    /// pattern takes, and there is at most one memory reference, which a tied pair may share.
    pub fn is_valid(&self) -> bool {
        let mut references = 0;
        for (operand, constraint) in self.constrained() {
            let sound = match constraint.tied_to.map(|output| &self[output as usize]) {
                Some(output) if output.is_mem() || operand.is_mem() => output == operand,
                Some(_) => operand.reg().is_some() && constraint.admits(operand, self.mode),
                None => {
                    references += usize::from(operand.is_mem());
                    constraint.admits(operand, self.mode)
                }
            };
            if !sound {
                return false;
            }
        }
        references <= 1 && self.form().is_some()
    }

    /// Whether this is an instruction as it stands: valid, in hard registers, with ties and fixed registers honoured.
    pub fn is_strict(&self) -> bool {
        let mut all_hard = true;
        self.each_reg(|reg, _| all_hard &= !reg.is_pseudo() && !reg.is_virtual());
        let honoured = |(operand, constraint): (&Operand, &Constraint)| {
            constraint.tied_to.is_none_or(|output| self[output as usize] == *operand)
                && constraint.fixed.zip(operand.reg()).is_none_or(|(fixed, reg)| fixed == reg)
        };
        all_hard && self.constrained().all(honoured) && self.is_valid()
    }

    /// This insn with one operand replaced, if that is valid.
    pub fn with_operand(&self, index: usize, operand: impl Into<Operand>) -> Option<Insn> {
        let mut changed = *self;
        changed[index] = operand.into();
        changed.is_valid().then_some(changed)
    }

    /// The first, and so the shortest, of the pattern's forms that holds these operands.
    #[inline]
    pub(crate) fn form(&self) -> Option<&'static Form> {
        let operands = Sorts::of(self);
        self.row().forms().iter().find(|form| form.holds(self.mode, operands))
    }

    #[inline]
    pub(crate) fn row(&self) -> &'static Row {
        self.pattern.row()
    }

    /// The machine instructions that this stands for: itself, after its prelude if the pattern has one.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Cow<'_, Insn>> {
        let prelude = self.row().prelude.map(|pattern| {
            let prelude =
                Insn::new(pattern, self.mode, &self.operands[..pattern.constraints().len()]);
            Cow::Owned(Insn { is_twin: self.is_twin, ..prelude })
        });
        prelude.into_iter().chain([Cow::Borrowed(self)])
    }
}

impl std::ops::Index<usize> for Insn {
    type Output = Operand;
    #[inline]
    fn index(&self, index: usize) -> &Operand {
        &self.operands[index]
    }
}

impl std::ops::IndexMut<usize> for Insn {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Operand {
        &mut self.operands[index]
    }
}

impl fmt::Debug for Insn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:?}", self.name(), self.operands())
    }
}

const _: () = assert!(size_of::<Operand>() == 24 && size_of::<Insn>() == 104);
