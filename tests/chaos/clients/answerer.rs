//! Goes through the inbox: allows, denies, and hands things to the secretary.

use std::collections::HashMap;
use std::thread::Scope;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Client;
use crate::history::command_in;
use crate::support::text;
use crate::world::Phase;

/// An item that is still there after this long is dealt with anew.
const SECOND_LOOK: Duration = Duration::from_secs(2);

pub struct Answerer<'a> {
    client: Client<'a>,
    seen: HashMap<String, Instant>,
}

impl<'a> Answerer<'a> {
    pub fn new(client: Client<'a>) -> Self {
        Self { client, seen: HashMap::new() }
    }

    /// Each request gets a thread, so that a device that hangs holds up no other's sessions.
    pub fn look(&mut self, threads: &'a Scope<'a, '_>) {
        let Some(Value::Array(items)) = self.client.ask("inbox_list", json!({})) else { return };
        for item in items.iter().filter(|item| item["holder"] == "me") {
            let (id, word) = (text(&item["id"]), command_in(&item["title"]).unwrap_or_default());
            if self.seen.get(&id).is_some_and(|at| item["blocks"] == false || at.elapsed() < SECOND_LOOK) {
                continue;
            }
            self.seen.insert(id, Instant::now());
            for (method, params) in self.decide(item) {
                let (mut client, word) = (self.client.fork(), word.to_owned());
                threads.spawn(move || client.request(method, &word, params));
            }
        }
    }

    fn decide(&mut self, item: &Value) -> Vec<(&'static str, Value)> {
        let (id, deny) = (&item["id"], json!({"deny": {}}));
        let hand = vec![("secretary_hand", json!({"item": id}))];
        let may_hand = item["can_hand"] == true && self.client.world.is_before(Phase::Settling);
        let answer =
            |answer: &Value| ("session_answer", json!({"session": item["session"], "item": id, "answer": answer}));
        let confirm = |answer: &Value| vec![("inbox_answer", json!({"item": id, "answer": answer}))];
        match (item["kind"].as_str().unwrap(), self.client.dice.below(8)) {
            ("approval", 0..3) if may_hand => hand,
            ("approval", 3) => vec![answer(&json!("allow")), answer(&deny)],
            ("approval", 4) => vec![answer(&deny)],
            ("approval", _) => vec![answer(&json!("allow"))],
            ("confirm", 0..3) => confirm(&deny),
            ("confirm", _) => confirm(&json!("allow")),
            ("reply" | "error", 0) if may_hand => hand,
            _ => Vec::new(),
        }
    }
}
