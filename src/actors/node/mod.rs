//! The root actor. It lets devices in, finds them on the network, and starts the other actors
//! that the account calls for.

mod admission;

use std::collections::HashSet;
use std::time::Duration;

use actix::{Actor, AtomicResponse, Context, Handler};
use futures_util::{StreamExt, stream};
use tokio::sync::broadcast;
use tokio_stream::wrappers::BroadcastStream;

pub use self::admission::NewInvite;
use self::admission::{Knocked, Porch};
use super::Host;
use super::contact::ContactActor;
use super::link::{Dial, LinkActor};
use super::mail::{Posting, after, alone, answers, post_all, post_until_dropped};
use super::secretary::SecretaryActor;
use super::supervisor::{Registry, Supervised};
use crate::locale::Result;
use crate::model::id::DeviceId;
use crate::model::session::Owner;
use crate::net::discovery::{Discovery, Sighting};
use crate::store::{Commit, LogKind};

pub struct NodeActor {
    host: Host,
    porch: Porch,
    /// Started once there is someone to find, so a device on its own stays silent.
    discovery: Option<(Discovery, Posting)>,
    sightings: broadcast::Sender<Sighting>,
    /// Those whose removal has been seen to since this actor started.
    removed: HashSet<DeviceId>,
    /// How many sessions had been deleted when that was last seen to.
    deletions: u64,
    echoes: u64,
}

/// Asks the local network who is there.
pub struct Browse;

struct AccountChanged {
    /// Another device had a part in it.
    is_news: bool,
}

struct PeopleChanged;

/// What this device wrote before its folder was restored has come back to it.
struct Echoed;

/// `None` when the search has ended by itself.
struct Browsed(Option<Sighting>);

answers! {
    Browse => Result<broadcast::Receiver<Sighting>>,
    AccountChanged => (),
    PeopleChanged => (),
    Echoed => (),
    Browsed => (),
}

impl Supervised for NodeActor {
    type Key = ();
    const NAME: &str = "node";

    fn registry(host: &Host) -> &Registry<Self> {
        &host.actors.node
    }

    async fn build(host: Host, (): ()) -> Result<Self> {
        Ok(Self {
            host,
            porch: Porch::default(),
            discovery: None,
            sightings: broadcast::Sender::new(64),
            removed: HashSet::new(),
            deletions: 0,
            echoes: 0,
        })
    }
}

impl Actor for NodeActor {
    type Context = Context<Self>;

    fn started(&mut self, context: &mut Context<Self>) {
        let network = self.host.network.clone();
        post_all(context, stream::unfold(network, async |network| Some((Knocked(network.accept().await?), network))));
        let commits = BroadcastStream::new(self.host.store.commits());
        let changes = commits.filter(|commit| std::future::ready(Commit::may_change_views(commit)));
        let store = self.host.store.clone();
        let is_news = move |commit: Commit| {
            commit.logs.keys().any(|&(kind, log)| kind == LogKind::Control && log != store.control())
        };
        let changes = stream::iter([true]).chain(changes.map(move |commit| commit.map_or(true, &is_news)));
        post_all(context, changes.map(|is_news| AccountChanged { is_news }));
        post_all(context, self.host.store.people_changes().map(|()| PeopleChanged));
        post_all(context, self.host.store.echoes().map(|()| Echoed));
    }
}

impl Handler<AccountChanged> for NodeActor {
    type Result = ();

    fn handle(&mut self, AccountChanged { is_news }: AccountChanged, _: &mut Context<Self>) {
        let host = &self.host;
        if host.store.read(|view| view.secretary()).is_ok_and(|secretary| secretary.is_held_by(host.me)) {
            host.start::<SecretaryActor>(());
        }
        if is_news && let Err(fault) = self.take_news() {
            tracing::warn!("{fault}");
        }
    }
}

impl Handler<PeopleChanged> for NodeActor {
    type Result = ();

    fn handle(&mut self, _: PeopleChanged, context: &mut Context<Self>) {
        let host = &self.host;
        let Ok((devices, contacts)) = host.store.read(|view| Ok((view.devices()?, view.contacts()?))) else { return };
        devices.iter().filter(|it| it.id != host.me).for_each(|device| host.start::<LinkActor>(device.id.into()));
        contacts.iter().for_each(|contact| host.start::<ContactActor>(contact.id));
        host.spawn(async |host| host.sign_roster_for_contacts().await);
        if self.discovery.is_none() && (devices.len() > 1 || contacts.iter().any(|contact| contact.is_current())) {
            self.browse_or_log(context);
        }
    }
}

impl Handler<Echoed> for NodeActor {
    type Result = AtomicResponse<Self, ()>;

    fn handle(&mut self, _: Echoed, _: &mut Context<Self>) -> Self::Result {
        let host = self.host.clone();
        self.echoes += 1;
        // A twin that is running would answer each time with its own addresses.
        if self.echoes.is_power_of_two() {
            host.spawn(async |host| host.publish_addresses().await);
        }
        alone(self, async move { host.recover_from_restore().await.unwrap_or_else(|fault| tracing::warn!("{fault}")) })
    }
}

impl Handler<Browsed> for NodeActor {
    type Result = ();

    fn handle(&mut self, Browsed(sighting): Browsed, context: &mut Context<Self>) {
        let Some(sighting) = sighting else { return self.browse_or_log(context) };
        _ = self.sightings.send(sighting.clone());
        for who in self.host.actors.links.keys().into_iter().filter(|who| who.device == sighting.device) {
            let dial = Dial { hints: Some(sighting.addresses.clone()) };
            self.host.spawn(async move |host| host.send::<LinkActor, _, _>(who, dial).await);
        }
    }
}

impl Handler<Browse> for NodeActor {
    type Result = Result<broadcast::Receiver<Sighting>>;

    fn handle(&mut self, _: Browse, context: &mut Context<Self>) -> Self::Result {
        self.browse(context).map(|()| self.sightings.subscribe())
    }
}

impl NodeActor {
    /// Sets going what other devices have asked of this one through their logs.
    fn take_news(&mut self) -> Result<()> {
        let host = self.host.clone();
        host.store.read(|view| {
            for device in view.removed_devices()?.into_iter().filter(|&it| it != host.me && self.removed.insert(it)) {
                host.spawn(async move |host| host.settle_removal(device).await);
            }
            if view.next_pending()?.is_some() && host.settling.try_lock().is_ok() {
                host.spawn(async |host| host.settle_outbox().await);
            }
            if std::mem::replace(&mut self.deletions, view.deletions()?) != self.deletions {
                host.spawn(async |host| host.sweep_deleted().await);
            }
            // The request to adopt one can be lost.
            let running = host.actors.sessions.keys();
            let arrivals = view
                .active_sessions()?
                .into_iter()
                .filter(|it| it.owner != Owner::Secretary && !running.contains(&it.id));
            arrivals.for_each(|session| host.spawn(async move |host| host.adopt(session.id).await));
            Ok(())
        })
    }

    fn browse(&mut self, context: &mut Context<Self>) -> Result<()> {
        if !self.host.config.node.mdns {
            return Ok(());
        }
        let discovery = match self.discovery.take() {
            Some((discovery, _)) => discovery,
            None => Discovery::start(self.host.me, self.host.network.address)?,
        };
        let sightings = discovery.browse()?.map(Some).chain(after(Duration::from_secs(1), None));
        self.discovery = Some((discovery, post_until_dropped(context, sightings.map(Browsed))));
        Ok(())
    }

    fn browse_or_log(&mut self, context: &mut Context<Self>) {
        if let Err(fault) = self.browse(context) {
            tracing::warn!("{fault}");
        }
    }
}
