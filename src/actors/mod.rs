//! The actors: thin shells that feed the model and carry out its effects.
//!
//! Invariant: no handler blocks the one thread that they share, and none keeps anything that it
//! couldn't rebuild from the store.

mod agent;
mod door;
mod feed;
mod follow;
mod host;
mod link;
mod node;
mod peers;
mod router;
mod secretary;
mod session;
mod supervisor;
#[cfg(test)]
mod tests;

use std::time::{SystemTime, UNIX_EPOCH};

use actix::{Actor, AtomicResponse, WrapFuture};

pub use self::follow::Follower;
pub use self::host::{Host, Settings};
use crate::model::Millis;

fn now() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as Millis)
}

/// The actor takes no other message until `work` is done, even if its caller has gone.
fn alone<A: Actor, T>(actor: &A, work: impl Future<Output = T> + 'static) -> AtomicResponse<A, T> {
    AtomicResponse::new(Box::pin(work.into_actor(actor)))
}
