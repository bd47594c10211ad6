//! The parts of Claude Code's output that banz reads. All else is skipped, since it changes often.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::model::event::Piece;
use crate::model::session::Tokens;
use crate::programs::json::{answers, each, text_of};

/// Bodies stay unparsed until the frame's type says what they are.
#[derive(Deserialize)]
pub struct Frame<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    #[serde(borrow)]
    pub message: Option<&'a RawValue>,
    #[serde(borrow)]
    pub event: Option<&'a RawValue>,
    /// Set on what a subagent says.
    #[serde(borrow)]
    pub parent_tool_use_id: Option<&'a RawValue>,
    pub request_id: Option<String>,
    pub is_api_error_message: Option<bool>,
    /// Set on the output of one of its own commands.
    #[serde(borrow)]
    pub local_command_run: Option<&'a RawValue>,
    pub local_command_outcome: Option<Value>,
}

#[derive(Deserialize)]
pub struct Message {
    pub id: Option<String>,
    /// Provisional.
    pub usage: Option<Usage>,
    pub content: Vec<Block>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    #[serde(rename = "type")]
    pub kind: BlockKind,
    pub text: String,
    pub thinking: String,
    pub id: String,
    pub name: String,
    pub input: Value,
    pub tool_use_id: String,
    /// A string or a list of blocks.
    pub content: Value,
    pub is_error: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Text,
    Thinking,
    ToolUse,
    ToolResult,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct StreamEvent {
    pub delta: Option<Delta>,
    /// At the start of a call.
    pub message: Option<Started>,
    /// At its end.
    pub usage: Option<Usage>,
}

#[derive(Deserialize)]
pub struct Delta {
    text: Option<String>,
    thinking: Option<String>,
}

#[derive(Deserialize)]
pub struct Started {
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Delta {
    pub fn piece(self) -> Option<Piece> {
        self.text.map(Piece::Reply).or(self.thinking.map(Piece::Thought))
    }
}

impl From<Usage> for Tokens {
    fn from(usage: Usage) -> Self {
        let count = Option::<u64>::unwrap_or_default;
        Self {
            input_tokens: count(usage.input_tokens).saturating_add(count(usage.cache_creation_input_tokens)),
            cached_tokens: count(usage.cache_read_input_tokens),
            output_tokens: count(usage.output_tokens),
        }
    }
}

pub fn request(id: &str, request: Value) -> Value {
    json!({"type": "control_request", "request_id": id, "request": request})
}

pub fn result_text(content: Value) -> String {
    match content {
        Value::String(text) => text,
        Value::Array(blocks) => {
            let part = |block: &Value| {
                block["text"].as_str().map_or_else(|| format!("[{}]", text_of(&block["type"])), String::from)
            };
            blocks.iter().map(part).collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    }
}

pub fn with_answers(mut input: Value, text: &str) -> Value {
    let answers =
        answers(each(&input["questions"]), text).map(|(question, text)| (text_of(&question["question"]), text));
    let answers = answers.collect();
    if let Some(input) = input.as_object_mut() {
        input.insert("answers".into(), answers);
    }
    input
}
