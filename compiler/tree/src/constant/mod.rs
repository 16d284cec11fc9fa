//! Computing at compile time: folding operators, evaluating static initializers, and laying out their bytes.

pub(crate) mod contents;
mod evaluate;
mod image;
pub(crate) mod scalar;
