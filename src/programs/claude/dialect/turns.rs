//! Prompts, and the results that end their turns. They don't pair one to one.

use serde_json::{Value, json};

use super::StreamJson;
use crate::model::id::RequestId;
use crate::model::session::{Image, Prompt, Report, Tokens, TurnEnd};
use crate::phrase;
use crate::programs::driver::Output;
use crate::programs::json::{blocks, count, each, text_of};
use crate::programs::{Trouble, shortened};

impl StreamJson {
    pub(super) fn prompt(&mut self, prompt: Prompt, out: &mut Output) {
        let is_command = prompt.command().is_some_and(|(name, _)| self.commands.iter().any(|known| known == name));
        // A command that calls no model would swallow it.
        let preface = self.launch.recollection.take_if(|_| !is_command);
        let image = |it: Image| {
            Some(json!({"type": "image", "source": {"type": "base64", "media_type": it.media_type, "data": it.base64}}))
        };
        self.send_message(prompt.id, blocks(preface, prompt, image), is_command, out);
    }

    /// Sent during a turn, a message joins that by itself.
    pub(super) fn steer(&mut self, prompt: Prompt, out: &mut Output) {
        out.report(Report::Steered { id: prompt.id, taken: self.in_turn });
        if self.in_turn {
            self.prompt(Prompt { typed: false, ..prompt }, out);
        }
    }

    pub(super) fn compact(&mut self, id: RequestId, focus: &str, out: &mut Output) {
        self.command_failure = Some("Nothing was compacted.".into());
        self.send_message(id, format!("/compact {focus}").into(), true, out);
    }

    fn send_message(&mut self, id: RequestId, content: Value, is_command: bool, out: &mut Output) {
        self.unanswered.push(json!(id));
        self.in_turn = true;
        // `client_composed` makes it plain text, whatever it starts with.
        let message = json!({"role": "user", "content": content});
        out.send(&json!({"type": "user", "uuid": id, "client_composed": !is_command, "message": message}));
    }

    pub(super) fn hear_result(&mut self, result: &Value, out: &mut Output) {
        if text_of(&result["errors"][0]).starts_with("No conversation found") {
            // It would refuse to begin anew under an id that has a file.
            return out.report(Report::StartOver(self.launch.conversation_named(&uuid::Uuid::new_v4().to_string())));
        }
        self.has_compacted = false;
        // The stream leaves out the program's own errands.
        let in_all = spent(result);
        out.spend(in_all - self.streamed);
        self.streamed = self.streamed - in_all;

        let (end, covered) = (turn_end(result), each(&result["user_message_uuids"]));
        let waiting = self.unanswered.len();
        self.unanswered.retain(|id| !covered.contains(id));
        let is_for_others = !covered.is_empty() || result["origin"]["kind"] == "task-notification";
        if waiting == 0 || is_for_others && waiting == self.unanswered.len() {
            self.in_turn = waiting > 0;
            return out.report(Report::OwnTurnEnded(end));
        }
        // A message that came too late to join the turn gets its own, which is a part of ours.
        if end == TurnEnd::Completed && !covered.is_empty() && !self.unanswered.is_empty() {
            return;
        }
        self.unanswered.clear();
        self.in_turn = false;
        out.report(Report::TurnEnded(match (end, self.command_failure.take()) {
            (TurnEnd::Completed, Some(cause)) => Trouble::Other.ends_turn(&cause),
            (end, _) => end,
        }));
    }
}

fn spent(result: &Value) -> Tokens {
    let mut total = Tokens::default();
    for usage in result["model_usage_since_last_result"].as_object().into_iter().flat_map(|models| models.values()) {
        total += Tokens {
            input_tokens: count(&usage["inputTokens"]).saturating_add(count(&usage["cacheCreationInputTokens"])),
            cached_tokens: count(&usage["cacheReadInputTokens"]),
            output_tokens: count(&usage["outputTokens"]),
        };
    }
    total
}

/// Failures of the API also have the subtype `success`, so that isn't what decides.
fn turn_end(result: &Value) -> TurnEnd {
    let reason = text_of(&result["terminal_reason"]);
    if reason.starts_with("aborted") {
        return TurnEnd::Interrupted;
    }
    if result["is_error"] != true {
        return TurnEnd::Completed;
    }
    let causes = [&result["result"], &result["errors"][0], &result["terminal_reason"], &result["subtype"]];
    let detail = causes.into_iter().map(text_of).find(|cause| !cause.is_empty()).unwrap_or_default();
    match (reason, result["api_error_status"].as_u64()) {
        ("prompt_too_long" | "blocking_limit", _) => Trouble::ContextFull.ends_turn(detail),
        (_, Some(429)) => Trouble::UsageLimit.ends_turn(detail),
        (_, Some(status)) => TurnEnd::Failed(phrase!("turn-failed-http", status = status, detail = shortened(detail))),
        (_, None) => Trouble::Other.ends_turn(detail),
    }
}
