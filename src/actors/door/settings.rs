//! Requests about a session's model, effort and mode, and about what else can be picked in it.

use super::{Aim, Reader, Serve, Visit};
use crate::actors::agent::{AgentActor, Edit};
use crate::actors::session::Tell;
use crate::locale::Result;
use crate::model::Word;
use crate::model::access::Stake;
use crate::model::agent::{Agent, AgentEdit};
use crate::model::id::SessionId;
use crate::model::offer::Offer;
use crate::model::reply::{Applied, CommandView, Group, Palette};
use crate::model::request::{SessionPalette, SessionSet};
use crate::model::revisions::Base;
use crate::model::session::{Applies, Change, Choice, Input, Switch};
use crate::model::slash::Slash;
use crate::phrase;

impl Serve for SessionSet {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        let aim = reader.aim_at_current(&mut self.session)?;
        match aim.device().filter(|&device| self.mode.is_some() && device != visit.host.me) {
            Some(device) => Err(phrase!("mode-elsewhere", device = reader.device_name(device))),
            None => Ok(aim),
        }
    }

    async fn serve(self, visit: &Visit) -> Result<Applied> {
        let (session, agent) = visit.read(|reader| reader.with_agent(&self.session))?;
        let choice = Choice { model: self.model, effort: self.effort };
        let before = Agent { engine: session.engine(&agent.engine)?, ..agent };
        let edit = AgentEdit { mode: self.mode, confirmed: self.confirmed, ..AgentEdit::default() };
        let after = before.clone().edited(AgentEdit { engine: choice.clone().into(), ..edit.clone() })?;
        self.mode.map(|_| session.check_can_switch_mode(&after)).transpose()?;
        visit.host.programs.check_agent(&after).await?;
        visit.host.programs.check_choices(&after, &before).await?;

        // The model first: the program may yet refuse it, and then nothing is to have changed.
        let (program, mut applies) = (after.engine.program, None);
        if choice != Choice::default() {
            applies = Some(visit.switch(session.id, Change { program: program.clone(), choice, mode: None }).await?);
        }
        if self.mode.is_some() {
            let edit = Edit { id: visit.part("agent").id, base: Base::default(), edit, through: Some(session.id) };
            visit.host.send::<AgentActor, _, _>(after.id, edit).await?;
            let change = Change { program, choice: Choice::default(), mode: self.mode };
            applies = applies.max(Some(visit.switch(session.id, change).await?));
        }
        Ok(Applied { applies: applies.ok_or_else(|| phrase!("bad-setting"))?, pending: None })
    }
}

impl Visit {
    async fn switch(&self, session: SessionId, change: Change) -> Result<Applies> {
        let id = Some(self.part(if change.mode.is_some() { "mode" } else { "choice" }).id);
        self.host.tell(session, Tell { id, ..Input::Switch(change).into() }).await?;
        let outcome = self.host.store.until(|view| match view.existing_session(session)?.switch {
            Switch::Asked => Ok(None),
            Switch::Made(applies) => Ok(Some(applies)),
            Switch::Refused(why) => Err(why),
        });
        outcome.await
    }
}

impl Serve for SessionPalette {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Ok(Aim { stake: Stake::Read, ..reader.aim_at_session(&mut self.session)? })
    }

    async fn serve(self, visit: &Visit) -> Result<Palette> {
        let (programs, language) = (&visit.host.programs, visit.language);
        let agent = visit.read(|reader| reader.with_agent(&self.session)).map(|(_, agent)| agent);
        let (offer, problem) = match &agent {
            Ok(agent) => {
                programs.offer(agent.into()).await.map_or_else(|why| (Offer::default(), Some(why)), |it| (it, None))
            }
            Err(_) => Default::default(),
        };
        let capabilities = agent.as_ref().ok().map(|agent| programs.capabilities(&agent.engine.program)).transpose()?;
        let session = visit.read(|reader| reader.find_session(&self.session))?;
        let usable = |slash| match slash {
            Slash::Model | Slash::Effort | Slash::Config | Slash::Goal => agent.clone().map(drop),
            Slash::Mode => session.check_can_switch_mode(&agent.clone()?),
            Slash::Fork => session.check_can_fork(&agent.clone()?),
            Slash::Compact => session.check_can_compact(),
            Slash::Unqueue => agent.clone().and(session.check_can_unqueue()),
            Slash::Clear => session.check_can_clear(),
            Slash::Steer | Slash::Rename | Slash::Note => Ok(()),
        };
        let view = |group, entry, usable: Result<()>| CommandView {
            entry,
            group,
            unavailable: usable.err().map(|why| language.say(&why)),
        };
        let compacts = capabilities.as_ref().is_none_or(|it| it.compacts);
        let own = Slash::ALL.iter().filter(|&&slash| compacts || slash != Slash::Compact);
        let mut commands: Vec<_> = own.map(|&slash| view(Group::Banz, slash.entry(language), usable(slash))).collect();
        for (group, entries) in [(Group::Program, offer.commands), (Group::Skill, offer.skills)] {
            for entry in entries.into_iter().filter(|entry| !Slash::covers(&entry.name)) {
                let is_off = group == Group::Skill && agent.as_ref().is_ok_and(|it| !it.skills.include(&entry.name));
                commands.push(view(group, entry, if is_off { Err(phrase!("skill-off")) } else { Ok(()) }));
            }
        }
        Ok(Palette {
            commands,
            models: offer.models,
            modes: capabilities.map(|it| it.modes.into()).unwrap_or_default(),
            problem: problem.map(|why| language.explain(&why)),
        })
    }
}
