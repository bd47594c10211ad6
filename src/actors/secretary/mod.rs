//! The secretary's actor, on the device that holds the claim. It does one thing at a time, so
//! a move, a confirmation and the next item never overlap.

mod controls;
mod holder;
mod migration;
mod requests;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use actix::{Actor, ActorFutureExt, AtomicResponse, Context, Handler, WrapFuture};
use futures_util::{StreamExt, stream};
use tokio_stream::wrappers::BroadcastStream;

pub use self::controls::Control;
use self::holder::{Holder, Snapshot};
pub use self::requests::Turn;
use super::door::{Reader, clear_desk};
use super::mail::{Posting, after, alone, answers, post_all, post_until_dropped};
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::locale::{Language, Result};
use crate::model::agent::{Engine, Mode};
use crate::model::event::Answer;
use crate::model::id::{DeviceId, ItemId, RequestId, SessionId};
use crate::model::secretary::chores::{self, Chore, Failures};
use crate::model::secretary::{Claim, briefing};
use crate::model::session::{Input, Owner};
use crate::store::Commit;

pub struct SecretaryActor {
    host: Host,
    /// What this device should be running, when last looked at.
    duty: Option<Option<Duty>>,
    failures: Failures,
    /// While it isn't, a commit that only adds to sessions' logs is no news.
    lacks_text: Rc<Cell<bool>>,
    alarm: Option<Posting>,
}

/// All that the main conversation's program is started with.
#[derive(Clone, PartialEq)]
struct Duty {
    conversation: SessionId,
    engine: Engine,
    mode: Mode,
    instructions: String,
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
    Control => Result<()>,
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
        Ok(Self { host, duty: None, failures: Failures::default(), lacks_text: Rc::default(), alarm: None })
    }
}

impl Actor for SecretaryActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        let lacks_text = self.lacks_text.clone();
        let changes = BroadcastStream::new(self.host.store.commits()).ready_chunks(256).filter(move |commits| {
            std::future::ready(lacks_text.get() || commits.iter().any(Commit::may_change_views))
        });
        post_all(context, stream::iter([StoreChanged]).chain(changes.map(|_| StoreChanged)));
    }
}

impl Handler<StoreChanged> for SecretaryActor {
    type Result = AtomicResponse<Self, ()>;

    /// Does at most one chore. Its commit brings the actor back for the next.
    fn handle(&mut self, _: StoreChanged, _: &mut Context<Self>) -> Self::Result {
        let (host, lacks_text) = (self.host.clone(), self.lacks_text.clone());
        let secretary = host.store.read(|view| view.secretary()).unwrap_or_default();
        let duty = secretary.active_claim().filter(|claim| claim.holder == host.me).map(|claim| Duty {
            conversation: claim.session,
            engine: secretary.engine_on(host.me),
            mode: secretary.mode(),
            instructions: briefing::instructions(&secretary, false),
        });
        let current = duty.as_ref().map(|duty| duty.conversation);
        let changed = self.duty.replace(duty.clone()) != Some(duty);
        let mut failures = if current.is_some() { self.failures } else { Failures::default() };
        let work = async move {
            if changed {
                change_duty(&host, current).await?;
            }
            if current.is_none() || host.is_stopping() {
                return Ok((failures, None));
            }
            let mut holder = Holder::claim(host).await?;
            let chore = holder.host.store.read(|view| {
                let logs = Snapshot { view, desk: view.desk()?, lacks_text: Cell::default() };
                failures.count(&logs, now());
                let chore = chores::next(&view.secretary()?, &logs, failures, now());
                lacks_text.set(logs.lacks_text.get());
                Ok(chore)
            })?;
            match chore {
                None => {}
                Some(Chore::WaitUntil(at)) => return Ok((failures, Some(at))),
                Some(Chore::GiveUp) => failures = holder.perform(Chore::GiveUp).await.map(|_| Failures::default())?,
                Some(chore) => failures.awaited = holder.perform(chore).await?.or(failures.awaited),
            }
            Result::<_>::Ok((failures, None))
        };
        AtomicResponse::new(Box::pin(work.into_actor(self).map(|outcome, actor, context| match outcome {
            Ok((failures, wake_at)) => {
                let wait = wake_at.map(|at| Duration::from_millis(at.saturating_sub(now())));
                (actor.failures, actor.alarm) =
                    (failures, wait.map(|wait| post_until_dropped(context, after(wait, StoreChanged))));
            }
            Err(fault) => tracing::warn!("the secretary is held up: {fault}"),
        })))
    }
}

/// Stops a conversation that is no longer the secretary's, and restarts the one that is, so
/// that it runs with the settings as they are now.
async fn change_duty(host: &Host, current: Option<SessionId>) -> Result<()> {
    for session in host.store.read(|view| view.active_sessions())? {
        let input = if Some(session.id) == current { Input::Outdate } else { Input::Stop };
        if session.owner == Owner::Secretary && (session.side.is_none() || current.is_none()) {
            host.tell(session.id, input).await?;
        }
    }
    // It may have raised requests before it heard that it was turned off.
    let leftovers = host.store.read(|view| match view.secretary()?.claim {
        Some(claim) if claim.holder == host.me && current.is_none() => {
            clear_desk(&Reader::new(host, view, Language::English))
        }
        _ => Ok(Vec::new()),
    })?;
    if !leftovers.is_empty() {
        host.store.write(leftovers).await?;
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
        self.as_holder(async move |mut holder| holder.say(id, text).await)
    }
}

impl Handler<Control> for SecretaryActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, control: Control, _: &mut Context<Self>) -> Self::Result {
        self.failures.forgive();
        self.as_holder(async move |mut holder| holder.obey(control).await)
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
