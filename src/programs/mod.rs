//! Agents' programs: finding them, running them, and turning what they say into banz's own words.
//!
//! Invariant: nothing outside this folder knows which program it is dealing with.

mod acp;
mod claude;
mod codex;
mod driver;
mod family;
mod json;
mod launch;
mod lines;
mod probe;
mod process;
mod rpc;
mod search;
mod transcript;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub use self::codex::run_as_hook;
use self::driver::Driver;
pub use self::family::Families;
pub use self::launch::Launch;
pub use self::process::Running;
pub use self::transcript::{Transcript, TranscriptFile};
use crate::home::{Home, Profiles, config, unblock};
use crate::locale::{Fault, Result};
use crate::model::agent::{Agent, Engine, Mode, Program};
use crate::model::profile::Profile;
use crate::phrase;

#[derive(Clone)]
pub struct Programs {
    known: Arc<BTreeMap<Program, Known>>,
    versions: probe::Versions,
    pub profiles: Profiles,
    pub families: Families,
}

struct Known {
    /// A name to look for on `PATH`, or an absolute path.
    command: PathBuf,
    driver: Box<dyn Driver>,
}

impl Programs {
    pub fn new(home: &Home, config: config::Programs, families: Families) -> Self {
        let others = config
            .acp
            .into_iter()
            .map(|(name, other)| (name, other.command, Box::new(acp::Other { args: other.args }) as Box<dyn Driver>));
        let built_in: [(String, _, Box<dyn Driver>); 4] = [
            ("claude".into(), config.claude, Box::new(claude::Claude)),
            ("codex".into(), config.codex, Box::new(codex::Codex::new())),
            ("dsh".into(), config.dsh, Box::new(acp::Dsh)),
            ("kimi".into(), config.kimi, Box::new(acp::Kimi)),
        ];
        let known =
            others.chain(built_in).map(|(name, command, driver)| (Program(name), Known { command: command.0, driver }));
        Self {
            known: Arc::new(known.collect()),
            versions: probe::Versions::default(),
            profiles: Profiles::new(home.clone()),
            families,
        }
    }

    /// Whether the program is here and takes these settings. It starts nothing.
    pub async fn check(&self, engine: Engine) -> Result<()> {
        let this = self.clone();
        unblock(move || this.resolve(&engine).map(drop)).await
    }

    /// [`Self::check`], and also its mode and its folder. Gives the folder's absolute path.
    pub async fn check_agent(&self, agent: &Agent) -> Result<String> {
        let folder = agent.folder.clone();
        let folder = unblock(move || existing_folder(&folder)).await?;
        self.check_mode(&agent.engine.program, agent.mode)?;
        self.check(agent.engine.clone()).await?;
        Ok(folder.to_string_lossy().into_owned())
    }

    pub fn check_takes_profiles(&self, program: &Program) -> Result<()> {
        let takes = self.known(program)?.driver.capabilities().profiles;
        takes.then_some(()).ok_or_else(|| phrase!("takes-no-profile", program = program))
    }

    pub fn check_compacts(&self, program: &Program) -> Result<()> {
        let compacts = self.known(program)?.driver.capabilities().compacts;
        compacts.then_some(()).ok_or_else(|| phrase!("cannot-compact", program = program))
    }

    pub fn forks_while_open(&self, program: &Program) -> Result<bool> {
        Ok(self.known(program)?.driver.capabilities().forks_while_open)
    }

    pub async fn transcript(&self, program: Program, conversation: String) -> Result<Transcript> {
        let this = self.clone();
        unblock(move || this.secretary_driver(&program)?.transcript(&conversation)).await
    }

    fn known(&self, program: &Program) -> Result<&Known> {
        self.known
            .get(program)
            .ok_or_else(|| phrase!("no-such-program", program = program, choices = listed(self.known.keys())))
    }

    fn secretary_driver(&self, program: &Program) -> Result<&dyn driver::SecretaryDriver> {
        self.known(program)?.driver.as_secretary().ok_or_else(|| {
            let fit = self.known.iter().filter(|(_, known)| known.driver.as_secretary().is_some());
            phrase!("not-for-secretary", program = program, choices = listed(fit.map(|(name, _)| name)))
        })
    }

    fn check_mode(&self, program: &Program, mode: Mode) -> Result<()> {
        match self.known(program)?.driver.capabilities().modes {
            modes if modes.contains(&mode) => Ok(()),
            modes => Err(phrase!("no-such-mode", program = program, mode = mode, choices = listed(modes))),
        }
    }

    /// It blocks.
    fn command(&self, program: &Program) -> Result<Command> {
        let Known { command: name, driver } = self.known(program)?;
        let mut command = search::command(name).map_err(|path| {
            let install = driver.capabilities().install;
            phrase!(
                "program-missing",
                program = program,
                name = name.display(),
                path = path.display(),
                install = install
            )
        })?;
        driver.adapt(&mut command);
        Ok(command)
    }

    /// It blocks.
    fn resolve(&self, engine: &Engine) -> Result<(Command, Option<Profile>)> {
        let command = self.command(&engine.program)?;
        if let (Some(effort), Some(efforts)) =
            (&engine.effort, self.known(&engine.program)?.driver.capabilities().efforts)
            && !efforts.contains(&&**effort)
        {
            return Err(phrase!("no-such-effort", effort = effort, choices = listed(efforts)));
        }
        let Some(name) = &engine.profile else { return Ok((command, None)) };
        self.check_takes_profiles(&engine.program)?;
        match self.profiles.get(name)? {
            profile if profile.program == engine.program => Ok((command, Some(profile))),
            profile => Err(phrase!("profile-of-another-program", name = name, program = profile.program)),
        }
    }
}

fn listed(things: impl IntoIterator<Item = impl ToString>) -> String {
    things.into_iter().map(|thing| thing.to_string()).collect::<Vec<_>>().join(", ")
}

/// A failure in a program's own words, which can be a whole web page.
fn turn_failed(detail: &str) -> Fault {
    phrase!("turn-failed", detail = shortened(detail))
}

fn start_refused(detail: &str) -> Fault {
    phrase!("start-refused", detail = shortened(detail))
}

fn shortened(detail: &str) -> String {
    let mut detail = detail.to_owned();
    crate::model::text::clip(&mut detail, 2 << 10);
    detail
}

/// The folder that `variable` names, or else the one of this name in the user's home.
fn own_folder(variable: &str, name: &str) -> Result<PathBuf> {
    let chosen = std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(std::env::home_dir()?.join(name))).ok_or_else(|| phrase!("no-home"))
}

/// The absolute path of a folder as a person wrote it, if the folder is there.
fn existing_folder(written: &str) -> Result<PathBuf> {
    let path = Path::new(written);
    let path = match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    };
    if path.is_absolute() && path.is_dir() { Ok(path) } else { Err(phrase!("folder-missing", path = written)) }
}
