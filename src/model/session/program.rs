//! The words that a session and its program's driver use with each other.

use super::{Change, Conversation, Tokens};
use crate::locale::Fault;
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask, Body, Piece};
use crate::model::id::RequestId;
use crate::model::offer::Offer;
use crate::model::{Millis, slash};

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Prompt(Prompt),
    /// Add this to the running turn. Answered by [`Report::Steered`].
    Steer(Prompt),
    /// A turn of its own, which ends as any other does.
    Compact {
        id: RequestId,
        focus: String,
    },
    /// Answered by [`Report::Switched`].
    Switch(Change),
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

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub id: RequestId,
    pub text: String,
    /// Only the person gives commands. Anyone else's `/` is a letter like any other.
    pub typed: bool,
    pub enclosures: Vec<Enclosure>,
}

/// An attachment, as a model is given it.
#[derive(Clone, Debug, PartialEq)]
pub struct Enclosure {
    /// Says where the file is, and holds it too if it is a short text.
    pub text: String,
    pub image: Option<Image>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub media_type: &'static str,
    pub base64: String,
}

impl Prompt {
    /// The name and the arguments, if it may be one of the program's commands or skills.
    pub fn command(&self) -> Option<(&str, &str)> {
        slash::for_program(&self.text).filter(|_| self.typed)
    }
}

/// A ticket is the driver's own name for something that awaits an [`Order`].
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// It has answered its handshake.
    Ready,
    /// In place of `Ready`, from a run that was started only for this.
    Offered(Box<Offer>),
    /// It can't read its own transcript, and has to be started again under this new id.
    StartOver(Conversation),
    /// It can't be used as it was asked to be, and has to be stopped.
    Failed(Fault),
    /// It has made a copy of the conversation, and goes on with that.
    Forked(Conversation),
    Mode(Mode),
    /// Also without a prompt, as when a background command ends.
    TurnBegan(Conversation),
    Delta(Piece),
    Said(Body),
    Spent(Tokens),
    /// The account has reached a usage limit, which ends then.
    LimitResets(Millis),
    Asked {
        ticket: String,
        ask: Ask,
    },
    Withdrawn {
        ticket: String,
    },
    Called(ToolCall),
    /// What wasn't `taken` hasn't reached the model, and still needs a turn.
    Steered {
        id: RequestId,
        taken: bool,
    },
    Switched(Switched),
    /// Whether anything goes on between turns.
    Background(bool),
    /// The prompt hasn't reached the model, as when it meets a turn that the program began by itself.
    Returned,
    /// Only stopping the program would end this turn.
    Uninterruptible,
    TurnEnded(TurnEnd),
    /// The end of a turn that nobody prompted. A prompt that has crossed it still runs.
    OwnTurnEnded(TurnEnd),
    /// The last report: the program and all that it started are gone.
    Exited(Fault),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Switched {
    AtOnce,
    FromNextTurn,
    NeedsRestart,
    Refused(Fault),
}

/// A call of one of banz's own tools.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    pub ticket: String,
    pub tool: String,
    pub arguments: serde_json::Value,
    /// The program has shown the model files of the person's, and can't be told not to.
    pub has_seen_files: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TurnEnd {
    Completed,
    Interrupted,
    Failed(Fault),
}
