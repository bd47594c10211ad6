//! Erasing the text of what was deleted or replaced, from the control logs and their views.
//!
//! Invariant: no entry that is outdated is stored whole, whichever of the two arrived first.

use heed::RwTxn;

use super::tables::{Tables, place};
use super::{View, entry};
use crate::locale::Result;
use crate::model::edition::Edition;
use crate::model::id::{ItemId, LogId, SessionId};
use crate::model::item::Marks;
use crate::model::record::Record;

impl Tables {
    /// Stores an entry, or its husk. Its record has been folded.
    pub fn keep(&self, txn: &mut RwTxn, log: LogId, index: u64, entry: &[u8]) -> Result<()> {
        if let Some(edition) = entry::edition(entry) {
            if self.horizons.get(txn, edition.subject)? > Some(edition.number) {
                self.entries.put(txn, &place(log, index), &entry::husk(entry))?;
                return entry::record(entry).map_or(Ok(()), |record| self.forget(txn, record));
            }
            self.erasable.put(txn, key(edition, log, index), &(log, index))?;
        }
        Ok(self.entries.put(txn, &place(log, index), entry)?)
    }

    pub fn erase_before(&self, txn: &mut RwTxn, horizon: Edition) -> Result<()> {
        self.horizons.raise(txn, horizon.subject, horizon.number)?;
        let end = [horizon.subject.as_ref(), &horizon.number.to_be_bytes()].concat();
        for (log, index) in self.erasable.take_range(txn, horizon.subject.as_ref(), &end)? {
            // After a fork the place can hold another entry, so each is judged by its own label.
            if let Some(entry) = self.entries.get(txn, &place(log, index))?.map(<[u8]>::to_vec) {
                self.keep(txn, log, index, &entry)?;
            }
        }
        Ok(())
    }

    /// The rows of any other record have been replaced by what outdated it.
    fn forget(&self, txn: &mut RwTxn, record: Record) -> Result<()> {
        match record {
            Record::Item { id, .. } => {
                self.change_item(txn, id, Marks::erase)?;
                self.erase_before(txn, Edition::after_item(id))
            }
            Record::Slip { id, .. } => self.change_slip(txn, id, |slip| slip.pending = None),
            Record::Run(run) => {
                self.runs.mark(txn, run.id.as_ref(), None)?;
                self.index_run(txn, &run, false)
            }
            _ => Ok(()),
        }
    }
}

impl View<'_> {
    /// Those whose records are still whole.
    pub fn items_raised_in(&self, session: SessionId) -> Result<Vec<ItemId>> {
        let mut items = Vec::new();
        for found in self.tables.erasable.values_under(&self.txn, Edition::of_session(session).subject.as_ref())? {
            let (log, index) = found?;
            let record = self.tables.entries.get(&self.txn, &place(log, index))?.and_then(entry::record);
            items.extend(if let Some(Record::Item { id, .. }) = record { Some(id) } else { None });
        }
        Ok(items)
    }
}

fn key(edition: Edition, log: LogId, index: u64) -> Vec<u8> {
    [edition.subject.as_ref(), &edition.number.to_be_bytes(), &place(log, index)].concat()
}
