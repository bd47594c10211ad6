//! From what a person typed to the thing that they meant.

use super::Reader;
use crate::locale::{Fault, Result};
use crate::model::agent::Agent;
use crate::model::device::Device;
use crate::model::id::short;
use crate::model::item::Filed;
use crate::model::session::Session;
use crate::phrase;

impl Reader<'_> {
    pub fn find_device(&self, name: &str) -> Result<Device> {
        let found =
            by_name_or_id(self.view.devices()?, name, |device| device.name == name, |device| device.id.to_string());
        one(found, name, |device| short(device.id), phrase!("no-such-device", name = name))
    }

    /// Takes `NAME@DEVICE` too.
    pub fn find_agent(&self, name: &str) -> Result<Agent> {
        let (bare, device) = match name.split_once('@') {
            Some((bare, device)) => (bare, Some(self.find_device(device)?.id)),
            None => (name, None),
        };
        let mut agents = self.view.agents()?;
        agents.retain(|agent| device.is_none_or(|device| agent.device == device));
        let found = by_name_or_id(agents, bare, |agent| agent.name == bare, |agent| agent.id.to_string());
        let label = |agent: &Agent| match self.device_name(agent.device) {
            device if self.find_device(&device).is_ok() => format!("{}@{device}", agent.name),
            _ => format!("{}@{}", agent.name, short(agent.device)),
        };
        one(found, name, label, phrase!("no-such-agent", name = name))
    }

    pub fn find_session(&self, prefix: &str) -> Result<Session> {
        let found = by_id(prefix, |from| self.view.sessions_from(from), |session| session.id.to_string())?;
        one(found, prefix, |session| session.id.to_string(), phrase!("no-such-session", name = prefix))
    }

    pub fn find_item(&self, prefix: &str) -> Result<Filed> {
        let found = by_id(prefix, |from| self.view.items_from(from), |filed| filed.item.id.to_string())?;
        one(found, prefix, |filed| filed.item.id.to_string(), phrase!("no-such-item", name = prefix))
    }
}

/// A whole id wins over a name, and a name over a prefix.
fn by_name_or_id<T>(mut all: Vec<T>, name: &str, is_named: impl Fn(&T) -> bool, id: impl Fn(&T) -> String) -> Vec<T> {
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
fn by_id<T>(prefix: &str, from: impl Fn(&[u8]) -> Result<Vec<T>>, id: impl Fn(&T) -> String) -> Result<Vec<T>> {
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
