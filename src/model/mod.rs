//! Types, rules and state machines.
//!
//! Invariant: nothing here does I/O, reads a clock or draws a random number. Time is an argument,
//! and new ids derive from the id of whatever caused them.

/// An enum whose variants have one spelling on disk, in JSON and on the command line.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        $(#[$meta])*
        pub enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant),+
        }

        impl $crate::model::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.pad($crate::model::Word::word(*self))
            }
        }
    };
}

pub mod access;
pub mod agent;
pub mod attachment;
pub mod checkout;
pub mod device;
pub mod edition;
pub mod event;
pub mod fault;
pub mod handoff;
pub mod id;
pub mod invite;
pub mod item;
pub mod line;
pub mod memory;
pub mod moving;
pub mod offer;
pub mod outbox;
pub mod people;
pub mod profile;
pub mod question;
pub mod record;
pub mod reply;
pub mod request;
pub mod revisions;
pub mod search;
pub mod secretary;
pub mod session;
pub mod slash;
pub mod text;
pub mod workflow;

use std::collections::BTreeMap;

/// Milliseconds since the Unix epoch.
pub type Millis = u64;

pub trait Word: Copy + 'static {
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }
}

/// State that several devices change without asking each other. Merging is commutative,
/// associative and idempotent, so they agree whatever order their logs arrive in.
pub trait Merge {
    fn merge(&mut self, other: Self);
}

/// A setting on which the last writer wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Latest<T> {
    pub at: Millis,
    pub value: T,
}

impl<T> Latest<T> {
    /// Later than what it replaces, even if this device's clock is behind.
    pub fn after(current: Option<&Self>, now: Millis, value: T) -> Self {
        Self { at: current.map_or(now, |current| now.max(current.at.saturating_add(1))), value }
    }
}

/// Keeps the greater value under each key.
pub fn merge_maps<K: Ord, V: Ord>(ours: &mut BTreeMap<K, V>, theirs: BTreeMap<K, V>) {
    for (key, value) in theirs {
        let known = ours.remove(&key);
        ours.extend(known.max(Some(value)).map(|value| (key, value)));
    }
}
