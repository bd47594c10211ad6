//! Programs that speak the Agent Client Protocol. They share one dialect, and differ in how they
//! are started and in their [`Manner`].

mod asks;
mod dialect;
mod dsh;
mod kimi;
mod kimi_journal;
mod kimi_sessions;
mod options;
mod survey;
mod updates;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use self::dialect::Acp;
pub use self::dsh::Dsh;
pub use self::kimi::Kimi;
use self::survey::Survey;
use super::Launch;
use super::driver::{Capabilities, Driver, Prepared};
use crate::locale::Result;
use crate::model::agent::Mode;
use crate::model::profile::Profile;

#[derive(Default)]
struct Manner {
    /// The program's own ids for banz's modes. Without them, it is left in the one it starts in.
    mode_ids: &'static [(Mode, &'static str)],
    /// Our plugin gates its calls, streams its text and gives it its instructions.
    plugin: bool,
    /// It always announces its commands, its skills among them, and refuses any other.
    announces_skills: bool,
    /// Where it notes its sessions' tokens, background tasks and unprompted turns.
    journals: Option<PathBuf>,
}

impl Manner {
    fn speak(self, launch: Launch) -> Prepared {
        if launch.surveys { Survey::new(launch, self).into() } else { Acp::new(launch, self).into() }
    }
}

fn hello() -> Value {
    // Neither `fs` nor `terminal`: the program does that work itself.
    let capabilities = json!({"elicitation": {"form": {}}, "session": {"notices": {}}});
    json!({"protocolVersion": 1, "clientCapabilities": capabilities})
}

/// One that the configuration names. banz knows nothing of its modes, so it can only pass on what
/// the program asks, or allow all of that.
pub struct Other {
    pub args: Vec<String>,
}

impl Driver for Other {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            modes: &[Mode::Ask, Mode::Bypass],
            any_model: false,
            counts_tokens: false,
            variables: &[],
            profiles: false,
            secretary: false,
            guests: false,
            compacts: false,
            forks_while_open: false,
            tested_version: None,
            install: "",
        }
    }

    fn prepare(&self, command: &mut Command, launch: Launch, _: Option<&Profile>, _: &Path) -> Result<Prepared> {
        command.args(&self.args);
        Ok(Manner::default().speak(launch))
    }
}
