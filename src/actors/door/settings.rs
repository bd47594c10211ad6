//! Requests about a session's model, effort and mode, and about what else can be picked in it.

use super::{Aim, Reader, Serve, Visit};
use crate::actors::agent::{AgentActor, Edit};
use crate::locale::Result;
use crate::model::Word;
use crate::model::access::Stake;
use crate::model::agent::{Agent, AgentEdit};
use crate::model::id::RequestId;
use crate::model::offer::Offer;
use crate::model::reply::{Applied, CommandView, Group, Palette};
use crate::model::request::{SessionPalette, SessionSet};
use crate::model::session::{Change, Choice, Input, Switch};
use crate::model::slash::Slash;
use crate::phrase;

impl Serve for SessionSet {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        let aim = reader.aim_at_current(&mut self.session)?;
        match aim.device.filter(|&device| self.mode.is_some() && device != visit.host.me) {
            Some(device) => Err(phrase!("mode-elsewhere", device = reader.device_name(device))),
            None => Ok(aim),
        }
    }

    async fn serve(self, visit: &Visit) -> Result<Applied> {
        let (session, agent) = visit.read(|reader| reader.with_agent(&self.session))?;
        let (choice, mode) = (Choice { model: self.model, effort: self.effort }, self.mode);
        if choice == Choice::default() && mode.is_none() {
            return Err(phrase!("bad-setting"));
        }
        let before = Agent { engine: session.engine(&agent.engine)?, ..agent };
        let after = Agent { engine: before.engine.clone().edited(choice.clone().into())?, ..before.clone() };
        visit.host.programs.check_choices(&after, &before).await?;
        if mode.is_some() {
            session.check_can_switch_mode(&after)?;
            let edit = AgentEdit { mode, confirmed: self.confirmed, ..AgentEdit::default() };
            let id = RequestId::derive(&[visit.id.as_ref()]);
            visit.host.send::<AgentActor, _, _>(after.id, Edit { id, base_revision: None, edit }).await?;
        }
        visit.tell(session.id, Input::Switch(Change { program: after.engine.program, choice, mode })).await?;
        let outcome = visit.host.store.until(|view| match view.existing_session(session.id)?.switch {
            Switch::Asked => Ok(None),
            Switch::Made(applies) => Ok(Some(Applied { applies })),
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
            Slash::Clear => session.check_can_clear(),
            Slash::Steer | Slash::Rename => Ok(()),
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
