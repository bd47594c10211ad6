//! Programs that speak the Agent Client Protocol. They share one dialect, and differ in how they
//! are started and in their [`Manner`].

mod asks;
mod dialect;
mod dsh;
mod kimi;
mod options;
mod updates;

use std::path::Path;
use std::process::Command;

use self::dialect::Acp;
pub use self::dsh::Dsh;
pub use self::kimi::Kimi;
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
            efforts: None,
            profiles: false,
            compacts: false,
            forks_while_open: false,
            tested_version: None,
            install: "",
        }
    }

    fn prepare(&self, command: &mut Command, launch: Launch, _: Option<&Profile>, _: &Path) -> Result<Prepared> {
        command.args(&self.args);
        Ok(Acp::new(launch, Manner::default()).into())
    }
}
