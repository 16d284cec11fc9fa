//! C's rules: each function here checks a construct that has been read, and builds its nodes.

mod access;
mod array;
pub(crate) mod assign;
mod atomic;
mod build;
mod call;
mod cast;
mod compare;
mod conditional;
mod convert;
pub(crate) mod linkage;
mod operator;
mod record;
mod redeclare;
mod type_attribute;
