//! A contact: another person's account, and how this one learns which devices are theirs.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::sharing::SharedAgent;
use crate::model::id::{AgentId, ContactId, DeviceId};
use crate::model::{Latest, Merge, Millis, merge_maps};

/// Of one contact. Further ones aren't taken for theirs until some are removed.
const DEVICES_MAX: usize = 32;
const ADDRESSES_MAX: usize = 8;
const REMOVED_MAX: usize = 1024;

/// A record holds the fields that changed, and the parts merge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Both sides have the same. Adding someone again gives a new one, which inherits nothing.
    pub id: ContactId,
    /// The person's own name for them.
    name: Option<Latest<String>>,
    devices: BTreeMap<DeviceId, Whereabouts>,
    removed: BTreeSet<DeviceId>,
    /// Those of theirs that they share.
    agents: Option<Latest<Vec<SharedAgent>>>,
    pub ended: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ending {
    ByThem,
    ByMe,
}

/// The highest revision wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Whereabouts {
    pub revision: u64,
    pub addresses: Vec<SocketAddr>,
}

/// One device's signed word on which devices its account has. With those of the others, a new
/// device proves itself to a contact who knows only the one that invited it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    pub signer: DeviceId,
    pub revision: u64,
    pub members: BTreeSet<DeviceId>,
    pub removed: BTreeSet<DeviceId>,
    pub signature: ByteBuf,
}

/// All that a contact is told of an account's devices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub rosters: Vec<Roster>,
    pub whereabouts: BTreeMap<DeviceId, Whereabouts>,
}

/// What each side gives the other once the code is proved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Introduction {
    pub name: String,
    pub card: Card,
}

impl Roster {
    /// What is signed.
    pub fn statement(&self) -> Vec<u8> {
        let counts = [self.revision, self.members.len() as u64].map(u64::to_be_bytes);
        let devices = self.members.iter().chain(&self.removed).flat_map(|device| device.0);
        b"banz roster".iter().chain(counts.as_flattened()).copied().chain(devices).collect()
    }
}

impl Merge for Contact {
    fn merge(&mut self, other: Self) {
        self.name = self.name.take().max(other.name);
        self.agents = self.agents.take().max(other.agents);
        self.ended = self.ended.max(other.ended);
        self.removed.extend(other.removed);
        merge_maps(&mut self.devices, other.devices);
        self.devices.retain(|device, _| !self.removed.contains(device));
    }
}

impl Contact {
    /// As a record, it changes nothing.
    pub fn blank(id: ContactId) -> Self {
        Self { id, name: None, devices: BTreeMap::new(), removed: BTreeSet::new(), agents: None, ended: None }
    }

    /// `device` is the one that proved the code.
    pub fn met(id: ContactId, name: Latest<String>, device: DeviceId) -> Self {
        Self { name: Some(name), devices: [(device, Whereabouts::default())].into(), ..Self::blank(id) }
    }

    pub fn ending(id: ContactId, ending: Ending) -> Self {
        Self { ended: Some(ending), ..Self::blank(id) }
    }

    pub fn renaming(&self, now: Millis, name: String) -> Self {
        Self { name: Some(Latest::after(self.name.as_ref(), now, name)), ..Self::blank(self.id) }
    }

    /// `None` if they share just these already.
    pub fn offering(&self, now: Millis, agents: Vec<SharedAgent>) -> Option<Self> {
        let agents = (agents != self.agents()).then(|| Latest::after(self.agents.as_ref(), now, agents))?;
        Some(Self { agents: Some(agents), ..Self::blank(self.id) })
    }

    /// Empty while a change has arrived ahead of the contact itself.
    pub fn name(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.value)
    }

    pub fn is_current(&self) -> bool {
        self.name.is_some() && self.ended.is_none()
    }

    pub fn agents(&self) -> &[SharedAgent] {
        self.agents.as_ref().filter(|_| self.is_current()).map_or(&[], |agents| &agents.value)
    }

    pub fn agent(&self, id: AgentId) -> Option<&SharedAgent> {
        self.agents().iter().find(|agent| agent.id == id)
    }

    pub fn devices(&self) -> &BTreeMap<DeviceId, Whereabouts> {
        &self.devices
    }

    pub fn has_removed(&self, device: DeviceId) -> bool {
        self.removed.contains(&device)
    }

    /// The part of `card` that is new, and that a device which is known as theirs vouches for.
    pub fn learn(&self, card: &Card, is_signed: impl Fn(&Roster) -> bool) -> Option<Self> {
        let mut trusted: Vec<_> = self.devices.keys().copied().collect();
        let mut news = Self::blank(self.id);
        let mut next = 0;
        while let Some(&signer) = trusted.get(next) {
            next += 1;
            let Some(roster) = card.rosters.iter().find(|it| it.signer == signer).filter(|it| is_signed(it)) else {
                continue;
            };
            let room = REMOVED_MAX.saturating_sub(self.removed.len() + news.removed.len());
            news.removed.extend(roster.removed.difference(&self.removed).take(room));
            for member in roster.members.difference(&self.removed) {
                if trusted.len() < 2 * DEVICES_MAX && !trusted.contains(member) {
                    trusted.push(*member);
                }
            }
        }
        trusted.retain(|device| !news.removed.contains(device));
        for device in trusted.into_iter().take(DEVICES_MAX) {
            let mut whereabouts = card.whereabouts.get(&device).cloned().unwrap_or_default();
            whereabouts.addresses.truncate(ADDRESSES_MAX);
            if self.devices.get(&device).is_none_or(|known| *known < whereabouts) {
                news.devices.insert(device, whereabouts);
            }
        }
        (news != Self::blank(self.id)).then_some(news)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roster(signer: u8, members: &[u8], removed: &[u8]) -> Roster {
        let set = |ids: &[u8]| ids.iter().map(|&id| DeviceId([id; 32])).collect();
        let (signer, signature) = (DeviceId([signer; 32]), ByteBuf::from("good"));
        Roster { signer, revision: 1, members: set(members), removed: set(removed), signature }
    }

    /// The devices of a contact who was met on device 1, after these cards.
    fn after(cards: &[&[Roster]]) -> Vec<u8> {
        let mut contact = Contact::met(ContactId::derive(&[]), Latest::after(None, 0, "x".into()), DeviceId([1; 32]));
        for rosters in cards {
            let card = Card { rosters: rosters.to_vec(), ..Card::default() };
            let learn = |contact: &Contact| contact.learn(&card, |roster| roster.signature == b"good");
            learn(&contact).into_iter().for_each(|news| contact.merge(news));
            assert_eq!(learn(&contact), None);
        }
        contact.devices.keys().map(|device| device.0[0]).collect()
    }

    #[test]
    fn a_device_is_theirs_only_by_a_chain_of_signatures_from_one_that_is() {
        assert_eq!(after(&[&[roster(2, &[1, 2, 3], &[]), roster(1, &[1, 2], &[])]]), [1, 2, 3]);
        assert_eq!(after(&[&[roster(2, &[1, 2], &[1])]]), [1]);
        assert_eq!(after(&[&[Roster { signature: ByteBuf::new(), ..roster(1, &[1, 2], &[]) }]]), [1]);
        assert_eq!(after(&[&[roster(1, &Vec::from_iter(1..200), &[])]]).len(), DEVICES_MAX);
    }

    #[test]
    fn a_removed_device_vouches_for_nobody_and_never_comes_back() {
        let replaced = [roster(1, &[1, 2], &[]), roster(2, &[2], &[1])];
        assert_eq!(after(&[&replaced]), [2]);
        assert_eq!(after(&[&replaced, &[roster(1, &[1, 9], &[2]), roster(2, &[1, 2], &[])]]), [2]);
    }
}
