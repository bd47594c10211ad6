//! Moving the secretary: prepare, drain, commit, resume.
//!
//! Until the commit it is the source's, whatever fails. From the commit on it is the target's.

use std::time::Duration;

use tokio::time::timeout;

use super::holder::Holder;
use super::{Move, SecretaryActor};
use crate::actors::session::Tell;
use crate::actors::{Host, now};
use crate::locale::Result;
use crate::model::agent::{Engine, EngineEdit};
use crate::model::id::DeviceId;
use crate::model::record::Record;
use crate::model::secretary::{Claim, Secretary};
use crate::model::session::Input;
use crate::net::wire::Errand;
use crate::phrase;

/// How long a running turn may take to end by itself, before it is cut short.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);
const TRANSFER_TIMEOUT: Duration = Duration::from_mins(10);
const ARRIVAL_TIMEOUT: Duration = Duration::from_secs(30);

impl Holder {
    pub async fn move_to(&self, target: DeviceId, engine: Engine) -> Result<Claim> {
        let outcome = self.drain_and_commit(target, engine).await;
        if outcome.is_err() {
            _ = self.host.tell(self.claim.session, Input::Drain(false)).await;
        }
        outcome.map(|()| self.claim.moved_to(target))
    }

    async fn drain_and_commit(&self, target: DeviceId, engine: Engine) -> Result<()> {
        let Self { host, claim } = self;
        tracing::info!(to = ?target, "draining the secretary for a move");
        match timeout(DRAIN_TIMEOUT, host.end_program(claim.session, Input::Drain(true))).await {
            Ok(drained) => drained?,
            Err(_) => host.end_program(claim.session, Input::Cut(phrase!("turn-cut-by-move"))).await?,
        }
        if let Some(conversation) = self.session()?.conversation {
            let sending =
                timeout(TRANSFER_TIMEOUT, host.send_transcript(target, conversation.program, conversation.id));
            sending.await.map_err(|error| phrase!("link-lost", detail = error))??;
        }

        let (account, secretary) = host.store.read(|view| Ok((view.this_device()?.account, view.secretary()?)))?;
        if secretary.active_claim() != Some(*claim) {
            return Err(phrase!("move-disturbed"));
        }
        let engines = secretary.engine_change(target, now(), engine);
        let change = Secretary { claim: Some(claim.moved_to(target)), engines, ..Secretary::default() };
        // One commit passes on both the claim and the right to write the conversation's log.
        let also = vec![Record::Secretary { account, change }];
        host.tell(
            claim.session,
            Tell { also, ..Input::HandOver { device: target, name: host.device_name(target) }.into() },
        )
        .await
        .map(drop)
    }
}

impl Host {
    /// On the holder. The first and last steps wait for the target's actors, and so must happen
    /// outside this device's: two moves that crossed would otherwise wait for each other.
    pub(in crate::actors) async fn move_secretary(&self, to: DeviceId, edit: EngineEdit) -> Result<()> {
        if to == self.me {
            return Err(phrase!("move-disturbed"));
        }
        let engine = self.store.read(|view| view.secretary())?.engine_on(to).edited(edit)?;
        self.check_engine(to, engine.clone()).await?;
        let claim = self.send::<SecretaryActor, _, _>((), Move { to, engine }).await?;
        tracing::info!(?to, "the secretary has moved");
        let resumed = self.ask(to, Errand::Hold(claim)).await;
        resumed.map(drop).map_err(|_| phrase!("move-unconfirmed", device = self.device_name(to)))
    }

    /// Fails with the reason if the secretary couldn't run on `device` with `engine`.
    pub(in crate::actors) async fn check_engine(&self, device: DeviceId, engine: Engine) -> Result<()> {
        self.ask(device, Errand::Check(engine)).await.map(drop)
    }

    /// Waits until the claim is here, and with it all of the conversation's log.
    pub(in crate::actors) async fn await_claim(&self, claim: Claim) -> Result<()> {
        let arrived = self.store.until(|view| {
            let Some(session) = view.session(claim.session)? else {
                return Ok((view.secretary()?.claim >= Some(claim)).then_some(()));
            };
            let whole = session.device == self.me && view.log_length(session.id)? >= session.events;
            Ok((whole && view.secretary()?.claim >= Some(claim)).then_some(()))
        });
        timeout(ARRIVAL_TIMEOUT, arrived).await.map_err(|_| phrase!("history-not-here"))?
    }
}
