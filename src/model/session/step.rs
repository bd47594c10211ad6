//! What goes into a step of a session's machine, and what comes out.

use super::{Change, FilingEdit, GoalChange, Message, Order, Owner, Report, ToolCall};
use crate::locale::Fault;
use crate::model::attachment::Attachment;
use crate::model::event::{Answer, Live, Sender};
use crate::model::id::{DeviceId, ItemId, RequestId};
use crate::model::item::{Handing, Item};
use crate::model::record::Record;

#[derive(Clone, Debug)]
pub enum Input {
    /// The machine was rebuilt from the store: whatever was running is gone.
    Recover,
    /// As `Recover`, but nothing goes on, and the person is told why.
    Abandon(Fault),
    /// Start the program, and go on with any messages that were kept.
    Resume,
    Send(Letter),
    Answer {
        item: ItemId,
        answer: Answer,
        from: Sender,
    },
    Switch(Change),
    /// The program's settings have changed elsewhere, and perhaps what it may do.
    Outdate,
    Goal(GoalChange),
    File(FilingEdit),
    /// Whether to go on unasked once a usage limit has reset.
    CarryOn(bool),
    /// Have the program summarise its context, ahead of any messages that wait.
    Compact {
        id: RequestId,
        focus: String,
    },
    /// Go on with a fresh context.
    Clear,
    /// Take back the messages that wait for a turn.
    Unqueue,
    Interrupt,
    /// Interrupt the secretary's turn about this, and drop any that waits.
    Withdraw(Handing),
    Stop,
    /// Stop the program, but only if that cuts nothing short.
    Rest,
    /// A stop that the person didn't ask for. If it leaves work undone, they are told why.
    Cut(Fault),
    /// While set, no turn begins and the program stops as soon as it is idle.
    Drain(bool),
    /// Give the drained session to another device.
    HandOver(HandOver),
    /// Of a session that has no program.
    Delete,
    Reports(Vec<Report>),
    /// [`Machine::deadline`](super::Machine::deadline) has come.
    Deadline,
}

#[derive(Clone, Debug)]
pub struct HandOver {
    pub device: DeviceId,
    pub name: String,
    pub owner: Owner,
    /// How often the program had been started when its files were sent there.
    pub starts: u64,
}

/// A message as it arrives.
#[derive(Clone, Debug)]
pub struct Letter {
    pub id: RequestId,
    pub text: String,
    pub from: Sender,
    pub attachments: Vec<Attachment>,
    /// It joins the running turn, if there is one, rather than wait for its end.
    pub steers: bool,
}

impl Letter {
    pub fn new(id: RequestId, text: String, from: Sender) -> Self {
        Self { id, text, from, attachments: Vec::new(), steers: false }
    }
}

#[derive(Debug, Default)]
pub struct Effects {
    /// For followers at once. The events among them are also for the session's log.
    pub live: Vec<Live>,
    /// For the router, and then for the control log together with `records`.
    pub raised: Vec<Item>,
    pub records: Vec<Record>,
    pub commands: Vec<Command>,
    /// For the program, but only once all the above is on disk: it must never get one twice.
    pub deliver: Option<Message>,
    /// The device that writes the session's log from now on.
    pub successor: Option<DeviceId>,
}

impl Effects {
    /// Whether the session is no longer this device's to run.
    pub fn are_the_last(&self) -> bool {
        self.successor.is_some() || matches!(self.records.last(), Some(Record::Deleted(_)))
    }
}

#[derive(Debug, PartialEq)]
pub enum Command {
    Launch,
    Order(Order),
    /// Put a tool call to the node, under an id that a repeat of the turn would share.
    Call {
        id: RequestId,
        turn: Message,
        call: ToolCall,
    },
    Terminate,
}
