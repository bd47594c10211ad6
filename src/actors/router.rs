//! The router decides who first holds each item that this device raises.

use actix::{Actor, Context, Handler};

use super::Host;
use super::mail::answers;
use super::supervisor::{Registry, Supervised};
use crate::locale::Result;
use crate::model::handoff::{BUILT_IN, Rules};
use crate::model::item::{Custody, Item};
use crate::model::record::Record;
use crate::model::session::Session;

pub struct RouterActor {
    host: Host,
    profiles: Vec<(&'static str, Rules)>,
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
        Ok(Self { host, profiles: BUILT_IN.map(|(name, text)| (name, Rules::built_in(text))).into() })
    }
}

impl Handler<Route> for RouterActor {
    type Result = Result<Custody>;

    fn handle(&mut self, Route { item, session }: Route, _: &mut Context<Self>) -> Result<Custody> {
        let secretary = self.host.store.read(|view| view.secretary())?;
        let profile = self.profiles.iter().find(|(name, _)| *name == secretary.handoff());
        Ok(profile.map(|(_, rules)| rules.route(&item, session.as_ref(), &secretary)).unwrap_or_default())
    }
}

impl Host {
    /// The record that raises `item`. If the router can't say, the item stays with the person.
    pub(super) async fn route(&self, item: Item, session: Option<Session>) -> Record {
        let custody = self.send::<RouterActor, _, _>((), Route { item: item.clone(), session }).await;
        Record::raise(item, custody.unwrap_or_default())
    }
}
