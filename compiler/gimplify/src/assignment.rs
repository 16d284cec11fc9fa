//! Assignments and initializers.

use gimlet_base::options::AutoInit;
use gimlet_base::options::Sanitizers;
use gimlet_gimple::{Op, Ty};
use gimlet_tree::{BinaryOp, ExprId, ExprKind, InitializerId, Type};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::lvalue::{Address, Lvalue};
use crate::sanitize::Purpose;

impl Gimplifier<'_> {
    pub fn assign(&mut self, target: ExprId, value: ExprId) -> Rvalue {
        if self.options.coverage.is_on() && self.is_register(target) {
            self.move_to_call(value);
        }
        let value = match self.sanitizes(Sanitizers::VLA_BOUND) {
            true => self.checked_length(target, value),
            false => self.value(value),
        };
        let lvalue = self.lvalue(target);
        self.check_access(target, lvalue, Purpose::Store);
        self.write(lvalue, self.unit[target].ty, value)
    }

    /// `target op= value`. Gives the old value if `wants_old`, and else the new.
    pub fn modify(
        &mut self,
        op: BinaryOp,
        [target, value]: [ExprId; 2],
        computation: Type,
        wants_old: bool,
    ) -> Rvalue {
        let ty = self.unit[target].ty;
        // First, because a call there may change the target.
        let operand = self.value(value);
        let lvalue = self.lvalue(target);
        let old = match lvalue {
            Lvalue::Name(name) if wants_old => {
                let ty = self.function.ty(name);
                Rvalue::Scalar(self.emit().value(Op::Copy, &[name], ty))
            }
            _ => self.checked_read(target, lvalue),
        };
        let old = self.within_width(old, ty);
        let widened = self.convert(old, ty, computation);
        let widened = self.within_width(widened, computation);
        let combined =
            self.checked_binary(op, [computation, self.unit[value].ty], widened, operand);
        let combined = self.within_width(combined, computation);
        let new = self.convert(combined, computation, ty);
        let new = self.within_width(new, ty);
        self.check_access(target, lvalue, Purpose::Store);
        let stored = self.write(lvalue, ty, new);
        if wants_old { old } else { stored }
    }

    /// Computes a value straight into an lvalue that the computation cannot read.
    pub fn initialize(&mut self, lvalue: Lvalue, value: ExprId) {
        let node = self.unit[value];
        match (lvalue, node.kind, self.shape(node.ty)) {
            (Lvalue::Memory(to), ExprKind::Call(callee, arguments), Shape::Memory)
                if !to.volatile =>
            {
                self.at(node.span, |this| this.call(callee, arguments, node.ty, Some(to)));
            }
            (Lvalue::Memory(to), ExprKind::String(_), _) if to.big_endian => {
                self.initialize_reversed(to, value)
            }
            (Lvalue::Memory(to), ExprKind::String(symbol), _) => {
                let size = self.types.fixed_size(node.ty).unwrap_or(0);
                let written = size.min(self.symbols[symbol].size);
                let from = self.address(value);
                let (head, tail) = (self.long(written as i64), self.long((size - written) as i64));
                self.copy_bytes(to, from, head);
                self.clear_bytes(to.plus(written), tail);
            }
            _ => {
                let value = self.value(value);
                self.write(lvalue, node.ty, value);
            }
        }
    }

    /// A wide string has each of its characters reversed.
    fn initialize_reversed(&mut self, to: Address, string: ExprId) {
        let (ty, mut plain) = (self.unit[string].ty, to);
        plain.big_endian = false;
        self.initialize(Lvalue::Memory(plain), string);
        let unit = self.scalar_type(self.types.element(ty).expect("a string is an array"));
        let size = self.types.fixed_size(ty).filter(|_| unit != Ty::I8).unwrap_or(0);
        for offset in (0..size).step_by(unit.size() as usize) {
            let character = self.load(plain.plus(offset), unit);
            self.store(to.plus(offset), character);
        }
    }

    pub fn initialize_parts(&mut self, lvalue: Lvalue, ty: Type, initializer: InitializerId) {
        let initializer = self.unit[initializer];
        let Lvalue::Memory(start) = lvalue else {
            let scalar = self.scalar_type(ty);
            let mut value = Rvalue::Scalar(self.function.zero(scalar));
            for part in &self.unit[initializer.parts] {
                value = self.value(part.value);
            }
            self.write(lvalue, ty, value);
            return;
        };
        // Under `-ftrivial-auto-var-init`, padding is zero too.
        if initializer.zero_first || self.options.auto_init != AutoInit::Uninitialized {
            let size = self.size_of(ty);
            self.clear_bytes(start, size);
        }
        for part in &self.unit[initializer.parts] {
            let mut address = start.punned().plus(part.offset);
            address.big_endian = part.is_big_endian;
            let lvalue =
                part.bits.map_or(Lvalue::Memory(address), |bits| Lvalue::Bits(address, bits));
            self.initialize(lvalue, part.value);
        }
    }
}
