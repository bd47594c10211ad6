//! Reading: one consistent snapshot of the logs and their views.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::Range;

use heed::{RoTxn, WithoutTls};
use itertools::Itertools;
use serde_bytes::ByteBuf;

use super::blocks::Entries;
use super::codec::decode;
use super::entry;
use super::fold::name_key;
use super::log::{Divergence, Head, Page};
use super::tables::{Tables, place};
use crate::locale::{Fault, Result};
use crate::model::Latest;
use crate::model::agent::Agent;
use crate::model::device::Device;
use crate::model::event::{Body, Event, Seq};
use crate::model::id::{AgentId, DeviceId, ItemId, LogId, MemoryId, RequestId, SessionId};
use crate::model::item::Filed;
use crate::model::memory::Memory;
use crate::model::outbox::{Open, Pending, Slip};
use crate::model::secretary::Secretary;
use crate::phrase;

/// One read of events ends with the event that takes it past this size.
const READ_BYTES_MAX: usize = 4 << 20;

pub struct View<'a> {
    pub(super) txn: RoTxn<'static, WithoutTls>,
    pub(super) tables: &'a Tables,
    pub me: DeviceId,
    /// A list asks for it once for each row.
    pub(super) outbox: OnceCell<Result<Vec<Open>>>,
}

impl View<'_> {
    /// Without those that were removed.
    pub fn devices(&self) -> Result<Vec<Device>> {
        let member = |device: Device| self.is_member(device.id)?.then(|| self.named(device)).transpose();
        self.tables.devices.values(&self.txn)?.filter_map(|device| device.and_then(member).transpose()).collect()
    }

    pub fn device(&self, id: DeviceId) -> Result<Option<Device>> {
        self.tables.devices.get(&self.txn, id)?.map(|device| self.named(device)).transpose()
    }

    fn named(&self, device: Device) -> Result<Device> {
        Ok(Device { name: self.name_of(device.id)?.map_or(device.name, |name| name.value), ..device })
    }

    /// That which a member has given a device or an account.
    pub fn name_of(&self, id: impl AsRef<[u8]>) -> Result<Option<Latest<String>>> {
        self.tables.names.get(&self.txn, id)
    }

    /// To itself a device always is.
    pub fn is_member(&self, id: DeviceId) -> Result<bool> {
        Ok(id == self.me || self.tables.devices.get(&self.txn, id)?.is_some() && !self.is_removed(id)?)
    }

    pub fn is_removed(&self, id: DeviceId) -> Result<bool> {
        Ok(self.tables.removed.get(&self.txn, id)?.is_some())
    }

    pub fn removed_devices(&self) -> Result<Vec<DeviceId>> {
        self.tables.removed.values(&self.txn)?.collect()
    }

    /// How much of each log here `device` has signed, where no member has accepted that much yet.
    pub fn unvouched_logs_of(&self, device: DeviceId) -> Result<Vec<(LogId, u64)>> {
        let mut logs = Vec::new();
        for head in self.heads()? {
            let head = head?;
            let sealed = self.tables.seals.values_under(&self.txn, head.log.as_ref())?.collect::<Result<Vec<_>>>()?;
            if let Some(seal) = sealed.iter().chain([&head.seal]).rfind(|seal| seal.signer == device)
                && !(self.is_removed(device)? && self.tables.may_sign(&self.txn, device, head.log, seal.len)?)
            {
                logs.push((head.log, seal.len));
            }
        }
        Ok(logs)
    }

    /// The edits that are waiting or were refused, the oldest first, each with why if it was.
    pub fn outbox(&self) -> Result<&[Open]> {
        let read = || {
            let mut edits = self.open_slips(self.tables.outbox.values(&self.txn)?).collect::<Result<Vec<_>>>()?;
            edits.sort_by_key(|(pending, _)| pending.at);
            Ok(edits)
        };
        self.outbox.get_or_init(read).as_deref().map_err(Fault::clone)
    }

    /// The oldest edit that waits for this device.
    pub fn next_pending(&self) -> Result<Option<Pending>> {
        let mut edits = self.open_slips(self.tables.outbox.values_under(&self.txn, self.me.as_ref())?);
        Ok(edits.find(|edit| !matches!(edit, Ok((_, Some(_))))).transpose()?.map(|(pending, _)| pending))
    }

    fn open_slips(&self, ids: impl Iterator<Item = Result<RequestId>>) -> impl Iterator<Item = Result<Open>> {
        ids.filter_map(|id| {
            id.and_then(|id| Ok(self.tables.slips.get(&self.txn, id)?.and_then(Slip::open))).transpose()
        })
    }

    /// It only grows.
    pub fn deletions(&self) -> Result<u64> {
        Ok(self.tables.deleted.raw.len(&self.txn)?)
    }

    pub fn this_device(&self) -> Result<Device> {
        self.device(self.me)?.ok_or_else(|| phrase!("no-such-device", name = self.me))
    }

    /// Where this device last reached that one, if that one doesn't publish the address.
    pub fn reached(&self, id: DeviceId) -> Result<Option<SocketAddr>> {
        self.tables.reached.get(&self.txn, id)
    }

    /// Without those that were deleted, or whose device was removed.
    pub fn agents(&self) -> Result<Vec<Agent>> {
        self.usable(self.tables.agents.values(&self.txn)?).collect()
    }

    pub fn agents_named(&self, name: &str) -> Result<Vec<Agent>> {
        self.agents_among(self.tables.agent_names.values_under(&self.txn, &name_key(name))?)
    }

    pub fn agents_with_a_scope(&self) -> Result<Vec<Agent>> {
        self.agents_among(self.tables.shared.values(&self.txn)?)
    }

    pub fn agents_with_a_profile(&self) -> Result<Vec<Agent>> {
        self.agents_among(self.tables.profiled.values(&self.txn)?)
    }

    fn agents_among(&self, ids: impl Iterator<Item = Result<AgentId>>) -> Result<Vec<Agent>> {
        self.usable(ids.filter_map(|id| id.and_then(|id| self.agent(id)).transpose())).collect()
    }

    /// At most two that are `wanted`, starting with the first whose id is `from` or above.
    pub fn agents_from(&self, from: &[u8], wanted: impl Fn(&Agent) -> bool) -> Result<Vec<Agent>> {
        self.usable(self.tables.agents.values_from(&self.txn, from)?).filter_ok(wanted).take(2).collect()
    }

    fn usable(&self, agents: impl Iterator<Item = Result<Agent>>) -> impl Iterator<Item = Result<Agent>> {
        let usable = |agent: Agent| {
            Ok((!agent.deleted && (agent.device == self.me || !self.is_removed(agent.device)?)).then_some(agent))
        };
        agents.filter_map(move |agent| agent.and_then(usable).transpose())
    }

    /// Counting those that were deleted, or whose device was removed.
    pub fn was_agent_name(&self, name: &str) -> Result<bool> {
        Ok(self.tables.agent_names.values_under(&self.txn, &name_key(name))?.next().is_some())
    }

    pub fn agent(&self, id: AgentId) -> Result<Option<Agent>> {
        self.tables.agents.get(&self.txn, id)
    }

    /// Whether no more of it is taken, as it was deleted or its writer removed.
    pub fn refuses(&self, log: LogId) -> Result<bool> {
        let writer = self.head(log)?.map(|head| self.is_removed(head.seal.writer)).transpose()?;
        Ok(writer == Some(true) || self.tables.is_deleted(&self.txn, log)?)
    }

    pub fn divergence(&self, rival: &Page) -> Result<Option<Divergence>> {
        self.head(rival.log)?.map_or(Ok(None), |head| self.tables.divergence(&self.txn, &head, rival))
    }

    pub fn item(&self, id: ItemId) -> Result<Option<Filed>> {
        Ok(self.tables.items.get(&self.txn, id)?.and_then(|marks| marks.filed()))
    }

    /// At most two items, starting with the first whose id is `from` or above.
    pub fn items_from(&self, from: &[u8]) -> Result<Vec<Filed>> {
        let items = self.tables.items.values_from(&self.txn, from)?;
        items.filter_map(|marks| marks.map(|marks| marks.filed()).transpose()).take(2).collect()
    }

    pub fn inbox(&self, limit: usize) -> Result<Vec<Filed>> {
        self.in_sight(self.tables.inbox.values(&self.txn)?).take(limit).collect()
    }

    pub(super) fn in_sight(&self, ids: impl Iterator<Item = Result<ItemId>>) -> impl Iterator<Item = Result<Filed>> {
        let shown = |id: Result<ItemId>| match self.item(id?)? {
            Some(filed) if self.is_in_sight(&filed.item)? => Ok(Some(filed)),
            _ => Ok(None),
        };
        ids.map(shown).filter_map(Result::transpose)
    }

    /// The open items that are with the secretary, and its own requests.
    pub fn desk(&self) -> Result<Vec<Filed>> {
        self.items(self.tables.desk.values(&self.txn)?)
    }

    pub(super) fn items(&self, ids: impl Iterator<Item = Result<ItemId>>) -> Result<Vec<Filed>> {
        ids.filter_map(|id| id.and_then(|id| self.item(id)).transpose()).collect()
    }

    pub fn secretary(&self) -> Result<Secretary> {
        Ok(self.tables.secretary.get(&self.txn, self.this_device()?.account)?.unwrap_or_default())
    }

    /// Its value is `None` once it has been deleted.
    pub fn memory(&self, id: MemoryId) -> Result<Option<Latest<Option<Memory>>>> {
        self.tables.memories.get(&self.txn, id)
    }

    pub fn memories(&self) -> Result<Vec<Memory>> {
        self.tables.memories.living(&self.txn)
    }

    pub fn applied(&self, request: RequestId) -> Result<bool> {
        Ok(self.tables.applied.get(&self.txn, request)?.is_some())
    }

    pub fn heads(&self) -> Result<impl Iterator<Item = Result<Head>>> {
        self.tables.heads.values(&self.txn)
    }

    /// Of the logs whose ids begin with this byte.
    pub fn heads_in(&self, bucket: u8) -> Result<Vec<Head>> {
        self.tables.heads.values_under(&self.txn, &[bucket])?.collect()
    }

    /// For each byte that a log's id begins with, a digest of those logs' heads.
    pub fn buckets(&self) -> Result<BTreeMap<u8, u64>> {
        let mut buckets = BTreeMap::new();
        for row in self.tables.heads.raw.iter(&self.txn)? {
            let (log, head) = row?;
            *buckets.entry(log[0]).or_default() ^= entry::abridged(blake3::hash(head));
        }
        Ok(buckets)
    }

    pub fn head(&self, log: impl Into<LogId>) -> Result<Option<Head>> {
        self.tables.heads.get(&self.txn, log.into())
    }

    pub fn log_length(&self, log: impl Into<LogId>) -> Result<u64> {
        Ok(self.head(log)?.map_or(0, |head| head.seal.len))
    }

    pub(super) fn entries(&self, log: LogId) -> Entries<'_> {
        self.tables.entries_of(&self.txn, log)
    }

    pub fn event(&self, session: SessionId, seq: Seq) -> Result<Option<Event>> {
        Ok(self.entries(session.into()).get(seq)?.map(event))
    }

    /// The first events of `range`: fewer than all, if they are large.
    pub fn events(&self, session: SessionId, range: Range<Seq>) -> Result<Vec<(Seq, Event)>> {
        self.read_events(session, range)
    }

    /// The last events of `range`, in order: fewer than all, if they are large.
    pub fn last_events(&self, session: SessionId, range: Range<Seq>) -> Result<Vec<(Seq, Event)>> {
        let mut events = self.read_events(session, range.rev())?;
        events.reverse();
        Ok(events)
    }

    fn read_events(&self, session: SessionId, seqs: impl Iterator<Item = Seq>) -> Result<Vec<(Seq, Event)>> {
        let (mut entries, mut events, mut bytes) = (self.entries(session.into()), Vec::new(), 0);
        for seq in seqs {
            match entries.get(seq)? {
                Some(entry) if bytes < READ_BYTES_MAX => {
                    bytes += entry.len();
                    events.push((seq, event(entry)));
                }
                _ => break,
            }
        }
        Ok(events)
    }

    /// The next page for a device that has the first `from` entries, if there is more.
    pub fn page(&self, log: LogId, from: u64) -> Result<Option<Page>> {
        let Some(head) = self.head(log)?.filter(|head| head.seal.len > from) else { return Ok(None) };
        let seal = match self.tables.seals.raw.get_greater_than(&self.txn, &place(log, from))? {
            Some((key, seal)) if key.starts_with(log.as_ref()) => decode(seal)?,
            _ => head.seal,
        };
        let mut stored = self.entries(log);
        let missing = |index: u64| phrase!("log-damaged", log = log, entry = index);
        let entries = (from..seal.len).map(|index| stored.get(index)?.map(ByteBuf::from).ok_or_else(|| missing(index)));
        Ok(Some(Page { log, kind: head.kind, entries: entries.collect::<Result<_>>()?, seal }))
    }
}

pub(super) fn event(entry: &[u8]) -> Event {
    decode(entry).unwrap_or_else(|_| Event { at: 0, body: Body::Notice(phrase!("unknown-event")) })
}
