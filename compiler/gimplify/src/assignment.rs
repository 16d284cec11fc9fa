//! Assignments and initializers.

use gimlet_gimple::Op;
use gimlet_tree::{BinaryOp, ExprId, ExprKind, InitializerId, Type};

use crate::gimplifier::{Gimplifier, Rvalue, Shape};
use crate::place::Place;

impl Gimplifier<'_> {
    pub fn assign(&mut self, target: ExprId, value: ExprId) -> Rvalue {
        let value = self.value(value);
        let place = self.place(target);
        self.write(place, self.unit[target].ty, value)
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
        let place = self.place(target);
        let old = match place {
            Place::Name(name) if wants_old => {
                let ty = self.function.ty(name);
                Rvalue::Scalar(self.emit().value(Op::Copy, &[name], ty))
            }
            _ => self.read(place, ty),
        };
        let widened = self.convert(old, ty, computation);
        let combined = self.binary(op, computation, widened, operand);
        let new = self.convert(combined, computation, ty);
        let stored = self.write(place, ty, new);
        if wants_old { old } else { stored }
    }

    /// Computes a value straight into a place that the computation cannot read.
    pub fn initialize(&mut self, place: Place, value: ExprId) {
        let node = self.unit[value];
        match (place, node.kind, self.shape(node.ty)) {
            (Place::Memory(to), ExprKind::Call(callee, arguments), Shape::Memory)
                if !to.volatile =>
            {
                self.at(node.span, |this| this.call(callee, arguments, node.ty, Some(to)));
            }
            (Place::Memory(to), ExprKind::String(symbol), _) => {
                let size = self.types.fixed_size(node.ty).unwrap_or(0);
                let written = size.min(self.symbols[symbol].size);
                let from = self.address(value);
                let (head, tail) = (self.long(written as i64), self.long((size - written) as i64));
                self.copy_bytes(to, from, head);
                self.clear_bytes(to.plus(written), tail);
            }
            _ => {
                let value = self.value(value);
                self.write(place, node.ty, value);
            }
        }
    }

    pub fn initialize_parts(&mut self, place: Place, ty: Type, initializer: InitializerId) {
        let initializer = self.unit[initializer];
        let Place::Memory(start) = place else {
            let scalar = self.scalar_type(ty);
            let mut value = Rvalue::Scalar(self.function.zero(scalar));
            for part in &self.unit[initializer.parts] {
                value = self.value(part.value);
            }
            self.write(place, ty, value);
            return;
        };
        if initializer.zero_first {
            let size = self.size_of(ty);
            self.clear_bytes(start, size);
        }
        for part in &self.unit[initializer.parts] {
            let address = start.punned().plus(part.offset);
            let place = part.bits.map_or(Place::Memory(address), |bits| Place::Bits(address, bits));
            self.initialize(place, part.value);
        }
    }
}
