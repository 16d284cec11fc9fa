//! Tokens to a typed tree, in one pass: the parser, C's type rules, layout and constant evaluation.
//!
//! The result is a [`Unit`], whose nodes lie flat in vectors, and the unit's symbols with their linkage and
//! initial data. Every error in the program is found here; a unit without errors can always be lowered.

mod builtin;
mod decl;
mod expr;
mod list;
mod stmt;
mod types;
mod unit;

pub use builtin::Builtin;
pub use decl::*;
pub use expr::*;
pub use list::List;
pub use stmt::*;
pub use types::*;
pub use unit::Unit;
