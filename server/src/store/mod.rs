//! What outlives a process and is shared between replicas: `links/` for good, `cache/` for a while.
//!
//! A link that cannot be read or written is an error. A cache entry that cannot is only a miss.
//! When the store is full, the oldest cache entries make room.

mod backend;
mod bucket;
mod folder;
mod ledger;
mod redis;

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use blake3::Hash;
use bytes::Bytes;
use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use prometheus_client::metrics::counter::Counter;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use self::backend::{Backend, Error, ErrorKind, Keeping};
use self::ledger::Ledger;
use crate::{Fatal, cache::trimmed};

const CACHE: &str = "cache/";
/// How long a compilation may be held up by the store.
const CACHE_TIMEOUT: Duration = Duration::from_secs(2);
const LINK_TIMEOUT: Duration = Duration::from_secs(5);
const LIST_TIMEOUT: Duration = Duration::from_secs(600);
/// The pauses before each new try after a temporary error, in milliseconds.
const PAUSES: [u64; 4] = [10, 100, 250, 500];
/// How long the cache does without the store after a failure.
const REST: Duration = Duration::from_secs(5);
/// The most bytes on their way to the store. Beyond it, entries stay in memory only.
const BACKLOG: u32 = 64 << 20;
/// How many entries are compressed at once, each on a thread with its own tables.
const PACKERS: usize = 2;
/// How long an entry waits before it goes to a folder, so that a small request has the processors
/// to itself.
const HEAD_START: Duration = Duration::from_millis(10);

pub struct Store {
    backend: Backend,
    /// Where the store is, without any password.
    pub description: String,
    ledger: Mutex<Ledger>,
    backlog: Arc<Semaphore>,
    packers: Semaphore,
    failed_at: Mutex<Option<Instant>>,
    errors: Counter,
}

impl Store {
    pub fn open(url: Option<&str>, size: u64, errors: Counter) -> Result<Arc<Self>, Fatal> {
        let (backend, description) = Backend::open(url)?;
        let store = Arc::new(Self {
            backend,
            description,
            ledger: Mutex::new(Ledger::new(size)),
            backlog: Arc::new(Semaphore::new(BACKLOG as usize)),
            packers: Semaphore::new(PACKERS),
            failed_at: Mutex::default(),
            errors,
        });
        tokio::spawn(store.clone().adopt_old_entries());
        Ok(store)
    }

    pub async fn read_link(&self, id: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = link_path(id);
        self.noted(persist(LINK_TIMEOUT, || self.backend.read(&path)).await)
    }

    /// Readers see all of `bytes` or none.
    pub async fn write_link(&self, id: &str, bytes: Bytes) -> Result<(), Error> {
        self.write(LINK_TIMEOUT, &link_path(id), bytes, Keeping::ForGood).await
    }

    pub async fn read_entry(&self, key: Hash) -> Option<Bytes> {
        if self.is_resting() {
            return None;
        }
        let path = entry_path(key);
        let packed =
            self.noted(persist(CACHE_TIMEOUT, || self.backend.read(&path)).await).ok()??;
        let bytes = spawn_blocking(move || unpack(key, &packed)).await.ok()?;
        if bytes.is_none() {
            tracing::warn!(path, "ignoring a corrupt cache entry");
            self.errors.inc();
        }
        self.ledger.lock().unwrap().touch(key);
        bytes
    }

    /// Whether the entry is written, or at least on its way.
    pub async fn write_entry(self: &Arc<Self>, key: Hash, bytes: Bytes) -> bool {
        if self.is_resting() || !self.ledger.lock().unwrap().could_hold(1) {
            return false;
        }
        let permits = bytes.len().clamp(1024, BACKLOG as usize / 2) as u32;
        let Ok(place) = self.backlog.clone().try_acquire_many_owned(permits) else { return false };
        let (store, is_behind) = (self.clone(), self.writes_behind());
        let writing = tokio::spawn(async move {
            let _place = place;
            if is_behind {
                sleep(HEAD_START).await;
            }
            let packer = store.packers.acquire().await;
            let packed = spawn_blocking(move || pack(key, &bytes)).await.ok()?;
            drop(packer);
            store.write_packed(key, packed).await
        });
        // A remote entry must be there before its id reaches a client, whose next request may go to
        // another replica.
        is_behind || matches!(writing.await, Ok(Some(())))
    }

    /// Whether answers go out before their entries are written. A folder is quick enough for a
    /// reader to [wait](Store::let_writers_catch_up) instead.
    fn writes_behind(&self) -> bool {
        matches!(self.backend, Backend::Folder(_))
    }

    /// Waits for what another replica may be about to write. Returns whether it is worth another look.
    pub async fn let_writers_catch_up(&self) -> bool {
        if self.writes_behind() {
            sleep(10 * HEAD_START).await;
        }
        self.writes_behind()
    }

    async fn write_packed(&self, key: Hash, packed: Bytes) -> Option<()> {
        let size = packed.len() as u64;
        self.ledger.lock().unwrap().could_hold(size).then_some(())?;
        let deadline = CACHE_TIMEOUT * (1 + (size >> 23) as u32);
        self.write(deadline, &entry_path(key), packed, Keeping::ForAWhile).await.ok()?;
        self.account_for(key, size).await;
        Some(())
    }

    async fn write(
        &self,
        deadline: Duration,
        path: &str,
        bytes: Bytes,
        keeping: Keeping,
    ) -> Result<(), Error> {
        let mut room = bytes.len() as u64;
        loop {
            let result =
                persist(deadline, || self.backend.write(path, bytes.clone(), keeping)).await;
            let evicted = match &result {
                Err(error) if error.kind == ErrorKind::Full => {
                    self.ledger.lock().unwrap().release(room)
                }
                _ => Vec::new(),
            };
            if evicted.is_empty() {
                return self.noted(result);
            }
            self.delete(evicted).await;
            room = room.saturating_mul(2);
        }
    }

    /// Waits for the entries that are on their way.
    pub async fn flush(&self) {
        let _ = timeout(LINK_TIMEOUT, self.backlog.acquire_many(BACKLOG)).await;
    }

    /// Counts what earlier runs left against this one's bound, oldest first.
    async fn adopt_old_entries(self: Arc<Self>) {
        let listing = persist(LIST_TIMEOUT, || self.backend.list(CACHE)).await;
        let listing = listing.inspect_err(|error| {
            tracing::warn!(%error, "cannot list the store: what earlier runs cached will stay");
        });
        for (path, size) in listing.into_iter().flatten() {
            // Only our own names: the folder may hold other things.
            if let Some(Ok(key)) = path.strip_prefix(CACHE).map(Hash::from_hex) {
                self.account_for(key, size).await;
            }
        }
    }

    async fn account_for(&self, key: Hash, size: u64) {
        let evicted = self.ledger.lock().unwrap().add(key, size);
        self.delete(evicted).await;
    }

    async fn delete(&self, keys: Vec<Hash>) {
        for path in keys.into_iter().map(entry_path) {
            let _ = self.noted(persist(CACHE_TIMEOUT, || self.backend.delete(&path)).await);
        }
    }

    /// Counts and logs a failure, and starts a rest.
    fn noted<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        if let Err(error) = &result {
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

/// Tries `operation` until its outcome is final, within one deadline.
async fn persist<T, F: Future<Output = Result<T, Error>>>(
    deadline: Duration,
    operation: impl Fn() -> F,
) -> Result<T, Error> {
    let tries = async {
        for pause in PAUSES {
            match operation().await {
                Err(error) if error.kind == ErrorKind::Temporary => {
                    sleep(Duration::from_millis(pause)).await;
                }
                result => return result,
            }
        }
        operation().await
    };
    timeout(deadline, tries).await.unwrap_or_else(|_| Err(ErrorKind::Other.because("timed out")))
}

fn link_path(id: &str) -> String {
    format!("links/{id}.json")
}

fn entry_path(key: Hash) -> String {
    format!("{CACHE}{key}")
}

/// Compresses an entry, and adds a checksum. That covers the key too, so that an entry under
/// another's name counts as corrupt.
fn pack(key: Hash, bytes: &[u8]) -> Bytes {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
    let finished = encoder.write_all(bytes).and_then(|()| encoder.finish());
    let mut packed = finished.expect("writing to memory cannot fail");
    packed.extend(blake3::keyed_hash(key.as_bytes(), &packed).as_bytes());
    packed.into()
}

fn unpack(key: Hash, packed: &[u8]) -> Option<Bytes> {
    let (compressed, checksum) = packed.split_last_chunk()?;
    (blake3::keyed_hash(key.as_bytes(), compressed) == *checksum).then_some(())?;
    let mut bytes = Vec::new();
    DeflateDecoder::new(compressed).read_to_end(&mut bytes).ok()?;
    Some(trimmed(bytes))
}
