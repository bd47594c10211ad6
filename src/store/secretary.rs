//! Reading what the secretary follows, has done and goes by.

use super::View;
use super::fold::{handoff_key, spending_key};
use crate::locale::Result;
use crate::model::handoff::Profile;
use crate::model::id::{ItemId, SessionId};
use crate::model::item::Filed;
use crate::model::record::Record;
use crate::model::secretary::ledger::Deed;
use crate::model::secretary::{Secretary, Watch};
use crate::model::session::Spent;
use crate::model::text::listed;
use crate::model::{Latest, Millis};
use crate::phrase;

impl View<'_> {
    pub fn secretary_record(&self, change: Secretary) -> Result<Record> {
        Ok(Record::Secretary { account: self.this_device()?.account, change: change.into() })
    }

    pub fn watch(&self, session: SessionId) -> Result<Watch> {
        Ok(self.tables.watches.get(&self.txn, session)?.unwrap_or(Watch::none(session)))
    }

    /// Those whose interest hasn't ended, of sessions that aren't archived. That of the latest to change is first.
    pub fn watches(&self) -> Result<impl Iterator<Item = Result<Watch>>> {
        Ok(self.tables.watched.values_from_last(&self.txn)?.map(|session| self.watch(session?)))
    }

    /// Those among them whose session's `reply` or `error` item is news.
    pub fn watches_with_news(&self) -> Result<Vec<Watch>> {
        self.tables.unreported.values(&self.txn)?.map(|session| self.watch(session?)).collect()
    }

    /// The open items that it has given back.
    pub fn returned_items(&self) -> Result<Vec<Filed>> {
        self.in_sight(self.tables.returned.values(&self.txn)?).collect()
    }

    /// The items that were closed while it held them, the latest first.
    pub fn settled_items(&self, limit: usize) -> Result<Vec<Filed>> {
        self.items(self.tables.settled.values_from_last(&self.txn)?.take(limit))
    }

    pub fn deed(&self, id: ItemId) -> Result<Option<Deed>> {
        self.tables.deeds.get(&self.txn, id)
    }

    /// The latest first.
    pub fn ledger(&self, since: Millis, before: Millis, limit: usize) -> Result<Vec<Deed>> {
        self.deeds(self.tables.ledger.values_back(&self.txn, &since.to_be_bytes(), &before.to_be_bytes())?.take(limit))
    }

    pub fn ledger_end(&self) -> Result<Millis> {
        Ok(self.ledger(0, Millis::MAX, 1)?.first().map_or(0, |deed| deed.at))
    }

    pub fn deeds_for(&self, item: ItemId) -> Result<Vec<Deed>> {
        self.deeds(self.tables.errands.values_under(&self.txn, item.as_ref())?)
    }

    fn deeds(&self, ids: impl Iterator<Item = Result<ItemId>>) -> Result<Vec<Deed>> {
        ids.filter_map(|id| id.and_then(|id| self.deed(id)).transpose()).collect()
    }

    /// Open and closed ones, the latest to be raised first.
    pub fn past_items(&self, since: Millis) -> Result<impl Iterator<Item = Result<Filed>>> {
        let ids = self.tables.history.values_back(&self.txn, &since.to_be_bytes(), &Millis::MAX.to_be_bytes())?;
        Ok(ids.filter_map(|id| id.and_then(|id| self.item(id)).transpose()))
    }

    /// Either the secretary's, or all the agents'.
    pub fn spending(&self, of_secretary: bool, since: Millis) -> Result<impl Iterator<Item = Result<Spent>>> {
        let [first, end] = [since, Millis::MAX].map(|at| spending_key(of_secretary, at));
        self.tables.spending.values_back(&self.txn, &first, &end)
    }

    /// Its value is `None` once it has been deleted.
    pub fn saved_handoff(&self, name: &str) -> Result<Option<Latest<Option<Profile>>>> {
        self.tables.handoffs.get(&self.txn, handoff_key(self.this_device()?.account, name))
    }

    /// Those that are built in come first.
    pub fn handoffs(&self) -> Result<Vec<Profile>> {
        let saved = self.tables.handoffs.values_under(&self.txn, self.this_device()?.account.as_ref())?;
        let mut saved: Vec<_> =
            saved.filter_map(|row| row.map(|latest| latest.value).transpose()).collect::<Result<_>>()?;
        saved.sort();
        Ok(Profile::built_in().chain(saved).collect())
    }

    pub fn handoff(&self, name: &str) -> Result<Profile> {
        match Profile::built_in().find(|it| it.name == name).or(self.saved_handoff(name)?.and_then(|it| it.value)) {
            Some(profile) => Ok(profile),
            None => Err(phrase!(
                "no-such-handoff",
                name = name,
                choices = listed(self.handoffs()?.iter().map(|it| &it.name))
            )),
        }
    }
}
