//! What hardening needs to know of C's types: which locals hold arrays, for the stack protector,
//! and what fills them, for `-ftrivial-auto-var-init`.

use gimlet_base::DeclId;
use gimlet_base::options::{AutoInit, StackProtector};
use gimlet_gimple::{Contents, Op, Ty, Value};
use gimlet_tree::{IntKind, Type, TypeKind};

use crate::gimplifier::{Gimplifier, Rvalue};
use crate::lvalue::{Address, Lvalue};
use crate::padding::X87_BYTES;

/// From this many characters on, an array is a buffer, unless `--param ssp-buffer-size` says.
const SMALLEST_BUFFER: u64 = 8;
/// As in gcc. A pointer made of these bytes is invalid, and an integer is large.
const PATTERN: u8 = 0xfe;

impl Gimplifier<'_> {
    /// Records that the slot at `address` holds an object of this type.
    pub fn note_contents(&mut self, address: Address, ty: Type) {
        if self.options.stack_protector != StackProtector::Off
            && let Value::Slot(slot, _) = *self.function.value(address.base)
        {
            let both = [self.contents(ty), self.function.slots[slot].contents];
            self.function.slots[slot].contents = riskiest(both);
        }
    }

    fn contents(&self, ty: Type) -> Contents {
        if let Some(record) = self.types.record(ty) {
            return match riskiest(record.fields().map(|it| self.contents(self.types[it].ty))) {
                Contents::NoArray => Contents::NoArray,
                Contents::Array | Contents::SmallCharacters => Contents::Array,
                Contents::BufferInRecord | Contents::Buffer => Contents::BufferInRecord,
            };
        }
        let TypeKind::Array { element, .. } = self.types.kind(ty) else { return Contents::NoArray };
        let smallest = self.options.ssp_buffer_size.unwrap_or(SMALLEST_BUFFER);
        match self.types.int_kind(element).filter(|&it| it.size() == 1 && it != IntKind::Bool) {
            None => Contents::Array,
            Some(_) if self.types.fixed_size(ty).is_some_and(|size| size < smallest) => {
                Contents::SmallCharacters
            }
            Some(_) => Contents::Buffer,
        }
    }

    /// Whether `-ftrivial-auto-var-init` concerns a local.
    pub fn is_filled(&self, decl: DeclId) -> bool {
        self.options.auto_init != AutoInit::Uninitialized
            && self.unit.local(decl).is_some_and(|it| !it.stays_uninitialized)
    }

    /// Gives a local without an initializer its first value.
    pub fn fill(&mut self, decl: DeclId) {
        let ty = self.unit[decl].ty;
        // The pattern is no value of `_Bool`.
        let is_zero = self.options.auto_init == AutoInit::Zero
            || self.types.int_kind(ty) == Some(IntKind::Bool);
        let byte = if is_zero { 0 } else { PATTERN };
        match self.local(decl) {
            Lvalue::Memory(address) => {
                let (start, size) = (self.pointer(address), self.size_of(ty));
                let operands = [start, self.function.int(Ty::I8, byte.into()), size];
                self.emit().effect(Op::MemSet { volatile: address.volatile }, &operands);
                if !is_zero {
                    self.clear_padding(address, ty);
                }
            }
            lvalue => {
                let scalar = self.scalar_type(ty);
                let bytes = if scalar == Ty::F80 { X87_BYTES } else { scalar.size() };
                let bits = (0..bytes).fold(0u128, |bits, _| bits << 8 | u128::from(byte));
                let value = match scalar.is_float() {
                    true => self.function.constant(scalar, Value::Float(bits)),
                    false => self.function.int(scalar, bits as i128),
                };
                self.write(lvalue, ty, Rvalue::Scalar(value));
            }
        }
    }
}

fn riskiest(all: impl IntoIterator<Item = Contents>) -> Contents {
    all.into_iter().max_by_key(|it| it.risk()).unwrap_or_default()
}
