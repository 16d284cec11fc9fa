//! Who may use the API, and how often.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, atomic::AtomicU64};
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{HeaderName, header};
use axum::middleware::Next;
use blake3::Hash;
use gimlet_client::{Cause, Problem};
use quick_cache::sync::Cache;

use super::body::{discard, text_of};
use super::memory::Share;
use super::response::Outcome;
use crate::{config::Config, job::key_of};

/// How many clients' rates are tracked. Beyond it, the quiet ones are forgotten.
const CLIENTS: usize = 16_384;

pub struct Guard {
    /// Hashes, which compare in constant time.
    tokens: Vec<Hash>,
    client_header: Option<HeaderName>,
    rate: u64,
    /// The bytes of the bodies of all open requests.
    held: Arc<AtomicU64>,
    /// For each client, when its current second began and its requests since.
    windows: Cache<Hash, Arc<Mutex<(Instant, u64)>>>,
}

pub async fn admit(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Outcome {
    // The rate comes first, so that it also slows the guessing of tokens.
    if let Err(problem) = guard.check_rate(&request).and_then(|()| guard.check_token(&request)) {
        let (head, body) = request.into_parts();
        discard(&head.headers, body);
        return Err(problem.into());
    }
    let share = Arc::new(Share::new(guard.held.clone()));
    request.extensions_mut().insert(share.clone());
    Ok(next.run(request).await)
}

impl Guard {
    pub fn new(config: &Config) -> Self {
        Self {
            tokens: config
                .tokens
                .iter()
                .map(|token| blake3::hash(token.trim().as_bytes()))
                .collect(),
            client_header: config.client_header.clone(),
            rate: config.limits.max_rate,
            held: Arc::default(),
            windows: Cache::new(CLIENTS),
        }
    }

    fn check_token(&self, request: &Request) -> Result<(), Problem> {
        if self.tokens.is_empty() {
            return Ok(());
        }
        match text_of(request.headers(), header::AUTHORIZATION).split_once(' ') {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
                let is_known = self.tokens.contains(&blake3::hash(token.trim().as_bytes()));
                is_known
                    .then_some(())
                    .ok_or_else(|| Cause::Unauthorized.because("the token is not known"))
            }
            _ => Err(Cause::Unauthorized.because("the request has no bearer token")),
        }
    }

    fn check_rate(&self, request: &Request) -> Result<(), Problem> {
        if self.rate == 0 {
            return Ok(());
        }
        let fresh = || Ok::<_, std::convert::Infallible>(Arc::new((Instant::now(), 0).into()));
        let Ok(window) = self.windows.get_or_insert_with(&self.client(request), fresh);
        let (start, count) = &mut *window.lock().unwrap();
        if start.elapsed() >= Duration::from_secs(1) {
            (*start, *count) = (Instant::now(), 0);
        }
        *count += 1;
        if *count <= self.rate {
            return Ok(());
        }
        Err(Cause::RateLimit
            .because("too many requests in one second")
            .with_limit("max-rate", self.rate))
    }

    fn client(&self, request: &Request) -> Hash {
        match self.client_header.as_ref().and_then(|name| request.headers().get(name)) {
            Some(named) => blake3::hash(named.as_bytes()),
            None => key_of(&request.extensions().get().map(SocketAddr::ip)),
        }
    }
}
