//! From control records to views.

use heed::{RoTxn, RwTxn};

use super::entry;
use super::log::LogKind;
use super::sessions::shelf_keys;
use super::tables::{Tables, place};
use crate::locale::Result;
use crate::model::agent::Agent;
use crate::model::id::{AccountId, DeviceId, ItemId, LogId, MessageId, RequestId, SessionId};
use crate::model::item::{Kind, Marks, Phase};
use crate::model::outbox::Slip;
use crate::model::people::chat::{Envelope, Message};
use crate::model::people::sharing::Stay;
use crate::model::record::Record;
use crate::model::secretary::ledger::Deed;
use crate::model::secretary::{Interest, Watch};
use crate::model::session::{Owner, Session, Spent};
use crate::model::workflow::Run;
use crate::model::{Merge, Millis};

impl Tables {
    /// `own` says that this device wrote it.
    pub fn fold(&self, txn: &mut RwTxn, record: Record, own: bool) -> Result<()> {
        record.outdates().into_iter().try_for_each(|horizon| self.erase_before(txn, horizon))?;
        match record {
            Record::Device(device) => self.devices.revise(txn, device.id, &device, |it| it.revision).map(drop),
            Record::Reached { device, address } if own => self.reached.put(txn, device, &address),
            Record::Reached { .. } => Ok(()),
            Record::DeviceNamed(device, name) => self.names.raise(txn, device, name),
            Record::AccountNamed(account, name) => self.names.raise(txn, account, name),
            Record::Removed { device, accepted } => {
                self.removed.put(txn, device, &device)?;
                let mut accepted = accepted.into_iter();
                accepted
                    .try_for_each(|(log, len)| self.accepted.raise(txn, [device.as_ref(), log.as_ref()].concat(), len))
            }
            Record::Slip { id, slip } => self.change_slip(txn, id, |known| known.merge(slip)),
            Record::Agent(agent) => self.fold_agent(txn, &agent),
            Record::Session(session) => self.fold_session(txn, &session),
            Record::Forgotten(_) => Ok(()),
            Record::Deleted(session) => self.delete_session(txn, session),
            Record::Item { id, marks } => self.change_item(txn, id, |known| known.merge(marks)),
            Record::Secretary { account, change } => self.secretary.merge(txn, account, *change).map(drop),
            Record::Handoff { account, name, profile } => {
                self.handoffs.raise(txn, handoff_key(account, &name), profile)
            }
            Record::Watch(watch) => self.fold_watch(txn, watch),
            Record::Deed(deed) => self.fold_deed(txn, *deed),
            Record::Spent(spent) => self.fold_spent(txn, spent),
            Record::Memory { id, memory } => self.memories.raise(txn, id, memory),
            Record::Workflow { name, workflow } => self.workflows.raise(txn, name_key(&name), workflow),
            Record::Run(run) => self.fold_run(txn, &run),
            Record::Contact(contact) => self.contacts.merge(txn, contact.id, contact).map(drop),
            Record::Org(org) => self.orgs.merge(txn, org.id, org).map(drop),
            Record::Roster(roster) => self.rosters.revise(txn, roster.signer, &roster, |it| it.revision).map(drop),
            Record::Chat { id, envelope } => self.fold_chat(txn, id, envelope),
            Record::Stay { owner, session, stay } => {
                let revision = |(_, stay): &(_, Option<Stay>)| stay.as_ref().map_or(u64::MAX, |stay| stay.revision);
                self.stays.revise(txn, [session.as_ref(), owner.as_ref()].concat(), &(owner, stay), revision).map(drop)
            }
            Record::Applied(request) => self.applied.put(txn, request, &()),
        }
    }

    pub fn refold(&self, txn: &mut RwTxn, me: DeviceId) -> Result<()> {
        self.clear_views(txn)?;
        let heads: Vec<_> = self.heads.values(txn)?.collect::<Result<_>>()?;
        for head in heads.iter().filter(|head| head.kind == LogKind::Control) {
            for index in 0..head.seal.len {
                if let Some(record) = self.entries.get(txn, &place(head.log, index))?.and_then(entry::record) {
                    self.fold(txn, record, head.seal.signer == me)?;
                }
            }
        }
        Ok(())
    }

    pub fn is_deleted(&self, txn: &RoTxn, log: LogId) -> Result<bool> {
        Ok(self.deleted.get(txn, log)?.is_some())
    }

    fn fold_agent(&self, txn: &mut RwTxn, agent: &Agent) -> Result<()> {
        let key = |agent: &Agent| [&name_key(&agent.name), agent.id.as_ref()].concat();
        let before = self.agents.get(txn, agent.id)?.as_ref().map(key);
        if self.agents.revise(txn, agent.id, agent, |it| it.revision)? {
            self.agent_names.reindex(txn, before, Some(key(agent)), &agent.id)?;
            self.shared.mark(txn, agent.id.as_ref(), (!agent.scope.is_empty()).then_some(&agent.id))?;
            self.profiled.mark(txn, agent.id.as_ref(), agent.engine.profile.is_some().then_some(&agent.id))?;
        }
        Ok(())
    }

    fn fold_session(&self, txn: &mut RwTxn, session: &Session) -> Result<()> {
        let known = self.sessions.get(txn, session.id)?;
        if !self.is_deleted(txn, session.id.into())?
            && self.sessions.revise(txn, session.id, session, |it| it.revision)?
        {
            self.index_session(txn, session.id, known.as_ref(), Some(session))?;
        }
        Ok(())
    }

    fn delete_session(&self, txn: &mut RwTxn, id: SessionId) -> Result<()> {
        let known = self.sessions.get(txn, id)?;
        self.truncate(txn, id.into(), 0)?;
        for table in [self.heads.raw, self.sessions.raw] {
            table.delete(txn, id.as_ref())?;
        }
        self.deleted.put(txn, id, &())?;
        self.index_session(txn, id, known.as_ref(), None)
    }

    fn index_session(
        &self,
        txn: &mut RwTxn,
        id: SessionId,
        old: Option<&Session>,
        new: Option<&Session>,
    ) -> Result<()> {
        let active = |session: &Session| session.is_active().then(|| id.as_ref().to_vec());
        if let Some(guest) = new.or(old).and_then(|session| session.guest) {
            self.guests.put(txn, [guest.as_ref(), id.as_ref()].concat(), &(id, new.map(|session| session.revision)))?;
        }
        old.into_iter().flat_map(shelf_keys).try_for_each(|key| self.shelved.mark(txn, &key, None))?;
        if let Some(session) = new {
            shelf_keys(session).try_for_each(|key| self.shelved.put(txn, key, &(session.updated, id)))?;
        }
        self.active.reindex(txn, old.and_then(active), new.and_then(active), &id)?;
        self.watched.mark(txn, &watched_key(id, old), None)?;
        self.index_watch(txn, id)
    }

    pub(super) fn change_slip(&self, txn: &mut RwTxn, id: RequestId, change: impl FnOnce(&mut Slip)) -> Result<()> {
        let key = |slip: &Slip| {
            slip.clone()
                .open()
                .map(|(pending, _)| [pending.to.as_ref(), &pending.at.to_be_bytes(), id.as_ref()].concat())
        };
        let mut slip = self.slips.get(txn, id)?.unwrap_or_default();
        let before = key(&slip);
        change(&mut slip);
        self.outbox.reindex(txn, before, key(&slip), &id)?;
        self.slips.put(txn, id, &slip)
    }

    fn fold_watch(&self, txn: &mut RwTxn, watch: Watch) -> Result<()> {
        self.watches.merge(txn, watch.session, watch)?;
        self.index_watch(txn, watch.session)
    }

    fn index_watch(&self, txn: &mut RwTxn, id: SessionId) -> Result<()> {
        let Some(watch) = self.watches.get(txn, id)? else { return Ok(()) };
        let session = self.sessions.get(txn, id)?;
        let is_gone = self.is_deleted(txn, id.into())? || session.as_ref().is_some_and(|it| it.filing.archived);
        let row = (!is_gone && watch.interest != Interest::None).then_some(&id);
        self.watched.mark(txn, &watched_key(id, session.as_ref()), row)?;
        let end = session.and_then(|it| it.report).map(|item| self.items.get(txn, item)).transpose()?.flatten();
        let is_news = end.and_then(Marks::filed).is_some_and(|end| watch.is_news(&end));
        self.unreported.mark(txn, id.as_ref(), row.filter(|_| is_news))
    }

    fn fold_spent(&self, txn: &mut RwTxn, mut spent: Spent) -> Result<()> {
        const QUARTER_MILLIS: u64 = 900_000;
        // A log that has forked holds some records twice.
        let once = [&spent.at.to_be_bytes(), spent.session.as_ref(), &spent.revision.to_be_bytes()].concat();
        if self.counted.get(txn, &once)?.is_some() {
            return Ok(());
        }
        self.counted.put(txn, once, &())?;
        (spent.at, spent.revision) = (spent.at - spent.at % QUARTER_MILLIS, 0);
        let kind = RequestId::derive(&[spent.session.as_ref(), spent.device.as_ref(), spent.model.as_bytes()]);
        let key = [&spending_key(spent.owner == Owner::Secretary, spent.at), kind.as_ref()].concat();
        spent.usage += self.spending.get(txn, &key)?.map(|earlier| earlier.usage).unwrap_or_default();
        self.spending.put(txn, key, &spent)
    }

    fn fold_run(&self, txn: &mut RwTxn, run: &Run) -> Result<()> {
        if self.runs.revise(txn, run.id, run, |it| it.revision)? { self.index_run(txn, run, true) } else { Ok(()) }
    }

    pub(super) fn index_run(&self, txn: &mut RwTxn, run: &Run, exists: bool) -> Result<()> {
        let id = exists.then_some(&run.id);
        self.started.mark(txn, &[&run.started.to_be_bytes(), run.id.as_ref()].concat(), id)?;
        self.under_way.mark(txn, &[run.device.as_ref(), run.id.as_ref()].concat(), id.filter(|_| run.end.is_none()))
    }

    fn fold_deed(&self, txn: &mut RwTxn, deed: Deed) -> Result<()> {
        let key = |deed: &Deed| [&deed.at.to_be_bytes(), deed.id.as_ref()].concat();
        let before = self.deeds.get(txn, deed.id)?.as_ref().map(key);
        let deed = self.deeds.merge(txn, deed.id, deed)?;
        self.ledger.reindex(txn, before, Some(key(&deed)), &deed.id)?;
        deed.handing.map_or(Ok(()), |it| self.errands.put(txn, [it.item.as_ref(), deed.id.as_ref()].concat(), &deed.id))
    }

    fn fold_chat(&self, txn: &mut RwTxn, id: MessageId, more: Envelope) -> Result<()> {
        let keys = |envelope: &Envelope| {
            let key = envelope.message.as_ref().map(chat_key);
            (key.clone(), key.filter(|_| !envelope.delivered))
        };
        let mut envelope = self.messages.get(txn, id)?.unwrap_or_default();
        let before = keys(&envelope);
        envelope.merge(more);
        let after = keys(&envelope);
        self.chats.reindex(txn, before.0, after.0, &id)?;
        self.undelivered.reindex(txn, before.1, after.1, &id)?;
        self.messages.put(txn, id, &envelope)
    }

    pub(super) fn change_item(&self, txn: &mut RwTxn, id: ItemId, change: impl FnOnce(&mut Marks)) -> Result<()> {
        let mut marks = self.items.get(txn, id)?.unwrap_or_default();
        let keys = |marks: &Marks| {
            [inbox_key, desk_key, returned_key, settled_key, mail_key, history_key].map(|key| key(marks))
        };
        let before = keys(&marks);
        change(&mut marks);
        let indexes = [&self.inbox, &self.desk, &self.returned, &self.settled, &self.mail, &self.history];
        for ((index, old), new) in indexes.into_iter().zip(before).zip(keys(&marks)) {
            index.reindex(txn, old, new, &id)?;
        }
        self.items.put(txn, id, &marks)?;
        marks.item.and_then(|item| item.session).map_or(Ok(()), |session| self.index_watch(txn, session))
    }
}

/// A watch can arrive ahead of its session.
fn watched_key(id: SessionId, session: Option<&Session>) -> Vec<u8> {
    [&session.map_or(0, |session| session.updated).to_be_bytes(), id.as_ref()].concat()
}

fn inbox_key(marks: &Marks) -> Option<Vec<u8>> {
    let item = marks.item.as_ref().filter(|item| marks.closed.is_none() && item.is_for_the_person())?;
    Some([&[item.kind() as u8][..], &item.raised.to_be_bytes(), item.id.as_ref()].concat())
}

fn desk_key(marks: &Marks) -> Option<Vec<u8>> {
    let concerned = marks.custody.with_secretary() || marks.item.as_ref()?.kind() == Kind::Confirm;
    inbox_key(marks).filter(|_| concerned)
}

fn returned_key(marks: &Marks) -> Option<Vec<u8>> {
    inbox_key(marks).filter(|_| matches!(marks.custody.phase, Phase::Returned(_)))
}

fn settled_key(marks: &Marks) -> Option<Vec<u8>> {
    history_key(marks).filter(|_| marks.closed.is_some() && marks.custody.with_secretary())
}

fn mail_key(marks: &Marks) -> Option<Vec<u8>> {
    let other = marks.item.as_ref().filter(|item| !item.is_a_guests())?.other?;
    Some([other.contact().as_ref(), &inbox_key(marks)?].concat())
}

pub fn chat_key(message: &Message) -> Vec<u8> {
    [message.contact.as_ref(), &message.order.to_be_bytes(), message.id.as_ref()].concat()
}

fn history_key(marks: &Marks) -> Option<Vec<u8>> {
    marks.item.as_ref().map(|item| [&item.raised.to_be_bytes(), item.id.as_ref()].concat())
}

pub fn handoff_key(account: AccountId, name: &str) -> Vec<u8> {
    [account.as_ref(), &name_key(name)].concat()
}

pub fn name_key(name: &str) -> [u8; 32] {
    blake3::hash(name.as_bytes()).into()
}

pub fn spending_key(of_secretary: bool, at: Millis) -> Vec<u8> {
    [&[of_secretary.into()][..], &at.to_be_bytes()].concat()
}
