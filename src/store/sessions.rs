//! Reading sessions, one at a time and in lists.

use itertools::Itertools;

use super::View;
use super::fold::name_key;
use crate::locale::Result;
use crate::model::Word;
use crate::model::id::SessionId;
use crate::model::item::Item;
use crate::model::session::{Owner, Session, WorkStatus};
use crate::phrase;

/// Each list is one shelf or a few, so none reads a session that it doesn't show.
pub fn shelf(archived: bool, status: WorkStatus, label: Option<&str>) -> Vec<u8> {
    [&[archived.into(), status as u8][..], &label.map_or([0; 32], name_key)].concat()
}

/// It is on one shelf for each of its labels, and on one more.
pub fn shelf_keys(Session { id, owner, filing, updated, .. }: &Session) -> impl Iterator<Item = Vec<u8>> {
    let labels = filing.labels.iter().map(|label| Some(&**label)).chain([None]).filter(|_| *owner != Owner::Secretary);
    labels
        .map(|label| [&shelf(filing.archived, filing.status, label)[..], &updated.to_be_bytes(), id.as_ref()].concat())
}

impl View<'_> {
    pub fn session(&self, id: SessionId) -> Result<Option<Session>> {
        self.tables.sessions.get(&self.txn, id)
    }

    /// The session of this account's that raised the item, if one did.
    pub fn session_behind(&self, item: &Item) -> Result<Option<Session>> {
        item.own_session().map_or(Ok(None), |id| self.session(id))
    }

    pub fn existing_session(&self, id: SessionId) -> Result<Session> {
        self.session(id)?.ok_or_else(|| phrase!("no-such-session", name = id))
    }

    /// Whether the session is this device's, and all of its log is here.
    pub fn has_arrived(&self, id: SessionId) -> Result<bool> {
        let length = self.log_length(id)?;
        Ok(self.session(id)?.is_some_and(|session| session.device == self.me && length >= session.events))
    }

    /// Whether its host is another device, and has been removed.
    pub fn is_orphan(&self, session: &Session) -> Result<bool> {
        Ok(session.device != self.me && self.is_removed(session.device)?)
    }

    pub fn is_deleted(&self, id: SessionId) -> Result<bool> {
        self.tables.is_deleted(&self.txn, id.into())
    }

    pub fn check_not_deleted(&self, id: SessionId) -> Result<()> {
        if self.is_deleted(id)? { Err(phrase!("no-such-session", name = id)) } else { Ok(()) }
    }

    /// At most two sessions, starting with the first whose id is `from` or above.
    pub fn sessions_from(&self, from: &[u8]) -> Result<Vec<Session>> {
        self.tables.sessions.values_from(&self.txn, from)?.take(2).collect()
    }

    /// Agents' sessions, the latest to change first. Without a status or a label, they may have any.
    pub fn shelved_sessions(
        &self,
        archived: bool,
        status: Option<WorkStatus>,
        label: Option<&str>,
    ) -> Result<impl Iterator<Item = Result<Session>>> {
        let statuses = WorkStatus::ALL.iter().filter(|&&it| status.is_none_or(|status| status == it));
        let shelves = statuses.map(|&it| self.tables.shelved.values_back_under(&self.txn, &shelf(archived, it, label)));
        let rows = shelves.collect::<Result<Vec<_>>>()?.into_iter().kmerge_by(|one, other| one > other);
        Ok(rows.map(|row| self.existing_session(row?.1)))
    }

    pub fn all_sessions(&self) -> Result<impl Iterator<Item = Result<Session>>> {
        self.tables.sessions.values(&self.txn)
    }

    /// Those that had something going on when they were last written, on any device.
    pub fn sessions_in_use(&self) -> Result<impl Iterator<Item = Result<Session>>> {
        Ok(self.tables.active.values(&self.txn)?.map(|id| self.existing_session(id?)))
    }

    /// Those among them that are hosted here.
    pub fn active_sessions(&self) -> Result<Vec<Session>> {
        self.sessions_in_use()?.filter_ok(|session| session.device == self.me).collect()
    }
}
