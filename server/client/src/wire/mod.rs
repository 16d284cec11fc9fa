//! The JSON of the `/v1` routes. Doc comments here become the descriptions in `openapi.yaml`.

/// Declares types of the public JSON, with the derives that they all share.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
        $item
    )*};
}

mod answer;
mod content;
mod problem;
mod request;

pub use self::{answer::*, content::*, problem::*, request::*};
