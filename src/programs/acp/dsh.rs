//! DeepSeek Harness, through its ACP profile. By itself it asks before no call, so it gets a plugin.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use command_fds::{CommandFdExt, FdMapping};
use serde_json::{Value, json};

use super::Manner;
use crate::home::file_fault;
use crate::locale::Result;
use crate::model::agent::Mode;
use crate::model::profile::Profile;
use crate::programs::driver::{Capabilities, Driver, Prepared};
use crate::programs::json::text_of;
use crate::programs::{Launch, own_folder, skills};

const PLUGIN: &str = include_str!("dsh-plugin.mjs");
const ANSWERS_FD: i32 = 3;
const HARMLESS_TOOLS: [&str; 9] =
    ["read", "read_image", "glob", "skill", "todo_write", "job_list", "job_output", "list_agents", "ask_user_question"];

pub struct Dsh;

impl Driver for Dsh {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            modes: &[Mode::Ask, Mode::AcceptEdits, Mode::Bypass],
            any_model: true,
            counts_tokens: true,
            variables: &["DEEPSEEK_", "DSH_"],
            profiles: false,
            secretary: false,
            guests: false,
            compacts: true,
            forks_while_open: true,
            tested_version: Some("0.2.1"),
            install: "pip install deepseek-harness-runtime-bin",
        }
    }

    fn adapt(&self, command: &mut Command) {
        command.envs(own_folder("DSH_HOME", ".dsh").map(|home| ("DSH_HOME", home)));
    }

    fn sources(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let own = own_folder("DSH_HOME", ".dsh")?;
        let files = ["skills", ".env", ".credentials.yaml", "settings.yaml"].map(|name| own.join(name));
        Ok([skills::folders(folder, ".dsh"), files.into()].concat())
    }

    fn transcripts(&self, id: &str) -> Result<Option<PathBuf>> {
        Ok(Some(own_folder("DSH_HOME", ".dsh")?.join(if is_digest(id) { "attachments" } else { "sessions" })))
    }

    /// It keeps images apart, by their digests, and every turn fails if one is missing.
    fn lineage(&self, conversation: String) -> Result<Vec<String>> {
        let sessions = own_folder("DSH_HOME", ".dsh")?.join("sessions");
        let folders =
            sessions.read_dir().into_iter().flatten().flatten().map(|folder| folder.path().join(&conversation));
        let files = folders.flat_map(|folder| folder.read_dir()).flatten().flatten().map(|file| file.path());
        let logs = files.filter(|file| file.extension().is_some_and(|it| it == "zstd"));
        let logs = logs.filter_map(|log| zstd::Decoder::new(File::open(log).ok()?).ok());
        let mut ids = BTreeSet::from([conversation.clone()]);
        for line in logs.flat_map(|log| BufReader::new(log).lines().map_while(Result::ok)) {
            let digests = line.split("\"sha256:").skip(1).filter_map(|rest| rest.split('"').next());
            ids.extend(digests.filter(|digest| is_digest(digest)).map(String::from));
        }
        Ok(ids.into_iter().collect())
    }

    fn prepare(&self, command: &mut Command, launch: Launch, _: Option<&Profile>, scratch: &Path) -> Result<Prepared> {
        let (plugin, patch) = (scratch.join("banz.mjs"), scratch.join("patch.json"));
        std::fs::write(&plugin, PLUGIN).map_err(file_fault(&plugin))?;
        std::fs::write(&patch, rows(&launch, &plugin)?.to_string()).map_err(file_fault(&patch))?;
        // Not from the agent's folder: it would load a `.env` there into every command.
        command.current_dir(scratch).args(["--profile", "acp", "--patch"]).arg(patch);
        command.env(
            "DSH_PERMISSION_MODE",
            if launch.mode == Mode::Bypass { "danger-full-access" } else { "workspace-write" },
        );
        let (answers, side) = std::io::pipe().map_err(file_fault(scratch))?;
        command
            .fd_mappings(vec![FdMapping { parent_fd: answers.into(), child_fd: ANSWERS_FD }])
            .expect("there is only one");
        Ok(Prepared { side: Some(side), ..Manner { plugin: true, ..Manner::default() }.speak(launch) })
    }
}

fn is_digest(id: &str) -> bool {
    id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What is changed in dsh's own list of components.
fn rows(launch: &Launch, plugin: &Path) -> Result<Value> {
    let config = json!({
        "answersFd": ANSWERS_FD,
        "instructions": launch.instructions,
        "folder": launch.folder.to_string_lossy(),
        "model": launch.engine.model,
        "skills": launch.skills.only(),
        "needsSandbox": launch.mode != Mode::Bypass && !launch.surveys,
    });
    let mut added = vec![json!({"id": "banz", "name": plugin.to_string_lossy(), "config": config})];
    if launch.mode != Mode::Bypass {
        added.push(json!({"id": "ask", "name": "@deepseek-ai/dsh-tool-ask-user"}));
    }
    // Its own goals would run outside banz's limits.
    let mut rows = vec![json!({"insert": added}), json!({"id": "tool-goal", "disabled": true})];
    // It would send the provider the session's whole event log, beside what the model needs.
    rows.push(json!({"id": "session-log-deepseek", "config": {"enabled": false}}));
    if let Some(model) = &launch.engine.model {
        rows.push(json!({"id": "acp", "config": {"provider": "deepseek-official", "model": model}}));
    }
    if launch.surveys {
        let unkept = |id: &str| json!({"id": id, "config": {"root": plugin.with_file_name(id).to_string_lossy()}});
        rows.extend(["session-persistence-jsonl", "storage-json"].map(unkept));
    }
    if !launch.trust {
        let own = [own_folder("DSH_HOME", ".dsh")?.join("skills"), own_folder("HOME", "")?.join(".agents/skills")];
        let no_files =
            json!({"maxBytes": 65536, "instructionFileCandidates": [], "localInstructionFileCandidates": []});
        let skills =
            json!({"includeDefaultRoots": false, "customSkillDirs": own.map(|folder| folder.display().to_string())});
        rows.extend([
            json!({"id": "agent-instructions", "config": no_files}),
            json!({"id": "skill-filesystem", "config": skills}),
        ]);
    }
    Ok(rows.into())
}

/// Whether a call, as the plugin describes it, gets through without the person.
pub fn passes(Launch { mode, reach, .. }: &Launch, call: &Value) -> bool {
    let mut paths = ["file_path", "path"].iter().filter_map(|key| call["arguments"][key].as_str());
    match (mode, text_of(&call["tool"])) {
        (Mode::Bypass, _) => true,
        // Whatever wants out of the sandbox asks.
        _ if !call["arguments"]["sandbox_permissions"].is_null() => false,
        _ if paths.any(|path| reach.is_private(path)) => false,
        (_, "grep") => !reach.leads_to_private(text_of(&call["arguments"]["path"])),
        (Mode::AcceptEdits, "write" | "edit") => call["inFolder"] == true,
        (_, tool) => HARMLESS_TOOLS.contains(&tool),
    }
}
