//! A session: one conversation with an agent or with the secretary, hosted on one device.

mod filing;
mod goal;
mod limit;
mod machine;
mod program;
mod settings;
mod step;
#[cfg(test)]
mod tests;
mod usage;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub use self::filing::{Filing, FilingEdit, WorkStatus};
pub use self::goal::{Goal, GoalChange, GoalStatus};
pub use self::limit::Limit;
pub use self::machine::{Machine, Patience};
pub use self::program::{Enclosure, Image, Order, Prompt, Report, Switched, ToolCall, TurnEnd};
pub use self::settings::{Applies, Change, Choice, Switch};
pub use self::step::{Command, Effects, HandOver, Input, Letter};
pub use self::usage::{Spent, Tokens, Usage};
use super::Millis;
use super::agent::{Agent, Engine, Mode, Program};
use super::checkout::Worktree;
use super::event::{Sender, Seq};
use super::id::{AgentId, ContactId, DeviceId, ItemId, RequestId, SessionId};
use crate::locale::{Fault, Result};
use crate::phrase;

words! {
    State {
        Working = "working",
        Waiting = "waiting",
        Idle = "idle",
        Stopped = "stopped",
        Failed = "failed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    Agent(AgentId),
    Secretary,
}

/// What a program needs to be told, or not told, when it resumes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub program: Program,
    /// The program's own.
    pub id: String,
    pub folder: String,
    /// As it was asked for, or else as the program named it.
    #[serde(default)]
    pub model: Option<String>,
    /// Set by a program that keeps one mode for a whole conversation.
    pub fixed_mode: Option<Mode>,
    /// A digest of the instructions that it last had.
    pub instructions: String,
    /// Whether its model or effort was chosen, rather than left to the program.
    pub has_choice: bool,
    /// It is still another session's. The program has to make a copy, and go on with that.
    pub borrowed: bool,
}

/// A message whose text is in the session's log.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: RequestId,
    pub seq: Seq,
    pub from: Sender,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Say,
    /// To join the running turn.
    Steer,
    Compact,
    /// A round of the goal.
    Pursue,
}

/// All that outlives the program, the node and a move. Only the host writes it, so the highest
/// revision wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    pub id: SessionId,
    pub revision: u64,
    pub device: DeviceId,
    pub owner: Owner,
    /// The contact whose session it is. Every call in it asks the person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guest: Option<ContactId>,
    /// It is a side conversation of the secretary's, about the chat with this contact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<ContactId>,
    pub title: String,
    pub filing: Filing,
    pub updated: Millis,
    pub state: State,
    /// The length of its log when this was written.
    pub events: Seq,
    pub choice: Choice,
    pub switch: Switch,
    pub usage: Usage,
    pub goal: Option<Goal>,
    #[serde(default)]
    pub limit: Limit,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<Worktree>,
    /// How often its program has been started.
    pub starts: u64,
    /// The mode that the program is running in, while there is one.
    pub running: Option<Mode>,
    pub plan_approved: bool,
    /// From its first turn on.
    pub conversation: Option<Conversation>,
    /// Where in the log the model's context begins. What is before it has been cleared.
    pub context_from: Seq,
    /// Calls that are allowed for the whole session, by their [`likeness`](super::event::ToolUse::likeness).
    pub grants: VecDeque<String>,
    /// Stored, and not yet given to the program.
    pub queue: VecDeque<Message>,
    /// Given to the program. It is never given again, whatever becomes of the turn.
    pub turn: Option<Message>,
    /// Given to the program in mid-turn. It has yet to say whether they came in time.
    pub steering: Vec<Message>,
    /// Open approvals and questions.
    pub asks: Vec<ItemId>,
    /// It has just moved, and had messages to go on with.
    pub carries_on: bool,
    /// The one `reply` or `error` item.
    pub report: Option<ItemId>,
    /// What the secretary has said or answered since the last message from the person.
    pub secretary_rounds: u32,
    pub problem: Option<Fault>,
}

impl State {
    pub fn is_busy(self) -> bool {
        matches!(self, Self::Working | Self::Waiting)
    }
}

impl Session {
    pub fn new(id: SessionId, device: DeviceId, owner: Owner, now: Millis) -> Self {
        Self {
            id,
            revision: 0,
            device,
            owner,
            guest: None,
            side: None,
            title: String::new(),
            filing: Filing::default(),
            updated: now,
            state: State::Stopped,
            events: 0,
            choice: Choice::default(),
            switch: Switch::Made(Applies::NextStart),
            usage: Usage::default(),
            goal: None,
            limit: Limit::default(),
            worktree: None,
            starts: 0,
            running: None,
            plan_approved: false,
            conversation: None,
            context_from: 0,
            grants: VecDeque::new(),
            queue: VecDeque::new(),
            turn: None,
            steering: Vec::new(),
            asks: Vec::new(),
            carries_on: false,
            report: None,
            secretary_rounds: 0,
            problem: None,
        }
    }

    /// A session that goes on from this one's history, which is `events` long.
    pub fn fork(&self, id: SessionId, events: Seq, now: Millis) -> Self {
        Self {
            title: if self.title.is_empty() || self.title.starts_with('↳') {
                self.title.clone()
            } else {
                format!("↳ {}", self.title)
            },
            events,
            choice: self.choice.clone(),
            // Its history names the files by their paths there.
            worktree: self.worktree.clone(),
            plan_approved: self.plan_approved,
            conversation: self.conversation.clone().map(|conversation| Conversation { borrowed: true, ..conversation }),
            context_from: self.context_from,
            ..Self::new(id, self.device, self.owner, now)
        }
    }

    /// After its log has given way to another branch, which is `events` long. Nothing that names a
    /// place in the old one is kept.
    pub fn rebased(self, events: Seq) -> Self {
        let (queue, steering, turn, goal) = Default::default();
        let (revision, context_from) = (self.revision + 1, self.context_from.min(events));
        Self { revision, events, context_from, queue, steering, turn, goal, ..self }
    }

    /// Whether a turn is under way, or a message waits for one.
    pub fn has_work(&self) -> bool {
        self.state.is_busy() || !self.queue.is_empty()
    }

    /// Whether it needs an actor, and so recovery if its host has just started.
    pub fn is_active(&self) -> bool {
        let will_go_on = self.carries_on || self.pursues_a_goal() || self.limit.awaited().is_some();
        self.running.is_some() || self.state == State::Working || will_go_on
    }

    /// None goes where another person can read it.
    pub fn gets_memories(&self) -> bool {
        self.guest.or(self.side).is_none()
    }

    pub fn pursues_a_goal(&self) -> bool {
        self.goal.as_ref().is_some_and(Goal::is_active)
    }

    pub fn check_can_compact(&self) -> Result<()> {
        self.conversation.as_ref().map(drop).ok_or_else(|| phrase!("nothing-to-compact"))
    }

    pub fn check_can_unqueue(&self) -> Result<()> {
        if self.queue.is_empty() { Err(phrase!("nothing-queued")) } else { Ok(()) }
    }

    pub fn check_can_clear(&self) -> Result<()> {
        if self.has_work() { Err(phrase!("clear-busy")) } else { Ok(()) }
    }

    pub fn check_can_fork(&self, agent: &Agent) -> Result<()> {
        self.check_not_a_guests()?;
        match &self.conversation {
            _ if self.has_work() => Err(phrase!("fork-busy")),
            Some(conversation) if conversation.program != agent.engine.program => Err(phrase!("fork-other-program")),
            _ => Ok(()),
        }
    }

    pub fn check_can_move(&self) -> Result<()> {
        self.check_not_a_guests()?;
        self.worktree.as_ref().map_or(Ok(()), |it| Err(phrase!("worktree-stays", branch = it.branch)))
    }

    pub fn folder<'a>(&'a self, agent: &'a Agent) -> &'a str {
        self.worktree.as_ref().map_or(&agent.folder, |worktree| &worktree.folder)
    }

    pub fn check_can_switch_mode(&self, agent: &Agent) -> Result<()> {
        self.check_not_a_guests()?;
        let fixed = self.fixed_mode(agent);
        fixed.map_or(Ok(()), |mode| Err(phrase!("mode-fixed", program = agent.engine.program, mode = mode)))
    }

    /// Whether every call in it asks, and none can be allowed for the rest of it.
    pub fn is_guarded(&self) -> bool {
        self.guest.is_some() || self.owner == Owner::Secretary
    }

    pub fn check_not_a_guests(&self) -> Result<()> {
        self.guest.map_or(Ok(()), |_| Err(phrase!("not-in-guests-session")))
    }

    pub fn engine(&self, owners: &Engine) -> Result<Engine> {
        owners.clone().edited(self.choice.clone().into())
    }

    /// The mode that its next start will be in.
    pub fn next_mode(&self, agent: &Agent) -> Mode {
        let unfixed = if agent.mode == Mode::Plan && self.plan_approved { Mode::Ask } else { agent.mode };
        self.fixed_mode(agent).unwrap_or(unfixed)
    }

    /// Whether its program, as it runs or as it would start, never asks.
    pub fn is_bypass(&self, agent: &Agent) -> bool {
        self.guest.is_none()
            && [self.running, Some(self.next_mode(agent)), Some(agent.mode)].contains(&Some(Mode::Bypass))
    }

    fn fixed_mode(&self, agent: &Agent) -> Option<Mode> {
        self.guest.map(|_| Mode::Ask).or_else(|| self.conversation_of(&agent.engine.program)?.fixed_mode)
    }

    /// An agent's program can be changed, and the new one can't resume what the old one began.
    pub fn conversation_of(&self, program: &Program) -> Option<&Conversation> {
        self.conversation.as_ref().filter(|conversation| conversation.program == *program)
    }
}
