//! `__builtin_apply` and `__builtin_return`: a call that forwards every register, whatever the types.

use gimlet_gimple::{Call, Op, Passing, Ty, ValueId};

use crate::abi::{INTEGER_REGISTERS, VECTOR_REGISTERS};
use crate::gimplifier::Gimplifier;
use crate::lvalue::Address;

/// The registers of results, as `__builtin_apply` stores them: 16 bytes for each.
const RESULTS: [Ty; 4] = [Ty::I64, Ty::I64, Ty::I64x2, Ty::I64x2];

impl Gimplifier<'_> {
    /// `saved` comes from `SaveArguments`. Gives the address of the results.
    pub fn apply(&mut self, callee: ValueId, saved: ValueId, stack_bytes: u64) -> ValueId {
        let integers = std::iter::repeat_n(Ty::I64, INTEGER_REGISTERS as usize);
        let registers = integers.chain([Ty::I64x2; VECTOR_REGISTERS as usize]);
        let (mut next, mut operands) = (Address::of(saved), vec![callee]);
        let mut call = Call { variadic: true, ..Call::default() };
        for ty in registers {
            operands.push(self.load(next, ty));
            call.passing.push(Passing::Scalar);
            next = next.plus(ty.size());
        }
        if stack_bytes > 0 {
            operands.push(self.load(next, Ty::POINTER));
            call.passing.push(Passing::Memory { size: stack_bytes, align: 8 });
        }
        let (call, results) = (self.function.calls.push(call), self.function.new_names(&RESULTS));
        self.emit().statement(Op::Call(call), &operands, results);
        let block = self.new_slot(16 * RESULTS.len() as u64, 16);
        (0..).step_by(16).zip(results).for_each(|(offset, it)| self.store(block.plus(offset), it));
        block.base
    }

    /// Returns those of the stored results that this function's type calls for.
    pub fn return_applied(&mut self, block: ValueId) {
        let (block, mut next) = (Address::of(block), [0, 32]);
        let mut take = |this: &mut Self, ty: Ty| {
            let offset = &mut next[usize::from(!ty.is_int())];
            *offset += 16;
            this.load(block.plus(*offset - 16), ty)
        };
        let mut results = Vec::new();
        for ty in self.function.returns.clone() {
            results.push(match ty {
                Ty::I128 => {
                    let both = self.new_slot(16, 16);
                    for offset in [0, 8] {
                        let half = take(self, Ty::I64);
                        self.store(both.plus(offset), half);
                    }
                    self.load(both, ty)
                }
                _ => take(self, ty),
            });
        }
        self.leave_function(&results);
    }
}
