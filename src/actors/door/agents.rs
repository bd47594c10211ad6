//! Requests about agents, their programs and their profiles.

use std::path::Path;

use super::{Aim, Reader, Serve, Visit};
use crate::actors::agent::{AgentActor, Edit};
use crate::locale::Result;
use crate::model::agent::{Agent, AgentEdit, Mode};
use crate::model::id::AgentId;
use crate::model::profile::Profile;
use crate::model::reply::{AgentView, Done, ProfileView, ProgramView};
use crate::model::request::{
    AgentCreate, AgentDefault, AgentList, AgentSet, AgentShow, ProfileCreate, ProfileDelete, ProfileList, ProgramList,
};
use crate::model::text::name_from;
use crate::phrase;

impl Visit {
    async fn edit_agent(&self, agent: AgentId, base_revision: Option<u64>, edit: AgentEdit) -> Result<AgentView> {
        let agent = self.host.send::<AgentActor, _, _>(agent, Edit { id: self.id, base_revision, edit }).await?;
        self.read(|reader| Ok(reader.agent(agent)))
    }

    fn local_agents(&self) -> Result<Vec<Agent>> {
        Ok(self.read(|reader| reader.view.agents())?.into_iter().filter(|agent| agent.device == self.host.me).collect())
    }

    fn profile(&self, profile: Profile) -> Result<ProfileView> {
        let uses = |name: &Option<String>| name.as_ref() == Some(&profile.name);
        let users = self.local_agents()?.into_iter().filter(|agent| uses(&agent.engine.profile));
        let mut agents: Vec<_> = users.map(|agent| agent.name).collect();
        let secretary = self.read(|reader| reader.view.secretary())?;
        if secretary.active_claim().is_some_and(|claim| claim.holder == self.host.me)
            && uses(&secretary.engine_on(self.host.me).profile)
        {
            agents.push(self.language.say(&phrase!("secretary-name")));
        }
        Ok(ProfileView {
            name: profile.name,
            program: profile.program,
            base_url: profile.base_url,
            model: profile.model,
            agents,
        })
    }
}

impl Serve for AgentCreate {
    async fn serve(self, visit: &Visit) -> Result<AgentView> {
        visit.edit_agent(AgentId::derive(&[visit.id.as_ref()]), None, self.edit).await
    }
}

impl Serve for AgentSet {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        let agent = reader.find_agent(&self.agent)?;
        if self.edit.mode == Some(Mode::Bypass) && agent.device != visit.host.me {
            return Err(phrase!("bypass-elsewhere", device = reader.device_name(agent.device)));
        }
        self.agent = agent.id.to_string();
        Ok(Aim::personal_on(agent.device))
    }

    async fn serve(self, visit: &Visit) -> Result<AgentView> {
        let agent = visit.read(|reader| reader.find_agent(&self.agent))?;
        visit.edit_agent(agent.id, self.base_revision, self.edit).await
    }
}

/// The agent for a new session that names none: the one whose folder this is or is in. Never
/// another, which would set to work on the wrong project. A device's first agent is made for it.
impl Serve for AgentDefault {
    async fn serve(self, visit: &Visit) -> Result<AgentView> {
        let (folder, agents) = (Path::new(&self.folder), visit.local_agents()?);
        if agents.is_empty() {
            let name = name_from(&folder.file_name().unwrap_or_default().to_string_lossy());
            let edit = AgentEdit { name: Some(name), folder: Some(self.folder), ..AgentEdit::default() };
            return AgentCreate { edit }.serve(visit).await;
        }
        let working_in = |folder| agents.iter().filter(|agent| Path::new(&agent.folder) == folder).collect::<Vec<_>>();
        match folder.ancestors().map(working_in).find(|found| !found.is_empty()).as_deref() {
            Some(&[agent]) => visit.read(|reader| Ok(reader.agent(agent.clone()))),
            _ => {
                let names: Vec<_> = agents.iter().map(|agent| agent.name.as_str()).collect();
                Err(phrase!("which-agent", folder = self.folder, choices = names.join(", ")))
            }
        }
    }
}

impl Serve for AgentShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<AgentView> {
        visit.read(|reader| Ok(reader.agent(reader.find_agent(&self.agent)?)))
    }
}

impl Serve for AgentList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<AgentView>> {
        let mut agents: Vec<_> =
            visit.read(|reader| Ok(reader.view.agents()?.into_iter().map(|it| reader.agent(it)).collect()))?;
        agents.sort_by(|a, b| (&a.device, &a.name).cmp(&(&b.device, &b.name)));
        Ok(agents)
    }
}

impl Serve for ProgramList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<ProgramView>> {
        Ok(visit.host.programs.list(visit.language).await)
    }
}

impl Serve for ProfileCreate {
    async fn serve(self, visit: &Visit) -> Result<ProfileView> {
        self.profile.check()?;
        visit.host.programs.check_takes_profiles(&self.profile.program)?;
        let new = self.profile.clone();
        let add = move |profiles: &mut Vec<Profile>| match profiles.iter().find(|known| known.name == new.name) {
            Some(known) if *known == new => Ok(()),
            Some(_) => Err(phrase!("profile-exists", name = new.name)),
            None => {
                profiles.push(new);
                Ok(())
            }
        };
        visit.host.programs.profiles.edit(add).await?;
        visit.profile(self.profile)
    }
}

impl Serve for ProfileList {
    async fn serve(self, visit: &Visit) -> Result<Vec<ProfileView>> {
        visit.host.programs.profiles.all()?.into_iter().map(|profile| visit.profile(profile)).collect()
    }
}

impl Serve for ProfileDelete {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let profiles = &visit.host.programs.profiles;
        let users = visit.profile(profiles.get(&self.name)?)?.agents;
        if !users.is_empty() {
            return Err(phrase!("profile-in-use", name = self.name, agents = users.join(", ")));
        }
        if !self.confirmed {
            return Err(phrase!("confirm-delete-profile", name = self.name));
        }
        let remove = move |profiles: &mut Vec<Profile>| {
            profiles.retain(|profile| profile.name != self.name);
            Ok(())
        };
        profiles.edit(remove).await.map(|()| Done {})
    }
}
