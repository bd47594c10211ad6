//! The actors: thin shells that feed the model and carry out its effects.
//!
//! Invariant: they share one thread, so none waits for a commit, a process or a file outside the
//! node's own folder without yielding it. None keeps anything that it couldn't rebuild from the store.

mod abroad;
mod agent;
mod complaints;
mod contact;
mod door;
mod feed;
mod follow;
mod gateway;
mod host;
mod link;
mod mail;
mod moving;
mod node;
mod notifier;
mod peers;
mod presence;
mod removal;
mod restored;
mod router;
mod runner;
mod secretary;
mod session;
mod supervisor;
#[cfg(test)]
mod tests;

pub use self::follow::Follower;
pub use self::gateway::Entrance;
pub use self::host::{Host, News, Settings};
pub use self::router::Router;
use crate::home::now;
