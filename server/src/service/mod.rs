//! Answers a job from the cache, from an equal job in flight, or from a worker.

mod run;

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use blake3::Hash;
use bytes::Bytes;
use gimlet_client::{Cause, Problem};

use crate::archive::Archive;
use crate::cache::Cache;
use crate::caller::{Caller, ClientId};
use crate::config::{Config, Limits};
use crate::flights::Flights;
use crate::job::{Job, Product, Submission, encode, key_of};
use crate::memory::{Memory, SMALL_ANSWER};
use crate::{Fatal, metrics::Metrics, native::Native, pool::Pool, store::Store};

pub struct Service {
    pub config: Config,
    pub store: Arc<Store>,
    pub archive: Archive,
    pub memory: Arc<Memory>,
    pub metrics: Arc<Metrics>,
    pub pool: Pool,
    /// Present only with `--native`.
    native: Option<Native>,
    pub draining: AtomicBool,
    flights: Flights<Result<Entry, Problem>>,
}

/// A product, ready to send.
pub struct Made {
    pub id: Hash,
    pub cached: bool,
    pub ok: bool,
    pub body: Bytes,
}

/// A product as the cache holds it.
#[derive(Clone)]
struct Entry {
    address: Address,
    cached: bool,
    /// 1 if the program has no errors and otherwise 0, then the body.
    bytes: Bytes,
}

/// A result that read the clock is kept only under an id that includes the time, so that it is
/// never served for another. All others are shared by requests at any time.
#[derive(Clone, Copy)]
struct Address {
    id: Hash,
    clock: Option<i64>,
    key: Hash,
}

impl Address {
    fn new(timeless_id: Hash, clock: Option<i64>, product: &Product) -> Self {
        let id = clock.map_or(timeless_id, |clock| key_of(&(timeless_id, clock)));
        Self { id, clock, key: key_of(&(id, product)) }
    }
}

impl Service {
    pub async fn start(config: Config) -> Result<Arc<Self>, Fatal> {
        let metrics = Arc::new(Metrics::new());
        let errors = metrics.store_errors.clone();
        let store = Store::open(config.store.as_deref(), config.store_size, errors)?;
        let memory = Memory::new(config.limits.max_held);
        let archive = Archive {
            cache: Cache::new(config.cache_size, store.clone()),
            memory: memory.clone(),
            build: fingerprint(&config)?,
            most_bytes: config.limits.max_body,
        };
        let service = Self {
            native: config.native.then(|| Native::new(&config, &metrics)),
            pool: Pool::start(&config, metrics.clone()).await?,
            draining: AtomicBool::new(false),
            flights: Flights::new(),
            config,
            store,
            archive,
            memory,
            metrics,
        };
        if service.native.is_some() {
            service
                .try_native_run()
                .await
                .map_err(|why| format!("--native cannot be used here: {why}"))?;
        }
        Ok(Arc::new(service))
    }

    pub async fn make(
        self: &Arc<Self>,
        caller: Caller,
        submission: Submission,
        product: Product,
    ) -> Result<Made, Problem> {
        let timeless_id = self.archive.timeless_id(&submission.unit);
        let job = Job { submission, product };
        let Entry { address, cached, mut bytes } = match self.recall(timeless_id, &job).await {
            Some(entry) => entry,
            None => Box::pin(self.join_or_compile(caller, timeless_id, job)).await?,
        };
        if bytes.len() > SMALL_ANSWER {
            bytes = self.memory.hold(caller.client, address.key, bytes)?;
        }
        Ok(Made { id: address.id, cached, ok: bytes[0] == 1, body: bytes.slice(1..) })
    }

    /// A product of the unit that was compiled under `id`.
    pub async fn make_again(
        self: &Arc<Self>,
        caller: Caller,
        id: &str,
        product: Product,
    ) -> Result<Made, Problem> {
        let unknown = || {
            Cause::NotFound
                .because("no compilation has this id: post the unit again, with its files in full")
        };
        let id = Hash::from_hex(id).map_err(|_| unknown())?;
        let attempt = async |product| {
            let submission = self.archive.unit(caller.tenant, id).await?;
            let made = self.make(caller, submission, product).await;
            Some(made).filter(|it| !it.as_ref().is_err_and(|it| it.is(Cause::MissingFiles)))
        };
        let mut made = attempt(product.clone()).await;
        if made.is_none() && self.store.let_writers_catch_up().await {
            made = attempt(product).await;
        }
        made.ok_or_else(unknown)?
    }

    /// Needs none of the unit's files.
    async fn recall(&self, timeless_id: Hash, job: &Job) -> Option<Entry> {
        for clock in std::iter::once(None).chain(job.submission.clock.map(Some)) {
            let address = Address::new(timeless_id, clock, &job.product);
            let found = match self.memory.find(address.key) {
                None => self.archive.cache.get(address.key).await,
                held => held,
            };
            if let Some(bytes) = found {
                self.metrics.cache_hits.inc();
                self.remember(timeless_id, address, &job.submission).await;
                return Some(Entry { address, cached: true, bytes });
            }
        }
        None
    }

    /// Each request finds its own files before it joins another, which may have sent fewer.
    async fn join_or_compile(
        self: &Arc<Self>,
        caller: Caller,
        timeless_id: Hash,
        mut job: Job,
    ) -> Result<Entry, Problem> {
        let Submission { unit, texts, clock } = &mut job.submission;
        let hashes = unit.files.values().copied().chain([unit.source]);
        self.archive.load_files(caller, hashes, texts).await?;
        let flight = key_of(&(timeless_id, clock, &job.product));
        let work = self.clone().compile(caller.client, timeless_id, job);
        let result = self.flights.join(flight, work).await;
        result.unwrap_or_else(|| Err(Cause::InternalError.because("the service lost this job")))
    }

    async fn compile(
        self: Arc<Self>,
        client: ClientId,
        timeless_id: Hash,
        mut job: Job,
    ) -> Result<Entry, Problem> {
        // An equal job may have ended while this one asked the store.
        let address = Address::new(timeless_id, None, &job.product);
        if let Some(bytes) = self.archive.cache.get_from_memory(address.key) {
            self.metrics.cache_hits.inc();
            return Ok(Entry { address, cached: true, bytes });
        }
        let clock = *job.submission.clock.get_or_insert_with(now);
        let rendered = self.pool.run(client, &job).await?;
        let address = Address::new(timeless_id, rendered.read_clock.then_some(clock), &job.product);
        let bytes = Bytes::from([&[u8::from(rendered.ok)], &rendered.body[..]].concat());
        drop(rendered);
        tokio::join!(
            self.remember(timeless_id, address, &job.submission),
            self.archive.cache.replace(address.key, bytes.clone())
        );
        Ok(Entry { address, cached: false, bytes })
    }

    async fn remember(&self, timeless_id: Hash, address: Address, submission: &Submission) {
        let unit = &submission.unit;
        self.archive.keep_unit(address.id, unit, address.clock).await;
        if unit.absent.is_some() {
            Box::pin(self.archive.add_to_manifest(timeless_id, unit)).await;
        }
    }
}

fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

/// Hashes the limits that can change a result, this program, and the name, size and date of each
/// header. Reading the headers would take seconds, and a package gives its files the same dates
/// wherever it is installed.
fn fingerprint(config: &Config) -> Result<Hash, Fatal> {
    let root: &Path = &config.header_root;
    if !root.is_dir() {
        return Err(format!("the header root {} is not a folder", root.display()).into());
    }
    let mut hasher = blake3::Hasher::new();
    let Limits { max_nesting, max_macro_tokens, max_diagnostics, .. } = config.limits;
    hasher.update(&encode(&[max_nesting, max_macro_tokens, max_diagnostics]));
    hasher.update_reader(File::open("/proc/self/exe")?)?;
    for entry in walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
        let Ok(metadata) = entry.path().metadata() else { continue };
        if metadata.is_file() {
            let name = entry.path().strip_prefix(root)?.as_os_str().as_encoded_bytes();
            hasher.update(&encode(&(name, metadata.len(), metadata.mtime())));
        }
    }
    Ok(hasher.finalize())
}
