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

/// Names shorter than this are compared as one integer, with no call and no loop.
const SHORT_NAME: usize = 16;
const USUAL_LENGTH: usize = 12;

/// The text of every [`Name`], in one buffer.
#[derive(Clone, Default)]
pub struct Interner {
    text: String,
    ranges: IndexVec<Name, (u32, u32)>,
    /// For a short name, its bytes and then its length; zero for a long one.
    keys: IndexVec<Name, u128>,
    table: HashTable<Name>,
}

impl Interner {
    pub fn with_capacity(names: usize) -> Self {
        Self {
            text: String::with_capacity(names * USUAL_LENGTH),
            ranges: IndexVec::with_capacity(names),
            keys: IndexVec::with_capacity(names),
            table: HashTable::with_capacity(names),
        }
    }

    /// Makes room for the texts of this many more names.
    pub fn reserve(&mut self, names: usize) {
        self.text.reserve(names * USUAL_LENGTH);
        self.ranges.reserve(names);
        self.keys.reserve(names);
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.intern_bytes(text.as_bytes())
    }

    /// Checks the encoding only of names that are new. `bytes` must be UTF-8.
    pub fn intern_bytes(&mut self, bytes: &[u8]) -> Name {
        self.find(bytes).unwrap_or_else(|| self.insert(bytes, key_of(bytes)))
    }

    /// For the lexer: interns the first `length` bytes of `window`, which are not all of them.
    #[inline(always)]
    pub fn intern_short(&mut self, window: &[u8; SHORT_NAME], length: usize) -> Name {
        let key = short_key(window, length);
        self.find_short(key).unwrap_or_else(|| self.insert(&window[..length], key))
    }

    pub fn find(&self, bytes: &[u8]) -> Option<Name> {
        if bytes.len() < SHORT_NAME {
            return self.find_short(key_of(bytes));
        }
        let is_it = |&name: &Name| spelling(&self.text, &self.ranges, name) == bytes;
        self.table.find(FxBuildHasher.hash_one(bytes), is_it).copied()
    }

    #[inline(always)]
    fn find_short(&self, key: u128) -> Option<Name> {
        self.table.find(hash_key(key), |&name| self.keys[name] == key).copied()
    }

    /// How many names there are.
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// The names after the first `count`: their texts end to end, and their lengths.
    pub fn since(&self, count: usize) -> (&str, impl Iterator<Item = usize>) {
        let ranges = &self.ranges.raw[count..];
        let start = ranges.first().map_or(self.text.len(), |first| first.0 as usize);
        (&self.text[start..], ranges.iter().map(|(start, end)| (end - start) as usize))
    }

    #[inline(never)]
    fn insert(&mut self, bytes: &[u8], key: u128) -> Name {
        let start = self.text.len() as u32;
        self.text.push_str(str::from_utf8(bytes).expect("names are UTF-8"));
        let name = self.ranges.push((start, self.text.len() as u32));
        self.keys.push(key);
        let hash = |&name: &Name| match self.keys[name] {
            0 => FxBuildHasher.hash_one(spelling(&self.text, &self.ranges, name)),
            key => hash_key(key),
        };
        self.table.insert_unique(hash(&name), name, hash);
        name
    }
}

#[inline(always)]
fn short_key(window: &[u8; SHORT_NAME], length: usize) -> u128 {
    static MASKS: [u128; SHORT_NAME] = {
        let mut masks = [0; SHORT_NAME];
        let mut length = 0;
        while length < SHORT_NAME {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    u128::from_le_bytes(*window) & MASKS[length] | (length as u128 + 1) << 120
}

fn key_of(bytes: &[u8]) -> u128 {
    if bytes.len() >= SHORT_NAME {
        return 0;
    }
    let mut window = [0; SHORT_NAME];
    window[..bytes.len()].copy_from_slice(bytes);
    short_key(&window, bytes.len())
}

/// Multiplies the halves and folds the product. The constants are digits of pi.
#[inline(always)]
fn hash_key(key: u128) -> u64 {
    let (low, high) =
        (key as u64 ^ 0x243F_6A88_85A3_08D3, (key >> 64) as u64 ^ 0x1319_8A2E_0370_7344);
    let product = u128::from(low) * u128::from(high);
    product as u64 ^ (product >> 64) as u64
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
