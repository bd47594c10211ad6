//! Moving the secretary: prepare, drain, commit, resume.
//!
//! Until the commit it is the source's, whatever fails. From the commit on it is the target's.

use std::time::Duration;

use tokio::time::timeout;

use super::holder::Holder;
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
const ARRIVAL_TIMEOUT: Duration = Duration::from_secs(30);

impl Holder {
    pub async fn move_to(&self, target: DeviceId, edit: EngineEdit) -> Result<()> {
        let Self { host, claim } = self;
        if target == host.me {
            return Ok(());
        }
        let engine = host.store.read(|view| view.secretary())?.engine_on(target).edited(edit)?;
        host.check_engine(target, engine.clone()).await?;

        if let Err(fault) = self.drain_and_commit(target, engine).await {
            _ = host.tell(claim.session, Input::Drain(false)).await;
            return Err(fault);
        }
        tracing::info!(to = ?target, "the secretary has moved");

        let resumed = host.ask(target, Errand::Hold(claim.moved_to(target))).await;
        resumed.map(drop).map_err(|_| phrase!("move-unconfirmed", device = host.device_name(target)))
    }

    async fn drain_and_commit(&self, target: DeviceId, engine: Engine) -> Result<()> {
        let Self { host, claim } = self;
        host.tell(claim.session, Input::Drain(true)).await?;
        if timeout(DRAIN_TIMEOUT, host.program_ended(claim.session)).await.is_err() {
            host.stop_session(claim.session).await?;
        }
        if let Some(conversation) = self.session()?.conversation {
            host.send_transcript(target, engine.program, conversation).await?;
        }

        let (account, secretary) = host.store.read(|view| Ok((view.this_device()?.account, view.secretary()?)))?;
        if secretary.active_claim() != Some(*claim) {
            return Err(phrase!("move-disturbed"));
        }
        let engines = secretary.engine_change(target, now(), engine);
        let change = Secretary { claim: Some(claim.moved_to(target)), engines, ..Secretary::default() };
        // One commit passes on both the claim and the right to write the conversation's log.
        let also = vec![Record::Secretary { account, change }];
        host.tell(claim.session, Tell { id: None, input: Input::HandOver(target), also }).await.map(drop)
    }
}

impl Host {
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
