//! One conversation in stream-json: frames in, reports out, and orders the other way.

mod asks;
mod turns;

use std::collections::{HashMap, VecDeque};

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use self::asks::Pending;
use super::frames::{self, BlockKind, Frame, Message, StreamEvent, request};
use super::{mcp, modes};
use crate::model::agent::Mode;
use crate::model::event::Body;
use crate::model::session::{Change, Order, Report, Switched, Tokens};
use crate::phrase;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{each, text_of, tool_use, words_in};
use crate::programs::lines::well_formed;
use crate::programs::{Launch, Trouble, shortened, start_refused};

const HANDSHAKE: &str = "initialize";
const SWITCH: &str = "switch";

pub struct StreamJson {
    /// Its mode is kept as the program's changes.
    launch: Launch,
    /// What became of the conversation while the start was prepared.
    news: Option<Report>,
    /// Its commands and the skills that are on, by all their names.
    commands: Vec<String>,
    pending: HashMap<String, Pending>,
    /// The ids of the messages that no result has covered yet.
    unanswered: Vec<Value>,
    in_turn: bool,
    /// Why one of its own commands failed, which its `result` reports as a success. A compaction
    /// that we asked for has failed until it succeeds.
    command_failure: Option<String>,
    /// In this turn. It then repeats what earlier commands of its own have said.
    has_compacted: bool,
    /// What the latest call of the model has spent so far.
    call: Tokens,
    /// The latest call of each subagent, which comes as one message for each of its blocks.
    subagent_calls: HashMap<String, Option<String>>,
    /// What has been reported as spent, and has yet to show in a result.
    streamed: Tokens,
    /// The requests that a change still takes, and when it then counts.
    switch: Option<(VecDeque<Value>, Switched)>,
    requests_sent: u32,
}

impl StreamJson {
    pub fn new(launch: Launch, news: Option<Report>) -> Self {
        Self {
            launch,
            news,
            commands: Vec::new(),
            pending: HashMap::new(),
            unanswered: Vec::new(),
            in_turn: false,
            command_failure: None,
            has_compacted: false,
            call: Tokens::default(),
            subagent_calls: HashMap::new(),
            streamed: Tokens::default(),
            switch: None,
            requests_sent: 0,
        }
    }
}

impl Dialect for StreamJson {
    fn open(&mut self, out: &mut Output) {
        // In every mode, since the mode can change.
        let hooks = json!({"PreToolUse": [{"hookCallbackIds": ["gate"], "onFailure": "block"}]});
        let mut hello = json!({"subtype": HANDSHAKE, "hooks": hooks});
        if !self.launch.instructions.is_empty() {
            hello["appendSystemPrompt"] = self.launch.instructions.as_str().into();
        }
        if let Some(skills) = self.launch.skills.only() {
            hello["skills"] = json!(skills);
        }
        if self.launch.tools.is_some() {
            hello["sdkMcpServers"] = json!([mcp::SERVER]);
        }
        out.send(&request(HANDSHAKE, hello));
        out.reports.extend(self.news.take());
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        let line = well_formed(line);
        let Ok(frame) = serde_json::from_str::<Frame>(&line) else { return };
        let from_subagent = frame.parent_tool_use_id.is_some();
        // Messages and deltas are the bulk, and are read into types. The rest is rare.
        match &*frame.kind {
            "stream_event" if !from_subagent && let Some(event) = parse(frame.event) => self.hear_event(event, out),
            // The `result` that follows says the same, as a failure.
            "assistant" if frame.is_api_error_message == Some(true) => {}
            "assistant" if self.has_compacted && frame.local_command_run.is_some() => {}
            "assistant" if frame.local_command_outcome.as_ref().is_some_and(|outcome| outcome["kind"] == "failed") => {
                self.command_failure = parse::<Value>(frame.message).and_then(|message| words_in(&message["content"]));
            }
            "assistant" if let Some(caller) = frame.parent_tool_use_id => {
                let message = parse(frame.message);
                message.iter().for_each(|message| self.count_subagents_call(caller.get(), message, out));
                hear_message(message, false, out);
            }
            "assistant" => hear_message(parse(frame.message), true, out),
            // Text in these is the program's own, never the person's.
            "user" => hear_message(parse(frame.message), false, out),
            "stream_event" => {}
            kind => match (kind, serde_json::from_str::<Value>(&line)) {
                ("system", Ok(whole)) => self.hear_system(&whole, out),
                ("rate_limit_event", Ok(whole)) if whole["rate_limit_info"]["status"] == "rejected" => {
                    out.limit_resets(whole["rate_limit_info"]["resetsAt"].as_u64())
                }
                ("result", Ok(whole)) => self.hear_result(&whole, out),
                ("result", Err(error)) => {
                    self.unanswered.clear();
                    out.report(Report::TurnEnded(Trouble::Other.ends_turn(&error.to_string())));
                }
                ("control_request", whole) => {
                    self.hear_request(frame.request_id.unwrap_or_default(), whole.unwrap_or_default(), out)
                }
                ("control_response", Ok(whole)) => self.hear_response(&whole["response"], out),
                ("control_cancel_request", _) => {
                    let ticket = frame.request_id.unwrap_or_default();
                    self.pending.remove(&ticket);
                    out.report(Report::Withdrawn { ticket });
                }
                _ => {}
            },
        }
    }

    fn obey(&mut self, order: Order, out: &mut Output) {
        match order {
            Order::Prompt(prompt) => self.prompt(prompt, out),
            Order::Steer(prompt) => self.steer(prompt, out),
            Order::Compact { id, focus } => self.compact(id, &focus, out),
            Order::Switch(change) => self.switch(change, out),
            Order::Answer { ticket, answer } => self.answer(&ticket, answer, out),
            Order::ToolResult { ticket, result } => self.give_result(&ticket, result, out),
            Order::Interrupt => self.request("interrupt", json!({"subtype": "interrupt"}), out),
        }
    }
}

impl StreamJson {
    fn request(&mut self, purpose: &str, body: Value, out: &mut Output) {
        self.requests_sent += 1;
        out.send(&request(&format!("{purpose}-{}", self.requests_sent), body));
    }

    fn switch(&mut self, change: Change, out: &mut Output) {
        // It goes into bypass only if it was started with leave to, and no other start has that.
        if change.mode == Some(Mode::Bypass) || !self.launch.adopt(&change) {
            return out.report(Report::Switched(Switched::NeedsRestart));
        }
        let outcome = if change.choice.effort.is_some() { Switched::FromNextTurn } else { Switched::AtOnce };
        let requests = [
            change.mode.map(|mode| json!({"subtype": "set_permission_mode", "mode": modes::flag(mode)})),
            change.choice.model.map(|model| json!({"subtype": "set_model", "model": model})),
            change.choice.effort.map(|it| json!({"subtype": "apply_flag_settings", "settings": {"effortLevel": it}})),
        ];
        self.switch = Some((requests.into_iter().flatten().collect(), outcome));
        self.switch_on(out);
    }

    fn switch_on(&mut self, out: &mut Output) {
        match self.switch.as_mut().and_then(|(requests, _)| requests.pop_front()) {
            Some(next) => self.request(SWITCH, next, out),
            None => out.reports.extend(self.switch.take().map(|(_, outcome)| Report::Switched(outcome))),
        }
    }

    fn hear_response(&mut self, response: &Value, out: &mut Output) {
        let (id, error) = (text_of(&response["request_id"]), text_of(&response["error"]));
        match (id.split('-').next().unwrap_or_default(), response["subtype"] == "success") {
            (HANDSHAKE, true) => {
                let commands = each(&response["response"]["commands"]).iter();
                let on =
                    commands.filter(|it| it["builtin"] == true || self.launch.skills.include(text_of(&it["name"])));
                let names = on.flat_map(|command| each(&command["aliases"]).iter().chain([&command["name"]]));
                self.commands = names.map(|name| text_of(name).into()).collect();
                out.report(Report::Ready);
            }
            // So is the gate. The session then never starts, and says why.
            (HANDSHAKE, false) => out.report(Report::Failed(start_refused(error))),
            (SWITCH, true) => {
                self.note_mode(&response["response"]["mode"], out);
                self.switch_on(out);
            }
            (SWITCH, false) => {
                self.switch = None;
                out.report(Report::Switched(Switched::Refused(phrase!("switch-refused", detail = shortened(error)))));
            }
            _ => {}
        }
    }

    fn hear_event(&mut self, event: StreamEvent, out: &mut Output) {
        out.reports.extend(event.delta.and_then(frames::Delta::piece).map(Report::Delta));
        // From its start on, since it may never come to its end.
        if event.message.is_some() {
            self.call = Tokens::default();
        }
        if let Some(usage) = event.usage.or(event.message.and_then(|started| started.usage)) {
            let more = self.call.rise_to(usage.into());
            self.spend(more, out);
        }
    }

    /// So that a budget holds while one works. The result makes up for what this falls short.
    fn count_subagents_call(&mut self, caller: &str, message: &Message, out: &mut Output) {
        if self.subagent_calls.insert(caller.into(), message.id.clone()).as_ref() != Some(&message.id) {
            self.spend(message.usage.unwrap_or_default().into(), out);
        }
    }

    fn spend(&mut self, tokens: Tokens, out: &mut Output) {
        self.streamed += tokens;
        out.spend(tokens);
    }

    fn note_mode(&mut self, flag: &Value, out: &mut Output) {
        if let Some(mode) = modes::from_flag(text_of(flag)) {
            self.launch.mode = mode;
            out.report(Report::Mode(mode));
        }
    }

    fn hear_system(&mut self, frame: &Value, out: &mut Output) {
        self.note_mode(&frame["permissionMode"], out);
        out.report(match text_of(&frame["subtype"]) {
            "init" => {
                self.in_turn = true;
                self.launch.reported_model = frame["model"].as_str().map(String::from);
                Report::TurnBegan(self.launch.conversation_named(text_of(&frame["session_id"])))
            }
            "compact_boundary" => {
                (self.command_failure, self.has_compacted) = (None, true);
                return out.say_compacted(
                    &frame["compact_metadata"]["pre_tokens"],
                    &frame["compact_metadata"]["post_tokens"],
                );
            }
            "status"
                if let (Some(failure), Some(cause)) = (&mut self.command_failure, frame["compact_error"].as_str()) =>
            {
                return cause.clone_into(failure);
            }
            "api_retry" => {
                let cause =
                    frame["error_status"].as_u64().map_or("no connection".into(), |status| format!("HTTP {status}"));
                Report::Said(Body::Notice(phrase!(
                    "retrying",
                    cause = cause,
                    attempt = frame["attempt"],
                    max = frame["max_retries"]
                )))
            }
            "background_tasks_changed" => Report::Background(!each(&frame["tasks"]).is_empty()),
            _ => return,
        });
    }
}

fn hear_message(message: Option<Message>, speaks: bool, out: &mut Output) {
    let bodies = message.into_iter().flat_map(|message| message.content).filter_map(|block| match block.kind {
        BlockKind::Text if speaks && !block.text.is_empty() => Some(Body::Assistant { text: block.text }),
        BlockKind::Thinking if speaks && !block.thinking.is_empty() => Some(Body::Thinking { text: block.thinking }),
        BlockKind::ToolUse => Some(Body::Tool { id: block.id, call: tool_use(&block.name, block.input) }),
        BlockKind::ToolResult => {
            let (text, failed) = (frames::result_text(block.content), block.is_error == Some(true));
            Some(Body::ToolResult { id: block.tool_use_id, text, failed })
        }
        _ => None,
    });
    bodies.for_each(|body| out.say(body));
}

fn parse<'a, T: Deserialize<'a>>(json: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}
