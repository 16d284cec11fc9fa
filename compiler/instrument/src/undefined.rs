//! Turns each `Check` into a branch to a call of libubsan, or to a trap.
//!
//! `gimplify` puts the checks in, since only it knows C's types. Until this pass each is one
//! statement that touches no memory, so the optimiser works around it, and `fre` removes those that
//! cannot fail.
//!
//! ```text
//!   x, o = .ADD_OVERFLOW (a, b);                      x, o = .ADD_OVERFLOW (a, b);
//!   .CHECK <unequal> (o, 0, &handler, &site,     =>   if (o != 0) [unlikely]
//!                     a, b);                            handler (&site, (long) a, (long) b);
//! ```
//!
//! First it drops the checks that an earlier statement makes needless: an equal check that ends the
//! program or has the same report, or an access that would have crashed.

use gimlet_base::{FxHashMap, Symbols};
use gimlet_gimple::{
    Access, BinaryOp, BlockId, Builder, Comparison, Dominators, Function, Intrinsic, Op, Position,
    Slot, StatementId, Trigger, Ty, Value, ValueId,
};
use smallvec::SmallVec;

use crate::access::is_scope_mark;
use crate::code::{Calls, Test, all_code, divert, in_block};

/// No access this near to address 0 succeeds.
const UNMAPPED_BYTES: u32 = 4096;

pub fn run(function: &mut Function, symbols: &Symbols) {
    if !std::mem::take(&mut function.traits.has_checks) {
        return;
    }
    let mut needless = needless_checks(function, symbols);
    // These are left only if no address sanitizer has run.
    needless.extend(all_code(function).filter(|&it| is_scope_mark(function[it].op)));
    needless.into_iter().for_each(|it| function.remove(it));
    let mut checks: Vec<_> =
        all_code(function).filter(|&it| trigger(function, it).is_some()).collect();
    let mut spills = [None; 2];
    while let Some(check) = checks.pop() {
        // A test for null and one for alignment, say, have one report.
        let report = |it: StatementId| &function.operands(it)[2..];
        let previous = std::iter::successors(function.previous(check), |&it| function.previous(it))
            .find(|&it| !function[it].op.is_debug());
        let twin = checks.pop_if(|&mut it| Some(it) == previous && report(it) == report(check));
        let rare = function.new_block();
        let mut rest = rare;
        for check in twin.into_iter().chain([check]) {
            let test = test(function, check);
            rest = divert(function, check, test, rare);
        }
        twin.into_iter().for_each(|it| function.remove(it));
        report_failure(function, check, rare, &mut spills);
        match is_fatal(function, check, symbols) {
            true => _ = in_block(function, rare, check).effect(Op::Unreachable, &[]),
            false => _ = function.add_edge(rare, rest),
        }
        let arguments = SmallVec::<[_; 6]>::from_slice(function.operands(check));
        function.remove(check);
        arguments.into_iter().for_each(|it| compute_only_there(function, it, rare));
    }
}

fn trigger(function: &Function, statement: StatementId) -> Option<Trigger> {
    match function[statement].op {
        Op::Intrinsic(Intrinsic::Check(trigger)) => Some(trigger),
        _ => None,
    }
}

fn is_fatal(function: &Function, check: StatementId, symbols: &Symbols) -> bool {
    function.operands(check).get(2).is_none_or(|&handler| {
        matches!(*function.value(handler), Value::Symbol(it, 0) if symbols[it].attributes.no_return)
    })
}

fn needless_checks(function: &Function, symbols: &Symbols) -> Vec<StatementId> {
    let dominators = Dominators::new(function);
    // Blocks come in preorder, so an entry that does not dominate is of no more use.
    let mut accessed = FxHashMap::<ValueId, BlockId>::default();
    let mut checked = FxHashMap::<_, StatementId>::default();
    let mut needless = Vec::new();
    for &block in dominators.preorder() {
        for statement in function.code(block) {
            let operands = function.operands(statement);
            let is_valid = |it| accessed.get(it).is_some_and(|&at| dominators.dominates(at, block));
            if let Op::Load(access) | Op::Store(access) = function[statement].op
                && access.offset.unsigned_abs() < UNMAPPED_BYTES
                && !is_valid(&operands[0])
            {
                accessed.insert(operands[0], block);
                continue;
            }
            let (Some(trigger), &[a, b, ref report @ ..]) =
                (trigger(function, statement), operands)
            else {
                continue;
            };
            let is_null_test = trigger == Trigger::Eq && function.as_int(b) == Some(0);
            let covers = |&earlier: &StatementId| {
                let site = |it: &'_ [ValueId]| it.get(1).copied();
                dominators.dominates(function.block_of(earlier), block)
                    && (is_fatal(function, earlier, symbols)
                        || site(&function.operands(earlier)[2..]) == site(report))
            };
            if (is_null_test || trigger == Trigger::Carries) && is_valid(&a)
                || checked.get(&(trigger, a, b)).is_some_and(covers)
            {
                needless.push(statement);
            } else {
                checked.insert((trigger, a, b), statement);
            }
        }
    }
    needless
}

/// Computes, before a check, what its branch compares.
fn test(function: &mut Function, check: StatementId) -> Test {
    let trigger = trigger(function, check).expect("it is a check");
    let [a, b] = [0, 1].map(|index| function.operand(check, index));
    let constant = function.as_int(b);
    let sum =
        function.operands(check).last().copied().filter(|&it| {
            function.computation(it) == Some((BinaryOp::PointerPlus.into(), &[a, b]))
        });
    let mut code = Builder::before(function, check);
    if let Some(comparison) = trigger.comparison() {
        return (comparison, [a, b]);
    }
    let zero = code.long(0);
    match (trigger, constant) {
        (Trigger::SharesBits, _) => (Comparison::Ne, [code.binary(BinaryOp::And, a, b), zero]),
        (Trigger::Overruns, _) => {
            (Comparison::Gt, [a, code.binary_int(BinaryOp::And, b, i64::MAX.into())])
        }
        (_, Some(offset @ 0..)) => (Comparison::Above, [a, code.int(Ty::I64, !offset)]),
        (_, Some(offset)) => (Comparison::Below, [a, code.int(Ty::I64, -offset)]),
        (_, None) => {
            let sum = sum.unwrap_or_else(|| code.binary(BinaryOp::Add, a, b));
            if trigger == Trigger::Carries {
                return (Comparison::Below, [sum, a]);
            }
            // The top bit of the address has changed, and that of the offset was its opposite.
            let [changed, opposed] = [sum, b].map(|it| code.binary(BinaryOp::Xor, a, it));
            (Comparison::Lt, [code.binary(BinaryOp::And, changed, opposed), zero])
        }
    }
}

/// The library takes a value of up to 8 bytes as its bits, and a larger one by its address.
fn report_failure(
    function: &mut Function,
    check: StatementId,
    block: BlockId,
    spills: &mut [Option<ValueId>; 2],
) {
    let report = SmallVec::<[_; 4]>::from_slice(&function.operands(check)[2..]);
    let mut code = in_block(function, block, check);
    let Some((&handler, values)) = report.split_first() else {
        code.effect(Op::Intrinsic(Intrinsic::Trap), &[]);
        return;
    };
    let encode = |(index, &value): (usize, &ValueId)| match code.function.ty(value) {
        ty if ty.size() <= 8 => {
            let bits = code.bitcast(value, Ty::int_of_size(ty.size()).expect("a scalar's size"));
            code.resize(bits, Ty::I64, false)
        }
        _ => {
            let spill = *spills[index % 2].get_or_insert_with(|| {
                let slot = code.function.slots.push(Slot::new(Ty::LARGEST, 16));
                code.function.slot_address(slot, 0)
            });
            code.store(spill, Access::default(), value);
            spill
        }
    };
    let arguments: SmallVec<[_; 4]> = values.iter().enumerate().map(encode).collect();
    code.call(handler, &arguments, &[]);
}

/// Moves into `rare` an addition that only the report needs.
fn compute_only_there(function: &mut Function, value: ValueId, rare: BlockId) {
    if let Some(statement) = function.definition(value)
        && function[statement].op == BinaryOp::PointerPlus.into()
        && function.single_use(value).is_some_and(|it| function.block_of(it.statement) == rare)
    {
        function.salvage_binds(value);
        function.move_to(statement, Position::First(rare));
    }
}
