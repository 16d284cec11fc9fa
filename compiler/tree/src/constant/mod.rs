//! Computing at compile time: folding operators, evaluating static initializers, and laying out their bytes.

mod call;
mod complex;
mod constexpr;
pub(crate) mod contents;
pub(crate) mod decimal;
mod evaluate;
mod image;
mod libm;
pub(crate) mod long;
mod precise;
pub(crate) mod scalar;
mod series;
