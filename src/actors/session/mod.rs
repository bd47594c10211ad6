//! A session's actor joins its [`Machine`] to its program, its followers and the store.

mod launch;

use std::time::Duration;

use actix::{
    Actor, ActorContext, ActorFuture, ActorFutureExt, AsyncContext, AtomicResponse, Context, Handler, Message,
    SpawnHandle, StreamHandler, WrapFuture, fut,
};
use tokio::time::timeout;

use super::peers::REACH_TIMEOUT;
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::event::{Body, Live, Seq};
use crate::model::id::{RequestId, SessionId};
use crate::model::record::Record;
use crate::model::session::{self, Applies, Command, Effects, Input, Machine, Order, Owner, Patience, Report, Session};
use crate::phrase;
use crate::programs::Running;
use crate::store::{Batch, Tail};

/// A session with no program gives up its actor after this long. The next message rebuilds it.
const REST_AFTER: Duration = Duration::from_secs(60);
/// After this many bursts the session waits for the store, and so its program waits for it.
const UNSTORED_BURSTS_MAX: u32 = 64;

pub struct SessionActor {
    host: Host,
    machine: Machine,
    program: Option<Running>,
    timer: Option<(Option<Millis>, SpawnHandle)>,
    unstored_bursts: u32,
}

/// An input from outside. It is answered once its effects are on disk.
pub struct Tell {
    /// With an id, a repeat has no effect.
    pub id: Option<RequestId>,
    pub input: Input,
    /// Written in the same commit.
    pub also: Vec<Record>,
}

impl Message for Tell {
    /// When a change of model would have counted, as things stood before this input.
    type Result = Result<Applies>;
}

impl From<Input> for Tell {
    fn from(input: Input) -> Self {
        Self { id: None, input, also: Vec::new() }
    }
}

impl Host {
    pub(super) async fn tell(&self, session: SessionId, tell: impl Into<Tell>) -> Result<Applies> {
        self.send::<SessionActor, _, _>(session, tell.into()).await
    }

    /// Returns once the program and all that it started are gone.
    pub(super) async fn stop_session(&self, session: SessionId) -> Result<()> {
        self.tell(session, Input::Stop).await?;
        self.program_ended(session).await
    }

    pub(super) async fn program_ended(&self, session: SessionId) -> Result<()> {
        self.store.until(|view| Ok(view.session(session)?.is_none_or(|it| it.running.is_none()).then_some(()))).await
    }
}

impl Supervised for SessionActor {
    type Key = SessionId;
    const NAME: &str = "session";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.sessions
    }

    async fn build(host: Host, id: SessionId) -> Result<Self> {
        // An earlier incarnation's last writes may be on their way, and after a move so may the log.
        host.store.flush().await?;
        let arrived = host.store.until(|view| {
            let session =
                view.session(id)?.filter(|session| session.device == host.me).ok_or_else(|| phrase!("again"))?;
            let (writer, length) = view.head(id)?.map_or((host.me, 0), |head| (head.seal.writer, head.seal.len));
            Ok((writer == host.me && length >= session.events).then_some((session, length)))
        });
        let (session, length) = timeout(REACH_TIMEOUT, arrived).await.map_err(|_| phrase!("history-not-here"))??;
        Ok(Self::new(host, session, length))
    }

    async fn abandon(host: Host, id: SessionId, why: Fault) {
        let Ok(mut actor) = Self::build(host.clone(), id).await else { return };
        for input in [Input::Recover, Input::Fail(why)] {
            if let Ok(mut effects) = actor.machine.step(now(), input) {
                _ = host.store.write(actor.publish(&mut effects).await).await;
            }
        }
    }
}

impl Actor for SessionActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        self.feed(Input::Recover, context);
    }
}

impl Handler<Tell> for SessionActor {
    type Result = AtomicResponse<Self, Result<Applies>>;

    fn handle(&mut self, Tell { id, input, also }: Tell, context: &mut Context<Self>) -> Self::Result {
        let applies = self.machine.applies();
        let step = || match id {
            Some(id) if self.host.store.read(|view| view.applied(id))? => Ok(Effects::default()),
            _ => self.machine.step(now(), input).map(|mut effects| {
                effects.records.extend(also.into_iter().chain(id.map(Record::Applied)));
                effects
            }),
        };
        AtomicResponse::new(match step() {
            Ok(effects) => {
                Box::pin(self.carry_out(effects, true, context).map(move |done, _, _| done.map(|()| applies)))
            }
            Err(fault) => Box::pin(fut::err(fault)),
        })
    }
}

impl StreamHandler<Vec<Report>> for SessionActor {
    fn handle(&mut self, reports: Vec<Report>, context: &mut Context<Self>) {
        self.feed(Input::Reports(reports), context);
    }

    /// By default this would stop the actor.
    fn finished(&mut self, _: &mut Context<Self>) {}
}

impl SessionActor {
    pub fn new(host: Host, session: Session, log_length: Seq) -> Self {
        let times = &host.config.sessions;
        let idle = if session.owner == Owner::Secretary { times.secretary_idle_stop } else { times.idle_stop };
        let machine = Machine::new(session, log_length, Patience { start: times.start_timeout, idle });
        Self { host, machine, program: None, timer: None, unstored_bursts: 0 }
    }

    /// For inputs that nobody waits for, and that are never refused.
    fn feed(&mut self, input: Input, context: &mut Context<Self>) {
        if let Ok(effects) = self.machine.step(now(), input) {
            let work = self.carry_out(effects, false, context);
            context.wait(work.map(|_, _, _| ()));
        }
    }

    /// The actor must take no other input until the future ends.
    fn carry_out(
        &mut self,
        mut effects: Effects,
        promised: bool,
        context: &mut Context<Self>,
    ) -> impl ActorFuture<Self, Output = Result<()>> + use<> {
        let batch = self.publish(&mut effects);
        effects.commands.into_iter().for_each(|command| self.command(command, context));
        self.set_timer(context);
        let durable = promised || effects.deliver.is_some() || self.unstored_bursts >= UNSTORED_BURSTS_MAX;
        self.unstored_bursts = if durable { 0 } else { self.unstored_bursts + 1 };
        let store = self.host.store.clone();
        let write = async move {
            match batch.await {
                batch if durable => return store.write(batch).await,
                Batch { tail: None, records } if records.is_empty() => {}
                batch => store.write_behind(batch),
            }
            Ok(())
        };
        write.into_actor(self).map(move |written, actor, context| {
            let outcome = written.and_then(|()| effects.deliver.map_or(Ok(()), |message| actor.deliver(message)));
            // After a failed write the machine is ahead of the store, and has to be built again.
            if outcome.is_err() || effects.successor.is_some() {
                context.stop();
            }
            outcome
        })
    }

    /// Shows the effects to followers at once. The future gives what is to be stored.
    fn publish(&self, effects: &mut Effects) -> impl Future<Output = Batch> + use<> {
        let (host, session) = (self.host.clone(), self.machine.session());
        let mut tail = None;
        for live in &effects.live {
            if let Live::Event(seq, event) = live {
                let empty =
                    || Tail { session: session.id, first: *seq, events: Vec::new(), successor: effects.successor };
                tail.get_or_insert_with(empty).events.push(event.clone());
            }
        }
        host.feed.publish(session.id, true, std::mem::take(&mut effects.live));
        let raised: Vec<_> = effects.raised.drain(..).map(|item| (item, session.clone())).collect();
        let mut records = std::mem::take(&mut effects.records);
        async move {
            for (item, session) in raised {
                records.push(host.route(item, session).await);
            }
            Batch { tail, records }
        }
    }

    fn command(&mut self, command: Command, context: &mut Context<Self>) {
        match command {
            Command::Launch => {
                let (program, reports) = self.host.programs.start(launch::plan(&self.host, self.machine.session()));
                self.program = Some(program);
                context.add_stream(reports);
            }
            Command::Order(order) => self.order(order),
            Command::Call { id, turn, call } => {
                let (host, session) = (self.host.clone(), self.machine.session().id);
                let result = async move {
                    let result = host.call_tool(session, turn, id, &call.tool, call.arguments).await;
                    Order::ToolResult { ticket: call.ticket, result }
                };
                context.spawn(result.into_actor(self).map(|order, actor, _| actor.order(order)));
            }
            Command::Terminate => self.program = None,
        }
    }

    fn order(&self, order: Order) {
        if let Some(program) = &self.program {
            program.order(order);
        }
    }

    fn deliver(&self, message: session::Message) -> Result<()> {
        let session = self.machine.session().id;
        match self.host.store.read(|view| view.event(session, message.seq))?.map(|event| event.body) {
            Some(Body::User { text, .. }) => {
                self.order(Order::Prompt { id: message.id, text });
                Ok(())
            }
            _ => Err(phrase!("log-conflict", log = session)),
        }
    }

    fn set_timer(&mut self, context: &mut Context<Self>) {
        let deadline = self.machine.deadline();
        let wanted = (deadline.is_some() || self.machine.is_at_rest()).then_some(deadline);
        if wanted == self.timer.map(|(deadline, _)| deadline) {
            return;
        }
        if let Some((_, handle)) = self.timer.take() {
            context.cancel_future(handle);
        }
        self.timer = wanted.map(|deadline| match deadline {
            Some(at) => {
                let wait = Duration::from_millis(at.saturating_sub(now()));
                (deadline, context.run_later(wait, |actor, context| actor.feed(Input::Deadline, context)))
            }
            None => (None, context.run_later(REST_AFTER, |_, context| context.stop())),
        });
    }
}
