//! Asking programs about themselves.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use futures_util::future::join_all;
use tokio::sync::OnceCell;
use tokio::time::timeout;

use super::Programs;
use crate::home::unblock;
use crate::locale::{Fault, Language, Result};
use crate::model::agent::{Engine, Program};
use crate::model::reply::ProgramView;
use crate::phrase;

const PROBE_TIMEOUT: Duration = Duration::from_secs(30);

/// A program's file, and when that last changed: programs update themselves.
type Build = (PathBuf, Option<SystemTime>);

/// So that nobody waits twice for a program to say its version.
#[derive(Clone, Default)]
pub struct Versions(Arc<Mutex<HashMap<Build, Arc<OnceCell<String>>>>>);

impl Programs {
    pub async fn list(&self, language: Language) -> Vec<ProgramView> {
        let describe = async |(program, known): (&Program, &super::Known)| {
            let capabilities = known.driver.capabilities();
            let version = self.version(program).await;
            let problem =
                version.as_ref().map_or_else(|fault| Some(fault.clone()), |found| self.too_old(program, found));
            ProgramView {
                name: program.clone(),
                version: version.ok(),
                modes: capabilities.modes.into(),
                profiles: capabilities.profiles,
                secretary: known.driver.as_secretary().is_some(),
                problem: problem.map(|fault| language.explain(&fault)),
            }
        };
        let mut descriptions = Vec::new();
        for entry in self.known.iter() {
            descriptions.push(describe(entry));
        }
        join_all(descriptions).await
    }

    /// Fails with the reason if the secretary couldn't run here with `engine`.
    pub async fn check_secretary(&self, engine: Engine) -> Result<()> {
        let (this, program) = (self.clone(), engine.program.clone());
        let probe = self.secretary_driver(&program)?.login_probe();
        let (command, None) = unblock(move || this.resolve(&engine)).await? else { return Ok(()) };
        let logged_in = run(&program, command, probe).await?.status.success();
        logged_in.then_some(()).ok_or_else(|| phrase!("not-logged-in", program = program))
    }

    /// If a program that wouldn't start is older than the tested one, that is the likely cause.
    pub(super) async fn age_as_cause(&self, program: &Program) -> Option<Fault> {
        self.too_old(program, &self.version(program).await.ok()?)
    }

    fn too_old(&self, program: &Program, found: &str) -> Option<Fault> {
        let numbers =
            |version: &str| -> Vec<u64> { version.split(['.', '-']).map_while(|part| part.parse().ok()).collect() };
        let tested = self.known(program).ok()?.driver.capabilities().tested_version?;
        (numbers(found) < numbers(tested))
            .then(|| phrase!("program-too-old", program = program, found = found, tested = tested))
    }

    async fn version(&self, program: &Program) -> Result<String> {
        let (this, name) = (self.clone(), program.clone());
        let locate = move || {
            let command = this.command(&name)?;
            let file = PathBuf::from(command.get_program());
            let changed = file.metadata().and_then(|file| file.modified()).ok();
            Result::<_>::Ok((command, (file, changed)))
        };
        let (command, build) = unblock(locate).await?;
        let known = self.versions.0.lock().unwrap_or_else(PoisonError::into_inner).entry(build).or_default().clone();
        let ask = || async {
            let Output { stdout, stderr, .. } = run(program, command, &["--version"]).await?;
            let is_version =
                |word: &&str| word.starts_with(|letter: char| letter.is_ascii_digit()) && word.contains('.');
            let version = String::from_utf8_lossy(&stdout).split_whitespace().find(is_version).map(String::from);
            let detail = super::shortened(String::from_utf8_lossy(&stderr).trim());
            version.ok_or_else(|| phrase!("program-unstartable", program = program, detail = detail))
        };
        known.get_or_try_init(ask).await.cloned()
    }
}

async fn run(program: &Program, command: Command, arguments: &[&str]) -> Result<Output> {
    let mut probe = tokio::process::Command::from(command);
    probe.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
    let output = timeout(PROBE_TIMEOUT, probe.output()).await.unwrap_or_else(|late| Err(late.into()));
    output.map_err(|error| phrase!("program-unstartable", program = program, detail = error))
}
