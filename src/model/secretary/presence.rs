//! When the person was last at each device, from which follows when they were away from all.

use serde::{Deserialize, Serialize};

use super::Secretary;
use crate::model::Millis;
use crate::model::event::Seq;
use crate::model::id::{DeviceId, SessionId};

/// Activity is noted this many times in the time that earns a recap.
const NOTES_PER_ABSENCE: Millis = 20;

/// The person's latest spell at one device. The later wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spell {
    last: Millis,
    first: Millis,
    /// The end of the spell before.
    before: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Recap {
    /// A return before this has been seen to.
    pub until: Millis,
    /// When it last had something to tell.
    pub told: Millis,
    /// The message that asked for it. `None` if nothing had happened.
    pub cue: Option<(SessionId, Seq)>,
}

impl Secretary {
    /// The change that notes activity on `device`, unless it is known well enough.
    pub fn seeing_the_person(&self, device: DeviceId, now: Millis) -> Option<Self> {
        let absence = Some(self.recap_after()).filter(|&time| time > 0 && self.active_claim().is_some())?;
        let spell = match self.presence.get(&device) {
            Some(spell) if now < spell.last.saturating_add(absence / NOTES_PER_ABSENCE) => return None,
            Some(spell) if now - spell.last < absence => Spell { last: now, ..*spell },
            earlier => Spell { last: now, first: now, before: earlier.map(|spell| spell.last) },
        };
        Some(Self { presence: [(device, spell)].into(), ..Self::default() })
    }

    /// When the person left, if they have come back from long enough away and had no recap since.
    pub fn absence(&self) -> Option<Millis> {
        let left_before = |back: Millis| {
            let last_seen = |spell: &Spell| {
                if spell.first < back { Some(spell.last.min(back)) } else { spell.before.map(|at| at.min(back)) }
            };
            self.presence
                .values()
                .filter_map(last_seen)
                .max()
                .filter(|left| (1..=back - left).contains(&self.recap_after()))
        };
        let returns = self.presence.values().map(|spell| spell.first).filter(|&back| back > self.recapped_until());
        returns.filter_map(left_before).max()
    }

    fn recapped_until(&self) -> Millis {
        self.recap.map_or(0, |recap| recap.until)
    }

    /// Past every return that is known, whatever the clocks say.
    pub fn recapping(&self, now: Millis, cue: Option<(SessionId, Seq)>) -> Self {
        let until =
            self.presence.values().map(|spell| spell.first).fold(now.max(self.recapped_until() + 1), Millis::max);
        let told = if cue.is_some() { now } else { self.recap.map_or(0, |recap| recap.told) };
        Self { recap: Some(Recap { until, told, cue }), ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Latest, Merge};

    const MINUTE: Millis = 60_000;

    /// After activity on these devices at these minutes, with a recap for an hour away: the minutes
    /// from which each recap tells.
    fn recaps(activity: &[(u8, Millis)]) -> Vec<Millis> {
        let mut secretary =
            Secretary::default().taken_over(DeviceId([0; 32]), DeviceId([0; 32]), SessionId::derive(&[]), 0, 0);
        secretary.merge(Secretary {
            recap_after: Some(Latest::after(None, 0, 60 * MINUTE)),
            ..secretary.switching(0, true)
        });
        let visit = |&(device, minute): &(u8, Millis)| {
            secretary.merge(secretary.seeing_the_person(DeviceId([device; 32]), minute * MINUTE)?);
            let left = secretary.absence()?;
            secretary.merge(secretary.recapping(minute * MINUTE, None));
            Some(left / MINUTE)
        };
        activity.iter().filter_map(visit).collect()
    }

    #[test]
    fn a_recap_is_due_once_after_long_enough_away_from_every_device() {
        assert_eq!(recaps(&[(1, 10), (1, 69), (1, 128)]), [0; 0]);
        assert_eq!(recaps(&[(1, 10), (1, 130), (1, 140), (2, 141), (2, 900)]), [10, 141]);
        assert_eq!(recaps(&[(1, 10), (2, 50), (2, 100), (1, 130)]), [0; 0]);
        assert_eq!(recaps(&[(1, 10), (2, 20), (1, 200), (2, 201)]), [20]);
    }
}
