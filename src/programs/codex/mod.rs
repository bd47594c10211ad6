//! Codex, through `codex app-server`.

mod commands;
mod dialect;
mod gate;
mod items;
mod spending;
mod survey;
mod thread;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use self::dialect::AppServer;
pub use self::gate::run_as_hook;
use self::survey::Survey;
use self::thread::ThreadPlan;
use super::driver::{Capabilities, Driver, Prepared};
use super::import::Remark;
use super::json::{text_of, words_in};
use super::{Launch, own_folder, skills};
use crate::locale::Result;
use crate::model::agent::Mode;
use crate::model::profile::Profile;

pub struct Codex {
    /// This very program, which Codex runs as a hook. Noted early: an upgrade replaces the file.
    banz: PathBuf,
}

impl Codex {
    pub fn new() -> Self {
        Self { banz: std::env::current_exe().unwrap_or_else(|_| "banz".into()) }
    }
}

impl Driver for Codex {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            modes: &[Mode::Plan, Mode::Ask, Mode::Bypass],
            any_model: true,
            counts_tokens: true,
            variables: &["CODEX_"],
            profiles: true,
            secretary: true,
            guests: false,
            compacts: true,
            forks_while_open: true,
            tested_version: Some("0.177.4"),
            install: "npm install -g @openai/codex",
        }
    }

    fn sources(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let own = own_folder("CODEX_HOME", ".codex")?;
        let files = [own.join("config.toml"), own.join("auth.json"), folder.join(".codex/config.toml")];
        Ok([skills::folders(folder, ".codex"), files.into()].concat())
    }

    fn own_transcripts(&self) -> Result<Option<PathBuf>> {
        threads().map(Some)
    }

    fn remark(&self, line: &Value) -> Remark {
        let payload = &line["payload"];
        // The second form is that of a thread with its legacy history.
        let said_as = |item, event| match text_of(&payload["type"]) {
            "item_completed" if payload["item"]["type"] == item => words_in(&payload["item"]["content"]),
            kind => words_in(&payload["message"]).filter(|_| kind == event && line["type"] == "event_msg"),
        };
        // A subagent's source is an object.
        let folder =
            payload["cwd"].as_str().filter(|_| line["type"] == "session_meta" && !payload["source"].is_object());
        Remark {
            folder: folder.map(String::from),
            user: said_as("UserMessage", "user_message"),
            assistant: said_as("AgentMessage", "agent_message"),
        }
    }

    fn transcripts(&self, _: &str) -> Result<Option<PathBuf>> {
        threads().map(Some)
    }

    /// A fork's file only points at its parent's.
    fn lineage(&self, thread: String) -> Result<Vec<String>> {
        let files: Vec<_> =
            walkdir::WalkDir::new(threads()?).into_iter().flatten().map(|file| file.into_path()).collect();
        let parent = |thread: &String| {
            let file = files.iter().find(|file| file.to_string_lossy().ends_with(&format!("{thread}.jsonl")))?;
            let first: Value = BufReader::new(File::open(file).ok()?).lines().next()?.ok()?.parse().ok()?;
            first["payload"]["history_base"]["thread_id"].as_str().map(String::from)
        };
        Ok(std::iter::successors(Some(thread), parent).take(files.len() + 1).collect())
    }

    fn prepare(&self, command: &mut Command, launch: Launch, profile: Option<&Profile>, _: &Path) -> Result<Prepared> {
        let plan = ThreadPlan::new(&launch, profile);
        command.args(["app-server", "-c", &plan.trust_setting()]);
        if launch.surveys {
            return Ok(Survey::new(plan).into());
        }
        if launch.mode != Mode::Bypass {
            gate::settings(&self.banz).iter().for_each(|setting| _ = command.arg("-c").arg(setting));
        }
        Ok(AppServer::new(plan, launch).into())
    }
}

fn threads() -> Result<PathBuf> {
    Ok(own_folder("CODEX_HOME", ".codex")?.join("sessions"))
}
