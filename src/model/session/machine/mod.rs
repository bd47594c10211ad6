//! The life of a session: `state + input → new state + effects`.

mod goals;
mod items;
mod limits;
mod messages;
mod reports;
mod switches;

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::goal::Verdict;
use super::{
    Change, Command, Effects, FilingEdit, HandOver, Input, Order, Owner, Session, Spent, State, Switch, Switched, Usage,
};
use crate::locale::{Fault, Phrase, Result};
use crate::model::Millis;
use crate::model::agent::Mode;
use crate::model::event::{Body, Event, Live, Seq};
use crate::model::id::ItemId;
use crate::model::item::Kind;
use crate::model::question::Question;
use crate::model::record::Record;
use crate::model::text::on_one_line;
use crate::phrase;

/// How long a program may take to end its turn after an interrupt, or after that to answer a steer.
const ORDER_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// How long a program may take to answer its handshake, or a change of settings.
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
    questions: Vec<Question>,
}

/// What is known of the running turn.
#[derive(Default)]
struct Turn {
    /// The names of those of banz's tools that it has called.
    calls: Vec<String>,
    /// The latest reply's place and first line.
    reply: Option<(Seq, String)>,
    verdict: Option<Verdict>,
    interrupted: Option<Millis>,
    limit_resets: Option<Millis>,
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
    /// Its mode is among them, and that can't wait for a background command that may never end.
    mode_outdated: bool,
    background: bool,
    turn: Turn,
    /// The open item that says why the goal stopped.
    goal_report: Option<ItemId>,
    /// Put to the program, and when.
    switching: Option<(Change, Millis)>,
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
            mode_outdated: false,
            background: false,
            turn: Turn::default(),
            goal_report: None,
            switching: None,
            effects: Effects::default(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn has_written(&self, session: &Session, log_length: Seq) -> bool {
        self.stored == *session && self.next_seq == log_length
    }

    /// Whether the store holds everything, so that the machine can be dropped.
    pub fn is_at_rest(&self) -> bool {
        self.run == Run::Down && !self.draining
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.programs_deadline().into_iter().chain(self.next_look_at_limit()).min()
    }

    /// From the latest step, since the clock may have jumped after it.
    pub fn time_until(&self, deadline: Millis) -> Duration {
        Duration::from_millis(deadline.saturating_sub(self.now))
    }

    fn programs_deadline(&self) -> Option<Millis> {
        let (since, wait) = match (self.run, &self.switching) {
            (_, Some((_, asked))) => (*asked, self.patience.start),
            (Run::Starting, _) => (self.since, self.patience.start),
            (Run::Busy, _) => (self.turn.interrupted?, ORDER_PATIENCE),
            (Run::Idle, _) if !self.has_work_in_flight() => (self.since, self.patience.idle),
            (Run::Idle, _) if !self.session.steering.is_empty() => (self.since, ORDER_PATIENCE),
            (Run::Idle, _) => return self.next_round_at().filter(|&at| at > self.now),
            _ => return None,
        };
        Some(since.saturating_add(wait.as_millis() as Millis))
    }

    /// A refused input changes nothing.
    pub fn step(&mut self, now: Millis, input: Input) -> Result<Effects> {
        self.now = now;
        // Or a clock that is set back would make each wait longer by as much.
        self.since = self.since.min(now);
        match input {
            Input::Recover => self.recover(),
            Input::Abandon(cause) => {
                self.recover();
                self.session.limit.resets = None;
                self.fail(cause);
            }
            Input::Resume => self.resume(),
            Input::Send(letter) => self.send(letter)?,
            Input::Answer { item, answer, from } => self.answer(item, answer, from)?,
            Input::Switch(change) => self.switch(change)?,
            Input::Outdate => {
                self.mode_outdated = true;
                self.outdate();
            }
            Input::Goal(change) => self.change_goal(change)?,
            Input::File(edit) => self.file(edit)?,
            Input::CarryOn(wanted) => self.session.limit.carries_on = wanted,
            Input::Compact { id, focus } => self.compact(id, focus)?,
            Input::Clear => self.clear()?,
            Input::Interrupt => {
                self.stay_put();
                self.interrupt();
            }
            Input::Withdraw(handing) => self.withdraw(handing),
            Input::Unqueue => self.unqueue()?,
            Input::Stop => self.stop(),
            Input::Rest if self.has_work_in_flight() => return Err(phrase!("fork-busy")),
            Input::Rest => self.terminate(),
            Input::Cut(why) => self.cut(why),
            Input::Drain(draining) => {
                self.draining = draining;
                // A round that was cut for a move that failed is taken up again.
                self.held &= draining || !self.session.pursues_a_goal();
            }
            Input::HandOver(hand_over) => self.hand_over(hand_over)?,
            Input::Delete => return self.delete(),
            Input::Reports(reports) => reports.into_iter().for_each(|report| self.hear(report)),
            Input::Deadline
                if self.next_look_at_limit().is_some() && self.programs_deadline().is_none_or(|at| at > now) => {}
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
        if self.session.switch == Switch::Asked {
            self.session.switch = Switch::Refused(phrase!("turn-cut"));
        }
        self.give_up_steers();
        self.cut(phrase!("turn-cut"));
        self.session.turn = None;
        self.held = !take(&mut self.session.carries_on) && !self.session.pursues_a_goal();
    }

    /// The person wants it to go on, whatever had stopped it.
    fn carry_on(&mut self) {
        self.held = false;
        (self.session.problem, self.session.limit.resets) = (None, None);
        self.close_report(phrase!("closed-carried-on"));
    }

    fn resume(&mut self) {
        self.held = false;
        if self.session.owner != Owner::Secretary || self.session.problem.is_some() {
            self.carry_on();
        }
        if self.run == Run::Down && !self.draining {
            self.launch();
        }
    }

    fn file(&mut self, edit: FilingEdit) -> Result<()> {
        self.session.filing = self.session.filing.edited(&edit)?;
        if let Some(title) = edit.title {
            self.session.title = on_one_line(&title);
        }
        if edit.archived == Some(true) {
            self.close_report(phrase!("closed-session-stopped"));
            self.stop();
        }
        Ok(())
    }

    fn delete(&mut self) -> Result<Effects> {
        if self.run != Run::Down {
            return Err(phrase!("again"));
        }
        self.close_report(phrase!("closed-session-stopped"));
        self.effects.records.push(Record::Deleted(self.session.id));
        Ok(take(&mut self.effects))
    }

    fn clear(&mut self) -> Result<()> {
        self.session.check_can_clear()?;
        self.terminate();
        self.close_report(phrase!("closed-carried-on"));
        self.log(Body::Notice(phrase!("context-cleared")));
        self.session.context_from = self.next_seq;
        self.session.conversation = None;
        self.session.plan_approved = false;
        (self.session.problem, self.session.limit.resets) = (None, None);
        Ok(())
    }

    fn interrupt(&mut self) {
        match self.run {
            Run::Busy => {
                // At once, so that nothing can be allowed in a turn that was told to stop.
                self.close_asks(&phrase!("closed-interrupted"));
                self.turn.interrupted.get_or_insert(self.now);
                self.command(Command::Order(Order::Interrupt));
            }
            // No turn has begun, so keep the one that is about to from beginning.
            _ => self.hold(),
        }
    }

    /// Whoever stops a turn doesn't want the next one to begin by itself.
    fn stay_put(&mut self) {
        self.pause_goal();
        self.session.limit.resets = None;
    }

    fn stop(&mut self) {
        self.stay_put();
        self.break_off();
        self.hold();
    }

    fn break_off(&mut self) {
        if self.run == Run::Busy {
            self.log(Body::Notice(phrase!("turn-stopped")));
        }
        self.terminate();
    }

    fn cut(&mut self, why: Fault) {
        if self.session.pursues_a_goal() && self.session.turn.is_none_or(|_| self.is_pursuing()) {
            // Nothing is lost: the next round takes the work up again.
            self.held = true;
        } else if self.session.state.is_busy() {
            self.raise_error(why);
            self.hold();
        }
        self.terminate();
    }

    fn hand_over(&mut self, HandOver { device, name, owner, starts }: HandOver) -> Result<()> {
        if !self.draining || self.run != Run::Down || self.session.starts != starts {
            return Err(phrase!("move-disturbed"));
        }
        self.log(Body::Notice(phrase!("session-moved", device = name)));
        // The secretary goes on only once it has looked at its claim.
        self.session.carries_on = self.has_work_to_give() && owner != Owner::Secretary;
        self.held = true;
        // They were given for another machine.
        self.session.grants.clear();
        (self.session.device, self.session.owner) = (device, owner);
        self.effects.successor = Some(device);
        Ok(())
    }

    fn time_out(&mut self) {
        match self.run {
            _ if self.switching.is_some() => self.finish_switch(Switched::NeedsRestart),
            Run::Starting => {
                self.fail(phrase!("start-timeout", seconds = self.patience.start.as_secs()));
                self.terminate();
            }
            Run::Idle if self.has_work_in_flight() => self.give_up_steers(),
            _ if self.programs_deadline().is_some() => self.break_off(),
            _ => {}
        }
    }

    /// Whether stopping the program would cut something short.
    fn has_work_in_flight(&self) -> bool {
        self.run == Run::Busy || self.background || !self.asks.is_empty() || !self.session.steering.is_empty()
    }

    fn may_restart(&self) -> bool {
        !self.has_work_in_flight() || self.mode_outdated && self.run != Run::Busy && self.session.steering.is_empty()
    }

    fn has_work_to_give(&self) -> bool {
        !self.held && (!self.session.queue.is_empty() || self.session.pursues_a_goal())
    }

    /// Does whatever is due, whichever input made it so.
    fn advance(&mut self) {
        self.carry_on_if_reset();
        let is_up = matches!(self.run, Run::Starting | Run::Idle);
        if is_up && (self.draining && self.asks.is_empty() || self.outdated && self.may_restart()) {
            return self.terminate();
        }
        match self.run {
            _ if self.held || self.draining => {}
            Run::Down if self.outdated || self.has_work_to_give() => self.launch(),
            Run::Idle if self.session.steering.is_empty() && self.switching.is_none() => self.begin_next_turn(),
            _ => {}
        }
    }

    fn snapshot(&mut self) {
        let is_due = self.has_work_to_give() || !self.session.steering.is_empty();
        let session = &mut self.session;
        session.asks = self.asks.iter().map(|ask| ask.item).collect();
        session.state = match self.run {
            _ if !self.asks.is_empty() => State::Waiting,
            Run::Busy => State::Working,
            _ if is_due => State::Working,
            _ if session.problem.is_some() => State::Failed,
            Run::Down => State::Stopped,
            Run::Starting | Run::Idle | Run::Stopping => State::Idle,
        };
        if *session != self.stored {
            session.revision += 1;
            // An idle program's end would otherwise bring its session to the top of every list.
            let is_winding_down = self.stored.state == State::Idle
                && matches!(self.run, Run::Stopping | Run::Down)
                && (session.events, session.usage, &session.filing)
                    == (self.next_seq, self.stored.usage, &self.stored.filing);
            if !is_winding_down {
                session.updated = self.now;
            }
            session.events = self.next_seq;
            let usage = session.usage - std::mem::replace(&mut self.stored, session.clone()).usage;
            self.effects.records.extend((usage != Usage::default()).then(|| Record::Spent(Spent::by(session, usage))));
            self.effects.records.push(Record::Session(session.clone().into()));
        }
    }

    fn launch(&mut self) {
        self.session.starts += 1;
        self.session.filing.archived = false;
        (self.outdated, self.mode_outdated) = (false, false);
        // Stands until the driver's first report, which gives the true mode.
        self.session.running = Some(Mode::default());
        self.enter(Run::Starting);
        self.command(Command::Launch);
    }

    fn terminate(&mut self) {
        if !matches!(self.run, Run::Down | Run::Stopping) {
            self.lose_program(Run::Stopping, &phrase!("closed-session-stopped"));
            self.command(Command::Terminate);
        }
    }

    /// Nothing that was put to the program will be answered any more.
    fn lose_program(&mut self, run: Run, why: &Phrase) {
        self.session.turn = None;
        self.turn = Turn::default();
        self.background = false;
        self.give_up_steers();
        self.close_asks(why);
        self.enter(run);
        self.finish_switch(Switched::NeedsRestart);
    }

    fn fail(&mut self, cause: Fault) {
        self.raise_error(cause.clone());
        self.fail_goal(&cause);
        self.session.problem = Some(cause);
        // The secretary's items go back to the person, so their briefings would be stale.
        self.session.queue.retain(|message| message.from.handing().is_none());
        self.hold();
    }

    fn hold(&mut self) {
        self.held = true;
        if !self.session.queue.is_empty() && !self.session.pursues_a_goal() {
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
