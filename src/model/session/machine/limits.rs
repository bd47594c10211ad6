//! How a session waits for a usage limit to reset, and then carries on.

use super::Machine;
use crate::model::Millis;
use crate::model::session::GoalStatus;

/// In case this device's clock is a little ahead of the provider's.
const MARGIN: Millis = 10_000;
/// Timers stand still while a computer sleeps, so a long wait is made of short ones.
const LOOK_EVERY: Millis = 60_000;
const GO_ON: &str = "A usage limit stopped your work, and has now reset. Go on with what you were asked.";

impl Machine {
    fn carries_on_at(&self) -> Option<Millis> {
        self.session.limit.awaited().filter(|_| !self.draining).map(|resets| resets.saturating_add(MARGIN))
    }

    pub(super) fn next_look_at_limit(&self) -> Option<Millis> {
        self.carries_on_at().map(|at| at.min(self.now + LOOK_EVERY))
    }

    pub(super) fn carry_on_if_reset(&mut self) {
        if self.carries_on_at().is_some_and(|at| at <= self.now) {
            self.carry_on();
            self.take_up_work(GoalStatus::UsageLimited, GO_ON);
        }
    }
}
