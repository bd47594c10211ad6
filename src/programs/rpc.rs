//! JSON-RPC, one message a line, as Codex and the Agent Client Protocol speak it.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::driver::Output;
use super::lines::well_formed;

pub const METHOD_NOT_FOUND: i32 = -32601;

/// `Awaited` says what each of our open requests was for.
pub struct Rpc<Awaited> {
    last_id: u64,
    awaited: HashMap<u64, Awaited>,
}

pub enum Incoming<Awaited> {
    /// The ticket is the request's id, as JSON.
    Request {
        ticket: String,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// An error comes as its message.
    Reply(Awaited, Result<Value, String>),
}

impl<Awaited> Default for Rpc<Awaited> {
    fn default() -> Self {
        Self { last_id: 0, awaited: HashMap::new() }
    }
}

impl<Awaited> Rpc<Awaited> {
    pub fn request(&mut self, out: &mut Output, awaited: Awaited, method: &str, params: Value) {
        self.last_id += 1;
        self.awaited.insert(self.last_id, awaited);
        out.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
    }

    pub fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// `None` for whatever isn't JSON-RPC, or answers nothing that we asked.
    pub fn read(&mut self, line: &[u8]) -> Option<Incoming<Awaited>> {
        let mut message: serde_json::Map<_, _> = serde_json::from_str(&well_formed(line)).ok()?;
        let mut take = |field| message.remove(field).unwrap_or_default();
        Some(match (take("id"), take("method"), take("params")) {
            (Value::Null, Value::String(method), params) => Incoming::Notification { method, params },
            (id, Value::String(method), params) => Incoming::Request { ticket: id.to_string(), method, params },
            (id, ..) => Incoming::Reply(
                self.awaited.remove(&id.as_u64()?)?,
                match take("error") {
                    Value::Null => Ok(take("result")),
                    error => Err(explain(&error)),
                },
            ),
        })
    }
}

fn explain(error: &Value) -> String {
    let message = error["message"].as_str().map_or_else(|| error.to_string(), String::from);
    match error["data"]["details"].as_str().or(error["data"]["code"].as_str()) {
        Some(details) => format!("{message} ({details})"),
        None => message,
    }
}

pub fn notify(out: &mut Output, method: &str, params: Value) {
    out.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}));
}

pub fn respond(out: &mut Output, ticket: &str, result: Value) {
    out.send(&json!({"jsonrpc": "2.0", "id": id(ticket), "result": result}));
}

/// Silence would leave the program waiting for ever.
pub fn refuse(out: &mut Output, ticket: &str) {
    out.send(&json!({"jsonrpc": "2.0", "id": id(ticket), "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}));
}

fn id(ticket: &str) -> Value {
    ticket.parse().unwrap_or_default()
}
