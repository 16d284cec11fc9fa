//! The explorer page.

use axum::http::{Uri, header};
use axum::response::IntoResponse;
use gimlet_client::{Cause, Problem};

use super::response::{Outcome, PROBLEM, typed};

const POLICY: &str = "default-src 'self'; img-src 'self' data:; object-src 'none'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The explorer page
#[utoipa::path(
    get, path = "/", tag = "Pages",
    responses(
        (status = 200, description = "The page.", content((String = "text/html"))),
        (status = 404, description = "This build has no page.", content((Problem = PROBLEM))),
    ),
)]
pub async fn page() -> Outcome {
    serve("/")
}

/// The explorer page, opened at a short link
#[utoipa::path(
    get, path = "/z/{id}", tag = "Pages",
    params(("id" = String, Path, description = "The link's id.")),
    responses(
        (status = 200, description = "The page, which fetches the link.", content((String = "text/html"))),
        (status = 404, description = "This build has no page.", content((Problem = PROBLEM))),
    ),
)]
pub async fn linked_page() -> Outcome {
    serve("/")
}

pub async fn asset(uri: Uri) -> Outcome {
    serve(uri.path())
}

fn serve(path: &str) -> Outcome {
    let (content_type, bytes, immutable) = find(path)?;
    let caching = if immutable { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [(header::CACHE_CONTROL, caching), (header::CONTENT_SECURITY_POLICY, POLICY)];
    Ok((headers, typed(content_type, bytes)).into_response())
}

#[cfg(feature = "page")]
fn find(path: &str) -> Result<(&'static str, &'static [u8], bool), Problem> {
    let asset = gimlet_web::asset(path)
        .ok_or_else(|| Cause::NotFound.because("the page has no such file"))?;
    Ok((asset.content_type, asset.bytes, asset.immutable))
}

#[cfg(not(feature = "page"))]
fn find(_: &str) -> Result<(&'static str, &'static [u8], bool), Problem> {
    Err(Cause::NotFound.because("this program was built without the `page` feature: see /docs"))
}
