//! Claude Code, over its stream-json protocol. Tested with the version that `scripts/setup` pins.

mod dialect;
mod frames;
mod mcp;
mod modes;

use std::path::PathBuf;
use std::process::Command;

use self::dialect::StreamJson;
use super::{Dialect, Driver, Launch, Transcript};
use crate::locale::Result;
use crate::model::profile::Profile;
use crate::phrase;

/// With these the model would schedule itself, address other sessions, or change its folder or
/// mode behind banz's back.
const WITHHELD_TOOLS: &str = "CronCreate,ScheduleWakeup,SendMessage,ListAgents,EnterWorktree,EnterPlanMode";
/// Both close a way to run commands that no hook sees.
const SETTINGS: &str = r#"{"useAutoModeDuringPlan":false,"disableSkillShellExecution":true}"#;
/// Inherited variables that would send a profile's turns elsewhere, or with another key.
const PROVIDER_VARIABLES: [&str; 6] = [
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_CUSTOM_HEADERS",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
];

pub struct Claude;

impl Driver for Claude {
    fn efforts(&self) -> &'static [&'static str] {
        &["low", "medium", "high", "xhigh", "max"]
    }

    fn login_probe(&self) -> &'static [&'static str] {
        &["auth", "status"]
    }

    fn prepare(
        &self,
        command: &mut Command,
        mut launch: Launch,
        profile: Option<&Profile>,
    ) -> Result<Box<dyn Dialect>> {
        command.args(["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]);
        command.args(["--permission-prompt-tool", "stdio", "--include-partial-messages"]);
        command.args(["--permission-mode", modes::flag(launch.mode)]);
        // Otherwise a resumed session would keep its first instructions.
        command.args(["--system-prompt-snapshot", "off", "--settings", SETTINGS]);
        command.args(["--setting-sources", if launch.trust { "user,project,local" } else { "user" }]);
        match launch.tools {
            Some(_) => command.args(["--tools", "", "--strict-mcp-config", "--allowedTools", mcp::TOOL_PREFIX]),
            None => command.args(["--allowedTools", "Glob(./**),Grep(./**)", "--disallowedTools", WITHHELD_TOOLS]),
        };
        // Joined with `=`, so that a value can't be read as a flag.
        command.args(launch.engine.model.iter().map(|model| format!("--model={model}")));
        command.args(launch.engine.effort.iter().map(|effort| format!("--effort={effort}")));

        // Otherwise a kill early in a turn would leave the turn's message out of the transcript.
        command.env("CLAUDE_CODE_EAGER_FLUSH", "1");
        // The file decides, since it can be deleted, or appear just before a crash.
        let conversation = launch.conversation.clone().unwrap_or_else(|| launch.session.to_string());
        if find_transcript(&conversation)?.is_some() {
            command.args(["--resume", &conversation]);
            launch.recollection = None;
        } else {
            command.args(["--session-id", &conversation]);
        }

        if let Some(profile) = profile {
            PROVIDER_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
            command.env("ANTHROPIC_BASE_URL", &profile.base_url).env("ANTHROPIC_API_KEY", &profile.key.0);
            command.envs(profile.model.iter().map(|model| ("ANTHROPIC_MODEL", model)));
            // Without it the user's settings win, and the profile's key goes to their endpoint.
            command.env("CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", "1");
        }
        Ok(Box::new(StreamJson::new(launch)))
    }

    fn transcript(&self, conversation: &str) -> Result<Transcript> {
        // It resumes a transcript from any folder under `projects`, and appends to it there.
        let folder = find_transcript(conversation)?.unwrap_or(projects()?.join("banz"));
        Ok(Transcript { folder, conversation: conversation.into() })
    }
}

fn projects() -> Result<PathBuf> {
    let chosen = std::env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    let folder = chosen.or_else(|| Some(std::env::home_dir()?.join(".claude")));
    folder.map(|folder| folder.join("projects")).ok_or_else(|| phrase!("no-home"))
}

/// The folder that holds the conversation's main file.
fn find_transcript(conversation: &str) -> Result<Option<PathBuf>> {
    if uuid::Uuid::try_parse(conversation).is_err() {
        return Err(phrase!("transcript-damaged", name = conversation));
    }
    let file = format!("{conversation}.jsonl");
    let mut folders = projects()?.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    Ok(folders.find(|folder| folder.join(&file).is_file()))
}
