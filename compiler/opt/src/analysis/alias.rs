//! The alias oracle: whether two accesses may touch the same bytes.
//!
//! It asks in turn: have they one base, and so comparable offsets; do they point into different
//! objects, or into one that the other cannot know of; do C's type rules keep them apart.
//!
//! A name stands for one value, so an answer about two accesses in a loop holds within one
//! iteration, or for all if either address is invariant. The oracle outlives edits that neither
//! let an address escape nor merge pointers to different objects.

use std::cell::Cell;

use gimlet_base::symbol::{Definition, Purity};
use gimlet_base::{BitSet, SymbolId};
use gimlet_gimple::{
    Access, AliasClass, BinaryOp, Function, Intrinsic, Op, SlotId, StatementId, Use, Value, ValueId,
};
use smallvec::{SmallVec, smallvec};

use super::effects::is_barrier;
use crate::Unit;

/// What a pointer points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Slot(SlotId),
    Symbol(SymbolId),
    /// What this `restrict` parameter points to.
    Restricted(ValueId),
    /// What this result of `malloc` or `alloca` points to.
    Allocated(ValueId),
    /// Something that existed before the function was called.
    Argument,
    /// Anything that has escaped.
    Unknown,
}

/// An address, but for a constant offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    Slot(SlotId),
    Symbol(SymbolId),
    Value(ValueId),
}

/// How many constant steps from its base an address may be.
const LONGEST_CHAIN: usize = 3;

impl Base {
    #[inline]
    pub fn of(function: &Function, mut address: ValueId) -> (Base, i64) {
        let mut offset = 0;
        for _ in 0..LONGEST_CHAIN {
            let Some((Op::Binary(BinaryOp::PointerPlus), &[inner, step])) =
                function.computation(address)
            else {
                break;
            };
            let Some(step) = function.as_int(step) else { break };
            (address, offset) = (inner, (step as i64).wrapping_add(offset));
        }
        match *function.value(address) {
            Value::Slot(slot, at) => (Base::Slot(slot), at.wrapping_add(offset)),
            Value::Symbol(symbol, at) => (Base::Symbol(symbol), at.wrapping_add(offset)),
            _ => (Base::Value(address), offset),
        }
    }
}

/// The bytes that a statement reads or writes.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub base: Base,
    pub offset: i64,
    /// [`Reference::UNBOUNDED`] if it is not known.
    pub size: u64,
    pub access: Access,
    pub object: Object,
}

impl Reference {
    pub const UNBOUNDED: u64 = u64::MAX;

    fn end(&self) -> i128 {
        i128::from(self.offset) + i128::from(self.size)
    }

    /// If all bytes of `inner` are surely among these: how far in they begin.
    pub fn covers(&self, inner: &Reference) -> Option<u64> {
        let is_inside = self.offset <= inner.offset && inner.end() <= self.end();
        (self.base == inner.base && self.size != Self::UNBOUNDED && is_inside)
            .then(|| inner.offset.abs_diff(self.offset))
    }
}

/// How many names the search for a pointer's object may visit.
const LONGEST_DERIVATION: usize = 24;

pub struct Oracle<'a> {
    unit: Unit<'a>,
    objects: Vec<Cell<Option<Object>>>,
    escaped_slots: BitSet<SlotId>,
    escaped_parameters: SmallVec<[ValueId; 4]>,
}

impl<'a> Oracle<'a> {
    pub fn new(function: &Function, unit: Unit<'a>) -> Self {
        let mut oracle = Oracle {
            unit,
            objects: vec![Cell::new(None); function.value_bound()],
            escaped_slots: BitSet::default(),
            escaped_parameters: SmallVec::new(),
        };
        oracle.find_escapes(function);
        oracle
    }

    fn find_escapes(&mut self, function: &Function) {
        let mut followed = BitSet::default();
        for parameter in function.parameters.iter().filter(|it| it.restrict) {
            let (object, uses) =
                (Object::Restricted(parameter.value), function.uses(parameter.value));
            if self.escapes(function, object, uses.collect(), &mut followed) {
                self.escaped_parameters.push(parameter.value);
            }
        }
        if function.traits.reentered {
            // Any call may go on after a `setjmp`, where the slot is read.
            self.escaped_slots = function.slots.indices().collect();
        }
        if function.slots.is_empty() {
            return;
        }
        for statement in function.blocks().flat_map(|block| function.statements(block)) {
            for (index, &operand) in function.operands(statement).iter().enumerate() {
                if let Value::Slot(slot, _) = *function.value(operand)
                    && !self.escaped_slots.contains(slot)
                    && let uses = smallvec![Use { statement, index }]
                    && self.escapes(function, Object::Slot(slot), uses, &mut followed)
                {
                    self.escaped_slots.insert(slot);
                }
            }
        }
    }

    /// Whether these uses of a pointer into `object` let it go where `object_of` cannot follow.
    fn escapes(
        &self,
        function: &Function,
        object: Object,
        mut uses: SmallVec<[Use; 8]>,
        followed: &mut BitSet<ValueId>,
    ) -> bool {
        while let Some(Use { statement, index }) = uses.pop() {
            match (function[statement].op, index) {
                (Op::Load(access) | Op::Store(access), 0) if !access.volatile => {}
                (Op::MemSet { .. }, 0)
                | (Op::MemCopy { .. } | Op::Select(_), 0 | 1)
                | (Op::Compare(_) | Op::Cond { .. } | Op::DebugBind(_), _)
                | (Op::Intrinsic(Intrinsic::Prefetch { .. } | Intrinsic::Check(_)), _)
                | (Op::Intrinsic(Intrinsic::LifeStart | Intrinsic::LifeEnd), _) => {}
                (Op::Binary(BinaryOp::Sub), _)
                    if self.object_of(function, function.operand(statement, 1 - index))
                        == object => {}
                (Op::Copy | Op::Phi | Op::Select(_), _)
                | (Op::Binary(BinaryOp::PointerPlus), 0) => {
                    let derived = function.result(statement).expect("these have a result");
                    if self.object_of(function, derived) != object {
                        return true;
                    }
                    if followed.insert(derived) {
                        uses.extend(function.uses(derived));
                    }
                }
                _ => return true,
            }
        }
        false
    }

    pub fn object_of(&self, function: &Function, pointer: ValueId) -> Object {
        let cache = self.objects.get(pointer.index());
        cache.and_then(Cell::get).unwrap_or_else(|| {
            let object = self.trace(function, pointer).unwrap_or(Object::Unknown);
            cache.inspect(|cache| cache.set(Some(object)));
            object
        })
    }

    /// The one object that all derivations of a pointer start from.
    fn trace(&self, function: &Function, pointer: ValueId) -> Option<Object> {
        let mut seen: SmallVec<[ValueId; LONGEST_DERIVATION]> = smallvec![pointer];
        let (mut found, mut next) = (None, 0);
        while let Some(&value) = seen.get(next) {
            next += 1;
            let known = self.objects.get(value.index()).and_then(Cell::get);
            let sources = match function.computation(value).filter(|_| known.is_none()) {
                Some((Op::Copy | Op::Phi, sources)) => sources,
                Some((Op::Select(_), operands)) => &operands[2..],
                Some((Op::Binary(BinaryOp::PointerPlus), operands)) => &operands[..1],
                _ if matches!(function.value(value), Value::Int(0) | Value::Undefined) => &[],
                _ => {
                    let object = known.unwrap_or_else(|| self.root_object(function, value));
                    if object == Object::Unknown || *found.get_or_insert(object) != object {
                        return None;
                    }
                    &[]
                }
            };
            for source in sources {
                if !seen.contains(source) {
                    (seen.len() < LONGEST_DERIVATION).then(|| seen.push(*source))?;
                }
            }
        }
        found
    }

    fn root_object(&self, function: &Function, pointer: ValueId) -> Object {
        let symbols = self.unit.symbols;
        let of_symbol = |symbol: SymbolId| match symbols[symbol].definition {
            Definition::Alias(_) => Object::Unknown,
            _ => Object::Symbol(symbol),
        };
        let allocates =
            |call| function.callee(call).is_some_and(|it| symbols[it].attributes.malloc);
        match (*function.value(pointer), function.definition(pointer)) {
            (Value::Slot(slot, _), _) => Object::Slot(slot),
            (Value::Symbol(symbol, _), _) => of_symbol(symbol),
            (_, Some(statement)) => match function[statement].op {
                Op::ThreadAddress(symbol) => of_symbol(symbol),
                Op::Intrinsic(Intrinsic::Alloca { .. }) => Object::Allocated(pointer),
                Op::Call(_) if allocates(statement) => Object::Allocated(pointer),
                _ => Object::Unknown,
            },
            _ => match function.parameters.iter().find(|it| it.value == pointer) {
                Some(parameter) if parameter.restrict => Object::Restricted(pointer),
                Some(_) => Object::Argument,
                None => Object::Unknown,
            },
        }
    }

    /// Whether nothing reaches an object but pointers that are known to point into it.
    pub fn is_private(&self, object: Object) -> bool {
        match object {
            Object::Slot(slot) => !self.escaped_slots.contains(slot),
            Object::Restricted(parameter) => !self.escaped_parameters.contains(&parameter),
            _ => false,
        }
    }

    pub fn reference(
        &self,
        function: &Function,
        base: ValueId,
        access: Access,
        size: u64,
    ) -> Reference {
        let object = self.object_of(function, base);
        let (base, offset) = Base::of(function, base);
        Reference { base, offset: offset.wrapping_add(access.offset.into()), size, access, object }
    }

    fn area(
        &self,
        function: &Function,
        base: ValueId,
        bytes: ValueId,
        volatile: bool,
    ) -> Reference {
        let size = function.as_int(bytes).map_or(Reference::UNBOUNDED, |it| it as u64);
        self.reference(function, base, Access { volatile, ..Access::default() }, size)
    }

    /// What a `Load` or a `MemCopy` reads.
    #[inline]
    pub fn read_by(&self, function: &Function, statement: StatementId) -> Option<Reference> {
        match (function[statement].op, function.operands(statement)) {
            (Op::Load(access), &[base]) => {
                let size = function.ty(function.result(statement)?).size();
                Some(self.reference(function, base, access, size))
            }
            (Op::MemCopy { volatile, .. }, &[_, from, bytes]) => {
                Some(self.area(function, from, bytes, volatile))
            }
            _ => None,
        }
    }

    /// What a `Store`, a `MemCopy`, a `MemSet` or the mark of a lifetime writes.
    #[inline]
    pub fn written_by(&self, function: &Function, statement: StatementId) -> Option<Reference> {
        match (function[statement].op, function.operands(statement)) {
            (Op::Store(access), &[base, value]) => {
                Some(self.reference(function, base, access, function.ty(value).size()))
            }
            (Op::MemCopy { volatile, .. } | Op::MemSet { volatile }, &[to, _, bytes]) => {
                Some(self.area(function, to, bytes, volatile))
            }
            (Op::Intrinsic(_), &[address]) => {
                let size = function.slots[function.marked_slot(statement)?].size;
                Some(self.reference(function, address, Access::default(), size))
            }
            _ => None,
        }
    }

    pub fn may_alias(&self, a: &Reference, b: &Reference) -> bool {
        if a.base == b.base {
            return i128::from(a.offset) < b.end() && i128::from(b.offset) < a.end();
        }
        self.may_meet(a.object, a.access, b)
            && !(self.is_whole_scalar(a) && b.access.field.is_some())
            && !(self.is_whole_scalar(b) && a.access.field.is_some())
    }

    /// Whether a store may overwrite what an earlier access touched. Types tell less here than for
    /// a later load, as a store may give allocated memory a new one.
    pub fn may_overwrite(&self, earlier: &Reference, store: &Reference) -> bool {
        let is_declared = |it: &Reference| matches!(it.object, Object::Slot(_) | Object::Symbol(_));
        match is_declared(earlier) || is_declared(store) {
            true => self.may_alias(earlier, store),
            false => self.may_alias(&Reference { access: Access::default(), ..*earlier }, store),
        }
    }

    /// Whether a statement may overwrite what an earlier access touched.
    pub fn must_follow(
        &self,
        function: &Function,
        statement: StatementId,
        earlier: &Reference,
    ) -> bool {
        match self.written_by(function, statement) {
            Some(store) => self.may_overwrite(earlier, &store),
            None => self.may_write(
                function,
                statement,
                &Reference { access: Access::default(), ..*earlier },
            ),
        }
    }

    /// Whether an access somewhere in `object` may touch `other`.
    fn may_meet(&self, object: Object, access: Access, other: &Reference) -> bool {
        use Object::*;
        let may_be_one = match (object, other.object) {
            (a, b) if a == b => true,
            (Unknown, known) | (known, Unknown) => !self.is_private(known),
            (Argument, Symbol(_)) | (Symbol(_), Argument) => true,
            _ => false,
        };
        may_be_one && !access.types_are_disjoint(other.access)
    }

    fn is_whole_scalar(&self, it: &Reference) -> bool {
        matches!(it.base, Base::Symbol(symbol) if self.unit.symbols[symbol].scalar)
            && it.access.field.is_none()
            && it.access.class != AliasClass::Any
    }

    pub fn is_read_only(&self, reference: &Reference) -> bool {
        matches!(reference.object, Object::Symbol(symbol) if self.unit.symbols[symbol].read_only)
    }

    /// Whether any statement may change the bytes of `target`.
    pub fn may_write(
        &self,
        function: &Function,
        statement: StatementId,
        target: &Reference,
    ) -> bool {
        if self.is_read_only(target) {
            return false;
        }
        if let Some(written) = self.written_by(function, statement) {
            return self.may_alias(&written, target);
        }
        if self.is_private(target.object) || !self.unit.writes_memory(function, statement) {
            return false;
        }
        match self.unit.callee_behavior(function, statement).and_then(|it| it.writes.as_ref()) {
            Some(writes) => {
                writes.iter().any(|&(object, access)| self.may_meet(object, access, target))
            }
            None => true,
        }
    }

    /// Whether any statement may depend on the bytes of `target`. A `Return` does not count.
    pub fn may_read(
        &self,
        function: &Function,
        statement: StatementId,
        target: &Reference,
    ) -> bool {
        if let Some(read) = self.read_by(function, statement) {
            return self.may_alias(&read, target);
        }
        let reads_escaped = match function[statement].op {
            Op::Call(_) => self.unit.purity(function, statement) != Purity::Const,
            Op::Intrinsic(intrinsic) => is_barrier(intrinsic),
            Op::Asm(asm) => function.asms[asm].touches_memory(),
            _ => false,
        };
        // A call that leaves by `longjmp` shows the caller what a `restrict` parameter points to.
        reads_escaped
            && !(matches!(target.object, Object::Slot(_)) && self.is_private(target.object))
    }
}
