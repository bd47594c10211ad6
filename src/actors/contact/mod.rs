//! One actor for each contact. It takes in what they send, one thing at a time and within their
//! allowance, and sees to what follows from any change that concerns them.

mod courier;
mod roster;

use actix::{Actor, AtomicResponse, Context, Handler};
use futures_util::{FutureExt, StreamExt, TryFutureExt};
use tokio_stream::wrappers::WatchStream;

use super::link::{Dial, LinkActor};
use super::mail::{alone, answers, post_all};
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::locale::{Language, Result};
use crate::model::access::Caller;
use crate::model::id::{ContactId, RequestId};
use crate::model::item::{Custody, Item, Kind};
use crate::model::people::chat::{self, Message, Post};
use crate::model::people::sharing::{AGENTS_MAX, Favour, SharedAgent, Stay};
use crate::model::people::{Allowance, Card};
use crate::model::record::Record;
use crate::model::request::{Call, SessionNew};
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
    /// While a courier is out: whether there has been a reason since to send another.
    courier: Option<bool>,
}

/// Answered once the message is on disk.
pub struct Receive(pub Post);

pub struct Hear(pub Tiding);

/// `key` is the guest's own id for the request.
pub struct Grant {
    pub key: RequestId,
    pub favour: Favour,
}

/// For a request that changes nothing.
pub struct Toll;

struct Changed;

struct Dispatch;

struct CourierBack;

answers! {
    Receive => Result<()>,
    Hear => Result<()>,
    Grant => Result<Stay>,
    Toll => Result<()>,
    Changed => (),
    Dispatch => (),
    CourierBack => (),
}

impl Supervised for ContactActor {
    type Key = ContactId;
    const NAME: &str = "contact";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.contacts
    }

    async fn build(host: Host, id: ContactId) -> Result<Self> {
        Ok(Self { host, id, allowance: Allowance::default(), courier: None })
    }
}

impl Actor for ContactActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        post_all(context, self.host.store.people_changes().map(|()| Changed));
        post_all(context, WatchStream::new(self.host.guest_lines.subscribe()).map(|_| Dispatch));
    }
}

impl Handler<Changed> for ContactActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, _: Changed, context: &mut Context<Self>) -> Self::Result {
        Handler::handle(self, Dispatch, context);
        let (host, id) = (self.host.clone(), self.id);
        alone(self, async move { host.settle_with(id).await }.unwrap_or_else(|fault| tracing::warn!("{fault}")))
    }
}

impl Handler<Dispatch> for ContactActor {
    type Result = ();

    fn handle(&mut self, _: Dispatch, context: &mut Context<Self>) {
        if self.courier.replace(self.courier.is_some()).is_none() {
            let round = courier::deliver(self.host.clone(), self.id).unwrap_or_else(|fault| tracing::warn!("{fault}"));
            post_all(context, round.map(|()| CourierBack).into_stream());
        }
    }
}

impl Handler<CourierBack> for ContactActor {
    type Result = ();

    fn handle(&mut self, _: CourierBack, context: &mut Context<Self>) {
        if self.courier.take() == Some(true) {
            Handler::handle(self, Dispatch, context);
        }
    }
}

impl Handler<Toll> for ContactActor {
    type Result = Result<()>;

    fn handle(&mut self, _: Toll, _: &mut Context<Self>) -> Result<()> {
        self.charge(0)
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

    fn handle(&mut self, Hear(tiding): Hear, _: &mut Context<Self>) -> Self::Result {
        let (store, id) = (self.host.store.clone(), self.id);
        let records = store.read(|view| news_in(view, id, tiding)).and_then(|records| match records.first() {
            Some(record) => self.charge(encode(record).len()).map(|()| records),
            None => Ok(records),
        });
        alone(self, async move { store.write(records?).await })
    }
}

impl Handler<Grant> for ContactActor {
    type Result = AtomicResponse<Self, Result<Stay>>;

    fn handle(&mut self, Grant { key, favour }: Grant, _: &mut Context<Self>) -> Self::Result {
        let (host, id, paid) = (self.host.clone(), self.id, self.charge(favour.text().map_or(0, str::len)));
        alone(self, async move {
            paid?;
            favour.text().map(chat::check_text).transpose()?;
            let (key, session) = (RequestId::derive(&[id.as_ref(), key.as_ref()]), favour.session());
            let call = Call::keyed(key, Caller::Guest(id), Language::default(), favour.into());
            let session = session.unwrap_or(SessionNew::session_id(call.id));
            // Its reply is for the person's eyes.
            host.call(call).await?;
            host.store.read(|view| view.stay_for(id, session))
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
            _ = self.send::<ContactActor, _, _>(contact, Hear(Tiding::Card(card))).await;
        }
    }

    /// Keeps a link to each of their devices and to no other, ends their sessions with agents that
    /// are no longer shared, and closes their items that others have replaced.
    async fn settle_with(&self, id: ContactId) -> Result<()> {
        let (contact, closings) = self.store.read(|view| Ok((view.contact(id)?, outdated_items(view, id, None)?)))?;
        let theirs = contact.devices().keys().map(|&device| Counterpart { contact: Some(id), device });
        theirs.filter(|&who| self.standing(who).is_ok()).for_each(|who| self.start::<LinkActor>(who));
        for who in self.lines_to(id).into_iter().map(|peer| peer.who).filter(|&who| self.standing(who).is_err()) {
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
        Tiding::Stay(stay) => match view.stay(owner, stay.session)? {
            Some(known) if known.as_ref().is_none_or(|known| known.revision >= stay.revision) => Vec::new(),
            _ => {
                let stay = stay.tamed(now());
                let items: Vec<_> = stay.items(owner).map(|item| Record::raise(item, Custody::default())).collect();
                [vec![Record::Stay { owner, session: stay.session, stay: Some(stay) }], items].concat()
            }
        },
        Tiding::Deleted(session) => {
            Vec::from_iter(view.stay(owner, session)?.flatten().map(|_| Record::Stay { owner, session, stay: None }))
        }
    })
}

/// The records that close the contact's items which no longer wait, counting a `new` one.
fn outdated_items(view: &View, id: ContactId, new: Option<&Item>) -> Result<Vec<Record>> {
    let (contact, open) = (view.contact(id)?, view.mail(id)?);
    let items = || open.iter().map(|filed| &filed.item).chain(new);
    let mut outdated = chat::superseded(items());
    for item in items().filter(|item| item.kind() != Kind::Chat) {
        let stay = item.session.map(|session| view.stay(id, session)).transpose()?.flatten().flatten();
        let stay = stay.filter(|stay| contact.agent(stay.agent).is_some());
        outdated.extend(stay.is_none_or(|stay| stay.items(id).all(|it| it.id != item.id)).then_some(item.id));
    }
    Ok(outdated.into_iter().map(|item| Record::close(item, now(), phrase!("closed-superseded"))).collect())
}
