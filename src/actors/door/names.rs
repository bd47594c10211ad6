//! From what a person typed to the thing that they meant.

use super::Reader;
use crate::locale::{Fault, Result};
use crate::model::agent::{Agent, AgentEdit};
use crate::model::device::Device;
use crate::model::fault::Class;
use crate::model::id::short;
use crate::model::item::Filed;
use crate::model::people::{Contact, Ending, Org};
use crate::model::session::Session;
use crate::model::text::name_from;
use crate::phrase;

impl Reader<'_> {
    pub fn find_device(&self, name: &str) -> Result<Device> {
        let found =
            by_name_or_id(self.view.devices()?, name, |device| device.name == name, |device| device.id.to_string());
        one(found, name, |device| short(device.id), phrase!("no-such-device", name = name))
    }

    /// A current one wins over one of the same name who has been removed.
    pub fn find_contact(&self, name: &str) -> Result<Contact> {
        let is_named = |contact: &Contact| contact.name() == name_from(name);
        let mut found = by_name_or_id(self.view.contacts()?, name, is_named, |contact| contact.id.to_string());
        let likeliest = found.iter().map(|contact| contact.ended).min();
        found.retain(|contact| Some(contact.ended) == likeliest);
        one(found, name, |contact| short(contact.id), phrase!("no-such-contact", name = name))
    }

    pub fn find_current_contact(&self, name: &str) -> Result<Contact> {
        let contact = self.find_contact(name)?;
        match contact.ended {
            Some(Ending::ByThem) => Err(phrase!("contact-left", name = contact.name())),
            Some(Ending::ByMe) => Err(phrase!("no-such-contact", name = name)),
            None => Ok(contact),
        }
    }

    pub fn find_org(&self, name: &str) -> Result<Org> {
        let found = by_name_or_id(self.view.orgs()?, name, |org| org.name() == name, |org| org.id.to_string());
        one(found, name, |org| short(org.id), phrase!("no-such-org", name = name))
    }

    /// Replaces the names in its scope with ids.
    pub fn pin_scope(&self, edit: &mut AgentEdit) -> Result<()> {
        for name in edit.scope.iter_mut().flatten() {
            let found = by_name_or_id(self.view.parties()?, name, |it| it.1 == name_from(name), |it| it.0.to_string());
            *name = one(found, name, |it| short(it.0), phrase!("no-such-party", name = name))?.0.to_string();
        }
        Ok(())
    }

    /// Takes `NAME@DEVICE` too.
    pub fn find_agent(&self, name: &str) -> Result<Agent> {
        self.unless_abroad(self.find_own_agent(name), || Ok(self.find_borrowed(name)?.0))
    }

    /// What isn't the person's may be a contact's, which `owner` looks for.
    fn unless_abroad<T>(&self, own: Result<T>, owner: impl FnOnce() -> Result<Contact>) -> Result<T> {
        own.map_err(|missing| match (missing.class() == Class::Unknown).then(owner) {
            Some(Ok(owner)) => {
                self.note_hearsay();
                phrase!("owner-only", name = owner.name())
            }
            Some(Err(fault)) if fault.class() != Class::Unknown => fault,
            _ => missing,
        })
    }

    pub fn find_own_agent(&self, name: &str) -> Result<Agent> {
        let (bare, device) = match name.split_once('@') {
            Some((_, contact)) if self.find_device(contact).is_err() && self.find_contact(contact).is_ok() => {
                return Err(phrase!("no-such-agent", name = name));
            }
            Some((bare, device)) => (bare, Some(self.find_device(device)?.id)),
            None => (name, None),
        };
        let is_there = |agent: &Agent| device.is_none_or(|device| agent.device == device);
        let mut agents = by_id(bare, |from| self.view.agents_from(from, is_there), |agent| agent.id.to_string())?;
        agents.retain(|agent| agent.name != bare);
        agents.extend(self.view.agents_named(bare)?.into_iter().filter(is_there));
        let found = by_name_or_id(agents, bare, |agent| agent.name == bare, |agent| agent.id.to_string());
        let label = |agent: &Agent| match self.device_name(agent.device) {
            device if self.find_device(&device).is_ok() => format!("{}@{device}", agent.name),
            _ => format!("{}@{}", agent.name, short(agent.device)),
        };
        one(found, name, label, phrase!("no-such-agent", name = name))
    }

    pub fn find_session(&self, prefix: &str) -> Result<Session> {
        let found = by_id(prefix, |from| self.view.sessions_from(from), |session| session.id.to_string())?;
        let own = one(found, prefix, |session| session.id.to_string(), phrase!("no-such-session", name = prefix));
        let session = self.unless_abroad(own, || Ok(self.find_stay(prefix)?.0))?;
        session.guest.or(session.side).inspect(|_| self.note_hearsay());
        Ok(session)
    }

    pub fn find_item(&self, prefix: &str) -> Result<Filed> {
        let found = by_id(prefix, |from| self.view.items_from(from), |filed| filed.item.id.to_string())?;
        one(found, prefix, |filed| filed.item.id.to_string(), phrase!("no-such-item", name = prefix))
    }
}

/// A whole id wins over a name, and a name over a prefix.
pub(super) fn by_name_or_id<T>(
    mut all: Vec<T>,
    name: &str,
    is_named: impl Fn(&T) -> bool,
    id: impl Fn(&T) -> String,
) -> Vec<T> {
    /// Shorter words, such as `a` or `db`, are far likelier to be mistyped names.
    const PREFIX_CHARS_MIN: usize = 4;
    if all.iter().any(&is_named) && !all.iter().any(|thing| id(thing) == name) {
        all.retain(is_named);
    } else {
        all.retain(|thing| name.len() >= PREFIX_CHARS_MIN && id(thing).starts_with(name));
    }
    all
}

/// Seeks to the lowest id that could start with `prefix`, so the size of the table doesn't matter.
pub(super) fn by_id<T>(
    prefix: &str,
    from: impl Fn(&[u8]) -> Result<Vec<T>>,
    id: impl Fn(&T) -> String,
) -> Result<Vec<T>> {
    let prefix = prefix.to_ascii_lowercase();
    match uuid::Uuid::try_parse(&format!("{:0<32}", prefix.replace('-', ""))) {
        Ok(lowest) if !prefix.is_empty() => {
            Ok(from(lowest.as_bytes())?.into_iter().filter(|thing| id(thing).starts_with(&prefix)).collect())
        }
        _ => Ok(Vec::new()),
    }
}

pub(super) fn one<T>(mut found: Vec<T>, name: &str, label: impl Fn(&T) -> String, missing: Fault) -> Result<T> {
    if found.len() > 1 {
        return Err(phrase!(
            "ambiguous",
            name = name,
            choices = found.iter().map(label).collect::<Vec<_>>().join(", ")
        ));
    }
    found.pop().ok_or(missing)
}
