//! The life of a session: `state + input → new state + effects`.

mod items;
mod reports;

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::{Applies, Choice, Command, Effects, FilingEdit, Input, Message, Order, Session, State};
use crate::locale::{Fault, Phrase, Result};
use crate::model::Millis;
use crate::model::agent::Mode;
use crate::model::event::{Answer, Body, Event, Live, Sender, Seq};
use crate::model::id::{DeviceId, ItemId, RequestId};
use crate::model::item::Kind;
use crate::model::record::Record;
use crate::model::slash::COMPACT;
use crate::model::text::{check_message, headline};
use crate::phrase;

/// More messages than this, sent while the agent works, are refused.
const QUEUE_MAX: usize = 100;
/// Past this, the oldest is forgotten, and that call asks again.
const GRANTS_MAX: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// How long a program may take to answer its handshake.
    pub start: Duration,
    /// How long a program may have nothing to do.
    pub idle: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Run {
    Down,
    Starting,
    Idle,
    Busy,
    Stopping,
}

struct OpenAsk {
    item: ItemId,
    ticket: String,
    kind: Kind,
    plan: bool,
    /// Only a call has one.
    likeness: Option<String>,
}

pub struct Machine {
    session: Session,
    stored: Session,
    patience: Patience,
    run: Run,
    /// When `run` last changed, or the program last did something between turns.
    since: Millis,
    now: Millis,
    next_seq: Seq,
    asks: Vec<OpenAsk>,
    /// The queue waits for the person after a failure, a stop or a restart.
    held: bool,
    draining: bool,
    /// The program was started with settings that no longer hold.
    outdated: bool,
    background: bool,
    calls_this_turn: u32,
    last_reply: Option<(Seq, String)>,
    effects: Effects,
}

impl Machine {
    pub fn new(session: Session, log_length: Seq, patience: Patience) -> Self {
        Self {
            stored: session.clone(),
            session,
            patience,
            run: Run::Down,
            since: 0,
            now: 0,
            next_seq: log_length,
            asks: Vec::new(),
            held: true,
            draining: false,
            outdated: false,
            background: false,
            calls_this_turn: 0,
            last_reply: None,
            effects: Effects::default(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether the store holds everything, so that the machine can be dropped.
    pub fn is_at_rest(&self) -> bool {
        self.run == Run::Down && !self.draining
    }

    /// When a change of model or effort would count.
    pub fn applies(&self) -> Applies {
        match self.run {
            Run::Down | Run::Stopping => Applies::NextStart,
            Run::Starting | Run::Idle if !self.background => Applies::Restart,
            Run::Starting | Run::Idle | Run::Busy => Applies::WhenIdle,
        }
    }

    pub fn deadline(&self) -> Option<Millis> {
        let wait = match self.run {
            Run::Starting => self.patience.start,
            Run::Idle if !self.background && self.asks.is_empty() => self.patience.idle,
            _ => return None,
        };
        Some(self.since.saturating_add(wait.as_millis() as Millis))
    }

    /// A refused input changes nothing.
    pub fn step(&mut self, now: Millis, input: Input) -> Result<Effects> {
        self.now = now;
        match input {
            Input::Recover => self.recover(),
            Input::Fail(cause) => self.fail(cause),
            Input::Resume => self.resume(),
            Input::Send { id, text, from } => self.send(id, text, from)?,
            Input::Answer { item, answer, from } => self.answer(item, answer, from)?,
            Input::Choose(choice) => self.choose(choice),
            Input::File(edit) => self.file(edit)?,
            Input::Compact { id, focus } => self.compact(id, &focus)?,
            Input::Clear => self.clear()?,
            Input::Interrupt => self.interrupt(),
            Input::Stop => self.stop(),
            Input::Rest if self.applies() == Applies::WhenIdle => return Err(phrase!("fork-busy")),
            Input::Rest => self.terminate(),
            Input::Cut(why) => self.cut(why),
            Input::Drain(draining) => self.draining = draining,
            Input::HandOver { device, name } => self.hand_over(device, &name)?,
            Input::Reports(reports) => reports.into_iter().for_each(|report| self.hear(report)),
            Input::Deadline => self.time_out(),
        }
        self.advance();
        self.snapshot();
        Ok(take(&mut self.effects))
    }

    fn recover(&mut self) {
        for item in take(&mut self.session.asks) {
            self.close_ask(item, phrase!("closed-node-stopped"));
        }
        self.session.running = None;
        self.session.turn = None;
        self.cut(phrase!("turn-cut"));
    }

    fn resume(&mut self) {
        self.held = false;
        self.session.problem = None;
        self.close_report(phrase!("closed-carried-on"));
        if self.run == Run::Down && !self.draining {
            self.launch();
        }
    }

    fn send(&mut self, id: RequestId, text: String, from: Sender) -> Result<()> {
        check_message(&text)?;
        if self.session.queue.len() >= QUEUE_MAX {
            return Err(phrase!("queue-full", max = QUEUE_MAX));
        }
        match from {
            Sender::Person => self.session.secretary_rounds = 0,
            Sender::Secretary => self.session.secretary_rounds += 1,
            Sender::Node(_) => {}
        }
        // A briefing leaves the secretary's last reply to the person unread, but not an old failure.
        let briefing = matches!(from, Sender::Node(_));
        if !briefing || self.session.problem.is_some() {
            self.close_report(phrase!("closed-carried-on"));
        }
        if !briefing && self.session.title.is_empty() {
            self.session.title = headline(&text);
        }
        let seq = self.log(Body::User { text, from });
        self.session.queue.push_back(Message { id, seq, from, compacts: false });
        self.session.problem = None;
        self.held = false;
        Ok(())
    }

    fn answer(&mut self, item: ItemId, answer: Answer, from: Sender) -> Result<()> {
        let place = self.asks.iter().position(|ask| ask.item == item).ok_or_else(|| phrase!("not-waiting"))?;
        self.asks[place].kind.check_answer(&answer)?;
        if answer == Answer::AllowForSession {
            let likeness = self.asks[place].likeness.clone().ok_or_else(|| phrase!("once-only"))?;
            self.session.grants.push_front(likeness);
            self.session.grants.truncate(GRANTS_MAX);
        }
        let ask = self.asks.remove(place);
        self.session.secretary_rounds += u32::from(from == Sender::Secretary && ask.kind == Kind::Question);
        self.session.plan_approved |= ask.plan && answer == Answer::Allow;
        self.close_ask(item, answer.closing(from));
        // The program never hears of a grant: it would keep that in the user's settings, or widen it.
        let answer = if answer == Answer::AllowForSession { Answer::Allow } else { answer };
        self.command(Command::Order(Order::Answer { ticket: ask.ticket, answer }));
        Ok(())
    }

    fn choose(&mut self, choice: Choice) {
        for (setting, value) in [("model", &choice.model), ("effort", &choice.effort)] {
            value.iter().for_each(|value| {
                _ = self.log(Body::Notice(phrase!("setting-chosen", setting = setting, value = value)))
            });
        }
        let current = &mut self.session.choice;
        current.model = choice.model.or(current.model.take());
        current.effort = choice.effort.or(current.effort.take());
        self.outdated = self.applies() != Applies::NextStart;
    }

    fn file(&mut self, edit: FilingEdit) -> Result<()> {
        self.session.filing = self.session.filing.edited(&edit)?;
        if let Some(title) = edit.title {
            self.session.title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        if edit.archived == Some(true) {
            self.close_report(phrase!("closed-session-stopped"));
            self.stop();
        }
        Ok(())
    }

    fn compact(&mut self, id: RequestId, focus: &str) -> Result<()> {
        if self.session.conversation.is_none() {
            return Err(phrase!("nothing-to-compact"));
        }
        self.send(id, format!("{COMPACT} {focus}").trim_end().into(), Sender::Person)?;
        let queue = &mut self.session.queue;
        queue.rotate_right(1);
        queue[0].compacts = true;
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        if self.session.has_work() {
            return Err(phrase!("clear-busy"));
        }
        self.terminate();
        self.close_report(phrase!("closed-carried-on"));
        self.log(Body::Notice(phrase!("context-cleared")));
        self.session.context_from = self.next_seq;
        self.session.conversation = None;
        self.session.plan_approved = false;
        self.session.problem = None;
        Ok(())
    }

    fn interrupt(&mut self) {
        match self.run {
            Run::Busy => {
                // At once, so that nothing can be allowed in a turn that was told to stop.
                self.close_asks(&phrase!("closed-interrupted"));
                self.command(Command::Order(Order::Interrupt));
            }
            // No turn has begun, so keep the one that is about to from beginning.
            _ => self.hold(),
        }
    }

    fn stop(&mut self) {
        if self.run == Run::Busy {
            self.log(Body::Notice(phrase!("turn-stopped")));
        }
        self.hold();
        self.terminate();
    }

    fn cut(&mut self, why: Fault) {
        if self.session.state.is_busy() {
            self.raise_error(why);
            self.hold();
        }
        self.terminate();
    }

    fn hand_over(&mut self, device: DeviceId, name: &str) -> Result<()> {
        if !self.draining || self.run != Run::Down {
            return Err(phrase!("move-disturbed"));
        }
        self.log(Body::Notice(phrase!("session-moved", device = name)));
        self.held = true;
        self.session.device = device;
        self.effects.successor = Some(device);
        Ok(())
    }

    fn time_out(&mut self) {
        if self.run == Run::Starting {
            self.fail(phrase!("start-timeout", seconds = self.patience.start.as_secs()));
        }
        if self.deadline().is_some() {
            self.terminate();
        }
    }

    /// Does whatever is due, whichever input made it so.
    fn advance(&mut self) {
        let quiet = matches!(self.run, Run::Starting | Run::Idle) && self.asks.is_empty();
        if quiet && (self.draining || self.outdated && !self.background) {
            return self.terminate();
        }
        match self.run {
            _ if self.held || self.draining => {}
            Run::Down if self.outdated || !self.session.queue.is_empty() => self.launch(),
            Run::Idle => {
                if let Some(message) = self.session.queue.pop_front() {
                    self.session.turn = Some(message);
                    self.effects.deliver = Some(message);
                    self.calls_this_turn = 0;
                    if message.compacts {
                        self.log(Body::Notice(phrase!("compacting")));
                    }
                    self.enter(Run::Busy);
                }
            }
            _ => {}
        }
    }

    fn snapshot(&mut self) {
        let session = &mut self.session;
        session.asks = self.asks.iter().map(|ask| ask.item).collect();
        session.state = match self.run {
            _ if !self.asks.is_empty() => State::Waiting,
            Run::Busy => State::Working,
            _ if !self.held && !session.queue.is_empty() => State::Working,
            _ if session.problem.is_some() => State::Failed,
            Run::Down => State::Stopped,
            Run::Starting | Run::Idle | Run::Stopping => State::Idle,
        };
        if *session != self.stored {
            session.revision += 1;
            session.updated = self.now;
            session.events = self.next_seq;
            self.stored = session.clone();
            self.effects.records.push(Record::Session(session.clone().into()));
        }
    }

    fn launch(&mut self) {
        self.session.starts += 1;
        self.session.filing.archived = false;
        self.outdated = false;
        self.background = false;
        // Stands until the driver's first report, which gives the true mode.
        self.session.running = Some(Mode::default());
        self.enter(Run::Starting);
        self.command(Command::Launch);
    }

    fn terminate(&mut self) {
        if !matches!(self.run, Run::Down | Run::Stopping) {
            self.end_turn(phrase!("closed-session-stopped"));
            self.enter(Run::Stopping);
            self.command(Command::Terminate);
        }
    }

    fn end_turn(&mut self, why: Phrase) {
        self.session.turn = None;
        self.last_reply = None;
        self.close_asks(&why);
    }

    fn fail(&mut self, cause: Fault) {
        self.raise_error(cause.clone());
        self.session.problem = Some(cause);
        // The secretary's items go back to the person, so their briefings would be stale.
        self.session.queue.retain(|message| message.from.handing().is_none());
        self.hold();
    }

    fn hold(&mut self) {
        self.held = true;
        if !self.session.queue.is_empty() {
            self.log(Body::Notice(phrase!("messages-kept", count = self.session.queue.len())));
        }
    }

    fn log(&mut self, body: Body) -> Seq {
        let seq = self.next_seq;
        self.next_seq += 1;
        self.effects.live.push(Live::Event(seq, Arc::new(Event { at: self.now, body: body.clipped() })));
        seq
    }

    fn enter(&mut self, run: Run) {
        self.run = run;
        self.since = self.now;
    }

    fn command(&mut self, command: Command) {
        self.effects.commands.push(command);
    }
}
