//! Claude Code, over its stream-json protocol.

mod dialect;
mod frames;
mod mcp;
mod modes;
mod survey;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use self::dialect::StreamJson;
use self::survey::Survey;
use super::driver::{Capabilities, Driver, Prepared};
use super::import::Remark;
use super::json::words_in;
use super::{Launch, own_folder};
use crate::home::{file_fault, replace_file};
use crate::locale::Result;
use crate::model::Word;
use crate::model::agent::Mode;
use crate::model::profile::Profile;
use crate::phrase;

/// With these the model would schedule itself, address other sessions, or change its folder or
/// mode behind banz's back.
const WITHHELD_TOOLS: &str = "CronCreate,ScheduleWakeup,SendMessage,ListAgents,EnterWorktree,EnterPlanMode";
/// The others look at a file before they ask, and their errors tell what they saw.
const GUEST_TOOLS: &str = "Bash,Read,AskUserQuestion";
const SECRETARY_TOOLS: &str = "Bash,Read,Write,Edit,Glob,Grep,WebFetch,WebSearch";
/// With these it gives the model nothing of the user's unasked.
const RETICENCE: [&str; 4] = [
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS",
];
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
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            modes: Mode::ALL,
            any_model: true,
            counts_tokens: true,
            variables: &["ANTHROPIC_", "CLAUDE_"],
            profiles: true,
            secretary: true,
            guests: true,
            compacts: true,
            forks_while_open: true,
            tested_version: Some("2.1.358"),
            install: "npm install -g @anthropic-ai/claude-code",
        }
    }

    fn sources(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let roots = folder.ancestors().map(|folder| folder.join(".claude")).chain([own_home()?]);
        let names = ["skills", "commands", "settings.json", "settings.local.json", ".credentials.json"];
        Ok(roots.flat_map(|root| names.map(|name| root.join(name))).collect())
    }

    fn prepare(
        &self,
        command: &mut Command,
        mut launch: Launch,
        profile: Option<&Profile>,
        _: &Path,
    ) -> Result<Prepared> {
        command.args(["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]);
        command.args(["--permission-prompt-tool", "stdio", "--include-partial-messages"]);
        command.args(["--permission-mode", modes::flag(if launch.guarded { Mode::Ask } else { launch.mode })]);
        // Otherwise a resumed session would keep its first instructions.
        command.args(["--system-prompt-snapshot", "off", "--settings", &settings(&launch)]);
        command.args(["--setting-sources", if launch.trust { "user,project,local" } else { "user" }]);
        match (launch.guarded, launch.tools) {
            (false, _) => {
                command.args(["--allowedTools", "Glob(./**),Grep(./**)", "--disallowedTools", WITHHELD_TOOLS])
            }
            (true, None) => command.args(["--tools", GUEST_TOOLS]),
            (true, Some(_)) => command.args([
                "--tools",
                if launch.confined { "" } else { SECRETARY_TOOLS },
                "--allowedTools",
                mcp::TOOL_PREFIX,
            ]),
        };
        if launch.guarded {
            command.arg("--strict-mcp-config").envs(RETICENCE.map(|name| (name, "1")));
        }
        let fallback =
            profile.and_then(|profile| profile.model.clone()).or_else(|| launch.undoes_a_choice().then(own_model));
        // Joined with `=`, so that a value can't be read as a flag.
        command.args(launch.engine.model.clone().or(fallback).map(|model| format!("--model={model}")));
        command.args(launch.engine.effort.iter().map(|effort| format!("--effort={effort}")));

        // An `@path` among a command's arguments would inline that file unasked.
        command.env("CLAUDE_CODE_DISABLE_FILE_MENTIONS", "1");
        // Otherwise an older model would answer what the chosen one refuses, and the turn would pass for a success.
        command.env("CLAUDE_CODE_NO_MODEL_FALLBACK", "1");
        if let Some(profile) = profile {
            PROVIDER_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
            command.env("ANTHROPIC_BASE_URL", &profile.base_url).env("ANTHROPIC_API_KEY", &profile.key.0);
            // Without it the user's settings win, and the profile's key goes to their endpoint.
            command.env("CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", "1");
        }
        if launch.surveys {
            command.args(["--no-session-persistence", "--strict-mcp-config"]);
            return Ok(Survey::default().into());
        }

        // Otherwise a kill early in a turn would leave the turn's message out of the transcript.
        command.env("CLAUDE_CODE_EAGER_FLUSH", "1");
        // Its own way to fork would wait for the first turn, by when the source may have moved on.
        let mut news = None;
        if let Some(source) = launch.borrowed()
            && let Some(folder) = find_transcript(source)?
        {
            let (source, id) = (folder.join(format!("{source}.jsonl")), launch.new_conversation_id());
            replace_file(&folder.join(format!("{id}.jsonl")), File::open(&source).map_err(file_fault(&source))?)?;
            news = launch.forked(&id);
        }
        // The file decides, since it can be deleted, or appear just before a crash.
        let conversation =
            launch.conversation.as_ref().map_or_else(|| launch.new_conversation_id(), |it| it.id.clone());
        if find_transcript(&conversation)?.is_some() {
            command.args(["--resume", &conversation]);
            launch.resumed();
        } else {
            command.args(["--session-id", &conversation]);
            news = launch.begun_anew();
        }

        Ok(StreamJson::new(launch, news).into())
    }

    fn own_transcripts(&self) -> Result<Option<PathBuf>> {
        projects().map(Some)
    }

    fn remark(&self, line: &Value) -> Remark {
        let is_aside = ["isSidechain", "isMeta", "isCompactSummary"].iter().any(|mark| line[mark] == true);
        let said_by = |role| words_in(&line["message"]["content"]).filter(|_| line["type"] == role && !is_aside);
        // It notes its own slash commands as the user's messages.
        let user =
            said_by("user").filter(|text| !text.starts_with("<command-") && !text.starts_with("<local-command-"));
        Remark { folder: line["cwd"].as_str().map(String::from), user, assistant: said_by("assistant") }
    }

    fn transcripts(&self, conversation: &str) -> Result<Option<PathBuf>> {
        // It resumes a transcript from any folder under `projects`, and appends to it there.
        Ok(Some(find_transcript(conversation)?.unwrap_or(projects()?.join("banz"))))
    }
}

fn settings(launch: &Launch) -> String {
    // Both close a way to run commands that no hook sees.
    let mut settings = json!({"useAutoModeDuringPlan": false, "disableSkillShellExecution": true});
    launch.skills_off.iter().for_each(|skill| settings["skillOverrides"][skill] = "off".into());
    if let Some(folder) = &launch.attachments {
        settings["permissions"] = json!({"allow": [format!("Read(/{}/**)", folder.display())]});
    }
    // The user's own could approve a call that has to ask, or add to the model's context.
    if launch.surveys || launch.guarded {
        settings["disableAllHooks"] = true.into();
    }
    settings.to_string()
}

fn own_home() -> Result<PathBuf> {
    own_folder("CLAUDE_CONFIG_DIR", ".claude")
}

fn projects() -> Result<PathBuf> {
    Ok(own_home()?.join("projects"))
}

/// The model that it would take by itself. To it, `default` means the built-in one, not the user's.
fn own_model() -> String {
    let in_settings = || {
        let settings: Value =
            serde_json::from_slice(&std::fs::read(own_home().ok()?.join("settings.json")).ok()?).ok()?;
        settings["model"].as_str().map(String::from)
    };
    std::env::var("ANTHROPIC_MODEL").ok().or_else(in_settings).unwrap_or_else(|| "default".into())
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
