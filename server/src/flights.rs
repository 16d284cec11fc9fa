//! Lets equal requests that arrive together share one piece of work.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use blake3::Hash;
use dashmap::{DashMap, Entry};
use tokio::sync::watch;
use tracing::Instrument;

/// How long work goes on after its last client has left. The page abandons a request at each
/// keystroke, and finishing it is cheaper than replacing a warm worker.
const GRACE: Duration = Duration::from_millis(200);

type Table<T> = Arc<DashMap<Hash, watch::Sender<Option<T>>>>;

pub struct Flights<T>(Table<T>);

impl<T: Clone + Send + Sync + 'static> Flights<T> {
    pub fn new() -> Self {
        Self(Table::default())
    }

    /// The result of the work in flight under `key`, which is `work` if there is none yet.
    /// `None` if that work panicked.
    pub async fn join(
        &self,
        key: Hash,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (mut receiver, sender) = match self.0.entry(key) {
            Entry::Occupied(flight) => (flight.get().subscribe(), None),
            Entry::Vacant(place) => {
                let (sender, receiver) = watch::channel(None);
                place.insert(sender.clone());
                (receiver, Some(sender))
            }
        };
        if let Some(sender) = sender {
            tokio::spawn(Flight { table: self.0.clone(), key, sender }.run(work).in_current_span());
        }
        receiver.wait_for(Option::is_some).await.ok()?.clone()
    }
}

/// Leaves the table when dropped.
struct Flight<T> {
    table: Table<T>,
    key: Hash,
    sender: watch::Sender<Option<T>>,
}

impl<T> Flight<T> {
    async fn run(self, work: impl Future<Output = T>) {
        let work = pin!(work);
        tokio::select! {
            result = work => drop(self.sender.send_replace(Some(result))),
            () = self.abandoned() => {}
        }
    }

    async fn abandoned(&self) {
        loop {
            self.sender.closed().await;
            tokio::time::sleep(GRACE).await;
            // Clients join under the same lock, so none can come between the test and the removal.
            if self.table.remove_if(&self.key, |_, sender| sender.is_closed()).is_some() {
                return;
            }
        }
    }
}

impl<T> Drop for Flight<T> {
    fn drop(&mut self) {
        self.table.remove_if(&self.key, |_, sender| sender.same_channel(&self.sender));
    }
}
