//! One thread on `codex app-server`.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::thread::ThreadPlan;
use super::{gate, items};
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask, Body, ToolUse};
use crate::model::session::{Order, Report, TurnEnd};
use crate::phrase;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{DECLINED, answers, declined_because, each, questions, text_blocks, text_of, tool_use};
use crate::programs::rpc::{self, Incoming, Rpc};
use crate::programs::{Launch, start_refused, turn_failed};

pub struct AppServer {
    launch: Launch,
    plan: ThreadPlan,
    rpc: Rpc<Awaited>,
    thread: String,
    turn: Turn,
    /// How full the context is.
    tokens: u64,
    tokens_before_compaction: Option<u64>,
    /// Calls that have begun and not ended, also in subagents, by item.
    calls: HashMap<String, ToolUse>,
    pending: HashMap<String, Pending>,
}

/// The start, in its order, and then what comes after it.
#[derive(Clone, Copy, PartialEq)]
enum Awaited {
    Hello,
    Config,
    Models,
    Hooks,
    Resume,
    Thread,
    Gate,
    Sandbox,
    Turn,
    Nothing,
}

enum Turn {
    None,
    /// It has no id yet by which to interrupt it.
    Requested {
        interrupted: bool,
    },
    Running(String),
}

enum Pending {
    Call,
    Mcp,
    Questions(Value),
}

impl AppServer {
    pub fn new(plan: ThreadPlan, launch: Launch) -> Self {
        let (calls, pending) = Default::default();
        Self {
            launch,
            plan,
            rpc: Rpc::default(),
            thread: String::new(),
            turn: Turn::None,
            tokens: 0,
            tokens_before_compaction: None,
            calls,
            pending,
        }
    }
}

impl Dialect for AppServer {
    fn open(&mut self, out: &mut Output) {
        let client = json!({"name": "banz", "version": env!("CARGO_PKG_VERSION")});
        self.rpc.request(
            out,
            Awaited::Hello,
            "initialize",
            json!({"clientInfo": client, "capabilities": {"experimentalApi": true}}),
        );
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        match self.rpc.read(line) {
            Some(Incoming::Reply(awaited, Ok(result))) => self.go_on(awaited, &result, out),
            Some(Incoming::Reply(awaited, Err(error))) => self.refused(awaited, &error, out),
            Some(Incoming::Notification { method, params }) => self.notice(&method, &params, out),
            Some(Incoming::Request { ticket, method, params }) => self.ask(ticket, &method, params, out),
            None => {}
        }
    }

    fn obey(&mut self, order: Order, out: &mut Output) {
        match order {
            Order::Prompt { text, .. } => {
                let input = text_blocks(self.launch.recollection.take().into_iter().chain([text]));
                self.turn = Turn::Requested { interrupted: false };
                self.rpc.request(out, Awaited::Turn, "turn/start", json!({"threadId": self.thread, "input": input}));
            }
            Order::Compact { focus } => {
                // It takes no note, but the call that summarises sees the latest message.
                if !focus.is_empty() {
                    self.inject("user", &format!("When you summarise this conversation, keep: {focus}"), out);
                }
                self.turn = Turn::Requested { interrupted: false };
                self.rpc.request(out, Awaited::Turn, "thread/compact/start", json!({"threadId": self.thread}));
            }
            Order::Answer { ticket, answer } => self.answer(&ticket, answer, out),
            Order::Interrupt => self.interrupt(out),
            Order::ToolResult { .. } => {}
        }
    }
}

impl AppServer {
    fn go_on(&mut self, awaited: Awaited, result: &Value, out: &mut Output) {
        let (folder, mode) = (self.launch.folder.to_string_lossy().into_owned(), self.launch.mode);
        let (next, method, params) = match awaited {
            Awaited::Hello => {
                rpc::notify(out, "initialized", json!({}));
                (Awaited::Config, "config/read", json!({"cwd": folder}))
            }
            Awaited::Config => {
                self.plan.heed_config(&result["config"]);
                if !self.launch.undoes_a_choice() {
                    return self.go_on(Awaited::Models, &Value::Null, out);
                }
                (Awaited::Models, "model/list", json!({}))
            }
            Awaited::Models => {
                self.plan.heed_models(result);
                (Awaited::Hooks, "hooks/list", json!({"cwds": [folder]}))
            }
            Awaited::Hooks => {
                if mode != Mode::Bypass {
                    self.plan.set_hook_states(gate::hook_states(result));
                }
                match &self.launch.conversation {
                    Some(earlier) if earlier.borrowed => {
                        (Awaited::Thread, "thread/fork", self.plan.params(Some(&earlier.id)))
                    }
                    Some(earlier) => (Awaited::Resume, "thread/resume", self.plan.params(Some(&earlier.id))),
                    None => return self.begin_anew(out),
                }
            }
            Awaited::Resume | Awaited::Thread => {
                self.thread = text_of(&result["thread"]["id"]).into();
                out.reports.extend(self.launch.forked(&self.thread));
                self.renew_instructions(out);
                (Awaited::Gate, "hooks/list", json!({"threadId": self.thread}))
            }
            Awaited::Gate if mode != Mode::Bypass && !gate::is_in_force(result) => {
                return out.report(Report::Failed(phrase!("gate-missing", mode = mode)));
            }
            Awaited::Gate if mode == Mode::Plan => {
                (Awaited::Sandbox, "command/exec", json!({"command": ["true"], "sandboxPolicy": {"type": "readOnly"}}))
            }
            Awaited::Sandbox if result["exitCode"] != 0 => {
                return out
                    .report(Report::Failed(phrase!("sandbox-missing", detail = text_of(&result["stderr"]).trim())));
            }
            Awaited::Gate | Awaited::Sandbox => return out.report(Report::Ready),
            Awaited::Turn | Awaited::Nothing => return,
        };
        self.rpc.request(out, next, method, params);
    }

    fn refused(&mut self, awaited: Awaited, error: &str, out: &mut Output) {
        let earlier = self.launch.conversation.as_ref().map(|conversation| conversation.id.as_str());
        match awaited {
            // Only a fork can carry a thread over to another provider.
            Awaited::Resume if error.to_lowercase().contains("provider") => {
                self.rpc.request(out, Awaited::Thread, "thread/fork", self.plan.params(earlier));
            }
            Awaited::Resume if error.contains("rollout") => self.begin_anew(out),
            Awaited::Turn => self.end_turn(TurnEnd::Failed(turn_failed(error)), out),
            Awaited::Nothing => {}
            _ => out.report(Report::Failed(start_refused(error))),
        }
    }

    fn begin_anew(&mut self, out: &mut Output) {
        out.reports.extend(self.launch.begun_anew());
        self.rpc.request(out, Awaited::Thread, "thread/start", self.plan.params(None));
    }

    /// A resumed thread would otherwise see changed instructions only after its next compaction.
    fn renew_instructions(&mut self, out: &mut Output) {
        if self.launch.conversation.is_some() {
            self.launch.resumed();
            if let Some(text) = self.launch.instructions_news() {
                self.inject("developer", &text, out);
            }
        }
    }

    fn inject(&mut self, role: &str, text: &str, out: &mut Output) {
        let message = json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]});
        self.rpc.request(
            out,
            Awaited::Nothing,
            "thread/inject_items",
            json!({"threadId": self.thread, "items": [message]}),
        );
    }

    fn notice(&mut self, method: &str, params: &Value, out: &mut Output) {
        let (item, own) = (&params["item"], params["threadId"] == self.thread);
        match method {
            "item/started" if let Some(call) = items::call(item) => {
                self.calls.insert(text_of(&item["id"]).into(), call.clone());
                out.say(Body::Tool { id: text_of(&item["id"]).into(), call });
                out.report(Report::Background(true));
            }
            "item/started" if own && item["type"] == "contextCompaction" => {
                self.tokens_before_compaction = Some(self.tokens)
            }
            "item/completed" => {
                let was_call = self.calls.remove(text_of(&item["id"])).is_some();
                out.reports.extend(items::outcome(item).filter(|_| own || was_call).map(Report::Said));
                out.report(Report::Background(!self.calls.is_empty()));
            }
            "serverRequest/resolved" => {
                let ticket = params["requestId"].to_string();
                self.pending.remove(&ticket);
                out.report(Report::Withdrawn { ticket });
            }
            _ if !own => {}
            "item/agentMessage/delta" => out.report(Report::Delta(text_of(&params["delta"]).into())),
            "thread/tokenUsage/updated" => {
                let last = &params["tokenUsage"]["last"];
                self.tokens = last["totalTokens"].as_u64().unwrap_or_default();
                // Only the estimate that follows a compaction has no input.
                if let Some(before) = self.tokens_before_compaction.take_if(|_| last["inputTokens"] == 0) {
                    out.say_compacted(before, self.tokens);
                }
            }
            "turn/started" => {
                let requested = std::mem::replace(&mut self.turn, Turn::Running(text_of(&params["turn"]["id"]).into()));
                out.report(Report::TurnBegan(self.launch.conversation_named(&self.thread)));
                if matches!(requested, Turn::Requested { interrupted: true }) {
                    self.interrupt(out);
                }
            }
            "error" if params["willRetry"] == true => {
                out.say(Body::Notice(phrase!("program-notice", text = text_of(&params["error"]["message"]))));
            }
            "turn/completed" => self.end_turn(turn_end(&params["turn"]), out),
            _ => {}
        }
    }

    fn end_turn(&mut self, end: TurnEnd, out: &mut Output) {
        if end == TurnEnd::Interrupted {
            // Running commands survive an interrupt.
            self.rpc.request(
                out,
                Awaited::Nothing,
                "thread/backgroundTerminals/clean",
                json!({"threadId": self.thread}),
            );
            self.calls.clear();
            out.report(Report::Background(false));
        }
        self.turn = Turn::None;
        out.report(Report::TurnEnded(end));
    }

    fn interrupt(&mut self, out: &mut Output) {
        match &mut self.turn {
            Turn::Running(id) => self.rpc.request(
                out,
                Awaited::Nothing,
                "turn/interrupt",
                json!({"threadId": self.thread, "turnId": id}),
            ),
            Turn::Requested { interrupted } => *interrupted = true,
            Turn::None => {}
        }
    }

    fn ask(&mut self, ticket: String, method: &str, params: Value, out: &mut Output) {
        let (ask, pending) = match method {
            "item/commandExecution/requestApproval" => (Ask::Tool(items::command(&params)), Pending::Call),
            "item/fileChange/requestApproval" if let Some(call) = self.calls.get(text_of(&params["itemId"])) => {
                (Ask::Tool(call.clone()), Pending::Call)
            }
            "item/tool/requestUserInput" => {
                (questions(each(&params["questions"])), Pending::Questions(params["questions"].clone()))
            }
            "mcpServer/elicitation/request" if params["_meta"]["codex_approval_kind"] == "mcp_tool_call" => {
                let name = format!("{}.{}", text_of(&params["serverName"]), text_of(&params["_meta"]["tool_name"]));
                (Ask::Tool(tool_use(&name, params["_meta"]["tool_params"].clone())), Pending::Mcp)
            }
            _ => return rpc::refuse(out, &ticket),
        };
        let is_call = matches!(ask, Ask::Tool(_));
        self.pending.insert(ticket.clone(), pending);
        match self.launch.mode {
            Mode::Plan if is_call => self.answer(&ticket, Answer::Deny { reason: None }, out),
            Mode::Bypass => self.answer(&ticket, Answer::Allow, out),
            _ => out.report(Report::Asked { ticket, ask }),
        }
    }

    fn answer(&mut self, ticket: &str, answer: Answer, out: &mut Output) {
        let verdict = if answer == Answer::Allow { "accept" } else { "decline" };
        let result = match (self.pending.remove(ticket), &answer) {
            (None, _) => return,
            (Some(Pending::Call), _) => json!({"decision": verdict}),
            (Some(Pending::Mcp), _) => json!({"action": verdict, "content": {}}),
            (Some(Pending::Questions(asked)), answer) => {
                let text = if let Answer::Text(text) = answer { text } else { DECLINED };
                let answers = answers(each(&asked), text)
                    .map(|(question, text)| (text_of(&question["id"]), json!({"answers": [text]})));
                json!({"answers": answers.collect::<Value>()})
            }
        };
        // Ahead of the refusal, so that the next model call has both.
        if let (Some(reason), Turn::Running(turn)) = (declined_because(&answer), &self.turn) {
            let input = text_blocks([reason]);
            self.rpc.request(
                out,
                Awaited::Nothing,
                "turn/steer",
                json!({"threadId": self.thread, "expectedTurnId": turn, "input": input}),
            );
        }
        rpc::respond(out, ticket, result);
    }
}

fn turn_end(turn: &Value) -> TurnEnd {
    match text_of(&turn["status"]) {
        "completed" => TurnEnd::Completed,
        "interrupted" => TurnEnd::Interrupted,
        status => TurnEnd::Failed(turn_failed(turn["error"]["message"].as_str().unwrap_or(status))),
    }
}
