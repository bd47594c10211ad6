//! How a session takes messages, and gives each to its program once.

use super::{Machine, Run, Turn};
use crate::locale::Result;
use crate::model::attachment::check_count;
use crate::model::event::{Body, Sender};
use crate::model::fault::Class;
use crate::model::id::RequestId;
use crate::model::item::Handing;
use crate::model::session::{GoalStatus, Letter, Message, Purpose};
use crate::model::text::{check_length, check_message, headline};
use crate::phrase;

/// More messages than this, sent while the agent works, are refused.
const QUEUE_MAX: usize = 100;
const FOCUS_CHARS_MAX: usize = 20_000;
const GO_ON: &str = "The context was full, and has been compacted. Go on with what you were asked.";

impl Machine {
    pub(super) fn send(&mut self, Letter { id, text, from, attachments, steers }: Letter) -> Result<()> {
        check_message(&text)?;
        self.check_room()?;
        check_count(attachments.len())?;
        // The files of a session that is moving may have been sent already.
        if self.draining && !attachments.is_empty() {
            return Err(phrase!("again"));
        }
        match from {
            Sender::Person | Sender::Guest => self.session.secretary_rounds = 0,
            Sender::Secretary => self.session.secretary_rounds += 1,
            Sender::Node | Sender::Cue(_) => {}
        }
        // A briefing leaves the secretary's last reply to the person unread, but not an old failure.
        let briefing = from.is_the_node();
        if !briefing || self.session.problem.is_some() {
            self.carry_on();
        }
        if !briefing {
            self.title_after(&text);
        }
        self.held = false;
        let message =
            Message { id, seq: self.log(Body::User { text, from, attachments }), from, purpose: Purpose::Say };
        let compacting = self.session.turn.is_some_and(|turn| turn.purpose == Purpose::Compact);
        if steers && self.run == Run::Busy && !compacting && self.turn.interrupted.is_none() {
            self.session.steering.push(message);
            self.effects.deliver = Some(Message { purpose: Purpose::Steer, ..message });
        } else {
            self.session.queue.push_back(message);
        }
        Ok(())
    }

    pub(super) fn finish_steering(&mut self, id: RequestId, taken: bool) {
        let Some(place) = self.session.steering.iter().position(|message| message.id == id) else { return };
        let message = self.session.steering.remove(place);
        if !taken {
            let later = self.session.queue.partition_point(|queued| queued.seq < message.seq);
            self.session.queue.insert(later, message);
            self.log(Body::Notice(phrase!("not-steered")));
        }
    }

    /// They may have been given, and so never are again.
    pub(super) fn give_up_steers(&mut self) {
        if !std::mem::take(&mut self.session.steering).is_empty() {
            self.log(Body::Notice(phrase!("steer-unconfirmed")));
        }
    }

    /// It goes ahead of the queue. So does the work that a full context had cut short.
    pub(super) fn compact(&mut self, id: RequestId, focus: String) -> Result<()> {
        self.session.check_can_compact()?;
        check_length("focus", &focus, FOCUS_CHARS_MAX)?;
        self.check_room()?;
        let was_full = self.session.problem.as_ref().is_some_and(|problem| problem.class() == Class::ContextFull);
        self.carry_on();
        let seq = self.log(Body::Compact { focus });
        if was_full {
            self.take_up_work(GoalStatus::Blocked, GO_ON);
        }
        self.session.queue.push_front(Message { id, seq, from: Sender::Person, purpose: Purpose::Compact });
        Ok(())
    }

    /// Resumes a goal that has `halted` so, or else gives the agent `prompt` ahead of the queue.
    pub(super) fn take_up_work(&mut self, halted: GoalStatus, prompt: &str) {
        match self.session.goal.clone().filter(|goal| goal.status == halted).and_then(|goal| goal.resumed().ok()) {
            Some(goal) => self.session.goal = Some(goal),
            None => {
                let from = Sender::Node;
                let seq = self.log(Body::User { text: prompt.into(), from, attachments: Vec::new() });
                let id = RequestId::derive(&[self.session.id.as_ref(), &seq.to_be_bytes()]);
                self.session.queue.push_front(Message { id, seq, from, purpose: Purpose::Say });
            }
        }
    }

    pub(super) fn unqueue(&mut self) -> Result<()> {
        self.session.check_can_unqueue()?;
        let count = std::mem::take(&mut self.session.queue).len();
        self.log(Body::Notice(phrase!("unqueued", count = count)));
        Ok(())
    }

    pub(super) fn withdraw(&mut self, handing: Handing) {
        let is_about = |message: &Message| message.from.handing() == Some(handing);
        self.session.queue.retain(|message| !is_about(message));
        if self.session.turn.as_ref().is_some_and(is_about) && self.turn.interrupted.is_none() {
            self.interrupt();
        }
    }

    pub(super) fn begin_next_turn(&mut self) {
        let Some(message) = self.session.queue.pop_front().or_else(|| self.next_round()) else { return };
        if message.purpose == Purpose::Compact {
            self.log(Body::Notice(phrase!("compacting")));
        }
        self.session.turn = Some(message);
        self.effects.deliver = Some(message);
        self.turn = Turn::default();
        self.enter(Run::Busy);
    }

    pub(super) fn title_after(&mut self, text: &str) {
        if self.session.title.is_empty() {
            self.session.title = headline(text);
        }
    }

    fn check_room(&self) -> Result<()> {
        match self.session.queue.len() + self.session.steering.len() {
            ..QUEUE_MAX => Ok(()),
            _ => Err(phrase!("queue-full", max = QUEUE_MAX)),
        }
    }
}
