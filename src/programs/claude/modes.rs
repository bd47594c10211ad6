//! What makes banz's modes true, where Claude Code's own are looser.

use std::path::{Component, Path};

use serde_json::{Value, json};

use crate::model::Word;
use crate::model::agent::Mode;
use crate::programs::Launch;
use crate::programs::json::text_of;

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
    let (reads, edits) = (READING_TOOLS.contains(&tool), EDITING_TOOLS.contains(&tool));
    let (decision, reason) = match launch.mode {
        _ if launch.tools.is_some() && super::mcp::is_ours(tool) => return json!({}),
        _ if launch.guarded => ("ask", "Every call asks here."),
        Mode::Bypass => return json!({}),
        Mode::Plan if !(reads || edits && is_plan_file(input)) => {
            ("deny", "Plan mode only reads. Present your plan first.")
        }
        mode if reaches_banz(launch, tool, input) => (
            if mode == Mode::DontAsk { "deny" } else { "ask" },
            "This could reach banz's own folder, which holds its keys.",
        ),
        Mode::AcceptEdits if !(reads || edits) => ("ask", "Only file edits pass without asking."),
        _ => return json!({}),
    };
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
    }})
}

fn reaches_banz(Launch { reach, mode, .. }: &Launch, tool: &str, input: &Value) -> bool {
    match (tool, input["command"].as_str()) {
        ("Grep", _) => reach.leads_to_private(text_of(&input["path"])),
        // A command that only reads in the folder would pass. In `auto`, so may any other.
        (_, Some(command)) => reach.is_private_named_in(command) || *mode != Mode::Auto && reach.leads_to_private(""),
        _ => ["file_path", "notebook_path", "path"]
            .iter()
            .filter_map(|key| input[key].as_str())
            .any(|path| reach.is_private(path)),
    }
}

fn is_plan_file(input: &Value) -> bool {
    let path = Path::new(input["file_path"].as_str().unwrap_or_default());
    let plans = super::own_home().map(|home| home.join("plans"));
    plans.is_ok_and(|plans| path.starts_with(plans)) && !path.components().any(|part| part == Component::ParentDir)
}
