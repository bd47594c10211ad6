//! Which programs are here, in which versions, and why any can't run.

use std::process::{Output, Stdio};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::timeout;

use super::memo::Topic;
use super::{Programs, check_logged_in};
use crate::home::unblock;
use crate::locale::{Fault, Language, Result};
use crate::model::agent::{Engine, Program};
use crate::model::reply::ProgramView;
use crate::phrase;

pub const PROBE_TIMEOUT: Duration = Duration::from_secs(60);
/// A launcher can stay as it is while the program behind it updates itself.
const VERSION_AGE_MAX: Duration = Duration::from_secs(24 * 3600);

impl Programs {
    pub async fn list(&self, language: Language) -> Vec<ProgramView> {
        let programs = self.known.keys().cloned().collect::<Vec<_>>();
        join_all(programs.into_iter().map(|program| self.describe(program, language))).await
    }

    /// The default if it is installed, and otherwise the first that is.
    pub async fn likeliest(&self) -> Program {
        let this = self.clone();
        let find =
            move || [Program::default()].iter().chain(this.known.keys()).find(|it| this.command(it).is_ok()).cloned();
        unblock(find).await.unwrap_or_default()
    }

    async fn describe(&self, program: Program, language: Language) -> ProgramView {
        let driver = &self.known[&program].driver;
        let engine = Engine { program: program.clone(), ..Engine::default() };
        let (version, offer) = tokio::join!(self.version(&program), self.offer(engine.into()));
        let too_old = version.as_ref().ok().and_then(|found| self.too_old(&program, found));
        let problem = too_old.or_else(|| offer.and_then(|offer| check_logged_in(&program, &offer)).err());
        ProgramView {
            name: program,
            version: version.ok(),
            modes: driver.capabilities().modes.into(),
            profiles: driver.capabilities().profiles,
            secretary: driver.capabilities().secretary,
            guests: driver.capabilities().guests,
            problem: problem.map(|fault| language.explain(&fault)),
        }
    }

    /// If a program that wouldn't start is older than the tested one, that is the likely cause.
    pub(super) async fn age_as_cause(&self, program: &Program) -> Option<Fault> {
        self.too_old(program, &self.version(program).await.ok()?)
    }

    fn too_old(&self, program: &Program, found: &str) -> Option<Fault> {
        let numbers =
            |version: &str| -> Vec<u64> { version.split(['.', '-']).map_while(|part| part.parse().ok()).collect() };
        let tested = self.capabilities(program).ok()?.tested_version?;
        (numbers(found) < numbers(tested))
            .then(|| phrase!("program-too-old", program = program, found = found, tested = tested))
    }

    async fn version(&self, program: &Program) -> Result<String> {
        let (this, name) = (self.clone(), program.clone());
        let locate = move || {
            let command = this.command(&name)?;
            let topic = Topic::new(&name.0, (), &[command.get_program().into()]);
            Result::<_>::Ok((tokio::process::Command::from(command), topic))
        };
        let (mut command, topic) = unblock(locate).await?;
        let unstartable =
            |detail: &str| phrase!("program-unstartable", program = program, detail = super::shortened(detail));
        let ask = async {
            let output = command.arg("--version").stdin(Stdio::null()).kill_on_drop(true).output();
            let output = timeout(PROBE_TIMEOUT, output).await.unwrap_or_else(|late| Err(late.into()));
            let Output { stdout, stderr, .. } = output.map_err(|error| unstartable(&error.to_string()))?;
            let is_version =
                |word: &&str| word.starts_with(|letter: char| letter.is_ascii_digit()) && word.contains('.');
            let version = String::from_utf8_lossy(&stdout).split_whitespace().find(is_version).map(String::from);
            version.ok_or_else(|| unstartable(String::from_utf8_lossy(&stderr).trim()))
        };
        self.memos.learn(topic, VERSION_AGE_MAX, ask).await
    }
}
