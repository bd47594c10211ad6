//! Which records hold text that can be deleted, and which records delete it.
//!
//! Invariant: once a record is outdated, a device that never folded it lacks nothing that it needs.

use super::id::{ContactId, ItemId, MemoryId, SessionId, SubjectId};
use super::item::{Item, Marks, Matter, Other, Phase};
use super::memory::Memory;
use super::record::Record;

/// A record's place among those with text about one thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edition {
    pub subject: SubjectId,
    pub number: u64,
}

enum Subject<'a> {
    Session(SessionId),
    Stay(ContactId, SessionId),
    Item(ItemId),
    Memory(MemoryId),
    Workflow(&'a str),
    RunsOf(&'a str),
}

impl Subject<'_> {
    fn edition(self, number: u64) -> Edition {
        let subject = match self {
            Self::Session(id) => SubjectId::derive(&[b"session", id.as_ref()]),
            Self::Stay(owner, id) => SubjectId::derive(&[b"stay", owner.as_ref(), id.as_ref()]),
            Self::Item(id) => SubjectId::derive(&[b"item", id.as_ref()]),
            Self::Memory(id) => SubjectId::derive(&[b"memory", id.as_ref()]),
            Self::Workflow(name) => SubjectId::derive(&[b"workflow", name.as_bytes()]),
            Self::RunsOf(name) => SubjectId::derive(&[b"runs", name.as_bytes()]),
        };
        Edition { subject, number }
    }

    /// For what is kept until all of it goes.
    fn any(self) -> Edition {
        self.edition(0)
    }

    fn end(self) -> Edition {
        self.edition(u64::MAX)
    }

    fn of_item(item: &Item) -> Option<Self> {
        match (&item.matter, item.session, item.other) {
            // The ledger is told from these.
            (Matter::Confirm(_), ..) => None,
            (Matter::Review, ..) => Some(Self::Item(item.id)),
            (_, session, Some(Other::Owner(owner))) => session.map(|session| Self::Stay(owner, session)),
            (_, session, _) => session.map(Self::Session),
        }
    }
}

impl Edition {
    pub fn of_session(id: SessionId) -> Self {
        Subject::Session(id).any()
    }

    /// Outdates the answer to the item, and what the secretary has noted on it.
    pub fn after_item(id: ItemId) -> Self {
        Subject::Item(id).end()
    }
}

impl Record {
    /// `None` if it is kept for good.
    pub fn edition(&self) -> Option<Edition> {
        Some(match self {
            Self::Session(session) => Subject::Session(session.id).any(),
            Self::Slip { slip, .. } => Subject::Session(slip.pending.as_ref()?.edit.session()?).any(),
            Self::Stay { owner, session, stay: Some(_) } => Subject::Stay(*owner, *session).any(),
            Self::Item { marks: Marks { item: Some(item), .. }, .. } => Subject::of_item(item)?.any(),
            Self::Item { id, marks: Marks { closed: Some(_), .. } } => Subject::Item(*id).any(),
            Self::Item { id, marks } if matches!(marks.custody.phase, Phase::Returned(_)) => Subject::Item(*id).any(),
            Self::Memory { id, memory } => Subject::Memory(*id).edition(memory.at),
            Self::Workflow { name, workflow } => Subject::Workflow(name).edition(workflow.at),
            Self::Run(run) => Subject::RunsOf(&run.workflow).edition(run.saved),
            _ => return None,
        })
    }

    /// Every device erases the editions that come before these.
    pub fn outdates(&self) -> Vec<Edition> {
        match self {
            Self::Deleted(session) => vec![Subject::Session(*session).end()],
            Self::Forgotten(items) => items.iter().copied().map(Edition::after_item).collect(),
            Self::Stay { owner, session, stay: None } => vec![Subject::Stay(*owner, *session).end()],
            Self::Memory { id, memory } => {
                let is_reviewed = memory.value.as_ref().is_none_or(|memory| memory.doubt.is_none());
                self.edition().into_iter().chain(is_reviewed.then(|| Edition::after_item(Memory::item(*id)))).collect()
            }
            Self::Workflow { name, workflow } => {
                let runs = workflow.value.is_none().then(|| Subject::RunsOf(name).edition(workflow.at));
                self.edition().into_iter().chain(runs).collect()
            }
            _ => Vec::new(),
        }
    }
}
