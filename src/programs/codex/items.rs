//! From Codex's items to banz's events.

use serde_json::Value;

use super::gate::as_written;
use crate::model::event::{Body, ToolUse};
use crate::programs::diff;
use crate::programs::json::{each, text_of, tool_use};

/// The call that an item stands for, if it is one.
pub fn call(item: &Value, folder: &Value) -> Option<ToolUse> {
    Some(match text_of(&item["type"]) {
        "commandExecution" => command(item, folder),
        "fileChange" => {
            let changes = each(&item["changes"]);
            let paths: Vec<_> = changes.iter().map(touched).collect();
            let titled = |change| match changes.len() {
                1 => hunks(change),
                _ => format!("--- {}\n{}", touched(change), hunks(change)),
            };
            let diff = changes.iter().map(titled).collect::<Vec<_>>().join("\n");
            ToolUse { tool: "Edit".into(), subject: paths.join(", "), rest: String::new(), diff }
        }
        "mcpToolCall" => {
            tool_use(&format!("{}.{}", text_of(&item["server"]), text_of(&item["tool"])), item["arguments"].clone())
        }
        "dynamicToolCall" => tool_use(text_of(&item["tool"]), item["arguments"].clone()),
        _ => return None,
    })
}

/// A move names both ends, or leave to edit a file would be leave to write anywhere.
fn touched(change: &Value) -> String {
    match (text_of(&change["path"]), change["kind"]["move_path"].as_str()) {
        (path, Some(target)) => format!("{path} -> {target}"),
        (path, None) if change["kind"]["type"] == "delete" => format!("{path} -> /dev/null"),
        (path, None) => path.into(),
    }
}

/// Of a file that is added or deleted, Codex gives the content instead.
fn hunks(change: &Value) -> String {
    match (text_of(&change["kind"]["type"]), text_of(&change["diff"])) {
        ("add", content) => diff::writing(content),
        ("delete", content) => diff::replacing(content, ""),
        (_, hunks) => hunks.trim_end_matches('\n').into(),
    }
}

/// From an item or from a request for approval.
pub fn command(source: &Value, folder: &Value) -> ToolUse {
    let command = as_written(text_of(&source["command"]));
    let elsewhere = source.get("cwd").filter(|&cwd| cwd != folder);
    tool_use("Bash", serde_json::json!({"command": command, "cwd": elsewhere, "reason": source["reason"]}))
}

/// What a finished item adds to the conversation.
pub fn outcome(item: &Value) -> Option<Body> {
    let joined =
        |parts: &Value, field: fn(&Value) -> &str| each(parts).iter().map(field).collect::<Vec<_>>().join("\n");
    let result = |text: String| {
        let failed = item["status"] != "completed" || item["exitCode"].as_i64().is_some_and(|code| code != 0);
        let text = if text.is_empty() { text_of(&item["status"]).into() } else { text };
        Some(Body::ToolResult { id: text_of(&item["id"]).into(), text, failed })
    };
    match text_of(&item["type"]) {
        "agentMessage" => Some(message(item)).filter(|text| !text.is_empty()).map(|text| Body::Assistant { text }),
        "reasoning" => {
            Some(joined(&item["summary"], text_of)).filter(|text| !text.is_empty()).map(|text| Body::Thinking { text })
        }
        "commandExecution" => result(text_of(&item["aggregatedOutput"]).into()),
        "fileChange" => result(String::new()),
        "dynamicToolCall" => result(joined(&item["contentItems"], |part| text_of(&part["text"]))),
        "mcpToolCall" => result(
            joined(&item["result"]["content"], |part| text_of(&part["text"])) + text_of(&item["error"]["message"]),
        ),
        _ => None,
    }
}

/// A message can carry questions that don't hold up the turn. The next message answers them.
fn message(item: &Value) -> String {
    let mut lines = vec![text_of(&item["text"]).to_owned()];
    for question in each(&item["questions"]).iter().filter(|it| !text_of(&item["text"]).contains(text_of(&it["title"])))
    {
        lines.push(text_of(&question["title"]).into());
        lines.extend(each(&question["options"]).iter().map(|option| format!("  - {}", text_of(option))));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edit(diff: &str, move_path: Option<&str>) -> ToolUse {
        let change = json!({"path": "/repo/a", "kind": {"type": "update", "move_path": move_path}, "diff": diff});
        call(&json!({"type": "fileChange", "changes": [change]}), &Value::Null).unwrap()
    }

    #[test]
    fn leave_to_edit_a_file_does_not_cover_moving_it() {
        let (plain, moved) = (edit("+1", None), edit("+1", Some("/repo/b")));
        assert_eq!(plain.likeness(""), edit("+2", None).likeness(""));
        assert_ne!(plain.likeness(""), moved.likeness(""));
        assert_ne!(moved.likeness(""), edit("+1", Some("/elsewhere/b")).likeness(""));
        assert_eq!(moved.summary(), "Edit: /repo/a -> /repo/b");
    }
}
