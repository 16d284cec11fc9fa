//! From the `--store` URL to a folder, Redis or S3.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, path};

use opendal_core::Operator;
use opendal_service_fs::Fs;
use opendal_service_redis::Redis;
use opendal_service_s3::S3;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::Fatal;

/// Redis cannot list what a replica left behind, so cache entries there expire. That also lets the
/// `volatile-lru` policy evict them and spare the links.
const REDIS_CACHE_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Backend {
    pub links: Operator,
    pub cache: Operator,
    pub is_folder: bool,
    pub description: String,
}

impl Backend {
    pub fn open(location: Option<&str>) -> Result<Self, Fatal> {
        let Some(location) = location else { return folder(&default_folder()?) };
        if !location.contains("://") {
            return folder(Path::new(location));
        }
        let url = Url::parse(location).map_err(|error| format!("the store's URL: {error}"))?;
        gimlet_client::install_tls_provider();
        let (links, cache) = match url.scheme() {
            "file" => return folder(&url.to_file_path().or(Err("write file:///FULL/PATH"))?),
            "redis" | "rediss" => (
                Operator::new(redis(&url)?)?,
                Operator::new(redis(&url)?.default_ttl(REDIS_CACHE_LIFE))?,
            ),
            "s3" => (Operator::new(s3(&url)?)?, Operator::new(s3(&url)?)?),
            other => {
                return Err(
                    format!("a store is a folder, redis:// or s3://, not {other}://").into()
                );
            }
        };
        let description =
            format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath]);
        Ok(Self { links, cache, is_folder: false, description })
    }
}

fn default_folder() -> Result<PathBuf, Fatal> {
    let data = env::var_os("XDG_DATA_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let data = data.or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(data.ok_or("there is no home folder for the store: give --store")?.join("gimlet"))
}

fn folder(path: &Path) -> Result<Backend, Fatal> {
    let root = path::absolute(path)?;
    let root = root.to_str().ok_or("the store's path is not UTF-8")?;
    let open = |builder: Fs| {
        Operator::new(builder.root(root))
            .map_err(|error| format!("cannot use {root} as the store (see --store): {error}"))
    };
    // Cache entries carry a checksum, so they need no rename.
    let cache = open(Fs::default())?;
    let links = open(Fs::default().atomic_write_dir(&format!("{root}/unfinished")))?;
    Ok(Backend { links, cache, is_folder: true, description: root.to_owned() })
}

/// `redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE]`
fn redis(url: &Url) -> Result<Redis, Fatal> {
    let endpoint =
        format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
    let mut redis = Redis::default().endpoint(&endpoint).root("gimlet");
    redis = redis.username(&percent_decode_str(url.username()).decode_utf8()?);
    redis = redis.password(&percent_decode_str(url.password().unwrap_or_default()).decode_utf8()?);
    Ok(match url.path().trim_matches('/') {
        "" => redis,
        database => redis.db(database.parse().or(Err("a Redis database is a number"))?),
    })
}

/// `s3://BUCKET[/PREFIX][?region=R&endpoint=URL]`, with credentials from the `AWS_*` variables or
/// files. The instance metadata service is never asked.
fn s3(url: &Url) -> Result<S3, Fatal> {
    opendal_http_transport_reqwest::install_default();
    let bucket = url.host_str().ok_or("the store's URL names no bucket")?;
    let prefix = percent_decode_str(url.path()).decode_utf8()?;
    let mut s3 = S3::default().bucket(bucket).root(&prefix).disable_ec2_metadata();
    for (key, value) in url.query_pairs() {
        s3 = match &*key {
            "region" => s3.region(&value),
            "endpoint" => s3.endpoint(&value),
            _ => {
                return Err(
                    format!("an S3 store takes `region` and `endpoint`, not `{key}`").into()
                );
            }
        };
    }
    Ok(s3)
}
