//! Items: what waits for the person, and who holds it.

use serde::{Deserialize, Serialize};

use super::event::{Answer, Sender, Seq};
use super::id::{AgentId, ContactId, ItemId, MessageId, RequestId, SessionId};
use super::secretary::Reign;
use super::{Merge, Millis};
use crate::locale::{Phrase, Result};
use crate::phrase;

words! {
    /// In the inbox's order: what blocks an agent comes first.
    Kind {
        Approval = "approval",
        Question = "question",
        Confirm = "confirm",
        Error = "error",
        Chat = "chat",
        Reply = "reply",
        Review = "review",
    }
}

/// What was raised. It never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: ItemId,
    pub raised: Millis,
    pub session: Option<SessionId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<Other>,
    /// The latest message to its session was the secretary's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_the_secretary: bool,
    pub title: Phrase,
    pub matter: Matter,
}

/// Another person's part in an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Other {
    Sender(ContactId),
    /// It is their session, with an agent of the person's.
    Guest(ContactId),
    /// It is the person's session, with an agent of theirs.
    Owner(ContactId),
}

impl Other {
    pub fn contact(self) -> ContactId {
        let (Self::Sender(contact) | Self::Guest(contact) | Self::Owner(contact)) = self;
        contact
    }
}

/// Each number is the event that holds the whole text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Matter {
    Approval(Seq),
    Plan(Seq),
    Question(Seq),
    Reply(Seq),
    Error(Seq),
    Confirm(Box<Proposal>),
    Chat {
        order: Millis,
        message: MessageId,
    },
    /// Trouble with a device. The title says all of it.
    Trouble,
    /// A note that awaits review.
    Review,
}

/// An action of the secretary's that happens only if the person allows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: RequestId,
    /// Who started the turn that proposed it.
    pub turn: Sender,
    /// That turn had read another person's words. So has the one that hears the outcome.
    #[serde(default)]
    pub swayed: bool,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Open { agent: AgentId, text: String },
    Send { session: SessionId, text: String },
    Answer { item: ItemId, answer: Answer },
    Chat { to: ContactId, text: String },
    Archive { session: SessionId },
    Stop { session: SessionId },
    Follow { session: SessionId },
    Draft { name: String, rules: String },
    Workflow { name: String, text: String },
    Note { session: Option<SessionId>, title: String, text: String },
}

impl Item {
    pub fn new(id: ItemId, raised: Millis, title: Phrase, matter: Matter) -> Self {
        Self { id, raised, session: None, other: None, follows_the_secretary: false, title, matter }
    }

    pub fn kind(&self) -> Kind {
        match self.matter {
            Matter::Approval(_) | Matter::Plan(_) => Kind::Approval,
            Matter::Question(_) => Kind::Question,
            Matter::Reply(_) => Kind::Reply,
            Matter::Error(_) | Matter::Trouble => Kind::Error,
            Matter::Chat { .. } => Kind::Chat,
            Matter::Confirm(_) => Kind::Confirm,
            Matter::Review => Kind::Review,
        }
    }

    pub fn seq(&self) -> Option<Seq> {
        match self.matter {
            Matter::Approval(seq)
            | Matter::Plan(seq)
            | Matter::Question(seq)
            | Matter::Reply(seq)
            | Matter::Error(seq) => Some(seq),
            Matter::Confirm(_) | Matter::Chat { .. } | Matter::Trouble | Matter::Review => None,
        }
    }

    /// The event that holds its whole text, if that is in this account's logs.
    pub fn place(&self) -> Option<(SessionId, Seq)> {
        self.own_session().zip(self.seq())
    }

    pub fn own_session(&self) -> Option<SessionId> {
        self.session.filter(|_| !matches!(self.other, Some(Other::Owner(_))))
    }

    pub fn is_a_guests(&self) -> bool {
        matches!(self.other, Some(Other::Guest(_)))
    }

    /// A guest's questions and replies wait in the guest's inbox instead.
    pub fn is_for_the_person(&self) -> bool {
        !(self.is_a_guests() && matches!(self.kind(), Kind::Question | Kind::Reply))
    }

    pub fn proposal(&self) -> Option<&Proposal> {
        if let Matter::Confirm(proposal) = &self.matter { Some(proposal) } else { None }
    }
}

impl Kind {
    /// Whether it closes by being answered, rather than by being read.
    pub fn takes_answer(self) -> bool {
        matches!(self, Self::Approval | Self::Question | Self::Confirm)
    }

    pub fn check_answer(self, answer: &Answer) -> Result<()> {
        if let Answer::Text(text) | Answer::Literal(text) | Answer::Deny { reason: Some(text) } = answer {
            super::text::check_message(text)?;
        }
        match (self, answer) {
            _ if !self.takes_answer() => Err(phrase!("takes-no-answer")),
            (Self::Confirm, Answer::AllowForSession) => Err(phrase!("once-only")),
            (Self::Question, Answer::Allow | Answer::AllowForSession) => Err(phrase!("needs-text")),
            (Self::Approval | Self::Confirm, Answer::Text(_) | Answer::Literal(_)) => Err(phrase!("needs-verdict")),
            _ => Ok(()),
        }
    }
}

/// Everything that is known of an item. A record holds a part of it, and the parts merge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// Missing while a mark has arrived ahead of the item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<Item>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed: Option<Closed>,
    pub custody: Custody,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Closed {
    pub at: Millis,
    pub why: Phrase,
}

impl Merge for Marks {
    fn merge(&mut self, other: Self) {
        // Two devices can each take the same chat message.
        self.item = self.item.take().into_iter().chain(other.item).min_by_key(|item| item.raised);
        self.closed = self.closed.take().into_iter().chain(other.closed).min();
        self.custody = other.custody.max(std::mem::take(&mut self.custody));
    }
}

/// An item that has arrived, with its marks.
#[derive(Clone, Debug, PartialEq)]
pub struct Filed {
    pub item: Item,
    pub closed: Option<Closed>,
    pub custody: Custody,
}

impl Filed {
    /// Its present spell with the secretary, if it is in one.
    pub fn handing(&self) -> Option<Handing> {
        self.custody.with_secretary().then_some(Handing { item: self.item.id, round: self.custody.round })
    }
}

impl Marks {
    /// Closes it too. The rest stays, since a turn of the secretary's about the item is judged by it.
    pub fn erase(&mut self) {
        let gone = || phrase!("text-erased");
        self.item.iter_mut().for_each(|item| item.title = gone());
        self.closed = Some(Closed { at: self.closed.as_ref().map_or(0, |closed| closed.at), why: gone() });
        if let Phase::Returned(note) = &mut self.custody.phase {
            *note = gone();
        }
    }

    pub fn filed(self) -> Option<Filed> {
        Some(Filed { item: self.item?, closed: self.closed, custody: self.custody })
    }
}

/// Who holds an item. The greater value wins: a later round, then a later phase.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Custody {
    /// Goes up with each hand, and with a take that finds it with the person.
    pub round: u32,
    pub phase: Phase,
    #[serde(default)]
    pub cause: Cause,
    /// The latest round in which it was really handed over, or 0.
    #[serde(default)]
    pub handed_in: u32,
}

impl Action {
    pub fn session(&self) -> Option<SessionId> {
        match *self {
            Self::Send { session, .. }
            | Self::Archive { session }
            | Self::Stop { session }
            | Self::Follow { session } => Some(session),
            Self::Open { .. }
            | Self::Answer { .. }
            | Self::Chat { .. }
            | Self::Draft { .. }
            | Self::Note { .. }
            | Self::Workflow { .. } => None,
        }
    }
}

/// Why the secretary is at work on something.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    /// Its whole session was handed over.
    Session,
    Rule {
        profile: String,
        number: usize,
    },
    #[default]
    Person,
    /// With no item: the person asked in conversation, or it went on from a report or an outcome.
    Told,
    FollowUp,
}

impl Cause {
    pub fn describe(&self) -> Phrase {
        match self {
            Self::Session => phrase!("cause-session"),
            Self::Rule { profile, number } => phrase!("cause-rule", profile = profile, number = number),
            Self::Person => phrase!("cause-person"),
            Self::Told => phrase!("cause-told"),
            Self::FollowUp => phrase!("cause-follow-up"),
        }
    }
}

/// One try at an item within a round. Another follows only if this one did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Attempt {
    number: u32,
    /// Where it was put to the secretary. `None` while it waits for that.
    pub conversation: Option<SessionId>,
    pub reign: Reign,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Kept,
    Suggested,
    Handed,
    Begun(Attempt),
    Returned(Phrase),
    Taken,
}

/// One spell of an item with the secretary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Handing {
    pub item: ItemId,
    pub round: u32,
}

impl Custody {
    pub fn with_secretary(&self) -> bool {
        matches!(self.phase, Phase::Handed | Phase::Begun(_))
    }

    /// Whether `handing` is known to be over. A round that this device hasn't heard of isn't.
    pub fn has_ended(&self, handing: Handing) -> bool {
        self.round > handing.round || self.round == handing.round && !self.with_secretary()
    }

    pub fn is_taken(&self) -> bool {
        self.phase == Phase::Taken
    }

    /// For a chat's next message, if it isn't left to the rules: what the person or the secretary
    /// has decided holds until the person has seen the chat.
    pub fn passed_down(&self) -> Option<Self> {
        match self.phase {
            Phase::Taken | Phase::Returned(_) => Some(self.clone()),
            _ => (self.with_secretary() && self.cause == Cause::Person).then(|| Self::default().handed(Cause::Person)),
        }
    }

    pub fn is_queued(&self) -> bool {
        matches!(self.phase, Phase::Handed | Phase::Begun(Attempt { conversation: None, .. }))
    }

    pub fn then(&self, phase: Phase) -> Self {
        Self { phase, ..self.clone() }
    }

    pub fn handed(&self, cause: Cause) -> Self {
        let round = self.current_or_next_round();
        Self { round, phase: Phase::Handed, cause, handed_in: round }
    }

    /// Lands in the same round as a hand that happens at the same time, and so beats it.
    pub fn taken(&self) -> Self {
        Self { round: self.current_or_next_round(), ..self.then(Phase::Taken) }
    }

    /// What a take-back has yet to make known, after it made `told` known. The item may have been
    /// handed over again meanwhile, or handed and taken, by devices that the holder hasn't heard from.
    pub fn left_to_tell(&self, told: &Self) -> Option<Self> {
        (self != told).then(|| if self.with_secretary() { self.taken() } else { self.clone() })
    }

    pub fn begun(&self, reign: Reign, conversation: SessionId) -> Self {
        self.then(Phase::Begun(Attempt { number: self.attempts(), conversation: Some(conversation), reign }))
    }

    /// In the same round, so that a take-back which is on its way still beats it.
    pub fn queued_again(&self) -> Self {
        let Phase::Begun(attempt) = self.phase else { return self.clone() };
        self.then(Phase::Begun(Attempt { number: attempt.number + 1, conversation: None, ..attempt }))
    }

    /// That of the message which puts the item to the secretary.
    pub fn attempt_id(&self, item: ItemId) -> RequestId {
        RequestId::derive(&[item.as_ref(), [self.round, self.attempts()].map(u32::to_be_bytes).as_flattened()])
    }

    fn attempts(&self) -> u32 {
        if let Phase::Begun(attempt) = self.phase { attempt.number } else { 0 }
    }

    fn current_or_next_round(&self) -> u32 {
        self.round.saturating_add(u32::from(!self.with_secretary()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_take_beats_a_concurrent_hand_and_yields_to_a_later_one() {
        let handed = Custody::default().handed(Cause::Person);
        let returned = handed.then(Phase::Returned(Phrase::verbatim("unsure")));
        for seen in [Custody::default(), handed, returned] {
            let merged = seen.handed(Cause::Person).max(seen.taken());
            assert_eq!(merged.phase, Phase::Taken);
            assert!(merged.handed(Cause::Person).max(merged).with_secretary());
        }
    }
}
