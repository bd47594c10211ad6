//! Entries whose text can be erased without breaking their log's chain.
//!
//! Such an entry has a label ahead of its record, and the chain holds the hash of its husk: the label,
//! with the record's hash and the entry's size in place of the record. So a log proves the same with
//! either, and no entry that lacks a label can be withheld.

use std::borrow::Cow;

use blake3::Hash;
use uuid::Uuid;

use super::codec::{decode, encode};
use crate::model::edition::Edition;
use crate::model::id::SubjectId;
use crate::model::record::Record;

/// No MessagePack value begins with it. It begins a label, and what stands for an erased record.
const MARK: u8 = 0xc1;

pub fn of(record: &Record) -> Vec<u8> {
    match record.edition() {
        Some(edition) => [label(edition), encode(record)].concat(),
        None => encode(record),
    }
}

/// `None` if it was erased, or is from a newer banz.
pub fn record(entry: &[u8]) -> Option<Record> {
    decode(labelled(entry).map_or(entry, |(_, rest)| rest)).ok()
}

pub fn edition(entry: &[u8]) -> Option<Edition> {
    labelled(entry).map(|(edition, _)| edition)
}

/// All that is left of it once it is erased. One that can't be is its own husk.
pub fn husk(entry: &[u8]) -> Cow<'_, [u8]> {
    match labelled(entry) {
        Some((edition, record)) if !record.starts_with(&[MARK]) => {
            let size = (entry.len() as u64).to_be_bytes();
            [&label(edition)[..], &[MARK], blake3::hash(record).as_bytes(), &size].concat().into()
        }
        _ => entry.into(),
    }
}

pub fn digest(entry: &[u8]) -> Hash {
    blake3::hash(&husk(entry))
}

/// Enough of a hash to notice a difference.
pub fn abridged(hash: Hash) -> u64 {
    u64::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash is longer"))
}

/// As it was written, so that every device ends a page at the same place.
pub fn size(entry: &[u8]) -> u64 {
    match labelled(entry) {
        Some((_, [MARK, rest @ ..])) if let Some(size) = rest.last_chunk() => u64::from_be_bytes(*size),
        _ => entry.len() as u64,
    }
}

fn label(Edition { subject, number }: Edition) -> Vec<u8> {
    [&[MARK], subject.as_ref(), &number.to_be_bytes()].concat()
}

fn labelled(entry: &[u8]) -> Option<(Edition, &[u8])> {
    let (subject, rest) = entry.strip_prefix(&[MARK])?.split_first_chunk()?;
    let (number, rest) = rest.split_first_chunk()?;
    Some((Edition { subject: SubjectId(Uuid::from_bytes(*subject)), number: u64::from_be_bytes(*number) }, rest))
}
