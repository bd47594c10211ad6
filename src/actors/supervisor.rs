//! Supervision. actix's own supervisor doesn't survive a panic, so this one is ours.
//!
//! An actor starts when it is first needed. One that panics is dropped and built again from the
//! store, after a growing pause. One that keeps panicking is given up on, visibly.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use actix::{Actor, Addr, AsyncContext, Context, Handler, Message};
use futures_util::FutureExt;
use tokio::sync::watch;

use super::Host;
use crate::locale::{Fault, Result};
use crate::phrase;

/// One more panic than this within [`WINDOW`], and the actor is left down for as long again.
pub const RESTARTS_MAX: usize = 5;
const WINDOW: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(10);

pub trait Supervised: Actor<Context = Context<Self>> {
    type Key: Copy + Debug + Eq + Hash + Send + Sync;
    const NAME: &str;

    fn registry(host: &Host) -> &Registry<Self>;

    async fn build(host: Host, key: Self::Key) -> Result<Self>;

    /// Called when the supervisor gives up, to tell the person more than `node status` does.
    async fn abandon(_host: Host, _key: Self::Key, _why: Fault) {}
}

enum Slot<A: Actor> {
    Starting,
    Up(Addr<A>),
    Down(Fault),
}

/// The living actors of one kind. It outlives them, so a restart costs their siblings nothing.
pub struct Registry<A: Supervised>(Mutex<HashMap<A::Key, watch::Receiver<Slot<A>>>>);

impl<A: Supervised> Default for Registry<A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<A: Supervised> Registry<A> {
    pub fn keys(&self) -> Vec<A::Key> {
        self.slots().keys().copied().collect()
    }

    pub fn given_up(&self) -> Vec<Fault> {
        let fault = |slot: &watch::Receiver<Slot<A>>| match &*slot.borrow() {
            Slot::Down(fault) => Some(fault.clone()),
            _ => None,
        };
        self.slots().values().filter_map(fault).collect()
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<A::Key, watch::Receiver<Slot<A>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host {
    /// Delivers a message, and starts the actor if need be. If the actor ends before it answers,
    /// the fault is `again`: whether the message took effect is unknown, and its id says on a retry.
    pub(super) async fn send<A, M, T>(&self, key: A::Key, message: M) -> Result<T>
    where
        A: Supervised + Handler<M>,
        M: Message<Result = Result<T>> + Send + 'static,
        T: Send + 'static,
    {
        self.address::<A>(key).await?.send(message).await.map_err(|_| phrase!("again"))?
    }

    /// Waits for the actor to be built.
    pub(super) async fn address<A: Supervised>(&self, key: A::Key) -> Result<Addr<A>> {
        match self.slot::<A>(key, || None).wait_for(|slot| !matches!(slot, Slot::Starting)).await.as_deref() {
            Ok(Slot::Up(address)) => Ok(address.clone()),
            Ok(Slot::Down(fault)) => Err(fault.clone()),
            _ => Err(phrase!("again")),
        }
    }

    pub(super) fn start<A: Supervised>(&self, key: A::Key) {
        self.slot::<A>(key, || None);
    }

    /// Starts an actor of which the store knows nothing yet.
    pub(super) fn start_new<A: Supervised>(&self, key: A::Key, first: impl FnOnce() -> A + Send + 'static) {
        self.slot(key, || Some(first()));
    }

    fn slot<A: Supervised>(
        &self,
        key: A::Key,
        first: impl FnOnce() -> Option<A> + Send + 'static,
    ) -> watch::Receiver<Slot<A>> {
        let begin = || {
            let (slot, watcher) = watch::channel(Slot::Starting);
            let host = self.clone();
            self.arbiter.spawn_fn(move || _ = actix::spawn(supervise(host, key, first(), slot)));
            watcher
        };
        A::registry(self).slots().entry(key).or_insert_with(begin).clone()
    }
}

/// Ends the actor as a panic would, to have it built again from the store.
pub fn crash(why: &Fault) -> ! {
    tracing::error!("{why}");
    std::panic::resume_unwind(Box::new(()))
}

async fn supervise<A: Supervised>(host: Host, key: A::Key, mut first: Option<A>, slot: watch::Sender<Slot<A>>) {
    let mut panics: Vec<Instant> = Vec::new();
    while !live(&host, key, first.take(), &slot).await {
        slot.send_replace(Slot::Starting);
        panics.retain(|at| at.elapsed() < WINDOW);
        panics.push(Instant::now());
        if panics.len() > RESTARTS_MAX {
            let fault = phrase!("actor-failed", actor = A::NAME, log = host.home.log().display());
            tracing::error!(actor = A::NAME, ?key, "keeps panicking; giving up for now");
            _ = AssertUnwindSafe(A::abandon(host.clone(), key, fault.clone())).catch_unwind().await;
            slot.send_replace(Slot::Down(fault));
            tokio::time::sleep(WINDOW).await;
        } else {
            tracing::error!(actor = A::NAME, ?key, "panicked; restarting");
            tokio::time::sleep(FIRST_PAUSE * (1 << panics.len())).await;
        }
        slot.send_replace(Slot::Starting);
    }
    A::registry(&host).slots().remove(&key);
}

/// Runs one incarnation. Returns whether it ended without a panic.
async fn live<A: Supervised>(host: &Host, key: A::Key, first: Option<A>, slot: &watch::Sender<Slot<A>>) -> bool {
    let built = match first {
        Some(actor) => Ok(Ok(actor)),
        None => AssertUnwindSafe(A::build(host.clone(), key)).catch_unwind().await,
    };
    let actor = match built {
        Ok(Ok(actor)) => actor,
        Ok(Err(fault)) => {
            slot.send_replace(Slot::Down(fault));
            return true;
        }
        Err(_) => return false,
    };
    let context = Context::new();
    slot.send_replace(Slot::Up(context.address()));
    let mut running = context.into_future(actor);
    let calm = AssertUnwindSafe(&mut running).catch_unwind().await.is_ok();
    // Dropping a context polls it once more, which could panic again.
    _ = catch_unwind(AssertUnwindSafe(|| drop(running)));
    calm
}
