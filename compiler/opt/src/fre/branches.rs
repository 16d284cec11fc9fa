//! Decides branches, and brings switches into their simplest form.

use gimlet_base::FxHashMap;
use gimlet_gimple::{
    BinaryOp, Builder, Case, Comparison, EdgeId, Function, Op, StatementId, SwitchId,
};

use super::Walk;
use crate::analysis::facts::Test;
use crate::cleanup::{are_equivalent, take_edge};
use crate::simplify::Stage;

impl Walk<'_, '_> {
    pub(super) fn cond(&mut self, statement: StatementId, expect: Option<bool>) {
        let test = Test::of(self.s.function, statement).expect("a `Cond` makes a test");
        let outcome = self.s.test(test);
        let (function, unit) = (&mut *self.s.function, self.s.unit);
        let edges = function.outgoing(function.block_of(statement));
        // `__builtin_unreachable` has told the earlier passes what it could.
        let impossible = || edges.iter().position(|&edge| is_impossible(function, edge));
        match outcome {
            Ok(outcome) => take_edge(function, unit, edges[usize::from(!outcome)]),
            Err(simpler) => match (self.s.stage == Stage::Last).then(impossible).flatten() {
                Some(index) => take_edge(function, unit, edges[1 - index]),
                None if simpler == test => {}
                None => self.s.rewrite(
                    statement,
                    Op::Cond { comparison: simpler.comparison, expect },
                    &[simpler.a, simpler.b],
                ),
            },
        }
    }

    /// Leaves only the cases that can happen and differ from the default, and one edge to each target.
    pub(super) fn switch(&mut self, statement: StatementId, table: SwitchId) {
        let (function, unit) = (&mut *self.s.function, self.s.unit);
        let (block, index) = (function.block_of(statement), function.operand(statement, 0));
        let range = self.s.facts.range(function, index);
        let edges = function.outgoing(block);
        let mut first_to = FxHashMap::default();
        let representatives: Vec<u32> = (0u32..)
            .zip(edges)
            .map(|(position, &edge)| {
                let first = *first_to.entry(function[edge].to()).or_insert(position);
                if are_equivalent(function, edges[first as usize], edge) { first } else { position }
            })
            .collect();

        let mut cases: Vec<Case> = Vec::new();
        for case in &function.switches[table] {
            let successor = representatives[case.successor as usize];
            let case =
                Case { low: case.low.max(range.min), high: case.high.min(range.max), successor };
            match cases.last_mut() {
                _ if successor == 0 || case.low > case.high => {}
                Some(last) if last.successor == successor && last.high + 1 == case.low => {
                    last.high = case.high
                }
                _ => cases.push(case),
            }
        }
        match cases[..] {
            [] => return take_edge(function, unit, edges[0]),
            [only] if (only.low, only.high) == (range.min, range.max) => {
                return take_edge(function, unit, edges[only.successor as usize]);
            }
            _ => {}
        }

        let mut is_used = vec![false; edges.len()];
        is_used[0] = true;
        cases.iter().for_each(|case| is_used[case.successor as usize] = true);
        let positions: Vec<u32> = is_used
            .iter()
            .scan(0, |next, &used| Some(std::mem::replace(next, *next + u32::from(used))))
            .collect();
        cases.iter_mut().for_each(|case| case.successor = positions[case.successor as usize]);
        function.retain_outgoing(block, |position| is_used[position]);
        if let [only] = cases[..] {
            return self.switch_to_cond(statement, only);
        }
        if cases != function.switches[table] {
            function[statement].op = Op::Switch(function.switches.push(cases));
        }
    }

    fn switch_to_cond(&mut self, statement: StatementId, case: Case) {
        let function = &mut *self.s.function;
        let (bound, index) = (function.statement_bound(), function.operand(statement, 0));
        let (ty, mut builder) = (function.ty(index), Builder::before(function, statement));
        let distance = builder.binary_int(BinaryOp::Sub, index, case.low.into());
        let width = builder.int(ty, i128::from(case.high) - i128::from(case.low));
        // The default is the first successor.
        function.rewrite(
            statement,
            Op::Cond { comparison: Comparison::Above, expect: None },
            &[distance, width],
        );
        self.revisit(bound, statement);
    }
}

fn is_impossible(function: &Function, edge: EdgeId) -> bool {
    function.code(function[edge].to()).next().is_some_and(|it| function[it].op == Op::Unreachable)
}
