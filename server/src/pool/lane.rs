//! A fixed number of places to run in, with a bounded, first-come queue.

use std::sync::Arc;

use gimlet_client::{Cause, Problem};
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{config::Limits, metrics::Metrics};

pub struct Lane {
    places: Arc<Semaphore>,
    limits: Limits,
    running: Gauge,
    waiting: Gauge,
}

/// The right to run one job.
pub struct Place {
    _permit: OwnedSemaphorePermit,
    _counted: Counted,
}

impl Lane {
    pub fn new(name: &'static str, places: usize, limits: Limits, metrics: &Metrics) -> Self {
        let running = metrics.running.get_or_create_owned(&[("lane", name)]);
        let waiting = metrics.waiting.get_or_create_owned(&[("lane", name)]);
        Self { places: Arc::new(Semaphore::new(places)), limits, running, waiting }
    }

    pub fn try_enter(&self) -> Option<Place> {
        self.places.clone().try_acquire_owned().ok().map(|permit| self.place(permit))
    }

    pub async fn enter(&self) -> Result<Place, Problem> {
        if let Some(place) = self.try_enter() {
            return Ok(place);
        }
        let (_waiting, ahead) = Counted::new(&self.waiting);
        if ahead >= self.limits.max_queue {
            let problem = Cause::Busy.because("the queue is full");
            return Err(problem.with_limit("max-queue", self.limits.max_queue));
        }
        match tokio::time::timeout(self.limits.time(), self.places.clone().acquire_owned()).await {
            Ok(Ok(permit)) => Ok(self.place(permit)),
            _ => {
                let problem = Cause::Busy.because("no worker became free in time");
                Err(problem.with_limit("max-time", self.limits.max_time))
            }
        }
    }

    fn place(&self, permit: OwnedSemaphorePermit) -> Place {
        Place { _permit: permit, _counted: Counted::new(&self.running).0 }
    }
}

/// Adds one to a gauge for as long as it lives.
struct Counted(Gauge);

impl Counted {
    /// Also returns the count before.
    fn new(gauge: &Gauge) -> (Self, u64) {
        (Self(gauge.clone()), gauge.inc() as u64)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
