//! A body that is offered to callers for inlining.

use std::sync::Arc;

use gimlet_base::pass::InlineFailure;
use gimlet_base::symbol::{Inlining, Symbol};
use gimlet_base::{BitSet, Level, Options};
use gimlet_gimple::{
    BlockId, Function, Intrinsic, Op, Parameter, Slot, SlotId, StatementId, Traits, Value,
};

use super::policy;
use crate::Context;
use crate::analysis::cost::function_size;

/// Each level copies the levels below it, so a long chain of calls would take its square in time.
const DEEPEST: u32 = 16;

/// It outlives a compilation, so only `body` may hold a [`Link`](gimlet_gimple::Link).
#[derive(Clone, Hash)]
pub struct Candidate {
    pub(crate) body: Arc<Function>,
    /// Its blocks in reverse postorder, without the entry and the exit.
    pub(super) order: Vec<BlockId>,
    pub(super) size: usize,
    pub(super) frame_bytes: u64,
    /// The slots that are worth sharing, and whether each has a `LifeStart` already.
    pub(super) large_slots: Vec<(SlotId, bool)>,
    pub(super) calls_alloca: bool,
}

/// What speaks against inlining a function, whatever its body.
pub(super) fn refusal(symbol: &Symbol, options: &Options) -> Option<InlineFailure> {
    let attributes = &symbol.attributes;
    // Its code would be optimised in ways that it has asked not to be.
    let is_stricter = attributes.options.is_some_and(|own| {
        own.level == Level::O0
            || own.no_inline
            || own.keep_null_checks && !options.keep_null_checks
            || own.wrapv_pointer && !options.wrapv_pointer
    });
    let obstacle = match attributes.inlining {
        Inlining::Never => "it is declared noinline",
        _ if attributes.opaque => "its attributes hide its body from callers",
        _ if policy::is_forced(symbol) => return None,
        _ if options.no_inline => "-fno-inline is given",
        _ if is_stricter => "it asks for less optimisation",
        _ if symbol.is_replaceable(options.pic) => "the linker may replace it",
        _ => return None,
    };
    Some(InlineFailure::NotInlinable(obstacle))
}

impl Candidate {
    pub fn of(body: &Arc<Function>, context: &mut Context) -> Result<Candidate, InlineFailure> {
        let symbol = &context.unit.symbols[body.symbol];
        refusal(symbol, context.unit.options).map_or(Ok(()), Err)?;
        let Traits { pinned, reentered, exposes_labels, .. } = body.traits;
        // Each copy has other addresses for its labels, which only a declaration can ask for.
        let keeps_labels = exposes_labels && symbol.attributes.inlining == Inlining::Unspecified;
        let refuse = |obstacle| Err(InlineFailure::NotInlinable(obstacle));
        if reentered {
            return refuse("control can re-enter it, as after setjmp");
        }
        let (mut calls_alloca, mut started) = (false, BitSet::default());
        for statement in body.blocks().flat_map(|block| body.code(block)) {
            match body[statement].op {
                Op::Intrinsic(Intrinsic::Alloca { .. }) => calls_alloca = true,
                Op::Intrinsic(Intrinsic::VaStart | Intrinsic::SaveArguments) => {
                    return refuse("it reads variable arguments");
                }
                Op::Intrinsic(Intrinsic::LifeStart) => {
                    body.marked_slot(statement).into_iter().for_each(|it| _ = started.insert(it))
                }
                Op::ComputedGoto => return refuse("it has a computed goto"),
                _ => {}
            }
        }
        if pinned || keeps_labels {
            return refuse("it takes the address of its frame or of a label");
        }
        if calls_alloca && !policy::is_forced(symbol) {
            return refuse("it uses alloca or an array of variable length");
        }
        if !policy::is_forced(symbol) && inlining_depth(body) >= DEEPEST {
            return refuse("calls are inlined too deeply in it already");
        }
        let mut order = context.dominators(body).reverse_postorder().to_vec();
        order.retain(|&block| block > BlockId::EXIT);
        let (size, slots) = (function_size(body), named_slots(body));
        let large = slots.iter().filter(|&it| body.slots[it].size >= Slot::WORTH_SHARING);
        let large_slots = large.map(|it| (it, started.contains(it))).collect();
        let frame_bytes = total_size(body, &slots);
        Ok(Candidate { body: body.clone(), order, size, frame_bytes, large_slots, calls_alloca })
    }

    pub(super) fn realigns(&self) -> bool {
        self.body.slots.iter().any(|slot| slot.align > 16)
    }

    /// Whether a call passes and expects what the body does. One without a prototype need not.
    pub(super) fn fits(&self, caller: &Function, call: StatementId) -> bool {
        let Op::Call(id) = caller[call].op else { return false };
        let (body, site) = (&*self.body, &caller.calls[id]);
        let mut arguments = caller.operands(call)[1..].iter().zip(&site.passing);
        let receives = |parameter: &Parameter| {
            arguments.next().is_some_and(|(&argument, &passing)| {
                passing == parameter.passing && caller.ty(argument) == body.ty(parameter.value)
            })
        };
        !site.forwards_varargs
            && body.parameters.iter().all(receives)
            && (body.traits.variadic || arguments.next().is_none())
            && caller.results(call).map(|it| caller.ty(it)).eq(body.returns.iter().copied())
    }
}

/// The longest chain of calls that have been inlined one in another.
fn inlining_depth(function: &Function) -> u32 {
    let mut depths = Vec::with_capacity(function.scopes.len());
    for scope in &function.scopes {
        let outer = scope.parent.and_then(|it| depths.get(it.index()).copied()).unwrap_or(0);
        depths.push(outer + u32::from(scope.inlined.is_some()));
    }
    depths.into_iter().max().unwrap_or(0)
}

/// The size of the slots that the code names.
pub(super) fn frame_bytes(function: &Function) -> u64 {
    total_size(function, &named_slots(function))
}

fn total_size(function: &Function, slots: &BitSet<SlotId>) -> u64 {
    slots.iter().map(|slot| function.slots[slot].size).fold(0, u64::saturating_add)
}

fn named_slots(function: &Function) -> BitSet<SlotId> {
    if function.slots.is_empty() {
        return BitSet::default();
    }
    let code = function.blocks().flat_map(|block| function.code(block));
    let slot = |&operand| match *function.value(operand) {
        Value::Slot(slot, _) => Some(slot),
        _ => None,
    };
    code.flat_map(|it| function.operands(it)).filter_map(slot).collect()
}
