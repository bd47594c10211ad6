//! What a device's control log holds.
//!
//! Invariant: records give the same views in whatever order they are folded. Each is either a
//! whole value with a revision, or a part of something that implements [`Merge`](super::Merge).

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::device::Device;
use super::handoff::Profile;
use super::id::{AccountId, ContactId, DeviceId, ItemId, LogId, MemoryId, MessageId, RequestId, SessionId};
use super::item::{Closed, Custody, Filed, Item, Marks};
use super::memory::Memory;
use super::outbox::{Outcome, Pending, Slip};
use super::people::chat::{Envelope, Message};
use super::people::sharing::Stay;
use super::people::{Contact, Org, Roster};
use super::secretary::ledger::Deed;
use super::secretary::{Secretary, Watch};
use super::session::{Session, Spent};
use super::workflow::{Run, Workflow};
use super::{Latest, Millis};
use crate::locale::Phrase;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    Device(Device),
    /// The writer reached a device at an address that the device doesn't publish.
    Reached {
        device: DeviceId,
        address: SocketAddr,
    },
    /// A name that any member has given a device, in place of the one that it joined with.
    DeviceNamed(DeviceId, Latest<String>),
    AccountNamed(AccountId, Latest<String>),
    /// Nothing more that it signs is taken, beyond the lengths that any member has `accepted`.
    Removed {
        device: DeviceId,
        accepted: Vec<(LogId, u64)>,
    },
    Slip {
        id: RequestId,
        slip: Slip,
    },
    Agent(Agent),
    Session(Box<Session>),
    /// Every device drops the session and its log, and refuses both from then on.
    Deleted(SessionId),
    /// The items of a deleted session, for a device that never saw them whole but has an answer or a note.
    Forgotten(Vec<ItemId>),
    Item {
        id: ItemId,
        marks: Marks,
    },
    /// Named by account, so that a device that joins another leaves its own secretary behind.
    Secretary {
        account: AccountId,
        change: Box<Secretary>,
    },
    /// `None` deletes it.
    Handoff {
        account: AccountId,
        name: String,
        profile: Latest<Option<Profile>>,
    },
    /// `None` deletes it.
    Memory {
        id: MemoryId,
        memory: Latest<Option<Memory>>,
    },
    /// `None` deletes it.
    Workflow {
        name: String,
        workflow: Latest<Option<Workflow>>,
    },
    Run(Box<Run>),
    Watch(Watch),
    Deed(Box<Deed>),
    Spent(Spent),
    Contact(Contact),
    Org(Org),
    Roster(Roster),
    Chat {
        id: MessageId,
        envelope: Envelope,
    },
    /// Of a session of the person's with a contact's agent. `None`, for good, once they delete it.
    Stay {
        owner: ContactId,
        session: SessionId,
        stay: Option<Stay>,
    },
    /// This request has taken effect, and a repeat of it must not.
    Applied(RequestId),
}

impl Record {
    /// Whether it can change who is a contact, or what one is to be sent.
    pub fn concerns_people(&self) -> bool {
        match self {
            Self::Session(session) => session.guest.is_some(),
            Self::Item { .. } | Self::Applied(_) | Self::Secretary { .. } | Self::Reached { .. } => false,
            Self::Handoff { .. } | Self::Watch(_) | Self::Deed(_) | Self::Spent(_) | Self::Memory { .. } => false,
            Self::Workflow { .. } | Self::Run(_) => false,
            _ => true,
        }
    }

    pub fn chat(message: Message) -> Self {
        Self::Chat {
            id: message.id,
            envelope: Envelope { delivered: message.writer.is_none(), message: Some(message) },
        }
    }

    pub fn receipt(id: MessageId) -> Self {
        Self::Chat { id, envelope: Envelope { message: None, delivered: true } }
    }

    pub fn defer(pending: Pending) -> Self {
        Self::Slip { id: pending.id, slip: Slip { pending: Some(pending), outcome: None } }
    }

    pub fn settle(id: RequestId, outcome: Outcome) -> Self {
        Self::Slip { id, slip: Slip { pending: None, outcome: Some(outcome) } }
    }

    pub fn raise(item: Item, custody: Custody) -> Self {
        Self::Item { id: item.id, marks: Marks { item: Some(item), closed: None, custody } }
    }

    /// All of it, for a device that has to act on its custody and may not have the item yet.
    pub fn repeat(Filed { item, closed, custody }: Filed) -> Self {
        Self::Item { id: item.id, marks: Marks { item: Some(item), closed, custody } }
    }

    pub fn close(id: ItemId, at: Millis, why: Phrase) -> Self {
        Self::Item { id, marks: Marks { closed: Some(Closed { at, why }), ..Marks::default() } }
    }

    pub fn custody(id: ItemId, custody: Custody) -> Self {
        Self::Item { id, marks: Marks { custody, ..Marks::default() } }
    }
}
