//! The tables in LMDB. Keys are fixed-width ids and big-endian numbers.

use std::marker::PhantomData;
use std::net::SocketAddr;

use heed::types::Bytes;
use heed::{CommitOrAbort, Database, Env, RoTxn, RwTxn, WithoutTls};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{decode, encode};
use super::log::{Head, Seal};
use crate::locale::{Fault, Result};
use crate::model::Latest;
use crate::model::agent::Agent;
use crate::model::device::Device;
use crate::model::id::{DeviceId, ItemId, LogId, RequestId, SessionId};
use crate::model::item::Marks;
use crate::model::outbox::Slip;
use crate::model::secretary::Secretary;
use crate::model::session::Session;
use crate::phrase;

pub type Raw = Database<'static, Bytes, Bytes>;

pub const COUNT: usize = 21;
const NAMES: [&str; COUNT] = [
    "meta",
    "heads",
    "seals",
    "entries",
    "devices",
    "reached",
    "agents",
    "sessions",
    "recent",
    "active",
    "items",
    "inbox",
    "desk",
    "secretary",
    "applied",
    "deleted",
    "names",
    "removed",
    "accepted",
    "slips",
    "outbox",
];

#[derive(Clone)]
pub struct Tables {
    pub meta: Table<super::Meta>,

    // The logs: the truth.
    pub heads: Table<Head>,
    /// By [`place`], where each page of a log ends.
    pub seals: Table<Seal>,
    /// By [`place`]. Opaque here, so that an entry from a newer banz is kept and passed on.
    pub entries: Raw,

    // The views: folded from the control logs, in the same transaction.
    pub devices: Table<Device>,
    pub reached: Table<SocketAddr>,
    pub agents: Table<Agent>,
    pub sessions: Table<Session>,
    /// Agents' sessions, by when they last changed.
    pub recent: Table<SessionId>,
    pub active: Table<SessionId>,
    pub items: Table<Marks>,
    /// Open items, in the inbox's order.
    pub inbox: Table<ItemId>,
    /// The part of `inbox` that is the secretary's business.
    pub desk: Table<ItemId>,
    pub secretary: Table<Secretary>,
    pub applied: Table<()>,
    /// Sessions, and so their logs.
    pub deleted: Table<()>,
    /// Of devices and of accounts.
    pub names: Table<Latest<String>>,
    pub removed: Table<DeviceId>,
    /// By a removed device and a log: how much of that it may have signed.
    pub accepted: Table<u64>,
    pub slips: Table<Slip>,
    /// The open ones among those, by the device that they are for, the oldest first.
    pub outbox: Table<RequestId>,

    views: Vec<Raw>,
}

impl Tables {
    pub fn open(env: &Env<WithoutTls>) -> Result<Self> {
        let opened = env.create_databases_and_commit(env.write_txn()?, |opener, txn| {
            let tables = NAMES.iter().map(|name| opener.create_database(txn, Some(name)));
            let tables: Vec<Database<Bytes, Bytes>> = tables.collect::<heed::Result<_>>()?;
            let tables: [_; COUNT] = tables.try_into().expect("one table for each name");
            heed::Result::Ok(CommitOrAbort::<_, ()>::Commit(tables))
        })?;
        let all: [Raw; COUNT] = opened.unwrap_commit();
        let [meta, heads, seals, entries, views @ ..] = all;
        let [
            devices,
            reached,
            agents,
            sessions,
            recent,
            active,
            items,
            inbox,
            desk,
            secretary,
            applied,
            deleted,
            more @ ..,
        ] = views;
        let [names, removed, accepted, slips, outbox] = more;
        Ok(Self {
            meta: meta.into(),
            heads: heads.into(),
            seals: seals.into(),
            entries,
            devices: devices.into(),
            reached: reached.into(),
            agents: agents.into(),
            sessions: sessions.into(),
            recent: recent.into(),
            active: active.into(),
            items: items.into(),
            inbox: inbox.into(),
            desk: desk.into(),
            secretary: secretary.into(),
            applied: applied.into(),
            deleted: deleted.into(),
            names: names.into(),
            removed: removed.into(),
            accepted: accepted.into(),
            slips: slips.into(),
            outbox: outbox.into(),

            views: views.into(),
        })
    }

    /// Whether a log may be this long by the word of `signer`.
    pub fn may_sign(&self, txn: &RoTxn, signer: DeviceId, log: LogId, len: u64) -> Result<bool> {
        let accepted = || self.accepted.get(txn, [signer.as_ref(), log.as_ref()].concat());
        Ok(self.removed.get(txn, signer)?.is_none() || accepted()? >= Some(len))
    }

    pub fn clear_views(&self, txn: &mut RwTxn) -> Result<()> {
        self.views.iter().try_for_each(|view| Ok(view.clear(txn)?))
    }
}

/// The key of a position in a log.
pub fn place(log: LogId, index: u64) -> [u8; 24] {
    let mut key = [0; 24];
    key[..16].copy_from_slice(log.as_ref());
    key[16..].copy_from_slice(&index.to_be_bytes());
    key
}

#[derive(Clone)]
pub struct Table<V> {
    pub raw: Raw,
    value: PhantomData<fn() -> V>,
}

impl<V> From<Raw> for Table<V> {
    fn from(raw: Raw) -> Self {
        Self { raw, value: PhantomData }
    }
}

impl<V: Serialize + DeserializeOwned> Table<V> {
    pub fn get(&self, txn: &RoTxn, key: impl AsRef<[u8]>) -> Result<Option<V>> {
        Ok(self.raw.get(txn, key.as_ref())?.map(decode).transpose()?)
    }

    pub fn put(&self, txn: &mut RwTxn, key: impl AsRef<[u8]>, value: &V) -> Result<()> {
        Ok(self.raw.put(txn, key.as_ref(), &encode(value))?)
    }

    /// Keeps the greater of `value` and what is there.
    pub fn raise(&self, txn: &mut RwTxn, key: impl AsRef<[u8]>, value: V) -> Result<()>
    where
        V: Ord,
    {
        if self.get(txn, &key)?.is_none_or(|known| known < value) { self.put(txn, key, &value) } else { Ok(()) }
    }

    /// Moves an index's row from the key that it had, if any, to the key that it has, if any.
    pub fn reindex(&self, txn: &mut RwTxn, old: Option<Vec<u8>>, new: Option<Vec<u8>>, value: &V) -> Result<()> {
        if old != new {
            old.map(|key| self.raw.delete(txn, &key)).transpose()?;
            new.map(|key| self.put(txn, key, value)).transpose()?;
        }
        Ok(())
    }

    pub fn values<'t>(&self, txn: &'t RoTxn) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        Ok(self.raw.iter(txn)?.map(value))
    }

    pub fn values_from_last<'t>(&self, txn: &'t RoTxn) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        Ok(self.raw.rev_iter(txn)?.map(value))
    }

    pub fn values_under<'t>(
        &self,
        txn: &'t RoTxn,
        prefix: &[u8],
    ) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        Ok(self.raw.prefix_iter(txn, prefix)?.map(value))
    }

    pub fn values_from<'t>(&self, txn: &'t RoTxn, key: &[u8]) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        let range = (std::ops::Bound::Included(key), std::ops::Bound::Unbounded);
        Ok(self.raw.range(txn, &range)?.map(value))
    }
}

fn value<V: DeserializeOwned>(row: heed::Result<(&[u8], &[u8])>) -> Result<V> {
    Ok(decode(row?.1)?)
}

impl From<heed::Error> for Fault {
    fn from(error: heed::Error) -> Self {
        phrase!("store-error", detail = error)
    }
}

impl From<rmp_serde::decode::Error> for Fault {
    fn from(error: rmp_serde::decode::Error) -> Self {
        phrase!("store-error", detail = error)
    }
}
