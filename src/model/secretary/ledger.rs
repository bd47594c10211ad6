//! The ledger: every action that the secretary took, asked for or was refused.
//!
//! Invariant: a deed is on disk before its action sets out, so no crash hides one.

use serde::{Deserialize, Serialize};

use super::{Level, Reign};
use crate::locale::{Fault, Phrase};
use crate::model::id::{DeviceId, ItemId, RequestId, SessionId};
use crate::model::item::{Cause, Custody, Handing};
use crate::model::{Merge, Millis};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Deed {
    /// `None` while it is on its way, and for good if no answer came. It is first, so a later record is greater.
    pub outcome: Option<Outcome>,
    /// Also that of its `confirm` item, if it asked.
    pub id: ItemId,
    pub request: RequestId,
    /// Later than any that its holder knew.
    pub at: Millis,
    pub action: Phrase,
    pub handing: Option<Handing>,
    pub conversation: SessionId,
    pub cause: Cause,
    pub level: Level,
    pub reign: Reign,
    pub holder: DeviceId,
    pub target: DeviceId,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    Refused(Fault),
    /// Its `confirm` item says the rest.
    Asked,
    /// The person said yes, and it has set out.
    Allowed,
    Failed(Fault),
    Done,
}

impl Merge for Deed {
    fn merge(&mut self, other: Self) {
        if other > *self {
            *self = other;
        }
    }
}

impl Deed {
    pub fn may_yet_happen(&self) -> bool {
        matches!(self.outcome, None | Some(Outcome::Allowed))
    }

    /// Whether it is of the item's latest spell with the secretary, and more than handing it back.
    pub fn changes_something_for(&self, custody: &Custody) -> bool {
        self.handing.is_some_and(|handing| handing.round >= custody.handed_in) && self.action.key() != "action-return"
    }

    /// Holders on either side of a take-over give their calls for an item the same ids.
    pub fn contests(&self, other: &Self) -> bool {
        self.id != other.id && (self.request, self.target) == (other.request, other.target) && !other.was_refused()
    }

    pub fn was_refused(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Refused(_)))
    }
}
