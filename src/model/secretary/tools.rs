//! The secretary's tools. Each is only a way to write a [`Request`]; the node decides the rest.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::model::event::{Answer, Seq};
use crate::model::id::MessageId;
use crate::model::request::{self, Request};
use crate::model::session::FilingEdit;

/// How much one call reads, so that nothing long fills the context.
const ROWS: usize = 20;
const LINE_BYTES: usize = 1 << 10;
const ONE_LINE_BYTES: usize = 32 << 10;
/// What the person's views hold, and a model has no use for.
const NOISE: [&str; 12] = [
    "instructions",
    "revision",
    "pending",
    "usage",
    "skills",
    "trust",
    "effort",
    "profile",
    "raised",
    "updated",
    "at",
    "for_session",
];

pub struct Tool {
    name: &'static str,
    description: &'static str,
    schema: fn() -> Value,
    parse: fn(Value) -> Result<Use, String>,
}

impl Tool {
    /// In the form that MCP and Codex share.
    pub fn describe(&self) -> Value {
        json!({"name": self.name, "description": self.description, "inputSchema": (self.schema)()})
    }
}

pub struct Use {
    pub request: Request,
    /// For a list that is paged: the rows that were seen before.
    skip: Option<usize>,
}

/// Each tool's name, description and arguments, and the request that those stand for.
macro_rules! tools {
    ($($name:literal $kind:ident $description:literal { $($(#[$note:meta])* $field:ident: $type:ty),* } => $request:expr;)+) => {
        $(
            #[derive(Deserialize, JsonSchema)]
            #[serde(deny_unknown_fields)]
            struct $kind { $($(#[$note])* $field: $type),* }
        )+

        pub const TOOLS: &[Tool] = &[$(Tool {
            name: $name,
            description: $description,
            schema: || schemars::schema_for!($kind).into(),
            parse: |arguments| read(arguments).and_then(|$kind { $($field),* }| $request),
        }),+];
    };
}

tools! {
    "inbox_list" InboxList "List the open items of all devices, those that block an agent first. Titles only." {
        /// To read on: how many rows you have seen.
        skip: Option<usize>
    } => paged(request::InboxList { limit: Some(end(skip)) }, skip);
    "item_read" ItemRead "Read one item in full, with who holds it and whether it has closed." {
        /// The item's id.
        item: String
    } => plain(request::InboxShow { item });
    "agent_list" AgentList "List the agents that a session can be opened with, and their devices, folders and modes." {
        /// To read on: how many rows you have seen.
        skip: Option<usize>
    } => paged(request::AgentList {}, skip);
    "session_list" SessionList "List the sessions with their states, the most recently active first." {
        /// To read on: how many rows you have seen.
        skip: Option<usize>
    } => paged(request::SessionList { limit: Some(end(skip)), status: None, label: None, archived: false }, skip);
    "session_read" SessionRead "Read 20 lines of a session, by default the newest. Long lines are cut, and end in [… N B]." {
        /// The session's id.
        session: String,
        /// To go further back: the lowest `seq` that you have read. 20 gives the beginning, with the task.
        before: Option<Seq>,
        /// To read just one line that was cut: its `seq`.
        line: Option<Seq>
    } => {
        let (limit, clip) = if line.is_some() { (1, ONE_LINE_BYTES) } else { (ROWS, LINE_BYTES) };
        plain(request::SessionLog { session, from: line, before, limit: Some(limit), clip: Some(clip) })
    };
    "session_open" SessionOpen "Open a new session with an agent and give it a task. You follow it from then on." {
        /// The agent's name, or NAME@DEVICE if two share it.
        agent: String,
        /// The whole task. The agent knows nothing of your conversation.
        text: String
    } => plain(request::SessionNew::plain(agent, Some(text)));
    "session_send" SessionSend "Send a message to a session. To answer an approval or a question, use session_answer." {
        /// The session's id.
        session: String,
        text: String
    } => plain(request::SessionSend::plain(session, text));
    "session_answer" SessionAnswer "Answer an approval (with `allow`) or a question (with `text`). You can't approve a plan." {
        /// The item's id.
        item: String,
        /// For an approval: true lets this one call run, false refuses it.
        allow: Option<bool>,
        /// For a question: the answer. With `allow: false`: the reason, which the agent reads.
        text: Option<String>
    } => match (allow, text.filter(|text| !text.trim().is_empty())) {
        (Some(true), _) => plain(request::InboxAnswer { item, answer: Answer::Allow }),
        (Some(false), reason) => plain(request::InboxAnswer { item, answer: Answer::Deny { reason } }),
        (None, Some(text)) => plain(request::InboxAnswer { item, answer: Answer::Text(text) }),
        (None, None) => Err("Give `allow` for an approval, or `text` for a question.".into()),
    };
    "session_follow" SessionFollow "Be told each time that a session ends a turn, so that you can report it to the person." {
        /// The session's id.
        session: String
    } => plain(request::SecretaryFollow { session });
    "session_archive" SessionArchive "Stop a session whose work is done, and take it off the list. Nothing is deleted." {
        /// The session's id.
        session: String
    } => plain(request::SessionFile { session, edit: FilingEdit::archiving() });
    "session_stop" SessionStop "Stop a session that has gone astray. This always asks the person." {
        /// The session's id.
        session: String
    } => plain(request::SessionStop { session });
    "contact_list" ContactList "List the other people that the person can chat with." {
        /// To read on: how many rows you have seen.
        skip: Option<usize>
    } => paged(request::ContactList { all: false }, skip);
    "chat_read" ChatRead "Read 20 messages of the chat with a contact, by default the newest." {
        /// The contact's name.
        with: String,
        /// To go further back: the `id` of the oldest message that you have read.
        before: Option<String>
    } => {
        let before = before.map(|id| id.parse().map(MessageId).map_err(|_| "`before` is the whole id of a message.")).transpose()?;
        plain(request::ChatLog { with, before, limit: Some(ROWS), clip: Some(LINE_BYTES) })
    };
    "chat_send" ChatSend "Write to a contact for the person. It can't be taken back." {
        /// The contact's name.
        to: String,
        text: String
    } => plain(request::ChatSend { to, text });
    "item_return" ItemReturn "Give an item that you hold back to the person, with a note." {
        /// The item's id.
        item: String,
        /// One or two sentences: what it is about, and what you would advise.
        note: String
    } => plain(request::InboxReturn { item, note });
    "memory_note" MemoryNote "Propose a lasting fact or preference for future sessions. The person reviews it first. No secrets." {
        /// A few words.
        title: String,
        /// One or two sentences that make sense by themselves.
        text: String,
        /// A session of the project that it is about. Leave it out for what holds everywhere.
        session: Option<String>
    } => plain(request::MemoryNote { title, text, session });
    "workflow_draft" WorkflowDraft "Draft a workflow for a job that recurs. It can't run until the person publishes it." {
        /// A new name, without spaces.
        name: String,
        /// TOML: a `description`, then `[[step]]` tables, each with a one-word `name`, an `agent` and a `prompt`. Each
        /// step is a new session. In a prompt, {{input}} is what the run is started with, and {{NAME}} the last reply of
        /// the earlier step of that name.
        steps: String
    } => plain(request::WorkflowDraft { name, text: steps });
    "handoff_history" HandoffHistory "List past items as rules see them, with whether the person handed each over or took it back." {
        /// To read on: how many rows you have seen.
        skip: Option<usize>
    } => paged(request::HandoffTry { name: None, rules: None, limit: Some(end(skip)) }, skip);
    "handoff_profile_draft" HandoffDraft "Draft a hand-off profile. It does nothing until the person chooses it." {
        /// A new name, without spaces.
        name: String,
        /// TOML: `[[rule]]` tables, of which the first that matches decides. Each has `then` ("hand", "suggest" or
        /// "keep"), and any of `source`, `kind`, `role`, `org`, `last_from`, `project`, `agent` and `session`, with
        /// one value or a list, as handoff_history shows them.
        rules: String
    } => plain(request::HandoffDraft { name, rules });
}

/// The error is for the model, and says what to change.
pub fn parse(name: &str, arguments: Value) -> Result<Use, String> {
    let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(|| format!("There is no tool named {name}."))?;
    (tool.parse)(if arguments.is_null() { json!({}) } else { arguments })
}

fn read<T: DeserializeOwned>(arguments: Value) -> Result<T, String> {
    serde_json::from_value(arguments)
        .map_err(|error| format!("Nothing was done: {error}. Mend the arguments and call it again."))
}

fn plain(request: impl Into<Request>) -> Result<Use, String> {
    Ok(Use { request: request.into(), skip: None })
}

fn paged(request: impl Into<Request>, skip: Option<usize>) -> Result<Use, String> {
    Ok(Use { request: request.into(), skip: skip.or(Some(0)) })
}

/// One more than a page, which tells whether there is another.
fn end(skip: Option<usize>) -> usize {
    skip.unwrap_or_default().saturating_add(ROWS + 1)
}

impl Use {
    /// From the request's reply to what the model reads.
    pub fn result(&self, reply: &str) -> String {
        match (compact(reply.parse().unwrap_or_default()), self.skip) {
            (Value::Array(rows), Some(skip)) => {
                let more = (rows.len() >= end(self.skip))
                    .then(|| format!("\nThere are more: call it with skip = {}.", skip + ROWS));
                Value::from_iter(rows.into_iter().skip(skip).take(ROWS)).to_string() + &more.unwrap_or_default()
            }
            (reply, _) if reply == json!({}) => "Done.".into(),
            (reply, _) => reply.to_string(),
        }
    }
}

/// Without the fields that say nothing, and with no text longer than a model should get at once.
pub fn compact(value: Value) -> Value {
    let is_empty = |value: &Value| value.is_null() || *value == "" || *value == json!([]);
    let says_something = |(name, value): &(String, Value)| {
        !NOISE.contains(&&**name) && !is_empty(value) && (*value != false || matches!(&**name, "online" | "delivered"))
    };
    match value {
        Value::Object(fields) => {
            fields.into_iter().filter(says_something).map(|(name, value)| (name, compact(value))).collect()
        }
        Value::Array(rows) => rows.into_iter().map(compact).collect(),
        Value::String(mut text) => {
            crate::model::text::clip(&mut text, ONE_LINE_BYTES + 32);
            text.into()
        }
        value => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_comes_a_page_at_a_time_without_what_is_empty() {
        let rows = Value::from_iter((0..41).map(|id| json!({"id": id, "error": null, "archived": false, "usage": 1})))
            .to_string();
        let page = |skip: usize| parse("agent_list", json!({"skip": skip})).unwrap().result(&rows);
        assert!(
            page(20).starts_with(r#"[{"id":20},"#)
                && page(20).ends_with("39}]\nThere are more: call it with skip = 40.")
        );
        assert_eq!(page(40), r#"[{"id":40}]"#);
    }
}
