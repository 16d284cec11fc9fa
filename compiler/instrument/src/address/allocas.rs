//! Puts redzones around the blocks of `alloca` and around arrays of variable length.

use gimlet_base::Symbols;
use gimlet_gimple::{
    BinaryOp, Builder, Function, Intrinsic, Op, Position, StatementId, Ty, ValueId,
};

use super::REDZONE;
use crate::code::{Calls, all_code, at_entry, returns};

pub fn protect(function: &mut Function, symbols: &Symbols) {
    let is_alloca = |function: &Function, it: StatementId| {
        matches!(function[it].op, Op::Intrinsic(Intrinsic::Alloca { .. }))
    };
    if !all_code(function).any(|it| is_alloca(function, it)) {
        return;
    }
    for statement in all_code(function).collect::<Vec<_>>() {
        match function[statement].op {
            Op::Intrinsic(Intrinsic::Alloca { align }) => pad(function, statement, align, symbols),
            Op::Intrinsic(Intrinsic::StackRestore) => {
                let mut code = Builder::before(function, statement);
                let lowest = end_of_blocks(&mut code);
                code.position = Position::After(statement);
                let kept = end_of_blocks(&mut code);
                code.call_support(symbols, "__asan_allocas_unpoison", &[lowest, kept]);
            }
            _ => {}
        }
    }
    let highest = end_of_blocks(&mut at_entry(function));
    for exit in returns(function) {
        let mut code = Builder::before(function, exit);
        let lowest = end_of_blocks(&mut code);
        code.call_support(symbols, "__asan_allocas_unpoison", &[lowest, highest]);
    }
}

/// Where the latest block begins. That is not the stack pointer, as outgoing arguments lie between.
fn end_of_blocks(code: &mut Builder) -> ValueId {
    let nothing = code.long(0);
    code.value(Op::Intrinsic(Intrinsic::Alloca { align: 16 }), &[nothing], Ty::POINTER)
}

fn pad(function: &mut Function, alloca: StatementId, align: u32, symbols: &Symbols) {
    let (size, align) = (function.operand(alloca, 0), align.max(REDZONE as u32));
    let mut code = Builder::before(function, alloca);
    // The library poisons from the block's end up to a multiple of a redzone, and one more.
    let padding = u64::from(align) + 2 * REDZONE - 1;
    let padded = code.binary_int(BinaryOp::Add, size, padding.into());
    let whole = code.value(Op::Intrinsic(Intrinsic::Alloca { align }), &[padded], Ty::POINTER);
    let block = code.offset(whole, align.into());
    code.call_support(symbols, "__asan_alloca_poison", &[block, size]);
    function.replace_statement(alloca, block);
}
