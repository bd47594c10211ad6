//! Replies about memory, usage, search, changes, imports, notifications and checks.

use serde::{Deserialize, Serialize};

use crate::model::Millis;
use crate::model::event::Seq;
use crate::model::id::{MemoryId, MessageId, SessionId};
use crate::model::item::Kind;
use crate::model::session::Usage;

words! {
    NoteOutcome {
        Saved = "saved",
        Merged = "merged",
        Review = "review",
        Rejected = "rejected",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Noted {
    pub outcome: NoteOutcome,
    pub reason: String,
    pub id: Option<MemoryId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MemoryView {
    pub id: MemoryId,
    pub topic: Option<String>,
    pub title: String,
    pub text: String,
    pub updated: Millis,
    /// Why it awaits review, if it does.
    pub review: Option<String>,
    /// Those that accepting it has deleted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UsageView {
    pub total: Usage,
    /// The earliest first. In the others, the most tokens come first.
    pub days: Vec<UsageRow>,
    pub agents: Vec<UsageRow>,
    pub sessions: Vec<UsageRow>,
    pub models: Vec<UsageRow>,
    pub devices: Vec<UsageRow>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct UsageRow {
    pub name: String,
    #[serde(flatten)]
    pub usage: Usage,
}

/// It has either `session` and `seq`, or `message`, or `memory`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hit {
    pub session: Option<SessionId>,
    pub seq: Option<Seq>,
    pub message: Option<MessageId>,
    pub memory: Option<MemoryId>,
    /// A session's title, a contact's name or a memory's title.
    pub title: String,
    pub at: Millis,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiffView {
    /// Against the last commit, as git prints it.
    pub diff: String,
    /// Files that git neither tracks nor ignores.
    pub untracked: Vec<String>,
    /// There was more.
    pub cut: bool,
}

/// A conversation from a program's own terminal.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PastView {
    pub id: String,
    pub title: String,
    pub updated: Millis,
    pub problem: Option<String>,
}

/// Of one device.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NotificationsView {
    pub desktop: bool,
    pub webhook: Option<String>,
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Check {
    pub name: String,
    pub fine: bool,
    /// With the next step, if it isn't fine.
    pub detail: String,
}
