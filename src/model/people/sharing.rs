//! Shared agents. A guest's session runs and is stored at its owner's. The guest keeps only its
//! [`Stay`], and asks for the rest.

use serde::{Deserialize, Serialize};

use crate::locale::{Fault, Language, Phrase};
use crate::model::Millis;
use crate::model::agent::{Agent, DESCRIPTION_CHARS_MAX, Program};
use crate::model::event::{Answer, Seq};
use crate::model::fault::Class;
use crate::model::id::{AgentId, ContactId, ItemId, SessionId};
use crate::model::item::{Item, Matter, Other};
use crate::model::line::{Author, Line, LineKind, Update};
use crate::model::question::Question;
use crate::model::request::{
    Request, SessionAnswer, SessionInterrupt, SessionLog, SessionNew, SessionSend, SessionStop,
};
use crate::model::session::{Session, State};
use crate::model::text::{headline, name_from};
use crate::phrase;

/// Of one guest on one device. A message that would start one more program is refused.
pub const RUNNING_MAX: usize = 8;
/// Of one guest. They can open more once the owner has deleted some.
pub const SESSIONS_MAX: usize = 1000;
/// Of those that one contact shares, the rest aren't listed.
pub const AGENTS_MAX: usize = 100;
const WAITS_MAX: usize = 4;

/// All that a guest is told of an agent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SharedAgent {
    pub id: AgentId,
    pub name: String,
    pub description: String,
    pub program: Program,
}

/// All that a guest is told of a session of theirs, beside its lines. The highest revision wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stay {
    pub session: SessionId,
    pub revision: u64,
    pub agent: AgentId,
    pub title: String,
    pub state: State,
    pub queued: usize,
    pub events: Seq,
    pub updated: Millis,
    pub waits: Vec<Wait>,
}

/// Something in it that waits for the guest. Approvals wait for the owner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub item: ItemId,
    pub seq: Seq,
    pub about: About,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum About {
    Question(String),
    Reply(String),
    /// Its cause can name the owner's files and endpoints.
    Error,
}

/// All that a guest can ask of a session. Each is answered with its [`Stay`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Favour {
    Open { agent: AgentId, text: Option<String> },
    Send { session: SessionId, text: String, steer: bool },
    Answer { session: SessionId, item: ItemId, answer: Answer },
    Interrupt(SessionId),
    Stop(SessionId),
    Show(SessionId),
}

/// Which lines of a session a guest asks for, as in [`SessionLog`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Excerpt {
    pub session: SessionId,
    pub from: Option<Seq>,
    pub before: Option<Seq>,
    pub limit: Option<usize>,
}

/// All that a guest is told of a line. There is no diff, which shows a file before anything is allowed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GuestLine {
    seq: Seq,
    at: Millis,
    kind: LineKind,
    text: String,
    /// For a message: whether it is the guest's own.
    is_theirs: Option<bool>,
    item: Option<ItemId>,
    questions: Vec<Question>,
}

/// What a guest who follows a session gets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum GuestUpdate {
    Line(GuestLine),
    Delta(LineKind, String),
    Rewind(Seq),
}

/// All that a contact is told of a failure. Unlike a [`Fault`], it carries no words either way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    NotShared,
    Offline,
    TooFast,
    TooMany,
    NotWaiting,
    Unreadable,
    #[serde(other)]
    Failed,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match (fault.class(), fault.key()) {
            (Class::Unknown, _) => Self::NotShared,
            (Class::Offline | Class::Lost, _) | (_, "node-stopping") => Self::Offline,
            (Class::Malformed, _) => Self::Unreadable,
            (_, "contact-too-fast") => Self::TooFast,
            (_, "guest-limit" | "queue-full") => Self::TooMany,
            (_, "not-waiting") => Self::NotWaiting,
            _ => Self::Failed,
        }
    }
}

impl Refusal {
    /// `name` is that of the contact who refused.
    pub fn explained(self, name: &str) -> Fault {
        match self {
            Self::NotShared => phrase!("refused-not-shared", name = name),
            Self::Offline => phrase!("contact-offline", name = name),
            Self::TooFast => phrase!("refused-too-fast", name = name),
            Self::TooMany => phrase!("refused-too-many", name = name, max = RUNNING_MAX),
            Self::NotWaiting => phrase!("not-waiting"),
            Self::Unreadable => phrase!("peer-too-old", device = name),
            Self::Failed => phrase!("refused-failed", name = name),
        }
    }
}

impl From<&Agent> for SharedAgent {
    fn from(agent: &Agent) -> Self {
        let Agent { id, name, description, engine, .. } = agent.clone();
        Self { id, name, description, program: engine.program }
    }
}

impl SharedAgent {
    /// Held to the limits of our own.
    pub fn tamed(self) -> Self {
        Self {
            name: name_from(&self.name),
            description: self.description.chars().take(DESCRIPTION_CHARS_MAX).collect(),
            program: name_from(&self.program.0).into(),
            ..self
        }
    }
}

impl Stay {
    /// `open` are the session's open items.
    pub fn new(session: &Session, agent: AgentId, open: impl Iterator<Item = Item>) -> Self {
        let wait = |item: Item| {
            let (seq, about) = match item.matter {
                Matter::Question(seq) => (seq, About::Question(item.title.to_string())),
                Matter::Reply(seq) => (seq, About::Reply(item.title.to_string())),
                Matter::Error(seq) => (seq, About::Error),
                _ => return None,
            };
            Some(Wait { item: item.id, seq, about })
        };
        Self {
            session: session.id,
            revision: session.revision,
            agent,
            title: session.title.clone(),
            state: session.state,
            queued: session.queue.len(),
            events: session.events,
            updated: session.updated,
            waits: open.filter_map(wait).collect(),
        }
    }

    /// Held to the limits of our own, and to our clock.
    pub fn tamed(mut self, now: Millis) -> Self {
        self.waits.truncate(WAITS_MAX);
        for wait in &mut self.waits {
            if let About::Question(title) | About::Reply(title) = &mut wait.about {
                *title = headline(title);
            }
        }
        Self { title: headline(&self.title), updated: self.updated.min(now), ..self }
    }

    /// For the guest's inbox.
    pub fn items(&self, owner: ContactId) -> impl Iterator<Item = Item> {
        self.waits.iter().map(move |wait| {
            let (title, matter) = match &wait.about {
                About::Question(title) => (Phrase::verbatim(title), Matter::Question(wait.seq)),
                About::Reply(title) => (Phrase::verbatim(title), Matter::Reply(wait.seq)),
                About::Error => (phrase!("guest-turn-failed"), Matter::Error(wait.seq)),
            };
            let (session, other) = (Some(self.session), Some(Other::Owner(owner)));
            Item { session, other, ..Item::new(item_at(owner, wait.item), self.updated, title, matter) }
        })
    }
}

/// The guest's id for an item of the owner's, who so can't name any other in the guest's inbox.
pub fn item_at(owner: ContactId, theirs: ItemId) -> ItemId {
    ItemId::derive(&[owner.as_ref(), theirs.as_ref()])
}

impl Favour {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Open { text, .. } | Self::Answer { answer: Answer::Deny { reason: text }, .. } => text.as_deref(),
            Self::Send { text, .. } | Self::Answer { answer: Answer::Text(text) | Answer::Literal(text), .. } => {
                Some(text)
            }
            _ => None,
        }
    }

    pub fn session(&self) -> Option<SessionId> {
        match *self {
            Self::Open { .. } => None,
            Self::Send { session, .. } | Self::Answer { session, .. } => Some(session),
            Self::Interrupt(session) | Self::Stop(session) | Self::Show(session) => Some(session),
        }
    }
}

impl From<Favour> for Request {
    fn from(favour: Favour) -> Self {
        match favour {
            Favour::Open { agent, text } => SessionNew::plain(agent.to_string(), text).into(),
            Favour::Send { session, text, steer } => {
                SessionSend { steer, ..SessionSend::plain(session.to_string(), text) }.into()
            }
            Favour::Answer { session, item, answer } => {
                SessionAnswer { session: session.to_string(), item, answer }.into()
            }
            Favour::Interrupt(session) => SessionInterrupt { session: session.to_string() }.into(),
            Favour::Stop(session) => SessionStop { session: session.to_string() }.into(),
            Favour::Show(session) => Excerpt { session, from: None, before: None, limit: Some(0) }.into(),
        }
    }
}

impl From<Excerpt> for Request {
    fn from(Excerpt { session, from, before, limit }: Excerpt) -> Self {
        SessionLog { session: session.to_string(), from, before, limit, clip: None }.into()
    }
}

impl GuestLine {
    pub fn new(Line { seq, at, kind, text, from, item, questions, .. }: Line, language: Language) -> Self {
        let (kind, text) = match kind {
            LineKind::Error => (kind, language.explain(&phrase!("guest-turn-failed"))),
            LineKind::Approval => (LineKind::Notice, language.say(&phrase!("waits-for-owner", call = text))),
            _ => (kind, text),
        };
        Self { seq, at, kind, text, is_theirs: from.map(|author| author == Author::Guest), item, questions }
    }

    /// On the guest's device.
    pub fn shown(self, owner: ContactId) -> Line {
        let Self { seq, at, kind, text, is_theirs, item, questions } = self;
        let from = is_theirs.map(|is_theirs| if is_theirs { Author::Me } else { Author::Owner });
        Line { from, item: item.map(|item| item_at(owner, item)), questions, ..Line::plain(seq, at, kind, text) }
    }
}

impl GuestUpdate {
    pub fn new(update: Update, language: Language) -> Option<Self> {
        match update {
            Update::Line(line) => Some(Self::Line(GuestLine::new(line, language))),
            Update::Delta { kind, text } => Some(Self::Delta(kind, text)),
            Update::Rewind { seq } => Some(Self::Rewind(seq)),
            Update::Session(_) => None,
        }
    }

    /// On the guest's device.
    pub fn shown(self, owner: ContactId) -> Update {
        match self {
            Self::Line(line) => Update::Line(line.shown(owner)),
            Self::Delta(kind, text) => Update::Delta { kind, text },
            Self::Rewind(seq) => Update::Rewind { seq },
        }
    }
}
