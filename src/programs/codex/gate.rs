//! What makes `plan` and `ask` true on Codex.
//!
//! A user's rule that allows a command by its first words skips both the question and the
//! sandbox, and Codex has no switch to ignore such rules. So a hook, which is banz itself, puts a
//! command that does nothing in front of every other. Then no rule matches.

use std::path::Path;
use std::process::ExitCode;

use serde_json::{Value, json};

use crate::programs::json::{each, text_of};

const HOOK_ARGUMENT: &str = "--codex-hook";
const PREFIX: &str = ":; ";

/// Settings for the process, as `-c` takes them.
pub fn settings(banz: &Path) -> [String; 2] {
    let banz = banz.to_string_lossy().replace('\'', r"'\''");
    // Only exit code 2, with words on standard error, keeps the command from running.
    let hook = toml::Value::from(format!("'{banz}' {HOOK_ARGUMENT} || {{ echo \"banz's gate failed\" >&2; exit 2; }}"));
    let hooks = format!(r#"hooks.PreToolUse=[{{matcher="^Bash$",hooks=[{{type="command",command={hook}}}]}}]"#);
    ["features.hooks=true".into(), hooks]
}

/// `None` unless Codex has started this process as its hook.
pub fn run_as_hook() -> Option<ExitCode> {
    std::env::args_os().nth(1).filter(|argument| argument == HOOK_ARGUMENT)?;
    let call: Value = serde_json::from_reader(std::io::stdin()).unwrap_or_default();
    let Some(command) = call["tool_input"]["command"].as_str() else { return Some(ExitCode::FAILURE) };
    // Codex turns that into an edit, which asks by itself.
    if !command.starts_with("apply_patch ") {
        let input = json!({"command": format!("{PREFIX}{command}")});
        let output = json!({"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": input});
        println!("{}", json!({"hookSpecificOutput": output}));
    }
    Some(ExitCode::SUCCESS)
}

/// A command as the model wrote it: without the shell around it, and without our prefix.
pub fn as_written(command: &str) -> String {
    match shlex::split(command).as_deref() {
        Some([shell, flag, script]) if shell.ends_with("sh") && matches!(&**flag, "-c" | "-lc") => {
            script.strip_prefix(PREFIX).unwrap_or(script).into()
        }
        _ => command.into(),
    }
}

/// From `hooks/list`: trusts our hook, and turns off its rivals.
pub fn hook_states(listing: &Value) -> Value {
    let state = |hook: &Value| match is_ours(hook) {
        true => Some(json!({"trusted_hash": hook["currentHash"]})),
        false => is_rival(hook).then(|| json!({"enabled": false})),
    };
    hooks(listing).iter().filter_map(|hook| Some((text_of(&hook["key"]), state(hook)?))).collect()
}

/// From a thread's `hooks/list`. Codex skips a hook that it doesn't trust, without a word.
pub fn is_in_force(listing: &Value) -> bool {
    let enabled = || hooks(listing).iter().filter(|hook| hook["enabled"] != false);
    enabled().any(|hook| is_ours(hook) && hook["trustStatus"] == "trusted") && !enabled().any(is_rival)
}

/// A hook that could approve in the person's place, or take our prefix off a command.
fn is_rival(hook: &Value) -> bool {
    !is_ours(hook) && matches!(text_of(&hook["eventName"]), "permissionRequest" | "preToolUse")
}

fn hooks(listing: &Value) -> &[Value] {
    each(&listing["data"][0]["hooks"])
}

fn is_ours(hook: &Value) -> bool {
    hook["source"] == "sessionFlags"
}
