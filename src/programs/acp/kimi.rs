//! Kimi Code, through `kimi acp`.

use std::io;
use std::path::Path;
use std::process::Command;

use super::{Acp, Manner};
use crate::home::file_fault;
use crate::locale::Result;
use crate::model::agent::Mode;
use crate::model::profile::Profile;
use crate::programs::driver::{Capabilities, Driver, Prepared};
use crate::programs::{Launch, own_folder};

/// Not a slip: Kimi's `yolo` asks about what is risky, and its `auto` asks about nothing.
const MODE_IDS: &[(Mode, &str)] =
    &[(Mode::Plan, "plan"), (Mode::Ask, "default"), (Mode::Auto, "yolo"), (Mode::Bypass, "auto")];
const HOME_VARIABLE: &str = "KIMI_CODE_HOME";
const CONFIG_FILE: &str = "config.toml";
const TRUSTED_FOLDERS: &str = "workspace-trust";
const TRUST_VARIABLE: &str = "KIMI_CODE_TRUST_WORKSPACE";

pub struct Kimi;

impl Driver for Kimi {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            modes: &[Mode::Plan, Mode::Ask, Mode::Auto, Mode::Bypass],
            efforts: None,
            profiles: false,
            compacts: true,
            forks_while_open: false,
            tested_version: Some("2.11.1"),
            install: "npm install -g @moonshot-ai/kimi-code",
        }
    }

    fn prepare(&self, command: &mut Command, launch: Launch, _: Option<&Profile>, scratch: &Path) -> Result<Prepared> {
        command.arg("acp").env("KIMI_CODE_NO_AUTO_UPDATE", "1").env_remove(TRUST_VARIABLE);
        if launch.mode == Mode::Plan {
            let own = own_folder(HOME_VARIABLE, ".kimi-code")?;
            mirror_for_planning(&own, scratch).map_err(file_fault(&own))?;
            command.env(HOME_VARIABLE, scratch);
        } else if launch.trust {
            command.env(TRUST_VARIABLE, "1");
        }
        Ok(Acp::new(launch, Manner { mode_ids: MODE_IDS, plugin: false }).into())
    }
}

/// How a compaction ended, if that is what this text says: the tokens before and after.
pub fn compaction(text: &str) -> Option<Result<[u64; 2], &str>> {
    let number = |label| text.split_once(label)?.1.lines().next()?.trim().replace(',', "").parse().ok();
    match number("Tokens before:").zip(number("Tokens after:")) {
        Some(tokens) => Some(Ok(tokens.into())),
        None => ["failed", "cancelled", "blocked"].iter().any(|word| text.contains(word)).then_some(Err(text)),
    }
}

/// In plan mode Kimi still runs whatever a rule or the user's default mode allows. So it gets a
/// home of links to the user's, with a stricter configuration and no folder trusted to bring rules.
fn mirror_for_planning(own: &Path, mirror: &Path) -> io::Result<()> {
    // What it would otherwise create in the mirror, and so lose.
    std::fs::create_dir_all(own.join("sessions"))?;
    let mut config = toml::Table::new();
    for entry in own.read_dir()? {
        let name = entry?.file_name();
        if name == CONFIG_FILE {
            // The parser's own message could quote a key.
            config = std::fs::read_to_string(own.join(name))?
                .parse()
                .map_err(|_| io::Error::other("config.toml isn't valid TOML"))?;
        } else if name != TRUSTED_FOLDERS {
            std::os::unix::fs::symlink(own.join(&name), mirror.join(name))?;
        }
    }
    std::fs::write(mirror.join(CONFIG_FILE), tightened(config).to_string())
}

fn tightened(mut config: toml::Table) -> toml::Table {
    config.retain(|key, _| !matches!(key, "default_plan_mode" | "default_permission_mode" | "default_yolo"));
    let mut permission =
        config.remove("permission").and_then(|it| it.try_into::<toml::Table>().ok()).unwrap_or_default();
    let own_rules =
        permission.remove("rules").and_then(|it| it.try_into::<Vec<toml::Table>>().ok()).unwrap_or_default();
    // A subagent isn't in plan mode. Once these ask, banz refuses them.
    let rules = ["Agent", "AgentSwarm"].map(|tool| toml::toml! { decision = "ask" pattern = tool }).into_iter();
    let rules = rules.chain(own_rules.into_iter().filter(|rule| rule.get("decision") != Some(&"allow".into())));
    permission.remove("allow");
    permission.insert("rules".into(), rules.collect::<Vec<_>>().into());
    config.insert("permission".into(), permission.into());
    config
}
