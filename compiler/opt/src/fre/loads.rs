//! Removes loads of what is known to be in memory, and stores of what is there already.
//!
//! A table holds the latest value seen at each address, with the state of memory at that time. Only
//! an access that finds an entry walks up the chain of writes, to see whether the entry still holds.

use gimlet_base::{FxHashMap, FxHashSet};
use gimlet_gimple::{Access, BinaryOp, BlockId, Builder, Op, StatementId, Ty, Value, ValueId};

use super::Walk;
use crate::analysis::alias::{Base, Reference};
use crate::analysis::memory::{State, WALK_BUDGET};
use crate::analysis::range::Range;
use crate::bytes::{extract, repeated};
use crate::simplify::Stage;

/// An access this near to a null pointer would fault.
const GUARD_PAGE: i32 = 4096;

#[derive(Clone, Copy)]
struct Sighting {
    value: ValueId,
    access: Access,
    state: State,
    block: BlockId,
    /// The entry for the same address that this one hides.
    hidden: Option<u32>,
}

pub struct Contents {
    latest: FxHashMap<(Base, i64), Option<u32>>,
    sightings: Vec<Sighting>,
    /// Where a load may find a part of a larger write.
    block_targets: FxHashSet<Base>,
}

impl Contents {
    pub fn with_room(accesses: usize) -> Contents {
        let latest = FxHashMap::with_capacity_and_hasher(accesses, Default::default());
        Contents {
            latest,
            sightings: Vec::with_capacity(accesses),
            block_targets: FxHashSet::default(),
        }
    }
}

impl Walk<'_, '_> {
    pub(super) fn load(&mut self, load: StatementId) {
        let result = self.s.function.result(load).expect("a load has a result");
        let ty = self.s.ty(result);
        let Some(target) = self.settle_address(load, ty) else { return };
        if self.load_constant(load, &target) {
            return;
        }
        let sighting = self.sighting(&target).filter(|it| can_extract(self.s.ty(it.value), ty));
        let goal = sighting.map(|it| it.state);
        if goal.is_some()
            || matches!(target.base, Base::Slot(_))
            || self.contents.block_targets.contains(&target.base)
        {
            let state = self.last_change(&target, goal);
            match (sighting, state) {
                (Some(sighting), _) if sighting.state == state => {
                    return self.forward(load, sighting.value, 0);
                }
                (_, State::After(write)) if self.forward_part(load, &target, write) => return,
                _ => {}
            }
        }
        self.note(load, &target, result, self.state);
    }

    pub(super) fn store(&mut self, store: StatementId) {
        let value = self.s.function.operand(store, 1);
        let Some(target) = self.settle_address(store, self.s.ty(value)) else { return };
        // A store may change the type of memory, so types prove nothing about the writes between.
        let untyped = Reference { access: Access::default(), ..target };
        let is_same = |it: &Sighting| {
            it.value == value
                && (it.access.class, it.access.field) == (target.access.class, target.access.field)
        };
        if *self.s.function.value(value) == Value::Undefined
            || self
                .sighting(&target)
                .filter(is_same)
                .is_some_and(|it| self.last_change(&untyped, Some(it.state)) == it.state)
        {
            return self.s.unit.discard(self.s.function, store);
        }
        self.note(store, &target, value, State::After(store));
    }

    /// A `MemCopy` or `MemSet` of the size of an integer becomes a store.
    pub(super) fn block_write(&mut self, statement: StatementId) {
        let function = &mut *self.s.function;
        let (op, &[to, source, size]) = (function[statement].op, function.operands(statement))
        else {
            return;
        };
        let (size, bound) = (function.as_int(size), function.statement_bound());
        // Until inlining is done, scalar replacement may find better types for the parts.
        let widest = if self.s.stage == Stage::Early { Ty::I16 } else { Ty::I64 };
        let ty = size
            .and_then(|size| Ty::int_of_size(size as u64))
            .filter(|&ty| ty.size() <= widest.size());
        let value = match (op, ty, function.as_int(source)) {
            (Op::MemCopy { volatile: true, .. } | Op::MemSet { volatile: true }, ..) => return,
            _ if size == Some(0) || to == source => {
                return self.s.unit.discard(function, statement);
            }
            (Op::MemCopy { .. }, Some(ty), _) => {
                Builder::before(function, statement).load(ty, source, Access::default())
            }
            (Op::MemSet { .. }, Some(ty), Some(byte)) => repeated(function, ty, byte),
            (Op::MemSet { .. }, Some(Ty::I8), None) => source,
            _ => {
                self.contents.block_targets.insert(Base::of(function, to).0);
                return;
            }
        };
        function.rewrite(statement, Op::Store(Access::default()), &[to, value]);
        self.revisit(bound, statement);
    }

    /// Moves a constant from the address into the access. `None` if the access is volatile.
    fn settle_address(&mut self, statement: StatementId, ty: Ty) -> Option<Reference> {
        let (Op::Load(mut access) | Op::Store(mut access)) = self.s.function[statement].op else {
            return None;
        };
        let mut base = self.s.function.operand(statement, 0);
        if let Some((Op::Binary(BinaryOp::PointerPlus), &[inner, step])) =
            self.s.function.computation(base)
            && let Some(step) = self.s.function.as_int(step)
            && let Ok(offset) = i32::try_from(step + i128::from(access.offset))
            && !self.s.is_carried(base)
        {
            let function = &mut *self.s.function;
            if let Op::Load(it) | Op::Store(it) = &mut function[statement].op {
                it.offset = offset;
            }
            function.set_operand(statement, 0, inner);
            self.s.unit.release(function, base);
            (base, access.offset) = (inner, offset);
        }
        let function = &*self.s.function;
        if access.volatile {
            return None;
        }
        if !self.s.unit.options.keep_null_checks
            && (0..GUARD_PAGE).contains(&access.offset)
            && function.use_count(base) > 1
        {
            self.s.facts.narrow(function, base, Range::NOT_NULL);
        }
        Some(self.memory.oracle.reference(function, base, access, ty.size()))
    }

    fn last_change(&mut self, target: &Reference, goal: Option<State>) -> State {
        self.memory.last_change(self.s.function, self.state, target, &mut { WALK_BUDGET }, |it| {
            Some(it) == goal
        })
    }

    /// The latest value seen at an address on the way here.
    fn sighting(&mut self, target: &Reference) -> Option<Sighting> {
        let latest = self.contents.latest.get_mut(&(target.base, target.offset))?;
        loop {
            let sighting = self.contents.sightings[(*latest)? as usize];
            if self.s.is_dominated_by(sighting.block) && self.s.is_alive(sighting.value) {
                return Some(sighting);
            }
            *latest = sighting.hidden;
        }
    }

    fn note(&mut self, statement: StatementId, target: &Reference, value: ValueId, state: State) {
        let Contents { latest, sightings, .. } = &mut self.contents;
        let hidden =
            latest.insert((target.base, target.offset), Some(sightings.len() as u32)).flatten();
        sightings.push(Sighting {
            value,
            access: target.access,
            state,
            block: self.s.function.block_of(statement),
            hidden,
        });
    }

    /// Replaces a load by the bytes that begin `offset` into `whole`.
    fn forward(&mut self, load: StatementId, whole: ValueId, offset: u64) {
        let (bound, ty) = (self.s.function.statement_bound(), self.loaded_type(load));
        let part = extract(&mut Builder::before(self.s.function, load), whole, offset, ty);
        self.s.rewrite(load, Op::Copy, &[part]);
        self.revisit(bound, load);
    }

    /// Whether the load could be served from a larger write, the last one that touches it.
    fn forward_part(&mut self, load: StatementId, target: &Reference, write: StatementId) -> bool {
        let (ty, function) = (self.loaded_type(load), &mut *self.s.function);
        let written =
            self.memory.oracle.written_by(function, write).filter(|it| !it.access.volatile);
        let Some(offset) = written.and_then(|it| it.covers(target)) else { return false };
        let Some(&source) = function.operands(write).get(1) else { return false };
        match (function[write].op, function.as_int(source)) {
            (Op::Store(_), _) if can_extract(function.ty(source), ty) => {
                self.forward(load, source, offset)
            }
            (Op::MemSet { .. }, Some(byte)) => {
                let constant = repeated(function, ty, byte);
                self.s.replace(load, constant);
            }
            // Reading the original may leave the copy with no reader.
            (Op::MemCopy { may_overlap: false, .. }, _) if matches!(target.base, Base::Slot(_)) => {
                let Ok(access) = i32::try_from(offset).map(Access::at) else { return false };
                let (original, copied) = (
                    self.memory.oracle.reference(function, source, access, target.size),
                    State::After(write),
                );
                if self.last_change(&original, Some(copied)) != copied {
                    return false;
                }
                self.s.rewrite(load, Op::Load(access), &[source]);
                self.load_constant(load, &original);
            }
            _ => return false,
        }
        true
    }

    /// Whether the load was from a constant object, and has gone.
    fn load_constant(&mut self, load: StatementId, target: &Reference) -> bool {
        let Base::Symbol(symbol) = target.base else { return false };
        let ty = self.loaded_type(load);
        let constant = self.s.unit.load_constant(self.s.function, symbol, target.offset, ty);
        constant.map(|constant| self.s.replace(load, constant)).is_some()
    }

    fn loaded_type(&self, load: StatementId) -> Ty {
        self.s.ty(self.s.function.result(load).expect("a load has a result"))
    }
}

fn can_extract(whole: Ty, part: Ty) -> bool {
    whole == part || (whole != Ty::F80 && part != Ty::F80 && part.size() <= whole.size())
}
