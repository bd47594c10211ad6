//! Reading what concerns other people.

use super::View;
use super::fold::chat_key;
use crate::locale::Result;
use crate::model::agent::Agent;
use crate::model::id::{AgentId, ContactId, MessageId, PartyId, SessionId};
use crate::model::item::{Filed, Item, Other};
use crate::model::outbox::Edit;
use crate::model::people::chat::{Envelope, Message};
use crate::model::people::sharing::{SESSIONS_MAX, Stay};
use crate::model::people::{Card, Contact, Org, Whereabouts, admits};
use crate::model::session::{Owner, Session};
use crate::phrase;

impl View<'_> {
    /// With those that have ended.
    pub fn contacts(&self) -> Result<Vec<Contact>> {
        self.tables.contacts.values(&self.txn)?.collect()
    }

    /// Blank, if it isn't known.
    pub fn contact(&self, id: ContactId) -> Result<Contact> {
        Ok(self.tables.contacts.get(&self.txn, id)?.unwrap_or(Contact::blank(id)))
    }

    pub fn orgs(&self) -> Result<Vec<Org>> {
        self.tables.orgs.values(&self.txn)?.filter(|org| org.as_ref().is_ok_and(Org::is_current)).collect()
    }

    /// The current contacts and organisations, with their names.
    pub fn parties(&self) -> Result<Vec<(PartyId, String)>> {
        let contacts =
            self.contacts()?.into_iter().filter(Contact::is_current).map(|it| (it.id.into(), it.name().into()));
        Ok(contacts.chain(self.orgs()?.into_iter().map(|org| (org.id.into(), org.name().into()))).collect())
    }

    /// A scope takes a contact's name or an organisation's, and `AGENT@NAME` a contact's or a device's.
    pub fn names_beside(&self, party: Option<PartyId>) -> Result<Vec<String>> {
        let parties = self.parties()?.into_iter().filter(|(id, _)| Some(*id) != party).map(|(_, name)| name);
        Ok(parties.chain(self.devices()?.into_iter().map(|device| device.name)).collect())
    }

    /// This account's.
    pub fn card(&self) -> Result<Card> {
        let whereabouts = self
            .devices()?
            .into_iter()
            .map(|it| (it.id, Whereabouts { revision: it.revision, addresses: it.addresses }));
        let rosters = self.tables.rosters.values(&self.txn)?.collect::<Result<_>>()?;
        Ok(Card { rosters, whereabouts: whereabouts.collect() })
    }

    pub fn message(&self, id: MessageId) -> Result<Envelope> {
        Ok(self.tables.messages.get(&self.txn, id)?.unwrap_or_default())
    }

    /// The last first.
    pub fn chat(&self, contact: ContactId, before: Option<&Message>) -> Result<impl Iterator<Item = Result<Envelope>>> {
        let end = before.map_or_else(|| [contact.as_ref(), &[u8::MAX; 25]].concat(), chat_key);
        Ok(self.tables.chats.values_back(&self.txn, contact.as_ref(), &end)?.map(|id| self.message(id?)))
    }

    pub fn next_undelivered(&self, contact: ContactId) -> Result<Option<Message>> {
        let id = self.tables.undelivered.values_under(&self.txn, contact.as_ref())?.next().transpose()?;
        Ok(id.map(|id| self.message(id)).transpose()?.and_then(|envelope| envelope.message))
    }

    /// The open items of the chat with a contact, and of sessions with their agents.
    pub fn mail(&self, contact: ContactId) -> Result<Vec<Filed>> {
        self.items(self.tables.mail.values_under(&self.txn, contact.as_ref())?)
    }

    /// The person's agents that the contact may use.
    pub fn shared_with(&self, contact: ContactId) -> Result<Vec<Agent>> {
        let keep = |agent| Ok(self.is_shared(&agent, contact)?.then_some(agent));
        self.agents_with_a_scope()?.into_iter().map(keep).filter_map(Result::transpose).collect()
    }

    /// An edit that takes them out of its scope counts at once, also while it waits for its device.
    fn is_shared(&self, agent: &Agent, contact: ContactId) -> Result<bool> {
        if agent.scope.is_empty() || agent.deleted || !self.is_member(agent.device)? {
            return Ok(false);
        }
        let waiting = self.outbox()?.iter().filter_map(|(pending, refusal)| match &pending.edit {
            Edit::Agent { agent: target, edit, .. } if *target == agent.id && refusal.is_none() => edit.parties(),
            _ => None,
        });
        let (orgs, mut scopes) = (self.orgs()?, waiting.chain([agent.scope.clone()]));
        Ok(self.contact(contact)?.is_current() && scopes.all(|scope| admits(&scope, contact, &orgs)))
    }

    /// The fault is the same whether or not there is such an agent.
    pub fn agent_for(&self, guest: ContactId, id: AgentId) -> Result<Agent> {
        match self.agent(id)? {
            Some(agent) if self.is_shared(&agent, guest)? => Ok(agent),
            _ => Err(phrase!("not-shared")),
        }
    }

    /// The fault is the same whether or not there is such a session.
    pub fn session_of(&self, guest: ContactId, id: SessionId) -> Result<(Session, Agent)> {
        match self.session(id)?.filter(|session| session.guest == Some(guest)) {
            Some(session @ Session { owner: Owner::Agent(agent), .. }) => Ok((session, self.agent_for(guest, agent)?)),
            _ => Err(phrase!("not-shared")),
        }
    }

    /// Each with its revision, unless it was deleted.
    pub fn sessions_of(&self, guest: ContactId) -> Result<Vec<(SessionId, Option<u64>)>> {
        self.tables.guests.values_under(&self.txn, guest.as_ref())?.collect()
    }

    /// What the guest is told of a session of theirs.
    pub fn stay_for(&self, guest: ContactId, id: SessionId) -> Result<Stay> {
        let (session, agent) = self.session_of(guest, id)?;
        let open = self.items(session.asks.iter().chain(&session.report).copied().map(Ok))?;
        Ok(Stay::new(&session, agent.id, open.into_iter().map(|filed| filed.item)))
    }

    pub fn stay(&self, owner: ContactId, session: SessionId) -> Result<Option<Stay>> {
        Ok(self.tables.stays.get(&self.txn, [session.as_ref(), owner.as_ref()].concat())?.and_then(|(_, stay)| stay))
    }

    /// Whether it is later than what is known, and there is room for it.
    pub fn takes_stay(&self, owner: ContactId, stay: &Stay) -> Result<bool> {
        if let Some((_, known)) = self.tables.stays.get(&self.txn, [stay.session.as_ref(), owner.as_ref()].concat())? {
            return Ok(known.is_some_and(|known| known.revision < stay.revision));
        }
        let theirs =
            self.tables.stays.values(&self.txn)?.filter(|row| matches!(row, Ok((it, Some(_))) if *it == owner));
        Ok(theirs.count() < SESSIONS_MAX)
    }

    /// An item of a session at a contact's is out of sight while its agent isn't shared.
    pub(super) fn is_in_sight(&self, item: &Item) -> Result<bool> {
        let (Some(Other::Owner(owner)), Some(session)) = (item.other, item.session) else { return Ok(true) };
        let (stay, owner) = (self.stay(owner, session)?, self.contact(owner)?);
        Ok(stay.is_some_and(|stay| owner.agent(stay.agent).is_some()))
    }

    /// The person's sessions with agents that contacts still share, from the id `from` on.
    pub fn stays_from(&self, from: &[u8]) -> Result<impl Iterator<Item = Result<(Contact, Stay)>>> {
        let usable = |(owner, stay): (ContactId, Option<Stay>)| {
            let owner = self.contact(owner)?;
            Ok(stay.filter(|stay| owner.agent(stay.agent).is_some()).map(|stay| (owner, stay)))
        };
        Ok(self.tables.stays.values_from(&self.txn, from)?.filter_map(move |row| row.and_then(usable).transpose()))
    }
}
