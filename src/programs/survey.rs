//! Learning what a program offers, by a run that calls no model.

use std::path::PathBuf;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt};
use tokio::time::timeout;

use super::memo::Topic;
use super::probe::PROBE_TIMEOUT;
use super::{Launch, Programs, existing_folder};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::agent::{Agent, Engine};
use crate::model::offer::Offer;
use crate::model::session::Report;
use crate::phrase;

/// An older offer is still given, and renewed behind the caller's back: an account's models and
/// a plugin's skills change without a trace in the files that are watched.
const RENEW_AFTER: Duration = Duration::from_secs(600);
/// Nothing is refused on the word of an older offer than this.
const DOUBT_AFTER: Duration = Duration::from_secs(20);

/// All that an offer depends on.
#[derive(Clone)]
pub struct Scope {
    /// Its model and effort don't matter.
    pub engine: Engine,
    /// Without one, only the user's own skills are found.
    pub folder: Option<String>,
    pub trust: bool,
}

impl From<&Agent> for Scope {
    fn from(agent: &Agent) -> Self {
        Self { engine: agent.engine.clone(), folder: Some(agent.folder.clone()), trust: agent.trust }
    }
}

impl From<Engine> for Scope {
    fn from(engine: Engine) -> Self {
        Self { engine, folder: None, trust: false }
    }
}

impl Programs {
    pub async fn offer(&self, scope: Scope) -> Result<Offer> {
        let (topic, launch) = self.plan_survey(scope).await?;
        let Some((offer, age)) = self.memos.recall::<Offer>(topic).await else {
            return self.renew(topic, launch).await;
        };
        if age > if offer.logged_in { RENEW_AFTER } else { DOUBT_AFTER } {
            tokio::spawn(self.renew(topic, launch));
        }
        Ok(offer)
    }

    pub(super) async fn skills_off(&self, launch: &Launch) -> Result<Vec<String>> {
        let Some(on) = launch.skills.only() else { return Ok(Vec::new()) };
        let folder = Some(launch.folder.to_string_lossy().into_owned());
        let offer = self.offer(Scope { engine: launch.engine.clone(), folder, trust: launch.trust }).await?;
        Ok(offer.skill_names().difference(on).cloned().collect())
    }

    pub(super) async fn check_offer(&self, scope: Scope, check: impl Fn(&Offer) -> Result<()>) -> Result<()> {
        if check(&self.offer(scope.clone()).await?).is_ok() {
            return Ok(());
        }
        let (topic, launch) = self.plan_survey(scope).await?;
        check(&self.renew(topic, launch).await?)
    }

    async fn plan_survey(&self, Scope { engine, folder, trust }: Scope) -> Result<(Topic, Launch)> {
        let this = self.clone();
        unblock(move || {
            let engine = Engine { model: None, effort: None, ..engine };
            let (command, profile) = this.resolve(&engine)?;
            let folder = folder.map_or_else(|| this.home.folder("empty"), |folder| existing_folder(&folder))?;
            let driver = &this.known(&engine.program)?.driver;
            let mut sources = driver.sources(&folder)?;
            sources.push(PathBuf::from(command.get_program()));
            let prefixes = driver.capabilities().variables;
            let is_its = |name: &str| prefixes.iter().any(|prefix| name.starts_with(prefix));
            let variables: Vec<_> = std::env::vars_os().filter(|(name, _)| is_its(&name.to_string_lossy())).collect();
            let settings = (env!("CARGO_PKG_VERSION"), variables, profile.map(|it| (it.base_url, it.model)));
            let topic = Topic::new((&engine.program.0, &engine.profile, &folder, trust), settings, &sources);
            Ok((topic, Launch::survey(engine, folder, trust)))
        })
        .await
    }

    /// Boxed, because a session's start can need a survey, which is a start too.
    fn renew(&self, topic: Topic, launch: Launch) -> BoxFuture<'static, Result<Offer>> {
        let this = self.clone();
        async move { this.memos.learn(topic, DOUBT_AFTER, this.survey(launch)).await }.boxed()
    }

    async fn survey(&self, launch: Launch) -> Result<Offer> {
        let (_running, reports, run) = self.plan_run(Ok(launch));
        tokio::spawn(run);
        let mut reports = reports.flat_map(futures_util::stream::iter);
        let outcome = async {
            loop {
                match reports.next().await {
                    Some(Report::Offered(offer)) => return Ok(*offer),
                    Some(Report::Failed(cause) | Report::Exited(cause)) => return Err(cause),
                    Some(_) => {}
                    None => return Err(phrase!("node-stopping")),
                }
            }
        };
        let silent = |_| phrase!("start-timeout", seconds = PROBE_TIMEOUT.as_secs());
        timeout(PROBE_TIMEOUT, outcome).await.map_err(silent)?
    }
}
