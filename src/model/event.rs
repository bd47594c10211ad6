//! What a session's log holds, and what streams to those who follow it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Millis;
use super::attachment::Attachment;
use super::id::ItemId;
use super::item::Handing;
use super::question::{self, Question};
use super::text::{TEXT_BYTES_MAX, clip};
use crate::locale::Phrase;
use crate::phrase;

/// An event's place in its session's log, from 0.
pub type Seq = u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Millis,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    User {
        text: String,
        from: Sender,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        attachments: Vec<Attachment>,
    },
    /// The person asked for a summary that keeps this.
    Compact {
        focus: String,
    },
    Goal {
        objective: String,
    },
    Assistant {
        text: String,
    },
    Thinking {
        text: String,
    },
    Tool {
        id: String,
        call: ToolUse,
    },
    ToolResult {
        id: String,
        text: String,
        failed: bool,
    },
    Asked {
        item: ItemId,
        ask: Ask,
    },
    Closed {
        item: ItemId,
        why: Phrase,
    },
    Notice(Phrase),
    Error(Phrase),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sender {
    Person,
    Secretary,
    Guest,
    /// The node, to an agent that it should go on.
    Node,
    /// The node, to the secretary.
    Cue(Cue),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cue {
    Item(Handing),
    /// Of one of its requests. `swayed` is that of the turn which made it.
    Outcome {
        handing: Option<Handing>,
        swayed: bool,
    },
    /// To tell the person of a session that it follows, or of what they missed.
    Report,
}

impl Sender {
    pub fn handing(self) -> Option<Handing> {
        match self {
            Self::Cue(Cue::Item(handing)) => Some(handing),
            Self::Cue(Cue::Outcome { handing, .. }) => handing,
            _ => None,
        }
    }

    pub fn is_the_node(self) -> bool {
        matches!(self, Self::Node | Self::Cue(_))
    }

    /// Whether every change in the turn that it begins has to ask.
    pub fn is_swayed(self) -> bool {
        matches!(self, Self::Cue(Cue::Report | Cue::Outcome { swayed: true, .. }))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolUse {
    pub tool: String,
    /// The argument that says most, such as a command or a path.
    pub subject: String,
    /// Every other argument, as JSON.
    pub rest: String,
    /// What it would change in a file, as the hunks of a unified diff.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff: String,
}

/// Something that a program waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    Tool(ToolUse),
    Plan { text: String },
    Questions(Vec<Question>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    /// This call, and its like from now on in this session.
    AllowForSession,
    Deny {
        reason: Option<String>,
    },
    /// A number in it stands for the option in that place.
    Text(String),
    Literal(String),
}

/// What followers get ahead of the store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Live {
    Event(Seq, Arc<Event>),
    /// Of what will become the event with this number. Never stored.
    Delta(Seq, Piece),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Reply(String),
    Thought(String),
}

impl Body {
    /// Bounds every text, so that any event fits in a frame.
    pub fn clipped(mut self) -> Self {
        let texts = match &mut self {
            Self::Tool { id, call } => call.texts().into_iter().chain([id]).collect(),
            Self::Asked { ask: Ask::Tool(call), .. } => call.texts().into(),
            Self::ToolResult { id, text, .. } => vec![id, text],
            Self::Assistant { text } | Self::Thinking { text } | Self::Asked { ask: Ask::Plan { text }, .. } => {
                vec![text]
            }
            Self::Closed { why: phrase, .. } | Self::Notice(phrase) | Self::Error(phrase) => {
                phrase.arguments_mut().collect()
            }
            Self::Asked { ask: Ask::Questions(questions), .. } => {
                question::bound(questions);
                Vec::new()
            }
            // One that is too long has been refused.
            Self::User { .. } | Self::Compact { .. } | Self::Goal { .. } => Vec::new(),
        };
        texts.into_iter().for_each(|text| clip(text, TEXT_BYTES_MAX));
        self
    }
}

impl ToolUse {
    fn texts(&mut self) -> [&mut String; 4] {
        [&mut self.tool, &mut self.subject, &mut self.rest, &mut self.diff]
    }

    pub fn summary(&self) -> String {
        if self.subject.is_empty() {
            format!("{} {}", self.tool, self.rest).trim_end().into()
        } else {
            format!("{}: {}", self.tool, self.subject)
        }
    }

    /// The same for the same command, run in the same way and folder, and for any edit of the same file.
    pub fn likeness(&self, folder: &str) -> String {
        const INCIDENTAL: [&str; 3] = ["description", "reason", "replace_all"];
        let mut rest: serde_json::Map<_, _> = serde_json::from_str(&self.rest).unwrap_or_default();
        rest.retain(|name, _| self.subject.is_empty() || !INCIDENTAL.contains(&name.as_str()));
        blake3::hash(serde_json::json!([self.tool, self.subject, rest, folder]).to_string().as_bytes()).to_hex()[..32]
            .into()
    }

    /// All but its diff: nobody should allow what they weren't shown.
    pub fn in_full(&self) -> String {
        if self.subject.is_empty() || self.rest.is_empty() {
            self.summary()
        } else {
            format!("{}\n{}", self.summary(), self.rest)
        }
    }
}

impl Answer {
    /// Why the item closed, for its history and for whoever answers second.
    pub fn closing(&self, from: Sender) -> Phrase {
        let by = if from == Sender::Secretary { "secretary" } else { "person" };
        match self {
            Self::Allow => phrase!("closed-allowed", by = by),
            Self::AllowForSession => phrase!("closed-allowed-for-session"),
            Self::Deny { reason: None } => phrase!("closed-denied", by = by),
            Self::Deny { reason: Some(reason) } => phrase!("closed-denied-because", by = by, reason = reason),
            Self::Text(text) | Self::Literal(text) => phrase!("closed-answered", by = by, text = text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_program_says_is_too_large_for_a_frame() {
        let huge = || "x".repeat(8 * TEXT_BYTES_MAX);
        for body in [
            Body::Notice(phrase!("program-notice", text = huge())),
            Body::Tool { id: huge(), call: ToolUse { tool: huge(), ..ToolUse::default() } },
            Body::ToolResult { id: huge(), text: huge(), failed: false },
        ] {
            assert!(serde_json::to_string(&body.clipped()).unwrap().len() < 3 * TEXT_BYTES_MAX);
        }
    }

    #[test]
    fn calls_are_alike_only_if_they_differ_in_what_is_incidental() {
        let likeness = |tool: &str, subject: &str, rest: &str| {
            ToolUse { tool: tool.into(), subject: subject.into(), rest: rest.into(), ..ToolUse::default() }
                .likeness("/")
        };
        let command = likeness("Bash", "make", r#"{"description":"Build"}"#);
        assert_eq!(command, likeness("Bash", "make", ""));
        assert_ne!(command, likeness("Bash", "make clean", ""));
        assert_ne!(ToolUse::default().likeness("/one"), ToolUse::default().likeness("/other"));
        assert_ne!(command, likeness("Bash", "make", r#"{"cwd":"/"}"#));
        assert_ne!(command, likeness("Bash", "make", r#"{"sandbox_permissions":"all"}"#));
        assert_ne!(likeness("Post", "", r#"{"reason":"1"}"#), likeness("Post", "", r#"{"reason":"2"}"#));
    }
}
