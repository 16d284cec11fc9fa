//! What is known of each variable at one point of a function, and how that joins and is forgotten.

use gimlet_base::FxHashMap;

use crate::prelude::*;

/// A branch that changes more facts than this makes all of them forgotten, so that a deep nest of
/// branches does not carry them outward again and again.
const MOST_CHANGES: usize = 32;

/// What a pointer leads into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Object {
    Null,
    Variable(DeclId),
    Literal(SymbolId),
    /// What this call of an allocator gave.
    Heap(ExprId),
    /// What this `alloca` gave.
    Stack(ExprId),
    /// What a parameter pointed to on entry.
    Argument(DeclId),
    /// What this expression pointed to.
    Opaque(ExprId),
}

/// How far a number can be relied on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Basis {
    /// The time of the oldest assignment that it comes from.
    pub since: u32,
    /// It holds in the last round of the loop being walked.
    pub is_last_round: bool,
}

impl Basis {
    /// That of what the expression itself spells out.
    pub const PLAIN: Basis = Basis { since: u32::MAX, is_last_round: false };

    pub fn and(self, other: Basis) -> Basis {
        Basis {
            since: self.since.min(other.since),
            is_last_round: self.is_last_round || other.is_last_round,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pointer {
    pub object: Object,
    /// Of the object.
    pub size: Option<i64>,
    pub offset: Option<i64>,
    /// How many bytes are left of the array member that it points into.
    pub room_in_member: Option<i64>,
    pub basis: Basis,
}

impl Pointer {
    pub fn to(object: Object, size: Option<u64>) -> Pointer {
        let size = size.and_then(|it| it.try_into().ok());
        Pointer { object, size, offset: Some(0), room_in_member: None, basis: Basis::PLAIN }
    }

    pub fn moved(self, bytes: Option<i64>) -> Pointer {
        let offset = self.offset.zip(bytes).and_then(|it| it.0.checked_add(it.1));
        let room_in_member = self.room_in_member.zip(bytes).and_then(|it| it.0.checked_sub(it.1));
        Pointer { offset, room_in_member, ..self }
    }

    /// How many bytes lie from here to the object's end.
    pub fn room(self) -> Option<i64> {
        Some(self.size?.checked_sub(self.offset.filter(|&it| it >= 0)?)?.max(0))
    }

    /// Likewise, but to the member's end if that is nearer.
    pub fn room_for_text(self) -> Option<i64> {
        self.room().into_iter().chain(self.room_in_member.map(|it| it.max(0))).min()
    }

    pub fn is_null(self) -> bool {
        self.object == Object::Null && self.offset == Some(0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    /// Not known here, though an optimiser might know it.
    Unknown,
    /// It comes from outside the unit, so it may be anything.
    Outside,
    Number(i128, Basis),
    Pointer(Pointer),
    /// Of an object: this call has freed it, within this many branches.
    Freed(ExprId, u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Variable(DeclId),
    Object(Object),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Fact {
    value: Value,
    /// The era in which it holds, or `None` for a variable that is assigned only once.
    era: Option<u32>,
}

#[derive(Default)]
pub(super) struct Facts {
    known: FxHashMap<Key, Fact>,
    /// What each change replaced, for undoing a branch.
    log: Vec<(Key, Option<Fact>)>,
    era: u32,
    last_era: u32,
}

/// What one branch did to the facts.
pub(super) struct Changes {
    list: SmallVec<[(Key, Fact); 2]>,
    era: u32,
}

impl Facts {
    pub fn get(&self, key: Key) -> Option<Value> {
        self.known
            .get(&key)
            .filter(|it| it.era.is_none_or(|era| era == self.era))
            .map(|it| it.value)
    }

    /// A fact that `lasts` is never forgotten.
    pub fn set(&mut self, key: Key, value: Value, lasts: bool) {
        self.put(key, Fact { value, era: (!lasts).then_some(self.era) });
    }

    fn put(&mut self, key: Key, fact: Fact) {
        self.log.push((key, self.known.insert(key, fact)));
    }

    /// For a point that other paths lead to as well, such as a label or the top of a loop.
    pub fn forget(&mut self) {
        self.last_era += 1;
        self.era = self.last_era;
    }

    pub fn mark(&self) -> (usize, u32) {
        (self.log.len(), self.era)
    }

    /// Goes back to a mark, and gives what has changed since.
    pub fn undo(&mut self, (length, era): (usize, u32)) -> Changes {
        if self.log.len() > length + MOST_CHANGES {
            self.forget();
        }
        let mut changes =
            Changes { list: SmallVec::new(), era: std::mem::replace(&mut self.era, era) };
        for (key, before) in self.log.drain(length..).rev() {
            let after = match before {
                Some(before) => self.known.insert(key, before),
                None => self.known.remove(&key),
            };
            if changes.list.len() < MOST_CHANGES && changes.list.iter().all(|it| it.0 != key) {
                changes.list.extend(after.map(|after| (key, after)));
            }
        }
        changes
    }

    /// Goes on after the one branch that does.
    pub fn redo(&mut self, changes: Changes) {
        changes.list.into_iter().for_each(|(key, fact)| self.put(key, fact));
        self.era = changes.era;
    }

    /// Goes on after both branches, knowing what they agree on.
    pub fn join(&mut self, a: Changes, b: Changes) {
        if a.era != b.era {
            self.forget();
        }
        for &(key, fact) in a.list.iter().chain(&b.list) {
            let [x, y] = [&a, &b].map(|it| it.list.iter().find(|it| it.0 == key).map(|it| it.1));
            match x.zip(y) {
                Some((x, y)) if x == y => self.put(key, fact),
                Some((
                    x @ Fact { value: Value::Freed(..), .. },
                    Fact { value: Value::Freed(..), .. },
                )) => self.put(key, x),
                // Nothing but a test can have changed what lasts.
                _ if self.known.get(&key).is_some_and(|it| it.era.is_none()) => {}
                _ => self.set(key, Value::Unknown, false),
            }
        }
    }
}
