//! Moving the secretary: its session moves as any other, and its claim in the same commit.

use tokio::time::timeout;

use super::holder::Holder;
use super::{Move, SecretaryActor};
use crate::actors::moving::ARRIVAL_TIMEOUT;
use crate::actors::{Host, now};
use crate::locale::Result;
use crate::model::agent::{Engine, EngineEdit};
use crate::model::id::DeviceId;
use crate::model::secretary::Claim;
use crate::model::session::Owner;
use crate::net::wire::Errand;
use crate::phrase;

impl Holder {
    pub async fn move_to(&self, target: DeviceId, engine: Engine) -> Result<Claim> {
        let (Self { host, claim }, moved) = (self, self.claim.moved_to(target));
        self.end_side_conversations().await?;
        let pass_claim = || {
            host.store.read(|view| {
                let secretary = view.secretary()?;
                let (mut change, taken) = secretary.passed_on(*claim, target, &view.inbox(usize::MAX)?)?;
                change.engines.extend(secretary.engine_change(target, now(), engine));
                Ok([taken, vec![view.secretary_record(change)?]].concat())
            })
        };
        host.hand_over(claim.session, (target, Owner::Secretary), pass_claim).await.map(|()| moved)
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
            let whole = view.session(claim.session)?.is_none() || view.has_arrived(claim.session)?;
            Ok((whole && view.secretary()?.claim >= Some(claim)).then_some(()))
        });
        timeout(ARRIVAL_TIMEOUT, arrived).await.map_err(|_| phrase!("history-not-here"))?
    }
}
