//! The secretary's actor, on the device that holds the claim. It does one thing at a time, so
//! a move, a confirmation and the next item never overlap.

mod holder;
mod migration;
mod requests;

use actix::{Actor, AtomicResponse, Context, Handler};
use futures_util::{StreamExt, TryFutureExt, stream};
use tokio_stream::wrappers::BroadcastStream;

use self::holder::Holder;
use super::Host;
use super::mail::{alone, answers, post_all};
use super::supervisor::{Registry, Supervised};
use crate::locale::Result;
use crate::model::agent::Engine;
use crate::model::event::Answer;
use crate::model::id::{DeviceId, ItemId, RequestId, SessionId};
use crate::model::secretary::Claim;
use crate::model::session::{Input, Owner};

pub struct SecretaryActor {
    host: Host,
    /// The conversation and engine that this device should be running, when last looked at.
    duty: Option<Option<(SessionId, Engine)>>,
}

/// Answered once this device holds the secretary and its conversation exists.
pub struct Hold;

pub struct Say {
    pub id: RequestId,
    pub text: String,
}

/// The person's answer to one of the secretary's own requests.
pub struct Confirm {
    pub id: RequestId,
    pub item: ItemId,
    pub answer: Answer,
}

/// Answered with the new claim, once that is committed.
struct Move {
    to: DeviceId,
    engine: Engine,
}

struct StoreChanged;

answers! {
    Hold => Result<()>,
    Say => Result<SessionId>,
    Confirm => Result<()>,
    Move => Result<Claim>,
    StoreChanged => (),
}

impl Supervised for SecretaryActor {
    type Key = ();
    const NAME: &str = "secretary";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.secretary
    }

    async fn build(host: Host, (): ()) -> Result<Self> {
        Ok(Self { host, duty: None })
    }
}

impl Actor for SecretaryActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        let changes = BroadcastStream::new(self.host.store.commits()).ready_chunks(256).map(|_| StoreChanged);
        post_all(context, stream::iter([StoreChanged]).chain(changes));
    }
}

impl Handler<StoreChanged> for SecretaryActor {
    type Result = AtomicResponse<Self, ()>;

    /// Does at most one chore. Its commit brings the actor back for the next.
    fn handle(&mut self, _: StoreChanged, _: &mut Context<Self>) -> Self::Result {
        let host = self.host.clone();
        let secretary = host.store.read(|view| view.secretary()).unwrap_or_default();
        let claim = secretary.active_claim().filter(|claim| claim.holder == host.me);
        let duty = claim.map(|claim| (claim.session, secretary.engine_on(host.me)));
        let changed = self.duty.replace(duty.clone()).as_ref() != Some(&duty);
        let work = async move {
            if changed {
                change_duty(&host, claim.map(|claim| claim.session)).await?;
            }
            if claim.is_some() && !host.is_stopping() { Holder::claim(host).await?.do_chore().await } else { Ok(()) }
        };
        alone(self, work.unwrap_or_else(|fault| tracing::warn!("the secretary is held up: {fault}")))
    }
}

/// Stops a conversation that is no longer the secretary's, and restarts the one that is, so
/// that it runs with the settings as they are now.
async fn change_duty(host: &Host, current: Option<SessionId>) -> Result<()> {
    for session in host.store.read(|view| view.active_sessions())? {
        let input = if Some(session.id) == current { Input::Outdate } else { Input::Stop };
        if session.owner == Owner::Secretary {
            host.tell(session.id, input).await?;
        }
    }
    // A move that was cut short by a panic leaves the conversation draining.
    match current.filter(|session| host.actors.sessions.keys().contains(session)) {
        Some(session) => host.tell(session, Input::Drain(false)).await.map(drop),
        None => Ok(()),
    }
}

impl SecretaryActor {
    fn as_holder<T: 'static>(
        &self,
        work: impl AsyncFnOnce(Holder) -> Result<T> + 'static,
    ) -> AtomicResponse<Self, Result<T>> {
        let host = self.host.clone();
        alone(self, async move { work(Holder::claim(host).await?).await })
    }
}

impl Handler<Hold> for SecretaryActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, _: Hold, _: &mut Context<Self>) -> Self::Result {
        self.as_holder(async |_| Ok(()))
    }
}

impl Handler<Say> for SecretaryActor {
    type Result = AtomicResponse<Self, Result<SessionId>>;

    fn handle(&mut self, Say { id, text }: Say, _: &mut Context<Self>) -> Self::Result {
        self.as_holder(async move |holder| holder.say(id, text).await)
    }
}

impl Handler<Confirm> for SecretaryActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, confirm: Confirm, _: &mut Context<Self>) -> Self::Result {
        self.as_holder(async move |holder| holder.confirm(confirm).await)
    }
}

impl Handler<Move> for SecretaryActor {
    type Result = AtomicResponse<Self, Result<Claim>>;

    fn handle(&mut self, Move { to, engine }: Move, _: &mut Context<Self>) -> Self::Result {
        self.as_holder(async move |holder| holder.move_to(to, engine).await)
    }
}
