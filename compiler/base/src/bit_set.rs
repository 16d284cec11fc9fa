//! A dense set of ids.

use std::marker::PhantomData;

use crate::Idx;

/// One bit for each id. It grows on insertion, so it outlives changes to what it indexes.
#[derive(Clone, Debug)]
pub struct BitSet<I> {
    words: Vec<u64>,
    index: PhantomData<I>,
}

impl<I> Default for BitSet<I> {
    fn default() -> Self {
        Self { words: Vec::new(), index: PhantomData }
    }
}

impl<I: Idx> BitSet<I> {
    /// An empty set with room for ids below `bound`.
    pub fn new(bound: usize) -> Self {
        Self { words: vec![0; bound.div_ceil(64)], index: PhantomData }
    }

    #[inline]
    pub fn contains(&self, id: I) -> bool {
        let (word, bit) = position(id);
        self.words.get(word).is_some_and(|bits| bits & bit != 0)
    }

    /// Whether the id is new to the set.
    #[inline]
    pub fn insert(&mut self, id: I) -> bool {
        let (word, bit) = position(id);
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        let is_new = self.words[word] & bit == 0;
        self.words[word] |= bit;
        is_new
    }

    /// Whether the id was in the set.
    #[inline]
    pub fn remove(&mut self, id: I) -> bool {
        let was_there = self.contains(id);
        if was_there {
            let (word, bit) = position(id);
            self.words[word] &= !bit;
        }
        was_there
    }

    /// Whether the set grew.
    pub fn union_with(&mut self, other: &Self) -> bool {
        if self.words.len() < other.words.len() {
            self.words.resize(other.words.len(), 0);
        }
        let mut added = 0;
        for (ours, theirs) in self.words.iter_mut().zip(&other.words) {
            added |= theirs & !*ours;
            *ours |= theirs;
        }
        added != 0
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&bits| bits == 0)
    }

    /// The least member that is not below `id`.
    #[inline]
    pub fn first_from(&self, id: I) -> Option<I> {
        let (first, bit) = position(id);
        self.words.iter().enumerate().skip(first).find_map(|(word, &bits)| {
            let bits = if word == first { bits & !(bit - 1) } else { bits };
            (bits != 0).then(|| I::from_usize(word * 64 + bits.trailing_zeros() as usize))
        })
    }

    /// The members, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = I> + '_ {
        self.words.iter().enumerate().flat_map(|(word, &bits)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(nonzero(bits), move |&bits| nonzero(bits & (bits - 1)))
                .map(move |bits| I::from_usize(word * 64 + bits.trailing_zeros() as usize))
        })
    }
}

impl<I: Idx> FromIterator<I> for BitSet<I> {
    fn from_iter<Ids: IntoIterator<Item = I>>(ids: Ids) -> Self {
        let mut set = Self::default();
        for id in ids {
            set.insert(id);
        }
        set
    }
}

#[inline]
fn position(id: impl Idx) -> (usize, u64) {
    (id.index() / 64, 1 << (id.index() % 64))
}
