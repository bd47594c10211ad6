//! Moving an agent's session to the agent of the same name on another device.

use super::{Aim, Reader, Serve, Visit};
use crate::actors::Host;
use crate::locale::Result;
use crate::model::agent::{Agent, Mode};
use crate::model::checkout::Checkout;
use crate::model::id::AgentId;
use crate::model::reply::SessionView;
use crate::model::request::{SessionMove, parse_params};
use crate::model::session::{Choice, Owner};
use crate::net::wire::Errand;
use crate::phrase;

impl Serve for SessionMove {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        self.to = reader.find_device(&self.to)?.id.to_string();
        reader.aim_at_session(&mut self.session)
    }

    async fn serve(self, visit: &Visit) -> Result<SessionView> {
        let host = &visit.host;
        let ((session, agent), to) = visit.read(|it| Ok((it.with_agent(&self.session)?, it.find_device(&self.to)?)))?;
        session.check_can_move()?;
        if to.id == host.me {
            return visit.show_session(session.id);
        }
        host.reach(to.id).await?;
        host.catch_up_with(to.id).await;
        let is_twin =
            |it: &Agent| (it.device, &it.name, &it.engine.program) == (to.id, &agent.name, &agent.engine.program);
        let twin = visit.read(|reader| reader.view.agents())?.into_iter().find(is_twin);
        let twin = twin
            .ok_or_else(|| phrase!("no-twin", device = to.name, name = agent.name, program = agent.engine.program))?;

        if session.next_mode(&twin) == Mode::Bypass && twin.mode != Mode::Bypass {
            return Err(phrase!("brings-bypass", device = to.name));
        }

        let inspection = host.ask(to.id, Errand::Inspect { agent: twin.id, choice: session.choice.clone() });
        let (here, there) = tokio::join!(host.programs.checkout(&agent), inspection);
        let there: Checkout = parse_params(&there?)?;
        let difference = here.may_differ_from(&there).then(|| {
            let [here, there] = [here, there].map(|checkout| visit.language.say(&checkout.describe()));
            phrase!(
                "checkouts-differ",
                source = host.device_name(host.me),
                here = here,
                device = to.name,
                there = there
            )
        });
        let (mode, next_mode) = (session.running.unwrap_or(session.next_mode(&agent)), session.next_mode(&twin));
        let other_mode = (mode != next_mode || next_mode == Mode::Bypass)
            .then(|| phrase!("moves-into-mode", device = to.name, mode = next_mode));
        let doubts: Vec<_> = difference.iter().chain(&other_mode).map(|doubt| visit.language.say(doubt)).collect();
        if !doubts.is_empty() && !self.confirmed {
            return Err(phrase!("confirm-move", doubts = doubts.join(" ")));
        }

        // On its own, so that a caller who leaves doesn't leave the session draining.
        let (host, id) = (host.clone(), session.id);
        let moving = tokio::spawn(async move {
            host.hand_over(id, (to.id, Owner::Agent(twin.id)), || Ok(Vec::new())).await?;
            host.ask(to.id, Errand::Adopt(id)).await.map_err(|_| phrase!("move-unconfirmed", device = to.name))
        });
        moving.await.map_err(|_| phrase!("move-disturbed"))??;
        visit.show_session(id)
    }
}

impl Host {
    /// Fails with the reason if a session with this choice couldn't run with the agent, which is here.
    pub(in crate::actors) async fn inspect(&self, id: AgentId, choice: Choice) -> Result<Checkout> {
        let agent = self.store.read(|view| view.agent(id))?.ok_or_else(|| phrase!("no-such-agent", name = id))?;
        let agent = Agent { engine: agent.engine.edited(choice.into())?, ..agent };
        self.programs.check_agent(&agent).await?;
        self.programs.check_can_run((&agent).into()).await?;
        Ok(self.programs.checkout(&agent).await)
    }
}
