//! The fast lane: what a session says goes to its followers at once, ahead of the store.
//!
//! It promises nothing. A follower that falls behind misses bursts and reads the store instead.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{broadcast, watch};

use crate::model::event::Live;
use crate::model::id::SessionId;

const BURSTS_BUFFERED: usize = 64;

#[derive(Clone)]
pub struct Burst {
    /// A burst that came over a link isn't passed on to another.
    pub hosted_here: bool,
    pub live: Arc<[Live]>,
}

#[derive(Clone, Default)]
pub struct Feed {
    lanes: Arc<Mutex<HashMap<SessionId, broadcast::Sender<Burst>>>>,
    /// How many clients of this node follow each session.
    followers: Arc<watch::Sender<BTreeMap<SessionId, usize>>>,
}

/// While it lives, the peers are asked for the session's bursts.
pub struct Interest {
    feed: Feed,
    session: SessionId,
}

impl Feed {
    pub fn publish(&self, session: SessionId, hosted_here: bool, live: Vec<Live>) {
        if let Some(lane) = self.lanes().get(&session).filter(|_| !live.is_empty()) {
            _ = lane.send(Burst { hosted_here, live: live.into() });
        }
    }

    pub fn subscribe(&self, session: SessionId) -> broadcast::Receiver<Burst> {
        let mut lanes = self.lanes();
        lanes.retain(|_, lane| lane.receiver_count() > 0);
        lanes.entry(session).or_insert_with(|| broadcast::Sender::new(BURSTS_BUFFERED)).subscribe()
    }

    pub fn declare_interest(&self, session: SessionId) -> Interest {
        self.followers.send_modify(|followers| *followers.entry(session).or_default() += 1);
        Interest { feed: self.clone(), session }
    }

    pub fn is_followed(&self, session: SessionId) -> bool {
        self.followers.borrow().contains_key(&session)
    }

    /// The sessions that are followed here, now and after each change.
    pub fn interests(&self) -> impl futures_util::Stream<Item = BTreeSet<SessionId>> + use<> {
        let changes = tokio_stream::wrappers::WatchStream::new(self.followers.subscribe());
        futures_util::StreamExt::map(changes, |followers| followers.into_keys().collect())
    }

    fn lanes(&self) -> MutexGuard<'_, HashMap<SessionId, broadcast::Sender<Burst>>> {
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Interest {
    fn drop(&mut self) {
        self.feed.followers.send_modify(|followers| {
            followers.entry(self.session).and_modify(|count| *count -= 1);
            followers.retain(|_, count| *count > 0);
        });
    }
}
