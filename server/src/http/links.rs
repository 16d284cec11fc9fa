//! The routes for short links.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use gimlet_client::{Link, LinkAddress, NewLink};

use super::App;
use super::body::{Segments, Upload};
use super::response::{JSON, Outcome, json};
use crate::links;

/// Make a short link
///
/// Links are never evicted. Equal states share one.
#[utoipa::path(
    post, path = "/v1/links", tag = "Links",
    request_body(content((NewLink = JSON))),
    responses((status = 201, description = "The state is in the store.", body = LinkAddress)),
)]
pub async fn create_link(State(service): App, upload: Upload) -> Outcome {
    let NewLink { state } = upload.json()?;
    let id = links::create(&service, "explorer", state).await?;
    let location = [(header::LOCATION, format!("/v1/links/{id}"))];
    Ok((StatusCode::CREATED, location, json(&LinkAddress { url: format!("/z/{id}"), id }))
        .into_response())
}

/// Open a short link
#[utoipa::path(
    get, path = "/v1/links/{id}", tag = "Links",
    params(("id" = String, Path, description = "The link's id.")),
    responses((status = 200, description = "What was stored.", body = Link)),
)]
pub async fn read_link(State(service): App, Segments(id): Segments<String>) -> Outcome {
    Ok(json(&links::open(&service, &id).await?))
}
