//! What a statement may do besides giving its results.

use gimlet_base::symbol::Purity;
use gimlet_gimple::{BinaryOp, Function, Intrinsic, Op, Passing, StatementId, Value, ValueId};

use super::behavior::Behavior;
use crate::Unit;

impl<'a> Unit<'a> {
    pub fn callee_behavior(&self, function: &Function, call: StatementId) -> Option<&'a Behavior> {
        Some(&(self.summaries)(function.callee(call)?)?.behavior)
    }

    /// What a call may do to memory, as declared or as inferred from the callee's body.
    pub fn purity(&self, function: &Function, call: StatementId) -> Purity {
        let (Some(callee), Op::Call(id)) = (function.callee(call), function[call].op) else {
            return Purity::Impure;
        };
        let inferred = self.callee_behavior(function, call).map_or(Purity::Impure, |it| it.purity);
        let reads_argument = |it: &Passing| matches!(it, Passing::Memory { .. } | Passing::Chain);
        match self.symbols[callee].attributes.purity.min(inferred) {
            Purity::Const if function.calls[id].passing.iter().any(reads_argument) => Purity::Pure,
            purity => purity,
        }
    }

    /// Whether control is sure to get past a call, which is known only of calls that write nothing.
    fn call_is_harmless(&self, function: &Function, call: StatementId) -> bool {
        let Some(callee) = function.callee(call) else { return false };
        let attributes = &self.symbols[callee].attributes;
        let is_inferred =
            |it: &Behavior| it.purity != Purity::Impure && it.is_finite && !it.never_returns;
        !attributes.no_return
            && (attributes.purity != Purity::Impure
                || self.callee_behavior(function, call).is_some_and(is_inferred))
    }

    /// Whether the statement may go if nothing uses its results.
    #[inline]
    pub fn is_removable(&self, function: &Function, statement: StatementId) -> bool {
        use Intrinsic::*;
        match function[statement].op {
            Op::Phi => true,
            Op::Load(access) => !access.volatile,
            Op::Call(_) => self.call_is_harmless(function, statement),
            Op::Intrinsic(it) => matches!(
                it,
                Alloca { .. }
                    | StackSave
                    | IsConstant
                    | ObjectSize { .. }
                    | Subobject
                    | VarargCount
            ),
            Op::Asm(asm) => {
                let asm = &function.asms[asm];
                !asm.volatile && asm.labels == 0 && !asm.outputs.is_empty() && !asm.touches_memory()
            }
            op => op.is_pure(),
        }
    }

    #[inline]
    pub fn writes_memory(&self, function: &Function, statement: StatementId) -> bool {
        match function[statement].op {
            Op::Store(_) | Op::MemCopy { .. } | Op::MemSet { .. } => true,
            Op::Call(_) => self.purity(function, statement) == Purity::Impure,
            Op::Intrinsic(Intrinsic::LifeStart | Intrinsic::LifeEnd) => true,
            Op::Intrinsic(intrinsic) => is_barrier(intrinsic),
            Op::Asm(asm) => function.asms[asm].touches_memory(),
            _ => false,
        }
    }

    /// Whether control may fail to reach the next statement, or something outside may see this one.
    pub fn may_interrupt(&self, function: &Function, statement: StatementId) -> bool {
        match function[statement].op {
            Op::Call(_) => !self.call_is_harmless(function, statement),
            Op::Load(access) | Op::Store(access) => access.volatile,
            Op::MemCopy { volatile, .. } | Op::MemSet { volatile } => volatile,
            Op::Intrinsic(Intrinsic::Check(_)) | Op::Asm(_) => true,
            Op::Intrinsic(intrinsic) => is_barrier(intrinsic),
            _ => false,
        }
    }

    /// Whether reading these bytes can never fault.
    pub fn is_readable(&self, function: &Function, base: ValueId, offset: i64, size: u64) -> bool {
        let (start, length) = match *function.value(base) {
            Value::Slot(slot, at) => (at, function.slots[slot].size),
            Value::Symbol(symbol, at) if !self.may_be_null(symbol) => {
                (at, self.symbols[symbol].size)
            }
            _ => return false,
        };
        u64::try_from(start.wrapping_add(offset)).is_ok_and(|start| start + size <= length)
    }

    pub fn may_be_null(&self, symbol: gimlet_base::SymbolId) -> bool {
        use gimlet_base::symbol::{Definition, Linkage};
        let symbol = &self.symbols[symbol];
        matches!(symbol.definition, Definition::Alias(_))
            || (symbol.linkage == Linkage::Weak || self.options.keep_null_checks)
                && !symbol.is_defined()
    }

    /// Deletes the definition of a value if nothing needs it, and then those of its operands.
    pub fn release(&self, function: &mut Function, value: ValueId) {
        if function.use_count(value) > 0 {
            return;
        }
        let mut pending: smallvec::SmallVec<[ValueId; 8]> = smallvec::smallvec![value];
        while let Some(value) = pending.pop() {
            if let Some(statement) = function.definition(value)
                && !function.is_removed(statement)
                && function.results(statement).all(|result| function.use_count(result) == 0)
                && self.is_removable(function, statement)
            {
                pending.extend_from_slice(function.operands(statement));
                function.remove(statement);
            }
        }
    }

    /// Deletes a statement, and what only it needed.
    pub fn discard(&self, function: &mut Function, statement: StatementId) {
        let operands = smallvec::SmallVec::<[_; 4]>::from_slice(function.operands(statement));
        function.remove(statement);
        for operand in operands {
            self.release(function, operand);
        }
    }
}

/// Whether an intrinsic counts as reading and writing all memory that has escaped.
pub fn is_barrier(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    !matches!(
        intrinsic,
        Alloca { .. }
            | StackSave
            | LifeStart
            | LifeEnd
            | FrameAddress
            | Prefetch { .. }
            | Check(_)
            | IsConstant
            | ObjectSize { .. }
            | Subobject
            | VarargCount
    )
}

/// Whether a statement may run where the source would not have run it. Clear `no_signed_wrap` then.
pub fn is_speculable(function: &Function, statement: StatementId) -> bool {
    match function[statement].op {
        Op::Binary(op) if op.is_division() => {
            let divisor = function.as_int(function.operand(statement, 1));
            let is_unsigned = matches!(op, BinaryOp::UnsignedDiv | BinaryOp::UnsignedRem);
            divisor.is_some_and(|divisor| divisor != 0 && (is_unsigned || divisor != -1))
        }
        op => op.is_pure() && !function.may_raise(statement),
    }
}
