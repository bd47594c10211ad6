//! The state of an agent's folder, as far as git can tell.

use serde::{Deserialize, Serialize};

use super::id::short;
use crate::locale::Phrase;
use crate::phrase;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkout {
    /// `None` outside a repository, and before its first commit.
    pub commit: Option<String>,
    /// A digest of what isn't committed, if anything isn't.
    pub changes: Option<String>,
}

impl Checkout {
    pub fn describe(&self) -> Phrase {
        match (&self.commit, &self.changes) {
            (None, _) => phrase!("checkout-none"),
            (Some(commit), None) => phrase!("checkout-clean", commit = short(commit)),
            (Some(commit), Some(_)) => phrase!("checkout-changed", commit = short(commit)),
        }
    }
}
