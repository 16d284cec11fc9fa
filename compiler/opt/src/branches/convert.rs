//! If-conversion: computes both arms of a short conditional and selects the result, so that there
//! is no branch to mispredict.
//!
//! ```text
//!   if (a < b)                          _1 = b + 1;
//!     x = b + 1;                 =>     x = a < b ? _1 : a;
//!   else
//!     x = a;
//! ```

use gimlet_gimple::{
    BinaryOp, BlockId, Builder, Comparison, EdgeId, Function, Op, Position, StatementId, Ty,
    UnaryOp, ValueId, Values,
};
use smallvec::SmallVec;

use crate::analysis::cost::statement_size;
use crate::analysis::effects::is_speculable;
use crate::analysis::facts::Test;
use crate::cleanup::{clean_cfg, forget_binds};
use crate::{Context, Unit};

/// The most instructions for both arms and the selections together.
const BUDGET: usize = 4;
const MOST_SELECTIONS: usize = 2;

pub fn run(function: &mut Function, context: &mut Context) {
    let revision = function.cfg_revision();
    // Inner conditionals first: each becomes an arm of the one around it.
    for &block in context.dominators(function).reverse_postorder().iter().rev() {
        if function.has_block(block)
            && let Some(diamond) = Diamond::at(function, block)
        {
            diamond.share_store(function);
            _ = diamond.share_float_operation(function);
            if diamond.is_worth_converting(function, context.unit) {
                diamond.convert(function, context.unit);
            }
        }
    }
    if function.cfg_revision() != revision {
        clean_cfg(function, context.unit);
    }
}

/// A branch whose two ways meet again at once.
struct Diamond {
    branch: StatementId,
    test: Test,
    /// The block on the true way and on the false way, if there is one.
    arms: [Option<BlockId>; 2],
    /// The edges by which they reach the join.
    arrivals: [EdgeId; 2],
    join: BlockId,
}

impl Diamond {
    fn at(function: &Function, block: BlockId) -> Option<Diamond> {
        let branch = function.terminator(block)?;
        let (test, edges) = (Test::of(function, branch)?, function.outgoing(block));
        let ways = [edges[0], edges[1]].map(|edge| {
            let to = function[edge].to();
            let is_arm = function.incoming(to).len() == 1 && function.phis(to).next().is_none();
            function
                .fallthrough(to)
                .filter(|_| is_arm)
                .map_or((None, edge), |onward| (Some(to), onward))
        });
        let (arms, arrivals) = (ways.map(|it| it.0), ways.map(|it| it.1));
        let join = function[arrivals[0]].to();
        (join == function[arrivals[1]].to()).then_some(Diamond {
            branch,
            test,
            arms,
            arrivals,
            join,
        })
    }

    /// If both arms end by storing to one place, the join does it instead.
    fn share_store(&self, function: &mut Function) {
        let last = |arm: Option<BlockId>| {
            function.code(arm?).last().filter(|&it| matches!(function[it].op, Op::Store(_)))
        };
        let (Some(a), Some(b)) = (last(self.arms[0]), last(self.arms[1])) else { return };
        let (&[base, x], &[other_base, y]) = (function.operands(a), function.operands(b)) else {
            return;
        };
        let (op, ty, location) = (function[a].op, function.ty(x), function[a].location);
        if (op, base, ty) != (function[b].op, other_base, function.ty(y))
            || function.incoming(self.join).len() > 2
        {
            return;
        }
        let (phi, value) = function.add_phi(self.join, ty);
        for (store, edge, value) in [(a, self.arrivals[0], x), (b, self.arrivals[1], y)] {
            function.set_phi_argument(phi, edge, value, function[store].location.span);
            function.remove(store);
        }
        function.insert(Position::AfterPhis(self.join), op, &[base, value], Values::NONE, location);
    }

    /// Makes `x + (c ? -0.5 : 0.5)` of `c ? x - 0.5 : x + 0.5`. To compute both arms could raise
    /// an exception that the source does not.
    fn share_float_operation(&self, function: &mut Function) -> Option<()> {
        let only = |arm: Option<BlockId>| {
            let mut code = function.code(arm?);
            let only = code.next().filter(|_| code.next().is_none())?;
            let (result, &[x, constant]) = (function.result(only)?, function.operands(only)) else {
                return None;
            };
            let constant = function.as_float(constant).filter(|it| !it.is_nan())?;
            let (op, constant) = match function[only].op {
                Op::Binary(BinaryOp::Sub) => (BinaryOp::Add, -constant),
                Op::Binary(op) => (op, constant),
                _ => return None,
            };
            Some((only, constant, (op, x, function.single_use(result)?.statement)))
        };
        let (a, b) = (only(self.arms[0])?, only(self.arms[1])?);
        let (op, x, phi) = a.2;
        (a.2 == b.2 && function.incoming(self.join).len() == 2).then_some(())?;
        self.selects_by_mask(function, function.ty(x)).then_some(())?;
        let (chosen, constant) = function.add_phi(self.join, function.ty(x));
        for ((statement, value, _), edge) in [a, b].into_iter().zip(self.arrivals) {
            let value = function.float(value);
            function.set_phi_argument(chosen, edge, value, function[statement].location.span);
        }
        let location = function[a.0].location;
        let result = Builder::new(function, Position::AfterPhis(self.join), location)
            .binary(op, x, constant);
        function.replace_statement(phi, result);
        [a.0, b.0].into_iter().for_each(|it| function.remove(it));
        Some(())
    }

    /// Whether the test gives a mask that fits a float of this type.
    fn selects_by_mask(&self, function: &Function, ty: Ty) -> bool {
        matches!(ty, Ty::F32 | Ty::F64) && function.ty(self.test.a) == ty
    }

    /// The PHIs whose value depends on the way, with their two values.
    fn choices(&self, function: &Function) -> impl Iterator<Item = (StatementId, [ValueId; 2])> {
        let choice = |phi| (phi, self.arrivals.map(|edge| function.phi_argument(phi, edge)));
        function.phis(self.join).map(choice).filter(|(_, [x, y])| x != y)
    }

    fn is_worth_converting(&self, function: &Function, unit: Unit) -> bool {
        if matches!(function[self.branch].op, Op::Cond { expect: Some(_), .. })
            || function.ty(self.test.a).size() > 8
        {
            return false;
        }
        let mut size = 0;
        for statement in self.arms.iter().flatten().flat_map(|&arm| function.code(arm)) {
            size += statement_size(function, statement);
            if size >= BUDGET || !is_cheap_anywhere(function, unit, statement) {
                return false;
            }
        }
        self.choices(function).enumerate().all(|(count, (_, values))| {
            count < MOST_SELECTIONS
                && size + count < BUDGET
                && (function.ty(values[0]).is_word()
                    || self.extremum(function, values).is_some()
                    || values.iter().all(|&it| !function.is_name(it))
                        && self.selects_by_mask(function, function.ty(values[0])))
        })
    }

    /// The comparison by which the choice is a minimum or a maximum of floats.
    fn extremum(&self, function: &Function, values: [ValueId; 2]) -> Option<Comparison> {
        use Comparison::*;
        let (Test { comparison, a, b }, floats) = (self.test, function.traits.float_environment);
        let ties_are_alike = floats.finite_math && floats.unsigned_zeros;
        let strict = match comparison {
            FloatLt | FloatGt => comparison,
            FloatLe | UnorderedOrLe if ties_are_alike => FloatLt,
            FloatGe | UnorderedOrGe if ties_are_alike => FloatGt,
            _ => return None,
        };
        (values == [a, b] || values == [b, a]).then_some(strict)
    }

    /// The test on the choices themselves, if it is on their extensions. That shows a minimum or a maximum.
    fn unextended(&self, function: &Function, values: [ValueId; 2]) -> Option<Test> {
        let (Op::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend)), &[a]) =
            function.computation(self.test.a)?
        else {
            return None;
        };
        let b = function.computation(self.test.b).filter(|it| it.0 == op.into())?.1[0];
        let comparison = crate::simplify::narrowed(self.test.comparison, op);
        (values == [a, b] || values == [b, a]).then_some(Test { comparison, a, b })
    }

    fn convert(&self, function: &mut Function, unit: Unit) {
        let block = function.block_of(self.branch);
        for &arm in self.arms.iter().flatten() {
            while let Some(statement) = { function.code(arm).next() } {
                function[statement].no_signed_wrap = false;
                function.move_to(statement, Position::Before(self.branch));
            }
            forget_binds(function, arm, self.join);
        }
        let choices: SmallVec<[_; MOST_SELECTIONS]> = self.choices(function).collect();
        for (phi, [x, y]) in choices {
            let (Test { comparison, a, b }, ty) =
                (self.unextended(function, [x, y]).unwrap_or(self.test), function.ty(x));
            let comparison = self.extremum(function, [x, y]).unwrap_or(comparison);
            let selected = Builder::before(function, self.branch).value(
                Op::Select(comparison),
                &[a, b, x, y],
                ty,
            );
            function.set_phi_argument(
                phi,
                self.arrivals[0],
                selected,
                function[self.branch].location.span,
            );
        }
        let arguments: SmallVec<[_; 8]> = function.edge_arguments(self.arrivals[0]).collect();
        unit.discard(function, self.branch);
        function.retain_outgoing(block, |_| false);
        self.arms.iter().flatten().for_each(|&arm| function.remove_block(arm));
        let edge = function.add_edge(block, self.join);
        function.set_edge_arguments(edge, &arguments);
        if function.incoming(self.join).len() == 1 && function.code(self.join).nth(BUDGET).is_none()
        {
            function.merge_successor(block);
        }
    }
}

fn is_cheap_anywhere(function: &Function, unit: Unit, statement: StatementId) -> bool {
    let is_small = |value: ValueId| function.ty(value).is_word();
    function.results(statement).chain(function.operands(statement).iter().copied()).all(is_small)
        && match function[statement].op {
            Op::Load(access) => {
                let size = function.results(statement).map(|it| function.ty(it).size()).sum();
                !access.volatile
                    && unit.is_readable(
                        function,
                        function.operand(statement, 0),
                        access.offset.into(),
                        size,
                    )
            }
            Op::Binary(op) if op.is_division() => false,
            Op::ThreadAddress(_) => false,
            _ => is_speculable(function, statement),
        }
}
