//! Answers a job from the cache, from an equal job in flight, or from a worker.
//!
//! The cache holds three kinds of entry: a unit under its id, so that any replica can make any
//! product of it later; a product under the id and its own description; and a file under its hash.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use blake3::Hash;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use gimlet_client::{Cause, Content, KnownFile, Problem};

use crate::cache::{Cache, trimmed};
use crate::config::{Config, Limits, check_size};
use crate::flights::Flights;
use crate::job::{Blob, Job, Product, Unit, encode, key_of};
use crate::{Fatal, metrics::Metrics, pool::Pool, store::Store};

/// How many of a request's files are sought in the store at once.
const LOOKUPS: usize = 16;

pub struct Service {
    pub config: Config,
    /// Stands for the compiler and the header root in every key.
    pub build: Hash,
    pub store: Arc<Store>,
    pub cache: Cache,
    pub metrics: Arc<Metrics>,
    pub pool: Pool,
    pub draining: AtomicBool,
    flights: Flights<Result<Made, Problem>>,
}

/// A product, ready to send.
#[derive(Clone)]
pub struct Made {
    pub id: Hash,
    pub cached: bool,
    pub ok: bool,
    pub body: Bytes,
}

impl Service {
    pub async fn start(config: Config) -> Result<Arc<Self>, Fatal> {
        let metrics = Arc::new(Metrics::new());
        let errors = metrics.store_errors.clone();
        let store = Store::open(config.store.as_deref(), config.store_size, errors).await?;
        Ok(Arc::new(Self {
            build: fingerprint(&config)?,
            cache: Cache::new(config.cache_size, store.clone()),
            pool: Pool::start(&config, metrics.clone()).await?,
            draining: AtomicBool::new(false),
            flights: Flights::new(),
            config,
            store,
            metrics,
        }))
    }

    pub async fn make(self: &Arc<Self>, unit: Unit, product: Product) -> Result<Made, Problem> {
        let timeless = unit.timeless_id(&self.build);
        let key = key_of(&(timeless, unit.clock, &product));
        let work = self.clone().recall_or_compile(timeless, Job { unit, product });
        let result = self.flights.join(key, work).await;
        result.unwrap_or_else(|| Err(Cause::InternalError.because("the service lost this job")))
    }

    /// A result that read the clock is kept only under an id that includes the time, so that it is
    /// never served for another. All others are shared by requests at any time.
    async fn recall_or_compile(
        self: Arc<Self>,
        timeless: Hash,
        mut job: Job,
    ) -> Result<Made, Problem> {
        let id_at = |clock: i64| key_of(&(timeless, clock));
        for id in [Some(timeless), job.unit.clock.map(id_at)].into_iter().flatten() {
            if let Some(entry) = self.cache.get(key_of(&(id, &job.product))).await {
                self.metrics.cache_hits.inc();
                self.keep_unit(id, &job.unit).await;
                return Ok(Made { id, cached: true, ok: entry[0] == 1, body: entry.slice(1..) });
            }
        }

        let clock = *job.unit.clock.get_or_insert_with(now);
        let rendered = self.pool.run(&job).await?;
        let id = if rendered.read_clock { id_at(clock) } else { timeless };
        let entry = || [&[u8::from(rendered.ok)], &rendered.body[..]].concat().into();
        tokio::join!(
            self.keep_unit(id, &job.unit),
            self.cache.keep(key_of(&(id, &job.product)), entry)
        );
        Ok(Made { id, cached: false, ok: rendered.ok, body: rendered.body })
    }

    async fn keep_unit(&self, id: Hash, unit: &Unit) {
        self.cache.keep(self.unit_key(id), || trimmed(encode(unit))).await;
    }

    /// The unit that was compiled under `id`.
    pub async fn unit(&self, id: &str) -> Result<Unit, Problem> {
        let unknown = || Cause::NotFound.because("no compilation has this id: post the unit again");
        let id = Hash::from_hex(id).map_err(|_| unknown())?;
        let entry = self.cache.get(self.unit_key(id)).await.ok_or_else(unknown)?;
        postcard::from_bytes(&entry).map_err(|_| unknown())
    }

    fn unit_key(&self, id: Hash) -> Hash {
        key_of(&("unit", self.build, id))
    }

    /// The bytes of `files`. Those sent in full are kept, for later requests to name by hash.
    pub async fn resolve(
        &self,
        files: BTreeMap<String, Content>,
    ) -> Result<BTreeMap<String, Blob>, Problem> {
        let limits = &self.config.limits;
        check_size(files.len(), "files", "max-files", limits.max_files)?;
        let mut lookups = stream::iter(files)
            .map(|(name, content)| async move {
                let in_full = !matches!(content, Content::Known(_));
                let file = self.resolve_one(content).await;
                if let (Ok(file), true) = (&file, in_full) {
                    self.cache.keep(file_key(file.hash), || file.bytes.clone()).await;
                }
                (name, file)
            })
            .buffered(LOOKUPS);

        let (mut found, mut missing, mut size) = (BTreeMap::new(), Vec::new(), 0);
        while let Some((name, file)) = lookups.next().await {
            match file {
                Ok(file) => {
                    size += file.bytes.len();
                    check_size(size, "bytes in the files", "max-body", limits.max_body)?;
                    found.insert(name, file);
                }
                Err(hash) => missing.push(hash),
            }
        }
        if missing.is_empty() { Ok(found) } else { Err(missing_files(missing)) }
    }

    /// The bytes of one file, or the hash that is not known.
    pub async fn resolve_one(&self, content: Content) -> Result<Blob, Hash> {
        match content {
            Content::Text(text) => Ok(Blob::new(trimmed(text.into_bytes()))),
            Content::Binary(binary) => Ok(Blob::new(trimmed(binary.bytes))),
            Content::Known(KnownFile { blake3: hash }) => {
                Ok(Blob { hash, bytes: self.cache.get(file_key(hash)).await.ok_or(hash)? })
            }
        }
    }
}

pub fn missing_files(hashes: Vec<Hash>) -> Problem {
    let problem = Cause::MissingFiles.because("the service does not have the files in `missing`");
    Problem { missing: Some(hashes.iter().map(Hash::to_string).collect()), ..problem }
}

fn file_key(hash: Hash) -> Hash {
    key_of(&("file", hash))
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
