//! An organisation: the person's own named list of contacts. Its members never hear of it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::id::{ContactId, OrgId, PartyId};
use crate::model::{Latest, Merge, Millis, merge_maps};

/// A record holds the fields that changed, and the parts merge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Org {
    pub id: OrgId,
    name: Option<Latest<String>>,
    members: BTreeMap<ContactId, Latest<bool>>,
    deleted: bool,
}

impl Merge for Org {
    fn merge(&mut self, other: Self) {
        self.name = self.name.take().max(other.name);
        self.deleted |= other.deleted;
        merge_maps(&mut self.members, other.members);
    }
}

impl Org {
    /// As a record, it changes nothing.
    pub fn blank(id: OrgId) -> Self {
        Self { id, name: None, members: BTreeMap::new(), deleted: false }
    }

    pub fn deletion(&self) -> Self {
        Self { deleted: true, ..Self::blank(self.id) }
    }

    /// `members` says of each whether they belong from now on.
    pub fn change(&self, now: Millis, name: Option<String>, members: BTreeMap<ContactId, bool>) -> Self {
        let mark = |(contact, belongs)| (contact, Latest::after(self.members.get(&contact), now, belongs));
        Self {
            name: name.map(|name| Latest::after(self.name.as_ref(), now, name)),
            members: members.into_iter().map(mark).collect(),
            ..Self::blank(self.id)
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_ref().map_or("", |name| &name.value)
    }

    pub fn is_current(&self) -> bool {
        self.name.is_some() && !self.deleted
    }

    pub fn has(&self, contact: ContactId) -> bool {
        self.is_current() && self.members.get(&contact).is_some_and(|belongs| belongs.value)
    }
}

/// Whether a scope names the contact, or an organisation that has them.
pub fn admits(scope: &BTreeSet<PartyId>, contact: ContactId, orgs: &[Org]) -> bool {
    scope.contains(&contact.into()) || orgs.iter().any(|org| scope.contains(&org.id.into()) && org.has(contact))
}
