//! Whether the value at an address is known at the end of a block, from a load or a store.

use std::rc::Rc;

use gimlet_base::FxHashMap;
use gimlet_gimple::{BlockId, Dominators, EdgeId, Function, Op, StatementId, Ty, ValueId};
use smallvec::SmallVec;

use super::{MOST_PATHS, Source};
use crate::Unit;
use crate::analysis::alias::{Base, Reference};
use crate::analysis::memory::{Memory, State, WALK_BUDGET};

/// How many joins a value may come through.
const DEEPEST: usize = 2;
/// How many earlier accesses to an address are searched for one that dominates.
const NEARBY: usize = 12;

/// A load or a store.
#[derive(Clone, Copy)]
struct Sighting {
    statement: StatementId,
    block: BlockId,
    /// That of memory just after it.
    state: State,
}

pub struct Contents<'unit> {
    pub memory: Memory<'unit>,
    dominators: Rc<Dominators>,
    /// For each address, in reverse postorder.
    sightings: FxHashMap<(Base, i64), SmallVec<[Sighting; 2]>>,
    /// The PHIs that have taken the place of loads.
    replacements: FxHashMap<StatementId, ValueId>,
}

/// The address of a plain load or store.
fn address_of(function: &Function, statement: StatementId) -> Option<(Base, i64)> {
    let (Op::Load(access) | Op::Store(access)) = function[statement].op else { return None };
    let (base, offset) = Base::of(function, function.operand(statement, 0));
    (!access.volatile).then_some((base, offset.wrapping_add(access.offset.into())))
}

impl<'unit> Contents<'unit> {
    pub fn new(function: &Function, unit: Unit<'unit>, dominators: Rc<Dominators>) -> Self {
        let memory = Memory::new(function, unit, dominators.clone());
        let mut sightings = FxHashMap::<_, SmallVec<_>>::default();
        sightings.reserve(2 * dominators.preorder().len());
        for &block in dominators.reverse_postorder() {
            let mut state = memory.at_start(block);
            for statement in function.statements(block) {
                if memory.before(statement).is_some() {
                    state = State::After(statement);
                }
                if let Some(address) = address_of(function, statement) {
                    sightings.entry(address).or_default().push(Sighting {
                        statement,
                        block,
                        state,
                    });
                }
            }
        }
        Self { memory, dominators, sightings, replacements: FxHashMap::default() }
    }

    pub fn note_replacement(&mut self, statement: StatementId, value: ValueId) {
        self.replacements.insert(statement, value);
    }

    /// A quick test: whether another statement may touch the address of a load.
    pub fn may_be_repeated(&self, function: &Function, load: StatementId) -> bool {
        address_of(function, load).is_some_and(|address| match address.0 {
            Base::Value(base) if function.home(base) == function.block_of(load) => true,
            _ => self.sightings.get(&address).is_some_and(|it| it.len() > 1),
        })
    }

    /// Whether a load, made in `state`, reads what was there at the start of its block.
    pub fn is_unchanged_in_block(
        &mut self,
        function: &Function,
        load: StatementId,
        state: State,
    ) -> bool {
        let start = self.memory.at_start(function.block_of(load));
        self.memory.oracle.read_by(function, load).is_some_and(|target| {
            let budget = &mut { WALK_BUDGET };
            self.memory.last_change(function, state, &target, budget, |it| it == start) == start
        })
    }

    /// What `load` would give at the end of a block, with `address` as its operand.
    pub fn at_end(
        &mut self,
        function: &Function,
        block: BlockId,
        load: StatementId,
        address: ValueId,
    ) -> Option<Source> {
        let Op::Load(access) = function[load].op else { return None };
        let ty = function.ty(function.result(load)?);
        let target = self.memory.oracle.reference(function, address, access, ty.size());
        self.sightings.get(&(target.base, target.offset))?;
        self.search(function, block, &Wanted { target, ty }, DEEPEST, &mut { WALK_BUDGET })
    }

    fn search(
        &mut self,
        function: &Function,
        block: BlockId,
        wanted: &Wanted,
        depth: usize,
        budget: &mut usize,
    ) -> Option<Source> {
        let (latest, end) = (self.latest(function, block, wanted), self.memory.at_end(block));
        let is_goal = |state| latest.is_some_and(|it| it.1 == state);
        match self.memory.last_change(function, end, &wanted.target, budget, is_goal) {
            state if is_goal(state) => Some(Source::Value(latest?.0)),
            State::Join(join) if depth > 0 && function.incoming(join).len() <= MOST_PATHS => {
                // Further up, the base would be that of another iteration, or of none.
                if let Base::Value(base) = wanted.target.base {
                    let above = self.dominators.parent(join)?;
                    self.dominators.dominates(function.home(base), above).then_some(())?;
                }
                self.dominators.dominates(join, block).then_some(())?;
                let source = |&edge: &EdgeId| {
                    self.search(function, function[edge].from(), wanted, depth - 1, budget)
                };
                let sources = function.incoming(join).iter().map(source).collect::<Option<_>>()?;
                Some(Source::Join(join, sources))
            }
            _ => None,
        }
    }

    /// The value last seen on every way to the end of a block, and the state of memory then.
    fn latest(
        &self,
        function: &Function,
        block: BlockId,
        wanted: &Wanted,
    ) -> Option<(ValueId, State)> {
        let all = self.sightings.get(&(wanted.target.base, wanted.target.offset))?;
        let rank = self.dominators.rank(block);
        let earlier = &all[..all.partition_point(|it| self.dominators.rank(it.block) <= rank)];
        let mut nearby = earlier.iter().rev().take(NEARBY);
        let Sighting { statement, state, .. } =
            *nearby.find(|it| self.dominators.dominates(it.block, block))?;
        let value = match function[statement].op {
            _ if function.is_removed(statement) => *self.replacements.get(&statement)?,
            Op::Store(_) => function.operand(statement, 1),
            _ => function.result(statement)?,
        };
        let is_alive = function.definition(value).is_none_or(|it| !function.is_removed(it));
        (is_alive && function.ty(value) == wanted.ty).then_some((value, state))
    }
}

struct Wanted {
    target: Reference,
    ty: Ty,
}
