//! Runs work on a deep stack, and turns panics into values.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The parser and the gimplifier recurse as deeply as the source nests. Only touched pages cost.
pub const STACK_BYTES: usize = 256 << 20;

/// Stays on this thread: another would take longer to start than a small file takes to compile.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch(|| stacker::grow(STACK_BYTES, work))
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(panic_message)
}

fn panic_message(panic: Box<dyn std::any::Any + Send>) -> String {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic").into()
}
