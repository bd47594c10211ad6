//! One run of a workflow. Only the device that it was started on writes it.
//!
//! Invariant: a step's request and session have ids that follow from the run's, so no step runs twice.

use serde::{Deserialize, Serialize};

use super::fill;
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::event::Seq;
use crate::model::id::{AgentId, DeviceId, RequestId, RunId, SessionId};
use crate::model::request::SessionNew;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub revision: u64,
    pub device: DeviceId,
    pub workflow: String,
    /// When the workflow was saved as it is run.
    pub saved: Millis,
    pub started: Millis,
    pub input: String,
    /// As they were at its start.
    pub steps: Vec<RunStep>,
    /// For each step that is done: where its reply is in its session's log.
    pub results: Vec<Seq>,
    pub end: Option<End>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunStep {
    pub name: String,
    pub agent: AgentId,
    pub prompt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum End {
    Done,
    Cancelled,
    Failed(Fault),
}

impl Run {
    pub fn request(&self, step: usize) -> RequestId {
        RequestId::derive(&[self.id.as_ref(), &(step as u64).to_be_bytes()])
    }

    pub fn session(&self, step: usize) -> SessionId {
        SessionNew::session_id(self.request(step))
    }

    /// The step that is under way, or is next.
    pub fn current(&self) -> usize {
        self.results.len()
    }

    /// `result` reads an earlier step's.
    pub fn opening(&self, result: impl Fn(SessionId, Seq) -> Result<String>) -> Result<SessionNew> {
        let step = &self.steps[self.current()];
        let text = fill(&step.prompt, |name| match self.steps.iter().position(|step| step.name == name) {
            Some(earlier) => result(self.session(earlier), self.results[earlier]),
            None => Ok(self.input.clone()),
        })?;
        // What a model wrote is never a command.
        let text = if text.trim_start().starts_with('/') && !step.prompt.starts_with('/') {
            format!("> {text}")
        } else {
            text
        };
        Ok(SessionNew::plain(step.agent.to_string(), Some(text)))
    }

    pub fn advanced(mut self, result: Seq) -> Self {
        self.results.push(result);
        Self { revision: self.revision + 1, end: (self.current() == self.steps.len()).then_some(End::Done), ..self }
    }

    pub fn ended(self, end: End) -> Self {
        Self { revision: self.revision + 1, end: Some(end), ..self }
    }
}
