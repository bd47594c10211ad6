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

impl Limit {
    pub fn awaited(self) -> Option<Millis> {
        self.resets.filter(|_| self.carries_on)
    }
}
