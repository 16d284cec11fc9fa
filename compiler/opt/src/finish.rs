//! The last pass: settles what depends on whether a body was inlined.

use gimlet_base::Diagnostic;
use gimlet_base::symbol::SymbolKind;
use gimlet_gimple::{Function, Intrinsic, Op, Value};

use crate::{Context, Unit, instrument, object_size, veclower};

pub fn run(function: &mut Function, context: &mut Context) {
    // These are optional only in their places: the back end needs their work done.
    object_size::late(function, context);
    veclower::run(function, context);
    instrument::undefined(function, context);
    if function.traits.variadic {
        reject_argument_packs(function, context);
    }
    if function.traits.has_inlined_labels {
        adopt_labels(function, context.unit);
    }
}

fn reject_argument_packs(function: &Function, context: &mut Context) {
    for statement in function.blocks().flat_map(|block| function.code(block)) {
        let builtin = match function[statement].op {
            Op::Call(call) if function.calls[call].forwards_varargs => "__builtin_va_arg_pack",
            Op::Intrinsic(Intrinsic::VarargCount) => "__builtin_va_arg_pack_len",
            _ => continue,
        };
        let message = format!("invalid use of '{builtin} ()' in a function that is not inlined");
        context.report.errors.push(Diagnostic::error(function[statement].location.span, message));
    }
}

/// No computed goto leads to an inlined label. Its address only says where the code is, as in a
/// trace, and that is now in this function.
fn adopt_labels(function: &mut Function, unit: Unit) {
    let here = function.symbol_address(function.symbol, 0);
    let statements: Vec<_> = function.blocks().flat_map(|it| function.statements(it)).collect();
    for statement in statements {
        for index in 0..function.operands(statement).len() {
            if let Value::Symbol(label, _) = *function.value(function.operand(statement, index))
                && let SymbolKind::Label { function: owner } = unit.symbols[label].kind
                && function.scopes.iter().any(|it| it.inlined.is_some_and(|it| it.0 == owner))
            {
                function.set_operand(statement, index, here);
            }
        }
    }
}
