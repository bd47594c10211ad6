//! One session in the Agent Client Protocol.

mod plugin;
mod start;
mod subagents;
mod turns;

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use self::start::Step;
use super::asks::{Pending, form_fields};
use super::kimi_journal::{Note, Write};
use super::options::{Options, Setting};
use super::updates::{Updates, content_text};
use super::{Manner, hello, kimi};
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask};
use crate::model::id::RequestId;
use crate::model::session::{Order, Prompt, Report, TurnEnd};
use crate::programs::Launch;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{each, questions, remove, text_of};
use crate::programs::rpc::{self, Incoming, Rpc};

const PLAN_TOOL: &str = "ExitPlanMode";

pub struct Acp {
    /// Its mode is kept as the program's changes.
    launch: Launch,
    manner: Manner,
    rpc: Rpc<Awaited>,
    can_resume: bool,
    can_fork: bool,
    takes_images: bool,
    plugin_ready: bool,
    is_ready: bool,
    session: String,
    /// What has yet to be set, last first.
    unset: Vec<(Setting, String)>,
    options: Options,
    /// Once it has announced them.
    commands: Option<Vec<String>>,
    /// Goes to the model ahead of the next message.
    preface: Vec<String>,
    /// What didn't fit in an answer, and gets a prompt of its own when the model has had its say.
    remarks: Vec<String>,
    turn: Turn,
    /// How a turn that nobody prompted will have ended, while one runs.
    own_turn: Option<TurnEnd>,
    /// Its journal has yet to show the end of the latest prompted turn.
    turn_is_unnoted: bool,
    /// It has refused a prompt because of that turn.
    was_busy: bool,
    /// Waits for the commands to be known.
    postponed: Option<Prompt>,
    /// Why the turn is failing, with the code that dsh's own error leaves out.
    failure: String,
    background_tasks: BTreeSet<String>,
    /// The call that the person last let through the plugin's gate. dsh may ask about it again.
    allowed_call: Option<Value>,
    /// Requests to write, by ticket, and the journal's notes of them. Each waits for the other.
    unseen_writes: Vec<(String, Value)>,
    noted_writes: Vec<Write>,
    updates: Updates,
    pending: HashMap<String, Pending>,
}

/// The turn that banz asked for.
#[derive(Default)]
enum Turn {
    #[default]
    None,
    /// If it has images, with what to send in case they are refused.
    Prompted(Option<Prompt>),
    /// Kept in case it is no command after all.
    Command(Prompt),
    /// It goes on, with what didn't fit in an answer.
    Remarked(String),
    Compacting,
}

enum Awaited {
    Start(Step),
    Prompt,
    Steer(RequestId),
    /// Answered at once. The outcome comes later, as an update.
    Compaction,
    Nothing,
}

impl Acp {
    pub(super) fn new(launch: Launch, manner: Manner) -> Self {
        Self {
            unset: start::to_set(&launch.engine),
            launch,
            manner,
            rpc: Rpc::default(),
            can_resume: false,
            can_fork: false,
            takes_images: false,
            plugin_ready: false,
            is_ready: false,
            session: String::new(),
            options: Options::default(),
            commands: None,
            preface: Vec::new(),
            remarks: Vec::new(),
            turn: Turn::None,
            own_turn: None,
            turn_is_unnoted: false,
            was_busy: false,
            postponed: None,
            failure: String::new(),
            background_tasks: BTreeSet::new(),
            allowed_call: None,
            unseen_writes: Vec::new(),
            noted_writes: Vec::new(),
            updates: Updates::default(),
            pending: HashMap::new(),
        }
    }
}

impl Dialect for Acp {
    fn open(&mut self, out: &mut Output) {
        self.rpc.request(out, Awaited::Start(Step::Hello), "initialize", hello());
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        match self.rpc.read(line) {
            Some(Incoming::Reply(awaited, reply)) => match (awaited, reply) {
                (Awaited::Start(step), Ok(result)) => self.go_on(step, result, out),
                (Awaited::Start(step), Err(error)) => self.refused(step, &error, out),
                (Awaited::Prompt, reply) => self.take_prompt_reply(reply, out),
                (Awaited::Steer(id), reply) => {
                    out.report(Report::Steered { id, taken: reply.is_ok_and(|it| it["outcome"] == "injected") });
                }
                (Awaited::Compaction, Err(error)) => self.end_compaction(Err(&error), out),
                (Awaited::Compaction | Awaited::Nothing, _) => {}
            },
            Some(Incoming::Notification { method, params }) => match method.strip_prefix("_banz/") {
                Some(topic) if self.manner.plugin => self.hear_plugin(topic, params, out),
                _ if method == "session/update" && params["sessionId"] == self.session => {
                    self.update(&params["update"], out);
                }
                _ => {}
            },
            Some(Incoming::Request { ticket, method, params }) => self.request(ticket, &method, params, out),
            None => {}
        }
    }

    fn obey(&mut self, order: Order, out: &mut Output) {
        match order {
            Order::Prompt(_) | Order::Compact { .. } if self.own_turn.is_some() => out.report(Report::Returned),
            Order::Prompt(prompt) => self.prompt(prompt, out),
            Order::Steer(prompt) => self.steer(prompt, out),
            Order::Compact { focus, .. } => self.compact(&focus, out),
            Order::Switch(change) => self.switch(&change, out),
            Order::Answer { ticket, answer } => {
                if let (Some(Pending::PluginGate(call)), Answer::Allow) = (self.pending.get(&ticket), &answer) {
                    self.allowed_call = Some(call.clone());
                }
                self.remarks
                    .extend(self.pending.remove(&ticket).and_then(|pending| pending.answer(&ticket, answer, out)));
            }
            Order::Interrupt => self.interrupt(out),
            Order::ToolResult { .. } => {}
        }
    }

    fn is_ahead_of_journal(&self) -> bool {
        self.turn_is_unnoted
    }

    fn holds_a_request(&self) -> bool {
        !self.unseen_writes.is_empty()
    }

    fn refuse_held_requests(&mut self, out: &mut Output) {
        self.refuse_unseen_writes(out);
    }

    fn hear_journal(&mut self, line: &[u8], out: &mut Output) {
        match Note::of(line) {
            Some(Note::Spent(tokens)) => out.spend(tokens),
            Some(Note::Write(write)) => {
                self.noted_writes.push(write);
                self.ask_about_noted_writes(out);
            }
            Some(Note::OwnTurnBegan) => self.note_own_turn(true, out),
            Some(Note::TurnEnded) => {
                self.turn_is_unnoted = false;
                self.note_own_turn(false, out);
            }
            Some(Note::Task { id, running }) => {
                _ = if running { self.background_tasks.insert(id) } else { self.background_tasks.remove(&id) };
                out.report(Report::Background(!self.background_tasks.is_empty()));
            }
            None => {}
        }
    }
}

impl Acp {
    fn ask_session(&mut self, out: &mut Output, awaited: Awaited, method: &str, mut params: Value) {
        params["sessionId"] = self.session.as_str().into();
        self.rpc.request(out, awaited, method, params);
    }

    fn update(&mut self, update: &Value, out: &mut Output) {
        // Text with no `messageId` is Kimi's own, and not the model's.
        if let (Turn::Compacting, None, Some(text)) =
            (&self.turn, update.get("messageId"), update["content"]["text"].as_str())
        {
            return kimi::compaction(text).into_iter().for_each(|outcome| self.end_compaction(outcome, out));
        }
        if let Some(&(mode, _)) = self.manner.mode_ids.iter().find(|(_, id)| update["currentModeId"] == *id)
            && self.is_ready
        {
            self.launch.mode = mode;
            out.report(Report::Mode(mode));
        }
        self.updates.hear(update, !self.manner.plugin, out);
        match text_of(&update["sessionUpdate"]) {
            "available_commands_update" => {
                let names = each(&update["availableCommands"]).iter().map(|command| text_of(&command["name"]).into());
                self.commands = Some(names.collect());
                self.postponed.take().into_iter().for_each(|prompt| self.prompt(prompt, out));
            }
            // The only sign in the protocol that such a turn may have ended.
            "usage_update" if self.was_busy => self.note_own_turn(false, out),
            _ => {}
        }
    }

    fn request(&mut self, ticket: String, method: &str, mut params: Value, out: &mut Output) {
        match method {
            "session/request_permission"
                if self.allowed_call.take_if(|id| *id == params["toolCall"]["toolCallId"]).is_some() =>
            {
                Pending::Permission(remove(&mut params, "options")).answer(&ticket, Answer::Allow, out);
            }
            "session/request_permission"
                if self.manner.journals.is_some() && !self.updates.knows(&params["toolCall"]) =>
            {
                self.hear_subagents_request(ticket, params, out);
            }
            "session/request_permission" => {
                let call = self.updates.call_to_approve(&params["toolCall"], out);
                let ask = if call.tool == PLAN_TOOL {
                    Ask::Plan { text: content_text(&params["toolCall"]) }
                } else {
                    Ask::Tool(call)
                };
                self.ask(ticket, ask, Pending::Permission(remove(&mut params, "options")), out);
            }
            "elicitation/create" if params["mode"] == "form" => {
                let fields = form_fields(&params);
                self.ask(ticket, questions(&fields), Pending::Form(fields), out);
            }
            _ => rpc::refuse(out, &ticket),
        }
    }

    fn ask(&mut self, ticket: String, ask: Ask, pending: Pending, out: &mut Output) {
        match (self.launch.mode, &ask) {
            // Kimi asks in plan mode, and would run what is allowed.
            (Mode::Plan, Ask::Tool(_)) => _ = pending.answer(&ticket, Answer::Deny { reason: None }, out),
            (Mode::Bypass, _) => _ = pending.answer(&ticket, Answer::Allow, out),
            _ => {
                self.pending.insert(ticket.clone(), pending);
                out.report(Report::Asked { ticket, ask });
            }
        }
    }
}
