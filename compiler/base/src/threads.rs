//! Runs work on threads with deep stacks, and turns panics into values.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::thread::{Builder, Scope, ScopedJoinHandle};

/// The parser and the gimplifier recurse as deeply as the source nests. Only touched pages cost.
pub const STACK_BYTES: usize = 256 << 20;

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> std::io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)
}

/// Stays on this thread: another would take longer to start than a small file takes to compile.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch(|| stacker::grow(STACK_BYTES, work))
}

/// Maps the items on up to `threads` threads, this one among them. Items are begun in order, so
/// the work on one may wait for that on an earlier one.
pub fn map<Item: Send, Output: Send>(
    threads: usize,
    items: Vec<Item>,
    work: impl Fn(Item) -> Output + Sync,
) -> Vec<Output> {
    let helpers = threads.min(items.len()).saturating_sub(1);
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("nothing panics under the lock").next();
    let drain =
        || std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect::<Vec<_>>();
    let mut outputs = std::thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let helpers: Vec<_> = (0..helpers).filter_map(|_| spawn(scope, drain).ok()).collect();
        let mut outputs = drain();
        outputs.extend(helpers.into_iter().flat_map(finish));
        outputs
    });
    outputs.sort_by_cached_key(|output| output.0);
    outputs.into_iter().map(|output| output.1).collect()
}

/// Does two things, at once if `is_shared` and a thread can be had.
pub fn join<A, B: Send>(
    is_shared: bool,
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let second = Mutex::new(Some(second));
    let claim = || {
        let work = second.lock().expect("nothing panics under the lock").take();
        work.map(|work| work())
    };
    std::thread::scope(|scope| {
        let helper = is_shared.then(|| spawn(scope, claim).ok()).flatten();
        (first(), claim().or_else(|| finish(helper?)).expect("one of the two has claimed it"))
    })
}

fn finish<T>(helper: ScopedJoinHandle<T>) -> T {
    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// `RAYON_NUM_THREADS`, the usual variable among Rust programs, or one for each core.
pub fn default_count() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked
        .filter(|&count| count > 0)
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(panic_message)
}

fn panic_message(panic: Box<dyn std::any::Any + Send>) -> String {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic").into()
}
