//! A conversation as clients get it.

use serde::{Deserialize, Serialize};

use super::Millis;
use super::attachment::Attachment;
use super::event::{Ask, Body, Event, Piece, Sender, Seq};
use super::id::ItemId;
use super::question::Question;
use super::reply::SessionView;
use super::slash::Slash;
use crate::locale::{Language, Phrase};

words! {
    LineKind {
        User = "user",
        Assistant = "assistant",
        Thinking = "thinking",
        Tool = "tool",
        Result = "result",
        Approval = "approval",
        Question = "question",
        Notice = "notice",
        Error = "error",
    }
}

words! {
    Author {
        Me = "me",
        Secretary = "secretary",
        Banz = "banz",
        Guest = "guest",
        /// Of the agent, in a guest's session.
        Owner = "owner",
    }
}

/// An event, in its reader's language.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    pub seq: Seq,
    pub at: Millis,
    pub kind: LineKind,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Author>,
    /// The item that this line opens or closes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<ItemId>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub diff: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// The approval is of a plan, which is its text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub plan: bool,
    /// What a tool's line and its result have in common.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    /// Which notice or error it is, in any language.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl Line {
    pub fn plain(seq: Seq, at: Millis, kind: LineKind, text: String) -> Self {
        let (from, item, diff, attachments, questions, plan, call, failed, code) = Default::default();
        Self { seq, at, kind, text, from, item, diff, attachments, questions, plan, call, failed, code }
    }

    pub fn new(seq: Seq, event: &Event, language: Language) -> Self {
        let line = |kind, text| Self::plain(seq, event.at, kind, text);
        let coded = |phrase: &Phrase, line| Self { code: Some(phrase.key().into()), ..line };
        let command = |name: Slash, argument: &str| Self {
            from: Some(Author::Me),
            ..line(LineKind::User, format!("/{name} {argument}").trim_end().into())
        };
        match &event.body {
            Body::User { text, from, attachments } => Self {
                from: Some((*from).into()),
                attachments: attachments.clone(),
                ..line(LineKind::User, text.clone())
            },
            Body::Compact { focus } => command(Slash::Compact, focus),
            Body::Goal { objective } => command(Slash::Goal, objective),
            Body::Assistant { text } => line(LineKind::Assistant, text.clone()),
            Body::Thinking { text } => line(LineKind::Thinking, text.clone()),
            Body::Tool { id, call } => {
                Self { call: Some(id.clone()), diff: call.diff.clone(), ..line(LineKind::Tool, call.summary()) }
            }
            Body::ToolResult { id, text, failed } => {
                Self { call: Some(id.clone()), failed: *failed, ..line(LineKind::Result, text.clone()) }
            }
            Body::Asked { item, ask } => Self {
                item: Some(*item),
                ..match ask {
                    Ask::Tool(call) => Self { diff: call.diff.clone(), ..line(LineKind::Approval, call.in_full()) },
                    Ask::Plan { text } => Self { plan: true, ..line(LineKind::Approval, text.clone()) },
                    Ask::Questions(questions) => {
                        let texts: Vec<_> = questions.iter().map(Question::in_full).collect();
                        Self { questions: questions.clone(), ..line(LineKind::Question, texts.join("\n")) }
                    }
                }
            },
            Body::Closed { item, why } => {
                Self { item: Some(*item), ..coded(why, line(LineKind::Notice, language.say(why))) }
            }
            Body::Notice(notice) => coded(notice, line(LineKind::Notice, language.say(notice))),
            Body::Error(fault) => coded(fault, line(LineKind::Error, language.explain(fault))),
        }
    }

    pub fn in_full(self) -> String {
        if self.diff.is_empty() { self.text } else { format!("{}\n{}", self.text, self.diff) }
    }
}

impl From<Sender> for Author {
    fn from(sender: Sender) -> Self {
        match sender {
            Sender::Person => Self::Me,
            Sender::Secretary => Self::Secretary,
            Sender::Guest => Self::Guest,
            Sender::Node | Sender::Cue(_) => Self::Banz,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Update {
    Line(Line),
    /// A piece of the next line. Pieces can be missed; the line itself never is.
    Delta {
        kind: LineKind,
        text: String,
    },
    Session(Box<SessionView>),
    /// The host crashed before it stored the lines from `seq` on. Drop them: they come again.
    Rewind {
        seq: Seq,
    },
}

impl From<Piece> for Update {
    fn from(piece: Piece) -> Self {
        match piece {
            Piece::Reply(text) => Self::Delta { kind: LineKind::Assistant, text },
            Piece::Thought(text) => Self::Delta { kind: LineKind::Thinking, text },
        }
    }
}
