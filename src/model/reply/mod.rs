//! What requests answer with. These are the JSON of the API and of `--json`.

mod people;
mod secretary;
mod workday;
mod workflow;

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

pub use self::people::*;
pub use self::secretary::*;
pub use self::workday::*;
pub use self::workflow::*;
use super::Millis;
use super::agent::{Mode, Program, Skills};
use super::attachment::Attachment;
use super::device::Role;
use super::event::Seq;
use super::id::{AgentId, BrowserId, DeviceId, ItemId, RequestId, SessionId};
use super::item::Kind;
use super::line::Author;
use super::offer::{Entry, Models};
use super::question::Question;
use super::session::{Applies, GoalStatus, Limit, State, Usage, WorkStatus};
use crate::locale::{Fault, Language};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Done {}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    /// The same in every language.
    pub code: String,
    pub message: String,
    pub hint: Option<String>,
    /// The parameter that is at fault, if one is known to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}

const FAILURE_BYTES_MAX: usize = 8 << 10;

impl Failure {
    pub fn new(fault: &Fault, language: Language) -> Self {
        // It quotes what it was given, which can be as long as a frame.
        let bounded = |mut text| {
            super::text::clip(&mut text, FAILURE_BYTES_MAX);
            text
        };
        Self {
            code: fault.key().into(),
            message: bounded(language.say(fault)),
            hint: language.hint(fault).map(bounded),
            field: fault.field().map(Into::into),
        }
    }

    /// Whether the same request would go through with `confirmed` set.
    pub fn wants_confirmation(&self) -> bool {
        self.code.starts_with("confirm-")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NodeView {
    pub name: String,
    pub id: DeviceId,
    pub account: Option<String>,
    pub role: Role,
    pub pid: u32,
    pub version: String,
    pub listen: SocketAddr,
    /// With the API's token, for the person only.
    pub web_url: String,
    /// Such as parts of the node that kept crashing, and were given up on.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeviceView {
    pub name: String,
    pub id: DeviceId,
    pub online: bool,
    pub this: bool,
    pub role: Role,
    /// The server through which it is reached, if it isn't directly.
    pub via: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Invitation {
    pub code: String,
    pub valid_seconds: u64,
    pub addresses: Vec<SocketAddr>,
    /// Whether the other device can find this one without an address.
    pub mdns: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WebInvitation {
    pub url: String,
    /// The same, at each of the device's addresses.
    pub urls: Vec<String>,
    pub valid_seconds: u64,
    /// The SHA-256 of a certificate that signs itself, to compare with what the browser shows.
    pub fingerprint: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BrowserView {
    pub id: BrowserId,
    pub name: String,
    pub since: Millis,
}

/// In entries of all logs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HistoryView {
    pub stored: u64,
    /// What devices that are connected have, and this one lacks.
    pub missing: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProgramView {
    pub name: Program,
    pub version: Option<String>,
    pub modes: Vec<Mode>,
    pub profiles: bool,
    pub secretary: bool,
    /// Whether an agent of it can be shared.
    pub guests: bool,
    /// Why it may not run here.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FolderView {
    pub path: String,
    pub parent: Option<String>,
    /// The names of those in it.
    pub folders: Vec<String>,
    /// There were more.
    pub cut: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProfileView {
    pub name: String,
    pub program: Program,
    pub base_url: String,
    pub model: Option<String>,
    pub agents: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AgentView {
    pub id: AgentId,
    pub name: String,
    pub device: String,
    pub owner: String,
    pub description: String,
    pub folder: String,
    pub program: Program,
    pub profile: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub mode: Mode,
    pub trust: bool,
    pub instructions: String,
    pub skills: Skills,
    /// The contacts and organisations that may use it.
    pub scope: Vec<String>,
    /// It is a contact's, who tells only its name, description and program. `device` names them too.
    pub borrowed: bool,
    pub revision: u64,
    pub pending: Vec<PendingView>,
}

/// An edit that its device hasn't applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PendingView {
    pub id: RequestId,
    pub device: String,
    /// An agent as `NAME@DEVICE`, or the start of a session's id.
    pub target: String,
    pub changes: String,
    /// Why the device refused it, if it has.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SkillView {
    #[serde(flatten)]
    pub entry: Entry,
    pub on: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionView {
    pub id: SessionId,
    pub title: String,
    pub agent: String,
    /// It is a conversation of the secretary's, whom `agent` names.
    pub secretary: bool,
    pub device: String,
    /// The contact whose session it is, with an agent of the person's.
    pub guest: Option<String>,
    /// The contact whose agent it is with. `device` names them too.
    pub owner: Option<String>,
    /// While its host is off, `state` is the last that was heard.
    pub online: bool,
    pub state: State,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub mode: Mode,
    pub status: WorkStatus,
    pub labels: Vec<String>,
    pub archived: bool,
    pub queued: usize,
    /// The lines of the messages that are queued. A guest isn't told them.
    pub queue: Vec<Seq>,
    /// Open approvals and questions. For the secretary: its requests.
    pub asks: Vec<ItemId>,
    pub goal: Option<GoalView>,
    pub limit: Limit,
    /// The branch that its git worktree was made with, if it runs in one.
    pub worktree: Option<String>,
    pub usage: Usage,
    pub pending: Vec<PendingView>,
    pub error: Option<String>,
    pub updated: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GoalView {
    pub objective: String,
    pub status: GoalStatus,
    pub rounds: u32,
    pub spent: u64,
    pub budget: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sent {
    /// After `/fork`, the new one.
    #[serde(flatten)]
    pub session: SessionView,
    /// Set if the text was a command that changed a setting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub applies: Option<Applies>,
    /// Set after `/note`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Noted>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AttachmentContent {
    #[serde(flatten)]
    pub attachment: Attachment,
    pub base64: String,
}

/// All that can be picked in one session.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Palette {
    pub commands: Vec<CommandView>,
    #[serde(flatten)]
    pub models: Models,
    pub modes: Vec<Mode>,
    /// Why the program's part is missing, if it is.
    pub problem: Option<String>,
}

words! {
    Group {
        Banz = "banz",
        Program = "program",
        Skill = "skill",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CommandView {
    #[serde(flatten)]
    pub entry: Entry,
    pub group: Group,
    /// Why it can't be used now.
    pub unavailable: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Applied {
    pub applies: Applies,
    /// The device that the change is on its way to, if that is off.
    pub pending: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ItemView {
    pub id: ItemId,
    pub kind: Kind,
    /// A chat's item has none, and no agent or device.
    pub session: Option<SessionId>,
    pub agent: String,
    pub device: String,
    /// The sender of a chat message, or the guest or the owner in a shared agent's session.
    pub contact: Option<String>,
    pub online: bool,
    pub title: String,
    /// Whether something waits for an answer to it. Any other item closes by being read.
    pub blocks: bool,
    /// Whether the secretary could be given it.
    pub can_hand: bool,
    pub holder: Author,
    pub suggested: bool,
    /// What the secretary said when it handed the item back.
    pub note: Option<String>,
    pub raised: Millis,
    /// Why it closed, if it has.
    pub closed: Option<String>,
    /// All of it. Lists leave it out, and the questions too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// Whether it can be allowed for the rest of the session.
    pub for_session: bool,
}
