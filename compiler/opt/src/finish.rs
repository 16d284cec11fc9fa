//! The last pass: rejects what only an inlined body may hold.

use gimlet_base::Diagnostic;
use gimlet_gimple::{Function, Op};

use crate::Context;

pub fn run(function: &mut Function, context: &mut Context) {
    if !function.traits.variadic {
        return;
    }
    for statement in function.blocks().flat_map(|block| function.code(block)) {
        let builtin = match function[statement].op {
            Op::Call(call) if function.calls[call].forwards_varargs => "__builtin_va_arg_pack",
            Op::Intrinsic(gimlet_gimple::Intrinsic::VarargCount) => "__builtin_va_arg_pack_len",
            _ => continue,
        };
        let message = format!("invalid use of '{builtin} ()' in a function that is not inlined");
        context.report.errors.push(Diagnostic::error(function[statement].location.span, message));
    }
}
