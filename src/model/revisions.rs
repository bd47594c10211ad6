//! Which of an agent's fields changed when, so that no edit overwrites another unseen.

use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::id::{DeviceId, short};
use super::text::{headline, listed};
use crate::locale::Result;
use crate::phrase;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Changed {
    revision: u64,
    /// The sender, if the edit had waited.
    by: Option<DeviceId>,
}

/// What an edit was based on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Base {
    /// What an editor had open. Any change since is a conflict.
    pub revision: Option<u64>,
    /// What the sender of an edit that waited had. Only a change by another, to a field that the
    /// edit changes too, is a conflict.
    pub seen: Option<(u64, DeviceId)>,
}

impl Agent {
    /// `next`, with the fields in which it differs from this noted as changed.
    pub fn succeeded_by(&self, mut next: Self, base: Base) -> Result<Self> {
        let by = base.seen.map(|(_, device)| device);
        let mut conflicts = Vec::new();
        for ((field, old), (_, new)) in self.fields().into_iter().zip(next.fields()) {
            let is_conflict = |changed: &Changed| {
                base.revision.is_some_and(|base| changed.revision > base)
                    || base.seen.is_some_and(|(seen, _)| changed.revision > seen && changed.by != by && old != new)
            };
            if self.changed.get(field).is_some_and(is_conflict) {
                conflicts.push(format!("{field}: {}", headline(&old)));
            }
            if old != new {
                next.changed.insert(field.into(), Changed { revision: next.revision, by });
            }
        }
        if conflicts.is_empty() && base.revision.is_none_or(|base| base <= self.revision) {
            return Ok(next);
        }
        Err(phrase!("agent-changed", name = self.name, fields = listed(conflicts), revision = self.revision))
    }

    fn fields(&self) -> [(&'static str, String); 12] {
        let chosen = |choice: &Option<String>| choice.clone().unwrap_or(super::agent::PROGRAM_DEFAULT.into());
        [
            ("name", self.name.clone()),
            ("description", self.description.clone()),
            ("folder", self.folder.clone()),
            ("program", self.engine.program.to_string()),
            ("profile", chosen(&self.engine.profile)),
            ("model", chosen(&self.engine.model)),
            ("effort", chosen(&self.engine.effort)),
            ("mode", self.mode.to_string()),
            ("trust", self.trust.to_string()),
            ("instructions", self.instructions.clone()),
            ("skills", self.skills.only().map_or("all".into(), |on| format!("[{}]", listed(on)))),
            ("scope", format!("[{}]", listed(self.scope.iter().map(short)))),
        ]
    }
}
