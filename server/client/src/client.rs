//! A blocking client that retries what is worth retrying, and sends each header only once.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use flate2::{Compression, write::GzEncoder};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Answer, Content, Problem, Request};

/// How long to go on asking a service that answers "later".
const PATIENCE: Duration = Duration::from_secs(120);
/// How often to ask again when the connection or a proxy fails. Another replica may answer.
const RECONNECTS: u32 = 3;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(600);

/// Why there is no answer.
#[derive(Debug)]
pub enum Error {
    /// The service said why.
    Refused(Problem),
    /// The service was not reached, or what answered was not the service.
    Unreachable(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(problem) => problem.fmt(f),
            Self::Unreachable(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Error {}

/// A connection to one service.
pub struct Client {
    agent: ureq::Agent,
    url: String,
    token: Option<String>,
}

impl Client {
    /// `url` is the service's root, such as `http://127.0.0.1:8080`.
    pub fn new(url: &str, token: Option<String>) -> Self {
        install_tls_provider();
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(ANSWER_TIMEOUT))
            .timeout_recv_body(Some(ANSWER_TIMEOUT))
            .user_agent(concat!("gimlet-cc/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build());
        let url = format!("{}/v1/compile", url.trim_end_matches('/'));
        Self { agent: config.build().into(), url, token }
    }

    /// Compiles `request` with `files` added. These go by hash, and in full only if the service
    /// lacks them.
    pub fn compile(
        &self,
        mut request: Request,
        files: &BTreeMap<String, &[u8]>,
    ) -> Result<Answer, Error> {
        let known = files.iter().map(|(name, bytes)| (name.clone(), Content::known(bytes)));
        request.files.extend(known);
        // Each round sends at least one more file in full, so the loop ends.
        loop {
            let problem = match self.post_patiently(&request) {
                Err(Error::Refused(problem)) => problem,
                result => return result,
            };
            let missing = problem.missing.as_deref().unwrap_or_default();
            let mut progressed = false;
            for (name, content) in &mut request.files {
                if let (Content::Known(file), Some(bytes)) = (&content, files.get(name))
                    && missing.contains(&file.blake3.to_string())
                {
                    *content = bytes.to_vec().into();
                    progressed = true;
                }
            }
            if !progressed {
                return Err(Error::Refused(problem));
            }
        }
    }

    fn post_patiently(&self, request: &Request) -> Result<Answer, Error> {
        let body = compress(request).map_err(unreachable)?;
        let start = Instant::now();
        let mut reconnects = 0;
        loop {
            let wait = match self.post(&body) {
                Ok(Reply::Answer(answer)) => return Ok(*answer),
                Ok(Reply::Later(wait, _)) if start.elapsed() + wait < PATIENCE => wait,
                Ok(Reply::Later(_, error)) => return Err(error),
                Err(Error::Unreachable(_)) if reconnects < RECONNECTS => {
                    reconnects += 1;
                    Duration::from_millis(25 << reconnects)
                }
                Err(error) => return Err(error),
            };
            thread::sleep(with_jitter(wait));
        }
    }

    fn post(&self, body: &[u8]) -> Result<Reply, Error> {
        let mut post = self.agent.post(&self.url);
        if let Some(token) = &self.token {
            post = post.header("authorization", format!("Bearer {token}"));
        }
        let post = post.content_type("application/json").header("content-encoding", "gzip");
        let (head, mut body) = post.send(body).map_err(unreachable)?.into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec().map_err(unreachable)?;
        if body.mime_type() == Some("application/json") && matches!(head.status.as_u16(), 200 | 422)
        {
            return serde_json::from_slice(&bytes).map(Reply::Answer).map_err(unreachable);
        }
        let problem = serde_json::from_slice::<Problem>(&bytes);
        let seconds =
            head.headers.get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        let wait = Duration::from_secs(seconds.unwrap_or(1u32).max(1).into());
        match problem {
            Ok(problem) if problem.is_temporary() => {
                Ok(Reply::Later(wait, Error::Refused(problem)))
            }
            Ok(problem) => Err(Error::Refused(problem)),
            // A proxy's bare 503 means that no replica is up; its 429 means "later".
            Err(_) => {
                let error = unreachable(format_args!("the answer was HTTP {}", head.status));
                if head.status == 429 { Ok(Reply::Later(wait, error)) } else { Err(error) }
            }
        }
    }
}

/// Chooses the cryptography for every TLS connection of this process.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
pub fn install_tls_provider() {
    // It fails only if a provider is there already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

enum Reply {
    Answer(Box<Answer>),
    Later(Duration, Error),
}

fn compress(request: &Request) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    io::Write::write_all(&mut encoder, &serde_json::to_vec(request)?)?;
    encoder.finish()
}

/// Up to half as long again, so that the jobs of one `make -j` do not all return at once.
fn with_jitter(wait: Duration) -> Duration {
    wait + wait * u32::from(RandomState::new().hash_one(()) as u8) / 512
}

fn unreachable(cause: impl fmt::Display) -> Error {
    Error::Unreachable(cause.to_string())
}
