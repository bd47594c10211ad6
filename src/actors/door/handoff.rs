//! Requests about hand-off profiles.

use super::{Aim, Reader, Serve, Visit};
use crate::actors::{now, router};
use crate::locale::{Phrase, Result};
use crate::model::Latest;
use crate::model::access::Act;
use crate::model::handoff::{Names, PROFILES_MAX, Profile, Rules};
use crate::model::item::{Action, Cause, Custody, Filed, Phase};
use crate::model::record::Record;
use crate::model::reply::{Done, Explanation, Fate, HandoffView, Trial};
use crate::model::request::{
    HandoffCopy, HandoffDelete, HandoffDraft, HandoffExplain, HandoffList, HandoffSave, HandoffShow, HandoffTry,
    SecretarySet,
};
use crate::model::text::check_name;
use crate::phrase;

const TRIALS_DEFAULT: usize = 50;
const TRIALS_MAX: usize = 1000;

impl Reader<'_> {
    fn handoff(&self, Profile { name, text, suggested }: Profile) -> Result<HandoffView> {
        let builtin = Profile::is_built_in(&name);
        let description = match builtin {
            true => self.language.say(&Phrase::new(format!("handoff-{name}"), Vec::new())),
            false => Rules::parse(&text)
                .map_or_else(|fault| self.language.say(&fault), |rules| rules.in_words(self.language)),
        };
        let (active, revision) =
            (self.view.secretary()?.handoff() == name, self.view.saved_handoff(&name)?.map_or(0, |it| it.at));
        Ok(HandoffView { name, active, builtin, suggested: suggested && !active, description, rules: text, revision })
    }

    /// Those that are given, or else those of the named profile, or else of the one in use.
    fn rules(&self, name: Option<&str>, text: Option<&str>) -> Result<Rules> {
        match text {
            Some(text) => Rules::parse(text),
            None => Rules::parse(&self.view.handoff(name.unwrap_or(self.view.secretary()?.handoff()))?.text),
        }
    }

    fn check_is_new(&self, name: &str) -> Result<()> {
        check_name(name)?;
        match self.view.handoffs()? {
            known if known.iter().any(|profile| profile.name == name) => Err(phrase!("handoff-exists", name = name)),
            known if known.len() >= Profile::built_in().count() + PROFILES_MAX => {
                Err(phrase!("too-many-handoffs", max = PROFILES_MAX))
            }
            _ => Ok(()),
        }
    }

    fn trial(&self, rules: &Rules, filed: &Filed) -> Result<Option<Trial>> {
        let session = self.view.session_behind(&filed.item)?;
        let Some(facts) = router::facts(self.view, &filed.item, session.as_ref())? else { return Ok(None) };
        let fate = match &filed.custody {
            Custody { phase: Phase::Taken, .. } => Fate::Taken,
            Custody { round: 0, .. } => Fate::Kept,
            Custody { cause: Cause::Rule { .. }, .. } => Fate::Routed,
            _ => Fate::Handed,
        };
        let (verdict, rule) = rules.decide(&facts);
        Ok(Some(Trial { id: filed.item.id, title: self.item(filed)?.title, facts, verdict, rule, fate }))
    }
}

impl Visit {
    async fn store_handoff(&self, name: String, profile: Option<Profile>) -> Result<()> {
        if Profile::is_built_in(&name) {
            return Err(phrase!("handoff-built-in", name = name));
        }
        profile.as_ref().map(|profile| Rules::parse(&profile.text)).transpose()?;
        let (device, earlier) = self.read(|it| Ok((it.view.this_device()?, it.view.saved_handoff(&name)?)))?;
        let profile = Latest::after(earlier.as_ref(), now(), profile);
        self.commit(vec![Record::Handoff { account: device.account, name, profile }]).await?;
        self.host.catch_up().await;
        Ok(())
    }

    async fn add_handoff(&self, profile: Profile) -> Result<HandoffView> {
        let name = profile.name.clone();
        if !self.is_repeat()? {
            self.read(|reader| reader.check_is_new(&name))?;
            self.store_handoff(name.clone(), Some(profile)).await?;
        }
        HandoffShow { name }.serve(self).await
    }
}

impl Serve for HandoffList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<HandoffView>> {
        visit.read(|reader| reader.view.handoffs()?.into_iter().map(|profile| reader.handoff(profile)).collect())
    }
}

impl Serve for HandoffShow {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<HandoffView> {
        visit.read(|reader| reader.handoff(reader.view.handoff(&self.name)?))
    }
}

impl Serve for HandoffSave {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<HandoffView> {
        let profile = Profile { name: self.name.clone(), text: self.rules, suggested: false };
        match (HandoffShow { name: self.name.clone() }).serve(visit).await {
            _ if visit.is_repeat()? => {}
            Ok(known) if self.base_revision.is_some_and(|base| base != known.revision) => {
                return Err(phrase!("handoff-changed", name = self.name));
            }
            Ok(_) => visit.store_handoff(self.name.clone(), Some(profile)).await?,
            Err(_) => _ = visit.add_handoff(profile).await?,
        }
        if self.activate {
            SecretarySet { handoff: Some(self.name.clone()), ..SecretarySet::nothing() }
                .serve(&visit.part("activate"))
                .await?;
        }
        HandoffShow { name: self.name }.serve(visit).await
    }
}

impl Serve for HandoffCopy {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<HandoffView> {
        let text = visit.read(|reader| reader.view.handoff(&self.name))?.text;
        visit.add_handoff(Profile { name: self.to, text, suggested: false }).await
    }
}

/// Always under a new name, so that what the person has read can't change before they choose it.
impl Serve for HandoffDraft {
    fn aim(&mut self, visit: &Visit, reader: &Reader) -> Result<Aim> {
        visit.host.check_not_server()?;
        Rules::parse(&self.rules)?;
        Ok(Aim::act(Act::plain(Action::Draft { name: self.name.clone(), rules: self.rules.clone() }, reader.view.me)))
    }

    async fn serve(self, visit: &Visit) -> Result<HandoffView> {
        visit.add_handoff(Profile { name: self.name, text: self.rules, suggested: true }).await
    }
}

impl Serve for HandoffDelete {
    const NOT_ON_SERVER: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Done> {
        match (HandoffShow { name: self.name }).serve(visit).await? {
            HandoffView { builtin: true, name, .. } => Err(phrase!("handoff-built-in", name = name)),
            HandoffView { active: true, name, .. } => Err(phrase!("handoff-in-use", name = name)),
            HandoffView { name, .. } if !self.confirmed => Err(phrase!("confirm-delete-handoff", name = name)),
            HandoffView { name, .. } => visit.store_handoff(name, None).await.map(|()| Done {}),
        }
    }
}

impl Serve for HandoffExplain {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Explanation> {
        visit.read(|reader| {
            let (rules, agents) = (reader.rules(self.name.as_deref(), self.rules.as_deref())?, reader.view.agents()?);
            let borrowed = reader.borrowed_agents()?.into_iter().map(|(_, agent)| agent.name);
            let names = Names {
                orgs: reader.view.orgs()?.iter().map(|org| org.name().into()).collect(),
                contacts: reader
                    .view
                    .contacts()?
                    .iter()
                    .filter(|it| it.is_current())
                    .map(|it| it.name().into())
                    .collect(),
                projects: agents.iter().map(|agent| agent.project.clone()).collect(),
                agents: agents.into_iter().map(|agent| agent.name).chain(borrowed).collect(),
            };
            let doubts = rules.doubts(&names).iter().map(|doubt| visit.language.say(doubt)).collect();
            Ok(Explanation { text: rules.in_words(visit.language), doubts })
        })
    }
}

impl Serve for HandoffTry {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<Trial>> {
        visit.read(|reader| {
            let rules = reader.rules(self.name.as_deref(), self.rules.as_deref())?;
            let trials =
                reader.view.past_items(0)?.filter_map(|it| it.and_then(|it| reader.trial(&rules, &it)).transpose());
            trials.take(self.limit.unwrap_or(TRIALS_DEFAULT).min(TRIALS_MAX)).collect()
        })
    }
}
