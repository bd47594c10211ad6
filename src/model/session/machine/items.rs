//! How a session raises its items, takes their answers and closes them.

use super::{Machine, OpenAsk};
use crate::locale::{Fault, Phrase, Result};
use crate::model::event::{Answer, Ask, Body, Sender, Seq};
use crate::model::id::ItemId;
use crate::model::item::{Item, Kind, Matter, Other};
use crate::model::question::spell_out;
use crate::model::record::Record;
use crate::model::session::{Command, Order};
use crate::model::text::headline;
use crate::phrase;

/// Past this, the oldest is forgotten, and that call asks again.
const GRANTS_MAX: usize = 64;

impl Machine {
    pub(super) fn raise_ask(&mut self, ticket: String, ask: Ask) {
        let folder = self.session.conversation.as_ref().map_or("", |conversation| &conversation.folder);
        let likeness = if let Ask::Tool(call) = &ask { Some(call.likeness(folder)) } else { None };
        if likeness.as_ref().is_some_and(|likeness| self.session.grants.contains(likeness)) {
            return self.command(Command::Order(Order::Answer { ticket, answer: Answer::Allow }));
        }
        let seq = self.next_seq;
        let (title, matter) = match &ask {
            Ask::Tool(call) => (Phrase::verbatim(headline(&call.summary())), Matter::Approval(seq)),
            Ask::Plan { text } => (phrase!("title-plan", text = headline(text)), Matter::Plan(seq)),
            Ask::Questions(questions) => {
                let texts: Vec<_> = questions.iter().map(|question| &*question.text).collect();
                (Phrase::verbatim(headline(&texts.join("\n"))), Matter::Question(seq))
            }
        };
        let plan = matches!(matter, Matter::Plan(_));
        let item = self.item(title, matter);
        let questions = if let Ask::Questions(questions) = &ask { questions.clone() } else { Vec::new() };
        self.log(Body::Asked { item: item.id, ask });
        self.asks.push(OpenAsk { item: item.id, ticket, kind: item.kind(), plan, likeness, questions });
        self.effects.raised.push(item);
    }

    pub(super) fn answer(&mut self, item: ItemId, answer: Answer, from: Sender) -> Result<()> {
        let place = self.asks.iter().position(|ask| ask.item == item).ok_or_else(|| phrase!("not-waiting"))?;
        if from == Sender::Guest && self.asks[place].kind != Kind::Question {
            return Err(phrase!("not-waiting"));
        }
        self.asks[place].kind.check_answer(&answer)?;
        if answer == Answer::AllowForSession {
            self.session.check_not_a_guests()?;
            let likeness = self.asks[place]
                .likeness
                .clone()
                .filter(|_| !self.session.is_guarded())
                .ok_or_else(|| phrase!("once-only"))?;
            self.session.grants.push_front(likeness);
            self.session.grants.truncate(GRANTS_MAX);
        }
        let ask = self.asks.remove(place);
        let answer = match answer {
            Answer::Text(text) => Answer::Text(spell_out(&ask.questions, text)),
            Answer::Literal(text) => Answer::Text(text),
            verdict => verdict,
        };
        self.session.secretary_rounds += u32::from(from == Sender::Secretary && answer != Answer::Allow);
        self.session.plan_approved |= ask.plan && answer == Answer::Allow;
        self.close_ask(item, answer.closing(from));
        // The program never hears of a grant: it would keep that in the user's settings, or widen it.
        let answer = if answer == Answer::AllowForSession { Answer::Allow } else { answer };
        self.command(Command::Order(Order::Answer { ticket: ask.ticket, answer }));
        Ok(())
    }

    pub(super) fn close_asks(&mut self, why: &Phrase) {
        for ask in std::mem::take(&mut self.asks) {
            self.close_ask(ask.item, why.clone());
        }
    }

    pub(super) fn close_ask(&mut self, item: ItemId, why: Phrase) {
        self.effects.records.push(Record::close(item, self.now, why.clone()));
        self.log(Body::Closed { item, why });
    }

    pub(super) fn raise_error(&mut self, cause: Fault) {
        let seq = self.log(Body::Error(cause.clone()));
        self.raise_report(cause, Matter::Error(seq));
    }

    pub(super) fn raise_report(&mut self, title: Phrase, matter: Matter) {
        self.close_report(phrase!("closed-carried-on"));
        let item = self.item(title, matter);
        self.session.report = Some(item.id);
        self.effects.raised.push(item);
    }

    /// What the secretary tells the person by itself stays until it is read, whatever it says next.
    pub(super) fn raise_news(&mut self, title: Phrase, seq: Seq) {
        let item = self.item(title, Matter::Reply(seq));
        self.effects.raised.push(item);
    }

    pub(super) fn close_report(&mut self, why: Phrase) {
        self.goal_report = None;
        if let Some(item) = self.session.report.take() {
            self.effects.records.push(Record::close(item, self.now, why));
        }
    }

    fn item(&self, title: Phrase, matter: Matter) -> Item {
        // The time keeps it apart from an item that was shown, and then lost in a crash.
        let place = [self.next_seq, self.now, self.effects.raised.len() as u64].map(u64::to_be_bytes);
        let id = ItemId::derive(&[self.session.id.as_ref(), place.as_flattened()]);
        let (session, other) = (Some(self.session.id), self.session.guest.map(Other::Guest));
        Item {
            session,
            other,
            follows_the_secretary: self.session.secretary_rounds > 0,
            ..Item::new(id, self.now, title, matter)
        }
    }
}
