//! What the program asks of banz, and how it is answered.

use serde_json::{Value, json};

use super::StreamJson;
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask};
use crate::model::session::{Report, ToolCall};
use crate::programs::claude::mcp::{self, Served};
use crate::programs::claude::{frames, modes};
use crate::programs::driver::Output;
use crate::programs::json::{DECLINED, each, questions, remove, text_of, tool_use};

const QUESTION_TOOL: &str = "AskUserQuestion";
const PLAN_TOOL: &str = "ExitPlanMode";
const NOBODY_TO_ASK: &str = "Nobody is there to ask. Use your own judgement.";

/// What the reply to one of the program's open requests needs.
pub enum Pending {
    Tool,
    Plan,
    Question { input: Value },
    Mcp { id: Value },
}

impl StreamJson {
    pub(super) fn answer(&mut self, ticket: &str, answer: Answer, out: &mut Output) {
        if let Some(pending) = self.pending.remove(ticket) {
            respond(out, ticket, &verdict(pending, answer));
        }
    }

    pub(super) fn give_result(&mut self, ticket: &str, result: Result<String, String>, out: &mut Output) {
        if let Some(Pending::Mcp { id }) = self.pending.remove(ticket) {
            respond(out, ticket, &mcp::tool_result(&id, result));
        }
    }

    pub(super) fn hear_request(&mut self, ticket: String, mut frame: Value, out: &mut Output) {
        let mut request = remove(&mut frame, "request");
        match (text_of(&request["subtype"]), self.launch.tools) {
            ("can_use_tool", _) => {
                let input = remove(&mut request, "input");
                self.ask(ticket, text_of(&request["tool_name"]), input, out);
            }
            ("hook_callback", _) => {
                let call = &request["input"];
                respond(out, &ticket, &modes::gate(&self.launch, text_of(&call["tool_name"]), &call["tool_input"]));
            }
            ("mcp_message", Some(tools)) => match mcp::serve(tools, &request["message"]) {
                Served::Reply(reply) => respond(out, &ticket, &reply),
                Served::Call { tool, arguments } => {
                    self.pending.insert(ticket.clone(), Pending::Mcp { id: request["message"]["id"].clone() });
                    out.report(Report::Called(ToolCall { ticket, tool, arguments, has_seen_files: false }));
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
            (Some(_), ..) if mcp::is_ours(tool) => Some(json!({"behavior": "allow"})),
            (Some(_), ..) if self.launch.confined => Some(deny("Only banz's own tools are available.")),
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

fn respond(out: &mut Output, ticket: &str, response: &Value) {
    let response = json!({"subtype": "success", "request_id": ticket, "response": response});
    out.send(&json!({"type": "control_response", "response": response}));
}
