//! Requests about contacts and organisations.

use std::collections::BTreeMap;

use super::pairing::Pairing;
use super::{Reader, Serve, Visit};
use crate::actors::now;
use crate::locale::Result;
use crate::model::id::{ContactId, OrgId, PartyId};
use crate::model::invite::Occasion;
use crate::model::people::{Contact, Ending, Org};
use crate::model::record::Record;
use crate::model::reply::{ContactView, Done, Invitation, OrgView};
use crate::model::request::{
    ContactAdd, ContactInvite, ContactList, ContactRemove, ContactRename, OrgCreate, OrgDelete, OrgList, OrgSet,
};
use crate::model::text::{NOBODY, check_name};
use crate::phrase;

impl Reader<'_> {
    fn contact(&self, id: ContactId) -> Result<ContactView> {
        let contact = self.view.contact(id)?;
        Ok(ContactView {
            name: contact.name().into(),
            id,
            online: !self.host.links_to(id).is_empty(),
            left: contact.ended.is_some(),
            orgs: self.view.orgs()?.iter().filter(|org| org.has(id)).map(|org| org.name().into()).collect(),
            agents: self.view.shared_with(id)?.into_iter().map(|agent| agent.name).collect(),
        })
    }

    fn org(&self, org: &Org) -> Result<OrgView> {
        let members = self.view.contacts()?.into_iter().filter(|contact| contact.is_current() && org.has(contact.id));
        let agents = self.view.agents_with_a_scope()?.into_iter().filter(|agent| agent.scope.contains(&org.id.into()));
        let mut members: Vec<_> = members.map(|contact| contact.name().to_owned()).collect();
        members.sort();
        Ok(OrgView { name: org.name().into(), id: org.id, members, agents: agents.map(|agent| agent.name).collect() })
    }

    fn check_party_name(&self, name: &str, of: Option<PartyId>) -> Result<()> {
        check_name(name)?;
        let is_taken = self.view.names_beside(of)?.iter().any(|taken| taken == name);
        if is_taken || NOBODY.contains(&name) { Err(phrase!("party-exists", name = name)) } else { Ok(()) }
    }
}

impl Serve for ContactInvite {
    async fn serve(self, visit: &Visit) -> Result<Invitation> {
        self.name.iter().try_for_each(|name| visit.read(|reader| reader.check_party_name(name, None)))?;
        visit.invite(Occasion::Meet, self.name).await
    }
}

impl Serve for ContactAdd {
    async fn serve(self, visit: &Visit) -> Result<ContactView> {
        let host = &visit.host;
        self.name.iter().try_for_each(|name| visit.read(|reader| reader.check_party_name(name, None)))?;
        let contacts = visit.read(|reader| reader.view.contacts())?;
        let vet = |inviter| match contacts.iter().find(|it| it.is_current() && it.devices().contains_key(&inviter)) {
            Some(known) => Err(phrase!("already-a-contact", name = known.name())),
            None => host.check_not_a_member(inviter),
        };
        let pairing = Pairing { occasion: Occasion::Meet, code: self.code.parse()?, address: self.address };
        let paired = visit.pair(pairing, vet, host.introduction().await?).await?;
        let id = paired.bond;
        host.add_contact(paired, self.name).await?;
        _ = host.reach_contact(&visit.read(|reader| reader.view.contact(id))?).await;
        visit.read(|reader| reader.contact(id))
    }
}

impl Serve for ContactList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<ContactView>> {
        let mut contacts = visit.read(|reader| reader.view.contacts())?;
        contacts.retain(|contact| !contact.name().is_empty() && (self.all || contact.ended != Some(Ending::ByMe)));
        contacts.sort_by(|a, b| (a.name(), a.ended).cmp(&(b.name(), b.ended)));
        // One who left and was added again is listed once.
        contacts.dedup_by(|later, first| !self.all && later.ended.is_some() && later.name() == first.name());
        visit.read(|reader| contacts.iter().map(|contact| reader.contact(contact.id)).collect())
    }
}

impl Serve for ContactRename {
    async fn serve(self, visit: &Visit) -> Result<ContactView> {
        let contact = visit.read(|reader| reader.find_contact(&self.contact))?;
        visit.read(|reader| reader.check_party_name(&self.name, Some(contact.id.into())))?;
        visit.commit(vec![Record::Contact(contact.renaming(now(), self.name))]).await?;
        visit.read(|reader| reader.contact(contact.id))
    }
}

impl Serve for ContactRemove {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let contact = visit.read(|reader| reader.find_contact(&self.contact))?;
        if !self.confirmed {
            return Err(phrase!("confirm-remove-contact", name = contact.name()));
        }
        let unread = visit.read(|reader| reader.view.mail(contact.id))?.into_iter();
        let closings = unread.map(|filed| Record::close(filed.item.id, now(), phrase!("closed-read")));
        visit.commit(closings.chain([Record::Contact(Contact::ending(contact.id, Ending::ByMe))]).collect()).await?;
        visit.host.catch_up().await;
        Ok(Done {})
    }
}

impl Visit {
    async fn change_org(&self, org: Org, name: Option<String>, add: &[String], remove: &[String]) -> Result<OrgView> {
        if !self.is_repeat()? {
            let members: BTreeMap<_, _> = self.read(|reader| {
                name.iter().try_for_each(|name| reader.check_party_name(name, Some(org.id.into())))?;
                let added = add.iter().map(|name| Ok((reader.find_current_contact(name)?.id, true)));
                added.chain(remove.iter().map(|name| Ok((reader.find_contact(name)?.id, false)))).collect()
            })?;
            self.commit(vec![Record::Org(org.change(now(), name, members))]).await?;
            self.host.catch_up().await;
        }
        self.read(|reader| reader.org(&reader.find_org(&org.id.to_string())?))
    }
}

impl Serve for OrgCreate {
    async fn serve(self, visit: &Visit) -> Result<OrgView> {
        visit.change_org(Org::blank(OrgId::derive(&[visit.id.as_ref()])), Some(self.name), &self.members, &[]).await
    }
}

impl Serve for OrgSet {
    async fn serve(self, visit: &Visit) -> Result<OrgView> {
        visit.change_org(visit.read(|reader| reader.find_org(&self.org))?, self.name, &self.add, &self.remove).await
    }
}

impl Serve for OrgList {
    const READS_ONLY: bool = true;

    async fn serve(self, visit: &Visit) -> Result<Vec<OrgView>> {
        let mut orgs = visit.read(|reader| reader.view.orgs())?;
        orgs.sort_by(|a, b| a.name().cmp(b.name()));
        visit.read(|reader| orgs.iter().map(|org| reader.org(org)).collect())
    }
}

impl Serve for OrgDelete {
    async fn serve(self, visit: &Visit) -> Result<Done> {
        let org = visit.read(|reader| reader.find_org(&self.org))?;
        if !self.confirmed {
            return Err(phrase!("confirm-delete-org", name = org.name()));
        }
        visit.commit(vec![Record::Org(org.deletion())]).await?;
        visit.host.catch_up().await;
        Ok(Done {})
    }
}
