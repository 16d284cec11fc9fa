//! Where a value is: what the allocator's tables mean in terms of operands.

use gimlet_base::{FxHashMap, IndexVec};
use gimlet_x86::{Constant, ConstantId, Mem, MemAttrs, Mode, Operand, Reg};

use super::Reloader;
use super::parallel::Move;
use crate::ira::{AccessId, GlobalAllocation, Home, Remat, Transfer, WebId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Reg(Reg),
    /// At this offset from the frame register.
    Slot(i32),
    /// An entry of [`Constants`].
    Constant(u32),
}

/// A place, and how much of it counts.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub place: Place,
    pub mode: Mode,
}

impl Value {
    pub fn in_register(reg: Reg, mode: Mode) -> Self {
        Self { place: Place::Reg(reg), mode }
    }

    /// The same value in a register.
    pub fn moved_to(self, reg: Reg) -> Self {
        Self::in_register(reg, self.mode)
    }

    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self.place {
            Place::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// `None` for a constant that is not in memory.
    #[inline]
    pub fn operand(self, constants: &Constants) -> Option<Operand> {
        match self.place {
            Place::Reg(reg) => Some(reg.into()),
            Place::Slot(offset) => Some(slot(offset, self.mode).into()),
            Place::Constant(index) => constants.get(index).memory().map(Operand::Mem),
        }
    }
}

pub fn slot(offset: i32, mode: Mode) -> Mem {
    let memory = Mem { attrs: MemAttrs::SPILL_SLOT, ..Mem::at(Reg::FRAME, offset) };
    if mode.size() >= 16 { memory.aligned() } else { memory }
}

/// The values that can be made anywhere: the allocator's, then those of edges and bindings.
#[derive(Default)]
pub struct Constants {
    remats: Vec<Remat>,
    /// The floating ones among the latter, so that each joins the pool once.
    pooled: FxHashMap<(i64, Mode), u32>,
}

impl Constants {
    pub fn new(allocation: &GlobalAllocation) -> Self {
        Self { remats: allocation.remats.clone(), pooled: FxHashMap::default() }
    }

    #[inline]
    pub fn get(&self, index: u32) -> Remat {
        self.remats[index as usize]
    }

    /// A constant or an address that an edge or a binding passes.
    pub fn add(
        &mut self,
        operand: Operand,
        mode: Mode,
        pool: &mut IndexVec<ConstantId, Constant>,
    ) -> Value {
        let Constants { remats, pooled } = self;
        let mut add = || {
            remats.push(Remat::of_operand(operand, mode, pool));
            remats.len() as u32 - 1
        };
        let index = match operand {
            Operand::Imm(bits) if mode.is_float() => {
                *pooled.entry((bits, mode)).or_insert_with(add)
            }
            _ => add(),
        };
        Value { place: Place::Constant(index), mode }
    }
}

impl Reloader<'_> {
    /// A web in a register, or else at home.
    #[inline]
    pub(super) fn web_value(&self, web: WebId, reg: Option<Reg>) -> Value {
        let web = &self.allocation.webs[web];
        let place = match (reg, web.home) {
            (Some(reg), _) => Place::Reg(reg),
            (None, Home::Slot(offset)) => Place::Slot(offset),
            (None, Home::Remat(index)) => Place::Constant(index),
            (None, Home::None) => unreachable!("a web that leaves its registers has a home"),
        };
        Value { place, mode: web.mode }
    }

    #[inline]
    pub(super) fn accessed(&self, access: AccessId) -> Value {
        self.web_value(self.allocation.web_of(access), self.allocation.places[access])
    }

    pub(super) fn transfer_move(&self, Transfer { web, from, to }: Transfer) -> Move {
        Move { from: self.web_value(web, from), to: self.web_value(web, to) }
    }
}
