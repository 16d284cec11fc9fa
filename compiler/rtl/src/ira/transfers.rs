//! The moves, loads and stores that join the pieces of each web.
//!
//! A load goes exactly where a piece at home meets one in a register. A store may go anywhere
//! between a definition and the way home, and serves for all later trips until the next definition;
//! a minimum cut between the two finds the cheapest places.

use gimlet_base::{FxHashSet, IndexVec, index_vec};
use gimlet_x86::{Reg, RegSet};

use super::assign::Allocator;
use super::min_cut::{Network, Node};
use super::piece::State;
use super::program::{AccessId, BlockIndex, Cost, EdgeId, MEMORY_PRICE, Program, WebId};
use super::range::{Range, Step, before, step_of};

/// What runs between two insns runs in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Store,
    /// These happen all at once.
    Shuffle,
    /// The loads of reloads.
    Fetch,
}

/// A web changes place; `None` is its home.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub web: WebId,
    pub from: Option<Reg>,
    pub to: Option<Reg>,
}

/// Where a web is during one range.
#[derive(Clone, Copy)]
pub struct Segment {
    pub web: WebId,
    pub range: Range,
    pub reg: Option<Reg>,
}

#[derive(Default)]
pub struct Transfers {
    /// Those before each step, in order.
    pub in_blocks: Vec<(Step, Phase, Transfer)>,
    pub on_edges: Vec<(EdgeId, Transfer)>,
    /// The positions of the edge copies that also store their value in the parameter's home.
    pub stored_copies: FxHashSet<usize>,
    /// The segments of the webs that are split, by web and then by point.
    pub segments: Vec<Segment>,
}

pub fn plan(allocator: &Allocator) -> Transfers {
    let program = allocator.program;
    let mut transfers = Transfers::default();
    let (mut segments, mut defs) = (Vec::new(), Vec::new());
    for piece in allocator.pieces.iter().filter(|piece| piece.state != State::Unused) {
        let (web, reg) = (piece.web, piece.reg());
        if piece.is_reload {
            let access = &program.accesses[piece.accesses[0]];
            transfers.in_blocks.push(match access.is_def {
                true => (access.step() + 1, Phase::Store, Transfer { web, from: reg, to: None }),
                false => (access.step(), Phase::Fetch, Transfer { web, from: None, to: reg }),
            });
        } else if allocator.webs[web].is_split {
            segments.extend(piece.ranges.iter().map(|&range| Segment { web, range, reg }));
            let own = piece.accesses.iter().filter(|&&id| program.accesses[id].is_def);
            defs.extend(own.map(|&id| (web, id)));
        }
    }
    // The accesses of a piece at home were handed on, so its parameters are found from the edges.
    for copy in program.edge_copies.iter().filter(|copy| allocator.places[copy.param].is_none()) {
        let web = allocator.webs[program.accesses[copy.param].pseudo].leader;
        defs.extend(allocator.webs[web].is_split.then_some((web, copy.param)));
    }
    segments.sort_unstable_by_key(|segment| (segment.web, segment.range.from));
    defs.sort_unstable();
    defs.dedup();
    if !segments.is_empty() {
        let mut planner = Planner::new(program, &mut transfers);
        let mut later_defs = &defs[..];
        for segments in segments.chunk_by(|a, b| a.web == b.web) {
            let web = segments[0].web;
            let own;
            (own, later_defs) = later_defs.split_at(later_defs.partition_point(|it| it.0 <= web));
            let is_stored =
                !allocator.webs[web].is_remat() && segments.iter().any(|it| it.reg.is_none());
            planner.join(segments, own, is_stored);
        }
    }
    transfers.in_blocks.sort_by_key(|&(step, phase, _)| (step, phase));
    transfers.segments = segments;
    transfers
}

/// A place where a store could go.
#[derive(Clone, Copy)]
enum Site {
    Before(Step, Reg),
    Edge(EdgeId, Reg),
    EdgeCopy(usize),
}

/// What the home's copy of the value is worth at some point.
#[derive(Clone, Copy)]
enum Freshness {
    Fresh,
    /// A definition has made it stale. A store could follow that here.
    Stale(Site),
    /// As it is at a node: stale on the source's side of the cut.
    Like(Node),
}

#[derive(Clone, Copy)]
struct Exit {
    web: Option<WebId>,
    reg: Option<Reg>,
    node: Node,
}

/// A store that is needed if the value is stale at one node and must be fresh at another. `None`
/// stands for certainly stale, or certainly needed.
struct Candidate {
    from: Option<Node>,
    to: Option<Node>,
    cost: Cost,
    site: Site,
}

struct Planner<'a> {
    program: &'a Program,
    transfers: &'a mut Transfers,
    exits: IndexVec<BlockIndex, Exit>,
    /// The last web to which each edge gave a new value.
    redefined: IndexVec<EdgeId, Option<WebId>>,
    entries: Vec<(BlockIndex, Option<Reg>, Node)>,
    candidates: Vec<Candidate>,
    node_count: Node,
    network: Network,
}

impl<'a> Planner<'a> {
    fn new(program: &'a Program, transfers: &'a mut Transfers) -> Self {
        Self {
            program,
            transfers,
            exits: index_vec![Exit { web: None, reg: None, node: 0 }; program.blocks.len()],
            redefined: index_vec![None; program.edges.len()],
            entries: Vec::new(),
            candidates: Vec::new(),
            node_count: 0,
            network: Network::default(),
        }
    }

    fn join(&mut self, segments: &[Segment], defs: &[(WebId, AccessId)], is_stored: bool) {
        self.entries.clear();
        self.candidates.clear();
        self.node_count = 0;
        self.walk_blocks(segments, defs);
        self.walk_edges(segments[0].web);
        if is_stored {
            self.place_stores(segments[0].web);
        }
    }

    fn new_node(&mut self) -> Node {
        self.node_count += 1;
        self.node_count - 1
    }

    /// Notes that the home must be fresh at `to`, which a store at `site` would ensure.
    fn require(&mut self, state: Freshness, to: Option<Node>, cost: Cost, site: Site) {
        match state {
            Freshness::Fresh => {}
            Freshness::Stale(site) => {
                self.candidates.push(Candidate { from: None, to, cost, site })
            }
            Freshness::Like(node) => {
                self.candidates.push(Candidate { from: Some(node), to, cost, site })
            }
        }
    }

    fn walk_blocks(&mut self, segments: &[Segment], defs: &[(WebId, AccessId)]) {
        let program = self.program;
        let mut defs = defs.iter().map(|it| it.1).peekable();
        let mut state = Freshness::Fresh;
        let mut first_site = None;
        let mut previous: Option<&Segment> = None;
        for segment in segments {
            let &Segment { web, range, reg } = segment;
            for (index, block, part) in program.portions(range) {
                let (step, cost) = (step_of(part.from), block.frequency * MEMORY_PRICE);
                let mut entry = 0;
                if part.from == before(block.label) {
                    entry = self.new_node();
                    self.entries.push((index, reg, entry));
                    state = Freshness::Like(entry);
                    first_site = reg.map(|reg| Site::Before(step + 1, reg));
                } else if let Some(from) =
                    previous.filter(|it| it.range.to == part.from).map(|it| it.reg)
                {
                    match (from, reg) {
                        (Some(from), None) => {
                            self.require(state, None, cost, Site::Before(step, from))
                        }
                        _ if from == reg => {}
                        _ => {
                            let transfer = Transfer { web, from, to: reg };
                            self.transfers.in_blocks.push((step, Phase::Shuffle, transfer));
                        }
                    }
                }
                while let Some(def) = defs.next_if(|&def| program.accesses[def].point < part.to) {
                    let defined_at = program.accesses[def].step();
                    if defined_at == block.label {
                        self.define_parameter(web, def, reg.map(|_| entry));
                    } else if let Some(reg) = reg {
                        state = Freshness::Stale(Site::Before(defined_at + 1, reg));
                    }
                }
                if reg.is_none() {
                    state = Freshness::Fresh;
                }
                if part.to == block.range().to {
                    let node = self.new_node();
                    self.exits[index] = Exit { web: Some(web), reg, node };
                    if let Some(reg) = reg {
                        self.require(
                            state,
                            Some(node),
                            cost,
                            first_site.unwrap_or(Site::Before(step, reg)),
                        );
                    }
                }
            }
            previous = Some(segment);
        }
    }

    fn define_parameter(&mut self, web: WebId, param: AccessId, in_register: Option<Node>) {
        for position in self.program.copies_into(param) {
            let edge = self.program.edge_copies[position].edge;
            self.redefined[edge] = Some(web);
            if in_register.is_some() {
                let cost = self.program.edges[edge].cost(MEMORY_PRICE);
                let site = Site::EdgeCopy(position);
                self.require(Freshness::Stale(site), in_register, cost, site);
            }
        }
    }

    fn walk_edges(&mut self, web: WebId) {
        for index in 0..self.entries.len() {
            let (block, to, entry) = self.entries[index];
            for &id in self.program.preds_of(block) {
                let edge = &self.program.edges[id];
                let exit = self.exits[edge.from];
                if exit.web != Some(web) || self.redefined[id] == Some(web) {
                    continue;
                }
                if to.is_some() && exit.reg != to {
                    self.transfers.on_edges.push((id, Transfer { web, from: exit.reg, to }));
                }
                if let Some(from) = exit.reg {
                    let (state, cost) = (Freshness::Like(exit.node), edge.cost(MEMORY_PRICE));
                    self.require(state, to.map(|_| entry), cost, Site::Edge(id, from));
                }
            }
        }
    }

    fn place_stores(&mut self, web: WebId) {
        let network = &mut self.network;
        network.reset(self.node_count as usize);
        for &Candidate { from, to, cost, .. } in &self.candidates {
            match (from, to) {
                (Some(from), Some(to)) => network.connect([(from, cost), (to, 0)], RegSet::EMPTY),
                (Some(from), None) => network.demand(from, cost),
                (None, Some(to)) => network.supply(to, cost, RegSet::EMPTY),
                (None, None) => {}
            }
        }
        network.cut(None);
        for &Candidate { from, to, site, .. } in &self.candidates {
            let is_stale = |node: Node| network.is_on_source_side(node);
            if from.is_none_or(is_stale) && !to.is_some_and(is_stale) {
                let store = |reg: Reg| Transfer { web, from: Some(reg), to: None };
                match site {
                    Site::Before(step, reg) => {
                        self.transfers.in_blocks.push((step, Phase::Store, store(reg)));
                    }
                    Site::Edge(edge, reg) => self.transfers.on_edges.push((edge, store(reg))),
                    Site::EdgeCopy(position) => _ = self.transfers.stored_copies.insert(position),
                }
            }
        }
    }
}
