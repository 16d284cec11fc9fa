//! Switches: a binary search whose leaves are jump tables, bit tests or a few comparisons.
//!
//! ```text
//! case 1: case 3: case 7: A     if (x > 7) goto high;
//! case 100 ... 140: (dense)     if (0x8a >> x & 1) goto A; else goto default;
//!                         high: if (x - 100 > 40) goto default; else goto *table[x - 100];
//! ```

use std::ops::RangeInclusive;

use gimlet_gimple::{BinaryOp, Case, Op, UnaryOp, ValueId};
use gimlet_x86::{Anchor, Cond, Mem, Mode, Reg, pat};
use smallvec::{SmallVec, smallvec};

use super::Expander;
use super::control::Edges;
use crate::{Edge, Kind};

/// Fewer cases than this are compared one by one.
const SMALLEST_TABLE: usize = 5;
/// A table may have this many entries for each case.
const TABLE_GROWTH: u64 = 10;
/// For one, two and three targets: how many comparisons their bit tests must save.
const WORTH_BIT_TESTS: [usize; 3] = [3, 5, 6];
const DEFAULT: u32 = 0;

struct Switch {
    value: ValueId,
    index: Reg,
    mode: Mode,
    edges: Edges,
    /// For each successor, the probability of each of its cases.
    case_shares: Vec<f32>,
    default_is_reachable: bool,
}

/// What is left to decide at one node of the search.
#[derive(Clone)]
struct Node<'a> {
    cases: &'a [Case],
    /// The values that the index may still have.
    bounds: RangeInclusive<i64>,
    /// The probability of getting here and then to the default.
    default_share: f32,
}

impl Switch {
    fn share_of(&self, cases: &[Case]) -> f32 {
        cases.iter().map(|case| self.case_shares[case.successor as usize]).sum()
    }

    fn edge(&self, successor: u32, probability: f32) -> Edge {
        Edge { probability, ..self.edges[successor as usize].clone() }
    }
}

impl Node<'_> {
    fn span(&self) -> RangeInclusive<i64> {
        self.cases[0].low..=self.cases[self.cases.len() - 1].high
    }

    fn comparisons(&self) -> usize {
        self.cases.iter().map(|case| if case.low == case.high { 1 } else { 2 }).sum()
    }

    /// The range to index by, with at most `limit` values. It is widened if that saves the check of
    /// the bounds or the subtraction.
    fn indexed_range(&self, limit: u64) -> Option<RangeInclusive<i64>> {
        let span = self.span();
        let from_zero = (0..=*span.end(), (0..64).contains(span.start()));
        [(self.bounds.clone(), true), from_zero, (span, true)]
            .into_iter()
            .find_map(|(range, is_allowed)| (is_allowed && width(&range) < limit).then_some(range))
    }

    /// The targets, if there are so few that testing a mask for each beats comparing.
    fn bit_test_targets(&self) -> Option<SmallVec<[u32; 4]>> {
        let mut targets = SmallVec::new();
        for case in self.cases.iter().take(64) {
            if !targets.contains(&case.successor) {
                targets.push(case.successor);
            }
        }
        (self.comparisons() >= *WORTH_BIT_TESTS.get(targets.len() - 1)?).then_some(targets)
    }
}

/// One less than the number of values.
fn width(range: &RangeInclusive<i64>) -> u64 {
    range.end().abs_diff(*range.start())
}

fn ratio(part: f32, rest: f32) -> f32 {
    if part + rest > 0.0 { (part / (part + rest)).clamp(0.0, 1.0) } else { 0.5 }
}

impl Expander<'_> {
    pub(super) fn expand_switch(&mut self, value: ValueId, cases: &[Case]) {
        let bounds = self.known_bounds(value);
        let clipped = cases.iter().map(|case| Case {
            low: case.low.max(*bounds.start()),
            high: case.high.min(*bounds.end()),
            ..*case
        });
        let cases: Vec<Case> =
            clipped.filter(|case| case.successor != DEFAULT && case.low <= case.high).collect();
        let edges = self.edges();
        let mut case_shares = vec![0.0; edges.len()];
        cases.iter().for_each(|case| case_shares[case.successor as usize] += 1.0);
        for (share, edge) in case_shares.iter_mut().zip(&edges) {
            *share = edge.probability / f32::max(*share, 1.0);
        }
        let default = self.gimple[self.gimple.outgoing(self.block)[0]].to();
        let first_of_default = self.gimple.code(default).next().map(|it| self.gimple[it].op);
        let switch = Switch {
            value,
            index: self.reg(value),
            mode: self.mode(value),
            default_is_reachable: first_of_default != Some(Op::Unreachable),
            case_shares,
            edges,
        };
        let default_share = switch.edges[0].probability;
        self.decide(&switch, Node { cases: &cases, bounds, default_share });
    }

    fn known_bounds(&self, value: ValueId) -> RangeInclusive<i64> {
        let ty = self.ty(value);
        let highest = match self.gimple.computation(value) {
            Some((Op::Unary(UnaryOp::ZeroExtend), &[narrow])) => {
                Some(self.ty(narrow).unsigned(-1) as i64)
            }
            Some((Op::Binary(BinaryOp::And), &[_, mask])) => self.int(mask).filter(|&it| it >= 0),
            _ => None,
        };
        highest.map_or(ty.signed_min() as i64..=ty.signed_max() as i64, |highest| 0..=highest)
    }

    fn decide(&mut self, switch: &Switch, node: Node) {
        if node.cases.is_empty() {
            return self.end_block(Kind::Jump, smallvec![switch.edge(DEFAULT, 1.0)]);
        }
        let table_limit = TABLE_GROWTH * node.comparisons() as u64;
        if let Some((range, targets)) = node.indexed_range(64).zip(node.bit_test_targets()) {
            self.test_bits(switch, &node, range, &targets);
        } else if node.cases.len() < SMALLEST_TABLE {
            self.compare_each(switch, &node);
        } else if let Some(range) = node.indexed_range(table_limit)
            && !self.options.no_jump_tables
            && !self.options.machine.branch_thunks
        {
            self.jump_through_table(switch, &node, range);
        } else {
            self.bisect(switch, node);
        }
    }

    /// Splits at the widest gap near the middle, which keeps dense runs whole and the tree shallow.
    fn bisect(&mut self, switch: &Switch, node: Node) {
        let (cases, margin) = (node.cases, node.cases.len().div_ceil(8));
        let gap = |&at: &usize| {
            (cases[at].low.abs_diff(cases[at - 1].high), usize::MAX - at.abs_diff(cases.len() / 2))
        };
        let middle = (margin..=cases.len() - margin).max_by_key(gap).expect("there are many cases");
        let (pivot, default_share) = (cases[middle - 1].high, node.default_share / 2.0);
        let halves = [
            Node { cases: &cases[..middle], bounds: *node.bounds.start()..=pivot, default_share },
            Node { cases: &cases[middle..], bounds: pivot + 1..=*node.bounds.end(), default_share },
        ];
        let shares = halves.each_ref().map(|half| switch.share_of(half.cases) + default_share);
        let blocks = shares.map(|share| self.add_block(share));
        self.compare_with(switch.index, switch.mode, pivot);
        let low = ratio(shares[0], shares[1]);
        let edges = smallvec![Edge::new(blocks[0], low), Edge::new(blocks[1], 1.0 - low)];
        self.end_block(Kind::Branch(Cond::LessEqual.into()), edges);
        for (block, half) in blocks.into_iter().zip(halves) {
            self.begin_block(block);
            self.decide(switch, half);
        }
    }

    fn compare_each(&mut self, switch: &Switch, node: &Node) {
        let covered: u128 =
            node.cases.iter().map(|it| u128::from(it.high.abs_diff(it.low)) + 1).sum();
        let is_exhaustive = !switch.default_is_reachable || covered > width(&node.bounds).into();
        let mut cases: SmallVec<[Case; SMALLEST_TABLE]> = node.cases.into();
        cases.sort_by(|a, b| switch.share_of(&[*b]).total_cmp(&switch.share_of(&[*a])));
        for (position, case) in cases.iter().enumerate() {
            let later = &cases[position + 1..];
            if later.is_empty() && is_exhaustive {
                return self.end_block(Kind::Jump, smallvec![switch.edge(case.successor, 1.0)]);
            }
            let cond = if case.low == case.high {
                self.compare_with(switch.index, switch.mode, case.low);
                Cond::Equal
            } else {
                let offset = self.rebased(switch, case.low);
                self.compare_with(offset, switch.mode, case.high.wrapping_sub(case.low));
                Cond::BelowEqual
            };
            let shares = [switch.share_of(&[*case]), switch.share_of(later) + node.default_share];
            self.branch_off(switch, cond, case.successor, shares, later.is_empty());
        }
    }

    fn test_bits(
        &mut self,
        switch: &Switch,
        node: &Node,
        range: RangeInclusive<i64>,
        targets: &[u32],
    ) {
        let offset = self.rebased(switch, *range.start());
        self.check_range(switch, node, offset, &range);
        let mut rest = switch.share_of(node.cases) + node.default_share / 2.0;
        for (position, &target) in targets.iter().enumerate() {
            let (mut mask, mut share) = (0u64, 0.0);
            for case in node.cases.iter().filter(|case| case.successor == target) {
                mask |= u64::MAX >> (63 - (case.high - case.low)) << (case.low - range.start());
                share += switch.share_of(&[*case]);
            }
            rest -= share;
            let mask = self.integer_constant(Mode::DI, mask as i64);
            emit!(self, pat::BT, Mode::DI, mask, offset);
            self.branch_off(
                switch,
                Cond::Below,
                target,
                [share, rest],
                position + 1 == targets.len(),
            );
        }
    }

    fn jump_through_table(&mut self, switch: &Switch, node: &Node, range: RangeInclusive<i64>) {
        let offset = self.rebased(switch, *range.start());
        self.check_range(switch, node, offset, &range);
        let mut successors = vec![DEFAULT; width(&range) as usize + 1];
        for case in node.cases {
            let [low, high] = [case.low, case.high].map(|it| it.abs_diff(*range.start()) as usize);
            successors[low..=high].fill(case.successor);
        }
        let total = (switch.share_of(node.cases) + node.default_share / 2.0).max(f32::MIN_POSITIVE);
        let (mut edges, mut positions) = (Edges::new(), gimlet_base::FxHashMap::default());
        for entry in &mut successors {
            *entry = *positions.entry(*entry).or_insert_with(|| {
                let share = if *entry == DEFAULT { node.default_share / 2.0 } else { 0.0 };
                edges.push(switch.edge(*entry, share / total));
                edges.len() as u32 - 1
            });
        }
        for case in node.cases {
            edges[positions[&case.successor] as usize].probability +=
                switch.share_of(&[*case]) / total;
        }
        let table = self.rtl.tables.push(successors);
        let index = match switch.mode {
            Mode::SI if offset == switch.index => self.extended(switch.value, Mode::DI, false),
            _ => offset,
        };
        // Linux's `objtool` follows only tables of whole addresses.
        if self.options.machine.has_absolute_jump_tables() {
            let entry =
                Mem { anchor: Anchor::Table(table), index: Some(index), scale: 8, ..Mem::ZERO };
            let target = match self.options.machine.branches_by_register {
                true => compute!(self, pat::MOV, Mode::DI, entry).into(),
                false => entry.into(),
            };
            return self.end_block(Kind::Switch(target, table), edges);
        }
        let start =
            self.invariant(pat::LEA, Mode::DI, Some(Mem::rip(Anchor::Table(table), 0).into()));
        let distance =
            compute!(self, pat::SIGN_EXTEND_SI, Mode::DI, Mem::indexed(start, index, 4, 0));
        let target = compute!(self, pat::ADD, Mode::DI, distance, start);
        self.end_block(Kind::Switch(target.into(), table), edges);
    }

    /// Leaves for the default if the index is outside the range, and goes on in a new block.
    fn check_range(
        &mut self,
        switch: &Switch,
        node: &Node,
        offset: Reg,
        range: &RangeInclusive<i64>,
    ) {
        let is_inside = range.contains(node.bounds.start()) && range.contains(node.bounds.end());
        if switch.default_is_reachable && !is_inside {
            self.compare_with(offset, switch.mode, width(range) as i64);
            let outside = node.default_share / 2.0;
            let shares = [outside, switch.share_of(node.cases) + outside];
            self.branch_off(switch, Cond::Above, DEFAULT, shares, false);
        }
    }

    /// Branches to a successor; otherwise to the default if `is_last`, or else to a new block.
    fn branch_off(
        &mut self,
        switch: &Switch,
        cond: Cond,
        successor: u32,
        shares: [f32; 2],
        is_last: bool,
    ) {
        let taken = ratio(shares[0], shares[1]);
        let next = (!is_last).then(|| self.add_block(shares[1].max(0.0)));
        let otherwise = match next {
            Some(next) => Edge::new(next, 1.0 - taken),
            None => switch.edge(DEFAULT, 1.0 - taken),
        };
        self.end_block(
            Kind::Branch(cond.into()),
            smallvec![switch.edge(successor, taken), otherwise],
        );
        next.into_iter().for_each(|next| self.begin_block(next));
    }

    /// The index less `low`. If it is a new pseudo, it is zero-extended.
    fn rebased(&mut self, switch: &Switch, low: i64) -> Reg {
        if low == 0 {
            return switch.index;
        }
        let (offset, addend) =
            (self.temporary(Mode::DI), self.immediate(switch.mode, low.wrapping_neg()));
        emit!(self, pat::ADD, switch.mode, offset, switch.index, addend);
        offset
    }

    fn compare_with(&mut self, reg: Reg, mode: Mode, constant: i64) {
        match constant {
            0 => emit!(self, pat::TEST_ZERO, mode, reg),
            _ => emit!(self, pat::CMP, mode, reg, self.immediate(mode, constant)),
        }
    }
}
