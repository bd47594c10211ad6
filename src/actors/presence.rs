//! Which devices can be reached, and over which connection.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tokio::sync::watch;

use crate::locale::Result;
use crate::model::id::{DeviceId, LogId};
use crate::net::wire::Purpose;
use crate::net::{Channel, Peer};

/// Each link keeps its own entry true.
pub type Presence = watch::Sender<Lines>;

/// The connections that are up, each with the devices that it relays to.
#[derive(Clone, Default)]
pub struct Lines(BTreeMap<DeviceId, (Peer, BTreeSet<DeviceId>)>);

pub struct Route {
    pub peer: Peer,
    to: DeviceId,
}

impl Lines {
    pub fn set(&mut self, device: DeviceId, peer: Option<Peer>) {
        self.0.remove(&device);
        self.0.extend(peer.map(|peer| (device, (peer, BTreeSet::new()))));
    }

    pub fn set_neighbours(&mut self, server: &Peer, devices: BTreeSet<DeviceId>) {
        if let Some((_, neighbours)) = self.0.get_mut(&server.who.device).filter(|(line, _)| line.is_same(server)) {
            *neighbours = devices;
        }
    }

    pub fn connected(&self) -> BTreeSet<DeviceId> {
        self.0.keys().copied().collect()
    }

    /// Each link then dials again.
    pub fn hang_up(&self) {
        self.0.values().for_each(|(peer, _)| peer.close());
    }

    /// The greatest length of each log on the devices that are connected.
    pub fn longest_logs(&self) -> HashMap<LogId, u64> {
        let mut longest = HashMap::new();
        for (peer, _) in self.0.values() {
            for (&log, &length) in peer.lengths.all().iter() {
                longest.entry(log).and_modify(|known| *known = length.max(*known)).or_insert(length);
            }
        }
        longest
    }

    pub fn direct(&self, to: DeviceId) -> Option<Peer> {
        self.0.get(&to).map(|(peer, _)| peer.clone())
    }

    pub fn route(&self, to: DeviceId) -> Option<Route> {
        let server = || self.0.values().find(|(_, neighbours)| neighbours.contains(&to)).map(|(peer, _)| peer.clone());
        self.direct(to).or_else(server).map(|peer| Route { peer, to })
    }
}

impl Route {
    pub async fn open(&self, purpose: &Purpose) -> Result<Channel> {
        if self.peer.who.device == self.to {
            return self.peer.open(purpose).await;
        }
        let mut channel = self.peer.open(&Purpose::Relay(self.to)).await?;
        channel.send(purpose).await.map(|()| channel)
    }
}
