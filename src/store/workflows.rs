//! Reading workflows and their runs.

use super::View;
use super::fold::name_key;
use crate::locale::Result;
use crate::model::Latest;
use crate::model::event::{Body, Seq};
use crate::model::id::{ItemId, RunId, SessionId};
use crate::model::item::Kind;
use crate::model::session::Session;
use crate::model::workflow::{Run, Workflow};
use crate::phrase;

const LOOKED_BACK: Seq = 8;

impl View<'_> {
    /// Its value is `None` once it has been deleted.
    pub fn workflow(&self, name: &str) -> Result<Option<Latest<Option<Workflow>>>> {
        self.tables.workflows.get(&self.txn, name_key(name))
    }

    pub fn workflows(&self) -> Result<Vec<Workflow>> {
        let mut all = self.tables.workflows.living(&self.txn)?;
        all.sort();
        Ok(all)
    }

    pub fn run(&self, id: RunId) -> Result<Option<Run>> {
        self.tables.runs.get(&self.txn, id)
    }

    /// At most two, starting with the first whose id is `from` or above.
    pub fn runs_from(&self, from: &[u8]) -> Result<Vec<Run>> {
        self.tables.runs.values_from(&self.txn, from)?.take(2).collect()
    }

    pub fn latest_runs(&self, limit: usize) -> Result<Vec<Run>> {
        self.runs(self.tables.started.values_from_last(&self.txn)?.take(limit))
    }

    /// Of those that were started here.
    pub fn runs_under_way(&self) -> Result<Vec<Run>> {
        self.runs(self.tables.under_way.values_under(&self.txn, self.me.as_ref())?)
    }

    fn runs(&self, ids: impl Iterator<Item = Result<RunId>>) -> Result<Vec<Run>> {
        ids.filter_map(|id| id.and_then(|id| self.run(id)).transpose()).collect()
    }

    /// The item and the place of a session's reply, if it has given one and has no more to do.
    pub fn last_word(&self, session: &Session) -> Result<Option<(ItemId, Seq)>> {
        let report = session.report.filter(|_| !session.has_work()).map(|item| self.item(item)).transpose()?.flatten();
        Ok(report.filter(|it| it.item.kind() == Kind::Reply).and_then(|it| Some((it.item.id, it.item.seq()?))))
    }

    /// Fails with `again` until it has reached this device. A turn that said nothing gives no text.
    pub fn reply(&self, session: SessionId, seq: Seq) -> Result<String> {
        self.check_not_deleted(session)?;
        self.event(session, seq)?.ok_or_else(|| phrase!("again"))?;
        // The item of a goal that was met is a notice, which follows the reply.
        let mut latest = self.last_events(session, seq.saturating_sub(LOOKED_BACK)..seq + 1)?.into_iter().rev();
        let text = latest.find_map(|(_, event)| match event.body {
            Body::Assistant { text } => Some(text),
            Body::User { .. } => Some(String::new()),
            _ => None,
        });
        Ok(text.unwrap_or_default())
    }
}
