//! Sees what really happens, and what the person is told. It shares no logic with the model.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use banz::model::id::{DeviceId, ItemId};
use banz::model::item::Handing;
use banz::model::secretary::Reign;

use crate::device::Device;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Foul {
    TwoHolders,
    NotOneHolderAfterHealing,
    ItemLost,
    AppliedTwice,
    AppliedAfterTakeBack,
}

/// What the runs have to be full of, for their passing to mean anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seen {
    Actions,
    Repeats,
    Refusals,
    Moves,
    TakeOvers,
    TakeBacks,
    Crashes,
    Rotations,
}

impl Seen {
    pub const COUNT: usize = 8;
}

#[derive(Debug, Default)]
pub struct Tally(pub BTreeMap<Seen, u64>);

impl AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        more.0.into_iter().for_each(|(seen, count)| *self.0.entry(seen).or_default() += count);
    }
}

#[derive(Default)]
pub struct Referee {
    pub tally: Tally,
    /// Each with its own device.
    pub items: Vec<(ItemId, DeviceId)>,
    applied: BTreeSet<(Handing, &'static str)>,
    /// Up to which round, and under which reign as far as the person knew.
    taken: Vec<(Handing, Reign)>,
    foul: Option<Foul>,
}

impl Referee {
    pub fn note(&mut self, seen: Seen) {
        *self.tally.0.entry(seen).or_default() += 1;
    }

    pub fn told_taken(&mut self, through: Handing, reign: Reign) {
        self.note(Seen::TakeBacks);
        self.taken.push((through, reign));
    }

    /// Across a forced take-over, only the item's own device is sure to refuse.
    pub fn applied(&mut self, handing: Handing, tool: &'static str, reign: Reign, on: DeviceId) {
        self.note(Seen::Actions);
        let is_home = self.items.contains(&(handing.item, on));
        let forbids = |(through, known): &(Handing, Reign)| {
            through.item == handing.item && through.round >= handing.round && (is_home || *known == reign)
        };
        if !self.applied.insert((handing, tool)) {
            self.foul = Some(Foul::AppliedTwice);
        } else if self.taken.iter().any(forbids) {
            self.foul = Some(Foul::AppliedAfterTakeBack);
        }
    }

    pub fn check(&self, devices: &[Device]) -> Result<(), Foul> {
        let mut reigns = BTreeSet::new();
        let is_shared = holders(devices).any(|reign| !reigns.insert(reign));
        self.foul.or(is_shared.then_some(Foul::TwoHolders)).map_or(Ok(()), Err)
    }

    /// Each item is closed or in the person's hands, on every device alike.
    pub fn check_healed(&self, devices: &[Device]) -> Result<(), Foul> {
        let is_settled = |&(id, _): &(ItemId, _)| {
            let filed = devices[0].filed(id);
            filed.as_ref().is_some_and(|it| it.closed.is_some() || !it.custody.with_secretary())
                && devices.iter().all(|device| device.filed(id) == filed)
        };
        match holders(devices).count() {
            1 if self.items.iter().all(is_settled) => Ok(()),
            1 => Err(Foul::ItemLost),
            _ => Err(Foul::NotOneHolderAfterHealing),
        }
    }
}

fn holders(devices: &[Device]) -> impl Iterator<Item = Reign> {
    devices
        .iter()
        .filter_map(|it| it.secretary.claim.filter(|claim| claim.holder == it.id))
        .map(|claim| claim.rank.reign)
}
