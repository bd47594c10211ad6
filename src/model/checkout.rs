//! The state of an agent's folder, as far as git can tell.

use serde::{Deserialize, Serialize};

use super::id::short;
use crate::locale::Phrase;
use crate::phrase;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Checkout {
    /// Also outside a repository.
    NoCommit,
    At(String, Changes),
}

/// A second checkout of an agent's repository, on the device of the sessions that run in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Worktree {
    /// The top of the agent's own checkout.
    pub repository: String,
    pub branch: String,
    pub root: String,
    /// It is to `root` what the agent's folder is to `repository`.
    pub folder: String,
}

/// What isn't committed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Changes {
    None,
    Digest(String),
    Unknown,
}

impl Checkout {
    pub fn may_differ_from(&self, other: &Self) -> bool {
        self != other || matches!(self, Self::At(_, Changes::Unknown))
    }

    pub fn describe(&self) -> Phrase {
        match self {
            Self::NoCommit => phrase!("checkout-none"),
            Self::At(commit, Changes::None) => phrase!("checkout-clean", commit = short(commit)),
            Self::At(commit, Changes::Digest(_)) => phrase!("checkout-changed", commit = short(commit)),
            Self::At(commit, Changes::Unknown) => phrase!("checkout-unknown", commit = short(commit)),
        }
    }
}
