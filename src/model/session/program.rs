//! The words that a session and its program's driver use with each other.

use super::Conversation;
use crate::locale::Fault;
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask, Body};
use crate::model::id::RequestId;

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Prompt {
        id: RequestId,
        text: String,
    },
    /// A turn of its own, which ends as any other does.
    Compact {
        focus: String,
    },
    Answer {
        ticket: String,
        answer: Answer,
    },
    ToolResult {
        ticket: String,
        result: Result<String, String>,
    },
    Interrupt,
}

/// A ticket is the driver's own name for something that awaits an [`Order`].
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// It has answered its handshake.
    Ready,
    /// It can't read its own transcript, and has to be started again under this new id.
    StartOver(Conversation),
    /// It can't be used as it was asked to be, and has to be stopped.
    Failed(Fault),
    /// It has made its own copy of a borrowed conversation.
    Forked(Conversation),
    Mode(Mode),
    /// Also without a prompt, as when a background command ends.
    TurnBegan(Conversation),
    Delta(String),
    Said(Body),
    Asked {
        ticket: String,
        ask: Ask,
    },
    Withdrawn {
        ticket: String,
    },
    Called(ToolCall),
    /// Whether anything goes on between turns.
    Background(bool),
    TurnEnded(TurnEnd),
    /// The last report: the program and all that it started are gone.
    Exited(Fault),
}

/// A call of one of banz's own tools.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    pub ticket: String,
    pub tool: String,
    pub arguments: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnEnd {
    Completed,
    Interrupted,
    Failed(Fault),
}
