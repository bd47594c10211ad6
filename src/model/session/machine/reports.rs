//! How a session takes what its program reports.

use super::{Machine, Run};
use crate::locale::Phrase;
use crate::model::event::{Body, Live, Sender};
use crate::model::id::RequestId;
use crate::model::item::Matter;
use crate::model::session::{Command, Order, Owner, Report, ToolCall, TurnEnd};
use crate::model::text::headline;
use crate::phrase;

/// A turn that calls banz's tools more often than this is going in circles, and is ended.
const CALLS_PER_TURN_MAX: u32 = 100;

impl Machine {
    pub(super) fn hear(&mut self, report: Report) {
        match report {
            Report::Delta(text) => self.effects.live.push(Live::Delta(self.next_seq, text)),
            Report::Said(body) => self.record_output(body),
            Report::Exited(cause) => {
                let expected = self.run == Run::Stopping;
                self.end_turn(phrase!("closed-program-died"));
                self.enter(Run::Down);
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
            Report::Ready | Report::StartOver(_) => {}
            Report::Failed(cause) => {
                self.fail(cause);
                self.terminate();
            }
            Report::Forked(conversation) => {
                self.session.conversation = Some(conversation);
                self.log(Body::Notice(phrase!("forked")));
            }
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
            Report::TurnEnded(end) => self.finish_turn(end),
        }
    }

    fn record_output(&mut self, body: Body) {
        if let Body::Assistant { text } = &body {
            self.last_reply = Some((self.next_seq, headline(text)));
        }
        self.log(body);
    }

    fn call(&mut self, call: ToolCall) {
        let Some(turn) = self.session.turn else {
            let result = Err(phrase!("no-turn").to_string());
            return self.command(Command::Order(Order::ToolResult { ticket: call.ticket, result }));
        };
        self.calls_this_turn += 1;
        if self.calls_this_turn > CALLS_PER_TURN_MAX {
            self.fail(phrase!("too-many-calls", max = CALLS_PER_TURN_MAX));
            return self.terminate();
        }
        let id = RequestId::derive(&[turn.id.as_ref(), call.tool.as_bytes(), &self.calls_this_turn.to_be_bytes()]);
        self.command(Command::Call { id, turn: turn.from, call });
    }

    fn finish_turn(&mut self, end: TurnEnd) {
        let expects_no_reply =
            self.session.turn.take().is_some_and(|turn| turn.compacts || matches!(turn.from, Sender::Node(_)));
        let reply = self.last_reply.take();
        // After a turn that completed, a subagent in the background may still wait for its answer.
        if end != TurnEnd::Completed {
            self.end_turn(phrase!("closed-withdrawn"));
        }
        self.enter(Run::Idle);
        match end {
            TurnEnd::Failed(cause) => self.fail(cause),
            TurnEnd::Interrupted => _ = self.log(Body::Notice(phrase!("turn-stopped"))),
            TurnEnd::Completed
                if expects_no_reply || !self.session.queue.is_empty() && self.session.owner != Owner::Secretary => {}
            TurnEnd::Completed => {
                let (seq, title) = match reply {
                    Some((seq, text)) => (seq, Phrase::verbatim(text)),
                    None => (self.log(Body::Notice(phrase!("turn-silent"))), phrase!("turn-silent")),
                };
                self.raise_report(title, Matter::Reply(seq));
            }
        }
    }
}
