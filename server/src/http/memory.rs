//! Bounds the memory that requests can make the serving process hold.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gimlet_client::{Cause, Problem};

use crate::config::{Limits, check_size};

/// One request's part of the bytes of all open requests, given back when it is dropped.
pub struct Share {
    total: Arc<AtomicU64>,
    own: AtomicU64,
}

impl Share {
    pub fn new(total: Arc<AtomicU64>) -> Self {
        Self { total, own: AtomicU64::new(0) }
    }

    pub fn take(&self, bytes: usize, limits: &Limits) -> Result<(), Problem> {
        let bytes = bytes as u64;
        self.own.fetch_add(bytes, Relaxed);
        if self.total.fetch_add(bytes, Relaxed) + bytes <= limits.max_held {
            return Ok(());
        }
        let problem = Cause::Busy.because("too many large requests are open");
        Err(problem.with_limit("max-held", limits.max_held))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.total.fetch_sub(*self.own.get_mut(), Relaxed);
    }
}

/// A value of two bytes takes thirty or more once parsed, so their number has a limit of its own.
pub fn check_values(count: usize, things: &str, limits: &Limits) -> Result<(), Problem> {
    check_size(count, things, "max-values", limits.max_values)
}

/// About how many values `json` holds: its commas and opening brackets outside strings.
pub fn count_json_values(json: &[u8]) -> usize {
    let (mut count, mut in_string) = (0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}
