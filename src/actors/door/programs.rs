//! Requests about what a device has for its agents: programs, profiles and folders.

use super::{Aim, Reader, Serve, Visit};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::access::Stake;
use crate::model::agent::{Engine, choose};
use crate::model::offer::Offer;
use crate::model::profile::Profile;
use crate::model::reply::{Done, FolderView, ProfileView, ProgramView};
use crate::model::request::{
    FolderList, ProfileCopy, ProfileCreate, ProfileDelete, ProfileList, ProfileSet, ProgramList, ProgramOffer,
};
use crate::phrase;
use crate::programs::{Scope, browse};

impl Visit {
    fn profile(&self, profile: Profile) -> Result<ProfileView> {
        let uses = |name: &Option<String>| name.as_ref() == Some(&profile.name);
        let users = self.read(|reader| reader.view.agents_with_a_profile())?.into_iter();
        let users = users.filter(|agent| agent.device == self.host.me && uses(&agent.engine.profile));
        let mut agents: Vec<_> = users.map(|agent| agent.name).collect();
        let secretary = self.read(|reader| reader.view.secretary())?;
        if secretary.is_held_by(self.host.me) && uses(&secretary.engine_on(self.host.me).profile) {
            agents.push(secretary.name(self.language));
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

impl Serve for ProgramList {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Aim::at(&mut self.device, Stake::Read, reader)
    }

    async fn serve(self, visit: &Visit) -> Result<Vec<ProgramView>> {
        Ok(visit.host.programs.list(visit.language).await)
    }
}

impl Serve for ProgramOffer {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Aim::at(&mut self.device, Stake::Personal, reader)
    }

    async fn serve(self, visit: &Visit) -> Result<Offer> {
        let engine = Engine { program: self.program, profile: self.profile, ..Engine::default() };
        visit.host.programs.offer(Scope { engine, trust: self.folder.is_some(), folder: self.folder }).await
    }
}

impl Serve for FolderList {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Aim::at(&mut self.device, Stake::Personal, reader)
    }

    async fn serve(self, _: &Visit) -> Result<FolderView> {
        unblock(move || browse(self.path.as_deref().unwrap_or("~"))).await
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

impl Serve for ProfileSet {
    async fn serve(self, visit: &Visit) -> Result<ProfileView> {
        let (profiles, name) = (&visit.host.programs.profiles, self.name.clone());
        let change = move |profiles: &mut Vec<Profile>| {
            let profile = profiles.iter_mut().find(|profile| profile.name == self.name);
            let profile = profile.ok_or_else(|| phrase!("no-such-profile", name = self.name))?;
            profile.base_url = self.base_url.unwrap_or(profile.base_url.clone());
            profile.key = self.key.unwrap_or(profile.key.clone());
            choose("model", &mut profile.model, self.model)?;
            profile.check()
        };
        profiles.edit(change).await?;
        visit.profile(profiles.get(&name)?)
    }
}

impl Serve for ProfileCopy {
    async fn serve(self, visit: &Visit) -> Result<ProfileView> {
        ProfileCreate { profile: Profile { name: self.to, ..visit.host.programs.profiles.get(&self.name)? } }
            .serve(visit)
            .await
    }
}

impl Serve for ProfileList {
    fn aim(&mut self, _: &Visit, reader: &Reader) -> Result<Aim> {
        Aim::at(&mut self.device, Stake::Personal, reader)
    }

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
