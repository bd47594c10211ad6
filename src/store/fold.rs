//! From control records to views.

use heed::{RoTxn, RwTxn};

use super::codec::decode;
use super::log::LogKind;
use super::tables::{Tables, place};
use crate::locale::Result;
use crate::model::Merge;
use crate::model::id::{DeviceId, ItemId, LogId, MessageId, RequestId, SessionId};
use crate::model::item::{Kind, Marks};
use crate::model::outbox::Slip;
use crate::model::people::chat::{Envelope, Message};
use crate::model::people::sharing::Stay;
use crate::model::record::Record;
use crate::model::session::{Owner, Session};

impl Tables {
    /// `own` says that this device wrote it.
    pub fn fold(&self, txn: &mut RwTxn, record: Record, own: bool) -> Result<()> {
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
            Record::Slip { id, slip } => self.fold_slip(txn, id, slip),
            Record::Agent(agent) => self.agents.revise(txn, agent.id, &agent, |it| it.revision).map(drop),
            Record::Session(session) => self.fold_session(txn, &session),
            Record::Deleted(session) => self.delete_session(txn, session),
            Record::Item { id, marks } => self.fold_item(txn, id, marks),
            Record::Secretary { account, change } => self.secretary.merge(txn, account, change),
            Record::Contact(contact) => self.contacts.merge(txn, contact.id, contact),
            Record::Org(org) => self.orgs.merge(txn, org.id, org),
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
                if let Ok(record) = decode(self.entries.get(txn, &place(head.log, index))?.unwrap_or_default()) {
                    self.fold(txn, record, head.seal.signer == me)?;
                }
            }
        }
        Ok(())
    }

    pub fn is_deleted(&self, txn: &RoTxn, log: LogId) -> Result<bool> {
        Ok(self.deleted.get(txn, log)?.is_some())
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
        self.index_session(txn, id, known.as_ref(), None)?;
        self.truncate(txn, id.into(), 0)?;
        for table in [self.heads.raw, self.sessions.raw] {
            table.delete(txn, id.as_ref())?;
        }
        self.deleted.put(txn, id, &())
    }

    fn index_session(
        &self,
        txn: &mut RwTxn,
        id: SessionId,
        old: Option<&Session>,
        new: Option<&Session>,
    ) -> Result<()> {
        let recent = |session: &Session| {
            (session.owner != Owner::Secretary).then(|| [&session.updated.to_be_bytes(), id.as_ref()].concat())
        };
        let active = |session: &Session| session.is_active().then(|| id.as_ref().to_vec());
        if let Some(guest) = new.or(old).and_then(|session| session.guest) {
            self.guests.put(txn, [guest.as_ref(), id.as_ref()].concat(), &(id, new.map(|session| session.revision)))?;
        }
        self.recent.reindex(txn, old.and_then(recent), new.and_then(recent), &id)?;
        self.active.reindex(txn, old.and_then(active), new.and_then(active), &id)
    }

    fn fold_slip(&self, txn: &mut RwTxn, id: RequestId, more: Slip) -> Result<()> {
        let key = |slip: &Slip| {
            slip.clone()
                .open()
                .map(|(pending, _)| [pending.to.as_ref(), &pending.at.to_be_bytes(), id.as_ref()].concat())
        };
        let mut slip = self.slips.get(txn, id)?.unwrap_or_default();
        let before = key(&slip);
        slip.merge(more);
        self.outbox.reindex(txn, before, key(&slip), &id)?;
        self.slips.put(txn, id, &slip)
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

    fn fold_item(&self, txn: &mut RwTxn, id: ItemId, more: Marks) -> Result<()> {
        let mut marks = self.items.get(txn, id)?.unwrap_or_default();
        let (inbox, desk, mail) = (inbox_key(&marks), desk_key(&marks), mail_key(&marks));
        marks.merge(more);
        self.inbox.reindex(txn, inbox, inbox_key(&marks), &id)?;
        self.desk.reindex(txn, desk, desk_key(&marks), &id)?;
        self.mail.reindex(txn, mail, mail_key(&marks), &id)?;
        self.items.put(txn, id, &marks)
    }
}

fn inbox_key(marks: &Marks) -> Option<Vec<u8>> {
    let item = marks.item.as_ref().filter(|item| marks.closed.is_none() && item.is_for_the_person())?;
    Some([&[item.kind() as u8][..], &item.raised.to_be_bytes(), item.id.as_ref()].concat())
}

fn desk_key(marks: &Marks) -> Option<Vec<u8>> {
    let concerned = marks.custody.with_secretary() || marks.item.as_ref()?.kind() == Kind::Confirm;
    inbox_key(marks).filter(|_| concerned)
}

fn mail_key(marks: &Marks) -> Option<Vec<u8>> {
    let other = marks.item.as_ref().filter(|item| !item.is_a_guests())?.other?;
    Some([other.contact().as_ref(), &inbox_key(marks)?].concat())
}

pub fn chat_key(message: &Message) -> Vec<u8> {
    [message.contact.as_ref(), &message.order.to_be_bytes(), message.id.as_ref()].concat()
}
