//! Replies about workflows and their runs.

use serde::{Deserialize, Serialize};

use crate::model::Millis;
use crate::model::id::{RunId, SessionId};
use crate::model::workflow::Stage;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WorkflowView {
    pub name: String,
    pub state: Stage,
    pub description: String,
    /// As TOML.
    pub text: String,
}

words! {
    /// Of a run, or of one of its steps.
    RunState {
        Queued = "queued",
        Working = "working",
        /// For the person, or for a device that is off.
        Waiting = "waiting",
        Done = "done",
        Cancelled = "cancelled",
        Failed = "failed",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunView {
    pub id: RunId,
    pub workflow: String,
    pub device: String,
    pub started: Millis,
    pub state: RunState,
    /// Why it waits, or has failed.
    pub note: Option<String>,
    pub steps: Vec<StepView>,
    /// The last step's reply.
    pub result: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StepView {
    pub name: String,
    pub state: RunState,
    pub session: Option<SessionId>,
}
