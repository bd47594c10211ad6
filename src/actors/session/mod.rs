//! A session's actor joins its [`Machine`] to its program, its followers and the store.

mod delivery;
mod launch;

use std::time::Duration;

use actix::{Actor, ActorContext, ActorFutureExt, AtomicResponse, Context, Handler, WrapFuture, fut};
use futures_util::{FutureExt, StreamExt};
use tokio::time::timeout;

use super::mail::{Posting, after, answers, post_all, post_until_dropped};
use super::peers::REACH_TIMEOUT;
use super::secretary::Turn;
use super::supervisor::{Registry, Supervised, crash};
use super::{Host, now};
use crate::locale::{Fault, Result};
use crate::model::Millis;
use crate::model::event::{Live, Seq};
use crate::model::id::{RequestId, SessionId};
use crate::model::record::Record;
use crate::model::request::Call;
use crate::model::session::{Command, Effects, Input, Machine, Order, Owner, Patience, Report, Session};
use crate::phrase;
use crate::programs::{Running, Vigil};
use crate::store::{Batch, Tail};

/// A session with no program gives up its actor after this long. The next message rebuilds it.
const REST_AFTER: Duration = Duration::from_secs(60);
/// A side conversation of the secretary's has only one turn.
const SIDE_IDLE_STOP: Duration = Duration::from_secs(2);
/// After this many bursts the session waits for the store, and so its program waits for it.
const UNSTORED_BURSTS_MAX: u32 = 64;

pub struct SessionActor {
    host: Host,
    machine: Machine,
    program: Option<Running>,
    alarm: Option<(Alarm, Posting)>,
    /// Held during a turn.
    vigil: Option<Vigil>,
    unstored_bursts: u32,
    /// Of the secretary's latest turn that called a tool.
    turn: Option<Turn>,
    /// What recovery called for, before the actor had started.
    first_commands: Vec<Command>,
}

/// An input from outside. It is answered once its effects are on disk.
pub struct Tell {
    /// With an id, a repeat has no effect.
    pub id: Option<RequestId>,
    pub input: Input,
    /// Written in the same commit.
    pub also: Vec<Record>,
    /// A call whose permission could be withdrawn while this waits in the mailbox.
    pub provided: Option<Box<Call>>,
}

#[derive(Debug)]
pub struct Told {
    /// How often the program had been started before the input.
    starts: u64,
}

/// Ends the actor if the store has a session that isn't the one that it wrote.
pub struct Recheck;

struct Heard(Vec<Report>);

struct ToolDone(Order);

#[derive(Clone, Copy, PartialEq)]
enum Alarm {
    Deadline(Millis),
    Rest,
}

answers!(Tell => Result<Told>, Recheck => Result<()>, Heard => (), ToolDone => (), Alarm => ());

impl From<Input> for Tell {
    fn from(input: Input) -> Self {
        Self { id: None, input, also: Vec::new(), provided: None }
    }
}

impl Host {
    pub(super) async fn tell(&self, session: SessionId, tell: impl Into<Tell>) -> Result<Told> {
        self.send::<SessionActor, _, _>(session, tell.into()).await
    }

    /// Tells it something that ends its program, and returns once that and all that it started
    /// are gone. A message may have started another by then.
    pub(super) async fn end_program(&self, session: SessionId, tell: impl Into<Tell>) -> Result<()> {
        let Told { starts } = self.tell(session, tell).await?;
        let ended = |session: Session| session.running.is_none() || session.starts > starts;
        self.store.until(|view| Ok(view.session(session)?.is_none_or(ended).then_some(()))).await
    }
}

impl Supervised for SessionActor {
    type Key = SessionId;
    const NAME: &str = "session";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.sessions
    }

    async fn build(host: Host, id: SessionId) -> Result<Self> {
        Self::rebuild(host, id, Input::Recover).await
    }

    async fn abandon(host: Host, id: SessionId, why: Fault) {
        _ = Self::rebuild(host, id, Input::Abandon(why)).await;
    }
}

impl Actor for SessionActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        std::mem::take(&mut self.first_commands).into_iter().for_each(|command| self.command(command, context));
        self.set_alarm(context);
    }
}

impl Handler<Tell> for SessionActor {
    type Result = AtomicResponse<Self, Result<Told>>;

    fn handle(&mut self, tell: Tell, context: &mut Context<Self>) -> Self::Result {
        let told = Told { starts: self.machine.session().starts };
        match self.accept(tell) {
            Ok(effects) => self.carry_out(effects, true, Ok(told), context),
            Err(fault) => AtomicResponse::new(Box::pin(fut::err(fault))),
        }
    }
}

impl Handler<Recheck> for SessionActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, _: Recheck, _: &mut Context<Self>) -> Self::Result {
        let (store, id) = (self.host.store.clone(), self.machine.session().id);
        let stored = async move {
            store.flush().await.and_then(|()| store.read(|view| Ok((view.session(id)?, view.log_length(id)?))))
        };
        AtomicResponse::new(Box::pin(stored.into_actor(self).map(|stored, actor, context| {
            if let (Some(session), length) = stored?
                && !actor.machine.has_written(&session, length)
            {
                let closings = actor
                    .machine
                    .session()
                    .asks
                    .iter()
                    .map(|&ask| Record::close(ask, now(), phrase!("closed-session-stopped")));
                actor.host.store.write_behind(closings.into());
                context.stop();
            }
            Ok(())
        })))
    }
}

impl Handler<Heard> for SessionActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, Heard(reports): Heard, context: &mut Context<Self>) -> Self::Result {
        let effects = self.machine.step(now(), Input::Reports(reports)).unwrap_or_default();
        self.carry_out(effects, false, (), context)
    }
}

impl Handler<ToolDone> for SessionActor {
    type Result = ();

    fn handle(&mut self, ToolDone(order): ToolDone, _: &mut Context<Self>) {
        self.order(order);
    }
}

impl Handler<Alarm> for SessionActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, alarm: Alarm, context: &mut Context<Self>) -> Self::Result {
        // If it rang early by the clock, it has to be set again.
        self.alarm = None;
        let effects = match self.wanted_alarm().filter(|&wanted| wanted == alarm) {
            Some(Alarm::Deadline(_)) => self.machine.step(now(), Input::Deadline).unwrap_or_default(),
            Some(Alarm::Rest) => {
                context.stop();
                Effects::default()
            }
            None => Effects::default(),
        };
        self.carry_out(effects, false, (), context)
    }
}

impl SessionActor {
    pub fn new(host: Host, session: Session, log_length: Seq) -> Self {
        let times = &host.config.sessions;
        let idle = match session.owner {
            Owner::Secretary if session.side.is_some() => SIDE_IDLE_STOP,
            Owner::Secretary => times.secretary_idle_stop,
            Owner::Agent(_) => times.idle_stop,
        };
        let machine = Machine::new(session, log_length, Patience { start: times.start_timeout, idle });
        Self {
            host,
            machine,
            program: None,
            alarm: None,
            vigil: None,
            unstored_bursts: 0,
            turn: None,
            first_commands: Vec::new(),
        }
    }

    fn accept(&mut self, Tell { id, input, also, provided }: Tell) -> Result<Effects> {
        if id.map(|id| self.host.store.read(|view| view.applied(id))).transpose()? == Some(true) {
            return Ok(Effects::default());
        }
        provided.map(|call| self.host.check_still_allowed(*call)).transpose()?;
        let mut effects = self.machine.step(now(), input)?;
        effects.records.extend(also.into_iter().chain(id.map(Record::Applied)));
        Ok(effects)
    }

    async fn rebuild(host: Host, id: SessionId, first: Input) -> Result<Self> {
        // An earlier incarnation's last writes may be on their way, and after a move so may the log.
        host.store.flush().await?;
        let arrived = host.store.until(|view| {
            let session =
                view.session(id)?.filter(|session| session.device == host.me).ok_or_else(|| phrase!("again"))?;
            let (writer, length) = view.head(id)?.map_or((host.me, 0), |head| (head.seal.writer, head.seal.len));
            Ok((writer == host.me && length >= session.events).then_some((session, length)))
        });
        let (session, length) = timeout(REACH_TIMEOUT, arrived).await.map_err(|_| phrase!("history-not-here"))??;
        let mut actor = Self::new(host, session, length);
        let mut effects = actor.machine.step(now(), first)?;
        actor.host.store.write(actor.publish(&mut effects).await).await?;
        Ok(Self { first_commands: effects.commands, ..actor })
    }

    /// Gives `answer` once the effects are done, and on disk if they were `promised`.
    fn carry_out<T: 'static>(
        &mut self,
        mut effects: Effects,
        promised: bool,
        answer: T,
        context: &mut Context<Self>,
    ) -> AtomicResponse<Self, T> {
        let (is_last, batch) = (effects.are_the_last(), self.publish(&mut effects));
        effects.commands.into_iter().for_each(|command| self.command(command, context));
        self.set_alarm(context);
        let keeps_awake = self.machine.session().state.is_busy() && self.host.config.sessions.keep_awake;
        self.vigil = keeps_awake.then(|| self.host.programs.keep_awake());
        let durable = promised || effects.deliver.is_some() || self.unstored_bursts >= UNSTORED_BURSTS_MAX;
        self.unstored_bursts = if durable { 0 } else { self.unstored_bursts + 1 };
        let (host, session) = (self.host.clone(), self.machine.session().id);
        let write = async move {
            match batch.await {
                batch if durable => host.store.write(batch).await?,
                Batch { tail: None, records } if records.is_empty() => {}
                batch => host.store.write_behind(batch),
            }
            let Some(message) = effects.deliver else { return Ok(None) };
            delivery::order(&host, session, message).await.map(Some)
        };
        AtomicResponse::new(Box::pin(write.into_actor(self).map(move |written, actor, context| {
            // After a failed write the machine is ahead of the store, and has to be built again.
            written.unwrap_or_else(|fault| crash(&fault)).into_iter().for_each(|order| actor.order(order));
            if is_last {
                context.stop();
            }
            answer
        })))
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
                records.push(host.route(item, Some(session)).await);
            }
            Batch { tail, records }
        }
    }

    fn command(&mut self, command: Command, context: &mut Context<Self>) {
        match command {
            Command::Launch => {
                let (program, reports) = self.host.programs.start(launch::plan(&self.host, self.machine.session()));
                self.program = Some(program);
                post_all(context, reports.map(Heard));
            }
            Command::Order(order) => self.order(order),
            Command::Call { id, turn: message, call } => {
                let (host, session, ticket) = (self.host.clone(), self.machine.session(), call.ticket.clone());
                let fresh = || Turn {
                    conversation: session.id,
                    is_side: session.side.is_some(),
                    message,
                    swayed: Default::default(),
                };
                let turn = self.turn.take().filter(|turn| turn.message == message).unwrap_or_else(fresh);
                self.turn = Some(turn.clone());
                let done =
                    async move { ToolDone(Order::ToolResult { ticket, result: host.call_tool(turn, id, call).await }) };
                post_all(context, done.into_stream());
            }
            Command::Terminate => self.program = None,
        }
    }

    fn order(&self, order: Order) {
        if let Some(program) = &self.program {
            program.order(order);
        }
    }

    fn wanted_alarm(&self) -> Option<Alarm> {
        self.machine.deadline().map(Alarm::Deadline).or(self.machine.is_at_rest().then_some(Alarm::Rest))
    }

    fn set_alarm(&mut self, context: &mut Context<Self>) {
        let wanted = self.wanted_alarm();
        if wanted != self.alarm.as_ref().map(|(alarm, _)| *alarm) {
            self.alarm = wanted.map(|alarm| {
                let wait = match alarm {
                    Alarm::Deadline(at) => self.machine.time_until(at),
                    Alarm::Rest => REST_AFTER,
                };
                (alarm, post_until_dropped(context, after(wait, alarm)))
            });
        }
    }
}
