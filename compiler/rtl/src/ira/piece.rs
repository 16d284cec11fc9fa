//! What gets a register: pieces of the live ranges of webs.

use gimlet_x86::{Mode, Reg};
use smallvec::SmallVec;

use super::program::{
    Access, AccessId, Cost, FOLDED_PRICE, MEMORY_PRICE, Need, REMAT_PRICE, WebId,
};
use super::range::Ranges;

/// Where a web is while it is in no register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// It never leaves its registers.
    None,
    /// A spill slot, at this offset from the frame register.
    Slot(i32),
    /// The entry of the allocation's table of rematerialisable values.
    Remat(u32),
}

/// What a pseudo, and once it leads one, its web, is like.
#[derive(Clone, Copy)]
pub struct Web {
    pub leader: WebId,
    /// The mode in which it is moved and spilled.
    pub mode: Mode,
    pub home: Home,
    /// Whether it has more than one piece, reloads aside.
    pub is_split: bool,
    /// The register that one of its pieces got last, which the others would like too. In the
    /// end, that of a web that is not split.
    pub recent: Option<Reg>,
}

impl Web {
    pub fn is_remat(&self) -> bool {
        matches!(self.home, Home::Remat(_))
    }

    pub fn load_price(&self) -> Cost {
        if self.is_remat() { REMAT_PRICE } else { MEMORY_PRICE }
    }

    /// What it costs for the web to be in no register at an access.
    #[inline]
    pub fn spill_cost(&self, access: &Access) -> Cost {
        let price = match access.need {
            _ if self.is_remat() && access.is_def => 0,
            _ if self.is_remat() => REMAT_PRICE,
            Need::Register => MEMORY_PRICE,
            _ => FOLDED_PRICE,
        };
        access.frequency * price
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Merged into another piece, or of a pseudo that the code never mentions.
    Unused,
    Waiting,
    InRegister(Reg),
    AtHome,
}

pub struct Piece {
    pub web: WebId,
    pub ranges: Ranges,
    /// In ascending order.
    pub accesses: SmallVec<[AccessId; 4]>,
    pub state: State,
    /// The cost of spilling it for each point that it holds. Heavy pieces evict light ones.
    pub weight: f32,
    /// How many splits led to it.
    pub generation: u8,
    /// How many regions have been taken out of it.
    pub remainder_of: u8,
    /// It holds one operand of one insn while the web is at home, and must get a register.
    pub is_reload: bool,
}

impl Piece {
    pub fn new(web: WebId) -> Self {
        Self {
            web,
            ranges: Ranges::new(),
            accesses: SmallVec::new(),
            state: State::Unused,
            weight: 0.0,
            generation: 0,
            remainder_of: 0,
            is_reload: false,
        }
    }

    pub fn reg(&self) -> Option<Reg> {
        match self.state {
            State::InRegister(reg) => Some(reg),
            _ => None,
        }
    }
}
