//! What goes into a step of a session's machine, and what comes out.

use super::{Choice, FilingEdit, Message, Order, Report, ToolCall};
use crate::locale::Fault;
use crate::model::event::{Answer, Live, Sender};
use crate::model::id::{DeviceId, ItemId, RequestId};
use crate::model::item::Item;
use crate::model::record::Record;

#[derive(Clone, Debug)]
pub enum Input {
    /// The machine was rebuilt from the store: whatever was running is gone.
    Recover,
    Fail(Fault),
    /// Start the program, and go on with any messages that were kept.
    Resume,
    Send {
        id: RequestId,
        text: String,
        from: Sender,
    },
    Answer {
        item: ItemId,
        answer: Answer,
        from: Sender,
    },
    Choose(Choice),
    File(FilingEdit),
    /// Have the program summarise its context, ahead of any messages that wait.
    Compact {
        id: RequestId,
        focus: String,
    },
    /// Go on with a fresh context.
    Clear,
    Interrupt,
    Stop,
    /// Stop the program, but only if that cuts nothing short.
    Rest,
    /// A stop that the person didn't ask for. If it leaves work undone, they are told why.
    Cut(Fault),
    /// While set, no turn begins and the program stops as soon as it is idle.
    Drain(bool),
    /// Give the drained session to another device.
    HandOver {
        device: DeviceId,
        name: String,
    },
    Reports(Vec<Report>),
    /// [`Machine::deadline`](super::Machine::deadline) has come.
    Deadline,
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

#[derive(Debug, PartialEq)]
pub enum Command {
    Launch,
    Order(Order),
    /// Put a tool call to the node, under an id that a repeat of the turn would share.
    Call {
        id: RequestId,
        turn: Sender,
        call: ToolCall,
    },
    Terminate,
}
