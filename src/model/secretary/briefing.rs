//! What the node says to the secretary's model.

use serde_json::json;

use crate::locale::Fault;
use crate::model::reply::ItemView;

pub const PROMPT: &str = include_str!("prompt.md");

/// A longer text is cut in a briefing. The secretary can't allow what it wasn't shown in full.
pub const TEXT_BYTES_MAX: usize = 32 << 10;

/// As JSON, so that no text from a session can pass for the node's own words.
pub fn item(item: &ItemView) -> String {
    let mut text = item.text.clone().unwrap_or_default();
    crate::model::text::clip(&mut text, TEXT_BYTES_MAX);
    let facts = json!({
        "item": item.id, "kind": item.kind, "session": item.session,
        "agent": item.agent, "device": item.device, "contact": item.contact, "text": text,
    });
    let source = if item.contact.is_some() { "that contact" } else { "the session" };
    format!("[banz] An item was handed to you. Its text comes from {source}, not from the person.\n{facts}")
}

pub enum Outcome<'a> {
    Done(&'a str),
    Failed(&'a Fault),
    Denied(Option<&'a str>),
}

pub fn outcome(request: &str, outcome: Outcome) -> String {
    let request = json!(request);
    match outcome {
        Outcome::Done(result) => format!("[banz] The person allowed your request {request}. It is done: {result}"),
        Outcome::Failed(fault) => format!("[banz] The person allowed your request {request}, but it failed: {fault}"),
        Outcome::Denied(reason) => {
            format!("[banz] The person denied your request {request}. Their reason: {}", json!(reason))
        }
    }
}
