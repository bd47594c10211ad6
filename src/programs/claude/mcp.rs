//! banz's MCP server. Claude Code carries its messages on the session's own pipes, so it needs
//! no process and no token, and every call is known to come from that session.

use serde_json::{Value, json};

use crate::model::secretary::tools::Tool;
use crate::programs::json::text_blocks;
use crate::programs::rpc::METHOD_NOT_FOUND;

pub const SERVER: &str = "banz";
pub const TOOL_PREFIX: &str = "mcp__banz";
const PROTOCOL_VERSION: &str = "2025-06-18";

pub enum Served {
    Reply(Value),
    Call { tool: String, arguments: Value },
}

pub fn is_ours(tool: &str) -> bool {
    tool.strip_prefix(TOOL_PREFIX).is_some_and(|rest| rest.starts_with("__"))
}

pub fn serve(tools: &[Tool], message: &Value) -> Served {
    let id = &message["id"];
    let result = match message["method"].as_str().unwrap_or_default() {
        "tools/call" => {
            let (name, arguments) = (&message["params"]["name"], &message["params"]["arguments"]);
            return Served::Call { tool: name.as_str().unwrap_or_default().into(), arguments: arguments.clone() };
        }
        "initialize" => json!({
            "protocolVersion": PROTOCOL_VERSION,
            "capabilities": {"tools": {}},
            "serverInfo": {"name": SERVER, "version": env!("CARGO_PKG_VERSION")},
        }),
        "tools/list" => {
            json!({"tools": tools.iter().map(Tool::describe).collect::<Value>()})
        }
        // The carrier wants a reply even to a notification.
        method if method == "ping" || id.is_null() => json!({}),
        _ => {
            return Served::Reply(envelope(
                id,
                "error",
                json!({"code": METHOD_NOT_FOUND, "message": "Method not found"}),
            ));
        }
    };
    Served::Reply(envelope(id, "result", result))
}

pub fn tool_result(id: &Value, result: Result<String, String>) -> Value {
    let failed = result.is_err();
    let (Ok(text) | Err(text)) = result;
    envelope(id, "result", json!({"content": text_blocks([text]), "isError": failed}))
}

fn envelope(id: &Value, field: &str, value: Value) -> Value {
    let id = if id.is_null() { json!(0) } else { id.clone() };
    json!({"mcp_response": {"jsonrpc": "2.0", "id": id, field: value}})
}
