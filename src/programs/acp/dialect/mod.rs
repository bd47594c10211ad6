//! One session in the Agent Client Protocol.

mod start;

use std::collections::HashMap;

use serde_json::{Value, json};

use super::asks::{Pending, form_fields};
use super::options::{Options, Setting};
use super::updates::{Updates, content_text};
use super::{Manner, dsh, kimi};
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask};
use crate::model::session::{Conversation, Order, Report, TurnEnd};
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{each, questions, text_blocks, text_of, tool_use};
use crate::programs::rpc::{self, Incoming, Rpc};
use crate::programs::{Launch, start_refused, turn_failed};

const BUSY_CODE: &str = "turn.agent_busy";
const PLAN_TOOL: &str = "ExitPlanMode";

pub struct Acp {
    /// Its mode is kept as the program's changes.
    launch: Launch,
    manner: Manner,
    rpc: Rpc<Awaited>,
    can_resume: bool,
    can_fork: bool,
    plugin_ready: bool,
    session: String,
    /// What has to be set before the first turn, last first.
    unset: Vec<(Setting, String)>,
    options: Options,
    /// Goes to the model ahead of the next message.
    preface: Vec<String>,
    /// What didn't fit in an answer, and gets a prompt of its own when the model has had its say.
    remarks: Vec<String>,
    prompt: Prompt,
    /// The call that the person last let through the plugin's gate. dsh may ask about it again.
    allowed_call: Option<Value>,
    updates: Updates,
    pending: HashMap<String, Pending>,
}

/// The blocks of the prompt whose turn hasn't ended.
enum Prompt {
    None,
    Sent(Value),
    /// Refused, because the program is in a turn that it began by itself.
    Postponed(Value),
    Compacting,
}

/// The start, in its order, and then what comes after it.
#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Hello,
    /// A session that is opened only to learn the program's defaults.
    Defaults,
    Fork,
    /// A fork is left open, and can't be resumed until it is closed.
    ForkClosed,
    Resume,
    New,
    Setting,
    Prompt,
    /// Answered at once. The outcome comes later, as an update.
    Compaction,
    Nothing,
}

impl Acp {
    pub(super) fn new(launch: Launch, manner: Manner) -> Self {
        let chosen = [(Setting::Effort, &launch.engine.effort), (Setting::Model, &launch.engine.model)];
        Self {
            unset: chosen.into_iter().filter_map(|(setting, value)| Some((setting, value.clone()?))).collect(),
            launch,
            manner,
            rpc: Rpc::default(),
            can_resume: false,
            can_fork: false,
            plugin_ready: false,
            session: String::new(),
            options: Options::default(),
            preface: Vec::new(),
            remarks: Vec::new(),
            prompt: Prompt::None,
            allowed_call: None,
            updates: Updates::default(),
            pending: HashMap::new(),
        }
    }
}

impl Dialect for Acp {
    fn open(&mut self, out: &mut Output) {
        // Neither `fs` nor `terminal`: the program does that work itself.
        let capabilities = json!({"elicitation": {"form": {}}, "session": {"notices": {}}});
        self.rpc.request(
            out,
            Awaited::Hello,
            "initialize",
            json!({"protocolVersion": 1, "clientCapabilities": capabilities}),
        );
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        match self.rpc.read(line) {
            Some(Incoming::Reply(Awaited::Prompt, result)) => self.end_turn(result, out),
            Some(Incoming::Reply(Awaited::Compaction, Err(error))) => self.end_compaction(Err(&error), out),
            Some(Incoming::Reply(Awaited::Nothing | Awaited::Compaction, _)) | None => {}
            Some(Incoming::Reply(awaited, Ok(result))) => self.go_on(awaited, result, out),
            // A session that is locked or needs a login is still there, and must not be given up.
            Some(Incoming::Reply(Awaited::Resume, Err(error))) if error.starts_with("Invalid params") => {
                self.begin_anew(out)
            }
            Some(Incoming::Reply(_, Err(error))) => out.report(Report::Failed(start_refused(&error))),
            Some(Incoming::Notification { method, params }) => self.notice(&method, params, out),
            Some(Incoming::Request { ticket, method, params }) => self.request(ticket, &method, params, out),
        }
    }

    fn obey(&mut self, order: Order, out: &mut Output) {
        match order {
            Order::Prompt { text, .. } => {
                let conversation = self.launch.conversation_named(&self.session);
                // dsh stores its sandbox's setting with the conversation.
                out.report(Report::TurnBegan(Conversation {
                    fixed_mode: self.manner.plugin.then_some(self.launch.mode),
                    ..conversation
                }));
                // A leading space keeps it from being taken for one of the program's commands.
                self.prompt(if text.starts_with('/') { format!(" {text}") } else { text }, out);
            }
            Order::Compact { focus } => {
                self.prompt = Prompt::Compacting;
                if self.manner.plugin {
                    return out.send_aside(&json!({"compact": {"session": self.session, "focus": focus}}));
                }
                let prompt = text_blocks([format!("/compact {focus}")]);
                self.rpc.request(
                    out,
                    Awaited::Compaction,
                    "session/prompt",
                    json!({"sessionId": self.session, "prompt": prompt}),
                );
            }
            Order::Answer { ticket, answer } => {
                if let (Some(Pending::PluginGate(call)), Answer::Allow) = (self.pending.get(&ticket), &answer) {
                    self.allowed_call = Some(call.clone());
                }
                self.remarks
                    .extend(self.pending.remove(&ticket).and_then(|pending| pending.answer(&ticket, answer, out)));
            }
            Order::Interrupt => {
                rpc::notify(out, "session/cancel", json!({"sessionId": self.session}));
                self.remarks.clear();
                for (ticket, pending) in self.pending.drain() {
                    pending.cancel(&ticket, out);
                    out.report(Report::Withdrawn { ticket });
                }
                if matches!(self.prompt, Prompt::Postponed(_) | Prompt::Compacting) {
                    self.end_turn(Ok(json!({"stopReason": "cancelled"})), out);
                }
            }
            Order::ToolResult { .. } => {}
        }
    }
}

impl Acp {
    fn prompt(&mut self, text: String, out: &mut Output) {
        let blocks = text_blocks(self.preface.drain(..).chain([text]));
        self.send_prompt(blocks, out);
    }

    fn send_prompt(&mut self, blocks: Value, out: &mut Output) {
        self.rpc.request(out, Awaited::Prompt, "session/prompt", json!({"sessionId": self.session, "prompt": blocks}));
        self.prompt = Prompt::Sent(blocks);
    }

    fn end_turn(&mut self, result: Result<Value, String>, out: &mut Output) {
        if let (Prompt::Sent(blocks), Err(error)) = (std::mem::replace(&mut self.prompt, Prompt::None), &result)
            && error.contains(BUSY_CODE)
        {
            self.prompt = Prompt::Postponed(blocks);
            return;
        }
        self.updates.end_message(out);
        let remarks = std::mem::take(&mut self.remarks);
        out.report(Report::TurnEnded(match result.as_ref().map(|result| text_of(&result["stopReason"])) {
            Ok("end_turn") if !remarks.is_empty() => {
                return self.prompt(remarks.join("\n"), out);
            }
            Ok("end_turn") => TurnEnd::Completed,
            Ok("cancelled") => TurnEnd::Interrupted,
            Ok(reason) => TurnEnd::Failed(turn_failed(reason)),
            Err(error) => TurnEnd::Failed(turn_failed(error)),
        }));
    }

    /// With the tokens before and after.
    fn end_compaction(&mut self, outcome: Result<[u64; 2], &str>, out: &mut Output) {
        outcome.iter().for_each(|[before, after]| out.say_compacted(before, after));
        if matches!(self.prompt, Prompt::Compacting) {
            self.end_turn(outcome.map(|_| json!({"stopReason": "end_turn"})).map_err(String::from), out);
        }
    }

    fn notice(&mut self, method: &str, mut params: Value, out: &mut Output) {
        let ticket = text_of(&params["ticket"]).to_owned();
        match method {
            "session/update" if params["sessionId"] == self.session => self.update(&params["update"], out),
            _ if !self.manner.plugin => {}
            "_banz/ready" => self.plugin_ready = true,
            "_banz/forked" if let Some(id) = params["id"].as_str() => {
                out.reports.extend(self.launch.forked(id));
                self.resume(out);
            }
            "_banz/forked" => out.report(Report::Failed(start_refused(text_of(&params["error"])))),
            "_banz/compacted" => {
                let tokens = serde_json::from_value(params["tokens"].take());
                self.end_compaction(tokens.map_err(|_| text_of(&params["error"])), out);
            }
            "_banz/delta" => out.report(Report::Delta(text_of(&params["text"]).into())),
            "_banz/gate" if dsh::passes(self.launch.mode, &params) => {
                Pending::PluginGate(Value::Null).answer(&ticket, Answer::Allow, out);
            }
            "_banz/gate" => {
                let call = tool_use(text_of(&params["tool"]), params["arguments"].clone());
                self.ask(ticket, Ask::Tool(call), Pending::PluginGate(params["id"].take()), out);
            }
            "_banz/questions" => {
                let asked = params["questions"].take();
                self.ask(ticket, questions(each(&asked)), Pending::PluginQuestions(asked), out);
            }
            "_banz/withdrawn" => {
                self.pending.remove(&ticket);
                out.report(Report::Withdrawn { ticket });
            }
            _ => {}
        }
    }

    fn update(&mut self, update: &Value, out: &mut Output) {
        // Text with no `messageId` is Kimi's own, and not the model's.
        if let (Prompt::Compacting, None, Some(text)) =
            (&self.prompt, update.get("messageId"), update["content"]["text"].as_str())
        {
            return kimi::compaction(text).into_iter().for_each(|outcome| self.end_compaction(outcome, out));
        }
        let prompted = matches!(self.prompt, Prompt::Sent(_));
        if let Some(&(mode, _)) = self.manner.mode_ids.iter().find(|(_, id)| update["currentModeId"] == *id)
            && prompted
        {
            self.launch.mode = mode;
            out.report(Report::Mode(mode));
        }
        let before = out.reports.len();
        self.updates.hear(update, !self.manner.plugin, out);
        if !prompted && update["sessionUpdate"] == "usage_update" {
            if out.reports.len() > before {
                self.updates.unprompted(out);
            }
            if let Prompt::Postponed(blocks) = &self.prompt {
                self.send_prompt(blocks.clone(), out);
            }
        }
    }

    fn request(&mut self, ticket: String, method: &str, mut params: Value, out: &mut Output) {
        match method {
            "session/request_permission"
                if self.allowed_call.take_if(|id| *id == params["toolCall"]["toolCallId"]).is_some() =>
            {
                Pending::Permission(params["options"].take()).answer(&ticket, Answer::Allow, out);
            }
            "session/request_permission" => {
                let call = self.updates.call_to_approve(&params["toolCall"], out);
                let ask = if call.tool == PLAN_TOOL {
                    Ask::Plan { text: content_text(&params["toolCall"]) }
                } else {
                    Ask::Tool(call)
                };
                self.ask(ticket, ask, Pending::Permission(params["options"].take()), out);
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
