//! What makes banz's modes true, where Claude Code's own are looser.

use std::path::{Component, Path};

use serde_json::{Value, json};

use crate::model::Word;
use crate::model::agent::Mode;
use crate::programs::Launch;

const READING_TOOLS: [&str; 8] =
    ["Read", "Glob", "Grep", "ToolSearch", "Skill", "Agent", "AskUserQuestion", "ExitPlanMode"];
const EDITING_TOOLS: [&str; 3] = ["Write", "Edit", "NotebookEdit"];

pub fn flag(mode: Mode) -> &'static str {
    match mode {
        Mode::Plan => "plan",
        Mode::Ask => "default",
        Mode::AcceptEdits => "acceptEdits",
        Mode::Auto => "auto",
        Mode::DontAsk => "dontAsk",
        Mode::Bypass => "bypassPermissions",
    }
}

pub fn from_flag(name: &str) -> Option<Mode> {
    Mode::ALL.iter().copied().find(|&mode| flag(mode) == name)
}

/// The answer to a `PreToolUse` hook. It outranks the user's own allow rules.
pub fn gate(launch: &Launch, tool: &str, input: &Value) -> Value {
    let edits = EDITING_TOOLS.contains(&tool);
    let (decision, reason) = match launch.mode {
        _ if launch.tools.is_some() && super::mcp::is_ours(tool) => return json!({}),
        _ if launch.guarded => ("ask", "Every call asks here."),
        _ if READING_TOOLS.contains(&tool) => return json!({}),
        Mode::Plan if !(edits && is_plan_file(input)) => ("deny", "Plan mode only reads. Present your plan first."),
        Mode::AcceptEdits if !edits => ("ask", "Only file edits pass without asking."),
        _ => return json!({}),
    };
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
    }})
}

fn is_plan_file(input: &Value) -> bool {
    let path = Path::new(input["file_path"].as_str().unwrap_or_default());
    let plans = super::own_home().map(|home| home.join("plans"));
    plans.is_ok_and(|plans| path.starts_with(plans)) && !path.components().any(|part| part == Component::ParentDir)
}
