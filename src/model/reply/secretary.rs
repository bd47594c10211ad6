//! Replies about the secretary and its hand-off profiles.

use serde::{Deserialize, Serialize};

use crate::model::Millis;
use crate::model::agent::{Engine, Mode};
use crate::model::handoff::{Facts, Verdict};
use crate::model::id::{ItemId, SessionId};
use crate::model::secretary::Level;
use crate::model::session::Usage;

words! {
    SecretaryState {
        Off = "off",
        Stopped = "stopped",
        Idle = "idle",
        Working = "working",
        Offline = "offline",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SecretaryView {
    pub state: SecretaryState,
    pub name: String,
    /// Whether its chat messages carry its name.
    pub signs: bool,
    pub instructions: String,
    #[serde(flatten)]
    pub engine: Engine,
    pub mode: Mode,
    /// For these two, 0 is never.
    pub rotate_after_seconds: u64,
    pub recap_after_seconds: u64,
    pub today: Usage,
    pub device: Option<String>,
    pub level: Level,
    pub session: Option<SessionId>,
    pub handoff: String,
    /// Items that it holds.
    pub holding: usize,
    /// Its requests that wait for the person.
    pub awaiting: usize,
    /// After a change: the holder, if it couldn't be told, and so goes on as before until it hears.
    pub pending: Option<String>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub enum TakeBack {
    Taken,
    /// The secretary can still act on the item until `device` hears of it.
    Pending {
        device: String,
    },
    TooLate {
        done: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HandoffView {
    pub name: String,
    pub active: bool,
    pub builtin: bool,
    /// By the secretary.
    pub suggested: bool,
    pub revision: u64,
    pub description: String,
    /// As TOML.
    pub rules: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    pub text: String,
    /// One for each rule that can never match.
    pub doubts: Vec<String>,
}

words! {
    /// What really became of an item.
    Fate {
        Kept = "kept",
        Handed = "handed",
        Routed = "routed",
        Taken = "taken",
    }
}

/// What a profile would have done with a past item.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trial {
    pub id: ItemId,
    pub title: String,
    #[serde(flatten)]
    pub facts: Facts,
    pub verdict: Verdict,
    pub rule: Option<usize>,
    pub fate: Fate,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardView {
    pub queued: Vec<CardView>,
    pub working: Vec<CardView>,
    pub needs_you: Vec<CardView>,
    pub done: Vec<CardView>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CardView {
    /// A session's if it is `followed`, and otherwise an item's.
    pub id: uuid::Uuid,
    pub title: String,
    pub note: Option<String>,
    /// An agent or a contact.
    pub from: String,
    /// Where the secretary dealt with it.
    pub conversation: Option<SessionId>,
    pub followed: bool,
    /// It is with the secretary, and so can be taken back.
    pub handed: bool,
    /// By the secretary.
    pub opened: bool,
}

words! {
    DeedOutcome {
        Done = "done",
        /// It waits for the person.
        Asked = "asked",
        Declined = "declined",
        /// It asked, and that lost its point before the person answered.
        Withdrawn = "withdrawn",
        Refused = "refused",
        /// It set out, and no answer has come.
        Unknown = "unknown",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeedView {
    pub id: ItemId,
    pub at: Millis,
    pub action: String,
    pub item: Option<ItemId>,
    pub rule: String,
    pub level: Level,
    pub device: String,
    pub outcome: DeedOutcome,
    pub detail: Option<String>,
    /// The device that took over didn't know of it.
    pub cut_off: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RecapView {
    /// `None` if nothing had happened.
    pub text: Option<String>,
    pub at: Option<Millis>,
}
