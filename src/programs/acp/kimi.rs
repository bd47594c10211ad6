//! Kimi Code, through `kimi acp`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::Manner;
use super::kimi_sessions::relocate;
use crate::home::{file_fault, replace_file};
use crate::locale::Result;
use crate::model::agent::Mode;
use crate::model::profile::Profile;
use crate::programs::driver::{Capabilities, Driver, Prepared};
use crate::programs::{Launch, own_folder, skills};

/// Not a slip: Kimi's `yolo` asks about what is risky, and its `auto` asks about nothing.
const MODE_IDS: &[(Mode, &str)] =
    &[(Mode::Plan, "plan"), (Mode::Ask, "default"), (Mode::Auto, "yolo"), (Mode::Bypass, "auto")];
const HOME_VARIABLE: &str = "KIMI_CODE_HOME";
const CONFIG_FILE: &str = "config.toml";
/// By these its processes take turns to renew an account's login.
const LOGIN_LOCKS: &str = "oauth";
const TRUSTED_FOLDERS: &str = "workspace-trust";
const TRUST_VARIABLE: &str = "KIMI_CODE_TRUST_WORKSPACE";

/// All else that it announces is a skill.
const COMMANDS: [&str; 6] = ["compact", "status", "usage", "mcp", "tasks", "help"];

pub struct Kimi;

impl Driver for Kimi {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            modes: &[Mode::Plan, Mode::Ask, Mode::Auto, Mode::Bypass],
            any_model: false,
            counts_tokens: true,
            variables: &["KIMI_"],
            profiles: false,
            secretary: false,
            guests: false,
            compacts: true,
            forks_while_open: false,
            tested_version: Some("2.11.1"),
            install: "npm install -g @moonshot-ai/kimi-code",
        }
    }

    fn sources(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let own = own_home()?;
        let files = ["skills", CONFIG_FILE, "credentials"].map(|name| own.join(name));
        Ok([skills::folders(folder, ".kimi-code"), files.into()].concat())
    }

    fn transcripts(&self, _: &str) -> Result<Option<PathBuf>> {
        Ok(Some(own_home()?.join("sessions")))
    }

    fn prepare(
        &self,
        command: &mut Command,
        mut launch: Launch,
        _: Option<&Profile>,
        scratch: &Path,
    ) -> Result<Prepared> {
        command.arg("acp").env("KIMI_CODE_NO_AUTO_UPDATE", "1").env_remove(TRUST_VARIABLE);
        let own = own_home()?;
        let (plans, skill_rules) = (launch.mode == Mode::Plan, launch.skill_rules(".kimi-code"));
        if has_rules(launch.mode) && !launch.surveys || !skill_rules.is_empty() {
            let config = mirror(&own, scratch, launch.mode, &skill_rules).map_err(file_fault(&own))?;
            replace_file(&scratch.join(CONFIG_FILE), config.to_string().as_bytes())?;
            command.env(HOME_VARIABLE, scratch);
        }
        if launch.trust && !plans && !launch.surveys {
            command.env(TRUST_VARIABLE, "1");
        }
        let (sessions, folder) = (own.join("sessions"), launch.folder.to_string_lossy());
        if let Some(earlier) = &mut launch.conversation {
            if !earlier.borrowed {
                earlier.folder = folder.into();
            }
            // Also a fork's source: Kimi files one under its repository, and a mirror forgets which that was.
            relocate(&sessions, &earlier.id, &earlier.folder).map_err(file_fault(&sessions))?;
        }
        let journals = Some(sessions);
        Ok(Manner { mode_ids: MODE_IDS, plugin: false, announces_skills: true, journals }.speak(launch))
    }
}

/// Whether it is started with rules that no other mode should have.
pub fn has_rules(mode: Mode) -> bool {
    matches!(mode, Mode::Plan | Mode::Ask)
}

fn own_home() -> Result<PathBuf> {
    own_folder(HOME_VARIABLE, ".kimi-code")
}

/// The skill that an announced command runs, if it isn't one of Kimi's own.
pub fn skill(command: &str) -> Option<&str> {
    (!COMMANDS.contains(&command)).then(|| command.strip_prefix("skill:").unwrap_or(command))
}

/// How a compaction ended, if that is what this text says: the tokens before and after.
pub fn compaction(text: &str) -> Option<Result<[u64; 2], &str>> {
    let number = |label| text.split_once(label)?.1.lines().next()?.trim().replace(',', "").parse().ok();
    match number("Tokens before:").zip(number("Tokens after:")) {
        Some(tokens) => Some(Ok(tokens.into())),
        None => ["failed", "cancelled", "blocked"].iter().any(|word| text.contains(word)).then_some(Err(text)),
    }
}

/// Some things can only be said in its configuration file. So it gets a home of links to the
/// user's, and this returns the changed copy of that. In plan mode no folder is trusted to bring rules.
fn mirror(own: &Path, mirror: &Path, mode: Mode, skill_rules: &[Value]) -> io::Result<toml::Table> {
    let plans = mode == Mode::Plan;
    // What it would otherwise create in the mirror, and so lose.
    ["sessions", LOGIN_LOCKS].into_iter().try_for_each(|name| std::fs::create_dir_all(own.join(name)))?;
    let mut config = toml::Table::new();
    for entry in own.read_dir()? {
        let name = entry?.file_name();
        if name == CONFIG_FILE {
            // The parser's own message could quote a key.
            config = std::fs::read_to_string(own.join(name))?
                .parse()
                .map_err(|_| io::Error::other("config.toml isn't valid TOML"))?;
        } else if !plans || name != TRUSTED_FOLDERS {
            std::os::unix::fs::symlink(own.join(&name), mirror.join(name))?;
        }
    }
    if plans {
        tighten(&mut config);
    }
    if has_rules(mode) {
        // In a git work tree it would edit unasked, its own rules and MCP servers included.
        edit_list(&mut config, ["permission", "rules"], |rules| rules.extend(["Write", "Edit"].map(asking)));
    }
    let off = skill_rules.iter().filter_map(|rule| toml::Table::try_from(rule).ok());
    edit_list(&mut config, ["skills", "config"], |rules| rules.extend(off));
    Ok(config)
}

/// In plan mode Kimi would still run whatever a rule or the user's default mode allows.
fn tighten(config: &mut toml::Table) {
    config.retain(|key, _| !matches!(key, "default_plan_mode" | "default_permission_mode" | "default_yolo"));
    config.get_mut("permission").and_then(|it| it.as_table_mut()?.remove("allow"));
    edit_list(config, ["permission", "rules"], |rules| {
        rules.retain(|rule| rule.get("decision") != Some(&"allow".into()));
        // A subagent isn't in plan mode. Once these ask, banz refuses them.
        rules.splice(0..0, ["Agent", "AgentSwarm"].map(asking));
    });
}

fn asking(tool: &str) -> toml::Table {
    toml::toml! { decision = "ask" pattern = tool }
}

fn edit_list(config: &mut toml::Table, [section, key]: [&str; 2], edit: impl FnOnce(&mut Vec<toml::Table>)) {
    let mut table: toml::Table = config.remove(section).and_then(|it| it.try_into().ok()).unwrap_or_default();
    let mut list = table.remove(key).and_then(|it| it.try_into().ok()).unwrap_or_default();
    edit(&mut list);
    table.insert(key.into(), list.into());
    config.insert(section.into(), table.into());
}
