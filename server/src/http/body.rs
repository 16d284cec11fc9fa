//! Reading a request's path and body, with a problem for whatever is wrong.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::{HeaderMap, HeaderName, header, request::Parts};
use futures_util::StreamExt;
use gimlet_client::{Cause, Problem};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::memory::{Share, check_values, count_json_values};
use super::response::Refusal;
use crate::config::{Limits, check_size};
use crate::service::Service;

/// How long a client may take to send its body.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// How long to go on reading a body that has been refused.
const LINGER: Duration = Duration::from_secs(5);

/// A whole body, decompressed and within the size limit.
pub struct Upload {
    pub head: Parts,
    pub bytes: Vec<u8>,
    pub limits: Limits,
}

impl FromRequest<Arc<Service>> for Upload {
    type Rejection = Refusal;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Refusal> {
        let limits = service.config.limits;
        let (head, body) = request.into_parts();
        let share = head.extensions.get::<Arc<Share>>().expect("the guard gives each request one");
        let receiving = timeout(UPLOAD_TIME, receive(&head.headers, body, share, &limits));
        let too_slow = |_| Cause::RequestTimeout.because("the body did not arrive in time");
        let mut bytes = receiving.await.map_err(too_slow)??;
        match &*text_of(&head.headers, header::CONTENT_ENCODING).to_ascii_lowercase() {
            "" | "identity" => {}
            "gzip" => {
                bytes = tokio::task::block_in_place(|| decompress(&bytes, limits.max_body))?;
                share.take(bytes.len(), &limits)?;
            }
            _ => return Err(Cause::BadRequest.because("the only Content-Encoding is gzip").into()),
        }
        Ok(Self { head, bytes, limits })
    }
}

impl Upload {
    /// The content type without its parameters, in lower case.
    pub fn media_type(&self) -> String {
        let content_type = text_of(&self.head.headers, header::CONTENT_TYPE);
        content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let text = str::from_utf8(&self.bytes).map_err(|error| {
            Cause::BadRequest.because(format_args!(
                "JSON must be UTF-8, and byte {} of the body is not: save it as UTF-8, \
                 or send such a file as {{\"base64\": ...}}",
                error.valid_up_to()
            ))
        })?;
        check_values(count_json_values(&self.bytes), "values in the JSON", &self.limits)?;
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Cause::BadRequest.because(format_args!("in the JSON: {error}")))
    }
}

async fn receive(
    headers: &HeaderMap,
    body: Body,
    share: &Share,
    limits: &Limits,
) -> Result<Vec<u8>, Problem> {
    let limit = limits.max_body;
    let declared = body.size_hint().lower() as usize;
    if let Err(problem) = check_body(declared, limit) {
        discard(headers, body);
        return Err(problem);
    }
    let mut bytes = Vec::with_capacity(declared);
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk.map_err(|error| Cause::BadRequest.because(error))?;
        let checked = check_body(bytes.len() + chunk.len(), limit);
        if let Err(problem) = checked.and_then(|()| share.take(chunk.len(), limits)) {
            discard(headers, Body::from_stream(chunks));
            return Err(problem);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn decompress(compressed: &[u8], limit: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    flate2::bufread::MultiGzDecoder::new(compressed)
        .take(limit.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(|error| {
            Cause::BadRequest.because(format_args!("the body is not gzip: {error}"))
        })?;
    check_body(bytes.len(), limit)?;
    Ok(bytes)
}

fn check_body(size: usize, limit: u64) -> Result<(), Problem> {
    check_size(size, "bytes in the body", "max-body", limit)
}

/// Reads a refused body to its end. Many clients look at the answer only after they have sent
/// everything, and would otherwise see a broken pipe in place of the reason.
pub fn discard(headers: &HeaderMap, body: Body) {
    if !headers.contains_key(header::EXPECT) {
        let mut chunks = body.into_data_stream();
        tokio::spawn(timeout(
            LINGER,
            async move { while let Some(Ok(_)) = chunks.next().await {} },
        ));
    }
}

/// A header's value, or `""`.
pub fn text_of(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// The decoded pairs of the query string.
pub fn query_of(uri: &axum::http::Uri) -> url::form_urlencoded::Parse<'_> {
    url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
}

/// The variable parts of the path.
pub struct Segments<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Segments<T> {
    type Rejection = Refusal;

    async fn from_request_parts(head: &mut Parts, state: &S) -> Result<Self, Refusal> {
        match Path::from_request_parts(head, state).await {
            Ok(Path(segments)) => Ok(Self(segments)),
            Err(rejection) => Err(Cause::NotFound.because(rejection.body_text()).into()),
        }
    }
}
