//! Short links whose state is Compiler Explorer's `{"sessions": [...]}`.

use std::io::Read;

use axum::extract::State;
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Redirect};
use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use gimlet_client::{Cause, Problem};
use serde_json::{Map, Value, json};

use super::{COMPILER, TAG};
use crate::http::App;
use crate::http::body::{Segments, Upload, text_of};
use crate::http::response::{JSON, Outcome, TEXT, json, typed};
use crate::{links, service::Service};

const KIND: &str = "compiler-explorer";

/// Make a short link from sessions or from a page's layout
#[utoipa::path(
    post, path = "/api/shortener", tag = TAG,
    request_body(content((Object = JSON, example = json!({"sessions": [{"id": 1, "source": "int x;"}]})))),
    responses((status = 200, description = "Its `url`.", body = Object)),
)]
pub async fn shorten(State(service): App, upload: Upload) -> Outcome {
    let id = store(&service, upload.json()?).await?;
    let headers = &upload.head.headers;
    let is_secure = text_of(headers, HeaderName::from_static("x-forwarded-proto")) == "https";
    let scheme = if is_secure { "https" } else { "http" };
    Ok(json(&json!({ "url": format!("{scheme}://{}/z/{id}", text_of(headers, header::HOST)) })))
}

/// Get a short link's sessions
#[utoipa::path(
    get, path = "/api/shortlinkinfo/{id}", tag = TAG,
    params(("id" = String, Path, description = "The link's id.")),
    responses((status = 200, description = "Its `sessions`.", body = Object)),
)]
pub async fn link_info(State(service): App, Segments(id): Segments<String>) -> Outcome {
    Ok(json(&json!({ "sessions": sessions(&service, &id).await? })))
}

/// Get the source of one session of a short link
#[utoipa::path(
    get, path = "/z/{id}/code/{session}", tag = TAG,
    params(("id" = String, Path, description = "The link's id."), ("session" = u64, Path, description = "The session's id.")),
    responses((status = 200, description = "The source.", body = String)),
)]
pub async fn link_source(
    State(service): App,
    Segments((id, number)): Segments<(String, u64)>,
) -> Outcome {
    let sessions = sessions(&service, &id).await?;
    let session = sessions.as_array().into_iter().flatten().find(|session| session["id"] == number);
    let source = session.and_then(|session| session["source"].as_str());
    Ok(typed(
        TEXT,
        source.ok_or_else(|| Cause::NotFound.because("the link has no such session"))?.to_owned(),
    ))
}

/// Open a state that is written in the path
#[utoipa::path(
    get, path = "/clientstate/{state}", tag = TAG,
    params(("state" = String, Path, description = "Its JSON in base64, compressed with zlib or not. Write `/` as `_` or `%2F`.")),
    responses((status = 303, description = "To a short link with that state.")),
)]
pub async fn client_state(State(service): App, Segments(text): Segments<String>) -> Outcome {
    let malformed = |error: &dyn std::error::Error| {
        Cause::BadRequest.because(format_args!("in the state: {error}"))
    };
    let digits = text.trim_end_matches('=').replace('-', "+").replace('_', "/");
    let mut bytes = BASE64_STANDARD_NO_PAD.decode(digits).map_err(|error| malformed(&error))?;
    if !bytes.trim_ascii_start().starts_with(b"{") {
        let compressed = std::mem::take(&mut bytes);
        let mut decoder =
            flate2::bufread::ZlibDecoder::new(&compressed[..]).take(service.config.limits.max_link);
        decoder.read_to_end(&mut bytes).map_err(|error| malformed(&error))?;
    }
    let id =
        store(&service, serde_json::from_slice(&bytes).map_err(|error| malformed(&error))?).await?;
    Ok(Redirect::to(&format!("/z/{id}")).into_response())
}

async fn store(service: &Service, body: Value) -> Result<String, Problem> {
    let state = body.get("config").unwrap_or(&body);
    let sessions = match (&state["sessions"], &state["content"]) {
        (Value::Array(sessions), _) => sessions.clone(),
        (_, Value::Array(_)) => sessions_of_layout(state),
        _ => return Err(Cause::BadRequest.because("a state needs `sessions` or `content`")),
    };
    links::create(service, KIND, Map::from_iter([("sessions".to_owned(), sessions.into())])).await
}

/// A link from our own page appears as one session.
async fn sessions(service: &Service, id: &str) -> Result<Value, Problem> {
    let link = links::open(service, id).await?;
    let mut state = Value::from(link.state);
    if link.kind == KIND {
        return Ok(state["sessions"].take());
    }
    let compilers =
        [json!({ "id": COMPILER, "options": state["options"].as_str().unwrap_or_default() })];
    Ok(json!([{ "id": 1, "language": "c", "source": state["source"], "compilers": compilers }]))
}

/// Each editor of a layout, with the compilers that are attached to it.
fn sessions_of_layout(layout: &Value) -> Vec<Value> {
    let (mut sessions, mut compilers) = (Vec::new(), std::collections::HashMap::<_, Vec<_>>::new());
    let mut pending = vec![layout];
    while let Some(item) = pending.pop() {
        pending.extend(item["content"].as_array().into_iter().flatten().rev());
        let state = &item["componentState"];
        if item["componentName"] == "codeEditor" {
            sessions.push(
                json!({ "id": state["id"], "language": state["lang"], "source": state["source"] }),
            );
        } else if item["componentName"] == "compiler" {
            let compiler = json!({ "id": state["compiler"], "options": state["options"], "filters": state["filters"] });
            compilers.entry(state["source"].as_u64()).or_default().push(compiler);
        }
    }
    for session in &mut sessions {
        session["compilers"] = compilers.remove(&session["id"].as_u64()).unwrap_or_default().into();
    }
    sessions
}
