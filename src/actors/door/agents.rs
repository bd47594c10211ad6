//! Requests about agents.

use std::fs;
use std::path::Path;

use super::{Aim, Place, Reader, Serve, Visit};
use crate::actors::agent::{AgentActor, Delete, Edit};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::access::Stake;
use crate::model::agent::{Agent, AgentEdit, EngineEdit, Mode};
use crate::model::id::AgentId;
use crate::model::reply::{AgentView, Done, SkillView};
use crate::model::request::{AgentCreate, AgentDefault, AgentDelete, AgentList, AgentSet, AgentShow, AgentSkills};
use crate::model::revisions::Base;
use crate::model::text::name_from;
use crate::phrase;

impl Visit {
    async fn edit_agent(&self, agent: AgentId, base_revision: Option<u64>, edit: AgentEdit) -> Result<AgentView> {
        let agent = self
            .host
            .send::<AgentActor, _, _>(
                agent,
                Edit { id: self.id, base: Base { revision: base_revision, seen: None }, edit, through: None },
            )
            .await?;
        self.read(|reader| reader.agent(agent))
    }

    pub fn local_agents(&self) -> Result<Vec<Agent>> {
        Ok(self.read(|reader| reader.view.agents())?.into_iter().filter(|agent| agent.device == self.host.me).collect())
    }
}

impl Serve for AgentCreate {
    async fn serve(mut self, visit: &Visit) -> Result<AgentView> {
        visit.read(|reader| reader.pin_scope(&mut self.edit))?;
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
        reader.pin_scope(&mut self.edit)?;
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
            let program = match self.program {
                Some(chosen) => chosen,
                None => visit.host.programs.likeliest().await,
            };
            let engine = EngineEdit { program: Some(program), ..EngineEdit::default() };
            let edit = AgentEdit { name: Some(name), folder: Some(self.folder), engine, ..AgentEdit::default() };
            return AgentCreate { edit }.serve(visit).await;
        }
        // Either can be reached through a link.
        let folders: Vec<_> = agents.iter().map(|agent| agent.folder.clone()).chain([self.folder.clone()]).collect();
        let real: Vec<_> =
            unblock(|| folders.into_iter().map(|it| fs::canonicalize(&it).unwrap_or(it.into())).collect()).await;
        let working_in =
            |folder| agents.iter().zip(&real).filter(|(_, own)| *own == folder).map(|it| it.0).collect::<Vec<_>>();
        match real[agents.len()].ancestors().map(working_in).find(|found| !found.is_empty()).as_deref() {
            Some(&[agent]) => visit.read(|reader| reader.agent(agent.clone())),
            _ => {
                let names: Vec<_> = agents.iter().map(|agent| agent.name.as_str()).collect();
                Err(phrase!("which-agent", folder = self.folder, choices = names.join(", ")))
            }
        }
    }
}

impl Serve for AgentDelete {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let agent = reader.find_agent(&self.agent)?;
        if !self.confirmed {
            return Err(phrase!("confirm-delete-agent", name = agent.name));
        }
        self.agent = agent.id.to_string();
        Ok(Aim::personal_on(agent.device))
    }

    async fn serve(self, visit: &Visit) -> Result<Done> {
        let agent = visit.read(|reader| reader.find_agent(&self.agent))?;
        visit.host.send::<AgentActor, _, _>(agent.id, Delete).await.map(|()| Done {})
    }
}

impl Serve for AgentShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<AgentView> {
        visit.read(|reader| reader.agent(reader.find_agent(&self.agent)?))
    }
}

impl Serve for AgentSkills {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        let agent = reader.find_agent(&self.agent)?;
        self.agent = agent.id.to_string();
        Ok(Aim { place: Place::On(agent.device), stake: Stake::Read })
    }

    async fn serve(self, visit: &Visit) -> Result<Vec<SkillView>> {
        let agent = visit.read(|reader| reader.find_agent(&self.agent))?;
        let skills = visit.host.programs.offer((&agent).into()).await?.skills;
        Ok(skills.into_iter().map(|entry| SkillView { on: agent.skills.include(&entry.name), entry }).collect())
    }
}

impl Serve for AgentList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<AgentView>> {
        let mut agents: Vec<_> = visit.read(|reader| {
            let borrowed = reader.borrowed_agents()?.into_iter().map(|(owner, agent)| reader.borrowed(&owner, agent));
            reader.view.agents()?.into_iter().map(|agent| reader.agent(agent)).chain(borrowed).collect()
        })?;
        agents.sort_by(|a, b| (a.borrowed, &a.device, &a.name).cmp(&(b.borrowed, &b.device, &b.name)));
        Ok(agents)
    }
}
