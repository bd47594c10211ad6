//! Beginning, steering and ending turns, and what they spend.

use serde_json::{Value, json};

use super::{AppServer, Awaited, Turn};
use crate::model::event::Body;
use crate::model::session::{Image, Prompt, Report, TurnEnd};
use crate::programs::Trouble;
use crate::programs::codex::commands;
use crate::programs::driver::Output;
use crate::programs::json::{blocks, count, text_of};

impl AppServer {
    pub(super) fn prompt(&mut self, prompt: Prompt, out: &mut Output) {
        self.expect_turn();
        match prompt.command() {
            Some(("context", "")) => self.reply(commands::context(&self.usage), out),
            Some(("usage", "")) => self.rpc.request(out, Awaited::Limits, "account/rateLimits/read", json!({})),
            Some(("mcp", "")) => self.ask_thread(out, Awaited::Servers, "mcpServerStatus/list", json!({})),
            Some((name, _)) if self.launch.skills.include(name) => {
                let params = json!({"cwds": [self.plan.folder()]});
                self.rpc.request(out, Awaited::Skills(prompt.into()), "skills/list", params);
            }
            _ => self.start_turn(prompt, None, out),
        }
    }

    pub(super) fn prompt_with_skill(&mut self, prompt: Prompt, listing: &Value, out: &mut Output) {
        let named = self.plan.skills(listing).find(|skill| skill["name"].as_str() == prompt.command().map(|it| it.0));
        let skill = named.map(|skill| json!({"type": "skill", "name": skill["name"], "path": skill["path"]}));
        self.start_turn(prompt, skill, out);
    }

    fn start_turn(&mut self, prompt: Prompt, skill: Option<Value>, out: &mut Output) {
        let mut input = blocks(self.launch.recollection.take(), prompt, image);
        input.as_array_mut().into_iter().zip(skill).for_each(|(input, skill)| input.push(skill));
        self.ask_thread(out, Awaited::Turn, "turn/start", json!({"input": input}));
    }

    pub(super) fn steer(&mut self, prompt: Prompt, out: &mut Output) {
        let id = prompt.id;
        match &mut self.turn {
            Turn::Running(_) => self.add_to_turn(blocks(None, prompt, image), Awaited::Steer(id), out),
            Turn::Requested { steers, .. } => steers.push(prompt),
            Turn::None => out.report(Report::Steered { id, taken: false }),
        }
    }

    pub(super) fn add_to_turn(&mut self, input: Value, awaited: Awaited, out: &mut Output) {
        if let Turn::Running(turn) = &self.turn {
            self.ask_thread(out, awaited, "turn/steer", json!({"expectedTurnId": turn, "input": input}));
        }
    }

    pub(super) fn compact(&mut self, focus: &str, out: &mut Output) {
        // It takes no note, but the call that summarises sees the latest message.
        if !focus.is_empty() {
            self.inject("user", &format!("When you summarise this conversation, keep: {focus}"), out);
        }
        self.expect_turn();
        self.ask_thread(out, Awaited::Turn, "thread/compact/start", json!({}));
    }

    pub(super) fn interrupt(&mut self, out: &mut Output) {
        match &mut self.turn {
            Turn::Running(id) => {
                let params = json!({"turnId": id});
                self.ask_thread(out, Awaited::Nothing, "turn/interrupt", params);
            }
            Turn::Requested { interrupted, .. } => *interrupted = true,
            Turn::None => {}
        }
    }

    /// A prompt joins a turn that Codex has begun by itself.
    fn expect_turn(&mut self) {
        if matches!(self.turn, Turn::None) {
            self.turn = Turn::Requested { interrupted: false, steers: Vec::new() };
        }
    }

    /// Does what had to wait for the turn to have an id.
    pub(super) fn enter(&mut self, turn: Turn, out: &mut Output) {
        if let Turn::Requested { interrupted, steers } = std::mem::replace(&mut self.turn, turn) {
            steers.into_iter().for_each(|prompt| self.steer(prompt, out));
            if interrupted {
                self.interrupt(out);
            }
        }
    }

    /// The whole of a turn that calls no model.
    pub(super) fn reply(&mut self, text: String, out: &mut Output) {
        out.say(Body::Assistant { text });
        if !matches!(self.turn, Turn::Running(_)) {
            self.end_turn(TurnEnd::Completed, out);
        }
    }

    pub(super) fn end_turn(&mut self, end: TurnEnd, out: &mut Output) {
        if end == TurnEnd::Interrupted {
            // Running commands survive an interrupt.
            self.ask_thread(out, Awaited::Nothing, "thread/backgroundTerminals/clean", json!({}));
            self.calls.clear();
            out.report(Report::Background(false));
        }
        self.enter(Turn::None, out);
        out.report(Report::TurnEnded(end));
    }

    /// It comes after each call of the model, also a subagent's, and is repeated at other times.
    pub(super) fn hear_usage(&mut self, thread: &str, usage: &Value, out: &mut Output) {
        let (own, last) = (thread == self.thread, &usage["last"]);
        let is_news = self.totals.insert(thread.into(), usage["total"].clone()).as_ref() != Some(&usage["total"]);
        if is_news && (!own || matches!(self.turn, Turn::Running(_))) {
            out.spend(self.spending.entry(thread.into()).or_default().report(last));
        }
        if own {
            self.usage = usage.clone();
            // Only the estimate that follows a compaction has no input.
            if let Some(before) = self.tokens_before_compaction.take_if(|_| last["inputTokens"] == 0) {
                out.say_compacted(before, count(&last["totalTokens"]));
            }
        }
    }
}

fn image(image: Image) -> Option<Value> {
    Some(json!({"type": "image", "url": format!("data:{};base64,{}", image.media_type, image.base64)}))
}

pub fn turn_end(turn: &Value) -> TurnEnd {
    let (status, cause) = (text_of(&turn["status"]), &turn["error"]["codexErrorInfo"]);
    let trouble = match (status, text_of(cause)) {
        ("completed", _) => return TurnEnd::Completed,
        ("interrupted", _) => return TurnEnd::Interrupted,
        (_, "contextWindowExceeded") => Trouble::ContextFull,
        (_, "usageLimitExceeded" | "rateLimitExceeded") => Trouble::UsageLimit,
        _ if cause["responseTooManyFailedAttempts"]["httpStatusCode"] == 429 => Trouble::UsageLimit,
        _ => Trouble::Other,
    };
    trouble.ends_turn(turn["error"]["message"].as_str().unwrap_or(status))
}
