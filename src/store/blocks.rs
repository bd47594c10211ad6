//! Where a log's entries lie. The older ones of a session are compressed together, in blocks.
//!
//! Invariant: a log's blocks hold its first entries, with no gap, and the rest are loose. A control log,
//! whose entries are erased one by one, has no blocks.

use std::ops::Bound;

use heed::{RoTxn, RwTxn};
use serde_bytes::{ByteBuf, Bytes};

use super::codec::{decode, encode};
use super::tables::{Tables, place};
use crate::locale::Result;
use crate::model::id::LogId;
use crate::phrase;

/// A block ends with the entry that takes it past this size. To read one entry, its whole block is unpacked.
const BLOCK_BYTES: usize = 32 << 10;
/// No block comes near it, unless it is damaged.
const UNPACKED_BYTES_MAX: u64 = 64 << 20;

/// Reads one log, and unpacks a block once for the entries that are read from it in a row.
pub struct Entries<'t> {
    tables: &'t Tables,
    txn: &'t RoTxn<'t>,
    log: LogId,
    first: u64,
    block: Vec<ByteBuf>,
}

impl Entries<'_> {
    pub fn get(&mut self, index: u64) -> Result<Option<&[u8]>> {
        if !(self.first..self.first + self.block.len() as u64).contains(&index) {
            let key = place(self.log, index);
            if let Some(loose) = self.tables.entries.get(self.txn, &key)? {
                return Ok(Some(loose));
            }
            let found = self.tables.blocks.get_greater_than(self.txn, &key)?;
            let Some((end, packed)) =
                found.and_then(|(key, packed)| Some((key.strip_prefix(self.log.as_ref())?, packed)))
            else {
                return Ok(None);
            };
            self.block = unpack(packed)?;
            self.first =
                end.first_chunk().map_or(0, |end| u64::from_be_bytes(*end)).saturating_sub(self.block.len() as u64);
        }
        Ok(index.checked_sub(self.first).and_then(|offset| self.block.get(offset as usize)).map(|entry| &entry[..]))
    }
}

impl Tables {
    pub fn entries_of<'t>(&'t self, txn: &'t RoTxn<'t>, log: LogId) -> Entries<'t> {
        Entries { tables: self, txn, log, first: 0, block: Vec::new() }
    }

    /// To a session's log that has `first` entries.
    pub fn append_events(&self, txn: &mut RwTxn, log: LogId, first: u64, new: &[impl AsRef<[u8]>]) -> Result<()> {
        let loose: Vec<_> =
            self.entries.prefix_iter(txn, log.as_ref())?.map(|row| Ok(row?.1)).collect::<Result<_>>()?;
        let (loose_first, mut blocks) = (first.saturating_sub(loose.len() as u64), Vec::new());
        let (mut run, mut bytes) = (Vec::new(), 0);
        for (end, entry) in (loose_first + 1..).zip(loose.into_iter().chain(new.iter().map(AsRef::as_ref))) {
            bytes += entry.len();
            run.push(Bytes::new(entry));
            if bytes >= BLOCK_BYTES {
                blocks.push((end, zstd::bulk::compress(&encode(&run), 1).map_err(heed::Error::Io)?));
                (run, bytes) = (Vec::new(), 0);
            }
        }
        let packed_to = blocks.last().map_or(loose_first, |(end, _)| *end);
        let [start, end] = [loose_first, packed_to].map(|index| place(log, index));
        self.entries.delete_range(txn, &(Bound::Included(&start[..]), Bound::Excluded(&end[..])))?;
        blocks.iter().try_for_each(|(end, block)| self.blocks.put(txn, &place(log, *end), block))?;
        let mut rest = (first..).zip(new).skip_while(|(index, _)| *index < packed_to);
        Ok(rest.try_for_each(|(index, entry)| self.entries.put(txn, &place(log, index), entry.as_ref()))?)
    }

    /// Drops a log's entries from `first` on, and the seals that cover any of those.
    pub fn truncate(&self, txn: &mut RwTxn, log: LogId, first: u64) -> Result<()> {
        let mut entries = self.entries_of(txn, log);
        // Not for a whole log, which has to be deletable even if it is damaged.
        if first > 0 {
            entries.get(first)?;
        }
        let cut_block = (entries.first..first).zip(entries.block);
        let (first, last) = (place(log, first), place(log, u64::MAX));
        self.entries.delete_range(txn, &(Bound::Included(&first[..]), Bound::Included(&last[..])))?;
        for ends in [self.blocks, self.seals.raw] {
            ends.delete_range(txn, &(Bound::Excluded(&first[..]), Bound::Included(&last[..])))?;
        }
        Ok(cut_block.into_iter().try_for_each(|(index, entry)| self.entries.put(txn, &place(log, index), &entry))?)
    }
}

fn unpack(packed: &[u8]) -> Result<Vec<ByteBuf>> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok().flatten().unwrap_or_default();
    let plain = zstd::bulk::decompress(packed, size.min(UNPACKED_BYTES_MAX) as usize);
    Ok(decode(&plain.map_err(|error| phrase!("store-damaged", detail = error))?)?)
}
