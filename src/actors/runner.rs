//! Takes the workflow runs that were started here from step to step. It is started by the first.

use std::time::Duration;

use actix::{Actor, ActorFutureExt, AtomicResponse, Context, Handler, WrapFuture};
use futures_util::StreamExt;

use super::mail::{Posting, after, alone, answers, post_all, post_until_dropped};
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::locale::Result;
use crate::model::fault::Class;
use crate::model::id::{ItemId, RequestId, RunId, short};
use crate::model::item::{Custody, Item, Matter};
use crate::model::record::Record;
use crate::model::request::SessionStop;
use crate::model::workflow::{End, Run};
use crate::phrase;

/// For a step whose device is off, or whose reply has yet to arrive.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub struct RunnerActor {
    host: Host,
    alarm: Option<Posting>,
}

/// Answered once no further step can begin, and the one under way was told to stop.
pub struct Cancel(pub RunId);

struct Look;

answers! {
    Cancel => Result<()>,
    Look => (),
}

impl Supervised for RunnerActor {
    type Key = ();
    const NAME: &str = "workflows";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.runner
    }

    async fn build(host: Host, (): ()) -> Result<Self> {
        Ok(Self { host, alarm: None })
    }
}

impl Actor for RunnerActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        post_all(context, self.host.store.view_changes().map(|()| Look));
    }
}

impl Handler<Look> for RunnerActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, _: Look, _: &mut Context<Self>) -> Self::Result {
        let host = self.host.clone();
        let work = async move {
            let mut is_held_up = false;
            for run in host.store.read(|view| view.runs_under_way()).unwrap_or_default() {
                match host.advance(run.clone()).await {
                    Ok(()) => {}
                    Err(_) if host.is_stopping() => {}
                    Err(fault) if matches!(fault.class(), Class::Offline | Class::Lost | Class::Again) => {
                        is_held_up = true
                    }
                    Err(fault) => {
                        let title = phrase!("run-failed", name = run.workflow, id = short(run.id));
                        let item = Item::new(ItemId(run.id.0), now(), title, Matter::Trouble);
                        let records = [
                            Record::Run(run.ended(End::Failed(fault)).into()),
                            Record::raise(item, Custody::default()),
                        ];
                        _ = host.store.write(records).await;
                    }
                }
            }
            is_held_up
        };
        AtomicResponse::new(Box::pin(work.into_actor(self).map(|is_held_up, actor, context| {
            actor.alarm = is_held_up.then(|| post_until_dropped(context, after(RETRY_AFTER, Look)));
        })))
    }
}

impl Handler<Cancel> for RunnerActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, Cancel(id): Cancel, _: &mut Context<Self>) -> Self::Result {
        let host = self.host.clone();
        alone(self, async move {
            let run =
                host.store.read(|view| view.run(id))?.filter(|run| matches!(run.end, None | Some(End::Cancelled)));
            let run = run.ok_or_else(|| phrase!("run-over"))?;
            let session = run.session(run.current());
            host.store.write([Record::Run(run.ended(End::Cancelled).into())]).await?;
            host.catch_up().await;
            let stop = SessionStop { session: session.to_string() };
            match host.call_for_the_person(RequestId(uuid::Uuid::new_v4()), stop.into()).await {
                Err(fault) if fault.class() != Class::Unknown => Err(phrase!("step-not-stopped", id = short(session))),
                _ => Ok(()),
            }
        })
    }
}

impl Host {
    /// Does at most one thing. Its commit brings the actor back for the next.
    async fn advance(&self, run: Run) -> Result<()> {
        let id = run.session(run.current());
        let (session, has_prompt) = self.store.read(|view| {
            Ok((view.check_not_deleted(id).and(view.session(id))?, view.applied(run.request(run.current()))?))
        })?;
        let Some(session) = session.filter(|_| has_prompt) else {
            let (opening, agent) = self.store.read(|view| {
                Ok((run.opening(|session, seq| view.reply(session, seq))?, view.agent(run.steps[run.current()].agent)?))
            })?;
            // Or each try would wait for it, and hold up the other runs.
            if agent.is_some_and(|agent| !self.is_online(agent.device)) {
                return Err(phrase!("again"));
            }
            return self.call_for_the_person(run.request(run.current()), opening.into()).await.map(drop);
        };
        let Some((item, seq)) = self.store.read(|view| view.last_word(&session))? else { return Ok(()) };
        let run = run.advanced(seq);
        let passed_on = run.end.is_none().then(|| Record::close(item, now(), phrase!("closed-passed-on")));
        self.store.write(passed_on.into_iter().chain([Record::Run(run.into())])).await
    }
}
