//! One thread on `codex app-server`.

mod asks;
mod start;
mod turns;

use std::collections::HashMap;

use serde_json::{Value, json};

use self::asks::Pending;
use self::start::Step;
use super::spending::Spending;
use super::thread::{ThreadPlan, hello};
use super::{commands, items};
use crate::model::event::{Body, Piece, ToolUse};
use crate::model::id::RequestId;
use crate::model::session::{Change, Order, Prompt, Report, Switched};
use crate::phrase;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{count, text_of};
use crate::programs::rpc::{Incoming, Rpc};
use crate::programs::{Launch, Trouble, shortened};

pub struct AppServer {
    launch: Launch,
    plan: ThreadPlan,
    rpc: Rpc<Awaited>,
    thread: String,
    /// It always reads the `AGENTS.md` in its own folder.
    has_seen_files: bool,
    turn: Turn,
    /// The thread's latest `tokenUsage`.
    usage: Value,
    /// The `total` of that, also for each subagent, by thread.
    totals: HashMap<String, Value>,
    spending: HashMap<String, Spending>,
    tokens_before_compaction: Option<u64>,
    /// Calls that have begun and not ended, also in subagents, by item.
    calls: HashMap<String, ToolUse>,
    pending: HashMap<String, Pending>,
}

enum Awaited {
    Start(Step),
    Turn,
    Steer(RequestId),
    Switch,
    /// To tell whether this names a skill.
    Skills(Box<Prompt>),
    Limits,
    Servers,
    Nothing,
}

enum Turn {
    None,
    /// It has no id yet by which to interrupt or steer it.
    Requested {
        interrupted: bool,
        steers: Vec<Prompt>,
    },
    Running(String),
}

impl AppServer {
    pub fn new(plan: ThreadPlan, launch: Launch) -> Self {
        let (rpc, thread, usage, totals, spending, calls, pending) = Default::default();
        Self {
            launch,
            plan,
            rpc,
            thread,
            has_seen_files: false,
            turn: Turn::None,
            usage,
            totals,
            spending,
            tokens_before_compaction: None,
            calls,
            pending,
        }
    }
}

impl Dialect for AppServer {
    fn open(&mut self, out: &mut Output) {
        self.rpc.request(out, Awaited::Start(Step::Hello), "initialize", hello());
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        match self.rpc.read(line) {
            Some(Incoming::Reply(awaited, reply)) => self.take_reply(awaited, reply, out),
            Some(Incoming::Notification { method, params }) => self.notice(&method, &params, out),
            Some(Incoming::Request { ticket, method, params }) => self.ask(ticket, &method, params, out),
            None => {}
        }
    }

    fn hear_journal(&mut self, line: &[u8], out: &mut Output) {
        let record: Value = serde_json::from_slice(line).unwrap_or_default();
        if record["payload"]["thread_id"] == self.thread {
            out.spend(self.spending.entry(self.thread.clone()).or_default().record(&record["payload"]["usage"]));
        }
    }

    fn obey(&mut self, order: Order, out: &mut Output) {
        match order {
            Order::Prompt(prompt) => self.prompt(prompt, out),
            Order::Steer(prompt) => self.steer(prompt, out),
            Order::Compact { focus, .. } => self.compact(&focus, out),
            Order::Switch(change) => self.switch(change, out),
            Order::Answer { ticket, answer } => self.answer(&ticket, answer, out),
            Order::Interrupt => self.interrupt(out),
            Order::ToolResult { ticket, result } => asks::give_result(&ticket, result, out),
        }
    }
}

impl AppServer {
    fn ask_thread(&mut self, out: &mut Output, awaited: Awaited, method: &str, mut params: Value) {
        params["threadId"] = self.thread.as_str().into();
        self.rpc.request(out, awaited, method, params);
    }

    fn inject(&mut self, role: &str, text: &str, out: &mut Output) {
        let message = json!({"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]});
        self.ask_thread(out, Awaited::Nothing, "thread/inject_items", json!({"items": [message]}));
    }

    fn switch(&mut self, change: Change, out: &mut Output) {
        // A mode is also a hook and a choice of MCP servers, which only a start sets.
        if change.mode.is_some() || !self.launch.adopt(&change) {
            return out.report(Report::Switched(Switched::NeedsRestart));
        }
        let settings = json!({"model": change.choice.model, "effort": change.choice.effort});
        self.ask_thread(out, Awaited::Switch, "thread/settings/update", settings);
    }

    fn take_reply(&mut self, awaited: Awaited, reply: Result<Value, String>, out: &mut Output) {
        match (awaited, reply) {
            (Awaited::Start(step), Ok(result)) => self.go_on(step, &result, out),
            (Awaited::Start(step), Err(error)) => self.refused(step, &error, out),
            (Awaited::Turn | Awaited::Servers, Err(error)) => self.end_turn(Trouble::Other.ends_turn(&error), out),
            (Awaited::Steer(id), reply) => out.report(Report::Steered { id, taken: reply.is_ok() }),
            (Awaited::Switch, Ok(_)) => out.report(Report::Switched(Switched::FromNextTurn)),
            (Awaited::Switch, Err(_)) => out.report(Report::Switched(Switched::NeedsRestart)),
            (Awaited::Skills(prompt), listing) => self.prompt_with_skill(*prompt, &listing.unwrap_or_default(), out),
            (Awaited::Limits, limits) => self.reply(commands::usage(&self.usage, &limits.unwrap_or_default()), out),
            (Awaited::Servers, Ok(listing)) => self.reply(commands::mcp(&listing), out),
            (Awaited::Turn | Awaited::Nothing, _) => {}
        }
    }

    fn notice(&mut self, method: &str, params: &Value, out: &mut Output) {
        let (item, own) = (&params["item"], params["threadId"] == self.thread);
        match method {
            "item/started" if let Some(call) = items::call(item, self.plan.folder()) => {
                self.calls.insert(text_of(&item["id"]).into(), call.clone());
                out.say(Body::Tool { id: text_of(&item["id"]).into(), call });
                out.report(Report::Background(true));
            }
            "item/started" if own && item["type"] == "contextCompaction" => {
                self.tokens_before_compaction = Some(count(&self.usage["last"]["totalTokens"]))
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
            "thread/tokenUsage/updated" => self.hear_usage(text_of(&params["threadId"]), &params["tokenUsage"], out),
            "account/rateLimits/updated" => {
                let windows = ["primary", "secondary"].iter().map(|window| &params["rateLimits"][window]);
                let spent = windows.filter(|window| window["usedPercent"].as_f64() >= Some(100.0));
                out.limit_resets(spent.filter_map(|window| window["resetsAt"].as_u64()).max());
            }
            _ if !own => {}
            "item/agentMessage/delta" => out.report(Report::Delta(Piece::Reply(text_of(&params["delta"]).into()))),
            "item/reasoning/summaryTextDelta" => {
                out.report(Report::Delta(Piece::Thought(text_of(&params["delta"]).into())));
            }
            "turn/started" => {
                out.report(Report::TurnBegan(self.launch.conversation_named(&self.thread)));
                self.enter(Turn::Running(text_of(&params["turn"]["id"]).into()), out);
            }
            "error" if params["willRetry"] == true => {
                let text = ["message", "additionalDetails"].map(|field| text_of(&params["error"][field])).join(" ");
                out.say(Body::Notice(phrase!("program-notice", text = shortened(text.trim_end()))));
            }
            "turn/completed" => self.end_turn(turns::turn_end(&params["turn"]), out),
            _ => {}
        }
    }
}
