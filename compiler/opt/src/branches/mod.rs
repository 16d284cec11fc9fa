//! Passes that make a function branch less.

pub mod combine;
pub mod convert;
pub mod table;
pub mod thread;
