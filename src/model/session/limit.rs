//! A provider's usage limit, as one session meets it.

use serde::{Deserialize, Serialize};

use crate::model::Millis;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Limit {
    /// Set while a limit has stopped the session, if its program has said when that ends.
    pub resets: Option<Millis>,
    /// Whether the session then goes on by itself. It holds for later limits too.
    pub carries_on: bool,
}

/// How far this device's clock may be ahead of the provider's, and how often it tries meanwhile.
const CLOCK_AHEAD_MAX: Millis = 600_000;
const RETRY_AFTER: Millis = 60_000;

impl Limit {
    /// `None` for a reset that is long past, which would have it try for ever.
    pub fn next_try(resets: Millis, now: Millis) -> Option<Millis> {
        match now.checked_sub(resets) {
            None => Some(resets),
            Some(..CLOCK_AHEAD_MAX) => Some(now + RETRY_AFTER),
            Some(_) => None,
        }
    }

    pub fn awaited(self) -> Option<Millis> {
        self.resets.filter(|_| self.carries_on)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reset_that_only_this_clock_has_passed_is_tried_again_for_a_while() {
        let tries = [0, 2_000_000, 2_030_000, 2_600_000].map(|now| Limit::next_try(2_000_000, now));
        assert_eq!(tries, [Some(2_000_000), Some(2_060_000), Some(2_090_000), None]);
    }
}
