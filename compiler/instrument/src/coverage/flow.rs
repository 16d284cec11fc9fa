//! A function's flow graph as gcov wants it.
//!
//! A call may never return, so it ends its node, and has a *fake* arc to the exit. Blocks with no
//! code are passed over. The graph does not depend on lines or on debug statements, so the notes
//! and the counters agree even if the function has been through GIMPLE's text between the two.

use gimlet_base::graph::reverse_postorder;
use gimlet_base::symbol::Purity;
use gimlet_base::{FxHashMap, Symbol, Symbols};
use gimlet_gimple::{BlockId, EdgeId, EdgeKind, Function, Op, StatementId};
use smallvec::{SmallVec, smallvec};

use super::WRAPPED;

pub const ENTRY: u32 = 0;
pub const EXIT: u32 = 1;

pub struct Flow {
    /// The statements of each.
    pub nodes: Vec<Vec<StatementId>>,
    /// In the order of their sources.
    pub arcs: Vec<Arc>,
}

pub struct Arc {
    pub from: u32,
    pub to: u32,
    /// The ways in which control takes it. A fake arc has none.
    pub passages: SmallVec<[Passage; 1]>,
    /// It is taken unless the code jumps.
    pub falls_through: bool,
    pub is_on_tree: bool,
}

#[derive(Clone, Copy)]
pub enum Passage {
    Edge(EdgeId),
    /// From a call to the next statement.
    Returning(StatementId),
}

impl Arc {
    fn new(from: u32, to: u32, passages: SmallVec<[Passage; 1]>, falls_through: bool) -> Arc {
        Arc { from, to, passages, falls_through, is_on_tree: false }
    }

    pub fn is_fake(&self) -> bool {
        self.passages.is_empty()
    }
}

impl Flow {
    pub fn of(function: &Function, symbols: &Symbols) -> Flow {
        let destinations = destinations(function);
        let blocks = || function.blocks().filter(|&it| destinations[it.index()] == Some(it));
        let may_leave = |it: &StatementId| may_not_return(function, *it, symbols);
        let (mut nodes, mut firsts) = (Vec::new(), vec![0; function.block_bound()]);
        let mut ranges = Vec::new();
        for block in blocks() {
            let first = nodes.len() as u32;
            let code: Vec<_> =
                function.code(block).filter(|&it| function[it].op != Op::Unreachable).collect();
            nodes.extend(code.split_inclusive(may_leave).map(<[_]>::to_vec));
            nodes.extend(code.is_empty().then(Vec::new));
            firsts[block.index()] = first;
            ranges.push((block, first..nodes.len() as u32));
        }
        let mut arcs = Vec::<Arc>::new();
        for (block, range) in ranges {
            for from in range.clone() {
                let call = nodes[from as usize].last().copied().filter(may_leave);
                let start = arcs.len();
                if let Some(call) = call.filter(|_| from + 1 < range.end) {
                    arcs.push(Arc::new(from, from + 1, smallvec![Passage::Returning(call)], true));
                } else {
                    let mut by_target = FxHashMap::default();
                    for &edge in function.outgoing(block) {
                        let target =
                            destinations[function[edge].to().index()].expect("it is reachable");
                        let to = firsts[target.index()];
                        let index = *by_target.entry(to).or_insert_with(|| {
                            let falls_through = match function.edge_kind(edge) {
                                EdgeKind::Fallthrough => true,
                                EdgeKind::True | EdgeKind::False => to == from + 1,
                                _ => false,
                            };
                            arcs.push(Arc::new(from, to, SmallVec::new(), falls_through));
                            arcs.len() - 1
                        });
                        arcs[index].passages.push(Passage::Edge(edge));
                    }
                }
                if call.is_some() || arcs.len() == start && from != EXIT {
                    arcs.push(Arc::new(from, EXIT, SmallVec::new(), false));
                }
            }
        }
        let mut flow = Flow { nodes, arcs };
        flow.choose_tree();
        flow
    }

    /// The arcs that have counters, in the order of those.
    pub fn counted(&self) -> impl Iterator<Item = &Arc> {
        self.arcs.iter().filter(|it| !it.is_on_tree)
    }

    /// The fake arcs, which cannot be counted, are taken first. Then come those whose counter would
    /// need a block of its own.
    fn choose_tree(&mut self) {
        let mut degrees = vec![[0; 2]; self.nodes.len()];
        for arc in &self.arcs {
            degrees[arc.from as usize][0] += 1;
            degrees[arc.to as usize][1] += 1;
        }
        let is_critical =
            |it: &Arc| degrees[it.from as usize][0] > 1 && degrees[it.to as usize][1] > 1;
        let mut arcs: Vec<&mut Arc> = self.arcs.iter_mut().collect();
        arcs.sort_by_key(|it| (!it.is_fake(), it.to != EXIT, !is_critical(it)));
        // As much leaves by the exit as came in by the entry, as if an arc joined the two.
        let mut parents: Vec<u32> = (0..self.nodes.len() as u32).collect();
        parents[EXIT as usize] = ENTRY;
        for arc in arcs {
            let [a, b] = [arc.from, arc.to].map(|node| root(&mut parents, node));
            parents[a.max(b) as usize] = a.min(b);
            arc.is_on_tree = a != b;
        }
    }
}

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

/// For each block, the first with code that it leads to. Of an empty loop, one block is kept.
fn destinations(function: &Function) -> Vec<Option<BlockId>> {
    let mut destinations = vec![None; function.block_bound()];
    for block in function.blocks() {
        let is_kept = block <= BlockId::EXIT || function.code(block).next().is_some();
        destinations[block.index()] = is_kept.then_some(block);
    }
    for block in reverse_postorder(function).into_iter().rev() {
        let next = || destinations[function[function.fallthrough(block)?].to().index()];
        destinations[block.index()] = destinations[block.index()].or_else(next).or(Some(block));
    }
    destinations
}

/// Of the C library's functions, only those that may block on a stream end a thread, and only those
/// that libgcov wraps end or copy the program.
fn may_not_return(function: &Function, statement: StatementId, symbols: &Symbols) -> bool {
    let Op::Call(_) = function[statement].op else { return false };
    function.callee(statement).map(|it| &symbols[it]).is_none_or(|callee| {
        let Symbol { name, attributes, .. } = callee;
        let uses_stream =
            ["printf", "scanf", "put", "fwrite", "fclose"].iter().any(|it| name.contains(it));
        let is_plain = attributes.library && !uses_stream && !WRAPPED.contains(&name.as_str());
        attributes.no_return || attributes.purity == Purity::Impure && !is_plain
    })
}
