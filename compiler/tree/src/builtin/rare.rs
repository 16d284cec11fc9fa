//! The built-in functions that only run-time libraries, kernels and collectors tend to call.

use super::invocation::Invocation;
use crate::check::build::Steps;
use crate::prelude::*;

/// The saved frame pointer and the return address.
const FRAME_HEADER_BYTES: i128 = 16;

impl Checker<'_, '_> {
    pub(super) fn clear_padding(&mut self, call: &Invocation) -> ExprId {
        let types = &self.unit.types;
        let object = types.pointee(self.ty(call.arguments[0]));
        let Some(ty) =
            object.filter(|&it| types.is_complete(it) && !it.is_const() && !it.is_atomic())
        else {
            return self.bad_argument(
                call,
                0,
                "a pointer to a complete object that may be changed",
            );
        };
        if types.has_flexible_array(ty) || types.class(ty) == Class::Function {
            return self.bad_argument(call, 0, "a pointer to an object whose padding is known");
        } else if types.fixed_size(types.innermost_element(ty)).is_none() {
            return self.bad_argument(call, 0, "a pointer to records of a fixed size");
        }
        self.builtin(Builtin::ClearPadding, call.arguments, Type::VOID, call.span)
    }

    /// `__builtin_speculation_safe_value`: nothing past `lfence` runs before the branches to it are decided.
    pub(super) fn after_barrier(&mut self, call: &Invocation) -> ExprId {
        if !matches!(self.class(call.arguments[0]), Class::Integer | Class::Pointer) {
            return self.bad_argument(call, 0, "an integer or a pointer");
        }
        let mut steps = Steps::new();
        let value = self.keep(&mut steps, call.arguments[0]);
        if let Some(fence) = (self.pp.features.find_intrinsic)("__builtin_ia32_lfence") {
            let fence = Builtin::Intrinsic { id: fence.id, is_lax: true };
            steps.push(self.builtin(fence, &[], Type::VOID, call.span));
        }
        let value = self.after_effects(&call.arguments[1..], value);
        self.sequence(&steps, value)
    }

    /// `__builtin_assoc_barrier`. No pass sees through a `volatile` variable.
    pub(super) fn apart(&mut self, call: &Invocation) -> ExprId {
        let value = call.arguments[0];
        if !self.float_environment().reassociates() || self.is_literal(value) {
            return value;
        }
        let ty = self.value_type(value);
        let volatile = self.unit.types.qualified(ty, Qualifiers::VOLATILE);
        let local = self.temporary(volatile, call.span);
        let [target, kept] = [(); 2].map(|()| self.local(local, call.span));
        let assignment = self.node(ExprKind::Assign(target, value), ty, call.span);
        self.then(assignment, kept)
    }

    pub(super) fn canonical_frame_address(&mut self, call: &Invocation) -> ExprId {
        let level = self.int(0, Type::UNSIGNED, call.span);
        let frame = self.builtin(Builtin::FrameAddress, &[level], call.result, call.span);
        let bytes = self.int(FRAME_HEADER_BYTES, Type::LONG, call.span);
        self.node(ExprKind::PointerOffset(BinaryOp::Add, frame, bytes), call.result, call.span)
    }

    /// An exception comes in `rax` and `rdx`, which DWARF numbers 0 and 1.
    pub(super) fn exception_register(&mut self, call: &Invocation) -> ExprId {
        match self.fold_integer(call.arguments[0]) {
            Some(number) => {
                self.int(if matches!(number, 0 | 1) { number } else { -1 }, call.result, call.span)
            }
            None => self.bad_argument(call, 0, "a constant"),
        }
    }

    pub(super) fn untyped_call(&mut self, call: &Invocation) -> ExprId {
        if let Some(index) = (0..2).find(|&it| self.class(call.arguments[it]) != Class::Pointer) {
            return self.bad_argument(call, index, "a pointer");
        }
        let Some(bytes) = self.constant_argument(call, 2, 0..=1 << 20) else {
            return self.error_expr(call.span);
        };
        let arguments =
            [call.arguments[0], call.arguments[1], self.int(bytes, Type::SIZE, call.span)];
        self.builtin(Builtin::Apply, &arguments, Type::VOID_POINTER, call.span)
    }

    /// `__builtin_apply_args` and `__builtin_return`, which know only System V's general and SSE registers.
    pub(super) fn untyped(&mut self, builtin: Builtin, call: &Invocation) -> ExprId {
        let types = &self.unit.types;
        let is_extended = |ty| {
            types
                .float_kind(types.element(ty).unwrap_or(ty))
                .is_some_and(|it| it.format().bits() == 80)
        };
        match self.body.signature {
            Some(it)
                if !(it.attributes.is_microsoft
                    || builtin == Builtin::Return && is_extended(it.result)) =>
            {
                self.builtin(builtin, call.arguments, call.result, call.span)
            }
            _ => invalid!(
                self,
                call.span,
                "'{}' is not supported in this function",
                self.name(call.name)
            ),
        }
    }

    /// `__builtin_lceilf` is `(long) ceilf`, and so on.
    pub(super) fn rounded_to_integer(&mut self, call: &Invocation) -> ExprId {
        let name = self
            .name(call.name)
            .trim_start_matches("__builtin_")
            .trim_start_matches(['i', 'l'])
            .to_owned();
        let rounded = self.library_call(&name, call.arguments, call.span);
        self.convert(rounded, call.result)
    }

    /// `__builtin_cexpi`
    pub(super) fn on_unit_circle(&mut self, call: &Invocation) -> ExprId {
        let (suffix, mut steps) =
            (self.name(call.name).replace("__builtin_cexpi", ""), Steps::new());
        let angle = self.keep(&mut steps, call.arguments[0]);
        let [real, imaginary] = ["cos", "sin"]
            .map(|it| self.library_call(&format!("{it}{suffix}"), &[angle], call.span));
        let point = self.node(ExprKind::Complex(real, imaginary), call.result, call.span);
        self.sequence(&steps, point)
    }
}
