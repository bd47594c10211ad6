//! From control records to views.

use std::ops::Bound;

use heed::{RoTxn, RwTxn};

use super::codec::decode;
use super::log::LogKind;
use super::tables::{Tables, place};
use crate::locale::Result;
use crate::model::Merge;
use crate::model::id::{ItemId, LogId, RequestId, SessionId};
use crate::model::item::{Kind, Marks};
use crate::model::outbox::Slip;
use crate::model::record::Record;
use crate::model::session::{Owner, Session};

impl Tables {
    /// `own` says that this device wrote it.
    pub fn fold(&self, txn: &mut RwTxn, record: Record, own: bool) -> Result<()> {
        match record {
            Record::Device(device) => match self.devices.get(txn, device.id)? {
                Some(known) if known.revision >= device.revision => Ok(()),
                _ => self.devices.put(txn, device.id, &device),
            },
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
            Record::Agent(agent) => match self.agents.get(txn, agent.id)? {
                Some(known) if known.revision >= agent.revision => Ok(()),
                _ => self.agents.put(txn, agent.id, &agent),
            },
            Record::Session(session) => self.fold_session(txn, &session),
            Record::Deleted(session) => self.delete_session(txn, session),
            Record::Item { id, marks } => self.fold_item(txn, id, marks),
            Record::Secretary { account, change } => {
                let mut secretary = self.secretary.get(txn, account)?.unwrap_or_default();
                secretary.merge(change);
                self.secretary.put(txn, account, &secretary)
            }
            Record::Applied(request) => self.applied.put(txn, request, &()),
        }
    }

    /// An entry from a newer banz is passed over here, and folded by [`Self::refold`] after an upgrade.
    pub fn fold_entry(&self, txn: &mut RwTxn, entry: &[u8], own: bool) -> Result<()> {
        decode(entry).map_or(Ok(()), |record| self.fold(txn, record, own))
    }

    pub fn refold(&self, txn: &mut RwTxn, own: LogId) -> Result<()> {
        self.clear_views(txn)?;
        let heads: Vec<_> = self.heads.values(txn)?.collect::<Result<_>>()?;
        for head in heads.iter().filter(|head| head.kind == LogKind::Control) {
            for index in 0..head.seal.len {
                let entry = self.entries.get(txn, &place(head.log, index))?.unwrap_or_default().to_vec();
                self.fold_entry(txn, &entry, head.log == own)?;
            }
        }
        Ok(())
    }

    pub fn is_deleted(&self, txn: &RoTxn, log: LogId) -> Result<bool> {
        Ok(self.deleted.get(txn, log)?.is_some())
    }

    fn fold_session(&self, txn: &mut RwTxn, session: &Session) -> Result<()> {
        let known = self.sessions.get(txn, session.id)?;
        if known.as_ref().is_some_and(|known| known.revision >= session.revision)
            || self.is_deleted(txn, session.id.into())?
        {
            return Ok(());
        }
        self.index_session(txn, session.id, known.as_ref(), Some(session))?;
        self.sessions.put(txn, session.id, session)
    }

    fn delete_session(&self, txn: &mut RwTxn, id: SessionId) -> Result<()> {
        let known = self.sessions.get(txn, id)?;
        self.index_session(txn, id, known.as_ref(), None)?;
        let (first, last) = (place(id.into(), 0), place(id.into(), u64::MAX));
        for table in [self.entries, self.seals.raw] {
            table.delete_range(txn, &(Bound::Included(&first[..]), Bound::Included(&last[..])))?;
        }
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

    fn fold_item(&self, txn: &mut RwTxn, id: ItemId, more: Marks) -> Result<()> {
        let mut marks = self.items.get(txn, id)?.unwrap_or_default();
        let (inbox, desk) = (inbox_key(&marks), desk_key(&marks));
        marks.merge(more);
        self.inbox.reindex(txn, inbox, inbox_key(&marks), &id)?;
        self.desk.reindex(txn, desk, desk_key(&marks), &id)?;
        self.items.put(txn, id, &marks)
    }
}

fn inbox_key(marks: &Marks) -> Option<Vec<u8>> {
    let item = marks.item.as_ref().filter(|_| marks.closed.is_none())?;
    Some([&[item.kind() as u8][..], &item.raised.to_be_bytes(), item.id.as_ref()].concat())
}

fn desk_key(marks: &Marks) -> Option<Vec<u8>> {
    let concerned = marks.custody.with_secretary() || marks.item.as_ref()?.kind() == Kind::Confirm;
    inbox_key(marks).filter(|_| concerned)
}
