//! Request ids, the log and the metrics of each route.
//!
//! The log names the route's pattern, never the path or query: those can hold source text.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, header};
use axum::{middleware::Next, response::Response};
use gimlet_client::Problem;
use tracing::Instrument;

use super::{App, body::text_of};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub async fn observe(State(service): App, request: Request, next: Next) -> Response {
    let start = Instant::now();
    let id = request_id(&request);
    let method = request.method().clone();
    let route = request.extensions().get().map_or("unknown", MatchedPath::as_str).to_owned();
    let span = tracing::error_span!("request", id);
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, seconds) = (response.status().as_u16(), start.elapsed().as_secs_f64());
    let problem = response.extensions().get::<Problem>();
    let _entered = span.enter();
    match problem {
        Some(problem) if status == 500 => {
            // A panic's own message, on the lines after the first, may quote the program.
            let cause = problem.detail.lines().next();
            tracing::error!(%method, route, status, seconds, cause, "failed");
        }
        None if matches!(&*route, "/healthz" | "/readyz" | "/metrics") => {}
        _ => {
            let limit = problem.and_then(|problem| Some(&*problem.limit.as_ref()?.name));
            let problem = problem.map(|problem| &*problem.kind);
            tracing::info!(%method, route, status, seconds, problem, limit, "answered");
        }
    }
    let metrics = &service.metrics;
    metrics
        .requests
        .get_or_create(&[("route", route.clone()), ("status", status.to_string())])
        .inc();
    metrics.request_seconds.get_or_create(&[("route", route)]).observe(seconds);

    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, HeaderValue::try_from(id).expect("an id is ASCII"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// The client's or the proxy's id if it is a plain word, or else a new one.
fn request_id(request: &Request) -> String {
    let given = text_of(request.headers(), REQUEST_ID);
    let is_plain = given.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if is_plain && (1..=64).contains(&given.len()) {
        given.to_owned()
    } else {
        format!("{:016x}", RandomState::new().hash_one(()))
    }
}
