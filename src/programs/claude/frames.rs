//! The parts of Claude Code's output that banz reads. All else is skipped, since it changes often.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::model::event::ToolUse;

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
}

#[derive(Deserialize)]
pub struct Message {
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
    pub delta: TextDelta,
}

#[derive(Deserialize)]
pub struct TextDelta {
    pub text: String,
}

pub fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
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

pub fn tool_use(name: &str, input: Value) -> ToolUse {
    let Value::Object(mut arguments) = input else {
        return ToolUse { tool: name.into(), subject: String::new(), rest: String::new() };
    };
    let key = ["command", "file_path", "notebook_path", "url", "pattern", "query"]
        .into_iter()
        .find(|key| arguments.get(*key).is_some_and(Value::is_string));
    let subject = key.and_then(|key| arguments.remove(key)).as_ref().map(text_of).unwrap_or_default().into();
    let rest = if arguments.is_empty() { String::new() } else { Value::Object(arguments).to_string() };
    ToolUse { tool: name.into(), subject, rest }
}

/// Each question on a line of its own, with its options below it.
pub fn questions_text(input: &Value) -> String {
    let mut lines = Vec::new();
    for question in input["questions"].as_array().into_iter().flatten() {
        lines.push(text_of(&question["question"]).to_owned());
        for option in question["options"].as_array().into_iter().flatten() {
            lines.push(format!("  - {}: {}", text_of(&option["label"]), text_of(&option["description"])));
        }
    }
    lines.join("\n")
}

/// One line for each question, if that is how `text` is written. Otherwise each gets all of it.
pub fn with_answers(mut input: Value, text: &str) -> Value {
    let questions = input["questions"].as_array().cloned().unwrap_or_default();
    let lines: Vec<_> = text.lines().collect();
    let answer = |index: usize| if lines.len() == questions.len() { lines[index] } else { text };
    let answers = questions.iter().enumerate().map(|(index, question)| (text_of(&question["question"]), answer(index)));
    if let Some(input) = input.as_object_mut() {
        input.insert("answers".into(), answers.collect());
    }
    input
}
