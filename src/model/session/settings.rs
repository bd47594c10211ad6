//! What can be changed about a session that has begun, and when that counts.

use serde::{Deserialize, Serialize};

use crate::locale::Fault;
use crate::model::agent::{EngineEdit, Mode, Program};

words! {
    /// From the soonest to the latest.
    Applies {
        Now = "now",
        AfterTurn = "after-turn",
        NextStart = "next-start",
        Restart = "restart",
        WhenIdle = "when-idle",
    }
}

/// A model and an effort for one session alone. `None` leaves that to its agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub model: Option<String>,
    pub effort: Option<String>,
}

impl From<Choice> for EngineEdit {
    fn from(Choice { model, effort }: Choice) -> Self {
        Self { model, effort, ..Self::default() }
    }
}

/// What is left out stays as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The one that it is meant for. An agent's program can change while a session runs.
    pub program: Program,
    pub choice: Choice,
    /// The agent has it already.
    pub mode: Option<Mode>,
}

/// How the latest [`Change`] went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Switch {
    /// The program has yet to answer.
    Asked,
    Made(Applies),
    Refused(Fault),
}
