//! Merges the pseudos at the two ends of a copy into one web when their live ranges do not overlap.
//!
//! It merges boldly, the most frequent copy first: splitting takes a web apart again where that
//! pays, and at better places than the copies were.

use gimlet_base::{FxHashMap, IndexVec};

use super::piece::{Home, Piece, State, Web};
use super::program::{AccessId, Need, PieceId, Program, WebId};
use super::range::{self, Ranges};

/// Past this many ranges, making room for one more in the middle is slow.
const LONG_LIFE: usize = 256;

pub fn coalesce(
    program: &mut Program,
    webs: &mut IndexVec<WebId, Web>,
    pieces: &mut IndexVec<PieceId, Piece>,
) {
    let mut merger = Merger { program, webs, pieces, recent: FxHashMap::default() };
    let mut copies = merger.program.copies.clone();
    copies.extend(merger.program.edge_copies.iter().filter_map(|copy| copy.arg));
    copies.sort_by_key(|&source| std::cmp::Reverse(merger.program.accesses[source].frequency));
    for source in copies {
        let (from, to) = merger.ends(source);
        merger.merge(from, to);
    }
    merger.settle_all();
    for index in 0..merger.program.ties.len() {
        let (from, to) = merger.ends(merger.program.ties[index]);
        if merger.is_short_lived(from) && merger.is_short_lived(to) {
            merger.merge(from, to);
        }
    }
    merger.settle_all();
    merger.drop_needless_copies();
}

struct Merger<'a> {
    program: &'a mut Program,
    webs: &'a mut IndexVec<WebId, Web>,
    pieces: &'a mut IndexVec<PieceId, Piece>,
    /// What long-lived webs have gained, and their pieces have yet to get, many at a time.
    recent: FxHashMap<WebId, Ranges>,
}

impl Merger<'_> {
    fn leader(&mut self, mut web: WebId) -> WebId {
        while self.webs[web].leader != web {
            self.webs[web].leader = self.webs[self.webs[web].leader].leader;
            web = self.webs[web].leader;
        }
        web
    }

    /// The webs of a source and of the result that it is copied to.
    fn ends(&mut self, source: AccessId) -> (WebId, WebId) {
        let source = self.program.accesses[source];
        let result = source.partner.map_or(source.pseudo, |it| self.program.accesses[it].pseudo);
        (self.leader(source.pseudo), self.leader(result))
    }

    /// Ties to longer live ranges are left to hints, so that a temporary does not share their fate.
    fn is_short_lived(&self, web: WebId) -> bool {
        let ranges = &self.pieces[web].ranges;
        self.program.is_local(ranges) && self.program.calls_across(ranges) == 0
    }

    fn merge(&mut self, a: WebId, b: WebId) {
        let is_shared_constant =
            |web: WebId| self.webs[web].is_remat() && self.pieces[web].accesses.len() > 2;
        let is_reentered = |web: WebId| self.program.is_reentered_in(&self.pieces[web].ranges);
        if a == b || [a, b].into_iter().any(|it| is_shared_constant(it) || is_reentered(it)) {
            return;
        }
        let size = |web: WebId| self.pieces[web].ranges.len() + self.pieces[web].accesses.len();
        let (kept, absorbed) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        self.settle(absorbed);
        let overlaps = |ranges: &Ranges| range::overlap(ranges, &self.pieces[absorbed].ranges);
        if overlaps(&self.pieces[kept].ranges) || self.recent.get(&kept).is_some_and(overlaps) {
            return;
        }
        let Piece { ranges, accesses, .. } =
            std::mem::replace(&mut self.pieces[absorbed], Piece::new(kept));
        self.lengthen(kept, &ranges);
        self.pieces[kept].accesses.extend_from_slice(&accesses);
        self.webs[absorbed].leader = kept;
        self.webs[kept].home = Home::None;
        if self.webs[absorbed].mode.size() > self.webs[kept].mode.size() {
            self.webs[kept].mode = self.webs[absorbed].mode;
        }
    }

    fn lengthen(&mut self, web: WebId, more: &Ranges) {
        let settled = &mut self.pieces[web].ranges;
        if settled.len() < LONG_LIFE {
            return range::unite(settled, more);
        }
        let recent = self.recent.entry(web).or_default();
        range::unite(recent, more);
        if recent.len() >= LONG_LIFE {
            self.settle(web);
        }
    }

    fn settle(&mut self, web: WebId) {
        if let Some(recent) = self.recent.remove(&web) {
            range::unite(&mut self.pieces[web].ranges, &recent);
        }
    }

    fn settle_all(&mut self) {
        for (web, recent) in self.recent.drain() {
            range::unite(&mut self.pieces[web].ranges, &recent);
        }
    }

    /// Marks the copies within one web as needing nothing, and gives each parameter the frequency
    /// of the edges that still move a value into it.
    fn drop_needless_copies(&mut self) {
        for web in self.webs.indices() {
            self.webs[web].leader = self.leader(web);
        }
        let Program { accesses, copies, edge_copies, edges, .. } = &mut *self.program;
        let webs = &*self.webs;
        for &source in copies.iter() {
            let Some(result) = accesses[source].partner else { continue };
            if webs[accesses[source].pseudo].leader == webs[accesses[result].pseudo].leader {
                accesses[source].need = Need::Nothing;
                accesses[result].need = Need::Nothing;
            }
        }
        for copy in edge_copies.iter() {
            accesses[copy.param].need = Need::Nothing;
            accesses[copy.param].frequency = 0;
        }
        edge_copies.retain(|copy| {
            let web = webs[accesses[copy.param].pseudo].leader;
            if let Some(arg) = copy.arg.filter(|&arg| webs[accesses[arg].pseudo].leader == web) {
                accesses[arg].need = Need::Nothing;
                return false;
            }
            accesses[copy.param].need = Need::Anywhere;
            accesses[copy.param].frequency += edges[copy.edge].frequency;
            true
        });
        for piece in self.pieces.iter_mut().filter(|piece| piece.state != State::Unused) {
            piece.accesses.retain(|id| accesses[*id].need != Need::Nothing);
            piece.accesses.sort_unstable();
        }
    }
}
