//! Guesses how often each edge is taken and each block runs.
//!
//! Branch probabilities come from the heuristics of Ball and Larus, combined as independent
//! evidence. Frequencies follow from them, inner loops first, as in Wu and Larus, "Static Branch
//! Frequency and Program Profile Analysis".

use gimlet_base::graph::reverse_postorder;
use gimlet_base::{BitSet, Symbols};
use gimlet_gimple::{
    BlockId, Comparison, Dominators, EdgeId, Function, Loops, Op, StatementId, Ty,
};

/// The probability of going towards an error or a `cold` function.
const COLD: f32 = 0.0005;
const EXPECTED: f32 = 0.95;
/// The probability that an iteration is a loop's last, shared among its exits.
const LOOP_EXIT: f32 = 0.1;
const RAREST_EXIT: f32 = 0.01;
const MOST_ITERATIONS: f32 = 30.0;
/// The iterations of a cycle that has several entries.
const IRREDUCIBLE_ITERATIONS: f32 = 3.0;
const FREQUENCIES: std::ops::Range<f32> = 1e-6..1e9;

pub struct Estimate {
    /// The reachable blocks, in reverse postorder.
    pub order: Vec<BlockId>,
    /// These three are empty if nothing was guessed.
    frequencies: Vec<f32>,
    probabilities: Vec<f32>,
    before_loop: Vec<Option<BlockId>>,
}

impl Estimate {
    /// No guesses: every block runs once.
    pub fn flat(function: &Function) -> Estimate {
        let order = reverse_postorder(function);
        Estimate { order, frequencies: vec![], probabilities: vec![], before_loop: vec![] }
    }

    pub fn new(function: &Function, symbols: &Symbols) -> Estimate {
        let dominators = Dominators::new(function);
        let loops = Loops::new(function, &dominators);
        let order = dominators.reverse_postorder().to_vec();
        let predictor = Predictor::new(function, symbols, &loops, &order);
        let mut probabilities = vec![1.0; function.edge_bound()];
        order.iter().for_each(|&block| predictor.predict(block, &mut probabilities));
        let frequencies = frequencies(function, &dominators, &loops, &probabilities);
        let mut before_loop = vec![None; function.block_bound()];
        for &block in &order {
            let before = loops.innermost(block).and_then(|id| dominators.parent(loops[id].header));
            before_loop[block.index()] =
                before.filter(|it| frequencies[it.index()] * 2.0 < frequencies[block.index()]);
        }
        Estimate { order, frequencies, probabilities, before_loop }
    }

    #[inline]
    pub fn frequency(&self, block: BlockId) -> f32 {
        self.frequencies.get(block.index()).copied().unwrap_or(1.0)
    }

    #[inline]
    pub fn probability(&self, edge: EdgeId) -> f32 {
        self.probabilities.get(edge.index()).copied().unwrap_or(0.5)
    }

    /// The dominator just outside the block's innermost loop, if that runs much less often.
    #[inline]
    pub fn before_loop(&self, block: BlockId) -> Option<BlockId> {
        self.before_loop.get(block.index()).copied().flatten()
    }
}

fn frequencies(
    function: &Function,
    dominators: &Dominators,
    loops: &Loops,
    probabilities: &[f32],
) -> Vec<f32> {
    let mut frequencies = vec![0.0; function.block_bound()];
    let mut iterations = vec![1.0; function.block_bound()];
    let incoming = |block: BlockId, backwards: bool| {
        function.incoming(block).iter().copied().filter(move |&edge| {
            let from = function[edge].from();
            dominators.is_reachable(from)
                && (dominators.rank(from) >= dominators.rank(block)) == backwards
        })
    };
    let inflow = |frequencies: &[f32], block: BlockId, backwards: bool| -> f32 {
        let flow =
            |edge: EdgeId| frequencies[function[edge].from().index()] * probabilities[edge.index()];
        incoming(block, backwards).map(flow).sum()
    };
    let propagate = |frequencies: &mut [f32], iterations: &[f32], blocks: &[BlockId]| {
        frequencies[blocks[0].index()] = 1.0;
        for &block in &blocks[1..] {
            let runs = inflow(frequencies, block, false) * iterations[block.index()];
            frequencies[block.index()] = runs.clamp(FREQUENCIES.start, FREQUENCIES.end);
        }
    };
    for &block in dominators.reverse_postorder() {
        if incoming(block, true).next().is_some() {
            iterations[block.index()] = IRREDUCIBLE_ITERATIONS;
        }
    }
    for (_, it) in loops.iter() {
        propagate(&mut frequencies, &iterations, &it.blocks);
        let from_latch = |&edge: &EdgeId| dominators.dominates(it.header, function[edge].from());
        let flow =
            |edge: EdgeId| frequencies[function[edge].from().index()] * probabilities[edge.index()];
        let repeats: f32 = incoming(it.header, true).filter(from_latch).map(flow).sum();
        iterations[it.header.index()] = 1.0 / (1.0 - repeats).max(1.0 / MOST_ITERATIONS);
    }
    propagate(&mut frequencies, &iterations, dominators.reverse_postorder());
    frequencies
}

struct Predictor<'a> {
    function: &'a Function,
    loops: &'a Loops,
    /// The blocks from which every path meets an error or a `cold` function.
    cold: BitSet<BlockId>,
    calling: BitSet<BlockId>,
    /// For each loop, how many edges leave it from its own blocks for warm ones.
    exit_counts: Vec<u32>,
}

impl<'a> Predictor<'a> {
    fn new(function: &'a Function, symbols: &Symbols, loops: &'a Loops, order: &[BlockId]) -> Self {
        let set = || BitSet::new(function.block_bound());
        let exit_counts = vec![0; loops.iter().count()];
        let mut it = Predictor { function, loops, cold: set(), calling: set(), exit_counts };
        for &block in order.iter().rev().filter(|&&block| block != BlockId::EXIT) {
            // A block with no successor does not return.
            let mut is_cold = it.targets(block).all(|target| it.cold.contains(target));
            for statement in function.statements(block) {
                if let Op::Call(_) = function[statement].op {
                    it.calling.insert(block);
                    is_cold |=
                        function.callee(statement).is_some_and(|it| symbols[it].attributes.cold);
                }
            }
            if is_cold {
                it.cold.insert(block);
            }
        }
        for &block in order {
            if let Some(id) = loops.innermost(block) {
                let exits =
                    it.targets(block).filter(|&to| it.exits(block, to) && !it.cold.contains(to));
                it.exit_counts[id.index()] += exits.count() as u32;
            }
        }
        it
    }

    fn targets(&self, block: BlockId) -> impl Iterator<Item = BlockId> + use<'a> {
        let function = self.function;
        function.outgoing(block).iter().map(move |&edge| function[edge].to())
    }

    fn exits(&self, from: BlockId, to: BlockId) -> bool {
        self.loops.innermost(from).is_some_and(|id| !self.loops.contains(id, to))
    }

    fn exit_probability(&self, block: BlockId) -> f32 {
        let count = self.loops.innermost(block).map_or(1, |id| self.exit_counts[id.index()].max(1));
        (LOOP_EXIT / count as f32).max(RAREST_EXIT)
    }

    fn predict(&self, block: BlockId, probabilities: &mut [f32]) {
        let function = self.function;
        let (Some(terminator), edges) = (function.terminator(block), function.outgoing(block))
        else {
            return;
        };
        if let (Op::Cond { comparison, expect }, &[yes, no]) = (function[terminator].op, edges) {
            let taken = self.predict_branch(terminator, comparison, expect);
            (probabilities[yes.index()], probabilities[no.index()]) = (taken, 1.0 - taken);
            return;
        }
        let weight = |edge: EdgeId| match function[edge].to() {
            to if self.cold.contains(to) => COLD,
            to if self.exits(block, to) => LOOP_EXIT,
            _ => 1.0,
        };
        let total: f32 = edges.iter().map(|&edge| weight(edge)).sum();
        edges.iter().for_each(|&edge| probabilities[edge.index()] = weight(edge) / total);
    }

    /// The probability that the condition holds.
    fn predict_branch(
        &self,
        branch: StatementId,
        comparison: Comparison,
        expect: Option<bool>,
    ) -> f32 {
        let block = self.function.block_of(branch);
        let [yes, no] =
            [0, 1].map(|index| self.function[self.function.outgoing(block)[index]].to());
        // The probability of the one target that has a property, as that of `yes`.
        let towards = |has: &dyn Fn(BlockId) -> bool, probability: f32| match (has(yes), has(no)) {
            (true, false) => Some(probability),
            (false, true) => Some(1.0 - probability),
            _ => None,
        };
        let decisive = towards(&|to| self.cold.contains(to), COLD)
            .or(expect.map(|holds| if holds { EXPECTED } else { 1.0 - EXPECTED }))
            .or_else(|| towards(&|to| self.exits(block, to), self.exit_probability(block)));
        decisive.unwrap_or_else(|| {
            let is_private = |to: BlockId| self.function.incoming(to).len() == 1;
            let evidence = [
                self.predict_comparison(branch, comparison),
                towards(&|to| is_private(to) && self.calling.contains(to), 0.35),
                towards(&|to| is_private(to) && self.returns_at_once(to), 0.35),
                towards(&|to| self.enters_loop(block, to), 0.7),
            ];
            let combine = |a: f32, b: f32| a * b / (a * b + (1.0 - a) * (1.0 - b));
            evidence.into_iter().flatten().fold(0.5, combine)
        })
    }

    /// Things are seldom equal, pointers seldom null, and numbers seldom negative.
    fn predict_comparison(&self, branch: StatementId, comparison: Comparison) -> Option<f32> {
        use Comparison::*;
        let right = self.function.operand(branch, 1);
        let constant = self.function.as_int(right);
        let is_flag = constant == Some(0) && self.function.ty(right) != Ty::POINTER;
        match (comparison, constant) {
            (Eq | Ne, _) if is_flag => None,
            (Eq | FloatEq, _) | (Lt | Le, Some(-1..=1)) => Some(0.33),
            (Ne | FloatNe, _) | (Gt | Ge, Some(-1..=1)) => Some(0.67),
            (Unordered, _) => Some(0.01),
            (Ordered, _) => Some(0.99),
            _ => None,
        }
    }

    fn returns_at_once(&self, block: BlockId) -> bool {
        let function = self.function;
        function.code(block).next().is_some_and(|it| function[it].op == Op::Return)
    }

    fn enters_loop(&self, from: BlockId, to: BlockId) -> bool {
        let is_inner_header =
            |it: BlockId| self.loops.is_header(it) && self.loops.depth(it) > self.loops.depth(from);
        is_inner_header(to)
            || (self.function.outgoing(to).len() == 1 && self.targets(to).all(is_inner_header))
    }
}
