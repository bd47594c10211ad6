//! How a session takes what its program reports.

use std::mem::take;

use super::{Machine, Run, Turn};
use crate::locale::Phrase;
use crate::model::event::{Body, Cue, Live, Sender};
use crate::model::fault::Class;
use crate::model::id::RequestId;
use crate::model::item::Matter;
use crate::model::session::goal::Verdict;
use crate::model::session::{Command, Goal, Limit, Message, Order, Owner, Purpose, Report, ToolCall, TurnEnd};
use crate::model::text::headline;
use crate::phrase;

/// A turn that calls banz's tools more often than this is going in circles, and is ended.
const CALLS_PER_TURN_MAX: usize = 100;

impl Machine {
    pub(super) fn hear(&mut self, report: Report) {
        // A program can be at work in a turn that it doesn't announce.
        if self.run == Run::Idle && matches!(report, Report::Delta(_) | Report::Said(_)) {
            self.since = self.now;
        }
        match report {
            Report::Delta(piece) => self.effects.live.push(Live::Delta(self.next_seq, piece)),
            Report::Spent(tokens) => self.spend(tokens),
            Report::Said(body) => self.record_output(body),
            Report::Exited(cause) => {
                let expected = self.run == Run::Stopping;
                self.lose_program(Run::Down, &phrase!("closed-program-died"));
                self.session.running = None;
                if !expected {
                    self.fail(cause);
                }
            }
            // Whatever else a program says on its way out no longer counts.
            _ if matches!(self.run, Run::Stopping | Run::Down) => {}
            Report::Ready if self.run == Run::Starting => self.enter(Run::Idle),
            Report::StartOver(conversation) if self.run == Run::Starting => {
                self.session.conversation = Some(conversation);
                self.outdated = true;
            }
            Report::Ready | Report::Offered(_) | Report::StartOver(_) => {}
            Report::Failed(cause) => {
                self.fail(cause);
                self.terminate();
            }
            Report::Forked(conversation) => {
                if self.session.conversation.replace(conversation).is_some_and(|earlier| earlier.borrowed) {
                    self.log(Body::Notice(phrase!("forked")));
                }
            }
            Report::LimitResets(at) => self.turn.limit_resets = Limit::next_try(at, self.now),
            Report::Mode(mode) => self.session.running = Some(mode),
            Report::TurnBegan(conversation) => {
                self.session.conversation = Some(conversation);
                self.enter(Run::Busy);
            }
            Report::Asked { ticket, ask } => self.raise_ask(ticket, ask),
            Report::Withdrawn { ticket } => {
                if let Some(place) = self.asks.iter().position(|ask| ask.ticket == ticket) {
                    let ask = self.asks.remove(place);
                    self.close_ask(ask.item, phrase!("closed-withdrawn"));
                }
            }
            Report::Called(call) => self.call(call),
            Report::Background(background) => {
                self.background = background;
                self.since = self.now;
            }
            Report::Steered { id, taken } => self.finish_steering(id, taken),
            Report::Switched(outcome) => self.finish_switch(outcome),
            Report::Returned => match self.session.turn.take() {
                Some(Message { purpose: Purpose::Pursue, .. }) => {
                    self.session.goal.iter_mut().for_each(Goal::take_back_round)
                }
                message => message.into_iter().for_each(|message| self.session.queue.push_front(message)),
            },
            Report::Uninterruptible => self.break_off(),
            Report::OwnTurnEnded(_) if self.session.turn.is_some() || self.run != Run::Busy => {}
            Report::TurnEnded(end) | Report::OwnTurnEnded(end) => self.finish_turn(end),
        }
    }

    fn record_output(&mut self, body: Body) {
        match &body {
            Body::Assistant { text } => {
                self.turn.reply = Some((self.next_seq, headline(text)));
                self.turn.verdict = self.is_pursuing().then(|| Verdict::of(text)).flatten();
            }
            Body::Tool { .. } => {
                self.turn.verdict = None;
                self.session.goal.iter_mut().for_each(Goal::note_work);
            }
            _ => {}
        }
        self.log(body);
    }

    fn call(&mut self, call: ToolCall) {
        let Some(turn) = self.session.turn else {
            let result = Err(phrase!("no-turn").to_string());
            return self.command(Command::Order(Order::ToolResult { ticket: call.ticket, result }));
        };
        self.turn.calls.push(call.tool.clone());
        if self.turn.calls.len() > CALLS_PER_TURN_MAX {
            self.fail(phrase!("too-many-calls", max = CALLS_PER_TURN_MAX));
            return self.terminate();
        }
        // The same for any holder that is given this item, so that what two of them do is done once.
        let cause = match turn.from {
            Sender::Cue(Cue::Item(handing)) => {
                RequestId::derive(&[handing.item.as_ref(), &handing.round.to_be_bytes()])
            }
            _ => turn.id,
        };
        let ordinal = self.turn.calls.iter().filter(|tool| **tool == call.tool).count() as u32;
        let id = RequestId::derive(&[cause.as_ref(), call.tool.as_bytes(), &ordinal.to_be_bytes()]);
        self.command(Command::Call { id, turn, call });
    }

    fn finish_turn(&mut self, end: TurnEnd) {
        let (pursued, message) = (self.is_pursuing(), self.session.turn.take());
        let Turn { reply, verdict, limit_resets, .. } = take(&mut self.turn);
        self.session.usage.turns += 1;
        self.enter(Run::Idle);
        // After a turn that completed, a subagent in the background may still wait for its answer.
        if end != TurnEnd::Completed {
            self.close_asks(&phrase!("closed-withdrawn"));
        }
        match end {
            TurnEnd::Failed(cause) => {
                self.session.limit.resets = limit_resets.filter(|_| cause.class() == Class::UsageLimit);
                self.fail(cause);
            }
            TurnEnd::Interrupted if verdict.is_none() => _ = self.log(Body::Notice(phrase!("turn-stopped"))),
            _ if pursued => self.finish_round(verdict),
            _ if self.is_reply_awaited(message) => {
                let (seq, title) = match reply {
                    Some((seq, text)) => (seq, Phrase::verbatim(text)),
                    None => (self.log(Body::Notice(phrase!("turn-silent"))), phrase!("turn-silent")),
                };
                match message.map(|message| message.from) {
                    Some(Sender::Cue(Cue::Report)) => self.raise_news(title, seq),
                    _ => self.raise_report(title, Matter::Reply(seq)),
                }
            }
            _ => {}
        }
    }

    fn is_reply_awaited(&self, to: Option<Message>) -> bool {
        match (self.session.owner, to) {
            (_, Some(Message { purpose: Purpose::Compact, .. })) => false,
            (Owner::Secretary, to) => to.is_none_or(|it| !it.from.is_the_node() || it.from == Sender::Cue(Cue::Report)),
            // Why the goal stopped matters more than a reply, until the person has gone on.
            (Owner::Agent(_), _) => !self.has_work_to_give() && self.goal_report.is_none(),
        }
    }
}
