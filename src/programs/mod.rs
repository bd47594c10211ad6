//! Agents' programs: finding them, running them, and turning what they say into banz's own words.
//!
//! Invariant: nothing outside this folder knows how any one program speaks or keeps its files.

mod claude;
mod family;
mod lines;
mod process;
mod transcript;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use tokio::time::timeout;

pub use self::family::Families;
pub use self::process::Running;
pub use self::transcript::{Transcript, TranscriptFile};
use crate::home::{Home, Profiles, config, unblock};
use crate::locale::Result;
use crate::model::agent::{Agent, Engine, Mode, Program};
use crate::model::id::SessionId;
use crate::model::profile::Profile;
use crate::model::secretary::tools::Tool;
use crate::model::session::{Order, Report};
use crate::phrase;

const PROBE_TIMEOUT: Duration = Duration::from_secs(30);

/// All that one start of a program depends on.
pub struct Launch {
    pub session: SessionId,
    /// The program's own id for the conversation, if it has had a turn.
    pub conversation: Option<String>,
    pub engine: Engine,
    pub folder: PathBuf,
    pub mode: Mode,
    pub trust: bool,
    pub instructions: String,
    /// If given, the model has these tools and no others.
    pub tools: Option<&'static [Tool]>,
    /// What was said before, for the model in case the program's own transcript is gone.
    pub recollection: Option<String>,
}

/// One program, as installed.
trait Driver: Send + Sync {
    fn efforts(&self) -> &'static [&'static str];

    /// The arguments with which it exits with 0 if it is logged in.
    fn login_probe(&self) -> &'static [&'static str];

    /// Adds the arguments and environment of a session. It may block.
    fn prepare(&self, command: &mut Command, launch: Launch, profile: Option<&Profile>) -> Result<Box<dyn Dialect>>;

    /// The folder that holds a conversation's files, or would. It may block.
    fn transcript(&self, conversation: &str) -> Result<Transcript>;
}

/// One run's side of a wire protocol. It does no I/O.
trait Dialect: Send {
    fn open(&mut self, out: &mut Output);
    fn hear(&mut self, line: &[u8], out: &mut Output);
    fn obey(&mut self, order: Order, out: &mut Output);
}

#[derive(Default)]
struct Output {
    /// For the program's standard input.
    bytes: Vec<u8>,
    reports: Vec<Report>,
}

#[derive(Clone)]
pub struct Programs {
    paths: config::Programs,
    pub profiles: Profiles,
    pub families: Families,
}

impl Programs {
    pub fn new(home: &Home, paths: config::Programs, families: Families) -> Self {
        Self { paths, profiles: Profiles::new(home.clone()), families }
    }

    /// Whether the program is here and takes these settings. It starts nothing.
    pub async fn check(&self, engine: Engine) -> Result<()> {
        let this = self.clone();
        unblock(move || this.resolve(&engine).map(drop)).await
    }

    /// [`Self::check`], and also that the folder is there. Gives the folder's absolute path.
    pub async fn check_agent(&self, agent: &Agent) -> Result<String> {
        let (this, engine, folder) = (self.clone(), agent.engine.clone(), agent.folder.clone());
        let folder =
            unblock(move || existing_folder(&folder).and_then(|folder| this.resolve(&engine).map(|_| folder))).await?;
        Ok(folder.to_string_lossy().into_owned())
    }

    /// [`Self::check`], and without a profile also asks the program whether it is logged in.
    pub async fn check_login(&self, engine: Engine) -> Result<()> {
        let (this, program) = (self.clone(), engine.program);
        let (command, None) = unblock(move || this.resolve(&engine)).await? else { return Ok(()) };
        let mut probe = tokio::process::Command::from(command);
        probe.args(driver(program).login_probe()).stdin(Stdio::null()).kill_on_drop(true);
        match timeout(PROBE_TIMEOUT, probe.output()).await.unwrap_or_else(|late| Err(late.into())) {
            Ok(output) if output.status.success() => Ok(()),
            Ok(_) => Err(phrase!("not-logged-in", program = program)),
            Err(error) => Err(phrase!("program-unstartable", program = program, detail = error)),
        }
    }

    pub async fn transcript(&self, program: Program, conversation: String) -> Result<Transcript> {
        unblock(move || driver(program).transcript(&conversation)).await
    }

    /// It blocks.
    fn resolve(&self, engine: &Engine) -> Result<(Command, Option<Profile>)> {
        let name = match engine.program {
            Program::Claude => &self.paths.claude,
        };
        let path = which::which(name).map_err(|_| {
            let path = std::env::var("PATH").unwrap_or_default();
            phrase!("program-missing", program = engine.program, name = name.display(), path = path)
        })?;
        let efforts = driver(engine.program).efforts();
        if let Some(effort) = engine.effort.as_deref().filter(|effort| !efforts.contains(effort)) {
            return Err(phrase!("no-such-effort", effort = effort, choices = efforts.join(", ")));
        }
        let profile = engine.profile.as_deref().map(|name| self.profiles.get(name)).transpose()?;
        Ok((Command::new(path), profile))
    }
}

fn driver(program: Program) -> &'static dyn Driver {
    match program {
        Program::Claude => &claude::Claude,
    }
}

/// The absolute path of a folder as a person wrote it, if the folder is there.
fn existing_folder(written: &str) -> Result<PathBuf> {
    let path = std::path::Path::new(written);
    let path = match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    };
    if path.is_absolute() && path.is_dir() { Ok(path) } else { Err(phrase!("folder-missing", path = written)) }
}
