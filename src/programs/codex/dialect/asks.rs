//! What Codex asks of banz, and how it is answered.

use serde_json::{Value, json};

use super::{AppServer, Awaited};
use crate::model::agent::Mode;
use crate::model::event::{Answer, Ask};
use crate::model::session::{Report, ToolCall};
use crate::programs::codex::items;
use crate::programs::driver::Output;
use crate::programs::json::{DECLINED, answers, declined_because, each, questions, text_blocks, text_of, tool_use};
use crate::programs::rpc;

pub enum Pending {
    Call,
    Mcp,
    Questions(Value),
}

impl AppServer {
    pub(super) fn ask(&mut self, ticket: String, method: &str, params: Value, out: &mut Output) {
        let (ask, pending) = match method {
            "item/commandExecution/requestApproval" => {
                (Ask::Tool(items::command(&params, self.plan.folder())), Pending::Call)
            }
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
            "item/tool/call" if self.launch.tools.is_some() => {
                let (tool, arguments) = (text_of(&params["tool"]).into(), params["arguments"].clone());
                return out.report(Report::Called(ToolCall {
                    ticket,
                    tool,
                    arguments,
                    has_seen_files: self.has_seen_files,
                }));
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

    pub(super) fn answer(&mut self, ticket: &str, answer: Answer, out: &mut Output) {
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
        if let Some(reason) = declined_because(&answer) {
            self.add_to_turn(text_blocks([reason]), Awaited::Nothing, out);
        }
        rpc::respond(out, ticket, result);
    }
}

pub fn give_result(ticket: &str, result: Result<String, String>, out: &mut Output) {
    let success = result.is_ok();
    let (Ok(text) | Err(text)) = result;
    rpc::respond(out, ticket, json!({"success": success, "contentItems": [{"type": "inputText", "text": text}]}));
}
