//! One device: what it has folded from the logs, and what a crash takes from it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use banz::model::Merge;
use banz::model::id::{DeviceId, ItemId, RequestId, SessionId};
use banz::model::item::{Custody, Filed, Item, Marks};
use banz::model::moving::Step;
use banz::model::record::Record;
use banz::model::secretary::chores::Logs;
use banz::model::secretary::ledger::Deed;
use banz::model::secretary::{Claim, Secretary, Watch};
use banz::model::session::{Machine, Report, Session};

pub struct Device {
    pub id: DeviceId,
    /// How many commits of each device's log it has.
    pub lengths: Vec<usize>,
    pub secretary: Secretary,
    pub sessions: BTreeMap<SessionId, Session>,
    pub applied: BTreeSet<RequestId>,
    items: BTreeMap<ItemId, Marks>,
    deeds: BTreeMap<ItemId, Deed>,
    /// `None` while it is off.
    pub node: Option<Node>,
}

#[derive(Default)]
pub struct Node {
    pub conversation: Option<Machine>,
    /// What its program has yet to say.
    pub program: VecDeque<Report>,
    /// The call whose result the program waits for.
    pub awaited: Option<ItemId>,
    pub moving: Option<(Step, Claim, usize)>,
    /// An item that is being taken back, what is being said of it, and the devices that have heard.
    pub taking: Option<(ItemId, Custody, Vec<DeviceId>)>,
}

impl Device {
    pub fn new(index: usize, count: usize) -> Self {
        let (secretary, sessions, applied, items, deeds) = Default::default();
        let (id, lengths, node) = (DeviceId([index as u8; 32]), vec![0; count], Some(Node::default()));
        Self { id, lengths, secretary, sessions, applied, items, deeds, node }
    }

    pub fn fold(&mut self, record: Record) {
        match record {
            Record::Secretary { change, .. } => self.secretary.merge(*change),
            Record::Item { id, marks } => self.items.entry(id).or_default().merge(marks),
            Record::Applied(id) => _ = self.applied.insert(id),
            Record::Deed(deed) => self.deeds.entry(deed.id).or_insert_with(|| (*deed).clone()).merge(*deed),
            Record::Session(session)
                if self.sessions.get(&session.id).is_none_or(|it| it.revision < session.revision) =>
            {
                self.sessions.insert(session.id, *session);
            }
            _ => {}
        }
    }

    pub fn filed(&self, id: ItemId) -> Option<Filed> {
        self.items.get(&id)?.clone().filed()
    }

    pub fn open_items(&self) -> Vec<Filed> {
        self.items.values().filter(|marks| marks.closed.is_none()).filter_map(|marks| marks.clone().filed()).collect()
    }

    pub fn deeds_for(&self, item: ItemId) -> Vec<Deed> {
        self.deeds.values().filter(|deed| deed.handing.is_some_and(|handing| handing.item == item)).cloned().collect()
    }

    pub fn held(&self) -> Option<Claim> {
        self.secretary.active_claim().filter(|claim| claim.holder == self.id)
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot(self, self.open_items().into_iter().filter(|filed| filed.custody.with_secretary()).collect())
    }
}

pub struct Snapshot<'a>(&'a Device, Vec<Filed>);

impl Logs for Snapshot<'_> {
    fn desk(&self) -> &[Filed] {
        &self.1
    }

    fn item(&self, id: ItemId) -> Option<Filed> {
        self.0.filed(id)
    }

    fn session(&self, id: SessionId) -> Option<Session> {
        self.0.sessions.get(&id).cloned()
    }

    fn sides(&self) -> Vec<Session> {
        Vec::new()
    }

    fn is_readable(&self, _: &Item) -> bool {
        true
    }

    fn is_handed(&self, _: SessionId) -> bool {
        false
    }

    fn watches_with_news(&self) -> Vec<Watch> {
        Vec::new()
    }
}
