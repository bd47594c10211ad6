//! Edits that wait for a device that is off. They travel in their sender's control log, so any
//! member can carry them, and the device that they are for answers in its own.

use serde::{Deserialize, Serialize};

use super::agent::AgentEdit;
use super::id::{AgentId, DeviceId, RequestId, SessionId};
use super::request::{AgentSet, Request, SessionFile, SessionSet};
use super::session::{Choice, FilingEdit};
use super::text::{headline, listed};
use super::{Merge, Millis};
use crate::locale::Fault;

/// More than this for one account are refused.
pub const PENDING_MAX: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub id: RequestId,
    pub from: DeviceId,
    pub to: DeviceId,
    /// Later than that of any which its sender knew, whatever the clocks say.
    pub at: Millis,
    pub edit: Edit,
}

/// What can wait. An approval or a message that arrived late would be wrong.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Agent {
        agent: AgentId,
        /// The revision that the sender had.
        seen: u64,
        base_revision: Option<u64>,
        edit: Box<AgentEdit>,
    },
    Choice(SessionId, Choice),
    Filing(SessionId, FilingEdit),
}

/// A later one wins over an earlier.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    /// It stays in sight until the person has decided.
    Refused(Fault),
    Dropped,
    Applied,
}

/// All that is known of one edit. Its outcome can arrive ahead of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slip {
    pub pending: Option<Pending>,
    pub outcome: Option<Outcome>,
}

impl Merge for Slip {
    fn merge(&mut self, other: Self) {
        self.pending = self.pending.take().or(other.pending);
        self.outcome = self.outcome.take().max(other.outcome);
    }
}

/// An edit that isn't done with, and why it was refused, if it was.
pub type Open = (Pending, Option<Fault>);

impl Slip {
    pub fn open(self) -> Option<Open> {
        match self.outcome {
            None => Some((self.pending?, None)),
            Some(Outcome::Refused(why)) => Some((self.pending?, Some(why))),
            Some(Outcome::Dropped | Outcome::Applied) => None,
        }
    }
}

impl Edit {
    pub fn agent(&self) -> Option<AgentId> {
        if let Self::Agent { agent, .. } = self { Some(*agent) } else { None }
    }

    pub fn session(&self) -> Option<SessionId> {
        if let Self::Choice(session, _) | Self::Filing(session, _) = self { Some(*session) } else { None }
    }

    /// Such as `model: sonnet, effort: low`.
    pub fn summary(&self) -> String {
        let fields = match self {
            Self::Agent { edit, .. } => serde_json::to_value(edit),
            Self::Choice(_, choice) => serde_json::to_value(choice),
            Self::Filing(_, edit) => serde_json::to_value(edit),
        };
        let fields = fields.expect("edits are plain data");
        let fields = [&fields, &fields["engine"]].into_iter().flat_map(|it| it.as_object()).flatten();
        listed(fields.filter_map(|(name, value)| match value {
            _ if matches!(&**name, "engine" | "confirmed") => None,
            serde_json::Value::Null => None,
            serde_json::Value::Array(list) if list.is_empty() && name != "scope" => None,
            serde_json::Value::String(text) => Some(format!("{name}: {}", headline(text))),
            value => Some(format!("{name}: {value}")),
        }))
    }
}

/// As a new request, which takes no account of what has changed meanwhile.
impl From<Edit> for Request {
    fn from(edit: Edit) -> Self {
        match edit {
            Edit::Agent { agent, edit, .. } => {
                AgentSet { agent: agent.to_string(), base_revision: None, edit: *edit }.into()
            }
            Edit::Choice(session, Choice { model, effort }) => {
                SessionSet { session: session.to_string(), model, effort, mode: None, confirmed: false }.into()
            }
            Edit::Filing(session, edit) => SessionFile { session: session.to_string(), edit }.into(),
        }
    }
}
