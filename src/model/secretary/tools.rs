//! The secretary's tools. Each is only a way to write a [`Request`]; the node decides the rest.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::event::{Answer, Seq};
use crate::model::request::{self, Request};

/// How much of a session one call reads, so that a long one doesn't fill the context.
const READ_LINES: usize = 30;
const READ_LINE_BYTES: usize = 4 << 10;

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: fn() -> Value,
    parse: fn(Value) -> Result<Request, String>,
}

pub const TOOLS: &[Tool] = &[
    tool::<InboxList>("inbox_list", "List the open items on all devices, those that block an agent first."),
    tool::<AgentList>("agent_list", "List the person's agents, with their devices, folders and modes."),
    tool::<SessionList>("session_list", "List the most recently active sessions, with their states."),
    tool::<SessionRead>("session_read", "Read one page of a session's conversation, by default the newest."),
    tool::<SessionOpen>("session_open", "Open a new session with an agent and give it its first message."),
    tool::<SessionSend>("session_send", "Send a message to a session. To answer an item, use session_answer."),
    tool::<SessionAnswer>("session_answer", "Answer an approval (with `allow`) or a question (with `text`)."),
    tool::<ContactList>("contact_list", "List the other people that the person can chat with."),
    tool::<ChatRead>("chat_read", "Read the latest messages of the chat with a contact."),
    tool::<ChatSend>("chat_send", "Write to a contact in the person's name."),
    tool::<ItemReturn>("item_return", "Give an item that you hold back to the person, with a note."),
];

/// The error is for the model, and says what to change.
pub fn parse(name: &str, arguments: Value) -> Result<Request, String> {
    let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| format!("There is no tool named {name}."))?;
    (tool.parse)(arguments)
}

trait Arguments: DeserializeOwned + JsonSchema {
    fn request(self) -> Result<Request, String>;
}

const fn tool<A: Arguments>(name: &'static str, description: &'static str) -> Tool {
    Tool {
        name,
        description,
        schema: || schemars::schema_for!(A).into(),
        parse: |arguments| serde_json::from_value::<A>(arguments).map_err(|error| error.to_string())?.request(),
    }
}

#[derive(Deserialize, JsonSchema)]
struct InboxList {}

impl Arguments for InboxList {
    fn request(self) -> Result<Request, String> {
        Ok(request::InboxList { limit: Some(READ_LINES) }.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct AgentList {}

impl Arguments for AgentList {
    fn request(self) -> Result<Request, String> {
        Ok(request::AgentList {}.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct SessionList {}

impl Arguments for SessionList {
    fn request(self) -> Result<Request, String> {
        Ok(request::SessionList { limit: Some(READ_LINES), status: None, label: None, archived: false }.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct SessionRead {
    /// The session's id.
    session: String,
    /// To go further back: the lowest `seq` that you have read so far.
    before: Option<Seq>,
}

impl Arguments for SessionRead {
    fn request(self) -> Result<Request, String> {
        let Self { session, before } = self;
        Ok(request::SessionLog { session, from: None, before, limit: Some(READ_LINES), clip: Some(READ_LINE_BYTES) }
            .into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct SessionOpen {
    /// The agent's name, or NAME@DEVICE if two share it.
    agent: String,
    /// The task. The agent knows nothing of your conversation.
    text: String,
}

impl Arguments for SessionOpen {
    fn request(self) -> Result<Request, String> {
        Ok(request::SessionNew { agent: self.agent, text: Some(self.text) }.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct SessionSend {
    /// The session's id.
    session: String,
    text: String,
}

impl Arguments for SessionSend {
    fn request(self) -> Result<Request, String> {
        Ok(request::SessionSend::plain(self.session, self.text).into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct SessionAnswer {
    /// The item's id.
    item: String,
    /// For an approval: true lets this one call run, false refuses it.
    allow: Option<bool>,
    /// For a question: the answer. With `allow: false`: the reason, which the agent reads.
    text: Option<String>,
}

impl Arguments for SessionAnswer {
    fn request(self) -> Result<Request, String> {
        let answer = match (self.allow, self.text.filter(|text| !text.trim().is_empty())) {
            (Some(true), _) => Answer::Allow,
            (Some(false), reason) => Answer::Deny { reason },
            (None, Some(text)) => Answer::Text(text),
            (None, None) => return Err("Give `allow` for an approval, or `text` for a question.".into()),
        };
        Ok(request::InboxAnswer { item: self.item, answer }.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct ContactList {}

impl Arguments for ContactList {
    fn request(self) -> Result<Request, String> {
        Ok(request::ContactList {}.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct ChatRead {
    /// The contact's name.
    with: String,
}

impl Arguments for ChatRead {
    fn request(self) -> Result<Request, String> {
        Ok(request::ChatLog { with: self.with, before: None, limit: Some(READ_LINES), clip: Some(READ_LINE_BYTES) }
            .into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct ChatSend {
    /// The contact's name.
    to: String,
    text: String,
}

impl Arguments for ChatSend {
    fn request(self) -> Result<Request, String> {
        Ok(request::ChatSend { to: self.to, text: self.text }.into())
    }
}

#[derive(Deserialize, JsonSchema)]
struct ItemReturn {
    /// The item's id.
    item: String,
    /// One or two sentences: what it is about, and what you would advise.
    note: String,
}

impl Arguments for ItemReturn {
    fn request(self) -> Result<Request, String> {
        Ok(request::InboxReturn { item: self.item, note: self.note }.into())
    }
}
