//! Tokens, as the programs report them.

use std::ops::{AddAssign, Sub};

use serde::{Deserialize, Serialize};

use super::{Owner, Session};
use crate::model::Millis;
use crate::model::id::{DeviceId, SessionId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tokens {
    /// Without those that were read from the provider's cache.
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Usage {
    #[serde(flatten)]
    pub tokens: Tokens,
    pub turns: u64,
}

/// What a session has used since its revision before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub at: Millis,
    pub session: SessionId,
    pub revision: u64,
    pub owner: Owner,
    pub device: DeviceId,
    /// The program, and the model if it is known.
    pub model: String,
    pub usage: Usage,
}

impl Spent {
    pub fn by(session: &Session, usage: Usage) -> Self {
        let model = session.conversation.iter().flat_map(|it| [Some(it.program.to_string()), it.model.clone()]);
        let Session { id, revision, owner, device, updated, .. } = *session;
        Self {
            at: updated,
            session: id,
            revision,
            owner,
            device,
            model: model.flatten().collect::<Vec<_>>().join(" "),
            usage,
        }
    }
}

impl Tokens {
    /// What counts against a budget. Every call reads the whole context from the cache again, at
    /// a fraction of the price, so that would swamp the rest.
    pub fn fresh(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }

    /// Takes in a running total, which may lag behind or leave a part out, and gives what is new in it.
    pub fn rise_to(&mut self, total: Self) -> Self {
        let more = total - *self;
        *self += more;
        more
    }

    fn combine(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            input_tokens: with(self.input_tokens, other.input_tokens),
            cached_tokens: with(self.cached_tokens, other.cached_tokens),
            output_tokens: with(self.output_tokens, other.output_tokens),
        }
    }
}

// These saturate, because the numbers are a program's.

impl AddAssign for Tokens {
    fn add_assign(&mut self, more: Self) {
        *self = self.combine(more, u64::saturating_add);
    }
}

impl Sub for Tokens {
    type Output = Self;

    fn sub(self, less: Self) -> Self {
        self.combine(less, u64::saturating_sub)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.tokens += more.tokens;
        self.turns += more.turns;
    }
}

impl Sub for Usage {
    type Output = Self;

    fn sub(self, less: Self) -> Self {
        Self { tokens: self.tokens - less.tokens, turns: self.turns.saturating_sub(less.turns) }
    }
}
