//! What devices say to each other. Each stream starts with a [`Purpose`] between members, and with
//! an [`Approach`] between contacts.

use serde::{Deserialize, Serialize};

use crate::home::BundleFile;
use crate::locale::Language;
use crate::model::Millis;
use crate::model::agent::{Engine, EngineEdit, Program};
use crate::model::id::{AgentId, ContactId, DeviceId, LogId, RequestId, SessionId};
use crate::model::people::Card;
use crate::model::people::chat::Post;
use crate::model::people::sharing::{Excerpt, Favour, SharedAgent, Stay};
use crate::model::request::Call;
use crate::model::secretary::Claim;
use crate::model::session::Choice;

/// The first frame each way on a connection's first stream.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    /// Random for each start of a node.
    pub boot: u64,
    /// The sender's clock. Nothing rests on it, but the person is told if it is far from ours.
    pub now: Millis,
}

/// Follows the dialler's [`Hello`] between contacts.
#[derive(Debug, Serialize, Deserialize)]
pub struct Calling {
    pub contact: ContactId,
    pub card: Card,
}

/// All that a contact can ask. Each reply is a `Result` whose error is a
/// [`Refusal`](crate::model::people::sharing::Refusal).
#[derive(Debug, Serialize, Deserialize)]
pub enum Approach {
    /// The opener sends [`Tiding`]s for as long as the connection lasts.
    Tidings,
    /// Answered once the message is on disk.
    Chat(Post),
    /// Answered with a [`Stay`]. A repeat with the same id has no second effect.
    Favour(RequestId, Favour),
    /// Answered with lines.
    Read(Excerpt, Language),
    /// Answered again and again, with updates and how many lines are stored.
    Follow(Excerpt, Language),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Tiding {
    Card(Card),
    /// All that are shared with the receiver.
    Agents(Vec<SharedAgent>),
    Stay(Stay),
    Deleted(SessionId),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Purpose {
    /// See [`sync`](super::sync).
    Sync,
    /// The opener sends the set of sessions that it follows, whenever that changes. It gets
    /// `(SessionId, Vec<Live>)` for those, ahead of sync and with no promise of delivery.
    Watch,
    /// Answered by one `Causal<Result<String>>`, which holds JSON.
    Errand(Causal<Errand>),
    /// The files' bytes follow, in order and in pieces. Answered by one `Result<()>`.
    Files(Parcel, Vec<BundleFile>),
    /// Of a log that has forked. Each side sends `Option<(Page, Head)>`, page by page, until two differ.
    Compare(LogId),
    /// A server answers with the set of devices that it is connected to, whenever that changes.
    Neighbours,
    /// A server passes the rest of the stream, which starts with another purpose, to this device.
    Relay(DeviceId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Parcel {
    Transcript { program: Program, conversation: String },
    Attachments(SessionId),
}

/// The receiver first catches up on the sender's control log. So a request finds what its
/// sender knew, and a sender finds what its request did.
#[derive(Debug, Serialize, Deserialize)]
pub struct Causal<T> {
    pub after: (LogId, u64),
    pub body: T,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Errand {
    Call(Box<Call>),
    /// Does nothing but bring both sides up to date.
    CatchUp,
    /// Can the secretary run there with this engine?
    Check(Engine),
    /// To the secretary's holder: move it.
    Move {
        to: DeviceId,
        engine: EngineEdit,
    },
    /// To the device that a claim names: answer once you hold the secretary.
    Hold(Claim),
    /// Could a session with this choice run with that agent there? Answered with its checkout.
    Inspect {
        agent: AgentId,
        choice: Choice,
    },
    /// To the device that a session was handed to: answer once you host it.
    Adopt(SessionId),
}
