//! Where the secretary runs, and the three ways in which that changes: a move, a take-over and a
//! new conversation. Each gives the change to write, or refuses.

use serde::{Deserialize, Serialize};

use super::Secretary;
use super::ledger::Deed;
use crate::locale::Result;
use crate::model::Millis;
use crate::model::id::{DeviceId, SessionId};
use crate::model::item::{Filed, Item};
use crate::model::record::Record;
use crate::phrase;

/// One take-over, and all the moves that follow from it. There is one holder at a time in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reign {
    takeovers: u64,
    taker: DeviceId,
}

/// The highest claim wins. There is no vote: the usual account has two devices, one asleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank {
    pub reign: Reign,
    moves: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Claim {
    pub rank: Rank,
    pub holder: DeviceId,
    pub session: SessionId,
    /// The conversation that this one took the place of.
    pub previous: Option<SessionId>,
}

/// How a reign began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TakeOver {
    at: Millis,
    /// The time of the latest deed that the taker knew of.
    ledger_end: Millis,
    deposed: Option<DeviceId>,
}

impl Claim {
    /// Only the holder writes this, and never acts again once it has.
    pub fn moved_to(self, holder: DeviceId) -> Self {
        Self { rank: Rank { moves: self.rank.moves.saturating_add(1), ..self.rank }, holder, ..self }
    }
}

impl Secretary {
    /// Any device may write this, and it starts a new conversation. Enabling is one too.
    pub fn taken_over(
        &self,
        taker: DeviceId,
        holder: DeviceId,
        session: SessionId,
        at: Millis,
        ledger_end: Millis,
    ) -> Self {
        let reign =
            Reign { takeovers: self.claim.map_or(0, |claim| claim.rank.reign.takeovers).saturating_add(1), taker };
        let claim =
            Claim { rank: Rank { reign, moves: 0 }, holder, session, previous: self.claim.map(|it| it.session) };
        let take_over = TakeOver { at, ledger_end, deposed: self.claim.map(|it| it.holder) };
        Self { claim: Some(claim), reigns: [(reign, take_over)].into(), ..Self::default() }
    }

    /// `held` is the claim under which the holder set out. It repeats all that it knows of the
    /// settings and of what was taken back, since the target may hear from it before it does from others.
    pub fn passed_on(&self, held: Claim, target: DeviceId, open: &[Filed]) -> Result<(Self, Vec<Record>)> {
        self.check_holds(held)?;
        let taken = open.iter().filter(|filed| filed.custody.is_taken());
        Ok((Self { claim: Some(held.moved_to(target)), ..self.clone() }, taken.cloned().map(Record::repeat).collect()))
    }

    pub fn rotated(&self, held: Claim, session: SessionId) -> Result<Self> {
        self.check_holds(held)?;
        let claim = Claim { session, previous: Some(held.session), ..held.moved_to(held.holder) };
        Ok(Self { claim: Some(claim), ..Self::default() })
    }

    fn check_holds(&self, held: Claim) -> Result<()> {
        (self.active_claim() == Some(held)).then_some(()).ok_or_else(|| phrase!("move-disturbed"))
    }

    /// Whether it was done by a holder that was cut off from the device which took over.
    pub fn was_cut_off(&self, deed: &Deed) -> bool {
        self.reigns.iter().find(|(reign, _)| **reign > deed.reign).is_some_and(|(_, next)| deed.at > next.ledger_end)
    }

    /// An item is taken back once these have heard: the holder, any that was deposed in its time, and
    /// any device that an action for it may be on its way to. Hearing from one can add more.
    /// So has its own device to, if it has one.
    pub fn must_hear(&self, item: &Item, deeds: &[Deed]) -> Vec<DeviceId> {
        let deposed = self.reigns.values().filter(|it| it.at >= item.raised).filter_map(|it| it.deposed);
        let under_way = deeds.iter().filter(|deed| deed.may_yet_happen()).map(|deed| deed.target);
        self.claim.map(|claim| claim.holder).into_iter().chain(deposed).chain(under_way).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: DeviceId = DeviceId([1; 32]);
    const B: DeviceId = DeviceId([2; 32]);

    #[test]
    fn a_take_over_outranks_any_number_of_moves_that_it_never_saw() {
        let first = Secretary::default().taken_over(B, B, SessionId::derive(&[b"1"]), 0, 0);
        let wandered = first.claim.map(|claim| claim.moved_to(A).moved_to(B));
        assert!(wandered > first.claim);
        assert!(first.taken_over(A, A, SessionId::derive(&[b"2"]), 0, 0).claim > wandered);
    }
}
