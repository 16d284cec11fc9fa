//! Hints to the optimiser, and the built-in functions that reach into the stack.

use super::invocation::Invocation;
use crate::prelude::*;

/// The alignment of what `alloca` gives, in bytes.
const STACK_ALIGN: i128 = 16;

impl Checker<'_, '_> {
    pub(super) fn only_effects(&mut self, call: &Invocation) -> ExprId {
        let nothing = self.nothing(call.span);
        self.after_effects(call.arguments, nothing)
    }

    pub(super) fn first_argument(&mut self, call: &Invocation) -> ExprId {
        let value = self.convert(call.arguments[0], call.result);
        self.after_effects(&call.arguments[1..], value)
    }

    pub(super) fn expectation(&mut self, call: &Invocation) -> ExprId {
        match self.is_literal(call.arguments[0]) {
            true => self.first_argument(call),
            false => self.builtin(Builtin::Expect, &call.arguments[..2], Type::LONG, call.span),
        }
    }

    /// The first word of the `fs` segment holds the segment's own address.
    pub(super) fn thread_pointer(&mut self, call: &Invocation) -> ExprId {
        let word = self.unit.types.qualified(Type::VOID_POINTER, Qualifiers::SEG_FS);
        let (zero, pointer) =
            (self.int(0, Type::LONG, call.span), self.unit.types.pointer_to(word));
        let first = self.convert(zero, pointer);
        let first = self.dereference(first, call.span);
        self.value(first)
    }

    pub(super) fn prefetch(&mut self, call: &Invocation) -> ExprId {
        let [is_write, locality] = [(1, 0), (2, 3)].map(|(index, default)| {
            let value = match call.arguments.get(index).map(|&it| self.fold_integer(it)) {
                Some(None) => return self.bad_argument(call, index, "a constant"),
                Some(Some(value)) => value & 3,
                None => default,
            };
            self.int(value, Type::INT, call.span)
        });
        self.builtin(
            Builtin::Prefetch,
            &[call.arguments[0], is_write, locality],
            Type::VOID,
            call.span,
        )
    }

    /// An alignment, if one is given, is in bits.
    pub(super) fn alloca(&mut self, call: &Invocation) -> ExprId {
        let align = match call.arguments.get(1).map(|&bits| self.fold_integer(bits)) {
            None => STACK_ALIGN,
            Some(Some(bits @ 8..0x8000_0000)) if bits.count_ones() == 1 => bits / 8,
            Some(_) => return self.bad_argument(call, 1, "a constant power of 2, from 8 up"),
        };
        warning!(self, Alloca, call.span, "use of 'alloca'");
        let align = self.int(align, Type::SIZE, call.span);
        self.builtin(Builtin::Alloca, &[call.arguments[0], align], call.result, call.span)
    }

    pub(super) fn frame_query(&mut self, builtin: Builtin, call: &Invocation) -> ExprId {
        let Some(level) = self.fold_integer(call.arguments[0]) else {
            return self.bad_argument(call, 0, "a constant");
        };
        if level != 0 {
            warning!(
                self,
                FrameAddress,
                call.span,
                "calling '{}' with a nonzero argument is unsafe",
                self.name(call.name)
            );
        }
        let level = self.int(level, Type::UNSIGNED, call.span);
        self.builtin(builtin, &[level], call.result, call.span)
    }

    pub(super) fn set_jump(&mut self, call: &Invocation) -> ExprId {
        self.body.calls_setjmp = true;
        self.builtin(Builtin::SetJump, call.arguments, Type::INT, call.span)
    }

    pub(super) fn long_jump(&mut self, call: &Invocation) -> ExprId {
        match self.fold_integer(call.arguments[1]) {
            Some(1) => self.builtin(Builtin::LongJump, &call.arguments[..1], Type::VOID, call.span),
            _ => self.bad_argument(call, 1, "1"),
        }
    }
}
