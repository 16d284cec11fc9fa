//! The threads that help with a compilation.

use std::sync::{Arc, Mutex, OnceLock};

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::threads::STACK_BYTES;

/// Helpers for one thread. They start on first need, and stay for the next job.
pub struct Crew {
    /// The most threads at work, the helped one among them.
    size: Option<usize>,
    default_size: OnceLock<usize>,
    pool: Mutex<Option<Arc<ThreadPool>>>,
}

impl Crew {
    /// Without a size, it has `RAYON_NUM_THREADS` threads, or else one for each core.
    pub const fn new(size: Option<usize>) -> Crew {
        Crew { size, default_size: OnceLock::new(), pool: Mutex::new(None) }
    }

    /// Keeps the helpers if the size is the same.
    pub fn resize(&mut self, size: Option<usize>) {
        if self.size != size {
            *self = Crew::new(size);
        }
    }

    /// Whether [`Crew::join`] will do its two things at once.
    pub fn has_helper(&self) -> bool {
        self.hire(1).is_some()
    }

    /// Maps the items, on this thread too. They are begun in order, so the work on one may wait for
    /// that on an earlier one.
    pub fn map<Item: Send, Output: Send>(
        &self,
        items: Vec<Item>,
        work: impl Fn(Item) -> Output + Sync,
    ) -> Vec<Output> {
        let hired = self.hire(items.len().saturating_sub(1));
        let mut outputs: Vec<Option<Output>> = items.iter().map(|_| None).collect();
        let queue = Mutex::new(items.into_iter().zip(&mut outputs));
        let next = || queue.lock().expect("nothing panics under the lock").next();
        let drain = || std::iter::from_fn(next).for_each(|(item, to)| *to = Some(work(item)));
        match hired {
            Some((pool, helpers)) => alongside(&pool, vec![drain; helpers], drain),
            None => drain(),
        }
        drop(queue);
        outputs.into_iter().map(|output| output.expect("the queue is empty")).collect()
    }

    /// Does `first` on this thread, and `second` on a helper or else afterwards.
    pub fn join<A, B: Send>(
        &self,
        first: impl FnOnce() -> A,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let Some((pool, _)) = self.hire(1) else { return (first(), second()) };
        let mut output = None;
        let own = alongside(&pool, vec![|| output = Some(second())], first);
        (own, output.expect("the helper has ended"))
    }

    /// Up to so many helpers, unless the crew may have none or they cannot start.
    fn hire(&self, wanted: usize) -> Option<(Arc<ThreadPool>, usize)> {
        let size = || self.size.unwrap_or_else(|| *self.default_size.get_or_init(default_size));
        let helpers = if wanted == 0 { 0 } else { wanted.min(size().saturating_sub(1)) };
        let mut pool = self.pool.lock().expect("nothing panics under the lock");
        let hired =
            |pool: &Option<Arc<ThreadPool>>| pool.as_ref().map_or(0, |it| it.current_num_threads());
        if hired(&pool) < helpers {
            let builder = ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES);
            *pool = builder.build().ok().map(Arc::new).or(pool.take());
        }
        pool.clone().zip(Some(helpers.min(hired(&pool))).filter(|&helpers| helpers > 0))
    }
}

/// `RAYON_NUM_THREADS` is the usual variable among Rust programs.
fn default_size() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked
        .filter(|&count| count > 0)
        .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Runs each of the jobs on a helper, and `own` on this thread.
///
/// The helpers keep off this thread's core. Left alone, a kernel that saves power or packs virtual
/// cores keeps them queued there for longer than a small file takes to compile.
fn alongside<T>(pool: &ThreadPool, jobs: Vec<impl FnOnce() + Send>, own: impl FnOnce() -> T) -> T {
    let other_cores = sched_getaffinity(None).map(|mut cores| {
        cores.unset(sched_getcpu());
        cores
    });
    pool.in_place_scope(|scope| {
        for job in jobs {
            scope.spawn(|_| {
                // Where there is no other core, the helper stays.
                let _ = other_cores.map(|cores| sched_setaffinity(None, &cores));
                job();
            });
        }
        // A helper that is queued here cannot leave before it runs.
        std::thread::yield_now();
        own()
    })
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::sync_channel;
    use std::thread::current;

    use super::*;

    #[test]
    fn an_item_may_wait_for_an_earlier_one_on_any_number_of_threads() {
        for size in 1..5 {
            let (crew, sums) = (Crew::new(Some(size)), [const { OnceLock::new() }; 100]);
            let sum_up_to = |last: usize| {
                let before = last.checked_sub(1).map_or(0, |it| *sums[it].wait());
                *sums[last].get_or_init(|| before + last)
            };
            let expected: Vec<_> = (0..100).map(|last| last * (last + 1) / 2).collect();
            assert_eq!(crew.map((0..100).collect(), sum_up_to), expected);
        }
    }

    #[test]
    fn one_helper_serves_job_after_job_at_the_same_time_as_its_caller() {
        let crew = Crew::new(Some(2));
        let helper = || {
            let (sender, receiver) = sync_channel(0);
            crew.join(|| receiver.recv().unwrap(), move || sender.send(current().id()).unwrap()).0
        };
        assert_eq!(helper(), helper());
        assert!(!Crew::new(Some(1)).has_helper());
    }

    #[test]
    fn a_helper_keeps_off_one_core_and_its_caller_stays_free() {
        let cores = || sched_getaffinity(None).unwrap().count();
        let all = cores();
        assert_eq!(Crew::new(Some(2)).join(cores, cores), (all, (all - 1).max(1)));
    }
}
