//! Operands: names and constants, in one table for each function.

use gimlet_base::{Float, SymbolId, define_id};

use crate::uses::OperandId;
use crate::{Constant, Function, Op, SlotId, StatementId, Ty, VariableId};

define_id! {
    /// Constants are interned, so equal constants have equal ids. Debug binds intern constants
    /// too: no decision may rest on the order of constants' ids, or on how many ids there are.
    pub struct ValueId;
}

define_id! { pub struct LabelId; }
define_id! { pub struct VectorId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Name(Name),
    /// Sign-extended from its type.
    Int(i128),
    /// The bits of a [`Float`].
    Float(u128),
    /// In the function's pool. See [`Function::as_constant`].
    Vector(VectorId),
    /// The address of a symbol that is not thread-local, plus an offset.
    Symbol(SymbolId, i64),
    /// The address of a slot in the frame, plus an offset.
    Slot(SlotId, i64),
    /// What an uninitialised variable holds: any value.
    Undefined,
    /// Only in [`Form::Sequence`](crate::Form).
    Label(LabelId),
}

/// A register. Before SSA, a name may be assigned many times; in SSA, once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name {
    /// The statement that defines it, in SSA. A parameter has none.
    pub definition: Option<StatementId>,
    /// The variable after which it is called. Only binds say what value a variable has.
    pub variable: Option<VariableId>,
    pub(crate) first_use: Option<OperandId>,
    pub(crate) first_debug_use: Option<OperandId>,
    pub(crate) use_count: u32,
}

impl Function {
    #[inline]
    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id]
    }

    #[inline]
    pub fn ty(&self, id: ValueId) -> Ty {
        self.types[id]
    }

    /// Every value's index is below this.
    pub fn value_bound(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn name(&self, id: ValueId) -> Option<&Name> {
        match &self.values[id] {
            Value::Name(name) => Some(name),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn name_mut(&mut self, id: ValueId) -> Option<&mut Name> {
        match &mut self.values[id] {
            Value::Name(name) => Some(name),
            _ => None,
        }
    }

    #[inline]
    pub fn is_name(&self, id: ValueId) -> bool {
        self.name(id).is_some()
    }

    /// The statement that defines a name, in SSA.
    #[inline]
    pub fn definition(&self, id: ValueId) -> Option<StatementId> {
        self.name(id)?.definition
    }

    /// How a name is computed, for matching: `Some((Op::Binary(Add), &[a, b]))`.
    #[inline]
    pub fn computation(&self, id: ValueId) -> Option<(Op, &[ValueId])> {
        self.definition(id).map(|statement| (self[statement].op, self.operands(statement)))
    }

    /// The value of an integer constant.
    #[inline]
    pub fn as_int(&self, id: ValueId) -> Option<i128> {
        match self.values[id] {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_float(&self, id: ValueId) -> Option<Float> {
        match self.values[id] {
            Value::Float(bits) => Some(Float { format: self.ty(id).format()?, bits }),
            _ => None,
        }
    }

    /// A name that nothing defines yet.
    #[inline]
    pub fn new_name(&mut self, ty: Ty, variable: Option<VariableId>) -> ValueId {
        self.has_vectors |= ty.is_vector();
        self.types.push(ty);
        self.values.push(Value::Name(Name { variable, ..Name::default() }))
    }

    pub fn set_variable(&mut self, id: ValueId, variable: Option<VariableId>) {
        if let Some(name) = self.name_mut(id) {
            name.variable = variable;
        }
    }

    /// Interns any value but a name.
    pub fn constant(&mut self, ty: Ty, value: Value) -> ValueId {
        debug_assert!(!matches!(value, Value::Name(_)));
        *self.constants.entry((ty, value)).or_insert_with(|| {
            self.has_vectors |= ty.is_vector();
            self.types.push(ty);
            self.values.push(value)
        })
    }

    /// Whether any value has, or ever had, a vector type.
    pub fn has_vectors(&self) -> bool {
        self.has_vectors
    }

    /// The low bits of `value`, as an integer or in every lane of a vector.
    #[inline]
    pub fn int(&mut self, ty: Ty, value: i128) -> ValueId {
        match ty.is_vector() {
            true => self.vector(Constant::int(ty, value)),
            false => self.constant(ty, Value::Int(ty.signed(value))),
        }
    }

    pub(crate) fn vector(&mut self, vector: Constant) -> ValueId {
        let id = *self.vector_ids.entry(vector).or_insert_with(|| self.vectors.push(vector));
        self.constant(vector.ty, Value::Vector(id))
    }

    pub fn float(&mut self, value: Float) -> ValueId {
        self.constant(Ty::of_format(value.format), Value::Float(value.bits))
    }

    /// The constant of any type whose bits are all zero.
    pub fn zero(&mut self, ty: Ty) -> ValueId {
        if ty.is_float() { self.constant(ty, Value::Float(0)) } else { self.int(ty, 0) }
    }

    pub fn undefined(&mut self, ty: Ty) -> ValueId {
        self.constant(ty, Value::Undefined)
    }

    pub fn symbol_address(&mut self, symbol: SymbolId, offset: i64) -> ValueId {
        self.constant(Ty::POINTER, Value::Symbol(symbol, offset))
    }

    pub fn slot_address(&mut self, slot: SlotId, offset: i64) -> ValueId {
        self.constant(Ty::POINTER, Value::Slot(slot, offset))
    }

    /// `address + offset` as a constant, if `address` is one.
    pub fn offset_constant(&mut self, address: ValueId, offset: i64) -> Option<ValueId> {
        match self.values[address] {
            Value::Symbol(symbol, at) => Some(self.symbol_address(symbol, at.wrapping_add(offset))),
            Value::Slot(slot, at) => Some(self.slot_address(slot, at.wrapping_add(offset))),
            Value::Int(at) => Some(self.int(Ty::POINTER, at + i128::from(offset))),
            _ => None,
        }
    }

    pub fn new_label(&mut self) -> ValueId {
        self.types.push(Ty::POINTER);
        self.label_count += 1;
        self.values.push(Value::Label(LabelId::new(self.label_count)))
    }
}
