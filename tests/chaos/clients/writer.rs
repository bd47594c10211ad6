//! Works with one session at a time, and opens another when it has had enough of it.

use std::time::Duration;

use serde_json::{Value, json};

use super::Client;
use crate::support::{Step, text};
use crate::world::Phase;
use crate::{processes, witnesses};

const MESSAGES_PER_SESSION: usize = 25;
/// A reply of so many words fills the socket of a reader that is slow.
const LONG_REPLY_WORDS: usize = 1500;

pub struct Writer<'a> {
    client: Client<'a>,
    agent: &'static str,
    session: Option<String>,
    sent: usize,
}

impl<'a> Writer<'a> {
    pub fn new(client: Client<'a>, agent: &'static str) -> Self {
        Self { client, agent, session: None, sent: 0 }
    }

    pub fn write(&mut self) {
        let (world, word) = (self.client.world, self.compose());
        let Some(session) = self.session.clone() else {
            let agent = format!("{}@{}", self.agent, self.client.dice.pick(world.members()).name());
            let opened = self.client.request("session_new", &word, json!({"agent": agent, "text": word}));
            return self.session = opened.map(|session| text(&session["id"]));
        };
        let reply = self.client.request("session_send", &word, json!({"session": session, "text": word}));
        let queued = reply.and_then(|session| session["queued"].as_u64()).unwrap_or_default();
        world.wait_before(Phase::Settling, self.client.dice.millis_below(1200) + Duration::from_millis(300 * queued));
        match self.client.dice.below(16) {
            0 => self.stop(&session),
            1..4 => {
                let label = world.word("label");
                self.client.request(
                    "session_file",
                    &label,
                    json!({"session": session, "edit": {"add_labels": [label]}}),
                );
            }
            _ => {}
        }
        self.sent += 1;
        if self.sent.is_multiple_of(MESSAGES_PER_SESSION) {
            self.stop(&session);
            self.session = None;
        }
    }

    /// Gives the message, for which the model now has a script.
    fn compose(&mut self) -> String {
        let Client { world, dice } = &mut self.client;
        let word = world.word("message");
        let step = match dice.below(8) {
            0 => Step::Say("on ".repeat(LONG_REPLY_WORDS)),
            1 | 2 => Step::say("A short reply."),
            _ => {
                let command = world.word(if self.agent == "planner" { "forbidden" } else { "command" });
                witnesses::marking_command(world, &command, self.session.as_deref().filter(|_| dice.one_in(3)))
            }
        };
        world.model.on(&word, [step]);
        word
    }

    fn stop(&mut self, session: &str) {
        let world = self.client.world;
        let mut own = processes::of_programs(world.members());
        own.retain(|process| process.mentions(session));
        if self.client.request("session_stop", "", json!({"session": session})).is_some() {
            witnesses::see_gone(world, &own, "its session");
        }
    }
}

/// The sessions of agents that clients know of, the latest first.
pub fn known_sessions(client: &Client) -> Vec<String> {
    let mut sessions: Vec<_> =
        client.world.history().acknowledged("session_new").map(|(_, it)| text(&it["id"])).collect();
    sessions.reverse();
    sessions
}

pub fn move_a_session(client: &mut Client) -> Option<Value> {
    let session = known_sessions(client).into_iter().nth(client.dice.below(3))?;
    let shown = client.ask("session_show", json!({"session": session}))?;
    let to = elsewhere(client, &shown);
    client.request("session_move", "", json!({"session": session, "to": to, "confirmed": true}))
}

/// A device other than the one that a session or the secretary is shown on.
pub fn elsewhere(client: &mut Client, shown: &Value) -> &'static str {
    let names = client.world.members().iter().map(|device| device.name());
    let others = Vec::from_iter(names.filter(|name| shown["device"] != *name));
    others[client.dice.below(others.len())]
}
