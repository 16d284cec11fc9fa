//! Questions that passes ask about a function. Nothing here changes one.

pub mod alias;
pub mod behavior;
pub mod cost;
pub mod effects;
pub mod facts;
pub mod memory;
pub mod range;
