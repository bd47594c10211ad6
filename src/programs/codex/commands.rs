//! Commands that Codex has in its own terminal, and that its server leaves to the client.

use jiff::Timestamp;
use serde_json::Value;

use crate::programs::json::{count, each, text_of};

pub const COMMANDS: [(&str, &str); 3] = [
    ("context", "Show how full the context is"),
    ("usage", "Show the tokens used, and the account's limits"),
    ("mcp", "Show the MCP servers"),
];

/// From the latest `tokenUsage`.
pub fn context(usage: &Value) -> String {
    match (count(&usage["last"]["totalTokens"]), count(&usage["modelContextWindow"])) {
        (_, 0) => "The context hasn't been measured yet.".into(),
        (used, size) => format!("Context: {used} of {size} tokens ({}%)", used.saturating_mul(100) / size),
    }
}

/// Only a login with ChatGPT has limits.
pub fn usage(usage: &Value, limits: &Value) -> String {
    let [input, cached, output] =
        ["inputTokens", "cachedInputTokens", "outputTokens"].map(|it| count(&usage["total"][it]));
    let window = |window: &Value| {
        let resets = Timestamp::from_second(window["resetsAt"].as_i64()?).ok()?;
        let hours = count(&window["windowDurationMins"]) / 60;
        Some(format!("\nLimit for {hours} h: {}% used, until {resets}", window["usedPercent"]))
    };
    let windows: String = ["primary", "secondary"].iter().filter_map(|it| window(&limits["rateLimits"][it])).collect();
    format!("Total tokens: {input} in ({cached} of them cached), {output} out{windows}")
}

pub fn mcp(listing: &Value) -> String {
    let server = |server: &Value| {
        let tools = server["tools"].as_object().map_or(0, |tools| tools.len());
        let [name, status, error] = ["name", "runtimeStatus", "toolsError"].map(|field| text_of(&server[field]));
        format!("- {name}: {status}, {tools} tools {error}").trim_end().to_owned()
    };
    match each(&listing["data"]) {
        [] => "No MCP servers are set up.".into(),
        servers => servers.iter().map(server).collect::<Vec<_>>().join("\n"),
    }
}
