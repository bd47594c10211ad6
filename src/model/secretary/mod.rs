//! The secretary: its settings, and the claim that says where it runs.

pub mod briefing;
pub mod chores;
pub mod tools;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Latest;
use super::agent::Engine;
use super::handoff::DEFAULT_PROFILE;
use super::id::{DeviceId, SessionId};
use super::{Merge, Millis};
use crate::locale::{Language, Result};
use crate::phrase;

words! {
    #[derive(Default)]
    Level {
        #[default]
        AskFirst = "ask-first",
        Autonomous = "autonomous",
        ActForMe = "act-for-me",
    }
}

/// The highest claim wins. There is no vote: the usual account has two devices, one asleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank {
    takeovers: u64,
    taker: DeviceId,
    moves: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Claim {
    pub rank: Rank,
    pub holder: DeviceId,
    pub session: SessionId,
    /// The conversation that a take-over left behind.
    pub previous: Option<SessionId>,
}

impl Claim {
    /// Any device may write this, and it starts a new conversation. Enabling is one too.
    pub fn take_over(from: Option<Self>, taker: DeviceId, holder: DeviceId, session: SessionId) -> Self {
        let takeovers = from.map_or(0, |claim| claim.rank.takeovers).saturating_add(1);
        Self { rank: Rank { takeovers, taker, moves: 0 }, holder, session, previous: from.map(|claim| claim.session) }
    }

    /// Only the holder writes this, and never acts again once it has.
    pub fn moved_to(self, holder: DeviceId) -> Self {
        Self { rank: Rank { moves: self.rank.moves.saturating_add(1), ..self.rank }, holder, ..self }
    }
}

/// A record holds the fields that changed, and the parts merge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Secretary {
    pub claim: Option<Claim>,
    pub enabled: Option<Latest<bool>>,
    pub level: Option<Latest<Level>>,
    pub handoff: Option<Latest<String>>,
    pub name: Option<Latest<String>>,
    /// Whether the chat messages that it sends carry its name.
    pub signs: Option<Latest<bool>>,
    /// Kept for each device, because profiles are.
    pub engines: BTreeMap<DeviceId, Latest<Engine>>,
}

impl Merge for Secretary {
    fn merge(&mut self, other: Self) {
        self.claim = self.claim.max(other.claim);
        self.enabled = self.enabled.take().max(other.enabled);
        self.level = self.level.take().max(other.level);
        self.handoff = self.handoff.take().max(other.handoff);
        self.name = self.name.take().max(other.name);
        self.signs = self.signs.take().max(other.signs);
        for (device, engine) in other.engines {
            let known = self.engines.remove(&device);
            self.engines.extend(known.max(Some(engine)).map(|engine| (device, engine)));
        }
    }
}

impl Secretary {
    pub fn active_claim(&self) -> Option<Claim> {
        self.claim.filter(|_| self.enabled.as_ref().is_some_and(|enabled| enabled.value))
    }

    pub fn is_held_by(&self, device: DeviceId) -> bool {
        self.active_claim().is_some_and(|claim| claim.holder == device)
    }

    pub fn require_claim(&self) -> Result<Claim> {
        self.active_claim().ok_or_else(|| phrase!("secretary-off"))
    }

    pub fn level(&self) -> Level {
        self.level.as_ref().map(|level| level.value).unwrap_or_default()
    }

    pub fn name(&self, language: Language) -> String {
        self.name.as_ref().map_or_else(|| language.say(&phrase!("secretary-name")), |name| name.value.clone())
    }

    pub fn signs(&self) -> bool {
        self.signs.as_ref().is_none_or(|signs| signs.value)
    }

    pub fn handoff(&self) -> &str {
        self.handoff.as_ref().map_or(DEFAULT_PROFILE, |name| &name.value)
    }

    /// On a device where it has never run: as on the holder. If that names a profile which the
    /// device lacks, the move is refused rather than sent to some other endpoint.
    pub fn engine_on(&self, device: DeviceId) -> Engine {
        let own = |device| self.engines.get(&device).map(|engine| engine.value.clone());
        own(device).or_else(|| own(self.claim?.holder)).unwrap_or_default()
    }

    /// The part of a record that sets the engine on `device`.
    pub fn engine_change(&self, device: DeviceId, now: Millis, engine: Engine) -> BTreeMap<DeviceId, Latest<Engine>> {
        [(device, Latest::after(self.engines.get(&device), now, engine))].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: DeviceId = DeviceId([1; 32]);
    const B: DeviceId = DeviceId([2; 32]);

    #[test]
    fn a_take_over_outranks_any_number_of_moves_that_it_never_saw() {
        let first = Claim::take_over(None, B, B, SessionId::derive(&[b"1"]));
        let wandered = first.moved_to(A).moved_to(B);
        assert!(wandered > first);
        assert!(Claim::take_over(Some(first), A, A, SessionId::derive(&[b"2"])) > wandered);
    }

    #[test]
    fn a_later_edit_wins_from_a_device_whose_clock_is_behind() {
        let high = Latest::after(None, 5_000, Level::ActForMe);
        let low = Latest::after(Some(&high), 1_000, Level::AskFirst);
        let mut secretary = Secretary { level: Some(low), ..Secretary::default() };
        secretary.merge(Secretary { level: Some(high), ..Secretary::default() });
        assert_eq!(secretary.level(), Level::AskFirst);
    }
}
