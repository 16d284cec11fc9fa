//! Register allocation: decides where each pseudo is at each point. `reload` carries that out.
//!
//! 1. [`scan`] numbers the insns and lists every access to a pseudo with its constraints.
//! 2. [`liveness`] gives each pseudo its ranges, holes and all.
//! 3. [`coalesce`] merges the ends of copies into *webs*. A web starts as one *piece*.
//! 4. [`assign`] gives pieces registers, long ones first; a piece that is dearer to spill for its
//!    length evicts a cheaper one.
//! 5. [`split`] cuts the rest around calls, loops and cold paths, and sends what is left *home*: to
//!    a spill slot, or to the constant that it can be made from again.
//! 6. [`transfers`] joins the pieces with moves, loads and stores, and [`slots`] lays out the homes.
//!
//! No step changes an insn: splitting is only bookkeeping, so it is cheap to try.
//!
//! At `-O0` the [`local`] allocator takes the place of all that, unless the function has an `asm`
//! with operands or leaves some registers alone.

mod assign;
mod coalesce;
mod liveness;
pub(crate) mod local;
mod min_cut;
mod occupancy;
mod piece;
mod placement;
mod program;
mod range;
mod region;
mod remat;
mod scan;
mod slots;
mod split;
mod transfers;

use gimlet_base::{Diagnostic, IndexVec, Level, Options};
use gimlet_x86::{Reg, RegSet};

use assign::Allocator;
use local::LocalAllocation;
use piece::{Piece, State};
pub use placement::Placement;
use program::PieceId;
use transfers::{Segment, Transfers};
pub(crate) use {
    piece::{Home, Web},
    placement::LiveRanges,
    program::{AccessId, BlockData, BlockIndex, EdgeCopy, EdgeId, Need, Program, WebId},
    range::{Point, Step, after, before, during},
    remat::Remat,
    scan::{as_copy, commutative_pair, move_mode},
    transfers::{Phase, Transfer},
};

use crate::Function;

/// The decisions of one allocator or the other.
pub enum Allocation {
    Local(LocalAllocation),
    Global(Box<GlobalAllocation>),
}

impl Allocation {
    /// What was decided for each pseudo that the function mentions.
    pub fn placements(&self, function: &Function) -> Vec<Placement> {
        match self {
            Allocation::Local(local) => local.described(function).placements(),
            Allocation::Global(global) => global.placements(),
        }
    }
}

#[derive(Default)]
pub struct GlobalAllocation {
    pub(crate) program: Program,
    /// By the number of any of their pseudos; see [`GlobalAllocation::web_of`].
    pub(crate) webs: IndexVec<WebId, Web>,
    pub(crate) remats: Vec<Remat>,
    /// The register of each access; `None` where the web is at home.
    pub(crate) places: IndexVec<AccessId, Option<Reg>>,
    pub(crate) transfers: Transfers,
    /// The registers in use at each point.
    pub(crate) busy: Vec<RegSet>,
    /// The registers that may be overwritten wherever they are not busy.
    pub(crate) writable: RegSet,
}

impl GlobalAllocation {
    #[inline]
    pub(crate) fn web_of(&self, access: AccessId) -> WebId {
        self.webs[self.program.accesses[access].pseudo].leader
    }

    /// The register that a web has at a point where it is live; `None` if it is at home.
    pub(crate) fn register_at(&self, web: WebId, point: Point) -> Option<Reg> {
        if !self.webs[web].is_split {
            return self.webs[web].recent;
        }
        let segments = segments_of(&self.transfers.segments, web);
        segments.get(segments.partition_point(|it| it.range.to <= point))?.reg
    }
}

fn segments_of(segments: &[Segment], web: WebId) -> &[Segment] {
    let from = segments.partition_point(|segment| segment.web < web);
    &segments[from..][..segments[from..].partition_point(|segment| segment.web == web)]
}

/// Fails only on an `asm` statement that asks for registers which it cannot have.
pub fn run(function: &mut Function, options: &Options) -> Result<Allocation, Diagnostic> {
    if options.level == Level::O0
        && let Some(local) = local::allocate(function, options)
    {
        return Ok(Allocation::Local(local));
    }
    allocate_globally(function, options).map(Box::new).map(Allocation::Global)
}

pub(crate) fn allocate_globally(
    function: &mut Function,
    options: &Options,
) -> Result<GlobalAllocation, Diagnostic> {
    scan::separate_tied_results(function);
    let (mut program, candidates) = scan::scan(function);
    let mut pieces = liveness::pieces(&program, function.pseudos.len());
    drop_unread_results(&mut program, &mut pieces);
    let (mut webs, remats) = webs(function, &program, &pieces, candidates);
    coalesce::coalesce(&mut program, &mut webs, &mut pieces);

    function.frame.choose_base(options);
    let usable = (RegSet::GENERAL | RegSet::SSE) - function.frame.reserved();
    let clobbered = program.reserved.iter().fold(RegSet::CALL_CLOBBERED, |all, it| all | it.1);
    if function.frame.base() == Reg::RBX && function.frame.fixed.contains(Reg::RBX) {
        return Err(Diagnostic::error(function.span, "this frame needs '%rbx', which is reserved"));
    }
    let pointers = function.frame.pointers().without(Reg::RSP) - function.frame.fixed;
    if let Some(reg) = (clobbered & pointers).first() {
        let message = format!("'%{reg}' cannot be used in 'asm' here: it points to the frame");
        return Err(Diagnostic::error(function.span, message));
    }
    let mut allocator = Allocator::new(&program, &remats, webs, pieces, usable, clobbered);
    allocator.assign_by_priority();
    if let Err(step) = split::split_deferred(&mut allocator, function) {
        let id = program.steps[step as usize].insn;
        let mut insns = function.ordered_blocks().flat_map(|(_, block)| &block.insns);
        let span =
            insns.find(|insn| Some(insn.id) == id).map_or(function.span, |it| it.location.span);
        let message = "'asm' operand has impossible constraints: there are not enough registers";
        return Err(Diagnostic::error(span, message));
    }

    let transfers = transfers::plan(&allocator);
    slots::assign(&mut allocator, &transfers.segments, &mut function.frame);
    let Allocator { mut webs, pieces, places, occupancy, .. } = allocator;
    let used = pieces.iter().filter_map(Piece::reg).collect::<RegSet>() | clobbered;
    for (web, piece) in webs.iter_mut().zip(&pieces) {
        web.recent = piece.reg();
    }
    function.frame.saved = used & (RegSet::CALLEE_SAVED - function.frame.fixed);
    let (busy, writable) = (occupancy.into_busy(), used & usable);
    Ok(GlobalAllocation { program, webs, remats, places, transfers, busy, writable })
}

/// A parameter or a call's result that nothing reads needs no place.
fn drop_unread_results(program: &mut Program, pieces: &mut IndexVec<PieceId, Piece>) {
    for piece in pieces {
        if let [only] = piece.accesses[..]
            && program.accesses[only].is_def
            && program.accesses[only].fixed.is_some()
        {
            program.accesses[only].need = Need::Nothing;
            piece.state = State::Unused;
        }
    }
}

/// A web for each pseudo, and the values of those that can be made again.
fn webs(
    function: &Function,
    program: &Program,
    pieces: &IndexVec<PieceId, Piece>,
    candidates: Vec<(PieceId, Remat)>,
) -> (IndexVec<WebId, Web>, Vec<Remat>) {
    let web = |(leader, &mode)| Web {
        leader,
        mode: move_mode(mode),
        home: Home::None,
        is_split: false,
        recent: None,
    };
    let mut webs: IndexVec<WebId, Web> = pieces.indices().zip(&function.pseudos).map(web).collect();
    let mut remats = Vec::with_capacity(candidates.len());
    for (pseudo, remat) in candidates {
        let mut defs = pieces[pseudo].accesses.iter().filter(|&&id| program.accesses[id].is_def);
        if defs.nth(1).is_none() {
            webs[pseudo].home = Home::Remat(remats.len() as u32);
            remats.push(remat);
        }
    }
    (webs, remats)
}
