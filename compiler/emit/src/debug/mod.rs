//! DWARF: version 5, and for older tools versions 2 to 4.
//!
//! Each function gets a [`Description`] on its own thread, in plain offsets. [`write`] then makes one compilation
//! unit of them all.

mod aranges;
mod description;
mod entries;
mod expression;
mod function;
mod line_table;
mod lines;
mod lists;
mod locations;
mod macros;
mod older;
mod sections;
mod split;
mod types;
mod unit;

pub use description::Description;
pub use line_table::first_file_number;
pub use lines::Row;
pub use locations::{LocatedVariable, Stretch};
pub use sections::{Field, Referent, Written};
pub use unit::{Addressing, write};
