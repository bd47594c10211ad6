//! Replies about contacts and chats.

use serde::{Deserialize, Serialize};

use crate::model::Millis;
use crate::model::id::{ContactId, MessageId, OrgId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ContactView {
    pub name: String,
    pub id: ContactId,
    /// Whether this device is connected to any of theirs.
    pub online: bool,
    /// They have removed the person.
    pub left: bool,
    pub orgs: Vec<String>,
    /// The person's agents that they may use.
    pub agents: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OrgView {
    pub name: String,
    pub id: OrgId,
    pub members: Vec<String>,
    pub agents: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatLine {
    pub id: MessageId,
    pub at: Millis,
    /// `me`, or the contact's name.
    pub from: String,
    pub text: String,
    /// The name of the secretary that wrote it for them.
    pub secretary: Option<String>,
    pub delivered: bool,
}
