//! The secretary's menu: a new conversation, a restart, a stop, and a recap on demand.

use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::time::timeout;

use super::holder::Holder;
use crate::actors::now;
use crate::locale::Result;
use crate::model::Millis;
use crate::model::event::{Body, Event};
use crate::model::id::{RequestId, SessionId};
use crate::model::item::Filed;
use crate::model::record::Record;
use crate::model::secretary::Pause;
use crate::model::secretary::chores::can_begin_again;
use crate::model::session::{Input, Letter, Owner, Session};
use crate::store::View;

/// How long a running turn may take to end by itself.
const TURN_PATIENCE: Duration = Duration::from_secs(10);
/// How far back the first recap goes, if the person wasn't away.
const RECAP_MILLIS_MAX: Millis = 24 * 3_600_000;

#[derive(Clone, Copy, Debug)]
pub enum Control {
    Open,
    Rotate,
    Restart,
    Stop,
    Recap,
}

impl Holder {
    pub async fn obey(&mut self, control: Control) -> Result<()> {
        match control {
            Control::Open => self.wake().await,
            Control::Rotate => {
                self.end_turns(TURN_PATIENCE, |_| true).await?;
                self.begin_conversation().await?;
                self.queue_again().await
            }
            Control::Restart => {
                self.end_turns(Duration::ZERO, |_| true).await?;
                self.queue_again().await?;
                self.wake().await?;
                self.host.tell(self.claim.session, Input::Resume).await.map(drop)
            }
            Control::Stop => {
                let held = self.read(|reader| reader.view.desk())?.iter().filter_map(Filed::handing).collect();
                self.host.store.write([self.change(|it| Ok(it.pausing(now(), Pause::Stopped(held))))?]).await?;
                self.end_turns(Duration::ZERO, |_| true).await?;
                self.queue_again().await
            }
            Control::Recap => {
                let secretary = self.read(|reader| reader.view.secretary())?;
                let untold = secretary.recap.map_or(0, |recap| recap.told).max(now().saturating_sub(RECAP_MILLIS_MAX));
                for since in secretary.absence().into_iter().chain([untold]) {
                    if self.news(since)?.is_some() {
                        return self.recap(since).await.map(drop);
                    }
                }
                Ok(())
            }
        }
    }

    /// Messages that wait in the old one are put to the new.
    pub(super) async fn begin_conversation(&mut self) -> Result<()> {
        let (earlier, session) = (self.claim, SessionId(uuid::Uuid::new_v4()));
        self.host.store.write([self.change(|secretary| secretary.rotated(earlier, session))?]).await?;
        *self = Self::claim(self.host.clone()).await?;
        for message in self.read(|reader| reader.view.existing_session(earlier.session))?.queue {
            let event = self.read(|reader| reader.view.event(earlier.session, message.seq))?;
            if let Some(Event { body: Body::User { text, from, .. }, .. }) = event {
                let id = RequestId::derive(&[message.id.as_ref(), session.as_ref()]);
                self.message(session, Letter::new(id, text, from), Vec::new()).await?;
            }
        }
        Ok(())
    }

    /// Stops the programs of those of its conversations, once they are done or `patience` is over.
    pub(super) async fn end_turns(&self, patience: Duration, which: fn(&Session) -> bool) -> Result<()> {
        let running = |view: &View| {
            let sessions = view.active_sessions()?.into_iter();
            Ok(Vec::from_iter(sessions.filter(|session| session.owner == Owner::Secretary && which(session))))
        };
        let done = self.host.store.until(|view| Ok(running(view)?.iter().all(|it| !it.state.is_busy()).then_some(())));
        _ = timeout(patience, done).await;
        let sessions = self.host.store.read(running)?;
        try_join_all(sessions.iter().map(|session| self.host.end_program(session.id, Input::Stop))).await.map(drop)
    }

    /// An item whose turn was ended before it had done anything waits for another.
    pub(super) async fn queue_again(&self) -> Result<()> {
        let records = self.read(|reader| {
            let (desk, main) = (reader.view.desk()?, reader.view.existing_session(self.claim.session)?);
            let mut records = Vec::new();
            for filed in &desk {
                if can_begin_again(filed, self.claim, &main, &desk, &reader.view.deeds_for(filed.item.id)?) {
                    records.push(Record::custody(filed.item.id, filed.custody.queued_again()));
                }
            }
            Ok(records)
        })?;
        self.host.store.write(records).await
    }

    /// Before a move, which takes only the main conversation along.
    pub(super) async fn end_side_conversations(&self) -> Result<()> {
        self.end_turns(TURN_PATIENCE, |session| session.side.is_some()).await
    }
}
