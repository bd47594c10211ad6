//! One actor for each contact. It takes in what they send, one thing at a time and within their
//! allowance, and sees to what follows from any change that concerns them.

mod courier;
mod roster;

use std::sync::Arc;

use actix::{Actor, AtomicResponse, Context, Handler};
use futures_util::{FutureExt, StreamExt, TryFutureExt};
use tokio::sync::Mutex;

use super::link::{Dial, LinkActor};
use super::mail::{alone, answers, post_all};
use super::supervisor::{Registry, Supervised, crash};
use super::{Host, now};
use crate::locale::Result;
use crate::model::id::ContactId;
use crate::model::item::{Custody, Item, Kind, Marks};
use crate::model::people::chat::{self, Message, Post};
use crate::model::people::sharing::{AGENTS_MAX, SharedAgent};
use crate::model::people::{Allowance, Card};
use crate::model::record::Record;
use crate::model::session::{Input, Session};
use crate::net::Counterpart;
use crate::net::wire::Tiding;
use crate::phrase;
use crate::store::View;
use crate::store::codec::encode;

pub struct ContactActor {
    host: Host,
    id: ContactId,
    allowance: Allowance,
    /// Held through each favour, so that two can't both take the last free place.
    counter: Arc<Mutex<()>>,
}

/// Answered once the message is on disk.
pub struct Receive(pub Post);

pub struct Hear {
    pub tiding: Tiding,
    pub was_asked_for: bool,
}

/// For a request of this many bytes. Answered with the counter at which favours queue.
pub struct Toll(pub usize);

struct Changed;

answers! {
    Receive => Result<()>,
    Hear => Result<()>,
    Toll => Result<Arc<Mutex<()>>>,
    Changed => (),
}

impl Supervised for ContactActor {
    type Key = ContactId;
    const NAME: &str = "contact";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.contacts
    }

    async fn build(host: Host, id: ContactId) -> Result<Self> {
        Ok(Self { host, id, allowance: Allowance::TRAFFIC, counter: Arc::default() })
    }
}

impl Actor for ContactActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        post_all(context, self.host.store.people_changes().map(|()| Changed));
        let courier = courier::run(self.host.clone(), self.id).map(|Err(fault)| crash(&fault));
        post_all::<_, Changed>(context, courier.into_stream());
    }
}

impl Handler<Changed> for ContactActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, _: Changed, _: &mut Context<Self>) -> Self::Result {
        let (host, id) = (self.host.clone(), self.id);
        alone(self, async move { host.settle_with(id).await }.unwrap_or_else(|fault| tracing::warn!("{fault}")))
    }
}

impl Handler<Toll> for ContactActor {
    type Result = Result<Arc<Mutex<()>>>;

    fn handle(&mut self, Toll(bytes): Toll, _: &mut Context<Self>) -> Self::Result {
        self.charge(bytes).map(|()| self.counter.clone())
    }
}

impl Handler<Receive> for ContactActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, Receive(post): Receive, _: &mut Context<Self>) -> Self::Result {
        let (host, id, paid) = (self.host.clone(), self.id, self.charge(post.text.len()));
        alone(self, async move {
            paid?;
            let message = Message::received(id, post, now())?;
            if host.store.read(|view| view.message(message.id))?.message.is_some() {
                return Ok(());
            }
            let item = message.item();
            let closings = host.store.read(|view| outdated_items(view, id, Some(&item)))?;
            host.store.write([vec![Record::chat(message), host.route(item, None).await], closings].concat()).await
        })
    }
}

impl Handler<Hear> for ContactActor {
    type Result = AtomicResponse<Self, Result<()>>;

    fn handle(&mut self, Hear { tiding, was_asked_for }: Hear, _: &mut Context<Self>) -> Self::Result {
        let (host, id) = (self.host.clone(), self.id);
        let records = host.store.read(|view| news_in(view, id, tiding)).and_then(|records| match &records[..] {
            [_, ..] if !was_asked_for => self.charge(encode(&records).len()).map(|()| records),
            _ => Ok(records),
        });
        alone(self, async move {
            let mut routed = Vec::new();
            for record in records? {
                routed.push(match record {
                    Record::Item { marks: Marks { item: Some(item), .. }, .. } => host.route(item, None).await,
                    record => record,
                });
            }
            host.store.write(routed).await
        })
    }
}

impl ContactActor {
    fn charge(&mut self, bytes: usize) -> Result<()> {
        self.allowance.spend(now(), bytes).then_some(()).ok_or_else(|| phrase!("contact-too-fast"))
    }
}

impl Host {
    /// A device of theirs that is new to this one brings its own proof.
    pub(super) async fn learn_of_caller(&self, contact: ContactId, card: Card) {
        if self.store.read(|view| view.contact(contact)).is_ok_and(|known| known.is_current()) {
            // Addresses aren't signed, and so are taken only from a device that has been let in.
            let tiding = Tiding::Card(Card { rosters: card.rosters, ..Card::default() });
            _ = self.send::<ContactActor, _, _>(contact, Hear { tiding, was_asked_for: false }).await;
        }
    }

    /// Keeps a link to each of their devices and to no other, ends their sessions with agents that
    /// are no longer shared, and closes their items that others have replaced.
    async fn settle_with(&self, id: ContactId) -> Result<()> {
        let (contact, closings) = self.store.read(|view| Ok((view.contact(id)?, outdated_items(view, id, None)?)))?;
        let theirs = contact.devices().keys().map(|&device| Counterpart { contact: Some(id), device });
        theirs.filter(|&who| self.standing(who).is_ok()).for_each(|who| self.start::<LinkActor>(who));
        for who in self.links_to(id).into_iter().map(|peer| peer.who).filter(|&who| self.standing(who).is_err()) {
            self.send::<LinkActor, _, _>(who, Dial { hints: None }).await?;
        }
        let is_over = |view: &View, it: &Session| it.guest == Some(id) && view.session_of(id, it.id).is_err();
        let over: Vec<_> =
            self.store.read(|view| Ok(view.active_sessions()?.into_iter().filter(|it| is_over(view, it)).collect()))?;
        for session in over {
            self.tell(session.id, Input::Stop).await?;
        }
        if closings.is_empty() { Ok(()) } else { self.store.write(closings).await }
    }
}

/// The records of what is new in it, if anything is.
fn news_in(view: &View, owner: ContactId, tiding: Tiding) -> Result<Vec<Record>> {
    let contact = view.contact(owner)?;
    Ok(match tiding {
        _ if !contact.is_current() => Vec::new(),
        Tiding::Card(card) => Vec::from_iter(contact.learn(&card, roster::is_signed).map(Record::Contact)),
        Tiding::Agents(agents) => {
            let agents = agents.into_iter().take(AGENTS_MAX).map(SharedAgent::tamed).collect();
            Vec::from_iter(contact.offering(now(), agents).map(Record::Contact))
        }
        Tiding::Stay(stay) if !view.takes_stay(owner, &stay)? => Vec::new(),
        Tiding::Stay(stay) => {
            let stay = stay.tamed(now());
            let items: Vec<_> = stay
                .items(owner)
                .filter(|it| view.item(it.id) == Ok(None))
                .map(|item| Record::raise(item, Custody::default()))
                .collect();
            [vec![Record::Stay { owner, session: stay.session, stay: Some(stay) }], items].concat()
        }
        Tiding::Deleted(session) => {
            Vec::from_iter(view.stay(owner, session)?.map(|_| Record::Stay { owner, session, stay: None }))
        }
    })
}

/// The records that close the contact's items which no longer wait, counting a `new` one.
fn outdated_items(view: &View, id: ContactId, new: Option<&Item>) -> Result<Vec<Record>> {
    let open = view.mail(id)?;
    let items = || open.iter().map(|filed| &filed.item).chain(new);
    let mut outdated = chat::superseded(items());
    for item in items().filter(|item| item.kind() != Kind::Chat) {
        let stay = item.session.map(|session| view.stay(id, session)).transpose()?.flatten();
        outdated.extend(stay.is_none_or(|stay| stay.items(id).all(|it| it.id != item.id)).then_some(item.id));
    }
    Ok(outdated.into_iter().map(|item| Record::close(item, now(), phrase!("closed-superseded"))).collect())
}
