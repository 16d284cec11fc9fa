//! Each IR as the public JSON.
//!
//! The types at the root are a promise to clients: fields are only ever added, and every field
//! that names a kind is a string, so that a new kind breaks no reader. They know nothing of the
//! IRs; the `convert` feature adds the code that does.

mod dot;
mod json;

pub use json::*;
