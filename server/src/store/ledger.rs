//! Bounds the bytes that one replica keeps in the store, whatever the store can do itself.

use std::collections::{BTreeMap, HashMap};

/// The entries that this replica answers for, by the time of their last write.
pub struct Ledger {
    capacity: u64,
    used: u64,
    clock: u64,
    by_age: BTreeMap<u64, (String, u64)>,
    ages: HashMap<String, u64>,
}

impl Ledger {
    pub fn new(capacity: u64) -> Self {
        Self { capacity, used: 0, clock: 0, by_age: BTreeMap::new(), ages: HashMap::new() }
    }

    pub fn could_hold(&self, size: u64) -> bool {
        size <= self.capacity
    }

    /// Records a write, and returns the entries to delete to make room for it.
    pub fn add(&mut self, path: String, size: u64) -> Vec<String> {
        self.clock += 1;
        let earlier = self.ages.insert(path.clone(), self.clock);
        if let Some((_, size)) = earlier.and_then(|age| self.by_age.remove(&age)) {
            self.used -= size;
        }
        self.by_age.insert(self.clock, (path, size));
        self.used += size;

        let mut evicted = Vec::new();
        while self.used > self.capacity
            && let Some((_, (path, size))) = self.by_age.pop_first()
        {
            self.used -= size;
            self.ages.remove(&path);
            evicted.push(path);
        }
        evicted
    }
}
