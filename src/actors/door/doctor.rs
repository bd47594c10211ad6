//! Checks on this device, each with what would mend it.

use futures_util::future::join_all;

use super::{Serve, Visit};
use crate::home::unblock;
use crate::locale::{Phrase, Result};
use crate::model::agent::Agent;
use crate::model::reply::{Check, ProgramView};
use crate::model::request::Doctor;
use crate::model::text::listed;
use crate::phrase;

impl Visit {
    async fn check_programs(&self) -> Result<Phrase> {
        let programs = self.host.programs.list(self.language).await.into_iter();
        let named = |it: ProgramView| Some(format!("{} {}", it.name, it.version?));
        match listed(programs.filter_map(named)) {
            none if none.is_empty() && !self.host.is_server()? => Err(phrase!("doctor-no-programs")),
            found => Ok(Phrase::verbatim(found)),
        }
    }

    /// Its folder, its program, and that program's login.
    async fn check_agent(&self, agent: &Agent) -> Result<Phrase> {
        self.host.programs.check_agent(agent).await?;
        self.host.programs.check_can_run(agent.into()).await.map(|()| phrase!("doctor-agent-fine"))
    }

    fn check_devices(&self) -> Result<Phrase> {
        let (host, devices) = (&self.host, self.read(|reader| reader.view.devices())?);
        let (port, off) = (host.network.address.port(), devices.iter().filter(|it| !host.is_online(it.id)));
        match listed(off.map(|device| &device.name)) {
            none if none.is_empty() => Ok(phrase!("doctor-devices-fine", port = port)),
            off if host.config.node.mdns => Err(phrase!("doctor-devices-off", devices = off, port = port)),
            off => Err(phrase!("doctor-no-discovery", devices = off, port = port)),
        }
    }
}

impl Serve for Doctor {
    async fn serve(self, visit: &Visit) -> Result<Vec<Check>> {
        let (host, store, agents) = (&visit.host, visit.host.store.clone(), visit.local_agents()?);
        let said = |name| visit.language.format(&phrase!("doctor"), Some(name)).unwrap_or_default();
        let mut checks = vec![(said("programs"), visit.check_programs().await)];
        checks.extend(
            join_all(agents.iter().map(async |agent| (agent.name.clone(), visit.check_agent(agent).await))).await,
        );
        checks.push((said("devices"), visit.check_devices()));
        if host.config.sessions.keep_awake {
            // No fault, since most computers that have no inhibitor never sleep.
            let outcome = host.programs.check_can_keep_awake().await;
            checks.push((said("sleep"), Ok(outcome.err().unwrap_or(phrase!("doctor-sleep-fine")))));
        }
        match host.problems() {
            none if none.is_empty() => checks.push((said("node"), Ok(phrase!("doctor-node-fine")))),
            problems => checks.extend(problems.into_iter().map(|problem| (said("node"), Err(problem)))),
        }
        let entries = unblock(move || store.verify()).await;
        checks.push((said("store"), entries.map(|count| phrase!("doctor-store-fine", count = count))));
        let shown = |(name, outcome): (String, Result<Phrase>)| {
            let (Ok(detail) | Err(detail)) = &outcome;
            Check { name, fine: outcome.is_ok(), detail: visit.language.explain(detail) }
        };
        Ok(checks.into_iter().map(shown).collect())
    }
}
