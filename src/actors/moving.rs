//! Moving a session to another device, an agent's and the secretary's alike: drain it, send what
//! its program knows, and commit.
//!
//! Until the commit it is the source's, whatever fails. From the commit on it is the target's.

use std::time::Duration;

use futures_util::TryFutureExt;
use futures_util::future::ready;
use tokio::time::timeout;

use super::Host;
use super::session::{SessionActor, Tell};
use crate::home::unblock;
use crate::locale::Result;
use crate::model::fault::Class;
use crate::model::id::{DeviceId, SessionId};
use crate::model::moving::{Step, Went};
use crate::model::record::Record;
use crate::model::session::{HandOver, Input, Owner};
use crate::net::wire::Parcel;
use crate::phrase;

/// How long a running turn may take to end by itself, before it is cut short.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const TRANSFER_TIMEOUT: Duration = Duration::from_mins(10);
pub const ARRIVAL_TIMEOUT: Duration = Duration::from_secs(30);

impl Host {
    /// `also` is asked at the last moment for what has to be in the same commit. If this is
    /// dropped, the session is left draining.
    pub(super) async fn hand_over(
        &self,
        session: SessionId,
        (device, owner): (DeviceId, Owner),
        also: impl FnOnce() -> Result<Vec<Record>>,
    ) -> Result<()> {
        tracing::info!(to = ?device, "draining a session for a move");
        let (mut step, mut starts, mut also, mut outcome) = (Step::Drain, 0, Some(also), Ok(()));
        loop {
            let done = match step {
                Step::Drain => timeout(DRAIN_TIMEOUT, self.end_program(session, Input::Drain(true))).await,
                Step::Cut => {
                    let cut = || self.end_program(session, Input::Cut(phrase!("turn-cut-by-move")));
                    Ok(self.reach(device).and_then(|_| cut()).await)
                }
                Step::Send => {
                    timeout(TRANSFER_TIMEOUT, self.send_files_of(session, device).map_ok(|count| starts = count)).await
                }
                Step::Commit => {
                    let input = Input::HandOver(HandOver { device, name: self.device_name(device), owner, starts });
                    let also = ready(also.take().map_or(Ok(Vec::new()), |also| also()));
                    Ok(also.and_then(|also| self.tell(session, Tell { also, ..input.into() })).await.map(drop))
                }
                Step::Undo => Ok(self.tell(session, Input::Drain(false)).await.map(drop).or(Ok(()))),
                Step::Moved => return self.remove_attachments(session).await.or(Ok(())),
                Step::Stayed => return outcome,
            };
            let failed = || phrase!("move-failed", device = self.device_name(device));
            let went;
            (went, outcome) = match done {
                Ok(Ok(())) => (Went::Well, outcome),
                Ok(Err(fault)) => (Went::Wrong, Err(if fault.class() == Class::Offline { failed() } else { fault })),
                Err(_) => (Went::TooSlowly, Err(failed())),
            };
            step = step.after(went);
        }
    }

    /// Returns how often its program had been started when they were read.
    async fn send_files_of(&self, session: SessionId, to: DeviceId) -> Result<u64> {
        let session = self.store.read(|view| view.existing_session(session))?;
        if let Some(conversation) = session.conversation {
            for id in self.programs.lineage(conversation.program.clone(), conversation.id).await? {
                self.send_parcel(to, Parcel::Transcript { program: conversation.program.clone(), conversation: id })
                    .await?;
            }
        }
        self.send_parcel(to, Parcel::Attachments(session.id)).await.map(|()| session.starts)
    }

    pub(super) async fn remove_attachments(&self, session: SessionId) -> Result<()> {
        let files = self.home.attachments(session);
        unblock(move || files.remove()).await
    }

    /// On the target. Returns once all of the session is here, and it goes on with its work.
    pub(super) async fn adopt(&self, session: SessionId) -> Result<()> {
        let arrived = self.store.until(|view| Ok(view.has_arrived(session)?.then_some(())));
        timeout(ARRIVAL_TIMEOUT, arrived).await.map_err(|_| phrase!("history-not-here"))??;
        self.address::<SessionActor>(session).await.map(drop)
    }
}
