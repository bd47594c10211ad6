//! What our plugin says from inside dsh.

use std::mem::take;

use serde_json::Value;

use super::{Acp, Turn};
use crate::model::event::{Answer, Ask, Body, Piece};
use crate::model::session::{Report, Tokens, TurnEnd};
use crate::phrase;
use crate::programs::acp::asks::Pending;
use crate::programs::acp::dsh;
use crate::programs::driver::Output;
use crate::programs::json::{count, each, questions, remove, text_of, tool_use};
use crate::programs::{Trouble, shortened, start_refused};

impl Acp {
    pub(super) fn hear_plugin(&mut self, topic: &str, mut params: Value, out: &mut Output) {
        let (ticket, text) = (text_of(&params["ticket"]).to_owned(), text_of(&params["text"]).to_owned());
        match topic {
            "ready" => self.plugin_ready = true,
            "unconfined" => {
                out.report(Report::Failed(phrase!(
                    "sandbox-missing",
                    mode = self.launch.mode,
                    detail = shortened(&text)
                )));
            }
            "forked" if let Some(id) = params["id"].as_str() => {
                out.reports.extend(self.launch.forked(id));
                self.resume(out);
            }
            "forked" if self.launch.borrowed().is_none() => self.begin_anew(out),
            "forked" => out.report(Report::Failed(start_refused(text_of(&params["error"])))),
            "compacted" => {
                let tokens = serde_json::from_value(remove(&mut params, "tokens"));
                self.end_compaction(tokens.map_err(|_| text_of(&params["error"])), out);
            }
            "commanded" => match (take(&mut self.turn), params["error"].as_str()) {
                (Turn::Command(prompt), _) if params["unknown"] == true => self.say(prompt, out),
                (_, Some(error)) => self.end_turn(Trouble::Other.ends_turn(error), out),
                (_, None) => {
                    out.say(Body::Assistant { text });
                    self.end_turn(TurnEnd::Completed, out);
                }
            },
            "steered" if let Ok(id) = serde_json::from_value(remove(&mut params, "id")) => {
                out.report(Report::Steered { id, taken: params["taken"] == true });
            }
            "status" if params["running"] != true => self.note_own_turn(false, out),
            "status" if matches!(self.turn, Turn::None) => self.note_own_turn(true, out),
            "jobs" => out.report(Report::Background(params["running"] == true)),
            "failed" => self.failure = text,
            "retrying" => {
                let cause = shortened(text_of(&params["failure"]["message"]));
                out.say(Body::Notice(phrase!(
                    "retrying",
                    cause = cause,
                    attempt = params["retry"],
                    max = params["maxRetries"]
                )));
            }
            "spent" => out.spend(Tokens {
                input_tokens: count(&params["inputTokens"]).saturating_add(count(&params["cacheWriteTokens"])),
                cached_tokens: count(&params["cacheReadTokens"]),
                output_tokens: count(&params["outputTokens"]),
            }),
            "text-delta" => out.report(Report::Delta(Piece::Reply(text))),
            "reasoning-delta" => out.report(Report::Delta(Piece::Thought(text))),
            "gate" if dsh::passes(&self.launch, &params) => {
                Pending::PluginGate(Value::Null).answer(&ticket, Answer::Allow, out);
            }
            "gate" => {
                let call = tool_use(text_of(&params["tool"]), params["arguments"].clone());
                self.ask(ticket, Ask::Tool(call), Pending::PluginGate(remove(&mut params, "id")), out);
            }
            "questions" => {
                let asked = remove(&mut params, "questions");
                self.ask(ticket, questions(each(&asked)), Pending::PluginQuestions(asked), out);
            }
            "withdrawn" => {
                self.pending.remove(&ticket);
                out.report(Report::Withdrawn { ticket });
            }
            _ => {}
        }
    }
}
