//! The cache: memory first, then the store that replicas share. Both are bounded in bytes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use blake3::Hash;
use bytes::Bytes;
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter, sync};

use crate::flights::Flights;
use crate::store::Store;

/// How long to trust that the store still has an entry. After that, keeping it writes it again.
const TRUST: Duration = Duration::from_secs(300);
/// What an entry costs beyond its bytes.
const OVERHEAD: u64 = 200;

pub struct Cache {
    memory: sync::Cache<Hash, Entry, BySize>,
    store: Arc<Store>,
    reads: Flights<Option<Bytes>>,
}

#[derive(Clone)]
struct Entry {
    bytes: Bytes,
    /// When the store was last known to have it.
    shared: Option<Instant>,
}

#[derive(Clone)]
struct BySize;

impl Weighter<Hash, Entry> for BySize {
    fn weight(&self, _: &Hash, entry: &Entry) -> u64 {
        entry.bytes.len() as u64 + OVERHEAD
    }
}

impl Cache {
    pub fn new(size: u64, store: Arc<Store>) -> Self {
        // An entry must fit in its shard, and one dump can be a good part of the whole.
        let options = OptionsBuilder::new()
            .shards(1)
            .weight_capacity(size)
            .estimated_items_capacity((size / 16_384) as usize + 1)
            .build()
            .expect("both capacities are set");
        let hasher = DefaultHashBuilder::default();
        Self {
            memory: sync::Cache::with_options(options, BySize, hasher, Default::default()),
            store,
            reads: Flights::new(),
        }
    }

    pub fn get_from_memory(&self, key: Hash) -> Option<Bytes> {
        Some(self.memory.get(&key)?.bytes)
    }

    pub async fn get(&self, key: Hash) -> Option<Bytes> {
        if let Some(bytes) = self.get_from_memory(key) {
            return Some(bytes);
        }
        let store = self.store.clone();
        let bytes =
            Box::pin(self.reads.join(key, async move { store.read_entry(key).await })).await??;
        self.memory.insert(key, Entry { bytes: bytes.clone(), shared: Some(Instant::now()) });
        Some(bytes)
    }

    /// Makes sure that `key` is in both levels, calling `make` only if its bytes are not at hand.
    pub async fn keep(&self, key: Hash, make: impl FnOnce() -> Bytes) {
        let bytes = match self.memory.get(&key) {
            Some(Entry { shared: Some(time), .. }) if time.elapsed() < TRUST => return,
            Some(entry) => entry.bytes,
            None => make(),
        };
        Box::pin(self.replace(key, bytes)).await;
    }

    pub async fn replace(&self, key: Hash, bytes: Bytes) {
        let shared = self.store.write_entry(key, bytes.clone()).await.then(Instant::now);
        self.memory.insert(key, Entry { bytes, shared });
    }

    pub fn bytes_in_memory(&self) -> u64 {
        self.memory.weight()
    }
}

/// `buffer` without its spare capacity, which the cache would hold on to but not count.
pub fn trimmed(buffer: Vec<u8>) -> Bytes {
    buffer.into_boxed_slice().into()
}
