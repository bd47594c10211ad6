//! The router decides who first holds each item that this device raises.

use std::collections::HashMap;

use actix::{Actor, Context, Handler};

use super::mail::answers;
use super::supervisor::{Registry, Supervised};
use super::{Host, now};
use crate::locale::Result;
use crate::model::handoff::{Facts, ROUNDS_MAX, Role, Rules, Standing, Topic};
use crate::model::id::ContactId;
use crate::model::item::{Custody, Item, Kind, Other, Phase};
use crate::model::line::Author;
use crate::model::people::Allowance;
use crate::model::people::chat::secretary_replies;
use crate::model::record::Record;
use crate::model::secretary::{Interest, Pause};
use crate::model::session::{Owner, Session};
use crate::model::{Millis, Word};
use crate::phrase;
use crate::store::View;

/// Each item costs a turn of the model, so one contact can cause this many at once, and then one
/// in this time. The rest stay with the person.
const TURNS_PER_CONTACT: (u64, Millis) = (30, 120_000);

pub(super) struct RouterActor {
    host: Host,
    router: Router,
}

#[derive(Default)]
pub struct Router {
    /// Those of the profile in use, with the text that they were read from.
    rules: (String, Rules),
    allowances: HashMap<ContactId, Allowance>,
}

struct Route {
    item: Item,
    session: Option<Session>,
}

answers! {
    Route => Result<Custody>,
}

impl Actor for RouterActor {
    type Context = Context<Self>;
}

impl Supervised for RouterActor {
    type Key = ();
    const NAME: &str = "router";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.router
    }

    async fn build(host: Host, (): ()) -> Result<Self> {
        Ok(Self { host, router: Router::default() })
    }
}

impl Handler<Route> for RouterActor {
    type Result = Result<Custody>;

    fn handle(&mut self, Route { item, session }: Route, _: &mut Context<Self>) -> Result<Custody> {
        self.host.store.read(|view| self.router.custody(view, &item, session.as_ref()))
    }
}

impl Router {
    pub fn custody(&mut self, view: &View, item: &Item, session: Option<&Session>) -> Result<Custody> {
        let secretary = view.secretary()?;
        let is_on = secretary.active_claim().is_some() && secretary.pause() != Pause::Failed;
        let Some(facts) = is_on.then(|| facts(view, item, session)).transpose()?.flatten() else {
            return Ok(Custody::default());
        };
        let text = view.handoff(secretary.handoff()).map(|profile| profile.text).unwrap_or_default();
        if text != self.rules.0 {
            // One that a newer banz saved may have fields that this one can't weigh.
            self.rules = (text.clone(), Rules::parse(&text).unwrap_or_default());
        }
        let (rounds, earlier) = match item.other {
            Some(Other::Sender(contact)) => (
                secretary_replies(view.chat(contact, None)?.flatten(), now()),
                view.mail(contact)?.into_iter().rfind(|filed| filed.item.kind() == Kind::Chat),
            ),
            _ => (session.map_or(0, |session| session.secretary_rounds), None),
        };
        let watch = session.map(|session| view.watch(session.id)).transpose()?;
        let standing = Standing {
            is_handed: watch.is_some_and(|watch| watch.interest == Interest::Handed),
            is_exhausted: rounds >= ROUNDS_MAX,
        };
        let routed = || self.rules.1.route(secretary.handoff(), &facts, standing);
        let custody = earlier.and_then(|filed| filed.custody.passed_down()).unwrap_or_else(routed);
        let mut can_pay = |other: Other| {
            self.allowances.entry(other.contact()).or_insert(Allowance::new(TURNS_PER_CONTACT)).spend(now(), 0)
        };
        let is_too_much = custody.with_secretary() && item.other.is_some_and(|other| !can_pay(other));
        Ok(if is_too_much { custody.then(Phase::Returned(phrase!("note-too-many-rounds"))) } else { custody })
    }
}

/// `None` for an item that is never routed. `session` is the one of this account's that raised it.
pub fn facts(view: &View, item: &Item, session: Option<&Session>) -> Result<Option<Facts>> {
    let Some(kind) = Topic::from_word(item.kind().word()).filter(|_| item.is_for_the_person()) else { return Ok(None) };
    let other = item.other.map(|other| view.contact(other.contact())).transpose()?;
    let (role, agent, project) = match (item.other, session.map(|session| session.owner), item.session) {
        (_, Some(Owner::Agent(agent)), _) => {
            let (name, project) = view.agent(agent)?.map(|agent| (agent.name, agent.project)).unwrap_or_default();
            (Role::Owner, name, project)
        }
        (Some(Other::Owner(owner)), _, Some(session)) => {
            let agent = view
                .stay(owner, session)?
                .zip(other.as_ref())
                .and_then(|(stay, owner)| owner.agent(stay.agent).cloned());
            (Role::Guest, agent.map(|agent| agent.name).unwrap_or_default(), String::new())
        }
        _ if item.kind() == Kind::Review => (Role::Owner, String::new(), String::new()),
        _ if item.kind() == Kind::Chat => (Role::Recipient, String::new(), String::new()),
        _ => return Ok(None),
    };
    let last_from = match &other {
        Some(contact) if role != Role::Guest => contact.name(),
        _ => if item.follows_the_secretary { Author::Secretary } else { Author::Me }.word(),
    };
    let orgs = other.as_ref().map(|_| view.orgs()).transpose()?.into_iter().flatten();
    let org = orgs.filter(|org| other.as_ref().is_some_and(|it| org.has(it.id))).map(|org| org.name().into()).collect();
    let session = item.session.map(|id| id.to_string()).unwrap_or_default();
    Ok(Some(Facts { kind, role, org, last_from: last_from.into(), project, agent, session }))
}

impl Host {
    /// The record that raises `item`. If the router can't say, the item stays with the person.
    pub(super) async fn route(&self, item: Item, session: Option<Session>) -> Record {
        let custody = self.send::<RouterActor, _, _>((), Route { item: item.clone(), session }).await;
        Record::raise(item, custody.unwrap_or_default())
    }
}
