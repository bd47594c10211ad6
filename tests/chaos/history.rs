//! All that the checker goes by: what clients were told, and what was seen from outside banz.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use crate::faults::Fault;

#[derive(Clone, Default, Serialize)]
pub struct History {
    pub faults: Vec<(u128, Fault)>,
    pub exchanges: Vec<Exchange>,
    pub streams: Vec<Stream>,
    /// The secretary's, as any device has named them.
    pub conversations: BTreeSet<String>,
    /// Sessions that still had work, long after the last fault.
    pub stuck: Vec<String>,
    /// What each device shows in the end.
    pub views: BTreeMap<&'static str, View>,

    /// The messages that began a turn at the model, in their order.
    pub heard: Vec<String>,
    /// Those that one call of the model held twice.
    pub echoed: BTreeSet<String>,
    /// The commands that left their mark, in their order.
    pub ran: Vec<String>,
    /// How many had, when the person began to let the secretary act alone and to take it over by force.
    pub loosened_after: Option<usize>,
    pub rivals: BTreeSet<Rivals>,
    /// Processes that were there when they had to be gone.
    pub survivors: Vec<String>,
    pub lives: Vec<Life>,
}

/// One request, however often it was sent with its key.
#[derive(Clone, Default, Serialize)]
pub struct Exchange {
    /// In milliseconds since the run began.
    pub at: u128,
    pub method: &'static str,
    pub params: Value,
    /// The word that stands for the message, command or label that it is about. Each is used once.
    pub word: String,
    /// The first acknowledgement. Without one, it may or may not have taken effect.
    pub reply: Option<Value>,
    pub failures: Vec<String>,
}

/// What one reader got of one session, over all its connections.
#[derive(Clone, Serialize)]
pub struct Stream {
    pub session: String,
    pub steps: Vec<Reading>,
}

#[derive(Clone, Serialize)]
pub enum Reading {
    /// It dropped the lines from here on, and asked for them.
    From(usize),
    Line(Value),
    Rewind(usize),
    Stored(usize),
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct View {
    /// By id, with the secretary's.
    pub sessions: BTreeMap<String, Value>,
    pub logs: BTreeMap<String, Vec<Value>>,
    /// Those that are open, and those that were ever handed over.
    pub items: BTreeMap<String, Value>,
    pub secretary: Value,
    pub ledger: Value,
    pub chat: Vec<Value>,
}

/// Programs that ran on two devices at once, for one session or both for the secretary.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rivals {
    pub devices: [&'static str; 2],
    pub conversations: [String; 2],
    pub may_follow_take_over: bool,
}

/// One start of a node.
#[derive(Clone, Default, Serialize)]
pub struct Life {
    pub device: &'static str,
    pub ended_by_itself: bool,
    pub met_full_disk: bool,
    pub panicked: bool,
}

impl History {
    pub fn sent(&self, method: &'static str) -> impl Iterator<Item = &Exchange> {
        self.exchanges.iter().filter(move |exchange| exchange.method == method)
    }

    pub fn acknowledged(&self, method: &'static str) -> impl Iterator<Item = (&Exchange, &Value)> {
        self.sent(method).filter_map(|exchange| Some((exchange, exchange.reply.as_ref()?)))
    }

    /// Those of agents and of the secretary.
    pub fn acknowledged_messages(&self) -> impl Iterator<Item = (&Exchange, &Value)> {
        ["session_new", "session_send", "secretary_say"].into_iter().flat_map(|method| self.acknowledged(method))
    }
}

/// The command's word in a text about it.
pub fn command_in(text: &Value) -> Option<&str> {
    text.as_str()?
        .split(|letter: char| !letter.is_alphanumeric() && letter != '-')
        .find(|it| it.starts_with("command-"))
}
