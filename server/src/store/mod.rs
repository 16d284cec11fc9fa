//! What outlives a process and is shared between replicas: `links/` for good, `cache/` for a while.
//!
//! A link that cannot be read or written is an error. A cache entry that cannot is only a miss.

mod backend;
mod ledger;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use blake3::Hash;
use bytes::Bytes;
use opendal_core::{Error, ErrorKind};
use prometheus_client::metrics::counter::Counter;
use tokio::sync::Semaphore;

use self::{backend::Backend, ledger::Ledger};
use crate::Fatal;

/// How long a compilation may be held up by the store.
const CACHE_TIMEOUT: Duration = Duration::from_secs(2);
const LINK_TIMEOUT: Duration = Duration::from_secs(5);
/// How long the cache does without the store after a failure.
const REST: Duration = Duration::from_secs(5);
/// The most bytes on their way to the store. Beyond it, entries stay in memory only.
const BACKLOG: u32 = 256 << 20;
/// The least that an entry is taken to weigh: a file system's block.
const BLOCK: usize = 4096;

pub struct Store {
    backend: Backend,
    ledger: Mutex<Ledger>,
    backlog: Arc<Semaphore>,
    failed_at: Mutex<Option<Instant>>,
    errors: Counter,
}

impl Store {
    pub async fn open(url: Option<&str>, size: u64, errors: Counter) -> Result<Arc<Self>, Fatal> {
        let store = Arc::new(Self {
            backend: Backend::open(url)?,
            ledger: Mutex::new(Ledger::new(size)),
            backlog: Arc::new(Semaphore::new(BACKLOG as usize)),
            failed_at: Mutex::default(),
            errors,
        });
        if store.backend.cache.info().capability().list {
            tokio::spawn(store.clone().adopt_old_entries());
        }
        Ok(store)
    }

    /// Where the store is, without any password.
    pub fn description(&self) -> &str {
        &self.backend.description
    }

    pub async fn read_link(&self, id: &str) -> Result<Option<Bytes>, Error> {
        match self.attempt(LINK_TIMEOUT, self.backend.links.read(&link_path(id))).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            result => Ok(Some(result?.to_bytes())),
        }
    }

    /// Readers see all of `bytes` or none.
    pub async fn write_link(&self, id: &str, bytes: Bytes) -> Result<(), Error> {
        self.attempt(LINK_TIMEOUT, self.backend.links.write(&link_path(id), bytes)).await.map(drop)
    }

    pub async fn read_entry(&self, key: Hash) -> Option<Bytes> {
        if self.is_resting() {
            return None;
        }
        let path = entry_path(key);
        let mut bytes =
            self.attempt(CACHE_TIMEOUT, self.backend.cache.read(&path)).await.ok()?.to_vec();
        let sum = bytes.split_off(bytes.len().saturating_sub(blake3::OUT_LEN));
        if checksum(key, &bytes) != sum[..] {
            tracing::warn!(path, "ignoring a corrupt cache entry");
            self.errors.inc();
            return None;
        }
        Some(crate::cache::trimmed(bytes))
    }

    /// Whether the entry is written, or at least on its way.
    pub async fn write_entry(self: &Arc<Self>, key: Hash, bytes: Bytes) -> bool {
        let weight = bytes.len().max(BLOCK);
        if self.is_resting() || !self.ledger.lock().unwrap().could_hold(weight as u64) {
            return false;
        }
        let permits = u32::try_from(weight).unwrap_or(u32::MAX);
        let Ok(place) = self.backlog.clone().try_acquire_many_owned(permits) else { return false };
        let store = self.clone();
        let writing = tokio::spawn(async move {
            let sum = Bytes::copy_from_slice(checksum(key, &bytes).as_bytes());
            let path = entry_path(key);
            // OpenDAL's file writer never gets past an empty chunk.
            let chunks: Vec<_> = [bytes, sum].into_iter().filter(|it| !it.is_empty()).collect();
            let write = store.backend.cache.write(&path, chunks);
            let written =
                store.attempt(CACHE_TIMEOUT * (1 + permits / (8 << 20)), write).await.is_ok();
            store.account_for(path, weight as u64).await;
            drop(place);
            written
        });
        // A file can be read long before it is flushed. A remote entry must be there before its id
        // reaches a client, whose next request may go to another replica.
        self.backend.is_folder || writing.await.unwrap_or(false)
    }

    /// Waits for the entries that are on their way.
    pub async fn flush(&self) {
        let _ = tokio::time::timeout(LINK_TIMEOUT, self.backlog.acquire_many(BACKLOG)).await;
    }

    /// Counts what earlier runs left against this one's bound, oldest first.
    async fn adopt_old_entries(self: Arc<Self>) {
        let cache = &self.backend.cache;
        let listing = self.attempt(Duration::from_secs(600), cache.list("cache/")).await;
        let mut found = Vec::new();
        for (path, mut metadata) in listing.into_iter().flatten().map(|entry| entry.into_parts()) {
            // Only our own names: the folder may hold other things.
            if path.strip_prefix("cache/").is_none_or(|name| Hash::from_hex(name).is_err()) {
                continue;
            }
            if metadata.last_modified().is_none() {
                let Ok(full) = cache.stat(&path).await else { continue };
                metadata = full;
            }
            found.push((metadata.last_modified(), path, metadata.content_length()));
        }
        found.sort();
        for (_, path, size) in found {
            self.account_for(path, size.max(BLOCK as u64)).await;
        }
    }

    async fn account_for(&self, path: String, weight: u64) {
        let evicted = self.ledger.lock().unwrap().add(path, weight);
        for path in evicted {
            let _ = self.attempt(CACHE_TIMEOUT, self.backend.cache.delete(&path)).await;
        }
    }

    /// Runs one operation under a deadline, and notes its failure.
    async fn attempt<T>(
        &self,
        deadline: Duration,
        operation: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let result = tokio::time::timeout(deadline, operation).await;
        let result = result.unwrap_or_else(|_| Err(Error::new(ErrorKind::Unexpected, "timed out")));
        if let Err(error) = &result
            && error.kind() != ErrorKind::NotFound
        {
            self.errors.inc();
            if !self.is_resting() {
                tracing::warn!(%error, "the store failed");
                *self.failed_at.lock().unwrap() = Some(Instant::now());
            }
        }
        result
    }

    fn is_resting(&self) -> bool {
        self.failed_at.lock().unwrap().is_some_and(|time| time.elapsed() < REST)
    }
}

fn link_path(id: &str) -> String {
    format!("links/{id}.json")
}

fn entry_path(key: Hash) -> String {
    format!("cache/{key}")
}

/// Covers the key too, so that an entry under another's name counts as corrupt.
fn checksum(key: Hash, bytes: &[u8]) -> Hash {
    blake3::keyed_hash(key.as_bytes(), bytes)
}
