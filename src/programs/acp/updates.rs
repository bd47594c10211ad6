//! From `session/update`s, which come in pieces, to whole events.

use std::collections::HashMap;
use std::mem::take;

use serde_json::Value;

use crate::model::event::{Body, Piece, ToolUse};
use crate::model::session::Report;
use crate::model::text::TEXT_BYTES_MAX;
use crate::phrase;
use crate::programs::diff;
use crate::programs::driver::Output;
use crate::programs::json::{each, text_of, tool_use};

#[derive(Default)]
pub struct Updates {
    thought: String,
    text: String,
    calls: HashMap<String, Call>,
}

#[derive(Default)]
struct Call {
    /// The first title. Later ones are prose.
    name: String,
    input: Value,
    announced: bool,
}

impl Updates {
    /// With `streams`, the pieces of a reply are shown as they come.
    pub fn hear(&mut self, update: &Value, streams: bool, out: &mut Output) {
        let piece = text_of(&update["content"]["text"]);
        match text_of(&update["sessionUpdate"]) {
            "agent_thought_chunk" => {
                self.thought += piece;
                out.reports.extend(streams.then(|| Report::Delta(Piece::Thought(piece.into()))));
            }
            "agent_message_chunk" => {
                self.end_thought(out);
                self.text += piece;
                out.reports.extend(streams.then(|| Report::Delta(Piece::Reply(piece.into()))));
            }
            "tool_call" | "tool_call_update" => self.hear_call(update, out),
            "notice" => {
                let text = format!("{} {}", text_of(&update["title"]), text_of(&update["description"]));
                out.say(Body::Notice(phrase!("program-notice", text = text.trim())));
            }
            // It follows each message of the model's, also in a turn that nobody prompted.
            "usage_update" => self.end_message(out),
            _ => {}
        }
        if self.thought.len() + self.text.len() > TEXT_BYTES_MAX {
            self.end_message(out);
        }
    }

    pub fn end_message(&mut self, out: &mut Output) {
        self.end_thought(out);
        if !self.text.is_empty() {
            out.say(Body::Assistant { text: take(&mut self.text) });
        }
    }

    pub fn knows(&self, call: &Value) -> bool {
        self.calls.contains_key(text_of(&call["toolCallId"]))
    }

    /// The call that a request for permission is about, with all that is known of it.
    pub fn call_to_approve(&mut self, request: &Value, out: &mut Output) -> ToolUse {
        let id = text_of(&request["toolCallId"]);
        let call = self.calls.entry(id.into()).or_default();
        call.learn(request);
        if call.input.is_null() {
            // All that Kimi says of a subagent's call.
            call.input = serde_json::json!({"request": content_text(request)});
        }
        call.announce(id, out)
    }

    fn end_thought(&mut self, out: &mut Output) {
        if !self.thought.is_empty() {
            out.say(Body::Thinking { text: take(&mut self.thought) });
        }
    }

    fn hear_call(&mut self, update: &Value, out: &mut Output) {
        self.end_message(out);
        let (id, status) = (text_of(&update["toolCallId"]), text_of(&update["status"]));
        let call = self.calls.entry(id.into()).or_default();
        call.learn(update);
        let ended = matches!(status, "completed" | "failed");
        if ended || update["rawInput"].is_object() {
            call.announce(id, out);
        }
        if ended {
            self.calls.remove(id);
            out.say(Body::ToolResult { id: id.into(), text: content_text(update), failed: status == "failed" });
        }
    }
}

impl Call {
    fn learn(&mut self, update: &Value) {
        if self.name.is_empty() {
            self.name = text_of(&update["title"]).into();
        }
        if update["rawInput"].is_object() {
            self.input = update["rawInput"].clone();
        } else if let Some(text) = update["content"][0]["content"]["text"].as_str().filter(|text| text.ends_with('}'))
            && let (false, Ok(input)) = (self.announced, serde_json::from_str(text))
        {
            // Kimi gives `rawInput` only after the answer, and before it the arguments so far.
            self.input = input;
        }
    }

    fn announce(&mut self, id: &str, out: &mut Output) -> ToolUse {
        let call = tool_use(&self.name, self.input.clone());
        if !std::mem::replace(&mut self.announced, true) {
            out.say(Body::Tool { id: id.into(), call: call.clone() });
        }
        call
    }
}

pub fn content_text(call: &Value) -> String {
    let part = |part: &Value| match text_of(&part["type"]) {
        "diff" => {
            format!(
                "{}\n{}",
                text_of(&part["path"]),
                diff::replacing(text_of(&part["oldText"]), text_of(&part["newText"]))
            )
        }
        _ => text_of(&part["content"]["text"]).into(),
    };
    each(&call["content"]).iter().map(part).collect::<Vec<_>>().join("\n")
}
