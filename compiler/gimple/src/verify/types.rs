//! Checks a signature or a statement by itself: the types, and what else its operation carries.

use super::{Verdict, require};
use crate::text::Spelled;
use crate::{
    Asm, BinaryOp, Call, Comparison, Form, Function, Intrinsic, Op, Passing, StatementId, Ty,
    UnaryOp, Value,
};

pub fn verify_signature(function: &Function) -> Verdict {
    let parameters = &function.parameters;
    for parameter in parameters {
        let fits = match (parameter.passing, *function.value(parameter.value)) {
            (Passing::Memory { size, .. }, Value::Slot(slot, 0)) => {
                let mut twins = parameters.iter().filter(|it| it.value == parameter.value);
                function.slots[slot].size <= size && twins.nth(1).is_none()
            }
            (Passing::Memory { .. }, _) => false,
            (_, value) => matches!(value, Value::Name(_)),
        };
        require(
            fits,
            "a parameter is a name, or with [memory] a slot of its own that is no larger",
        )?;
        let count = parameter.extent.map(|it| parameters.get(usize::from(it.count)));
        let is_count = |it: &crate::Parameter| function.ty(it.value).is_int();
        require(
            count.is_none_or(|it| it.is_some_and(is_count)),
            "an extent names no integer parameter",
        )?;
    }
    verify_passing(parameters.iter().map(|it| (it.passing, function.ty(it.value))))?;
    verify_returns(&function.returns)
}

fn verify_passing(arguments: impl Iterator<Item = (Passing, Ty)>) -> Verdict {
    let is_half = |ty: Ty| ty.size() <= 8;
    let (mut arguments, mut chains) = (arguments.peekable(), 0);
    while let Some((passing, ty)) = arguments.next() {
        chains += usize::from(passing == Passing::Chain);
        require(!matches!(ty, Ty::I8 | Ty::I16), "an integer is passed as an 'int' or wider")?;
        match passing {
            Passing::Scalar => {}
            Passing::Memory { .. } => require(ty == Ty::POINTER, "[memory] needs an address")?,
            Passing::Chain => {
                require(ty == Ty::POINTER && chains == 1, "[chain] needs one address")?
            }
            Passing::Pair { .. } => {
                let second = arguments.peek().filter(|it| it.0 == Passing::Scalar && is_half(it.1));
                require(
                    is_half(ty) && second.is_some(),
                    "a [pair] is two values of up to 8 bytes",
                )?;
            }
        }
    }
    Ok(())
}

fn verify_microsoft(mut arguments: impl Iterator<Item = (Passing, Ty)>) -> Verdict {
    let fits = arguments
        .all(|(passing, ty)| matches!(passing, Passing::Scalar | Passing::Chain) && ty.size() <= 8);
    require(fits, "under 'ms_abi' an argument is a scalar of up to 8 bytes")
}

fn verify_returns(types: &[Ty]) -> Verdict {
    let words: u64 = types.iter().filter(|it| it.is_int()).map(|it| it.size().div_ceil(8)).sum();
    let fits = words <= 2 && types.iter().filter(|it| !it.is_int()).count() <= 2;
    require(fits, "the results do not fit in the two registers of their kind")
}

pub fn verify_statement(function: &Function, statement: StatementId) -> Verdict {
    let values = function.operands(statement).iter().copied();
    let values = values.filter(|&it| !matches!(function.value(it), Value::Label(_)));
    let operands: Vec<Ty> = values.map(|it| function.ty(it)).collect();
    let results: Vec<Ty> = function.results(statement).map(|it| function.ty(it)).collect();
    let op = function[statement].op;
    match op {
        Op::Phi => require(function.form == Form::Ssa, "there are PHIs only after the pass 'ssa'")?,
        Op::Call(call) if !operands.is_empty() => {
            let Call { is_microsoft, passing, .. } = &function.calls[call];
            verify_microsoft(
                passing
                    .iter()
                    .copied()
                    .zip(operands[1..].iter().copied())
                    .filter(|_| *is_microsoft),
            )?;
            verify_call(&function.calls[call], &operands[1..])?;
            verify_returns(&results)?;
        }
        Op::Asm(asm) => verify_asm(&function.asms[asm], results.len())?,
        Op::Switch(switch) => {
            let cases = &function.switches[switch];
            let is_index = |it: i64| operands != [Ty::I32] || i32::try_from(it).is_ok();
            require(
                cases.iter().all(|it| is_index(it.low) && is_index(it.high)),
                "a case does not fit the index, as signed",
            )?;
            require(cases.iter().all(|it| it.low <= it.high), "a case has an empty range")?;
            require(cases.windows(2).all(|it| it[0].high < it[1].low), "two cases overlap")?;
        }
        Op::Intrinsic(Intrinsic::VaStart) => {
            require(function.traits.variadic, "the function takes no variadic arguments")?;
        }
        Op::Intrinsic(Intrinsic::Alloca { align }) => {
            require(
                align.is_power_of_two() && align <= 1 << 28,
                "an alignment must be a power of two",
            )?;
        }
        Op::Intrinsic(
            Intrinsic::Prefetch { locality: level } | Intrinsic::ObjectSize { kind: level, .. },
        ) => {
            require(level < 4, "the number in angle brackets must be from 0 to 3")?;
        }
        Op::Intrinsic(Intrinsic::AtomicLoad(order)) => {
            require(order.suits_load(), "a load cannot release")?;
        }
        Op::Intrinsic(Intrinsic::AtomicStore(order)) => {
            require(order.suits_store(), "a store cannot acquire or consume")?;
        }
        Op::Intrinsic(Intrinsic::AtomicCompareExchange(orders)) => {
            require(orders.failure.suits_load(), "a compare-exchange that fails cannot release")?;
        }
        _ => {}
    }
    if !types_fit(function, statement, &operands, &results) {
        let list =
            |types: &[Ty]| types.iter().map(|it| it.spelling()).collect::<Vec<_>>().join(", ");
        let (operands, results) = (list(&operands), list(&results));
        return Err(format!("this operation cannot take ({operands}) and give ({results})"));
    }
    let can_wrap = matches!(
        op,
        Op::Unary(UnaryOp::Neg | UnaryOp::Abs)
            | Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)
    );
    let fits = !function[statement].no_signed_wrap || (can_wrap && results[0].is_int());
    require(fits, "only integer arithmetic can be marked {nsw}")
}

fn verify_call(call: &Call, arguments: &[Ty]) -> Verdict {
    require(call.passing.len() == arguments.len(), "each argument is passed in one way")?;
    let mut factors = call.allocates.iter().flat_map(|it| [Some(it.size), it.count]).flatten();
    let is_size = |index: u8| arguments.get(usize::from(index)).is_some_and(|it| it.is_int());
    require(factors.all(is_size), "[alloc_size] names no integer argument")?;
    verify_passing(call.passing.iter().copied().zip(arguments.iter().copied()))
}

fn verify_asm(asm: &Asm, results: usize) -> Verdict {
    let in_registers = asm.outputs.iter().filter(|it| !it.in_memory).count();
    require(in_registers == results, "each output that is not in memory needs a result")?;
    require(
        asm.outputs.iter().all(|it| it.constraint.starts_with('=')),
        "the constraint of an output begins with '='",
    )?;
    let matched =
        asm.inputs.iter().flat_map(|it| it.constraint.split(|it: char| !it.is_ascii_digit()));
    let is_output = |number: &str| number.parse().is_ok_and(|it: usize| it < asm.outputs.len());
    require(
        matched.into_iter().all(|it| it.is_empty() || is_output(it)),
        "a matching constraint names no output",
    )
}

fn types_fit(function: &Function, statement: StatementId, operands: &[Ty], results: &[Ty]) -> bool {
    use Ty::*;
    match (function[statement].op, operands, results) {
        (Op::Copy, [a], [result]) => a == result,
        (Op::Unary(op), &[a], &[result]) => unary_fits(op, a, result),
        (Op::Binary(op), &[a, b], &[result]) => a == result && binary_fits(op, a, b),
        (Op::Compare(it), &[a, b], &[result]) => {
            comparison_fits(it, a, b)
                && if a.is_vector() { result == a.as_integers() } else { result.is_word() }
        }
        (Op::Select(it), &[a, b, x, y], &[result]) => {
            let is_alike = !a.is_vector() || a.as_integers() == result.as_integers();
            comparison_fits(it, a, b) && x == result && y == result && is_alike
        }
        (Op::Overflow { .. }, [a @ (I32 | I64), b], [result, I32]) => a == b && a == result,
        (Op::ExtractLane(index), [a], [lane]) => {
            a.is_vector() && a.lane() == *lane && u64::from(index) < a.lanes()
        }
        (Op::InsertLane(index), [a, lane], [result]) => {
            a.is_vector() && a == result && a.lane() == *lane && u64::from(index) < a.lanes()
        }
        (Op::Shuffle, &[a, b, picks], &[result]) => {
            let is_constant = function.as_constant(function.operand(statement, 2)).is_some();
            a.is_vector()
                && a == b
                && result.is_vector()
                && a.lane() == result.lane()
                && picks == result.as_integers()
                && (is_constant || a == result)
        }
        // `expand` knows what each instruction takes.
        (Op::Machine(_), inputs, [_]) => (1..=4).contains(&inputs.len()),
        (Op::BuildVector, lanes, [vector]) => {
            vector.is_vector() && lanes == vec![vector.lane(); vector.lanes() as usize]
        }
        (Op::Phi, arguments, [result]) => {
            arguments.len() == function.incoming(function.block_of(statement)).len()
                && arguments.iter().all(|argument| argument == result)
        }
        (Op::Intrinsic(intrinsic), operands, results) => {
            intrinsic_fits(intrinsic, operands, results)
        }
        (Op::Asm(asm), operands, results) => {
            let asm = &function.asms[asm];
            let described = asm.outputs.iter().filter(|it| it.in_memory).chain(&asm.inputs);
            operands.len() + results.len() == asm.outputs.len() + asm.inputs.len()
                && described.zip(operands).all(|(it, &ty)| !it.in_memory || ty == Ty::POINTER)
        }
        (Op::Cond { comparison, .. }, &[a, b], []) => {
            comparison_fits(comparison, a, b) && !a.is_vector()
        }
        (Op::Return, values, []) => values.is_empty() || values == &function.returns[..],
        (Op::ThreadAddress(_), [], [I64])
        | (Op::Call(_), [I64, ..], _)
        | (Op::Load(_), [I64], [_])
        | (Op::Store(_), [I64, _], [])
        | (Op::MemCopy { .. }, [I64, I64, I64], [])
        | (Op::MemSet { .. }, [I64, I8, I64], [])
        | (Op::Switch(_), [I32 | I64], [])
        | (Op::ComputedGoto, [I64], [])
        | (Op::Unreachable | Op::Goto | Op::Label(_) | Op::DebugMarker, [], [])
        | (Op::DebugBind(_), _, []) => true,
        _ => false,
    }
}

fn unary_fits(op: UnaryOp, from: Ty, to: Ty) -> bool {
    use UnaryOp::*;
    let converts = |int: Ty, float: Ty| int.is_int() && !int.is_narrow() && float.is_float();
    match op {
        _ if !op.is_conversion() && from != to => false,
        Bitcast => from.size() == to.size() && from != to && from != Ty::F80 && to != Ty::F80,
        Splat => to.is_vector() && to.lane() == from,
        _ if from.is_vector() || to.is_vector() => {
            from.lanes() == to.lanes() && unary_fits(op, from.lane(), to.lane())
        }
        Neg | Abs => true,
        Not => from.is_int(),
        Sqrt => matches!(from, Ty::F32 | Ty::F64),
        ByteSwap => matches!(from, Ty::I16 | Ty::I32 | Ty::I64),
        PopCount | LeadingZeros | TrailingZeros => matches!(from, Ty::I32 | Ty::I64),
        ZeroExtend | SignExtend => from.is_int() && to.is_int() && from.is_narrower_than(to),
        Truncate => from.is_int() && to.is_int() && to.is_narrower_than(from),
        FloatResize => from.is_float() && to.is_float() && from != to,
        SignedToFloat | UnsignedToFloat => converts(from, to),
        FloatToSigned | FloatToUnsigned => converts(to, from),
    }
}

fn binary_fits(op: BinaryOp, a: Ty, b: Ty) -> bool {
    use BinaryOp::*;
    let is_count = b == Ty::I32 || (a.is_vector() && b == a);
    let (fits, is_scalar, a) =
        (if op.is_shift() { is_count } else { a == b }, !a.is_vector(), a.lane());
    fits && match op {
        Add | Sub | Mul => true,
        FloatDiv => a.is_float(),
        PointerPlus | SignedMulHigh | UnsignedMulHigh => a == Ty::I64 && is_scalar,
        RotateLeft | RotateRight => a.is_word(),
        _ => a.is_int(),
    }
}

fn comparison_fits(comparison: Comparison, a: Ty, b: Ty) -> bool {
    a == b && if comparison.is_float() { a.lane().is_float() } else { a.lane().is_int() }
}

fn intrinsic_fits(intrinsic: Intrinsic, operands: &[Ty], results: &[Ty]) -> bool {
    use Intrinsic::*;
    use Ty::*;
    match (intrinsic, operands, results) {
        (AtomicLoad(_), [I64], [value]) | (AtomicStore(_), [I64, value], []) => value.is_word(),
        (AtomicExchange(_) | AtomicFetchAdd(_), [I64, value], [old]) => {
            value == old && old.is_word()
        }
        (AtomicCompareExchange(_), [I64, a, b], [old]) => a == old && b == old && old.is_int(),
        (Check(trigger), [a, b, report @ ..], []) => {
            let is_compared = if trigger.comparison().is_some() { a.is_int() } else { *a == I64 };
            a == b && is_compared && report.first().is_none_or(|&handler| handler == I64)
        }
        (Alloca { .. } | ObjectSize { .. }, [I64], [I64])
        | (Subobject, [I64, I64], [I64])
        | (StackSave | FrameAddress | SaveArguments | CleanupChain, [], [I64])
        | (LifeStart | LifeEnd, [I64], [])
        | (StackRestore | VaStart | Prefetch { .. } | LongJump | Poison | Unpoison, [I64], [])
        | (Trap | Line | Fence(_) | SignalFence(_) | Requires(_), [], [])
        | (Machine(_), _, [] | [_])
        | (SetJump, [I64], [I32])
        | (IsConstant, [_], [I32])
        | (VarargCount, [], [I32]) => true,
        _ => false,
    }
}
