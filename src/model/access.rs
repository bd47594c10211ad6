//! Who may do what. [`decide`] is the only place that says so.

use serde::{Deserialize, Serialize};

use super::event::{Answer, Sender};
use super::id::{ContactId, DeviceId, ItemId, SessionId};
use super::item::{Action, Custody, Filed, Matter, Other};
use super::secretary::{Claim, Level, Rank, Secretary};
use crate::locale::Result;
use crate::phrase;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Caller {
    Person,
    /// A process that descends from an agent's program.
    Program,
    Secretary(Mandate),
    Guest(ContactId),
}

/// What the node stamps on each call of the secretary's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mandate {
    pub rank: Rank,
    pub holder: DeviceId,
    /// Who started the turn, and about which item.
    pub turn: Sender,
    /// The person has seen this very action, and allowed it.
    pub allowed: bool,
    /// The turn has read another person's words, which give no orders. Or it is about a chat, and
    /// has read what the other person can't see.
    pub swayed: bool,
    pub conversation: SessionId,
    /// Its entry in the ledger.
    pub deed: ItemId,
}

impl Mandate {
    pub fn new(Claim { rank, holder, session, .. }: Claim, turn: Sender, deed: ItemId) -> Self {
        Self { rank, holder, turn, allowed: false, swayed: false, conversation: session, deed }
    }
}

impl Caller {
    pub fn sender(self) -> Sender {
        match self {
            Self::Person | Self::Program => Sender::Person,
            Self::Secretary(_) => Sender::Secretary,
            Self::Guest(_) => Sender::Guest,
        }
    }
}

/// What a request would do, as far as permission goes.
#[derive(Clone, Debug)]
pub enum Stake {
    Read,
    /// A change that only the person makes.
    Personal,
    /// A change that the secretary might make too.
    Act(Box<Act>),
    /// Handing an item back.
    Return(ItemId, Custody),
    /// Using an agent that is shared with this contact, or a session that they opened with it.
    Shared(ContactId),
}

#[derive(Clone, Debug)]
pub struct Act {
    pub action: Action,
    pub device: DeviceId,
    /// The item that it answers. A message to a session with an open question counts.
    pub answers: Option<Filed>,
    /// It puts an agent to work that never asks.
    pub bypass: bool,
    /// The item's text is longer than what the secretary is shown.
    pub unseen: bool,
    /// The person has taken back the open item of the session or chat that it concerns.
    pub taken: bool,
}

impl Act {
    pub fn plain(action: Action, device: DeviceId) -> Self {
        Self { action, device, answers: None, bypass: false, unseen: false, taken: false }
    }

    /// The lowest level at which it needn't ask, if there is one.
    fn free_from(&self, holder: DeviceId) -> Option<Level> {
        match self.action {
            _ if self.bypass || self.unseen || self.taken => None,
            Action::Follow { .. } | Action::Draft { .. } | Action::Workflow { .. } | Action::Note { .. } => {
                Some(Level::AskFirst)
            }
            Action::Open { .. } | Action::Send { .. } | Action::Archive { .. }
                if self.answers.is_none() && self.device == holder =>
            {
                Some(Level::Autonomous)
            }
            Action::Open { .. } | Action::Send { .. } | Action::Archive { .. } => Some(Level::ActForMe),
            Action::Answer { .. } | Action::Chat { .. } => Some(Level::ActForMe),
            Action::Stop { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    Allow,
    /// Put the exact action in the inbox, and do it only if the person allows it.
    Ask,
}

/// `errand` is the item that the caller's turn is about, as this device knows it.
/// Both the secretary's device and the device that would act decide, each on what it knows.
pub fn decide(caller: Caller, stake: &Stake, secretary: &Secretary, errand: Option<&Filed>) -> Result<Decision> {
    let mandate = match (caller, stake) {
        (Caller::Guest(guest), Stake::Shared(with)) if guest == *with => return Ok(Decision::Allow),
        (Caller::Guest(_), _) => return Err(phrase!("not-shared")),
        (Caller::Person, Stake::Return(..)) => return Err(phrase!("secretary-only")),
        (Caller::Person, _) | (_, Stake::Read) => return Ok(Decision::Allow),
        (Caller::Program, _) => return Err(phrase!("not-the-person")),
        (Caller::Secretary(mandate), _) => mandate,
    };
    if secretary.require_claim()?.rank > mandate.rank {
        return Err(phrase!("secretary-superseded"));
    }
    if mandate.turn.handing().zip(errand).is_some_and(|(handing, filed)| filed.custody.has_ended(handing)) {
        return Err(phrase!("item-not-yours"));
    }
    match stake {
        Stake::Act(act) => decide_act(mandate, act, secretary.level(), errand),
        Stake::Return(_, custody) if !custody.with_secretary() => Err(phrase!("item-not-yours")),
        Stake::Return(item, _) if errand.is_some_and(|filed| filed.item.id == *item) => Ok(Decision::Allow),
        // Or another person could dictate its advice on any item.
        Stake::Return(..) if mandate.swayed || errand.is_some_and(|filed| filed.item.other.is_some()) => {
            Err(phrase!("not-this-turns-item"))
        }
        Stake::Return(..) => Ok(Decision::Allow),
        Stake::Read | Stake::Personal | Stake::Shared(_) => Err(phrase!("not-the-person")),
    }
}

fn decide_act(mandate: Mandate, act: &Act, level: Level, errand: Option<&Filed>) -> Result<Decision> {
    if let Some(filed) = &act.answers {
        check_may_answer(mandate, filed, &act.action)?;
    }
    let is_closed = errand.is_some_and(|filed| filed.closed.is_some());
    let level = match (errand.and_then(|filed| filed.item.other), &act.action) {
        (Some(Other::Sender(_)), _) if is_closed => return Err(phrase!("chat-overtaken")),
        _ if mandate.swayed => None,
        (Some(Other::Sender(contact)), Action::Chat { to, .. }) if contact == *to => Some(level),
        (Some(_), _) => None,
        // Once its item is closed, as by the person, the turn has no more business of its own.
        (None, _) => Some(if is_closed { Level::AskFirst } else { level }),
    };
    let free = act.free_from(mandate.holder).is_some_and(|lowest| level >= Some(lowest));
    Ok(if free || mandate.allowed { Decision::Allow } else { Decision::Ask })
}

fn check_may_answer(mandate: Mandate, filed: &Filed, action: &Action) -> Result<()> {
    let told_to = mandate.turn == Sender::Person && !filed.custody.is_taken();
    match filed.item.matter {
        Matter::Confirm(_) => Err(phrase!("own-request")),
        _ if filed.item.is_a_guests() => Err(phrase!("guest-is-personal")),
        _ if matches!(action, Action::Answer { answer: Answer::AllowForSession, .. }) => Err(phrase!("once-only")),
        Matter::Plan(_) if matches!(action, Action::Answer { answer: Answer::Allow, .. }) => {
            Err(phrase!("plan-is-personal"))
        }
        _ if told_to || filed.custody.with_secretary() => Ok(()),
        _ => Err(phrase!("item-not-yours")),
    }
}

#[cfg(test)]
mod tests {
    use super::Decision::{Allow, Ask};
    use super::*;
    use crate::locale::Phrase;
    use crate::model::Latest;
    use crate::model::Word;
    use crate::model::event::Cue;
    use crate::model::id::{AgentId, RequestId};
    use crate::model::item::{Cause, Handing, Item, Proposal};

    const HERE: DeviceId = DeviceId([1; 32]);
    const THERE: DeviceId = DeviceId([2; 32]);

    fn secretary(level: Level) -> Secretary {
        Secretary {
            enabled: Some(Latest::after(None, 0, true)),
            level: Some(Latest::after(None, 0, level)),
            ..Secretary::default().taken_over(HERE, HERE, SessionId::derive(&[]), 0, 0)
        }
    }

    fn mandate() -> Mandate {
        let item = ItemId::derive(&[]);
        Mandate::new(
            secretary(Level::AskFirst).claim.unwrap(),
            Sender::Cue(Cue::Item(Handing { item, round: 1 })),
            item,
        )
    }

    fn open(device: DeviceId) -> Act {
        let action = Action::Open { agent: AgentId::derive(&[]), text: "go".into() };
        Act::plain(action, device)
    }

    fn allow(matter: Matter, custody: Custody) -> Act {
        let id = ItemId::derive(&[]);
        let item = Item::new(id, 0, Phrase::verbatim(""), matter);
        let answers = Some(Filed { item, closed: None, custody });
        Act { action: Action::Answer { item: id, answer: Answer::Allow }, answers, ..open(HERE) }
    }

    fn handed() -> Custody {
        Custody::default().handed(Cause::Person)
    }

    fn verdict(mandate: Mandate, act: &Act, secretary: &Secretary, errand: &Custody) -> Result<Decision, String> {
        let errand = allow(Matter::Reply(0), errand.clone()).answers;
        decide(Caller::Secretary(mandate), &Stake::Act(Box::new(act.clone())), secretary, errand.as_ref())
            .map_err(|fault| fault.key().to_owned())
    }

    #[test]
    fn the_level_table() {
        let check = |act: Act, expected: [Decision; 3]| {
            for (&level, expected) in Level::ALL.iter().zip(expected) {
                assert_eq!(verdict(mandate(), &act, &secretary(level), &handed()), Ok(expected), "{level} {act:?}");
                let allowed = Mandate { allowed: true, ..mandate() };
                assert_eq!(verdict(allowed, &act, &secretary(level), &handed()), Ok(Allow));
            }
        };
        check(open(HERE), [Ask, Allow, Allow]);
        check(open(THERE), [Ask, Ask, Allow]);
        check(allow(Matter::Approval(0), handed()), [Ask, Ask, Allow]);
        let chat = Action::Chat { to: ContactId::derive(&[]), text: "hi".into() };
        check(Act { action: chat, ..open(HERE) }, [Ask, Ask, Allow]);
        let session = SessionId::derive(&[]);
        check(Act::plain(Action::Follow { session }, HERE), [Allow, Allow, Allow]);
        check(Act::plain(Action::Archive { session }, HERE), [Ask, Allow, Allow]);
        check(Act::plain(Action::Stop { session }, HERE), [Ask, Ask, Ask]);
        check(Act { bypass: true, ..open(HERE) }, [Ask, Ask, Ask]);
        check(Act { taken: true, ..allow(Matter::Approval(0), handed()) }, [Ask, Ask, Ask]);
        check(Act { unseen: true, ..allow(Matter::Approval(0), handed()) }, [Ask, Ask, Ask]);
    }

    #[test]
    fn what_no_level_and_no_confirmation_permits() {
        let trusted = secretary(Level::ActForMe);
        let allowed = Mandate { allowed: true, ..mandate() };
        let refused = |mandate, act: Act, secretary: &Secretary, errand: Custody, key: &str| {
            assert_eq!(verdict(mandate, &act, secretary, &errand), Err(key.into()));
        };
        let proposal =
            Proposal { id: RequestId::derive(&[]), turn: Sender::Person, swayed: false, action: open(HERE).action };
        refused(allowed, allow(Matter::Confirm(Box::new(proposal)), handed()), &trusted, handed(), "own-request");
        refused(allowed, allow(Matter::Plan(0), handed()), &trusted, handed(), "plan-is-personal");
        refused(allowed, allow(Matter::Approval(0), Custody::default()), &trusted, handed(), "item-not-yours");
        let mut guests = allow(Matter::Approval(0), handed());
        guests.answers.as_mut().unwrap().item.other = Some(Other::Guest(ContactId::derive(&[])));
        refused(allowed, guests, &trusted, handed(), "guest-is-personal");
        refused(allowed, open(HERE), &trusted, handed().taken(), "item-not-yours");
        refused(allowed, open(HERE), &trusted, handed().taken().handed(Cause::Person), "item-not-yours");
        let moved = Secretary { claim: trusted.claim.map(|claim| claim.moved_to(THERE)), ..trusted.clone() };
        refused(allowed, open(HERE), &moved, handed(), "secretary-superseded");
        refused(allowed, open(HERE), &Secretary::default(), handed(), "secretary-off");
        assert!(decide(Caller::Secretary(allowed), &Stake::Personal, &trusted, None).is_err());
    }

    #[test]
    fn a_turn_that_the_person_started_reaches_any_item_but_one_taken_back() {
        let told = Mandate { turn: Sender::Person, ..mandate() };
        let check =
            |custody| verdict(told, &allow(Matter::Approval(0), custody), &secretary(Level::ActForMe), &handed());
        assert_eq!(check(Custody::default()), Ok(Allow));
        assert_eq!(check(handed().taken()), Err("item-not-yours".into()));
    }
}
