//! Interned identifiers.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{IndexVec, define_id};

define_id! {
    /// An interned identifier. Names are numbered from 0 in the order of first interning.
    pub struct Name;
}

/// The text of every [`Name`], in one buffer.
#[derive(Default)]
pub struct Interner {
    text: String,
    ranges: IndexVec<Name, (u32, u32)>,
    table: HashTable<Name>,
}

impl Interner {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(names * 12),
            ranges: IndexVec::with_capacity(names),
            table: HashTable::with_capacity(names),
        }
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.intern_bytes(text.as_bytes())
    }

    /// For the lexer: checks the encoding only of names that are new. `bytes` must be UTF-8.
    #[inline]
    pub fn intern_bytes(&mut self, bytes: &[u8]) -> Name {
        self.find(bytes).unwrap_or_else(|| self.insert(bytes))
    }

    #[inline]
    pub fn find(&self, bytes: &[u8]) -> Option<Name> {
        let is_it = |&name: &Name| spelling(&self.text, &self.ranges, name) == bytes;
        self.table.find(FxBuildHasher.hash_one(bytes), is_it).copied()
    }

    /// How many names there are.
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    fn insert(&mut self, bytes: &[u8]) -> Name {
        let start = self.text.len() as u32;
        self.text.push_str(&String::from_utf8_lossy(bytes));
        let name = self.ranges.push((start, self.text.len() as u32));
        let hash = |&name: &Name| FxBuildHasher.hash_one(spelling(&self.text, &self.ranges, name));
        self.table.insert_unique(hash(&name), name, hash);
        name
    }
}

#[inline]
fn spelling<'a>(text: &'a str, ranges: &IndexVec<Name, (u32, u32)>, name: Name) -> &'a [u8] {
    let (start, end) = ranges[name];
    &text.as_bytes()[start as usize..end as usize]
}

impl Index<Name> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        let (start, end) = self.ranges[name];
        &self.text[start as usize..end as usize]
    }
}
