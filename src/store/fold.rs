//! From control records to views.

use heed::RwTxn;

use super::codec::decode;
use super::log::LogKind;
use super::tables::{Tables, place};
use crate::locale::Result;
use crate::model::Merge;
use crate::model::id::{ItemId, LogId};
use crate::model::item::{Kind, Marks};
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
            Record::Agent(agent) => match self.agents.get(txn, agent.id)? {
                Some(known) if known.revision >= agent.revision => Ok(()),
                _ => self.agents.put(txn, agent.id, &agent),
            },
            Record::Session(session) => self.fold_session(txn, &session),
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

    fn fold_session(&self, txn: &mut RwTxn, session: &Session) -> Result<()> {
        let known = self.sessions.get(txn, session.id)?;
        if known.as_ref().is_some_and(|known| known.revision >= session.revision) {
            return Ok(());
        }
        let recent = |session: &Session| {
            (session.owner != Owner::Secretary).then(|| [&session.updated.to_be_bytes(), session.id.as_ref()].concat())
        };
        let active = |session: &Session| session.is_active().then(|| session.id.as_ref().to_vec());
        self.recent.reindex(txn, known.as_ref().and_then(recent), recent(session), &session.id)?;
        self.active.reindex(txn, known.as_ref().and_then(active), active(session), &session.id)?;
        self.sessions.put(txn, session.id, session)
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
