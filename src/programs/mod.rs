//! Agents' programs: finding them, running them, and turning what they say into banz's own words.
//!
//! Invariant: nothing outside this folder knows which program it is dealing with.

mod acp;
mod awake;
mod claude;
mod codex;
mod diff;
mod driver;
mod family;
mod folders;
mod git;
mod import;
mod journal;
mod json;
mod launch;
mod lines;
mod memo;
mod probe;
mod process;
mod reach;
#[cfg(any(test, fuzzing))]
pub mod replay;
mod rpc;
mod search;
mod skills;
mod survey;
#[cfg(test)]
mod tests;
mod worktrees;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::oneshot;

pub use self::awake::Vigil;
pub use self::codex::run_as_hook;
pub use self::driver::Capabilities;
use self::driver::Driver;
pub use self::family::Families;
pub use self::folders::browse;
pub use self::import::Past;
pub use self::launch::Launch;
pub use self::process::Running;
pub use self::survey::Scope;
use crate::home::{Bundle, Home, Profiles, config, unblock};
use crate::locale::{Fault, Result};
use crate::model::agent::{Agent, Engine, Mode, Program};
use crate::model::offer::Offer;
use crate::model::profile::Profile;
use crate::model::session::TurnEnd;
use crate::model::text::listed;
use crate::phrase;

#[derive(Clone)]
pub struct Programs {
    known: Arc<BTreeMap<Program, Known>>,
    home: Home,
    memos: memo::Memos,
    vigil: Arc<Mutex<Weak<oneshot::Sender<()>>>>,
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
            home: home.clone(),
            memos: memo::Memos::new(home.path().join("cache")),
            vigil: Arc::default(),
            profiles: Profiles::new(home.clone()),
            families,
        }
    }

    /// Whether the agent's folder, program, mode and profile are here. It starts nothing, and
    /// gives the folder's absolute path.
    pub async fn check_agent(&self, agent: &Agent) -> Result<String> {
        let (this, agent) = (self.clone(), agent.clone());
        unblock(move || {
            let folder = existing_folder(&agent.folder)?;
            this.check_mode(&agent.engine.program, agent.mode)?;
            if !agent.scope.is_empty() {
                this.check_takes_guests(&agent.engine.program)?;
            }
            this.resolve(&agent.engine).map(|_| folder.to_string_lossy().into_owned())
        })
        .await
    }

    /// Whether the program has the agent's model, effort and skills. It is asked only about what
    /// has changed since `before`, so that a skill that was removed doesn't block every edit.
    pub async fn check_choices(&self, agent: &Agent, before: &Agent) -> Result<()> {
        let engine = &agent.engine;
        let in_doubt =
            engine.effort.is_some() || engine.model.is_some() && !self.capabilities(&engine.program)?.any_model;
        let engine = Some(engine).filter(|engine| in_doubt && **engine != before.engine);
        let skills = agent.skills.only().filter(|names| !names.is_empty() && agent.skills != before.skills);
        if engine.is_none() && skills.is_none() {
            return Ok(());
        }
        self.check_offer(agent.into(), |offer| {
            if offer.models.known.is_empty() {
                check_logged_in(&agent.engine.program, offer)?;
            }
            engine.map_or(Ok(()), |engine| offer.models.check(engine))?;
            skills.map_or(Ok(()), |skills| offer.check_skills(skills))
        })
        .await
    }

    /// Fails with the reason if the secretary couldn't run here with `engine`.
    pub async fn check_secretary(&self, engine: Engine) -> Result<()> {
        if !self.capabilities(&engine.program)?.secretary {
            return Err(phrase!("not-for-secretary", program = engine.program, choices = self.able(|it| it.secretary)));
        }
        self.check_can_run(engine.into()).await
    }

    /// Whether the program is logged in, and has the model and the effort.
    pub async fn check_can_run(&self, scope: Scope) -> Result<()> {
        let engine = scope.engine.clone();
        self.check_offer(scope, |offer| {
            check_logged_in(&engine.program, offer).and_then(|()| offer.models.check(&engine))
        })
        .await
    }

    pub fn check_takes_guests(&self, program: &Program) -> Result<()> {
        let refusal = || phrase!("not-for-guests", program = program, choices = self.able(|it| it.guests));
        self.capabilities(program)?.guests.then_some(()).ok_or_else(refusal)
    }

    fn able(&self, can: fn(Capabilities) -> bool) -> String {
        listed(self.known.iter().filter(|(_, known)| can(known.driver.capabilities())).map(|(name, _)| name))
    }

    pub fn check_takes_profiles(&self, program: &Program) -> Result<()> {
        self.capabilities(program)?.profiles.then_some(()).ok_or_else(|| phrase!("takes-no-profile", program = program))
    }

    pub fn capabilities(&self, program: &Program) -> Result<Capabilities> {
        Ok(self.known(program)?.driver.capabilities())
    }

    /// `None` for a program whose files banz doesn't know.
    pub async fn transcript(&self, program: Program, conversation: String) -> Result<Option<Bundle>> {
        let this = self.clone();
        unblock(move || {
            Ok(this
                .known(&program)?
                .driver
                .transcripts(&conversation)?
                .map(|folder| Bundle { folder, mark: conversation }))
        })
        .await
    }

    pub async fn lineage(&self, program: Program, conversation: String) -> Result<Vec<String>> {
        let this = self.clone();
        unblock(move || this.known(&program)?.driver.lineage(conversation)).await
    }

    fn known(&self, program: &Program) -> Result<&Known> {
        self.known
            .get(program)
            .ok_or_else(|| phrase!("no-such-program", program = program, choices = listed(self.known.keys())))
    }

    fn check_mode(&self, program: &Program, mode: Mode) -> Result<()> {
        match self.capabilities(program)?.modes {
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
        let Some(name) = &engine.profile else { return Ok((command, None)) };
        self.check_takes_profiles(&engine.program)?;
        match self.profiles.get(name)? {
            profile if profile.program == engine.program => Ok((command, Some(profile))),
            profile => Err(phrase!("profile-of-another-program", name = name, program = profile.program)),
        }
    }
}

fn check_logged_in(program: &Program, offer: &Offer) -> Result<()> {
    offer.logged_in.then_some(()).ok_or_else(|| phrase!("not-logged-in", program = program))
}

/// The failures that banz tells apart.
#[derive(Clone, Copy)]
enum Trouble {
    UsageLimit,
    ContextFull,
    Other,
}

impl Trouble {
    /// `detail` is in the program's own words, and can be a whole web page.
    fn ends_turn(self, detail: &str) -> TurnEnd {
        let detail = shortened(detail);
        TurnEnd::Failed(match self {
            Self::UsageLimit => phrase!("usage-limit", detail = detail),
            Self::ContextFull => phrase!("context-full", detail = detail),
            Self::Other => phrase!("turn-failed", detail = detail),
        })
    }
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
    let path = with_home(written);
    if path.is_absolute() && path.is_dir() { Ok(path) } else { Err(phrase!("folder-missing", path = written)) }
}

fn with_home(written: &str) -> PathBuf {
    match (Path::new(written).strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => written.into(),
    }
}

/// It blocks.
pub fn repository_of(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}
