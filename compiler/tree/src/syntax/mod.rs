//! The grammar, by recursive descent. Each construct is checked as soon as it has been read.

mod asm;
pub(crate) mod attribute;
pub(crate) mod declaration;
pub(crate) mod declarator;
mod enumeration;
mod expression;
pub(crate) mod function;
pub(crate) mod initializer;
mod label;
mod number;
pub(crate) mod pragma;
mod primary;
pub(crate) mod record;
pub(crate) mod specifiers;
mod statement;
mod string;
mod switch;
mod unit;
