//! One conversation in stream-json: frames in, reports out, and orders the other way.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::frames::{self, BlockKind, Frame, Message, StreamEvent};
use super::mcp::{self, Served};
use super::modes;
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask, Body};
use crate::model::id::RequestId;
use crate::model::session::{Order, Report, ToolCall, TurnEnd};
use crate::phrase;
use crate::programs::driver::{Dialect, Output};
use crate::programs::json::{DECLINED, each, questions, text_blocks, text_of, tool_use};
use crate::programs::lines::well_formed;
use crate::programs::{Launch, shortened, start_refused, turn_failed};

const HANDSHAKE: &str = "initialize";
const QUESTION_TOOL: &str = "AskUserQuestion";
const PLAN_TOOL: &str = "ExitPlanMode";
const NOBODY_TO_ASK: &str = "Nobody is there to ask. Use your own judgement.";

pub struct StreamJson {
    /// Its mode is kept as the program's changes.
    launch: Launch,
    /// What became of the conversation while the start was prepared.
    news: Option<Report>,
    /// What each of the program's open requests needs in its reply, by the request's id.
    pending: HashMap<String, Pending>,
    /// The message whose turn hasn't ended.
    prompt: Option<RequestId>,
    /// Set until a compaction that we asked for succeeds. Its `result` reports success either way.
    compaction_failure: Option<String>,
    interrupts: u32,
}

enum Pending {
    Tool,
    Plan,
    Question { input: Value },
    Mcp { id: Value },
}

impl StreamJson {
    pub fn new(launch: Launch, news: Option<Report>) -> Self {
        Self { launch, news, pending: HashMap::new(), prompt: None, compaction_failure: None, interrupts: 0 }
    }
}

impl Dialect for StreamJson {
    fn open(&mut self, out: &mut Output) {
        let mut request = json!({"subtype": HANDSHAKE});
        if !self.launch.instructions.is_empty() {
            request["appendSystemPrompt"] = self.launch.instructions.as_str().into();
        }
        if modes::is_gated(self.launch.mode) {
            request["hooks"] = json!({"PreToolUse": [{"hookCallbackIds": ["gate"], "onFailure": "block"}]});
        }
        if self.launch.tools.is_some() {
            request["sdkMcpServers"] = json!([mcp::SERVER]);
        }
        out.send(&json!({"type": "control_request", "request_id": HANDSHAKE, "request": request}));
        out.reports.extend(self.news.take());
    }

    fn hear(&mut self, line: &[u8], out: &mut Output) {
        let line = well_formed(line);
        let Ok(frame) = serde_json::from_str::<Frame>(&line) else { return };
        let from_subagent = frame.parent_tool_use_id.is_some();
        // Messages and deltas are the bulk, and are read into types. The rest is rare.
        match &*frame.kind {
            "stream_event" if !from_subagent => {
                out.reports.extend(parse(frame.event).map(|event: StreamEvent| Report::Delta(event.delta.text)));
            }
            // The `result` that follows says the same, as a failure.
            "assistant" if frame.is_api_error_message == Some(true) => {}
            "assistant" => hear_message(parse(frame.message), !from_subagent, out),
            // Text in these is the program's own, never the person's.
            "user" => hear_message(parse(frame.message), false, out),
            "stream_event" => {}
            kind => match (kind, serde_json::from_str::<Value>(&line)) {
                ("system", Ok(whole)) => self.hear_system(&whole, out),
                ("result", Ok(whole)) => out.reports.extend(self.hear_result(&whole)),
                ("result", Err(error)) => {
                    out.report(Report::TurnEnded(TurnEnd::Failed(phrase!("turn-failed", detail = error))));
                }
                ("control_request", whole) => {
                    self.hear_request(frame.request_id.unwrap_or_default(), whole.unwrap_or_default(), out)
                }
                ("control_response", Ok(whole)) => hear_response(&whole["response"], out),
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
            Order::Prompt { id, text } => {
                self.prompt = Some(id);
                let content = text_blocks(self.launch.recollection.take().into_iter().chain([text]));
                // Without `client_composed`, an `@path` in the text would inline that file unasked.
                let message = json!({"role": "user", "content": content});
                out.send(&json!({"type": "user", "uuid": id, "client_composed": true, "message": message}));
            }
            Order::Compact { focus } => {
                self.compaction_failure = Some("Nothing was compacted.".into());
                out.send(&json!({"type": "user", "message": {"role": "user", "content": format!("/compact {focus}")}}));
            }
            Order::Answer { ticket, answer } => {
                if let Some(pending) = self.pending.remove(&ticket) {
                    respond(out, &ticket, &verdict(pending, answer));
                }
            }
            Order::ToolResult { ticket, result } => {
                if let Some(Pending::Mcp { id }) = self.pending.remove(&ticket) {
                    respond(out, &ticket, &mcp::tool_result(&id, result));
                }
            }
            Order::Interrupt => {
                self.interrupts += 1;
                let id = format!("interrupt-{}", self.interrupts);
                out.send(&json!({"type": "control_request", "request_id": id, "request": {"subtype": "interrupt"}}));
            }
        }
    }
}

impl StreamJson {
    fn hear_system(&mut self, frame: &Value, out: &mut Output) {
        if let Some(mode) = modes::from_flag(text_of(&frame["permissionMode"])) {
            self.launch.mode = mode;
            out.report(Report::Mode(mode));
        }
        out.report(match text_of(&frame["subtype"]) {
            "init" => Report::TurnBegan(self.launch.conversation_named(text_of(&frame["session_id"]))),
            "compact_boundary" => {
                self.compaction_failure = None;
                return out.say_compacted(
                    &frame["compact_metadata"]["pre_tokens"],
                    &frame["compact_metadata"]["post_tokens"],
                );
            }
            "status"
                if let (Some(failure), Some(cause)) =
                    (&mut self.compaction_failure, frame["compact_error"].as_str()) =>
            {
                return cause.clone_into(failure);
            }
            "api_retry" => {
                Report::Said(Body::Notice(phrase!("retrying", attempt = frame["attempt"], max = frame["max_retries"])))
            }
            "background_tasks_changed" => Report::Background(!each(&frame["tasks"]).is_empty()),
            _ => return,
        });
    }

    fn hear_result(&mut self, result: &Value) -> Option<Report> {
        if text_of(&result["errors"][0]).starts_with("No conversation found") {
            // It would refuse to begin anew under an id that has a file.
            return Some(Report::StartOver(self.launch.conversation_named(&uuid::Uuid::new_v4().to_string())));
        }
        // A turn that a background command began can end just ahead of the one that we asked for.
        let covered = each(&result["user_message_uuids"]);
        if result["origin"]["kind"] == "task-notification"
            && self.prompt.is_some_and(|id| !covered.contains(&json!(id)))
        {
            return None;
        }
        self.prompt = None;
        Some(Report::TurnEnded(match (turn_end(result), self.compaction_failure.take()) {
            (TurnEnd::Completed, Some(cause)) => TurnEnd::Failed(turn_failed(&cause)),
            (end, _) => end,
        }))
    }

    fn hear_request(&mut self, ticket: String, mut frame: Value, out: &mut Output) {
        let mut request = frame.get_mut("request").map(Value::take).unwrap_or_default();
        match (text_of(&request["subtype"]), self.launch.tools) {
            ("can_use_tool", _) => {
                let input = request["input"].take();
                self.ask(ticket, text_of(&request["tool_name"]), input, out);
            }
            ("hook_callback", _) => {
                let call = &request["input"];
                respond(out, &ticket, &modes::gate(self.launch.mode, text_of(&call["tool_name"]), &call["tool_input"]));
            }
            ("mcp_message", Some(tools)) => match mcp::serve(tools, &request["message"]) {
                Served::Reply(reply) => respond(out, &ticket, &reply),
                Served::Call { tool, arguments } => {
                    self.pending.insert(ticket.clone(), Pending::Mcp { id: request["message"]["id"].clone() });
                    out.report(Report::Called(ToolCall { ticket, tool, arguments }));
                }
            },
            // Silence would leave the program waiting for ever.
            _ => {
                let response = json!({"subtype": "error", "request_id": ticket, "error": "Not supported by banz"});
                out.send(&json!({"type": "control_response", "response": response}));
            }
        }
    }

    fn ask(&mut self, ticket: String, tool: &str, input: Value, out: &mut Output) {
        // In these two cases nothing may wait for a person.
        let unasked = match (self.launch.tools, self.launch.mode, tool) {
            (Some(_), ..) if tool.starts_with(&format!("{}__", mcp::TOOL_PREFIX)) => Some(json!({"behavior": "allow"})),
            (Some(_), ..) => Some(deny("Only banz's own tools are available.")),
            (None, Mode::Bypass, QUESTION_TOOL) => Some(deny(NOBODY_TO_ASK)),
            (None, Mode::Bypass, _) => Some(json!({"behavior": "allow"})),
            _ => None,
        };
        if let Some(verdict) = unasked {
            return respond(out, &ticket, &verdict);
        }
        let (ask, pending) = match tool {
            QUESTION_TOOL => (questions(each(&input["questions"])), Pending::Question { input }),
            PLAN_TOOL => (Ask::Plan { text: text_of(&input["plan"]).into() }, Pending::Plan),
            _ => (Ask::Tool(tool_use(tool, input)), Pending::Tool),
        };
        self.pending.insert(ticket.clone(), pending);
        out.report(Report::Asked { ticket, ask });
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
    out.reports.extend(bodies.map(Report::Said));
}

/// If the handshake is refused, so is the gate. The session then never starts, and says why.
fn hear_response(response: &Value, out: &mut Output) {
    if response["request_id"] == HANDSHAKE {
        out.report(match text_of(&response["subtype"]) {
            "success" => Report::Ready,
            _ => Report::Failed(start_refused(text_of(&response["error"]))),
        });
    }
}

/// Failures of the API also have the subtype `success`, so that isn't what decides.
fn turn_end(result: &Value) -> TurnEnd {
    if text_of(&result["terminal_reason"]).starts_with("aborted") {
        return TurnEnd::Interrupted;
    }
    if result["is_error"] != true {
        return TurnEnd::Completed;
    }
    let causes = [&result["result"], &result["errors"][0], &result["terminal_reason"], &result["subtype"]];
    let detail = causes.into_iter().map(text_of).find(|cause| !cause.is_empty()).unwrap_or_default();
    TurnEnd::Failed(match result["api_error_status"].as_u64() {
        Some(status) => phrase!("turn-failed-http", status = status, detail = shortened(detail)),
        None => turn_failed(detail),
    })
}

fn verdict(pending: Pending, answer: Answer) -> Value {
    match (pending, answer) {
        (Pending::Tool, Answer::Allow) => json!({"behavior": "allow"}),
        (Pending::Plan, Answer::Allow) => {
            let next = json!({"type": "setMode", "mode": modes::flag(Mode::Ask), "destination": "session"});
            json!({"behavior": "allow", "updatedPermissions": [next]})
        }
        (Pending::Question { input }, Answer::Text(text)) => {
            json!({"behavior": "allow", "updatedInput": frames::with_answers(input, &text)})
        }
        (_, Answer::Deny { reason: Some(reason) }) => deny(&reason),
        _ => deny(DECLINED),
    }
}

fn deny(message: &str) -> Value {
    json!({"behavior": "deny", "message": message})
}

fn parse<'a, T: Deserialize<'a>>(json: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}

fn respond(out: &mut Output, ticket: &str, response: &Value) {
    let response = json!({"subtype": "success", "request_id": ticket, "response": response});
    out.send(&json!({"type": "control_response", "response": response}));
}
