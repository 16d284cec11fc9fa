//! Short links. They are users' data: every release must open what any earlier one stored.

use gimlet_client::{Cause, Link, Problem};
use serde_json::{Map, Value};

use crate::config::check_size;
use crate::service::Service;

const VERSION: u32 = 1;
/// 80 bits of the content's hash, in hexadecimal.
const ID_LENGTH: usize = 20;

/// Stores `state` and returns its id. Equal states share one.
pub async fn create(
    service: &Service,
    kind: &str,
    state: Map<String, Value>,
) -> Result<String, Problem> {
    let link = Link { version: VERSION, kind: kind.to_owned(), state };
    let bytes = serde_json::to_vec(&link).expect("a link is JSON");
    check_size(bytes.len(), "bytes in the state", "max-link", service.config.limits.max_link)?;
    let id = id_of(&bytes);
    service.store.write_link(&id, bytes.into()).await.map_err(|_| unavailable())?;
    Ok(id)
}

pub async fn open(service: &Service, id: &str) -> Result<Link, Problem> {
    let unknown = || Cause::NotFound.because("there is no such link");
    if id.len() != ID_LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(unknown());
    }
    let bytes =
        service.store.read_link(id).await.map_err(|_| unavailable())?.ok_or_else(unknown)?;
    let link = serde_json::from_slice(&bytes).ok().filter(|_| id_of(&bytes) == id);
    link.ok_or_else(|| Cause::StoreUnavailable.because("the store's copy of this link is damaged"))
}

fn id_of(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..ID_LENGTH].to_owned()
}

fn unavailable() -> Problem {
    Cause::StoreUnavailable.because("short links need the store, which is not answering")
}
