//! The tables in LMDB. Keys are fixed-width ids and big-endian numbers.

use std::marker::PhantomData;
use std::net::SocketAddr;
use std::ops::Bound;

use heed::types::Bytes;
use heed::{CommitOrAbort, Database, Env, RoTxn, RwTxn, WithoutTls};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{decode, encode};
use super::entry::husk;
use super::log::{Divergence, Head, Page, Seal};
use super::{FORMAT, Format};
use crate::locale::Result;
use crate::model::agent::Agent;
use crate::model::device::Device;
use crate::model::handoff::Profile;
use crate::model::id::{AgentId, ContactId, DeviceId, ItemId, LogId, MessageId, RequestId, RunId, SessionId};
use crate::model::item::Marks;
use crate::model::memory::Memory;
use crate::model::outbox::Slip;
use crate::model::people::chat::Envelope;
use crate::model::people::sharing::Stay;
use crate::model::people::{Contact, Org, Roster};
use crate::model::secretary::ledger::Deed;
use crate::model::secretary::{Secretary, Watch};
use crate::model::session::{Session, Spent};
use crate::model::workflow::{Run, Workflow};
use crate::model::{Latest, Merge, Millis};
use crate::phrase;

pub type Raw = Database<'static, Bytes, Bytes>;

/// Declares each table once, under the name of its field.
macro_rules! tables {
    (logs { $($(#[$note:meta])* $log:ident: $entry:ty,)+ } views { $($(#[$meta:meta])* $view:ident: $row:ty,)+ }) => {
        pub const NAMES: &[&str] = &[$(stringify!($log),)+ $(stringify!($view),)+];

        pub struct Tables {
            $($(#[$note])* pub $log: $entry,)+
            $($(#[$meta])* pub $view: Table<$row>,)+
        }

        impl Tables {
            pub fn open(env: &Env<WithoutTls>) -> Result<Self> {
                let opened = env.create_databases_and_commit(env.write_txn()?, |opener, txn| {
                    let tables = NAMES.iter().map(|name| opener.create_database(txn, Some(name)));
                    let tables: Vec<Database<Bytes, Bytes>> = tables.collect::<heed::Result<_>>()?;
                    let tables: [_; NAMES.len()] = tables.try_into().expect("one table for each name");
                    let [meta, ..] = &tables;
                    let known = meta.get(txn, b"meta")?.map(decode::<Format>).transpose()?;
                    let is_too_new = known.is_some_and(|known| known.format > FORMAT);
                    Result::<_>::Ok(if is_too_new { CommitOrAbort::Abort(()) } else { CommitOrAbort::Commit(tables) })
                })?;
                let CommitOrAbort::Commit::<[Raw; _], _>([$($log,)+ $($view,)+]) = opened else {
                    return Err(phrase!("store-too-new", path = env.path().display()));
                };
                Ok(Self { $($log: $log.into(),)+ $($view: $view.into(),)+ })
            }

            pub fn clear_views(&self, txn: &mut RwTxn) -> Result<()> {
                [$(self.$view.raw),+].iter().try_for_each(|view| Ok(view.clear(txn)?))
            }
        }
    };
}

tables! {
    logs {
        meta: Table<super::Meta>,
        heads: Table<Head>,
        /// By [`place`], where each page of a log ends.
        seals: Table<Seal>,
        /// By [`place`]. Opaque here, so that an entry from a newer banz is kept and passed on.
        entries: Raw,
        /// By the [`place`] where each ends.
        blocks: Raw,
        /// The places of the entries that have an edition, by that.
        erasable: Table<(LogId, u64)>,
        /// For each subject, the lowest edition that is kept.
        horizons: Table<u64>,
    }
    // Folded from the control logs, in the same transaction.
    views {
        devices: Device,
        reached: SocketAddr,
        agents: Agent,
        /// By a hash of the name.
        agent_names: AgentId,
        /// Those with a scope, and those with a profile.
        shared: AgentId,
        profiled: AgentId,
        sessions: Session,
        /// Agents' sessions, by their [shelves](super::sessions::shelf) and by when they last changed.
        shelved: (Millis, SessionId),
        active: SessionId,
        items: Marks,
        /// Open items, in the inbox's order.
        inbox: ItemId,
        /// The part of `inbox` that is the secretary's business.
        desk: ItemId,
        /// The part of `inbox` that it has given back.
        returned: ItemId,
        /// The items that were closed while it held them, by when they were raised.
        settled: ItemId,
        secretary: Secretary,
        /// By account and name.
        handoffs: Latest<Option<Profile>>,
        watches: Watch,
        /// Those among them whose interest hasn't ended, by when their sessions last changed.
        watched: SessionId,
        /// The part of `watched` that has news.
        unreported: SessionId,
        deeds: Deed,
        /// Deeds by their time, and by their item.
        ledger: ItemId,
        errands: ItemId,
        /// All items, by when they were raised.
        history: ItemId,
        /// Summed for each quarter of an hour, session and model. Every time zone's days begin on one.
        /// The secretary's follows the agents'.
        spending: Spent,
        /// The sessions' revisions that are counted there.
        counted: (),
        memories: Latest<Option<Memory>>,
        /// By a hash of the name.
        workflows: Latest<Option<Workflow>>,
        runs: Run,
        /// Runs by when they were started, and those without an end by their device.
        started: RunId,
        under_way: RunId,
        applied: (),
        /// Sessions, and so their logs.
        deleted: (),
        /// Of devices and of accounts.
        names: Latest<String>,
        removed: DeviceId,
        /// By a removed device and a log: how much of that it may have signed.
        accepted: u64,
        slips: Slip,
        /// The open ones among those, by the device that they are for, the oldest first.
        outbox: RequestId,
        contacts: Contact,
        orgs: Org,
        rosters: Roster,
        messages: Envelope,
        /// By contact, in the chat's order.
        chats: MessageId,
        /// The part of `chats` that has no receipt.
        undelivered: MessageId,
        /// The part of `inbox` that came from contacts, by contact.
        mail: ItemId,
        /// By session and owner.
        stays: (ContactId, Option<Stay>),
        /// By guest: their sessions, each with its revision until it is deleted.
        guests: (SessionId, Option<u64>),
    }
}

impl Tables {
    /// `rival` starts where a page does, and all before it is the same in both branches. It counts
    /// only if it is a true continuation of that.
    pub fn divergence(&self, txn: &RoTxn, head: &Head, rival: &Page) -> Result<Option<Divergence>> {
        let first_seal = self.seals.values_under(txn, head.log.as_ref())?.next().transpose()?;
        let base = match rival.start() {
            0 => Some(Head::empty(head.log, head.kind, first_seal.as_ref().unwrap_or(&head.seal).signer)),
            start => self.seals.get(txn, place(head.log, start))?.map(|seal| head.back_at(seal)),
        };
        let is_vouched = self.may_sign(txn, rival.seal.signer, head.log, rival.seal.len)?;
        let Some(base) = base.filter(|base| is_vouched && base.extended(rival, &rival.digests()).is_ok()) else {
            return Ok(None);
        };
        let mut entries = self.entries_of(txn, rival.log);
        for (at, theirs) in (rival.start()..).zip(&rival.entries) {
            match entries.get(at)? {
                Some(ours) if husk(theirs) != husk(ours) => {
                    return Ok(Some(Divergence { base, at, rival_wins: husk(theirs) < husk(ours) }));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Whether a log may be this long by the word of `signer`.
    pub fn may_sign(&self, txn: &RoTxn, signer: DeviceId, log: LogId, len: u64) -> Result<bool> {
        let accepted = || self.accepted.get(txn, [signer.as_ref(), log.as_ref()].concat());
        Ok(self.removed.get(txn, signer)?.is_none() || accepted()? >= Some(len))
    }
}

/// The key of a position in a log.
pub fn place(log: LogId, index: u64) -> [u8; 24] {
    let mut key = [0; 24];
    key[..16].copy_from_slice(log.as_ref());
    key[16..].copy_from_slice(&index.to_be_bytes());
    key
}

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

    /// Keeps the higher revision, and says whether that is `value`. A device that was restored from
    /// an old copy uses a revision twice, so the bytes break a tie.
    pub fn revise(&self, txn: &mut RwTxn, key: impl AsRef<[u8]>, value: &V, revision: fn(&V) -> u64) -> Result<bool> {
        let bytes = encode(value);
        let is_later = match self.raw.get(txn, key.as_ref())? {
            Some(known) => (revision(&decode(known)?), known) < (revision(value), &bytes),
            None => true,
        };
        if is_later {
            self.raw.put(txn, key.as_ref(), &bytes)?;
        }
        Ok(is_later)
    }

    pub fn merge(&self, txn: &mut RwTxn, key: impl AsRef<[u8]>, mut value: V) -> Result<V>
    where
        V: Merge,
    {
        self.get(txn, &key)?.into_iter().for_each(|known| value.merge(known));
        self.put(txn, key, &value).map(|()| value)
    }

    /// `None` deletes the row.
    pub fn mark(&self, txn: &mut RwTxn, key: &[u8], value: Option<&V>) -> Result<()> {
        match value {
            Some(value) => self.put(txn, key, value),
            None => Ok(self.raw.delete(txn, key).map(drop)?),
        }
    }

    /// Moves an index's row from the key that it had, if any, to the key that it has, if any.
    pub fn reindex(&self, txn: &mut RwTxn, old: Option<Vec<u8>>, new: Option<Vec<u8>>, value: &V) -> Result<()> {
        if old != new {
            old.map(|key| self.raw.delete(txn, &key)).transpose()?;
            new.map(|key| self.put(txn, key, value)).transpose()?;
        }
        Ok(())
    }

    /// Deletes the rows from `first` up to but without `end`, and gives them.
    pub fn take_range(&self, txn: &mut RwTxn, first: &[u8], end: &[u8]) -> Result<Vec<V>> {
        let values = self.values_back(txn, first, end)?.collect();
        self.raw.delete_range(txn, &(Bound::Included(first), Bound::Excluded(end)))?;
        values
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

    /// The last first.
    pub fn values_back_under<'t>(
        &self,
        txn: &'t RoTxn,
        prefix: &[u8],
    ) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        Ok(self.raw.rev_prefix_iter(txn, prefix)?.map(value))
    }

    /// The last first, from `first` up to but without `end`.
    pub fn values_back<'t>(
        &self,
        txn: &'t RoTxn,
        first: &[u8],
        end: &[u8],
    ) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        Ok(self.raw.rev_range(txn, &(Bound::Included(first), Bound::Excluded(end)))?.map(value))
    }

    pub fn values_from<'t>(&self, txn: &'t RoTxn, key: &[u8]) -> Result<impl Iterator<Item = Result<V>> + use<'t, V>> {
        let range = (Bound::Included(key), Bound::Unbounded);
        Ok(self.raw.range(txn, &range)?.map(value))
    }
}

impl<V: Serialize + DeserializeOwned> Table<Latest<Option<V>>> {
    /// Those that haven't been deleted.
    pub fn living(&self, txn: &RoTxn) -> Result<Vec<V>> {
        self.values(txn)?.filter_map(|row| row.map(|latest| latest.value).transpose()).collect()
    }
}

fn value<V: DeserializeOwned>(row: heed::Result<(&[u8], &[u8])>) -> Result<V> {
    Ok(decode(row?.1)?)
}
